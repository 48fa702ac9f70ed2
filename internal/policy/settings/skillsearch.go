package settings

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

const (
	skillFile = "SKILL.md"
	// maxSkillEntries bounds the search of the folders of skills, and again that of the project for more such folders.
	maxSkillEntries = 100_000
)

// Skills returns every definition that a call of a skill may load. Which of several the client takes depends on the session's past.
func (p *Policy) Skills(files disk.Files, name string) ([]Skill, error) {
	return p.searchSkills(files, []string{name}, false)
}

// PreloadedSkills returns the skills that an agent loads as it starts.
func (p *Policy) PreloadedSkills(files disk.Files, agentType string) ([]Skill, error) {
	var names []string
	for _, agent := range p.agentsCalled(cmp.Or(agentType, "general-purpose")) {
		names = append(names, p.preloads(files, agent)...)
	}
	if len(names) == 0 {
		return nil, nil
	}
	return p.searchSkills(files, names, true)
}

// agentsCalled follows the client in taking "Code Reviewer" for code-reviewer.
func (p *Policy) agentsCalled(agentType string) []*Agent {
	if agent, known := p.Agent(agentType); known {
		return []*Agent{agent}
	}
	letters := func(name string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' || IsClientSpace(c) }), "")
	}
	agents, _ := p.Agents()
	return slices.DeleteFunc(agents, func(agent *Agent) bool { return letters(agent.Name) != letters(agentType) })
}

func (p *Policy) preloads(files disk.Files, agent *Agent) []string {
	if agent.flagged {
		content := p.Flags.Agents
		if !isInlineJSON(content) {
			content, _ = files.Head(disk.Slash(agent.Position.File), maxFileSize)
		}
		d, problem := parseDocument(agent.Position.File, []byte(content))
		if problem != nil {
			return nil
		}
		return d.strs(d.top(agent.Name, "skills"))
	}
	if !filepath.IsAbs(agent.Position.File) {
		return nil
	}
	content, _ := files.Head(disk.Slash(agent.Position.File), maxFileSize)
	frontMatter, _ := cutFrontMatter([]byte(content)) // without it there are no skills
	fields, _ := parseFrontMatter(frontMatter)
	var names []string
	for _, f := range fields {
		if f.key == "skills" {
			names = append(names, namesIn(yamlList(f.value))...)
		}
	}
	return names
}

// skillSearch collects the definitions of some names.
type skillSearch struct {
	pluginSearch
	files  disk.Files
	wanted []string
	// shortNames is set when a name may lack its plugin or namespace.
	shortNames bool

	found   []Skill
	visited map[string]bool
	budget  int
	err     error
}

// skillHome is the folder that holds skills/ and commands/.
type skillHome struct {
	folder string
	// prefix is empty, or ends in a colon.
	prefix   string
	isPlugin bool
}

func (p *Policy) searchSkills(files disk.Files, names []string, shortNames bool) ([]Skill, error) {
	s := &skillSearch{
		pluginSearch: pluginSearch{Policy: p}, files: files, wanted: names, shortNames: shortNames,
		visited: map[string]bool{}, budget: maxSkillEntries,
	}
	folders := p.AgentFolders()
	if p.repo.mainCheckout != "" {
		folders = append(folders, agentFolderIn(p.repo.mainCheckout))
	}
	plugins := s.loadedPlugins()
	for _, agents := range folders {
		home := skillHome{folder: disk.Slash(filepath.Dir(agents))}
		s.addHome(home)
		// A folder of skills may also hold whole plugins.
		for _, name := range s.list(home.folder + "/skills") {
			if _, isPlugin := files.Type(path.Join(home.folder, "skills", name, ".claude-plugin")); isPlugin {
				plugins = append(plugins, plugin{name: name, folder: filepath.Join(filepath.Dir(agents), "skills", name)})
			}
		}
	}
	for _, found := range plugins {
		if found.folder != "" {
			s.addPlugin(found)
		}
	}
	if len(s.found) == 0 {
		s.addNested()
	}
	return s.found, s.err
}

func (s *skillSearch) addHome(home skillHome) {
	s.addSkills(home, home.folder+"/skills")
	s.addCommands(home, home.folder+"/commands", "")
}

// addNested looks in the project's subfolders, whose skills the client finds once it has touched a file there.
// The client runs no inline shell of theirs, so a project that is too large to search is no error.
func (s *skillSearch) addNested() {
	project := disk.Slash(s.Places.Project)
	walker := filetree.Walker{Files: s.files, Budget: maxSkillEntries}
	walker.Walk(project, &effect.Tree{SkipIgnored: true, DirsOnly: true, ExcludeDir: []string{".git", "node_modules"}}, func(entry filetree.Entry) bool {
		if above, _ := disk.Beneath(project, path.Dir(entry.Path)); entry.Name == ".claude" && above != "" {
			s.addSkills(skillHome{folder: entry.Path}, entry.Path+"/skills")
			s.addSkills(skillHome{folder: entry.Path, prefix: above + ":"}, entry.Path+"/skills")
		}
		return true
	})
}

