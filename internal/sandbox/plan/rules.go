package plan

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

func describe(r *rule.Rule) string {
	return r.List.String() + " " + r.Text + " (" + r.Position().String() + ")"
}

// addRules follows the rules and keys that restrict, and notes those that do not count.
func (p *planner) addRules() {
	for _, problem := range p.keys.Unheeded {
		key, why, _ := strings.Cut(problem.Message, ": ")
		p.note(Gap{What: key + " (" + problem.Position.String() + ")", Why: why, Warns: true})
	}
	if p.policy.Untrusted {
		p.note(Gap{What: "the project's allow rules", Why: "they do not count until you start Claude Code in " + p.policy.TrustFolder() + " and trust the folder"})
	}
	if root := git.Root(p.files, p.workdirs[0]); root != "" && root != p.workdirs[0] && root != p.files.Real(p.Places.Home) && p.exists(root+"/.claude/settings.json") {
		p.note(Gap{What: root + "/.claude/settings.json", Why: "as in Claude Code, it counts only for a run that starts in " + root, Warns: true})
	}
	if fence := p.policy.BlockReadsOutside; fence != nil {
		p.note(Gap{What: "blockReadsOutsideWorkingDirectories (" + fence.String() + ")", Why: "programs must read the system; hide folders with sandbox.filesystem.denyRead"})
	}
	p.addDenies()
	for _, r := range p.policy.Ask {
		if !p.IsSession {
			p.note(Gap{What: describe(r), Why: "the kernel cannot ask"})
		}
	}
}

func (p *planner) addAllows() {
	for _, area := range p.pathRules.Areas[rule.Allow] {
		extent := area.Extent(nil)
		switch {
		case area.Rule.Tool != "Edit" || !slices.Contains(p.keys.Allow, area.Rule):
		case extent.Depth == 0:
			p.add(mountRule{path: extent.Plain, action: giveAccess, access: Writable, why: describe(area.Rule)})
		case !p.isWorkedIn(extent.Roots[0]):
			p.note(Gap{What: describe(area.Rule), Why: "only a whole folder or one file can be made writable"})
		}
	}
	for _, value := range p.keys.AllowWrite {
		if why := keyAt("filesystem.allowWrite", value.Value); value.Pattern == "" {
			p.add(mountRule{path: value.Base, action: giveAccess, access: Writable, why: why})
		} else {
			p.note(Gap{What: why, Why: "only a whole folder or one file can be made writable", Warns: true})
		}
	}
	for _, value := range p.keys.AllowRead {
		matches := []string{""}
		if value.Pattern != "" {
			matches, _ = doublestar.Glob(os.DirFS(value.Base), value.Pattern, doublestar.WithNoFollow()) // a bad pattern shows nothing
		}
		for _, match := range matches {
			p.add(mountRule{path: filepath.Join(value.Base, match), action: unmask, why: keyAt("filesystem.allowRead", value.Value)})
		}
	}
}

func (p *planner) isWorkedIn(name string) bool {
	return slices.ContainsFunc(p.workdirs, func(dir string) bool { return disk.Contains(dir, p.files.Real(name)) })
}

func domainOf(r *rule.Rule) (string, bool) {
	host, ok := strings.CutPrefix(r.Specifier, "domain:")
	return host, ok && r.Tool == "WebFetch"
}

