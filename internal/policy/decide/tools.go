package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/rule"
)

// class is how a tool is judged.
type class uint8

const (
	// prompting tools ask unless a rule allows them.
	prompting class = iota
	// external tools are like those, but plan mode does not honour their allow rules. Every tool that the table lacks is one.
	external
	// free tools are those that Claude Code never asks about. Some reach far: RemoteTrigger starts agents in the cloud.
	free
	// interactive tools always need a person.
	interactive
	runsShell
	runsPowerShell
	readsFile
	searchesFiles
	editsFile
	fetches
	// declares is for a harness's own tool, whose call says what it does.
	declares
)

// hasEffects reports whether a call is judged by what it does, and not by its tool's name.
func (c class) hasEffects() bool {
	return slices.Contains([]class{runsShell, runsPowerShell, readsFile, searchesFiles, editsFile, fetches, declares}, c)
}

// tool describes one of Claude Code's tools.
type tool struct {
	names string
	class class
	// subject is the field that says what the tool acts on. A parameter rule cannot name it.
	subject string
	// optional is set when the subject may be left out.
	optional bool
	// parameters lists the other fields, to tell a parameter rule from a pattern with a colon.
	// Where it is empty, any name counts.
	parameters string
	// files says where else the input names local files.
	files fileFields
	// schedules is the field for a later prompt, which may call a skill as /name.
	schedules string
}

var tools = []tool{
	{names: "Bash", class: runsShell, subject: "command", parameters: rule.ShellParameters},
	{names: "Read", class: readsFile, subject: "file_path", parameters: "offset limit pages allow_large"},
	{names: "Edit MultiEdit", class: editsFile, subject: "file_path", parameters: "old_string new_string replace_all"},
	{names: "Write", class: editsFile, subject: "file_path", parameters: "content"},
	{names: "NotebookEdit", class: editsFile, subject: "notebook_path", parameters: "new_source cell_id cell_type edit_mode"},
	{names: "Grep", class: searchesFiles, subject: "path", optional: true, parameters: "pattern glob type output_mode -i -n -o -A -B -C context head_limit offset multiline"},
	{names: "Glob", class: searchesFiles, subject: "path", optional: true, parameters: "pattern"},
	{names: "LSP", class: searchesFiles, subject: "filePath", optional: true, parameters: "operation"},
	{names: "Monitor", class: runsShell, subject: "command", optional: true, parameters: "description timeout_ms persistent"},
	{names: "PowerShell", class: runsPowerShell, subject: "command", parameters: "description timeout run_in_background"},
	{names: "WebFetch", class: fetches, subject: "url", parameters: "prompt offset"},
	{names: "Agent", class: free, parameters: "description prompt subagent_type model effort run_in_background name isolation"},
	{names: "Skill", class: prompting, parameters: "skill args"},
	{names: "AskUserQuestion", class: interactive},
	{names: "WebSearch ExitPlanMode EnterWorktree", class: prompting},
	{names: "Workflow", class: prompting, files: fileFields{reads: "scriptPath"}},
	{names: "ShareOnboardingGuide", class: prompting, files: fileFields{alwaysReads: "ONBOARDING.md"}},
	{names: "Artifact", class: prompting, files: artifactFiles},
	{names: "ArtifactData ArtifactCheck", class: external, files: artifactFiles},
	{names: "Projects", class: external, files: fileFields{reads: "local_path"}},
	{names: "DesignSync", class: external, files: fileFields{reads: "localDir files.localPath", root: "localDir"}},
	{names: "SendUserFile", class: free, files: fileFields{reads: "files"}},
	{names: "SendFile", class: external, files: fileFields{reads: "files"}},
	{names: "SendUserMessage", class: external, files: fileFields{reads: "attachments"}},
	{names: "mcp__claude-in-chrome__file_upload", class: external, files: fileFields{reads: "paths"}},
	{names: "ReadMcpResourceTool", class: free, files: fileFields{uri: "uri"}},
	{names: "ReadMcpResourceDirTool", class: external, files: fileFields{uri: "uri"}},
	{names: "CronCreate ScheduleWakeup", class: free, schedules: "prompt"},
	{class: free, names: "ToolSearch TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskStop TaskOutput CronDelete CronList " +
		"RemoteTrigger EnterPlanMode ExitWorktree SendMessage ListAgents PushNotification ReportFindings " +
		"ListMcpResourcesTool WaitForMcpServers EndConversation SubagentHandback StructuredOutput"},
}

// artifactFiles has files as a list of paths, or as a map from each published path to its source.
var artifactFiles = fileFields{
	reads: "file_path file_paths writes.file_path files files.* files.*.from", root: "root",
	savesIn: "out_dir", savesAs: "path paths asset_id asset_ids doc_id",
}

var unlistedTool = tool{class: external}

func lookupTool(name string) *tool {
	for i := range tools {
		if effect.InList(tools[i].names, name) {
			return &tools[i]
		}
	}
	return &unlistedTool
}

// IsTool reports whether name is one of Claude Code's own tools.
func IsTool(name string) bool { return lookupTool(name) != &unlistedTool }

// ToolNames lists Claude Code's own tools.
func ToolNames() []string {
	var names []string
	for _, known := range tools {
		names = append(names, strings.Fields(known.names)...)
	}
	return names
}

// SubjectField names the input field that says what a tool acts on, or is "".
func SubjectField(name string) string { return lookupTool(name).subject }

// IsParameterRule reports whether a rule tests a field of its tool's input.
func IsParameterRule(r *rule.Rule) bool {
	if !strings.Contains(r.Specifier, ":") {
		return false
	}
	name, _, ok := r.Parameter()
	if !ok {
		return false
	}
	known := lookupTool(r.Tool)
	return effect.InList(known.parameters, name) || known.parameters == "" && name != known.subject
}

// CheckFieldNames refuses an input in which Go's JSON decoder, which ignores letter case, would find another value than the one that is judged.
func CheckFieldNames(tool string, input object.Object) error {
	known := lookupTool(rule.CanonicalTool(tool))
	seen := map[string]string{}
	for name := range input.Names() {
		folded := foldCase(name)
		if other := cmp.Or(known.fieldLike(folded), seen[folded], name); other != name {
			return fmt.Errorf("the field %.40q differs from %.40q only in letter case", name, other)
		}
		seen[folded] = name
	}
	return nil
}

// fieldLike returns the tool's field that has this name in some letter case, or "".
func (t *tool) fieldLike(name string) string {
	if strings.EqualFold(t.subject, name) {
		return t.subject
	}
	for field := range strings.SplitSeq(t.parameters, " ") {
		if strings.EqualFold(field, name) {
			return field
		}
	}
	return ""
}

// EditsFiles reports whether a tool is one of those that write a file.
func EditsFiles(tool string) bool { return lookupTool(tool).class == editsFile }

// foldCase gives one spelling to the names that a decoder which ignores case takes for the same, such as "K" and the Kelvin sign.
func foldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// hasParameter reports whether the input meets a parameter rule under any case of the name.
// Servers differ in which of several such fields they take, so each counts.
func (j *judge) hasParameter(r *rule.Rule) bool {
	wanted, _, _ := r.Parameter()
	wanted = foldCase(wanted)
	for name := range j.call.Input.Names() {
		if foldCase(name) != wanted {
			continue
		}
		if sent, ok := j.call.Input.Scalar(name); ok && r.MatchesParameter(sent) {
			return true
		}
	}
	return false
}
