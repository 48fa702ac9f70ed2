package plan

import (
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
)

// Entries lists parents before their children.
type Entries []Entry

// IndexAt returns the index of the nearest entry at or above a path, or -1.
func (all Entries) IndexAt(name string) int {
	at, found := slices.BinarySearchFunc(all, name, func(e Entry, name string) int { return comparePaths(e.Path, name) })
	if found {
		return at
	}
	for at--; at >= 0 && !disk.Contains(all[at].Path, name); {
		at = all[at].Parent
	}
	return at
}

// EntryAt returns the nearest entry at or above a path that has no link in it. The root's has no Path.
func (all Entries) EntryAt(name string) Entry { return all.orRoot(all.IndexAt(name)) }

// AccessTo returns the access to a path that has no link in it.
func (all Entries) AccessTo(name string) Access { return all.EntryAt(name).Access }

// Around returns the access that surrounds an entry.
func (all Entries) Around(e Entry) Access { return all.orRoot(e.Parent).Access }

// Protects reports whether an entry takes access away from a real path, which a process outside could replace.
func (all Entries) Protects(e Entry) bool {
	return e.Access == Hidden || e.Cause == asCopy || e.Access == ReadOnly && all.Around(e).TakesChanges()
}

func (all Entries) orRoot(index int) Entry {
	if index < 0 {
		return Entry{Access: ReadOnly, Parent: -1}
	}
	return all[index]
}
