package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Verdict is the answer to a call. The zero value refuses.
type Verdict uint8

// The verdicts.
const (
	Deny Verdict = iota
	Ask
	Allow
)

func (v Verdict) String() string { return [...]string{"deny", "ask", "allow"}[v] }

// IsStricterThan reports whether v lets less happen.
func (v Verdict) IsStricterThan(other Verdict) bool {
	return v == Deny && other != Deny || v == Ask && other == Allow
}

// IsValid is false for a number that a caller made up.
func (v Verdict) IsValid() bool { return v == Deny || v == Ask || v == Allow }

// Basis is what a verdict rests on.
type Basis uint8

// The bases.
const (
	// Error is a call that could not be judged.
	Error Basis = iota
	// AgentTools is an agent's tools or disallowedTools.
	AgentTools
	// Hook is one of the user's own hooks.
	Hook
	Rule
	// Guard is a check that holds in every mode.
	Guard
	// Gate is the guard on sends.
	Gate
	// AgentMode is an agent's permissionMode that is stricter than the session's.
	AgentMode
	Mode
	Protected
	ReadOnly
	// Included is an effect that is approved along with its command.
	Included
	// Sandbox is a command that needs no approval because it runs in the session's sandbox.
	Sandbox
	NothingMatched
	// Reviewer and Person answer the questions of a whole decision.
	Reviewer
	Person
)

var basisNames = [...]string{
	Error: "error", AgentTools: "agent", Hook: "hook", Rule: "rule", Guard: "guard", Gate: "guard", AgentMode: "agent", Mode: "mode",
	Protected: "protected-path", ReadOnly: "read-only", Included: "included", Sandbox: "sandbox", NothingMatched: "nothing-matched", Reviewer: "reviewer", Person: "person",
}

func (b Basis) String() string { return basisNames[b] }

// precedence is the order of a decision. Of two findings with one verdict, the earlier explains the call.
var precedence = []Basis{Error, AgentTools, Hook, Rule, Guard, Gate, AgentMode, Mode, Protected, ReadOnly, Included, Sandbox, NothingMatched, Reviewer, Person}

func (f *Finding) outweighs(other *Finding) bool {
	return f.Verdict.IsStricterThan(other.Verdict) || f.Verdict == other.Verdict && slices.Index(precedence, f.Basis) < slices.Index(precedence, other.Basis)
}

// Outweighs reports whether d is stricter, or as strict for a reason that comes earlier in a decision.
func (d Decision) Outweighs(other Decision) bool {
	return (&Finding{Verdict: d.Verdict, Basis: d.Basis}).outweighs(&Finding{Verdict: other.Verdict, Basis: other.Basis})
}

// Finding is the verdict on one effect.
type Finding struct {
	Effect  *effect.Effect
	Verdict Verdict
	Basis   Basis
	// Rule is the rule that matched or may match, if any.
	Rule *rule.Rule
	// Why completes a sentence about the effect. It is empty where the rule says it all.
	Why string
	// Fix tells the agent how to change the call so that it passes.
	Fix string
}

// Decision is the verdict on a call. Its zero value refuses.
type Decision struct {
	Verdict Verdict
	Basis   Basis
	// Reason is one printable line.
	Reason string
	// Fix tells the agent how to change the call so that it passes, if it can.
	Fix string
	// Mode is the mode that the call was judged in.
	Mode settings.Mode
	// UnaskedPath is set for a question in bypass mode that Claude Code would skip. It names the path that causes that.
	UnaskedPath string
	// Reviewable is set when auto mode hands the call to its reviewer. That also holds where nobody can be asked, and the verdict is Deny.
	Reviewable bool
	// Critical is set for a question about a call that removes a critical path.
	Critical bool
	// Sending is set when the send gate holds a part of the call.
	Sending bool
	// Sources is set with Sending, with UnaskedPath, and for a question to another client. It lists the files whose content an approval depends on.
	Sources []string
	// Losses lists what a shell command is known to destroy, whatever the verdict.
	Losses []Loss
	// Workplaces lists the folders in which a shell command may change files. It is empty for one that is proven read-only.
	Workplaces []string
	// Runs is where a shell command runs. ReliesOnMounts is set if it is inside because the sandbox hides a file that it may reach.
	Runs           Route
	ReliesOnMounts bool
	// Findings has one entry for each effect. Deciding points at the one behind the verdict.
	Findings []Finding
	Deciding *Finding
}

