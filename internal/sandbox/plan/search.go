package plan

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/rule"
)

// searchBudget is how many folder entries a plan looks at to find what the patterns match.
const searchBudget = 5_000_000

// target is a pattern, and the mount rule for each path that it matches.
type target struct {
	area  rule.Area
	mount mountRule
}

// search looks for a target beneath a folder, down to a depth or to rule.AnyDepth.
type search struct {
	*target
	root  string
	depth int
}

// follows reports whether the search goes on through a link, at a depth beneath its root. Under ** only a link that
// the pattern spells out is followed: others lead into package stores and build caches, or in circles.
func (s search) follows(lowerLink string, depth int) bool {
	if s.depth != rule.AnyDepth {
		return depth < s.depth
	}
	written := disk.Fold(disk.Child(s.root, strings.TrimPrefix(s.area.Rule.Specifier, "./")))
	return strings.HasPrefix(written, lowerLink+"/")
}

// walk visits each folder once for all searches that share a root, on every processor.
type walk struct {
	budget  atomic.Int64
	workers *system.Workers

	mutex sync.Mutex
	found []mountRule
}

func runSearches(searches []search) ([]mountRule, error) {
	w := &walk{workers: system.NewWorkers()}
	w.budget.Store(searchBudget)
	slices.SortStableFunc(searches, func(a, b search) int { return strings.Compare(a.root, b.root) })
	for len(searches) > 0 {
		count := 1
		for count < len(searches) && searches[count].root == searches[0].root {
			count++
		}
		w.folder(searches[0].root, 1, searches[:count])
		w.workers.Wait()
		if w.budget.Load() < 0 {
			return nil, fmt.Errorf("%s: %s has more than %d files to search; name a narrower folder", searches[0].mount.why, searches[0].root, searchBudget)
		}
		searches = searches[count:]
	}
	return w.found, nil
}

func (w *walk) folder(dir string, depth int, searches []search) {
	entries := disk.OS{}.List(dir)
	if w.budget.Add(-int64(len(entries))) < 0 {
		return
	}
	lowerDir := disk.Fold(dir)
	goesDeeper := slices.ContainsFunc(searches, func(s search) bool { return s.depth == rule.AnyDepth || s.depth > depth })
	for _, entry := range entries {
		isMasked := w.match(dir, lowerDir, entry, searches)
		if entry.Type()&fs.ModeSymlink != 0 && !isMasked && goesDeeper {
			w.link(disk.Child(dir, entry.Name()), depth, searches)
		}
		if entry.IsDir() && !isMasked && goesDeeper {
			w.workers.Do(func() { w.folder(disk.Child(dir, entry.Name()), depth+1, searches) })
		}
	}
}

func (w *walk) link(name string, depth int, searches []search) {
	lower := disk.Fold(name)
	if following := slices.DeleteFunc(slices.Clone(searches), func(s search) bool { return !s.follows(lower, depth) }); len(following) > 0 {
		w.folder(name, depth+1, following)
	}
}

// match records the targets that name an entry, and reports whether one of them hides all that is beneath it.
func (w *walk) match(dir, lowerDir string, entry fs.DirEntry, searches []search) (isMasked bool) {
	lower := disk.Child(lowerDir, disk.Fold(entry.Name()))
	for _, s := range searches {
		// A link may lead to a folder.
		if s.area.Names(lower, entry.Type()&(fs.ModeDir|fs.ModeSymlink) != 0) {
			found := s.mount
			found.path, isMasked = disk.Child(dir, entry.Name()), isMasked || found.action == keepMasked
			w.mutex.Lock()
			w.found = append(w.found, found)
			w.mutex.Unlock()
		}
	}
	return isMasked
}
