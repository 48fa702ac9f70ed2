package wicket_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wicket/wicket"
)

const ordinary = `{"permissions": {"allow": ["Bash(go test *)"], "ask": ["Bash(npm publish *)"], "deny": ["Bash(git push *)", "Read(./.env)"]}}`

func TestDoRunsAsksOrRefusesAndLogs(t *testing.T) {
	h := newHarness(t, ordinary, wicket.CheckpointOptions{})
	h.want(bash("go test ./..."), `ran {"command":"go test ./..."}`)
	wantIn(t, h.want(bash("git -C . push"), "refused by rule"), "Bash(git push *)", "Nothing ran")
	h.want(bash("make"), "asked, refused by person")
	h.want(wicket.Call{Tool: "Bash", Input: bash("make").Input, Mode: wicket.ModeBypass}, "refused by error")

	broken := errors.New("broken")
	if _, err := h.Do(t.Context(), bash("ls"), func(context.Context, json.RawMessage) (string, error) { return "", broken }); !errors.Is(err, broken) {
		t.Errorf("the tool's own error became %v", err)
	}
	log, err := os.ReadFile(h.path("home/.local/state/wicket/decisions.jsonl"))
	must(t, err)
	wantIn(t, string(log), `"client":"library"`, "go test ./...", "git -C . push", `"basis":"person"`)
}

func TestACheckpointThatIsNotSetUpRefuses(t *testing.T) {
	for _, checkpoint := range []*wicket.Checkpoint{nil, {}} {
		wantIn(t, attempt(t.Context(), checkpoint, bash("ls")), "refused by error")
		if _, err := checkpoint.Child("Explore"); err == nil || checkpoint.Offers("Read") || checkpoint.SetMode(wicket.ModePlan) == nil {
			t.Error("it works in part")
		}
	}
	dir := t.TempDir()
	alone, err := wicket.NewCheckpoint(wicket.CheckpointOptions{Options: wicket.Options{ProjectDir: dir, HomeDir: dir, ManagedDir: dir}})
	must(t, err)
	wantIn(t, attempt(t.Context(), alone, bash("make")), "refused", "nobody to ask")
}

func TestModes(t *testing.T) {
	h := newHarness(t, ordinary, wicket.CheckpointOptions{})
	edit := use("Write", "file_path", "file")
	h.want(edit, "asked")
	must(t, h.SetMode(wicket.ModeAcceptEdits))
	h.want(edit, "ran")
	if h.SetMode(wicket.ModeBypass) == nil || h.SetMode("yolo") == nil || h.SetMode("") == nil {
		t.Error("a mode was taken that was not enabled, or is none")
	}
	h.write(userSettings, `{"permissions": {"defaultMode": "bypassPermissions"}}`)
	h.want(bash("make"), "asked")

	h = newHarness(t, ordinary, wicket.CheckpointOptions{AllowBypass: true})
	h.want(bash("make"), "asked")
	must(t, h.SetMode(wicket.ModeBypass))
	h.want(bash("make"), "ran")
	h.want(bash("npm publish"), "asked")
	h.write(userSettings, `{"permissions": {"disableBypassPermissionsMode": "disable"}}`)
	h.want(bash("make"), "asked")
	wantIn(t, fmt.Sprint(h.SetMode(wicket.ModeBypass)), "disabled", "settings.json:1")
}

func TestChangedSettingsHoldAtOnce(t *testing.T) {
	h := newHarness(t, ordinary, wicket.CheckpointOptions{})
	h.want(bash("go test"), "ran")
	h.write(localSettings, `{"permissions": {"deny": ["Bash(go *)"]}}`)
	h.want(bash("go test"), "refused by rule")
	h.write(localSettings, `{"permissions": `)
	h.want(bash("go test"), "asked")
	h.write(localSettings, strings.Repeat(" ", 5<<20))
	h.want(bash("go test"), "refused by error")
}

