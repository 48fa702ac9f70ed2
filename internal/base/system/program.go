package system

import (
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Getenv returns the value that a program with this environment would see, or "".
func Getenv(environ []string, name string) string {
	for _, variable := range slices.Backward(environ) {
		if key, value, _ := strings.Cut(variable, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// MaxOutputBytes is how much an Output keeps.
const MaxOutputBytes = 64 << 10

// Output keeps the start of what a program writes, and never blocks it.
type Output struct {
	Kept []byte
	// OnOverflow, if set, is called for each write that does not fit.
	OnOverflow func()
}

func (o *Output) Write(data []byte) (int, error) {
	room := MaxOutputBytes - len(o.Kept)
	if len(data) > room && o.OnOverflow != nil {
		o.OnOverflow()
	}
	o.Kept = append(o.Kept, data[:min(len(data), room)]...)
	return len(data), nil
}

// PipeFrom returns a pipe that a program can read source from. Nothing waits for the copy, since a program need not read all its input.
func PipeFrom(source io.Reader) (*os.File, error) {
	theirs, ours, err := os.Pipe()
	if err == nil {
		go func() {
			_, _ = io.Copy(ours, source)
			_ = ours.Close()
		}()
	}
	return theirs, err
}
