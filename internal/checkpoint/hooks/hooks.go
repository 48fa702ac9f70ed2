// Package hooks runs the user's own PreToolUse and PermissionRequest hooks as Claude Code does, and merges their answers.
package hooks

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Event is the moment at which hooks run.
type Event string

// The events.
const (
	PreToolUse        Event = "PreToolUse"
	PermissionRequest Event = "PermissionRequest"
)

// Call is a tool call with what a hook is told about its session.
type Call struct {
	decide.Call
	Session, ToolUseID, AgentID, TranscriptPath string
}

// Answer is what one hook says, or all of them together.
type Answer struct {
	// Verdict is nil for no opinion.
	Verdict *decide.Verdict
	// Reason explains the verdict. From Run it names the hook and is printable.
	Reason string
	// Input is the rewritten input, a JSON object, or nil.
	Input []byte
	// Context is text for the model.
	Context []string
	// Stop asks for the agent's turn to end. Verdict is then Deny.
	Stop bool
}

// Func is a PreToolUse hook written in Go. An error or a panic denies.
type Func func(context.Context, Call) (Answer, error)

// Report says what became of one hook. Its text is printable, apart from that of the Answer's Input and Context.
type Report struct {
	Event Event
	// Position has no line for a Func.
	Position rule.Position
	// Type is the handler's type, or "go".
	Type settings.HookType
	// Handler is the command, or the URL without its credentials and query.
	Handler string
	// Skipped says why the hook did not run.
	Skipped string
	// Failure says what went wrong. The Answer tells whether that blocks the call.
	Failure string
	// Notes say what of the hook's output did not count, and why.
	Notes []string
	// Answer is the part that counted. Its Reason is the hook's own.
	Answer Answer
	// Message is the hook's systemMessage, which is for the person.
	Message string
	// Exit is nil unless a command exited by itself.
	Exit *int
	// Status is that of an HTTP response, or 0.
	Status int
	// Stderr is the start of what a command wrote there.
	Stderr   string
	Duration time.Duration
}

// Runner runs hooks. It is safe for concurrent use if its Funcs are.
type Runner struct {
	Machine decide.Machine
	Funcs   []Func
}

// Run runs the hooks that match a call, all at once, and merges their answers.
// It reports on each, in the order of the settings. A cancelled context denies.
func (r Runner) Run(ctx context.Context, policy *settings.Policy, event Event, call Call) (Answer, []Report) {
	if ctx.Err() != nil {
		return cancelled(ctx), nil
	}
	agents := make([]*settings.Agent, len(call.Agents))
	for i, agent := range call.Agents {
		agents[i] = agent.Agent
	}
	run := &run{Runner: r, policy: policy, event: event, call: call, plan: policy.PlanHooks(string(event), agents)}
	jobs := run.jobs()
	var running sync.WaitGroup
	for _, job := range jobs {
		if job.Skipped == "" {
			running.Go(func() {
				start := time.Now()
				run.do(ctx, job)
				job.Duration = time.Since(start)
			})
		}
	}
	running.Wait()

	reports := make([]Report, len(jobs))
	for i, job := range jobs {
		reports[i] = job.Report
	}
	answer := merge(reports)
	for i := range reports {
		reports[i].makePrintable()
	}
	if ctx.Err() != nil {
		return cancelled(ctx), reports
	}
	return answer, reports
}

func cancelled(ctx context.Context) Answer {
	return denial(effect.Printable(fmt.Sprintf("the hooks did not finish: %v", context.Cause(ctx))))
}

func denial(reason string) Answer { return Answer{Verdict: new(decide.Deny), Reason: reason} }

func (a Answer) is(verdict decide.Verdict) bool { return a.Verdict != nil && *a.Verdict == verdict }

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Report) makePrintable() {
	for _, text := range []*string{&r.Handler, &r.Skipped, &r.Failure, &r.Message, &r.Stderr, &r.Answer.Reason} {
		*text = printable(*text)
	}
	for i := range r.Notes {
		r.Notes[i] = printable(r.Notes[i])
	}
}
