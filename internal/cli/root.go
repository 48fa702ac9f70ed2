// Package cli is the wicket command: one file for each subcommand, flags in and text out.
package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/sandbox/confine"
)

// exitFailure is the status of every error. Every client blocks a call on it, and some on no other.
const exitFailure = 2

// exitStatus ends the program with a status and no message.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs the command line and returns the exit status.
func Main() (status int) {
	confine.Init()
	defer func() {
		if problem := recover(); problem != nil {
			status = report(internalError(problem))
		}
	}()
	args := os.Args[1:]
	if len(args) == 0 {
		args = append(args, adapter.LostArguments()...)
	}
	root := rootFor(args)
	root.SetArgs(args)
	return report(root.Execute())
}

func internalError(recovered any) error {
	return fmt.Errorf("internal error, please report it: %v", recovered)
}

func report(err error) int {
	var status exitStatus
	if err == nil || errors.As(err, &status) {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "wicket:", effect.Printable(err.Error()))
	return exitFailure
}

// NewRootCommand returns the tree of commands, which the manual page is also made from.
func NewRootCommand() *cobra.Command {
	root := newRoot()
	cobra.EnableCommandSorting = false // each group starts with what a newcomer needs first
	addGroup(root, "Set up:", newInitCommand(), newInstallCommand(), newDoctorCommand(), newUninstallCommand())
	addGroup(root, "Check and improve your rules:",
		newCheckCommand(), newLintCommand(), newTestCommand(), newAgentsCommand(), newReplayCommand(), newSuggestCommand())
	addGroup(root, "While agents work:", newLogCommand(), newWhyCommand(), newUndoCommand(), newApproveCommand(), newExemptCommand(), newAwayCommand())
	addGroup(root, "The sandbox:", newRunCommand(), newChangesCommand(), newCacheCommand())
	addGroup(root, "Started by a client:", newHookCommand(), newMCPCommand())
	root.AddCommand(newWrapperCommand(), newSessionServerCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "wicket",
		Short: "The permission checkpoint for AI agents",
		Long: `Wicket allows, asks about or refuses an agent's tool call by what the call does,
under the Claude Code settings that you already have.`,
		Example: `  wicket init                    start here: add starter rules and the hook
  wicket check 'git -C . push'   explain what would happen to a command
  wicket why                     explain the last refusal`,
		Version:       system.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          noUnknownCommand,
		// A hook entry that lost its arguments must block, not pass.
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetOut(cmd.ErrOrStderr())
			return errors.Join(cmd.Help(), exitStatus(exitFailure))
		},
	}
	root.SetFlagErrorFunc(pointToHelp)
	return root
}

func pointToHelp(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
}

// noUnknownCommand stands in for cobra's own check, whose message has several lines.
func noUnknownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %q?", args[0], similar[0])
	}
	return fmt.Errorf("unknown command %q; see 'wicket --help'", args[0])
}

func thisMachine() decide.Machine {
	return decide.Machine{Files: disk.OS{}, InSandbox: system.InSandbox, Getenv: os.Getenv, Executable: func() string {
		path, _ := os.Executable() // without it, the hook's own entry still names the program
		return path
	}}
}
