package decide

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// maxExecWordBytes keeps one long argument, such as a script, from passing the limit on a command.
const maxExecWordBytes = 4 << 10

// DeniedStart returns the rule, among Bash deny and ask rules, that a program matches as it is started in dir, or nil.
// What the program would start in turn does not count: that has an exec of its own, if it happens at all.
func DeniedStart(places settings.Places, denies []*rule.Rule, dir string, argv []string) (*rule.Rule, error) {
	if len(denies) == 0 {
		return nil, nil
	}
	words := make([]string, len(argv))
	for i, word := range argv {
		// JSON holds only UTF-8, and so do the rules.
		words[i] = strings.ToValidUTF8(word[:min(len(word), maxExecWordBytes)], "?")
	}
	call := Call{Tool: "Bash", Input: object.Of("command", effect.Quote(words...)), Dir: dir, Mode: settings.Bypass}
	policy := &settings.Policy{Places: places}
	for _, r := range denies {
		if r.List == rule.Ask {
			policy.Ask = append(policy.Ask, r)
		} else {
			policy.Deny = append(policy.Deny, r)
		}
	}
	decision := Decide(policy, call, Machine{Files: noFiles{}})
	if decision.Basis == Error {
		return nil, errors.New(decision.Reason)
	}
	for _, f := range decision.Findings {
		if f.Verdict != Allow && f.Basis == Rule && f.Effect.Kind == effect.Run && f.Effect.Origin.Via == nil {
			return f.Rule, nil
		}
	}
	return nil, nil
}

// noFiles keeps a decision from reading scripts and walking folders.
type noFiles struct{}

func (noFiles) Type(string) (fs.FileMode, bool) { return 0, false }
func (noFiles) Link(string) (string, bool)      { return "", false }
func (noFiles) List(string) []fs.DirEntry       { return nil }
func (noFiles) Head(string, int) (string, bool) { return "", false }
