package settings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/wicket/wicket/internal/policy/rule"
)

// agentFile is a Markdown file that may define an agent.
type agentFile struct {
	path string
	// pluginPrefix is "plugin:" or "plugin:folder:" for a plugin's file, and otherwise empty.
	pluginPrefix string
}

// parse returns the file's agent, or nil if the client skips the file.
func (f agentFile) parse(content []byte, places Places) (*Agent, []Problem) {
	fromPlugin := f.pluginPrefix != ""
	frontMatter, err := cutFrontMatter(content)
	if err != nil && !fromPlugin {
		return nil, f.skipped(err.Error())
	}
	fields, salvaged := parseFrontMatter(frontMatter)
	definition, from, described := definitionOf(fields)
	if rest, strays := cutStrayLimits(f.path, frontMatter, fields); len(strays) > 0 {
		// A stray line spoils the value above it. Mending that must not give the agent a looser mode.
		written := definition.Mode
		fields, _ = parseFrontMatter(rest)
		definition, from, _ = definitionOf(fields)
		if meantMode(string(definition.Mode)) == "" {
			definition.Mode = written
		}
		definition.hold(&from, strays)
	}
	from.position = rule.Position{File: f.path, Line: 1}
	switch {
	case fromPlugin:
		if salvaged {
			definition.Name = ""
		}
		definition.Name = f.pluginPrefix + cmp.Or(definition.Name, strings.TrimSuffix(filepath.Base(f.path), ".md"))
		definition.MCPServers = nil
	case definition.Name == "":
		return nil, f.skipped("it has no name")
	case !described:
		return nil, f.skipped("it has no description")
	case strings.HasPrefix(definition.Name, "-") || strings.Contains(definition.Name, ":"):
		return nil, f.skipped("its name starts with a hyphen or has a colon")
	}

	agent, problems := definition.agent(from, places)
	agent.FromPlugin, agent.salvaged = fromPlugin, salvaged && !fromPlugin
	agent.answersPrompts = strings.Contains(frontMatter, permissionRequest)
	for _, field := range fields {
		if field.key == "hooks" {
			agent.hooks = frontMatterHooks(f.path, field)
		}
		agent.Keys = append(agent.Keys, Key{Path: field.key, Position: rule.Position{File: f.path, Line: field.line}})
	}
	if salvaged && len(fields) > 0 {
		problems = append(problems, problemAt(f.path, 1,
			"the front matter is not YAML, so Claude Code may ignore it; Wicket keeps its limits").as(UntidyAgent))
	}
	return agent, problems
}

func (f agentFile) skipped(reason string) []Problem {
	return []Problem{problemAt(f.path, 1, "the agent file is skipped: "+reason).as(SkippedAgent)}
}

func definitionOf(fields []field) (definition Definition, from origin, described bool) {
	for _, f := range fields {
		switch f.key {
		case "name":
			definition.Name = yamlText(f.value)
		case "description":
			described = yamlText(f.value) != "" || len(f.value.Content) > 0
		case toolsKey:
			definition.Tools, from.toolsLine = yamlList(f.value), f.line
		case disallowedKey:
			definition.DisallowedTools, from.disallowedLine = append(definition.DisallowedTools, yamlList(f.value)...), f.line
		case modeKey:
			definition.Mode, from.modeLine = Mode(yamlText(f.value)), f.line
		case "memory":
			definition.Memory = isMemoryScope(yamlText(f.value))
		case "mcpServers":
			definition.MCPServers = inlineServers(f.value)
		}
	}
	return definition, from, described
}

func isMemoryScope(name string) bool { return name == "user" || name == "project" || name == "local" }

// inlineServers returns the servers that the list defines, and not those that it merely names.
func inlineServers(list *yaml.Node) []string {
	var names []string
	for _, entry := range list.Content {
		if list.Kind == yaml.SequenceNode && entry.Kind == yaml.MappingNode && len(entry.Content) == 2 {
			names = append(names, entry.Content[0].Value)
		}
	}
	return names
}

// parseAgentsJSON reads the value of --agents, the last definition first.
func parseAgentsJSON(name string, content []byte, places Places) (agents []*Agent, problems []Problem) {
	d, problem := parseDocument(name, content)
	if problem != nil {
		return nil, []Problem{*problem}
	}
	for agentName, value := range d.members(d.root) {
		from := origin{position: d.position(value)}
		if kindOf(value) != objectKind {
			problems = append(problems, Problem{from.position, "the agent " + agentName + " is skipped: its definition is not an object", SkippedAgent})
			continue
		}
		definition := Definition{Name: agentName}
		var strays []strayLimit
		for key, part := range d.members(value) {
			line := d.lineAt(part.StartOffset)
			switch key {
			case toolsKey:
				definition.Tools, from.toolsLine = append([]string{}, d.strs(part)...), line
			case disallowedKey:
				definition.DisallowedTools, from.disallowedLine = append(definition.DisallowedTools, d.strs(part)...), line
			case modeKey:
				definition.Mode, from.modeLine = Mode(d.str(part)), line
			case "memory":
				definition.Memory = isMemoryScope(d.str(part))
			case "mcpServers":
				for entry := range elements(part) {
					for server := range d.members(entry) {
						definition.MCPServers = append(definition.MCPServers, server)
					}
				}
			default:
				if stray := (strayLimit{Key{Path: key, Meant: MeantAgentKey(key), Position: d.position(part)}, d.strs(part)}); stray.Meant != "" && stray.isPlain() {
					strays = append(strays, stray)
				}
			}
		}
		definition.hold(&from, strays)
		agent, more := definition.agent(from, places)
		agent.answersPrompts = d.member(value, "hooks", permissionRequest) != nil
		agent.hooks, agent.flagged = d.hooksIn(d.member(value, "hooks")), true
		agents, problems = append(agents, agent), append(problems, more...)
	}
	slices.Reverse(agents)
	return agents, problems
}
