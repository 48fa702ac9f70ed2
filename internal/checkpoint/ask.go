package checkpoint

import (
	"context"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/narrow"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Question is a call that needs a person.
type Question struct {
	Call     decide.Call
	Decision decide.Decision
	// Rules would allow the call from now on. Without any, it can be allowed only once.
	Rules []string
}

// IsGrave reports whether a yes must take more than one key.
func (q Question) IsGrave() bool { return q.Decision.Critical || q.Decision.Sending }

// Choice is what a person chose. The zero value refuses.
type Choice uint8

// The choices.
const (
	No Choice = iota
	Once
	ThisRun
	Always
)

// Answer is a person's answer. Message is for the model, with a No.
type Answer struct {
	Choice  Choice
	Message string
}

// Ask puts a question to a person.
type Ask func(context.Context, Question) (Answer, error)

// askPerson settles a question. Time passes while it waits for its turn and for the answer, so the call is judged again after each wait.
func (s *Session) askPerson(ctx context.Context, o *Outcome, replacesReviewer bool) {
	if s.ask == nil {
		o.Decision = o.Answered(decide.Deny, o.Basis, o.Reason+"; there is nobody to ask")
		return
	}
	hasWaited := s.waiting.Add(1) > 1 || len(o.Reports) > 0
	defer s.waiting.Add(-1)
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return
	}
	defer func() {
		if problem := recover(); problem != nil {
			o.fail(fmt.Errorf("the person could not be asked: %v", problem))
		}
	}()
	var approved []string
	for ctx.Err() == nil {
		if hasWaited {
			s.update(&o.Call)
			if !s.pipeline.prepare(o) {
				return
			}
			s.pipeline.decide(o)
		}
		open := questionsOf(o.Decision)
		if approved != nil && o.Verdict != decide.Deny && !slices.ContainsFunc(open, func(q string) bool { return !slices.Contains(approved, q) }) {
			o.Decision = o.Answered(decide.Allow, decide.Person, "a person allowed it")
		}
		if o.Verdict != decide.Ask {
			return
		}
		if replacesReviewer && o.Reviewable {
			o.Reason += "; the reviewer has refused too many calls, so a person decides"
		}
		if !s.putQuestion(ctx, o) {
			return
		}
		approved, hasWaited = open, true
	}
}

func questionsOf(decision decide.Decision) (questions []string) {
	for _, finding := range decision.Findings {
		if finding.Verdict != decide.Allow {
			questions = append(questions, fmt.Sprint(finding.Effect.Kind, finding.Basis, finding.Effect.Subject()))
		}
	}
	return questions
}

// putQuestion reports whether the person said yes. If not, the outcome says why.
func (s *Session) putQuestion(ctx context.Context, o *Outcome) bool {
	policy := o.Policy
	rules := narrow.Rules(policy, o.Call.Call, s.pipeline.Machine)
	answer, err := s.ask(ctx, Question{Call: o.Call.Call, Decision: o.Decision, Rules: slices.Clone(rules)})
	switch {
	case err != nil:
		o.Decision = o.Answered(decide.Deny, o.Basis, o.Reason+"; nobody could be asked: "+err.Error())
	case !slices.Contains([]Choice{Once, ThisRun, Always}, answer.Choice) || ctx.Err() != nil:
		o.Decision = o.Answered(decide.Deny, decide.Person, "the user said no")
		if answer.Message != "" {
			o.Fix = "The user says: " + answer.Message
		}
	case answer.Choice == Once:
		return true
	default:
		s.grant(policy, rules)
		if answer.Choice != Always || len(rules) == 0 {
			return true
		}
		addRules := func(editor *settings.Editor) error { return editor.AddRules(rule.Allow, rules) }
		if err := settings.Update(policy.Places.LocalFile(), 0o644, addRules); err != nil {
			o.Context = append(o.Context, "Tell the user that their choice holds only for this run, because it could not be saved: "+err.Error())
		}
		return true
	}
	return false
}

func (s *Session) grant(policy *settings.Policy, texts []string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, text := range texts {
		if granted, err := policy.ParseGrant(text); err == nil {
			s.granted = append(slices.Clip(s.granted), granted)
		}
	}
}
