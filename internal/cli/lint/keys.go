package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/settings"
)

// layeredKeys lists the keys that some layers ignore.
var layeredKeys = []struct {
	ignoredIn []settings.Layer
	home      string
	paths     string
}{
	{
		[]settings.Layer{settings.User, settings.Project, settings.Local, settings.CommandLine}, "the managed settings",
		`allowManagedPermissionRulesOnly allowManagedHooksOnly allowManagedMcpServersOnly strictPluginOnlyCustomization
		disableSideloadFlags strictKnownMarketplaces blockedMarketplaces disableCommandPluginSources forceRemoteSettingsRefresh
		wslInheritsWindowsSettings sandbox.filesystem.allowManagedReadPathsOnly sandbox.network.allowManagedDomainsOnly
		sandbox.bwrapPath sandbox.socatPath`,
	},
	{
		[]settings.Layer{settings.Project, settings.Local}, "your user settings",
		`autoMode skipAutoPermissionPrompt pluginConfigs processWrapper env.HOME env.TMPDIR sandbox.filesystem.disabled
		sandbox.network.strictAllowlist sandbox.network.tlsTerminate sandbox.allowAppleEvents sandbox.ripgrep
		sandbox.credentials.allowPlaintextInject sandbox.credentials.awsPairs sandbox.credentials.sigv4`,
	},
	{
		[]settings.Layer{settings.Project}, "your local or user settings",
		"skipDangerousModePermissionPrompt useAutoModeDuringPlan syncClaudeAiSkills",
	},
}

// protectiveKeys are the keys whose loss costs protection. Any other unknown key may be a newer client's.
var protectiveKeys = []string{
	"permissions", "hooks", "sandbox", "disableAllHooks", "disableAutoMode", "allowManagedHooksOnly", "allowManagedPermissionRulesOnly",
	"permissions.allow", "permissions.ask", "permissions.deny", "permissions.additionalDirectories", "permissions.defaultMode",
	"permissions.disableBypassPermissionsMode", "permissions.disableAutoMode", "permissions.denyInsteadOfPrompting",
	"permissions.blockReadsOutsideWorkingDirectories", "permissions.blockWritesOutsideWorkingDirectories",
	"hooks.PreToolUse", "hooks.PostToolUse", "hooks.PostToolUseFailure", "hooks.PermissionRequest", "hooks.PermissionDenied",
	"wicket", "wicket.sendGate", "wicket.snapshots", "wicket.bypassNeedsSandbox", "wicket.sandboxCommands", "hooks.ConfigChange", "hooks.UserPromptSubmit", "hooks.SubagentStart", "hooks.SubagentStop",
	"wicket.reviewer", "autoMode", "autoMode.soft_deny", "autoMode.hard_deny", "autoMode.classifyAllShell",
}

// mistakenKeys pairs the names of flags and of other tools' keys with the key that is meant.
var mistakenKeys = [][2]string{
	{"allowedTools", "permissions.allow"}, {"disallowedTools", "permissions.deny"}, {"permissionMode", "permissions.defaultMode"},
	{"allowed", "permissions.allow"}, {"denied", "permissions.deny"}, {"disallow", "permissions.deny"},
	{"autoMode.deny", "autoMode.soft_deny"},
}

func (l *linter) checkKeys(file settings.Contents) {
	var reported string
	isHeld := map[string]bool{}
	for _, path := range file.StrayKeys {
		parent, _, _ := strings.Cut(path, ".")
		isHeld[path], isHeld[parent] = true, true
	}
	for _, key := range file.Keys {
		// The keys inside a faulty one would only repeat its finding.
		if found := keyFlaw(key, file.Layer, isHeld[key.Path]); found != nil && !strings.HasPrefix(key.Path, reported+".") {
			l.add(key.Position, *found)
			reported = key.Path
		}
	}
}

func keyFlaw(key settings.Key, layer settings.Layer, isHeld bool) *flaw {
	path := key.Path
	for _, group := range layeredKeys {
		if slices.Contains(group.ignoredIn, layer) && slices.Contains(strings.Fields(group.paths), path) {
			return &flaw{KeyIgnored, fmt.Sprintf("%q has no effect in %s settings", path, layer), "move it to " + group.home}
		}
	}
	meant := meantKey(path)
	if meant == "" && key.HoldsList && isBlockList(path) {
		return &flaw{
			KeyMistaken, fmt.Sprintf("neither Claude Code nor Wicket reads %q, so its list stops nothing", quote(path)),
			`write rules such as Bash(rm *) or Read(.env) in "deny" inside "permissions"`,
		}
	}
	if meant == "" {
		return nil
	}
	fix := fmt.Sprintf("write %q at the top level", meant)
	if parent, name, isNested := strings.Cut(meant, "."); isNested {
		fix = fmt.Sprintf("write %q inside %q", name, parent)
	}
	effect := "what it holds has no effect"
	if isHeld {
		effect = "only Wicket holds what it restricts"
	}
	return &flaw{KeyMistaken, fmt.Sprintf("%q is no setting, so %s", quote(path), effect), fix}
}

// blockWords are the words by which people name a list of what is not allowed.
var blockWords = []string{
	"deny", "denied", "block", "blacklist", "forbid", "disallow", "prohibit", "restrict", "banned", "never", "ignorepatterns",
	"protected", "dangerous", "notallowed", "reject", "requireapproval", "requireconfirm",
}

// knownBlockLists are the client's own lists with such a word, and the keys below which any name can stand.
var knownBlockLists = []string{
	"permissions.deny", "deniedMcpServers", "blockedMarketplaces", "deniedModels", "sandbox.filesystem.denyRead", "sandbox.filesystem.denyWrite",
	"sandbox.network.deniedDomains", "sandbox.ignoreViolations", "autoMode.soft_deny", "autoMode.hard_deny",
	"hooks", "env", "enabledPlugins", "pluginConfigs", "mcpServers", "extraKnownMarketplaces",
}

// isBlockList reports whether the name of a list that nothing reads says that it forbids something.
func isBlockList(path string) bool {
	if slices.ContainsFunc(knownBlockLists, func(known string) bool { return strings.HasPrefix(path+".", known+".") }) {
		return false
	}
	path = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(path))
	return slices.ContainsFunc(blockWords, func(word string) bool { return strings.Contains(path, word) })
}

// meantKey returns the protective key that a path misspells or misplaces, or "".
func meantKey(path string) string {
	if slices.Contains(protectiveKeys, path) {
		return ""
	}
	name := strings.TrimPrefix(path, "permissions.")
	for _, meant := range [...]string{name, "permissions." + name, "hooks." + name, "wicket." + name, "autoMode." + name} {
		if slices.Contains(protectiveKeys, meant) {
			return meant
		}
	}
	for _, pair := range mistakenKeys {
		if pair[0] == name {
			return pair[1]
		}
	}
	return cmp.Or(effect.Nearest(path, protectiveKeys), effect.Nearest("permissions."+name, protectiveKeys))
}
