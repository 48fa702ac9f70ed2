// Package checkpoint is the one way from a tool call to its outcome. The hook, the MCP proxy, the library and
// the commands that judge calls each set up a [Pipeline], and only translate what goes in and comes out.
package checkpoint

import (
	"context"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Purpose is how much a pipeline may change.
type Purpose uint8

// The purposes.
const (
	// Explain only decides.
	Explain Purpose = iota
	// Observe also says which calls would wait for typed approval.
	Observe
	// Enforce spends grants, and records the calls that wait for one.
	Enforce
)

// Pipeline holds what is the same for all calls of one entrance.
type Pipeline struct {
	Purpose Purpose
	Machine decide.Machine
	// Load returns the settings as they are now. If a call belongs to several projects, the strictest of their policies counts.
	Load func() ([]*settings.Policy, error)
	// Hooks runs the user's own hooks. It is nil where the client does that.
	Hooks *hooks.Runner
	// Review is nil where auto mode is left to the client or to a person.
	Review *Review
	// Snapshots saves the work tree before a shell command, unless the settings switch that off.
	Snapshots bool
	// Sandbox is nil unless the entrance can send a shell command into the session's sandbox. It is called only for such a command,
	// with wicket.sandboxCommands on, and returns nil if no sandbox can be had.
	Sandbox func(o *Outcome) *decide.SessionSandbox
	// ChecksFieldNames is set when Go's JSON decoder will read the input, which ignores letter case.
	ChecksFieldNames bool
	// IgnoresAway is set where a call is not being made now, as in a replay or a test of the settings.
	IgnoresAway bool
}

// Following is a Pipeline's Load for a process that outlives one call.
func Following(live *settings.Live) func() ([]*settings.Policy, error) {
	return func() ([]*settings.Policy, error) {
		policy, err := live.Policy()
		if err != nil {
			return nil, fmt.Errorf("the settings cannot be read: %w", err)
		}
		return []*settings.Policy{policy}, nil
	}
}

// Fixed is a Pipeline's Load for settings that were read before.
func Fixed(policy *settings.Policy) func() ([]*settings.Policy, error) {
	return func() ([]*settings.Policy, error) { return []*settings.Policy{policy}, nil }
}

// Request is a call as an entrance received it.
type Request struct {
	hooks.Call
	// Client names the sender in the log.
	Client string
	// Subagents names agents that the call comes through, after those in the Call. All must be known.
	Subagents []string
	// AgentType is the agent that a client reports, which Wicket may not know.
	AgentType string
	// OtherNames are further calls that this one amounts to. The strictest verdict counts.
	OtherNames []Name
	Approval   Approval
}

// Name is one way in which rules can name a call.
type Name struct {
	Tool  string
	Input object.Object
	// OnlyRules is set for a name that counts only where a rule matches it.
	OnlyRules bool
}

// Run takes a call through every step that needs no person. It never fails: what cannot be judged is denied.
// The entrance then answers, and calls [Outcome.Log].
func (p Pipeline) Run(ctx context.Context, request Request) (o Outcome) {
	o.Request = request
	defer func() {
		if problem := recover(); problem != nil {
			o.fail(fmt.Errorf("internal error, please report it: %v", problem))
		}
	}()
	if !p.prepare(&o) {
		return o
	}
	p.decide(&o)
	if !p.runPreToolUse(ctx, &o) {
		return o
	}
	p.saveWork(ctx, &o)
	p.settleApproval(&o)
	if o.Reviewable && p.Review != nil {
		p.Review.answer(ctx, &o)
	}
	if o.Verdict == decide.Ask {
		p.runPermissionRequest(ctx, &o)
	}
	return o
}

// prepare loads the settings, and completes the call with its agents and away mode. It reports whether the call can be judged.
func (p Pipeline) prepare(o *Outcome) bool {
	var err error
	if o.policies, err = p.Load(); err != nil {
		o.fail(err)
		o.Fix = "Every call will be refused until the settings are repaired. Tell the user."
		return false
	}
	o.Policy = o.policies[0]
	if !p.IgnoresAway {
		o.Away, _ = OpenState(o.Policy.Places.State).Away()
	}
	if err := o.addAgents(); err != nil {
		o.fail(err)
		return false
	}
	if p.Sandbox != nil && o.Policy.SandboxCommands != nil && o.IsShellCommand() {
		o.Sandbox = p.Sandbox(o)
	}
	if p.ChecksFieldNames {
		if err := decide.CheckFieldNames(o.Tool, o.Input); err != nil {
			o.fail(fmt.Errorf("the tool's input: %w", err))
			return false
		}
	}
	return true
}

// addAgents turns the names of agents into their limits, once.
func (o *Outcome) addAgents() error {
	named, err := AgentsNamed(o.Policy, o.Subagents)
	if err != nil {
		return err
	}
	isMain := o.AgentID == ""
	o.KnowsAgent = o.AgentType == "" && isMain
	if agent, known := o.Policy.Agent(o.AgentType); known && o.AgentType != "" && o.Translated == nil {
		named, o.KnowsAgent = append(named, decide.Agent{Agent: agent, IsMain: isMain}), true
	}
	o.Agents, o.Subagents = slices.Concat(o.Agents, named), nil
	return nil
}

// AgentsNamed finds subagents, and fails for one that the policy lacks.
func AgentsNamed(policy *settings.Policy, names []string) (agents []decide.Agent, err error) {
	for _, name := range names {
		agent, known := policy.Agent(name)
		if !known {
			return nil, fmt.Errorf("there is no agent %q, so its limits are not known; 'wicket agents' lists them", name)
		}
		agents = append(agents, decide.Agent{Agent: agent})
	}
	return agents, nil
}

// decide judges the call under each of its policies and names, and keeps the one that restricts it most, or else the first.
func (p Pipeline) decide(o *Outcome) {
	names := append([]Name{{Tool: o.Tool, Input: o.Input}}, o.OtherNames...)
	o.Decision, o.Judged = decide.Decision{}, decide.Call{}
	for i, policy := range o.policies {
		for k, name := range names {
			call := o.Call.Call
			call.Tool, call.Input = name.Tool, name.Input
			decision := decide.Decide(policy, call, p.Machine)
			counts := restricts(decision) && (!name.OnlyRules || decision.Basis == decide.Rule)
			if i+k == 0 || counts && (!restricts(o.Decision) || decision.Outweighs(o.Decision)) {
				o.Decision, o.Policy, o.Judged = decision, policy, call
			}
		}
	}
}
