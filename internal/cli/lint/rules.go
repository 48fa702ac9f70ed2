package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// ifUnmatched says, for each list, what follows from a rule that never matches.
var ifUnmatched = [...]string{rule.Deny: "it refuses nothing", rule.Ask: "it asks about nothing", rule.Allow: "it allows nothing"}

// quote prepares a user's text for a message. Secrets go first, since a cut could make one unrecognisable.
func quote(text string) string {
	const maxRunes = 100
	if runes := []rune(redact(text)); len(runes) > maxRunes {
		return string(runes[:maxRunes]) + "…"
	}
	return redact(text)
}

func describe(r *rule.Rule) string {
	return fmt.Sprintf("the %s rule %s", r.List, quote(r.Text))
}

func neverMatches(r *rule.Rule, why, fix string) *flaw {
	return &flaw{RuleNeverMatches, fmt.Sprintf("%s never matches, so %s: %s", describe(r), ifUnmatched[r.List], why), fix}
}

func needsWicket(r *rule.Rule, fix string) *flaw {
	return &flaw{RuleNeedsWicket, fmt.Sprintf("%s holds only under Wicket; in Claude Code alone %s", describe(r), ifUnmatched[r.List]), fix}
}

const installFix = "run 'wicket install', or 'wicket install --scope project' for the whole team"

// pattern is a rule apart from its list and place.
type pattern struct{ tool, specifier string }

// checkRule reports a rule's secret and its first other flaw. Beside holds the rules of its list.
func (l *linter) checkRule(r *rule.Rule, beside map[pattern]bool) {
	if r.IsCorrected {
		return
	}
	l.checkSecret(r.Text, r.List, r.Position())
	found := slipFlaw(r)
	if found == nil {
		found = l.matchingFlaw(r, beside)
	}
	if found == nil && r.List == rule.Allow {
		found = l.allowFlaw(r)
	}
	if found != nil {
		l.add(r.Position(), *found)
	}
}

func (l *linter) checkSecret(text string, list rule.List, position rule.Position) {
	if redact(text) != text {
		l.add(position, flaw{
			SecretInRule, fmt.Sprintf("the %s rule %s holds what looks like a secret, which anybody who has the file can read", list, quote(text)),
			"remove the rule, and replace the secret if the file was ever shared",
		})
	}
}

func (l *linter) checkMalformed(entry settings.MalformedRule) {
	l.checkSecret(entry.Text, entry.List, entry.Position)
	if entry.Slip != nil {
		message := fmt.Sprintf("Claude Code skips the %s rule %s, and only Wicket holds it as meant: %s", entry.List, quote(entry.Text), entry.Slip.Cause)
		l.add(entry.Position, flaw{RuleMalformed, message, slipFix(entry.Slip)})
		return
	}
	fix := "write Tool or Tool(specifier), as in Bash(npm test *)"
	switch tool, _, _ := strings.Cut(entry.Text, ":"); {
	case decide.IsTool(rule.CanonicalTool(tool)):
		fix = colonFix(entry.Text)
	case strings.Contains(entry.Text, "*") && !strings.ContainsAny(entry.Text, " ("):
		fix = "name each tool, or each MCP server as in mcp__github"
	}
	message := fmt.Sprintf("the %s rule %s is skipped, so %s: %s", entry.List, quote(entry.Text), ifUnmatched[entry.List], quote(entry.Cause.Error()))
	l.add(entry.Position, flaw{RuleMalformed, message, fix})
}

// slipFlaw is about a mistyped rule that parses.
func slipFlaw(r *rule.Rule) *flaw {
	if r.Slip != nil {
		message := fmt.Sprintf("%s misses what it means in Claude Code, and only Wicket holds it as meant: %s", describe(r), r.Slip.Cause)
		return &flaw{RuleNeverMatches, message, slipFix(r.Slip)}
	}
	// The client saves an approved command as it was, with whatever its messages and scripts hold.
	if r.List != rule.Allow || r.IsCommand() && strings.ContainsAny(strings.Trim(r.Specifier, `"'`), "\"'\n") {
		return nil
	}
	if slip := rule.FindSlip(r.Text); slip != nil {
		return &flaw{RuleNeverMatches, fmt.Sprintf("%s does not allow what it means: %s", describe(r), slip.Cause), slipFix(slip)}
	}
	return nil
}

func slipFix(slip *rule.Slip) string {
	if len(slip.Meant) == 1 {
		return "write " + quote(slip.Meant[0])
	}
	return "write these rules, each as an entry of its own: " + quote(strings.Join(slip.Meant, ", "))
}

func (l *linter) allowFlaw(r *rule.Rule) *flaw {
	if other := l.restrictions.shadowing(r); other != nil {
		return &flaw{
			AllowShadowed, fmt.Sprintf("%s never takes effect: %s (%s) covers all of it, and wins", describe(r), describe(other), other.Position()),
			fmt.Sprintf("remove it, or narrow the %s rule", other.List),
		}
	}
	if r.GrantsAnyCode() {
		return &flaw{
			AllowAnyCode, describe(r) + " lets the agent run any code unasked, and no deny rule can see all that code does",
			"name the commands or scripts that you mean, as in Bash(python -m pytest *)",
		}
	}
	return nil
}

