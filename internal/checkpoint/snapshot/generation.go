package snapshot

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// version names the folder of this format, so that no release reads or removes another's files.
	version = "v1"
	// lifetime is how long a generation grows, and how long it is kept after that.
	lifetime      = 7 * 24 * time.Hour
	maxStoreBytes = 4 << 30
	// spareBytes is how far a generation may outgrow twice its work tree.
	spareBytes = 256 << 20
	// tailBytes of a log hold several records.
	tailBytes = 16 << 10

	dataSuffix, logSuffix = ".data", ".log"
)

// Store holds the snapshots of all work trees.
type Store struct{ folder string }

// In returns the store in a state folder.
func In(state string) Store {
	return Store{filepath.Join(settings.Places{State: state}.Snapshots(), version)}
}

// generation is a full copy of a work tree, and the changes of later snapshots. Its two files only grow, and are removed together.
// The data holds contents and listings. The log has a line for each snapshot, which is written last.
type generation struct {
	// name is the path of the files without their suffix. It ends in the work tree's key and the time of the first snapshot.
	name string
	data *os.File
	// appended is nil unless a snapshot is being written. The data then ends at size, and ended at start before.
	appended    *bufio.Writer
	start, size int64
}

func keyOf(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:12])
}

// generations returns the names of a work tree's, the oldest first.
func (s Store) generations(root string) (names []string, err error) {
	entries, err := os.ReadDir(s.folder)
	key := keyOf(root)
	for _, entry := range entries {
		if name, isLog := strings.CutSuffix(entry.Name(), logSuffix); isLog && strings.HasPrefix(name, key) {
			names = append(names, filepath.Join(s.folder, name))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return names, err
}

// lockFile is shared by the work trees whose keys begin alike, so that the files are few and need never be removed.
func (s Store) lockFile(key string) string { return filepath.Join(s.folder, key[:2]+".lock") }

func (s Store) lock(ctx context.Context, root string) (unlock func(), err error) {
	if err := os.MkdirAll(s.folder, 0o700); err != nil {
		return nil, err
	}
	for {
		if unlock, err = system.Lock(s.lockFile(keyOf(root)), false); !errors.Is(err, system.ErrLocked) {
			return unlock, err
		}
		select {
		case <-ctx.Done():
			return nil, errors.New("another snapshot is still being taken")
		case <-time.After(2 * time.Millisecond):
		}
	}
}

func openGeneration(name string, flags int) (*generation, error) {
	data, err := os.OpenFile(name+dataSuffix, flags, 0o600)
	if err != nil {
		return nil, err
	}
	size, err := data.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, errors.Join(err, data.Close())
	}
	g := &generation{name: name, data: data, start: size, size: size}
	if flags != os.O_RDONLY {
		g.appended = bufio.NewWriterSize(data, 64<<10)
	}
	return g, nil
}

func (s Store) newGeneration(root string, now time.Time, older []string) (*generation, error) {
	begun := now.UnixNano()
	if len(older) > 0 {
		begun = max(begun, startOf(older[len(older)-1]).UnixNano()+1) // the clock may have been set back
	}
	return openGeneration(filepath.Join(s.folder, fmt.Sprintf("%s-%020d", keyOf(root), begun)), os.O_RDWR|os.O_CREATE|os.O_EXCL)
}

func startOf(name string) time.Time {
	begun, _ := strconv.ParseInt(name[strings.LastIndexByte(name, '-')+1:], 10, 64)
	return time.Unix(0, begun)
}

// isFull reports whether a snapshot after last belongs in a new generation.
func (g *generation) isFull(last *Snapshot, now time.Time) bool {
	log, err := os.Stat(g.name + logSuffix)
	return err != nil || now.Sub(startOf(g.name)) > lifetime || g.size+log.Size() > 2*last.record.Bytes+spareBytes
}

func (g *generation) close() { _ = g.data.Close() }

// add appends content. A nil generation stores nothing. An error shows when the snapshot is committed.
func (g *generation) add(content []byte) extent {
	if g == nil {
		return extent{}
	}
	_, _ = g.appended.Write(content)
	g.size += int64(len(content))
	return extent{g.size - int64(len(content)), int64(len(content))}
}

// commit makes what was added a snapshot. Until its line is whole, no reader sees any of it.
func (g *generation) commit(r record) error {
	line, err := json.Marshal(r)
	if err := cmp.Or(err, g.appended.Flush()); err != nil {
		return err
	}
	log, err := os.OpenFile(g.name+logSuffix, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// The line before may have been cut short.
	_, err = log.Write(append([]byte("\n"), line...))
	return errors.Join(err, log.Close())
}

// abandon gives back the room of a snapshot that failed.
func (g *generation) abandon() {
	_ = g.data.Truncate(g.start)
	if g.start == 0 {
		_, _ = os.Remove(g.name+logSuffix), os.Remove(g.name+dataSuffix)
	}
}

func (g *generation) read(part extent) ([]byte, error) {
	if part.Offset < 0 || part.Size < 0 || part.Size > g.size-part.Offset {
		return nil, errDamaged
	}
	content := make([]byte, part.Size)
	_, err := g.data.ReadAt(content, part.Offset)
	return content, err
}

// load reads a folder's listing, unless it is in memory. Anything else has none.
func (g *generation) load(folder *entry) error {
	if !folder.isFolder() || folder.children != nil {
		return nil
	}
	listing, err := g.read(folder.content)
	if err == nil {
		folder.children, err = decode(listing)
	}
	return err
}

// snapshots returns them newest first. A hook needs only the newest, and so reads only the end of the log.
func (g *generation) snapshots(onlyNewest bool) (snapshots []*Snapshot, err error) {
	log, err := os.Open(g.name + logSuffix)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	size, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	length := size
	if onlyNewest {
		length = min(size, tailBytes)
	}
	text := make([]byte, length)
	if _, err := log.ReadAt(text, size-length); err != nil {
		return nil, err
	}
	for _, line := range slices.Backward(bytes.Split(text, []byte("\n"))) {
		var r record
		if json.Unmarshal(line, &r) != nil || r.ID == "" {
			continue
		}
		snapshots = append(snapshots, r.snapshot(g))
		if onlyNewest {
			break
		}
	}
	return snapshots, nil
}

// prune removes the generations that have expired, and then the longest unused until the store fits in limit.
// The caller has the lock of current, which stays.
func (s Store) prune(current string, now time.Time, limit int64) {
	type usage struct {
		name  string
		bytes int64
		used  time.Time
	}
	var all []usage
	var total int64
	entries, _ := os.ReadDir(s.folder) // the next snapshot tries again
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		info, err := entry.Info()
		if err != nil || suffix != dataSuffix && suffix != logSuffix || len(entry.Name()) < len(keyOf("")) {
			continue
		}
		if name := strings.TrimSuffix(entry.Name(), suffix); len(all) == 0 || all[len(all)-1].name != name {
			all = append(all, usage{name: name})
		}
		last := &all[len(all)-1]
		last.bytes, total = last.bytes+info.Size(), total+info.Size()
		if suffix == logSuffix { // data without one was left by a hook that was killed, and was never used
			last.used = info.ModTime()
		}
	}
	slices.SortFunc(all, func(a, b usage) int { return a.used.Compare(b.used) })
	current = filepath.Base(current)
	for _, old := range all {
		if old.name == current || total <= limit && now.Sub(old.used) <= lifetime {
			continue
		}
		unlock := func() {}
		if lock := s.lockFile(old.name); lock != s.lockFile(current) {
			var err error
			if unlock, err = system.Lock(lock, false); err != nil {
				continue
			}
		}
		name := filepath.Join(s.folder, old.name)
		// Its hook may have finished since the listing.
		if log, err := os.Stat(name + logSuffix); err != nil || log.ModTime().Equal(old.used) {
			_, _ = os.Remove(name+logSuffix), os.Remove(name+dataSuffix)
			total -= old.bytes
		}
		unlock()
	}
}

// isTimeToPrune is true for the first caller in each hour.
func (s Store) isTimeToPrune(now time.Time) bool {
	mark := filepath.Join(s.folder, "pruned")
	if info, err := os.Stat(mark); err == nil && now.Sub(info.ModTime()).Abs() < time.Hour {
		return false
	}
	_, _ = os.WriteFile(mark, nil, 0o600), os.Chtimes(mark, now, now)
	return true
}
