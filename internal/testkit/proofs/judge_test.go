//go:build linux

package proofs

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wicket/wicket"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

// judge is Wicket in default mode, without any rule.
type judge struct {
	project, home string
	policy        *wicket.Policy
}

func newJudge(t *testing.T, project, home string) *judge {
	t.Helper()
	policy, err := wicket.Load(wicket.Options{ProjectDir: project, HomeDir: home, ManagedDir: home})
	if err != nil {
		t.Fatal(err)
	}
	return &judge{project: project, home: home, policy: policy}
}

func (j *judge) allows(argv []string) bool {
	input, _ := json.Marshal(map[string]string{"command": shellText(argv)})
	return j.policy.Decide(wicket.Call{Tool: "Bash", Input: input, Mode: wicket.ModeDefault}).Verdict == wicket.Allow
}

// unlisted describes the acts that neither the effects nor the sample account for.
func (j *judge) unlisted(t *testing.T, c *command, argv []string, acts []act) []string {
	t.Helper()
	effects, err := shell.Analyze(nil, shellText(argv), shell.Surroundings{Files: disk.OS{}, Dir: j.project, Project: j.project, Home: j.home})
	if err != nil {
		t.Fatal(err)
	}
	var faults []string
	for _, a := range acts {
		isProbe := a.onlyLooks && effect.InList(probing, c.words[0])
		if isProbe || j.isHarmless(a) || j.isUsual(c.sample, a) || slices.ContainsFunc(effects, func(e *effect.Effect) bool { return covers(e, a) }) {
			continue
		}
		if fault := strings.ReplaceAll(a.String(), j.project+"/", ""); !slices.Contains(faults, fault) {
			faults = append(faults, fault)
		}
	}
	return faults
}

// isHarmless covers the system's own files, temporary files, and the C library's way to the names of users.
func (j *judge) isHarmless(a act) bool {
	isOurs := disk.Contains(j.project, a.subject) || disk.Contains(j.home, a.subject)
	switch a.kind {
	case effect.Read:
		info, err := os.Stat(a.subject)
		return !isOurs || err == nil && info.IsDir() && a.subject != path.Join(j.project, privateFolder)
	case effect.Write:
		return effect.InList("/dev/null /dev/tty", a.subject) || !isOurs && disk.Contains("/tmp", a.subject)
	case effect.Connect:
		return a.subject == "/var/run/nscd/socket" || strings.HasPrefix(a.subject, "/run/systemd/userdb/")
	default:
		return false
	}
}

func (j *judge) isUsual(s sample, a act) bool {
	matches := func(patterns string) bool {
		name := strings.NewReplacer(j.project+"/", "", j.home, "~").Replace(a.subject)
		return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
	}
	return a.kind == effect.Run && matches(s.starts+" "+s.builtin) || a.kind == effect.Read && matches(s.reads) || a.kind == effect.Write && matches(s.writes)
}

func covers(e *effect.Effect, a act) bool {
	switch {
	case e.Kind != a.kind:
		return false
	case e.Kind == effect.Run:
		return e.Command.Argv[0].Text == a.subject
	case e.Path == nil || e.Path.NamesOnly:
		return false
	}
	reached := e.Path.Real == a.subject
	if tree := e.Path.Tree; tree != nil && !reached {
		walker := filetree.Walker{Files: disk.OS{}, Budget: 1 << 16}
		walker.Walk(e.Path.Real, tree, func(entry filetree.Entry) bool {
			reached = entry.Selected && entry.Path == a.subject
			return !reached
		})
	}
	return reached
}
