package adapter

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const openCodeEvent = "tool.execute.before"

//go:embed opencode_plugin.js
var openCodePlugin string

var openCode = Adapter{
	Client: &client.OpenCode, read: readTranslated, plugin: openCodePlugin, whyOff: openCodeWhyOff,
	dialects: []dialect{{
		recognises: func(payload object.Object) bool { return text(payload, "hook_event_name") == openCodeEvent },
		event:      openCodeEvent, tool: "tool", input: "args", session: "sessionID", call: "callID",
		answer: `{"decision":%[1]s,"reason":%[2]s}`,
	}},
	probe:     `{"hook_event_name":"tool.execute.before","sessionID":%s,"cwd":%s,"tool":"bash","args":{"command":%s}}`,
	cannotAsk: always("OpenCode cannot safely ask for a plugin"),
	pass:      "{}\n",
	tools: []toolMapping{
		{names: "bash", as: "Bash", dir: "workdir"},
		{names: "read lsp", as: "Read", renames: "filePath=file_path"},
		{names: "write", as: "Write", renames: "filePath=file_path"},
		{names: "edit", as: "Edit", renames: "filePath=file_path oldString=old_string newString=new_string replaceAll=replace_all"},
		{names: "apply_patch", as: "Edit", renames: "patchText=patch", refine: readPatch},
		{names: "glob", as: "Glob"},
		{names: "grep", as: "Grep", renames: "include=glob", refine: readOpenCodeSearch},
		{names: "webfetch", as: "WebFetch"},
		{names: "websearch", as: "WebSearch"},
		{names: "task", as: "Agent"},
		{names: "skill", as: "Skill", renames: "name=skill"},
		{names: "list_mcp_resources list_mcp_resource_templates", as: "ListMcpResourcesTool"},
		{names: "read_mcp_resource", as: "ReadMcpResourceTool"},
	},
	remarks:  "description timeout",
	mcpNames: openCodeMCPNames,
}

// openCodeMCPNames reads SERVER_TOOL by the servers in the settings. For a server that was added later, any underscore may be the separator.
func openCodeMCPNames(name string, payload object.Object) (names []string, _ error) {
	if effect.InList("apply_patch plan_exit list_mcp_resources list_mcp_resource_templates read_mcp_resource", name) {
		return nil, nil
	}
	var servers []string
	if payload.Has("servers") && json.Unmarshal(payload.Raw("servers"), &servers) != nil {
		return nil, errors.New("servers must be a list of names")
	}
	readings := mcpReadings(name, '_')
	slices.Reverse(readings)
	for _, reading := range readings {
		if slices.ContainsFunc(servers, func(server string) bool { return strings.HasPrefix(reading, client.MCPName(server, "")) }) {
			names = append(names, reading)
		}
	}
	if len(names) == 0 {
		return readings, nil
	}
	return names, nil
}

// readOpenCodeSearch follows OpenCode, which searches the whole folder around any path that is not a folder itself.
func readOpenCodeSearch(t *translation) error {
	name := absolute(t.Call.Dir, text(t.Call.Input, "path"))
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		if target, err := filepath.EvalSymlinks(name); err == nil {
			name = target
		}
		t.add(decide.Subject{Name: filepath.Dir(name)})
	}
	return t.searchesContent("include")
}

func openCodeWhyOff(d *Diagnosis, entry Installed) *Failure {
	isSet := func(variable string) bool { return effect.InList("1 true", strings.ToLower(os.Getenv(variable))) }
	switch {
	case isSet("OPENCODE_PURE"):
		return &Failure{"is switched off by OPENCODE_PURE", "unset that variable"}
	case isSet("OPENCODE_DISABLE_PROJECT_CONFIG") && entry.Layer == settings.Project:
		return &Failure{"is switched off by OPENCODE_DISABLE_PROJECT_CONFIG", "unset that variable"}
	}
	if _, err := exec.LookPath("opencode2"); err == nil {
		d.Add(Warn, "opencode2 is on PATH, and does not load this plugin", "use opencode 1.x, or start opencode2 with 'wicket run'")
	}
	const deadline = 30 * time.Second
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	cmd := exec.CommandContext(ctx, d.Client.Program, "--version")
	cmd.Dir, cmd.WaitDelay = d.Policy.Places.Home, time.Second // away from the project's files
	output, err := cmd.Output()
	version := strings.TrimPrefix(strings.TrimSpace(string(output)), "v")
	switch {
	case err != nil:
		d.Add(Warn, "OpenCode's version is not known, and only 1.x loads this plugin: "+err.Error(), "put opencode on PATH")
	case !strings.HasPrefix(version, "1."):
		return &Failure{"is a plugin for OpenCode 1.x, and this is " + decide.Shorten(version), "use OpenCode 1.x, or look for a later release of Wicket"}
	default:
		d.Add(OK, "OpenCode "+decide.Shorten(version)+" takes this kind of plugin", "")
	}
	return nil
}
