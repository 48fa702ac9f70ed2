package cli

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// maxShownEffects keeps a loop or a glob from filling the screen. --json has them all.
	maxShownEffects = 40
	// contextBytes is how much of a long line is shown on each side of the deciding part.
	contextBytes = 60
)

var verdictStyle = [...]style{decide.Deny: red, decide.Ask: yellow, decide.Allow: green}

// explain writes a decision for a person.
func (p *printer) explain(decision decide.Decision, policy *settings.Policy) error {
	p.add(verdictStyle[decision.Verdict], decision.Verdict.String()).add(plain, "  "+p.short(decision.Reason)).newline()
	if decision.Deciding != nil && decision.Verdict != decide.Allow {
		p.mark(decision.Findings[0].Effect.Origin.Text, decision.Deciding.Effect.Origin, verdictStyle[decision.Verdict])
	}
	findings, hidden := decision.Shown(), 0
	if len(findings) > maxShownEffects {
		checkpoint.SortFindings(findings)
		findings, hidden = findings[:maxShownEffects], len(findings)-maxShownEffects
	}
	if len(findings) > 0 {
		p.newline()
	}
	for _, finding := range findings {
		p.effect(checkpoint.LoggedEffect(finding), decide.Chain(finding.Effect))
	}
	if hidden > 0 {
		p.add(faint, fmt.Sprintf("  and %d more; --json lists them all", hidden)).newline()
	}
	if decision.Runs != "" {
		p.newline().add(plain, "It runs "+string(decision.Runs)+" the session's sandbox.").newline()
	}
	if decision.Fix != "" {
		p.newline().add(plain, p.short(decision.Fix)).newline()
	}
	if policy.Untrusted && decision.Verdict != decide.Allow && decision.Basis == decide.NothingMatched {
		p.newline().add(plain, "The project's allow rules do not count until you trust this folder in Claude Code.").newline()
	}
	return p.flush()
}

// effect writes one effect with its verdict. The chain says how the call leads to it, if that takes several steps.
func (p *printer) effect(e journal.Effect, chain string) {
	const indent = "                 "
	subject := e.Subject
	if e.Kind == effect.Read.String() || e.Kind == effect.Write.String() || e.Kind == effect.Delete.String() {
		subject = cmp.Or(strings.TrimSuffix(p.short(subject+"/"), "/"), ".")
	}
	p.add(decisionStyle(e.Decision), fmt.Sprintf("  %-5s", e.Decision)).add(plain, fmt.Sprintf("  %-8s", e.Kind))
	p.add(bold, decide.Shorten(subject)).newline()
	if len(e.Chain) > 1 {
		p.add(faint, indent+chain).newline()
	}
	if e.Reason != "" {
		p.add(faint, indent+p.short(strings.TrimPrefix(e.Reason, e.Subject+", so "))).newline()
	}
}

// mark shows the line of the command that holds the deciding part, and underlines that part.
func (p *printer) mark(command string, origin effect.Origin, look style) {
	start, end := origin.Start, min(origin.End, len(command))
	if start >= end {
		return
	}
	before := command[strings.LastIndexByte(command[:start], '\n')+1 : start]
	part, _, continues := strings.Cut(command[start:end], "\n")
	after, _, _ := strings.Cut(command[end:], "\n")
	if len(before) > contextBytes {
		before = "…" + strings.ToValidUTF8(before[len(before)-contextBytes:], "")
	}
	after = effect.Truncate(after, contextBytes)
	if continues {
		after = " …"
	}
	before, part = effect.Printable(before), decide.Shorten(part)
	p.newline().add(plain, "  "+before).add(look, part).add(plain, after).newline()
	p.add(plain, strings.Repeat(" ", 2+utf8.RuneCountInString(before))).add(look, strings.Repeat("^", utf8.RuneCountInString(part))).newline()
}
