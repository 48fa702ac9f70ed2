package checkpoint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/review"
	"github.com/wicket/wicket/internal/policy/decide"
)

// ReviewFunc is a reviewer that a harness supplies as Go code.
type ReviewFunc func(ctx context.Context, call decide.Call, decision decide.Decision, userRequests []string) (review.Answer, error)

// Review is how auto mode's questions are answered.
type Review struct {
	// Func, if set, stands in for the command in the settings.
	Func ReviewFunc
	// UserRequests is what the reviewer is told that the user wants.
	UserRequests []string
}

// answer leaves the question as it is if there is no reviewer.
func (r *Review) answer(ctx context.Context, o *Outcome) {
	var answer review.Answer
	var err error
	switch {
	case r.Func != nil:
		answer, err = r.callInTime(ctx, o.Policy.Reviewer.Timeout, o.Call.Call, o.Decision)
	case len(o.Policy.Reviewer.Command) > 0:
		answer, err = review.Consult(ctx, o.Policy, review.NewRequest(o.Policy, o.Call.Call, o.Decision, r.UserRequests))
	default:
		return
	}
	switch {
	case err != nil:
		o.Decision = o.Answered(decide.Deny, decide.Reviewer, strings.TrimRight(err.Error(), ". \n"))
		o.Fix = "That is no verdict on the call. Try it again later, or tell the user."
	case answer.Allows:
		o.Decision = o.Answered(decide.Allow, decide.Reviewer, withReason("the reviewer allowed it", answer.Reason))
	default:
		o.Decision = o.Answered(decide.Deny, decide.Reviewer, withReason("the reviewer said no", answer.Reason))
	}
}

// callInTime does not wait for a reviewer that ignores its context.
func (r *Review) callInTime(ctx context.Context, limit time.Duration, call decide.Call, decision decide.Decision) (review.Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := system.Await(ctx, func() (review.Answer, error) { return r.Func(ctx, call, decision, slices.Clone(r.UserRequests)) })
	switch {
	case err == nil:
		return answer, nil
	case ctx.Err() != nil:
		return review.Answer{}, fmt.Errorf("the reviewer gave no answer within %s", limit)
	}
	return review.Answer{}, fmt.Errorf("the reviewer failed: %w", err)
}

func withReason(text, reason string) string {
	if reason = strings.TrimRight(reason, ". \n"); reason == "" {
		return text
	}
	return text + ": " + reason
}
