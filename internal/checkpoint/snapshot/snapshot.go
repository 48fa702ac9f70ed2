// Package snapshot saves a git work tree before a command runs, and puts it back.
//
// It keeps its own copy of every file, so that it needs nothing of .git to restore them. It never runs git, and never writes to .git.
package snapshot

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/policy/decide"
)

const (
	maxFileBytes = 64 << 20
	// Ignored files have lower limits, since many change with every command.
	maxIgnoredBytes = 8 << 20
	maxProductBytes = 1 << 20
	maxTreeBytes    = 1 << 30
	// maxStagedTreeBytes is where files that git has too stop being copied, which leaves room for the others.
	maxStagedTreeBytes = maxTreeBytes * 3 / 4
	maxEntries         = 500_000
	maxLinkBytes       = 32 << 10
	maxCommandBytes    = 1000
	// pruneStep is the growth of a generation after which the store's size is checked.
	pruneStep = 32 << 20
)

// Request asks for a snapshot. Its paths are those of package disk.
type Request struct {
	// Root is the top of the work tree, without links.
	Root string
	// Home is where the user's own list of ignored names is found.
	Home string
	// Command is what is about to run, without its secrets.
	Command string
	// Within is set for a request from a sandbox. Root must then lie in it.
	Within *os.Root
}

// Snapshot is a work tree as it was before a command.
type Snapshot struct {
	ID      string
	Time    time.Time
	Command string
	// Sandboxed is set if a sandbox asked for it, and so chose the Command.
	Sandboxed bool

	record     record
	generation *generation
	tree       *entry
	state      *repositoryState
	stateText  []byte
	// index and unsaved are known only of a snapshot that was just made.
	index   git.Index
	unsaved []decide.Unsaved
}

// record is a line of a generation's log.
type record struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time"`
	Command   string    `json:"command"`
	Sandboxed bool      `json:"sandboxed,omitempty"`
	// Tree is the listing of the top folder, and Repository a repositoryState.
	Tree        extent `json:"tree"`
	Sum         []byte `json:"sum"`
	OnlyTracked bool   `json:"onlyTracked,omitempty"`
	Repository  extent `json:"repository"`
	// Bytes is the size of all the files that are held.
	Bytes int64 `json:"bytes"`
}

func (r record) snapshot(g *generation) *Snapshot {
	tree := &entry{stored: stored{mode: fs.ModeDir, content: r.Tree}}
	copy(tree.sum[:], r.Sum)
	if r.OnlyTracked {
		tree.omitted = untrackedPart
	}
	return &Snapshot{ID: r.ID, Time: r.Time, Command: r.Command, Sandboxed: r.Sandboxed, record: r, generation: g, tree: tree}
}

// Take saves a work tree, and returns the work that it had to leave out. When ctx ends, so does the copying.
func (s Store) Take(ctx context.Context, request Request) ([]decide.Unsaved, error) {
	taken, err := s.take(ctx, request, time.Now(), false)
	if err != nil {
		return nil, err
	}
	return taken.unsaved, nil
}

// Survey returns what Take would leave out. It reads no file's content, and writes nothing.
func (s Store) Survey(ctx context.Context, request Request) ([]decide.Unsaved, error) {
	scan, err := s.newScan(ctx, request)
	if err != nil {
		return nil, err
	}
	defer scan.top.close()
	tree, err := scan.run(nil)
	if err != nil {
		return nil, err
	}
	scan.plan(tree)
	_, unsaved := scan.readRepository(tree, repositoryState{}, nil)
	return unsaved, nil
}

func (s Store) newScan(ctx context.Context, request Request) (_ *scan, err error) {
	files := disk.OS{}
	scan := &scan{Request: request, ctx: ctx, store: disk.Real(files, disk.Join(disk.Slash(s.folder), "../.."))}
	if _, exists := files.Type(disk.Child(request.Root, ".git")); exists {
		scan.repository = git.At(files, request.Root)
	}
	within, rest := request.Within, ""
	if within == nil {
		if within, err = os.OpenRoot(disk.Native(request.Root)); err != nil {
			return nil, err
		}
		defer within.Close()
	} else {
		var isInside bool
		if rest, isInside = disk.Beneath(within.Name(), request.Root); !isInside || path.Clean(request.Root) != request.Root {
			return nil, errors.New("it lies outside the sandbox's project")
		}
		if !scan.repository.OwnsGitDir(files) {
			scan.repository = git.Repository{}
		}
	}
	top, err := openTop(within)
	if err != nil {
		return nil, err
	}
	defer top.close()
	scan.top, err = top.descend(rest)
	return scan, err
}

