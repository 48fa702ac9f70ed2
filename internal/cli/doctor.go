package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/doctor"
	"github.com/wicket/wicket/internal/policy/settings"
)

var statusStyle = map[adapter.Status]style{adapter.Fail: red, adapter.Warn: yellow, adapter.Note: plain, adapter.OK: green}

func newDoctorCommand() *cobra.Command {
	var options settings.Options
	var client *adapter.Adapter
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Find out whether Wicket is really in force in this folder",
		Long: `Runs the installed hook on a probe that it must refuse, and reports whatever switches the hook
off or could, each with its fix. It starts no program that a repository's settings choose,
other than this binary or the wicket on PATH. It also tries a sandbox, and says what the kernel offers.

The exit status is 0 if Wicket is in force, 1 if it is not, and 2 on an error.`,
		Example: `  wicket doctor
  wicket doctor --client codex
  wicket doctor --settings ci-settings.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			policy, err := loadPolicy(options)
			if err != nil {
				return err
			}
			self := thisMachine().Executable()
			report := doctor.Diagnose(cmd.Context(), client, policy, self)
			report.Checks = append(report.Checks, doctor.CheckSandbox(cmd.Context(), policy, self)...)
			report.CheckSession(cmd.Context())
			if err := newPrinter(cmd.OutOrStdout(), policy.Places).doctorReport(report); err != nil || report.InForce() {
				return err
			}
			return exitFindings
		},
	}
	addPolicyFlags(cmd, &options)
	addClientFlag(cmd, &client, "to examine")
	return cmd
}

func (p *printer) doctorReport(report *doctor.Report) error {
	const indent = "      "
	warnings := 0
	for _, check := range report.Checks {
		p.paragraph(statusStyle[check.Status], fmt.Sprintf("%-*s", len(indent), check.Status), indent, p.short(check.Text))
		if check.Fix != "" {
			p.paragraph(faint, indent+"fix: ", indent+"     ", p.short(check.Fix))
		}
		for line := range strings.Lines(check.Verbatim) {
			p.add(plain, strings.TrimSuffix(line, "\n")).newline()
		}
		if check.Status == adapter.Warn {
			warnings++
		}
	}
	p.newline()
	switch {
	case !report.InForce() && report.Observes:
		p.add(red, "Wicket ONLY OBSERVES here. It blocks nothing.")
	case !report.InForce():
		p.add(red, "Wicket is not in force here.")
	case warnings > 0:
		p.add(yellow, "Wicket is in force here, with "+counted(warnings, "warning")+".")
	default:
		p.add(green, "Wicket is in force here.")
	}
	return p.newline().flush()
}
