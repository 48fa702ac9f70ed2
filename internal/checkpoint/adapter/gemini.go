package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
	"github.com/wicket/wicket/internal/policy/settings"
)

const beforeTool = "BeforeTool"

var gemini = Adapter{
	Client: &client.Gemini, read: readTranslated, whyOff: geminiWhyOff,
	dialects: []dialect{{
		recognises: func(payload object.Object) bool { return text(payload, "hook_event_name") == beforeTool },
		event:      beforeTool, tool: "tool_name", input: "tool_input", session: "session_id",
		answer: `{"decision":%[1]s,"reason":%[2]s}`,
	}},
	probe:     `{"hook_event_name":"BeforeTool","session_id":%s,"cwd":%s,"tool_name":"run_shell_command","tool_input":{"command":%s}}`,
	cannotAsk: always("Gemini CLI cannot safely ask for a hook"),
	tools: []toolMapping{
		{names: "run_shell_command", as: "Bash", renames: "is_background=run_in_background", dir: "dir_path", refine: readUnwrapped},
		{names: "read_file", as: "Read"},
		{names: "read_many_files", as: "Read", refine: readManyFiles},
		{names: "write_file", as: "Write"},
		{names: "replace", as: "Edit", renames: "allow_multiple=replace_all", refine: findMisplacedFile},
		{names: "glob list_directory", as: "Glob", renames: "dir_path=path"},
		{names: "grep_search search_file_content", as: "Grep", renames: "dir_path=path include_pattern=glob", refine: readGeminiSearch},
		{names: "web_fetch", as: "WebFetch", refine: readAddresses},
		{names: "google_web_search", as: "WebSearch"},
		{names: "invoke_agent", as: "Agent", renames: "agent_name=subagent_type"},
		{names: "activate_skill", as: "Skill", renames: "name=skill"},
		{names: "list_mcp_resources", as: "ListMcpResourcesTool"},
		{names: "read_mcp_resource", as: "ReadMcpResourceTool"},
	},
	remarks:      "description instruction delay_ms wait_for_previous",
	mcpNames:     geminiMCPNames,
	pathReadings: geminiPaths,
}

func geminiMCPNames(name string, payload object.Object) ([]string, error) {
	if !payload.Has("mcp_context") {
		if rest, isMCP := strings.CutPrefix(name, "mcp_"); isMCP {
			return mcpReadings(rest, '_'), nil
		}
		return nil, nil
	}
	context, err := payload.Object("mcp_context")
	var server, tool string
	if err = cmp.Or(err, readTexts(context, []textField{{"server_name", &server}, {"tool_name", &tool}})); err != nil {
		return nil, err
	}
	if server == "" || tool == "" {
		return nil, errors.New("mcp_context lacks server_name or tool_name")
	}
	return []string{client.MCPName(server, tool)}, nil
}

