package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/settings"
)

// Scope is the layer of Claude Code's settings that holds the hook.
type Scope string

// The scopes.
const (
	UserScope    Scope = "user"
	ProjectScope Scope = "project"
	LocalScope   Scope = "local"
	ManagedScope Scope = "managed"
)

// Scopes lists every scope, the default first.
func Scopes() []Scope { return []Scope{UserScope, ProjectScope, LocalScope, ManagedScope} }

// InstallOptions say where the hook goes.
type InstallOptions struct {
	Client *Adapter
	Scope  Scope
	Places settings.Places
	// Binary is the absolute path of the running program.
	Binary string
	// DryRun works out the change and writes nothing.
	DryRun bool
	// SendGate also switches the send gate on. Observe installs a hook that only logs.
	SendGate, Observe bool
	// Sandbox sends the client's shell commands into a session's sandbox. ClientSandbox switches on the client's own instead.
	Sandbox, ClientSandbox bool
	// Portable installs a hook that names no path of this machine.
	Portable bool
}

// Change is what Install or Uninstall did to a file, or would do.
type Change struct {
	File          string
	Before, After []byte
	// Warnings are the reasons why the result may not be what the person expects.
	Warnings []string
	// Step is what the person must still do or know before the hook runs.
	Step string
}

// File returns the scope's settings file, its layer, and the mode to create it with.
func (s Scope) File(places settings.Places) (string, settings.Layer, fs.FileMode, error) {
	switch s {
	case UserScope:
		return places.UserFile(), settings.User, 0o600, nil
	case ProjectScope:
		return places.ProjectFile(), settings.Project, 0o644, nil
	case LocalScope:
		return places.LocalFile(), settings.Local, 0o644, nil
	case ManagedScope:
		// A drop-in survives the tools that rewrite the base file.
		return filepath.Join(places.DropInFolder(), "wicket.json"), settings.Managed, 0o644, nil
	}
	return "", 0, 0, fmt.Errorf("unknown scope %q; the scopes are %v", s, Scopes())
}

const managedInstall = "'sudo wicket install --scope managed'"

// reinstall tells a person how to install the hook in a layer.
func (a *Adapter) reinstall(layer settings.Layer) string {
	if layer == settings.CommandLine {
		return "remove the entry, and " + a.reinstall(settings.User)
	}
	return "run '" + a.commandFor("install", Scope(layer.String())) + "'"
}

// commandFor is what a person types to install or uninstall this client's hook in a scope.
func (a *Adapter) commandFor(name string, scope Scope) string {
	command := "wicket " + strings.Join(a.command(name), " ")
	if scope == ManagedScope {
		command = "sudo " + command
	}
	if scope != UserScope {
		command += " --scope " + string(scope)
	}
	return command
}

// command returns the arguments for a subcommand of wicket that is about this client.
func (a *Adapter) command(name string) []string {
	if a.Native {
		return []string{name}
	}
	return []string{name, "--client", a.Name}
}

// Install makes a client run Wicket before each tool call, and Claude Code also before each change of its settings.
// It replaces Wicket's earlier entries in the scope's file and touches no other hook.
func Install(options InstallOptions) (Change, error) {
	if isGoRunBinary(options.Binary) {
		return Change{}, errors.New("this binary was built by go run and will be deleted, which would block every tool call; " +
			"run go install ./cmd/wicket, and then wicket install")
	}
	if runtime.GOOS == "windows" && !options.Client.Hook.WorksOnWindows {
		return Change{}, errors.New("on Windows, Wicket can be installed only in Claude Code")
	}
	places, err := options.Places.Resolve()
	if err = cmp.Or(err, options.checkPortable()); err != nil {
		return Change{}, err
	}
	options.Places = places
	if options.Sandbox, err = options.wantsSandbox(); err != nil {
		return Change{}, err
	}
	argv := options.hookArgv()
	change, err := options.setHooks(options.entries(argv))
	if err != nil {
		return Change{}, err
	}
	change.Step = options.Client.Hook.NextStep
	if options.Scope == ProjectScope && filepath.IsAbs(argv[0]) {
		change.Warnings = append(change.Warnings, "wicket is not on PATH, so this shared file names "+argv[0]+
			"; every tool call is blocked for anybody who has no wicket there")
	}
	if options.Portable && options.Scope != ProjectScope {
		change.Warnings = append(change.Warnings, portableRisk)
	}
	if options.Observe {
		change.Warnings = append(change.Warnings, "this hook only observes and blocks nothing; 'wicket log' shows what it would do, "+
			"and installing again without --observe puts it in force")
	}
	return change, nil
}

