package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/pack"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
)

// noHook is the value of --hook that installs none.
const noHook adapter.Scope = "none"

type initOptions struct {
	places                        settings.Places
	scope, hook                   adapter.Scope
	without                       []string
	all, list, print, dryRun, yes bool
	clientSandbox                 bool
}

func newInitCommand() *cobra.Command {
	var o initOptions
	packNames := pack.Names(pack.All())
	cmd := &cobra.Command{
		Use:   "init [PACK...]",
		Short: "Set up starter rules for this project, and install the hook",
		Long: `Proposes packs of plain Claude Code rules for what it finds in the project, or takes the packs that
you name. It shows the change and asks. Then it adds the rules and installs the hook.
Your own rules and layout stay, and nothing that you deny or ask about is loosened.

The rules go into the local scope, since allowing a build means trusting this project's code.
Git is told to ignore that file, in .git/info/exclude.
The hook goes into the user scope, unless one is installed already. With it comes the sandbox
for shell commands, which --without sandbox leaves out.

` + scopeTable,
		Example: `  wicket init
  wicket init --list
  wicket init --without publish
  wicket init go git --scope project
  wicket init secrets force-push --scope user --yes
  wicket init --print --all > settings.json`,
		ValidArgs: packNames,
		RunE:      o.run,
	}
	flags := cmd.Flags()
	flags.BoolVar(&o.all, "all", false, "take every pack")
	flags.StringSliceVar(&o.without, "without", nil, "leave out these `packs`")
	flags.BoolVar(&o.clientSandbox, "client-sandbox", false, "switch on Claude Code's own sandbox, in place of Wicket's")
	flags.BoolVar(&o.list, "list", false, "list the packs with their risks, and change nothing")
	flags.BoolVar(&o.print, "print", false, "write the packs' rules as settings JSON, and change nothing")
	flags.BoolVar(&o.dryRun, "dry-run", false, "show the change as a diff, and write nothing")
	flags.BoolVarP(&o.yes, "yes", "y", false, "do not ask")
	flags.StringVar((*string)(&o.scope), "scope", string(adapter.LocalScope), "the `scope` for the rules")
	flags.StringVar((*string)(&o.hook), "hook", "", "the `scope` for the hook, or none")
	flags.StringVar(&o.places.Managed, "managed-dir", "", "the `folder` of managed settings, in place of the system's")
	cmd.MarkFlagsMutuallyExclusive("list", "print", "dry-run")
	completeWith(cmd, "without", packNames)
	completeWith(cmd, "scope", adapter.Scopes())
	completeWith(cmd, "hook", append(adapter.Scopes(), noHook))
	return cmd
}

func (o *initOptions) run(cmd *cobra.Command, names []string) error {
	policy, err := loadPolicy(settings.Options{Places: o.places})
	if err != nil {
		return err
	}
	chosen, err := o.choose(names, policy)
	if err != nil {
		return err
	}
	pack.FindHosts(chosen, policy.Places.Home)
	p := newPrinter(cmd.OutOrStdout(), policy.Places)
	switch {
	case o.list:
		return p.packList(chosen).flush()
	case o.print:
		_, err := cmd.OutOrStdout().Write(pack.Settings(chosen))
		return err
	case (o.scope == adapter.LocalScope || o.scope == adapter.ProjectScope) && disk.SameFile(policy.Places.Project, policy.Places.Home):
		return errors.New("this is your home folder; run 'wicket init' in a project, or add --scope user for rules that hold everywhere")
	}
	var change setup
	if change.rules, err = pack.NewMerge(chosen, o.scope, policy); err != nil {
		return err
	}
	offer := func() { change.offerSandbox(cmd.Context(), policy, o.clientSandbox) }
	if slices.Contains(o.without, sandboxPack) {
		offer = func() {}
	}
	if o.clientSandbox && o.hook == "" {
		o.hook = adapter.UserScope // also if it is installed
	}
	if err := change.planHook(o.hook, policy, offer); err != nil {
		return err
	}
	p.setup(change, o.dryRun)
	switch {
	case len(change.rules.Added) == 0 && !change.installsHook():
		return p.add(green, "Nothing to change.").newline().flush()
	case o.dryRun:
		return p.flush()
	case !o.yes:
		if err := confirmChange(cmd, p, "'wicket init --list' shows the packs that you can name, or leave out with --without."); err != nil {
			return err
		}
	}
	return errors.Join(change.apply(p), p.flush())
}

