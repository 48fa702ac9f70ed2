package git

import (
	"bufio"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"sort"
	"strings"
	"syscall"

	"github.com/wicket/wicket/internal/base/disk"
)

// The layout of a pack and its index, as gitformat-pack(5) gives it.
const (
	packIndexHeader = "\xfftOc\x00\x00\x00\x02"
	fanOutSize      = 256 * 4
	offsetDelta     = 6
	refDelta        = 7
	maxDeltaDepth   = 4095
)

// errTooLarge is the error for an object above the limit of its [Database].
var errTooLarge = errors.New("the git object is too large")

var errBadObject = errors.New("not a git object of a known form")

// Database reads the objects and refs of a repository on the real disk. It follows no link out of the git folder, and no alternates.
// IDs are in hexadecimal. It is for one goroutine.
type Database struct {
	common *os.Root
	dir    string
	limit  int
	packs  []pack
	// trees holds the IDs of each folder's entries by name, or nil if it cannot be read.
	trees map[string]map[string]string
}

type pack struct{ index, data *os.File }

// Open returns the repository's database, which reads no object of more than limit bytes.
func (r Repository) Open(limit int) (*Database, error) {
	common, err := os.OpenRoot(disk.Native(r.Common))
	if err != nil {
		return nil, err
	}
	return &Database{common: common, dir: r.Dir, limit: limit, trees: map[string]map[string]string{}}, nil
}

// Close releases the open files.
func (d *Database) Close() {
	for _, p := range d.packs {
		_, _ = p.index.Close(), p.data.Close()
	}
	_ = d.common.Close()
}

// open returns only regular files, since reading a pipe would never end.
func (d *Database) open(name string) (*os.File, error) {
	file, err := d.common.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(fs.ErrInvalid, file.Close())
	}
	return file, nil
}

func (d *Database) list(folder string) []fs.DirEntry {
	inner, err := d.common.OpenRoot(folder)
	if err != nil {
		return nil
	}
	defer inner.Close()
	entries, _ := fs.ReadDir(inner.FS(), ".") // git would not see more either
	return entries
}

// Committed returns the ID that a commit has for a path, or "".
func (d *Database) Committed(commit, name string) string {
	root, isRead := d.trees[commit]
	if !isRead {
		text, _ := d.Object(commit)
		first, _, _ := bytes.Cut(text, []byte("\n"))
		root = d.tree(strings.TrimPrefix(string(first), "tree "))
		d.trees[commit] = root
	}
	for {
		first, rest, isDeeper := strings.Cut(name, "/")
		if !isDeeper {
			return hex.EncodeToString([]byte(root[first]))
		}
		root, name = d.tree(hex.EncodeToString([]byte(root[first]))), rest
	}
}

func (d *Database) tree(id string) map[string]string {
	if entries, isRead := d.trees[id]; isRead {
		return entries
	}
	content, _ := d.Object(id)
	entries, hashSize := map[string]string{}, len(id)/2
	for text := string(content); ; {
		label, rest, _ := strings.Cut(text, "\x00")
		if rest == "" || len(rest) < hashSize {
			break
		}
		_, name, _ := strings.Cut(label, " ")
		entries[name], text = rest[:hashSize], rest[hashSize:]
	}
	d.trees[id] = entries
	return entries
}

// Object returns an object's content. The error is fs.ErrNotExist for one that the repository lacks.
func (d *Database) Object(id string) ([]byte, error) { return d.object(id, 0) }

func (d *Database) object(id string, depth int) ([]byte, error) {
	if !isID(id) {
		return nil, fs.ErrNotExist
	}
	if file, err := d.open(path.Join("objects", id[:2], id[2:])); err == nil {
		defer file.Close()
		content, err := d.inflate(file)
		_, content, _ = bytes.Cut(content, []byte{0})
		return content, err
	}
	raw, _ := hex.DecodeString(id)
	for _, p := range d.openPacks() {
		if offset, found := p.find(raw); found {
			return d.unpack(p, offset, len(raw), depth)
		}
	}
	return nil, fs.ErrNotExist
}

// isID reports whether text has the form of an object's ID.
func isID(text string) bool {
	return (len(text) == 2*hashSizes[0] || len(text) == 2*hashSizes[1]) && strings.Trim(text, "0123456789abcdef") == ""
}

