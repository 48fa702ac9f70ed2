package confine

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/plan"
)

// notification is struct seccomp_notif: a system call that waits for the broker.
type notification struct {
	id        uint64
	thread    uint32
	_         uint32
	number    int32
	_         uint32
	_         uint64
	arguments [6]uint64
}

// response is struct seccomp_notif_resp.
type response struct {
	id      uint64
	value   int64
	failure int32
	flags   uint32
}

// newFile is struct seccomp_notif_addfd.
type newFile struct {
	id                  uint64
	_, source, _, flags uint32
}

// call is a system call with its caller.
type call struct {
	notification
	caller caller
}

// proceed lets the kernel make the call. Another thread can have changed the arguments since they were read,
// so it is only for calls that the mounts and Landlock hold by themselves.
var proceed = response{flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}

// done answers for a call that the broker has made, or refused.
func done(err error) response {
	if err == nil {
		return response{}
	}
	failure, isErrno := errors.AsType[unix.Errno](err)
	if !isErrno {
		failure = unix.EPERM
	}
	return response{failure: -int32(failure)}
}

// broker answers the system calls that the filter shows it. It makes some itself, in the sandbox's namespaces and
// with the command's own rights, from arguments that it has read once.
type broker struct {
	*mounter
	supervisor channel
	listener   int
	// jobs is nil outside a session.
	jobs *jobs
	idle atomic.Int32
	// The mounter's lock guards reserved and removed, which lists the parts of worktrees that are gone.
	reserved     []reservedPath
	removed      []string
	hasRemovable bool
	// lastRefused keeps a search through PATH from repeating its message.
	lastRefused atomic.Uint32
	// connectsItself is set where the kernel cannot tell the command's sockets from others.
	connectsItself bool

	mutex      sync.Mutex
	ownSockets map[fileID]int
	wanted     map[wantedBy]wanted
}

func newBroker(mounts *mounter, supervisor channel) *broker {
	b := &broker{mounter: mounts, supervisor: supervisor, ownSockets: map[fileID]int{}, wanted: map[wantedBy]wanted{}}
	b.connectsItself = b.HasBroker && !b.kernelHoldsSockets()
	for _, e := range b.Mounts {
		if e.Missing {
			b.reserve(e.Path)
		}
		b.hasRemovable = b.hasRemovable || e.Exception == plan.Removable && b.GuardsNames && b.Mounts.Around(e) == plan.Writable
	}
	return b
}

func (b *broker) start(listener int) {
	b.listener = listener
	// From Linux 6.6 this hands the processor straight over, which makes each call several times as fast.
	_ = unix.IoctlSetInt(listener, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	b.addWorker()
}

func (b *broker) control(request uintptr, argument unsafe.Pointer) (int, error) {
	for {
		result, _, failure := unix.Syscall(unix.SYS_IOCTL, uintptr(b.listener), request, uintptr(argument))
		if failure != unix.EINTR {
			return int(result), asError(0, 0, failure)
		}
	}
}

// addWorker starts a thread that answers calls. One always waits, since a call such as connect can take long.
func (b *broker) addWorker() {
	const maxIdle = 4
	b.idle.Add(1)
	onThreadThatEnds(func() {
		// It needs a umask of its own, and may do no more than the command does but read that one's memory.
		if err := errors.Join(unix.Unshare(unix.CLONE_FS), keepCapabilities(1<<unix.CAP_SYS_PTRACE)); err != nil {
			_ = b.supervisor.say(failed, "starting the sandbox's broker: "+err.Error())
			os.Exit(statusCannotRun)
		}
		for {
			c := new(call)
			// It fails if the caller was killed meanwhile.
			if _, err := b.control(unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&c.notification)); err != nil && b.hasNoCallers() {
				return
			} else if err != nil {
				continue
			}
			if b.idle.Add(-1) == 0 {
				b.addWorker()
			}
			b.answer(c)
			if b.idle.Add(1) > maxIdle {
				b.idle.Add(-1)
				return
			}
		}
	})
}

// hasNoCallers reports whether no process is left under the filter.
func (b *broker) hasNoCallers() bool {
	state := []unix.PollFd{{Fd: int32(b.listener)}}
	_, err := unix.Poll(state, 0)
	return err == nil && state[0].Revents&unix.POLLHUP != 0
}

func (b *broker) answer(c *call) {
	reply := done(unix.EPERM)
	defer func() {
		if problem := recover(); problem != nil {
			_ = b.supervisor.say(warning, fmt.Sprint("internal error, please report it: ", problem))
		}
		reply.id = c.id
		_, _ = b.control(unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // the caller may have been killed
	}()
	c.caller = caller{thread: int(c.thread), hasProc: b.hasOwnProc, job: b.jobs.channelOf(int(c.thread))}
	switch c.number {
	case unix.SYS_EXECVE, unix.SYS_EXECVEAT:
		reply = b.exec(c)
	case unix.SYS_KILL:
		reply = signalOwnGroup(c)
	case unix.SYS_CONNECT:
		reply = b.connect(c)
	case unix.SYS_LISTEN:
		reply = b.listen(c)
	case unix.SYS_SOCKET:
		b.ask(c.caller, question{Act: makesDatagramSocket})
		reply = done(unix.EAFNOSUPPORT)
	case unix.SYS_SOCKETPAIR:
		reply = b.pairOfPackets(c)
	default:
		reply = b.changeFile(c)
	}
}

// handOver gives the caller an open file, and closes it here. That comes before the caller goes on, since a
// program cannot be started while another process has it open for writing.
func (b *broker) handOver(c *call, file int, closesOnExec bool) (theirs int, err error) {
	defer unix.Close(file)
	request := newFile{id: c.id, source: uint32(file)}
	if closesOnExec {
		request.flags = unix.O_CLOEXEC
	}
	return b.control(unix.SECCOMP_IOCTL_NOTIF_ADDFD, unsafe.Pointer(&request))
}

// privileged runs a function with the first process's capabilities, which a worker's thread has dropped.
func privileged(run func() error) error {
	result := make(chan error)
	go func() { result <- run() }()
	return <-result
}

// reportReads tells the supervisor which hidden files the command has opened.
func (b *broker) reportReads(to caller) {
	for name := range b.reads.take() {
		b.ask(to, question{Act: readsHidden, Path: name})
	}
}
