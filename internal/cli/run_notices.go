package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/journal"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
	"github.com/wicket/wicket/internal/sandbox/newhost"
)

// hostDelay spares a command that fails for want of a host from naming it twice, at once and at its end.
const hostDelay = 2 * time.Second

// notices prints what a sandbox refuses. A line would garble a full-screen program, so there it waits for the end.
type notices struct {
	output *os.File

	mutex   sync.Mutex
	held    []string
	dropped int
	// hosts wait for the person. The end names them, below the command's own output.
	hosts    []confine.Notice
	hasEnded bool
}

func (n *notices) show(notice confine.Notice) {
	const maxHeld = 50
	n.mutex.Lock()
	defer n.mutex.Unlock()
	switch {
	case notice.Approval != "":
		n.hosts = append(n.hosts, notice)
		time.AfterFunc(hostDelay, func() { n.showEarly(notice) })
	case !isRawTerminal(n.output):
		n.print(notice.Text)
	case len(n.held) < maxHeld:
		n.held = append(n.held, notice.Text)
	default:
		n.dropped++
	}
}

// showEarly lets the person approve a host while the command goes on.
func (n *notices) showEarly(notice confine.Notice) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if !n.hasEnded && !isRawTerminal(n.output) {
		n.print(notice.Text)
	}
}

func (n *notices) flush(requests *newhost.Requests) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	for _, message := range n.held {
		n.print(message)
	}
	if n.dropped > 0 {
		n.print(fmt.Sprintf("and %d more", n.dropped))
	}
	n.hasEnded = true
	switch refused := slices.DeleteFunc(n.hosts, func(host confine.Notice) bool { return requests.IsGranted(host.Subject) }); len(refused) {
	case 0:
	case 1:
		n.print(refused[0].Text)
	default:
		n.print(fmt.Sprintf("the sandbox refused %d hosts; to allow one, the user can run its command below, or add WebFetch(domain:HOST) to permissions.allow, or pass --host HOST", len(refused)))
		for _, host := range refused {
			n.print("  wicket approve " + host.Approval + "  # " + host.Subject)
		}
	}
}

func (n *notices) print(message string) { _, _ = fmt.Fprintln(n.output, "wicket:", message) }

// logRefusal lets 'wicket why' explain what a sandbox has stopped.
func logRefusal(places settings.Places, session, command string, notice confine.Notice) {
	if notice.Refused == "" {
		return
	}
	record := journal.Record{
		Project: places.Project, Session: session, Tool: journal.SandboxTool, Input: object.Of("command", strings.ToValidUTF8(command, "?")).JSON(),
		Decision: decide.Deny.String(), Answer: string(checkpoint.ReplyDeny), Basis: "sandbox", Reason: notice.Text,
	}
	if notice.Subject != "" && !notice.IsDenied {
		record.Effects = []journal.Effect{{Kind: string(notice.Refused), Subject: notice.Subject, Decision: record.Decision}}
	}
	_ = checkpoint.OpenState(places.State).Log(record) // wicket doctor reports a log that cannot be written
}
