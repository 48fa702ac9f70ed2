package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

const maxIndexBytes = 32 << 20

// The layout of the index, as gitformat-index(5) gives it.
const (
	headerSize     = 12
	modeOffset     = 24
	statSize       = 40
	extendedFlag   = 0x4000
	nameLengthMask = 0x0fff
)

// hashSizes are tried in turn, since an index does not say which hash it uses. The wrong one puts the names' lengths out of step.
var hashSizes = [...]int{sha1.Size, sha256.Size}

var errBadIndex = errors.New("not a git index of a known form")

// indexEntry is a tracked path. It is valid only until the next one is read.
type indexEntry struct {
	// Name is empty for an entry of a split index that replaces one in the shared file.
	Name []byte
	// Stat is what git last saw of the file, as ten big-endian 32-bit numbers: the seconds and nanoseconds
	// of its ctime and its mtime, then its device, inode, mode, user, group and size.
	Stat     []byte
	ObjectID []byte
	// encoded is the whole entry as it stands in the file.
	encoded []byte
}

// MayTrack reports whether the index on the real disk lists a name, in any letter case. In doubt it says yes.
func (r Repository) MayTrack(name string) bool {
	// A split index keeps most of its entries in another file.
	entries, err := os.ReadDir(disk.Native(r.Dir))
	if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), "sharedindex.") }) {
		return true
	}
	file := disk.Native(disk.Child(r.Dir, "index"))
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return !errors.Is(err, fs.ErrNotExist)
	}
	index, err := disk.Open(file)
	if err != nil {
		return true
	}
	defer index.Close()
	return mayList(index, strings.ToLower(name))
}

func mayList(index io.ReaderAt, lowerName string) (listed bool) {
	for _, hashSize := range hashSizes {
		err := scanIndex(bufio.NewReader(io.NewSectionReader(index, 0, math.MaxInt64)), hashSize, func(entry indexEntry) bool {
			// A submodule or a sparse folder stands for all that is below it.
			lower := strings.ToLower(strings.TrimSuffix(string(entry.Name), "/"))
			listed = lower == "" || lower == lowerName || strings.HasPrefix(lowerName, lower+"/")
			// The entries are sorted, and lower case sorts after every other spelling.
			return !listed && string(entry.Name) <= lowerName
		})
		if err == nil {
			return listed
		}
	}
	return true
}

// StagedDigest stands for what an index stages, whatever file times 'git status' has refreshed. It is 0 for a damaged index.
// Kept throwaway runs store it, so it must not change.
func StagedDigest(index []byte) uint64 {
	for _, hashSize := range hashSizes {
		in, digest := bufio.NewReader(bytes.NewReader(index)), sha256.New()
		err := scanIndex(in, hashSize, func(entry indexEntry) bool {
			digest.Write(entry.Stat[modeOffset : modeOffset+4])
			digest.Write(entry.encoded[statSize:])
			return true
		})
		rest, _ := io.ReadAll(in) // the extensions, and a checksum
		for err == nil && len(rest) > hashSize {
			size := min(8+int64(binary.BigEndian.Uint32(rest[4:])), int64(len(rest)))
			if rest[0] < 'A' || rest[0] > 'Z' { // not a cache, but part of the meaning, as in a split index
				digest.Write(rest[:size])
			}
			rest = rest[size:]
		}
		if err == nil && len(rest) == hashSize {
			return binary.BigEndian.Uint64(digest.Sum(nil)) | 1
		}
	}
	return 0
}

// scanIndex visits the entries of an index whose object IDs have hashSize bytes, until visit returns false.
func scanIndex(in *bufio.Reader, hashSize int, visit func(indexEntry) bool) error {
	var header [headerSize]byte
	_, err := io.ReadFull(in, header[:])
	version := binary.BigEndian.Uint32(header[4:])
	if err != nil || string(header[:4]) != "DIRC" || version < 2 || version > 4 {
		return errBadIndex
	}
	var entry indexEntry
	take := func(size int) []byte {
		start := len(entry.encoded)
		entry.encoded = append(entry.encoded, make([]byte, size)...)
		if _, readErr := io.ReadFull(in, entry.encoded[start:]); readErr != nil {
			err = readErr
		}
		return entry.encoded[start:]
	}
	for range binary.BigEndian.Uint32(header[8:]) {
		entry.encoded = entry.encoded[:0]
		entry.Stat, entry.ObjectID = take(statSize), take(hashSize)
		flags := binary.BigEndian.Uint16(take(2))
		if flags&extendedFlag != 0 {
			take(2)
		}
		// In version 4, a number of varying length says how much of the previous name to drop.
		dropped := len(entry.Name)
		if version == 4 {
			digit := take(1)[0]
			dropped = int(digit & 0x7f)
			for digit&0x80 != 0 && dropped <= len(entry.Name) {
				digit = take(1)[0]
				dropped = (dropped+1)<<7 | int(digit&0x7f)
			}
		}
		rest, nameErr := in.ReadSlice(0)
		if err != nil || nameErr != nil || dropped > len(entry.Name) {
			return errBadIndex
		}
		entry.Name, entry.encoded = append(entry.Name[:len(entry.Name)-dropped], rest[:len(rest)-1]...), append(entry.encoded, rest...)
		if version != 4 {
			take(-len(entry.encoded) & 7) // padding to a multiple of eight bytes
		}
		if err != nil || min(len(entry.Name), nameLengthMask) != int(flags&nameLengthMask) {
			return errBadIndex
		}
		if !visit(entry) {
			break
		}
	}
	return nil
}
