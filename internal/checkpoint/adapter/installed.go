package adapter

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/policy/settings"
)

// Installed is one of Wicket's hooks for tool calls, as a client's files hold it.
type Installed struct {
	settings.Handler
	// Fix says how to put a sound entry in its place.
	Fix string
	// Skipped is set if the client does not even load it.
	Skipped *Failure

	file         *settings.Editor
	isFromPlugin bool
}

// Installed lists Wicket's hooks for this client, and the files that could not be read.
func (a *Adapter) Installed(policy *settings.Policy) (entries []Installed, problems []error) {
	if a.installed != nil {
		return a.installed(a, policy), nil
	}
	var seen []string
	for _, layer := range [...]settings.Layer{settings.User, settings.Project} {
		files := []string{a.hookFile(layer, policy.Places)}
		if a.Hook.ReadsFolder {
			files = jsonFiles(filepath.Dir(files[0]))
		}
		for _, name := range files {
			if slices.Contains(seen, name) {
				continue
			}
			seen = append(seen, name)
			found, err := a.installedIn(name, layer)
			entries = append(entries, found...)
			if err != nil {
				problems = append(problems, err)
			}
		}
	}
	return entries, problems
}

func (a *Adapter) installedIn(name string, layer settings.Layer) (entries []Installed, _ error) {
	if a.plugin != "" {
		return a.installedPlugin(name, layer)
	}
	file, err := settings.ReadFile(name)
	if err != nil {
		return nil, err
	}
	for _, handler := range file.Handlers() {
		if handler.Event != a.Hook.Events[0] || !handler.IsWicket() || handler.IsFlat && !a.Hook.Flat {
			continue
		}
		entry := Installed{Handler: handler, Fix: a.reinstall(layer), file: file}
		entry.Layer = layer
		if a.Hook.BlockingMember == "" {
			entry.BlocksOnFailure = strings.HasSuffix(entry.Command, a.Hook.BlockingSuffix)
		}
		if flaw := file.NotPlainJSON(a.Hook.AllowsComments); flaw != nil {
			entry.Skipped = &Failure{"never runs, because " + a.Title + " cannot read its file: " + flaw.String(), "correct the file"}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (a *Adapter) folder(places settings.Places) string {
	folder := places.ClientFolder(a.Client, os.Getenv)
	whole, _ := filepath.Abs(folder) // it fails only if the working directory is gone
	return cmp.Or(whole, folder)
}

// hookFile returns the file into which install puts the hook for a layer, or "". Only the native client has more than two.
func (a *Adapter) hookFile(layer settings.Layer, places settings.Places) string {
	switch {
	case a.Native:
		file, _, _, _ := Scope(layer.String()).File(places) // a layer that is no scope has none
		return file
	case layer == settings.User:
		return filepath.Join(a.folder(places), a.Hook.UserFile)
	}
	return filepath.Join(places.Project, a.Hook.ProjectFile)
}

func jsonFiles(dir string) []string {
	entries, _ := os.ReadDir(dir) // the client finds none there either
	var files []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files
}

// observeFlag makes the hook log what it would answer, and answer nothing.
const observeFlag = "--observe"

// Observes reports whether a handler of Wicket's own only observes.
func Observes(hook settings.Hook) bool {
	words := hook.Args
	if words == nil {
		words = hook.Words()
	}
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, observeFlag) && word != observeFlag+"=false" })
}

// Gap says what in a handler's own entry lets events pass without its answer. It is empty if nothing does.
func Gap(hook settings.Hook) string {
	switch {
	case hook.Matcher != "" && hook.Matcher != "*" && hook.Matcher != ".*":
		return fmt.Sprintf("it runs only for the matcher %.80q", hook.Matcher)
	case hook.If != "":
		return `its "if" limits it to some calls`
	case hook.Async:
		return "it is async, so the client does not wait for its answer"
	}
	return ""
}

// Argv returns the program and arguments of a handler of Wicket's own, so that it can be run
// without a shell. It returns nil for shell text that does more than name them.
func (a *Adapter) Argv(hook settings.Hook, places settings.Places) []string {
	if words := hook.Words(); hook.Args == nil && strings.TrimSuffix(hook.Command, a.Hook.BlockingSuffix) == shellText(words) {
		return words
	}
	variables := []string{"${CLAUDE_PROJECT_DIR}", places.Project}
	words := append([]string{hook.Command}, hook.Args...)
	if hook.Args == nil {
		variables = append(variables, "$CLAUDE_PROJECT_DIR", places.Project, "${HOME}", places.Home, "$HOME", places.Home, "~/", places.Home+"/")
		rest := strings.TrimSuffix(strings.TrimSpace(hook.Command), "|| exit 2")
		for i := 0; i < len(variables); i += 2 {
			rest = strings.ReplaceAll(rest, variables[i], "")
		}
		if first, _, _ := strings.Cut(rest, " "); strings.Contains(first, "=") || strings.ContainsAny(rest, "$`<>&|;!(){}[]*?\\\n") {
			return nil
		}
		words = hook.Words()
	}
	expander := strings.NewReplacer(variables...)
	for i := range words {
		words[i] = expander.Replace(words[i])
	}
	return words
}

// Pinned returns the folder that a hook's arguments give one of its flags, such as --state-dir.
func Pinned(args []string, flag string) (folder string, ok bool) {
	if i := slices.Index(args, flag) + 1; 0 < i && i < len(args) {
		return args[i], true
	}
	return "", false
}

// StateFolder returns the state folder that an installed hook is bound to, or else the policy's.
func StateFolder(policy *settings.Policy) string {
	for _, a := range All() {
		entries, _ := a.Installed(policy) // doctor reports those
		// A project's files could point the person at a forged log or approval.
		for _, layer := range [...]settings.Layer{settings.User, settings.Managed} {
			for _, entry := range entries {
				if folder, _ := Pinned(a.Argv(entry.Hook, policy.Places), "--state-dir"); entry.Layer == layer && filepath.IsAbs(folder) {
					return folder
				}
			}
		}
	}
	return policy.Places.State
}
