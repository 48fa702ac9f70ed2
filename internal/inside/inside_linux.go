package inside

import (
	"errors"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// lacksFolder spares each decision a system call. A running process never moves into a sandbox.
var lacksFolder atomic.Bool

// Sandbox reports whether this process runs under wicket run. It asks the kernel, and no variable has a say:
// Folder must be a read-only tmpfs, and the process must be in a user namespace, under seccomp and unable to gain privileges.
func Sandbox() bool {
	if lacksFolder.Load() {
		return false
	}
	var folder unix.Statfs_t
	if err := unix.Statfs(Folder, &folder); err != nil || folder.Type != unix.TMPFS_MAGIC || folder.Flags&unix.ST_RDONLY == 0 {
		lacksFolder.Store(errors.Is(err, unix.ENOENT))
		return false
	}
	status, _ := os.ReadFile("/proc/self/status")
	users, _ := os.ReadFile("/proc/self/uid_map")
	return strings.Contains(string(status), "\nNoNewPrivs:\t1\n") && strings.Contains(string(status), "\nSeccomp:\t2\n") &&
		strings.HasSuffix(string(users), " 1\n")
}
