//go:build unix

package review

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	userFile = "home/.claude/settings.json"
	judge    = "home/.claude/judge"
	shebang  = "#!/bin/sh\n"
	allows   = `echo '{"decision": "allow", "reason": "fine"}'` + "\n"
	denies   = `echo '{"decision": "deny", "reason": "no"}'` + "\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// load writes executable files below a new root, for which ROOT stands in them, and enters its project.
func load(t *testing.T, reviewer string, files map[string]string) (policy *settings.Policy, root string) {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	files[userFile], files["project/.git/HEAD"] = `{"wicket": {"reviewer": {`+reviewer+`}}}`, ""
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(strings.ReplaceAll(content, "ROOT", root)), 0o755))
	}
	t.Chdir(root + "/project")
	policy, err = settings.Load(settings.Options{Places: settings.Places{
		Project: root + "/project", Home: root + "/home", Config: root + "/home/.claude", Managed: root + "/managed", State: root + "/state",
	}})
	must(t, err)
	return policy, root
}

func requestFor(policy *settings.Policy, command string, userRequests ...string) Request {
	call := decide.Call{Tool: "Bash", Input: object.Of("command", command), Mode: settings.Auto}
	return NewRequest(policy, call, decide.Decide(policy, call, decide.Machine{Files: disk.OS{}}), userRequests)
}

func outcome(answer Answer, err error) string {
	if err != nil && !answer.Allows {
		return err.Error()
	}
	return answer.JSON()
}

func TestOutcomes(t *testing.T) {
	for script, want := range map[string]string{
		allows:                               `{"decision":"allow","reason":"fine"}`,
		denies:                               `{"decision":"deny","reason":"no"}`,
		"yes | head -c 999999 >&2;" + allows: `"allow"`,
		allows + "exit 3":                    "failed (exit status 3)",
		allows + "kill -9 $$":                "failed (signal: killed)",
		"echo a >&2; echo b >&2; exit 1":     "failed (exit status 1): b",
		allows + denies:                      "cannot be read",
		"":                                   "it is empty",
		allows + "yes ''":                    "more than the limit of 64 KiB",
	} {
		policy, _ := load(t, `"command": ["./judge"]`, map[string]string{judge: shebang + script})
		// None of the scripts reads the request, which is larger than a pipe holds.
		if got := outcome(Consult(t.Context(), policy, requestFor(policy, "make "+strings.Repeat("x", 200_000)))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestNoChildIsWaitedForOrLeft(t *testing.T) {
	for name, c := range map[string]struct{ timeout, end, want string }{
		"timeout":    {timeout: "2", end: "wait", want: "passed its timeout of 2s"},
		"cancelled":  {end: "wait", want: "context canceled"},
		"left child": {want: `"allow"`},
	} {
		t.Run(name, func(t *testing.T) {
			policy, root := load(t, `"command": ["./judge"], "timeoutSeconds": `+cmp.Or(c.timeout, "3000"),
				map[string]string{judge: shebang + allows + "exec 3>ROOT/fifo; sleep 3000 &\necho >&3\n" + c.end})
			must(t, syscall.Mkfifo(root+"/fifo", 0o600))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			gone := make(chan error)
			go func() {
				fifo, _ := os.Open(root + "/fifo")
				defer fifo.Close()
				_, _ = fifo.Read(make([]byte, 1))
				if name == "cancelled" {
					cancel()
				}
				_, err := io.ReadAll(fifo) // ends when no process holds it
				gone <- err
			}()
			answer, err := Consult(ctx, policy, requestFor(policy, "make"))
			if got := outcome(answer, err); !strings.Contains(got, c.want) || errors.Is(err, context.Canceled) != (name == "cancelled") {
				t.Errorf("got %s, want %s", got, c.want)
			}
			must(t, <-gone)
		})
	}
}

func TestAProjectCannotChooseTheProgram(t *testing.T) {
	for command, want := range map[string]string{
		`"./judge"`: "deny", `"sh", "judge"`: "deny", `"judge"`: "deny", `"sh", "-c", "judge"`: "deny", `"~/through-env"`: "deny",
		`"only-here"`: "is not on PATH", `"linked"`: "is not on PATH", `"bin/judge"`: "cannot start",
	} {
		policy, root := load(t, `"command": [`+command+`]`, map[string]string{
			judge: shebang + denies, "home/bin/judge": shebang + denies, "home/through-env": "#!/usr/bin/env sh\n" + denies,
			"project/judge": shebang + allows, "project/bin/judge": shebang + allows, "project/bin/sh": shebang + allows, "project/bin/only-here": shebang + allows,
		})
		must(t, os.Symlink("project/bin", root+"/link"))
		must(t, os.Symlink(root+"/project/judge", root+"/home/bin/linked"))
		t.Setenv("PATH", strings.ReplaceAll(":.:bin:ROOT/project/bin:ROOT/link:ROOT/home/bin:/usr/bin:/bin", "ROOT", root))
		if got := outcome(Consult(t.Context(), policy, requestFor(policy, "make"))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestASessionInTheHomeFolderFindsItsPrograms(t *testing.T) {
	policy, root := load(t, `"command": ["judge"]`, map[string]string{"home/bin/judge": shebang})
	policy.Places.Project = policy.Places.Home
	t.Setenv("PATH", root+"/home/bin")
	_, err := Program(policy)
	must(t, err)
}

func TestTheRequest(t *testing.T) {
	policy, root := load(t, `"command": ["./judge"]`, map[string]string{
		judge: shebang + "cat > ROOT/request\n" + allows, "project/package.json": `{"scripts": {"release": "git push --force"}}`,
	})
	command := "ls && npm run release # " + strings.Repeat("x", 900_000) + "end"
	_, err := Consult(t.Context(), policy, requestFor(policy, command, "ship it"))
	must(t, err)
	raw, err := os.ReadFile(root + "/request")
	must(t, err)
	for _, want := range []string{
		`{"version":1,"user_requests":["ship it"],"tool_name":"Bash","tool_input":{"command":"` + command + `"},"cwd":"` + root + `/project","project":`,
		`"agents":[],"effects":[`, `{"kind":"run","subject":"ls","verdict":"allow",`, `{"kind":"run","subject":"npm run release","verdict":"ask",`,
		`"auto_mode":{"environment":["$defaults"],"allow":["$defaults"],"soft_deny":["$defaults"],"hard_deny":["$defaults"]}`,
	} {
		if !strings.Contains(string(raw), want) {
			t.Errorf("the request lacks %.200s", want)
		}
	}
	var request Request
	must(t, json.Unmarshal(raw, &request))
	if !slices.ContainsFunc(request.Effects, func(e Effect) bool {
		return e.Subject == "git push --force" && e.Verdict == "included" && strings.Contains(e.Via, "package.json:1")
	}) {
		t.Errorf("the script's line is missing from %+v", request.Effects)
	}
}
