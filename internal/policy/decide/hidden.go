package decide

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// hiddenBySandbox keeps the file tools from what the sandbox's keys hide from commands. They run outside that sandbox.
func (j *judge) hiddenBySandbox(e *effect.Effect) *Finding {
	if e.Path == nil || j.tool.class == runsShell || j.policy.Sandbox().ClientSandbox == nil && j.policy.SandboxCommands == nil {
		return nil
	}
	if hiding := j.keyHiding(e.Path); hiding != nil {
		return matched(hiding)
	}
	return nil
}

// keyHiding returns, as a rule, the entry of denyRead or credentials.files that hides or masks a path.
func (j *judge) keyHiding(p *effect.Path) *rule.Rule {
	sandbox := j.policy.Sandbox()
	entries := slices.Clone(sandbox.DenyRead)
	for _, masked := range sandbox.MaskedFiles {
		entries = append(entries, masked.PathValue)
	}
	for i, hidden := range entries {
		area, isMasked := j.areaOf(hidden), i >= len(sandbox.DenyRead)
		for _, name := range p.Names() {
			if len(area) > 0 && area[0].Covers(name, p.IsDir) && (isMasked || !j.isRevealed(sandbox, area[0], name)) {
				return area[0].Rule
			}
		}
	}
	return nil
}

// askAboutHiddenReads keeps a command from reading such a file unasked only because it runs outside. What needs the outside may use it, as ssh does a key.
func (j *judge) askAboutHiddenReads(d *Decision) {
	if d.Runs != Outside || d.Mode == settings.Bypass || d.Verdict != Allow && (d.Verdict != Ask || d.Basis != NothingMatched) {
		return
	}
	for _, e := range j.effects {
		if e.Kind == effect.Read && e.Path != nil && j.keyHiding(e.Path) != nil && (e.Parent == nil || j.needOf(e.Parent) == "") {
			d.overrule(Ask, "it would run outside the sandbox, and there read "+e.Path.Name+", which the sandbox hides")
			return
		}
	}
}

// isRevealed reports whether an entry of allowRead that lies within the hidden area covers a name.
func (j *judge) isRevealed(sandbox *settings.Sandbox, hidden rule.Area, name string) bool {
	for _, revealed := range sandbox.AllowRead {
		area := j.areaOf(revealed)
		if len(area) > 0 && hidden.Covers(path.Join(disk.Slash(revealed.Base), revealed.Pattern), true) && area[0].Covers(name, true) {
			return true
		}
	}
	return false
}

// areaOf places an entry of the sandbox's lists as a Read rule. It returns none for one that names no path.
func (j *judge) areaOf(entry settings.PathValue) []rule.Area {
	return j.place([]*rule.Rule{{
		Text: "denyRead(" + entry.Text + ")", Tool: "Read", Specifier: "/" + cmp.Or(entry.Pattern, "**"), List: rule.Deny,
		Source: &rule.Source{Name: entry.Position.File, Root: disk.Slash(entry.Base)}, Line: entry.Position.Line,
	}})
}

// readsSnapshots refuses a read of the store, which holds files that the rules deny.
func (j *judge) readsSnapshots(e *effect.Effect) *Finding {
	p := e.Path
	if e.Kind != effect.Read || p.NamesOnly || j.call.Tool == "Glob" {
		return nil
	}
	// Nearly every read is told apart by its text, without a look at the disk.
	store := disk.Slash(j.policy.Places.Snapshots())
	isInStore := func(name string) bool {
		return strings.Contains(strings.ToLower(name), "/"+path.Base(store)) && containsFold(j.files.Real(store), name)
	}
	reaches := slices.ContainsFunc(p.Names(), isInStore)
	if j.call.Tool == "Grep" && p.Tree == nil {
		p = &effect.Path{Real: p.Real, Tree: &effect.Tree{}} // the client hides only what its own rules deny
		if glob, _ := j.call.Input.Scalar("glob"); strings.HasPrefix(glob, "*.") && !strings.ContainsAny(glob, "/, ") {
			p.Tree.Include = []string{glob}
		}
	}
	if !reaches && p.Tree != nil && p.Real != "" && disk.Contains(p.Real, j.files.Real(store)) {
		store = j.files.Real(store)
		enters := func(dir string) bool { return disk.Contains(dir, store) || disk.Contains(store, dir) }
		isComplete := j.walk(p, enters, func(entry filetree.Entry, _ *effect.Path) bool {
			reaches = entry.Selected && entry.Type.IsRegular() && disk.Contains(store, entry.Path)
			return !reaches
		})
		if !isComplete {
			reaches = j.exists(store)
		}
	}
	if !reaches {
		return nil
	}
	finding := guard(Deny, "Wicket's snapshots in "+Shorten(store)+" can hold files that the rules deny")
	finding.Fix = "Leave that folder out. `wicket undo --list` shows what the snapshots are of."
	return finding
}
