package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
)

// ErrNone means that a work tree has no snapshot.
var ErrNone = errors.New("there is no snapshot of this project")

// History is a work tree's snapshots, and its present state.
type History struct {
	// Root is the top of the work tree.
	Root string
	// Snapshots has the newest first.
	Snapshots []*Snapshot
	Present   *Snapshot

	store       Store
	home        string
	generations []*generation
}

// Open finds the history of the work tree that holds dir, also if its .git is gone. It writes nothing.
func (s Store) Open(ctx context.Context, dir, home string) (h *History, err error) {
	h = &History{Root: disk.Real(disk.OS{}, dir), store: s, home: home}
	var names []string
	for top := git.FindWorkTree(disk.OS{}, h.Root).Root; ; h.Root = path.Dir(h.Root) {
		if names, err = s.generations(h.Root); err != nil {
			return nil, err
		}
		if len(names) > 0 || h.Root == top || h.Root == path.Dir(h.Root) {
			break
		}
	}
	if err = h.read(ctx, names); err != nil {
		h.Close()
		return nil, err
	}
	return h, nil
}

func (h *History) read(ctx context.Context, names []string) (err error) {
	for _, name := range slices.Backward(names) {
		g, err := openGeneration(name, os.O_RDONLY)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		h.generations = append(h.generations, g)
		snapshots, err := g.snapshots(false)
		if err != nil {
			return err
		}
		if g.size, err = g.data.Seek(0, io.SeekEnd); err != nil { // a hook may have added a snapshot meanwhile
			return err
		}
		// A crash of the machine can leave a line whose data never reached the disk.
		h.Snapshots = append(h.Snapshots, slices.DeleteFunc(snapshots, func(s *Snapshot) bool {
			return max(s.record.Tree.end(), s.record.Repository.end()) > g.size
		})...)
	}
	if len(h.Snapshots) == 0 {
		return ErrNone
	}
	request := Request{Root: h.Root, Home: h.home}
	if h.Present, err = h.store.capture(ctx, request, h.Snapshots[0], nil, true); errors.Is(err, errDamaged) {
		h.Present, err = h.store.capture(ctx, request, nil, nil, false)
	}
	return err
}

// Close releases the store's files.
func (h *History) Close() {
	for _, g := range h.generations {
		g.close()
	}
}

// Find returns the snapshot whose ID begins with id.
func (h *History) Find(id string) (*Snapshot, error) {
	matches := slices.DeleteFunc(slices.Clone(h.Snapshots), func(s *Snapshot) bool { return id == "" || !strings.HasPrefix(s.ID, id) })
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("this project has no snapshot %.40q", id)
	case 1:
		return matches[0], nil
	}
	return nil, fmt.Errorf("%d snapshots begin with %q", len(matches), id)
}

// Undo is the way from the present back to a snapshot.
type Undo struct {
	Target  *Snapshot
	Changes []Change
	// Moves are left to the person, since an undo never changes .git.
	Moves []Move
	// Staged lists the paths whose staged version has left the index, and is only in the snapshot.
	Staged []string

	paths Paths
}

// IsEmpty reports whether the snapshot is the same as the present.
func (u Undo) IsEmpty() bool { return len(u.Changes)+len(u.Moves)+len(u.Staged) == 0 }

// ChangesFiles reports whether applying the undo would do anything.
func (u Undo) ChangesFiles() bool {
	return slices.ContainsFunc(u.Changes, func(c Change) bool { return c.NotHeld == "" })
}

// Plan compares the present with a snapshot.
func (h *History) Plan(target *Snapshot, paths Paths) (u Undo, err error) {
	u = Undo{Target: target, paths: paths}
	if u.Changes, err = compare(h.Present, target, paths, true); err != nil {
		return u, err
	}
	if len(paths) == 0 {
		if u.Moves, err = Moves(target, h.Present); err != nil {
			return u, err
		}
	}
	state, err := target.repositoryState()
	for _, file := range state.Staged {
		name := string(file.Path)
		if now, _ := h.Present.index.Find(name); paths.selects(name) && now.ID() != file.ID && (h.HasRepository() || u.ChangesFiles()) {
			u.Staged = append(u.Staged, name)
		}
	}
	return u, err
}

// HasRepository is false once .git is gone.
func (h *History) HasRepository() bool {
	_, exists := disk.OS{}.Type(disk.Child(h.Root, ".git"))
	return exists
}

// HasCommit is false for a commit that git has pruned.
func (h *History) HasCommit(id string) bool {
	repository := git.At(disk.OS{}, h.Root)
	database, err := repository.Open(maxFileBytes)
	if err != nil {
		return false
	}
	defer database.Close()
	_, err = database.Object(id)
	_, borrows := disk.OS{}.Type(repository.Common + "/objects/info/alternates")
	return !errors.Is(err, fs.ErrNotExist) || borrows
}

// PlanStaged is like Plan, but puts the versions that were only staged in the place of their files, and changes nothing else.
func (h *History) PlanStaged(target *Snapshot, paths Paths) (Undo, error) {
	state, err := target.repositoryState()
	if err != nil {
		return Undo{}, err
	}
	staged := target.record.snapshot(target.generation)
	var names Paths
	for _, file := range state.Staged {
		if name := string(file.Path); paths.selects(name) {
			if err := staged.graft(name, file); err != nil {
				return Undo{}, err
			}
			names = append(names, name)
		}
	}
	u := Undo{Target: staged, paths: names}
	if len(names) > 0 {
		u.Changes, err = compare(h.Present, staged, names, true)
	}
	return u, err
}

// graft puts a staged file into the tree in memory.
func (s *Snapshot) graft(name string, file stagedFile) error {
	e := s.tree
	for part := range strings.SplitSeq(name, "/") {
		if !e.isFolder() {
			*e = entry{stored: stored{name: e.name, mode: fs.ModeDir | 0o755}, children: []entry{}}
		}
		if err := s.generation.load(e); err != nil {
			return err
		}
		at, found := e.search(part)
		if !found {
			e.children = slices.Insert(e.children, at, entry{stored: stored{name: part, mode: file.Mode}})
		}
		clear(e.sum[:])
		e = &e.children[at]
	}
	if e.mode.Type() != file.Mode.Type() {
		e.mode = file.Mode
	}
	e.omitted, e.content, e.children = none, file.Content, nil
	copy(e.sum[:], file.Sum)
	return nil
}
