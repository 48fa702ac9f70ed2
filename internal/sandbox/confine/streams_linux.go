package confine

import (
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/system"
)

// reopenedStreams holds, by number, the original of each stream that was replaced.
type reopenedStreams [3]*os.File

// reopen puts each file that is open only for reading on the sandbox's read-only mounts. The original's mount is writable,
// so the command could reopen it for writing through /proc, truncate it or change its mode. The real files must still be in sight.
func (r *reopenedStreams) reopen() error {
	for stream := range r {
		var original, again unix.Stat_t
		flags, err := unix.FcntlInt(uintptr(stream), unix.F_GETFL, 0)
		if err != nil || unix.Fstat(stream, &original) != nil {
			continue
		}
		switch kind := original.Mode & unix.S_IFMT; {
		case kind == unix.S_IFDIR:
			return fmt.Errorf("stream %d is a folder, which would lead out of the sandbox", stream)
		case flags&unix.O_ACCMODE != unix.O_RDONLY, kind != unix.S_IFREG && kind != unix.S_IFBLK:
			continue
		}
		kept, err := unix.FcntlInt(uintptr(stream), unix.F_DUPFD_CLOEXEC, socketsFile+1)
		if err != nil {
			return err
		}
		source := os.NewFile(uintptr(kept), "stream")
		name, _ := os.Readlink(pathOf(stream))
		replacement, err := os.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
		if err == nil && unix.Fstat(int(replacement.Fd()), &again) == nil && again.Dev == original.Dev && again.Ino == original.Ino {
			r[stream] = source
			err = errors.Join(copyOffset(int(replacement.Fd()), kept), unix.SetNonblock(int(replacement.Fd()), false))
		} else {
			replacement, err = system.PipeFrom(source) // it has no name, or is a device
		}
		if err != nil {
			return err
		}
		if err := errors.Join(unix.Dup3(int(replacement.Fd()), stream, 0), replacement.Close()); err != nil {
			return err
		}
	}
	return nil
}

func copyOffset(to, from int) error {
	offset, err := unix.Seek(from, 0, io.SeekCurrent)
	if err == nil {
		_, err = unix.Seek(to, offset, io.SeekStart)
	}
	return err
}

// passOffsetsBack lets the next reader of a file go on where the command stopped.
func (r *reopenedStreams) passOffsetsBack() {
	for stream, original := range r {
		if original != nil {
			_ = copyOffset(int(original.Fd()), stream) // it worked at the start
		}
	}
}
