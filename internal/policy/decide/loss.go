package decide

import (
	"cmp"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

// Loss is something that exists, and that a shell command is known to destroy.
type Loss struct {
	// Effect is a Delete, a Write, or the Run of a command that discards work. Its Index also finds its Finding.
	Effect *effect.Effect
	// Place is the file or folder, without links. For a Run it is the top of the work tree,
	// and for a computed path the last folder that is known.
	Place string
	// Work is what the command behind the effect discards, if anything.
	Work effect.Work
	// InProject is set if Place lies in a working directory, or holds one.
	InProject bool
}

// isOverwrite reports whether the loss is only that a file gets new content, as by an edit.
func (l Loss) isOverwrite() bool { return l.Effect.Kind == effect.Write && l.Work == 0 }

// IsComputed reports whether it is only known at run time what is lost beneath Place.
func (l Loss) IsComputed() bool { return l.Effect.Path != nil && l.Effect.Path.Real == "" }

func (j *judge) losses() (losses []Loss) {
	if j.tool.class != runsShell {
		return nil
	}
	for _, e := range j.effects {
		if loss := j.lossOf(e); loss.Place != "" {
			loss.InProject = j.isInProject(loss)
			losses = append(losses, loss)
		}
	}
	return losses
}

// lossOf returns no Place for an effect that destroys nothing.
func (j *judge) lossOf(e *effect.Effect) Loss {
	loss := Loss{Effect: e}
	if e.Kind == effect.Run && e.Command.Discards.Has(effect.AllEdits|effect.Commits) {
		dir := e.Command.DiscardsIn
		if !effect.Known(dir) {
			dir = j.dir
		}
		dir = j.files.Real(dir)
		loss.Work, loss.Place = e.Command.Discards, cmp.Or(git.FindWorkTree(j.files, dir).Root, dir)
	}
	if e.Kind != effect.Delete && e.Kind != effect.Write {
		return loss
	}
	if e.Parent != nil && e.Parent.Kind == effect.Run {
		loss.Work = e.Parent.Command.Discards
	}
	p := e.Path
	switch isDiscarded := e.Kind == effect.Delete && !p.Moved || loss.Work.Has(effect.NamedEdits); {
	case p.Real != "" && (isDiscarded || p.Replaced):
		if j.exists(p.Real) {
			loss.Place = p.Real
		}
	case p.Real == "" && isDiscarded && (e.Kind == effect.Delete || e.Doubt == ""):
		loss.Place = j.knownFolder(p)
	}
	return loss
}

// knownFolder returns the folder that a computed path is sure to lie in, or else the call's own.
func (j *judge) knownFolder(p *effect.Path) string {
	name := cmp.Or(p.Relative, p.Name)
	if mark := effect.FirstMark(name); mark > 0 {
		return j.files.Real(path.Dir(name[:mark] + "x"))
	}
	return j.files.Real(j.dir)
}

func (j *judge) isInProject(loss Loss) bool {
	return slices.ContainsFunc(j.workingDirectories(), func(d workdir) bool {
		return disk.Contains(d.real, loss.Place) || !loss.IsComputed() && disk.Contains(loss.Place, d.real)
	})
}

// workplaces lists the folders in which a shell command may change files. It has none for one that is proven read-only.
func (j *judge) workplaces() (folders []string) {
	if j.tool.class != runsShell && j.tool.class != runsPowerShell {
		return nil
	}
	for _, e := range j.effects {
		folder := j.dir
		switch {
		case e.Kind == effect.Run && e.Command.Nature != effect.ReadOnly:
			if effect.Known(e.Command.Dir) {
				folder = e.Command.Dir
			}
		case e.Kind == effect.Write || e.Kind == effect.Delete:
			if j.isInside(e.Path) && !j.isWorkingDirectory(e.Path.Real) {
				folder = path.Dir(e.Path.Real)
			}
		case e.Kind != effect.Unknown:
			continue
		}
		folders = append(folders, folder)
	}
	if folders == nil {
		return nil
	}
	return slices.Compact(append([]string{j.dir}, folders...))
}

func (j *judge) isWorkingDirectory(name string) bool {
	return slices.ContainsFunc(j.workingDirectories(), func(d workdir) bool { return d.real == name })
}
