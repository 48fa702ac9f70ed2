package suggest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Opening is a value for one of the sandbox's keys, with the number of retries outside that it would have saved.
type Opening struct {
	Key     string `json:"key"`
	Value   string `json:"value"`
	Retries int    `json:"retries"`
}

// Retries finds, in the log's order, the commands that were run again outside the session's sandbox, and what had stopped them.
type Retries struct {
	// stopped holds, by session, what was refused since its last command went inside.
	stopped map[string][]Opening
	counts  map[Opening]int
}

// Add takes the next record.
func (r *Retries) Add(record journal.Record) {
	if r.counts == nil {
		r.stopped, r.counts = map[string][]Opening{}, map[Opening]int{}
	}
	input, _ := object.Parse(record.Input) // one that is no object has no command
	switch leaves, _ := input.Scalar(decide.LeaveSandboxField); {
	case record.Tool == journal.SandboxTool && len(record.Effects) > 0:
		if opening := openingFor(record.Effects[0]); opening.Key != "" && !slices.Contains(r.stopped[record.Session], opening) {
			r.stopped[record.Session] = append(r.stopped[record.Session], opening)
		}
	case record.Runs == string(decide.Inside):
		delete(r.stopped, record.Session)
	case record.Runs == string(decide.Outside) && leaves == "true":
		openings := r.stopped[record.Session]
		if len(openings) == 0 {
			openings = exclusionFor(record)
		}
		for _, opening := range openings {
			r.counts[opening]++
		}
		delete(r.stopped, record.Session)
	}
}

// openingFor proposes nothing that is hidden, since that holds credentials. Excluding the command is safer.
func openingFor(refused journal.Effect) Opening {
	switch {
	case refused.Kind == effect.Connect.String() && !strings.HasPrefix(refused.Subject, "/"):
		return Opening{Key: settings.HostsKey, Value: refused.Subject}
	case refused.Kind == effect.Write.String():
		return Opening{Key: "sandbox.filesystem.allowWrite", Value: refused.Subject}
	}
	return Opening{}
}

// exclusionFor names the first program that is not read-only, unless that would exclude any code.
func exclusionFor(record journal.Record) []Opening {
	for _, e := range record.Effects {
		if words := strings.Fields(e.Subject); e.Kind == effect.Run.String() && len(words) > 0 && e.Reason != "it is read-only" {
			pattern := words[0] + " *"
			if r, err := rule.Parse("Bash("+pattern+")", rule.Allow, &rule.Source{}, 0); err != nil || r.GrantsAnyScript() || r.GrantsAnyCode() || strings.Contains(words[0], "=") {
				return nil
			}
			return []Opening{{Key: "sandbox.excludedCommands", Value: pattern}}
		}
	}
	return nil
}

// Best returns the openings that would have saved the most.
func (r *Retries) Best(limits Limits) []Opening {
	openings := []Opening{}
	for opening, count := range r.counts {
		opening.Retries = count
		if count >= limits.MinCalls {
			openings = append(openings, opening)
		}
	}
	slices.SortFunc(openings, func(a, b Opening) int {
		return cmp.Or(b.Retries-a.Retries, strings.Compare(a.Key+a.Value, b.Key+b.Value))
	})
	return openings[:min(len(openings), limits.Rules)]
}
