package decide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

func (j *judge) rules(list rule.List) []*rule.Rule {
	return [...][]*rule.Rule{rule.Deny: j.policy.Deny, rule.Ask: j.policy.Ask, rule.Allow: j.allow}[list]
}

// matchList returns the finding of the first deny or ask rule that matches an effect,
// or else of the first that may. It returns nil if none does.
func (j *judge) matchList(list rule.List, e *effect.Effect) *Finding {
	if len(j.rules(list)) == 0 {
		return nil
	}
	if e.Path != nil {
		return j.matchPath(list, e)
	}
	var maybe *Finding
	run, isShellTool := j.runOf(e), e.Kind == effect.Tool && j.tool.class == runsShell
	for _, r := range j.rules(list) {
		if run != nil && !r.MayName(run) || isShellTool && r.IsOnlyAboutCommands() {
			continue
		}
		switch match := j.restricts(r, e); {
		case match == rule.Yes && e.Doubt == "":
			return matched(r)
		case match != rule.No && maybe == nil:
			maybe = mayMatch(r, doubtAbout(e))
		}
	}
	if maybe == nil && e.Kind == effect.Unknown && e.Gap.Hides == effect.Commands {
		return j.hiddenPath(list, e)
	}
	if maybe == nil {
		return cmp.Or(j.matchSameAct(list, e), j.matchNamedHost(list, e))
	}
	return maybe
}

// runOf returns nil for an effect that is no Run.
func (j *judge) runOf(e *effect.Effect) *rule.Run {
	if e.Kind != effect.Run {
		return nil
	}
	return j.runs[e.Index]
}

func matched(r *rule.Rule) *Finding {
	if r.List == rule.Deny {
		return &Finding{Verdict: Deny, Basis: Rule, Rule: r}
	}
	return &Finding{Verdict: Ask, Basis: Rule, Rule: r}
}

func mayMatch(r *rule.Rule, why string) *Finding {
	return &Finding{Verdict: Ask, Basis: Guard, Rule: r, Why: why + ", so it may match the"}
}

func doubtAbout(e *effect.Effect) string {
	switch {
	case e.Doubt != "":
		return e.Doubt
	case e.Kind == effect.Unknown:
		return e.Gap.Why
	case e.Kind == effect.Run && effect.Known(effect.Join(e.Command.Argv, "")):
		return "the command can be read in more than one way"
	case e.Kind == effect.Tool:
		return "the text is not analysed"
	}
	return "a part of it is only known at run time"
}

func (j *judge) restricts(r *rule.Rule, e *effect.Effect) rule.Match {
	switch e.Kind {
	case effect.Tool:
		return j.restrictsTool(r, e)
	case effect.Run:
		match := r.Restricts(j.runOf(e))
		if match == rule.Maybe && !j.standsInScript(r, e, e.Command.Argv) {
			return rule.No
		}
		return match
	case effect.Unknown:
		if e.Gap.Hides == effect.Commands && r.IsCommand() && j.standsInScript(r, e, nil) {
			return rule.Maybe
		}
	case effect.Connect:
		if j.restrictsHost(r, e.Name) {
			return rule.Yes
		}
		if j.fetches() && !effect.Known(e.Name) && isHostRule(r) {
			return rule.Maybe
		}
	case effect.Read, effect.Write, effect.Delete, effect.Send:
	}
	return rule.No
}

// standsInScript is false for what is computed inside a script on disk that shows no sign of the rule's words.
func (j *judge) standsInScript(r *rule.Rule, e *effect.Effect, known []effect.Word) bool {
	script := e.Origin.StoredScript()
	return script == "" || r.StandsIn("", known) || j.showsSign(script, r, func() bool { return r.StandsIn(script, nil) })
}

// scriptSigns remembers which rules a script on disk shows signs of, since many of its lines may ask.
type scriptSigns struct {
	script string
	byRule map[*rule.Rule]bool
}

func (j *judge) showsSign(script string, r *rule.Rule, search func() bool) bool {
	// A map would hash the whole script each time, where comparing it with itself costs nothing.
	i := slices.IndexFunc(j.signs, func(s scriptSigns) bool { return s.script == script })
	if i < 0 {
		const remembered = 16
		j.signs = append(j.signs[max(len(j.signs)-remembered, 0):], scriptSigns{script: script, byRule: map[*rule.Rule]bool{}})
		i = len(j.signs) - 1
	}
	shows, isKnown := j.signs[i].byRule[r]
	if !isKnown {
		shows = search()
		j.signs[i].byRule[r] = shows
	}
	return shows
}

// hiddenPath treats commands that cannot be read as a maybe for path rules too.
func (j *judge) hiddenPath(list rule.List, e *effect.Effect) *Finding {
	script := e.Origin.StoredScript()
	for _, area := range j.areas(list) {
		holdsLandmark := func() bool {
			landmark := area.Landmark()
			return len(landmark) > 1 && strings.Contains(disk.Fold(script), landmark)
		}
		if script == "" || j.showsSign(script, area.Rule, holdsLandmark) {
			return mayMatch(area.Rule, e.Gap.Why)
		}
	}
	return nil
}

func (j *judge) restrictsTool(r *rule.Rule, e *effect.Effect) rule.Match {
	class := j.tool.class
	var yes bool
	switch {
	case r.Tool == "Bash" && class == runsShell && (r.Specifier == "" || r.RestrictsText(e.Origin.Text)) && j.call.Input.Has("command"):
		yes = true
	case r.Tool == "Read" && r.Specifier == "" && r.List == rule.Deny && class == editsFile:
		yes = true
	case !j.namesTool(r):
	case r.Specifier == "":
		yes = true
	case IsParameterRule(r):
		yes = j.hasParameter(r)
	case class == runsPowerShell:
		return r.RestrictsPowerShell(e.Origin.Text)
	default:
		yes = j.namesSubject(r)
	}
	if yes {
		return rule.Yes
	}
	return rule.No
}

// namesSubject reports whether an Agent or Skill rule names the agent or skill of the call.
func (j *judge) namesSubject(r *rule.Rule) bool {
	switch j.call.Tool {
	case "Agent":
		agentType, _ := j.call.Input.Scalar("subagent_type")
		return r.MatchesAgent(cmp.Or(agentType, "general-purpose"))
	case "Skill":
		skill, _ := j.call.Input.Scalar("skill")
		args, _ := j.call.Input.Scalar("args")
		return r.MatchesSkill(skill, args)
	}
	return false
}

// matchSameAct finds a rule about another command that does what this one does. A rule that names only a program is about that program.
func (j *judge) matchSameAct(list rule.List, e *effect.Effect) *Finding {
	if e.Kind != effect.Run || len(e.Command.Argv) == 0 || e.Command.Nature == effect.ReadOnly {
		return nil
	}
	command := e.Command
	acts := program.SameActs(command.Argv, func(name string) bool { return j.exists(disk.Join(command.Dir, name)) })
	if others, spelled := program.AsOptions(command.Env, command.Argv); len(others) < len(command.Env) {
		acts = append(acts, spelled)
	}
	for _, argv := range acts {
		other := &effect.Command{Argv: argv, Dir: command.Dir, Previous: command.Previous}
		run := rule.NewRun(&effect.Effect{Kind: effect.Run, Command: other, Origin: effect.Origin{Text: other.String()}})
		for _, r := range j.rules(list) {
			if match := r.Restricts(run); match != rule.No && r.NamesAct() && (match == rule.Yes || effect.Known(effect.Join(argv, ""))) {
				return mayMatch(r, "it does what `"+Shorten(other.String())+"` does")
			}
		}
	}
	return nil
}
