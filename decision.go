package wicket

import "github.com/wicket/wicket/internal/policy/decide"

// Verdict is the answer to a call. Its zero value is Deny.
type Verdict uint8

// The verdicts, strictest first.
const (
	// Deny means that the call must not run.
	Deny = Verdict(decide.Deny)
	// Ask means that the call may run only if a person agrees.
	Ask = Verdict(decide.Ask)
	// Allow means that the call may run.
	Allow = Verdict(decide.Allow)
)

// String returns "deny", "ask" or "allow".
func (v Verdict) String() string {
	if !decide.Verdict(v).IsValid() {
		v = Deny
	}
	return decide.Verdict(v).String()
}

// Basis is what a verdict rests on. Later versions may add values.
type Basis string

// The bases.
const (
	// BasisRule is a deny, ask or allow rule.
	BasisRule Basis = "rule"
	// BasisGuard is a check that holds in every mode, or a rule that may match.
	BasisGuard Basis = "guard"
	// BasisAgent is a subagent's tools or its stricter mode.
	BasisAgent Basis = "agent"
	// BasisMode is the permission mode.
	BasisMode Basis = "mode"
	// BasisProtectedPath is a write to a place such as .git, which no rule allows.
	BasisProtectedPath Basis = "protected-path"
	// BasisReadOnly is something known to change nothing.
	BasisReadOnly Basis = "read-only"
	// BasisIncluded is an effect that is approved along with its command.
	BasisIncluded Basis = "included"
	// BasisNothingMatched is what no rule or mode allows.
	BasisNothingMatched Basis = "nothing-matched"
	// BasisHook is one of the user's hooks, or a [Hook].
	BasisHook Basis = "hook"
	// BasisReviewer is auto mode's reviewer.
	BasisReviewer Basis = "reviewer"
	// BasisPerson is the answer of an [Approver].
	BasisPerson Basis = "person"
	// BasisError is a call that could not be judged.
	BasisError Basis = "error"
)

// Decision is the verdict on a call, with its reasons. Its zero value refuses.
type Decision struct {
	Verdict Verdict
	Basis   Basis
	// Reason is one line for a person, with control characters escaped.
	Reason string

	detail decide.Decision
}

// Effect is one thing that a call does, with the verdict on it.
type Effect struct {
	// Kind is "run", "read", "write", "delete", "connect", "tool", "send" or "unknown".
	Kind string
	// Subject is the command, path, host or tool, with "…" for what is only known at run time.
	// It is the call's own text: escape it before showing it.
	Subject string
	// Chain leads from the call's command, through launchers and scripts, to the text behind the effect.
	Chain []string

	Verdict Verdict
	Basis   Basis
	// Rule is the rule that matches or may match, as written. File and Line say where. It is empty if there is none.
	Rule string
	File string
	Line int
}

func newDecision(detail decide.Decision) Decision {
	return Decision{Verdict: Verdict(detail.Verdict), Basis: Basis(detail.Basis.String()), Reason: detail.Reason, detail: detail}
}

// Effects lists what the call does. Of a script on disk it lists only what is asked about or denied.
func (d Decision) Effects() []Effect {
	var effects []Effect
	for _, finding := range d.detail.Shown() {
		e := Effect{
			Kind: finding.Effect.Kind.String(), Subject: finding.Effect.Subject(), Chain: finding.Effect.Origin.Chain(),
			Verdict: Verdict(finding.Verdict), Basis: Basis(finding.Basis.String()),
		}
		if r := finding.Rule; r != nil {
			e.Rule, e.File, e.Line = r.Text, r.Source.Name, r.Line
		}
		effects = append(effects, e)
	}
	return effects
}

// Refusal is the tool result to give the model when the call does not run: why, that nothing ran,
// and what to do instead. It also fits an Ask that nobody approved. It is empty for an Allow.
func (d Decision) Refusal() string {
	if d.Verdict == Allow {
		return ""
	}
	detail := d.detail
	detail.Reason = d.Reason
	if d.Reason == "" {
		detail.Reason = "it was not judged"
	}
	return detail.Refusal()
}
