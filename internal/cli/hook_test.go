package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
	"github.com/wicket/wicket/internal/policy/settings"
)

func TestTheHookBlocksWhatItCannotJudgeInTime(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	endless, _ := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	options := hookOptions{client: adapter.Default(), places: settings.Places{State: t.TempDir()}}
	ended := make(chan error, 2)
	go func() { ended <- options.run(ctx, endless, io.Discard, func(err error) { ended <- err }) }()
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "within 20s") {
		t.Errorf("the hook ended with %v", err)
	}
}
