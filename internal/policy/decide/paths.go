package decide

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// WalkBudget is how many folder entries one decision looks at to check recursive commands.
const WalkBudget = 400_000

// paths holds what a decision works out about folders and files, each part when first needed.
type paths struct {
	workdirs []workdir
	placed   [rule.Allow + 1][]rule.Area
	isPlaced [rule.Allow + 1]bool
	walked   int
	// reached remembers walks, since a loop or a second reading of the command repeats them.
	reached map[string]*Finding
	own     *ownFiles
	signs   []scriptSigns
}

type workdir struct {
	name, real     string
	fromRepository bool
}

func (j *judge) workingDirectories() []workdir {
	if j.workdirs == nil {
		j.workdirs = []workdir{{name: j.project, real: j.files.Real(j.project)}}
		for _, dir := range j.policy.Directories {
			name := disk.Slash(dir.Path)
			j.workdirs = append(j.workdirs, workdir{name: name, real: j.files.Real(name), fromRepository: dir.FromRepository})
		}
	}
	return j.workdirs
}

func (j *judge) exists(name string) bool { return disk.Exists(j.files, name) }

// isInside reports whether a path lies in the working directories, both as named and as resolved.
func (j *judge) isInside(p *effect.Path) bool { return isWithin(j.workingDirectories(), p) }

func isWithin(dirs []workdir, p *effect.Path) bool {
	return p.Real != "" &&
		slices.ContainsFunc(dirs, func(d workdir) bool { return disk.Contains(d.real, p.Real) }) &&
		slices.ContainsFunc(dirs, func(d workdir) bool { return disk.Contains(d.name, p.Name) || disk.Contains(d.real, p.Name) })
}

func isPathRule(r *rule.Rule) bool {
	return r.Specifier != "" && (r.Tool == "Read" || lookupTool(r.Tool).class == editsFile) && !IsParameterRule(r)
}

// areas places the path rules of a list.
func (j *judge) areas(list rule.List) []rule.Area {
	if !j.isPlaced[list] {
		j.placed[list], j.isPlaced[list] = j.place(j.rules(list)), true
	}
	return j.placed[list]
}

func (j *judge) scope() rule.Scope {
	scope := rule.Scope{Real: j.files.Real}
	for _, dir := range j.workingDirectories()[1:] {
		scope.Additional = append(scope.Additional, dir.name, dir.real)
	}
	return scope
}

func (j *judge) place(rules []*rule.Rule) []rule.Area {
	var areas []rule.Area
	scope := j.scope()
	// Without this bound, each rule would look through all those after it.
	negationsEnd := len(rules)
	for negationsEnd > 0 && !strings.HasPrefix(rules[negationsEnd-1].Specifier, "!") {
		negationsEnd--
	}
	for i, r := range rules {
		if r.Tool == "Bash" || !isPathRule(r) {
			continue
		}
		if area, ok := r.Area(scope, rules[i+1:max(i+1, negationsEnd)]); ok {
			areas = append(areas, area)
		}
	}
	return areas
}

// restrictsKind reports whether a deny or ask rule is about this kind of act. A Read deny also stops writes.
func restrictsKind(r *rule.Rule, kind effect.Kind) bool {
	if r.Tool == "Read" {
		return kind == effect.Read || r.List == rule.Deny
	}
	return kind != effect.Read
}

// about returns a new list of the areas whose rules restrict this kind of act.
func about(kind effect.Kind, areas []rule.Area) []rule.Area {
	return slices.DeleteFunc(slices.Clone(areas), func(a rule.Area) bool { return !restrictsKind(a.Rule, kind) })
}

func covering(areas []rule.Area, p *effect.Path) *rule.Rule {
	names := slices.Clone(p.Names())
	for i, name := range names {
		names[i] = disk.Fold(name) // once, not for each area
	}
	for _, area := range areas {
		if slices.ContainsFunc(names, func(name string) bool { return area.Covers(name, p.IsDir || p.MakesFolder) }) {
			return area.Rule
		}
	}
	return nil
}

func (j *judge) matchPath(list rule.List, e *effect.Effect) *Finding {
	areas, p := about(e.Kind, j.areas(list)), e.Path
	r := covering(areas, p)
	switch {
	case r == nil && p.Tree != nil && p.Real != "" && !p.NamesOnly:
		return j.reach(list, areas, e)
	case r == nil:
		return nil
	case e.Doubt != "" || p.Real == "":
		return mayMatch(r, doubtAbout(e))
	}
	finding := matched(r)
	if p.Pattern != "" && covering(areas, &effect.Path{Name: p.Pattern, Real: p.Pattern}) == nil {
		finding.Fix = "Use a narrower pattern, or name the files that you need, leaving this one out."
	}
	return finding
}

