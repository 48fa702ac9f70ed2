package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
)

var decisionNames = []string{"allow", "ask", "deny"}

// logFilter keeps the records that pass all of its parts.
type logFilter struct {
	decisions, tools               []string
	session, project, agent, since string
	refused                        bool

	// prepare derives these.
	text, realProject string
	start             time.Time
}

func (f *logFilter) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.decisions, "decision", nil, "only these `decisions`: allow, ask, deny")
	flags.BoolVar(&f.refused, "refused", false, "only what Wicket itself denied, asked about or blocked")
	flags.StringSliceVar(&f.tools, "tool", nil, "only these `tools`; * matches any text, as in 'mcp__*'")
	flags.StringVar(&f.session, "session", "", "only the session whose `ID` starts like this")
	flags.StringVar(&f.project, "project", "", "only projects in this `folder`")
	flags.StringVar(&f.agent, "agent", "", "only the agent of this `name`")
	flags.StringVar(&f.since, "since", "", "only from this `time` on: 30m, 8h, 7d, 2026-01-31 or '2026-01-31 18:00'")
	completeWith(cmd, "decision", decisionNames)
	completeWith(cmd, "tool", decide.ToolNames())
	_ = cmd.MarkFlagDirname("project") // fails only for a flag that is missing
}

func (f *logFilter) prepare(text []string, now time.Time) (err error) {
	f.text = strings.ToLower(strings.Join(text, " "))
	for _, decision := range f.decisions {
		if !slices.Contains(decisionNames, decision) {
			return fmt.Errorf("unknown decision %q; the decisions are allow, ask and deny", decision)
		}
	}
	for _, tool := range f.tools {
		if _, err := filepath.Match(tool, ""); err != nil {
			return fmt.Errorf("--tool %q: %w", tool, err)
		}
	}
	if f.project != "" {
		if f.project, err = filepath.Abs(f.project); err != nil {
			return err
		}
		f.realProject, _ = filepath.EvalSymlinks(f.project) // the log outlives a project's folder
	}
	if f.since != "" {
		f.start, err = parseSince(f.since, now)
	}
	return err
}

func parseSince(text string, now time.Time) (time.Time, error) {
	if number, inDays := strings.CutSuffix(text, "d"); inDays {
		if days, err := strconv.ParseUint(number, 10, 16); err == nil {
			return now.AddDate(0, 0, -int(days)), nil
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	for _, layout := range [...]string{time.DateOnly, "2006-01-02 15:04", time.DateTime, time.RFC3339} {
		if start, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return start, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since takes an age such as 30m, 8h or 7d, or a date such as 2026-01-31, not %q", text)
}

func (f *logFilter) matches(r journal.Record) bool {
	namesTool := func(pattern string) bool {
		matches, _ := filepath.Match(strings.ToLower(pattern), strings.ToLower(r.Tool)) // prepare checked the pattern
		return matches
	}
	return (len(f.decisions) == 0 || slices.Contains(f.decisions, r.Decision)) &&
		(!f.refused || r.IsRefusal()) &&
		(len(f.tools) == 0 || slices.ContainsFunc(f.tools, namesTool)) &&
		strings.HasPrefix(r.Session, f.session) &&
		(f.project == "" || folderHolds(f.project, r.Project) || folderHolds(f.realProject, r.Project)) &&
		(f.agent == "" || strings.EqualFold(f.agent, r.Agent)) &&
		!r.Time.Before(f.start) &&
		(f.text == "" || f.mentionedIn(r))
}

func folderHolds(folder, path string) bool {
	rest, err := filepath.Rel(folder, path)
	return folder != "" && err == nil && filepath.IsLocal(rest)
}

func (f *logFilter) mentionedIn(r journal.Record) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), f.text) }
	return has(r.Tool) || has(string(r.Input)) || has(r.Subject()) || has(r.Reason) ||
		slices.ContainsFunc(r.Effects, func(e journal.Effect) bool { return has(e.Subject) })
}
