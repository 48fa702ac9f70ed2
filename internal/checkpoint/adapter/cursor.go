package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const (
	cursorMCPEvent = "beforeMCPExecution"
	// cursorAnswer also holds Claude Code's form, for a hook that Cursor has from that client's settings.
	cursorAnswer = `{"permission":%[1]s,"user_message":%[2]s,"agent_message":%[2]s,` + claudeAnswer + `}`
	// unnamedServer stands in a refusal, so it says what is wrong.
	unnamedServer = "server-not-named-by-cursor"
)

var cursor = Adapter{
	Client: &client.Cursor, read: readCursor,
	dialects: []dialect{{
		recognises: func(payload object.Object) bool {
			return isFromCursor(payload) && text(payload, "hook_event_name") != cursorMCPEvent
		},
		event: "preToolUse", tool: "tool_name", input: "tool_input", session: "conversation_id", answer: cursorAnswer,
	}, {
		recognises: isFromCursor,
		event:      cursorMCPEvent, tool: "tool_name", input: "tool_input", session: "conversation_id", answer: cursorAnswer,
	}},
	probe:     `{"hook_event_name":"preToolUse","conversation_id":%s,"workspace_roots":[%s],"tool_name":"Shell","tool_input":{"command":%s}}`,
	cannotAsk: always("Cursor does not reliably ask for a hook"),
	// Cursor can take silence for a failure, and "allow" might skip its own question.
	pass: "{}\n", hidesErrors: true, deniesByStatus: true,
	notInstalled: "no file of Cursor that can be read has Wicket's hook; whether Cursor runs the one in Claude Code's settings depends on a switch that Wicket cannot read",
	tools: []toolMapping{
		{names: "Shell", as: "Bash", synonyms: "working_directory=cwd", dir: "cwd"},
		{names: "Read", as: "Read", synonyms: "path=file_path"},
		{names: "Write", as: "Write", synonyms: "path=file_path"},
		{names: "Edit StrReplace", as: "Edit", synonyms: "path=file_path"},
		{names: "Delete", as: "Edit", synonyms: "path=file_path", refine: readDeletion},
		{names: "List", as: "Glob", synonyms: "file_path=path"},
		{names: "Grep", as: "Grep", synonyms: "file_path=path", refine: func(t *translation) error { return t.searchesContent("glob") }},
		{names: "Task", as: "Agent"},
	},
	remarks:  "description timeout",
	mcpNames: cursorMCPNames,
}

func isFromCursor(payload object.Object) bool {
	return slices.ContainsFunc([]string{"cursor_version", "conversation_id", "workspace_roots"}, payload.Has)
}

// readCursor takes the folders from the workspace, since cwd can be empty, and a user's hook does not run in the project.
func readCursor(payload *Payload, fields object.Object) error {
	var roots []string
	if fields.Has("workspace_roots") && json.Unmarshal(fields.Raw("workspace_roots"), &roots) != nil {
		return errors.New("workspace_roots must be a list of paths")
	}
	for i := range roots {
		if roots[i] = cursorPath(roots[i]); !filepath.IsAbs(roots[i]) {
			return errors.New("workspace_roots must be absolute paths")
		}
	}
	dir, err := fields.Text("cwd")
	if err != nil {
		return err
	}
	if len(roots) == 0 {
		home, _ := os.UserHomeDir() // a window without a folder; without a home either, the call is refused
		roots = []string{cmp.Or(cursorPath(dir), os.Getenv(client.Cursor.ProjectVariable), home)}
	}
	if fields, err = object.Parse(fields.Edited(map[string][]byte{"cwd": []byte(object.Quote(cmp.Or(cursorPath(dir), roots[0])))})); err != nil {
		return err
	}
	if err := readTranslated(payload, fields); err != nil {
		return err
	}
	payload.sessionDir = roots[0]
	payload.otherRoots = slices.DeleteFunc(roots, func(root string) bool { return root == payload.Project() })
	if strings.HasPrefix(payload.Call.Tool, client.MCPName(unnamedServer, "")) {
		payload.Call.Translated.UnnamedServer = unnamedServer
		if payload.dialect.event != cursorMCPEvent && hasCursorMCPHook(payload) {
			payload.Event = Postponed
		}
	}
	return nil
}

// cursorPath undoes the form /c:/Users, which the editor has for a path on Windows.
func cursorPath(name string) string {
	if runtime.GOOS == "windows" && len(name) > 2 && name[0] == '/' && name[2] == ':' {
		return filepath.FromSlash(name[1:])
	}
	return name
}

func cursorMCPNames(name string, payload object.Object) ([]string, error) {
	tool, isMCP := strings.CutPrefix(name, "MCP:")
	if !isMCP && text(payload, "hook_event_name") != cursorMCPEvent {
		return nil, nil
	}
	server, err := payload.Text("mcp_server_name")
	return []string{client.MCPName(cmp.Or(server, unnamedServer), tool)}, err
}

// hasCursorMCPHook reports whether Wicket will see an MCP call again, with its server. Judging both would take two approvals.
func hasCursorMCPHook(payload *Payload) bool {
	places, err := settings.Places{Project: payload.Project()}.Resolve()
	if err != nil {
		return false
	}
	layers := []settings.Layer{settings.User}
	if payload.entry == payload.Client {
		// Only then is it known that Cursor trusts the project enough to run its file.
		layers = append(layers, settings.Project)
	}
	return slices.ContainsFunc(layers, func(layer settings.Layer) bool {
		file, err := settings.ReadFile(payload.Client.hookFile(layer, places))
		return err == nil && file.NotPlainJSON(false) == nil && slices.ContainsFunc(file.Handlers(), func(h settings.Handler) bool {
			return h.Event == cursorMCPEvent && h.IsFlat && h.IsWicket() && h.BlocksOnFailure && Gap(h.Hook) == "" && !Observes(h.Hook)
		})
	})
}

func readDeletion(t *translation) error {
	t.Call.Translated.Subjects = []decide.Subject{{Name: text(t.Call.Input, "file_path"), Deleted: true}}
	return nil
}
