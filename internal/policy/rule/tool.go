package rule

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

const mcpPrefix = "mcp__"

// CanonicalTool returns today's name for a tool that once had another.
func CanonicalTool(name string) string {
	switch name {
	case "Task":
		return "Agent"
	case "KillShell":
		return "TaskStop"
	}
	return name
}

// IsMCP reports whether name is that of an MCP server or tool.
func IsMCP(name string) bool { return strings.HasPrefix(name, mcpPrefix) }

// namesOneServer reports whether a tool pattern spells out its MCP server.
func namesOneServer(pattern string) bool {
	literal, _, _ := strings.Cut(pattern, "*")
	rest, isMCP := strings.CutPrefix(literal, mcpPrefix)
	return isMCP && strings.Index(rest, "__") > 0
}

// NamesTool reports whether the rule is about the tool, whatever its specifier.
func (r *Rule) NamesTool(name string) bool {
	if r.Tool == name {
		return true
	}
	// Every rule is asked at each call, and most differ at once.
	if name != "" && r.Tool != "" && r.Tool[0] != name[0] && r.Tool[0] != '*' {
		return false
	}
	if strings.Contains(r.Tool, "*") {
		return wildcard(r.Tool, name) || IsMCP(r.Tool) && r.List != Allow && wildcard(r.Tool+"__*", name)
	}
	if !IsMCP(r.Tool) {
		return false
	}
	tool, onServer := strings.CutPrefix(name, r.Tool+"__")
	// With "__" in a server's name, an allow for one server or tool could name another server.
	return onServer && (r.List != Allow || strings.Count(r.Tool, "__") == 1 && !strings.Contains(tool, "__"))
}

// Parameter splits a specifier of the form name:value. Only deny and ask rules can have one.
func (r *Rule) Parameter() (name, value string, ok bool) {
	if r.List == Allow {
		return "", "", false
	}
	name, value, ok = strings.Cut(r.Specifier, ":")
	return strings.TrimSpace(name), strings.TrimSpace(value), ok
}

// MatchesParameter reports whether the rule's name:value holds for a value as the call sent it.
func (r *Rule) MatchesParameter(sent string) bool {
	_, value, ok := r.Parameter()
	return ok && wildcard(value, sent)
}

// MatchesAgent reports whether an Agent rule names the agent type.
func (r *Rule) MatchesAgent(agentType string) bool {
	for name := range strings.SplitSeq(r.Specifier, ",") {
		name = strings.TrimSpace(name)
		if name == agentType || r.List != Allow && strings.EqualFold(name, agentType) {
			return true
		}
	}
	return false
}

// MatchesSkill reports whether a Skill rule names the skill with these arguments.
func (r *Rule) MatchesSkill(skill, args string) bool {
	skill = strings.TrimPrefix(skill, "/")
	pattern := strings.TrimPrefix(r.Specifier, "/")
	if name, open := cutOpenEnd(pattern); open && wildcard(name, skill) {
		return true
	}
	return wildcard(pattern, skill) || wildcard(pattern, skill+" "+args)
}

// RestrictsPowerShell matches a deny or ask rule against PowerShell text, which Wicket does not parse.
// Text that only holds the rule's first word is a maybe.
func (r *Rule) RestrictsPowerShell(command string) Match {
	pattern, open := cutOpenEnd(strings.ToLower(r.Specifier))
	command = strings.ToLower(command)
	for part := range strings.FieldsFuncSeq(command, func(c rune) bool { return strings.ContainsRune("|;&\n", c) }) {
		part = singleBlanks(part)
		if wildcard(pattern, part) || open && wildcard(pattern+" *", part) {
			return Yes
		}
	}
	first, _, _ := strings.Cut(pattern, " ")
	return maybeIf(hasWord(command, strings.Trim(first, "*")))
}

// cutOpenEnd removes a final " *" or ":*".
func cutOpenEnd(pattern string) (string, bool) {
	if start, open := strings.CutSuffix(pattern, ":*"); open {
		return start, true
	}
	return strings.CutSuffix(pattern, " *")
}

// MatchesHost reports whether a WebFetch rule covers the host, which has no port.
func (r *Rule) MatchesHost(host string) bool {
	pattern, isDomain := strings.CutPrefix(r.Specifier, "domain:")
	if !isDomain || pattern == "*" {
		return isDomain
	}
	pattern, subdomains := strings.CutPrefix(strings.Trim(pattern, "[]"), "*.")
	want, have := hostLabels(pattern), hostLabels(host)
	if subdomains {
		if len(have) <= len(want) {
			return false
		}
		have = have[len(have)-len(want):]
	}
	return slices.EqualFunc(want, have, wildcard)
}

func hostLabels(host string) []string {
	return strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
}

// wildcard reports whether text matches pattern, in which * is any text.
func wildcard(pattern, text string) bool { return effect.MatchStars(pattern, text, "*") }
