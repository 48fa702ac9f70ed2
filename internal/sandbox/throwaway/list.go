package throwaway

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// List returns the runs under stateDir, newest first, and a problem for each that it cannot read.
func List(stateDir string) (runs []*Run, problems []error) {
	entries, err := os.ReadDir(filepath.Join(stateDir, runsFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problems = append(problems, err)
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		r := &Run{ID: entry.Name(), dir: filepath.Join(stateDir, runsFolder, entry.Name())}
		content, err := os.ReadFile(filepath.Join(r.dir, recordFile))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			// A process died while it made or removed this run, or is at it now.
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
				_ = r.Discard() // the next listing tries again
			}
		case err != nil:
			problems = append(problems, err)
		case json.Unmarshal(content, &r.record) != nil || r.Version != formatVersion:
			problems = append(problems, fmt.Errorf("%s is damaged, or from another version of Wicket", r.dir))
		default:
			runs = append(runs, r)
		}
	}
	slices.SortFunc(runs, func(a, b *Run) int { return b.Started.Compare(a.Started) })
	return runs, problems
}

// IsOf reports whether the run worked in this project.
func (r *Run) IsOf(project string) bool { return r.Project == resolve(project) }

// Busy reports whether the run is locked.
func (r *Run) Busy() bool {
	held, err := lock(r.dir)
	if err == nil {
		release(held)
	}
	return errors.Is(err, errBusy)
}
