package hooks

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/base/system"
)

const (
	// maxOutputBytes limits an answer, which may hold a whole rewritten input.
	maxOutputBytes = object.MaxBytes
	maxStderrBytes = 64 << 10
	// grace is how long a command's output may stay open after it has exited.
	grace = 500 * time.Millisecond
)

var (
	errTooLong  = errors.New("its answer is longer than the limit of 64 MiB")
	errHeldOpen = errors.New("a process that it left behind holds its output open, so its answer may be incomplete; " +
		"start that process with >/dev/null 2>&1")
)

// process is a running command.
type process struct {
	command        *exec.Cmd
	stdout, stderr *capture
	// fed is closed once the input is written, or cannot be.
	fed    chan struct{}
	killed bool
}

// ending is how a command ended.
type ending struct {
	// state is nil if the command could not be waited for, and err then says why.
	state          *os.ProcessState
	err            error
	stdout, stderr []byte
	// killed is set if the context ended first, and overflowed if stdout is only the start of the output.
	killed, overflowed bool
	// heldOpen is set if a process that the command left behind could still write to its output.
	heldOpen bool
}

func start(command *exec.Cmd, input []byte, keepsOutput bool) (*process, error) {
	p := &process{command: command, fed: make(chan struct{})}
	system.Detach(command)
	kill := command.Cancel
	command.Cancel = func() error {
		p.killed = true
		return kill()
	}
	if keepsOutput {
		for _, stream := range []struct {
			capture **capture
			writer  *io.Writer
			limit   int
		}{{&p.stdout, &command.Stdout, maxOutputBytes}, {&p.stderr, &command.Stderr, maxStderrBytes}} {
			reader, writer, err := os.Pipe()
			if err != nil {
				return nil, err
			}
			// With the last writer closed the capture ends, also when the command does not start.
			defer writer.Close()
			*stream.capture, *stream.writer = newCapture(reader, stream.limit), writer
		}
	}
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		defer close(p.fed)
		_, _ = stdin.Write(input) // a hook need not read its input
		_ = stdin.Close()
	}()
	return p, nil
}

// awaitInput gives a command that nobody waits for the time to get its input before the program exits.
func (p *process) awaitInput() {
	select {
	case <-p.fed:
	case <-time.After(grace):
	}
}

func (p *process) wait() ending {
	err := p.command.Wait()
	end := ending{state: p.command.ProcessState, killed: p.killed}
	if end.state == nil || p.stdout == nil {
		end.err = err
		return end
	}
	deadline, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	var stdoutOpen, stderrOpen bool
	end.stdout, end.overflowed, stdoutOpen = p.stdout.finish(deadline.Done())
	end.stderr, _, stderrOpen = p.stderr.finish(deadline.Done())
	end.heldOpen = stdoutOpen || stderrOpen
	return end
}

// capture keeps the start of a stream and drains the rest, so that the writer is never blocked.
type capture struct {
	ended chan struct{}

	mutex sync.Mutex
	// room is how much more is kept.
	room       int
	kept       []byte
	overflowed bool
}

func newCapture(pipe *os.File, limit int) *capture {
	c := &capture{ended: make(chan struct{}), room: limit}
	go func() {
		defer close(c.ended)
		defer pipe.Close()
		_, _ = io.Copy(c, pipe) // it ends when every writer has gone
	}()
	return c
}

func (c *capture) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	taken := min(len(data), c.room)
	c.kept, c.room, c.overflowed = append(c.kept, data[:taken]...), c.room-taken, c.overflowed || taken < len(data)
	// What does not begin like an answer is only ever shown in part.
	if len(c.kept) > maxStderrBytes && c.room > 0 {
		if start := trimmed(c.kept[:maxStderrBytes]); len(start) > 0 && start[0] != '{' {
			c.room = 0
		}
	}
	return len(data), nil
}

// finish returns what was written until the stream ended or the deadline came. Whatever follows is thrown away.
func (c *capture) finish(deadline <-chan struct{}) (kept []byte, overflowed, isOpen bool) {
	select {
	case <-c.ended:
	case <-deadline:
	}
	select {
	case <-c.ended:
	default:
		isOpen = true
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	kept, c.kept, c.room = c.kept, nil, 0
	return kept, c.overflowed, isOpen
}
