package decide

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Route is where a shell command runs if the session has a sandbox. It is empty otherwise, and for a refusal.
type Route string

// The routes.
const (
	Inside  Route = "inside"
	Outside Route = "outside"
)

// SessionSandbox is the sandbox that an entrance can send shell commands into.
type SessionSandbox struct {
	// Admits reports whether a host can be reached from inside.
	Admits func(host string) bool
	// Closed says why this call cannot go there, although others can. Code that they may have written then needs a person.
	Closed string
}

// LeaveSandboxField is the field by which a model asks to run a command outside.
const LeaveSandboxField = "dangerouslyDisableSandbox"

// IsShellCommand reports whether a call is one that a session's sandbox could take.
func (c Call) IsShellCommand() bool {
	return c.Translated == nil && toolOf(c).class == runsShell && c.Input.Has("command")
}

// route changes a decision for a session with a sandbox. The rule behind it is that, outside bypass mode, code which the agent could
// have written never runs outside without a person's yes. With onlyTightens, nothing runs unasked that would not without the sandbox.
func (j *judge) route(d *Decision, onlyTightens bool) {
	need := j.outsideNeed(d.Findings)
	isInsideOpen := j.call.Sandbox.Closed == "" && !onlyTightens && !j.leavesSandbox()
	holds := func(f Finding) bool { return isInsideOpen && need == nil && j.isHeldByKernel(f) }
	restricts := func(f Finding) bool { return f.Verdict != Allow && f.Basis != NothingMatched && !holds(f) }
	stopping := slices.DeleteFunc(slices.Clone(d.Findings), func(f Finding) bool { return !restricts(f) && !j.discardsUnallowed(d, f) })
	code := j.codeRuns()
	d.Runs = Outside
	switch noWayOut := j.policy.Sandbox().NoWayOut; {
	case slices.ContainsFunc(stopping, func(f Finding) bool { return f.Verdict == Deny }):
	case j.leavesSandbox() && noWayOut != nil:
		d.overrule(Deny, "allowUnsandboxedCommands is false ("+noWayOut.String()+"), so no command can ask to leave the sandbox")
		d.Fix = "Run it without " + LeaveSandboxField + ". If it cannot work in the sandbox, tell the user."
	case d.Verdict == Deny && !isInsideOpen:
	case j.leavesSandbox() && !slices.ContainsFunc(stopping, func(f Finding) bool { return f.Basis != NothingMatched }):
		d.overrule(Ask, "it would run outside the sandbox, with all your rights")
	case len(stopping) > 0 || onlyTightens && d.Verdict != Allow:
		// No classifier and no rule of the client's may stand in for the person.
		if d.Verdict == Ask && len(code) > 0 && (d.Basis == NothingMatched || d.Basis == Protected && d.Mode == settings.Auto) && d.Mode != settings.Plan {
			d.Basis = Guard
		}
	case need != nil:
		j.routeOutside(d, need, code)
	case j.call.Sandbox.Closed != "" && len(code) > 0 && d.Mode != settings.Bypass:
		d.overrule(Ask, "`"+Chain(code[0])+"` would run outside the sandbox, because "+j.call.Sandbox.Closed)
	case j.call.Sandbox.Closed == "" && (d.Mode != settings.Plan || len(code) > 0):
		d.sendInside()
	}
	j.askAboutHiddenReads(d)
}

func (j *judge) leavesSandbox() bool {
	value, _ := j.call.Input.Scalar(LeaveSandboxField)
	return value != "" && value != "false" && value != "null"
}

func (d *Decision) overrule(verdict Verdict, reason string) {
	d.Verdict, d.Basis, d.Reason, d.Fix = verdict, Guard, effect.Printable(reason), ""
}

func (d *Decision) sendInside() {
	for i, f := range d.Findings {
		if f.Verdict != Allow {
			d.ReliesOnMounts = d.ReliesOnMounts || f.Rule != nil
			d.Findings[i] = Finding{Effect: f.Effect, Verdict: Allow, Basis: Sandbox, Why: "the sandbox holds it"}
		}
	}
	d.Runs = Inside
	if d.Verdict != Allow {
		d.Verdict, d.Basis, d.Reason, d.Fix = Allow, Sandbox, "it runs in the session's sandbox", ""
	}
}

func (j *judge) routeOutside(d *Decision, need *need, code []*effect.Effect) {
	if len(code) == 0 {
		return
	}
	cannotSplit := slices.ContainsFunc(code, func(e *effect.Effect) bool { return slices.Contains(need.roots, rootOf(e)) })
	reason := "`" + Chain(need.effect) + "` needs " + string(need.what) + ", so it would run outside the sandbox"
	if other := slices.IndexFunc(code, func(e *effect.Effect) bool { return e != need.effect }); other >= 0 {
		reason += ", and with it `" + Chain(code[other]) + "`"
	}
	reason += "; that runs code which the agent could have written"
	switch {
	case d.Mode == settings.Bypass && (cannotSplit || !slices.ContainsFunc(code, func(e *effect.Effect) bool { return !j.runsOnlyInlineCode(e) })):
	case d.Verdict == Ask || cannotSplit:
		d.overrule(Ask, reason)
	default:
		d.overrule(Deny, reason)
		d.Fix = "Make two calls of it: one for `" + Shorten(rootOf(need.effect).Origin.Text) + "`, and one for the rest. They can share files in /tmp."
	}
}

// discardsUnallowed reports whether a finding is about a known loss of work that neither a rule nor the mode allows.
func (j *judge) discardsUnallowed(d *Decision, f Finding) bool {
	e := f.Effect
	isAsked := f.Verdict != Allow || e.Parent != nil && e.Incidental && d.Findings[e.Parent.Index].Verdict != Allow
	if !isAsked || !isOwnDoing(e) || e.Kind == effect.Tool || e.Kind == effect.Read {
		return false
	}
	loss := j.lossOf(e)
	return loss.Place != "" && !loss.isOverwrite() && j.isInProject(loss)
}

// isHeldByKernel reports whether a restriction is only a maybe, of a kind that the sandbox settles as the command runs.
func (j *judge) isHeldByKernel(f Finding) bool {
	e, r := f.Effect, f.Rule
	switch {
	case r == nil || r.List == rule.Allow:
		return false
	case e.Path != nil && e.Kind == effect.Read && r.Tool == "Read":
		// A search that reaches a denied file is refused with advice, but that is a maybe too.
		reaches := e.Path.Tree != nil && e.Path.Real != "" && covering(about(e.Kind, j.areas(r.List)), e.Path) == nil
		return reaches && j.isInside(e.Path) && !e.Path.Tree.FollowLinks || !reaches && f.Basis == Guard
	case f.Basis != Guard || e.Path != nil || r.IsCommand() && hasOperators(r):
		return false
	case e.Kind == effect.Unknown:
		return true
	}
	// Another tool that does the same act starts no program that the rule names.
	return e.Kind == effect.Run && (e.Doubt == "" || e.Parent != nil && isInterpreter(e.Parent))
}

func hasOperators(r *rule.Rule) bool { return strings.ContainsAny(r.Specifier, "|;&<>") }

// rootOf returns the command, in the call's own text, that leads to an effect.
func rootOf(e *effect.Effect) *effect.Effect {
	for e.Parent != nil {
		e = e.Parent
	}
	return e
}