func TestAChildCarriesTheLimitsOfAllItsParents(t *testing.T) {
	h := newHarness(t, `{"permissions": {"deny": ["WebFetch", "Agent(Plan)"]}}`, wicket.CheckpointOptions{
		Mode: wicket.ModeBypass,
		Options: wicket.Options{Agents: []wicket.Agent{
			{Name: "lead", Tools: []string{"Agent", "Read", "Bash(make *)", "WebFetch"}, Mode: wicket.ModeDefault}, {Name: "worker", DisallowedTools: []string{"Agent"}},
		}},
	})
	lead, err := h.Child("lead")
	must(t, err)
	worker, err := lead.Child("worker")
	must(t, err)
	h.want(use("Write", "file_path", "file"), "ran")
	h.wantOf(worker, use("Write", "file_path", "file"), "refused by agent")
	h.wantOf(worker, bash("npm test"), "refused by agent")
	h.wantOf(worker, bash("make test"), "asked")
	for tool, want := range map[string]bool{"Read": true, "Bash": true, "Write": false, "Agent": false, "WebFetch": false} {
		if worker.Offers(tool) != want || h.Offers(tool) != (tool != "WebFetch") {
			t.Errorf("%s is offered to the worker: %t, and to the main agent: %t", tool, worker.Offers(tool), h.Offers(tool))
		}
	}
	for name, parent := range map[string]*wicket.Checkpoint{"nobody": h.Checkpoint, "Plan": h.Checkpoint, "lead": worker} {
		if _, err := parent.Child(name); err == nil {
			t.Errorf("%s could be started", name)
		}
	}
}

func TestOwnToolsAreJudgedByWhatTheyDeclare(t *testing.T) {
	h := newHarness(t, `{
		"permissions": {"allow": ["WebFetch(domain:good.test)", "notify"], "deny": ["Read(./.env)", "WebFetch(domain:bad.test)", "forbidden"]},
		"wicket": {"sendGate": {"enabled": true}}
	}`, wicket.CheckpointOptions{})
	h.write("project/.env", "")
	does := func(tool string, acts wicket.Acts) wicket.Call {
		return wicket.Call{Tool: tool, Input: json.RawMessage(`{"to": "jo@example.com"}`), Does: &acts}
	}
	h.want(does("pack", wicket.Acts{Reads: []string{"file"}, Fetches: []string{"https://good.test/"}}), "ran")
	h.want(does("pack", wicket.Acts{}), "asked")
	h.want(does("pack", wicket.Acts{Reads: []string{"file", "sub/../.env"}}), "refused by rule")
	h.want(does("pack", wicket.Acts{Reads: []string{"."}}), "asked")
	h.want(does("pack", wicket.Acts{Reads: []string{"~/notes"}}), "asked")
	h.want(does("pack", wicket.Acts{Fetches: []string{"https://good.test@bad.test/"}}), "refused by rule")
	h.want(does("pack", wicket.Acts{Writes: []string{"file"}}), "asked")
	h.want(does("pack", wicket.Acts{Writes: []string{""}}), "refused by error")
	h.want(does("forbidden", wicket.Acts{Reads: []string{"file"}}), "refused by rule")
	h.want(wicket.Call{Tool: "Bash", Input: bash("make").Input, Does: &wicket.Acts{Reads: []string{"file"}}}, "refused by error")

	must(t, h.SetMode(wicket.ModeAcceptEdits))
	h.want(does("pack", wicket.Acts{Writes: []string{"file"}}), "ran")
	h.want(does("pack", wicket.Acts{Writes: []string{".claude/settings.json"}}), "asked")
	for _, grave := range []wicket.Call{does("pack", wicket.Acts{Deletes: []string{"."}}), does("notify", wicket.Acts{Sends: "pages someone"})} {
		if h.want(grave, "asked"); !h.lastQuestion().Grave {
			t.Errorf("the question is not grave: %s", h.lastQuestion().Decision.Reason)
		}
	}
	wantIn(t, h.lastQuestion().Decision.Reason, "pages someone", "jo@example.com")
	h.write(userSettings, "{}")
	h.want(does("notify", wicket.Acts{Sends: "pages someone"}), "asked")
}

