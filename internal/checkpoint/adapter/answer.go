package adapter

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/policy/decide"
)

// Request names the payload's call to the pipeline. Hook tells the installed hooks apart.
func (p Payload) Request(hook string) checkpoint.Request {
	// One installed hook can see a try twice: in two dialects, or as a second event about the same act.
	entrance := hook + fmt.Sprint("\x00", p.dialect != nil && p.dialect.event == PreToolUse, p.isEcho)
	return checkpoint.Request{
		Call:   hooks.Call{Call: p.Call, Session: p.Session, ToolUseID: p.ToolUseID, AgentID: p.AgentID, TranscriptPath: p.Transcript},
		Client: p.Client.Name, AgentType: p.AgentType,
		Approval: checkpoint.Approval{Entrance: entrance, CannotAsk: p.Client.cannotAsk, GrantFor: p.grantFor},
	}
}

// Answer takes a tool call through the pipeline, and returns the outcome with the reply. The client knows things
// that the payload lacks, such as what the user granted in this session, so the reply is none unless Wicket knows better.
func (p Payload) Answer(ctx context.Context, pipeline checkpoint.Pipeline, hook string) (checkpoint.Outcome, checkpoint.Reply) {
	request := p.Request(hook)
	request.ClientLimitsTools = true
	outcome := pipeline.Run(ctx, request)
	reply := outcome.ClientReply()
	if pipeline.Purpose == checkpoint.Enforce && reply != checkpoint.ReplyBlock {
		if reply == checkpoint.ReplyAsk && p.Client.isAskedAlready != nil && p.Client.isAskedAlready(p, outcome) {
			return outcome, checkpoint.ReplyNone
		}
		outcome.Approval.Link = mcpLink(p.Client.Client, p.ToolUseID, outcome.Policy.Places.Project)
		outcome.HandOver()
	}
	if outcome.Verdict == decide.Allow && outcome.Step == "" && outcome.Runs != decide.Inside && p.Client.mayAllow != nil && p.Client.mayAllow(p, outcome) {
		reply = checkpoint.ReplyAllow
	}
	return outcome, reply
}

// Output is what the hook prints on its standard output in answer to the payload.
func (p Payload) Output(outcome checkpoint.Outcome, reply checkpoint.Reply) string {
	reason := "Wicket: " + outcome.Reason
	switch reply {
	case checkpoint.ReplyNone:
		return p.Client.pass
	case checkpoint.ReplyBlock:
		if p.dialect == nil || !p.Client.hidesErrors {
			return ""
		}
		reply, reason = checkpoint.ReplyDeny, outcome.Refusal()
	case checkpoint.ReplyDeny:
		reason = outcome.Refusal()
	case checkpoint.ReplyAsk, checkpoint.ReplyAllow:
	}
	return fmt.Sprintf(p.dialect.answer+"\n", object.Quote(string(reply)), object.Quote(reason))
}

// Failure is the error with which the hook ends after its output, or nil. Every client blocks a call on it.
func (p Payload) Failure(outcome checkpoint.Outcome, reply checkpoint.Reply) error {
	switch {
	case reply == checkpoint.ReplyBlock:
		return errors.New(outcome.Reason)
	case reply == checkpoint.ReplyDeny && p.Client.deniesByStatus:
		return errors.New(strings.TrimPrefix(outcome.Refusal(), "Wicket: "))
	}
	return nil
}
