package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/effect"
)

// startError is a command that the sandbox was ready for, and that did not start.
type startError struct {
	program string
	cause   error
	status  int
}

func (e *startError) Error() string {
	return effect.Printable(fmt.Sprintf("cannot run %s: %v", e.program, e.cause))
}

func startProgram(args []string, attributes *syscall.ProcAttr) (pid int, err error) {
	program := args[0]
	if !strings.Contains(program, "/") {
		_ = os.Setenv("PATH", searchPath(attributes.Env))
		if program, err = exec.LookPath(program); errors.Is(err, exec.ErrNotFound) {
			return 0, &startError{args[0], errors.New("it is not on PATH in the sandbox"), statusNotFound}
		}
	}
	// Until the exec, this thread holds its processor and cannot be stopped. The broker must run meanwhile, and a collection would stop it.
	runtime.GOMAXPROCS(max(2, runtime.GOMAXPROCS(0)))
	stopCollecting()
	defer startCollecting()
	if pid, err = syscall.ForkExec(program, args, attributes); errors.Is(err, unix.ENOEXEC) {
		// As execvp does for a script without a #! line.
		pid, err = syscall.ForkExec("/bin/sh", append([]string{"sh", program}, args[1:]...), attributes)
	}
	switch {
	case err == nil:
		return pid, nil
	case errors.Is(err, fs.ErrNotExist):
		return 0, &startError{args[0], err, statusNotFound}
	}
	return 0, &startError{args[0], err, statusCannotRun}
}

func startCollecting() { debug.SetGCPercent(100) }

// stopCollecting returns once no collection is under way. SetGCPercent alone returns before one has visited
// every processor, for which ReadMemStats waits. Another may have been about to begin, hence the rounds.
func stopCollecting() {
	if debug.SetGCPercent(-1) < 0 {
		return // as the process was started, unless a program that has the library has changed that
	}
	var stats runtime.MemStats
	for range 3 {
		runtime.Gosched()
		debug.SetGCPercent(-1)
		runtime.ReadMemStats(&stats)
	}
}

func searchPath(env []string) string {
	for _, variable := range env {
		if folders, ok := strings.CutPrefix(variable, "PATH="); ok {
			return folders
		}
	}
	return "/usr/local/bin:/usr/bin:/bin"
}
