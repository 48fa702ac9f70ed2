package settings

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/wicket/wicket/internal/base/disk"
)

const maxFileSize = 4 << 20

var (
	errTooLarge   = errors.New("the file is over the limit of 4 MiB")
	errNotRegular = errors.New("it is not a regular file")
)

// openRegular opens a regular file or the null device. Opening a pipe would wait for a writer.
func openRegular(path string) (file *os.File, size int64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		if null, err := os.Stat(os.DevNull); err != nil || !os.SameFile(info, null) {
			return nil, 0, errNotRegular
		}
	}
	file, err = disk.Open(path)
	return file, info.Size(), err
}

// readFile reads a regular file of at most maxFileSize.
func readFile(path string) ([]byte, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > maxFileSize {
		return nil, errTooLarge
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, maxFileSize+1)); err != nil {
		return nil, err
	}
	if content.Len() > maxFileSize {
		return nil, errTooLarge
	}
	return content.Bytes(), nil
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// unreadable describes a file that could not be read, without repeating its path.
func unreadable(path string, err error) Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return problemAt(path, 0, "cannot be read: "+err.Error())
}
