package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// hooksJSON is what --run-hooks adds to the output of check --json. Programs rely on its fields.
type hooksJSON struct {
	Hooks []hookJSON `json:"hooks,omitzero"`
	answerJSON
}

type answerJSON struct {
	Input   json.RawMessage `json:"updatedInput,omitempty"`
	Context []string        `json:"additionalContext,omitempty"`
	Stop    bool            `json:"stop,omitempty"`
}

type hookJSON struct {
	Event   hooks.Event       `json:"event"`
	File    string            `json:"file"`
	Line    int               `json:"line,omitempty"`
	Type    settings.HookType `json:"type,omitempty"`
	Handler string            `json:"handler,omitempty"`
	Answer  string            `json:"answer"`
	Reason  string            `json:"reason,omitempty"`
	answerJSON
	Message      string   `json:"systemMessage,omitempty"`
	Failure      string   `json:"failure,omitempty"`
	Notes        []string `json:"notes,omitempty"`
	Exit         *int     `json:"exit,omitempty"`
	Status       int      `json:"status,omitempty"`
	Stderr       string   `json:"stderr,omitempty"`
	Milliseconds int64    `json:"milliseconds"`
}

func newHooksJSON(outcome checkpoint.Outcome) hooksJSON {
	result := hooksJSON{Hooks: []hookJSON{}, answerJSON: answerJSON{Context: outcome.Context, Stop: outcome.Stop}}
	if outcome.IsRewritten {
		result.Input = outcome.Input.JSON()
	}
	for _, r := range outcome.Reports {
		result.Hooks = append(result.Hooks, hookJSON{
			Event: r.Event, File: r.Position.File, Line: r.Position.Line, Type: r.Type, Handler: r.Handler,
			Answer: answerOf(r), Reason: cmp.Or(r.Skipped, r.Answer.Reason), answerJSON: answerJSON{r.Answer.Input, r.Answer.Context, r.Answer.Stop},
			Message: r.Message, Failure: r.Failure, Notes: r.Notes, Exit: r.Exit, Status: r.Status, Stderr: r.Stderr, Milliseconds: r.Duration.Milliseconds(),
		})
	}
	return result
}

// answerOf says in one word what became of a hook.
func answerOf(report hooks.Report) string {
	switch {
	case report.Skipped != "":
		return "skipped"
	case report.Answer.Verdict != nil:
		return report.Answer.Verdict.String()
	case report.Failure != "":
		return "failed"
	}
	return "none"
}

// hooks writes for a person what each hook answered.
func (p *printer) hooks(outcome checkpoint.Outcome) error {
	if outcome.IsRewritten {
		p.newline().add(plain, "This is the verdict on the rewritten input: ").add(bold, oneLine(outcome.Call.Input.JSON())).newline()
	}
	if len(outcome.Reports) == 0 {
		p.newline().add(plain, "No hook was run for this call.").newline()
	}
	var event hooks.Event
	for _, report := range outcome.Reports {
		if report.Event != event {
			event = report.Event
			p.newline().add(plain, string(event)+" hooks").newline()
		}
		p.hook(report)
	}
	return p.flush()
}

func (p *printer) hook(report hooks.Report) {
	answer, look := report.Answer, faint
	if answer.Verdict != nil {
		look = verdictStyle[*answer.Verdict]
	} else if report.Failure != "" {
		look = yellow
	}
	p.add(look, fmt.Sprintf("  %-7s", answerOf(report))).add(bold, "  "+decide.Shorten(cmp.Or(report.Handler, string(report.Type), "?"))).newline()

	facts := p.short(report.Position.String())
	if report.Exit != nil {
		facts += ", exit " + strconv.Itoa(*report.Exit)
	} else if report.Status != 0 {
		facts += ", status " + strconv.Itoa(report.Status)
	}
	if report.Skipped == "" {
		facts += fmt.Sprintf(", %d ms", report.Duration.Milliseconds())
	}
	const indent = "           "
	p.add(faint, indent+facts).newline()
	detail := func(label, text string) {
		if text != "" {
			p.add(faint, indent+label).add(plain, p.short(text)).newline()
		}
	}
	detail("", cmp.Or(report.Skipped, answer.Reason))
	if !strings.HasPrefix(answer.Reason, report.Failure) {
		detail("", report.Failure)
	}
	if report.Stderr != answer.Reason {
		detail("stderr: ", report.Stderr)
	}
	detail("new input: ", oneLine(answer.Input))
	for _, text := range answer.Context {
		detail("for the model: ", text)
	}
	detail("for the user: ", report.Message)
	if answer.Stop {
		detail("", "it ends the agent's turn")
	}
	for _, note := range report.Notes {
		detail("note: ", note)
	}
}

// oneLine shows JSON, of which --json has the whole.
func oneLine(text []byte) string {
	const maxBytes = 2000
	var compact bytes.Buffer
	_ = json.Compact(&compact, text) // no text gives an empty line
	return effect.Truncate(compact.String(), maxBytes)
}
