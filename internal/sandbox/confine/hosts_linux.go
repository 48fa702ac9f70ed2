package confine

import (
	"encoding/binary"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/sandbox/egress"
	"github.com/wicket/wicket/internal/sandbox/newhost"
)

// resolverPort is where a program connects before it looks up a name.
const resolverPort = 53

// connector is the program that made the last connection. What the gateway refuses next is taken to be for that one.
type connector struct {
	thread int
	argv   []string
	// told keeps the two lookups of a name from giving two lines.
	told atomic.Pointer[string]
}

// connectionBy describes a connection or a lookup.
func connectionBy(c caller, kind act, address string) question {
	const maxBytes = 16 << 10
	line, _ := os.ReadFile(c.file("cmdline")) // without it, only the whole command is shown
	text := strings.TrimRight(string(line[:min(len(line), maxBytes)]), "\x00")
	return question{Act: kind, Address: address, Thread: c.thread, Argv: strings.Split(text, "\x00")}
}

func (m *monitor) noteConnector(q question) {
	m.connecting.Store(m)
	m.connector.Store(&connector{thread: q.Thread, argv: q.Argv})
}

// approvals adds to a gateway's requests who made them.
type approvals struct {
	*newhost.Requests
	sharedState *sharedState
	network     *innerNetwork
}

func (a approvals) Request(host string) (id string, isFull bool) {
	m := a.sharedState.connecting.Load()
	by := m.connector.Load()
	if by == nil || by.argv[0] == "" {
		return a.Add(host, m.command, "")
	}
	id, isFull = a.Add(host, m.command, commandLine(by.argv))
	// An agent inside reads only its own commands' output, and few programs show the proxy's reason. A session's jobs are told anyway.
	if told := by.told.Swap(&host); id != "" && !a.IsSession && (told == nil || *told != host) {
		a.network.tell(by.thread, "the sandbox refused "+host+"; "+egress.ApprovalAdvice(id)+" in a terminal of their own. Ask them to, and then try again")
	}
	return id, isFull
}

func commandLine(argv []string) string {
	var words []string
	for _, word := range argv {
		if strings.ContainsAny(word, " \t\n'\"$;&|<>()*?") {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// tell has a line written on a thread's standard error, and waits for that: the program ends as soon as it is refused.
func (n *innerNetwork) tell(thread int, text string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.requests.say(tellThread, string(binary.NativeEndian.AppendUint32(nil, uint32(thread)))+effect.Printable(text)) == nil {
		_, _ = n.requests.receive() // the sandbox may have ended
	}
}

// serveTelling is the first process's side of tell.
func serveTelling(request string) {
	tellCaller(caller{thread: int(binary.NativeEndian.Uint32([]byte(request))), hasProc: true}, request[unix.SizeofInt:])
}
