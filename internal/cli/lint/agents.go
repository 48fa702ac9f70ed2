package lint

import (
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// withoutKey says what follows when an agent lacks one of the keys that limit it.
var withoutKey = [][2]string{
	{"tools", "the agent has every tool"}, {"disallowedTools", "it takes no tool away"}, {"permissionMode", "the agent runs in its parent's mode"},
}

func (l *linter) checkAgent(agent *settings.Agent) {
	l.checkAgentKeys(agent)
	l.checkAgentMode(agent)
	isWhole := map[string]bool{}
	for _, r := range agent.Tools {
		isWhole[r.Tool] = isWhole[r.Tool] || r.Specifier == ""
	}
	for _, r := range slices.Concat(agent.Tools, agent.Disallowed) {
		l.checkSecret(r.Text, r.List, r.Position())
		if found := l.agentToolFlaw(r, !isWhole[r.Tool]); found != nil {
			l.add(r.Position(), *found)
		}
	}
}

func (l *linter) checkAgentKeys(agent *settings.Agent) {
	for _, limit := range withoutKey {
		name, ifMissing := limit[0], limit[1]
		isThere := slices.ContainsFunc(agent.Keys, func(key settings.Key) bool { return key.Path == name })
		seen := false
		for _, key := range agent.Keys {
			switch {
			case key.Meant == name && key.Path != name:
				l.add(key.Position, flaw{KeyMistaken, fmt.Sprintf("%q is no key of an agent, so in Claude Code alone %s", key.Path, ifMissing), "write " + name})
			case key.Meant == name:
				l.add(key.Position, flaw{
					KeyMistaken, fmt.Sprintf("%q is indented or oddly written, so Claude Code alone may miss this limit", name),
					"start the line with " + name + ": and put a description that has a colon in quotes",
				})
			case key.Path == name && seen:
				l.add(key.Position, flaw{KeyRepeated, fmt.Sprintf("%q is repeated, so an earlier limit may be lost", name), "merge the two into one"})
			case key.Path == name:
				seen = true
			case !isThere && settings.MeantAgentKey(key.Path) == name:
				l.add(key.Position, flaw{KeyMistaken, fmt.Sprintf("%q is no key of an agent, so %s", key.Path, ifMissing), "write " + name})
			}
		}
	}
}

func (l *linter) checkAgentMode(agent *settings.Agent) {
	report := func(when, fix string) {
		message := fmt.Sprintf("Claude Code ignores permissionMode: %s %s", agent.Mode, when)
		l.add(rule.Position{File: agent.Position.File, Line: agent.ModeLine}, flaw{AgentModeIgnored, message, fix})
	}
	restricts := agent.Mode == settings.Default || agent.Mode == settings.Plan || agent.Mode == settings.DontAsk
	switch {
	case agent.Mode == "" || agent.ModeMistyped || restricts && l.hasWicket:
	case agent.Mode == settings.Bypass:
		report("in an agent, which runs in its parent's mode", "remove it, and write allow rules for what the agent needs")
	case agent.FromPlugin && restricts:
		report("in a plugin's agent, and Wicket is not in force to hold it", installFix)
	case agent.FromPlugin:
		report("in a plugin's agent", "remove it, or copy the agent to .claude/agents")
	case restricts:
		report("under a parent in acceptEdits, auto or bypassPermissions, and Wicket is not in force to hold it", installFix)
	}
}

func (l *linter) agentToolFlaw(r *rule.Rule, isNarrowed bool) *flaw {
	removes := r.List == rule.Deny
	why, fix := toolNameFlaw(r.Tool, removes)
	switch {
	case r.IsCorrected:
	case why != "" && r.Slip != nil:
		return &flaw{AgentTools, fmt.Sprintf("%s in disallowedTools takes a tool away only under Wicket: %s", quote(r.Text), r.Slip.Cause), slipFix(r.Slip)}
	case why != "" && removes:
		return &flaw{AgentTools, fmt.Sprintf("%s in disallowedTools takes no tool away: %s", quote(r.Tool), why), fix}
	case why != "":
		return &flaw{AgentTools, fmt.Sprintf("%s in tools gives the agent nothing: %s", quote(r.Tool), why), fix}
	case r.Specifier == "":
	case removes:
		return &flaw{AgentTools, fmt.Sprintf("a specifier in disallowedTools takes away all of %s", quote(r.Tool)), "name the tool alone, or move the pattern to the deny rules of the settings"}
	case isNarrowed && !l.hasWicket && r.Tool != "Agent":
		return &flaw{RuleNeedsWicket, fmt.Sprintf("a specifier in tools narrows only under Wicket; in Claude Code alone the agent has all of %s", quote(r.Tool)), installFix}
	}
	return nil
}
