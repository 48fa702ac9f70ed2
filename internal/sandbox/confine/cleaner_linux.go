package confine

import (
	"errors"
	"fmt"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// cleaner is a process that outlives a supervisor which is killed, to remove its placeholders.
type cleaner struct {
	pid    int
	orders channel
}

const (
	ownProgram = "/proc/self/exe"
	closedFile = ^uintptr(0)
)

func startCleaner() (*cleaner, error) {
	ours, theirs, err := newChannel()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	// In a session of its own, it is spared when the terminal closes or the whole group is killed.
	pid, err := syscall.ForkExec(ownProgram, []string{"wicket", cleanerArgument}, &syscall.ProcAttr{
		Dir: "/", Files: []uintptr{closedFile, closedFile, closedFile, theirs.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the cleaner: %w", err), ours.Close())
	}
	return &cleaner{pid: pid, orders: ours}, nil
}

// dismiss ends a cleaner that has nothing left to do.
func (c *cleaner) dismiss() {
	_ = unix.Kill(c.pid, unix.SIGKILL)
	waitFor(c.pid)
	_ = c.orders.Close()
}

func waitFor(pid int) (status unix.WaitStatus) {
	for {
		if _, err := unix.Wait4(pid, &status, 0, nil); !errors.Is(err, unix.EINTR) {
			return status
		}
	}
}

// awaitProcess returns when the process behind a pidfd has ended. A sandbox's first process ends last.
func awaitProcess(process int) {
	for process != noFile {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(process), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			return
		}
	}
}

func runCleaner(orders channel) {
	var placeholders []placeholder
	sandbox := noFile
	for order, err := orders.receive(); err == nil; order, err = orders.receive() {
		if order.topic == awaitExit {
			sandbox = order.file
		} else if order.readValue(&placeholders) != nil {
			return
		}
	}
	awaitProcess(sandbox)
	for _, p := range slices.Backward(placeholders) {
		_ = unix.Unlink(p.Draft) // there is rarely one
		p.sweep()
	}
}
