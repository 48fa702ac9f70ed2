package cli

import (
	"fmt"
	"strings"

	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/policy/decide"
)

// verdictsShown is the order of the sums.
var verdictsShown = [...]decide.Verdict{decide.Allow, decide.Ask, decide.Deny}

// replayText lists the calls first, so that the sums are what stays on the screen.
type replayText struct {
	*printer
	project            string
	compares, onlyAdds bool
	nothingFound       string
	listed             int
}

func (v *replayText) call(j *replay.Judged) error {
	v.listed++
	if v.compares {
		v.add(verdictStyle[j.Before.Verdict], j.Before.Verdict.String()).add(plain, " → ")
	}
	subject, reason := j.Describe(j.Decision)
	v.add(verdictStyle[j.Decision.Verdict], j.Decision.Verdict.String()).add(bold, "  "+decide.Shorten(replay.Mask(j.Tool)))
	v.add(plain, "  "+decide.Shorten(v.short(subject)))
	var notes []string
	if !j.Time.IsZero() {
		notes = append(notes, j.Time.Local().Format("Jan 02 15:04"))
	}
	if j.Decision.Runs != "" {
		notes = append(notes, string(j.Decision.Runs))
	}
	if j.Agent != "" {
		notes = append(notes, "agent "+decide.Shorten(replay.Mask(j.Agent)))
	}
	if project := j.Policy.Places.Project; project != v.project {
		notes = append(notes, "in "+v.short(project))
	}
	if len(notes) > 0 {
		v.add(faint, "  ("+strings.Join(notes, ", ")+")")
	}
	return v.newline().paragraph(faint, "      ", "      ", v.short(reason)).flush()
}

func (v *replayText) finish(s *replay.Summary, skipped replay.Skipped) error {
	if s.Calls == 0 {
		return v.paragraph(plain, "", "", v.nothingFound).flush()
	}
	if v.listed > 0 {
		v.newline()
	}
	v.add(bold, counted(s.Calls, "call"))
	if skipped.Repeats > 0 {
		v.add(faint, fmt.Sprintf(", without %s in resumed or forked sessions", counted(skipped.Repeats, "repeat")))
	}
	v.newline()
	v.verdicts(s)
	if v.compares {
		v.moves(s)
	}
	v.causes(s)
	v.newline()
	for _, note := range v.notes(s) {
		v.paragraph(faint, "", "", note)
	}
	return v.flush()
}

func (v *replayText) verdicts(s *replay.Summary) {
	for _, verdict := range verdictsShown {
		before, count := s.Count(verdict)
		v.add(plain, fmt.Sprintf("%7d  ", count)).add(verdictStyle[verdict], fmt.Sprintf("%-5s", verdict))
		v.add(faint, fmt.Sprintf(" %5.1f%%", 100*float64(count)/float64(s.Calls)))
		if before != count {
			v.add(plain, fmt.Sprintf("  %+d with the change", count-before))
		}
		if verdict == decide.Allow && s.Inside > 0 {
			v.add(faint, fmt.Sprintf("  %d run inside the session's sandbox", s.Inside))
		}
		if verdict == decide.Ask && s.Reviewable > 0 {
			v.add(faint, fmt.Sprintf("  auto mode hands %d to its reviewer", s.Reviewable))
		}
		v.newline()
	}
}

func (v *replayText) moves(s *replay.Summary) {
	v.newline().add(bold, counted(v.listed, "decision")+" would change").newline()
	for _, before := range verdictsShown {
		for _, after := range verdictsShown {
			if count := s.Moves[before][after]; count > 0 && before != after {
				v.add(plain, fmt.Sprintf("%7d  %s → %s", count, before, after)).newline()
			}
		}
	}
}

func (v *replayText) causes(s *replay.Summary) {
	const rows, barWidth = 10, 20
	causes := s.Causes(rows)
	if len(causes) == 0 {
		return
	}
	v.newline().add(bold, "Commonest causes of questions").newline()
	for _, cause := range causes {
		length := max(1, cause.Calls*barWidth/causes[0].Calls)
		v.add(plain, fmt.Sprintf("%7d  ", cause.Calls)).add(yellow, strings.Repeat("█", length))
		v.add(plain, strings.Repeat(" ", barWidth-length+2)+v.short(cause.Name)).newline()
	}
}

func (v *replayText) notes(s *replay.Summary) []string {
	var notes []string
	_, asks := s.Count(decide.Ask)
	for _, note := range [...]struct {
		applies bool
		text    string
	}{
		{s.RefusedButAllowed > 0, fmt.Sprintf("%s that you refused would run unasked.", counted(s.RefusedButAllowed, "call"))},
		{s.Altered > 0, fmt.Sprintf("The log holds %s only redacted or shortened, which can change a decision.", counted(s.Altered, "call"))},
		{s.CausesDropped, "There were too many causes to keep, so their counts may be a little low."},
		{true, "Settings and files were judged as they are now, not as they were."},
		{v.compares && v.onlyAdds, "--settings only adds. To see rules removed, add --as SCOPE or --without RULE."},
		{!v.compares && asks > 0, "'wicket suggest' proposes rules that remove questions."},
	} {
		if note.applies {
			notes = append(notes, note.text)
		}
	}
	return notes
}
