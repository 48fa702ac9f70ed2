package checkpoint

import (
	"cmp"
	"context"
	"fmt"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/policy/decide"
)

// runPreToolUse lets the user's hooks answer or rewrite the call, and decides again if they did. It reports whether the call goes on.
func (p Pipeline) runPreToolUse(ctx context.Context, o *Outcome) bool {
	// As in the client, no hook sees a tool that the agent lacks, or input that the tool cannot take.
	if p.Hooks == nil || o.Verdict == decide.Deny && (o.Basis == decide.Error || o.Basis == decide.AgentTools) {
		return true
	}
	answer := p.runHooks(ctx, o, hooks.PreToolUse)
	if answer.Verdict == nil && answer.Input == nil {
		return true
	}
	if answer.Verdict != nil {
		o.Hook = &decide.Opinion{Verdict: *answer.Verdict, Why: answer.Reason}
	}
	if answer.Input != nil && (answer.Verdict == nil || *answer.Verdict != decide.Deny) {
		original := o.Decision
		if !o.rewrite(answer.Input) {
			return false
		}
		// A wrapper that Wicket does not know would hide the command from its rule.
		if original.StillStandsIn(o.Call.Call) && (o.Hook == nil || !o.Hook.Verdict.IsStricterThan(original.Verdict)) {
			o.Hook = &decide.Opinion{Verdict: original.Verdict, Why: "before a hook rewrote it, " + original.Reason}
		}
	}
	p.decide(o)
	return true
}

func (p Pipeline) runHooks(ctx context.Context, o *Outcome, event hooks.Event) hooks.Answer {
	call := o.Call
	call.Mode = cmp.Or(call.Mode, o.Policy.DefaultMode)
	answer, reports := p.Hooks.Run(ctx, o.Policy, event, call)
	o.Context, o.Reports, o.Stop = append(o.Context, answer.Context...), append(o.Reports, reports...), o.Stop || answer.Stop
	return answer
}

// rewrite reports whether the call can go on with the new input.
func (o *Outcome) rewrite(input []byte) bool {
	parsed, err := object.Parse(input)
	if err == nil {
		err = decide.CheckFieldNames(o.Tool, parsed)
	}
	switch {
	case err != nil:
		o.refuseRewrite(fmt.Errorf("the input that a hook wrote: %w", err))
	case object.Equal(input, o.Input.JSON()):
		return true
	case o.Declared != nil:
		o.refuseRewrite(fmt.Errorf("a hook rewrote the input of %s, so what the tool declared no longer holds", o.Tool))
	default:
		o.Input, o.IsRewritten = parsed, true
		// An approval was for the input that the person saw.
		o.Approved, o.Approval.Given, o.Step, o.ApprovalID = false, NoConsent, "", ""
		return true
	}
	return false
}

func (o *Outcome) refuseRewrite(err error) {
	o.Decision = decide.Failed(err)
	o.Fix = "Tell the user."
}

// runPermissionRequest lets a hook answer a question, unless a rule or a guard wants a person.
func (p Pipeline) runPermissionRequest(ctx context.Context, o *Outcome) {
	if p.Hooks == nil {
		return
	}
	answer := p.runHooks(ctx, o, hooks.PermissionRequest)
	if answer.Verdict == nil || *answer.Verdict == decide.Ask {
		return
	}
	if *answer.Verdict == decide.Deny {
		o.Decision = o.Answered(decide.Deny, decide.Hook, answer.Reason)
		return
	}
	if o.NeedsPerson() {
		return
	}
	if answer.Input != nil {
		if !o.rewrite(answer.Input) {
			return
		}
		p.decide(o)
		p.settleApproval(o)
	}
	if o.Verdict == decide.Ask && !o.NeedsPerson() {
		o.Decision = o.Answered(decide.Allow, decide.Hook, answer.Reason)
	}
}
