package cli

import (
	"os"
	"path/filepath"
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

func TestInstallAndUninstall(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "CLAUDE_CONFIG_DIR", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
	const original = "{\n  \"model\": \"x\" // why\n}\n"
	file := filepath.Join(home, "settings.json")
	if err := os.WriteFile(file, []byte(original), 0o600); err != nil {
		t.Fatal(err)
	}

	for _, step := range []struct {
		command        *cobra.Command
		args           string
		stdout, stderr string
		isInstalled    bool
	}{
		{newInstallCommand(), "--scope everywhere", "", `unknown scope "everywhere"`, false},
		{newInstallCommand(), "project", "", `unknown command "project"`, false},
		{newInstallCommand(), "--dry-run", `+    "PreToolUse": [`, "does not allow a comment", false},
		{newUninstallCommand(), "", "Wicket's hook is not in " + file, "", false},
		{newInstallCommand(), "", "Installed Wicket's hook in " + file, "never runs the hook", true},
		{newInstallCommand(), "", "Wicket's hook is already in " + file, "never runs the hook", true},
		{newUninstallCommand(), "--dry-run", `-    "PreToolUse": [`, "", true},
		{newUninstallCommand(), "", "Removed Wicket's hook from " + file, "", false},
		{newInstallCommand(), "--scope managed", filepath.Join(home, "managed-settings.d", "wicket.json"), "", false},
		{newUninstallCommand(), "", "is not in", "managed scope", false},
	} {
		var stdout, stderr strings.Builder
		step.command.SetOut(&stdout)
		step.command.SetErr(&stderr)
		step.command.SetArgs(append(strings.Fields(step.args), "--managed-dir", home))
		name := step.command.Name() + " " + step.args
		if err := step.command.Execute(); (err != nil) != (step.stdout == "") {
			t.Errorf("%s: the error is %v", name, err)
		}
		if !strings.Contains(stdout.String(), step.stdout) || !strings.Contains(stderr.String(), step.stderr) || step.stderr == "" && stderr.Len() > 0 {
			t.Errorf("%s:\nstdout: %s\nstderr: %s", name, &stdout, &stderr)
		}
		if content, err := os.ReadFile(file); err != nil || (string(content) != original) != step.isInstalled {
			t.Errorf("%s left %s, %v", name, content, err)
		}
	}
}
