// Package settings turns Claude Code's settings files, flags and agent files into a Policy
// in which everything remembers its position, and edits settings files in place.
package settings

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/wicket/wicket/internal/policy/rule"
)

// Mode is a permission mode. The empty Mode means that none was chosen.
type Mode string

// The permission modes.
const (
	Default     Mode = "default"
	AcceptEdits Mode = "acceptEdits"
	Plan        Mode = "plan"
	Auto        Mode = "auto"
	DontAsk     Mode = "dontAsk"
	Bypass      Mode = "bypassPermissions"
)

// Modes lists every mode.
func Modes() []Mode { return []Mode{Default, AcceptEdits, Plan, Auto, DontAsk, Bypass} }

// ParseMode reads a mode's name. "manual" is another name for default.
func ParseMode(name string) (Mode, error) {
	if name == "manual" {
		return Default, nil
	}
	if slices.Contains(Modes(), Mode(name)) {
		return Mode(name), nil
	}
	return "", fmt.Errorf("unknown mode %q; the modes are %v", name, Modes())
}

// IsStricterThan reports whether m lets less run unasked. Plan and dontAsk each permit something that the other does not.
func (m Mode) IsStricterThan(other Mode) bool {
	ranks := map[Mode]int{Bypass: -3, Auto: -2, AcceptEdits: -1, Default: 0, Plan: 1, DontAsk: 1}
	return ranks[m] > ranks[other]
}

// Layer is a rank of settings. A higher layer's single values win.
type Layer uint8

// The layers, lowest first.
const (
	User Layer = iota
	Project
	Local
	CommandLine
	Managed
)

func (l Layer) String() string {
	return [...]string{"user", "project", "local", "command line", "managed"}[l]
}

// inRepository reports whether the layer's file can arrive with somebody else's code.
func (l Layer) inRepository() bool { return l == Project || l == Local }

// isImposed reports whether the layer counts whatever --setting-sources says.
func (l Layer) isImposed() bool { return l == CommandLine || l == Managed }

// Policy is all that the settings say about a session. It does not change once loaded.
type Policy struct {
	// Places has every field filled in.
	Places Places
	// Flags is the command-line layer as it was given.
	Flags Flags

	// The rules in force. Those of one file keep their order.
	Deny, Ask, Allow []*rule.Rule
	// Directories are the working directories beside the project.
	Directories []Directory
	// DefaultMode applies to a call that names no mode. It is never empty.
	DefaultMode Mode

	Restrictions

	// These switches are nil when off. Hook.Inactive says what they mean for each hook.
	DisableAllHooks       *rule.Position
	AllowManagedHooksOnly *rule.Position
	// PluginOnlyHooks and PluginOnlyAgents are the parts of strictPluginOnlyCustomization.
	PluginOnlyHooks  *rule.Position
	PluginOnlyAgents *rule.Position
	// AllowManagedRulesOnly has already been applied to the rules.
	AllowManagedRulesOnly *rule.Position

	// OutranksManagedFiles names the source that the client uses in place of the managed folder's files, if any.
	OutranksManagedFiles string

	// MainAgent is the agent that the main thread runs as, if any.
	MainAgent string
	// PlansDirectory is the absolute folder that the plansDirectory setting names, or empty.
	PlansDirectory string
	// Untrusted is set when allow rules or directories were left out because the folder is not trusted.
	Untrusted bool

	SendGate SendGate
	// NoSnapshots is nil unless the snapshots before shell commands are switched off.
	NoSnapshots *rule.Position
	// BypassNeedsSandbox is nil unless bypass mode is refused outside wicket run.
	BypassNeedsSandbox *rule.Position
	// SandboxCommands is nil unless Claude Code's shell commands run in a sandbox that lasts for the session.
	SandboxCommands *rule.Position
	Reviewer        Reviewer
	// ClassifyAllShell makes auto mode set every allow rule for the shell aside.
	ClassifyAllShell bool

	// Hooks lists the hook handlers of all layers.
	Hooks []Hook
	// Files lists every settings file that was read or looked for, and each file that a flag names.
	Files []string

	// Broken lists the files that could not be read or parsed. While there is one, no call is allowed.
	Broken []Problem
	// Warnings lists what was skipped or read more kindly than the client would.
	Warnings []Problem
	// OutOfSight names restrictions that may be in force but cannot be read.
	OutOfSight []string

	managedHooksOff bool
	plugins         []pluginSwitch
	given           []*Agent
	agents          agentCache
	repo            repository
	// files holds the files that parsed, lowest rank first.
	files []*file
	// trusted is false until trustsProject has looked, unless the options assume it.
	trusted                bool
	sandbox                Sandbox
	trustOnce, sandboxOnce sync.Once
}

