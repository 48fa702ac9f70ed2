package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// source is a piece of shell text: the call's command, or code that it hands to a shell.
type source struct {
	text    string
	dialect effect.Language
	// isCall is set for the call's own command.
	isCall bool
	// eitherShell is set when the text is read as bash but zsh may run it.
	eitherShell bool
	via         *effect.Step

	// file names the script, if the text is one or part of one.
	file        string
	linesBefore int
	stored      bool
}

// process follows source in a shell of its own, to that shell's end.
func (f *frame) process(source *source, start *state) {
	reading := &shReading{}
	f.processAs(reading, source, start)
	if reading.dashDiffers {
		f.branch().processAs(&shReading{isDash: true}, source, start)
		if f.out != nil {
			f.out.isGuess = true
		}
	}
}

func (f *frame) processAs(reading *shReading, source *source, start *state) {
	inner := *f
	inner.loop, inner.function, inner.exits, inner.tested, inner.sh = nil, nil, new(jumps), false, reading
	inner.errorReturns = false
	ends := inner.evaluate(source, start).all()
	inner.runTraps(slices.Concat(ends, inner.exits.states, inner.exits.passed))
}

// evaluate follows source in the current shell, as eval does.
func (f *frame) evaluate(source *source, s *state) flow {
	inner := *f
	inner.source, inner.stored, inner.aborts = source, f.stored || source.stored, new(jumps)
	if !source.isCall {
		inner.depth++
		if inner.depth > MaxNesting {
			f.tooDeep()
			return either(s)
		}
	}
	if source.stored {
		f.credit(source.text)
	}
	whole := inner.at(syntax.NewPos(0, 1, 1), syntax.NewPos(uint(len(source.text)), 1, 1))
	if !source.isCall && !whole.spend(2+len(source.text)/bytesPerStep) {
		return either(s)
	}
	if effect.Wild(source.text) || f.mayHoldName(source.text) {
		whole.unknown(effect.Commands, "a shell is given text that is computed at run time")
	}
	result := whole.lines(whole.parse(), s)
	return result.or(flow{failed: union(whole.aborts.states, whole.aborts.passed)})
}

// mayHoldName reports whether a token in text may be a name that somebody chose, such as that of a branch.
// It is safe as an argument, but may hold ";" or "$(".
func (f *frame) mayHoldName(text string) bool {
	return f.printedName && strings.Contains(text, effect.SafeToken)
}

// lines follows the statements of a source. After an expansion that fails, bash goes on at the next line, and zsh not at all.
func (f *frame) lines(statements []*syntax.Stmt, s *state) flow {
	return f.sequence(statements, []*state{s}, func(next int) []*state {
		if len(f.aborts.states) == 0 || f.isZsh() {
			return nil
		}
		// In a very long text the parser stops counting, and gives line 0.
		if line := statements[next].Pos().Line(); line != 0 && line == statements[next-1].End().Line() {
			return nil
		}
		resumed := f.aborts.states
		if !f.errorReturns {
			f.aborts.states = nil
		}
		return resumed
	})
}
