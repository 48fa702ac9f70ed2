package decide

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

func guard(verdict Verdict, why string) *Finding {
	return &Finding{Verdict: verdict, Basis: Guard, Why: why}
}

// denyingGuard finds what is refused in every mode.
func (j *judge) denyingGuard(e *effect.Effect) *Finding {
	class := j.tool.class
	switch {
	case e.Kind == effect.Tool && !j.call.ClientLimitsTools && !j.policy.Flags.OffersTool(e.Name):
		return guard(Deny, "the session was started without this tool")
	case e.Kind == effect.Tool:
		return j.unconfinedBypass()
	case e.Kind == effect.Run:
		return j.ownersCommand(e)
	case e.Path == nil || class == runsShell:
		return nil
	case class == editsFile && j.call.Translated == nil && j.isLink(e.Path):
		finding := guard(Deny, "the path is a link")
		finding.Fix = "Edit the file that the link points at, " + Shorten(e.Path.Real) + ", by its own name."
		return finding
	case j.edits(e) && j.policy.BlockWritesOutside != nil && (j.isBlockedOutside(e.Path) || j.isSettingsFile(e.Path)):
		return blockedBy(Deny, "blockWritesOutsideWorkingDirectories", j.policy.BlockWritesOutside)
	case !j.edits(e) && j.policy.BlockReadsOutside != nil && j.isBlockedOutside(e.Path) && !j.isClientMaterial(e.Path):
		return blockedBy(Deny, "blockReadsOutsideWorkingDirectories", j.policy.BlockReadsOutside)
	}
	return nil
}

func (j *judge) unconfinedBypass() *Finding {
	position := j.policy.BypassNeedsSandbox
	if position == nil || cmp.Or(j.call.Mode, j.policy.DefaultMode) != settings.Bypass || j.machine.InSandbox != nil && j.machine.InSandbox() {
		return nil
	}
	finding := guard(Deny, "bypassNeedsSandbox ("+position.String()+") refuses bypass mode outside a sandbox")
	finding.Fix = "Every call will be refused. Ask the user to switch to another mode, or to start the session with `wicket run --throwaway -- …`."
	return finding
}

func (j *judge) isLink(p *effect.Path) bool {
	mode, _ := j.files.Type(disk.ResolveEntry(j.files, "/", p.Name).Real)
	return mode&fs.ModeSymlink != 0
}

func blockedBy(verdict Verdict, key string, position *rule.Position) *Finding {
	return guard(verdict, key+" ("+position.String()+") holds it back")
}

// isBlockedOutside reports whether a path is outside the working directories, as the settings that block reads and writes there count them.
func (j *judge) isBlockedOutside(p *effect.Path) bool {
	dirs := slices.DeleteFunc(slices.Clone(j.workingDirectories()), func(d workdir) bool { return d.fromRepository })
	return !isWithin(dirs, p) && !j.isClientScratch(p)
}

func (j *judge) isClientMaterial(p *effect.Path) bool {
	rest, ok := disk.Beneath(j.files.Real(disk.Slash(j.policy.Places.Config)), p.Real)
	first, _, _ := strings.Cut(rest, "/")
	return ok && (first == "skills" || first == "plugins")
}

func (j *judge) isSettingsFile(p *effect.Path) bool {
	name := path.Base(p.Real)
	return (name == "settings.json" || name == "settings.local.json") && path.Base(path.Dir(p.Real)) == ".claude" ||
		slices.ContainsFunc(j.policy.Files, func(file string) bool { return j.files.Real(disk.Slash(file)) == p.Real })
}

// askingGuard finds what needs a person in every mode.
func (j *judge) askingGuard(e *effect.Effect) *Finding {
	switch e.Kind {
	case effect.Tool:
		if len(j.policy.Broken) > 0 {
			return guard(Ask, "the settings cannot be read, so their denies are not known: "+j.policy.Broken[0].String())
		}
	case effect.Unknown:
		if e.Gap.Hides == effect.Boundless {
			return guard(Ask, "the analysis gave up: "+e.Gap.Why)
		}
		if j.policy.BlockReadsOutside != nil && e.Gap.Hides == effect.Commands && !e.Incidental {
			return blockedBy(Ask, "blockReadsOutsideWorkingDirectories", j.policy.BlockReadsOutside)
		}
	case effect.Run:
		return j.switchesOff(e)
	case effect.Read:
		if j.policy.BlockReadsOutside != nil && e.Origin.StoredScript() == "" && j.isBlockedOutside(e.Path) && !j.isClientMaterial(e.Path) {
			return blockedBy(Ask, "blockReadsOutsideWorkingDirectories", j.policy.BlockReadsOutside)
		}
	case effect.Delete:
		if why := j.criticalRemoval(e); why != "" {
			return guard(Ask, why)
		}
		return j.touchesOwnFile(e)
	case effect.Write:
		return j.touchesOwnFile(e)
	case effect.Connect, effect.Send:
	}
	return nil
}