// matchingFlaw finds why a rule matches nothing, or not what was meant.
func (l *linter) matchingFlaw(r *rule.Rule, beside map[pattern]bool) *flaw {
	if why, fix := toolNameFlaw(r.Tool, r.List != rule.Allow); why != "" {
		return neverMatches(r, why, fix)
	}
	field, value, _ := strings.Cut(r.Specifier, ":")
	switch {
	case r.Specifier == "" || decide.IsParameterRule(r):
		return nil
	case rule.IsMCP(r.Tool):
		return neverMatches(r, "an MCP rule takes no specifier, except name:value in a deny or ask", "write "+quote(r.Tool))
	case field == decide.SubjectField(r.Tool) && r.Tool != "WebFetch" && value != "" && r.Specifier != "command:*":
		return neverMatches(r, "a rule cannot name the field "+field, "write "+quote(r.Tool+"("+strings.TrimSpace(value)+")"))
	}
	switch r.Tool {
	case "Bash":
		return l.commandFlaw(r)
	case "Read", "Edit":
		return pathFlaw(r)
	case "Write", "MultiEdit", "NotebookEdit":
		return borrowedPathFlaw(r, "Edit", beside)
	case "Glob", "Grep", "LSP":
		return borrowedPathFlaw(r, "Read", beside)
	case "WebFetch":
		return domainFlaw(r)
	case "Agent", "Skill":
		return l.nameFlaw(r)
	case "PowerShell", "Monitor":
		return nil
	}
	if decide.IsTool(r.Tool) {
		return neverMatches(r, r.Tool+" takes no specifier", "write "+r.Tool)
	}
	return nil
}

func (l *linter) nameFlaw(r *rule.Rule) *flaw {
	switch {
	case r.List == rule.Allow:
		return nil
	case r.Tool == "Agent" && strings.Contains(r.Specifier, "*"):
		return neverMatches(r, "an agent's name takes no wildcard", "write a rule for each agent")
	case r.List == rule.Ask && !l.hasWicket:
		return needsWicket(r, installFix)
	}
	return nil
}

func (l *linter) commandFlaw(r *rule.Rule) *flaw {
	first, rest, _ := strings.Cut(r.Specifier, " ")
	if name, hasColon := strings.CutSuffix(first, ":*"); hasColon && rest != "" && !strings.ContainsAny(name, "*=") {
		return neverMatches(r, ":* is a wildcard only at the end", "write "+quote("Bash("+name+" * "+rest+")"))
	}
	if r.List == rule.Allow || !r.IsExact() || !needsOperands(r.Specifier) {
		return nil
	}
	wide, err := rule.Parse("Bash("+r.Specifier+" *)", rule.Allow, r.Source, r.Line)
	if err != nil {
		return nil
	}
	if other := l.restrictions.shadowing(wide); other != nil && (other.List == rule.Deny || r.List == rule.Ask) {
		return nil
	}
	message := fmt.Sprintf("%s has no *, so it matches %s only with no subcommand or operand", describe(r), quote(r.Specifier))
	return &flaw{RuleTooNarrow, message, "write " + quote(wide.Text)}
}

// idleAlone lists programs that do nothing without an operand, beside those that the table gives subcommands.
const idleAlone = "rm rmdir mv cp dd shred chmod chown kill killall pkill sudo doas curl wget ssh scp rsync nc eval " +
	"aws az gcloud kubectl helm terraform systemctl"

// needsOperands reports whether a command of at most a name and options lacks what it would act on.
func needsOperands(command string) bool {
	words := strings.Fields(command)
	if slices.ContainsFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") }) {
		return false
	}
	return len(words) == 1 && len(program.Lookup(words[0]).Sub) > 0 || effect.InList(idleAlone, words[0])
}

func domainFlaw(r *rule.Rule) *flaw {
	written, isDomain := strings.CutPrefix(r.Specifier, "domain:")
	host := strings.TrimSpace(strings.TrimPrefix(written, "url:"))
	if _, rest, hasScheme := strings.Cut(host, "://"); hasScheme {
		host = rest
	}
	host, _, _ = strings.Cut(host, "/")
	host = host[strings.LastIndexByte(host, '@')+1:]
	// An IPv6 address has several colons of its own.
	if strings.Count(host, ":") == 1 || strings.Contains(host, "]:") {
		host = host[:strings.LastIndexByte(host, ':')]
	}
	fix := "write " + quote("WebFetch(domain:"+host+")")
	switch {
	case host == "" || strings.ContainsAny(host, " ,"):
		return neverMatches(r, "it must name one host", "write a rule for each host, as in WebFetch(domain:go.dev)")
	case !isDomain:
		return neverMatches(r, "it lacks domain:", fix)
	case host != written:
		return neverMatches(r, "a domain has no scheme, port, path or blank", fix)
	}
	return nil
}

// Accepts reports whether an allow rule could join the policy without a finding.
func Accepts(policy *settings.Policy, allow *rule.Rule) bool {
	l := linter{restrictions: newRestrictions(policy.Deny, policy.Ask)}
	l.checkRule(allow, nil)
	return len(l.findings) == 0
}