// Refusal is the text that a model gets in place of a denied call's result.
func (d Decision) Refusal() string {
	next := d.Fix
	if next == "" {
		next = "Do not try another way to do the same thing. Go on without it, or ask the user to do it or to change the settings."
	}
	return fmt.Sprintf("Wicket refused this call: %s. Nothing ran. %s", d.Reason, next)
}

// Failed is the decision on a call that could not be judged.
func Failed(err error) Decision {
	return Decision{Reason: effect.Printable(err.Error()), Fix: "Correct the call, or split it into simpler ones."}
}

// Explain says in one line why the finding has its verdict.
func (f *Finding) Explain() string {
	var parts []string
	if f.Why != "" {
		parts = append(parts, f.Why)
	}
	if f.Rule != nil {
		parts = append(parts, f.Rule.List.String()+" rule "+f.Rule.Text+" ("+f.Rule.Position().String()+")")
	}
	return effect.Printable(strings.Join(parts, " "))
}

// maxQuotedBytes keeps a reason readable when a command is long.
const maxQuotedBytes = 160

// Shorten cuts text for a one-line explanation.
func Shorten(text string) string {
	return effect.Printable(effect.Truncate(text, maxQuotedBytes))
}

// Chain shows how the call leads to an effect, as in "npm run release → package.json:7 → git push".
func Chain(e *effect.Effect) string {
	chain := e.Origin.Chain()
	if last := len(chain) - 1; last > 0 && strings.TrimSpace(chain[last]) == "…" {
		chain = chain[:last] // text of which nothing is known
	}
	const shownEnds = 3
	if len(chain) > 2*shownEnds+1 {
		chain = append(append(chain[:shownEnds:shownEnds], "…"), chain[len(chain)-shownEnds:]...)
	}
	for i := range chain {
		chain[i] = Shorten(chain[i])
	}
	return strings.Join(chain, " → ")
}

// reason says what the finding is about, and why it has its verdict.
func (f *Finding) reason() string {
	e := f.Effect
	var subject string
	switch verbs := [...]string{effect.Read: "reads", effect.Write: "writes", effect.Delete: "deletes", effect.Connect: "connects to"}; e.Kind {
	case effect.Tool:
		subject = Shorten(e.Name)
	case effect.Send:
		subject = Shorten(e.Parent.Name)
		if e.Origin.Text != "" {
			subject = "`" + Chain(e) + "`"
		}
		subject = cmp.Or(subject, "the call") + " " + Shorten(e.Subject())
		for _, detail := range e.Sending.Details[:min(len(e.Sending.Details), 2)] {
			subject += ", " + strings.ToLower(detail.Label) + " " + Shorten(effect.Display(detail.Text))
		}
	case effect.Run, effect.Unknown:
		subject = "`" + Chain(e) + "`"
	default:
		subject = "`" + Chain(e) + "` " + verbs[e.Kind] + " " + Shorten(e.Subject())
		if e.Origin.Text == "" {
			subject = "the call " + verbs[e.Kind] + " " + Shorten(e.Subject())
		}
	}
	if f.Why == "" && e.Path == nil && e.Kind != effect.Connect {
		return subject + " matches the " + f.Explain()
	}
	if f.Why == "" {
		return subject + ", which matches the " + f.Explain()
	}
	return subject + ": " + f.Explain()
}

// Shown lists the findings worth showing: each once, and of what a script on disk does only what is held back.
func (d Decision) Shown() []*Finding {
	type key struct {
		kind           effect.Kind
		subject, chain string
		verdict        Verdict
	}
	var shown []*Finding
	seen := map[key]bool{}
	for i := range d.Findings {
		finding := &d.Findings[i]
		e := finding.Effect
		isRoutine := e.Kind == effect.Tool && len(d.Findings) > 1 || e.Origin.StoredScript() != "" || e.Incidental && e.Kind == effect.Run
		if finding.Verdict == Allow && isRoutine {
			continue
		}
		if id := (key{e.Kind, e.Subject(), Chain(e), finding.Verdict}); !seen[id] {
			seen[id], shown = true, append(shown, finding)
		}
	}
	return shown
}
