package replay

import (
	"cmp"
	"os"
	"slices"

	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// maxCauses bounds the table. When it is full, its rarer half is dropped.
	maxCauses = 4096
	// maxWarnings bounds what is said about the projects' settings.
	maxWarnings = 10
)

// Summary adds up judged calls.
type Summary struct {
	Calls int
	// Moves counts the calls by their verdicts before and after a change. Without one, the two are the same.
	Moves [decide.Allow + 1][decide.Allow + 1]int
	// Reviewable counts the questions that auto mode hands to its reviewer.
	Reviewable int
	// Inside counts the commands that would run in the session's sandbox.
	Inside int
	// Refused counts the calls that a person refused, and RefusedButAllowed those of them that would now run unasked.
	Refused, RefusedButAllowed int
	Altered                    int
	// CausesDropped is set once a count of a cause may be too low.
	CausesDropped bool
	// Warnings name what makes a project's settings count otherwise than one might think.
	Warnings []string

	causes     map[string]int
	lastPolicy *settings.Policy
}

// Cause is a reason for questions. Its tags are part of the output of --json.
type Cause struct {
	Name  string `json:"cause"`
	Calls int    `json:"calls"`
}

// Add counts a call.
func (s *Summary) Add(j *Judged) {
	if j.IsRefusal {
		s.Refused++
		if j.Decision.Verdict == decide.Allow {
			s.RefusedButAllowed++
		}
		return
	}
	s.Calls++
	s.Moves[j.Before.Verdict][j.Decision.Verdict]++
	if j.Decision.Runs == decide.Inside {
		s.Inside++
	}
	if j.Altered {
		s.Altered++
	}
	if j.Policy != s.lastPolicy {
		s.lastPolicy = j.Policy
		s.notePolicy(j.Policy)
	}
	if j.Decision.Verdict != decide.Ask {
		return
	}
	if j.Decision.Reviewable {
		s.Reviewable++
	}
	for _, name := range causes(j.Decision, j.Policy.Places) {
		s.addCause(decide.Shorten(Mask(name)))
	}
}

func (s *Summary) notePolicy(policy *settings.Policy) {
	warn := func(text string) {
		if len(s.Warnings) < maxWarnings && !slices.Contains(s.Warnings, text) {
			s.Warnings = append(s.Warnings, text)
		}
	}
	if _, err := os.Stat(policy.Places.Project); err != nil {
		warn(policy.Places.Project + " is not there, so its calls are judged without its settings and files")
	}
	if policy.Untrusted {
		warn(policy.Places.Project + " is not trusted, so its allow rules do not count")
	}
	for _, problem := range policy.Broken {
		warn(problem.String() + "; until that is fixed, no call is allowed")
	}
}

func (s *Summary) addCause(name string) {
	if s.causes == nil {
		s.causes = map[string]int{}
	}
	s.causes[name]++
	if len(s.causes) > maxCauses {
		for _, rare := range s.Causes(maxCauses + 1)[maxCauses/2:] {
			delete(s.causes, rare.Name)
		}
		s.CausesDropped = true
	}
}

// Causes returns the commonest causes of questions. A call can have several.
func (s *Summary) Causes(limit int) []Cause {
	all := make([]Cause, 0, len(s.causes))
	for name, calls := range s.causes {
		all = append(all, Cause{name, calls})
	}
	slices.SortFunc(all, func(a, b Cause) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
	return all[:min(limit, len(all))]
}

// Count returns how many calls have a verdict before and after the change.
func (s *Summary) Count(verdict decide.Verdict) (before, after int) {
	for other := range s.Moves {
		before, after = before+s.Moves[verdict][other], after+s.Moves[other][verdict]
	}
	return before, after
}
