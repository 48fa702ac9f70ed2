package decide

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/rule"
)

// writesOutside reports whether the call's own words name a change outside the working directories.
// The rule for a command does not cover that.
func (a *approver) writesOutside(e *effect.Effect) bool {
	if e.Kind != effect.Write && e.Kind != effect.Delete || a.tool.class != runsShell || !a.isKnownOutside(e.Path) {
		return false
	}
	return isOwnDoing(e) || a.isPassedOn(e)
}

// isKnownOutside judges a computed path by the folder that it is known to lie in, unless a rule allows writing there.
func (a *approver) isKnownOutside(p *effect.Path) bool {
	if p.Real != "" {
		return !a.isInside(p)
	}
	folder, _ := path.Split(p.Name[:effect.FirstMark(p.Name)])
	if !path.IsAbs(folder) {
		return false
	}
	entry := disk.Resolve(a.files, folder, "x")
	return !a.isInside(entry) && allowing(a.areas(rule.Allow), entry, false) == nil
}

// isOwnDoing does not hold for what a script on disk does, or for what is only suspected.
func isOwnDoing(e *effect.Effect) bool {
	return !e.Incidental || e.Doubt == "" && e.Origin.StoredScript() == ""
}

// isPassedOn reports whether the call hands the path to a package manager, which appends it
// to a script or gives it to a program, as in npm test -- --outputFile=PATH.
func (j *judge) isPassedOn(e *effect.Effect) bool {
	if e.Parent == nil || e.Doubt != e.Parent.Doubt || e.Path.Given == "" {
		return false
	}
	own := e.Parent
	for own != nil && !isOwnDoing(own) {
		own = own.Parent
	}
	return own != nil && slices.ContainsFunc(own.Command.Argv, func(word effect.Word) bool { return strings.HasSuffix(word.Text, e.Path.Given) }) &&
		j.runOf(own).Call().HasUse(program.PackageScript, program.WorkspaceScript)
}
