package adapter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/wicket/wicket/internal/policy/settings"
)

const portableRisk = "this hook is found through PATH and finds its folders through the environment, both of which a trusted project's settings can change"

func (o InstallOptions) adviceIfMissing(program string) string {
	const start = "ask the user to install Wicket on this machine"
	if !filepath.IsAbs(program) {
		return start + " and put it on PATH"
	}
	advice := start + " and run '" + o.Client.commandFor("install", o.Scope) + "'"
	if o.Scope != ManagedScope {
		advice += ", with --portable if other machines share this settings file"
	}
	return advice
}

func (o InstallOptions) checkPortable() error {
	if !o.Portable {
		return nil
	}
	if o.Scope == ManagedScope {
		return errors.New("a managed hook cannot be portable, since any user could put another wicket on PATH; give the binary the same path on every machine")
	}
	if _, err := exec.LookPath("wicket"); err != nil {
		return errors.New("a portable hook runs the wicket on PATH, and there is none, which would block every tool call; put " + filepath.Dir(o.Binary) + " on PATH")
	}
	return nil
}

// checkPinnedFolder refuses an entry from a machine that has the binary at the same path, and another home folder.
// The hook would find no user settings, and so miss their denies. The folder itself may be missing, if Claude Code is not installed.
func checkPinnedFolder(config string) error {
	if config == "" {
		return nil
	}
	if _, err := os.Stat(filepath.Dir(config)); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if usual, err := (settings.Places{}).Resolve(); err == nil && usual.Config == config {
		return nil
	}
	return fmt.Errorf("this hook is bound to %s, which is not on this machine; "+
		"ask the user to repeat 'wicket install' here, with --portable if other machines share its settings file", config)
}
