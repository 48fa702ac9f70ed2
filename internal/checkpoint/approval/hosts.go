package approval

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/system"
)

// These keep a flood of names from burying the list, from taking all of its places, and from filling the disk.
const (
	maxHostsOfRun     = 20
	maxHostsOfCommand = 10
	maxHostsOfSite    = 5
	maxEndedRuns      = 20
	// minHostWait is how long a request keeps its place when others want one.
	minHostWait = 5 * time.Minute
)

// ErrTooManyHosts means that a host got no place among those that wait.
var ErrTooManyHosts = errors.New("too many hosts wait already")

// HostRequest is a host that a sandbox was refused. Only a supervisor stores one: the state that it serves inside has no act for hosts.
type HostRequest struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	// Host has a port unless only its name was looked up.
	Host string `json:"host"`
	// Run names the run or session, and its folder.
	Run       string `json:"run"`
	IsSession bool   `json:"session,omitempty"`
	// Command is what the sandbox was given, and Program what made the connection, as that says itself. Both are masked.
	Command string `json:"command"`
	Program string `json:"program,omitempty"`
	// These folders lead to the run's settings.
	Project string `json:"project"`
	Config  string `json:"config"`
	Managed string `json:"managed"`
	// HasEnded is set once the run is over.
	HasEnded bool `json:"-"`
}

// ID is what a person passes to wicket approve. It is no secret.
func (r HostRequest) ID() string { return digest("host", r.Run, r.Host)[:idLength] }

// site is the last two labels of the name.
func (r HostRequest) site() string {
	name, _, _ := strings.Cut(r.Host, ":")
	labels := strings.Split(name, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

func (s Store) hostsFolder() string { return filepath.Join(s.StateDir, "hosts") }

func (s Store) runFolder(run string) string { return filepath.Join(s.hostsFolder(), run) }

func (s Store) runLock(run string) string { return filepath.Join(s.runFolder(run), "lock") }

func (s Store) hostPath(r HostRequest, suffix string) string {
	return filepath.Join(s.runFolder(r.Run), digest(r.Host)+suffix)
}

// BeginRun marks a run as going on, until end is called or the process ends. Its requests outlast it, to be granted for good.
func (s Store) BeginRun(run string, now time.Time) (end func(), err error) {
	s.forgetRuns(now, run)
	if err := os.MkdirAll(s.runFolder(run), 0o700); err != nil {
		return nil, err
	}
	unlock, err := system.Lock(s.runLock(run), true)
	if err != nil {
		return nil, err
	}
	return func() {
		unlock()
		// What stays is harmless, since no other run has this name.
		grants, _ := s.readHosts(run, grantSuffix)
		for _, granted := range grants {
			_ = os.Remove(s.hostPath(granted, grantSuffix))
		}
		_, _ = os.Remove(s.runLock(run)), os.Remove(s.runFolder(run))
	}, nil
}

func (s Store) hasEnded(run string) bool {
	if _, err := os.Lstat(s.runLock(run)); err != nil {
		return true
	}
	unlock, err := system.Lock(s.runLock(run), false)
	if err == nil {
		unlock()
	}
	return !errors.Is(err, system.ErrLocked)
}

// forgetRuns removes the ended runs that are too old or too many.
func (s Store) forgetRuns(now time.Time, except string) {
	entries, _ := os.ReadDir(s.hostsFolder()) // if this matters, the next write fails too
	var ended []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != except && s.hasEnded(entry.Name()) {
			ended = append(ended, info)
		}
	}
	slices.SortFunc(ended, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, run := range ended {
		if i >= maxEndedRuns || now.Sub(run.ModTime()) > requestLifetime {
			_ = os.RemoveAll(s.runFolder(run.Name())) // another run may have been first
		}
	}
}

// readHosts returns a run's requests or grants, oldest first.
func (s Store) readHosts(run, suffix string) (records []HostRequest, problems []error) {
	records, problems = list(s.runFolder(run), suffix, func(r HostRequest) string { return s.hostPath(r, suffix) })
	slices.SortFunc(records, func(a, b HostRequest) int { return a.Time.Compare(b.Time) })
	return records, problems
}

// HoldHost records that a host waits for a person, unless it does already. Its run must have begun.
func (s Store) HoldHost(request HostRequest) error {
	waiting, _ := s.readHosts(request.Run, requestSuffix)
	if slices.ContainsFunc(waiting, func(r HostRequest) bool { return r.Host == request.Host }) {
		return nil
	}
	for _, limit := range [...]struct {
		most   int
		counts func(HostRequest) bool
	}{
		{maxHostsOfSite, func(r HostRequest) bool { return r.site() == request.site() }},
		// A whole agent can be one run's command.
		{maxHostsOfCommand, func(r HostRequest) bool {
			return r.Command == request.Command && (r.IsSession || r.Program == request.Program)
		}},
		{maxHostsOfRun, func(HostRequest) bool { return true }},
	} {
		counted := slices.DeleteFunc(slices.Clone(waiting), func(r HostRequest) bool { return !limit.counts(r) })
		if len(counted) < limit.most {
			continue
		}
		if request.Time.Sub(counted[0].Time) < minHostWait {
			return ErrTooManyHosts
		}
		if err := s.ForgetHost(counted[0]); err != nil {
			return err
		}
		waiting = slices.DeleteFunc(waiting, func(r HostRequest) bool { return r.Host == counted[0].Host })
	}
	request.Version = formatVersion
	return write(s.hostPath(request, requestSuffix), request)
}

// ForgetHost takes a request off the list.
func (s Store) ForgetHost(request HostRequest) error {
	return remove(s.hostPath(request, requestSuffix))
}

// WaitingHosts lists the hosts that wait, newest first, and an error for each record that cannot be read.
func (s Store) WaitingHosts(now time.Time) (requests []HostRequest, problems []error) {
	runs, err := os.ReadDir(s.hostsFolder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, []error{err}
	}
	for _, run := range slices.DeleteFunc(runs, func(entry fs.DirEntry) bool { return !entry.IsDir() }) {
		found, unread := s.readHosts(run.Name(), requestSuffix)
		problems = append(problems, unread...)
		hasEnded := s.hasEnded(run.Name())
		for _, request := range found {
			request.HasEnded = hasEnded
			if now.Sub(request.Time) <= requestLifetime {
				requests = append(requests, request)
			}
		}
	}
	slices.SortFunc(requests, func(a, b HostRequest) int { return b.Time.Compare(a.Time) })
	return requests, problems
}

// GrantHost allows the request's host for as long as its run lasts.
func (s Store) GrantHost(request HostRequest) error {
	if s.hasEnded(request.Run) {
		return errors.New("its sandbox has ended")
	}
	if err := write(s.hostPath(request, grantSuffix), request); err != nil {
		return err
	}
	_ = s.ForgetHost(request) // at worst it is listed again
	return nil
}

// GrantedHosts returns the hosts that a person has allowed for a run. A damaged grant allows nothing.
func (s Store) GrantedHosts(run string) (hosts []string) {
	grants, _ := s.readHosts(run, grantSuffix)
	for _, granted := range grants {
		hosts = append(hosts, granted.Host)
	}
	return hosts
}
