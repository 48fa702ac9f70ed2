// Package narrow finds the narrowest allow rules that answer a call's questions.
package narrow

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// maxRules and maxRuleBytes keep an offer short enough to be read.
	maxRules     = 5
	maxRuleBytes = 300
)

// Rules returns rules under which the call is allowed: an exact command, one path, one host or one tool for each question.
// It returns none if no such rules will do, or if one would hold a secret or let the agent choose the code that runs.
func Rules(policy *settings.Policy, call decide.Call, machine decide.Machine) []string {
	var texts []string
	for {
		decision := decide.Decide(policy, call, machine)
		if decision.Verdict == decide.Allow {
			return texts
		}
		if decision.Basis != decide.NothingMatched || len(texts) == maxRules {
			return nil
		}
		text := RuleFor(policy.Places, FirstQuestion(decision))
		granted, err := policy.ParseGrant(text)
		if text == "" || err != nil || granted.GrantsAnyCode() || slices.Contains(texts, text) {
			return nil
		}
		texts, call.Granted = append(texts, text), append(slices.Clip(call.Granted), granted)
	}
}

// FirstQuestion returns the effect to find a rule for. It prefers a command, whose rule also covers its operands.
func FirstQuestion(decision decide.Decision) *effect.Effect {
	for _, finding := range decision.Findings {
		if finding.Verdict != decide.Allow && finding.Effect.Kind == effect.Run {
			return finding.Effect
		}
	}
	return decision.Deciding.Effect
}

// RuleFor returns the rule, for the project's settings, that names one effect and no more. It is "" if there is none.
func RuleFor(places settings.Places, e *effect.Effect) string {
	var text string
	switch e.Kind {
	case effect.Tool:
		// A bare rule for one of these would allow every skill or worktree.
		if e.Name != "Skill" && e.Name != "EnterWorktree" && !strings.ContainsAny(e.Name, "*(") {
			text = e.Name
		}
	case effect.Run:
		text = wrap("Bash", exactCommand(e.Command))
	case effect.Read:
		text = wrap("Read", exactPath(places, e.Path))
	case effect.Write, effect.Delete:
		text = wrap("Edit", exactPath(places, e.Path))
	case effect.Connect:
		if e.Parent == nil && !strings.Contains(e.Name, "*") {
			text = wrap("WebFetch", "domain:"+e.Name)
		}
	case effect.Unknown, effect.Send:
	}
	if len(text) > maxRuleBytes || !effect.Known(text) || text != effect.Printable(text) || len(secret.Find(text)) > 0 {
		return ""
	}
	return text
}

func wrap(tool, specifier string) string {
	if specifier == "" {
		return ""
	}
	return tool + "(" + specifier + ")"
}

func exactCommand(command *effect.Command) string {
	if len(command.Spellings) == 0 || RunsItsInput(command) {
		return ""
	}
	var words []string
	for _, word := range slices.MinFunc(command.Spellings, func(a, b []effect.Word) int { return len(a) - len(b) }) {
		quoted, err := syntax.Quote(word.Text, syntax.LangBash)
		if err != nil || !word.Known() || strings.Contains(word.Text, "*") {
			return ""
		}
		// Quote takes any "=" for an assignment.
		if quoted == "'"+word.Text+"'" && !strings.ContainsAny(word.Text, " \t;|&<>()$`\\\"?[]{}#~!") && word.Text != "" {
			quoted = word.Text
		}
		words = append(words, quoted)
	}
	return strings.Join(words, " ")
}

// RunsItsInput reports whether a command takes its code or its arguments from the standard input, which no rule spells out.
func RunsItsInput(command *effect.Command) bool {
	call := program.Parse(command.Argv)
	// The call's own input is a bare Hole.
	isFed := command.Input != "" && command.Input != effect.Hole || slices.ContainsFunc(command.Previous, func(link effect.Link) bool { return link.Operator == "|" })
	return isFed && !call.Known() || call.Traits.Has(program.FeedsInput) || slices.ContainsFunc(call.UsesOf(program.Script, program.Manifest), func(use *program.Use) bool {
		return use.Word.Text == "-" || strings.HasPrefix(use.Word.Text, "/dev/")
	})
}

func exactPath(places settings.Places, p *effect.Path) string {
	project, home := disk.Slash(places.Project), disk.Slash(places.Home)
	if p.Real == "" || strings.ContainsAny(p.Name, `*?[\{`) || disk.Contains(p.Real, home) || disk.Contains(p.Real, project) {
		return ""
	}
	if rest, ok := disk.Beneath(project, p.Name); ok {
		return "/" + rest
	}
	if rest, ok := disk.Beneath(home, p.Name); ok {
		return "~/" + rest
	}
	return "/" + p.Name
}
