package cli

import (
	"fmt"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/suggest"
	"github.com/wicket/wicket/internal/policy/decide"
)

const suggestionIndent = "         "

func (p *printer) suggestions(s suggestions, scope adapter.Scope) {
	switch {
	case s.Calls == 0:
	case s.Questions == 0:
		p.add(plain, "None of "+counted(s.Calls, "call")+" asks.").newline()
	case len(s.Suggestions) == 0:
		p.paragraph(plain, "", "", fmt.Sprintf("No safe rule would remove enough of the %s in %s. 'wicket replay' shows their causes.",
			counted(s.Questions, "question"), counted(s.Calls, "call")))
	default:
		p.add(bold, fmt.Sprintf("%s would remove %d of the %s", counted(len(s.Suggestions), "rule"), s.Removed, counted(s.Questions, "question")))
		p.add(plain, " in "+counted(s.Calls, "call")).newline()
	}
	for _, suggestion := range s.Suggestions {
		p.newline().add(plain, fmt.Sprintf("%7d  ", suggestion.Calls)).add(green, suggestion.Rule)
		if shared := suggestion.Calls - suggestion.Alone; shared > 0 {
			p.add(faint, fmt.Sprintf("  (%d only with another of these rules)", shared))
		}
		p.newline()
		for _, example := range suggestion.Examples {
			p.add(faint, suggestionIndent+decide.Shorten(p.short(example))).newline()
		}
		p.proposal(suggestion.Proposal)
	}
	if s.Elsewhere > 0 && scope != adapter.UserScope {
		p.newline().paragraph(plain, "", "", fmt.Sprintf("%d of these are in other projects, which only --scope user reaches.", s.Elsewhere))
	}
	if s.Dropped {
		p.newline().paragraph(plain, "", "", "There were too many different calls to keep, so the counts may be too low.")
	}
	if len(s.Mergers) > 0 {
		p.newline().add(bold, "One-off rules in "+p.short(s.File)+" that one rule replaces").newline()
	}
	for _, merger := range s.Mergers {
		p.merger(merger)
	}
	if len(s.Openings) > 0 {
		p.newline().add(bold, "Sandbox settings that would have saved retries outside").add(faint, "  (--apply does not add these)").newline()
	}
	for _, opening := range s.Openings {
		p.add(plain, fmt.Sprintf("%7d  %s: ", opening.Retries, opening.Key)).add(green, decide.Shorten(opening.Value)).newline()
	}
}

func (p *printer) merger(merger suggest.Merger) {
	const maxShown = 3
	note := "  (new, and wider than they are)"
	if merger.Exists {
		note = "  (already there)"
	}
	p.newline().add(plain, fmt.Sprintf("%7d  ", len(merger.Replaces))).add(green, decide.Shorten(merger.Rule)).add(faint, note).newline()
	for _, text := range merger.Replaces[:min(maxShown, len(merger.Replaces))] {
		p.add(faint, suggestionIndent+decide.Shorten(text)).newline()
	}
	if more := len(merger.Replaces) - maxShown; more > 0 {
		p.add(faint, fmt.Sprintf("%sand %d more", suggestionIndent, more)).newline()
	}
	p.proposal(merger.Proposal)
}

func (p *printer) proposal(proposal suggest.Proposal) {
	if proposal.Risk != "" {
		p.paragraph(yellow, "  risk   ", suggestionIndent, proposal.Risk)
	}
	p.ruleRow("  ask    ", proposal.Fences)
}
