package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

// TimeoutVariable tells the command how many seconds it has.
const TimeoutVariable = "WICKET_REVIEW_TIMEOUT"

// pipeDelay is how long a child that the command left behind may hold its output open.
const pipeDelay = 500 * time.Millisecond

// Consult runs the reviewer that the policy names. It must name one. With an error, the answer does not count.
func Consult(ctx context.Context, policy *settings.Policy, request Request) (Answer, error) {
	answer, err := consult(ctx, policy, request)
	if err != nil {
		return Answer{}, fmt.Errorf("the reviewer (%s) %w", policy.Reviewer.Position, err)
	}
	return answer, nil
}

func consult(ctx context.Context, policy *settings.Policy, request Request) (Answer, error) {
	input, err := object.Encode(request)
	if err != nil {
		return Answer{}, fmt.Errorf("cannot be asked: %w", err)
	}
	output, err := run(ctx, policy, bytes.NewReader(input))
	if err != nil {
		return Answer{}, err
	}
	answer, err := ParseAnswer(output)
	if err != nil {
		return Answer{}, fmt.Errorf("gave an answer that cannot be read: %w", err)
	}
	return answer, nil
}

func run(ctx context.Context, policy *settings.Policy, input io.Reader) ([]byte, error) {
	reviewer := policy.Reviewer
	program, err := Program(policy)
	if err != nil {
		return nil, fmt.Errorf("cannot start: %w", err)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, reviewer.Timeout, fmt.Errorf("it passed its timeout of %s", reviewer.Timeout))
	defer cancel()

	stdout := system.Output{OnOverflow: func() { stop(fmt.Errorf("it wrote more than the limit of %d KiB", system.MaxOutputBytes>>10)) }}
	var stderr system.Output
	cmd := exec.CommandContext(ctx, program, reviewer.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = reviewer.Dir(), input, &stdout, &stderr, pipeDelay
	deadline, _ := ctx.Deadline()
	cmd.Env = append(cmd.Environ(), "PATH="+searchPath(policy), TimeoutVariable+"="+strconv.FormatFloat(time.Until(deadline).Seconds(), 'f', 3, 64))
	system.Detach(cmd)
	defer system.EndWithCaller(cmd)()

	err = cmd.Run()
	if leftChild := errors.Is(err, exec.ErrWaitDelay); leftChild || err != nil && cmd.Process != nil {
		_ = cmd.Cancel() // the group may be gone already
		if leftChild {
			err = nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("was stopped: %w", context.Cause(ctx))
	case err != nil && lastLine(stderr.Kept) != "":
		return nil, fmt.Errorf("failed (%w): %s", err, lastLine(stderr.Kept))
	case err != nil:
		return nil, fmt.Errorf("failed (%w)", err)
	}
	return stdout.Kept, nil
}

// lastLine is where a traceback, and most other failures, name their cause.
func lastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	return decide.Shorten(text[strings.LastIndexByte(text, '\n')+1:])
}
