package adapter

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// The keys that install --sandbox sets.
const (
	sandboxKey  = "wicket.sandboxCommands"
	allowKey    = "permissions.allow"
	excludedKey = "sandbox.excludedCommands"
)

// ClaudeProcess returns the number of the Claude Code that runs this hook, or 0.
func ClaudeProcess() int {
	pid, _ := strconv.Atoi(os.Getenv("CLAUDE_PID"))
	return pid
}

// Wrapper is Wicket's program, as the hook names it in the commands that it rewrites.
type Wrapper string

// pattern matches each call of the wrapper, in a Bash rule.
func (w Wrapper) pattern() string {
	return shellText([]string{string(w), decide.WrapperCommand}) + " *"
}

func isWrapperPattern(text string) bool {
	return strings.HasSuffix(text, " "+decide.WrapperCommand+" *") && filepath.IsAbs(strings.TrimPrefix(text, "'"))
}

// IsAllowed reports whether the client runs the wrapper unasked.
func (w Wrapper) IsAllowed(policy *settings.Policy) bool {
	return slices.ContainsFunc(policy.Allow, func(r *rule.Rule) bool { return r.Tool == "Bash" && r.Specifier == w.pattern() })
}

// WhyNoSandbox says why no command of a session may be rewritten, although the key is on. The client's own rules would no longer see it.
func WhyNoSandbox(policy *settings.Policy) string {
	keys := policy.Sandbox()
	switch {
	case system.InSandbox():
		return "the whole client runs in a sandbox already"
	case len(policy.OutOfSight) > 0:
		return "rules that Wicket cannot read may hold: " + policy.OutOfSight[0]
	case policy.HasPermissionRequestHook(""):
		return "a PermissionRequest hook may want to see the questions that the sandbox would remove"
	case keys.ClientSandbox != nil && !slices.ContainsFunc(keys.Excluded, func(v settings.Value) bool { return isWrapperPattern(v.Text) }):
		return "Claude Code's own sandbox is on, and sandbox.excludedCommands lacks the wrapper"
	}
	return ""
}

// Rewrite is the answer that has the client run the wrapper. It holds no decision, so it ends in a question if another hook's rewrite wins.
func (w Wrapper) Rewrite(input object.Object, ticket, label string) string {
	command := shellText([]string{string(w), decide.WrapperCommand, ticket}) + " '" + strings.ReplaceAll(label, "'", `'\''`) + "'"
	updated := input.Edited(map[string][]byte{"command": []byte(object.Quote(command))})
	return `{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":` + string(updated) + "}}\n"
}

// KeepFolder has the session's shells follow a cd that happens inside, by a function with the wrapper's name.
// The wrapper reports the folder if it gets the variable.
func (w Wrapper) KeepFolder(variable string) error {
	name := os.Getenv("CLAUDE_ENV_FILE")
	if name == "" || shellText([]string{string(w)}) != string(w) {
		return errors.New("the shell will not follow a cd, since that needs a path to wicket without spaces or signs")
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// The quiet form of zsh's cd runs no hook, which would be outside.
	_, err = file.WriteString(strings.NewReplacer("WRAPPER", string(w), "VARIABLE", variable, "INSIDE", decide.WrapperCommand).Replace(`function WRAPPER {
  if [[ $1 != INSIDE ]]; then command WRAPPER "$@"; return; fi
  local __wicket_folder __wicket_status=0
  { __wicket_folder=$(VARIABLE=1 command WRAPPER "$@" 3>&1 1>&4 4>&-) || __wicket_status=$?; } 4>&1
  if [[ -d $__wicket_folder ]]; then builtin cd ${ZSH_VERSION:+-q} -- "$__wicket_folder"; fi
  return $__wicket_status
}
`))
	return errors.Join(err, file.Close())
}

// SessionContext is an answer to SessionStart that tells the model something.
func SessionContext(text string) string {
	return `{"hookSpecificOutput":{"hookEventName":"SessionStart","additionalContext":` + object.Quote(text) + "}}\n"
}

// WithMessage adds a message for the person to an answer, which may be empty.
func WithMessage(answer, message string) string {
	if message == "" {
		return answer
	}
	member := `{"systemMessage":` + object.Quote("Wicket: "+message)
	if rest, ok := strings.CutPrefix(answer, "{"); ok {
		return member + "," + rest
	}
	return member + "}\n"
}

// wantsSandbox also holds for a file that has it on, so that installing again mends its paths and takes nothing away.
func (o InstallOptions) wantsSandbox() (bool, error) {
	mayHave := o.Client.Native && (o.Scope == UserScope || o.Scope == ManagedScope) && !o.Observe
	if o.Sandbox && (!mayHave || o.Portable) {
		return false, errors.New("--sandbox is for Claude Code, in the user or the managed scope, and goes with neither --observe nor --portable")
	}
	if o.Sandbox || !mayHave {
		return o.Sandbox, nil
	}
	file, _, _, _ := o.Scope.File(o.Places)
	var set struct {
		Wicket struct{ SandboxCommands bool }
	}
	if editor, err := settings.ReadFile(file); err == nil {
		_ = json.Unmarshal(editor.JSON(), &set) // what has another type is off
	}
	if set.Wicket.SandboxCommands && o.Portable {
		return false, errors.New("the session's sandbox is on, and its entries name this machine's binary; run 'wicket uninstall' before 'wicket install --portable'")
	}
	return set.Wicket.SandboxCommands, nil
}

// setSandbox writes the key, and lets the wrapper past the client's question and out of the client's own sandbox. Without a wrapper it removes those.
func setSandbox(editor *settings.Editor, w Wrapper) error {
	isStale := func(pattern string) bool { return isWrapperPattern(pattern) && (w == "" || pattern != w.pattern()) }
	err := errors.Join(editor.Remove(excludedKey, isStale),
		editor.Remove(allowKey, func(text string) bool { return isStale(strings.TrimSuffix(strings.TrimPrefix(text, "Bash("), ")")) }))
	if w == "" {
		return errors.Join(err, editor.Unset(sandboxKey))
	}
	return errors.Join(err, editor.Set(sandboxKey, "true"), editor.Add(allowKey, "Bash("+w.pattern()+")"), editor.Add(excludedKey, w.pattern()))
}

// useClientSandbox switches on Claude Code's own, so that it neither starts without it nor asks about what runs in it.
func useClientSandbox(editor *settings.Editor) (err error) {
	for _, key := range [...]string{"enabled", "failIfUnavailable", "autoAllowBashIfSandboxed"} {
		err = errors.Join(err, editor.Set("sandbox."+key, "true"))
	}
	return err
}

func (o InstallOptions) setSandboxKeys(editor *settings.Editor, installs bool) error {
	switch {
	case !o.Client.Native:
		return nil
	case o.ClientSandbox:
		return useClientSandbox(editor)
	case o.Sandbox:
		return setSandbox(editor, Wrapper(o.hookArgv()[0]))
	case !installs:
		return setSandbox(editor, "")
	}
	return nil
}
