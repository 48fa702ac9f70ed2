// Package cache keeps what a project's sandboxes write to the tools' caches, apart from the person's own and from other projects'.
//
// A run sees three layers: the real cache, what earlier runs kept, and its own. Two overlays cannot share an upper layer,
// so a run's own is merged into the kept one when the run ends.
package cache

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/system"
)

// The names in the state folder. The first holds the format's version.
const (
	storeFolder = "caches-v1"
	projectFile = "project"
	// sizeFile holds an upper bound in bytes. Its time is that of the last run which stored something.
	sizeFile   = "size"
	lockFile   = "lock"
	keptFolder = "kept"
	runPrefix  = "run-"
)

// Limits bound the store. A project's caches are emptied as a whole, since tools do not expect single files to go.
type Limits struct {
	ProjectBytes, AllBytes int64
	Unused                 time.Duration
}

// DefaultLimits are those that the manual states.
var DefaultLimits = Limits{ProjectBytes: 10 << 30, AllBytes: 30 << 30, Unused: 30 * 24 * time.Hour}

// errBusy means that a sandbox of the project is running.
var errBusy = errors.New("a sandbox of that project is running")

// Project is one project's part of the store.
type Project struct {
	Path  string
	Bytes int64
	Used  time.Time
	dir   string
}

// List returns the projects that have kept something, the one used last first.
func List(stateDir string) (projects []Project) {
	entries, _ := os.ReadDir(filepath.Join(stateDir, storeFolder)) // there may be none
	for _, entry := range entries {
		dir := filepath.Join(stateDir, storeFolder, entry.Name())
		name, _ := os.ReadFile(filepath.Join(dir, projectFile))
		if info, err := os.Stat(filepath.Join(dir, sizeFile)); err == nil {
			projects = append(projects, Project{Path: string(name), Bytes: readSize(dir), Used: info.ModTime(), dir: dir})
		}
	}
	slices.SortFunc(projects, func(a, b Project) int { return b.Used.Compare(a.Used) })
	return projects
}

func readSize(dir string) int64 {
	text, _ := os.ReadFile(filepath.Join(dir, sizeFile))
	size, _ := strconv.ParseInt(string(text), 10, 64) // none means nothing is kept
	return size
}

// Measure returns the exact size, which takes a walk through all files.
func (p Project) Measure() int64 { return measure(filepath.Join(p.dir, keptFolder)) }

func measure(folder string) (size int64) {
	const block = 4096
	_ = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error { // what cannot be read is not counted
		if err == nil {
			if info, err := entry.Info(); err == nil {
				size += max(info.Size(), block)
			}
		}
		return nil
	})
	return size
}

// Clear removes all that is kept for the project.
func (p Project) Clear() error {
	unlock, err := system.Lock(filepath.Join(p.dir, lockFile), true)
	if err != nil {
		return err
	}
	defer unlock()
	if removeDeadRuns(p.dir) > 0 {
		return errBusy
	}
	// Half a cache is worse than none, so it leaves in one step.
	leaving := filepath.Join(p.dir, runPrefix+keptFolder)
	if err := os.Rename(filepath.Join(p.dir, keptFolder), leaving); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(system.RemoveAll(leaving), os.RemoveAll(filepath.Join(p.dir, sizeFile)))
}

// removeDeadRuns removes the layers of runs that were killed, and counts the others. It needs the project's lock.
func removeDeadRuns(dir string) (alive int) {
	runs, _ := os.ReadDir(dir)
	for _, run := range runs {
		if !strings.HasPrefix(run.Name(), runPrefix) {
			continue
		}
		unlock, err := system.Lock(filepath.Join(dir, run.Name(), lockFile), false)
		if errors.Is(err, system.ErrLocked) {
			alive++
			continue
		}
		if err == nil {
			unlock()
		}
		_ = system.RemoveAll(filepath.Join(dir, run.Name())) // the next run tries again
	}
	return alive
}
