//go:build unix

package prompt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

type terminal struct{ *os.File }

func openTerminal() (terminal, error) {
	file, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return terminal{}, fmt.Errorf("there is no terminal: %w", err)
	}
	return terminal{file}, nil
}

// ask returns a line that was begun after the question appeared. The end of the input is an error.
func (t terminal) ask(ctx context.Context, question string) (string, error) {
	if err := t.dropTypedAhead(); err != nil {
		return "", err
	}
	if _, err := t.WriteString(question); err != nil {
		return "", err
	}
	var line strings.Builder
	for !strings.ContainsAny(line.String(), "\r\n") {
		text, err := t.read(100 * time.Millisecond)
		if err = errors.Join(err, ctx.Err()); err != nil {
			_, _ = t.WriteString("\nThe question is withdrawn.\n") // the terminal may be gone
			return "", err
		}
		line.WriteString(text)
	}
	return strings.TrimSpace(line.String()), nil
}

// dropTypedAhead reads in raw mode, where an unfinished line can be read too.
func (t terminal) dropTypedAhead() error {
	before, err := term.MakeRaw(int(t.Fd()))
	if err != nil {
		return err
	}
	for text := "?"; text != "" && err == nil; {
		text, err = t.read(0)
	}
	return errors.Join(err, term.Restore(int(t.Fd()), before))
}

// read returns "" if nothing comes in time. It uses select, since macOS cannot poll a terminal.
func (t terminal) read(timeout time.Duration) (string, error) {
	var ready unix.FdSet
	descriptor, limit := int(t.Fd()), unix.NsecToTimeval(timeout.Nanoseconds())
	ready.Set(descriptor)
	count, err := unix.Select(descriptor+1, &ready, nil, nil, &limit)
	if count <= 0 && (err == nil || errors.Is(err, unix.EINTR)) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	var buffer [4096]byte
	count, err = t.Read(buffer[:])
	return string(buffer[:count]), err
}
