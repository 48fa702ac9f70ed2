package mcpproxy

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/policy/decide"
)

const (
	// questionKey names Wicket's question among a result's inputRequests.
	questionKey = "wicket"
	// The form has a field that must be true, because a client may accept an empty form with nobody there.
	formField  = "approve"
	formSchema = `{"type":"object","properties":{"` + formField + `":{"type":"boolean","title":"Let this call through, once"}},"required":["` + formField + `"]}`
	// maxShownBytes keeps one long value from pushing the others out of sight.
	maxShownBytes = 2000
)

// receive takes a request that may be the repetition of an earlier one.
func (p *proxy) receive(r request) {
	state, _ := r.params.Text("requestState")
	if !p.questions.isToken(state) {
		p.settle(r, checkpoint.NoConsent, p.whyUnasked(r))
		return
	}
	earlier, found := p.questions.take(token(state))
	if !found || !r.repeats(earlier.request) {
		p.refuse(r, "its requestState was not issued for this call, or is used up", "Make the call anew.")
		return
	}
	// The server gets back its own state, and sees nothing of Wicket's question.
	reply := inner(r.params, "inputResponses", questionKey)
	restored := map[string][]byte{"requestState": earlier.serverState}
	if earlier.given == checkpoint.NoConsent {
		restored["inputResponses"] = earlier.params.Raw("inputResponses")
	}
	m, err := r.withParams(restored)
	switch {
	case err != nil:
		p.reject(r.id, codeInvalidParams, err)
	case earlier.given == checkpoint.NoConsent:
		p.hear(request{message: m, names: r.names}, earlier, reply)
	default:
		p.resume(request{message: m, names: r.names}, earlier)
	}
}

// repeats reports whether two requests are for the same call, whatever the order of their keys.
func (r request) repeats(earlier request) bool {
	sameTool := func(a, b checkpoint.Name) bool { return a.Tool == b.Tool }
	return r.method == earlier.method && slices.EqualFunc(r.names, earlier.names, sameTool) &&
		object.Equal(r.names[0].Input.JSON(), earlier.names[0].Input.JSON())
}

// whyUnasked is empty if the client can show a form.
func (p *proxy) whyUnasked(r request) string {
	capabilities := p.capabilities
	if r.isStateless() {
		capabilities = inner(r.params, "_meta", metaCapabilities)
	}
	// Naming no mode means forms.
	if modes, err := capabilities.Object("elicitation"); err == nil && (modes.Has("form") || !modes.Has("url")) {
		return ""
	}
	return "this client cannot ask"
}

// ask puts a question to the person at the client. Other messages go on meanwhile.
func (p *proxy) ask(r request, outcome checkpoint.Outcome) {
	t, dropped := p.questions.add(waiting{request: r, serverState: r.params.Raw("requestState")})
	for t, w := range dropped {
		if !w.isStateless() {
			p.retract(t)
			p.refuse(w.request, fmt.Sprintf("more than %d calls wait for a person", maxWaiting), "Make fewer calls at once.")
		}
	}
	question := fmt.Sprintf(`"method":%q,"params":{"message":%s,"requestedSchema":%s}`, methodElicit, object.Quote(describe(outcome)), formSchema)
	if r.isStateless() {
		p.tell(resultLine(r.id, fmt.Sprintf(`{"resultType":"input_required","inputRequests":{%q:{%s}},"requestState":%s}`, questionKey, question, t.json())))
	} else {
		p.tell(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, t.json(), question))
	}
}

// describe shows a call with one line for each value, so that none can pass for Wicket's own words.
func describe(outcome checkpoint.Outcome) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Wicket: %s.\n\n%s", outcome.Reason, decide.Shorten(outcome.Judged.Tool))
	for keys, value := range outcome.Judged.Input.Scalars() {
		rest := ""
		if len(value) > maxShownBytes {
			value, rest = strings.ToValidUTF8(value[:maxShownBytes], ""), fmt.Sprintf("… [%d more bytes]", len(value)-maxShownBytes)
		}
		fmt.Fprintf(&text, "\n  %s: %s%s", decide.Shorten(strings.Join(keys, ".")), effect.Printable(value), rest)
	}
	return text.String()
}

// takeReply handles a response to one of Wicket's questions, and reports whether it was one.
func (p *proxy) takeReply(response message) bool {
	answered, _ := response.fields.Text("id")
	if !p.questions.isToken(answered) {
		return false
	}
	if w, found := p.questions.take(token(answered)); found && !w.isStateless() {
		reply := inner(response.fields, "result")
		if response.fields.Has("error") {
			reply = object.Object{}
		}
		p.hear(w.request, w, reply)
	}
	return true
}

// hear acts on the reply to a question. What is neither a yes nor a no is what clients say when nobody is there.
func (p *proxy) hear(r request, asked waiting, reply object.Object) {
	action, _ := reply.Text("action")
	switch answer := string(inner(reply, "content").Raw(formField)); {
	case action == "accept" && answer == "true":
		asked.given = checkpoint.Confirmed
		p.resume(r, asked)
	case action == "decline", action == "accept" && answer == "false":
		p.turnDown(r, decide.Decision{Verdict: decide.Deny, Basis: decide.Person, Reason: "it needs a person's approval, which was declined"})
	default:
		p.settle(r, checkpoint.NoConsent, "the client got no answer")
	}
}

// resume judges a request again, since the settings or away mode may have changed while it waited.
func (p *proxy) resume(r request, w waiting) {
	if time.Since(w.since) > waitLimit {
		w.given = checkpoint.NoConsent
	}
	p.settle(r, w.given, p.whyUnasked(r))
}

func (p *proxy) refuse(r request, reason, fix string) {
	p.turnDown(r, decide.Decision{Verdict: decide.Deny, Basis: decide.Guard, Reason: reason, Fix: fix})
}

func (p *proxy) turnDown(r request, refused decide.Decision) {
	p.log(checkpoint.Outcome{Request: p.requestFor(r.names), Decision: refused})
	p.tell(r.refusalLine(refused.Refusal()))
}

// withdraw makes sure that a cancelled request is never forwarded, and reports whether the server knows nothing of it.
func (p *proxy) withdraw(cancelled idKey) (wasHeld bool) {
	for t, w := range p.questions.cancel(cancelled) {
		wasHeld = wasHeld || w.given == checkpoint.NoConsent
		if !w.isStateless() {
			p.retract(t)
		}
	}
	return wasHeld
}

// retract closes a question that the client still shows.
func (p *proxy) retract(t token) {
	p.tell(notificationLine(methodCancelled, fmt.Sprintf(`{"requestId":%s}`, t.json())))
}
