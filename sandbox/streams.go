package sandbox

import (
	"errors"
	"io"
	"os"
	"reflect"

	"github.com/wicket/wicket/internal/base/system"
)

// streams turns a command's readers and writers into the files that a process needs.
type streams struct {
	files [3]*os.File
	// opened holds the files that were made for the command.
	opened []*os.File
	// copies has the result of each copy to a writer.
	copies []chan error
}

func openStreams(command Command) (*streams, error) {
	s := &streams{}
	var inputErr, outputErr, errorErr error
	s.files[0], inputErr = s.input(command.Stdin)
	s.files[1], outputErr = s.output(command.Stdout)
	s.files[2] = s.files[1]
	if command.Stderr == nil || !reflect.ValueOf(command.Stderr).Comparable() || command.Stderr != command.Stdout {
		s.files[2], errorErr = s.output(command.Stderr)
	}
	return s, errors.Join(inputErr, outputErr, errorErr)
}

func (s *streams) keep(file *os.File, err error) (*os.File, error) {
	if err == nil {
		s.opened = append(s.opened, file)
	}
	return file, err
}

func (s *streams) input(source io.Reader) (*os.File, error) {
	switch source := source.(type) {
	case nil:
		return s.keep(os.Open(os.DevNull))
	case *os.File:
		return source, nil
	}
	return s.keep(system.PipeFrom(source))
}

func (s *streams) output(sink io.Writer) (*os.File, error) {
	switch sink := sink.(type) {
	case nil:
		return s.keep(os.OpenFile(os.DevNull, os.O_WRONLY, 0))
	case *os.File:
		return sink, nil
	}
	ours, theirs, err := os.Pipe()
	if err == nil {
		copied := make(chan error, 1)
		s.copies = append(s.copies, copied)
		go func() {
			_, err := io.Copy(sink, ours)
			copied <- errors.Join(err, ours.Close())
		}()
	}
	return s.keep(theirs, err)
}

// finish returns when all output is written. Every process that held the other ends is gone by then.
func (s *streams) finish() (err error) {
	for _, file := range s.opened {
		_ = file.Close() // a pipe has nothing to flush
	}
	for _, copied := range s.copies {
		err = errors.Join(err, <-copied)
	}
	return err
}
