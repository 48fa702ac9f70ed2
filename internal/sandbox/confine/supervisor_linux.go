package confine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/sandbox/egress"
	"github.com/wicket/wicket/internal/sandbox/newhost"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// unavailableError is a machine that grants no sandbox. Nothing has run.
type unavailableError struct{ error }

func (e unavailableError) Unwrap() error { return e.error }

// errEndedEarly is a first process that ended without saying that the command had. Its status is not the command's.
var errEndedEarly = errors.New("the sandbox ended unexpectedly")

// supervisor is the side of a run that stays outside.
type supervisor struct {
	plan    *plan.Plan
	command Command
	spec    *spec
	hosts   *newhost.Requests
	// monitor answers what no job of a session does.
	monitor atomic.Pointer[monitor]
	caches  caches
	// endCaches does its work once, and returns what the person should know.
	endCaches func() []string
	cleaner   *cleaner
	reserved  reservation
	signals   caughtSignals
	// fatal holds the first signal that was passed on and would end a command.
	fatal chan unix.Signal

	// ready is closed when a session's sandbox takes jobs, and isBusy gets a value if it cannot retire at once.
	ready, isBusy chan struct{}

	first *child
	// closers end what serves the sandbox.
	closers []func() error
}

// Run runs a command under a plan, and returns its status as a shell would. When it returns, no process of the command is left.
// With an error, the command either never started or was ended. It never runs outside the sandbox.
func Run(ctx context.Context, command Command) (status int, err error) {
	return newSupervisor(command).run(ctx)
}

func newSupervisor(command Command) *supervisor {
	return &supervisor{command: command, fatal: make(chan unix.Signal, 1), ready: make(chan struct{}), isBusy: make(chan struct{}, 1)}
}

func (s *supervisor) run(ctx context.Context) (status int, err error) {
	command := s.command
	switch {
	case Supported() != nil:
		return 0, Supported()
	case !isInitialised:
		return 0, errors.New("sandbox.Init must be the first call in main")
	}
	// The kernel kills the sandbox when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	prepared := make(chan error)
	go func() { prepared <- s.prepare() }()
	s.first = launch(command.Streams)
	err = <-prepared
	s.endCaches = sync.OnceValue(s.caches.end)
	defer func() {
		for _, note := range s.endCaches() {
			command.Report(Notice{Text: effect.Printable(note)})
		}
	}()
	defer s.tidyUp()
	defer s.first.end()
	if err == nil {
		err = s.reserve()
	}
	if err != nil {
		return 0, err
	}
	if command.StandsIn {
		s.signals = catchSignals()
		defer s.signals.stop()
		defer reclaimTerminal()
	}
	status, err = s.supervise(ctx)
	if errors.As(err, new(unavailableError)) {
		return 0, unsupportedError(fmt.Sprintf("no sandbox can be made here, so nothing was run (%v); %s", err, namespaceAdvice(err)))
	}
	return s.monitor.Load().finish(status, func(Notice) bool { return false }), err
}

func (s *supervisor) prepare() error {
	setup, err := s.command.Prepare()
	if err != nil {
		return err
	}
	s.plan, s.hosts = setup.Plan, setup.Hosts
	s.monitor.Store(newSharedState().newMonitor(s.plan, s.command.Report))
	setup.Layers = append(setup.Layers, s.caches.begin(s.plan)...)
	s.spec, err = newSpec(setup, KernelFeatures())
	return err
}

// reserve makes the placeholders, where the sandbox needs any.
func (s *supervisor) reserve() (err error) {
	if s.reserved.placeholders = placeholdersFor(s.spec); len(s.reserved.placeholders) == 0 {
		return nil
	}
	if s.cleaner, err = startCleaner(); err != nil {
		return err
	}
	if err := s.cleaner.orders.sendValue(removeLater, &s.reserved.placeholders); err != nil {
		return err
	}
	return s.reserved.reserve(s.spec)
}

// supervise serves the first process until the whole sandbox has ended.
func (s *supervisor) supervise(ctx context.Context) (int, error) {
	if s.first.err != nil {
		return 0, s.first.err
	}
	// The spec goes before any signal.
	specErr := s.first.control.sendValue(sendSpec, s.spec)
	done, sandbox := make(chan struct{}), noFile
	go s.relaySignals(ctx, s.first.control, done)
	err := s.handleMessages(&sandbox, specErr)
	interruption := s.interruption(err)
	close(done)
	if ctx.Err() != nil {
		_ = unix.Kill(s.first.pid, unix.SIGKILL) // one that is stuck would not notice the hang-up
	}
	ended := s.first.end()
	awaitProcess(sandbox)
	if sandbox != noFile {
		_ = unix.Close(sandbox)
	}
	s.stopServing()
	switch {
	case ctx.Err() != nil:
		return 0, context.Cause(ctx)
	case ended.Signaled() && sandbox != noFile:
		return 128 + int(ended.Signal()), nil
	case interruption != 0:
		return 128 + int(interruption), nil
	case err != nil:
		return 0, err
	}
	return ended.ExitStatus(), nil
}

