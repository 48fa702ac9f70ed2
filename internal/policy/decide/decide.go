// Package decide holds the one function that turns a call into a verdict.
// It changes nothing, and sees files only through a read-only interface.
package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Call is one use of a tool.
type Call struct {
	Tool  string
	Input object.Object
	// Dir is the working directory. Empty means the project.
	Dir string
	// Mode is the session's mode. Empty means the policy's default.
	Mode settings.Mode
	// Agents lists the agents that the call comes through, outermost first.
	Agents []Agent
	// ClientLimitsTools is set when the client itself withholds the tools that an agent lacks.
	ClientLimitsTools bool
	// Away is set while away mode is on.
	Away bool
	// Approved lifts the send gate, as a grant does.
	Approved bool
	// MayWrite is set if an MCP server has said that the tool does more than read.
	MayWrite bool
	// Translated is set for a call from a client other than Claude Code.
	Translated *Translation
	// Declared is set for a call of a harness's own tool that says what it does.
	Declared *Declaration
	// Hook is nil unless a PreToolUse hook had an opinion.
	Hook *Opinion
	// Unsaved is the work that the snapshot before this call lacks.
	Unsaved []Unsaved
	// Sandbox is nil unless the entrance can send the call into the session's sandbox.
	Sandbox *SessionSandbox
	// Granted holds the allow rules that a person has added for this run.
	Granted []*rule.Rule
}

// Agent is an agent that a call comes through.
type Agent struct {
	*settings.Agent
	// IsMain is set for the agent that the main thread runs as. Its mode is only where the session starts.
	IsMain bool
}

// Machine is what a decision may look at beside the policy.
type Machine struct {
	Files disk.Files
	// Executable returns the path of Wicket's own program, or "".
	Executable func() string
	// InSandbox reports whether the call would run under wicket run. Nil means no.
	InSandbox func() bool
	// Getenv reads the variables that move a client's folder. Nil means that none is set.
	Getenv func(string) string
	// SandboxOf and Memo are nil except in a replay. The first returns the sandbox that a session under a policy would have, or nil.
	SandboxOf func(*settings.Policy) *SessionSandbox
	Memo      *Memo
}

// judge holds what the steps of one decision share.
type judge struct {
	policy *settings.Policy
	call   Call
	tool   *tool
	allow  []*rule.Rule
	files  *disk.Cached

	machine            Machine
	project, home, dir string

	effects []*effect.Effect
	// runs holds the prepared form of each Run effect, by index.
	runs []*rule.Run
	// scripts lists the files that were read to find the effects.
	scripts []string
	// skills holds each definition that the skill of the call may have.
	skills []settings.Skill
	paths
}

func newJudge(policy *settings.Policy, call Call, machine Machine) *judge {
	call.Tool = rule.CanonicalTool(call.Tool)
	j := &judge{
		policy: policy, call: call, tool: toolOf(call), allow: policy.Allow, files: &disk.Cached{Files: machine.Files},
		machine: machine,
		project: disk.Slash(policy.Places.Project), home: disk.Slash(policy.Places.Home),
	}
	j.dir = j.project
	if call.Dir != "" {
		j.dir = disk.Join(j.project, disk.Slash(call.Dir))
	}
	if len(call.Granted) > 0 && policy.AllowManagedRulesOnly == nil {
		j.allow = slices.Concat(policy.Allow, call.Granted)
	}
	return j
}

// Decide judges a call.
func Decide(policy *settings.Policy, call Call, machine Machine) Decision {
	j := newJudge(policy, call, machine)
	if machine.Memo != nil {
		machine.Memo.recall(j)
		defer machine.Memo.keep(j)
	}
	if err := j.analyze(); err != nil {
		return Failed(err)
	}
	j.scripts = slices.Clip(j.files.Opened)
	restrictions, err := j.addImplied(j.restrictions())
	if err != nil {
		return Failed(err)
	}
	restrictions[0] = j.hookRestriction(restrictions[0])

	mode := sessionMode(policy, call.Mode, call.Agents)
	decision := j.inMode(mode, restrictions, mode == settings.Plan)
	for _, agent := range call.Agents {
		if !agent.holdsModeBeside(mode) {
			continue
		}
		stricter := j.inMode(agent.Mode, restrictions, agent.Mode == settings.Plan || agent.Mode.IsStricterThan(mode))
		if stricter.Verdict.IsStricterThan(decision.Verdict) || decision.yieldsTo(stricter) {
			decision = stricter
			decision.blameAgent(agent, mode)
		}
	}
	if decision.Verdict == Ask && call.Mode == settings.Bypass && call.Translated == nil {
		decision.UnaskedPath = j.unaskedPath()
	}
	decision.Sending = slices.ContainsFunc(decision.Findings, func(f Finding) bool { return f.Basis == Gate })
	if decision.Sending || decision.UnaskedPath != "" || decision.Verdict == Ask && call.Translated != nil {
		decision.Sources = append(j.sources(j.scripts), j.namedFiles()...)
	}
	decision.Losses, decision.Workplaces = j.losses(), j.workplaces()
	decision.Reviewable = j.isReviewable(decision)
	decision.Critical = decision.Verdict == Ask && slices.ContainsFunc(j.effects, func(e *effect.Effect) bool {
		return e.Kind == effect.Delete && j.criticalRemoval(e) != ""
	})
	if call.Away && decision.Verdict == Ask {
		decision.refuseQuestions("away mode")
		decision.Fix = awayFix
	}
	if position := policy.DenyInsteadOfPrompting; position != nil {
		decision.refuseQuestions("denyInsteadOfPrompting (" + position.String() + ")")
	}
	if decision.Verdict == Deny {
		decision.Runs = ""
	}
	return decision
}

