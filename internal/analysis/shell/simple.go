package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

// simple follows a command of words, with the assignments before it.
func (f *frame) simple(call *syntax.CallExpr, s *state) flow {
	x := f.expander(s)
	f.keptBlanks = false
	argv := x.fields(call.Args)
	if len(argv) == 0 {
		for _, assign := range call.Assigns {
			x.assignment(assign)
		}
		f.noteExpanded(x.state)
		return either(x.state)
	}
	keptBlanks := f.keptBlanks
	var env []effect.Word
	for _, assign := range call.Assigns {
		if !f.spend(1 + len(env)*(1+x.state.weight()+len(env)/bytesPerStep)) {
			return either(s)
		}
		if assign.Array != nil || assign.Index != nil {
			x.assignment(assign)
			f.unknown(effect.Details, "an array is set for one command")
			continue
		}
		// Each value sees the ones before it.
		seen := x.state.withEnvironment(env)
		own := f.expander(seen)
		value := own.assignedValue(assign)
		if own.state != seen {
			x.state = merge(x.state, own.state) // shells differ on whether ${x:=1} lasts here
		}
		env = append(env, effect.Word{Text: assign.Name.Value + "=" + value.Text})
	}
	f.keptBlanks = keptBlanks
	f.noteExpanded(x.state)
	f.tryHintedValues(x.state, env, argv)
	result := f.dispatch(x.state, env, argv)
	if len(s.aliases) > 0 && len(call.Args) > 0 {
		result = result.or(f.expandAliases(call, s))
	}
	return result
}

// tryHintedValues follows a command once for each value that a merge has left as a hint, where that value picks
// what runs. Only a script on disk needs this, since elsewhere a computed command is a maybe by itself.
func (f *frame) tryHintedValues(s *state, env, argv []effect.Word) {
	if !f.stored || f.doubt == hintDoubt || !slices.ContainsFunc(argv, func(w effect.Word) bool { return w.Hint != nil }) {
		return
	}
	picking := argv[:1]
	if argv[0].Text == "eval" || picksCommands(argv) {
		picking = argv
	}
	for i, word := range picking {
		if word.Hint == nil {
			continue
		}
		for _, name := range word.Hint.Names {
			if isLeftOut(name) {
				f.giveUp("it may run more commands than are followed")
			}
			words := []effect.Word{{Text: name.Text}}
			if word.Many {
				words = effect.Literal(strings.Fields(name.Text)...)
			}
			if len(words) > 0 && f.spend(len(argv)) {
				inner := f.doubting(hintDoubt)
				inner.out = nil
				inner.inSubshell(func(copied *frame) flow { return copied.dispatch(s, env, slices.Concat(argv[:i], words, argv[i+1:])) }, s)
			}
		}
	}
}

// picksCommands reports whether a program's arguments hold shell code, a command or a make target.
func picksCommands(argv []effect.Word) bool {
	return slices.ContainsFunc(program.Parse(argv).Uses, func(use program.Use) bool {
		return slices.Contains([]program.Role{program.ShellCode, program.ShellWords, program.Makefile}, use.Role) ||
			use.Role == program.Command && !use.Word.Known()
	})
}

// withEnvironment exports NAME=value words.
func (s *state) withEnvironment(env []effect.Word) *state {
	for _, word := range env {
		s = s.with(exportedVariable(word))
	}
	return s
}

// dispatch runs a function, a builtin or a program, in that order.
func (f *frame) dispatch(s *state, env, argv []effect.Word) flow {
	var result flow
	certain := false
	for _, fn := range s.functions {
		if fn.name == argv[0].Text {
			certain = certain || !fn.uncertain
			result = result.or(f.temporarily(s, env, true, func(s *state) flow { return f.callFunction(fn, s, argv) }))
		}
	}
	if len(s.functions) > 0 && !argv[0].Known() {
		f.unknown(effect.Details, "a computed command may be a function")
	}
	if certain {
		return result
	}
	return result.or(f.builtinOrProgram(s, env, argv))
}

// shellPrefixes run the builtin that follows them in the shell itself.
var shellPrefixes = []string{"command", "builtin", "noglob", "nocorrect", "-", "-p", "--"}

func (f *frame) builtinOrProgram(s *state, env, argv []effect.Word) flow {
	start := slices.IndexFunc(argv, func(w effect.Word) bool { return !slices.Contains(shellPrefixes, w.Text) })
	if start >= 0 {
		if run := builtin(argv[start].Text); run != nil {
			result := f.temporarily(s, env, slices.Contains(keepingBuiltins, argv[start].Text), func(s *state) flow { return run(f, s, argv[start:]) })
			if start > 0 || f.lacks(argv[0].Text) {
				result.failed = union(result.failed, []*state{s}) // zsh's command runs no builtin
			}
			return result
		}
	}
	if argv[0].Text == "-" && len(argv) > 1 {
		f.doubting("zsh runs what follows a dash").execute(s, env, argv[1:])
	}
	f.execute(s, env, argv)
	if name := argv[max(start, 0)].Text; slices.Contains(evaluatingBuiltins, name) && len(argv) > 1 {
		f.unknown(effect.Commands, "the builtin "+name+" may run commands")
	} else if slices.Contains(assigningBuiltins, name) {
		s = s.forgetting()
	} else if start < 0 || len(argv) == 1 && name == "exec" {
		return f.aside().temporarily(s, env, true, func(s *state) flow { return either(s) }) // no program takes the assignments
	}
	return either(s)
}

// keepingBuiltins are those after which some shell keeps the assignments before them: the special builtins of
// POSIX in dash and in the POSIX modes of bash and zsh, declarations in bash, and alias and hash in zsh.
var keepingBuiltins = []string{
	":", ".", "source", "eval", "break", "continue", "return", "exit", "set", "shift", "times", "trap", "unset",
	"export", "readonly", "declare", "typeset", "local", "alias", "hash",
}

// temporarily runs a function or builtin with the assignments before it. They end with it, and if mayKeep is set they may also last.
func (f *frame) temporarily(s *state, env []effect.Word, mayKeep bool, run func(*state) flow) flow {
	if len(env) == 0 {
		return run(s)
	}
	inner := s
	for _, word := range env {
		v := exportedVariable(word)
		if v.name == "IFS" {
			inner = inner.with(v) // as in IFS= read, where it ends with the command
		} else {
			inner = f.store(inner, v)
		}
	}
	result := run(inner)
	for _, word := range env {
		name, _, _ := strings.Cut(word.Text, "=")
		given, _ := inner.variable(name)
		ended := result.mapped(func(end *state) *state { return end.restored(name, s) })
		// What a builtin itself assigns to the name may last too.
		if mayKeep || slices.ContainsFunc(result.all(), func(end *state) bool { v, _ := end.variable(name); return !v.equal(given) }) {
			ended = ended.or(result)
		}
		result = ended
	}
	return result
}

// codeSource is text that the current shell evaluates.
func (f *frame) codeSource(text string) *source {
	return &source{text: text, dialect: f.source.dialect, eitherShell: f.source.eitherShell, via: f.step()}
}
