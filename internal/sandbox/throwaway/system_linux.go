package throwaway

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func stateOf(info fs.FileInfo) state {
	raw := info.Sys().(*syscall.Stat_t)
	return state{
		exists: true, mode: info.Mode(), inode: raw.Ino, size: raw.Size, mtime: raw.Mtim.Nano(), ctime: raw.Ctim.Nano(),
		links: uint64(raw.Nlink), //nolint:unconvert // it has 32 bits on arm64
	}
}

// lock holds a folder until release, or until the process dies.
func lock(dir string) (*os.File, error) {
	file, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			return nil, errBusy
		}
		return nil, err
	}
	return file, nil
}

// release unlocks before it closes, because a child between fork and exec shares the lock.
func release(held *os.File) {
	_ = unix.Flock(int(held.Fd()), unix.LOCK_UN) // closing does the same, a moment later
	held.Close()
}

// openEntry opens a name in dir to read. It follows no link, and does not wait for a FIFO.
func openEntry(dir *os.Root, name string) (*os.File, error) {
	parent, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	descriptor, err := unix.Openat(int(parent.Fd()), name, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(descriptor), name), nil
}

// overlayMark reads one of overlayfs's attributes.
func overlayMark(file *os.File, name string) (value string, found bool, err error) {
	var buffer [16]byte
	size, err := unix.Fgetxattr(int(file.Fd()), "user.overlay."+name, buffer[:])
	if errors.Is(err, unix.ENODATA) || errors.Is(err, unix.ENOTSUP) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	return string(buffer[:size]), true, nil
}

// syncAll writes out the file system that holds dir.
func syncAll(dir *os.Root) error {
	file, err := dir.Open(".")
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