func (o *initOptions) choose(names []string, policy *settings.Policy) ([]pack.Pack, error) {
	if _, err := pack.Named(slices.DeleteFunc(slices.Clone(o.without), func(name string) bool { return name == sandboxPack })); err != nil {
		return nil, err
	}
	chosen, err := pack.Named(names)
	switch {
	case err != nil:
		return nil, err
	case o.all && len(names) > 0:
		return nil, errors.New("name packs or give --all, not both")
	case o.all:
		chosen = pack.All()
	case len(names) == 0:
		chosen = pack.Proposed(policy.Places.Project, policy.TrustFolder())
	}
	return slices.DeleteFunc(chosen, func(p pack.Pack) bool { return slices.Contains(o.without, p.Name) }), nil
}

// setup is all that init would change.
type setup struct {
	rules   *pack.Merge
	install adapter.InstallOptions
	hook    adapter.Change
	// hookNote says why no hook is installed.
	hookNote string
	// sandbox describes the one that comes with the hook, if any. sandboxNote says why none does.
	sandbox     pack.Pack
	sandboxNote string
}

// planHook leaves an installed hook alone unless a scope is named, since a second one would judge each call again.
func (s *setup) planHook(scope adapter.Scope, policy *settings.Policy, offerSandbox func()) (err error) {
	if scope == noHook {
		return nil
	}
	if scope == "" {
		scope = adapter.UserScope
		if hook := adapter.InForce(policy); hook != nil {
			s.hookNote = "the hook is installed already, at " + hook.Position.String()
			if policy.SandboxCommands == nil && confine.Supported() == nil {
				s.sandboxNote = "'wicket install --sandbox' would run shell commands in a sandbox, with far fewer questions"
			}
			return nil
		}
		if slices.ContainsFunc(policy.Hooks, func(hook settings.Hook) bool { return hook.IsWicket() && adapter.Observes(hook) }) {
			s.hookNote = "the installed hook only observes, and stays so; 'wicket install' puts it in force"
			return nil
		}
	}
	s.install = adapter.InstallOptions{Client: adapter.Default(), Scope: scope, Places: policy.Places, DryRun: true}
	if s.install.Binary, err = os.Executable(); err != nil {
		return err
	}
	if scope == adapter.UserScope || scope == adapter.ManagedScope {
		offerSandbox()
	}
	s.hook, err = adapter.Install(s.install)
	return err
}

func (s setup) installsHook() bool { return !bytes.Equal(s.hook.Before, s.hook.After) }

func (s setup) apply(p *printer) error {
	if err := s.rules.Save(); err != nil {
		return err
	}
	if len(s.rules.Added) > 0 {
		p.add(green, "Added the rules to "+p.short(s.rules.File)).newline()
	}
	if s.installsHook() {
		// The edit is worked out anew, since the rules may have gone into the same file.
		s.install.DryRun = false
		if _, err := adapter.Install(s.install); err != nil {
			return fmt.Errorf("the hook was not installed: %w", err)
		}
		p.add(green, "Installed Wicket's hook in "+p.short(s.hook.File)).newline()
		p.add(plain, "'wicket doctor' confirms that it is in force.").newline()
	}
	p.gitWarning(s.rules.File)
	if s.hook.File != s.rules.File {
		p.gitWarning(s.hook.File)
	}
	return nil
}

// confirmChange returns nil only if a person agrees.
func confirmChange(cmd *cobra.Command, p *printer, hint string) error {
	if !isTerminal(cmd.InOrStdin()) || !isTerminal(p.output) {
		return errors.Join(p.flush(), errors.New("nothing was changed, because there is no terminal to ask at; add --yes to make this change"))
	}
	if err := p.add(bold, "Make this change?").add(plain, " [y/N] ").flush(); err != nil {
		return err
	}
	answer, err := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
	if err != nil {
		p.newline()
	} else if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return nil
	}
	return cmp.Or(p.add(plain, "Nothing was changed. "+hint).newline().flush(), error(exitDeclined))
}