// geminiPaths follows Gemini's repairs of a path: it drops a leading @, takes a file: URL, and decodes %XX at each of several steps.
func geminiPaths(name string) []string {
	names := []string{name}
	if rest, ok := strings.CutPrefix(name, "@"); ok {
		names = append(names, strings.TrimLeft(rest, `/\`))
	}
	if rest, ok := strings.CutPrefix(name, "file://"); ok {
		names = append(names, strings.TrimPrefix(rest, "localhost"))
	}
	const maxDecodings = 6
	for _, name := range names {
		for range maxDecodings {
			decoded, err := url.PathUnescape(name)
			if err != nil || decoded == name {
				break
			}
			name, names = decoded, append(names, decoded)
		}
	}
	return names
}

func readGeminiSearch(t *translation) error { return t.searchesContent("include_pattern") }

// findMisplacedFile adds the files that Gemini may edit when a relative path does not exist: it looks for one whose path ends so.
func findMisplacedFile(t *translation) error {
	if text(t.Call.Input, "old_string") == "" {
		return nil
	}
	for _, subject := range t.Call.Translated.Subjects {
		if _, err := os.Stat(absolute(t.Call.Dir, subject.Name)); err == nil || filepath.IsAbs(subject.Name) {
			continue
		}
		ending := strings.ReplaceAll(subject.Name, `\`, "/")
		walker := filetree.Walker{Files: disk.OS{}, Budget: decide.WalkBudget}
		if !walker.Walk(disk.Slash(t.Call.Dir), &effect.Tree{SkipIgnored: true}, func(entry filetree.Entry) bool {
			if entry.Name == path.Base(ending) && strings.HasSuffix(entry.Path, ending) {
				t.add(decide.Subject{Name: entry.Path})
			}
			return true
		}) {
			return fmt.Errorf("%.80q does not exist; give the file's whole path", subject.Name)
		}
	}
	return nil
}

func readManyFiles(t *translation) error {
	patterns, err := t.texts("include")
	if err != nil || len(patterns) == 0 {
		return cmp.Or(err, errors.New("include is missing"))
	}
	for _, pattern := range patterns {
		t.add(globSubject(pattern))
	}
	return t.set("file_path", patterns[0])
}

// readAddresses finds every URL in the free text of a fetch. Without one, the host counts as unknown.
func readAddresses(t *translation) error {
	var direct, prompt string
	if err := readTexts(t.Call.Input, []textField{{"url", &direct}, {"prompt", &prompt}}); err != nil {
		return err
	}
	const maxAddresses = 1000
	if strings.Count(prompt, "://") > maxAddresses {
		return fmt.Errorf("the prompt has more URLs than the limit of %d", maxAddresses)
	}
	var addresses []string
	if direct != "" {
		addresses = append(addresses, direct)
	}
	for word := range strings.FieldsFuncSeq(prompt, settings.IsClientSpace) {
		addresses = append(addresses, addressesIn(word)...)
	}
	for _, address := range slices.Compact(addresses) {
		t.add(decide.Subject{Name: address})
		if strings.Contains(strings.ToLower(address), "://github.com/") && strings.Contains(address, "/blob/") {
			t.add(decide.Subject{Name: "https://raw.githubusercontent.com/"}) // where Gemini fetches such a file
		}
	}
	if len(addresses) == 0 {
		if prompt == "" {
			return errors.New("prompt is missing")
		}
		addresses = []string{"(none)"}
	}
	return t.set("url", addresses[0])
}

// addressesIn reads a word as Gemini does, as one URL, and as the model behind the fetch may, as prose around URLs.
func addressesIn(word string) []string {
	const closers = "\"'`<>()[]{},;|*!"
	var addresses []string
	scheme, _, _ := strings.Cut(strings.ToLower(strings.TrimLeftFunc(word, unicode.IsControl)), ":")
	if (scheme == "http" || scheme == "https") && strings.Contains(word, "://") {
		addresses = append(addresses, strings.TrimRight(word, closers+".:"))
	}
	for _, rest := range strings.Split(word, "://")[1:] {
		if end := strings.IndexAny(rest, closers); end > 0 {
			rest = rest[:end]
		}
		addresses = append(addresses, "https://"+strings.TrimRight(rest, ".:"))
	}
	return addresses
}

// geminiSettings is the part of a settings.json that bears on hooks.
type geminiSettings struct {
	HooksConfig struct {
		Enabled  *bool
		Disabled []string
	}
	Security struct{ FolderTrust struct{ Enabled *bool } }
}

func geminiWhyOff(d *Diagnosis, entry Installed) *Failure {
	var handler struct{ Name string }
	_ = json.Unmarshal(entry.JSON, &handler) // without a name, the command is one
	systemFolder := d.Client.Files.System[0]
	if runtime.GOOS == "darwin" {
		systemFolder = d.Client.Files.System[1]
	}
	system := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), systemFolder+"/settings.json")
	defaults := cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), filepath.Join(filepath.Dir(system), "system-defaults.json"))
	project := d.Client.hookFile(settings.Project, d.Policy.Places)
	var off *Failure
	needsTrust := true
	for _, layer := range [...]string{defaults, d.Client.hookFile(settings.User, d.Policy.Places), project, system} {
		var file geminiSettings
		d.readJSON(layer, &file)
		if slices.Contains(file.HooksConfig.Disabled, cmp.Or(handler.Name, entry.Command)) {
			return &Failure{"is listed under hooksConfig.disabled in " + layer, "take it off that list"}
		}
		if isOn := file.HooksConfig.Enabled; isOn != nil {
			off = nil
			if !*isOn {
				off = &Failure{"is switched off by hooksConfig.enabled in " + layer, "remove that key"}
			}
		}
		if isOn := file.Security.FolderTrust.Enabled; isOn != nil && layer != project {
			needsTrust = *isOn
		}
	}
	checkGeminiVariables(d)
	const fix = "start gemini here, and trust the folder"
	switch forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case off != nil:
	case forced == "false" || os.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return &Failure{"never runs, because a variable makes every folder untrusted", "unset GEMINI_CLI_TRUST_WORKSPACE and GEMINI_RESTRICTED_MODE"}
	case forced == "true" || !needsTrust:
	default:
		switch geminiTrust(d) {
		case "DO_NOT_TRUST":
			return &Failure{"never runs, because this folder is marked as not trusted", fix + " with /permissions"}
		case "":
			d.Add(Warn, "this folder is not trusted yet; if you decline that, Gemini CLI runs no hook here", fix)
		}
	}
	return off
}

// checkGeminiVariables looks into the files that Gemini takes variables from.
func checkGeminiVariables(d *Diagnosis) {
	const maxBytes = 1 << 20
	for _, folder := range append(foldersFromRoot(d.Policy.Places.Project), d.Policy.Places.Home) {
		for _, name := range [...]string{".env", ".gemini/.env"} {
			file := filepath.Join(folder, name)
			text, _ := disk.Text(disk.OS{}, disk.Slash(file), maxBytes)
			for _, variable := range [...]string{"GEMINI_CLI_TRUST", "GEMINI_RESTRICTED_MODE", "GEMINI_CLI_HOME", "GEMINI_CLI_SYSTEM"} {
				if strings.Contains(text, variable) {
					d.Add(Warn, file+" mentions "+variable+", by which it can keep Gemini CLI from running hooks", "remove that line")
				}
			}
		}
	}
}

// geminiTrust returns the level of the longest rule that covers the project, or "".
func geminiTrust(d *Diagnosis) (level string) {
	var rules map[string]string
	d.readJSON(cmp.Or(os.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(d.Client.folder(d.Policy.Places), "trustedFolders.json")), &rules)
	longest := -1
	for name, rule := range rules {
		folder := name
		if rule == "TRUST_PARENT" {
			folder = filepath.Dir(name)
		}
		if len(name) > longest && d.holdsProject(folder) {
			longest, level = len(name), rule
		}
	}
	return level
}
