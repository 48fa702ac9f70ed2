package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

type whyOptions struct {
	stateDir string
	asJSON   bool
}

func newWhyCommand() *cobra.Command {
	var options whyOptions
	cmd := &cobra.Command{
		Use:   "why [ID]",
		Short: "Explain the last refusal, or any decision in the log",
		Long: `Explains the last call that Wicket denied, asked about or blocked, or would have while observing,
or the last thing that a sandbox stopped. With an ID from 'wicket log', or its first characters,
it explains that call instead.

It shows the decision as it was made. 'wicket check' judges a call under today's settings.`,
		Example: `  wicket why
  wicket why 7k2mq9xd
  wicket why --json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && args[0] == "" {
				return errors.New("give one ID from 'wicket log', or none for the last refusal")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              options.run,
	}
	cmd.Flags().BoolVar(&options.asJSON, "json", false, "print the record as JSON")
	addStateFlag(cmd, &options.stateDir)
	return cmd
}

func (o *whyOptions) run(cmd *cobra.Command, args []string) error {
	stateDir, err := stateFolder(o.stateDir)
	if err != nil {
		return err
	}
	id := strings.Join(args, "")
	var problems logProblems
	found, logIsEmpty := findRecords(stateDir, id, problems.add)
	logIsEmpty = logIsEmpty && problems == logProblems{}
	switch err := problems.report(cmd.ErrOrStderr()); {
	case err != nil:
		return err
	case len(found) > 1:
		return fmt.Errorf("several IDs start with %q, such as %s and %s; give more of it", id, found[0].ID, found[1].ID)
	case len(found) == 1:
		return o.show(cmd, found[0])
	case id != "" && logIsEmpty:
		return errors.New(noLogYet(stateDir))
	case id != "":
		return fmt.Errorf("no decision in the log has the ID %q; 'wicket log' lists them", id)
	case logIsEmpty:
		_, err = fmt.Fprintln(cmd.ErrOrStderr(), "wicket:", noLogYet(stateDir))
		return err
	}
	_, err = fmt.Fprintln(cmd.ErrOrStderr(), "wicket: the log holds no refusal by Wicket; 'wicket log' also lists what was left to the client")
	return err
}

// findRecords returns the last refusal if id is empty, and otherwise up to two records whose ID starts with it.
func findRecords(stateDir, id string, skip func(error)) (found []journal.Record, logIsEmpty bool) {
	reader := journal.Reader{StateDir: stateDir}
	defer reader.Close()
	count, logIsEmpty := 1, true
	if id != "" && len(id) < journal.IDLength {
		count = 2
	}
	found = reader.Last(count, func(r journal.Record) bool {
		logIsEmpty = false
		if id == "" {
			return r.IsRefusal()
		}
		return strings.HasPrefix(r.ID, strings.ToLower(id))
	}, skip)
	return found, logIsEmpty
}

func (o *whyOptions) show(cmd *cobra.Command, record journal.Record) error {
	if o.asJSON {
		return writeRecord(cmd.OutOrStdout(), record)
	}
	places, err := settings.Places{Project: record.Project}.Resolve()
	if err != nil {
		return err
	}
	return newPrinter(cmd.OutOrStdout(), places).explainRecord(record)
}

// explainRecord writes a stored decision in the look of explain.
func (p *printer) explainRecord(r journal.Record) error {
	p.add(decisionStyle(r.Decision), r.Decision).add(plain, "  "+p.short(r.Reason)).newline()
	if subject := r.Subject(); subject != "" {
		p.newline()
		for line := range strings.Lines(subject) {
			p.add(plain, "  "+strings.TrimSuffix(line, "\n")).newline()
		}
	}
	if len(r.Effects) > 0 {
		p.newline()
	}
	for _, e := range r.Effects {
		steps := make([]string, len(e.Chain))
		for i, step := range e.Chain {
			steps[i] = decide.Shorten(step)
		}
		p.effect(e, strings.Join(steps, " → "))
	}
	if r.MoreEffects > 0 {
		p.add(faint, fmt.Sprintf("  and %d more, which the log does not keep", r.MoreEffects)).newline()
	}
	if r.Fix != "" {
		p.newline().add(plain, p.short(r.Fix)).newline()
	}
	p.newline()
	for _, fact := range [...][2]string{
		{"call", strings.TrimSpace(r.ID + "  " + r.Tool)}, {"time", r.Time.Local().Format(time.DateTime + " MST")},
		{"outcome", recordOutcome(r)}, {"runs", r.Runs}, {"approval", r.Approval}, {"folder", cmp.Or(r.Dir, r.Project)},
		{"mode", r.Mode}, {"agent", r.Agent}, {"session", strings.TrimSpace(r.Client + " " + r.Session)},
		{"user", strings.Trim(r.User+"@"+r.Host, "@")}, {"wicket", r.Release},
	} {
		if fact[1] != "" {
			p.add(faint, fmt.Sprintf("%-10s", fact[0])).add(plain, fact[1]).newline()
		}
	}
	return p.flush()
}

var answerOutcomes = [...][2]string{
	{"allow", "told the client to run the call"},
	{"ask", "told the client to ask"},
	{"deny", "told the client to refuse the call"},
	{"block", "blocked the call, which it could not judge"},
	{"none", "left the call to the client"},
}

func recordOutcome(r journal.Record) string {
	outcome := r.Answer
	for _, known := range answerOutcomes {
		if known[0] == r.Answer {
			outcome = known[1]
		}
	}
	if r.Tool == journal.SandboxTool {
		return "the command ran, and the sandbox stopped this part of it"
	}
	if r.Runs == string(decide.Inside) {
		outcome = "sent the command into the session's sandbox"
	}
	if r.Observed {
		outcome = "only observed; it would have " + outcome
	}
	outcome = "Wicket " + outcome
	if r.Gate != "" {
		outcome += "; approval: " + r.Gate
	}
	if r.Away && r.Gate != "away" {
		outcome += "; away mode was on"
	}
	return outcome
}
