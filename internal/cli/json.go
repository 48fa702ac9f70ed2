package cli

import (
	"io"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// decisionJSON is the output of check --json. Programs rely on its fields.
type decisionJSON struct {
	Decision string        `json:"decision"`
	Reason   string        `json:"reason"`
	Basis    string        `json:"basis"`
	Mode     settings.Mode `json:"mode,omitempty"`
	Runs     decide.Route  `json:"runs,omitempty"`
	Fix      string        `json:"fix,omitempty"`
	Effects  []effectJSON  `json:"effects"`
	Warnings []string      `json:"warnings,omitempty"`
	hooksJSON
}

type effectJSON struct {
	Kind     string    `json:"kind"`
	Subject  string    `json:"subject"`
	Chain    []string  `json:"chain"`
	Decision string    `json:"decision"`
	Basis    string    `json:"basis"`
	Reason   string    `json:"reason"`
	Rule     *ruleJSON `json:"rule,omitempty"`
}

type ruleJSON struct {
	List string `json:"list"`
	Text string `json:"text"`
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func newDecisionJSON(decision decide.Decision, policy *settings.Policy) decisionJSON {
	result := decisionJSON{
		Decision: decision.Verdict.String(), Reason: decision.Reason, Basis: decision.Basis.String(),
		Mode: decision.Mode, Runs: decision.Runs, Fix: decision.Fix, Effects: []effectJSON{},
	}
	for _, finding := range decision.Shown() {
		e := checkpoint.LoggedEffect(finding)
		shown := effectJSON{Kind: e.Kind, Subject: e.Subject, Chain: e.Chain, Decision: e.Decision, Basis: finding.Basis.String(), Reason: e.Reason}
		if r := finding.Rule; r != nil {
			shown.Rule = &ruleJSON{List: r.List.String(), Text: r.Text, File: r.Source.Name, Line: r.Line}
		}
		result.Effects = append(result.Effects, shown)
	}
	for _, warning := range policy.Warnings {
		result.Warnings = append(result.Warnings, warning.String())
	}
	return result
}

func writeJSON[T any](output io.Writer, value T) error {
	line, err := object.Line(value)
	if err == nil {
		_, err = output.Write(line)
	}
	return err
}

func writeRecord(output io.Writer, record journal.Record) error {
	line, err := record.Line()
	if err == nil {
		_, err = output.Write(line)
	}
	return err
}
