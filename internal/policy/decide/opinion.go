package decide

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Opinion is what the PreToolUse hooks answered.
type Opinion struct {
	Verdict Verdict
	// Why names the hook, and gives its reason.
	Why string
}

// hookRestriction weighs a hook's deny or ask against what restricts the tool anyway. Of two asks, the other is harder to clear.
func (j *judge) hookRestriction(other *Finding) *Finding {
	hook := j.call.Hook
	if hook == nil || hook.Verdict == Allow || other != nil && !hook.Verdict.IsStricterThan(other.Verdict) {
		return other
	}
	return &Finding{Verdict: hook.Verdict, Basis: Hook, Why: hook.Why}
}

// clearedByHook lets a hook's allow stand in for an allow rule. In plan mode it counts only for the tools that look.
func (a *approver) clearedByHook(finding Finding) Finding {
	class := a.tool.class
	looks := class == readsFile || class == searchesFiles || class == fetches
	if hook := a.call.Hook; hook == nil || hook.Verdict != Allow || finding.Basis != NothingMatched || class == interactive || a.mode == settings.Plan && !looks {
		return finding
	}
	return allowed(Hook, a.call.Hook.Why)
}

// isReviewable reports whether auto mode's reviewer may answer every question of a decision. The earliest basis decides, so one look is enough.
func (j *judge) isReviewable(d Decision) bool {
	return d.Verdict == Ask && d.Mode == settings.Auto && j.tool.class != interactive && (d.Deciding.Basis == NothingMatched || d.Deciding.Basis == Protected)
}

// NeedsPerson reports whether a rule or a guard asks, so that no hook may answer in a person's place.
func (d Decision) NeedsPerson() bool {
	return slices.ContainsFunc(d.Findings, func(f Finding) bool {
		return f.Verdict != Allow && (f.Basis == Rule || f.Basis == Guard || f.Basis == Gate)
	})
}

// Answered returns the decision after a hook, a reviewer or a person has answered its questions.
func (d Decision) Answered(verdict Verdict, basis Basis, reason string) Decision {
	d.Verdict, d.Basis, d.Reason, d.Fix, d.Reviewable = verdict, basis, effect.Printable(reason), "", false
	return d
}

// StillStandsIn reports whether the command that a rule held back can still be seen in a rewritten input,
// as "git push" can in "wrapper -- git push".
func (d Decision) StillStandsIn(rewritten Call) bool {
	command, _ := rewritten.Input.Scalar("command")
	return slices.ContainsFunc(d.Findings, func(f Finding) bool {
		return f.Basis == Rule && f.Rule.List != rule.Allow && f.Effect.Kind == effect.Run &&
			(f.Rule.StandsIn(command, nil) || strings.Contains(command, f.Effect.Origin.Text))
	})
}
