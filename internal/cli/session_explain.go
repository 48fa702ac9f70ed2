package cli

import (
	"context"
	"errors"
	"sync"

	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
	"github.com/wicket/wicket/internal/sandbox/session"
)

// trySessionSandbox returns why this machine gives a session no sandbox.
func trySessionSandbox(ctx context.Context) error {
	if why := confine.KernelFeatures().NoBroker; why != "" {
		return errors.New(why)
	}
	return confine.Try(ctx, thisMachine().Executable())
}

var machineHasSandbox = sync.OnceValue(func() bool { return trySessionSandbox(context.Background()) == nil })

// likelySandbox is the sandbox that a session under this policy would have here, for the commands that only explain.
func likelySandbox(policy *settings.Policy) *decide.SessionSandbox {
	if policy.SandboxCommands == nil || adapter.WhyNoSandbox(policy) != "" || !machineHasSandbox() {
		return nil
	}
	return &decide.SessionSandbox{Admits: session.Owner{}.Admits(policy)}
}

// forAgent closes a sandbox to an agent whose calls the hook may not answer for.
func forAgent(sandbox *decide.SessionSandbox, o *checkpoint.Outcome) *decide.SessionSandbox {
	name, isKnown := o.AgentType, o.KnowsAgent
	if name == "" && len(o.Agents) > 0 { // as under check --agent
		name, isKnown = o.Agents[0].Name, true
	}
	if sandbox != nil && (!isKnown || name != "" && o.Policy.HasPermissionRequestHook(name)) {
		sandbox.Closed = "this agent may have limits or hooks that Wicket cannot see"
	}
	return sandbox
}

func explainingSandbox(o *checkpoint.Outcome) *decide.SessionSandbox {
	return forAgent(likelySandbox(o.Policy), o)
}

// replayMachine remembers the likely sandbox of each policy, since thousands of calls share one.
func replayMachine() decide.Machine {
	machine := thisMachine()
	var known sync.Map
	machine.SandboxOf = func(policy *settings.Policy) *decide.SessionSandbox {
		sandbox, isKnown := known.Load(policy)
		if !isKnown {
			sandbox, _ = known.LoadOrStore(policy, likelySandbox(policy))
		}
		return sandbox.(*decide.SessionSandbox)
	}
	return machine
}
