package decide

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// sessionMode returns the mode that Claude Code would give a call that comes through the agents.
func sessionMode(policy *settings.Policy, parent settings.Mode, agents []Agent) settings.Mode {
	mode := cmp.Or(parent, policy.DefaultMode)
	for _, agent := range agents {
		yields := mode == settings.Default || mode == settings.DontAsk
		if yields && agent.holdsModeBeside(mode) && !agent.clientIgnoresMode() {
			mode = agent.Mode
		}
	}
	if mode == settings.Bypass && policy.DisableBypass != nil || mode == settings.Auto && policy.DisableAuto != nil {
		return settings.Default
	}
	return mode
}

func (a Agent) clientIgnoresMode() bool { return a.FromPlugin || a.ModeMistyped }

// holdsModeBeside reports whether a call is judged in the agent's own mode as well as in the session's.
func (a Agent) holdsModeBeside(session settings.Mode) bool {
	return !a.IsMain && a.Mode != "" && a.Mode != session && a.Mode != settings.Bypass
}

// AgentModes returns the modes that a subagent runs in under a parent, in Claude Code alone and with Wicket.
// Where there are two, neither is stricter for every call, and the stricter outcome counts.
func AgentModes(policy *settings.Policy, parent settings.Mode, definition *settings.Agent) (alone, withWicket []settings.Mode) {
	agent := Agent{Agent: definition}
	session := sessionMode(policy, parent, []Agent{agent})
	alone = []settings.Mode{session}
	both := []settings.Mode{session, agent.Mode}
	switch {
	case !agent.holdsModeBeside(session) || holdsBackAllOf(session, agent.Mode):
		return alone, alone
	case holdsBackAllOf(agent.Mode, session):
		return alone, []settings.Mode{agent.Mode}
	case session == settings.Plan && agent.Mode == settings.DontAsk && !agent.clientIgnoresMode():
		// The client still reports plan, but refuses what it would ask.
		return both, both
	}
	return alone, both
}

// holdsBackAllOf reports whether a mode holds back every call that the other does.
// Auto compares only with bypass, because it sets aside allow rules that the other modes honour.
func holdsBackAllOf(mode, other settings.Mode) bool {
	switch mode {
	case settings.Plan, settings.DontAsk:
		return other == settings.Default || other == settings.AcceptEdits || other == settings.Bypass
	case settings.Default:
		return other == settings.AcceptEdits || other == settings.Bypass
	default:
		return other == settings.Bypass
	}
}

// agentLimits returns a finding for each effect that lies outside the tools of an agent in the call's chain.
func (j *judge) agentLimits() map[*effect.Effect]*Finding {
	outside := map[*effect.Effect]*Finding{}
	for _, agent := range j.call.Agents {
		effects, finding := j.outsideTools(agent.Agent)
		for _, e := range effects {
			outside[e] = finding
		}
	}
	return outside
}

// Offers reports whether an agent has a tool at all, and returns the patterns that narrow it, if any do.
func Offers(agent *settings.Agent, tool string) (offered bool, patterns []*rule.Rule) {
	names := func(r *rule.Rule) bool { return r.NamesTool(tool) }
	if slices.ContainsFunc(agent.Disallowed, names) {
		return false, nil
	}
	for _, r := range agent.Tools {
		if names(r) && r.Specifier == "" {
			return true, nil
		}
		if names(r) {
			patterns = append(patterns, r)
		}
	}
	return !agent.LimitsTools || len(patterns) > 0, patterns
}

// leavesToClient reports whether a tool that an agent lacks is the client's to withhold.
// The client misses a mistyped limit, but also adds tools for its own bookkeeping to any list.
func (j *judge) leavesToClient(agent *settings.Agent) bool {
	isRemoved := slices.ContainsFunc(agent.Disallowed, func(r *rule.Rule) bool { return r.NamesTool(j.call.Tool) })
	isBookkeeping := effect.InList("ToolSearch SubagentHandback StructuredOutput", j.call.Tool) && !isRemoved
	return j.call.ClientLimitsTools && (!agent.ToolsMistyped || isBookkeeping)
}

