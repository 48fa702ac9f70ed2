package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/wicket/wicket/internal/checkpoint/adapter"
)

func TestInstallShowsAFilesTextAsText(t *testing.T) {
	const escape = "\x1b]0;title\a"
	change := adapter.Change{File: "settings" + escape, Before: []byte("// " + escape + "\n{}\n"), After: []byte("// " + escape + "\n{ }\n"), Warnings: []string{escape}}
	var screen strings.Builder
	cmd := &cobra.Command{}
	cmd.SetOut(&screen)
	cmd.SetErr(&screen)
	if err := (hookEdit{}).report(cmd, change, &adapter.InstallOptions{DryRun: true}); err != nil {
		t.Fatal(err)
	}
	if got := screen.String(); strings.ContainsAny(got, "\x1b\a") || !strings.Contains(got, "+{ }\n") || !strings.Contains(got, "wicket: warning:") {
		t.Errorf("got %q", got)
	}
}
