package effect

import (
	"path"
	"slices"
	"strings"
)

// Nature is what is known about a command apart from the paths that it names.
type Nature uint8

const (
	// Opaque commands may do anything. They need an allow rule.
	Opaque Nature = iota
	// Mutates is like Opaque, for a command known to change something. Plan mode asks about it.
	Mutates
	// EditsFiles commands only change the paths that they name. acceptEdits approves them.
	EditsFiles
	// ReadOnly commands do nothing but their other listed effects. They need no rule.
	ReadOnly
)

// IsProven reports whether the command's listed effects are all that it does.
func (n Nature) IsProven() bool { return n == EditsFiles || n == ReadOnly }

// Command is a program with its arguments.
type Command struct {
	// Env holds the NAME=value words before the program.
	Env []Word
	// Argv is empty for a lone assignment.
	Argv []Word
	// Dir is the working directory. It may hold marks.
	Dir string
	// File is the resolved path of a program that was called by a path.
	File string

	Nature Nature
	// IsBuiltin is set for what the shell does itself.
	IsBuiltin bool
	// Unproven says why a program that is often read-only is not so here.
	Unproven string
	// Spellings are the forms that an allow rule may match, each adding no power to the command.
	Spellings [][]Word
	// Launches is set when a rule that names this command also allows what it starts.
	Launches bool
	// NeedsExactRule is set for a reading tool that is told to do more, such as find -delete.
	NeedsExactRule bool
	// Unread holds the words that give a reading tool code whose acts are not known, as awk -f does.
	// A rule with a wildcard covers the command only if it names them.
	Unread []Word
	// PathsFromOtherDir holds the relative paths of the program and its script, if Dir is not the project.
	// The same words in a rule name other files.
	PathsFromOtherDir []string

	// Discards is what the command throws away in the repository that holds DiscardsIn, a folder that may hold marks.
	Discards   Work
	DiscardsIn string

	// Input is what is known of the text that the call puts on the standard input, and Code the code in other languages than shell
	// that the command runs. They are for the send gate.
	Input string
	Code  []Code

	// Previous holds the commands that come right before this one in a list or pipeline.
	Previous []Link
}

// Language is a language that code is written in.
type Language uint8

// The zero Language is one that Wicket does not read.
const (
	Sh Language = iota + 1
	Bash
	Zsh
	Python
	JavaScript
	Perl
	Ruby
	PHP
	AppleScript
	Tcl
	Lua
	R
	// PowerShell is read only by the send gate.
	PowerShell
)

// IsShell reports whether the shell analysis reads the language.
func (l Language) IsShell() bool { return l == Sh || l == Bash || l == Zsh }

// Code is a program's text.
type Code struct {
	Language Language
	Text     string
	// Stored is set for a file that was on disk before the call, and Written for one that the call itself wrote.
	Stored, Written bool
}

// Link joins a command to the one before it.
type Link struct {
	// Operator is "|", "&&", "||" or ";".
	Operator string
	From     *Effect
}

// Program returns the [ProgramName] of the command, or "" for a lone assignment.
func (c *Command) Program() string {
	if len(c.Argv) == 0 {
		return ""
	}
	return ProgramName(c.Argv[0].Text)
}

// ProgramName returns the one name by which tables, guards and the send gate know the program that a word calls.
// It has no folder, no ending such as Windows gives it, and no version as in npx name@latest. It does not say which file runs.
func ProgramName(word string) string {
	name := path.Base(word)
	if at := strings.IndexByte(name, '@'); at > 0 && Known(name[:at]) {
		name = name[:at]
	}
	if ending := path.Ext(name); ending != name && slices.Contains(windowsEndings, strings.ToLower(ending)) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

var windowsEndings = []string{".exe", ".cmd", ".bat"}

func (c *Command) String() string {
	words := make([]string, 0, len(c.Env)+len(c.Argv))
	for _, word := range c.Env {
		words = append(words, Display(word.Text))
	}
	for _, word := range c.Argv {
		text := Display(word.Text)
		if text == "" || strings.ContainsAny(text, " \t\n'\"") {
			text = Quote(text)
		}
		words = append(words, text)
	}
	return strings.Join(words, " ")
}
