package decide

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Conditions matches the "if" rules of hooks against one call, which it analyses once.
type Conditions struct {
	judge                *judge
	analysed, unreadable bool
}

// NewConditions prepares a call. The result is not safe for concurrent use.
func NewConditions(policy *settings.Policy, call Call, machine Machine) *Conditions {
	return &Conditions{judge: newJudge(policy, call, machine)}
}

// Match answers Yes if the call plainly is what the rule names, as an allow rule would see it.
// It answers Maybe if only a deny rule would see it, or could not rule it out.
func (c *Conditions) Match(text string) (rule.Match, error) {
	j := c.judge
	source := &rule.Source{Root: j.project, Project: j.project, Home: j.home}
	wide, err := rule.Parse(text, rule.Ask, source, 0)
	switch {
	case err != nil:
		return rule.No, err
	case !j.namesTool(wide):
		// A hook expects the input of the tool that it names, so Read(.env) is not about cat.
		return rule.No, nil
	case wide.Specifier == "":
		return rule.Yes, nil
	}
	if !c.analysed {
		c.analysed, c.unreadable = true, j.analyze() != nil
	}
	if c.unreadable {
		return rule.Maybe, nil
	}
	narrow, _ := rule.Parse(text, rule.Allow, source, 0) // nil for what only a deny or an ask can say
	match := rule.No
	for _, e := range j.effects {
		match = match.Or(j.meets(wide, narrow, e))
	}
	return match, nil
}

func (j *judge) meets(wide, narrow *rule.Rule, e *effect.Effect) rule.Match {
	switch {
	case e.Kind == effect.Unknown && e.Gap.Hides == effect.Boundless:
		return rule.Maybe
	case j.tool.class == runsShell && !IsParameterRule(wide):
		if e.Kind == effect.Run && e.Origin.Via == nil && e.Doubt == "" && narrow != nil && len(narrow.Allows(j.runs[e.Index])) > 0 {
			return rule.Yes
		}
		return j.restricts(wide, e).And(rule.Maybe)
	case e.Path != nil && !IsParameterRule(wide):
		return j.meetsPath(wide, narrow, e.Path)
	}
	return j.restricts(wide, e)
}

func (j *judge) meetsPath(wide, narrow *rule.Rule, p *effect.Path) rule.Match {
	scope := rule.Scope{Real: j.files.Real}
	covers := func(r *rule.Rule) func(string) bool {
		area, ok := r.Area(scope, nil)
		return func(name string) bool { return ok && area.Covers(name, p.IsDir) }
	}
	plain := narrow != nil && p.Real != "" && len(j.effects) == 2 && !slices.ContainsFunc(p.Names(), func(name string) bool { return !covers(narrow)(name) })
	if plain {
		return rule.Yes
	}
	scope = j.scope()
	// The client matches a pattern such as *.ts outside the project too.
	if !strings.Contains(strings.TrimPrefix(wide.Specifier, "**/"), "/") {
		scope.Additional = append(scope.Additional, disk.Join(p.Name, ".."))
	}
	if slices.ContainsFunc(p.Names(), covers(wide)) {
		return rule.Maybe
	}
	return rule.No
}
