package snapshot

import (
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/git"
)

// Kind is what happens to a path between two snapshots.
type Kind string

// The kinds.
const (
	Added       Kind = "added"
	Deleted     Kind = "deleted"
	Changed     Kind = "changed"
	ModeChanged Kind = "mode"
)

// Change is a path that differs between two snapshots.
type Change struct {
	// Path is from the top of the work tree.
	Path     string
	Kind     Kind
	IsFolder bool
	// NotHeld says why one of the snapshots lacks the content, so that the change cannot be undone.
	NotHeld string

	// from and to are what the path was and became.
	from, to stored
}

// Paths narrows a comparison to these paths and what is beneath them. With none it takes all.
type Paths []string

func (p Paths) selects(name string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(own string) bool { return own == "" || strings.HasPrefix(name+"/", own+"/") })
}

func (p Paths) leadsTo(name string) bool {
	return slices.ContainsFunc(p, func(own string) bool { return strings.HasPrefix(own, name+"/") })
}

type comparison struct {
	from, to *generation
	paths    Paths
	// isForUndo leaves out what an undo would not touch anyway.
	isForUndo bool
	changes   []Change
	err       error
}

// Compare lists what turns one snapshot into another. A folder comes before what it gets, and after what it loses.
func Compare(from, to *Snapshot, paths Paths) ([]Change, error) {
	return compare(from, to, paths, false)
}

func compare(from, to *Snapshot, paths Paths, isForUndo bool) ([]Change, error) {
	c := comparison{from: from.generation, to: to.generation, paths: paths, isForUndo: isForUndo}
	c.folder("", from.tree, to.tree)
	return c.changes, c.err
}

// folder compares the children of two folders, of which one may be nil. It reports whether anything stays in the first.
func (c *comparison) folder(prefix string, from, to *entry) (staysFilled bool) {
	if from != nil && to != nil && from.sum == to.sum {
		return true
	}
	var names []string
	for _, side := range [...]struct {
		*generation
		*entry
	}{{c.from, from}, {c.to, to}} {
		if err := side.load(side.entry); err != nil {
			c.err = err
		}
		for i := 0; side.entry != nil && i < len(side.children); i++ {
			names = append(names, side.children[i].name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		was, is := from.child(name), to.child(name)
		isWanted := c.paths.selects(prefix+name) || c.paths.leadsTo(prefix+name)
		// A folder of which only the tracked files are listed may well have held the others.
		isUnknown := is == nil && to != nil && to.omitted == untrackedPart && c.isForUndo
		if !isWanted || isUnknown || c.path(prefix+name, was, is) {
			staysFilled = staysFilled || was != nil
		}
	}
	return staysFilled || from != nil && from.omitted == untrackedPart
}

// path reports whether what was there stays.
func (c *comparison) path(name string, was, is *entry) (stays bool) {
	add := func(kind Kind, of *entry, notHeld string) {
		change := Change{Path: name, Kind: kind, IsFolder: of.mode.IsDir(), NotHeld: notHeld}
		if was != nil {
			change.from = was.stored
		}
		if is != nil {
			change.to = is.stored
		}
		c.changes = append(c.changes, change)
	}
	lacksOld, lacksNew := was != nil && was.omitted.isWhole(), is != nil && is.omitted.isWhole()
	switch {
	case lacksNew && was == nil && is.omitted.isWork():
		add(Added, is, is.omitted.String())
	case lacksOld && is == nil && was.omitted.isWork():
		if !c.isForUndo {
			add(Deleted, was, was.omitted.String())
		}
	case lacksOld && is != nil && !lacksNew:
		add(Changed, is, was.omitted.String())
	case lacksNew && was != nil && !lacksOld && is.omitted.isWork() && was.stamp != is.stamp:
		add(Changed, is, is.omitted.String())
	case lacksOld || lacksNew:
	case was != nil && is != nil && was.mode.Type() == is.mode.Type():
		switch {
		case was.mode.IsDir():
			if was.mode != is.mode && c.paths.selects(name) {
				add(ModeChanged, is, "")
			}
			c.folder(name+"/", was, is)
		case was.sum != is.sum:
			add(Changed, is, "")
		case was.mode != is.mode && was.mode&fs.ModeSymlink == 0:
			add(ModeChanged, is, "")
		}
	default:
		isOnTheWay := !c.paths.selects(name)
		if was.isFolder() && c.folder(name+"/", was, nil) || isOnTheWay && !is.isFolder() {
			if is != nil && !isOnTheWay {
				add(Changed, is, "a folder with ignored files is in its place")
			}
			return true
		}
		start := len(c.changes)
		if was != nil {
			add(Deleted, was, "")
		}
		if is != nil {
			add(Added, is, "")
		}
		if end := len(c.changes); is.isFolder() {
			c.folder(name+"/", nil, is)
			if isOnTheWay && len(c.changes) == end {
				c.changes = c.changes[:start] // it held none of the wanted paths
				return true
			}
		}
		return false
	}
	return true
}

// Move is a branch, a stash or HEAD that no longer stands where it stood.
type Move struct {
	// What names it, as in "branch main".
	What string
	// Commit is where it stood.
	Commit    string
	IsDeleted bool
	// Restore holds the commands that put it back, and change no file.
	Restore [][]string
}

// Moves lists what was moved or deleted between two snapshots, in the order in which to restore it.
func Moves(from, to *Snapshot) (moves []Move, err error) {
	var refs [2]*git.Refs
	for i, snapshot := range [...]*Snapshot{from, to} {
		state, err := snapshot.repositoryState()
		if refs[i] = state.Refs; refs[i] == nil {
			return nil, err
		}
	}
	was, is := refs[0], refs[1]
	for _, name := range slices.Sorted(maps.Keys(was.Branches)) {
		commit, now := was.Branches[name], is.Branches[name]
		restore := [][]string{{"git", "branch", name, commit}}
		switch {
		case now == commit:
			continue
		case name == is.Branch:
			restore = [][]string{{"git", "update-ref", git.BranchPrefix + name, commit}, {"git", "reset", "-q"}}
		case now != "":
			restore = [][]string{{"git", "branch", "-f", name, commit}}
		}
		moves = append(moves, Move{What: "branch " + name, Commit: commit, IsDeleted: now == "", Restore: restore})
	}
	if was.Head != "" && (was.Branch != is.Branch || was.Branch == "" && was.Head != is.Head) {
		restore := []string{"git", "symbolic-ref", "HEAD", git.BranchPrefix + was.Branch}
		if was.Branch == "" {
			restore = []string{"git", "update-ref", "--no-deref", "HEAD", was.Head}
		}
		moves = append(moves, Move{What: "HEAD", Commit: was.Head, Restore: [][]string{restore, {"git", "reset", "-q"}}})
	}
	for _, stash := range was.Stashes {
		if !slices.ContainsFunc(is.Stashes, func(other git.Stash) bool { return other.Commit == stash.Commit }) {
			restore := []string{"git", "stash", "store", "-m", stash.Message, stash.Commit}
			moves = append(moves, Move{What: `stash "` + stash.Message + `"`, Commit: stash.Commit, IsDeleted: true, Restore: [][]string{restore}})
		}
	}
	return moves, nil
}
