// Package filetree walks folders as a recursive command would, with its filters and git's ignore files.
package filetree

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

// Entry is something that a walk reached.
type Entry struct {
	Path string
	// Name is the last part of Path.
	Name string
	Type fs.FileMode
	// Selected is false for a folder that the walk only passes through.
	Selected bool
}

// Walker visits trees under one budget.
type Walker struct {
	Files disk.Files
	// Budget is how many more entries may be looked at.
	Budget int
	// Enters, if set, tells the folders that are worth entering.
	Enters func(dir string) bool
}

// Walk visits what tree selects beneath root, until visit returns false.
// It reports false if the budget ran out first.
func (w *Walker) Walk(root string, tree *effect.Tree, visit func(Entry) bool) bool {
	walk := walk{Walker: w, tree: tree, visit: visit}
	var ignores Ignores
	if tree.SkipIgnored {
		ignores, walk.readsIgnores = outerIgnores(w.Files, root, tree.IgnoreFiles)
		walk.readsIgnores = walk.readsIgnores || tree.Anywhere
	}
	if tree.SkipTracked {
		walk.tracked = trackedPaths(w.Files, root)
	}
	walk.folder(root, "", 1, ignores)
	return w.Budget >= 0
}

type walk struct {
	*Walker
	tree  *effect.Tree
	visit func(Entry) bool
	// Search tools read .gitignore files only inside a repository.
	readsIgnores bool
	followed     []string
	tracked      map[string]bool
}

// folder reports whether the walk goes on. The route is how it came to dir from the root.
func (w *walk) folder(dir, route string, depth int, ignores Ignores) bool {
	if w.Enters != nil && !w.tree.FollowLinks && !w.tree.OpensLinks && !w.Enters(dir) {
		return true
	}
	entries := w.Files.List(dir)
	w.Budget -= len(entries)
	if w.Budget < 0 {
		return false
	}
	if w.readsIgnores && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		ignores = ignores.With(w.Files, dir, disk.Child(dir, ".gitignore"))
	}
	for _, listed := range entries {
		entry := Entry{Name: listed.Name(), Path: disk.Child(dir, listed.Name()), Type: listed.Type()}
		inner, entersLink := entry.Path, false
		if entry.Type&fs.ModeSymlink != 0 && w.tree.FollowLinks {
			target := disk.Resolve(w.Files, dir, entry.Name)
			inner, entersLink = target.Real, target.IsDir && target.Real != "" && !slices.Contains(w.followed, target.Real)
		}
		if w.skips(entry, ignores) {
			continue
		}
		way := w.route(route, entry.Name)
		entry.Selected = w.selects(entry) && w.selectsRoute(way) && !w.tracked[entry.Path]
		if (entry.Selected || entry.Type.IsDir() || entersLink) && !w.visit(entry) {
			return false
		}
		if entersLink {
			w.followed = append(w.followed, inner)
		}
		below := w
		if entry.Selected && w.tree.Deep {
			below = &walk{Walker: w.Walker, tree: &effect.Tree{}, visit: w.visit}
		}
		enters := (entry.Type.IsDir() || entersLink) && depth != below.tree.MaxDepth && !below.tree.PrunePath.Match(way)
		if enters && !below.folder(inner, way, depth+1, ignores) {
			return false
		}
	}
	return true
}

// route stays empty unless the tree has a test by path.
func (w *walk) route(above, name string) string {
	if len(w.tree.IncludePath)+len(w.tree.ExcludePath)+len(w.tree.PrunePath) == 0 {
		return ""
	}
	return above + "/" + name
}

func (w *walk) selectsRoute(route string) bool {
	// A filter of lines sees only parts of a name with a line break.
	return strings.Contains(route, "\n") || (len(w.tree.IncludePath) == 0 || w.tree.IncludePath.Match(route)) && !w.tree.ExcludePath.Match(route)
}

func (w *walk) skips(entry Entry, ignores Ignores) bool {
	excluded := w.tree.Exclude
	if entry.Type.IsDir() {
		excluded = w.tree.ExcludeDir
	}
	return w.tree.SkipHidden && entry.Name[0] == '.' || matchesAny(excluded, entry.Name) || ignores.Match(entry)
}

func (w *walk) selects(entry Entry) bool {
	switch {
	case w.tree.FilesOnly && (entry.Type.IsDir() || entry.Type&fs.ModeSymlink != 0 && !w.tree.FollowLinks):
		return false
	case w.tree.DirsOnly && !entry.Type.IsDir():
		return false
	}
	return len(w.tree.Include) == 0 || matchesAny(w.tree.Include, entry.Name) || mayMatchAny(w.tree.Include, entry.Name)
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

// mayMatchAny errs towards a match, for patterns that ignore case or use named classes.
func mayMatchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return strings.Contains(pattern, "[:") || doublestar.MatchUnvalidated(strings.ToLower(pattern), strings.ToLower(name))
	})
}

// trackedPaths returns the tracked files of the repository that holds dir, with the folders above them.
func trackedPaths(files disk.Files, dir string) map[string]bool {
	repo := git.Find(files, dir)
	if repo.Root == "" {
		return nil
	}
	tracked := map[string]bool{}
	for _, name := range repo.TrackedFiles(files) {
		for name = disk.Child(repo.Root, name); len(name) > len(repo.Root) && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}
