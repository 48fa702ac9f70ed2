package confine

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/plan"
)

// KernelFeatures asks the kernel.
func KernelFeatures() Features {
	features := Features{Landlock: landlockVersion()}
	switch {
	case kernelSetting("kernel/yama/ptrace_scope") == "3":
		features.NoBroker = "Yama lets no process read another"
	case isWatchedAlready():
		features.NoBroker = "another supervisor already watches system calls"
	}
	return features
}

func landlockVersion() int {
	version, _, failure := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if failure != 0 {
		return 0
	}
	return int(version)
}

// isWatchedAlready tries a listener on a thread that then ends. The kernel allows a process only one.
func isWatchedAlready() bool {
	if mode, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err == nil && mode == 0 {
		return false
	}
	failed := make(chan bool)
	onThreadThatEnds(func() {
		_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) // without it, the filter fails
		listener, err := installFilter(filterRules{watchesExec: true, userNamespaces: true})
		failed <- err != nil
		if err == nil {
			_ = unix.Close(listener)
		}
	})
	return <-failed
}

// onThreadThatEnds runs a function in the background, on a thread that no other goroutine gets afterwards.
func onThreadThatEnds(run func()) {
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() != unix.Getpid() {
			run()
			return
		}
		// The main thread never ends. While this goroutine has it, the next one gets another.
		defer runtime.UnlockOSThread()
		hasThread := make(chan struct{})
		onThreadThatEnds(func() { close(hasThread); run() })
		<-hasThread
	}()
}

// keepCapabilities drops all others from the calling thread.
func keepCapabilities(capabilities uint32) error {
	kept := [2]unix.CapUserData{{Effective: capabilities, Permitted: capabilities}}
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &kept[0])
}

// restrictThread confines the calling thread, and all that it starts, for good. It returns the seccomp listener, or noFile.
// The libraries for Landlock and seccomp restrict a whole process, but the other threads must still be able to mount.
func restrictThread(s *spec, warn func(string)) (listener int, err error) {
	setSignalMask()
	// With no new privileges, not even root gets a capability back at exec.
	if err := errors.Join(unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), keepCapabilities(0)); err != nil {
		return noFile, fmt.Errorf("dropping privileges: %w", err)
	}
	handled := handledBy(landlockVersion(), s)
	if err := applyLandlock(handled, s); err != nil {
		return noFile, fmt.Errorf("applying Landlock: %w", err)
	}
	rules := filterRules{
		unixSockets: s.kernelHoldsSockets(), groupSignals: handled.Scoped != 0, userNamespaces: s.Nested,
		hasBroker: s.HasBroker, guardsNames: s.GuardsNames, watchesExec: s.WatchesExec, watchesConnect: s.WatchesConnect,
	}
	if !rules.unixSockets && !s.HasBroker && len(s.Sockets) > 0 {
		warn("no Unix socket can be reached, since single ones cannot be told apart here; sandbox.network.allowAllUnixSockets allows all")
	}
	if listener, err = installFilter(rules); errors.Is(err, unix.EBUSY) && !s.HasBroker {
		warn("another supervisor already watches this process, so Bash deny rules are not checked as programs start, and without the proxy a host can be reached only on ports 80 and 443")
		rules.watchesExec, rules.watchesConnect = false, false
		listener, err = installFilter(rules)
	}
	if err != nil {
		return noFile, fmt.Errorf("applying seccomp: %w", err)
	}
	return listener, nil
}

const (
	fileRights = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	// namingRights make a name under which a program outside can find content.
	namingRights = unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | unix.LANDLOCK_ACCESS_FS_MAKE_SYM
	folderRights = fileRights | namingRights | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK |
		unix.LANDLOCK_ACCESS_FS_REFER | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE
)

// kernelHoldsSockets reports whether the command may connect to Unix sockets by itself.
func (s *spec) kernelHoldsSockets() bool {
	return s.AllSockets || handledBy(landlockVersion(), s).Handled_access_fs&unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX != 0
}

func handledBy(version int, s *spec) (handled unix.LandlockRulesetAttr) {
	// Any rule about files forbids mounting, which a nested sandbox needs.
	if version >= landlockFiles && !s.Nested {
		handled.Handled_access_fs = folderRights
		if version < landlockTruncate {
			handled.Handled_access_fs &^= unix.LANDLOCK_ACCESS_FS_TRUNCATE
		}
		if version >= landlockSockets && !s.AllSockets {
			handled.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX
		}
	}
	if version >= landlockScopes {
		handled.Scoped = unix.LANDLOCK_SCOPE_SIGNAL
	}
	return handled
}

// applyLandlock closes what a read-only mount leaves open: named pipes, Unix sockets, and files reopened through /proc.
func applyLandlock(handled unix.LandlockRulesetAttr, s *spec) error {
	if handled == (unix.LandlockRulesetAttr{}) {
		return nil
	}
	ruleset, _, failure := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	if failure != 0 {
		return failure
	}
	defer unix.Close(int(ruleset))
	allow := func(descriptor int, rights uint64) error {
		if s.GuardsNames {
			rights &^= namingRights // so a call that the broker lets through can create nothing, even if it has been changed since
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: rights & handled.Handled_access_fs, Parent_fd: int32(descriptor)}
		if rule.Allowed_access == 0 {
			return nil
		}
		return asError(unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0))
	}
	var err error
	allowPath := func(name string, rights uint64) {
		descriptor, openErr := unix.Open(name, unix.O_PATH|unix.O_CLOEXEC, 0)
		if openErr == nil {
			openErr = errors.Join(allow(descriptor, rights), unix.Close(descriptor))
		}
		if openErr != nil {
			err = &os.PathError{Op: "allow", Path: name, Err: openErr}
		}
	}
	allowPath("/dev", folderRights)
	allowPath("/proc", fileRights)
	for _, mount := range s.Mounts {
		switch {
		case mount.Access != plan.Private && !mount.Access.TakesChanges():
		case mount.IsDir:
			allowPath(mount.Path, folderRights)
		default:
			allowPath(mount.Path, fileRights)
		}
	}
	for _, socket := range s.Sockets {
		allowPath(socket, unix.LANDLOCK_ACCESS_FS_RESOLVE_UNIX)
	}
	// So that /dev/stdout can be opened. A pipe takes no rule, and needs none.
	for stream := range 3 {
		if flags, err := unix.FcntlInt(uintptr(stream), unix.F_GETFL, 0); err == nil && flags&unix.O_ACCMODE != unix.O_RDONLY {
			_ = allow(stream, fileRights)
		}
	}
	if err != nil {
		return err
	}
	return asError(unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0))
}

func asError(_, _ uintptr, failure unix.Errno) error {
	if failure != 0 {
		return failure
	}
	return nil
}
