package snapshot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
)

// errStale means that the files are no longer as an [Undo] found them.
var errStale = errors.New("the files have changed meanwhile, so nothing was done")

// Apply saves the present as a snapshot, whose ID it returns, and then makes the changes.
// It goes on past a path that fails, and returns an error for each.
func (h *History) Apply(ctx context.Context, u Undo, command string) (savedID string, failures []error, err error) {
	saved, err := h.store.take(ctx, Request{Root: h.Root, Home: h.home, Command: command}, time.Now(), true)
	if err != nil {
		return "", nil, fmt.Errorf("the present state cannot be saved, so nothing was done: %w", err)
	}
	changes, err := compare(saved, u.Target, u.paths, true)
	if err != nil {
		return "", nil, err
	}
	if !slices.EqualFunc(changes, u.Changes, func(a, b Change) bool { return a.Path == b.Path && a.Kind == b.Kind && a.NotHeld == b.NotHeld }) {
		return "", nil, errStale
	}
	top, err := os.OpenRoot(disk.Native(h.Root))
	if err != nil {
		return "", nil, err
	}
	defer top.Close()
	r := restorer{top: top, source: u.Target.generation, modes: map[string]fs.FileMode{}}
	// Removals come first, since a disk that ignores letter case takes an old name and a new one for the same.
	for _, removes := range [...]bool{true, false} {
		for _, change := range changes {
			if change.NotHeld != "" || (change.Kind == Deleted) != removes {
				continue
			}
			if err := r.apply(change); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", change.Path, cause(err)))
			}
		}
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(r.modes))) {
		if err := top.Chmod(folder, r.modes[folder]); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", folder, cause(err)))
		}
	}
	return saved.ID, failures, nil
}

func cause(err error) error {
	if flaw, ok := errors.AsType[*fs.PathError](err); ok {
		return flaw.Err
	}
	return err
}

type restorer struct {
	top    *os.Root
	source *generation
	// modes holds those that folders get in the end. Until then their owner may write in them.
	modes map[string]fs.FileMode
}

func (r *restorer) apply(c Change) error {
	r.unlock(path.Dir(c.Path))
	// Nothing is replaced that the snapshot of the present lacks.
	info, err := r.top.Lstat(c.Path)
	switch {
	case c.Kind == Added && err == nil:
		return errors.New("something that no snapshot holds is in its place")
	case c.Kind == Added:
	case err != nil:
		return err
	case info.Mode().Type() != c.from.mode.Type(), !info.IsDir() && (info.Size() != c.from.size || info.ModTime().UnixNano() != c.from.modified):
		return errors.New("it has changed meanwhile")
	}
	switch {
	case c.Kind == Deleted:
		delete(r.modes, c.Path)
		return r.top.Remove(c.Path)
	case !c.IsFolder:
		// Also for a mode, since a hard link may share the file with a path elsewhere.
		return r.write(c.Path, c.to)
	case c.Kind == ModeChanged:
		r.modes[c.Path] = c.to.mode
		return r.top.Chmod(c.Path, c.to.mode|0o700)
	}
	if err = r.top.Mkdir(c.Path, 0o700); err == nil {
		r.modes[c.Path] = c.to.mode
	}
	return err
}

func (r *restorer) unlock(folder string) {
	if _, isOpen := r.modes[folder]; isOpen {
		return
	}
	if info, err := r.top.Lstat(folder); err == nil && info.IsDir() && info.Mode()&0o700 != 0o700 && r.top.Chmod(folder, info.Mode()|0o700) == nil {
		r.modes[folder] = info.Mode()
	}
}

// write replaces a file or link in one step.
func (r *restorer) write(name string, to stored) error {
	content, err := r.source.read(to.content)
	if err != nil {
		return err
	}
	if sha256.Sum256(content) != to.sum {
		return errDamaged
	}
	temporary := path.Join(path.Dir(name), ".wicket-"+newID())
	if to.mode&fs.ModeSymlink != 0 {
		err = r.top.Symlink(string(content), temporary)
	} else {
		var file *os.File
		if file, err = r.top.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return err
		}
		_, err = file.Write(content)
		err = cmp.Or(err, file.Chmod(to.mode), file.Close())
	}
	if err == nil {
		err = r.top.Rename(temporary, name)
	}
	if err != nil {
		_ = r.top.Remove(temporary)
	}
	return err
}
