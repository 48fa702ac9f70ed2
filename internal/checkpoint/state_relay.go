package checkpoint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/checkpoint/snapshot"
	"github.com/wicket/wicket/internal/policy/decide"
)

const (
	// exchangeTimeout bounds one exchange, so that neither side can hold the other up.
	exchangeTimeout = 10 * time.Second
	// maxMessageBytes leaves room for the largest payload and what is said about it.
	maxMessageBytes = 2 * object.MaxBytes
	maxExchanges    = 8
)

type act string

const (
	askAway  act = "away"
	goAway   act = "go-away"
	spend    act = "spend"
	hold     act = "hold"
	noteTool act = "note-tool"
	log      act = "log"
	saveTree act = "snapshot"
)

// message is one act, with the fields that it needs.
type message struct {
	Act           act
	Request       approval.Request
	Attempt       approval.Attempt
	TTL           time.Duration
	Record        journal.Record
	Root, Command string
}

type reply struct {
	Yes     bool
	Since   time.Time
	Unsaved []decide.Unsaved
	Error   string
}

// remote is the store behind a supervisor.
type remote struct{ address string }

func (r remote) exchange(sent message) (answer reply, err error) {
	conn, err := net.Dial("tcp", r.address)
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	if err := errors.Join(conn.SetDeadline(time.Now().Add(exchangeTimeout)), json.NewEncoder(conn).Encode(sent)); err != nil {
		return reply{}, err
	}
	if err = json.NewDecoder(conn).Decode(&answer); err == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer, err
}

// Away counts a failure as away mode being on, since that refuses more.
func (r remote) Away() (bool, time.Time) {
	answer, err := r.exchange(message{Act: askAway})
	return answer.Yes || err != nil, answer.Since
}

func (r remote) GoAway(time.Time) error {
	_, err := r.exchange(message{Act: goAway})
	return err
}

func (r remote) Spend(call approval.Call, attempt approval.Attempt, ttl time.Duration, _ time.Time) bool {
	answer, err := r.exchange(message{Act: spend, Request: approval.Request{Call: call}, Attempt: attempt, TTL: ttl})
	return answer.Yes && err == nil
}

func (r remote) Hold(request approval.Request) error {
	_, err := r.exchange(message{Act: hold, Request: request})
	return err
}

func (r remote) NoteTool(name string, _ time.Time) error {
	_, err := r.exchange(message{Act: noteTool, Request: approval.Request{Call: approval.Call{Tool: name}}})
	return err
}

func (r remote) Log(record journal.Record) error {
	_, err := r.exchange(message{Act: log, Record: record})
	return err
}

func (r remote) Snapshot(ctx context.Context, request snapshot.Request) ([]decide.Unsaved, error) {
	if ctx.Err() != nil {
		return nil, errors.New("there was no time to copy it")
	}
	answer, err := r.exchange(message{Act: saveTree, Root: request.Root, Command: request.Command})
	return answer.Unsaved, err
}

// ServeState answers a sandbox from the store in folder, until the listener is closed. No grant lasts longer than ttl.
func ServeState(listener net.Listener, folder string, ttl time.Duration, sandbox Sandbox) {
	store, slots := OpenState(folder), make(chan struct{}, maxExchanges)
	take, release := sandbox.snapshotter(store)
	defer release()
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		slots <- struct{}{}
		go func() {
			defer func() { <-slots }()
			defer conn.Close()
			var received message
			if conn.SetDeadline(time.Now().Add(exchangeTimeout)) == nil && json.NewDecoder(io.LimitReader(conn, maxMessageBytes)).Decode(&received) == nil {
				_ = json.NewEncoder(conn).Encode(received.perform(store, ttl, take)) // the other side fails closed
			}
		}()
	}
}

// perform trusts nothing in the message: the agent can send one as well as the hook can.
// The clock is the supervisor's, and whatever is stored is marked as coming from a sandbox.
func (m message) perform(store State, ttl time.Duration, take takeSnapshot) (answer reply) {
	now := time.Now()
	m.Request.Time, m.Request.Call.Sandboxed = now, true
	m.Request.TTLSeconds = min(m.Request.TTLSeconds, int(ttl/time.Second))
	var err error
	switch m.Act {
	case askAway:
		answer.Yes, answer.Since = store.Away()
	case goAway:
		err = store.GoAway(now)
	case spend:
		answer.Yes = store.Spend(m.Request.Call, m.Attempt, min(m.TTL, ttl), now)
	case hold:
		err = store.Hold(m.Request)
	case noteTool:
		err = store.NoteTool(m.Request.Call.Tool, now)
	case log:
		m.Record.ID, m.Record.Time, m.Record.Sandboxed = "", now, true
		err = store.Log(m.Record)
	case saveTree:
		answer.Unsaved, err = take(m.Root, m.Command)
	default:
		err = errors.New("the sandbox's supervisor does not know this request")
	}
	if err != nil {
		answer.Error = err.Error()
	}
	return answer
}

// Sandbox says which work tree a sandboxed hook may have its supervisor take snapshots of.
type Sandbox struct {
	Project, Home string
	// IsThrowaway is set if the real files cannot change, and so need none.
	IsThrowaway bool
}

type takeSnapshot func(root, command string) ([]decide.Unsaved, error)

// snapshotter opens the project's work tree before anything inside can have moved it. The sandbox names only a folder in that,
// and learns only what was left out.
func (s Sandbox) snapshotter(state State) (take takeSnapshot, release func()) {
	project := disk.Real(disk.OS{}, disk.Slash(s.Project))
	within, err := os.OpenRoot(cmp.Or(git.FindWorkTree(disk.OS{}, project).Root, project))
	take = func(root, command string) ([]decide.Unsaved, error) {
		if err != nil || s.IsThrowaway {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), snapshotTime)
		defer cancel()
		return state.Snapshot(ctx, snapshot.Request{Root: root, Home: disk.Slash(s.Home), Command: command, Within: within})
	}
	return take, func() {
		if err == nil {
			_ = within.Close()
		}
	}
}
