package session

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/sandbox/confine"
)

// maxTickets bounds those that were never used, as when the person said no.
const maxTickets = 1000

type keptOrder struct {
	Order
	left  time.Time
	label string
}

type server struct {
	owner     Owner
	sandboxes *sandboxes
	log       func(command string, notice confine.Notice)

	mutex  sync.Mutex
	orders map[string]keptOrder
	// tickets lists the newest, whether they have been used or not.
	tickets []string
	// unclaimed holds what was stopped in the background, for the next command to tell.
	unclaimed []confine.Notice
}

// Serve returns when the client has ended, and with it all in the sandbox. It closes the standard error once it listens.
func Serve(owner Owner, log func(command string, notice confine.Notice)) error {
	client, err := unix.PidfdOpen(owner.Process, 0)
	if err != nil {
		return os.NewSyscallError("finding the client's process", err)
	}
	listener, err := net.ListenUnix("unix", address(owner.server()))
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil // another hook was first
	} else if err != nil {
		return err
	}
	s := &server{owner: owner, log: log, orders: map[string]keptOrder{}}
	if s.sandboxes, err = newSandboxes(owner, s.keepUnclaimed); err != nil {
		return err
	}
	defer s.sandboxes.close()
	if err := unix.Dup3(unix.Stdout, unix.Stderr, 0); err != nil {
		return err
	}
	// A client that is gone must not end the server as it writes a command's output.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go s.accept(listener)
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(client), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			return errors.Join(err, listener.Close())
		}
	}
}

func (s *server) accept(listener *net.UnixListener) {
	for {
		conn, err := listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil {
			time.Sleep(50 * time.Millisecond) // out of descriptors, most likely
			continue
		}
		if w, err := newWire(conn); err == nil {
			go s.talk(w)
		}
	}
}

func (s *server) talk(w *wire) {
	defer w.Close()
	streams, err := w.receiveStreams()
	defer func() {
		for _, stream := range streams {
			_ = stream.Close() // the job has its own
		}
	}()
	for err == nil {
		var r request
		if w.in.Decode(&r) != nil {
			return
		}
		var answer reply
		switch {
		case r.Entry != nil && len(streams) == 3:
			answer, err = s.enter(w, *r.Entry, [3]*os.File(streams))
		case r.Order != nil:
			s.sandboxes.prepare(r.Order.ReliesOnMounts)
			answer.Ticket = s.keep(*r.Order)
		default:
			err = s.sandboxes.ensure()
		}
		if unsupported, ok := errors.AsType[UnsupportedError](err); ok {
			answer.Unsupported = &unsupported
		} else if err != nil {
			answer.Error = err.Error()
		}
		if json.NewEncoder(w).Encode(answer) != nil || r.Entry != nil {
			return
		}
	}
}

func (s *server) keep(order Order) string {
	kept := keptOrder{Order: order, left: time.Now(), label: Label(order.Command)}
	ticket := s.owner.server() + "-" + strings.ToLower(rand.Text()[:16])
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.orders[ticket], s.tickets = kept, append(s.tickets, ticket)
	if len(s.tickets) > maxTickets {
		delete(s.orders, s.tickets[0])
		s.tickets = s.tickets[1:]
	}
	return ticket
}

// take uses a ticket up. The label must be the command's, since a person may have approved what it shows.
func (s *server) take(ticket, label string) (keptOrder, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	order, found := s.orders[ticket]
	delete(s.orders, ticket)
	if !found || label != order.label {
		return keptOrder{}, errors.New("this command was not judged, or has run already; run the command itself, and never the wrapper")
	}
	return order, nil
}

func (s *server) keepUnclaimed(notice confine.Notice) {
	const maxKept = 20
	s.log("", notice)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.unclaimed) < maxKept {
		s.unclaimed = append(s.unclaimed, notice)
	}
}

func (s *server) takeUnclaimed() (notices []confine.Notice) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	notices, s.unclaimed = s.unclaimed, nil
	return notices
}
