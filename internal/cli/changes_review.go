package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/throwaway"
)

// reviewChanges lists what a run changed and, at a terminal, asks what to do with it. Conflicts are no error.
// It writes to stderr, because stdout is the command's.
func reviewChanges(cmd *cobra.Command, run *throwaway.Run, hasFailed bool) error {
	p := newPrinter(cmd.ErrOrStderr(), settings.Places{})
	view := &changesView{}
	changes, err := view.compare(run)
	if err != nil {
		return err
	}
	changes.Close()
	if changes.Empty() {
		if err := run.Discard(); err != nil || hasFailed {
			return err
		}
		return p.add(faint, "The command changed nothing.").newline().flush()
	}
	if p.colours {
		// The command may have left text concealed, or another character set chosen.
		p.text.WriteString("\x1b[0m\x0f\x1b(B")
	}
	p.add(bold, "The command changed:").newline().changeList(run, changes, true)
	keyboard, _ := cmd.InOrStdin().(*os.File)
	for keyboard != nil && isTerminal(keyboard) && isTerminal(p.output) {
		answer, err := askAfresh(keyboard, func() error {
			p.add(plain, "Enter keeps the changes for later, ").add(bold, "diff").add(plain, " shows them and ").add(bold, "discard").add(plain, " drops them.")
			return p.newline().add(plain, "Type ").add(bold, "apply").add(plain, " to accept: ").flush()
		})
		if err != nil {
			return errors.Join(err, p.newline().keptForLater(cmd, run))
		}
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "apply":
			if err := view.apply(p, run); !errors.Is(err, exitConflicts) {
				return err
			}
			return nil
		case "discard":
			return discardChanges(p, run)
		case "diff":
			if err := view.show(p, run); err != nil {
				return err
			}
		case "", "keep":
			if answer == "" {
				p.newline()
			}
			return p.keptForLater(cmd, run)
		}
	}
	return p.keptForLater(cmd, run)
}

func (p *printer) keptForLater(cmd *cobra.Command, run *throwaway.Run) error {
	arguments := run.ID
	if flag := cmd.Flags().Lookup("state-dir"); flag != nil && flag.Changed {
		folder, _ := filepath.Abs(flag.Value.String()) // the run was made there
		arguments = shellWords([]string{run.ID, "--state-dir", folder})
	}
	p.add(plain, "Nothing was applied. The changes are kept:").newline()
	for _, action := range [...]string{"show", "apply", "discard"} {
		p.add(plain, "  wicket changes "+action+" "+arguments).newline()
	}
	p.add(plain, "  wicket run --resume "+arguments+" -- COMMAND").newline()
	return p.flush()
}
