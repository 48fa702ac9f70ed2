package snapshot

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"
)

var errDamaged = errors.New("the snapshot is damaged")

// omission is why a snapshot lacks the content of a path. The values are stored.
type omission uint8

const (
	none omission = iota
	// ignored is an ignored folder, a large ignored product of a build, or what is neither file, link nor folder.
	ignored
	// untrackedPart is an ignored folder of which only the tracked files are held.
	untrackedPart
	tooLarge
	nested
	unreadable
	noRoom
	noTime
	largeIgnored
)

// isWork is false for what is held, and for what the project itself says is not worth keeping.
func (o omission) isWork() bool { return o.isWhole() && o != ignored }

// isWhole reports whether nothing at all of the path is held.
func (o omission) isWhole() bool { return o != none && o != untrackedPart }

func (o omission) String() string {
	switch o {
	case tooLarge:
		return fmt.Sprintf("it is larger than %d MiB", maxFileBytes>>20)
	case largeIgnored:
		return fmt.Sprintf("it is ignored, and larger than %d MiB", maxIgnoredBytes>>20)
	case nested:
		return "it is a repository of its own"
	case unreadable:
		return "it cannot be read"
	case noRoom:
		return fmt.Sprintf("the work tree is larger than %d MiB", maxTreeBytes>>20)
	case noTime:
		return "there was no time to copy it"
	case none, ignored, untrackedPart:
	}
	return "it is ignored"
}

// extent is a part of a generation's data.
type extent struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
}

func (e extent) end() int64 { return e.Offset + e.Size }

// stamp changes whenever a file does. One that is not settled has no changed time, and so equals no file's.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
}

// stored is what a folder's listing says of an entry.
type stored struct {
	name    string
	mode    fs.FileMode
	omitted omission
	stamp
	// content is a file's bytes, a link's target or a folder's listing.
	content extent
	// sum is equal for equal content. A folder's leaves out stamps and extents.
	sum [sha256.Size]byte
}

// entry is a file, link or folder of a snapshot.
type entry struct {
	stored
	// children are sorted by name. They are nil until the listing is read.
	children []entry
	// before is the same path in the previous snapshot, while a new one is made.
	before *entry
}

// fieldBytes is the size of an entry in a listing, where a name and a NUL follow it. A checksum ends the listing.
const fieldBytes = 8*8 + sha256.Size

func (e *entry) isFolder() bool { return e != nil && e.mode.IsDir() && !e.omitted.isWhole() }

func (e *entry) child(name string) *entry {
	if at, found := e.search(name); found {
		return &e.children[at]
	}
	return nil
}

func (e *entry) search(name string) (int, bool) {
	if e == nil {
		return 0, false
	}
	low, high := 0, len(e.children) // by index, since the entries are too large to copy for each comparison
	for low < high {
		if middle := (low + high) / 2; e.children[middle].name < name {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(e.children) && e.children[low].name == name
}

// each visits all that is in memory beneath a folder, with the path of its own folder, which is empty or ends in a slash.
func (e *entry) each(folder string, visit func(folder string, e *entry)) {
	for i := range e.children {
		child := &e.children[i]
		visit(folder, child)
		if child.children != nil {
			child.each(folder+child.name+"/", visit)
		}
	}
}

// encode returns a folder's listing and its sum.
func encode(children []entry) (listing []byte, sum [sha256.Size]byte) {
	digest := sha256.New()
	for i := range children {
		e := &children[i]
		for _, field := range [...]int64{e.size, e.modified, e.changed, int64(e.inode), e.content.Offset, e.content.Size} {
			listing = binary.LittleEndian.AppendUint64(listing, uint64(field))
		}
		meaning := len(listing)
		listing = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(listing, uint64(e.mode)), uint64(e.omitted))
		listing = append(append(append(listing, e.sum[:]...), e.name...), 0)
		digest.Write(listing[meaning:])
	}
	return binary.LittleEndian.AppendUint32(listing, crc32.ChecksumIEEE(listing)), [sha256.Size]byte(digest.Sum(nil))
}

func decode(listing []byte) ([]entry, error) {
	end := len(listing) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(listing[:end]) != binary.LittleEndian.Uint32(listing[end:]) {
		return nil, errDamaged
	}
	const usualNameBytes = 8
	children := make([]entry, 0, end/(fieldBytes+usualNameBytes)+1)
	for rest := listing[:end]; len(rest) > 0; {
		nameSize := slices.Index(rest[min(fieldBytes, len(rest)):], 0)
		if nameSize < 1 {
			return nil, errDamaged
		}
		field := func(i int) int64 { return int64(binary.LittleEndian.Uint64(rest[8*i:])) }
		children = append(children, entry{stored: stored{
			name: string(rest[fieldBytes:][:nameSize]), mode: fs.FileMode(field(6)), omitted: omission(field(7)),
			stamp: stamp{field(0), field(1), field(2), uint64(field(3))}, content: extent{field(4), field(5)}, sum: [sha256.Size]byte(rest[8*8:]),
		}})
		rest = rest[fieldBytes+nameSize+1:]
	}
	return children, nil
}

// find returns the entry at a path in memory, or nil.
func (e *entry) find(name string) *entry {
	for part := range strings.SplitSeq(name, "/") {
		e = e.child(part)
	}
	return e
}