func (s *skillSearch) addPlugin(found plugin) {
	manifest := s.readJSON(manifestIn(found.folder))
	home := skillHome{folder: disk.Slash(found.folder), prefix: cmp.Or(manifest.str(manifest.top("name")), found.name) + ":", isPlugin: true}
	s.addListed(home, manifest, manifest.root)
	for market, entry := range s.marketplaceEntries(found) {
		s.addListed(home, market, entry)
	}
	s.addFile(home, home.folder+"/"+skillFile, path.Base(home.folder), strings.TrimSuffix(home.prefix, ":"))
	s.addHome(home)
}

// addListed adds what a plugin's manifest names: commands as paths, or as a map from each name to its file or its text.
func (s *skillSearch) addListed(home skillHome, d *document, manifest *hujson.Value) {
	for _, name := range d.strs(d.member(manifest, "skills")) {
		folder := path.Join(home.folder, name)
		s.addFile(home, folder+"/"+skillFile, path.Base(folder))
		s.addSkills(home, folder)
	}
	commands := d.member(manifest, "commands")
	for _, name := range d.strs(commands) {
		listed := path.Join(home.folder, name)
		s.addFile(home, listed, strings.TrimSuffix(path.Base(listed), ".md"))
		s.addFile(home, listed+"/"+skillFile, path.Base(listed))
		s.addCommands(home, listed, "")
	}
	for name, command := range d.members(commands) {
		first := len(s.found)
		if source := d.str(d.member(command, "source")); source != "" {
			s.addFile(home, path.Join(home.folder, source), name)
		} else {
			s.addText(home, disk.Slash(d.name), d.str(d.member(command, "content")), name)
		}
		if len(s.found) > first && d.member(command, "allowedTools") != nil {
			s.found[first].hasPowers = true
		}
	}
}

func (s *skillSearch) addSkills(home skillHome, folder string) {
	for _, name := range s.list(folder) {
		s.addFile(home, path.Join(folder, name, skillFile), name)
	}
}

// addCommands takes each folder for a namespace, and follows links as the client does.
func (s *skillSearch) addCommands(home skillHome, folder, namespace string) {
	resolved := disk.Resolve(s.files, "/", folder)
	if !resolved.IsDir || s.visited[resolved.Real] {
		return
	}
	s.visited[resolved.Real] = true
	defer delete(s.visited, resolved.Real)
	for _, name := range s.list(folder) {
		switch file := path.Join(folder, name); {
		case strings.EqualFold(name, skillFile):
			s.addFile(home, file, cmp.Or(strings.TrimSuffix(namespace, ":"), path.Base(folder)))
		case strings.EqualFold(path.Ext(name), ".md"):
			s.addFile(home, file, namespace+strings.TrimSuffix(name, path.Ext(name)))
		case name != ".git":
			s.addCommands(home, file, namespace+name+":")
		}
	}
}

func (s *skillSearch) list(folder string) []string {
	if s.err != nil {
		return nil
	}
	var names []string
	for _, entry := range s.files.List(folder) {
		names = append(names, entry.Name())
	}
	s.budget -= len(names)
	if s.budget < 0 {
		s.err = fmt.Errorf("the folders of skills and commands have more entries than the limit of %d", maxSkillEntries)
		return nil
	}
	slices.Sort(names)
	return names
}

func (s *skillSearch) addFile(home skillHome, file string, names ...string) {
	if content, ok := s.files.Head(file, maxFileSize+1); ok {
		s.addText(home, file, content, names...)
	}
}

// addText keeps a definition that is wanted by one of its names, or by the name in its front matter.
func (s *skillSearch) addText(home skillHome, file, content string, names ...string) {
	isWanted := slices.ContainsFunc(names, func(name string) bool { return s.wants(home.prefix + name) })
	if frontMatter, _ := cutSkill(content); !isWanted && !s.mayName(frontMatter) {
		return
	}
	skill := parseSkill(file, content)
	if !isWanted && (skill.name == "" || !s.wants(skill.name) && !s.wants(home.prefix+skill.name)) {
		return
	}
	if len(content) > maxFileSize {
		s.err = fmt.Errorf("%s: %w", file, errTooLarge)
	}
	skill.variables = []string{"${CLAUDE_PROJECT_DIR}", s.Places.Project}
	if strings.EqualFold(path.Base(file), skillFile) {
		skill.variables = append(skill.variables, "${CLAUDE_SKILL_DIR}", path.Dir(file))
	}
	if home.isPlugin {
		skill.variables = append(skill.variables, "${CLAUDE_PLUGIN_ROOT}", home.folder)
	}
	if !slices.ContainsFunc(s.found, func(other Skill) bool { return other.File == file && other.body == skill.body }) {
		s.found = append(s.found, skill)
	}
}

func (s *skillSearch) wants(name string) bool {
	return slices.ContainsFunc(s.wanted, func(wanted string) bool { return name == wanted || s.shortNames && strings.HasSuffix(name, ":"+wanted) })
}

// mayName spares most files the cost of YAML. A backslash could spell the name in escapes.
func (s *skillSearch) mayName(frontMatter string) bool {
	return strings.Contains(frontMatter, `\`) || slices.ContainsFunc(s.wanted, func(wanted string) bool {
		return strings.Contains(frontMatter, wanted[strings.LastIndexByte(wanted, ':')+1:])
	})
}
