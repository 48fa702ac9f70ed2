package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

const (
	// maxRounds is how often a loop is followed before its changing values must have settled.
	maxRounds = 16
	// maxCounted is how many numbers a for loop is followed for one by one.
	maxCounted = 16
)

// round follows one pass through a loop's body. It returns the states that may start the next
// pass, and those among them that may leave the loop: break and continue are each taken for both.
func (f *frame) round(body func(*frame) flow) (next, jumped []*state) {
	inner := f.branch()
	inner.loop = &jumps{outer: f.loop}
	ends := body(inner).all()
	return union(ends, inner.loop.states), inner.loop.states
}

// repeat follows a body until one state stands for the start of every round.
func (f *frame) repeat(s *state, body func(*frame, *state) flow) flow {
	for i := range maxRounds {
		consulted, changed := f.changes.consulted, f.changes.changed
		next, _ := f.round(func(inner *frame) flow { return body(inner, s) })
		merged := mergeAll(append([]*state{s}, next...))
		// What the first round writes may be a script, a link or a match of a glob in the second.
		seesOwnChanges := i == 0 && f.changes.changed > changed && f.changes.consulted > consulted
		if merged.equal(s) && !seesOwnChanges {
			return either(s)
		}
		s = merged
	}
	f.giveUp("a loop's values keep changing")
	return either(s)
}

func (f *frame) whileLoop(loop *syntax.WhileClause, s *state) flow {
	var ends []*state
	settled := f.repeat(s, func(inner *frame, s *state) flow {
		condition := inner.testing().list(loop.Cond, []*state{s})
		if loop.Until {
			condition.ok, condition.failed = condition.failed, condition.ok
		}
		ends = union(ends, condition.failed)
		return inner.arm(loop.Do, condition.ok, []*state{s})
	})
	return settled.or(either(ends...))
}

func (f *frame) forLoop(loop *syntax.ForClause, s *state) flow {
	switch header := loop.Loop.(type) {
	case *syntax.CStyleLoop:
		x := f.expander(s)
		x.arithmetic(header.Init)
		return f.repeat(x.state, func(inner *frame, s *state) flow {
			x := inner.expander(s)
			x.arithmetic(header.Cond)
			x.perhaps(func() { x.arithmetic(header.Post) })
			return inner.list(loop.Do, []*state{x.state}).or(either(x.state))
		})
	case *syntax.WordIter:
		return f.forEach(loop, header, s)
	}
	f.unknown(effect.Commands, "this kind of loop is not understood")
	return either(s)
}

func (f *frame) forEach(loop *syntax.ForClause, header *syntax.WordIter, s *state) flow {
	head := f.at(loop.Pos(), header.End())
	x, items := head.expander(s), s.args
	if header.InPos.IsValid() {
		items = x.fields(header.Items)
	}
	if len(items) > maxCounted && !slices.ContainsFunc(items, func(w effect.Word) bool { return !isNumber(w.Text) }) {
		items = []effect.Word{{Text: effect.SafeToken, Many: true, Hint: eitherNumber(items)}}
	}
	if loop.Select {
		x.state = head.assign(x.state, "REPLY", effect.Word{Text: effect.Hole})
	}
	if len(items) == 0 || loop.Select {
		items = append(slices.Clip(items), unknownWords...)
	}
	states := []*state{x.state}
	var left []*state
	for _, item := range items {
		if !head.spend(1) {
			break
		}
		value := item
		if item.Many && effect.Wild(item.Text) && item.Tree == nil && item.Pattern == "" {
			value.Text = unknownLike(item.Text) // the known parts may end up in other items
		}
		value.Many = false
		if item.Many && mayBeEmpty(value.Text) {
			value.Text += effect.SafeToken
		}
		body := func(inner *frame, s *state) flow {
			return inner.list(loop.Do, []*state{head.assign(s, header.Name.Value, value)})
		}
		var next []*state
		if f.mustMergeStates() {
			states = mergeByPlace(states)
		}
		for _, s := range states {
			if item.Many {
				next = union(next, f.repeat(s, body).all())
			} else {
				ends, jumped := f.round(func(inner *frame) flow { return body(inner, s) })
				next, left = union(next, ends), union(left, jumped)
			}
		}
		if len(next) > 0 {
			states = next
		}
	}
	return either(union(states, left)...)
}

// eitherNumber keeps the numbers of a long loop as a hint, for a name such as step$i.sh.
func eitherNumber(items []effect.Word) *effect.Hint {
	return &effect.Hint{Names: slices.DeleteFunc(slices.Clone(items), func(w effect.Word) bool { return !w.Known() })}
}
