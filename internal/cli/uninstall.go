package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
)

func newUninstallCommand() *cobra.Command {
	var options adapter.InstallOptions
	var all bool
	edit := hookEdit{done: "Removed Wicket's hook from", planned: "Would remove Wicket's hook from", unchanged: "Wicket's hook is not in"}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Take Wicket's hook out of a client's settings",
		Long: `Removes Wicket's hook from a settings file of Claude Code, and names the hooks that remain.
Other programs' hooks, your rules and Wicket's state folder stay.

With --all it removes the hook from every client and scope, in this project. The exit status
is then 1 if a hook remains, such as the plugin's, and 2 if a file could not be edited.

` + scopeHelp,
		Example: `  wicket uninstall
  wicket uninstall --all
  wicket uninstall --scope local --dry-run`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Binary, err = os.Executable(); err != nil {
				return err
			}
			if all {
				return uninstallAll(cmd, options, edit)
			}
			change, err := adapter.Uninstall(options)
			if err != nil {
				return err
			}
			if policy, err := settings.Load(settings.Options{Places: options.Places}); err == nil {
				change.Warnings = append(change.Warnings, adapter.Remaining(policy, []adapter.Change{change})...)
			}
			return edit.report(cmd, change, &options)
		},
	}
	addHookEditFlags(cmd, &options)
	cmd.Flags().BoolVar(&all, "all", false, "remove the hook from every client and scope")
	cmd.MarkFlagsMutuallyExclusive("all", "client")
	cmd.MarkFlagsMutuallyExclusive("all", "scope")
	return cmd
}

func uninstallAll(cmd *cobra.Command, options adapter.InstallOptions, edit hookEdit) error {
	// Only the hooks know which state folder they were bound to, so this comes first.
	policy, err := settings.Load(settings.Options{Places: options.Places})
	if err != nil {
		return err
	}
	state := adapter.StateFolder(policy)
	changes, failure := adapter.UninstallAll(options)
	for _, change := range changes {
		failure = errors.Join(failure, edit.report(cmd, change, &options))
	}
	remaining := adapter.Remaining(policy, changes)
	text := "Other projects were not searched. If one has a hook of its own, run this there too.\n"
	if len(changes)+len(remaining) == 0 && failure == nil {
		text = "No client has Wicket's hook.\n" + text
	}
	if _, err := os.Stat(state); err == nil {
		text += "The state folder stays: " + effect.Printable(state) + "\nIt holds the log, and may hold the only copy of work that Wicket saved. Look before you delete it.\n"
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), text)
	warnMasked(cmd, remaining...)
	if err = errors.Join(failure, err); err == nil && len(remaining) > 0 {
		return exitFindings
	}
	return err
}
