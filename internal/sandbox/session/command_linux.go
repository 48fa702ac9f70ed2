package session

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/confine"
)

// folderFile is where the shell inside writes its last folder. Scripts use the numbers below 10.
const folderFile = 19

// script does inside what the client does around a command. The client's own shell has worked out PATH, after the snapshot.
func script(snapshot, path, command string) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	text := "{ shopt -u extglob failglob || setopt NO_EXTENDED_GLOB NO_BARE_GLOB_QUAL; } >/dev/null 2>&1; "
	if snapshot != "" {
		text = "source " + snapshot + " 2>/dev/null; PATH=" + quote(path) + "; " + text
	}
	return fmt.Sprintf("%seval %s && builtin pwd -P >| /dev/fd/%d", text, quote(command), folderFile)
}

// enter runs the command of a ticket. It ends that if the wrapper is killed.
func (s *server) enter(w *wire, e entry, streams [3]*os.File) (reply, error) {
	order, err := s.take(e.Ticket, e.Label)
	if err != nil {
		return reply{}, err
	}
	job := confine.Job{Dir: string(e.Dir), Command: order.Command}
	for _, variable := range e.Env {
		job.Env = append(job.Env, string(variable))
	}
	job.Args = []string{string(e.Shell), "-c", script(string(e.Snapshot), system.Getenv(job.Env, "PATH"), order.Command)}

	files := make(confine.JobFiles, folderFile+1)
	folder, theirs, err := pipeForJob(1)
	if err != nil {
		return reply{}, err
	}
	defer folder.Close()
	files[folderFile] = theirs
	outputs, err := connectStreams(streams, files)
	notices := &noticeWriter{server: s, command: order.Command, stream: streams[2]}
	var running *confine.RunningJob
	var policy *settings.Policy
	if err == nil {
		running, policy, err = s.sandboxes.start(job, files, order.left, notices.tell)
	}
	for _, file := range files {
		_ = file.Close() // most are nil
	}
	if err != nil {
		return reply{}, fmt.Errorf("the command did not run, since the session's sandbox cannot start: %w", err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, w) // until the wrapper is gone
		running.Stop()
	}()
	status, err := running.Wait()
	var complaints []string
	for _, o := range outputs {
		complaints = append(complaints, o.flush()...)
	}
	answer := reply{Status: running.Finish(status, job.Dir, complaints), Dir: readReady(folder)}
	notices.finish(policy.Sandbox().NoWayOut == nil)
	return answer, err
}

// readReady does not wait, since what runs in the background has the pipe too.
func readReady(pipe *os.File) []byte {
	text := make([]byte, unreadBytes(pipe))
	_ = pipe.SetReadDeadline(time.Now().Add(time.Second)) // a process inside may have read the bytes meanwhile
	size, _ := io.ReadFull(pipe, text)
	return text[:size]
}

// noticeWriter writes what the sandbox has stopped into the command's output, which is where the model reads.
type noticeWriter struct {
	server  *server
	command string

	mutex sync.Mutex
	// stream is nil once the command has ended.
	stream  *os.File
	notices []confine.Notice
}

func (t *noticeWriter) tell(notice confine.Notice) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.stream == nil {
		t.server.keepUnclaimed(notice)
		return
	}
	t.server.log(t.command, notice)
	t.notices = append(t.notices, notice)
	_, _ = fmt.Fprintln(t.stream, "wicket:", notice.Text) // the wrapper may be gone
}

func (t *noticeWriter) finish(hasWayOut bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, notice := range t.server.takeUnclaimed() {
		_, _ = fmt.Fprintln(t.stream, "wicket: (not about this command)", notice.Text)
	}
	var advice []string
	if slices.ContainsFunc(t.notices, func(n confine.Notice) bool { return n.IsDenied }) {
		advice = append(advice, "What a deny rule has stopped must stay so: do not retry it, and do not try another way.")
	}
	mayWorkOutside := func(n confine.Notice) bool { return n.Refused != "" && n.Refused != confine.Starting && !n.IsDenied }
	switch mayHelp := slices.ContainsFunc(t.notices, mayWorkOutside); {
	case slices.ContainsFunc(t.notices, func(n confine.Notice) bool { return n.Approval != "" }):
		advice = append(advice, "If this command needs a host that waits, ask the user to run its `wicket approve` in a terminal of their own, and then run the command again. "+
			"Do not run that yourself, and do not leave the sandbox for it.")
	case mayHelp && hasWayOut && advice == nil:
		advice = append(advice, "This command ran in a sandbox. If it cannot do without what was stopped, run it again with "+decide.LeaveSandboxField+": true, which asks the user.")
	case mayHelp:
		advice = append(advice, "This command ran in a sandbox. If it cannot do without what was stopped, tell the user.")
	}
	for _, line := range advice {
		_, _ = fmt.Fprintln(t.stream, "wicket:", line)
	}
	t.stream = nil
}
