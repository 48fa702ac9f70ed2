package hooks

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// run holds what the hooks of one event share.
type run struct {
	Runner
	policy *settings.Policy
	event  Event
	call   Call
	plan   settings.HookPlan

	once    sync.Once
	payload payload
}

func (r *run) do(ctx context.Context, j *job) {
	if j.Type == funcHook {
		j.Answer = r.callFunc(ctx, j)
		j.settle(r.call.Input.JSON())
		return
	}
	r.once.Do(func() { r.payload = r.newPayload() })
	j.unsure = cmp.Or(j.unsure, r.payload.misleading)
	if j.Type == settings.HTTPHook {
		r.post(ctx, j)
	} else {
		r.execute(ctx, j)
	}
	if j.Failure != "" && j.hook.BlocksOnFailure && !j.hook.Async && !j.Answer.is(decide.Deny) {
		j.Answer = denial(j.Failure + `, and it has "onFailure": "block"`)
	}
	j.settle(r.payload.input)
}

func (r *run) callFunc(ctx context.Context, j *job) Answer {
	answer, err := system.Await(ctx, func() (Answer, error) { return j.function(ctx, r.call) })
	if err == nil && answer.Verdict != nil && !answer.Verdict.IsValid() {
		err = fmt.Errorf("%d is no verdict", *answer.Verdict)
	}
	if err != nil {
		j.Failure = fmt.Sprintf("it failed: %v", err)
		return denial(j.Failure)
	}
	return answer
}

// settle keeps of a hook's answer what counts. Seen is the input that the hook was given.
func (j *job) settle(seen []byte) {
	answer := &j.Answer
	if answer.Stop {
		answer.Verdict = new(decide.Deny)
	}
	if answer.is(decide.Deny) {
		answer.Input = nil
	}
	if answer.Input != nil {
		switch _, err := object.Parse(answer.Input); {
		case err != nil:
			j.Failure = fmt.Sprintf("its new input cannot be used: %v", err)
			*answer = denial(j.Failure)
		case object.Equal(answer.Input, seen):
			answer.Input = nil
		case j.hook.Limited != "":
			j.note("its new input does not count: %s", j.hook.Limited)
			answer.Input = nil
		}
	}
	if why := cmp.Or(j.hook.Limited, j.unsure); why != "" && answer.is(decide.Allow) {
		j.note("its allow does not count: %s", why)
		answer.Verdict, answer.Reason = nil, ""
	}
}
