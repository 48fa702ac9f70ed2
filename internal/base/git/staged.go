package git

import (
	"bufio"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
)

// Tracked is what the index says of one path.
type Tracked struct {
	// entry holds the name, and then the object's ID.
	entry    string
	nameSize int
	// modified is in nanoseconds. It is zero if the file may have changed since, unseen by the clock.
	modified   int64
	size, mode uint32
}

// Name is the path from the top of the work tree.
func (t Tracked) Name() string { return t.entry[:t.nameSize] }

// ID is that of the staged content.
func (t Tracked) ID() string { return hex.EncodeToString([]byte(t.entry[t.nameSize:])) }

// Mode is fs.ModeDir for a submodule or a sparse folder.
func (t Tracked) Mode() fs.FileMode {
	switch t.mode >> 12 {
	case 0o10:
		return fs.FileMode(t.mode).Perm()
	case 0o12:
		return fs.ModeSymlink | fs.ModePerm
	}
	return fs.ModeDir
}

// Matches reports whether a file of this size and time still has the staged content.
func (t Tracked) Matches(size, modified int64) bool {
	return t.modified != 0 && t.modified == modified && t.size == uint32(size)
}

// Index is sorted by name.
type Index []Tracked

// ReadIndex reads the index on the real disk. A missing one is empty, and a split one is an error.
func (r Repository) ReadIndex() (Index, error) {
	file, err := disk.Open(disk.Native(disk.Child(r.Dir, "index")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	const maxSize = 1 << 30
	if info.Size() > maxSize {
		return nil, errBadIndex
	}
	index, isSplit, err := parseIndex(io.NewSectionReader(file, 0, info.Size()), info.ModTime().UnixNano())
	if isSplit {
		return nil, errors.New("the index is split")
	}
	return index, err
}

// parseIndex reads an index that was written at a time in nanoseconds. A split one keeps further entries in another file.
func parseIndex(file *io.SectionReader, written int64) (index Index, isSplit bool, err error) {
	const usualEntrySize = 80
	index = make(Index, 0, file.Size()/usualEntrySize+1)
	for _, hashSize := range hashSizes {
		in := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), 64<<10)
		index = index[:0]
		err = scanIndex(in, hashSize, func(entry indexEntry) bool {
			field := func(i int) uint32 { return binary.BigEndian.Uint32(entry.Stat[4*i:]) }
			tracked := Tracked{entry: string(entry.Name) + string(entry.ObjectID), nameSize: len(entry.Name), mode: field(6), size: field(9)}
			if modified := time.Unix(int64(field(2)), int64(field(3))).UnixNano(); modified < written {
				tracked.modified = modified
			}
			index = append(index, tracked)
			return true
		})
		if extension, _ := in.Peek(4); err == nil {
			return index, string(extension) == "link", nil
		}
	}
	return nil, false, err
}

// indexIn returns the entries that can be read through files, and whether those are all.
func (r Repository) indexIn(files disk.Files) (index Index, isWhole bool) {
	text, exists := files.Head(disk.Child(r.Dir, "index"), maxIndexBytes)
	index, isSplit, err := parseIndex(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), 0)
	return index, !exists || err == nil && !isSplit
}

// Submodules lists the folders that the index holds as repositories of their own. It reports false if it cannot tell.
func (r Repository) Submodules(files disk.Files) (names []string, ok bool) {
	const submoduleType = 0o16
	index, isWhole := r.indexIn(files)
	for _, tracked := range index {
		if tracked.mode>>12 == submoduleType {
			names = append(names, tracked.Name())
		}
	}
	return names, isWhole
}

// TrackedFiles lists the names in the index. It returns none for an index that it cannot read.
func (r Repository) TrackedFiles(files disk.Files) (names []string) {
	index, _ := r.indexIn(files)
	for _, tracked := range index {
		if tracked.Name() == "" {
			return nil
		}
		names = append(names, tracked.Name())
	}
	return names
}

// Stages reports whether the index has this content for a name. It is false if a filter changes the file on its way there.
func (r Repository) Stages(files disk.Files, name string, content []byte) bool {
	index, _ := r.indexIn(files)
	blob := append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)
	ids := []string{fmt.Sprintf("%x", sha1.Sum(blob)), fmt.Sprintf("%x", sha256.Sum256(blob))}
	return slices.ContainsFunc(index, func(t Tracked) bool { return t.Name() == name && slices.Contains(ids, t.ID()) })
}

func (x Index) search(name string) (int, bool) {
	return slices.BinarySearchFunc(x, name, func(t Tracked, name string) int { return strings.Compare(t.Name(), name) })
}

// Find returns the entry of a path.
func (x Index) Find(name string) (Tracked, bool) {
	if at, found := x.search(name); found {
		return x[at], true
	}
	return Tracked{}, false
}

// Holds reports whether the path, or one beneath it, is tracked.
func (x Index) Holds(name string) bool {
	_, found := x.search(name)
	at, _ := x.search(name + "/")
	return found || at < len(x) && strings.HasPrefix(x[at].Name(), name+"/")
}
