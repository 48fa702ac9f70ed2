package confine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// Session is a sandbox that runs one job after another, or many at once.
type Session struct {
	supervisor *supervisor
	end        context.CancelFunc
	ended      chan struct{}
	retiring   sync.Once
	// toldEmpty holds the hidden files of which a job has been told.
	toldEmpty sync.Map
}

// StartSession returns once the sandbox takes jobs. Report gets what belongs to no running job.
func StartSession(setup Setup, report func(Notice)) (*Session, error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer null.Close()
	ctx, end := context.WithCancel(context.Background())
	s := &Session{end: end, ended: make(chan struct{})}
	s.supervisor = newSupervisor(Command{Streams: [3]*os.File{null, null, null}, Report: report, Prepare: func() (Setup, error) { return setup, nil }})
	var failure error
	go func() {
		defer close(s.ended)
		defer end()
		if _, failure = s.supervisor.run(ctx); failure != nil && ctx.Err() == nil && isClosed(s.supervisor.ready) {
			report(Notice{Text: effect.Printable(failure.Error())})
		}
	}()
	select {
	case <-s.supervisor.ready:
		go s.freePorts(ctx)
		return s, nil
	case <-s.ended:
		return nil, cmp.Or(failure, errEndedEarly)
	}
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

// HasEnded reports whether the sandbox is gone, with all that ran in it.
func (s *Session) HasEnded() bool { return isClosed(s.ended) }

// Close ends all that runs in the sandbox, and waits for that.
func (s *Session) Close() {
	s.end()
	<-s.ended
}

// Retire ends the sandbox once nothing runs in it. If that is now, it waits for the end.
func (s *Session) Retire() {
	s.retiring.Do(func() {
		_ = s.supervisor.first.control.say(retire, "") // it may have ended
		select {
		case <-s.supervisor.isBusy:
		case <-s.ended:
		}
	})
}

// Follow takes the hosts and the rules for programs from another plan. The mounts stay as they are.
func (s *Session) Follow(p *plan.Plan) {
	old := s.supervisor.monitor.Load()
	old.gateway.SetPolicy(old.networkOf(p))
	s.supervisor.monitor.Store(old.newMonitor(p, old.report))
}

// Ports returns those on which the machine reaches a server inside, and frees the others.
func (s *Session) Ports() []uint16 {
	listening := sync.OnceValue(func() map[uint16]bool { return listeningPorts(strconv.Itoa(s.supervisor.first.pid)) })
	return s.supervisor.monitor.Load().gateway.Unpublish(func(port uint16) bool { return listening()[port] })
}

// freePorts polls, since nothing tells when a server closes its port.
func (s *Session) freePorts(ctx context.Context) {
	for ticks := time.Tick(time.Second); ; {
		select {
		case <-ticks:
			s.Ports()
		case <-ctx.Done():
			return
		}
	}
}

// errNotStarted means that the sandbox had ended before it got the job.
var errNotStarted = errors.New("the sandbox ended before the command started")

// RunningJob is a job that the sandbox has been given.
type RunningJob struct {
	session *Session
	channel channel
	monitor *monitor
}

// Start hands a job to the sandbox. The files can be closed afterwards.
func (s *Session) Start(job Job, files JobFiles, report func(Notice)) (*RunningJob, error) {
	ours, theirs, err := newChannel()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	err = s.supervisor.first.control.send(message{topic: startJob, file: int(theirs.Fd())})
	for _, file := range files {
		if file == nil {
			err = errors.Join(err, ours.say(jobFile, ""))
		} else {
			err = errors.Join(err, use(file, func(descriptor int) error { return ours.send(message{topic: jobFile, file: descriptor}) }))
		}
	}
	if err = errors.Join(err, ours.sendValue(jobSpec, job)); err != nil {
		return nil, errors.Join(errNotStarted, err, ours.Close())
	}
	whole := s.supervisor.monitor.Load()
	whole.gateway.ReportAgain()
	own := whole.newMonitor(whole.plan, report)
	own.command = job.Command
	whole.connecting.Store(own) // for a resolver that asks without connecting
	return &RunningJob{session: s, channel: ours, monitor: own}, nil
}

// Stop ends all of the job's processes.
func (j *RunningJob) Stop() { j.channel.hangUp() }

// Wait returns the status of the job's first process. What that has started in the background goes on.
func (j *RunningJob) Wait() (int, error) {
	defer j.channel.Close()
	for {
		switch received, err := j.channel.receive(); {
		case errors.Is(err, io.EOF):
			return 0, errEndedEarly
		case err != nil:
			return 0, err
		case received.topic == asking:
			go received.answerWith(j.monitor.answer)
		case received.topic == warning:
			j.monitor.report(Notice{Text: effect.Printable(received.text)})
		case received.topic == jobEnded:
			return strconv.Atoi(received.text)
		}
	}
}

// Finish reports what waited for the job's end, and returns its status for the caller. Complaints are the lines
// of its output that sound like a refusal. They name the hidden files that it missed.
func (j *RunningJob) Finish(status int, dir string, complaints []string) int {
	j.monitor.noteHiddenArguments(question{Dir: dir, Argv: append([]string{""}, complaints...)})
	// A command that got an empty file in place of a hidden one may succeed, so the first is told anyway.
	return j.monitor.finish(status, func(n Notice) bool {
		_, wasTold := j.session.toldEmpty.LoadOrStore(n.Subject, true)
		return len(complaints) > 0 || n.Refused == Reading && !wasTold
	})
}
