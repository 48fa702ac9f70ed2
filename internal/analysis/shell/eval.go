package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// evalBuiltin runs its arguments as shell text.
func (f *frame) evalBuiltin(s *state, argv []effect.Word) flow {
	args := afterDashes(argv[1:])
	command := f.builtinEffect(s, argv, "")
	command.Command.Launches = true
	inner := f.within(command)
	if inner.setsUpShell(s) {
		return either(s)
	}
	inner.errorReturns = f.mayBeZsh()
	return inner.evaluate(f.codeSource(effect.Join(args, " ")), s)
}

// repeatBuiltin is zsh's "repeat N command".
func (f *frame) repeatBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "it is zsh's own syntax")
	if len(argv) > 2 {
		if first := argv[2].Text; slices.Contains(parsedAsSyntax, first) || strings.HasPrefix(first, "{") || strings.Contains(first, "=") {
			f.unknown(effect.Commands, "what is repeated is no plain command")
		}
		x := f.expander(s)
		x.evaluateArithmetic(argv[1].Text)
		return f.repeat(x.state, func(inner *frame, s *state) flow { return inner.dispatch(s, nil, argv[2:]) })
	}
	return either(s)
}

// sourceBuiltin runs a script in the shell itself.
func (f *frame) sourceBuiltin(s *state, argv []effect.Word) flow {
	command := f.builtinEffect(s, argv, "it runs a file's commands")
	command.Command.Launches = true
	args := afterDashes(argv[1:])
	if len(args) == 0 {
		return either(s)
	}
	command.Command.PathsFromOtherDir = f.pathsFromOtherDir(s.dir, args[0].Text)
	inner := f.within(command)
	if inner.setsUpShell(s) {
		return either(s)
	}
	inner.function, inner.in.shared = &jumps{}, true

	var result flow
	inner.eachScript(s, f.source.dialect, args[0], args[1:], func(scripted *frame, source *source, given []effect.Word) {
		start := s.copy()
		start.name = args[0].Text
		if len(given) > 0 {
			start.args = given
		}
		if !source.stored {
			source.eitherShell, scripted.errorReturns = f.source.eitherShell, f.mayBeZsh()
		} else if source.dialect == effect.Zsh {
			source.dialect = effect.Bash // most scripts that people source are written for both
		}
		result = result.or(scripted.evaluate(source, start))
	})
	if place := f.resolve(s.dir, args[0], true); len(f.changes.versions(place.Real)) > 1 {
		result.failed = union(result.failed, []*state{s}) // the call may not have written it
	}
	result = result.or(either(inner.function.states...))
	if len(result.all()) == 0 {
		return either(s)
	}
	return result.mapped(func(end *state) *state {
		end = end.withoutLocals(inner.function)
		end.name = s.name
		if len(args) > 1 {
			end.args = s.args
		}
		return end
	})
}
