package session

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/confine"
)

// connectStreams gives a job pipes for the wrapper's streams. Those are the client's own files, which the job could
// not reopen as /dev/stderr, and must not be able to change.
func connectStreams(streams [3]*os.File, files confine.JobFiles) (outputs []*output, err error) {
	if files[0], err = connectInput(streams[0]); err != nil {
		return nil, err
	}
	first, _ := streams[1].Stat()
	second, _ := streams[2].Stat()
	for number := 1; number < len(streams); number++ {
		if number == 2 && os.SameFile(first, second) {
			files[2] = files[1] // which keeps their order
			break
		}
		o := &output{flushed: make(chan []string, 1), ended: make(chan struct{})}
		if o.pipe, files[number], err = pipeForJob(1); err != nil {
			return nil, err
		}
		if o.sink, err = duplicate(streams[number]); err != nil {
			return nil, errors.Join(err, o.pipe.Close())
		}
		outputs = append(outputs, o)
		go o.copy()
	}
	return outputs, nil
}

// pipeForJob returns a pipe whose end with this index is the job's. Only ours never blocks.
func pipeForJob(theirEnd int) (ours, theirs *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe", err)
	}
	_ = unix.SetNonblock(ends[1-theirEnd], true) // it is open
	return os.NewFile(uintptr(ends[1-theirEnd]), "pipe"), os.NewFile(uintptr(ends[theirEnd]), "pipe"), nil
}

func duplicate(file *os.File) (*os.File, error) {
	descriptor, err := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("dup", err)
	}
	return os.NewFile(uintptr(descriptor), "stream"), nil
}

// connectInput passes a pipe or a socket on as it is, and reads any other file for the job.
func connectInput(stream *os.File) (*os.File, error) {
	source, err := duplicate(stream)
	if err != nil {
		return nil, err
	}
	if info, err := source.Stat(); err == nil && (info.Mode()&(os.ModeNamedPipe|os.ModeSocket) != 0 || isNull(info)) {
		return source, nil
	}
	ours, theirs, err := pipeForJob(0)
	go func() {
		if err == nil {
			_, _ = io.Copy(ours, source) // a job need not read all its input
		}
		_, _ = ours.Close(), source.Close()
	}()
	return theirs, err
}

// isNull matters since programs such as rg search their input if it is a pipe, even an empty one.
func isNull(info os.FileInfo) bool {
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(info, null)
}

// output copies one stream of a job, also after the job has ended, for as long as something in the background writes to it.
type output struct {
	pipe, sink *os.File
	complaints []string
	flushed    chan []string
	ended      chan struct{}
}

// complaintWords are how programs report the errors that a sandbox causes.
var complaintWords = []string{"ermission denied", "EACCES", "ead-only file system", "EROFS", "onnection refused", "ECONNREFUSED"}

func (o *output) copy() {
	defer close(o.ended)
	defer o.pipe.Close()
	defer o.sink.Close()
	buffer := make([]byte, 32<<10)
	for {
		size, err := o.pipe.Read(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			_ = o.pipe.SetReadDeadline(time.Time{})
			err = o.write(readReady(o.pipe))
			_ = o.pipe.SetReadDeadline(time.Time{})
			o.flushed <- slices.Clone(o.complaints)
		} else if size > 0 {
			err = o.write(buffer[:size])
		}
		if err != nil {
			return
		}
	}
}

func (o *output) write(text []byte) error {
	const maxComplaints, maxLineBytes = 20, 1000
	for _, word := range complaintWords {
		if at := bytes.Index(text, []byte(word)); at >= 0 && len(o.complaints) < maxComplaints {
			start := bytes.LastIndexByte(text[:at], '\n') + 1
			line, _, _ := bytes.Cut(text[start:], []byte{'\n'})
			o.complaints = append(o.complaints, string(line[:min(len(line), maxLineBytes)]))
		}
	}
	_, err := o.sink.Write(text)
	return err
}

// flush returns once all that the job has written so far is passed on, with the lines that sound like a refusal.
func (o *output) flush() []string {
	_ = o.pipe.SetReadDeadline(time.Now()) // it may have ended
	select {
	case complaints := <-o.flushed:
		return complaints
	case <-o.ended:
		return o.complaints
	}
}

// unreadBytes returns how many bytes a pipe holds.
func unreadBytes(pipe *os.File) (size int) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(descriptor uintptr) { size, _ = unix.IoctlGetInt(int(descriptor), unix.TIOCINQ) })
	}
	return size
}
