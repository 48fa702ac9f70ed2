package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/system"
)

// scan lists a work tree. It opens each folder from the one above, so that no link leads it elsewhere, even one made meanwhile.
type scan struct {
	Request
	ctx context.Context
	top directory
	// store is left out, should it lie in the work tree.
	store string
	// previous has the listings of the last snapshot, whose stamps spare reading the files.
	previous *generation
	// keepsPrevious also holds what the last snapshot held, though it is ignored by now or the index is gone.
	keepsPrevious bool

	repository git.Repository
	index      func() (git.Index, error)

	workers *system.Workers
	count   atomic.Int64
	failure atomic.Pointer[error]
}

// run returns the tree without the content of new and changed files.
func (s *scan) run(before *entry) (*entry, error) {
	s.workers = system.NewWorkers()
	s.index = sync.OnceValues(func() (git.Index, error) {
		if s.repository.Root == "" {
			return nil, nil
		}
		return s.repository.ReadIndex()
	})
	s.workers.Do(func() { _, _ = s.index() })
	tree := &entry{stored: stored{mode: fs.ModeDir}, before: before}
	// A repository of dotfiles does not make the whole home folder a project.
	if s.Home != "" && disk.Contains(s.Root, disk.Real(disk.OS{}, s.Home)) {
		tree.omitted = untrackedPart
	}
	s.folder(s.top, "", tree, s.outerIgnores())
	s.workers.Wait()
	if failure := s.failure.Load(); failure != nil {
		return nil, *failure
	}
	if tree.omitted == unreadable {
		return nil, errors.New("the work tree cannot be read")
	}
	return tree, nil
}

func (s *scan) outerIgnores() filetree.Ignores {
	files := disk.OS{}
	usersList := path.Join(s.Home, ".config/git/ignore")
	for _, config := range []string{path.Join(s.Home, ".config/git/config"), path.Join(s.Home, ".gitconfig"), s.repository.Common + "/config"} {
		for _, name := range git.ReadConfig(files, config).Values("core", "excludesfile") {
			usersList = disk.Join(s.Root, disk.FromHome(s.Home, disk.Slash(name)))
		}
	}
	return filetree.Ignores{}.With(files, s.Root, usersList).With(files, s.Root, s.repository.Common+"/info/exclude")
}

func (s *scan) fail(err error) { s.failure.CompareAndSwap(nil, &err) }

// folder fills in the children of e, whose path is prefix.
func (s *scan) folder(dir directory, prefix string, e *entry, ignores filetree.Ignores) {
	names, err := dir.names()
	_, hasGit := slices.BinarySearch(names, ".git")
	switch {
	case s.ctx.Err() != nil:
		s.fail(errors.New("there was no time to list the files"))
	case s.count.Add(int64(len(names))) > maxEntries:
		s.fail(fmt.Errorf("the work tree has more than %d files that are not ignored", maxEntries))
	case err != nil:
		e.omitted = unreadable
	case prefix != "" && hasGit && s.isNested(dir, prefix):
		e.omitted = nested
	default:
		if err := s.previous.load(e.before); err != nil {
			s.fail(errDamaged)
		}
	}
	if s.failure.Load() != nil || e.omitted.isWhole() {
		return
	}
	if _, hasIgnores := slices.BinarySearch(names, ".gitignore"); hasIgnores {
		ignores = ignores.With(disk.OS{}, path.Join(s.Root, prefix), path.Join(s.Root, prefix, ".gitignore"))
	}
	e.children = make([]entry, 0, len(names))
	for _, name := range names {
		child := entry{stored: stored{name: name}, before: e.before.child(name)}
		if name == ".git" || e.omitted == untrackedPart && !s.isTracked(prefix, &child) {
			continue
		}
		if child.mode, child.stamp, err = dir.stat(name); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			e.omitted, e.children = unreadable, nil
			return
		}
		child.omitted = s.omission(prefix, &child, e.omitted == untrackedPart, ignores)
		e.children = append(e.children, child)
	}
	for i := range e.children {
		if child := &e.children[i]; child.mode.IsDir() {
			s.enter(dir, prefix+child.name+"/", child, ignores)
		}
	}
}

// isNested reports whether a folder is a work tree of its own. Git goes on into one in which it tracks files.
func (s *scan) isNested(dir directory, prefix string) bool {
	mode, _, err := dir.stat(".git")
	if err == nil && mode.IsDir() {
		_, _, err = dir.stat(".git/HEAD")
	}
	if err != nil {
		return false
	}
	index, _ := s.index()
	name := strings.TrimSuffix(prefix, "/")
	_, isSubmodule := index.Find(name)
	return isSubmodule || !index.Holds(name)
}

func (s *scan) isTracked(prefix string, e *entry) bool {
	index, _ := s.index()
	return index.Holds(prefix+e.name) || s.keepsPrevious && e.before != nil && !e.before.omitted.isWhole()
}

// omission needs the ignore rules only for folders and large files, since a small file is held either way.
func (s *scan) omission(prefix string, e *entry, isInIgnored bool, ignores filetree.Ignores) omission {
	switch {
	case e.mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
		return ignored
	case !e.mode.IsDir() && e.size <= maxProductBytes:
		return none
	}
	name := disk.Child(s.Root, prefix+e.name)
	isIgnored := isInIgnored || ignores.Match(filetree.Entry{Path: name, Name: e.name, Type: e.mode.Type()})
	isUnwanted := isIgnored && !s.isTracked(prefix, e)
	switch {
	case name == s.store, isUnwanted && (e.mode.IsDir() || e.isProduct()):
		return ignored
	case isUnwanted && e.size > maxIgnoredBytes:
		return largeIgnored
	case isIgnored && e.mode.IsDir():
		return untrackedPart
	case e.size > maxFileBytes:
		return tooLarge
	}
	return none
}

// productEndings mark the ignored files that a build or a run makes again. Others, such as a local database, may be work.
const productEndings = ".log .out .tmp .cache .o .a .so .dylib .dll .exe .test .wasm .jar .class .pyc .map .js .css .tsbuildinfo .prof .lcov .tgz .whl"

func (e *entry) isProduct() bool {
	ending := strings.ToLower(path.Ext(e.name))
	return effect.InList(productEndings, ending) || ending == "" && e.mode&0o100 != 0
}

func (s *scan) enter(parent directory, prefix string, e *entry, ignores filetree.Ignores) {
	dir, err := parent.enter(e.name)
	if err != nil {
		if e.omitted != ignored {
			e.omitted = unreadable
		}
		return
	}
	s.workers.Do(func() {
		defer dir.close()
		if e.omitted != ignored {
			s.folder(dir, prefix, e, ignores)
		} else if s.isNested(dir, prefix) {
			e.omitted = nested // a project ignores its neighbours, which are work all the same
		}
	})
}

// descend opens a folder beneath d, or d itself for "".
func (d directory) descend(name string) (directory, error) {
	dir, err := d.enter(".")
	for part := range strings.SplitSeq(name, "/") {
		if outer := dir; err == nil && part != "" {
			dir, err = outer.enter(part)
			outer.close()
		}
	}
	return dir, err
}
