package confine

import (
	"fmt"
	"net/netip"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/sandbox/egress"
	"github.com/wicket/wicket/internal/sandbox/plan"
)

// maxOfAKind keeps a command that is refused many files from burying its own output.
const maxOfAKind = 10

// statusUnfinished replaces the 0 of a command whose git could not change all that it should have.
const statusUnfinished = 1

// monitor answers the broker's questions about one command, and explains to the person what the sandbox has stopped.
type monitor struct {
	*sharedState
	plan   *plan.Plan
	report func(Notice)
	// command is as the person would know it.
	command   string
	connector atomic.Pointer[connector]

	told  map[Notice]bool
	count map[Refused]int
	// ifFailed holds what programs often try and do without. It is told only if the command fails.
	ifFailed []Notice
	left     []question
	// explainedPorts are those of localhost that have been looked for outside.
	explainedPorts map[uint16]bool
}

// sharedState is what the monitors of one sandbox share. Its mutex guards their fields too.
type sharedState struct {
	gateway *egress.Gateway
	// approvals is nil where nobody can add a host.
	approvals egress.Approvals
	// connecting is the monitor of the command that made the last connection. The gateway's reports are taken to be about that one.
	connecting atomic.Pointer[monitor]

	mutex sync.Mutex
	// originalConfigs are git's, as they were before a command first changed them.
	originalConfigs map[string]git.Config
	// servedPorts are those on which a server inside has listened.
	servedPorts map[uint16]bool
}

func newSharedState() *sharedState {
	return &sharedState{originalConfigs: map[string]git.Config{}, servedPorts: map[uint16]bool{}}
}

func (w *sharedState) newMonitor(p *plan.Plan, report func(Notice)) *monitor {
	m := &monitor{sharedState: w, plan: p, report: report, command: commandLine(p.Command), told: map[Notice]bool{}, count: map[Refused]int{}, explainedPorts: map[uint16]bool{}}
	w.connecting.CompareAndSwap(nil, m)
	return m
}

func (w *sharedState) networkOf(p *plan.Plan) egress.Policy {
	network := p.Network
	network.Approvals = w.approvals
	return network
}

func (w *sharedState) reportConnection(r egress.Report) {
	w.connecting.Load().report(Notice{Text: r.Text, Refused: Connection, Subject: r.Host, Approval: r.Approval, IsDenied: r.IsDenied})
}

func (m *monitor) answer(q question) (a answer) {
	defer func() {
		if problem := recover(); problem != nil {
			m.tell(Notice{Text: fmt.Sprint("internal error, please report it: ", problem)})
		}
	}()
	switch q.Act {
	case startsProgram:
		return m.judgeStart(q)
	case looksUp:
		m.noteConnector(q)
	case connects:
		m.noteConnector(q)
		return m.judgeConnection(netip.MustParseAddrPort(q.Address))
	case listens:
		m.noteServer(netip.MustParseAddrPort(q.Address))
	case reachesSocket:
		m.tellIfFailed(Notice{Refused: Connection, Subject: q.Path,
			Text: "the sandbox refused the socket " + q.Path + ", which was not made inside; " + m.plan.HowToAllow("--socket", "network.allowUnixSockets", q.Path)})
	case makesDatagramSocket:
		m.tellIfFailed(Notice{Refused: Connection,
			Text: "on this kernel the sandbox refuses Unix sockets for datagrams; sandbox.network.allowAllUnixSockets allows them, and opens every socket outside"})
	case writesReadOnly:
		m.explainWrite(q.Path)
	case readsHidden:
		m.explainHidden(q.Path)
	case removesWorktreePart:
		return answer{Allows: removeFromOutside(q.Path) == nil}
	case changesGitConfig:
		return m.judgeGitConfig(q)
	case leavesStale, leavesUndeleted, leavesUncleaned:
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.left = append(m.left, q)
	}
	return answer{}
}

// isNew is false for a notice that was given before, or is one too many.
func (m *monitor) isNew(n *Notice) bool {
	n.Text = effect.Printable(n.Text)
	// Of the files in one folder, the first speaks for all.
	key := *n
	if n.Refused == Writing && n.Subject != "" {
		key.Text = ""
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.told[key] || n.Refused != "" && m.count[n.Refused] == maxOfAKind {
		return false
	}
	m.told[key] = true
	m.count[n.Refused]++
	return true
}

func (m *monitor) tell(n Notice) {
	if m.isNew(&n) {
		m.report(n)
	}
}

func (m *monitor) tellIfFailed(n Notice) {
	if m.isNew(&n) {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.ifFailed = append(m.ifFailed, n)
	}
}

// finish says what waited for the command's end, and returns the run's status.
func (m *monitor) finish(status int, tellsAnyway func(Notice) bool) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, n := range m.ifFailed {
		if tellsAnyway(n) || status != 0 {
			m.report(n)
		}
	}
	lines, isUnfinished := explainLeft(m.plan, m.left)
	for _, line := range lines {
		m.report(Notice{Text: effect.Printable(line), Refused: Writing})
	}
	if isUnfinished && status == 0 {
		return statusUnfinished
	}
	return status
}

