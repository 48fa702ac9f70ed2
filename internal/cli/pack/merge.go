package pack

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/lint"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Merge is the edit that adds packs to a settings file. It only appends, and writes nothing before Save.
type Merge struct {
	adapter.Change
	// Added holds the packs that bring something new, each with only its new rules.
	Added []Pack
	// Notes say where the packs meet the person's own rules.
	Notes []string

	editor  *settings.Editor
	newMode fs.FileMode
}

// NewMerge works out the edit of a scope's file. The policy is the one in force before it.
func NewMerge(chosen []Pack, scope adapter.Scope, policy *settings.Policy) (*Merge, error) {
	path, layer, newMode, err := scope.File(policy.Places)
	if err != nil {
		return nil, err
	}
	editor, err := settings.Edit(path)
	if err != nil {
		return nil, err
	}
	if len(policy.Broken) > 0 {
		return nil, fmt.Errorf("%s; correct that first, since the file may deny what a pack allows", policy.Broken[0])
	}
	m := &Merge{editor: editor, newMode: newMode}
	source := &rule.Source{Name: path, Project: filepath.ToSlash(policy.Places.Project), Home: filepath.ToSlash(policy.Places.Home)}
	for _, p := range chosen {
		if err := m.add(p, source, policy); err != nil {
			return nil, err
		}
	}
	m.Change = adapter.Change{File: path, Before: editor.Before(), After: editor.After(), Warnings: Warnings(editor, layer, policy)}
	addsHosts := slices.ContainsFunc(m.Added, func(p Pack) bool { return len(p.Hosts) > 0 })
	if warning := policy.Sandbox().NewHostWarning(); warning != "" && addsHosts && (layer == settings.User || layer == settings.Managed) {
		m.Warnings = append(m.Warnings, warning)
	}
	return m, nil
}

func (m *Merge) add(p Pack, source *rule.Source, policy *settings.Policy) error {
	var added [len(Lists)][]string
	for _, list := range Lists {
		for _, text := range p.Rules(list) {
			r, err := rule.Parse(text, list, source, 0)
			if err != nil {
				return err
			}
			if list == rule.Allow {
				if own := lint.Shadowing(r, policy.Deny, policy.Ask); own != nil {
					m.Notes = append(m.Notes, fmt.Sprintf("%s is left out, because of your %s rule %s (%s)", text, own.List, own.Text, own.Position()))
					continue
				}
			}
			size := len(m.editor.After())
			if err := m.editor.AddRules(list, []string{text}); err != nil {
				return err
			}
			if len(m.editor.After()) > size {
				added[list] = append(added[list], text)
				m.noteOverruled(r, policy.Allow)
			}
		}
	}
	var hosts []string
	for _, host := range p.Hosts {
		size := len(m.editor.After())
		if err := m.editor.Add(settings.HostsKey, host); err != nil {
			return err
		}
		if len(m.editor.After()) > size {
			hosts = append(hosts, host)
		}
	}
	if len(slices.Concat(added[:]...))+len(hosts) > 0 {
		m.Added = append(m.Added, Pack{
			Name: p.Name, Summary: p.Summary, Risk: p.Risk, Deny: added[rule.Deny], Ask: added[rule.Ask], Allow: added[rule.Allow], Hosts: hosts,
		})
	}
	return nil
}

func (m *Merge) noteOverruled(added *rule.Rule, allows []*rule.Rule) {
	for _, own := range allows {
		if added.List != rule.Allow && lint.Shadowing(own, []*rule.Rule{added}, nil) != nil {
			m.Notes = append(m.Notes, fmt.Sprintf("the new %s rule %s wins over your allow rule at %s", added.List, added.Text, own.Position()))
		}
	}
}

// Warnings gives the reasons why rules in the edited file would not count.
func Warnings(editor *settings.Editor, layer settings.Layer, policy *settings.Policy) []string {
	var found []string
	if flaw := editor.Ignored(layer); flaw != nil {
		found = append(found, flaw.String()+"; until that is fixed, Claude Code ignores this whole file, and Wicket its allow rules")
	}
	if lock := policy.AllowManagedRulesOnly; lock != nil && layer != settings.Managed {
		found = append(found, fmt.Sprintf("%s: allowManagedPermissionRulesOnly discards every rule of this file, denies too", lock))
	}
	if !policy.IsTrusted() {
		waits := "an interactive session runs no hook"
		if layer == settings.Project || layer == settings.Local && policy.LocalFileNeedsTrust() {
			waits += ", and the allow rules in this file do not count"
		}
		found = append(found, fmt.Sprintf("this folder is not trusted yet; until you accept Claude Code's trust dialog in %s, %s", policy.TrustFolder(), waits))
	}
	return found
}

// Save writes the file in one step, unless another program has changed it since NewMerge.
func (m *Merge) Save() error { return m.editor.Save(m.newMode) }
