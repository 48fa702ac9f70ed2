// Package review is what auto mode asks a reviewer, what the reviewer answers, and the reviewer that is a command.
package review

import (
	"encoding/json"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Version is the format of a Request. A new field does not change it.
const Version = 1

// Request is the JSON that a reviewer reads. It holds no tool result, since that is where an attacker's text comes from.
// The call is in it whole, however large: a reviewer that cannot read all of it must fail.
type Request struct {
	Version int `json:"version"`
	// UserRequests holds what the user has typed, oldest first.
	UserRequests []string        `json:"user_requests"`
	Tool         string          `json:"tool_name"`
	Input        json.RawMessage `json:"tool_input"`
	Dir          string          `json:"cwd"`
	Project      string          `json:"project"`
	// Agents names the agents that the call comes through, outermost first.
	Agents  []string `json:"agents"`
	Effects []Effect `json:"effects"`
	// Reason says why the rules did not settle the call.
	Reason   string   `json:"reason"`
	AutoMode AutoMode `json:"auto_mode"`
}

// Effect is one thing that the call does.
type Effect struct {
	Kind string `json:"kind"`
	// Subject has "…" for each part that is known only at run time.
	Subject string `json:"subject"`
	// Verdict is "allow" for what the rules have settled, "ask" for what is up to the reviewer,
	// and "included" for what happens if its command runs, as a line of a script does.
	Verdict string `json:"verdict"`
	Reason  string `json:"reason"`
	// Via shows how the call leads to an effect inside a script or launcher.
	Via string `json:"via,omitempty"`
}

// AutoMode is settings.AutoMode under the names that it has in a settings file.
type AutoMode struct {
	Environment []string `json:"environment"`
	Allow       []string `json:"allow"`
	SoftDeny    []string `json:"soft_deny"`
	HardDeny    []string `json:"hard_deny"`
}

// NewRequest describes a call whose decision is Reviewable. No list in it is nil, so none is null in JSON.
func NewRequest(policy *settings.Policy, call decide.Call, decision decide.Decision, userRequests []string) Request {
	project := disk.Slash(policy.Places.Project)
	request := Request{
		Version: Version, UserRequests: append([]string{}, userRequests...),
		Tool: call.Tool, Input: call.Input.JSON(), Dir: disk.Join(project, disk.Slash(call.Dir)), Project: project,
		Agents: []string{}, Effects: effects(decision), Reason: decision.Reason, AutoMode: AutoMode(policy.AutoMode()),
	}
	if request.Input == nil {
		request.Input = json.RawMessage("{}")
	}
	for _, agent := range call.Agents {
		request.Agents = append(request.Agents, agent.Name)
	}
	return request
}

// effects lists each effect once. Unlike an explanation it keeps the lines of scripts, which are what "npm run release" does.
func effects(decision decide.Decision) []Effect {
	all, seen := []Effect{}, map[Effect]bool{}
	for i := range decision.Findings {
		finding := &decision.Findings[i]
		e := Effect{Kind: finding.Effect.Kind.String(), Subject: finding.Effect.Subject(), Verdict: verdictOf(finding), Reason: finding.Explain()}
		if finding.Effect.Origin.Via != nil {
			e.Via = decide.Chain(finding.Effect)
		}
		if !seen[e] {
			seen[e], all = true, append(all, e)
		}
	}
	return all
}

func verdictOf(finding *decide.Finding) string {
	switch {
	case finding.Verdict != decide.Allow: // where nobody can be asked, a question has already become a deny
		return "ask"
	case finding.Basis == decide.Included && finding.Effect.Kind != effect.Tool:
		return "included" // "allow" would tell the reviewer that somebody has approved it
	}
	return "allow"
}