// optionalFiles are parts of the names of what programs write if they can. Each client's descriptor has more.
var optionalFiles = []string{"_history", "/.lesshst", "/.viminfo", "/.wget-hsts", "/.config/go", "/.config/configstore", "/.zcompdump"}

func isOptional(name string) bool {
	hasAny := func(parts []string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
	}
	return hasAny(optionalFiles) || slices.ContainsFunc(client.All, func(c *client.Client) bool { return hasAny(c.Sandbox.Optional) })
}

func (m *monitor) explainWrite(name string) {
	text, folder := m.plan.WhyUnwritable(name)
	notice := Notice{Text: text, Refused: Writing, Subject: folder, IsDenied: m.plan.IsDenied(name)}
	switch {
	case folder != "" && !mayWrite(name), strings.Contains(name, "/__pycache__"):
		// The sandbox is not the cause, or Python does without.
	case isOptional(name) || name == m.plan.Places.Home+"/.config":
		m.tellIfFailed(notice)
	default:
		m.tell(notice)
	}
}

// mayWrite reports whether this user could make the change outside.
func mayWrite(name string) bool {
	return unix.Access(name, unix.W_OK) == nil || unix.Access(path.Dir(name), unix.W_OK) == nil
}

func (m *monitor) explainHidden(name string) {
	if text := m.plan.WhyUnseen(name); text != "" {
		m.tellIfFailed(Notice{Text: text, Refused: Reading, Subject: name, IsDenied: m.plan.IsDenied(name)})
	}
}

// judgeStart judges a program by the file that is run, and by the name that it is given, which decides what busybox does.
func (m *monitor) judgeStart(q question) answer {
	forms := [][]string{q.Argv}
	if q.Path != "" && (path.Base(q.Path) != path.Base(q.Argv[0]) || strings.Contains(q.Argv[0], "/") && q.Path != q.Argv[0]) {
		forms = append(forms, slices.Concat([]string{q.Path}, q.Argv[1:]))
	}
	for _, form := range forms {
		matched, err := decide.DeniedStart(m.plan.Places, m.plan.Denies, q.Dir, form)
		notice := Notice{Refused: Starting, Subject: path.Base(form[0])}
		switch {
		case err != nil:
			notice.Text = "the sandbox refused to start a program, since it could not check it against the deny rules: " + err.Error()
		case matched == nil:
			continue
		default:
			notice.Text = fmt.Sprintf("the sandbox refused to start `%s`: it matches the %s rule %s (%s)",
				decide.Shorten(strings.Join(form, " ")), matched.List, matched.Text, matched.Position())
			if notice.IsDenied = matched.List == rule.Deny; !notice.IsDenied {
				notice.Text += "; run that command by itself, so that the user is asked"
			}
		}
		m.tell(notice)
		return answer{Why: effect.Printable(notice.Text)}
	}
	m.noteHiddenArguments(q)
	return answer{Allows: true}
}

// noteHiddenArguments stands in for watching reads, which would slow every program down.
func (m *monitor) noteHiddenArguments(q question) {
	const maxWords = 200
	words := strings.FieldsFunc(strings.Join(q.Argv[1:], " "), func(char rune) bool { return strings.ContainsRune(" \t\n'\"=,;:()<>|&", char) })
	for _, word := range slices.Concat(q.Argv[1:min(len(q.Argv), maxWords)], words[:min(len(words), maxWords)]) {
		name := disk.Join(q.Dir, disk.FromHome(m.plan.Places.Home, strings.Replace(word, "$HOME/", "~/", 1)))
		if e := m.plan.EntryAt(name); q.Dir != "" && e.Access.Masks() && !e.ReadsEmpty {
			m.explainHidden(name)
		}
	}
}

func (m *monitor) judgeGitConfig(q question) answer {
	m.mutex.Lock()
	if _, known := m.originalConfigs[q.Path]; !known {
		m.originalConfigs[q.Path] = git.ParseConfig(string(q.Before))
	}
	change := git.ConfigChange{Before: string(q.Before), After: string(q.After), Original: m.originalConfigs[q.Path], FixedRemotes: m.plan.FixedRemotes}
	m.mutex.Unlock()
	if err := change.Check(); err != nil {
		m.tell(Notice{Refused: Writing, Text: fmt.Sprintf("the sandbox kept %s as it was: %v; make that change outside the sandbox", m.plan.Short(q.Path), err)})
		return answer{}
	}
	return answer{Allows: true}
}

// removeFromOutside removes a file or an empty folder that is a mount point inside, which the kernel allows only from another namespace.
func removeFromOutside(name string) error {
	folder, err := openPath(path.Dir(name))
	if err != nil {
		return err
	}
	defer unix.Close(folder)
	return os.Remove(pathOf(folder) + "/" + path.Base(name))
}
