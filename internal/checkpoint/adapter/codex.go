package adapter

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/analysis/patch"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

var codex = Adapter{
	Client: &client.Codex, read: readTranslated, whyOff: codexWhyOff,
	dialects: []dialect{{
		recognises: func(payload object.Object) bool { return payload.Has("turn_id") && !payload.Has("prompt_id") },
		event:      PreToolUse, tool: "tool_name", input: "tool_input", session: "session_id", agent: "agent_type", parent: "parent_tool_use_id",
		// With one more key, Codex would run the call.
		answer: `{` + claudeAnswer + `}`,
	}},
	probe:     `{"hook_event_name":"PreToolUse","turn_id":"1","session_id":%s,"cwd":%s,"tool_name":"Bash","tool_input":{"command":%s}}`,
	cannotAsk: always("Codex cannot ask for a hook"),
	tools: []toolMapping{
		{names: "Bash shell_command", as: "Bash", dir: "workdir", refine: shareGrantWithPatch},
		{names: "exec_command", as: "Bash", renames: "cmd=command", dir: "workdir"},
		{names: "write_stdin", as: "Bash", renames: "chars=command", refine: readKeys},
		{names: "apply_patch", as: "Edit", renames: "command=patch input=patch", bare: "command", refine: readPatch},
		{names: "view_image", as: "Read", renames: "path=file_path"},
		{names: "web_search", as: "WebSearch"},
		{names: "spawn_agent", as: "Agent", renames: "agent_type=subagent_type"},
		{names: "list_mcp_resources list_mcp_resource_templates", as: "ListMcpResourcesTool"},
		{names: "read_mcp_resource", as: "ReadMcpResourceTool"},
	},
	remarks:     "description justification yield_time_ms max_output_tokens",
	foldsDashes: true,
}

// shareGrantWithPatch handles a command that only feeds a here-document to apply_patch.
// Codex reports that twice, as the command and then as the patch, and one approval must pass both.
func shareGrantWithPatch(t *translation) error {
	dir, body := hereDocumentPatch(text(t.Call.Input, "command"))
	if patch.Check(body) != nil {
		return nil //nolint:nilerr // it is some other command
	}
	input, err := patchInput(body)
	t.grantFor = &decide.Call{Tool: "Edit", Input: input, Dir: absolute(t.Call.Dir, dir)}
	return err
}

// hereDocumentPatch reads "[cd DIR &&] apply_patch <<EOF" in which nothing is expanded.
func hereDocumentPatch(command string) (dir, body string) {
	// The parser recurses, so it gets only a short first line and what follows that as a here-document.
	const maxFirstLine = 1 << 10
	first, rest, _ := strings.Cut(strings.TrimSpace(command), "\n")
	if len(command) > shell.MaxCommandBytes || len(first) > maxFirstLine || !strings.Contains(first, "patch") {
		return "", ""
	}
	cut := strings.LastIndexByte(rest, '\n') + 1
	body, delimiter := rest[:cut], rest[cut:]
	skeleton := first + "\n" + delimiter
	if len(delimiter) > maxFirstLine || strings.Contains("\n"+body, "\n"+delimiter+"\n") {
		return "", ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(skeleton), "")
	if err != nil || len(file.Stmts) != 1 {
		return "", ""
	}
	statement := file.Stmts[0]
	if list, ok := statement.Cmd.(*syntax.BinaryCmd); ok && list.Op == syntax.AndStmt && len(list.X.Redirs) == 0 {
		words := settings.UnquotedWords(skeleton, list.X.Cmd)
		if len(words) != 2 || words[0] != "cd" {
			return "", ""
		}
		dir, statement = words[1], list.Y
	}
	words := settings.UnquotedWords(skeleton, statement.Cmd)
	if len(words) != 1 || !effect.InList("apply_patch applypatch", words[0]) || len(statement.Redirs) != 1 || statement.Redirs[0].Op != syntax.Hdoc {
		return "", ""
	}
	isQuoted := statement.Redirs[0].Word.Lit() == ""
	if strings.ContainsAny(first, "$`=(\\") || !isQuoted && strings.ContainsAny(body, "$`\\") {
		return "", ""
	}
	return dir, body
}

