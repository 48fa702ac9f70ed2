package hooks

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// payload is what a hook is sent.
type payload struct {
	text []byte
	// input is the tool's input as it stands in text.
	input []byte
	// misleading says why the tool may do something other than what input shows.
	misleading string
}

type mcpServer struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

func (r *run) newPayload() payload {
	var p payload
	p.input, p.misleading = r.tidyInput()
	fields := struct {
		Session    string          `json:"session_id"`
		Transcript string          `json:"transcript_path"`
		Dir        string          `json:"cwd"`
		Mode       settings.Mode   `json:"permission_mode"`
		AgentID    string          `json:"agent_id,omitempty"`
		AgentType  string          `json:"agent_type,omitempty"`
		Event      Event           `json:"hook_event_name"`
		Tool       string          `json:"tool_name"`
		Input      json.RawMessage `json:"tool_input"`
		ToolUseID  *string         `json:"tool_use_id,omitempty"`
		Server     *mcpServer      `json:"mcp_server,omitempty"`
	}{
		Session: r.call.Session, Transcript: r.call.TranscriptPath, Dir: r.dir(), Mode: cmp.Or(r.call.Mode, r.policy.DefaultMode),
		AgentID: r.call.AgentID, Event: r.event, Tool: rule.CanonicalTool(r.call.Tool), Input: p.input,
	}
	if count := len(r.call.Agents); count > 0 {
		agent := r.call.Agents[count-1]
		// Hooks tell a subagent from the main thread by its id.
		fields.AgentType = agent.Name
		if !agent.IsMain {
			fields.AgentID = cmp.Or(fields.AgentID, agent.Name)
		}
	}
	if r.event == PreToolUse {
		fields.ToolUseID = &r.call.ToolUseID
	}
	if parts := strings.SplitN(r.call.Tool, "__", 3); rule.IsMCP(r.call.Tool) {
		fields.Server = &mcpServer{Name: parts[1], Source: "dynamic"}
	}
	p.text, _ = object.Encode(fields) // the input is valid JSON, and nothing else can fail
	return p
}

// dir returns the call's working directory.
func (r *run) dir() string {
	return filepath.FromSlash(disk.Join(disk.Slash(r.policy.Places.Project), disk.Slash(r.call.Dir)))
}

// tidyInput writes the input as the client does. Many hooks search it as text, where an escape would hide a word.
func (r *run) tidyInput() (input []byte, misleading string) {
	value, err := hujson.Parse(r.call.Input.JSON())
	if err != nil {
		return []byte("{}"), "" // the zero Object has no text
	}
	for part := range value.All() {
		if literal, ok := part.Value.(hujson.Literal); ok && literal.Kind() == '"' {
			part.Value = hujson.String(literal.String())
		}
	}
	field := decide.SubjectField(r.call.Tool)
	if subject, _ := r.call.Input.Text(field); field != "" && subject != "" {
		switch {
		case field == "file_path" || field == "notebook_path":
			subject, misleading = r.tidyPath(subject)
		case r.call.Tool == "Bash":
			subject = r.withoutIdleCd(subject)
		}
		value.Find("/" + field).Value = hujson.String(subject)
	}
	if r.call.Tool == "Edit" && value.Find("/replace_all") == nil {
		members := &value.Value.(*hujson.Object).Members
		*members = append(*members, hujson.ObjectMember{Name: hujson.Value{Value: hujson.String("replace_all")}, Value: hujson.Value{Value: hujson.Bool(false)}})
	}
	value.Minimize()
	return value.Pack(), misleading
}

// tidyPath makes a path absolute and removes its "..", which a harness may instead leave to the kernel.
func (r *run) tidyPath(name string) (tidied, misleading string) {
	dir := disk.Slash(r.dir())
	name = disk.FromHome(disk.Slash(r.policy.Places.Home), disk.Slash(name))
	tidied = disk.Join(dir, name)
	if slices.Contains(strings.Split(name, "/"), "..") && disk.Resolve(r.Machine.Files, dir, name).Real != disk.Resolve(r.Machine.Files, dir, tidied).Real {
		misleading = `the path has ".." after a link, so it may name another file than the hook saw`
	}
	return filepath.FromSlash(tidied), misleading
}

// withoutIdleCd cuts a leading cd to where the command starts anyway.
func (r *run) withoutIdleCd(command string) string {
	if rest, ok := strings.CutPrefix(command, "cd "+r.dir()+" && "); ok && !strings.ContainsAny(r.dir(), " \t\n\"'\\$`;&|<>()*?[{") {
		return rest
	}
	return command
}
