package lint

import (
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
)

// otherToolNames are valid in a rule, or were once, though no call has them. A leftover does no harm.
var otherToolNames = []string{"Cd", "LS", "NotebookRead", "TodoRead", "BashOutput", "KillBash", "KillShell", "Task"}

// toolNameFlaw says why a name or pattern fits no tool, or returns "". A name that only looks like
// a tool's may be a newer client's or a harness's, so it counts only where protection depends on it.
func toolNameFlaw(name string, protects bool) (why, fix string) {
	before, _, hasColon := strings.Cut(name, ":")
	isForeign := func(r rune) bool { return !isNameRune(r) && r != '*' }
	switch {
	case decide.IsTool(name) || slices.Contains(otherToolNames, name):
		return "", ""
	case hasColon && decide.IsTool(rule.CanonicalTool(before)):
		return "there is no tool of that name", colonFix(name)
	case rule.IsMCP(name) && strings.ContainsFunc(name, isForeign):
		return "the name of an MCP tool has only letters, digits, _ and -", "write _ for any other character, and a plain * as the wildcard"
	case rule.IsMCP(name):
		return "", ""
	case strings.HasPrefix(strings.ToLower(name), "mcp_"), strings.HasPrefix(name, "mcp:"):
		return "the name of an MCP tool starts with mcp__", "write mcp__SERVER or mcp__SERVER__TOOL"
	}
	if meant := effect.Nearest(name, decide.ToolNames()); meant != "" && !strings.Contains(name, "*") {
		return "the tool is called " + meant, "replace " + quote(name) + " with " + meant
	}
	mayExist := strings.ContainsAny(name, "_*") || !protects && unicode.IsUpper(rune(name[0]))
	if mayExist && !strings.ContainsFunc(name, isForeign) {
		return "", ""
	}
	return "Wicket knows no tool of that name", "name a tool, as in Bash(npm test *) for a command or Read(.env) for a file"
}

// colonFix is the fix for a rule of the form Tool:pattern.
func colonFix(text string) string {
	tool, pattern, _ := strings.Cut(text, ":")
	if pattern == "*" || pattern == ".*" {
		return "write " + tool + ", if you mean every use of it"
	}
	return "put the pattern in parentheses, with a plain * as the wildcard, as in Bash(git push *) or Read(.env*)"
}

func isNameRune(r rune) bool {
	return r == '_' || r == '-' || r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}