// Uninstall removes Wicket's entries from the scope's file, and the containers that this empties.
func Uninstall(options InstallOptions) (Change, error) {
	places, err := options.Places.Resolve()
	if err != nil {
		return Change{}, err
	}
	options.Places = places
	return options.setHooks(nil)
}

// setHooks makes the wanted entries Wicket's only ones in the client's file for the scope.
func (o InstallOptions) setHooks(wanted []settings.Entry) (Change, error) {
	a := o.Client
	if !a.Native && o.Scope != UserScope && o.Scope != ProjectScope {
		return Change{}, fmt.Errorf("the scopes for %s are %s and %s, not %q", a.Title, UserScope, ProjectScope, o.Scope)
	}
	policyFile, layer, mode, err := o.Scope.File(o.Places)
	if err != nil {
		return Change{}, err
	}
	file := a.hookFile(layer, o.Places)
	if a.plugin != "" {
		return o.setPlugin(file, policyFile, mode, len(wanted) > 0)
	}
	editor, err := settings.Edit(file)
	if err != nil {
		return Change{}, err
	}
	othersBefore := o.otherPositions(editor)
	if err := editor.SetHooks(wanted, o.owns); err != nil {
		return Change{}, err
	}
	if err := o.setSandboxKeys(editor, len(wanted) > 0); err != nil {
		return Change{}, err
	}
	// The send gate is a key of the policy, whichever client gets the hook.
	gateEditor := editor
	if o.SendGate && file != policyFile {
		gateEditor, err = settings.Edit(policyFile)
	}
	if o.SendGate && err == nil {
		err = gateEditor.EnableSendGate()
	}
	if err != nil {
		return Change{}, err
	}

	change := Change{File: file, Before: editor.Before(), After: editor.After()}
	if a.Hook.TrustedByPosition && !slices.Equal(othersBefore, o.otherPositions(editor)) {
		change.Warnings = append(change.Warnings, "other hooks in this file have moved up, and "+a.Title+" skips them until you trust them again")
	}
	if a.Native {
		change.Warnings = append(change.Warnings, o.policyWarnings(editor, file, layer, len(wanted) > 0)...)
	} else if flaw := editor.NotPlainJSON(a.Hook.AllowsComments); flaw != nil && len(wanted) > 0 {
		change.Warnings = append(change.Warnings, flaw.String()+"; until that is fixed, "+a.Title+" does not read this file and never runs the hook")
	}
	// A file that only held the hook goes with it.
	isEmpty := o.Scope == ManagedScope && editor.IsEmpty() || a.Hook.Flat && editor.HoldsOnlyVersion()
	removesFile := isEmpty && !slices.Equal(change.Before, change.After) && isRegularFile(file)
	if removesFile {
		change.After = nil
	}

	switch {
	case o.DryRun:
	case removesFile:
		err = os.Remove(file)
	default:
		err = gateEditor.Save(mode)
		if err == nil && gateEditor != editor {
			err = editor.Save(mode)
		}
	}
	if errors.Is(err, fs.ErrPermission) && o.Scope == ManagedScope {
		err = fmt.Errorf("%w; the managed scope needs an administrator, so try sudo", err)
	}
	return change, err
}

// otherPositions lists where the hooks of others stand in a file.
func (o InstallOptions) otherPositions(editor *settings.Editor) [][2]int {
	var positions [][2]int
	for _, handler := range editor.Handlers() {
		if !o.owns(handler.Hook) {
			positions = append(positions, [2]int{handler.Group, handler.Index})
		}
	}
	return positions
}

func isRegularFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// hookArgv returns the command that the client is to run.
func (o InstallOptions) hookArgv() []string {
	argv := append([]string{o.Binary}, o.Client.command("hook")...)
	onPath, err := exec.LookPath("wicket")
	switch {
	case err != nil:
	case o.Scope == ProjectScope || o.Portable:
		argv[0] = "wicket"
	case o.Scope != ManagedScope && disk.SameFile(onPath, o.Binary):
		// A package manager's link outlives the versioned folder that it leads to.
		argv[0] = onPath
	}
	if (o.Scope == UserScope || o.Scope == LocalScope) && !o.Portable {
		// A project's env reaches the hook, and could otherwise point it at other settings.
		argv = append(argv, "--config-dir", o.Places.Config, "--state-dir", o.Places.State)
	}
	if o.Observe {
		argv = append(argv, observeFlag)
	} else if o.Client.Hook.ShowsArguments {
		argv = append(argv, "--"+settings.AdviceFlag, o.adviceIfMissing(argv[0]))
	}
	return argv
}