func (j *judge) outsideTools(agent *settings.Agent) ([]*effect.Effect, *Finding) {
	offered, patterns := Offers(agent, j.call.Tool)
	if offered && len(patterns) == 0 || !offered && j.leavesToClient(agent) {
		return nil, nil
	}
	finding := &Finding{Verdict: Deny, Basis: AgentTools, Fix: "Use the tools that you have, or report back that the task needs this one."}
	position := rule.Position{File: agent.Position.File, Line: agent.ToolsLine}
	if !offered {
		if i := slices.IndexFunc(agent.Disallowed, func(r *rule.Rule) bool { return r.NamesTool(j.call.Tool) }); i >= 0 {
			position = agent.Disallowed[i].Position()
		}
		finding.Why = fmt.Sprintf("agent %s does not have this tool (%s)", agent.Name, position)
		return j.effects[:1], finding
	}
	texts := make([]string, len(patterns))
	for i, r := range patterns {
		texts[i] = r.Specifier
	}
	finding.Why = fmt.Sprintf("agent %s has %s only for %q (%s)", agent.Name, j.call.Tool, texts, position)
	narrowed := j.newApprover(settings.Default, patterns)
	return slices.DeleteFunc(slices.Clone(j.effects), func(e *effect.Effect) bool { return narrowed.isWithin(patterns, e) }), finding
}

// isWithin reports whether an effect stays within the patterns that narrow an agent's tool. Reading in a shell always does.
func (a *approver) isWithin(patterns []*rule.Rule, e *effect.Effect) bool {
	switch class := a.tool.class; {
	case e.Kind == effect.Tool:
		return a.call.Tool != "Agent" && a.call.Tool != "Skill" || slices.ContainsFunc(patterns, a.namesSubject)
	case class == declares:
		return false // no pattern fits such a tool
	case class == fetches:
		return effect.Known(e.Name) && slices.ContainsFunc(patterns, func(r *rule.Rule) bool { return r.MatchesHost(e.Name) })
	case class != runsShell && e.Path != nil:
		return e.Path.Real != "" && slices.ContainsFunc(a.placeAll(patterns), func(area rule.Area) bool {
			return area.Covers(e.Path.Name, e.Path.IsDir) && area.Covers(e.Path.Real, e.Path.IsDir)
		})
	case e.Incidental || e.Kind == effect.Read:
		return true
	case e.Kind == effect.Unknown:
		return false
	case a.launcherRule(e) != nil:
		return true
	case e.Kind == effect.Run:
		return a.allowedBy[e.Index] != nil || e.Command.Nature == effect.ReadOnly
	}
	return e.Parent != nil && e.Origin == e.Parent.Origin && a.allowedBy[e.Parent.Index] != nil
}

func (j *judge) placeAll(patterns []*rule.Rule) []rule.Area {
	var areas []rule.Area
	for _, r := range patterns {
		if area, ok := r.Area(rule.Scope{Real: j.files.Real}, nil); ok {
			areas = append(areas, area)
		}
	}
	return areas
}

// IsOffered reports whether any call of a tool could pass: no agent in the chain lacks it, and no rule denies it whole.
func IsOffered(policy *settings.Policy, call Call, machine Machine) bool {
	j := newJudge(policy, call, machine)
	use := &effect.Effect{Kind: effect.Tool, Name: j.call.Tool}
	j.call.Input = object.Of("command", "") // so that a deny of Bash takes every shell tool
	return !slices.ContainsFunc(call.Agents, func(agent Agent) bool {
		offered, _ := Offers(agent.Agent, j.call.Tool)
		return !offered
	}) && !slices.ContainsFunc(policy.Deny, func(r *rule.Rule) bool { return r.Specifier == "" && j.restrictsTool(r, use) == rule.Yes })
}