func (d *Database) openPacks() []pack {
	if d.packs != nil {
		return d.packs
	}
	d.packs = []pack{}
	for _, entry := range d.list("objects/pack") {
		name, isIndex := strings.CutSuffix("objects/pack/"+entry.Name(), ".idx")
		if !isIndex {
			continue
		}
		if index, err := d.open(name + ".idx"); err == nil {
			data, _ := d.open(name + ".pack") // every read of a nil file fails
			d.packs = append(d.packs, pack{index, data})
		}
	}
	return d.packs
}

func (p pack) find(id []byte) (offset int64, found bool) {
	at := func(position int64, size int) []byte {
		field := make([]byte, size)
		_, _ = p.index.ReadAt(field, position) // zeros match no ID
		return field
	}
	const ids = int64(len(packIndexHeader) + fanOutSize)
	if string(at(0, len(packIndexHeader))) != packIndexHeader {
		return 0, false
	}
	count, size := int64(binary.BigEndian.Uint32(at(ids-4, 4))), int64(len(id))
	place, found := sort.Find(int(count), func(i int) int { return bytes.Compare(id, at(ids+int64(i)*size, len(id))) })
	offsets := ids + count*(size+4)
	offset = int64(binary.BigEndian.Uint32(at(offsets+int64(place)*4, 4)))
	if offset > math.MaxInt32 {
		offset = int64(binary.BigEndian.Uint64(at(offsets+count*4+(offset&math.MaxInt32)*8, 8)))
	}
	return offset, found
}

func (d *Database) unpack(p pack, offset int64, hashSize, depth int) ([]byte, error) {
	if depth > maxDeltaDepth || offset <= 0 {
		return nil, errBadObject
	}
	in := bufio.NewReader(io.NewSectionReader(p.data, offset, math.MaxInt64-offset))
	next := func() byte {
		b, _ := in.ReadByte() // what follows a short header cannot be inflated
		return b
	}
	first := next()
	for b := first; b&0x80 != 0; {
		b = next()
	}
	var base []byte
	var err error
	switch first >> 4 & 7 {
	case offsetDelta:
		b := next()
		distance := int64(b & 0x7f)
		for b&0x80 != 0 {
			b = next()
			distance = (distance+1)<<7 | int64(b&0x7f)
		}
		base, err = d.unpack(p, offset-distance, hashSize, depth+1)
	case refDelta:
		id := make([]byte, hashSize)
		_, _ = io.ReadFull(in, id)
		base, err = d.object(hex.EncodeToString(id), depth+1)
	default:
		return d.inflate(in)
	}
	if err != nil {
		return nil, err
	}
	delta, err := d.inflate(in)
	if err != nil {
		return nil, err
	}
	return d.applyDelta(base, delta)
}

func (d *Database) inflate(in io.Reader) ([]byte, error) {
	reader, err := zlib.NewReader(in)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(reader, int64(d.limit)+1))
	if len(content) > d.limit {
		return nil, errTooLarge
	}
	return content, err
}

func (d *Database) applyDelta(base, delta []byte) (result []byte, err error) {
	in := bytes.NewBuffer(delta)
	_, baseErr := binary.ReadUvarint(in)
	size, err := binary.ReadUvarint(in)
	if baseErr != nil || err != nil {
		return nil, errBadObject
	}
	if size > uint64(d.limit) {
		return nil, errTooLarge
	}
	for in.Len() > 0 && uint64(len(result)) <= size {
		instruction, _ := in.ReadByte()
		if instruction&0x80 == 0 {
			result = append(result, in.Next(int(instruction))...)
			continue
		}
		// Each bit says whether a byte follows: four of the start in the base, then three of the length.
		var fields uint64
		for bit := range 7 {
			if instruction>>bit&1 != 0 {
				b, _ := in.ReadByte()
				fields |= uint64(b) << (8 * bit)
			}
		}
		start, length := fields&math.MaxUint32, fields>>32
		if length == 0 {
			length = 1 << 16
		}
		if start+length > uint64(len(base)) {
			return nil, errBadObject
		}
		result = append(result, base[start:start+length]...)
	}
	if uint64(len(result)) != size {
		return nil, errBadObject
	}
	return result, nil
}
