// Package pack holds the starter rules of wicket init, and merges them into a settings file.
package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/sandbox/registry"
)

// Pack is a set of plain Claude Code rules for one kind of work.
type Pack struct {
	Name, Summary string
	// Risk says in one line what the person gives up, or is still not protected from.
	Risk string

	// Signs are the files that show that a project needs the pack. With none, and without Always, it must be asked for.
	Signs  []string
	Always bool

	Deny, Ask, Allow []string
	// Manager names the package manager whose registries the pack opens in a sandbox. Hosts are those, once they have been looked up.
	Manager string
	Hosts   []string
	// Tasks are the commands that may run each routine task. HasScripts adds those of a package.json.
	Tasks      []string
	HasScripts bool
}

// Lists is the order in which rules are shown and written.
var Lists = [...]rule.List{rule.Allow, rule.Ask, rule.Deny}

// All returns every pack.
func All() []Pack { return slices.Clone(packs) }

// Names returns the names of the packs.
func Names(packs []Pack) []string {
	names := make([]string, len(packs))
	for i, p := range packs {
		names[i] = p.Name
	}
	return names
}

// Named returns the packs with these names, each once and in the table's order.
func Named(names []string) ([]Pack, error) {
	known := Names(packs)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown pack %q; the packs are %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(All(), func(p Pack) bool { return !slices.Contains(names, p.Name) }), nil
}

// Proposed returns the packs for a project. It looks in each folder, and one level down for a repository of several parts.
func Proposed(folders ...string) []Pack {
	searched := slices.Clone(folders)
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // what cannot be listed shows no sign
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name[0] != '.' && name != "node_modules" && name != "vendor" {
				searched = append(searched, filepath.Join(folder, name))
			}
		}
	}
	return slices.DeleteFunc(All(), func(p Pack) bool { return !p.Always && !slices.ContainsFunc(searched, p.hasSignIn) })
}

func (p Pack) hasSignIn(folder string) bool {
	return slices.ContainsFunc(p.Signs, func(sign string) bool {
		_, err := os.Stat(filepath.Join(folder, sign))
		return err == nil
	})
}

// FindHosts gives each pack the registries that the person's own settings name.
func FindHosts(chosen []Pack, home string) {
	for i, p := range chosen {
		if p.Manager != "" {
			chosen[i].Hosts = registry.Hosts(disk.OS{}, disk.Slash(home), os.Environ(), p.Manager)
		}
	}
}

// Rules returns the pack's rules for one list.
func (p Pack) Rules(list rule.List) []string {
	if list != rule.Allow {
		return [...][]string{rule.Deny: p.Deny, rule.Ask: p.Ask}[list]
	}
	names := routineTasks
	if p.HasScripts {
		names = slices.Concat(routineTasks, routineScripts)
	}
	var rules []string
	for _, runner := range p.Tasks {
		for _, name := range names {
			if command := runner + " " + name; !slices.Contains(p.Allow, "Bash("+command+" *)") {
				rules = append(rules, "Bash("+command+")")
			}
		}
	}
	return append(rules, p.Allow...)
}

// Settings returns a settings file that holds only the packs' rules.
func Settings(packs []Pack) []byte {
	permissions := map[string][]string{}
	var hosts []string
	for _, p := range packs {
		hosts = append(hosts, p.Hosts...)
		for _, list := range Lists {
			if rules := p.Rules(list); len(rules) > 0 {
				permissions[list.String()] = append(permissions[list.String()], rules...)
			}
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	file := struct {
		Permissions map[string][]string            `json:"permissions"`
		Sandbox     map[string]map[string][]string `json:"sandbox,omitempty"`
	}{Permissions: permissions}
	slices.Sort(hosts)
	if len(hosts) > 0 {
		file.Sandbox = map[string]map[string][]string{"network": {"allowedDomains": slices.Compact(hosts)}}
	}
	_ = encoder.Encode(file) // strings always encode
	return text.Bytes()
}
