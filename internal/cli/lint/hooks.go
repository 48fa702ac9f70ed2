package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// toolEvents are the events whose matcher is compared with a tool's name.
var toolEvents = []string{"PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied"}

func (l *linter) checkHook(hook settings.Hook) {
	if !slices.Contains(toolEvents, hook.Event) || hook.Matcher == "*" {
		return
	}
	report := func(part, why, fix string) {
		message := fmt.Sprintf("the %s hook never runs for %q: %s", hook.Event, quote(part), why)
		l.add(rule.Position{File: hook.Position.File, Line: hook.MatcherLine}, flaw{HookNeverRuns, message, fix})
	}
	isSeparator := func(r rune) bool { return r == '|' || r == ',' }
	if strings.ContainsFunc(hook.Matcher, func(r rune) bool { return !isNameRune(r) && !isSeparator(r) && r != ' ' }) {
		if why, fix := expressionFlaw(hook.Matcher); why != "" {
			report(hook.Matcher, why, fix)
		}
		return
	}
	for name := range strings.FieldsFuncSeq(hook.Matcher, isSeparator) {
		switch name = strings.TrimSpace(name); {
		case name == "":
		case rule.IsMCP(name) && strings.Count(strings.TrimSuffix(name, "__"), "__") < 2:
			report(name, "a plain matcher must be a tool's whole name", "write "+quote(strings.TrimSuffix(name, "__")+"__.*"))
		case strings.Contains(name, " "):
			report(name, "a matcher sees only the tool's name", `put | between names, and a rule such as Bash(git *) in the handler's "if"`)
		default:
			if why, fix := toolNameFlaw(name, false); why != "" {
				report(name, why, fix)
			}
		}
	}
}

// expressionFlaw finds a rule or a glob in the place of a regular expression.
// Any other expression may match an MCP tool, or use syntax that only JavaScript has.
func expressionFlaw(matcher string) (why, fix string) {
	const inIf = `match the tool, and put a rule such as Bash(git commit *) or Edit(*.py) in the handler's "if"`
	if matcher[0] == '*' {
		return "it is no regular expression", inIf
	}
	tool := matcher[:max(strings.IndexAny(matcher, "(:"), 0)]
	if !decide.IsTool(rule.CanonicalTool(tool)) {
		return "", ""
	}
	expression, err := regexp.Compile(matcher)
	if err == nil && (slices.ContainsFunc(decide.ToolNames(), expression.MatchString) || strings.Contains(matcher, "|mcp_")) || strings.Contains(matcher, "(?") {
		return "", ""
	}
	return "a matcher sees only the tool's name", inIf
}
