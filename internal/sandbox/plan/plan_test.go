//go:build linux

package plan_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// layout maps files, from a root that holds home, project and managed, to their content. "-> TARGET" makes a link.
type layout map[string]string

const (
	userSettings    = "home/.claude/settings.json"
	projectSettings = "project/.claude/settings.json"
	managedSettings = "managed/managed-settings.json"
)

func makePlan(t *testing.T, files layout, request plan.Request) (p *plan.Plan, root string, err error) {
	t.Helper()
	root, err = filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	files["home/.claude.json"] = cmp.Or(files["home/.claude.json"], `{"projects": {"ROOT/project": {"hasTrustDialogAccepted": true}}}`)
	files["project/file"], files["outside/file"] = "", ""
	for name, content := range files {
		name, content = filepath.Join(root, name), strings.ReplaceAll(content, "ROOT", root)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			must(t, os.Symlink(target, name))
		} else {
			must(t, os.WriteFile(name, []byte(content), 0o644))
		}
	}
	policy, err := settings.Load(settings.Options{Places: settings.Places{
		Project: root + "/project", Home: root + "/home", Managed: root + "/managed", Config: root + "/home/.claude", State: root + "/home/state",
	}})
	must(t, err)
	for i := range request.Env {
		request.Env[i] = strings.ReplaceAll(request.Env[i], "ROOT", root)
	}
	p, err = plan.Make(policy, request)
	return p, root, err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAccess(t *testing.T) {
	type access = map[string]plan.Access
	for name, test := range map[string]struct {
		files   layout
		request plan.Request
		want    access
		// says is a part of the printed plan.
		says string
	}{
		"a deny beats a flag": {
			files:   layout{projectSettings: `{"permissions": {"deny": ["Edit(/ROOT/outside/**)"]}}`},
			request: plan.Request{Write: []string{"../outside"}}, want: access{"outside/file": plan.ReadOnly}, says: "stays read-only",
		},
		"a deny of everything also stops new files": {
			files: layout{projectSettings: `{"permissions": {"deny": ["Edit(./**)"]}}`, "project/.git/HEAD": "ref: refs/heads/main\n"},
			want:  access{"project/new": plan.ReadOnly, "project/.git/index": plan.ReadOnly},
		},
		"a deny of all in a folder also stops new files": {
			files: layout{projectSettings: `{"permissions": {"deny": ["Edit(/docs/*)", "Edit(/src/?)"]}}`, "project/docs/file": "", "project/src/file": ""},
			want:  access{"project/docs/new": plan.ReadOnly, "project/src/new": plan.Writable},
		},
		"the settings of the repository above are named": {
			files: layout{".git/HEAD": "ref: refs/heads/main\n", ".claude/settings.json": "{}"}, says: "counts only for a run that starts in",
		},
		"a negated deny spares its path": {
			files: layout{projectSettings: `{"permissions": {"deny": ["Read(.env*)", "Read(!.env.example)"]}}`, "project/.env": "", "project/.env.example": ""},
			want:  access{"project/.env": plan.Hidden, "project/.env.example": plan.Writable},
		},
		"a denied link hides its target": {
			files: layout{projectSettings: `{"permissions": {"deny": ["Read(./.env)"]}}`, "project/.env": "-> ../outside/file"},
			want:  access{"outside/file": plan.Hidden},
		},
		"a link that a run could plant opens nothing": {
			files: layout{userSettings: `{"sandbox": {"filesystem": {"allowWrite": ["ROOT/project/build"]}}}`, "project/build": "-> ../outside"},
			want:  access{"outside/file": plan.ReadOnly}, says: "is a link that the command can change",
		},
		"a flag may name a socket by a link": {
			files:   layout{"home/.ssh/socket": "", "project/socket": "-> ../home/.ssh/socket"},
			request: plan.Request{Sockets: []string{"socket"}}, want: access{"home/.ssh/socket": plan.ReadOnly},
		},
		"a pattern opens nothing": {
			files: layout{projectSettings: `{"permissions": {"allow": ["Edit(/ROOT/outside/*.txt)"]}}`},
			want:  access{"outside/file": plan.ReadOnly}, says: "only a whole folder or one file",
		},
		"an administrator can keep a project from widening it": {
			files: layout{managedSettings: `{"sandbox": {"allowUnsandboxedCommands": false}}`, projectSettings: `{"sandbox": {"filesystem": {"allowWrite": ["../outside"]}}}`},
			want:  access{"outside/file": plan.ReadOnly}, says: "a project cannot widen the sandbox",
		},
		"a throwaway run opens nothing in the project": {
			files: layout{"project/out/file": ""}, request: plan.Request{Throwaway: true, Write: []string{"out", "../outside"}},
			want: access{"project/out/file": plan.Throwaway, "outside/file": plan.Writable},
		},
		"git's hooks are guarded where its config puts them": {
			files: layout{"project/.git/HEAD": "ref: refs/heads/main\n", "project/.git/config": "[core]\nhooksPath = .husky/_\n[include]\npath = ../shared.config\n"},
			want:  access{"project/.husky/pre-commit": plan.ReadOnly, "project/shared.config": plan.ReadOnly, "project/.git/index": plan.Writable},
		},
		"a planted .git file opens no other repository": {
			files: layout{"project/.git": "gitdir: ../outside/.git\n", "outside/.git/HEAD": "ref: refs/heads/main\n"},
			want:  access{"outside/.git/HEAD": plan.ReadOnly},
		},
		"only the agent gets its sign-in": {
			files: layout{"home/.claude/.credentials.json": ""}, request: plan.Request{Command: []string{"sh"}},
			want: access{"home/.claude/.credentials.json": plan.Hidden}, says: "no host can be reached",
		},
		"the agent's settings stay as they are": {
			files: layout{"home/.claude/.credentials.json": "", userSettings: "{}"}, request: plan.Request{Command: []string{"/opt/claude"}},
			want: access{"home/.claude/.credentials.json": plan.ReadOnly, userSettings: plan.ReadOnly, "home/.claude/skills": plan.Scratch},
			says: "allow api.anthropic.com:443",
		},
		"a hook or an agent that is a link guards its target": {
			files: layout{
				"project/.git/HEAD": "ref: refs/heads/main\n", "project/.git/hooks/pre-commit": "-> ../../scripts/check", "project/scripts/check": "",
				"project/.claude/agents/a.md": "-> ../../a.md", "project/a.md": "", "project/.claude/agents/all": "-> ../..",
			},
			want: access{"project/scripts/check": plan.ReadOnly, "project/a.md": plan.ReadOnly, "project/scripts/other": plan.Writable},
		},
		"a start-up file that is a link guards its target": {
			files: layout{"home/.zshrc": "-> ../project/zsh/rc", "project/zsh/rc": ""}, want: access{"project/zsh/rc": plan.ReadOnly},
		},
		"a hidden home shows no cache unless asked": {
			files: layout{
				userSettings:           `{"sandbox": {"filesystem": {"denyRead": ["~/"], "allowRead": ["~/.npm"]}}}`,
				"home/go/pkg/mod/file": "", "home/.npm/file": "",
			},
			request: plan.Request{Env: []string{"GOMODCACHE=ROOT/home/go/pkg/mod"}},
			want:    access{"home/go/src": plan.Private, "home/go/pkg/mod": plan.Private, "home/.npm": plan.Scratch},
		},
		"credentials are hidden where a variable puts them, and where it does not": {
			files:   layout{"home/cargo/credentials.toml": "", "home/docker/config.json": "", "home/.config/gcloud/key": "", "home/xdg/gh/hosts.yml": ""},
			request: plan.Request{Env: []string{"CARGO_HOME=ROOT/home/cargo", "DOCKER_CONFIG=ROOT/home/docker", "XDG_CONFIG_HOME=ROOT/home/xdg"}},
			want: access{
				"home/cargo/credentials.toml": plan.Hidden, "home/docker/config.json": plan.Hidden, "home/.config/gcloud": plan.Hidden, "home/xdg/gh/hosts.yml": plan.Hidden,
			},
		},
		"a pattern holds through the links that it names": {
			files: layout{
				projectSettings: `{"permissions": {"deny": ["Read(conf/*.key)", "Read(./conf/**/*.pem)", "Read(*/token)"]}}`,
				"project/conf":  "-> ../outside", "outside/a.key": "", "outside/deep/b.pem": "", "outside/token": "", "outside/deep/loop": "-> ..",
			},
			want: access{"outside/a.key": plan.Hidden, "outside/deep/b.pem": plan.Hidden, "outside/token": plan.Hidden, "outside/file": plan.ReadOnly},
		},
		"a key's path may have brackets in its name": {
			files: layout{projectSettings: `{"sandbox": {"filesystem": {"denyRead": ["app/[id]"]}}}`, "project/app/[id]/file": ""},
			want:  access{"project/app/[id]": plan.Hidden},
		},
		"a deny of what does not exist is named": {
			files: layout{projectSettings: `{"permissions": {"deny": ["Read(/vault/**)"]}}`}, says: "it does not exist yet, and is hidden a moment after",
		},
		"a key that is not followed is named": {
			files: layout{userSettings: `{"sandbox": {"network": {"httpProxyPort": 8080}}}`}, says: "sandbox.network.httpProxyPort",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, root, err := makePlan(t, test.files, test.request)
			must(t, err)
			for name, want := range test.want {
				if got := p.AccessTo(root + "/" + name); got != want {
					t.Errorf("%s is %s, want %s", name, got, want)
				}
			}
			if !strings.Contains(p.String(), test.says) {
				t.Errorf("want %q in:\n%s", test.says, p)
			}
		})
	}
}

