package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/throwaway"
)

// exitConflicts is the status when some changes could not be applied.
const exitConflicts exitStatus = 1

// keptRuns is what the state folder holds, this project's first.
type keptRuns struct {
	runs     []*throwaway.Run
	ours     int
	problems []error
	places   settings.Places
}

func newChangesCommand() *cobra.Command {
	var stateFlag string
	cmd := &cobra.Command{
		Use:   "changes",
		Short: "List, show, apply or discard what throwaway runs changed",
		Long: `Lists the runs of 'wicket run --throwaway' whose changes are kept, this project's first.
A subcommand needs no ID when this project has exactly one.

An agent's own attempt to apply or discard is refused, and one to show needs your yes.`,
		Example: "  wicket changes\n  wicket changes show\n  wicket changes apply 3f9c01ab",
		Args:    noUnknownCommand,
		RunE: func(cmd *cobra.Command, _ []string) error {
			kept, err := findKeptRuns(stateFlag)
			if err != nil {
				return err
			}
			return newPrinter(cmd.OutOrStdout(), settings.Places{Home: kept.places.Home}).keptRuns(kept).flush()
		},
	}
	addStateFlag(cmd, &stateFlag)
	var view changesView
	add := func(use, short string, do func(*printer, *throwaway.Run) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, RunE: func(cmd *cobra.Command, args []string) error {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 && strings.Contains(use, "PATH") {
				args, view.paths = args[:dash], args[dash:]
			}
			if len(args) > 1 {
				return pointToHelp(cmd, errors.New("give at most one ID"))
			}
			kept, err := findKeptRuns(stateFlag)
			if err != nil {
				return err
			}
			run, err := kept.choose(args)
			if err != nil {
				return err
			}
			return do(newPrinter(cmd.OutOrStdout(), settings.Places{}), run)
		}}
		addStateFlag(sub, &stateFlag)
		cmd.AddCommand(sub)
		return sub
	}
	show := add("show [ID] [-- PATH...]", "Print the changes as a unified diff; what git ignores is folded unless you name it", view.show)
	show.Flags().BoolVar(&view.isStat, "stat", false, "list the files with their counts of lines, and no diff")
	add("apply [ID] [-- PATH...]", "Apply the changes, or those at some paths; the status is 1 if conflicts remain", view.apply)
	add("discard [ID]", "Remove the changes for good", discardChanges)
	return cmd
}

// changesView says which of a run's changes are meant, and how to show them.
type changesView struct {
	paths  []string
	isStat bool
}

func findKeptRuns(stateFlag string) (kept keptRuns, err error) {
	folder, err := stateFolder(stateFlag)
	if err != nil {
		return keptRuns{}, err
	}
	if kept.places, err = currentPlaces(settings.Places{}); err != nil {
		return keptRuns{}, err
	}
	kept.runs, kept.problems = throwaway.List(folder)
	isOurs := func(run *throwaway.Run) bool { return run.IsOf(kept.places.Project) }
	others := slices.DeleteFunc(slices.Clone(kept.runs), isOurs)
	ours := slices.DeleteFunc(kept.runs, func(run *throwaway.Run) bool { return !isOurs(run) })
	kept.runs, kept.ours = slices.Concat(ours, others), len(ours)
	return kept, nil
}

func (k keptRuns) choose(args []string) (*throwaway.Run, error) {
	if len(args) == 0 {
		if k.ours != 1 {
			return nil, fmt.Errorf("this project has %s; give an ID that 'wicket changes' lists", counted(k.ours, "kept run"))
		}
		return k.runs[0], nil
	}
	if i := slices.IndexFunc(k.runs, func(run *throwaway.Run) bool { return run.ID == args[0] }); i >= 0 {
		return k.runs[i], nil
	}
	return nil, fmt.Errorf("no run with the ID %q is kept; 'wicket changes' lists those that are", args[0])
}

func (p *printer) keptRuns(kept keptRuns) *printer {
	const longestCommand = 60
	p.skipped(kept.problems)
	if len(kept.runs) == 0 {
		return p.add(plain, "No changes are kept.").newline()
	}
	for _, run := range kept.runs {
		command := []rune(strings.Join(run.Command, " "))
		if len(command) > longestCommand {
			command = append(command[:longestCommand], '…')
		}
		p.add(bold, run.ID).add(plain, "  "+run.Started.Local().Format(time.DateTime)+"  "+p.short(run.Project)+"  "+string(command))
		if run.Busy() {
			p.add(yellow, "  (in use)")
		}
		p.newline()
	}
	return p
}

func (v *changesView) compare(run *throwaway.Run) (*throwaway.Changes, error) {
	changes, err := run.Compare(client.MayBringSettings)
	if err != nil {
		return nil, fmt.Errorf("reading the changes of %s: %w", run.ID, err)
	}
	changes.FindIgnored()
	for i, name := range v.paths {
		v.paths[i], _ = filepath.Abs(name) // a path that stays relative matches nothing
	}
	if len(v.paths) == 0 {
		return changes, nil
	}
	if unmatched := changes.Choose(v.paths); unmatched != "" {
		changes.Close()
		return nil, fmt.Errorf("%s changed nothing at %s", run.ID, unmatched)
	}
	return changes, nil
}

func (v *changesView) apply(p *printer, run *throwaway.Run) error {
	changes, err := v.compare(run)
	if err != nil {
		return err
	}
	defer changes.Close()
	if err := changes.Apply(); err != nil {
		return errors.Join(fmt.Errorf("applying %s stopped, and can be repeated: %w", run.ID, err), p.originals(run).flush())
	}
	p.changeList(run, changes, false)
	if !changes.Conflicts() && changes.IsNarrowed() {
		return p.add(green, "Applied those paths.").add(plain, " The rest is kept as "+run.ID+".").newline().originals(run).flush()
	} else if !changes.Conflicts() {
		return p.add(green, "Applied.").newline().originals(run).flush()
	}
	p.add(yellow, "Applied all but the conflicts.").add(plain, " They are kept as "+run.ID+", with the command's files in").newline()
	for _, layer := range run.Layers() {
		p.add(plain, "  "+layer.Upper).newline()
	}
	return errors.Join(p.originals(run).flush(), exitConflicts)
}

func discardChanges(p *printer, run *throwaway.Run) error {
	if err := run.Discard(); err != nil {
		return fmt.Errorf("discarding %s: %w", run.ID, err)
	}
	return p.add(plain, "Discarded.").newline().originals(run).flush()
}

// originals says where the files are that an incomplete apply has saved, if there are any.
func (p *printer) originals(run *throwaway.Run) *printer {
	folder, exists := run.Originals()
	if !exists {
		return p
	}
	p.add(plain, "Not all was applied, so the files that were replaced or deleted are saved. Remove them when you miss nothing:").newline()
	return p.add(plain, "  "+folder).newline()
}
