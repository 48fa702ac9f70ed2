package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
)

// decisionStyle is the colour of a stored decision.
func decisionStyle(decision string) style {
	for verdict, look := range verdictStyle {
		if decide.Verdict(verdict).String() == decision {
			return look
		}
	}
	return plain
}

// record writes one line for a list of records.
func (p *printer) record(r journal.Record) {
	p.add(faint, r.Time.Local().Format("Jan 02 15:04:05")+"  "+r.ID+"  ").add(decisionStyle(r.Decision), fmt.Sprintf("%-5s", r.Decision))
	p.add(bold, "  "+decide.Shorten(cmp.Or(r.Tool, "(unreadable call)")))
	if subject := cmp.Or(r.Subject(), r.Reason); subject != "" {
		p.add(plain, "  "+decide.Shorten(p.short(subject)))
	}
	if notes := recordNotes(r); len(notes) > 0 {
		p.add(faint, "  ("+strings.Join(notes, ", ")+")")
	}
	p.newline()
}

// recordNotes says what the decision alone does not.
func recordNotes(r journal.Record) []string {
	var notes []string
	held := "send "
	// A question that a client cannot put waits in the same way.
	if len(r.Effects) > 0 && !slices.ContainsFunc(r.Effects, func(e journal.Effect) bool { return e.Kind == effect.Send.String() }) {
		held = ""
	}
	for _, note := range [...]struct {
		applies bool
		text    string
	}{
		{r.Observed, "observed"},
		{r.Sandboxed, "in a sandbox"},
		{r.Runs != "", decide.Shorten(r.Runs)},
		{r.Answer == "block", "error"},
		{r.Answer == "none" && r.Decision != "allow" && !r.IsRefusal(), "left to the client"},
		{r.Gate != "" && r.Gate != "away", held + r.Gate},
		{r.Gate == "away", "send"},
		{r.Away || r.Gate == "away", "away"},
		{r.Agent != "", "agent " + decide.Shorten(r.Agent)},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	return notes
}

// logProblems counts the lines that a command skipped, and keeps the first error about a whole file.
type logProblems struct {
	damaged, later int
	failure        error
}

func (l *logProblems) add(err error) {
	switch {
	case errors.Is(err, journal.ErrDamaged):
		l.damaged++
	case errors.Is(err, journal.ErrLaterVersion):
		l.later++
	case l.failure == nil:
		l.failure = fmt.Errorf("cannot read the log: %w", err)
	}
}

// report warns of the lines skipped since the last report.
func (l *logProblems) report(output io.Writer) error {
	if l.damaged > 0 {
		warn(output, "skipped "+counted(l.damaged, "damaged line"))
	}
	if l.later > 0 {
		warn(output, "skipped "+counted(l.later, "record")+" of a later format; a newer wicket reads it")
	}
	l.damaged, l.later = 0, 0
	return l.failure
}

func noLogYet(stateDir string) string {
	return "no decision has been logged in " + effect.Printable(stateDir) + " yet; after 'wicket install', every tool call adds one"
}
