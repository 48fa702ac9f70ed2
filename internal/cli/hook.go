package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

type hookOptions struct {
	client  *adapter.Adapter
	places  settings.Places
	observe bool
}

func newHookCommand() *cobra.Command {
	var options hookOptions
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Answer a client's hook; 'wicket install' sets this up",
		Long: `Reads a client's payload about a tool call on the standard input, answers it, and logs the decision.
It also answers Claude Code's ConfigChange and SessionStart. Other clients are only ever told to deny or to ask.
No output, or {}, leaves the call to the client. Any error exits with status 2, which blocks the call.`,
		Example: `  echo '{"tool_name":"Bash","tool_input":{"command":"rm -rf ~"}}' | wicket hook`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return options.run(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), func(err error) { os.Exit(report(err)) })
		},
	}
	addClientFlag(cmd, &options.client, "that calls the hook")
	cmd.Flags().StringVar(&options.places.Config, "config-dir", "", "Claude Code's user `folder` (default ~/.claude)")
	cmd.Flags().StringVar(&options.places.State, "state-dir", "", "Wicket's state `folder` (default $XDG_STATE_HOME/wicket, or ~/.local/state/wicket)")
	cmd.Flags().BoolVar(&options.observe, "observe", false, "only log the answer, and block nothing")
	cmd.Flags().String(settings.AdviceFlag, "", "a `text` that is ignored; the client shows it when this program is missing")
	addManagedFlag(cmd, &options.places)
	return cmd
}

// hookDeadline is below the shortest time that a client waits for a hook, which is 30 seconds. After that, most run the call.
const hookDeadline = 20 * time.Second

// logDeadline keeps a stuck disk from holding the hook, since a client drops the answer of one that does not end.
const logDeadline = 3 * time.Second

func (o hookOptions) purpose() checkpoint.Purpose {
	if o.observe {
		return checkpoint.Observe
	}
	return checkpoint.Enforce
}

// run answers one payload. If that is stuck, it calls exit, which must end the program.
func (o hookOptions) run(ctx context.Context, input io.Reader, output io.Writer, exit func(error)) error {
	ctx, cancel := context.WithTimeout(ctx, hookDeadline)
	defer cancel()
	// Even a block must be worded for the client that sent the payload.
	var read atomic.Pointer[adapter.Payload]
	read.Store(&adapter.Payload{Client: o.client})
	isInTime := context.AfterFunc(ctx, func() {
		late := &hookCall{hookOptions: o, payload: *read.Load()}
		late.block(fmt.Errorf("the call could not be judged within %s; make it smaller, or try again", hookDeadline))
		exit(late.finish(output, exit))
	})
	call := &hookCall{hookOptions: o}
	if err := call.readAndAnswer(ctx, input, &read); err != nil {
		call.block(err)
	}
	if !isInTime() {
		select {} // the block above is the only answer, and ends the program
	}
	return call.finish(output, exit)
}

// hookCall is a payload with what became of it.
type hookCall struct {
	hookOptions
	payload adapter.Payload
	outcome checkpoint.Outcome
	reply   checkpoint.Reply
	// output, if set, takes the place of the reply's usual words. message is for the person.
	output, message string
}

func (c *hookCall) block(err error) {
	c.outcome, c.reply, c.output, c.message = checkpoint.Failed(c.payload.Request(""), err), checkpoint.ReplyBlock, "", ""
}

func (c *hookCall) readAndAnswer(ctx context.Context, input io.Reader, read *atomic.Pointer[adapter.Payload]) (err error) {
	c.payload.Client, c.reply = c.client, checkpoint.ReplyNone
	defer func() {
		if problem := recover(); problem != nil {
			err = internalError(problem)
		}
	}()
	c.payload, err = c.client.ReadPayload(input)
	read.Store(new(c.payload))
	switch {
	case err != nil || c.payload.Event == adapter.Postponed:
		return err
	case c.payload.Event == adapter.PreToolUse:
		return c.answerCall(ctx)
	case c.payload.Event == adapter.SessionStart:
		c.startSession(ctx)
		return nil
	}
	return c.checkChange()
}

func (c *hookCall) load() ([]*settings.Policy, error) {
	return c.payload.Policies(settings.Options{Places: c.places, Flags: c.payload.Flags()})
}

func (c *hookCall) answerCall(ctx context.Context) (err error) {
	sandbox := &hookSession{}
	pipeline := checkpoint.Pipeline{Purpose: c.purpose(), Machine: thisMachine(), Load: c.load, Snapshots: c.payload.Session != adapter.ProbeSession}
	pipeline.Sandbox = func(outcome *checkpoint.Outcome) *decide.SessionSandbox {
		return forAgent(sandbox.connect(ctx, outcome.Policy, c.payload.Session), outcome)
	}
	if c.observe {
		pipeline.Sandbox = explainingSandbox
	}
	c.outcome, c.reply = c.payload.Answer(ctx, pipeline, strings.Join(os.Args, "\x00"))
	c.message = sandbox.message
	if c.outcome.Runs == decide.Inside && c.reply == checkpoint.ReplyNone && !c.observe {
		c.output, err = sandbox.rewrite(&c.outcome)
	}
	return err
}

// startSession leaves broken settings to the first call, since the start of a session cannot be blocked.
func (c *hookCall) startSession(ctx context.Context) {
	if policies, err := c.load(); err == nil && !c.observe {
		sandbox := &hookSession{}
		c.output = sandbox.start(ctx, policies[0], c.payload.Session)
		c.message = sandbox.message
	}
}

func (c *hookCall) checkChange() error {
	policies, err := c.load()
	if err == nil && !c.observe {
		err = adapter.CheckChange(policies[0], c.payload)
	}
	if err != nil {
		c.payload.Call = decide.Call{Tool: adapter.ConfigChange, Dir: c.payload.Call.Dir}
	}
	return err
}

// finish tells the client, and then writes the log.
func (c *hookCall) finish(output io.Writer, exit func(error)) error {
	err := c.tell(output)
	stuck := time.AfterFunc(logDeadline, func() { exit(err) })
	defer stuck.Stop()
	c.log()
	return err
}

func (c *hookCall) tell(output io.Writer) (err error) {
	reply := c.reply
	if c.observe {
		reply = checkpoint.ReplyNone
	}
	if text := adapter.WithMessage(cmp.Or(c.output, c.payload.Output(c.outcome, reply)), c.message); text != "" {
		_, err = io.WriteString(output, text)
	}
	return cmp.Or(c.payload.Failure(c.outcome, reply), err)
}

func (c *hookCall) log() {
	if c.payload.Session == adapter.ProbeSession || c.payload.Event != adapter.PreToolUse && c.reply != checkpoint.ReplyBlock {
		return
	}
	c.places.Project = c.payload.Project()
	if places, err := c.places.Resolve(); err == nil {
		_ = c.outcome.Log(places, c.reply, c.purpose()) // wicket doctor reports a log that cannot be written
	}
}
