package journal

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/wicket/wicket/internal/base/system"
)

// A writer holds the lock for microseconds, so one that keeps it for lockTries pauses is stuck or stopped.
const (
	lockTries = 50
	lockPause = time.Millisecond
)

var (
	errMoved = errors.New("the file keeps being rotated")
	errStuck = errors.New("the file is full, and another process keeps it locked")
)

// Append adds a record to the log, masked and bounded. It creates the folder and the file for their owner alone.
func Append(stateDir string, record Record) error {
	if record.ID == "" {
		record.ID = NewID()
	}
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	record.Release, record.Host, record.User = system.Version(), system.HostName(), system.UserName()
	line, err := storedLine(record)
	if err != nil {
		return err
	}
	return writer{stateDir: stateDir, rotateBytes: rotateBytes, keptFiles: keptFiles}.append(line)
}

// CheckAppend returns what would keep Append from writing to the present file. It adds nothing to it.
func CheckAppend(stateDir string) error {
	path := Path(stateDir)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file, err := openForAppend(path)
	if err == nil {
		defer file.close()
		_, err = file.checkedSize()
	}
	if err != nil {
		return &fs.PathError{Op: "append to", Path: path, Err: err}
	}
	return nil
}

type writer struct {
	stateDir    string
	rotateBytes int64
	keptFiles   int
}

func (w writer) append(text []byte) error {
	const maxReopens = 16
	path, err := Path(w.stateDir), errMoved
	for range maxReopens {
		if err = w.appendOnce(path, text); !errors.Is(err, errMoved) {
			break
		}
	}
	if err != nil {
		return &fs.PathError{Op: "append to", Path: path, Err: err}
	}
	return nil
}

func (w writer) appendOnce(path string, text []byte) error {
	file, err := openForAppend(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(w.stateDir, 0o700); err == nil {
			file, err = openForAppend(path)
		}
	}
	if err != nil {
		return err
	}
	defer file.close()

	isLocked := lock(file)
	size, err := file.checkedSize()
	if err != nil {
		return err
	}
	// Only a full file is ever renamed, so one with room is still the current one.
	switch {
	case size < w.rotateBytes:
	case !file.isAt(path):
		return errMoved
	case isLocked:
		if err := rotate(w.stateDir, w.keptFiles); err != nil {
			return err
		}
		return errMoved
	case size >= 2*w.rotateBytes:
		return errStuck
	}
	// A writer that was killed, or that filled the disk, leaves a line open. Without the lock, one may do so at any time.
	if !isLocked || size > 0 && file.byteAt(size-1) != '\n' {
		text = append([]byte{'\n'}, text...)
	}
	return file.write(text)
}

// lock gives up rather than hold up a tool call. An append is whole without the lock; rotating is what needs it.
func lock(file appendFile) bool {
	for range lockTries {
		if file.tryLock() {
			return true
		}
		time.Sleep(lockPause)
	}
	return false
}
