package confine

import (
	"errors"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// killGrace is how long a job that is stopped has to clean up.
const killGrace = 2 * time.Second

// jobs is the first process's side of a session's commands. Each leads a session of its own, by which its processes are known.
type jobs struct {
	// requests go to the restricted thread.
	requests chan *job
	// byLeader holds the running jobs, and starting the one whose leader has no number yet.
	byLeader sync.Map
	starting atomic.Pointer[job]

	// mutex is held while a job is started, so that its end cannot be seen first.
	mutex     sync.Mutex
	changed   *sync.Cond
	isRetired bool
}

type job struct {
	Job
	supervisor channel
	files      []uintptr
	leader     int
	hasExeced  atomic.Bool
	started    chan error
	ended      chan int
}

func newJobs() *jobs {
	j := &jobs{requests: make(chan *job)}
	j.changed = sync.NewCond(&j.mutex)
	// A number that is printed inside may be given to kill outside, where a low one would be in use.
	if limit, _ := strconv.Atoi(kernelSetting("kernel/pid_max")); limit > 1 {
		_ = os.WriteFile("/proc/sys/kernel/ns_last_pid", strconv.AppendInt(nil, int64(limit/2+rand.IntN(limit/4+1)), 10), 0) // the kernel may lack it
	}
	return j
}

func (j *jobs) find(thread int) *job {
	leader, _ := unix.Getsid(thread) // no job has the leader 0
	// The one that is starting is noted by its leader before it ceases to be that.
	starting := j.starting.Load()
	if found, ok := j.byLeader.Load(leader); ok {
		return found.(*job)
	}
	if leader == thread {
		return starting
	}
	return nil
}

func (j *jobs) channelOf(thread int) channel {
	if j == nil {
		return channel{}
	}
	if found := j.find(thread); found != nil {
		return found.supervisor
	}
	return channel{}
}

// isStarting reports whether an exec is the one by which a job starts.
func (j *jobs) isStarting(thread int) bool {
	if j == nil {
		return false
	}
	found := j.find(thread)
	parent, _ := caller{thread: thread, hasProc: true}.status("PPid", 10)
	return found != nil && parent == 1 && !found.hasExeced.Swap(true)
}

// start starts each job from the calling thread, which is the restricted one.
func (j *jobs) start() {
	for next := range j.requests {
		j.mutex.Lock()
		j.starting.Store(next)
		var err error
		if next.leader, err = startProgram(next.Args, &syscall.ProcAttr{Dir: next.Dir, Env: next.Env, Files: next.files, Sys: &syscall.SysProcAttr{Setsid: true}}); err == nil {
			j.byLeader.Store(next.leader, next)
		}
		j.starting.Store(nil)
		j.changed.Broadcast()
		j.mutex.Unlock()
		next.started <- err
	}
}

// serve runs the job that comes over a channel. If the other end hangs up first, it ends all of the job's processes.
func (j *jobs) serve(supervisor channel, b *broker) {
	defer supervisor.Close()
	next := &job{supervisor: supervisor, started: make(chan error), ended: make(chan int, 1)}
	err := next.receive()
	if err == nil {
		j.requests <- next
		err = <-next.started
	}
	for _, file := range next.files {
		_ = unix.Close(int(file)) // some stand for none
	}
	if err != nil {
		_, _ = supervisor.say(warning, err.Error()+" in "+next.Dir), supervisor.say(jobEnded, strconv.Itoa(statusCannotRun))
		return
	}
	hungUp := make(chan struct{})
	go func() {
		_, _ = supervisor.receive()
		close(hungUp)
	}()
	select {
	case status := <-next.ended:
		b.reportReads(caller{job: supervisor})
		b.reportLeft(caller{job: supervisor})
		_ = supervisor.say(jobEnded, strconv.Itoa(status)) // nobody may wait for it
		supervisor.hangUp()
	case <-hungUp:
		signalSession(next.leader, unix.SIGTERM)
		time.Sleep(killGrace)
		signalSession(next.leader, unix.SIGKILL)
	}
}

func (next *job) receive() error {
	for {
		switch received, err := next.supervisor.receive(); {
		case err != nil:
			return err
		case received.topic == jobSpec:
			return received.readValue(&next.Job)
		default:
			next.files = append(next.files, uintptr(received.file))
		}
	}
}

func signalSession(leader int, signal unix.Signal) {
	eachProcess(func(process int) {
		if session, err := unix.Getsid(process); err == nil && session == leader {
			_ = unix.Kill(process, signal) // it may have ended
		}
	})
}

// eachProcess visits the sandbox's processes, but for the first.
func eachProcess(visit func(process int)) {
	entries, _ := os.ReadDir("/proc") // it is the sandbox's own
	for _, entry := range entries {
		if process, _ := strconv.Atoi(entry.Name()); process > 1 {
			visit(process)
		}
	}
}

// reap returns when the sandbox is retired and no process is left.
func (j *jobs) reap() {
	for {
		var status unix.WaitStatus
		process, err := unix.Wait4(-1, &status, 0, nil)
		j.mutex.Lock()
		if ended, ok := j.byLeader.LoadAndDelete(process); ok {
			ended.(*job).ended <- shellStatus(status)
		}
		for errors.Is(err, unix.ECHILD) && isEmpty() {
			if j.isRetired {
				return // still locked, so that no job starts
			}
			j.changed.Wait()
		}
		j.mutex.Unlock()
	}
}

func isEmpty() bool {
	return errors.Is(unix.Waitid(unix.P_ALL, 0, new(unix.Siginfo), unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil), unix.ECHILD)
}

func (j *jobs) retire(control channel) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.isRetired = true
	if !isEmpty() {
		_ = control.say(retire, "") // the supervisor may be gone
	}
	j.changed.Broadcast()
}
