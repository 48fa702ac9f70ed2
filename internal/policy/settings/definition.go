package settings

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/policy/rule"
)

// Definition is an agent as it is written, in a file, in JSON or in Go.
type Definition struct {
	Name string
	// Tools is nil for an agent that has every tool, and empty for one that has none.
	// An entry here or in DisallowedTools may be a list with commas.
	Tools           []string
	DisallowedTools []string
	Mode            Mode
	// Memory adds Read, Write and Edit to Tools.
	Memory bool
	// MCPServers names the servers that the agent starts for itself. Their tools are added to Tools.
	MCPServers []string
}

// origin says where the parts of a definition were written.
type origin struct {
	position                            rule.Position
	toolsLine, disallowedLine, modeLine int
	// strayKeys are the keys of the limits that the client may not read.
	strayKeys []Key
}

// newAgent makes an agent from Go values. Path patterns among its tools start from places.
func newAgent(definition Definition, places Places) (*Agent, error) {
	if definition.Name == "" {
		return nil, errors.New("an agent needs a name")
	}
	places, err := places.Resolve()
	if err != nil {
		return nil, err
	}
	agent, problems := definition.agent(origin{position: rule.Position{File: "defined by the program"}}, places)
	if len(problems) > 0 {
		return nil, fmt.Errorf("agent %q: %s", definition.Name, problems[0].Message)
	}
	return agent, nil
}

// agent turns the definition into rules. A bad entry never gives the agent more than was meant.
func (d Definition) agent(from origin, places Places) (*Agent, []Problem) {
	agent := &Agent{Name: d.Name, Position: from.position, ToolsLine: from.toolsLine, Keys: from.strayKeys}
	for _, key := range from.strayKeys {
		agent.ModeMistyped = agent.ModeMistyped || key.Meant == modeKey
		agent.ToolsMistyped = agent.ToolsMistyped || key.Meant != modeKey
	}
	source := places.source(from.position.File, places.Project)
	var problems []Problem

	tools, parted := joinPatterns(splitEntries(d.Tools))
	for _, tool := range parted {
		message := fmt.Sprintf("a blank parts %.40q in tools from its pattern, so only Wicket narrows the tool", tool)
		problems = append(problems, problemAt(source.Name, from.toolsLine, message).as(BadAgentTool))
	}
	agent.LimitsTools = d.Tools != nil && !slices.Contains(tools, "*")
	if agent.LimitsTools {
		for _, text := range slices.Concat(tools, d.impliedTools()) {
			parsed, err := rule.Parse(text, rule.Allow, source, from.toolsLine)
			if err != nil {
				problems = append(problems, problemAt(source.Name, from.toolsLine, fmt.Sprintf("%.80q in tools names no tool: %v", text, err)).as(BadAgentTool))
				continue
			}
			agent.Tools = append(agent.Tools, parsed)
		}
	}
	for _, text := range disallowedEntries(d.DisallowedTools) {
		if text == "*" {
			problems = append(problems, problemAt(source.Name, from.disallowedLine, `"*" in disallowedTools removes nothing; list the agent's tools in tools`).as(BadAgentTool))
			continue
		}
		rules, slip, err := rule.Append(agent.Disallowed, text, rule.Deny, source, from.disallowedLine)
		agent.Disallowed, agent.ToolsMistyped = rules, agent.ToolsMistyped || slip != nil
		if err != nil {
			problems = append(problems, problemAt(source.Name, from.disallowedLine, fmt.Sprintf("%.80q in disallowedTools names no tool: %v", text, err)).as(BadAgentTool))
		}
	}
	if d.Mode != "" {
		mode, err := ParseMode(string(d.Mode))
		if err != nil {
			message := "permissionMode is ignored: " + err.Error()
			mode = meantMode(string(d.Mode))
			if mode != "" {
				agent.ModeMistyped, message = true, message+"; only Wicket takes it for "+string(mode)
			}
			problems = append(problems, problemAt(source.Name, from.modeLine, message).as(BadAgentMode))
		}
		agent.Mode, agent.ModeLine = mode, from.modeLine
	}
	return agent, problems
}

// joinPatterns reads "Bash (git *)" as one entry, and names the tools so written. Without a star the parentheses may hold a remark.
func joinPatterns(entries []string) (joined, parted []string) {
	var tool string
	for i, text := range entries {
		switch {
		case strings.HasPrefix(text, "("):
			joined = append(joined, tool+text)
		case i+1 < len(entries) && !strings.Contains(text, "(") && strings.HasPrefix(entries[i+1], "(") && strings.Contains(entries[i+1], "*"):
			tool, parted = text, append(parted, text)
		default:
			tool, joined = "", append(joined, text)
		}
	}
	return joined, parted
}

func (d Definition) impliedTools() []string {
	var tools []string
	if d.Memory {
		tools = []string{"Read", "Write", "Edit"}
	}
	for _, server := range d.MCPServers {
		tools = append(tools, "mcp__"+asName(server, '_')+"__*")
	}
	return tools
}

// asName replaces each character that the client does not keep in the name of a tool or a folder.
func asName(text string, replacement rune) string {
	return strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return r
		}
		return replacement
	}, text)
}

func isNameRune(r rune) bool {
	return r == '-' || r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// disallowedEntries is splitEntries, except that a broken specifier saves neither its tool nor the tools after it.
func disallowedEntries(entries []string) []string {
	var texts []string
	for _, text := range splitEntries(entries) {
		if _, err := rule.Parse(text, rule.Deny, &rule.Source{}, 0); err == nil {
			texts = append(texts, text)
			continue
		}
		for part := range strings.SplitSeq(text, ",") {
			tool, _, _ := strings.Cut(part, "(")
			texts = append(texts, strings.TrimSpace(tool))
		}
	}
	return texts
}

// splitEntries returns one rule's text for each pattern, so Bash(a, b) becomes Bash(a) and Bash(b).
func splitEntries(entries []string) []string {
	var texts []string
	for _, list := range entries {
		for _, entry := range rule.SplitList(list) {
			tool, rest, _ := strings.Cut(entry, "(")
			specifier, closed := strings.CutSuffix(rest, ")")
			patterns := splitPatterns(specifier)
			if !closed || len(patterns) == 0 {
				texts = append(texts, entry)
				continue
			}
			for _, pattern := range patterns {
				texts = append(texts, tool+"("+pattern+")")
			}
		}
	}
	return texts
}

// splitPatterns splits at the commas that are not within brackets or quotes.
func splitPatterns(specifier string) []string {
	var patterns []string
	var quote rune
	depth, start := 0, 0
	for i, char := range specifier + "," {
		switch {
		case i == len(specifier) || char == ',' && depth == 0 && quote == 0:
			if pattern := strings.TrimSpace(specifier[start:i]); pattern != "" {
				patterns = append(patterns, pattern)
			}
			start = i + 1
		case char == quote:
			quote = 0
		case quote != 0 || char == '"' || char == '\'':
			quote = cmp.Or(quote, char)
		case char == '(' || char == '{' || char == '[':
			depth++
		case char == ')' || char == '}' || char == ']':
			depth = max(depth-1, 0)
		}
	}
	return patterns
}
