package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/system"
)

// Run holds the layers of one sandbox.
type Run struct {
	stateDir, project, dir string
	unlock                 func()
	layers                 []Layer
}

// Layer is one overlay of Folder. Kept lies between Upper and the real cache.
type Layer struct{ Folder, Kept, Upper, Work string }

// Begin makes a layer for each of the folders.
func Begin(stateDir, project string, folders []string) (_ *Run, layers []Layer, err error) {
	r := &Run{stateDir: stateDir, project: project}
	store := filepath.Join(stateDir, storeFolder, shortHash(project))
	if err := os.MkdirAll(store, 0o700); err != nil {
		return nil, nil, err
	}
	unlock, err := system.Lock(filepath.Join(store, lockFile), true)
	if err != nil {
		return nil, nil, err
	}
	defer unlock()
	removeDeadRuns(store)
	if r.dir, err = os.MkdirTemp(store, runPrefix); err != nil {
		return nil, nil, err
	}
	if r.unlock, err = system.Lock(filepath.Join(r.dir, lockFile), false); err != nil {
		return nil, nil, err
	}
	for _, folder := range folders {
		name := shortHash(folder)
		layer := Layer{Folder: folder, Kept: filepath.Join(store, keptFolder, name), Upper: filepath.Join(r.dir, name), Work: filepath.Join(r.dir, name+"-work")}
		if err := errors.Join(os.MkdirAll(layer.Kept, 0o700), os.Mkdir(layer.Upper, 0o700), os.Mkdir(layer.Work, 0o700)); err != nil {
			r.Discard()
			return nil, nil, err
		}
		r.layers = append(r.layers, layer)
	}
	return r, r.layers, nil
}

// Discard ends a run, of whose command no process may be left, and keeps nothing of it.
func (r *Run) Discard() {
	// Removing a folder can wait for the disk, so they go side by side.
	var removals sync.WaitGroup
	for _, layer := range r.layers {
		removals.Go(func() { _ = system.RemoveAll(layer.Upper) })
		removals.Go(func() {
			for _, made := range [...]string{"work", "work/incompat", "work/incompat/volatile"} {
				_ = os.Chmod(filepath.Join(layer.Work, made), 0o700) // the kernel gives them no rights, which would cost a second pass
			}
			_ = system.RemoveAll(layer.Work)
		})
	}
	removals.Wait()
	_ = system.RemoveAll(r.dir) // the next run tries again
	r.unlock()
}

// Keep ends a run, of whose command no process may be left, and keeps what it stored. It returns what the person should know.
func (r *Run) Keep(limits Limits) (notes []string) {
	added, err := r.mergeLayers()
	r.Discard()
	if err != nil {
		notes = append(notes, "not all that the command stored in caches could be kept: "+err.Error())
	}
	if added > 0 {
		notes = append(notes, trim(r.stateDir, limits)...)
	}
	return notes
}

func (r *Run) mergeLayers() (added int64, err error) {
	store := filepath.Dir(r.dir)
	unlock, err := system.Lock(filepath.Join(store, lockFile), true)
	if err != nil {
		return 0, err
	}
	defer unlock()
	for _, layer := range r.layers {
		_ = os.Chmod(layer.Upper, 0o700) // the command can change it
		if entries, _ := os.ReadDir(layer.Upper); len(entries) > 0 {
			added += measure(layer.Upper)
			err = errors.Join(err, merge(layer.Upper, layer.Kept))
		}
	}
	if added == 0 {
		return 0, err
	}
	return added, errors.Join(err, os.WriteFile(filepath.Join(store, projectFile), []byte(r.project), 0o600),
		os.WriteFile(filepath.Join(store, sizeFile), strconv.AppendInt(nil, readSize(store)+added, 10), 0o600))
}

// merge moves each entry in one step. Whiteouts and opaque folders mean in a lower layer what they meant in the upper one.
func merge(from, to string) error {
	entries, err := os.ReadDir(from)
	for _, entry := range entries {
		err = errors.Join(err, move(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
	}
	return err
}

func move(from, to string) error {
	source, err := os.Lstat(from)
	if err != nil {
		return err
	}
	// Go's module cache has folders that their owner may not write to, and so not move.
	const open = 0o700
	target, _ := os.Lstat(to)
	targetIsDir := target != nil && target.IsDir()
	if targetIsDir {
		_ = os.Chmod(to, open)
	}
	if source.IsDir() {
		_ = os.Chmod(from, open)
	}
	switch {
	case source.IsDir() && targetIsDir && !isOpaque(from):
		err = merge(from, to)
	case target != nil && (targetIsDir || source.IsDir()):
		err = unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_EXCHANGE) // the old one goes with the run
	default:
		err = os.Rename(from, to)
	}
	if err != nil || !source.IsDir() {
		return err
	}
	return os.Chmod(to, source.Mode()&fs.ModePerm)
}

func isOpaque(folder string) bool {
	var value [1]byte
	_, err := unix.Lgetxattr(folder, "user.overlay.opaque", value[:])
	return err == nil && value[0] == 'y'
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// trim empties the caches that are past a limit, and says so for those that were still in use.
func trim(stateDir string, limits Limits) (notes []string) {
	var total int64
	for _, p := range List(stateDir) {
		if p.Bytes > limits.ProjectBytes {
			p.Bytes = p.Measure()
			_ = os.WriteFile(filepath.Join(p.dir, sizeFile), strconv.AppendInt(nil, p.Bytes, 10), 0o600) // or it is measured again
		}
		isStale := time.Since(p.Used) > limits.Unused
		if !isStale && p.Bytes <= limits.ProjectBytes && total+p.Bytes <= limits.AllBytes || p.Clear() != nil {
			total += p.Bytes
		} else if !isStale {
			notes = append(notes, fmt.Sprintf("the sandbox's caches for %s had grown to %d MB, and were emptied", p.Path, p.Bytes/1e6))
		}
	}
	return notes
}
