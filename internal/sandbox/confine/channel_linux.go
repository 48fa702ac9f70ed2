package confine

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sys/unix"
)

// topic says what a message is.
type topic byte

// From the supervisor.
const (
	// sendSpec carries a file with the spec.
	sendSpec topic = iota + 1
	// startCommand says that the network is served.
	startCommand
	// passSignal carries a signal's number.
	passSignal
	// makeSocket carries an address family and a type. The answer has the same topic, and the socket.
	makeSocket
	// tellThread carries a thread's number and a line for its standard error. The answer has the same topic.
	tellThread
	// startJob carries a channel. On that go jobFile with each of its files and then jobSpec, and back comes jobEnded with the status.
	startJob
	jobSpec
	jobFile
	jobEnded
	// retire ends a session's sandbox once no process is left. If that is not now, the answer has the same topic.
	retire
	// removeLater gives the cleaner the placeholders, and awaitExit the process that must be gone first.
	removeLater
	awaitExit
)

// From the sandbox's first process.
const (
	// started carries a pidfd of the sender.
	started topic = iota + 32
	confined
	// takesJobs says that a session's sandbox is ready.
	takesJobs
	stopped
	// emptied says that the command and all that it started have ended, and that no placeholder will be made again.
	emptied
	warning
	// asking carries a socket with a question, which takes the answer.
	asking
	// failed ends the run. lacksNamespaces does too, where the machine is at fault.
	failed
	lacksNamespaces
)

const (
	maxMessageBytes = 16 << 10
	noFile          = -1
)

type message struct {
	topic topic
	text  string
	// file is an open file that comes with the message, or noFile.
	file int
}

// channel is one end of a socket pair that keeps messages apart.
type channel struct{ *os.File }

func newChannel() (ours, theirs channel, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return channel{}, channel{}, os.NewSyscallError("socketpair", err)
	}
	return channelAt(pair[0]), channelAt(pair[1]), nil
}

func channelAt(descriptor int) channel { return channel{os.NewFile(uintptr(descriptor), "channel")} }

// use runs a system call on a file that another goroutine may close, and repeats it if a signal interrupts it.
func use(file *os.File, call func(descriptor int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var callErr error
	err = raw.Control(func(descriptor uintptr) {
		for callErr = unix.EINTR; errors.Is(callErr, unix.EINTR); {
			callErr = call(int(descriptor))
		}
	})
	return errors.Join(err, callErr)
}

func (c channel) send(m message) error {
	var rights []byte
	if m.file != noFile {
		rights = unix.UnixRights(m.file)
	}
	data := append([]byte{byte(m.topic)}, m.text[:min(len(m.text), maxMessageBytes-1)]...)
	return use(c.File, func(descriptor int) error { return unix.Sendmsg(descriptor, data, rights, nil, unix.MSG_NOSIGNAL) })
}

// exactJSON keeps no content apart from an empty one, and writes strings as bytes, since a path or an argument need not be UTF-8.
func exactJSON() json.Options {
	return json.JoinOptions(json.FormatNilSliceAsNull(true), json.OmitZeroStructFields(true),
		json.WithMarshalers(json.MarshalToFunc(func(out *jsontext.Encoder, text string) error { return json.MarshalEncode(out, []byte(text)) })),
		json.WithUnmarshalers(json.UnmarshalFromFunc(func(in *jsontext.Decoder, text *string) error {
			var data []byte
			err := json.UnmarshalDecode(in, &data)
			*text = string(data)
			return err
		})))
}

// sendValue sends a value of any size, as a file.
func (c channel) sendValue(topic topic, value any) error {
	data, err := json.Marshal(value, exactJSON())
	if err != nil {
		return err
	}
	file, err := memoryFile(data)
	if err != nil {
		return err
	}
	defer file.Close()
	return c.send(message{topic: topic, file: int(file.Fd())})
}

// readValue reads what sendValue sent.
func (m message) readValue(value any) error {
	file := os.NewFile(uintptr(m.file), "message")
	defer file.Close()
	return json.UnmarshalRead(file, value, exactJSON())
}

func (c channel) say(topic topic, text string) error { return c.send(message{topic, text, noFile}) }

// hangUp wakes both ends with io.EOF.
func (c channel) hangUp() {
	_ = use(c.File, func(descriptor int) error { return unix.Shutdown(descriptor, unix.SHUT_RDWR) }) // it may be closed
}

// messageBuffers keeps them off the stack, which each goroutine would have to enlarge and clear.
var messageBuffers = sync.Pool{New: func() any { return new([maxMessageBytes]byte) }}

// receive returns io.EOF once the other end is closed.
func (c channel) receive() (message, error) {
	data := messageBuffers.Get().(*[maxMessageBytes]byte)
	defer messageBuffers.Put(data)
	var size, rightsSize int
	rights := make([]byte, unix.CmsgSpace(4))
	err := use(c.File, func(descriptor int) (err error) {
		size, rightsSize, _, _, err = unix.Recvmsg(descriptor, data[:], rights, unix.MSG_CMSG_CLOEXEC)
		// The reset only says that the other end left something unread. What it sent is still there.
		if errors.Is(err, unix.ECONNRESET) {
			return unix.EINTR
		}
		return err
	})
	if err != nil {
		return message{}, err
	}
	if size == 0 {
		return message{}, io.EOF
	}
	m := message{topic: topic(data[0]), text: string(data[1:size]), file: noFile}
	if headers, _ := unix.ParseSocketControlMessage(rights[:rightsSize]); len(headers) > 0 {
		if files, _ := unix.ParseUnixRights(&headers[0]); len(files) > 0 {
			m.file = files[0]
		}
	}
	return m, nil
}

// memoryFile returns a file that holds content, to be read from its start.
func memoryFile(content []byte) (*os.File, error) {
	descriptor, err := unix.MemfdCreate("wicket", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	file := os.NewFile(uintptr(descriptor), "memory")
	if _, err := file.WriteAt(content, 0); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