// restrictions adds the call's sends to its effects, and returns the restriction of each effect, by index.
func (j *judge) restrictions() []*Finding {
	outside := j.agentLimits()
	if j.policy.SendGate.Enabled != nil {
		j.findSends()
	}
	restrictions := make([]*Finding, len(j.effects))
	for i, e := range j.effects {
		restrictions[i] = cmp.Or(outside[e], j.restriction(e))
	}
	return restrictions
}

// restriction applies what holds in every mode. It returns nil if nothing does.
func (j *judge) restriction(e *effect.Effect) *Finding {
	if e.Kind == effect.Send {
		return j.gate(e)
	}
	denied := j.matchList(rule.Deny, e)
	if denied != nil && denied.Verdict == Deny {
		return denied
	}
	if refused := cmp.Or(j.hiddenBySandbox(e), j.denyingGuard(e), j.readsSnapshots(e)); refused != nil {
		return refused
	}
	asked := j.matchList(rule.Ask, e)
	if asked != nil && asked.Basis == Rule {
		return asked
	}
	if maybe := cmp.Or(denied, asked); maybe != nil {
		// Whoever is asked about removing the home folder must read that, and not that a denied file lies in it.
		if e.Kind == effect.Delete && maybe.Verdict == Ask && j.criticalRemoval(e) != "" {
			return j.askingGuard(e)
		}
		return maybe
	}
	return cmp.Or(j.askingGuard(e), j.destroysUnsaved(e))
}

// inMode settles the effects that no restriction applies to, and finds the strictest.
func (j *judge) inMode(mode settings.Mode, restrictions []*Finding, sandboxOnlyTightens bool) Decision {
	decision := Decision{Mode: mode, Findings: make([]Finding, len(j.effects))}
	approver := j.newApprover(mode, j.allow)
	for i, e := range j.effects {
		finding := &decision.Findings[i]
		if restrictions[i] != nil {
			*finding = *restrictions[i]
		} else {
			*finding = approver.clearedByHook(approver.approve(e))
		}
		finding.Effect = e
		if decision.Deciding == nil || finding.outweighs(decision.Deciding) {
			decision.Deciding = finding
		}
	}
	deciding := decision.Deciding
	decision.Verdict, decision.Basis, decision.Fix = deciding.Verdict, deciding.Basis, deciding.Fix
	switch {
	case deciding.Verdict == Allow && mode == settings.Bypass:
		decision.Basis, decision.Reason = Mode, "nothing denies it or asks about it, and the mode is bypassPermissions"
	case deciding.Verdict == Allow && deciding.Basis == Included:
		decision.Basis, decision.Reason = ReadOnly, "it does nothing that needs approval"
	case deciding.Verdict == Allow && len(j.effects) > 2 && deciding.Basis == ReadOnly && deciding.Effect.Kind != effect.Tool:
		decision.Reason = "every part is read-only"
	case deciding.Verdict == Allow && len(j.effects) > 2 && deciding.Basis != Hook && deciding.Effect.Kind != effect.Tool:
		decision.Reason = "every part is allowed or read-only"
	default:
		decision.Reason = deciding.reason()
	}
	if j.call.Sandbox != nil && j.call.IsShellCommand() {
		j.route(&decision, sandboxOnlyTightens)
	}
	if mode == settings.DontAsk {
		decision.refuseQuestions("the mode dontAsk")
	}
	return decision
}

// yieldsTo reports whether a question that auto mode would hand to its reviewer must go to a person in the other mode.
func (d *Decision) yieldsTo(other Decision) bool {
	return d.Mode == settings.Auto && d.Verdict == Ask && other.Verdict == Ask && (d.Basis == NothingMatched || d.Basis == Protected)
}

// refuseQuestions turns asks into denies, for a session in which nobody is asked.
func (d *Decision) refuseQuestions(setting string) {
	if d.Verdict == Ask {
		d.Verdict, d.Reason = Deny, d.Reason+"; "+effect.Printable(setting)+" refuses what would be asked"
	}
	for i := range d.Findings {
		if d.Findings[i].Verdict == Ask {
			d.Findings[i].Verdict = Deny
		}
	}
}

func (d *Decision) blameAgent(agent Agent, session settings.Mode) {
	position := rule.Position{File: agent.Position.File, Line: agent.ModeLine}
	d.Basis = AgentMode
	d.Reason += effect.Printable(fmt.Sprintf("; agent %s has permissionMode %s (%s)", agent.Name, agent.Mode, position))
	if slices.Contains([]settings.Mode{settings.AcceptEdits, settings.Auto, settings.Bypass}, session) || agent.clientIgnoresMode() {
		d.Reason += fmt.Sprintf(", which Claude Code alone ignores under %s", session)
	}
}
