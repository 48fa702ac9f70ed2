package hooks

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	defaultTimeout = 600 * time.Second

	funcHook settings.HookType = "go"
)

// job is one hook on its way to a report.
type job struct {
	Report
	hook settings.PlannedHook
	// function is set in place of hook for a Go hook.
	function Func
	// unsure says why the hook's allow does not count, if it does not.
	unsure string
}

// jobs lists the hooks whose matcher fits the tool, and says of each that will not run why.
func (r *run) jobs() []*job {
	var jobs []*job
	for _, problem := range r.plan.Problems {
		jobs = append(jobs, &job{Report: Report{Event: r.event, Position: problem.Position, Skipped: problem.Message}})
	}
	conditions := decide.NewConditions(r.policy, r.call.Call, r.Machine)
	first := map[string]*job{}
	for _, hook := range r.plan.Hooks {
		match, err := matchesTool(hook.Matcher, r.call.Tool)
		if match == rule.No && err == nil {
			continue
		}
		hook.Timeout = cmp.Or(hook.Timeout, defaultTimeout)
		next := &job{hook: hook, Report: Report{Event: r.event, Position: hook.Position, Type: hook.Type, Handler: describe(hook.Hook)}}
		jobs = append(jobs, next)
		if next.Skipped = cmp.Or(hook.Off, unrunnable(hook.Hook)); next.Skipped != "" {
			continue
		}
		switch match {
		case rule.No:
			next.Skipped = err.Error()
			continue
		case rule.Maybe:
			next.hook.Limited = err.Error()
			next.note("it runs for every tool: %v", err)
		case rule.Yes:
		}
		next.checkCondition(conditions)
		if next.Skipped != "" {
			continue
		}
		if twin := first[next.identity()]; twin != nil {
			twin.absorb(next)
		} else {
			first[next.identity()] = next
		}
	}
	for i, function := range r.Funcs {
		if r.event == PreToolUse {
			position := rule.Position{File: fmt.Sprintf("Go hook %d", i+1)}
			jobs = append(jobs, &job{function: function, Report: Report{Event: r.event, Position: position, Type: funcHook}})
		}
	}
	return jobs
}

func describe(hook settings.Hook) string {
	if hook.HTTP != nil {
		return withoutSecrets(hook.HTTP.URL)
	}
	return strings.Join(append([]string{hook.Command}, hook.Args...), " ")
}

// unrunnable says why Wicket never runs a handler, or returns "".
func unrunnable(hook settings.Hook) string {
	switch {
	case hook.Type == settings.HTTPHook:
		return ""
	case hook.Type == "":
		return `it has no "type"`
	case hook.Type != settings.CommandHook:
		return fmt.Sprintf("Wicket runs command and http hooks, and this one's type is %.40q", hook.Type)
	case hook.Command == "":
		return `it has no "command"`
	case hook.IsWicket():
		return "it is Wicket's own hook"
	}
	return ""
}

func (j *job) checkCondition(conditions *decide.Conditions) {
	if j.hook.If == "" {
		return
	}
	switch match, err := conditions.Match(j.hook.If); {
	case err != nil:
		j.Skipped = fmt.Sprintf(`its "if" is no rule: %v`, err)
	case match == rule.No:
		j.Skipped = fmt.Sprintf(`the call does not match its "if", %s`, j.hook.If)
	case match == rule.Maybe:
		j.unsure = fmt.Sprintf(`the call does not plainly match its "if", %s`, j.hook.If)
	}
}

// identity is the same for handlers that run only once between them.
func (j *job) identity() string {
	hook := j.hook
	return fmt.Sprintf("%q %#v %q %q %t %#v %#v", hook.Command, hook.Args, hook.Shell, hook.If, hook.Async, hook.HTTP, hook.Plugin)
}

// absorb makes one job stand for an identical one, whose own terms must not be lost.
func (j *job) absorb(twin *job) {
	twin.Skipped = "the same hook runs from " + j.Position.String()
	j.hook.BlocksOnFailure = j.hook.BlocksOnFailure || twin.hook.BlocksOnFailure
	j.hook.Timeout = max(j.hook.Timeout, twin.hook.Timeout)
	if twin.hook.Limited == "" {
		j.hook.Limited = ""
	}
}
