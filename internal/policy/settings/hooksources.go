package settings

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/wicket/wicket/internal/policy/rule"
)

// HookPlugin is what the hooks of a plugin are told about it.
type HookPlugin struct {
	// Root holds the plugin's code, and Data what outlasts an update.
	Root, Data string
	// Options holds the values of its userConfig that the settings or the manifest give.
	Options map[string]string
}

// hooksIn returns the handlers of a "hooks" object outside the settings.
func (d *document) hooksIn(hooks *hujson.Value) []Hook {
	f := file{document: d}
	f.readHooks(hooks)
	return f.hooks
}

// frontMatterHooks reads an agent's hooks by way of JSON. Each gets the line of the key.
func frontMatterHooks(path string, hooks field) []Hook {
	var found []Hook
	var events map[string]yaml.Node
	if hooks.value.Decode(&events) != nil && yamlText(hooks.value) != "" || hooks.value.Kind == yaml.SequenceNode {
		// One without a type is reported wherever it would have run.
		found = []Hook{{Event: "PreToolUse"}}
	}
	for _, event := range slices.Sorted(maps.Keys(events)) {
		var groups any
		node := events[event]
		err := node.Decode(&groups)
		text, marshalErr := json.Marshal(map[string]any{event: groups})
		if d, problem := parseDocument(path, text); err == nil && marshalErr == nil && problem == nil {
			found = append(found, d.hooksIn(d.root)...)
		} else {
			found = append(found, Hook{Event: event})
		}
	}
	for i := range found {
		found[i].Position = rule.Position{File: path, Line: hooks.line}
	}
	return found
}

// addPlugins reads the hooks of the plugins that the flags and the counted files enable.
func (h *hookPlanner) addPlugins() {
	var switches []pluginSwitch
	isForced := map[string]bool{}
	for _, f := range h.counted {
		switches = append(switches, f.plugins...)
		for _, entry := range f.plugins {
			isForced[entry.id] = f.layer == Managed
		}
	}
	search := pluginSearch{Policy: h.Policy}
	for _, found := range search.pluginsUnder(switches) {
		id := found.name + "@" + found.marketplace
		if found.folder == "" {
			search.problems = append(search.problems, problemAt(id, 0, "the plugin is enabled but not installed, so any hooks that it has do not run"))
			continue
		}
		hooks, manifest := search.hooksOf(found)
		if found.marketplace == "" {
			found.name = cmp.Or(manifest.str(manifest.top("name")), found.name)
		}
		planned := PlannedHook{Off: h.switchedOff(isForced[id]), Limited: textIf(!isForced[id], h.doubt)}
		id = found.name + "@" + cmp.Or(found.marketplace, "inline")
		data := filepath.Join(h.Places.Config, "plugins", "data", asName(id, '-'))
		planned.Plugin = &HookPlugin{Root: found.folder, Data: data, Options: h.pluginOptions(id, manifest)}
		h.add(hooks, planned)
	}
	h.Problems = append(h.Problems, search.problems...)
}

// hooksOf reads hooks/hooks.json, and what the manifest and the marketplace's entry add.
func (s *pluginSearch) hooksOf(found plugin) (hooks []Hook, manifest *document) {
	var read []string
	addFile := func(name string) {
		path := filepath.Join(found.folder, name)
		if slices.Contains(read, path) {
			return
		}
		read = append(read, path)
		d := s.readJSON(path)
		hooks = append(hooks, d.hooksIn(d.top("hooks"))...)
	}
	addNamed := func(d *document, entry *hujson.Value) {
		named := d.member(entry, "hooks")
		for _, part := range append(slices.Collect(elements(named)), named) {
			if kindOf(part) == stringKind {
				addFile(d.str(part))
			} else if kindOf(part) == objectKind {
				hooks = append(hooks, d.hooksIn(cmp.Or(d.member(part, "hooks"), part))...)
			}
		}
	}
	addFile(filepath.Join("hooks", "hooks.json"))
	manifest = s.readJSON(manifestIn(found.folder))
	addNamed(manifest, manifest.root)
	if found.marketplace != "" {
		for market, entry := range s.marketplaceEntries(found) {
			addNamed(market, entry)
		}
	}
	return hooks, manifest
}

// pluginOptions returns the manifest's defaults, overridden by pluginConfigs, which a project cannot set.
func (h *hookPlanner) pluginOptions(id string, manifest *document) map[string]string {
	options := map[string]string{}
	set := func(name string, value *hujson.Value) {
		if kind := kindOf(value); kind == stringKind || kind == numberKind || kind == booleanKind {
			options[name] = value.Value.(hujson.Literal).String()
		}
	}
	for name, option := range manifest.members(manifest.top("userConfig")) {
		set(name, manifest.member(option, "default"))
	}
	for _, f := range h.counted {
		for name, value := range f.members(f.top("pluginConfigs", id, "options")) {
			if !f.layer.inRepository() {
				set(name, value)
			}
		}
	}
	return options
}
