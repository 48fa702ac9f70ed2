package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

func write(t *testing.T, path string, lines ...string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func use(id, tool, dir, input string) string {
	return fmt.Sprintf(`{"type":"assistant","cwd":%q,"message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, dir, id, tool, input)
}

// bash is a call whose ID is its command.
func bash(command string) string {
	return use(command, "Bash", "", `{"command":`+object.Quote(command)+`}`)
}

func result(id, block, fields string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q%s}]}%s}`, id, block, fields)
}

func prompt(mode string) string {
	return `{"type":"user","message":{"content":"Go."},"permissionMode":"` + mode + `"}`
}

// expectCalls compares each call's command, mode, agent and marks.
func expectCalls(t *testing.T, source Source, want ...string) Skipped {
	t.Helper()
	var got []string
	skipped := source.read(func(call Call) bool {
		command, _ := call.Input.Text("command")
		words := []string{command, string(call.Mode), call.Agent}
		for mark, holds := range map[string]bool{"refused": call.IsRefusal, "foreign": call.Translated, "altered": call.Altered} {
			if holds {
				words = append(words, mark)
			}
		}
		got = append(got, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
		return true
	})
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	return skipped
}

func sessionOf(t *testing.T, lines ...string) Source {
	t.Helper()
	return Source{Paths: []string{write(t, filepath.Join(t.TempDir(), "session.jsonl"), lines...)}}
}

func TestBadLinesAreSkippedAndCounted(t *testing.T) {
	cut := bash("cut")[:70]
	skipped := expectCalls(t, sessionOf(t,
		"\ufeff"+bash("first")+"\r", "", "not JSON", "[1]", cut, cut+bash("joined"), use("a", "Bash", "", `"text"`), use("b", "", "", "{}"),
		result("first", `,"content":"`+strings.Repeat("x", MaxLineBytes)+`"`, ""), `{"type":"of a later client","message":7,"tool_use":1}`,
		use("long", "Bash", "", `{"command":"long","description":"`+strings.Repeat("x", 1<<20)+`"}`), bash("last"),
	), "first", "long", "last")
	if want := (Skipped{Damaged: 6, TooLong: 1}); skipped != want {
		t.Errorf("skipped %+v, want %+v", skipped, want)
	}
}

func TestRefusalsByAPerson(t *testing.T) {
	const words = `,"content":"The user doesn't want to proceed with this tool use. The tool use was rejected."`
	expectCalls(t, sessionOf(t,
		bash("terminal"), bash("host"), bash("old"), bash("rule"), bash("printed"),
		result("terminal", "", `,"toolDenialKind":"user-rejected"`),
		result("host", "", `,"toolDenialKind":"permission-rule","permissionDecision":{"decision":"reject","source":"user_reject"}`),
		result("old", words+`,"is_error":true`, ""),
		result("rule", "", `,"toolDenialKind":"permission-rule","permissionDecision":{"decision":"reject","source":"config"}`),
		result("printed", words, ""), result("unknown", "", `,"toolDenialKind":"user-rejected"`),
	), "terminal", "host", "old", "rule", "printed", "terminal refused", "host refused", "old refused")
}

func TestModesAndSubagents(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "s.jsonl"),
		prompt("acceptEdits"), use("launch", "Task", "", `{"command":"launch"}`),
		`{"attachment":{"type":"plan_mode"}}`, bash("a"), `{"attachment":{"type":"plan_mode_exit"}}`, bash("b"),
		`{"type":"permission-mode","permissionMode":"auto"}`, bash("c"), prompt("unheardOf"), bash("d"))
	agent := write(t, filepath.Join(folder, "s", "subagents", "agent-1.jsonl"), bash("e"))
	write(t, filepath.Join(folder, "s", "subagents", "agent-1.meta.json"), `{"agentType":"tester","toolUseId":"launch"}`)
	write(t, filepath.Join(folder, "s", "subagents", "agent-2.jsonl"), `{"attributionAgent":"Explore",`+bash("f")[1:])
	all := []string{"launch acceptEdits", "a plan", "b acceptEdits", "c auto", "d default", "e acceptEdits tester", "f default Explore"}
	expectCalls(t, Source{Paths: []string{folder}}, all...)
	expectCalls(t, Source{Paths: []string{filepath.Join(folder, "s.jsonl")}}, all...)
	expectCalls(t, Source{Paths: []string{agent}}, "e acceptEdits tester")
}

