package confine

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// The arguments by which a copy of the program learns its part.
const (
	firstProcessArgument = "--wicket-sandbox"
	cleanerArgument      = "--wicket-sandbox-cleaner"
)

// The files that such a copy gets after its three streams.
const (
	controlFile = 3
	socketsFile = 4
)

// The statuses of a command that did not run, as in a shell.
const (
	statusCannotRun = 126
	statusNotFound  = 127
)

var isInitialised bool

// Init must come first in main. In the copies of the program that a sandbox starts, it does their work and exits.
func Init() {
	isInitialised = true
	switch {
	case len(os.Args) != 2:
	case os.Args[1] == firstProcessArgument && os.Getpid() == 1:
		// The kernel ends every other process of the sandbox with this one.
		os.Exit(runFirstProcess(channelAt(controlFile)))
	case os.Args[1] == cleanerArgument:
		runCleaner(channelAt(controlFile))
		os.Exit(0)
	}
}

// firstProcess is process 1 of the sandbox.
type firstProcess struct {
	*spec
	control channel
	signals *signalFilter
	// mayStart is closed when the supervisor is ready.
	mayStart chan struct{}
	mounts   *mounter
	broker   *broker
	input    reopenedStreams
	jobs     *jobs
}

func runFirstProcess(control channel) (status int) {
	first := &firstProcess{spec: &spec{}, control: control, mayStart: make(chan struct{})}
	command, err := first.start()
	var unstartable *startError
	switch {
	case err == nil && first.IsSession:
		defer first.empty()
		first.jobs.reap()
		return 0
	case err == nil:
		defer first.empty()
		return first.wait(command)
	case errors.As(err, &unstartable):
		_ = control.say(warning, unstartable.Error())
		first.empty()
		return unstartable.status
	case errors.Is(err, errNoNamespaces):
		_ = control.say(lacksNamespaces, err.Error())
	default:
		_ = control.say(failed, err.Error())
	}
	return statusCannotRun
}

func (f *firstProcess) start() (command int, err error) {
	if err := mapSelf(); err != nil {
		return 0, err
	}
	// Then the command cannot trace this process, or reach its files through /proc.
	if err := errors.Join(closeFilesOnExec(), unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)); err != nil {
		return 0, err
	}
	go serveSockets(channelAt(socketsFile))
	if err := f.receiveSpec(); err != nil {
		return 0, err
	}
	f.signals = newSignalFilter()
	if f.IsSession {
		f.jobs = newJobs()
	}
	go f.followSupervisor()
	// The command's thread is made while the mounts are.
	isMounted, done := make(chan struct{}), make(chan struct{})
	onThreadThatEnds(func() {
		<-isMounted
		command, err = f.startRestricted()
		startsJobs := err == nil && f.IsSession
		close(done)
		if startsJobs {
			f.jobs.start()
		}
	})
	if f.mounts, err = buildMounts(f.spec, &f.input); err != nil {
		return 0, err
	}
	f.broker = newBroker(f.mounts, f.control)
	f.broker.jobs = f.jobs
	if f.IsSession {
		// What has a closed prefix is found as if it had just appeared.
		if err := f.mounts.repair(); err != nil {
			return 0, err
		}
	}
	go func() { f.abort(f.mounts.watch()) }()
	close(isMounted)
	<-done
	return command, err
}

// closeFilesOnExec keeps the command from inheriting a file that leads out of the sandbox.
func closeFilesOnExec() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if descriptor, _ := strconv.Atoi(entry.Name()); descriptor >= controlFile {
			unix.CloseOnExec(descriptor)
		}
	}
	return err
}

func (f *firstProcess) receiveSpec() error {
	self, err := unix.PidfdOpen(1, 0)
	if err != nil {
		return fmt.Errorf("the sandbox needs Linux 5.12 or later: %w", os.NewSyscallError("pidfd_open", err))
	}
	if err := errors.Join(f.control.send(message{topic: started, file: self}), unix.Close(self)); err != nil {
		return err
	}
	received, err := f.control.receive()
	if err != nil {
		return err
	}
	return received.readValue(f.spec)
}

// followSupervisor follows the supervisor, and ends the sandbox when that is gone.
func (f *firstProcess) followSupervisor() {
	for {
		switch received, err := f.control.receive(); {
		case err != nil:
			os.Exit(128 + int(unix.SIGKILL))
		case received.topic == startCommand:
			close(f.mayStart)
		case received.topic == passSignal:
			f.signals.pass(unix.Signal(received.text[0]))
		case received.topic == startJob:
			go f.jobs.serve(channelAt(received.file), f.broker)
		case received.topic == retire:
			f.jobs.retire(f.control)
		}
	}
}

func (f *firstProcess) abort(err error) {
	_ = f.control.say(failed, err.Error())
	os.Exit(statusCannotRun)
}

// startRestricted puts the restrictions on the calling thread, and starts the command from it.
func (f *firstProcess) startRestricted() (int, error) {
	listener, err := restrictThread(f.spec, func(text string) { _ = f.control.say(warning, text) })
	if err != nil {
		return 0, err
	}
	if err := f.control.say(confined, ""); err != nil {
		return 0, err
	}
	if listener != noFile {
		f.broker.start(listener)
	}
	if err := os.Chdir(f.Dir); err != nil {
		return 0, fmt.Errorf("the working directory: %w", err)
	}
	<-f.mayStart
	<-f.signals.isCatching
	if f.IsSession {
		startCollecting()
		return 0, f.control.say(takesJobs, "")
	}
	return startProgram(f.Args, &syscall.ProcAttr{Env: f.Env, Files: []uintptr{0, 1, 2}})
}

// wait reaps every orphan until the command ends, and returns its status as a shell would.
func (f *firstProcess) wait(command int) int {
	f.signals.deliverTo(command)
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WUNTRACED, nil); {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			f.abort(os.NewSyscallError("wait4", err))
		case pid != command:
		case !status.Stopped():
			return shellStatus(status)
		case status.StopSignal() == unix.SIGTSTP || status.StopSignal() == unix.SIGSTOP:
			// The terminal sends its other stop signals to the supervisor as well.
			_ = f.control.say(stopped, "")
		}
	}
}

func shellStatus(status unix.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// empty ends the other processes, as the kernel would after this one, so that the supervisor can tidy up while this one exits.
func (f *firstProcess) empty() {
	_ = unix.Kill(-1, unix.SIGKILL) // there may be none
	for {
		if _, err := unix.Wait4(-1, nil, unix.WALL, nil); errors.Is(err, unix.ECHILD) {
			break
		}
	}
	f.input.passOffsetsBack()
	f.broker.reportReads(caller{})
	f.broker.reportLeft(caller{})
	if lost := f.mounts.lostCaches(); lost != "" {
		_ = f.control.say(warning, lost)
	}
	f.mounts.lock.Lock() // for good
	_ = f.control.say(emptied, "")
}
