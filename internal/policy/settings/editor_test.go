package settings

import (
	"os"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

func ownHooks() []Entry {
	const handler = `{"type":"command","command":"own"}`
	return []Entry{{Event: "PreToolUse", Matcher: "*", Handler: handler}, {Event: "ConfigChange", Matcher: "*", Handler: handler}}
}

func isOwn(hook Hook) bool { return hook.Command == "own" }

func withHooks(t *testing.T, text string, wanted []Entry) string {
	t.Helper()
	editor, err := newEditor("f", []byte(text))
	must(t, err)
	must(t, editor.SetHooks(wanted, isOwn))
	return string(editor.After())
}

func TestAddedHookFollowsTheLayout(t *testing.T) {
	const before = "{\n\t\"model\": \"x\" // why\n}\n"
	const want = `{
	"model": "x", // why
	"hooks": {
		"PreToolUse": [
			{
				"matcher": "*",
				"hooks": [
					{
						"type": "command",
						"command": "own"
					}
				]
			}
		]
	}
}
`
	for _, saved := range []*strings.Replacer{strings.NewReplacer(), strings.NewReplacer("\t", "    ", "\n", "\r\n")} {
		if got := withHooks(t, saved.Replace(before), ownHooks()[:1]); got != saved.Replace(want) {
			t.Errorf("got\n%s", got)
		}
	}
}

func TestRemovingHooks(t *testing.T) {
	expand := strings.NewReplacer("OWN", `{"command": "own"}`, "OTHER", `{"command": "other"}`).Replace
	for before, want := range map[string]string{
		`{"hooks": {"A": [{"hooks": [OWN, OTHER, OWN]}]}}`:                    `{"hooks": {"A": [{"hooks": [OTHER]}]}}`,
		`{"hooks": {"A": [{"matcher": "", "hooks": [OWN]}], "B": []}}`:        `{"hooks": {"B": []}}`,
		`{"a": 1, "hooks": {"A": [{"hooks": [OWN]}]}, "b": 2}`:                `{"a": 1, "b": 2}`,
		`{"hooks": {"A": [{"hooks": [OWN]}] /* keep */}}`:                     `{"hooks": { /* keep */}}`,
		`{"hooks": {"A": [{/* keep */ "hooks": [OWN]}]}}`:                     `{"hooks": {"A": [{/* keep */ "hooks": []}]}}`,
		"{\"hooks\": {\"A\": [{\"hooks\": [OTHER, // keep\nOWN]}]}}":          "{\"hooks\": {\"A\": [{\"hooks\": [OTHER // keep\n]}]}}",
		`{"hooks": {"A": [{"hooks": [OTHER]}], "A": [{"hooks": [OWN]}]}}`:     `{"hooks": {"A": [{"hooks": [OTHER]}], "A": []}}`,
		`{"hooks": {"A": [{"hooks": []}, {"hooks": [OWN,],},], "B": 1,}, }  `: `{"hooks": {"A": [{"hooks": []},], "B": 1,}, }  `,
	} {
		if got := withHooks(t, expand(before), nil); got != expand(want) {
			t.Errorf("%s:\ngot  %s\nwant %s", before, got, expand(want))
		}
	}
}

func TestDisarmedHookIsReplaced(t *testing.T) {
	const before = `{"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"type": "command", "command": "own", "async": true}]}]}, "z": 1}`
	const want = `{"hooks": {"PreToolUse": [{"matcher": "*", "hooks": [{"type":"command","command":"own"}]}]}, "z": 1}`
	if got := withHooks(t, before, ownHooks()[:1]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// FuzzSetHooks checks that adding is repeatable, and that removing gives back the original bytes.
func FuzzSetHooks(f *testing.F) {
	for _, seed := range []string{
		"{}", "{ }\n", "{\n}\n", "{\n  // soon\n}", "{ // soon\r\n}", `{"a":1}`, byteOrderMark + "{\r\n\t\"a\": [1,],\r\n}\r\n",
		"{\n    \"a\": 1 /* x */ , // y\n} // z", "  {\"a\": 1,\n\"b\": 2 }", "{\"a\":1/*\n// */}",
		"{\n  \"hooks\": {\n    \"PreToolUse\": [{\"hooks\": [{\"command\": \"other\"}]}]\n  },\n  \"z\": 1\n}\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		editor, err := newEditor("f", []byte(original))
		if err != nil {
			return
		}
		d := editor.d
		if err := editor.SetHooks(ownHooks(), isOwn); err != nil {
			if strings.HasPrefix(err.Error(), "bug") {
				t.Fatal(err)
			}
			return
		}
		installed := string(editor.After())
		if again := withHooks(t, installed, ownHooks()); again != installed {
			t.Fatalf("adding again changed\n%s\nto\n%s", installed, again)
		}
		restored := withHooks(t, installed, nil)
		// What was blank or empty before cannot be told from what was added.
		hooks := d.top("hooks")
		for _, container := range []*hujson.Value{hooks, d.member(hooks, "PreToolUse"), d.member(hooks, "ConfigChange")} {
			if container != nil && len(itemsOf(container)) == 0 {
				return
			}
		}
		if restored != original && d.root.EndOffset > 0 && !strings.Contains(original, "own") {
			t.Fatalf("got %q back from\n%s", restored, installed)
		}
	})
}

func TestSaveKeepsLinkAndMode(t *testing.T) {
	m := newMachine(t, tree{"dotfiles/claude.json": "{}", "home/.claude/x": ""})
	must(t, os.Chmod(m.path("dotfiles/claude.json"), 0o640))
	for target, wantMode := range map[string]os.FileMode{"claude.json": 0o640, "not-yet.json": 0o600} {
		link := m.path("home/.claude/" + target)
		must(t, os.Symlink("../../dotfiles/"+target, link))
		editor, err := Edit(link)
		must(t, err)
		must(t, editor.SetHooks(ownHooks(), isOwn))
		must(t, editor.Save(0o600))

		if _, err := os.Readlink(link); err != nil {
			t.Errorf("%s is no longer a link: %v", target, err)
		}
		info, err := os.Stat(m.path("dotfiles/" + target))
		must(t, err)
		if info.Mode() != wantMode || info.Size() != int64(len(editor.After())) {
			t.Errorf("%s has mode %v and size %d", target, info.Mode(), info.Size())
		}
	}
	if entries, err := os.ReadDir(m.path("dotfiles")); err != nil || len(entries) != 2 {
		t.Errorf("got %v, %v; want no temporary file left", entries, err)
	}
}

func TestSaveKeepsAnotherProgramsChange(t *testing.T) {
	m := newMachine(t, tree{userFile: "{}"})
	editor, err := Edit(m.path(userFile))
	must(t, err)
	must(t, editor.SetHooks(ownHooks(), isOwn))
	m.write(tree{userFile: rulesOf("U")})
	if err := editor.Save(0o600); err == nil {
		t.Error("Save succeeded")
	}
	m.wantAllows("U1")
}
