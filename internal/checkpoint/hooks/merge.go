package hooks

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/decide"
)

// maxTextRunes is the client's limit on each string of a hook's output.
const maxTextRunes = 10_000

// merge finds the strictest answer, and notes in the reports what lost. It goes by their order and never by time.
func merge(reports []Report) Answer {
	var merged Answer
	var rewriter, deciding *Report
	for i := range slices.Backward(reports) {
		if reports[i].Answer.Input != nil {
			rewriter, merged.Input = &reports[i], reports[i].Answer.Input
			break
		}
	}
	for i := range reports {
		report := &reports[i]
		answer := report.Answer
		merged.Context, merged.Stop = append(merged.Context, answer.Context...), merged.Stop || answer.Stop
		if rewriter != nil && report != rewriter && !object.Equal(answer.Input, merged.Input) {
			if answer.Input != nil {
				report.note("its new input gives way to that of %s", rewriter.name())
			}
			if answer.is(decide.Allow) {
				report.note("its allow does not count: it is not for the new input of %s", rewriter.name())
				continue
			}
		}
		if answer.Verdict != nil && (deciding == nil || answer.Verdict.IsStricterThan(*deciding.Answer.Verdict)) {
			deciding = report
		}
	}
	if deciding != nil {
		merged.Verdict, merged.Reason = new(*deciding.Answer.Verdict), deciding.explain()
	}
	if merged.is(decide.Deny) {
		merged.Input = nil
	}
	return merged
}

func (r *Report) name() string {
	if r.Type == funcHook {
		return r.Position.File
	}
	return "the " + string(r.Event) + " hook (" + r.Position.String() + ")"
}

func (r *Report) explain() string {
	text := r.name() + [...]string{decide.Deny: " denies it", decide.Ask: " asks about it", decide.Allow: " allows it"}[*r.Answer.Verdict]
	if reason := printable(r.Answer.Reason); reason != "" {
		text += ": " + reason
	}
	return effect.Printable(text)
}

// printable makes one line of a hook's text.
func printable(text string) string {
	return effect.Printable(strings.Join(strings.Fields(capped(text)), " "))
}

func capped(text string) string {
	count := 0
	for i := range text {
		count++
		if count > maxTextRunes {
			return text[:i] + "…"
		}
	}
	return text
}
