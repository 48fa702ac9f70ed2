package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/sandbox/throwaway"
)

// longestListing is how many files of one new or deleted folder, or refs of one repository, get a line each.
const longestListing = 10

func inProject(run *throwaway.Run, path string) string {
	return strings.TrimPrefix(path, run.Project+string(filepath.Separator))
}

// changeList lists the changes: all of them, or those that are not applied.
func (p *printer) changeList(run *throwaway.Run, changes *throwaway.Changes, all bool) {
	files, folded := foldIgnored(changes.Files, nil)
	folders := wholeFolders(files)
	collapsedUntil := 0
	for i, c := range files {
		if whole, ok := folders[i]; ok && all {
			collapsedUntil = whole.end
			p.add(plain, fmt.Sprintf("  %-9s%s/", whole.folder.Kind, inProject(run, whole.folder.Path))).add(faint, "  "+counted(whole.files, "file")).newline()
		}
		if !c.Applicable() || all && (i >= collapsedUntil || c.Leaves) {
			p.change(run, c).newline()
		}
	}
	if all {
		p.folded(run, folded, "")
	}
	for _, repository := range changes.Repositories {
		if all || repository.Conflict != "" {
			p.repository(run, repository, "")
		}
	}
}

// ignoredPath is a file or folder that git ignores, with the number of files that changed in it.
type ignoredPath struct {
	path   string
	kind   throwaway.Kind
	isFile bool
	files  int
}

// foldIgnored takes out what is not chosen, and sums up what git ignores unless it is named or needs attention.
func foldIgnored(changes []*throwaway.Change, named []string) (shown []*throwaway.Change, folded []*ignoredPath) {
	byPath := map[string]*ignoredPath{}
	for _, c := range changes {
		isNamed := slices.ContainsFunc(named, func(name string) bool { return disk.Contains(c.IgnoredAs, name) })
		switch {
		case c.Unchosen:
		case c.IgnoredAs == "" || isNamed || !c.Applicable() || c.Leaves:
			shown = append(shown, c)
		default:
			sum := byPath[c.IgnoredAs]
			if sum == nil {
				sum = &ignoredPath{path: c.IgnoredAs, kind: throwaway.Changed}
				byPath[sum.path], folded = sum, append(folded, sum)
			}
			if c.Path == sum.path {
				sum.kind, sum.isFile = c.Kind, !c.IsFolder()
			}
			if !c.IsFolder() {
				sum.files++
			}
		}
	}
	return shown, folded
}

func (p *printer) folded(run *throwaway.Run, folded []*ignoredPath, margin string) {
	for _, sum := range folded {
		p.add(plain, fmt.Sprintf("%s  %-9s%s", margin, sum.kind, inProject(run, sum.path)))
		if !sum.isFile {
			p.add(plain, "/").add(faint, "  "+counted(sum.files, "file")+",")
		}
		p.add(faint, " ignored by git").newline()
	}
}

// wholeFolder is a big folder that was added or deleted with all that it holds.
type wholeFolder struct {
	folder     *throwaway.Change
	end, files int
}

// wholeFolders finds the outermost ones, by the index of their first change.
// An added folder comes before its paths, and a deleted one after them.
func wholeFolders(changes []*throwaway.Change) map[int]wholeFolder {
	found := map[int]wholeFolder{}
	search := func(kind throwaway.Kind, i, step int) {
		inRange := func() bool { return 0 <= i && i < len(changes) }
		for inRange() {
			whole, from := wholeFolder{folder: changes[i]}, i
			i += step
			if whole.folder.Kind != kind || !whole.folder.IsFolder() {
				continue
			}
			for prefix := whole.folder.Path + string(filepath.Separator); inRange() && strings.HasPrefix(changes[i].Path, prefix); i += step {
				if changes[i].Applicable() && !changes[i].IsFolder() {
					whole.files++
				}
			}
			whole.end = max(from, i-step) + 1
			if whole.files > longestListing {
				found[min(from, i-step)] = whole
			}
		}
	}
	search(throwaway.Added, 0, 1)
	search(throwaway.Deleted, len(changes)-1, -1)
	return found
}

func (p *printer) change(run *throwaway.Run, c *throwaway.Change) *printer {
	label, look, name := string(c.Kind), plain, inProject(run, c.Path)
	switch {
	case c.LeftOut != "":
		label, look = "left out", yellow
	case c.Conflict != "":
		label, look = "conflict", red
	}
	if c.IsFolder() {
		name += "/"
	}
	p.add(look, fmt.Sprintf("  %-9s", label)).add(plain, name)
	if c.Target != "" {
		p.add(plain, " -> "+c.Target)
	}
	if c.Old.Type() == c.New.Type() && c.Old != c.New && (c.Kind == throwaway.ModeChanged || c.Kind == throwaway.Changed) {
		p.add(plain, fmt.Sprintf("  %03o -> %03o", c.Old.Perm(), c.New.Perm()))
	}
	if !c.Applicable() {
		return p.add(faint, "  "+string(c.Kind)+" inside; "+cmp.Or(c.LeftOut, c.Conflict))
	}
	if c.Leaves {
		p.add(yellow, "  leads out of the project")
	}
	return p
}

// repository sums up git's data. Each line starts with margin.
func (p *printer) repository(run *throwaway.Run, r *throwaway.Repository, margin string) {
	var lines []string
	if r.New {
		lines = append(lines, "a new repository, which gets a plain config")
	}
	for i, ref := range r.Refs {
		if i == longestListing && margin == "" {
			lines = append(lines, "and "+counted(len(r.Refs)-i, "more ref"))
			break
		}
		lines = append(lines, strings.Replace(ref.Name, "refs/heads/", "branch ", 1)+": "+refValue(ref.Old)+" -> "+refValue(ref.New))
	}
	if r.Reftable {
		lines = append(lines, "the reftable changed; its branches and tags are not listed here")
	}
	if r.Index {
		lines = append(lines, "the index changed")
	}
	if lines == nil {
		lines = append(lines, "objects, logs or other data")
	}
	p.add(plain, margin)
	if name := inProject(run, r.Path); r.Conflict != "" {
		p.add(red, "  conflict ").add(plain, name).add(faint, "  "+r.Conflict+"; only objects are applied, and none of this:")
	} else {
		p.add(plain, "  git      "+name)
	}
	for _, line := range lines {
		p.newline().add(plain, margin+"             "+line)
	}
	p.newline()
}

func refValue(value string) string {
	const shortHash = 10
	if len(value) > shortHash && !strings.Contains(value, "/") {
		return value[:shortHash]
	}
	return cmp.Or(strings.TrimPrefix(value, "refs/heads/"), "none")
}
