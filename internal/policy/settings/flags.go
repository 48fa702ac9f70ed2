package settings

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/policy/rule"
)

// Flags is the command-line layer. Its zero value changes nothing.
// A relative path in it starts from the project.
type Flags struct {
	// Settings holds paths of settings files, or inline JSON. A later one outranks an earlier one.
	Settings []string
	// Allow, Ask and Deny hold one rule in each entry.
	Allow, Ask, Deny []string
	Directories      []string
	Mode             Mode

	// SkippedLayers are those of User, Project and Local that --setting-sources leaves out.
	SkippedLayers []Layer
	// Agents is the JSON of --agents, or the path of a file that holds it.
	Agents string
	// Agent is the agent that the main thread runs as.
	Agent      string
	PluginDirs []string
	// MCPConfigs holds paths or inline JSON.
	MCPConfigs []string
	// LimitsTools is set when the built-in tools are only those in Tools, which may be none.
	LimitsTools bool
	Tools       []string

	// Restricted is --restricted: no user, project or local settings, no bypass, and no files outside.
	Restricted bool
	// NoPrompts is --permission-prompts none.
	NoPrompts bool
	// NoCustomization is --bare or --safe-mode, which leave only managed hooks running.
	NoCustomization bool
	// OutOfSight names the flags that may restrict the session in ways that cannot be read.
	OutOfSight []string
	// FromClient makes rules and messages name Claude Code's flags instead of Wicket's.
	FromClient bool
}

// OffersTool reports whether --tools and --restricted leave the session this tool.
func (f *Flags) OffersTool(name string) bool {
	if rule.IsMCP(name) || slices.Contains(f.Tools, name) {
		return true
	}
	runsCodeOrFetches := name == "Bash" || name == "PowerShell" || name == "Monitor" || name == "WebFetch"
	return !f.LimitsTools && (!f.Restricted || !runsCodeOrFetches)
}

func (f *Flags) skips(layer Layer) bool {
	return !layer.isImposed() && (f.Restricted || slices.Contains(f.SkippedLayers, layer))
}

func (f *Flags) nameOf(list rule.List) string {
	switch {
	case f.FromClient && list == rule.Allow:
		return "--allowedTools"
	case f.FromClient && list == rule.Deny:
		return "--disallowedTools"
	}
	return "--" + list.String()
}

func (f *Flags) restrictions() (set Restrictions) {
	if f.Restricted {
		restricted := &rule.Position{File: "--restricted"}
		set.DisableBypass, set.BlockReadsOutside, set.BlockWritesOutside = restricted, restricted, restricted
	}
	if f.NoPrompts {
		set.DenyInsteadOfPrompting = &rule.Position{File: "--permission-prompts none"}
	}
	return set
}

func isInlineJSON(value string) bool { return strings.HasPrefix(strings.TrimSpace(value), "{") }
