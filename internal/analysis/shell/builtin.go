package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

type builtinFunc func(f *frame, s *state, argv []effect.Word) flow

// builtin returns how to follow a command that acts on the shell itself, or nil.
// It is a switch because a table of these functions would refer to itself.
func builtin(name string) builtinFunc {
	switch name {
	case "cd", "chdir", "pushd":
		return (*frame).cdBuiltin
	case "popd":
		return (*frame).popdBuiltin
	case "pwd":
		return (*frame).pwdBuiltin
	case "eval":
		return (*frame).evalBuiltin
	case "source", ".":
		return (*frame).sourceBuiltin
	case "repeat":
		return (*frame).repeatBuiltin
	case "trap":
		return (*frame).trapBuiltin
	case "alias":
		return (*frame).aliasBuiltin
	case "hash":
		return (*frame).hashBuiltin
	case "export", "local", "declare", "typeset", "readonly":
		return func(f *frame, s *state, argv []effect.Word) flow { return f.declareWords(argv, s) }
	case "unset":
		return (*frame).unsetBuiltin
	case "read", "mapfile", "readarray":
		return (*frame).readBuiltin
	case "getopts":
		return (*frame).getoptsBuiltin
	case "let":
		return (*frame).letBuiltin
	case "set":
		return (*frame).setBuiltin
	case "shopt", "setopt", "unsetopt":
		return (*frame).shoptBuiltin
	case "shift":
		return (*frame).shiftBuiltin
	case "exit", "return", "break", "continue":
		return (*frame).jumpBuiltin
	case "echo", "print":
		return (*frame).echoBuiltin
	case "printf":
		return (*frame).printfBuiltin
	case "test", "[":
		return (*frame).testBuiltin
	case ":", "true", "false", "wait", "dirs", "jobs", "times":
		return (*frame).idleBuiltin
	}
	return nil
}

// notInDash names builtins of bash that fail in dash, which then goes on unchanged.
var notInDash = []string{"source", "pushd", "popd", "declare", "typeset", "let", "builtin", "printf"}

// lacks reports whether the shell may not have a builtin, or the part of it that sets something.
func (f *frame) lacks(name string) bool {
	return f.source.dialect == effect.Sh && slices.Contains(notInDash, name)
}

// Builtins that are not followed, though they run text as commands or set variables.
var (
	evaluatingBuiltins = []string{"emulate", "compgen", "fc", "sched", "zstyle", "zargs", "zmv", "zpty", "enable", "disable", "functions", "foreach"}
	assigningBuiltins  = []string{"integer", "float", "vared", "getln", "zparseopts", "zformat", "zregexparse", "strftime", "sysread"}
)

// builtinEffect lists a builtin as a command, so that rules can name it. It is read-only unless unproven says why not.
func (f *frame) builtinEffect(s *state, argv []effect.Word, unproven string) *effect.Effect {
	command := &effect.Command{Argv: argv, Dir: s.dir, Unproven: unproven, IsBuiltin: true, Previous: f.previous, Spellings: [][]effect.Word{argv}}
	if unproven == "" {
		command.Nature = effect.ReadOnly
	}
	return f.emit(&effect.Effect{Kind: effect.Run, Command: command})
}

func (f *frame) idleBuiltin(s *state, argv []effect.Word) flow {
	unproven := ""
	name := argv[0].Text
	// wait -p assigns, and jobs -x runs a command.
	if (name == "wait" || name == "jobs" || name == "dirs") && slices.ContainsFunc(argv[1:], isOptionLike) {
		unproven = "an option of " + name + " is not followed"
	}
	f.builtinEffect(s, argv, unproven)
	if name == "wait" && unproven != "" {
		s = s.forgettingOnly(effect.Texts(argv[1:]))
	}
	if name == "wait" && len(argv) == 1 && !f.mayNotRun {
		f.endJobs(nil)
	}
	if name == "jobs" && len(argv) > 2 && argv[1].Text == "-x" {
		f.execute(s, nil, argv[2:])
	}
	if name != ":" && name != "true" && name != "false" {
		f.print(unknownStream)
	}
	return either(s)
}

func isOptionLike(word effect.Word) bool {
	return strings.HasPrefix(word.Text, "-") || word.MayBeOption()
}

func (f *frame) jumpBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "")
	x := f.expander(s)
	for _, arg := range argv[1:] {
		x.evaluateArithmetic(arg.Text) // as zsh does
	}
	target := f.loop
	switch argv[0].Text {
	case "exit":
		target = f.exits
	case "return":
		target = f.function
	}
	for jump := target; jump != nil; jump = jump.outer {
		jump.states = union(jump.states, []*state{s})
		if len(argv) == 1 {
			break
		}
	}
	// Bad arguments make the builtin fail and the shell go on. A function's break may not reach its caller's loop.
	certain := len(argv) == 1 || len(argv) == 2 && isNumber(argv[1].Text) && target != f.loop
	if target == nil || !certain || target == f.loop && f.function != nil {
		return either(s)
	}
	return flow{}
}

func (f *frame) shiftBuiltin(s *state, argv []effect.Word) flow {
	count, unproven := 1, ""
	if len(argv) > 1 {
		var err error
		count, err = strconv.Atoi(argv[1].Text)
		if err != nil || len(argv) > 2 {
			count = -1
		}
		if !isNumber(argv[1].Text) || len(argv) > 2 {
			unproven = "what is shifted is not followed"
		}
	}
	f.builtinEffect(s, argv, unproven)
	s = s.copy()
	switch {
	case count < 0 || slices.ContainsFunc(s.args[:min(count, len(s.args))], isMany):
		if len(s.args) != 1 || !s.args[0].Many {
			s.args = unknownWords
		}
	case count <= len(s.args):
		s.args = s.args[count:]
	}
	return either(s)
}

func (f *frame) unsetBuiltin(s *state, argv []effect.Word) flow {
	x, unproven := f.expander(s.copy()), ""
	onlyFunctions := false
	for _, arg := range argv[1:] {
		name := arg.Text
		switch {
		case !f.spend(2 * x.state.weight()):
			return either(s)
		case name == "-f" || name == "-v":
			onlyFunctions = name == "-f"
			continue
		case !x.assignedName(name):
			name, _, _ = strings.Cut(name, "[")
		case !onlyFunctions:
			x.state = x.state.without(name)
		}
		if steers(name) {
			unproven = "the variable " + name + " can change what later commands do"
		}
		x.state.functions = slices.Clone(x.state.functions)
		for i := range x.state.functions {
			x.state.functions[i].uncertain = x.state.functions[i].uncertain || x.state.functions[i].name == name
		}
	}
	f.builtinEffect(s, argv, unproven)
	return either(x.state)
}

func (f *frame) letBuiltin(s *state, argv []effect.Word) flow {
	return f.expanding(s, func(x *expander) {
		for _, arg := range argv[1:] {
			x.evaluateArithmetic(arg.Text)
		}
	})
}

// afterDashes drops a leading "--".
func afterDashes(args []effect.Word) []effect.Word {
	if len(args) > 0 && args[0].Text == "--" {
		return args[1:]
	}
	return args
}
