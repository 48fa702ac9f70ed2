package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/wicket/wicket/internal/policy/settings"
)

// scopes lists those that have a file for this client's hook.
func (a *Adapter) scopes() []Scope {
	if a.Native {
		return Scopes()
	}
	return []Scope{UserScope, ProjectScope}
}

// UninstallAll is Uninstall for every client and scope, and returns the files that changed. One that fails does not stop the others.
func UninstallAll(options InstallOptions) (changes []Change, err error) {
	for _, options.Client = range All() {
		for _, options.Scope = range options.Client.scopes() {
			change, failure := Uninstall(options)
			// In the home folder, the project's file is the user's.
			isRepeat := slices.ContainsFunc(changes, func(earlier Change) bool { return earlier.File == change.File })
			err = errors.Join(err, failure)
			if failure == nil && !isRepeat && !bytes.Equal(change.Before, change.After) {
				changes = append(changes, change)
			}
		}
	}
	return changes, err
}

// Remaining describes each hook that the changes leave in any client, and how to remove it.
func Remaining(policy *settings.Policy, changes []Change) (remarks []string) {
	for _, a := range All() {
		entries, _ := a.Installed(policy) // a client cannot read those files either
		for _, entry := range entries {
			if !slices.ContainsFunc(changes, func(change Change) bool { return change.File == entry.Position.File }) {
				remarks = append(remarks, fmt.Sprintf("%s: Wicket is installed %s", entry.Position, a.whereInstalled(entry, policy.Places)))
			}
		}
	}
	return remarks
}

func (a *Adapter) whereInstalled(entry Installed, places settings.Places) string {
	if entry.isFromPlugin {
		return fmt.Sprintf("as a plugin of %s as well; run '%s plugin uninstall wicket@wicket'", a.Title, a.Program)
	}
	scope, removal := Scope(entry.Layer.String()), "remove that entry by hand"
	if a.hookFile(entry.Layer, places) == entry.Position.File {
		removal = "run '" + a.commandFor("uninstall", scope) + "'"
	}
	return fmt.Sprintf("in the %s scope as well, for %s; %s", scope, a.Title, removal)
}