func (p *planner) addDenies() {
	var targets []target
	rules, areas := p.restricting()
	for _, area := range areas {
		if p.IsSession && strings.HasPrefix(area.Rule.Specifier, "//proc/") {
			p.note(Gap{What: describe(area.Rule), Why: "the sandbox has a /proc of its own, which shows only its processes"})
			continue
		}
		t := target{area: area, mount: mountRule{action: keepReadOnly, why: describe(area.Rule), cause: byDeny}}
		if area.Rule.List == rule.Ask {
			t.mount.cause = byAsk
		}
		if area.Rule.Tool == "Read" {
			t.mount.action = keepMasked
		}
		targets = append(targets, t)
	}
	targets = p.addDeniedPaths(targets, p.keys.DenyRead, mask, "filesystem.denyRead")
	targets = p.addDeniedPaths(targets, p.keys.DenyWrite, keepReadOnly, "filesystem.denyWrite")
	p.addTargets(targets)

	for _, r := range rules {
		switch _, isDomain := domainOf(r); {
		case isDomain:
		case r.IsCommand() && !decide.IsParameterRule(r):
			p.Denies = append(p.Denies, r)
			if strings.ContainsAny(r.Specifier, "|;&<>") {
				p.note(Gap{What: describe(r), Why: "the kernel sees one program at a time, and no pipeline or redirect"})
			}
		case r.Specifier == "" || decide.IsParameterRule(r) || r.Tool != "Read" && !decide.EditsFiles(r.Tool):
			p.note(Gap{What: describe(r), Why: "it is about a tool of the agent, which only the hook sees"})
		}
	}
}

// addDeniedPaths adds the plain paths at once, and returns the patterns as further targets.
func (p *planner) addDeniedPaths(targets []target, values []settings.PathValue, action action, key string) []target {
	for _, value := range values {
		m := mountRule{path: value.Base, action: action, why: keyAt(key, value.Value), cause: byDeny, isReserved: action == keepReadOnly}
		if value.Pattern == "" {
			p.add(m)
			continue
		}
		// A name such as app/[id] may be meant as it stands.
		m.path = filepath.Join(value.Base, value.Pattern)
		if p.exists(m.path) {
			p.add(m)
		}
		parsed, err := rule.Parse("Read(/"+value.Pattern+")", rule.Deny, &rule.Source{Root: value.Base}, 0)
		if err == nil {
			if area, ok := parsed.Area(rule.Scope{Real: p.files.Real}, nil); ok {
				targets = append(targets, target{area: area, mount: m})
				continue
			}
		}
		p.fail("%s: %q is no pattern of paths", m.why, value.Text)
	}
	return targets
}

// addTargets adds a mount rule for each path that a target names now.
func (p *planner) addTargets(targets []target) {
	var searches []search
	for i := range targets {
		t := &targets[i]
		extent := t.area.Extent(p.workdirs[1:])
		if m := t.mount; extent.Plain != "" && t.area.Covers(extent.Plain, p.mayBeFolder(extent.Plain)) {
			m.path, m.isReserved = extent.Plain, m.action == keepReadOnly
			p.add(m)
		}
		if extent.Depth == 0 {
			continue
		}
		why := "it holds for the paths that exist when the run starts"
		if extent.Depth == rule.AnyDepth && extent.Roots[0] == "/" {
			extent.Roots, why = p.workdirs, why+", and only in the working directories"
		}
		for _, root := range extent.Roots {
			if m := t.mount; t.area.CoversAllBeneath(root) {
				m.path, m.isReserved = root, m.action == keepReadOnly
				p.add(m)
				continue
			}
			p.note(Gap{What: t.mount.why, Why: why})
			searches = append(searches, p.searchesFor(t, p.files.Real(root), extent.Depth)...)
		}
	}
	found, err := runSearches(searches)
	if err != nil {
		p.problems = append(p.problems, err)
	}
	for _, m := range found {
		m.isReserved = false
		p.add(m)
	}
}

func (p *planner) mayBeFolder(name string) bool {
	mode, exists := p.files.Type(p.files.Real(name))
	return !exists || mode.IsDir()
}

// searchesFor narrows the search for a read-only target to the folders that are open.
func (p *planner) searchesFor(t *target, root string, depth int) []search {
	whole := []search{{target: t, root: root, depth: depth}}
	if t.mount.action != keepReadOnly {
		return whole
	}
	var parts []search
	for _, m := range p.mountRules {
		switch {
		case m.action != giveAccess || !m.access.Persists():
		case disk.Contains(m.path, root):
			return whole
		case !disk.Contains(root, m.path):
		case t.area.Covers(m.path, m.isDir):
			p.add(mountRule{path: m.path, action: keepReadOnly, why: t.mount.why, cause: t.mount.cause})
		default:
			parts = append(parts, search{target: t, root: m.path, depth: depth})
		}
	}
	return parts
}
