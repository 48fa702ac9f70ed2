package cli

import (
	"bytes"
	"io"
	"time"

	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// replayJSON writes one object, whose list of calls comes first so that it need not be kept. Programs rely on its fields.
type replayJSON struct {
	output   io.Writer
	compares bool
	listed   int
}

type replayedCallJSON struct {
	Time     time.Time     `json:"time,omitzero"`
	Session  string        `json:"session,omitempty"`
	Project  string        `json:"project"`
	Agent    string        `json:"agent,omitempty"`
	Mode     settings.Mode `json:"mode,omitempty"`
	Tool     string        `json:"tool"`
	Subject  string        `json:"subject"`
	Before   string        `json:"before,omitempty"`
	Decision string        `json:"decision"`
	Runs     decide.Route  `json:"runs,omitempty"`
	Basis    string        `json:"basis"`
	Reason   string        `json:"reason"`
}

type replaySumsJSON struct {
	Calls             int            `json:"calls"`
	Decisions         map[string]int `json:"decisions"`
	Before            map[string]int `json:"before,omitempty"`
	Inside            int            `json:"inside,omitempty"`
	Reviewable        int            `json:"reviewable"`
	Refused           int            `json:"refused"`
	RefusedButAllowed int            `json:"refusedButAllowed"`
	Altered           int            `json:"altered"`
	Causes            []replay.Cause `json:"causes"`
	CausesDropped     bool           `json:"causesDropped"`
	Skipped           replay.Skipped `json:"skipped"`
}

func (v *replayJSON) opening() string {
	if v.compares {
		return `{"changes":[` + "\n"
	}
	return `{"denies":[` + "\n"
}

func (v *replayJSON) call(j *replay.Judged) error {
	shown := replayedCallJSON{
		Time: j.Time, Session: j.Session, Project: j.Policy.Places.Project, Agent: replay.Mask(j.Agent), Mode: j.Decision.Mode,
		Tool: replay.Mask(j.Tool), Decision: j.Decision.Verdict.String(), Runs: j.Decision.Runs, Basis: j.Decision.Basis.String(),
	}
	shown.Subject, shown.Reason = j.Describe(j.Decision)
	if v.compares {
		shown.Before = j.Before.Verdict.String()
	}
	text := bytes.NewBufferString(",")
	v.listed++
	if v.listed == 1 {
		text = bytes.NewBufferString(v.opening())
	}
	if err := writeJSON(text, shown); err != nil {
		return err
	}
	_, err := text.WriteTo(v.output)
	return err
}

func (v *replayJSON) finish(s *replay.Summary, skipped replay.Skipped) error {
	const maxCauses = 100
	sums := replaySumsJSON{
		Calls: s.Calls, Decisions: map[string]int{}, Before: map[string]int{}, Inside: s.Inside, Reviewable: s.Reviewable, Refused: s.Refused,
		RefusedButAllowed: s.RefusedButAllowed, Altered: s.Altered, Causes: s.Causes(maxCauses), CausesDropped: s.CausesDropped, Skipped: skipped,
	}
	for _, verdict := range verdictsShown {
		before, after := s.Count(verdict)
		sums.Decisions[verdict.String()] = after
		if v.compares {
			sums.Before[verdict.String()] = before
		}
	}
	var fields bytes.Buffer
	if err := writeJSON(&fields, sums); err != nil {
		return err
	}
	text := "]," + fields.String()[len("{"):]
	if v.listed == 0 {
		text = v.opening() + text
	}
	_, err := io.WriteString(v.output, text)
	return err
}
