// Package throwaway keeps what a command wrote to an overlay of the project, and applies or discards it later.
// The sandbox does the mounting. It works on Linux only.
package throwaway

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
)

const (
	formatVersion = 1
	runsFolder    = "throwaway"
	recordFile    = "run.json"
)

// errBusy means that the run's command has not ended, or that another process works on its changes.
var errBusy = errors.New("the run is still in use")

// Layer is one overlay: the sandbox mounts Folder as the lower layer, in a user namespace with the userxattr option.
type Layer struct{ Folder, Upper, Work string }

// Run is one command's work on overlays.
type Run struct {
	ID string
	record
	dir  string
	held *os.File
	// testOnlyFault lets a test fail or stop an apply wherever it writes.
	testOnlyFault func() error
}

func (r *Run) fault() error {
	if r.testOnlyFault == nil {
		return nil
	}
	return r.testOnlyFault()
}

type record struct {
	Version   int       `json:"version"`
	Started   time.Time `json:"started"`
	Command   []string  `json:"command"`
	Project   string    `json:"project"`
	Folders   []string  `json:"folders"`
	Protected []string  `json:"protected"`
}

// Begin makes a run's folder under stateDir and notes how the folders stand now.
// folders[0] is the project. protected lists absolute paths, existing or not, that are never applied.
func Begin(stateDir string, command, folders, protected []string) (*Run, error) {
	described, err := newRecord(stateDir, command, folders, protected)
	if err != nil {
		return nil, err
	}
	var random [4]byte
	rand.Read(random[:])
	r := &Run{ID: hex.EncodeToString(random[:]), record: described}
	r.dir = filepath.Join(stateDir, runsFolder, r.ID)
	if err := os.MkdirAll(filepath.Dir(r.dir), 0o700); err != nil {
		return nil, err
	}
	if err := os.Mkdir(r.dir, 0o700); err != nil {
		return nil, err
	}
	if err := r.prepare(); err != nil {
		r.End()
		return nil, errors.Join(err, os.RemoveAll(r.dir))
	}
	return r, nil
}

func newRecord(stateDir string, command, folders, protected []string) (record, error) {
	if len(folders) == 0 {
		return record{}, errors.New("a throwaway run needs a folder")
	}
	var resolved []string
	for i, path := range slices.Concat(folders, protected) {
		target := resolve(path)
		if !filepath.IsAbs(path) || !utf8.ValidString(path) || !utf8.ValidString(target) {
			return record{}, fmt.Errorf("%q is not an absolute path in UTF-8", path)
		}
		resolved = append(resolved, target)
		if i >= len(folders) {
			// If the path is a link, both the link and its target are protected.
			resolved = append(resolved, filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path)))
		}
	}
	folders, protected = resolved[:len(folders)], slices.Compact(resolved[len(folders):])
	described := record{Version: formatVersion, Started: time.Now(), Command: command, Project: folders[0], Protected: protected}
	for _, folder := range folders {
		if disk.Contains(folder, resolve(stateDir)) {
			return record{}, fmt.Errorf("%s holds Wicket's state folder, so it cannot be thrown away; run in a project's folder", folder)
		}
		covered := slices.ContainsFunc(folders, func(other string) bool { return other != folder && disk.Contains(other, folder) })
		if !covered && !slices.Contains(described.Folders, folder) {
			described.Folders = append(described.Folders, folder)
		}
	}
	return described, nil
}

// prepare writes the record last, so that a run with a record is whole.
func (r *Run) prepare() (err error) {
	if r.held, err = lock(r.dir); err != nil {
		return err
	}
	for _, layer := range r.Layers() {
		info, err := os.Stat(layer.Folder)
		if err != nil {
			return err
		}
		// The overlay's root shows the mode of the upper folder.
		if err := errors.Join(os.MkdirAll(layer.Upper, 0o700), os.Mkdir(layer.Work, 0o700), os.Chmod(layer.Upper, info.Mode())); err != nil {
			return err
		}
		if err := writeBaseline(layer); err != nil {
			return err
		}
	}
	return r.writeRecord()
}

func (r *Run) writeRecord() error {
	content, err := json.Marshal(r.record)
	if err != nil {
		return err
	}
	return system.WriteFile(filepath.Join(r.dir, recordFile), content, 0o600)
}

// Resume lets another command work on the run's changes. Its arguments are those of Begin. Conflicts still count from the first start.
func (r *Run) Resume(folders, protected []string) (err error) {
	again, err := newRecord(filepath.Dir(filepath.Dir(r.dir)), r.Command, folders, protected)
	if err != nil {
		return err
	}
	if !slices.Equal(again.Folders, r.Folders) {
		return fmt.Errorf("the run worked in %s, and can go on only there", strings.Join(r.Folders, " and "))
	}
	if r.held, err = r.lockKept(); err != nil {
		return err
	}
	if err = r.forgetNotes(); err == nil {
		r.Protected = slices.Compact(slices.Sorted(slices.Values(append(r.Protected, again.Protected...))))
		err = r.writeRecord()
	}
	if err != nil {
		r.End()
	}
	return err
}

// lockKept locks a run that has been listed, unless another process has removed it since.
func (r *Run) lockKept() (*os.File, error) {
	held, err := lock(r.dir)
	if err == nil {
		if _, err = os.Stat(filepath.Join(r.dir, recordFile)); err != nil {
			release(held)
			held = nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the run has been applied or discarded meanwhile")
	}
	return held, err
}

// forgetNotes drops what is known of the upper files, since the command may change any of them again.
func (r *Run) forgetNotes() error {
	for _, layer := range r.Layers() {
		n, err := openNotes(layer)
		if err != nil {
			return err
		}
		defer n.file.Close()
		for known := range n.known {
			if known.kind == applied || known.kind == cleared {
				return errors.New("a part of the run has been applied, so it cannot go on; apply or discard the rest, and start a new one")
			}
		}
		if err := n.file.Truncate(0); err != nil {
			return err
		}
	}
	return nil
}

// Layers lists the overlays to mount, with links resolved. A folder that lies in another has none of its own.
func (r *Run) Layers() []Layer {
	layers := make([]Layer, len(r.Folders))
	for i, folder := range r.Folders {
		dir := filepath.Join(r.dir, strconv.Itoa(i))
		layers[i] = Layer{Folder: folder, Upper: filepath.Join(dir, "upper"), Work: filepath.Join(dir, "work")}
	}
	return layers
}

// End says that the command has ended. Until then, or until the process dies, the run cannot be applied or discarded.
func (r *Run) End() {
	if r.held != nil {
		release(r.held)
		r.held = nil
	}
}

// Discard removes the run and all that it holds. Its Originals stay.
func (r *Run) Discard() error {
	held, err := lock(r.dir)
	if err != nil {
		return err
	}
	defer release(held)
	return r.remove()
}

// remove needs the lock.
func (r *Run) remove() error {
	// Half an upper folder must never be applied: what is missing from a replaced folder would count as deleted.
	if err := os.Remove(filepath.Join(r.dir, recordFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return system.RemoveAll(r.dir)
}

// beside names a file of the layer that the command never sees.
func (l Layer) beside(name string) string { return filepath.Join(filepath.Dir(l.Upper), name) }

// resolve follows the links in as much of path as exists.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
