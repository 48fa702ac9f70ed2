package wicket_test

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/wicket/wicket"
)

func TestWhatCannotBeJudgedIsDenied(t *testing.T) {
	policy, remove := load(wicket.Options{})
	defer remove()
	bypassing := func(change func(*wicket.Call)) wicket.Call {
		call := bash("ls")
		call.Mode = wicket.ModeBypass
		change(&call)
		return call
	}
	for name, decision := range map[string]wicket.Decision{
		"zero decision":  {Basis: wicket.BasisError},
		"nil policy":     (*wicket.Policy)(nil).Decide(bash("ls")),
		"zero policy":    new(wicket.Policy).Decide(bash("ls")),
		"zero call":      policy.Decide(wicket.Call{}),
		"bad input":      policy.Decide(bypassing(func(c *wicket.Call) { c.Input = json.RawMessage(`{"command": "ls"`) })),
		"two commands":   policy.Decide(bypassing(func(c *wicket.Call) { c.Input = json.RawMessage(`{"command": "ls", "Command": "make"}`) })),
		"an unseen path": policy.Decide(wicket.Call{Tool: "Grep", Input: json.RawMessage(`{"pattern": "key", "PATH": "/etc"}`)}),
		"folded letters": policy.Decide(wicket.Call{Tool: "mine", Mode: wicket.ModeBypass, Input: json.RawMessage(`{"task": 1, "ta\u017fk": 2}`)}),
		"unknown mode":   policy.Decide(bypassing(func(c *wicket.Call) { c.Mode = "yolo" })),
		"unknown agent":  policy.Decide(bypassing(func(c *wicket.Call) { c.Agents = []string{"nobody"} })),
		"long command":   policy.Decide(bypassing(func(c *wicket.Call) { c.Input = bash(strings.Repeat("a", 1<<20+1)).Input })),
	} {
		if decision.Verdict != wicket.Deny || decision.Basis != wicket.BasisError || !strings.Contains(decision.Refusal(), "Nothing ran") {
			t.Errorf("%s: got %s by %s: %s", name, decision.Verdict, decision.Basis, decision.Refusal())
		}
	}
}

func TestLoadRefusesAMalformedRule(t *testing.T) {
	dir := t.TempDir()
	if _, err := wicket.Load(wicket.Options{ProjectDir: dir, HomeDir: dir, ManagedDir: dir, Deny: []string{"Bash(rm *"}}); err == nil {
		t.Error("a deny that protects nothing was accepted")
	}
}

// Rules are compiled when first reached, so this is for the race detector.
func TestAPolicyCanBeShared(t *testing.T) {
	policy, remove := load(wicket.Options{Deny: []string{"Bash(git push *)", "Read(.env)"}})
	defer remove()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			call := bash("cat .env; git -C . push")
			call.Agents = []string{"Explore"}
			if decision := policy.Decide(call); decision.Basis != wicket.BasisRule {
				t.Errorf("got %s by %s", decision.Verdict, decision.Basis)
			}
		})
	}
	group.Wait()
}

func TestAwayModeDeniesWhatWouldBeAsked(t *testing.T) {
	h := newHarness(t, `{"wicket": {"sendGate": {"enabled": true}}}`, wicket.CheckpointOptions{})
	policy, err := h.Policy()
	must(t, err)
	send := wicket.Call{Tool: "mcp__mail__send_email", Mode: wicket.ModeBypass}
	for _, unattended := range []wicket.Verdict{wicket.Ask, wicket.Deny} {
		got := []wicket.Verdict{policy.Decide(bash("ls")).Verdict, policy.Decide(bash("make")).Verdict, policy.Decide(send).Verdict}
		if want := []wicket.Verdict{wicket.Allow, unattended, unattended}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		h.write("home/.local/state/wicket/away.json", `{"version": 1}`)
	}
}