func TestAFlagOpensTheRealTemporaryFolder(t *testing.T) {
	p, _, err := makePlan(t, layout{}, plan.Request{Write: []string{"/tmp"}})
	must(t, err)
	if got := p.AccessTo("/tmp/new"); got != plan.Writable {
		t.Errorf("/tmp is %s", got)
	}
}

func TestAnAgentsOwnSignInIsNotAwaited(t *testing.T) {
	for program, want := range map[string]bool{"claude": false, "sh": true} {
		p, root, err := makePlan(t, layout{userSettings: "{}"}, plan.Request{Command: []string{program}})
		must(t, err)
		if slices.Contains(p.LateMasks, root+"/home/.claude/.credentials.json") != want {
			t.Errorf("%s awaits %q", program, p.LateMasks)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, test := range map[string]struct {
		files   layout
		request plan.Request
	}{
		"their denies are not known":  {files: layout{userSettings: "{"}},
		"while a deny cannot be read": {files: layout{userSettings: `{"sandbox": {"network": {"allowedDomains": ["*"], "deniedDomains": ["https://a.test"]}}}`}},
		"allowManagedDomainsOnly":     {layout{managedSettings: `{"sandbox": {"network": {"allowManagedDomainsOnly": true}}}`}, plan.Request{Hosts: []string{"a.test"}}},
		"is Wicket's own":             {layout{}, plan.Request{Publish: []string{"7310:731"}}},
		"is hidden":                   {layout{}, plan.Request{Hide: []string{"."}}},
		"/ cannot be made writable":   {layout{}, plan.Request{Write: []string{"/"}}},
	} {
		if _, _, err := makePlan(t, test.files, test.request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
}

func TestClaudesOwnSandboxIsReplacedUnlessManaged(t *testing.T) {
	for file, want := range map[string][]string{
		userSettings:    {"claude", "--settings", `{"sandbox":{"enabled":false}}`, "-p"},
		managedSettings: {"claude", "-p"},
	} {
		p, _, err := makePlan(t, layout{file: `{"sandbox": {"enabled": true}}`}, plan.Request{Command: []string{"claude", "-p"}})
		must(t, err)
		if !slices.Equal(p.Command, want) || len(p.Warnings()) != 1 {
			t.Errorf("with %s the command is %q, and the warnings %q", file, p.Command, p.Warnings())
		}
	}
}

func TestSignInsAreHiddenInAMovedFolder(t *testing.T) {
	for variable, file := range map[string]string{"CODEX_HOME": "auth.json", "GEMINI_CLI_HOME": ".gemini/oauth_creds.json", "COPILOT_HOME": "config.json"} {
		p, root, err := makePlan(t, layout{"home/moved/" + file: "{}"}, plan.Request{Command: []string{"sh"}, Env: []string{variable + "=ROOT/home/moved"}})
		must(t, err)
		if got := p.AccessTo(root + "/home/moved/" + file); got != plan.Hidden {
			t.Errorf("with %s, %s is %v", variable, file, got)
		}
	}
}