// reach looks for a restricted file that exists beneath the folder of a recursive effect.
func (j *judge) reach(list rule.List, areas []rule.Area, e *effect.Effect) *Finding {
	p := e.Path
	if !p.Tree.FollowLinks && !p.Tree.OpensLinks {
		areas = slices.DeleteFunc(areas, func(a rule.Area) bool { return !a.MayLieBeneath(p.Real) && !a.MayLieBeneath(p.Name) })
	}
	if len(areas) == 0 {
		return nil
	}
	key := fmt.Sprint(list, e.Kind, e.Doubt, p.Name, p.CopyOf, *p.Tree)
	if finding, ok := j.reached[key]; ok {
		return finding
	}
	var finding *Finding
	// folder is the restricted folder that the walk is in, if any, and folderRule its rule.
	var folder filetree.Entry
	var folderRule *rule.Rule
	enters := func(dir string) bool {
		return slices.ContainsFunc(areas, func(a rule.Area) bool { return a.MayLieBeneath(dir) })
	}
	complete := j.walk(p, enters, func(entry filetree.Entry, target *effect.Path) bool {
		if folderRule == nil || !disk.Contains(folder.Path, entry.Path) {
			folder, folderRule = entry, naming(areas, entry)
		}
		if folderRule == nil && target != nil {
			folderRule = covering(areas, target)
		}
		// A search reads files, so a folder in which it finds none gives nothing away.
		if folderRule != nil && entry.Selected && (e.Kind != effect.Read || !entry.Type.IsDir()) {
			finding = reached(folderRule, e, folder)
		}
		return finding == nil
	})
	if !complete && finding == nil {
		finding = mayMatch(areas[0].Rule, fmt.Sprintf("it reaches more than the %d files that are checked", WalkBudget))
	}
	if j.reached == nil {
		j.reached = map[string]*Finding{}
	}
	j.reached[key] = finding
	return finding
}

func naming(areas []rule.Area, entry filetree.Entry) *rule.Rule {
	name := disk.Fold(entry.Path)
	for _, area := range areas {
		if area.Names(name, entry.Type.IsDir()) {
			return area.Rule
		}
	}
	return nil
}

// reached denies when the agent can leave the file out by itself, so that no person is interrupted.
func reached(r *rule.Rule, e *effect.Effect, entry filetree.Entry) *Finding {
	why, tree := "it reaches "+Shorten(entry.Path), e.Path.Tree
	isFormatted := e.Kind == effect.Write && e.Incidental && tree.Root == "" && e.Path.CopyOf == ""
	if r.List != rule.Deny || e.Kind != effect.Read && !isFormatted || e.Doubt != "" || tree.Loose || tree.Skip == "" || e.Origin.StoredScript() != "" {
		return &Finding{Verdict: Ask, Basis: Guard, Rule: r, Why: why + ", which is under the"}
	}
	option := strings.ReplaceAll(tree.Skip, "%s", effect.Printable(entry.Name))
	if entry.Type.IsDir() && tree.SkipDir != "" {
		option = strings.ReplaceAll(tree.SkipDir, "%s", effect.Printable(entry.Name))
	}
	return &Finding{Verdict: Deny, Basis: Rule, Rule: r, Why: why + ", which is under the", Fix: "Add " + option + ", or name a narrower folder."}
}

// walk visits the entries that a recursive effect touches, with the target of each link that it opens.
// For a copy, those are the source's entries under their new names. It reports false past the budget.
func (j *judge) walk(p *effect.Path, enters func(dir string) bool, visit func(filetree.Entry, *effect.Path) bool) bool {
	walker, root := filetree.Walker{Files: j.files, Budget: WalkBudget - j.walked, Enters: enters}, p.Real
	moved := func(name string) string { return name }
	if p.CopyOf != "" {
		root = p.CopyOf
		moved = func(name string) string {
			rest, _ := disk.Beneath(root, name)
			return disk.Join(p.Real, rest)
		}
		if enters != nil {
			walker.Enters = func(dir string) bool { return enters(moved(dir)) }
		}
	}
	complete := walker.Walk(root, p.Tree, func(entry filetree.Entry) bool {
		var target *effect.Path
		if entry.Type&fs.ModeSymlink != 0 && (p.Tree.FollowLinks || p.Tree.OpensLinks) && p.CopyOf == "" {
			target = disk.Resolve(j.files, "/", entry.Path)
		}
		entry.Path = moved(entry.Path)
		return visit(entry, target)
	})
	j.walked = WalkBudget - walker.Budget
	return complete
}

// PathRules is what a policy says about files apart from any call, so that a sandbox can hold the same.
type PathRules struct {
	// Areas holds the path rules of each list.
	Areas [rule.Allow + 1][]rule.Area
	// OwnFiles decide whether the checkpoint is in force. They need not exist.
	OwnFiles []string
}

// PathRulesOf works out the path rules of a policy.
func PathRulesOf(policy *settings.Policy, machine Machine) PathRules {
	j := newJudge(policy, Call{}, machine)
	rules := PathRules{OwnFiles: j.ownFiles().names}
	for list := range rules.Areas {
		rules.Areas[list] = j.areas(rule.List(list))
	}
	return rules
}
