package throwaway

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
)

// Kind says what happens to a path.
type Kind string

// Changed includes a change of type, as from a file to a folder.
const (
	Added       Kind = "added"
	Changed     Kind = "changed"
	Deleted     Kind = "deleted"
	ModeChanged Kind = "mode"
)

// Change is the difference at one path between the project as it is now and what the command left.
type Change struct {
	Path     string
	Kind     Kind
	Old, New fs.FileMode
	// Target is a link's, and Leaves says that it may lead out of the run's folders.
	Target string
	Leaves bool
	// LeftOut says why the change is never applied, and Conflict why it cannot be now.
	LeftOut, Conflict string
	// Unchosen is set for a change that waits, since other paths were asked for.
	Unchosen bool
	// IgnoredAs is the outermost path at or above this one that git ignores, or "".
	IgnoredAs string

	overlay         *overlay
	at              string
	base, now, want state
	git             gitPlace
	// content takes the place of the upper file.
	content []byte
	// inReplaced means that a path above changes between folder and file.
	inReplaced bool
	made       bool
	// oldBlob and newBlob are filled when they are first needed.
	oldBlob, newBlob *blobID
}

// Applicable reports whether nothing stands in the way of the change.
func (c *Change) Applicable() bool { return c.LeftOut == "" && c.Conflict == "" && !c.Unchosen }

// IsFolder reports whether the path is a folder afterwards, or was one until it was deleted.
func (c *Change) IsFolder() bool { return c.New.IsDir() || c.Kind == Deleted && c.Old.IsDir() }

// Changes is a run, locked and compared with its folders.
type Changes struct {
	// Files leaves git's data to Repositories.
	Files        []*Change
	Repositories []*Repository

	run                      *Run
	held                     *os.File
	overlays                 []*overlay
	isNarrowed, withholdsGit bool
}

// ClientFileTest picks the absolute paths that belong to an agent client. isLink means that the path is or becomes a link.
type ClientFileTest func(slashPath string, isLink bool) bool

// Compare finds what the command changed. The run stays locked until Close.
func (r *Run) Compare(isClientFile ClientFileTest) (*Changes, error) {
	held, err := r.lockKept()
	if err != nil {
		return nil, err
	}
	all := &Changes{run: r, held: held}
	for _, layer := range r.Layers() {
		o := &overlay{Layer: layer, run: r, isClientFile: isClientFile}
		all.overlays = append(all.overlays, o)
		if err := o.compare(); err != nil {
			all.Close()
			return nil, err
		}
		for _, c := range o.changes {
			if c.git.role == notGit || c.LeftOut != "" {
				all.Files = append(all.Files, c)
			}
		}
		all.Repositories = append(all.Repositories, o.repositories...)
	}
	all.holdMoves()
	return all, nil
}

// Choose narrows the changes to those at or beneath the paths. The others, and git's data, wait in the run.
// It returns the first path that has no change, or "".
func (all *Changes) Choose(given []string) (unmatched string) {
	var paths []string
	for i, path := range given {
		path = filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
		if !slices.ContainsFunc(all.Files, func(c *Change) bool { return disk.Contains(path, c.Path) }) {
			return given[i]
		}
		paths = append(paths, path)
	}
	for _, o := range all.overlays {
		for _, c := range o.changes {
			// A chosen path needs the new folders above it.
			isChosen := func(path string) bool {
				return disk.Contains(path, c.Path) || c.New.IsDir() && c.Kind != ModeChanged && disk.Contains(c.Path, path)
			}
			c.Unchosen = c.git.role != notGit && c.LeftOut == "" || !slices.ContainsFunc(paths, isChosen)
			all.isNarrowed = all.isNarrowed || c.Unchosen && c.LeftOut == ""
		}
	}
	all.Repositories, all.withholdsGit = nil, len(all.Repositories) > 0
	all.holdMoves()
	return ""
}

// IsNarrowed reports whether some changes wait because they were not chosen.
func (all *Changes) IsNarrowed() bool { return all.isNarrowed }

// Close unlocks the run.
func (all *Changes) Close() {
	for _, o := range all.overlays {
		o.close()
	}
	release(all.held)
}

// Empty reports whether there is nothing to apply or to tell.
func (all *Changes) Empty() bool { return len(all.Files)+len(all.Repositories) == 0 }

// Conflicts reports whether something cannot be applied now, and so keeps the run.
func (all *Changes) Conflicts() bool {
	return slices.ContainsFunc(all.Files, func(c *Change) bool { return c.Conflict != "" && !c.Unchosen }) ||
		slices.ContainsFunc(all.Repositories, func(r *Repository) bool { return r.Conflict != "" })
}

const maxShown = 1 << 20

// Texts returns the file as it is now and as it would be; a side that is no file is empty.
// It fails for a binary or huge file, and after Close.
func (c *Change) Texts() (before, after []byte, err error) {
	if c.now.isFile() {
		before, err = c.overlay.lower.read(c.at, maxShown)
	}
	if err == nil && c.want.isFile() {
		after, err = c.overlay.upper.read(c.at, maxShown)
	}
	if err == nil && (bytes.IndexByte(before, 0) >= 0 || bytes.IndexByte(after, 0) >= 0) {
		err = errors.New("binary")
	}
	return before, after, err
}
