package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// pluginCommand begins the line of a plugin that holds the hook's program and arguments, as JSON. In the adapter's text the list is empty.
const pluginCommand = "const command = "

func (a *Adapter) pluginFor(argv []string) string {
	return strings.Replace(plainText(a.plugin), pluginCommand+"[]", pluginCommand+jsonList(argv, ", "), 1)
}

// plainText undoes what an editor or git on Windows does to a file.
func plainText(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// readPlugin returns a file's text, and the hook in it if it is Wicket's plugin of any release. The file need not exist.
func (a *Adapter) readPlugin(file string) (string, *settings.Hook, error) {
	const maxBytes = 1 << 20
	content, ok := disk.Text(disk.OS{}, disk.Slash(file), maxBytes)
	if _, err := os.Stat(file); !ok && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, errors.New(file + " cannot be read")
	}
	before, rest, _ := strings.Cut(content, pluginCommand)
	var argv []string
	if json.NewDecoder(strings.NewReader(rest)).Decode(&argv) != nil || len(argv) < 2 || argv[1] != "hook" {
		return content, nil, nil //nolint:nilerr // it is somebody else's file
	}
	position := rule.Position{File: file, Line: strings.Count(before, "\n") + 1}
	return content, &settings.Hook{Event: a.Hook.Events[0], Command: argv[0], Args: argv[1:], Position: position, BlocksOnFailure: true}, nil
}

func (a *Adapter) installedPlugin(file string, layer settings.Layer) ([]Installed, error) {
	content, hook, err := a.readPlugin(file)
	if hook == nil {
		return nil, err
	}
	hook.Layer = layer
	entry := Installed{Handler: settings.Handler{Hook: *hook}, Fix: a.reinstall(layer)}
	if plainText(content) != a.pluginFor(hook.Words()) {
		entry.Skipped = &Failure{"cannot be relied on, because the plugin is not the one that this release writes", entry.Fix}
	}
	return []Installed{entry}, nil
}

// setPlugin writes or removes the plugin. The send gate is a key of the policy's file.
func (o InstallOptions) setPlugin(file, policyFile string, mode fs.FileMode, isWanted bool) (Change, error) {
	content, hook, err := o.Client.readPlugin(file)
	if err != nil {
		return Change{}, err
	}
	change := Change{File: file, Before: []byte(content)}
	switch {
	case hook == nil && !isWanted:
		change.After = change.Before
		return change, nil
	case hook == nil && strings.TrimSpace(content) != "":
		return Change{}, fmt.Errorf("%s is not Wicket's plugin; the file was left as it is", file)
	case isWanted:
		change.After = []byte(o.Client.pluginFor(o.hookArgv()))
	}
	switch {
	case o.DryRun:
		return change, nil
	case !isWanted:
		return change, os.Remove(file)
	case o.SendGate:
		if err := settings.Update(policyFile, mode, (*settings.Editor).EnableSendGate); err != nil {
			return Change{}, err
		}
	}
	return change, system.WriteFile(file, change.After, mode)
}
