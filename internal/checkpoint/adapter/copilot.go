package adapter

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/checkpoint"
	"github.com/wicket/wicket/internal/checkpoint/approval"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const copilotAnswer = `"permissionDecision":%[1]s,"permissionDecisionReason":%[2]s`

var copilot = Adapter{
	Client: &client.Copilot, read: readTranslated, isAskedAlready: isAskedAlready, whyOff: copilotWhyOff,
	dialects: []dialect{{
		recognises: func(payload object.Object) bool { return payload.Has("toolName") || payload.Has("toolArgs") },
		event:      "preToolUse", tool: "toolName", input: "toolArgs", session: "sessionId", agent: "agentType",
		answer: `{` + copilotAnswer + `}`,
	}, {
		// A hook for "PreToolUse" gets Claude Code's names for fields and tools, and Copilot's for arguments.
		recognises: func(payload object.Object) bool {
			return (payload.Has("timestamp") || os.Getenv(client.Copilot.ProjectVariable) != "") &&
				!slices.ContainsFunc([]string{"transcript_path", "tool_use_id", "permission_mode"}, payload.Has)
		},
		event: PreToolUse, tool: "tool_name", input: "tool_input", session: "session_id", agent: "agent_type",
		answer: `{` + copilotAnswer + `,` + claudeAnswer + `}`,
	}},
	probe:       `{"sessionId":%s,"cwd":%s,"toolName":"bash","toolArgs":{"command":%s}}`,
	hidesErrors: true,
	tools: []toolMapping{
		{names: "bash Bash", as: "Bash"},
		{names: "write_bash", as: "Bash", renames: "input=command", refine: readKeys},
		{names: "powershell", as: "PowerShell"},
		{names: "write_powershell", as: "PowerShell", renames: "input=command", refine: readKeys},
		{names: "view Read", as: "Read", renames: "path=file_path"},
		{names: "create Write", as: "Write", renames: "path=file_path file_text=content"},
		{
			names: "edit str_replace_editor apply_patch Edit", as: "Edit", bare: "input", refine: readCopilotEdit,
			renames: "path=file_path old_str=old_string new_str=new_string input=patch",
		},
		{names: "glob Glob", as: "Glob", refine: readSearchPaths},
		{names: "grep rg Grep", as: "Grep", refine: readCopilotSearch},
		{names: "web_fetch WebFetch", as: "WebFetch"},
		{names: "web_search", as: "WebSearch"},
		{names: "task Agent", as: "Agent", renames: "agent_type=subagent_type"},
		{names: "skill", as: "Skill"},
	},
	remarks:  "description shellId mode initial_wait delay",
	mcpNames: copilotMCPNames,
}

// copilotMCPNames reads SERVER-TOOL, where both parts can hold dashes. None of Copilot's own tools has one.
func copilotMCPNames(name string, _ object.Object) ([]string, error) {
	return mcpReadings(name, '-'), nil
}

// readCopilotEdit tells apart the tools that all arrive as Edit in Claude Code's spelling.
func readCopilotEdit(t *translation) error {
	switch input := t.Call.Input; {
	case input.Has("patch") && input.Has("file_path"):
		return errors.New("it has both a patch and a path")
	case input.Has("patch") || t.name == "apply_patch":
		return readPatch(t)
	case text(input, "command") == "view" && t.name != "edit" && !input.Has("old_string") && !input.Has("new_string"):
		t.Call.Tool, t.Call.Translated.Aliases = "Read", nil
	}
	return nil
}

// readSearchPaths adds the folders of a search. Copilot splits a lone string that names no path.
func readSearchPaths(t *translation) error {
	paths, err := t.texts("paths")
	if _, isLone := t.Call.Input.Scalar("paths"); isLone && len(paths) == 1 {
		paths = slices.Compact(append(paths, strings.Fields(strings.ReplaceAll(paths[0], ",", " "))...))
	}
	for _, name := range paths {
		t.add(decide.Subject{Name: name})
	}
	return err
}

func readCopilotSearch(t *translation) error {
	return cmp.Or(readSearchPaths(t), t.searchesContent("glob"))
}

// isAskedAlready reports whether another of Wicket's hooks has put this very question about this try.
// Copilot runs its own hook and the one in a project's Claude Code settings, and prompts for each that asks.
func isAskedAlready(payload Payload, outcome checkpoint.Outcome) bool {
	policy := outcome.Policy
	if payload.ToolUseID == "" || len(payload.Client.borrowedEntries(policy)) == 0 || system.InSandbox() {
		return false
	}
	if own, _ := payload.Client.Installed(policy); len(own) == 0 {
		return false
	}
	question := fmt.Sprintf("%q %q %s", payload.ToolUseID, outcome.Reason, payload.Call.Input.JSON())
	return approval.Store{StateDir: policy.Places.State}.IsAskedAlready(question, outcome.Approval.Entrance, time.Now())
}

// copilotSettings is the part of Copilot's files that bears on hooks.
type copilotSettings struct {
	DisableAllHooks               bool
	DisabledHooks, TrustedFolders []string
}

// copilotProjectFiles are the settings that Copilot reads in a repository.
var copilotProjectFiles = []string{
	".github/copilot/settings.json", ".github/copilot/settings.local.json", ".claude/settings.json", ".claude/settings.local.json",
}

func copilotWhyOff(d *Diagnosis, entry Installed) *Failure {
	folder := d.Client.folder(d.Policy.Places)
	var state copilotSettings
	d.readJSON(filepath.Join(folder, "config.json"), &state)
	files := []string{entry.Position.File, filepath.Join(folder, "settings.json")}
	// These count only in a trusted folder, but --trust-folder makes any folder that.
	for _, name := range copilotProjectFiles {
		files = append(files, filepath.Join(foldersFromRoot(d.Policy.Places.Project)[0], name))
	}
	for _, file := range files {
		var found copilotSettings
		d.readJSON(file, &found)
		if found.DisableAllHooks {
			return &Failure{"cannot be relied on, because disableAllHooks is set in " + file, "remove that key"}
		}
		if len(found.DisabledHooks) > 0 {
			d.Add(Warn, "disabledHooks in "+file+" switches some hooks off, and Wicket cannot tell which", "remove that key")
		}
	}
	if entry.Layer == settings.Project && !slices.ContainsFunc(state.TrustedFolders, d.holdsProject) {
		return &Failure{"never runs, because Copilot CLI does not trust this folder", "start copilot here, and trust the folder for good"}
	}
	return nil
}
