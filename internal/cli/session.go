package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/sandbox/confine"
	"github.com/wicket/wicket/internal/sandbox/session"
)

// newWrapperCommand takes no flag, so nothing on its command line can widen the sandbox.
func newWrapperCommand() *cobra.Command {
	return &cobra.Command{
		Use: decide.WrapperCommand + " TICKET LABEL", Hidden: true, DisableFlagParsing: true, Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			return asRunFailure(endWith(session.Enter(args[0], args[1])))
		},
	}
}

func newSessionServerCommand() *cobra.Command {
	return &cobra.Command{
		Use: session.ServerCommand, Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var owner session.Owner
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&owner); err != nil {
				return err
			}
			return session.Serve(owner, func(command string, notice confine.Notice) { logRefusal(owner.Places, owner.ID, command, notice) })
		},
	}
}
