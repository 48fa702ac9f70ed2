package settings

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

// arity is how many of the following words a flag of the client takes.
type arity uint8

const (
	// takesNone also serves for an optional value, which can never look like a flag.
	takesNone arity = iota
	takesOne
	// takesMany takes one word, and then all up to the next flag.
	takesMany
)

// clientArity knows flags that mean nothing here too, so that their values are not read as flags.
func clientArity(flag string) arity {
	switch flag {
	case "--add-dir", "--allowedTools", "--allowed-tools", "--disallowedTools", "--disallowed-tools",
		"--tools", "--mcp-config", "--betas", "--file":
		return takesMany
	case "--agent", "--agents", "--permission-mode", "--permission-prompts", "--plugin-dir", "--plugin-url",
		"--plugin-dir-no-mcp", "--setting-sources", "--settings", "--managed-settings", "--project-config-root",
		"--append-subagent-system-prompt", "--plan-mode-instructions", "--prefill",
		"--append-system-prompt", "--append-system-prompt-file", "--autocompact", "--debug-file", "--effort",
		"--environment", "--fallback-model", "--input-format", "--json-schema", "--max-budget-usd", "--max-turns",
		"--model", "--name", "--output-format", "--permission-prompt-tool", "--remote-control-session-name-prefix",
		"--session-id", "--system-prompt", "--system-prompt-file", "--system-prompt-snapshot":
		return takesOne
	}
	// -n may end a cluster of short switches, as in -pn NAME.
	if strings.TrimLeft(flag[1:], "cp") == "n" {
		return takesOne
	}
	return takesNone
}

// ParseClientFlags reads Claude Code's own command line, argv[0] included. Relative paths start from dir.
// What the client would skip, such as a rule that has no plain meaning, is left out, so Load accepts the result.
func ParseClientFlags(argv []string, dir string) Flags {
	flags := Flags{FromClient: true}
	skipsPermissions := false
	for words := clientArguments(argv); len(words) > 0 && words[0] != "--"; {
		word := words[0]
		words = words[1:]
		if !isFlag(word) {
			continue
		}
		flag, attached, hasValue := strings.Cut(word, "=")
		values := []string{attached}
		if !hasValue {
			count := valueCount(clientArity(flag), words)
			values, words = words[:count], words[count:]
		}
		switch flag {
		case "--dangerously-skip-permissions":
			skipsPermissions = true
		case "--restricted":
			flags.Restricted = true
		case "--bare", "--safe-mode":
			flags.NoCustomization = true
		}
		for _, value := range values {
			flags.set(flag, value, dir)
		}
	}
	if skipsPermissions {
		flags.Mode = Bypass
	}
	if slices.Contains(flags.Tools, "default") {
		flags.LimitsTools = false
	}
	return flags
}

// clientArguments drops the program, and for a script also its runtime's options.
func clientArguments(argv []string) []string {
	if len(argv) == 0 {
		return nil
	}
	switch effect.ProgramName(filepath.ToSlash(argv[0])) {
	case "node", "nodejs", "bun":
		if script := slices.IndexFunc(argv[1:], func(word string) bool { return !isFlag(word) }); script >= 0 {
			return argv[script+2:]
		}
	}
	return argv[1:]
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func valueCount(takes arity, words []string) int {
	if takes == takesNone || len(words) == 0 {
		return 0
	}
	count := 1
	for takes == takesMany && count < len(words) && !isFlag(words[count]) {
		count++
	}
	return count
}

// set records one value of a client's flag. Where the client keeps only the last value, so does set.
func (f *Flags) set(flag, value, dir string) {
	switch flag {
	case "--allowedTools", "--allowed-tools":
		f.Allow = append(f.Allow, validRules(value, rule.Allow)...)
	case "--disallowedTools", "--disallowed-tools":
		f.Deny = append(f.Deny, validRules(value, rule.Deny)...)
	case "--add-dir":
		if value != "" {
			f.Directories = append(f.Directories, flagPath(value, dir))
		}
	case "--settings":
		f.Settings = nil
		if value != "" {
			f.Settings = []string{pathOrJSON(value, dir)}
		}
	case "--setting-sources":
		sources := rule.SplitList(value)
		f.SkippedLayers = slices.DeleteFunc([]Layer{User, Project, Local}, func(layer Layer) bool {
			return slices.Contains(sources, layer.String())
		})
	case "--permission-mode":
		// The client does not start with an unknown mode, so this is a newer one.
		f.Mode, _ = ParseMode(value)
	case "--permission-prompts":
		f.NoPrompts = value == "none"
	case "--agent":
		f.Agent = value
	case "--agents":
		f.Agents = pathOrJSON(value, dir)
	case "--plugin-dir", "--plugin-dir-no-mcp":
		if value != "" {
			f.PluginDirs = append(f.PluginDirs, flagPath(value, dir))
		}
	case "--mcp-config":
		f.MCPConfigs = append(f.MCPConfigs, pathOrJSON(value, dir))
	case "--tools":
		f.LimitsTools = true
		for _, name := range rule.SplitList(value) {
			f.Tools = append(f.Tools, rule.CanonicalTool(name))
		}
	case "--managed-settings", "--project-config-root":
		f.OutOfSight = append(f.OutOfSight, "the settings given by "+flag)
	}
}

func validRules(value string, list rule.List) []string {
	return slices.DeleteFunc(rule.SplitList(value), func(text string) bool {
		rules, _, _ := rule.Append(nil, text, list, &rule.Source{}, 0)
		return len(rules) == 0
	})
}

func pathOrJSON(value, dir string) string {
	if value == "" || isInlineJSON(value) {
		return value
	}
	return flagPath(value, dir)
}

// flagPath leaves a path below ~ for Load, which knows the home folder.
func flagPath(path, dir string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return path
	}
	return absolute(path, dir)
}