// interruption returns the signal that ends a run whose start has failed, or 0. A signal to the group kills a first process
// that is not catching yet. That is no fault to report.
func (s *supervisor) interruption(err error) unix.Signal {
	if errors.Is(err, errEndedEarly) && s.command.StandsIn {
		select {
		case number := <-s.fatal:
			return number
		case <-time.After(10 * sameMoment):
		}
	}
	if errors.As(err, new(unavailableError)) && len(s.fatal) > 0 {
		return <-s.fatal
	}
	return 0
}

func (s *supervisor) relaySignals(ctx context.Context, control channel, done <-chan struct{}) {
	for {
		select {
		case caught := <-s.signals.caught:
			number := caught.(unix.Signal)
			if number != unix.SIGTSTP && number != unix.SIGCONT {
				select {
				case s.fatal <- number:
				default:
				}
			}
			_ = control.say(passSignal, string([]byte{byte(number)})) // the sandbox may have ended
		case <-ctx.Done():
			control.hangUp()
			return
		case <-done:
			return
		}
	}
}

// handleMessages deals with the first process until that ends or fails. It sets sandbox to a pidfd of that process.
// A failure outside, to send or to serve, is usually the result of one that the first process is about to report.
func (s *supervisor) handleMessages(sandbox *int, outsideErr error) error {
	for isEmptied := false; ; {
		received, err := s.first.control.receive()
		switch {
		case err != nil && *sandbox == noFile:
			return unavailableError{errEndedEarly}
		case err != nil && !isEmptied:
			return errors.Join(errEndedEarly, outsideErr)
		case err != nil:
			return outsideErr
		case received.topic == started:
			*sandbox = received.file
			if s.cleaner != nil {
				_ = s.cleaner.orders.send(message{topic: awaitExit, file: received.file}) // without it, it does not wait
			}
			if outsideErr = errors.Join(outsideErr, s.serve()); outsideErr == nil {
				outsideErr = s.letStart()
			}
		case received.topic == confined && outsideErr != nil:
			if errors.Is(outsideErr, io.EOF) || errors.Is(outsideErr, unix.EPIPE) {
				return errors.Join(errEndedEarly, outsideErr)
			}
			return outsideErr
		case received.topic == asking:
			go received.answerWith(s.monitor.Load().answer)
		case received.topic == takesJobs:
			close(s.ready)
		case received.topic == retire:
			s.isBusy <- struct{}{}
		case received.topic == emptied:
			isEmptied = true
			go s.endCaches() // while the first process exits
			s.tidyUp()
		case received.topic == stopped && s.command.StandsIn:
			stopWithCommand()
		case received.topic == warning:
			s.command.Report(Notice{Text: effect.Printable(received.text)})
		case received.topic == lacksNamespaces:
			return unavailableError{errors.New(received.text)}
		case received.topic == failed:
			return errors.New(received.text)
		}
	}
}

// letStart lets the command start once it is confined.
func (s *supervisor) letStart() error {
	if s.command.StandsIn {
		<-s.signals.isCatching
	}
	return s.first.control.say(startCommand, "")
}

// tidyUp is for when no process of the command is left. Only the first call does anything.
func (s *supervisor) tidyUp() {
	var serving sync.WaitGroup
	serving.Go(s.stopServing)
	if s.cleaner != nil {
		s.reserved.release()
		s.cleaner.dismiss()
		s.cleaner = nil
	}
	serving.Wait()
}

func (s *supervisor) stopServing() {
	for _, closeOne := range slices.Backward(s.closers) {
		_ = closeOne() // nothing that they hold is kept
	}
	s.closers = nil
}

// serve gives the sandbox its network, and its way to the stored state.
func (s *supervisor) serve() (err error) {
	network := &innerNetwork{requests: s.first.sockets}
	if err := network.raiseLoopback(); err != nil {
		return fmt.Errorf("starting the sandbox's network: %w", err)
	}
	shared := s.monitor.Load().sharedState
	if s.hosts != nil {
		shared.approvals = approvals{Requests: s.hosts, sharedState: shared, network: network}
	}
	if shared.gateway, err = egress.Start(shared.networkOf(s.plan), network, shared.reportConnection); err != nil {
		return err
	}
	s.closers = append(s.closers, shared.gateway.Close)
	if s.plan.IsSession {
		return nil // the hook is outside
	}
	listener, err := network.Listen(netip.MustParseAddrPort(system.StateAddress))
	if err != nil {
		return err
	}
	s.closers = append(s.closers, listener.Close)
	isThrowaway := slices.ContainsFunc(s.plan.Entries, func(e plan.Entry) bool { return e.Access == plan.Throwaway })
	saved := checkpoint.Sandbox{Project: s.plan.Places.Project, Home: s.plan.Places.Home, IsThrowaway: isThrowaway}
	go checkpoint.ServeState(listener, s.plan.Places.State, s.plan.GrantTTL, saved)
	return nil
}