func TestRepeatsCountOnce(t *testing.T) {
	refusal := result("a", "", `,"toolDenialKind":"user-rejected"`)
	sameIDInAnotherMessage := strings.Replace(bash("a"), `"message":{`, `"message":{"id":"other",`, 1)
	source := sessionOf(t, bash("a"), bash("a"), refusal, bash("a"), refusal, sameIDInAnotherMessage)
	if skipped := expectCalls(t, source, "a", "a refused", "a"); skipped.Repeats != 2 {
		t.Errorf("%d repeats, want 2", skipped.Repeats)
	}
}

func TestProjectOfASession(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"plain", "naïve 🙂", strings.Repeat("long", 55)} {
		project, config := filepath.Join(root, name, "app"), t.TempDir()
		twin := filepath.Join(root, name+"-app")
		// The client counts in UTF-16, where the face is two units.
		slug := regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(strings.ReplaceAll(project, "🙂", "--"), "-")
		if len(slug) > 200 {
			slug = slug[:200] + "-hash"
		} else {
			write(t, filepath.Join(config, "projects", slug, "a.jsonl"), use("1", "Bash", filepath.Join(project, "sub"), `{"command":"ours"}`))
			write(t, filepath.Join(config, "projects", slug, "b.jsonl"), use("2", "Bash", twin, `{"command":"the twin's"}`))
		}
		write(t, filepath.Join(config, "projects", slug, "c.jsonl"), use("1", "Bash", project, `{"command":"ours"}`))
		expectCalls(t, Source{Paths: ProjectFolders(config, project), Project: project}, "ours")
	}
}

func TestLog(t *testing.T) {
	state, now := t.TempDir(), time.Now()
	for _, record := range []journal.Record{
		{Tool: "Bash", Input: []byte(`{"command":"old"}`), Time: now.Add(-2 * time.Hour)},
		{Tool: "Bash", Input: []byte(`{"command":"a"}`), Mode: "plan", Agent: "tester"},
		{Tool: "Bash", Input: []byte(`{"command":"b"}`), Client: "codex"},
		{Tool: "Bash", Input: []byte(`{"command":"c"}`), Basis: "person", Decision: "deny"},
		{Tool: "Bash", Input: []byte(`{"command":"API_TOKEN=abc123def456 d"}`)},
		{Tool: "ConfigChange"},
	} {
		if err := journal.Append(state, record); err != nil {
			t.Fatal(err)
		}
	}
	for _, source := range []Source{{StateDir: state}, {Paths: []string{state}}} {
		source.Since = now.Add(-time.Hour)
		expectCalls(t, source, "a plan tester", "b foreign", "c", "c refused", "API_TOKEN=REDACTED d altered")
	}
}

func newReplay(t *testing.T, source Source) Replay {
	t.Helper()
	places := settings.Places{Project: t.TempDir(), Home: t.TempDir(), Config: t.TempDir(), Managed: t.TempDir()}
	return Replay{
		Source: source, Current: &Policies{Options: settings.Options{Places: places}},
		Machine: decide.Machine{Files: disk.OS{}, Executable: func() string { return "" }},
	}
}

func TestRunKeepsTheOrderAndBoundsTheCauses(t *testing.T) {
	var lines []string
	for i := range 2 * maxCauses {
		lines = append(lines, bash(fmt.Sprintf("common %d; rare%d", i, i)))
	}
	var summary Summary
	_, err := newReplay(t, sessionOf(t, lines...)).Run(func(j *Judged) error {
		if command, _ := j.Input.Text("command"); !strings.HasSuffix(command, fmt.Sprint("rare", summary.Calls)) {
			return fmt.Errorf("call %d is %s", summary.Calls, command)
		}
		summary.Add(j)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if top := summary.Causes(1)[0]; top != (Cause{"common", len(lines)}) || len(summary.causes) > maxCauses || !summary.CausesDropped {
		t.Errorf("the commonest of %d causes is %v", len(summary.causes), top)
	}
}

func TestRunStopsAtAnError(t *testing.T) {
	lines := slices.Repeat([]string{use("", "Bash", "", `{"command":"ls"}`)}, 100*batchCalls)
	failure, used := errors.New("the pipe is closed"), 0
	_, err := newReplay(t, sessionOf(t, lines...)).Run(func(*Judged) error {
		used++
		return failure
	})
	if !errors.Is(err, failure) || used != 1 {
		t.Errorf("got %v after %d calls", err, used)
	}
}

func TestRecentIsBounded(t *testing.T) {
	cache := recent[int, int]{limit: 10}
	for i := range 1000 {
		cache.put(i, i)
		if _, ok := cache.get(max(0, i-9)); !ok || len(cache.newer)+len(cache.older) > 20 {
			t.Fatalf("after %d entries it holds %v and %v", i+1, cache.newer, cache.older)
		}
	}
}
