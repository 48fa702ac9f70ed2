//go:build unix

package system

import (
	"os/exec"
	"syscall"
)

// Detach prepares a command that was made with a context, so that it has no terminal, and ends with all that it starts.
func Detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
