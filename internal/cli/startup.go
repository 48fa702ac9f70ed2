package cli

import (
	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
)

// rootFor builds only the named command if its start-up time matters, and prepares the hook. No result depends on it.
// Keep this shortcut only while BenchmarkHook shows that it saves a tenth of the hook's time.
func rootFor(args []string) *cobra.Command {
	if len(args) == 0 {
		return NewRootCommand()
	}
	var only func() *cobra.Command
	switch args[0] {
	case "hook":
		go prepareHook()
		growStack(0)
		only = newHookCommand
	case "run":
		only = newRunCommand
	case decide.WrapperCommand:
		only = newWrapperCommand
	default:
		return NewRootCommand()
	}
	root := newRoot()
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(only())
	return root
}

// prepareHook fills, on another core, the caches that the hook needs once it has read the settings.
func prepareHook() {
	program.Lookup("")
	_, _ = journal.Record{}.Line()
	system.UserName()
}

// growStack has the runtime copy the stack once while it is shallow, and not again and again in the middle of the analysis.
//
//go:noinline
func growStack(unused int) byte {
	if unused == 0 {
		return 0
	}
	var room [48 << 10]byte
	return room[unused]
}
