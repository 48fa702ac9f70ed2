package settings

import (
	"cmp"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// plugin is a plugin that the session loads.
type plugin struct {
	name, marketplace string
	// folder is empty for a plugin that is enabled, but whose copy cannot be found.
	folder string
}

// pluginSearch finds the plugins of a policy.
type pluginSearch struct {
	*Policy
	problems []Problem
}

// loadedPlugins returns the plugins of --plugin-dir, and then those that the settings enable.
func (s *pluginSearch) loadedPlugins() []plugin { return s.pluginsUnder(s.plugins) }

func (s *pluginSearch) pluginsUnder(switches []pluginSwitch) []plugin {
	var plugins []plugin
	for _, dir := range s.Flags.PluginDirs {
		plugins = append(plugins, s.pluginsIn(s.Places.expand(dir))...)
	}
	enabled := map[string]bool{}
	for _, entry := range switches {
		enabled[entry.id] = entry.enabled
	}
	maps.DeleteFunc(enabled, func(_ string, isEnabled bool) bool { return !isEnabled })
	if len(enabled) == 0 {
		return plugins
	}
	installed := s.readJSON(filepath.Join(s.Places.Config, "plugins", "installed_plugins.json"))
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		var found plugin
		found.name, found.marketplace, _ = strings.Cut(id, "@")
		if folder := s.installFolder(installed, installed.top("plugins", id)); filepath.IsAbs(folder) {
			found.folder = folder
		}
		plugins = append(plugins, found)
	}
	return plugins
}

// installFolder picks a plugin's copy for this project, or else the one for all projects.
func (s *pluginSearch) installFolder(installed *document, installs *hujson.Value) string {
	// The file's first format has one install in place of the list.
	folder := installed.str(installed.member(installs, "installPath"))
	for install := range elements(installs) {
		path := installed.str(installed.member(install, "installPath"))
		switch installed.str(installed.member(install, "projectPath")) {
		case "":
			folder = path
		case s.Places.Project, s.repo.mainCheckout:
			return path
		default:
			folder = cmp.Or(folder, path)
		}
	}
	return folder
}

// pluginsIn returns the plugin in a folder, or each plugin in a folder of them.
func (s *pluginSearch) pluginsIn(dir string) []plugin {
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.problems = append(s.problems, unreadable(dir, err))
		return nil
	}
	isPlugin := slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		return slices.Contains([]string{"agents", "hooks", "skills", "commands"}, e.Name())
	})
	if _, err := os.Stat(manifestIn(dir)); err == nil || isPlugin {
		return []plugin{{name: filepath.Base(dir), folder: dir}}
	}
	var plugins []plugin
	for _, entry := range entries {
		plugins = append(plugins, plugin{name: entry.Name(), folder: filepath.Join(dir, entry.Name())})
	}
	return plugins
}

func (s *agentSearch) addPlugins() {
	for _, found := range s.loadedPlugins() {
		if found.folder != "" {
			s.addPlugin(found.folder, found.name)
		}
	}
}

func manifestIn(plugin string) string { return filepath.Join(plugin, ".claude-plugin", "plugin.json") }

func (s *agentSearch) addPlugin(folder, name string) {
	manifest := s.readJSON(manifestIn(folder))
	prefix, paths := cmp.Or(manifest.str(manifest.top("name")), name)+":", manifest.strs(manifest.top("agents"))
	if s.wanted != "" && !strings.HasPrefix(s.wanted, prefix) {
		return
	}
	if len(paths) == 0 {
		paths = []string{"agents"}
	}
	for _, path := range paths {
		path = filepath.Join(folder, path)
		if filepath.Ext(path) == ".md" {
			s.addFile(agentFile{path: path, pluginPrefix: prefix})
		} else {
			s.addFolder(path, prefix)
		}
	}
}

// readJSON returns a document without values for a file that is missing, or broken and reported.
func (s *pluginSearch) readJSON(path string) *document {
	content, err := readFile(path)
	if err != nil && !isMissing(err) {
		s.problems = append(s.problems, unreadable(path, err))
	}
	d, problem := parseDocument(path, content)
	if problem != nil {
		s.problems = append(s.problems, *problem)
		return &document{}
	}
	return d
}

// marketplaceEntries yields the plugin's entries in its marketplace's file, which can stand in for the manifest.
func (s *pluginSearch) marketplaceEntries(found plugin) iter.Seq2[*document, *hujson.Value] {
	return func(yield func(*document, *hujson.Value) bool) {
		market := s.readJSON(s.marketplaceFile(found))
		for entry := range elements(market.top("plugins")) {
			if market.str(market.member(entry, "name")) == found.name && !yield(market, entry) {
				return
			}
		}
	}
}

func (p *Policy) marketplaceFile(found plugin) string {
	return filepath.Join(p.Places.Config, "plugins", "marketplaces", found.marketplace, ".claude-plugin", "marketplace.json")
}
