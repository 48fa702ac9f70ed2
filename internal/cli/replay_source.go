package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/cli/replay"
	"github.com/wicket/wicket/internal/policy/settings"
)

const historyHelp = `Without a PATH it reads this project's Claude Code transcripts, subagents' included. A PATH is a
transcript, a copy of the log, or a folder of them. Each call is judged in its recorded mode, under
its own project's settings. Settings and files count as they are now, not as they were.`

// history holds the flags by which replay and suggest choose the recorded calls.
type history struct {
	all, log              bool
	stateDir, since, mode string
	places                settings.Places
}

func (h *history) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.BoolVar(&h.all, "all", false, "take the calls of all projects")
	flags.BoolVar(&h.log, "log", false, "read Wicket's decision log in place of transcripts")
	flags.StringVar(&h.since, "since", "", "only from this `time` on: 8h, 7d or 2026-01-31")
	flags.StringVar(&h.mode, "mode", "", "judge every call in this `mode`, not in the recorded one")
	completeWith(cmd, "mode", settings.Modes())
	addStateFlag(cmd, &h.stateDir)
	addManagedFlag(cmd, &h.places)
}

// open finds the records. It also fills in the places.
func (h *history) open(paths []string) (r replay.Replay, err error) {
	if h.places, err = currentPlaces(h.places); err != nil {
		return r, err
	}
	r.Machine, r.Current = replayMachine(), &replay.Policies{Options: settings.Options{Places: h.places}}
	r.Source.Home = h.places.Home
	r.Machine.InSandbox = nil // whether this process is in one says nothing about the sessions
	if h.mode != "" {
		if r.Mode, err = settings.ParseMode(h.mode); err != nil {
			return r, err
		}
	}
	if h.since != "" {
		if r.Source.Since, err = parseSince(h.since, time.Now()); err != nil {
			return r, err
		}
	}
	if !h.all && len(paths) == 0 {
		r.Source.Project = h.places.Project
	}
	switch {
	case len(paths) > 0 && (h.all || h.log):
		return r, errors.New("give either paths, or --all or --log")
	case len(paths) > 0:
		r.Source.Paths = paths
		for _, path := range paths {
			if _, err := os.Stat(path); err != nil {
				return r, err
			}
		}
	case h.log && h.stateDir != "":
		r.Source.StateDir, err = filepath.Abs(h.stateDir)
	case h.log:
		var policy *settings.Policy
		if policy, err = r.Current.Of(""); err == nil {
			r.Source.StateDir = adapter.StateFolder(policy)
		}
	case h.stateDir != "":
		return r, errors.New("--state-dir goes with --log")
	case h.all:
		folder := replay.TranscriptsFolder(h.places.Config)
		if _, err := os.Stat(folder); err == nil {
			r.Source.Paths = []string{folder}
		}
	default:
		r.Source.Paths = replay.ProjectFolders(h.places.Config, h.places.Project)
	}
	return r, err
}

// nothingFound says where no call was, and where else to look.
func (h *history) nothingFound(source replay.Source, paths []string) string {
	text := "No tool call was found"
	if h.since != "" {
		text += " since " + h.since
	}
	switch {
	case len(paths) > 0:
		return text + " there."
	case h.log:
		text += " in the log in " + source.StateDir
	default:
		text += " in " + replay.TranscriptsFolder(h.places.Config)
	}
	if !h.all {
		text += " for " + h.places.Project + ". Run this where you start the agent, or add --all"
	}
	if !h.log {
		text += ". With --log it reads Wicket's own log, which has the calls of every client"
	}
	return text + "."
}

// progress counts the calls on a terminal's last line, and does nothing elsewhere.
type progress struct {
	output  io.Writer
	calls   int
	due     time.Time
	isShown bool
}

const progressInterval = 100 * time.Millisecond

func newProgress(output io.Writer) *progress {
	if !isTerminal(output) || os.Getenv("TERM") == "dumb" {
		return &progress{}
	}
	return &progress{output: output}
}

func (p *progress) step() {
	p.calls++
	if p.output != nil && !time.Now().Before(p.due) {
		_, _ = fmt.Fprintf(p.output, "\rJudged %s…", counted(p.calls, "call"))
		p.due, p.isShown = time.Now().Add(progressInterval), true
	}
}

func (p *progress) clear() {
	if p.isShown {
		_, _ = io.WriteString(p.output, "\r\x1b[K")
		p.isShown = false
	}
}

// run passes on each judged call, and then warns of what was skipped.
func (p *progress) run(cmd *cobra.Command, r replay.Replay, use func(*replay.Judged) error) (replay.Skipped, error) {
	// Judging makes much garbage beside a small heap, so the usual pace would collect all the time.
	const gcPercent = 800
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	skipped, err := r.Run(func(j *replay.Judged) error {
		if !j.IsRefusal {
			p.step()
		}
		return use(j)
	})
	p.clear()
	if err != nil {
		return skipped, err
	}
	if p.calls == 0 && skipped.Failure != nil {
		return skipped, skipped.Failure
	}
	_ = (&logProblems{damaged: skipped.Damaged, later: skipped.Later}).report(cmd.ErrOrStderr()) // it holds no failure
	if skipped.TooLong > 0 {
		warnMasked(cmd, fmt.Sprintf("skipped %s over the limit of %d MiB", counted(skipped.TooLong, "line"), replay.MaxLineBytes>>20))
	}
	if skipped.Failure != nil {
		warnMasked(cmd, fmt.Sprintf("skipped %s that cannot be read: %v", counted(skipped.Unreadable, "path"), skipped.Failure))
	}
	return skipped, nil
}

// warnMasked is for warnings that may quote a rule or a recorded call.
func warnMasked(cmd *cobra.Command, warnings ...string) {
	for _, warning := range warnings {
		warn(cmd.ErrOrStderr(), replay.Mask(warning))
	}
}
