package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
)

// logSummary is also the output of log --summary --json. Programs rely on its fields.
type logSummary struct {
	Calls     int            `json:"calls"`
	First     time.Time      `json:"first,omitzero"`
	Last      time.Time      `json:"last,omitzero"`
	Observed  int            `json:"observed"`
	Decisions map[string]int `json:"decisions"`
	Tools     map[string]int `json:"tools"`
	Sends     map[string]int `json:"sends"`
	// Refusals counts by reason what Wicket itself held back.
	Refusals map[string]int `json:"refusals"`
}

func newLogSummary() *logSummary {
	return &logSummary{
		Decisions: map[string]int{"allow": 0, "ask": 0, "deny": 0},
		Tools:     map[string]int{}, Sends: map[string]int{}, Refusals: map[string]int{},
	}
}

func (s *logSummary) add(r journal.Record) {
	s.Calls++
	if s.Calls == 1 {
		s.First = r.Time
	}
	s.Last = r.Time
	s.Decisions[r.Decision]++
	s.Tools[cmp.Or(r.Tool, "(unreadable call)")]++
	if r.Observed {
		s.Observed++
	}
	if r.Gate != "" {
		s.Sends[r.Gate]++
	}
	if r.IsRefusal() {
		s.Refusals[refusalCause(r)]++
	}
}

// refusalCause prefers an effect's reason, which names the rule but not the command, so that like refusals add up.
func refusalCause(r journal.Record) string {
	for _, e := range r.Effects {
		if e.Decision == r.Decision && e.Reason != "" && strings.HasSuffix(r.Reason, e.Reason) {
			return e.Reason
		}
	}
	return r.Reason
}

func (p *printer) logSummary(s *logSummary) error {
	const minutes = "2006-01-02 15:04"
	p.add(bold, counted(s.Calls, "call")).add(plain, " from "+s.First.Local().Format(minutes)+" to "+s.Last.Local().Format(minutes))
	if s.Observed > 0 {
		p.add(plain, fmt.Sprintf(", %d of them only observed", s.Observed))
	}
	p.newline().newline()
	for _, decision := range decisionNames {
		count := s.Decisions[decision]
		p.add(plain, fmt.Sprintf("%7d  ", count)).add(decisionStyle(decision), fmt.Sprintf("%-5s", decision))
		p.add(faint, fmt.Sprintf(" %4.0f%%", 100*float64(count)/float64(s.Calls))).newline()
	}
	p.commonest("Tools", s.Tools)
	p.commonest("Sends and approvals", s.Sends)
	p.commonest("Held back by Wicket", s.Refusals)
	return p.flush()
}

func (p *printer) commonest(title string, counts map[string]int) {
	const maxRows = 8
	if len(counts) == 0 {
		return
	}
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	p.newline().add(bold, title).newline()
	for _, name := range names[:min(maxRows, len(names))] {
		p.add(plain, fmt.Sprintf("%7d  %s", counts[name], decide.Shorten(p.short(name)))).newline()
	}
	if len(names) > maxRows {
		p.add(faint, fmt.Sprintf("         and %d more; --json lists them all", len(names)-maxRows)).newline()
	}
}
