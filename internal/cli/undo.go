package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/snapshot"
	"github.com/wicket/wicket/internal/policy/settings"
)

// exitNotUndone is the status when files were not put back, or not all.
const exitNotUndone exitStatus = 1

type undoOptions struct {
	lists, asJSON, isSure, staged bool
	limit                         int
	stateFlag                     string
}

func newUndoCommand() *cobra.Command {
	var o undoOptions
	cmd := &cobra.Command{
		Use:   "undo [ID] [-- PATH...]",
		Short: "Put the files back as they were before an agent's shell command",
		Long: `The hook takes a snapshot of the git work tree before each shell command that may change it.
With no ID, undo takes the newest one that differs from the present. It shows what it would change, and asks.
It saves the present first, so a second undo returns to it.

It never changes .git: for a branch or a stash that was moved or deleted, it prints the command that restores it.
The status is 1 if you say no, or if a file cannot be put back. An agent's own undo needs your yes; its --list does not.`,
		Example: "  wicket undo\n  wicket undo --list\n  wicket undo 3f9c01ab -- src/main.go",
		RunE:    o.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.lists, "list", false, "show the recent commands, and what changed after each")
	flags.BoolVar(&o.asJSON, "json", false, "with --list, print one JSON object a line")
	flags.IntVarP(&o.limit, "limit", "n", 20, "with --list, show this `number` of commands; 0 shows all")
	flags.BoolVarP(&o.isSure, "yes", "y", false, "do not ask")
	flags.BoolVar(&o.staged, "staged", false, "put back the versions that were only staged, in place of their files")
	addStateFlag(cmd, &o.stateFlag)
	return cmd
}

func (o *undoOptions) run(cmd *cobra.Command, args []string) error {
	ids, names := args, []string(nil)
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		ids, names = args[:dash], args[dash:]
	}
	switch {
	case len(ids) > 1:
		return pointToHelp(cmd, errors.New("give at most one ID, and paths after --"))
	case o.lists && (len(ids) > 0 || o.isSure || o.staged):
		return pointToHelp(cmd, errors.New("--list takes no ID, --yes or --staged"))
	case !o.lists && (o.asJSON || cmd.Flags().Changed("limit")):
		return pointToHelp(cmd, errors.New("--json and --limit go with --list"))
	case o.limit < 0:
		return pointToHelp(cmd, errors.New("--limit cannot be negative"))
	case system.InSandbox():
		return errors.New("a sandbox cannot read the snapshots; run this outside it")
	}
	history, err := o.open(cmd)
	if errors.Is(err, snapshot.ErrNone) && o.lists {
		if o.asJSON {
			return nil
		}
		return newPrinter(cmd.OutOrStdout(), settings.Places{}).add(plain, "Nothing to list: "+err.Error()+".").newline().flush()
	}
	if err != nil {
		return err
	}
	defer history.Close()
	paths, err := pathsIn(history.Root, names)
	if err != nil {
		return err
	}
	if o.lists {
		return o.list(cmd.OutOrStdout(), history, paths)
	}
	return o.undo(cmd, history, ids, paths)
}

func (o *undoOptions) open(cmd *cobra.Command) (*snapshot.History, error) {
	policy, err := loadPolicy(settings.Options{})
	if err != nil {
		return nil, err
	}
	state, err := stateFolder(o.stateFlag)
	if err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	history, err := snapshot.In(state).Open(cmd.Context(), disk.Slash(dir), disk.Slash(policy.Places.Home))
	switch {
	case !errors.Is(err, snapshot.ErrNone):
		return history, err
	case policy.NoSnapshots != nil:
		return nil, fmt.Errorf("%w; they are switched off (%s)", err, policy.NoSnapshots)
	}
	return nil, fmt.Errorf("%w; the hook takes one before an agent's shell command in a git work tree, and 'wicket doctor' checks the hook", err)
}

// pathsIn turns the names that a person typed into paths from root. They need not exist.
func pathsIn(root string, names []string) (paths snapshot.Paths, err error) {
	for _, name := range names {
		absolute, err := filepath.Abs(name)
		if err != nil {
			return nil, err
		}
		place := disk.ResolveEntry(disk.OS{}, "/", disk.Slash(absolute)).Real
		if disk.Real(disk.OS{}, place) == root {
			place = root
		}
		rest, isInside := disk.Beneath(root, place)
		if !isInside || name == "" {
			return nil, fmt.Errorf("%q is not in the work tree %s", name, disk.Native(root))
		}
		paths = append(paths, rest)
	}
	return paths, nil
}

// choose returns the first of the candidates that differs from the present, and those after it.
func (o *undoOptions) choose(history *snapshot.History, candidates []*snapshot.Snapshot, paths snapshot.Paths) (snapshot.Undo, []*snapshot.Snapshot, error) {
	plan := history.Plan
	if o.staged {
		plan = history.PlanStaged
	}
	for i, candidate := range candidates {
		undo, err := plan(candidate, paths)
		if err != nil {
			return undo, nil, fmt.Errorf("snapshot %s: %w", candidate.ID, err)
		}
		if !undo.IsEmpty() {
			return undo, candidates[i+1:], nil
		}
	}
	return snapshot.Undo{}, nil, nil
}

func (o *undoOptions) undo(cmd *cobra.Command, history *snapshot.History, ids []string, paths snapshot.Paths) error {
	p, candidates := newPrinter(cmd.OutOrStdout(), settings.Places{}), history.Snapshots
	if len(ids) > 0 {
		named, err := history.Find(ids[0])
		if err != nil {
			return fmt.Errorf("%w; 'wicket undo --list' shows them, and paths go after --", err)
		}
		candidates = []*snapshot.Snapshot{named}
	}
	undo, older, err := o.choose(history, candidates, paths)
	if err != nil {
		return err
	}
	if undo.IsEmpty() {
		return p.add(plain, "Nothing to undo: there is no difference from the present.").newline().flush()
	}
	p.undoPlan(history, undo)
	if !undo.ChangesFiles() {
		p.add(plain, "No file is changed.").newline()
		for next := undo; len(older) > 0 && err == nil && !next.ChangesFiles(); {
			if next, older, err = o.choose(history, older, paths); next.ChangesFiles() {
				p.add(plain, "To put the files back as they were before `"+commandLabel(next.Target.Command)+"`: wicket undo "+next.Target.ID).newline()
			}
		}
		return cmp.Or(p.flush(), statusOf(undo, nil))
	}
	if !o.isSure {
		if err := p.add(plain, "Put the files back? [y/N] ").flush(); err != nil {
			return err
		}
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		if !isTerminal(cmd.InOrStdin()) || answer == "" {
			p.newline()
		}
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
			return cmp.Or(p.add(plain, "Nothing was changed. To undo without a question, add --yes.").newline().flush(), error(exitNotUndone))
		}
	}
	if err := p.flush(); err != nil {
		return err
	}
	savedID, failures, err := history.Apply(cmd.Context(), undo, "wicket undo "+undo.Target.ID)
	if err != nil {
		return err
	}
	for _, failure := range failures {
		p.add(red, "  failed    ").add(plain, failure.Error()).newline()
	}
	status, result := statusOf(undo, failures), "The files are back."
	if status != nil {
		result = "The other files are back."
	}
	return cmp.Or(p.add(plain, result+" To return to how they were just now: wicket undo "+savedID).newline().flush(), status)
}

func statusOf(undo snapshot.Undo, failures []error) error {
	if len(failures) > 0 || slices.ContainsFunc(undo.Changes, func(c snapshot.Change) bool { return c.NotHeld != "" }) {
		return exitNotUndone
	}
	return nil
}
