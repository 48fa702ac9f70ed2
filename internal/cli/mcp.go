package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/checkpoint/mcpproxy"
	"github.com/wicket/wicket/internal/policy/settings"
)

const mcpExample = "wicket mcp --name github -- github-mcp-server stdio"

type mcpOptions struct {
	settings.Options
	name string
}

func newMCPCommand() *cobra.Command {
	var o mcpOptions
	cmd := &cobra.Command{
		Use:   "mcp --name SERVER [flags] -- COMMAND [ARG...]",
		Short: "Put the checkpoint in front of an MCP server, for any client",
		Long: `Starts COMMAND as an MCP server and relays between it and the client on the standard streams.
Put this in the client's configuration in place of the server's own command.

Your deny and ask rules for mcp__SERVER__TOOL and the send gate then hold for every tool call and
resource read. What no rule matches is left to the client. The exit status is the server's.`,
		Example: "  " + mcpExample + `
  wicket mcp --name db --project ~/shop --deny 'mcp__db__drop_*' -- ./db-server`,
		DisableFlagsInUseLine: true,
		RunE:                  o.run,
	}
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	flags.StringVar(&o.name, "name", "", "the server's `name` in rules, as in mcp__NAME__TOOL")
	flags.StringVar(&o.Places.Project, "project", "", "use the settings of this `folder` (default: $CLAUDE_PROJECT_DIR, or where the client starts the server)")
	flags.StringVar(&o.Places.Config, "config-dir", "", "Claude Code's user `folder` (default ~/.claude)")
	flags.StringArrayVar(&o.Flags.Allow, "allow", nil, "add an allow `rule`, which shows only in the log")
	flags.StringArrayVar(&o.Flags.Ask, "ask", nil, "add an ask `rule`")
	flags.StringArrayVar(&o.Flags.Deny, "deny", nil, "add a deny `rule`")
	addPolicyFlags(cmd, &o.Options)
	addStateFlag(cmd, &o.Places.State)
	return cmd
}

func (o *mcpOptions) run(cmd *cobra.Command, args []string) error {
	if o.name == "" || len(args) == 0 {
		return errors.New("give the server's name and its command, as in: " + mcpExample)
	}
	if err := o.resolveFolders(); err != nil {
		return err
	}
	policy, err := loadPolicy(o.Options)
	if err != nil {
		return err
	}
	printWarnings(cmd.ErrOrStderr(), policy)
	for _, problem := range policy.Broken {
		warn(cmd.ErrOrStderr(), "every call needs a person until this is repaired: "+problem.String())
	}
	o.Places.Project = policy.Places.Project
	if o.Places.State == "" {
		o.Places.State = adapter.StateFolder(policy)
	}
	proxy := mcpproxy.Options{Server: o.name, Machine: thisMachine(), Stdin: cmd.InOrStdin(), Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
	if proxy.Policy, err = settings.NewLive(o.Options); err != nil {
		return err
	}
	if proxy.Dir, err = os.Getwd(); err != nil {
		return err
	}
	return endWith(mcpproxy.Run(proxy, args))
}

// resolveFolders expands "~", which no shell does in a client's configuration, and refuses a mistyped project, whose rules would be missing without a word.
func (o *mcpOptions) resolveFolders() (err error) {
	for _, folder := range [...]*string{&o.Places.Project, &o.Places.Config, &o.Places.State, &o.Places.Managed} {
		if rest, ok := strings.CutPrefix(filepath.ToSlash(*folder)+"/", "~/"); ok {
			home, err := os.UserHomeDir()
			if err != nil {
				return err
			}
			*folder = filepath.Join(home, rest)
		}
	}
	if o.Places.Project == "" {
		return nil
	}
	if info, err := os.Stat(o.Places.Project); err != nil || !info.IsDir() {
		return fmt.Errorf("--project: %s is not a folder", o.Places.Project)
	}
	o.Places.Project, err = filepath.EvalSymlinks(o.Places.Project)
	return err
}
