package program

import (
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/effect"
)

func TestReleaseToolsNeedTheOutside(t *testing.T) {
	type needs struct {
		what     Need
		runsCode bool
	}
	releases := needs{Credentials, true}
	for command, want := range map[string]needs{
		"gh-pages -d dist": releases, "semantic-release": releases, "mkdocs gh-deploy": releases, "changeset publish": releases,
		"lerna version": releases, "cargo release -x": releases, "hatch publish": releases, "flit publish": releases, "terragrunt apply": releases,
		"gh repo sync me/fork": {what: Credentials}, "oc get pods": {what: Credentials},
		"mkdocs build": {}, "release-it --dry-run": {}, "gh-pages -n": {}, "lerna run test": {}, "hatch run publish": {}, "terragrunt hclfmt": {},
	} {
		argv := effect.Literal(strings.Fields(command)...)
		if what, runsCode := Parse(argv).Needs(); (needs{what, runsCode}) != want {
			t.Errorf("%s needs %q and runs code: %v, want %v", command, what, runsCode, want)
		}
	}
}
