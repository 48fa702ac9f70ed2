package settings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// HookPlan is what Wicket needs to run the hooks of one event itself.
// It differs from what the client does in that a project counts for nothing until it is trusted.
type HookPlan struct {
	// Hooks holds the event's handlers: those of the settings from the lowest rank up, of plugins, of agents, and the managed ones.
	Hooks []PlannedHook
	// Env holds the settings' variables as NAME=value. A later one wins.
	Env []string
	// AllowedURLs is allowedHttpHookUrls, and AllowedEnvVars is httpHookAllowedEnvVars. Each is nil if no file sets it.
	AllowedURLs, AllowedEnvVars []string
	// Problems lists the files that may hold more hooks, but cannot be read.
	Problems []Problem
}

// PlannedHook is a handler and how far it counts.
type PlannedHook struct {
	Hook
	// Off says why the handler must not run. It is empty if it may.
	Off string
	// Limited says why the handler may only deny or ask. It is empty if all its answers count.
	Limited string
	// Plugin is nil for a handler that no plugin brings.
	Plugin *HookPlugin
}

// hookPlanner weighs the switches of the files that count.
type hookPlanner struct {
	*Policy
	HookPlan
	event string
	// allOff and managedOnly name a switch and its file, or are empty.
	allOff, managedOnly string
	managedOff          bool
	// doubt is set by a managed switch in a file that the client ignores.
	doubt string
	// counted holds the files whose options count.
	counted []*file
}

// PlanHooks returns the hooks of an event for a call that comes through some agents, outermost first.
// It is safe for concurrent use.
func (p *Policy) PlanHooks(event string, agents []*Agent) HookPlan {
	planner := hookPlanner{Policy: p, event: event}
	for _, f := range p.files {
		if !f.layer.inRepository() || p.trustsProject() {
			planner.readOptions(f)
		}
	}
	for _, f := range p.files {
		if f.layer != Managed {
			planner.addFile(f)
		}
	}
	planner.addPlugins()
	for i, agent := range agents {
		planner.addAgent(agent, i < len(agents)-1)
	}
	for _, f := range p.files {
		if f.layer == Managed {
			planner.addFile(f)
		}
	}
	return planner.HookPlan
}

func (h *hookPlanner) readOptions(f *file) {
	// An ignored file may begin a list of what is allowed, but not add to another file's.
	if !f.ignored || f.layer == Managed && h.AllowedURLs == nil {
		h.AllowedURLs = f.extend(h.AllowedURLs, f.top("allowedHttpHookUrls"))
	}
	if !f.ignored || f.layer == Managed && h.AllowedEnvVars == nil {
		h.AllowedEnvVars = f.extend(h.AllowedEnvVars, f.top("httpHookAllowedEnvVars"))
	}
	disable, lock := f.top("disableAllHooks"), f.managedValue("allowManagedHooksOnly")
	if f.ignored {
		if f.layer == Managed && (isTrue(disable) || lock != nil && !isFalse(lock)) {
			h.doubt = "hooks are restricted in " + f.name
		}
		return
	}
	h.counted = append(h.counted, f)
	if kindOf(disable) == booleanKind {
		h.allOff, h.managedOff = textIf(isTrue(disable), "disableAllHooks is set in "+f.name), isTrue(disable) && f.layer == Managed
	}
	if lock != nil {
		h.managedOnly = textIf(!isFalse(lock), "allowManagedHooksOnly is set in "+f.name)
	}
	for name, value := range f.members(f.top("env")) {
		if literal, ok := value.Value.(hujson.Literal); ok && kindOf(value) != noKind && isVariableOf(f.layer, name) {
			h.Env = append(h.Env, name+"="+literal.String())
		}
	}
}

// isVariableOf reports whether a layer's env may set a variable. A project cannot move the user's folders.
func isVariableOf(layer Layer, name string) bool {
	movesFolder := slices.Contains([]string{"HOME", "TMPDIR", "CLAUDE_CONFIG_DIR"}, name) || strings.HasPrefix(name, "XDG_")
	return name != "" && !strings.ContainsAny(name, "=\x00") && (!movesFolder || !layer.inRepository())
}

// extend adds a file's list to one that is nil until some file sets it.
func (f *file) extend(list []string, value *hujson.Value) []string {
	if kindOf(value) == noKind {
		return list
	}
	return append(append([]string{}, list...), f.strs(value)...)
}

func textIf(condition bool, text string) string {
	if !condition {
		return ""
	}
	return text
}

// switchedOff says which switch stops a hook, apart from strictPluginOnlyCustomization.
func (h *hookPlanner) switchedOff(isManaged bool) string {
	if isManaged && !h.managedOff {
		return ""
	}
	return cmp.Or(h.allOff, h.managedOnly, textIf(h.Flags.NoCustomization, "--bare or --safe-mode is given"))
}

// offIn says why the hooks of a layer's settings and agents do not run.
func (h *hookPlanner) offIn(layer Layer) string {
	switch off := h.switchedOff(layer == Managed); {
	case off != "" || layer == Managed:
		return off
	case h.PluginOnlyHooks != nil:
		return "strictPluginOnlyCustomization is set in " + h.PluginOnlyHooks.File
	case layer.inRepository() && !h.trustsProject():
		return "the project is not trusted; start Claude Code in " + h.TrustFolder() + " and trust the folder"
	}
	return ""
}

func (h *hookPlanner) addFile(f *file) {
	planned := PlannedHook{Off: h.offIn(f.layer), Limited: textIf(f.layer != Managed, h.doubt)}
	if f.ignored {
		planned.Limited = "Claude Code ignores its file"
		planned.Off = cmp.Or(planned.Off, textIf(isTrue(f.top("disableAllHooks")), "disableAllHooks is set in "+f.name))
	}
	h.add(f.hooks, planned)
}

func (h *hookPlanner) addAgent(agent *Agent, isAbove bool) {
	if len(agent.hooks) == 0 {
		return
	}
	layer := Project
	isIn := func(folder string) bool {
		return strings.HasPrefix(agent.Position.File, folder+string(filepath.Separator))
	}
	switch {
	case agent.flagged:
		layer = CommandLine
	case isIn(agentFolderIn(h.Places.Managed)):
		layer = Managed
	case isIn(filepath.Join(h.Places.Config, "agents")):
		layer = User
	}
	planned := PlannedHook{Off: h.offIn(layer), Limited: textIf(layer != Managed, h.doubt)}
	if agent.FromPlugin {
		planned.Off = "Claude Code ignores the hooks of a plugin's agent"
	}
	if isAbove {
		planned.Limited = "it belongs to an agent above the one that calls"
	}
	if agent.salvaged {
		planned.Limited = "Claude Code may ignore its file"
	}
	h.add(agent.hooks, planned)
}

func (h *hookPlanner) add(hooks []Hook, planned PlannedHook) {
	for _, planned.Hook = range hooks {
		if planned.Event == h.event {
			h.HookPlan.Hooks = append(h.HookPlan.Hooks, planned)
		}
	}
}
