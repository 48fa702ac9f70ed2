package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
)

// CheckSandbox starts self in a sandbox, and says what this kernel offers.
func CheckSandbox(ctx context.Context, policy *settings.Policy, self string) []adapter.Check {
	if system.InSandbox() {
		return []adapter.Check{{Status: adapter.OK, Text: "this runs inside wicket run"}}
	}
	if err := confine.Try(ctx, self); err != nil {
		check := adapter.Check{Status: adapter.Note}
		check.Text, check.Fix, _ = strings.Cut("wicket run does not work: "+err.Error(), "; ")
		if policy.BypassNeedsSandbox != nil {
			check.Status = adapter.Warn
		}
		if confine.AppArmorRestricts() {
			check.Fix = "give wicket an AppArmor profile with the command below. It has been checked with apparmor_parser, but not run on Ubuntu"
			check.Verbatim = installProfile(self)
		}
		return []adapter.Check{check}
	}
	features := confine.KernelFeatures()
	landlock := fmt.Sprint("Landlock ", features.Landlock)
	if features.Landlock == 0 {
		landlock = "no Landlock"
	}
	checks := []adapter.Check{{Status: adapter.OK, Text: fmt.Sprintf("wicket run works: a trial ran in a sandbox with namespaces, seccomp and %s", landlock)}}
	for _, loss := range features.Losses() {
		checks = append(checks, adapter.Check{Status: adapter.Note, Text: "in a sandbox on this kernel, " + loss})
	}
	return checks
}

// installProfile returns the shell command that installs the AppArmor profile for a program.
func installProfile(program string) string {
	const file = "/etc/apparmor.d/wicket"
	return "sudo sh -c 'cat > " + file + " && apparmor_parser --replace " + file + "' <<'END'\n" + confine.AppArmorProfile(program) + "END\n"
}
