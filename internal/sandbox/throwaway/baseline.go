package throwaway

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/system"
)

// state is what one lstat says of a path. The zero value is a path that does not exist.
type state struct {
	exists             bool
	mode               fs.FileMode
	inode, links       uint64
	size, mtime, ctime int64
	// staged stands for the entries of git's index. It is 0 for other files, and outside the baseline.
	staged uint64
}

// stillIs reports whether nothing has touched a path. What a folder holds is judged apart.
func (s state) stillIs(now state) bool {
	if s.exists != now.exists || s.mode != now.mode || s.inode != now.inode {
		return false
	}
	// Only the ctime shows an edit that keeps the size and puts the time back.
	return s.mode.IsDir() || s.size == now.size && s.mtime == now.mtime && s.ctime == now.ctime
}

// version names a file as it is until the next change to it.
func (s state) version() string { return fmt.Sprint(s.inode, s.ctime) }

func (s state) isFile() bool { return s.exists && s.mode.IsRegular() }
func (s state) isLink() bool { return s.mode&fs.ModeSymlink != 0 }

// baseline holds the states at Begin, by folder and name. In its file, each folder is its path, its entries and
// an empty name; an entry is a name and seven numbers; paths and names end in NUL.
type baseline map[string]map[string]state

const (
	baselineFile = "baseline"
	numbersSize  = 7 * 8
)

func (b baseline) of(at string) state { return b[path.Dir(at)][path.Base(at)] }

func readBaseline(layer Layer) (baseline, error) {
	content, err := os.ReadFile(layer.beside(baselineFile))
	if err != nil {
		return nil, err
	}
	found := baseline{}
	var entries map[string]state
	for len(content) > 0 || entries != nil || len(found) == 0 {
		name, rest, ok := bytes.Cut(content, []byte{0})
		switch {
		case ok && entries == nil:
			entries = map[string]state{}
			found[string(name)] = entries
		case ok && len(name) == 0:
			entries = nil
		case len(rest) < numbersSize:
			return nil, fmt.Errorf("%s is damaged", layer.beside(baselineFile))
		default:
			number := func(i int) uint64 { return binary.LittleEndian.Uint64(rest[8*i:]) }
			entries[string(name)] = state{
				exists: true, mode: fs.FileMode(number(0)), inode: number(1), links: number(2),
				size: int64(number(3)), mtime: int64(number(4)), ctime: int64(number(5)), staged: number(6),
			}
			rest = rest[numbersSize:]
		}
		content = rest
	}
	return found, nil
}

// scanner writes the state of every path in a folder, reading several folders at once.
type scanner struct {
	workers *system.Workers

	mutex   sync.Mutex
	output  *bufio.Writer
	settled time.Time
	err     error
}

func writeBaseline(layer Layer) error {
	root, err := os.OpenRoot(layer.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := os.OpenFile(layer.beside(baselineFile), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	s := scanner{workers: system.NewWorkers(), output: bufio.NewWriterSize(file, 1<<16)}
	s.scan(root, ".")
	s.workers.Wait()
	err = errors.Join(s.err, s.output.Flush(), file.Close())
	// A file that changed in this tick of the clock could change again unnoticed.
	time.Sleep(time.Until(s.settled))
	return err
}

// nextTick returns when a further change is sure to give a file another ctime.
func nextTick(ctime int64) time.Time {
	const kernelTick, coarsestTick = 20 * time.Millisecond, 2 * time.Second
	if ctime%int64(time.Second) == 0 {
		return time.Unix(0, ctime).Add(coarsestTick + kernelTick)
	}
	return time.Unix(0, ctime).Add(kernelTick)
}

func (s *scanner) scan(dir *os.Root, at string) {
	names, err := namesIn(dir)
	s.note(err)
	if at == "." {
		names = append(names, ".")
	}
	var settled time.Time
	var folders []string
	horizon := time.Now().Add(3 * time.Second) // a time far ahead is not this clock's, and is not waited for
	block := append([]byte(at), 0)
	for _, name := range names {
		found, err := lstat(dir, name)
		s.note(err)
		if !found.exists {
			continue
		}
		if found.mode.IsDir() {
			if name != "." {
				folders = append(folders, name)
			}
		} else if tick := nextTick(found.ctime); tick.After(settled) && tick.Before(horizon) {
			settled = tick
		}
		if name == "index" && slices.Contains(names, "HEAD") {
			found.staged = stagedIn(readFile(dir, name, maxGitFile))
		}
		block = append(append(block, name...), 0)
		for _, number := range [...]uint64{uint64(found.mode), found.inode, found.links, uint64(found.size), uint64(found.mtime), uint64(found.ctime), found.staged} {
			block = binary.LittleEndian.AppendUint64(block, number)
		}
	}
	s.mutex.Lock()
	_, _ = s.output.Write(append(block, 0)) // Flush reports the error
	if settled.After(s.settled) {
		s.settled = settled
	}
	s.mutex.Unlock()
	for _, name := range folders {
		s.descend(dir, name, path.Join(at, name))
	}
}

func (s *scanner) descend(parent *os.Root, name, at string) {
	dir, err := enter(parent, name)
	if err != nil {
		s.note(err)
		return
	}
	s.workers.Do(func() {
		defer dir.Close()
		s.scan(dir, at)
	})
}

// note passes over what is closed to this user or has just gone. Whatever is found there later counts as made outside.
func (s *scanner) note(err error) {
	if err == nil || errors.Is(err, fs.ErrPermission) || isGone(err) {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.err = err
}