// take goes on from the last snapshot. For an undo it does so even in a full generation, since it must hold what that snapshot held.
func (s Store) take(ctx context.Context, request Request, now time.Time, isForUndo bool) (*Snapshot, error) {
	unlock, err := s.lock(ctx, request.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	names, err := s.generations(request.Root)
	if err != nil {
		return nil, err
	}
	if len(names) > 0 {
		if g, err := openGeneration(names[len(names)-1], os.O_RDWR); err == nil {
			defer g.close()
			if last, _ := g.snapshots(true); len(last) > 0 && (isForUndo || !g.isFull(last[0], now)) {
				if taken, err := s.write(ctx, request, now, last[0], g, isForUndo); !errors.Is(err, errDamaged) {
					return taken, err
				}
			}
		}
	}
	g, err := s.newGeneration(request.Root, now, names)
	if err != nil {
		return nil, err
	}
	defer g.close()
	return s.write(ctx, request, now, nil, g, false)
}

func (s Store) write(ctx context.Context, request Request, now time.Time, last *Snapshot, g *generation, keepsLast bool) (*Snapshot, error) {
	taken, err := s.capture(ctx, request, last, g, keepsLast)
	if err == nil {
		taken.record.ID, taken.record.Time = newID(), now.UTC()
		taken.ID = taken.record.ID
		// Wicket's hook can be installed twice, and a call can be tried again.
		if last != nil && g.size == g.start && last.Command == taken.record.Command {
			taken.ID = last.ID
		} else {
			err = g.commit(taken.record)
		}
	}
	if err != nil {
		g.abandon()
	}
	if s.isTimeToPrune(now) || g.start == 0 || g.start/pruneStep != g.size/pruneStep {
		s.prune(g.name, now, maxStoreBytes)
	}
	return taken, err
}

func newID() string {
	var id [4]byte
	_, _ = rand.Read(id[:]) // it never fails
	return hex.EncodeToString(id[:])
}

// capture reads the work tree into memory, and adds what last lacks to a generation, if there is one.
func (s Store) capture(ctx context.Context, request Request, last *Snapshot, into *generation, keepsLast bool) (*Snapshot, error) {
	scan, err := s.newScan(ctx, request)
	if err != nil {
		return nil, err
	}
	defer scan.top.close()
	var lastTree *entry
	var lastState repositoryState
	if last != nil {
		if lastState, err = last.repositoryState(); err != nil {
			return nil, err
		}
		scan.previous, scan.keepsPrevious, lastTree = last.generation, keepsLast, last.tree
	}
	begun := time.Now()
	tree, err := scan.run(lastTree)
	if err != nil {
		return nil, err
	}
	files, total := scan.plan(tree)
	scan.copy(files, into, begun)
	tree.seal(into)
	state, unsaved := scan.readRepository(tree, lastState, into)
	taken := &Snapshot{tree: tree, state: &state, unsaved: unsaved, record: record{
		Command: strings.ToValidUTF8(effect.Truncate(request.Command, maxCommandBytes), ""), Sandboxed: request.Within != nil,
		Tree: tree.content, Sum: tree.sum[:], OnlyTracked: tree.omitted == untrackedPart, Bytes: total,
	}}
	taken.index, _ = scan.index()
	text, err := json.Marshal(state)
	if err != nil {
		return nil, fmt.Errorf("the refs: %w", err)
	}
	if last != nil && bytes.Equal(text, last.stateText) {
		taken.record.Repository = last.record.Repository
	} else {
		taken.record.Repository = into.add(text)
	}
	return taken, nil
}
