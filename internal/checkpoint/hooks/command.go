package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp/syntax"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	// blockingExit is the status by which a hook refuses a call.
	blockingExit = 2
	// depthVariable counts the hooks above a process, so that one which asks Wicket to run hooks comes to an end.
	depthVariable = "WICKET_HOOK_DEPTH"
	maxDepth      = 3
	optionPrefix  = "user_config."
)

// execute runs a command hook.
func (r *run) execute(ctx context.Context, j *job) {
	if depth() >= maxDepth {
		j.Failure = fmt.Sprintf("hooks run hooks deeper than the limit of %d", maxDepth)
		j.Answer = denial(j.Failure)
		return
	}
	if j.hook.Async {
		ctx = context.WithoutCancel(ctx)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, j.hook.Timeout, fmt.Errorf("it timed out after %v", j.hook.Timeout))
	var running *process
	command, err := r.command(ctx, j.hook)
	if err == nil {
		running, err = start(command, r.payload.text, !j.hook.Async)
	}
	switch {
	case err != nil:
		cancel()
		j.Failure = fmt.Sprintf("it could not start: %v", err)
	case j.hook.Async:
		j.note("it is async, so it runs on and decides nothing")
		running.awaitInput()
		go func() {
			defer cancel()
			running.wait()
		}()
	default:
		defer cancel()
		j.readEnding(running.wait(), context.Cause(ctx))
	}
}

func depth() int {
	count, _ := strconv.Atoi(os.Getenv(depthVariable))
	return max(count, 0)
}

// readEnding turns how a command ended into its answer. Cause is why its context ended, if it did.
func (j *job) readEnding(end ending, cause error) {
	output := trimmed(end.stdout)
	j.Stderr = string(end.stderr)
	defer j.warnOfLostDeny(output)
	if end.killed {
		j.Failure = cause.Error()
		return
	}
	if end.state == nil {
		j.refuseUnread(fmt.Errorf("its exit status is lost: %w", end.err))
		return
	}
	status := end.state.ExitCode()
	if end.state.Exited() {
		j.Exit = &status
	}
	var flaw error
	switch firstLine, _, _ := bytes.Cut(output, []byte("\n")); {
	case end.overflowed && bytes.HasPrefix(output, []byte("{")):
		j.refuseUnread(errTooLong)
		return
	case announcesAsync(firstLine):
		j.note("it says that it is async, so it decides nothing")
		return
	case looksLikeObject(output):
		flaw = j.readOutput(output)
	case len(output) > 0 && status != blockingExit:
		j.note("its output is no answer, because it is not one JSON object: %.80s", output)
	}
	switch {
	case status == blockingExit && j.Event == PreToolUse:
		if !j.Answer.is(decide.Deny) {
			j.Answer.Reason = ""
		}
		j.Answer.Verdict, j.Answer.Reason = new(decide.Deny), cmp.Or(j.Answer.Reason, strings.TrimSpace(j.Stderr), "it exited with status 2")
	case status == blockingExit:
		j.note("exit status 2 does not deny a PermissionRequest")
	case flaw != nil:
		j.Failure = flaw.Error()
	case status != 0:
		j.Failure = "it ended with " + end.state.String()
	}
	if grants := j.Answer.is(decide.Allow) || j.Answer.Input != nil || j.Answer.Context != nil; end.heldOpen && grants && !j.Answer.is(decide.Deny) {
		j.refuseUnread(errHeldOpen)
	}
}

// refuseUnread denies because an answer could not be read to its end, where a deny may stand.
func (j *job) refuseUnread(why error) {
	j.Failure = why.Error()
	j.Answer = denial(j.Failure)
}

func (r *run) command(ctx context.Context, hook settings.PlannedHook) (*exec.Cmd, error) {
	variables := []string{client.Claude.ProjectVariable + "=" + r.policy.Places.Project}
	var options, exported []string
	if plugin := hook.Plugin; plugin != nil {
		for name, value := range plugin.Options {
			options = append(options, optionPrefix+name+"="+value)
			exported = append(exported, "CLAUDE_PLUGIN_OPTION_"+strings.Map(variableRune, name)+"="+value)
		}
		variables = append(variables, "CLAUDE_PLUGIN_ROOT="+plugin.Root, "CLAUDE_PLUGIN_DATA="+plugin.Data)
		_ = os.MkdirAll(plugin.Data, 0o700) // a hook that needs the folder will say that it is missing
	}
	dir := r.dir()
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = r.policy.Places.Project // a guard must outlive the removal of the working directory
	}
	env := slices.Concat(r.environment(), variables, exported, []string{
		"PWD=" + dir, "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=" + r.call.Session, depthVariable + "=" + strconv.Itoa(depth()+1),
	})

	shell, powerShell := "/bin/sh", "pwsh"
	if runtime.GOOS == "windows" {
		shell, powerShell = "bash", "powershell"
	}
	var argv []string
	switch {
	case hook.Args != nil:
		argv = expand(append([]string{hook.Command}, hook.Args...), append(variables, options...))
	case hook.Shell == "powershell":
		argv = []string{powerShell, "-NoProfile", "-NonInteractive", "-Command", expand([]string{hook.Command}, variables)[0]}
	default:
		argv = []string{shell, "-c", hook.Command}
	}
	if hook.Plugin != nil && slices.ContainsFunc(argv, func(word string) bool { return strings.Contains(word, "${"+optionPrefix) }) {
		return nil, errors.New(`it names a plugin option that is not set, or names one outside "args"`)
	}
	program, err := lookPath(argv[0], dir, system.Getenv(env, "PATH"))
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program, argv[1:]...)
	command.Args[0], command.Dir, command.Env = argv[0], dir, env
	return command, nil
}

func variableRune(c rune) rune {
	if !syntax.IsWordChar(c) {
		return '_'
	}
	return unicode.ToUpper(c)
}

// environment returns the process's variables and then those of the settings, which win.
func (r *run) environment() []string { return append(os.Environ(), r.plan.Env...) }

// expand replaces ${NAME} in each word, for the variables given as NAME=value.
func expand(words, variables []string) []string {
	var pairs []string
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		pairs = append(pairs, "${"+name+"}", value)
	}
	replacer := strings.NewReplacer(pairs...)
	for i := range words {
		words[i] = replacer.Replace(words[i])
	}
	return words
}

// lookPath searches the hook's own PATH, which the settings may have changed.
func lookPath(name, dir, path string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	if filepath.Base(name) != name {
		return filepath.Join(dir, name), nil
	}
	for _, folder := range filepath.SplitList(path) {
		if program, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return program, nil
		}
	}
	return "", fmt.Errorf("%s is not in PATH", name)
}
