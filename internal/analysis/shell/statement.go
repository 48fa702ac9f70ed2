package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// list follows statements one after another. Those that cannot be reached still count.
func (f *frame) list(statements []*syntax.Stmt, states []*state) flow {
	return f.sequence(statements, states, func(int) []*state { return nil })
}

// sequence is list with further states that resume gives for the start of each statement but the first.
func (f *frame) sequence(statements []*syntax.Stmt, states []*state, resume func(next int) []*state) flow {
	result, reached := flow{ok: states}, true
	inner := *f
	inner.in.shared = f.in.shared || len(statements) > 1
	for i, statement := range statements {
		if f.loop.taken() || f.function.taken() || f.exits.taken() || f.aborts.taken() {
			inner.mayNotPrint, inner.mayNotRun = true, true
		}
		if i > 0 {
			inner.mayNotPrint = inner.mayNotPrint || slices.ContainsFunc(states, (*state).stopsOnError)
			if resumed := resume(i); len(resumed) > 0 {
				states, reached = union(states, resumed), true
			}
		}
		if !f.canGoOn() {
			return either(states...)
		}
		first := len(f.effects)
		result = inner.each(statement, states)
		if next := result.all(); len(next) > 0 {
			states = next
		} else {
			reached = false
		}
		if len(statements) > 1 {
			inner.previous = f.linksFrom(first, ";")
		}
	}
	if !reached {
		return flow{}
	}
	return result
}

// linksFrom links to the commands among the effects from index first on.
func (f *frame) linksFrom(first int, operator string) []effect.Link {
	var links []effect.Link
	f.spend((len(f.effects) - first) / bytesPerStep)
	for _, e := range f.effects[first:] {
		if e.Kind == effect.Run {
			links = append(links, effect.Link{Operator: operator, From: e})
		}
	}
	return links
}

// each follows one statement from each of the states.
func (f *frame) each(statement *syntax.Stmt, states []*state) flow {
	if len(states) > 1 && f.mustMergeStates() {
		states = mergeByPlace(states)
	}
	if len(states) == 1 {
		return f.statement(statement, states[0])
	}
	var result flow
	for _, s := range states {
		result = result.or(f.branch().statement(statement, s))
	}
	return result
}

// arm follows statements that run in the states taken, and not in those that skip them.
// An arm that no state takes is still looked at, from the skipping states.
func (f *frame) arm(statements []*syntax.Stmt, taken, skipping []*state) flow {
	switch {
	case len(taken) == 0 && len(skipping) == 0:
		return flow{}
	case len(taken) == 0:
		dead := f.branch()
		dead.out, dead.loop, dead.function, dead.exits = nil, deadEnd(f.loop), deadEnd(f.function), &jumps{}
		dead.aborts = &jumps{}
		dead.list(statements, skipping)
		return flow{}
	case len(skipping) == 0:
		return f.list(statements, taken)
	}
	return f.branch().list(statements, taken)
}

func deadEnd(live *jumps) *jumps {
	if live == nil {
		return nil
	}
	return &jumps{}
}

func (f *frame) statement(statement *syntax.Stmt, s *state) flow {
	here := f.at(statement.Pos(), shownEnd(statement))
	here.expanded = nil
	if !here.spend(1 + s.weight()) {
		return either(s)
	}
	if statement.Background || statement.Coprocess || statement.Disown {
		here.branch().alongside(statement, s, nil)
		return either(s)
	}
	if len(s.traps) > 0 {
		f.exits.passed = union(f.exits.passed, []*state{s})
	}
	if f.errorReturns && strings.ContainsAny(here.origin.Text, "$*?[~=") && !isPlainAssignment(statement) {
		f.aborts.passed = union(f.aborts.passed, []*state{s})
	}
	here.tested = here.tested || statement.Negated
	result := here.redirected(statement, s)
	if statement.Negated {
		result.ok, result.failed = result.failed, result.ok
	}
	return here.runSignalTraps(s, result)
}

// shownEnd is where a statement's text ends, without its here-documents or final semicolon.
func shownEnd(statement *syntax.Stmt) syntax.Pos {
	end := statement.Pos()
	if statement.Cmd != nil {
		end = statement.Cmd.End()
	}
	for _, redirect := range statement.Redirs {
		if redirect.Word.End().After(end) {
			end = redirect.Word.End()
		}
	}
	return end
}

func (f *frame) command(command syntax.Command, s *state) flow {
	switch command := command.(type) {
	case nil:
		return either(s)
	case *syntax.CallExpr:
		return f.simple(command, s)
	case *syntax.DeclClause:
		return f.declare(command, s)
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt || command.Op == syntax.OrStmt {
			return f.andOr(command, s)
		}
		return f.pipeline(command, s)
	}
	inner := f.nested()
	if inner == nil {
		return either(s)
	}
	inner.in.shared = true
	return inner.compound(command, s)
}

func (f *frame) compound(command syntax.Command, s *state) flow {
	switch command := command.(type) {
	case *syntax.Block:
		return f.list(command.Stmts, []*state{s})
	case *syntax.Subshell:
		f.subshell(command.Stmts, s)
	case *syntax.IfClause:
		return f.ifClause(command, s)
	case *syntax.CaseClause:
		return f.caseClause(command, s)
	case *syntax.WhileClause:
		return f.whileLoop(command, s)
	case *syntax.ForClause:
		return f.forLoop(command, s)
	case *syntax.FuncDecl:
		return f.define(command, s)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return f.statement(command.Stmt, s)
		}
	case *syntax.CoprocClause:
		f.unknown(effect.Details, "a coprocess is not followed")
		f.in = unknownStream
		f.branch().subshell([]*syntax.Stmt{command.Stmt}, s)
	case *syntax.TestClause:
		return f.expanding(s, func(x *expander) { x.test(command.X) })
	case *syntax.ArithmCmd:
		return f.expanding(s, func(x *expander) { x.arithmetic(command.X) })
	case *syntax.LetClause:
		return f.expanding(s, func(x *expander) {
			for _, expression := range command.Exprs {
				x.arithmetic(expression)
			}
		})
	default:
		f.unknown(effect.Commands, fmt.Sprintf("the shell syntax %T is not understood", command))
	}
	return either(s)
}

// isPlainAssignment is true for name=text, in which nothing can fail.
func isPlainAssignment(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) == 0 && len(call.Assigns) == 1 && call.Assigns[0].Index == nil &&
		call.Assigns[0].Value != nil && call.Assigns[0].Value.Lit() != ""
}