// entries writes that command in the client's form, once for each event.
func (o InstallOptions) entries(argv []string) (entries []settings.Entry) {
	form := o.Client.Hook
	if o.Observe {
		// Not even a missing binary may block.
		form.BlockingMember, form.BlockingSuffix = "", ""
	}
	command := `"command":` + object.Quote(shellText(argv)+form.BlockingSuffix)
	if form.ProgramKey != "" {
		command = fmt.Sprintf(`%q:%s,"args":%s`, form.ProgramKey, object.Quote(argv[0]), jsonList(argv[1:], ","))
	}
	members := append([]string{`"type":"command"`, command}, form.Members...)
	if form.BlockingMember != "" {
		members = append(members, form.BlockingMember)
	}
	if o.Sandbox {
		form.Events = append(slices.Clone(form.Events), SessionStart)
	}
	for _, event := range form.Events {
		entries = append(entries, settings.Entry{Event: event, Matcher: form.Matcher, Flat: form.Flat, Handler: "{" + strings.Join(members, ",") + "}"})
	}
	return entries
}

func jsonList(words []string, separator string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = object.Quote(word)
	}
	return "[" + strings.Join(quoted, separator) + "]"
}

// shellText quotes words for sh and fish. No name follows a "$", since Gemini expands variables in its settings.
func shellText(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-") != "" {
			quoted[i] = "'" + strings.NewReplacer("'", `'"'"'`, "$", "$''").Replace(word) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// isGoRunBinary knows go run's work folder, go-build123/b001/exe, and its place in the build cache, HASH-d.
func isGoRunBinary(path string) bool {
	const hashLength = 64
	folder := filepath.Base(filepath.Dir(path))
	return folder == "exe" && strings.Contains(path, "go-build") || len(folder) == hashLength+len("-d") && strings.HasSuffix(folder, "-d")
}

// policyWarnings looks at an edited file of the policy and beyond it, for what would switch the hook off or keep Wicket on.
func (o InstallOptions) policyWarnings(editor *settings.Editor, file string, layer settings.Layer, installing bool) (warnings []string) {
	if flaw := editor.Ignored(layer); flaw != nil && installing {
		warnings = append(warnings, flaw.String()+"; until that is fixed, Claude Code ignores this whole file and never runs the hook")
	}
	policy, err := settings.Load(settings.Options{Places: o.Places})
	if err != nil {
		return append(warnings, err.Error())
	}
	for _, hook := range policy.Hooks {
		if installing && hook.Event == PreToolUse && hook.Position.File != file && o.owns(hook) {
			warnings = append(warnings, fmt.Sprintf("%s: Wicket is installed in the %s scope as well", hook.Position, hook.Layer))
		}
	}
	if gate := policy.SendGate.Enabled; !installing && gate != nil && gate.File == file {
		warnings = append(warnings, gate.String()+": the send gate's settings stay, and hold nothing back without a hook")
	}
	if !installing {
		return warnings
	}
	for _, problem := range policy.Broken {
		warnings = append(warnings, problem.String()+"; Wicket allows no call until that is fixed")
	}
	if source := policy.OutranksManagedFiles; source != "" && o.Scope == ManagedScope {
		warnings = append(warnings, "Claude Code uses "+source+" in place of the managed files, so the hook belongs there")
	}
	if key, position := policy.HooksOff(layer); position != nil {
		warnings = append(warnings, fmt.Sprintf("%s: %s keeps Claude Code from running the hook", position, key))
	}
	return warnings
}

// owns also knows this very program, whatever its file is called.
func (o InstallOptions) owns(hook settings.Hook) bool {
	return hook.IsWicket() || hook.Command == o.Binary && len(hook.Args) > 0 && hook.Args[0] == "hook" ||
		strings.HasPrefix(hook.Command, shellText([]string{o.Binary, "hook", "--client", o.Client.Name}))
}
