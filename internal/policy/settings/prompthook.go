package settings

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const permissionRequest = "PermissionRequest"

// HasPermissionRequestHook reports whether a hook may answer the client's questions about an agent's calls.
// The main thread's agentType is empty. It reads plugins, agents and skills anew, and in doubt it says yes.
func (p *Policy) HasPermissionRequestHook(agentType string) bool {
	if slices.ContainsFunc(p.Hooks, func(hook Hook) bool { return hook.Event == permissionRequest && !hook.Inactive }) {
		return true
	}
	for _, name := range [...]string{agentType, p.MainAgent} {
		if agent, known := p.Agent(name); name != "" && (!known || agent.answersPrompts) {
			return true
		}
	}
	// A skill's hooks last for the rest of the session, and nothing tells whether it has been used.
	for _, agents := range p.AgentFolders() {
		if skillsAnswerPrompts(filepath.Dir(agents), "skills", "commands") {
			return true
		}
	}
	search := pluginSearch{Policy: p}
	return slices.ContainsFunc(search.loadedPlugins(), search.answersPrompts) || len(search.problems) > 0
}

func (s *pluginSearch) answersPrompts(found plugin) bool {
	if found.folder == "" {
		return true
	}
	hookFiles := []string{filepath.Join(found.folder, "hooks", "hooks.json"), manifestIn(found.folder)}
	if found.marketplace != "" {
		// A marketplace's entry can stand in for the manifest.
		hookFiles = append(hookFiles, s.marketplaceFile(found))
	}
	manifest := s.readJSON(manifestIn(found.folder))
	for _, path := range manifest.strs(manifest.top("hooks")) {
		hookFiles = append(hookFiles, filepath.Join(found.folder, path))
	}
	skillPaths := slices.Concat([]string{"skills", "commands"}, manifest.strs(manifest.top("skills")), manifest.strs(manifest.top("commands")))
	return slices.ContainsFunc(hookFiles, hookFileAnswersPrompts) || skillsAnswerPrompts(found.folder, skillPaths...)
}

func hookFileAnswersPrompts(path string) bool {
	content, err := readFile(path)
	return err != nil && !isMissing(err) || bytes.Contains(content, []byte(`"`+permissionRequest+`"`))
}

// skillsAnswerPrompts looks at the skills and commands in some files and folders below root.
func skillsAnswerPrompts(root string, paths ...string) bool {
	if _, err := os.Stat(root); isMissing(err) {
		return false
	}
	budget := maxAgentEntries
	var visit func(path string) bool
	visit = func(path string) bool {
		budget--
		if budget < 0 {
			return true
		}
		// What lies beside a SKILL.md is only its material.
		skill := filepath.Join(path, "SKILL.md")
		if filepath.Ext(path) == ".md" {
			skill = path
		}
		content, err := readFile(skill)
		if err == nil {
			frontMatter, _ := cutFrontMatter(content) // without front matter there is no hook
			return strings.Contains(frontMatter, permissionRequest)
		}
		// The final dot makes anything but a folder fail at once.
		entries, listErr := os.ReadDir(path + string(filepath.Separator) + ".")
		if !isMissing(err) || listErr != nil && !isMissing(listErr) {
			return true
		}
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			mayDefine := !entry.Type().IsRegular() || filepath.Ext(entry.Name()) == ".md"
			return mayDefine && entry.Name() != ".git" && visit(filepath.Join(path, entry.Name()))
		})
	}
	return slices.ContainsFunc(paths, func(path string) bool { return visit(filepath.Join(root, path)) })
}