func TestGoHooks(t *testing.T) {
	var answer wicket.HookAnswer
	var failure error
	h := newHarness(t, ordinary, wicket.CheckpointOptions{
		AllowBypass: true, Hooks: []wicket.Hook{func(context.Context, wicket.Call) (wicket.HookAnswer, error) { return answer, failure }},
	})
	h.want(bash("make"), "asked")
	answer.Verdict = new(wicket.Allow)
	h.want(bash("make"), "ran")
	h.want(bash("npm publish"), "asked")
	h.want(bash("git push"), "refused by rule")

	answer.Input = bash("git -C . push").Input
	h.want(bash("make"), "refused by rule")
	answer.Input = bash("git status").Input
	h.want(bash("git push"), `ran {"command":"git status"}`)
	answer.Input = []byte(`{"command": "git status", "Command": "git push"}`)
	h.want(bash("make"), "refused by error")
	answer.Input = bash("unknown-wrapper -- git push").Input
	wantIn(t, h.want(bash("git push"), "refused"), "Bash(git push *)")
	h.want(wicket.Call{Tool: "pack", Does: &wicket.Acts{Reads: []string{"file"}}}, "refused by error")

	must(t, h.SetMode(wicket.ModeBypass))
	answer = wicket.HookAnswer{Verdict: new(wicket.Deny), Reason: "not today"}
	wantIn(t, h.want(bash("go test"), "refused by hook"), "not today")
	answer, failure = wicket.HookAnswer{Verdict: new(wicket.Allow)}, errors.New("broken")
	h.want(bash("go test"), "refused by hook")
}

// TestEverythingAtOnce is for the race detector. Whatever else happens, a denied push never runs.
func TestEverythingAtOnce(t *testing.T) {
	var asking, turns atomic.Int32
	h := newHarness(t, ordinary, wicket.CheckpointOptions{
		AllowBypass: true, Reviewer: reviewer(func(wicket.Review) (bool, error) { return turns.Add(1)%4 == 0, nil }),
		Hooks: []wicket.Hook{func(context.Context, wicket.Call) (wicket.HookAnswer, error) { return wicket.HookAnswer{}, nil }},
	})
	h.answer = func(wicket.Question) (wicket.Answer, error) {
		defer asking.Add(-1)
		if asking.Add(1) > 1 {
			t.Error("two questions are open at once")
		}
		return wicket.Answer{Choice: wicket.Choice(turns.Add(1) % 4)}, nil
	}
	modes := []wicket.Mode{wicket.ModeDefault, wicket.ModeAuto, wicket.ModeBypass, wicket.ModePlan, wicket.ModeAuto, wicket.ModeDontAsk}
	var workers sync.WaitGroup
	for worker := range 8 {
		workers.Go(func() {
			child, err := h.Child("general-purpose")
			if err != nil {
				t.Error(err)
				return
			}
			for round := range 30 {
				h.AddUserRequest("go on")
				if err := child.SetMode(modes[(worker+round)%len(modes)]); err != nil || !child.Offers("Bash") {
					t.Errorf("the mode could not be set (%v), or Bash is not offered", err)
				}
				for command, want := range map[string]string{"git -C . push": "refused by rule", "ls": "ran", fmt.Sprint("make target", round): "r"} {
					if got := attempt(t.Context(), child, bash(command)); !strings.HasPrefix(got, want) {
						t.Errorf("%s: %s", command, got)
					}
				}
			}
		})
	}
	for round := range 30 {
		h.write(userSettings, strings.Replace(ordinary, "go test", fmt.Sprint("tool", round), 1))
		attempt(t.Context(), h.Checkpoint, bash("npm publish"))
	}
	workers.Wait()
	if saved, err := os.ReadFile(h.path(localSettings)); len(h.questions) == 0 || err == nil && !json.Valid(saved) {
		t.Errorf("after %d questions, the local settings are %s", len(h.questions), saved)
	}
}
