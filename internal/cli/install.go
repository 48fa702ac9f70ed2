package cli

import (
	"bytes"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
)

const scopeTable = `The scopes are:
  user      ~/.claude/settings.json: all your projects
  project   .claude/settings.json: everybody who works on this project
  local     .claude/settings.local.json: you, in this project
  managed   a drop-in in the administrator's folder: every user of this machine`

const scopeHelp = scopeTable + `

With --client and another client the file is that client's own, in the user or the
project scope. The rules still come from Claude Code's settings.`

func newInstallCommand() *cobra.Command {
	var options adapter.InstallOptions
	edit := hookEdit{done: "Installed Wicket's hook in", planned: "Would install Wicket's hook in", unchanged: "Wicket's hook is already in"}
	cmd := &cobra.Command{
		Use:   "install",
		Short: "Add Wicket's hook to Claude Code or another client",
		Long: `Adds Wicket's hook to a settings file of Claude Code. The rest of the file stays as it is.
Run it again after moving the binary: it replaces Wicket's earlier entry.

` + scopeHelp,
		Example: `  wicket install
  wicket install --dry-run
  wicket install --client codex
  wicket install --sandbox
  wicket install --send-gate
  wicket install --observe
  wicket install --portable
  wicket install --scope project
  sudo wicket install --scope managed`,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Binary, err = os.Executable(); err != nil {
				return err
			}
			change, err := adapter.Install(options)
			if err != nil {
				return err
			}
			if options.Sandbox {
				if err := trySessionSandbox(cmd.Context()); err != nil {
					change.Warnings = append(change.Warnings, "commands are judged as before, for as long as no sandbox starts: "+err.Error())
				}
			}
			return edit.report(cmd, change, &options)
		},
	}
	addHookEditFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.SendGate, "send-gate", false, "also make every send or payment wait for a person")
	cmd.Flags().BoolVar(&options.Sandbox, "sandbox", false, "also run Claude Code's shell commands in a sandbox, unasked")
	cmd.Flags().BoolVar(&options.Observe, "observe", false, "only log what Wicket would do, and block nothing")
	cmd.Flags().BoolVar(&options.Portable, "portable", false, "name no path of this machine, for a settings file that several machines share")
	return cmd
}

// hookEdit is how install or uninstall words its result. Each message is followed by the file's path.
type hookEdit struct{ done, planned, unchanged string }

func addHookEditFlags(cmd *cobra.Command, options *adapter.InstallOptions) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&options.Scope), "scope", string(adapter.UserScope), "the settings file to edit, by its `scope`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show the change and write nothing")
	flags.StringVar(&options.Places.Managed, "managed-dir", "", "the `folder` of managed settings, in place of the system's")
	addClientFlag(cmd, &options.Client, "whose file is edited")
	completeWith(cmd, "scope", adapter.Scopes())
	cmd.Args = cobra.NoArgs
}

func (e hookEdit) report(cmd *cobra.Command, change adapter.Change, options *adapter.InstallOptions) error {
	p := newPrinter(cmd.OutOrStdout(), settings.Places{})
	switch {
	case bytes.Equal(change.Before, change.After):
		p.add(plain, e.unchanged+" "+change.File).newline()
	case options.DryRun:
		p.add(plain, e.planned+" "+change.File).newline().settingsDiff(changeDiff(change))
	default:
		p.add(plain, e.done+" "+change.File).newline()
		if warning := settings.GitWarning(change.File); warning != "" {
			change.Warnings = append(change.Warnings, warning)
		}
	}
	if !options.DryRun {
		p.nextSteps(change, options)
	}
	err := p.flush()
	warn(cmd.ErrOrStderr(), change.Warnings...)
	return err
}

func (p *printer) nextSteps(change adapter.Change, options *adapter.InstallOptions) {
	if options.SendGate {
		p.add(plain, "The send gate is on.").newline()
	}
	if options.Sandbox {
		p.add(plain, "From Claude Code's next start, its shell commands run in a sandbox.").newline()
	}
	if change.Step != "" {
		for line := range strings.SplitSeq(change.Step, "\n") {
			p.add(plain, line).newline()
		}
		p.add(plain, "Then 'wicket doctor --client "+options.Client.Name+"' confirms that the hook is in force.").newline()
	}
}

func changeDiff(change adapter.Change) string {
	// The first line of a diff repeats the names as a command.
	_, lines, _ := strings.Cut(string(diff.Diff(change.File, change.Before, change.File, change.After)), "\n")
	return lines
}

// settingsDiff escapes the file's text, which a repository may have supplied.
func (p *printer) settingsDiff(text string) { p.patch(strings.ReplaceAll(text, "\r\n", "\n"), false) }