// Directory is an additional working directory.
type Directory struct {
	Path string
	// FromRepository is set when project or local settings added it. BlockReadsOutside and BlockWritesOutside do not count those.
	FromRepository bool
}

// Hook is one handler of a hook event.
type Hook struct {
	Event, Matcher string
	Type           HookType
	// Command is empty for a handler that is not a command.
	Command string
	// Args is nil when Command is shell text, and otherwise holds the program's arguments.
	Args []string
	// Shell is "bash", "powershell" or empty.
	Shell string
	// HTTP is nil for a handler of any other type.
	HTTP *HookRequest
	// Timeout is zero if the handler sets none.
	Timeout time.Duration
	// BlocksOnFailure is set by "onFailure": "block".
	BlocksOnFailure bool
	// If is the rule that limits the handler to some calls, or empty.
	If string
	// Async is set for a handler that the client does not wait for, and which so cannot decide.
	Async bool
	// Inactive is set when the client does not run the handler: it drops the file, or a switch turns it off.
	Inactive bool
	Layer    Layer
	Position rule.Position
	// MatcherLine is the line of the matcher, if there is one.
	MatcherLine int
}

// HookType is the kind of a handler.
type HookType string

// The types that need nothing of the client. The others are "mcp_tool", "prompt" and "agent".
const (
	CommandHook HookType = "command"
	HTTPHook    HookType = "http"
)

// HookRequest is where an HTTP handler posts.
type HookRequest struct {
	URL     string
	Headers map[string]string
	// AllowedEnvVars names the variables that a header's value may refer to.
	AllowedEnvVars []string
}

// Problem is something wrong in a file.
type Problem struct {
	Position rule.Position
	Message  string
	Flaw     Flaw
}

// Flaw is the kind of a problem.
type Flaw uint8

// The flaws.
const (
	// Unreadable is a file that cannot be read or parsed.
	Unreadable Flaw = iota
	// DropsFile makes the client ignore the whole file.
	DropsFile
	// BadValue costs only its own key or entry.
	BadValue
	// BadRule is a text that is no rule, or a mistyped one.
	BadRule
	// MistakenKey is a misspelt or misplaced key that only Wicket reads.
	MistakenKey
	RepeatedKey
	// WrongLayer is a value that counts only in another layer.
	WrongLayer
	NeedsTrust
	SkippedAgent
	// UntidyAgent is front matter that only Wicket may be able to read.
	UntidyAgent
	BadAgentTool
	BadAgentMode
)

func (p Problem) as(flaw Flaw) Problem {
	p.Flaw = flaw
	return p
}

func (p Problem) String() string { return p.Position.String() + ": " + p.Message }

// Agent is a subagent's definition.
type Agent struct {
	Name string
	// Position is the definition's file. For a built-in agent its File is "built in".
	Position rule.Position

	// LimitsTools is set when the agent has only the tools in Tools, which may be none.
	LimitsTools bool
	// Tools holds rules parsed as allow rules, one for each pattern. A specifier narrows its tool.
	Tools []*rule.Rule
	// Disallowed holds rules parsed as deny rules. Each removes its whole tool.
	Disallowed []*rule.Rule
	// ToolsLine is the line of the tools key.
	ToolsLine int

	// Mode is the agent's permissionMode, and ModeLine its line.
	Mode     Mode
	ModeLine int
	// FromPlugin is set for a plugin's agent, whose mode the client ignores.
	FromPlugin bool

	// ToolsMistyped and ModeMistyped are set when a limit is so written that the client may not apply it.
	ToolsMistyped, ModeMistyped bool

	// Keys lists the keys of a file's front matter, and a definition's stray limits.
	Keys []Key

	// hooks holds the handlers of the definition, and flagged is set if that comes from --agents.
	hooks   []Hook
	flagged bool
	// answersPrompts is set when the definition may have a PermissionRequest hook.
	answersPrompts bool
	// salvaged is set when the front matter is so broken that the client probably skips the file.
	salvaged bool
}

// ParseGrant reads an allow rule that a person has granted, as the local settings would hold it.
func (p *Policy) ParseGrant(text string) (*rule.Rule, error) {
	if lock := p.AllowManagedRulesOnly; lock != nil {
		return nil, fmt.Errorf("only managed settings can allow (%s)", lock)
	}
	return rule.Parse(text, rule.Allow, p.Places.source("granted in this run", p.Places.Project), 0)
}
