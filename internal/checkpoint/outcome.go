package checkpoint

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Outcome is what became of a call. Its zero value refuses.
type Outcome struct {
	// Request is complete, and has the input that a hook may have rewritten.
	Request
	decide.Decision
	// Policy and Judged are the settings and the name of the call that the decision rests on. Policy is nil if none could be loaded.
	Policy *settings.Policy
	Judged decide.Call
	// Failure is why the call could not be judged, if that lies in the settings or the request.
	Failure error
	// KnowsAgent is false if the call comes from an agent whose limits are not known.
	KnowsAgent bool

	Step Step
	// ApprovalID is set once the call is recorded as waiting, and when its grant is spent.
	ApprovalID string

	IsRewritten bool
	// Context is what hooks want the model to know, and Stop means that one wants the agent to stop.
	Context []string
	Stop    bool
	Reports []hooks.Report

	policies []*settings.Policy
}

// Failed is the outcome of a request that never reached a pipeline.
func Failed(request Request, err error) Outcome {
	o := Outcome{Request: request}
	o.fail(err)
	return o
}

func (o *Outcome) fail(err error) { o.Decision, o.Failure = decide.Failed(err), err }

// Reply is what an entrance tells its caller.
type Reply string

// The replies.
const (
	// ReplyBlock is for a call that could not be judged.
	ReplyBlock Reply = "block"
	ReplyDeny  Reply = "deny"
	ReplyAsk   Reply = "ask"
	// ReplyNone leaves the call to the client.
	ReplyNone  Reply = "none"
	ReplyAllow Reply = "allow"
)

// ClientReply is the reply to a client that has rules and questions of its own. It is none unless Wicket holds the call back.
func (o Outcome) ClientReply() Reply {
	switch {
	case o.Basis == decide.Error:
		return ReplyBlock
	case o.Step == Held:
		return ReplyDeny
	case restricts(o.Decision):
		return Reply(o.Verdict.String())
	}
	return ReplyNone
}

// restricts is false for an allow, and where the client knows better, by its session's grants or its own auto mode.
func restricts(decision decide.Decision) bool {
	isLeftToClient := decision.Basis == decide.NothingMatched || decision.Basis == decide.Protected && decision.Mode == settings.Auto
	return decision.Verdict != decide.Allow && !isLeftToClient
}

// Log records the outcome and the reply in the state folder of places. Whatever goes wrong in it must change no verdict.
func (o Outcome) Log(places settings.Places, reply Reply, purpose Purpose) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("internal error: %v", problem)
		}
	}()
	call := o.Call.Call
	if o.Judged.Tool != "" {
		call = o.Judged
	}
	record := journal.Record{
		Client: o.Client, Session: o.Session, Agent: o.AgentType, Project: places.Project, Dir: call.Dir, Tool: call.Tool, Input: call.Input.JSON(),
		Mode: string(o.Mode), Decision: o.Verdict.String(), Basis: o.Basis.String(), Reason: o.Reason, Fix: o.Fix,
		Runs: string(o.Runs), Answer: string(reply), Gate: string(o.Step), Approval: o.ApprovalID, Away: call.Away, Observed: purpose == Observe,
	}
	if count := len(call.Agents); count > 0 {
		record.Agent = cmp.Or(record.Agent, call.Agents[count-1].Name)
	}
	for _, finding := range o.Shown() {
		record.Effects = append(record.Effects, LoggedEffect(finding))
	}
	return OpenState(places.State).Log(record)
}

// LoggedEffect is a finding in the log's terms.
func LoggedEffect(finding *decide.Finding) journal.Effect {
	e := finding.Effect
	return journal.Effect{Kind: e.Kind.String(), Subject: e.Subject(), Chain: e.Origin.Chain(), Decision: finding.Verdict.String(), Reason: finding.Explain()}
}

// SortFindings puts the strictest first, and otherwise keeps their order.
func SortFindings(findings []*decide.Finding) {
	rank := func(f *decide.Finding) int {
		return slices.Index([]decide.Verdict{decide.Deny, decide.Ask, decide.Allow}, f.Verdict)
	}
	slices.SortStableFunc(findings, func(a, b *decide.Finding) int { return rank(a) - rank(b) })
}
