package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/plan"
)

const (
	// watchInterval is how often paths are checked without a sign from the kernel, which gives none when a file is moved away.
	watchInterval = 200 * time.Millisecond
	// swapTime lets a program such as git put a file where it has just removed a placeholder.
	swapTime = 20 * time.Millisecond
)

// watch protects a path again when a process outside replaces it, since the kernel then drops the mount on it,
// and masks each of LateMasks when it appears. It returns only if that cannot be done.
func (m *mounter) watch() error {
	table, err := unix.Open("/proc/self/mountinfo", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("open /proc/self/mountinfo", err)
	}
	for interval := watchInterval; ; {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(table), Events: unix.POLLPRI}}, int(interval.Milliseconds())); err != nil && !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("poll", err)
		}
		m.lock.RLock()
		start := time.Now()
		isIntact := len(changedMounts(m.spec))+len(appearedPaths(m.spec)) == 0
		// Thousands of paths must not keep a processor busy.
		interval = max(watchInterval, 100*time.Since(start))
		m.lock.RUnlock()
		if isIntact {
			continue
		}
		m.lock.Lock()
		if err := m.repair(); err != nil {
			return err // still locked, so that the run does not end as if all were well
		}
		m.lock.Unlock()
	}
}

func (m *mounter) repair() error {
	changed := changedMounts(m.spec)
	if len(changed) > 0 && m.Mounts[changed[0]].Missing && !m.GuardsNames {
		time.Sleep(swapTime)
	}
	for _, i := range changed {
		if err := m.protectAgain(i); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("%s was replaced from outside and cannot be protected again, so the command was ended: %w", m.Mounts[i].Path, err)
		}
	}
	for _, name := range appearedPaths(m.spec) {
		if err := m.hide(name); err != nil && !errors.Is(err, unix.ENOENT) {
			return fmt.Errorf("%s was made during the run and cannot be hidden, so the command was ended: %w", name, err)
		}
	}
	return nil
}

// changedMounts lists the protected paths that have lost their mount, and the placeholders that are gone.
func changedMounts(s *spec) (changed []int) {
	for i, mount := range s.Mounts {
		if !s.Mounts.Protects(mount) {
			continue
		}
		var status unix.Statx_t
		err := unix.Statx(unix.AT_FDCWD, mount.Path, unix.AT_SYMLINK_NOFOLLOW, 0, &status)
		lacksPlaceholder := errors.Is(err, unix.ENOENT) && mount.Missing && !s.GuardsNames && s.Mounts.Around(mount) == plan.Writable
		if err == nil && !isMountPoint(&status) || lacksPlaceholder {
			changed = append(changed, i)
		}
	}
	return changed
}

func appearedPaths(s *spec) (appeared []string) {
	for _, name := range slices.Concat(s.LateMasks, closedPaths(s)) {
		var status unix.Statx_t
		if unix.Statx(unix.AT_FDCWD, name, 0, unix.STATX_MODE, &status) == nil && !isMountPoint(&status) && !isMarked(unix.Stat_t{Mode: uint32(status.Mode)}) {
			appeared = append(appeared, name)
		}
	}
	return appeared
}

// closedPaths lists what has one of the ClosedPrefixes and no entry.
func closedPaths(s *spec) (closed []string) {
	listed := map[string][]fs.DirEntry{}
	for _, prefix := range s.ClosedPrefixes {
		folder, start := path.Split(prefix)
		if _, known := listed[folder]; !known {
			listed[folder], _ = os.ReadDir(folder) // one that cannot be listed is hidden already
		}
		for _, entry := range listed[folder] {
			// The client's files there live for a moment, and hold only the name of a folder.
			if name := folder + entry.Name(); entry.IsDir() && strings.HasPrefix(entry.Name(), start) && !strings.HasPrefix(s.Mounts.EntryAt(name).Path, prefix) {
				closed = append(closed, name)
			}
		}
	}
	return closed
}

func isMountPoint(status *unix.Statx_t) bool {
	return status.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0
}

// protectAgain makes a placeholder anew if it was removed, as by git clean, and accepts a real file in its place.
func (m *mounter) protectAgain(i int) error {
	if mount := &m.Mounts[i]; mount.Missing {
		switch info, err := os.Lstat(mount.Path); {
		case err != nil && m.GuardsNames:
			return nil
		case err != nil:
			if err := remake(newPlaceholder(mount.Path, mount.Content)); err != nil {
				return err
			}
		case !plan.IsPlaceholder(info.Mode()):
			mount.Missing, mount.Content, mount.IsDir = false, nil, info.IsDir()
		}
	}
	return m.attach(i)
}

// remake makes a placeholder, and makes and pins the parents that went with it.
func remake(p placeholder) error {
	err := p.create()
	if parent := path.Dir(p.Path); errors.Is(err, fs.ErrNotExist) {
		if err = remake(placeholder{Path: parent}); err == nil {
			err = errors.Join(bindTo(unix.AT_FDCWD, parent, parent, false), p.create())
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// hide masks what a path leads to. A link that the command puts there can only hide more from it.
func (m *mounter) hide(name string) error {
	target, err := openFrom(unix.AT_FDCWD, name, 0)
	if err != nil {
		return os.NewSyscallError("openat2", err)
	}
	defer unix.Close(target)
	var status unix.Stat_t
	if err := unix.Fstat(target, &status); err != nil {
		return err
	}
	staged, isDir := stageHiddenFile, status.Mode&unix.S_IFMT == unix.S_IFDIR
	if isDir {
		staged = stageHiddenFolder
	}
	if m.Mounts.AccessTo(name).Persists() && slices.Contains(m.LateMasks, name) {
		if staged, err = m.stageContent(plan.Entry{Path: name, IsDir: isDir, ReadsEmpty: true}); err != nil {
			return err
		}
	}
	return bind(m.stage, staged, target, true)
}
