package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
)

func addManagedFlag(cmd *cobra.Command, places *settings.Places) {
	cmd.Flags().StringVar(&places.Managed, "managed-dir", "", "read managed settings from this `folder` instead of the system's")
	_ = cmd.MarkFlagDirname("managed-dir") // fails only for a flag that is missing
}

// addPolicyFlags adds the flags that say which settings a command works on.
func addPolicyFlags(cmd *cobra.Command, options *settings.Options) {
	cmd.Flags().StringArrayVar(&options.Flags.Settings, "settings", nil, "also read this settings `file`, or inline JSON")
	addManagedFlag(cmd, &options.Places)
}

// loadPolicy loads the settings of the project that an agent's session names, or else of the working directory.
func loadPolicy(options settings.Options) (*settings.Policy, error) {
	options.Places.Project = cmp.Or(options.Places.Project, os.Getenv(adapter.Default().ProjectVariable))
	return settings.Load(options)
}

// completeWith offers fixed values for a flag.
func completeWith[T ~string](cmd *cobra.Command, flag string, values []T) {
	choices := make([]cobra.Completion, len(values))
	for i, value := range values {
		choices[i] = string(value)
	}
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // fails only for a flag that is missing
}

// currentPlaces resolves the folders that loadPolicy would use.
func currentPlaces(places settings.Places) (settings.Places, error) {
	places.Project = os.Getenv(adapter.Default().ProjectVariable)
	return places.Resolve()
}

func addStateFlag(cmd *cobra.Command, value *string) {
	cmd.Flags().StringVar(value, "state-dir", "", "Wicket's state `folder` (default: the installed hook's, or ~/.local/state/wicket)")
	_ = cmd.MarkFlagDirname("state-dir") // fails only for a flag that is missing
}

// stateFolder finds the folder that the hook uses, which this shell's environment may not name.
func stateFolder(flagValue string) (string, error) {
	if flagValue != "" {
		return filepath.Abs(flagValue)
	}
	policy, err := loadPolicy(settings.Options{})
	if err != nil {
		return "", err
	}
	return adapter.StateFolder(policy), nil
}

// clientFlag sets an adapter by its name.
type clientFlag struct{ client **adapter.Adapter }

func (f clientFlag) Type() string { return "name" }

func (f clientFlag) String() string { return (*f.client).Name }

func (f clientFlag) Set(name string) error {
	found, err := adapter.Find(name)
	if err == nil {
		*f.client = found
	}
	return err
}

func addClientFlag(cmd *cobra.Command, client **adapter.Adapter, role string) {
	*client = adapter.Default()
	cmd.Flags().Var(clientFlag{client}, "client", "the agent "+role+": "+strings.Join(adapter.Names(), ", "))
	completeWith(cmd, "client", adapter.Names())
}
