package suggest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
)

const maxExamples = 3

// Proposal is a rule to add. The tags here are the output of --json.
type Proposal struct {
	Rule string `json:"rule"`
	Risk string `json:"risk"`
	// Fences are ask rules that come with it, for the options that would turn it into more.
	Fences []string `json:"ask,omitempty"`
}

// Suggestion is a rule that removes questions.
type Suggestion struct {
	Proposal
	// Calls counts those that the rule helps to stop asking, and Alone those of them that need no other suggestion.
	Calls int `json:"calls"`
	Alone int `json:"alone"`
	// Examples are masked, and the commonest come first.
	Examples []string `json:"examples"`
}

// Result is what the gathered calls suggest.
type Result struct {
	Calls     int `json:"calls"`
	Questions int `json:"questions"`
	// Removed counts the calls that stop asking with all the suggestions, and Elsewhere those of them in other projects.
	Removed   int `json:"removed"`
	Elsewhere int `json:"removedElsewhere"`
	// Dropped is set when not every call could be kept, so that the counts may be too low.
	Dropped     bool         `json:"dropped"`
	Suggestions []Suggestion `json:"suggestions"`
}

// Limits say how many rules are proposed at most, and how many calls each must help.
type Limits struct{ Rules, MinCalls int }

// Result chooses the rules, and counts what they do by judging the calls again.
func (s *Suggester) Result(limits Limits, policies *replay.Policies) (Result, error) {
	slices.SortStableFunc(s.kept, func(a, b *keptCall) int { return cmp.Compare(b.count, a.count) })
	excluded := map[string]bool{}
	for {
		result, err := s.measure(s.choose(limits, excluded), policies)
		if err != nil {
			return Result{}, err
		}
		// A rule that only helps beside one that was not chosen makes room for another.
		before := len(excluded)
		for _, suggestion := range result.Suggestions {
			if suggestion.Calls < limits.MinCalls {
				excluded[suggestion.Rule] = true
			}
		}
		if len(excluded) == before {
			return result, nil
		}
	}
}

type score struct {
	*candidate
	calls int
	// share gives a call that needs several rules to each of them in part. It is in sixtieths, which up to maxNeeds divide.
	share int
}

// choose takes the rule with the largest share of the open calls, again and again. Of equals it takes the narrowest.
func (s *Suggester) choose(limits Limits, excluded map[string]bool) (chosen []*candidate) {
	isUnusable := func(c *candidate) bool { return excluded[c.text] || s.vetoes.has(c) }
	var open []keptCall
	for _, kept := range s.kept {
		call := keptCall{count: kept.count}
		for _, options := range kept.needs {
			call.needs = append(call.needs, slices.DeleteFunc(slices.Clone(options), isUnusable))
		}
		if !slices.ContainsFunc(call.needs, func(options []*candidate) bool { return len(options) == 0 }) {
			open = append(open, call)
		}
	}
	for len(chosen) < limits.Rules {
		ranked := slices.DeleteFunc(scores(open), func(c *score) bool { return c.calls < limits.MinCalls })
		if len(ranked) == 0 {
			break
		}
		best := slices.MinFunc(ranked, func(a, b *score) int {
			return cmp.Or(b.share-a.share, a.breadth-b.breadth, len(b.text)-len(a.text), cmp.Compare(a.text, b.text))
		})
		chosen = append(chosen, best.candidate)
		for i := range open {
			open[i].needs = slices.DeleteFunc(open[i].needs, func(options []*candidate) bool {
				return slices.ContainsFunc(options, func(c *candidate) bool { return c.text == best.text })
			})
		}
	}
	return chosen
}

func scores(open []keptCall) []*score {
	byText := map[string]*score{}
	for _, call := range open {
		for _, options := range call.needs {
			for _, c := range options {
				if byText[c.text] == nil {
					byText[c.text] = &score{candidate: c}
				}
				byText[c.text].calls += call.count
				byText[c.text].share += call.count * 60 / len(call.needs)
			}
		}
	}
	return slices.Collect(maps.Values(byText))
}

func (s *Suggester) measure(chosen []*candidate, policies *replay.Policies) (Result, error) {
	result := Result{Calls: s.calls, Questions: s.questions, Dropped: s.hasDropped, Suggestions: make([]Suggestion, len(chosen))}
	granted := make([]*rule.Rule, len(chosen))
	for i, c := range chosen {
		result.Suggestions[i].Proposal = c.proposal()
		granted[i], _ = s.policy.ParseGrant(c.text) // it was admitted
	}
	for _, call := range s.kept {
		if !slices.ContainsFunc(call.needs[0], func(c *candidate) bool { return slices.ContainsFunc(chosen, c.isSame) }) {
			continue
		}
		policy, err := policies.Of(call.Project)
		if err != nil {
			return Result{}, err
		}
		decision := call.Decide(policy, s.machine, granted)
		if decision.Verdict != decide.Allow {
			continue
		}
		result.Removed += call.count
		if policy.Places.Project != s.policy.Places.Project {
			result.Elsewhere += call.count
		}
		result.credit(call, decision, granted)
	}
	slices.SortStableFunc(result.Suggestions, func(a, b Suggestion) int { return b.Calls - a.Calls })
	return result, nil
}

// credit counts an allowed call for the rules that its decision names.
func (r *Result) credit(call *keptCall, decision decide.Decision, granted []*rule.Rule) {
	var used []*Suggestion
	for i, allow := range granted {
		if slices.ContainsFunc(decision.Findings, func(f decide.Finding) bool { return f.Rule == allow }) {
			used = append(used, &r.Suggestions[i])
		}
	}
	for _, suggestion := range used {
		suggestion.Calls += call.count
		if len(used) == 1 {
			suggestion.Alone += call.count
		}
		if len(suggestion.Examples) < maxExamples {
			if example, _ := call.Describe(decision); !slices.Contains(suggestion.Examples, example) {
				suggestion.Examples = append(suggestion.Examples, example)
			}
		}
	}
}

func (c *candidate) isSame(other *candidate) bool { return c.text == other.text }

func (c *candidate) proposal() Proposal {
	return Proposal{Rule: c.text, Risk: c.risk, Fences: c.fences}
}
