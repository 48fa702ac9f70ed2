package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

func (f *frame) trapBuiltin(s *state, argv []effect.Word) flow {
	f.builtinEffect(s, argv, "")
	args := afterDashes(argv[1:])
	if len(args) == 0 || strings.HasPrefix(args[0].Text, "-") || len(args) == 1 && !args[0].Many {
		return either(s) // a trap that is reset still counts
	}
	set := trap{code: args[0].Text, source: f.source, origin: f.origin}
	set.onExit = !slices.ContainsFunc(args[1:], func(w effect.Word) bool { return w.Text != "EXIT" && w.Text != "0" })
	if !slices.ContainsFunc(s.traps, func(other trap) bool { return other.code == set.code && other.onExit == set.onExit }) {
		s = s.copy()
		s.traps = append(slices.Clip(s.traps), set)
	}
	return either(s)
}

// runTraps follows the traps of a shell that ends in one of the states.
func (f *frame) runTraps(states []*state) {
	for _, s := range union(nil, states) {
		for _, set := range s.traps {
			f.runTrap(set, s)
		}
	}
}

// runSignalTraps follows the traps that may fire at any time, once for each new state.
// What they change may or may not have changed from there on.
func (f *frame) runSignalTraps(before *state, result flow) flow {
	hasOne := func(s *state) bool { return slices.ContainsFunc(s.traps, func(set trap) bool { return !set.onExit }) }
	if !slices.ContainsFunc(result.ok, hasOne) && !slices.ContainsFunc(result.failed, hasOne) {
		return result
	}
	return result.mapped(func(s *state) *state {
		if s.equal(before) {
			return s
		}
		for _, set := range s.traps {
			if !set.onExit {
				s = mergeAll(append([]*state{s}, f.runTrap(set, s)...))
			}
		}
		return s
	})
}

func (f *frame) runTrap(set trap, s *state) []*state {
	inner := f.branch()
	inner.source, inner.origin, inner.in, inner.exits = set.source, set.origin, unknownStream, &jumps{}
	inner.stored = inner.stored || set.source.stored
	start := s.copy()
	start.traps = nil
	return inner.evaluate(inner.codeSource(set.code), start).all()
}

// runReturnTraps follows the exit traps that a function has set, which zsh runs as it returns.
func (f *frame) runReturnTraps(before, s *state) *state {
	for _, set := range s.traps {
		if set.onExit && f.mayBeZsh() && !slices.Contains(before.traps, set) {
			s = mergeAll(append([]*state{s}, f.runTrap(set, s)...))
		}
	}
	return s
}
