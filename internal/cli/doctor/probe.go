package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/settings"
)

// probeCommand is refused under any settings and in any mode. The hook only judges it.
const probeCommand = "wicket uninstall"

// probe runs a hook as the client would, except that no shell takes part. Its error continues "the hook …".
func (r *Report) probe(ctx context.Context, hook settings.Hook, argv []string) error {
	places := r.Policy.Places
	if len(argv) == 0 {
		return errors.New("was not tried, because its shell text does more than run wicket, and may lose the answer")
	}
	program, err := r.program(argv[0], hook)
	if err != nil {
		return err
	}
	const deadline = 10 * time.Second
	ctx, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	var stdout, stderr system.Output
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = places.Project, &stdout, &stderr, time.Second
	cmd.Env = append(os.Environ(), "CLAUDE_PROJECT_DIR="+places.Project, "CLAUDE_PID=")
	cmd.Stdin = strings.NewReader(r.Client.Probe(places.Project, probeCommand))
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return errors.New("gave no answer in time")
	// Where a deny and an error end with the same status, only the deny quotes the command.
	case r.Client.IsRefusal(stdout.Kept, cmd.ProcessState.ExitCode()) && (err == nil || bytes.Contains(stdout.Kept, []byte(probeCommand))):
		return nil
	case err != nil:
		message, _, _ := bytes.Cut(stderr.Kept, []byte("\n"))
		return errors.New(strings.TrimSuffix(fmt.Sprintf("fails with %v: %.200s", err, message), ": "))
	}
	return errors.New("ran, but did not refuse a probe")
}

// program returns the file to run. A repository must not get its code run by a look at its settings,
// so where it can choose the program, only this binary or the wicket on PATH is started.
func (r *Report) program(name string, hook settings.Hook) (string, error) {
	isChosenByRepository := hook.Layer != settings.User && hook.Layer != settings.Managed || strings.Contains(hook.Command, "CLAUDE_PROJECT_DIR")
	if !filepath.IsAbs(name) && strings.ContainsAny(name, `/\`) {
		name, isChosenByRepository = filepath.Join(r.Policy.Places.Project, name), true
	}
	found, err := exec.LookPath(name)
	if err != nil {
		consequence := "calls go ahead unchecked"
		if hook.BlocksOnFailure {
			consequence = "every tool call is blocked"
		}
		return "", fmt.Errorf("runs %s, which is missing or not executable, so %s", name, consequence)
	}
	if !isChosenByRepository {
		return found, nil
	}
	if disk.SameFile(found, r.self) {
		return r.self, nil
	}
	if onPath, err := exec.LookPath("wicket"); err == nil && disk.SameFile(found, onPath) {
		return onPath, nil
	}
	return "", fmt.Errorf("was not tried, because a repository can choose its program, and %s is neither this binary nor the wicket on PATH", name)
}
