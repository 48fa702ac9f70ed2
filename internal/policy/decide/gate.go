package decide

import (
	"slices"

	"github.com/wicket/wicket/internal/analysis/send"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

const awayFix = "The owner is away. Go on with other work, and say in your final message what is still to be done."

// findSends adds a Send effect for each effect that reaches people or moves money.
func (j *judge) findSends() {
	search := sendSearch{judge: j, finder: send.Finder{Hosts: j.policy.SendGate.Hosts, MayWrite: j.call.MayWrite}}
	areas := j.place(j.policy.SendGate.Rules)
	var latest *effect.Effect
	for _, e := range j.effects[:len(j.effects):len(j.effects)] {
		found, ok := search.effect(e)
		// In python manage.py shell, the interpreter and its script are two effects of one text.
		if ok && latest != nil && latest.Parent == e.Parent && latest.Origin == e.Origin && latest.Sending.What == found.What {
			continue
		}
		if r := j.sendRule(e, areas); (!ok || found.Unknown) && r != nil {
			found, ok = send.Send{What: "falls under the send rule " + r.Text + " (" + r.Position().String() + ")"}, true
		}
		if !ok {
			continue
		}
		latest = &effect.Effect{Kind: effect.Send, Index: len(j.effects), Origin: e.Origin, Parent: e, Sending: &found}
		if e.Kind == effect.Tool && j.tool.class != runsShell {
			latest.Origin = effect.Origin{}
		}
		j.effects = append(j.effects, latest)
	}
}

// sendRule returns the first of the user's own send rules that matches an effect, or may.
func (j *judge) sendRule(e *effect.Effect, areas []rule.Area) *rule.Rule {
	if e.Path != nil {
		return covering(about(e.Kind, areas), e.Path)
	}
	for _, r := range j.policy.SendGate.Rules {
		if j.restricts(r, e) != rule.No {
			return r
		}
	}
	return nil
}

// gate judges a Send effect. It holds in every mode.
func (j *judge) gate(e *effect.Effect) *Finding {
	gate := j.policy.SendGate
	switch exempt := j.exemption(e); {
	case exempt != nil:
		return &Finding{Verdict: Allow, Basis: Included, Why: "it is exempt from the send gate by " + exempt.Text + " (" + exempt.Position().String() + ")"}
	case j.call.Away:
		return &Finding{Verdict: Deny, Basis: Gate, Why: "away mode refuses every send", Fix: awayFix}
	case j.call.Approved:
		return &Finding{Verdict: Allow, Basis: Included, Why: "a person has approved this call"}
	case gate.NeedsCode:
		return &Finding{
			Verdict: Deny, Basis: Gate, Why: "the send gate needs a typed approval (" + gate.Enabled.String() + ")",
			Fix: "The owner must approve it with 'wicket approve', in a terminal of their own.",
		}
	}
	why := "the send gate asks a person (" + gate.Enabled.String() + ")"
	if e.Sending.Unknown {
		why += ", who can settle the tool for good with 'wicket exempt'"
	}
	return &Finding{Verdict: Ask, Basis: Gate, Why: why}
}

// exemption returns the exempt rule that names the tool, the host, the command or a command that starts it.
func (j *judge) exemption(e *effect.Effect) *rule.Rule {
	for _, r := range j.policy.SendGate.Exempt {
		isWhole := r.Specifier == "" || r.Specifier == settings.UnlessSending && e.Sending.Unknown
		if isWhole && j.asClientSpells(r).NamesTool(j.call.Tool) || r.Tool == "WebFetch" && j.reachesOnly(r, e.Parent) {
			return r
		}
		for command := e.Parent; command != nil && !isWritten(e.Origin.Via, command.Origin.Via); command = command.Parent {
			if command.Kind == effect.Run && len(r.Allows(j.runs[command.Index])) > 0 && !slices.ContainsFunc(command.Command.Code, isFresh) {
				return r
			}
		}
	}
	return nil
}

// reachesOnly reports whether a command or tool connects to hosts that the rule names, and to no other.
func (j *judge) reachesOnly(r *rule.Rule, sender *effect.Effect) bool {
	connects := false
	for _, e := range j.effects {
		if e.Kind != effect.Connect || e.Parent != sender && !j.fetches() {
			continue
		}
		connects = true
		if !effect.Known(e.Name) || !r.MatchesHost(e.Name) {
			return false
		}
	}
	return connects
}

func isFresh(code effect.Code) bool { return code.Written }

// Sends lists the findings of the send gate that wait for a person.
func (d Decision) Sends() []*Finding {
	if !d.Sending {
		return nil
	}
	return slices.DeleteFunc(d.Shown(), func(f *Finding) bool { return f.Basis != Gate })
}