// codexConfig is the part of a config.toml that bears on hooks.
type codexConfig struct {
	Features struct {
		Hooks   *bool
		OldName *bool `toml:"codex_hooks"`
	}
	Hooks struct {
		State map[string]codexHookState
	}
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	}
	ManagedHooksOnly bool `toml:"allow_managed_hooks_only"`
}

type codexHookState struct {
	Enabled     *bool
	TrustedHash string `toml:"trusted_hash"`
}

func readCodexConfig(d *Diagnosis, path string) (config codexConfig) {
	const maxBytes = 4 << 20
	text, _ := disk.Text(disk.OS{}, disk.Slash(path), maxBytes)
	if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &config); err != nil {
		d.Add(Warn, fmt.Sprintf("%s: %v", path, err), "correct the file")
	}
	return config
}

func codexWhyOff(d *Diagnosis, entry Installed) *Failure {
	file, _ := object.Parse(entry.file.JSON())
	for _, key := range slices.Sorted(file.Names()) {
		if key != "hooks" && key != "description" {
			return &Failure{fmt.Sprintf("never runs, because Codex ignores a file with the key %.40q", key), "remove that key"}
		}
	}
	userFile := filepath.Join(d.Client.folder(d.Policy.Places), "config.toml")
	user := readCodexConfig(d, userFile)
	folders := foldersFromRoot(d.Policy.Places.Project)
	isTrusted := slices.ContainsFunc(folders, func(folder string) bool { return user.Projects[folder].TrustLevel == "trusted" })
	system := d.Client.Files.System[0] + "/"
	layers := []string{system + "config.toml", userFile}
	for _, folder := range folders {
		if isTrusted {
			layers = append(layers, filepath.Join(folder, d.Client.Folder, "config.toml"))
		}
	}
	var off *Failure
	for _, layer := range append(layers, system+"managed_config.toml", system+"requirements.toml") {
		config := user
		if layer != userFile {
			config = readCodexConfig(d, layer)
		}
		if config.ManagedHooksOnly && strings.HasPrefix(layer, system) {
			return &Failure{"is switched off by allow_managed_hooks_only in " + layer, "ask your administrator"}
		}
		if isOn := cmp.Or(config.Features.Hooks, config.Features.OldName); isOn != nil {
			off = nil
			if !*isOn {
				off = &Failure{"is switched off under [features] in " + layer, "remove that key"}
			}
		}
	}
	if off == nil && entry.Layer == settings.Project && !isTrusted {
		return &Failure{"never runs, because Codex does not trust this folder", "start codex here, and trust the folder"}
	}
	return cmp.Or(off, codexDistrust(user, entry))
}

func codexDistrust(user codexConfig, entry Installed) *Failure {
	const fix = "start codex, and accept the hook on the review screen or under /hooks"
	var state codexHookState
	for key, found := range user.Hooks.State {
		if file, ok := strings.CutSuffix(key, fmt.Sprintf(":pre_tool_use:%d:%d", entry.Group, entry.Index)); ok && disk.SameFile(file, entry.Position.File) {
			state = found
		}
	}
	switch {
	case state.Enabled != nil && !*state.Enabled:
		return &Failure{"is disabled in Codex", "start codex, and enable the hook under /hooks"}
	case state.TrustedHash == "":
		return &Failure{"is not trusted, so Codex skips it without a word", fix}
	case state.TrustedHash != codexHash(entry):
		return &Failure{"has changed since it was trusted, so Codex skips it without a word", fix}
	}
	return nil
}

// codexHash is the digest of an entry with its defaults filled in, as compact JSON with sorted keys.
func codexHash(entry Installed) string {
	handler := map[string]any{"async": false, "timeout": 600}
	_ = json.Unmarshal(entry.JSON, &handler) // it is an object that has been parsed before
	identity := map[string]any{"event_name": "pre_tool_use", "hooks": []any{handler}}
	if entry.HasMatcher {
		identity["matcher"] = entry.Matcher
	}
	compact, _ := object.Encode(identity) // what came from JSON can be written as JSON
	return fmt.Sprintf("sha256:%x", sha256.Sum256(bytes.TrimSpace(compact)))
}
