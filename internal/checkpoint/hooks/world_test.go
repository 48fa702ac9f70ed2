//go:build unix

package hooks_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/hooks"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	userFile    = "home/.claude/settings.json"
	projectFile = "project/.claude/settings.json"
	localFile   = "project/.claude/settings.local.json"
	managedFile = "managed/managed-settings.json"
)

// tree maps paths below a temporary root to content, in which ROOT stands for that root.
type tree map[string]string

// world is a machine with a project, and a call that is about to be made there.
type world struct {
	*testing.T
	root      string
	untrusted bool
	runner    hooks.Runner
	event     hooks.Event
	call      hooks.Call
	agents    []string
	ctx       context.Context
}

func newWorld(t *testing.T, files tree) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(root, "project/.git"), 0o755))
	for name, content := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(strings.ReplaceAll(content, "ROOT/", root+"/")), 0o755))
	}
	w := &world{T: t, root: root, event: hooks.PreToolUse, ctx: t.Context(), runner: hooks.Runner{Machine: decide.Machine{Files: disk.OS{}}}}
	return w.calling("Bash", `{"command": "make all"}`)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *world) path(name string) string { return filepath.Join(w.root, name) }

func (w *world) read(name string) string {
	content, _ := os.ReadFile(w.path(name))
	return strings.ReplaceAll(strings.TrimSpace(string(content)), w.root+"/", "ROOT/")
}

func (w *world) calling(tool, input string) *world {
	parsed, err := object.Parse([]byte(strings.ReplaceAll(input, "ROOT/", w.root+"/")))
	must(w.T, err)
	w.call.Call = decide.Call{Tool: tool, Input: parsed, Mode: settings.Default}
	return w
}

func (w *world) run() (hooks.Answer, []hooks.Report) {
	w.Helper()
	places := settings.Places{Project: w.path("project"), Home: w.path("home"), Config: w.path("home/.claude"), Managed: w.path("managed")}
	policy, err := settings.Load(settings.Options{Places: places, AssumeTrust: !w.untrusted})
	must(w.T, err)
	call := w.call
	for _, name := range w.agents {
		agent, known := policy.Agent(name)
		if !known {
			w.Fatalf("no agent %s", name)
		}
		call.Agents = append(call.Agents, decide.Agent{Agent: agent})
	}
	return w.runner.Run(w.ctx, policy, w.event, call)
}

// expect checks the merged verdict, and that the reason or a report holds each of the texts.
func (w *world) expect(want string, texts ...string) hooks.Answer {
	w.Helper()
	answer, reports := w.run()
	said := answer.Reason
	for _, r := range reports {
		said += fmt.Sprintf("\n%s: skipped: %s; failed: %s; notes: %s", r.Position, r.Skipped, r.Failure, r.Notes)
	}
	got := "none"
	if answer.Verdict != nil {
		got = answer.Verdict.String()
	}
	if answer.Stop {
		got += " and stop"
	}
	if got != want {
		w.Errorf("got %s, want %s: %s", got, want, said)
	}
	for _, text := range texts {
		if !strings.Contains(said, text) {
			w.Errorf("%q is missing from: %s", text, said)
		}
	}
	return answer
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// handler writes a command handler with more members.
func handler(command string, more ...string) string {
	return "{" + strings.Join(append([]string{`"type": "command", "command": ` + quote(command)}, more...), ", ") + "}"
}

// hooked writes the "hooks" member of a file that has these PreToolUse handlers.
func hooked(handlers ...string) string {
	return `"hooks": {"PreToolUse": [{"hooks": [` + strings.Join(handlers, ", ") + `]}]}`
}

func userHooks(handlers ...string) tree { return tree{userFile: "{" + hooked(handlers...) + "}"} }

func prints(output string) string { return "printf %s '" + output + "'" }

func specific(members string) string {
	return `{"hookSpecificOutput": {"hookEventName": "PreToolUse", ` + members + `}}`
}

func verdict(name string) string { return specific(`"permissionDecision": "` + name + `"`) }

func says(name string) string { return prints(verdict(name)) }

func (w *world) exists(name string) bool {
	_, err := os.Stat(w.path(name))
	return err == nil
}
