// Package shell turns shell text into effects without running anything.
//
// It follows a command as a shell would, keeping a small set of possible states (working
// directory, variables, functions). Every branch counts. What is only known at run time
// becomes a mark in a word, and what cannot be followed becomes an unknown effect.
package shell

import (
	"errors"
	"fmt"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

const (
	// MaxCommandBytes limits a command.
	MaxCommandBytes = 1 << 20
	// MaxFileBytes limits a script, a Makefile or another file that is read for what it runs.
	MaxFileBytes = 16 << 20
	// MaxNesting limits how deep shell constructs may lie within each other.
	MaxNesting = 64
)

var errTooDeep = fmt.Errorf("the command nests deeper than the limit of %d", MaxNesting)

// Surroundings is where a command runs. Its folders are absolute and use slashes.
type Surroundings struct {
	Files disk.Files
	// Dir is the working directory, and Project the folder that the session started in.
	Dir, Project, Home string
	// KeepsCode makes each command keep its code in other languages, scripts on disk too, for the send gate.
	KeepsCode bool
}

// Analyze appends what the command would do, in bash or in zsh, to effects.
// It returns an error only for a command past a limit.
func Analyze(effects []*effect.Effect, command string, around Surroundings) ([]*effect.Effect, error) {
	if len(command) > MaxCommandBytes {
		return nil, errors.New("the command is longer than the limit of 1 MiB")
	}
	a := newAnalysis(around)
	a.effects = effects
	a.pass(command, effect.Bash)
	if a.zshDiffers {
		a.pass(command, effect.Zsh)
	}
	if a.sawDefault {
		a.assumesUnset = true
		a.pass(command, effect.Bash)
	}
	if a.err != nil {
		return nil, a.err
	}
	return a.effects, nil
}

// analysis is what all parts of one command share.
type analysis struct {
	Surroundings
	effects []*effect.Effect
	err     error

	steps, storedSteps budget
	// gaveUp is set once an unfinished analysis was reported.
	gaveUp bool
	// read holds the text of files by their names, and credited the texts that have earned steps in this pass.
	read     map[string]string
	credited map[string]bool
	// treeEntries holds the entries of the trees that were listed name by name.
	treeEntries map[*effect.Tree][]effect.Word
	// globbed counts the folder entries that globs have looked at.
	globbed int
	// reworked counts the work on hinted names that an expansion changes.
	reworked int
	// hinted holds the acts on hinted paths that are listed already.
	hinted map[hintedUse]bool

	// changes is what the command has done to files so far.
	changes overlay
	// gitSettings holds the key=value pairs that the command has written to git's configuration.
	gitSettings []string
	// pipes holds the output of each process substitution, by its /dev/fd name.
	pipes map[string]stream
	// running holds the scripts and functions being followed, to stop at recursion.
	running map[string]recursion

	// printedName is set once a token came from a program that prints names, not only numbers.
	printedName bool
	// replacedInput is set once exec has redirected the shell's own standard input.
	replacedInput bool

	// zshDiffers is set when the command uses something that zsh reads otherwise than bash.
	zshDiffers bool
	// keptBlanks is set when zsh left a value in one word that bash would have split.
	keptBlanks bool
	// sawDefault is set by ${name:-default} on a variable of unknown value.
	// A further pass then assumes that such variables are unset, to see what the defaults do.
	sawDefault, assumesUnset bool
}

func newAnalysis(around Surroundings) *analysis {
	a := &analysis{
		Surroundings: around, steps: budget{left: baseSteps}, storedSteps: budget{left: baseStoredSteps},
		read: map[string]string{}, treeEntries: map[*effect.Tree][]effect.Word{}, hinted: map[hintedUse]bool{},
		pipes: map[string]stream{}, running: map[string]recursion{},
	}
	a.startOver()
	return a
}

// startOver forgets what the last pass has changed and credited.
func (a *analysis) startOver() {
	a.changes = overlay{Files: a.Files, entries: map[string]*change{}, deleted: map[string]bool{}}
	a.gitSettings, a.credited = nil, map[string]bool{}
}

func (a *analysis) pass(command string, dialect effect.Language) {
	if a.steps.left < 0 || a.err != nil {
		return
	}
	a.steps.earn(worth(command), maxCommandEarnings)
	a.startOver()
	top := &frame{analysis: a, in: stream{Word: unknownStream.Word, isCalls: true}, incidental: a.assumesUnset}
	start := &state{dir: a.Dir, oldDir: effect.Hole, name: effect.Hole, args: inheritedArgs}
	top.process(&source{text: command, dialect: dialect, isCall: true, eitherShell: dialect == effect.Bash}, start)
}
