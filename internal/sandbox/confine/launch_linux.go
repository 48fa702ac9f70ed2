package confine

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// child is the sandbox's first process, with the channels to it.
type child struct {
	pid              int
	control, sockets channel
	// err is set if there is no process.
	err error
}

// launch starts the first process with the streams and the far ends of new channels. It must be called on a locked thread.
func launch(streams [3]*os.File) *child {
	control, theirControl, controlErr := newChannel()
	defer theirControl.Close()
	sockets, theirSockets, socketsErr := newChannel()
	defer theirSockets.Close()
	c := &child{control: control, sockets: sockets, err: errors.Join(controlErr, socketsErr)}
	if c.err == nil {
		// They wait until it is ready for them.
		defer restoreSignalMask(setSignalMask(passedSignals[:]...))
		if c.pid, c.err = launchInNamespaces([]uintptr{streams[0].Fd(), streams[1].Fd(), streams[2].Fd(), theirControl.Fd(), theirSockets.Fd()}); c.err != nil {
			c.err = unavailableError{c.err}
		}
	}
	if c.err != nil {
		_, _ = control.Close(), sockets.Close()
	}
	return c
}

// end waits for the process, which exits when it finds the channel closed. Only the first call does anything.
func (c *child) end() (status unix.WaitStatus) {
	if c.err == nil {
		c.control.hangUp()
		status, c.err = waitFor(c.pid), os.ErrProcessDone
		_, _ = c.control.Close(), c.sockets.Close()
	}
	return status
}

// launchInNamespaces starts this program as the first process of new namespaces. The files are its streams and channels.
func launchInNamespaces(files []uintptr) (pid int, err error) {
	return syscall.ForkExec(ownProgram, []string{"wicket", firstProcessArgument}, &syscall.ProcAttr{
		// It collects no garbage until its command has started: see startProgram.
		Files: files, Env: []string{"GOGC=off", userVariable + "=" + strconv.Itoa(os.Geteuid()), groupVariable + "=" + strconv.Itoa(os.Getegid())},
		Sys: &syscall.SysProcAttr{
			// To map the user from outside, Go would copy this process. Sharing its memory until the exec is much faster.
			Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_VM | unix.CLONE_VFORK,
			// An overlay works with the rights of the process that mounted it. The last two are the broker's.
			AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_SYS_PTRACE, unix.CAP_NET_ADMIN},
			Pdeathsig:   unix.SIGKILL,
		},
	})
}

// The variables that tell the first process who it is outside.
const (
	userVariable  = "WICKET_USER"
	groupVariable = "WICKET_GROUP"
)

// mapSelf gives the first process its own user and group in the new namespace.
func mapSelf() error {
	user, group := os.Getenv(userVariable), os.Getenv(groupVariable)
	for _, file := range [...][2]string{{"uid_map", user + " " + user + " 1"}, {"setgroups", "deny"}, {"gid_map", group + " " + group + " 1"}} {
		if err := writeAt(unix.AT_FDCWD, "/proc/self/"+file[0], []byte(file[1]), 0); err != nil {
			return fmt.Errorf("%w: %s: %w", errNoNamespaces, file[0], err)
		}
	}
	return nil
}

// namespaceAdvice guesses from the kernel's settings why user namespaces are refused.
func namespaceAdvice(cause error) string {
	for _, known := range [...]struct{ setting, value, advice string }{
		{"kernel/apparmor_restrict_unprivileged_userns", "1", "AppArmor grants user namespaces program by program; 'wicket doctor' shows the profile that wicket needs"},
		{"kernel/unprivileged_userns_clone", "0", "run 'sudo sysctl kernel.unprivileged_userns_clone=1'"},
		{"user/max_user_namespaces", "0", "run 'sudo sysctl user.max_user_namespaces=15000'"},
	} {
		if kernelSetting(known.setting) == known.value {
			return known.advice
		}
	}
	if errors.Is(cause, unix.ENOSPC) {
		return "raise the limits in /proc/sys/user"
	}
	if strings.Contains(cause.Error(), unix.ENOSYS.Error()) {
		return "it needs Linux 5.12 or later"
	}
	return "in a container, allow user namespaces (Docker: --security-opt seccomp=unconfined --security-opt apparmor=unconfined); " +
		"in another wicket run, start that one with --nested, as an ordinary user"
}
