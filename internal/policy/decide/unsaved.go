package decide

import (
	"maps"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

// Unsaved is work that the snapshot before a call lacks.
type Unsaved struct {
	Path string
	Kind UnsavedKind
	Why  string
}

// UnsavedKind decides which commands can destroy the work.
type UnsavedKind uint8

// The kinds.
const (
	// UnsavedTree is a whole work tree, of which no snapshot could be taken.
	UnsavedTree UnsavedKind = iota
	// UnsavedFile is a file or folder that git does not track.
	UnsavedFile
	// UnsavedEdit is a change to a tracked file, or to any beneath a folder.
	UnsavedEdit
	// UnsavedRepository is a work tree inside the one that was saved.
	UnsavedRepository
	// UnsavedRefs is where the branches and stashes of a work tree stand.
	UnsavedRefs
)

// destroysUnsaved asks about an effect that is known to destroy what wicket undo could not bring back.
func (j *judge) destroysUnsaved(e *effect.Effect) *Finding {
	if len(j.call.Unsaved) == 0 || j.tool.class != runsShell {
		return nil
	}
	loss := j.lossOf(e)
	if loss.Place == "" {
		return nil
	}
	beneath := map[string]Unsaved{}
	for _, unsaved := range j.call.Unsaved {
		switch {
		case !loss.endangers(unsaved):
		case e.Path != nil && e.Path.Tree != nil && unsaved.Kind != UnsavedTree && !disk.Contains(unsaved.Path, loss.Place):
			beneath[unsaved.Path] = unsaved
		default:
			return unsaved.question()
		}
	}
	return j.selectsUnsaved(e.Path, beneath)
}

func (u Unsaved) question() *Finding {
	what := Shorten(u.Path)
	if u.Kind == UnsavedRefs {
		what = "the branches and stashes of " + what
	}
	return guard(Ask, "that could not be undone, because no snapshot holds "+what+" ("+u.Why+")")
}

// endangers reports whether the loss is of the kind and in the place to destroy the work, whatever it selects there.
func (l Loss) endangers(u Unsaved) bool {
	holds, isHeld := disk.Contains(l.Place, u.Path), disk.Contains(u.Path, l.Place)
	e := l.Effect
	// Unless it is forced to, git leaves other repositories alone.
	isByGit := e.Kind != effect.Delete || e.Path.Tree != nil && e.Path.Tree.SkipTracked
	switch {
	case u.Kind == UnsavedTree:
		return isHeld && !l.isOverwrite()
	case l.IsComputed():
		return false
	case l.isOverwrite():
		return l.Place == u.Path && (u.Kind == UnsavedFile || u.Kind == UnsavedEdit)
	case u.Kind == UnsavedRefs:
		return l.Place == u.Path && e.Kind == effect.Run && l.Work.Has(effect.Commits)
	case e.Kind == effect.Run && !l.Work.Has(effect.AllEdits):
		return false
	case u.Kind == UnsavedRepository && isByGit:
		return holds && l.Work.Has(effect.Nested) && (e.Kind != effect.Run || l.Place != u.Path)
	case e.Kind != effect.Delete:
		return u.Kind == UnsavedEdit && (holds || isHeld) || holds && l.Work.Has(effect.Untracked)
	}
	if l.Place == u.Path {
		return e.Path.Tree == nil || e.Path.Tree.Whole() || isByGit
	}
	return holds && e.Path.Tree != nil
}

// selectsUnsaved follows a recursive effect's own tests down to each of the paths.
func (j *judge) selectsUnsaved(p *effect.Path, paths map[string]Unsaved) (found *Finding) {
	// Without rm -r, find deletes only a folder that is empty.
	if len(paths) == 0 || p.Tree.DirsOnly && !p.Tree.Deep {
		return nil
	}
	onTheWay := map[string]bool{}
	for name := range paths {
		for name = path.Dir(name); !onTheWay[name]; name = path.Dir(name) {
			onTheWay[name] = true
		}
	}
	// A folder is not selected by find -type f, and is emptied all the same.
	takesAll := p.Tree.Whole() && !p.Tree.DirsOnly && p.Tree.MaxDepth == 0 && len(p.Tree.IncludePath)+len(p.Tree.ExcludePath)+len(p.Tree.PrunePath) == 0
	isComplete := j.walk(p, func(dir string) bool { return onTheWay[dir] }, func(entry filetree.Entry, _ *effect.Path) bool {
		if unsaved, ok := paths[entry.Path]; ok && (entry.Selected || takesAll) {
			found = unsaved.question()
		}
		return found == nil
	})
	if !isComplete && found == nil {
		return paths[slices.Min(slices.Collect(maps.Keys(paths)))].question()
	}
	return found
}
