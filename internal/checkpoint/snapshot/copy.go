package snapshot

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io/fs"
	"slices"
	"time"
)

// pending is a file or link whose content the previous snapshot may lack.
type pending struct {
	*entry
	folder string
	// limit is the size of the tree up to which it is copied. That is higher for what git could not bring back.
	limit int64
}

// plan returns the files to read, and leaves out those that do not fit. Total is the size of all that is held.
func (s *scan) plan(tree *entry) (files []pending, total int64) {
	index, _ := s.index()
	var wanted int64
	tree.each("", func(folder string, e *entry) {
		switch before := e.before; {
		case e.mode.IsDir() || e.omitted != none:
		case before != nil && before.omitted == none && before.stamp == e.stamp && before.mode == e.mode:
			e.content, e.sum, total = before.content, before.sum, total+e.size
		default:
			file := pending{entry: e, folder: folder, limit: maxTreeBytes}
			if tracked, ok := index.Find(folder + e.name); ok && tracked.Matches(e.size, e.modified) {
				file.limit = maxStagedTreeBytes
			}
			files, wanted = append(files, file), wanted+e.size
		}
	})
	if total+wanted > maxStagedTreeBytes {
		slices.SortStableFunc(files, func(a, b pending) int { return cmp.Compare(a.size, b.size) })
	}
	slices.SortStableFunc(files, func(a, b pending) int { return cmp.Compare(b.limit, a.limit) })
	files = slices.DeleteFunc(files, func(file pending) bool {
		if total+file.size > file.limit {
			file.omitted = noRoom
			return true
		}
		total += file.size
		return false
	})
	return files, total
}

// copy reads the files, and adds what is new to the generation.
func (s *scan) copy(files []pending, into *generation, begun time.Time) {
	reader := fileReader{top: s.top}
	defer reader.close()
	for _, file := range files {
		if s.ctx.Err() != nil {
			file.omitted = noTime
			continue
		}
		content, err := reader.read(file)
		if err != nil {
			file.omitted = unreadable
			if errors.Is(err, fs.ErrNotExist) {
				file.omitted = ignored // it was removed meanwhile
			}
			continue
		}
		file.sum = sha256.Sum256(content)
		if before := file.before; before != nil && before.sum == file.sum && !before.mode.IsDir() {
			file.content = before.content
		} else {
			file.content = into.add(content)
		}
		if !file.isSettledAt(begun) {
			file.changed = 0
		}
	}
}

// isSettledAt is false while a further change could fall into the same tick of the file system's clock.
func (s stamp) isSettledAt(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	return now.Sub(time.Unix(0, s.changed)) > tick
}

// fileReader keeps the last folder open, and uses one buffer for all files.
type fileReader struct {
	top, dir directory
	isOpen   bool
	folder   string
	buffer   []byte
}

func (r *fileReader) close() {
	if r.isOpen {
		r.dir.close()
	}
	r.isOpen = false
}

// read leaves what was added since the listing to the next snapshot, which finds another stamp.
func (r *fileReader) read(file pending) (content []byte, err error) {
	if !r.isOpen || r.folder != file.folder {
		r.close()
		if r.dir, err = r.top.descend(file.folder); err != nil {
			return nil, err
		}
		r.isOpen, r.folder = true, file.folder
	}
	size, isLink := int(file.size), file.mode&fs.ModeSymlink != 0
	if isLink {
		size = maxLinkBytes // not every system gives a link a size
	}
	r.buffer = slices.Grow(r.buffer[:0], size)
	size, err = r.dir.read(file.name, isLink, r.buffer[:size])
	return r.buffer[:max(size, 0)], err
}

// seal gives each folder its sum, and adds the listings that have changed.
func (e *entry) seal(into *generation) {
	isSame := e.before.isFolder() && len(e.before.children) == len(e.children)
	for i := range e.children {
		child := &e.children[i]
		if child.isFolder() {
			child.seal(into)
		}
		isSame = isSame && child.stored == e.before.children[i].stored
	}
	if isSame {
		e.content, e.sum = e.before.content, e.before.sum
		return
	}
	listing, sum := encode(e.children)
	e.content, e.sum = into.add(listing), sum
}
