//go:build linux

package plan_test

import (
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/sandbox/plan"
)

func TestARefusedWriteNamesTheDenyThatNoFlagUndoes(t *testing.T) {
	p, root, err := makePlan(t, layout{projectSettings: `{"permissions": {"deny": ["Edit(./**)", "Edit(/ROOT/outside/**)"]}}`}, plan.Request{})
	must(t, err)
	for name, want := range map[string]string{"project/new": "deny Edit(./**)", "outside/file": "deny Edit(/", "home/notes/new": "pass --write"} {
		if text, folder := p.WhyUnwritable(root + "/" + name); !strings.Contains(text, want) || (folder == "") != p.IsDenied(root+"/"+name) {
			t.Errorf("%s: got %q and the folder %q, want %q", name, text, folder, want)
		}
	}
}
