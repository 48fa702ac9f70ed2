package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/session"
)

// hookSession is the hook's way to the session's sandbox.
type hookSession struct {
	connection *session.Connection
	// message is for the person.
	message string
}

const withoutSandbox = "shell commands do not run in a sandbox, and are judged as without one: "

// connect returns nil if the verdicts are to be those without the key.
func (h *hookSession) connect(ctx context.Context, policy *settings.Policy, id string) *decide.SessionSandbox {
	if adapter.WhyNoSandbox(policy) != "" || id == adapter.ProbeSession {
		return nil
	}
	owner := session.Owner{Process: adapter.ClaudeProcess(), ID: id, Places: policy.Places, Flags: policy.Flags}
	sandbox := &decide.SessionSandbox{Admits: owner.Admits(policy)}
	var err error
	h.connection, err = session.Connect(ctx, owner)
	if unsupported, ok := errors.AsType[session.UnsupportedError](err); ok {
		if unsupported.IsNews {
			h.message = withoutSandbox + unsupported.Why
		}
		return nil
	} else if err != nil {
		sandbox.Closed = "the sandbox cannot start: " + err.Error()
		h.message = sandbox.Closed
	}
	return sandbox
}

// rewrite leaves the command with the session's server, and returns the answer by which the client fetches it.
func (h *hookSession) rewrite(o *checkpoint.Outcome) (string, error) {
	command, _ := o.Input.Text("command") // it has been judged
	ticket, err := h.connection.Leave(session.Order{Command: command, ReliesOnMounts: o.ReliesOnMounts})
	if err != nil {
		return "", err
	}
	return thisWrapper().Rewrite(o.Input, ticket, session.Label(command)), nil
}

// thisWrapper is the path under which the hook was installed.
func thisWrapper() adapter.Wrapper {
	if filepath.IsAbs(os.Args[0]) {
		return adapter.Wrapper(os.Args[0])
	}
	return adapter.Wrapper(thisMachine().Executable())
}

const sessionBriefing = "Your shell commands run in a sandbox, unasked. They can write to the project and /tmp, and reach only allowed hosts; credentials are hidden. " +
	"A command that is known to need more, such as gh, ssh, docker or git push, runs outside by itself: give it a call of its own, apart from tests and scripts. " +
	"A line that starts with 'wicket:' says what the sandbox stopped."

// start brings the sandbox up, and returns the answer to SessionStart.
func (h *hookSession) start(ctx context.Context, policy *settings.Policy, id string) string {
	if policy.SandboxCommands == nil || system.InSandbox() {
		return ""
	}
	if why := adapter.WhyNoSandbox(policy); why != "" {
		h.message = withoutSandbox + why
	}
	if h.connect(ctx, policy, id) == nil {
		if runtime.GOOS != "linux" {
			h.message = withoutSandbox + "it needs Linux"
		}
		return ""
	}
	if err := thisWrapper().KeepFolder(session.FolderVariable); err != nil {
		h.message = err.Error()
	}
	briefing := sessionBriefing
	if policy.Sandbox().NoWayOut == nil {
		briefing += fmt.Sprintf(" Only if a command cannot do without that, run it again with %s: true, which asks the user.", decide.LeaveSandboxField)
	}
	return adapter.SessionContext(briefing)
}
