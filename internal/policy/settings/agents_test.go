package settings

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
)

func agentText(name, more string) string {
	return "---\nname: " + name + "\ndescription: Does one job\n" + more + "\n---\nWork.\n"
}

func limits(agent *Agent) string {
	if agent == nil {
		return "skipped"
	}
	text := "all"
	if agent.LimitsTools {
		text = "only " + ruleTexts(agent.Tools)
	}
	if len(agent.Disallowed) > 0 {
		text += " except " + ruleTexts(agent.Disallowed)
	}
	if agent.Mode != "" {
		text += fmt.Sprintf(" in %s by line %d", agent.Mode, agent.ModeLine)
	}
	return text
}

func TestAgentFile(t *testing.T) {
	const untidy = "hint: Use when: in doubt\n"
	for _, test := range []struct {
		content, want string
		problems      int
	}{
		{agentText("a", ""), "all", 0},
		{agentText("a", "tools: Read, Grep Glob\npermissionMode: plan"), "only Read Grep Glob in plan by line 5", 0},
		{agentText("a", "tools:\n  - Read\n  - Bash(go test *)"), "only Read Bash(go test *)", 0},
		{agentText("a", "tools: Read, Bash(npm test:*, git diff:*)"), "only Read Bash(npm test:*) Bash(git diff:*)", 0},
		{agentText("a", "tools: [Bash(a:*, b:*, c:*), Read]"), "only Bash(a:*) Bash(b:*) Bash(c:*) Read", 0},
		{agentText("a", `tools: Bash(cut -d "," *), Read({a,b})`), `only Bash(cut -d "," *) Read({a,b})`, 0},
		{agentText("a", `tools: "*"`), "all", 0},
		{agentText("a", "tools: *"), "all", 0},
		{agentText("a", "tools:"), "only ", 0},
		{agentText("a", "tools: []"), "only ", 0},
		{agentText("a", "tools:\n  Read: true"), "only ", 0},
		{agentText("a", "tools: Read, Bash(, Edit"), "only Read", 1},
		{agentText("a", "x: &list [Read]\ntools: *list"), "only Read", 0},
		{agentText("a", "tools: Bash\ntools: Read\ndisallowedTools: A\ndisallowedTools: B"), "only Read except A B", 0},
		{agentText("a", "disallowedTools: Edit, mcp__*, Bash()"), "all except Edit mcp__* Bash", 0},
		{agentText("a", "disallowedTools: Bash(rm *, Edit"), "all except Bash Edit", 0},
		{agentText("a", `disallowedTools: "*"`), "all", 1},
		{agentText("a", "tools: Grep\nmemory: user"), "only Grep Read Write Edit", 0},
		{agentText("a", "tools: Grep\nmemory: false"), "only Grep", 0},
		{agentText("a", "tools: Grep\nmcpServers:\n  - named\n  - my.db:\n      command: db"), "only Grep mcp__my_db__*", 0},
		{agentText("a", "permissionMode: strict"), "all", 1},
		{byteOrderMark + strings.ReplaceAll(agentText("a", untidy+"tools: Read\npermissionMode: plan"), "\n", "\r\n"), "only Read in plan by line 6", 0},
		{agentText("a", untidy+"tools:\n\t- Read\n\t- Grep"), "only Read Grep", 0},
		{agentText("a", untidy+"tools: [Read, Bash(a *, *b)] # why"), "only Read Bash(a *) Bash(*b)", 0},
		{agentText("a", "\n<example>\nuser: \"hi\" there\n</example>\ntools: Read\nloose words\ndisallowedTools: Bash"), "only Read except Bash", 1},
		{"# Notes\n", "skipped", 1},
		{"---\nname: a\ndescription: d\n", "skipped", 1},
		{"---\nname: a\n---\n", "skipped", 1},
		{"---\ndescription: d\n---\n", "skipped", 1},
		{agentText("a:b", ""), "skipped", 1},
		{"\xff\xfe-\x00-\x00-\x00", "skipped", 1},
	} {
		agent, problems := agentFile{path: "a.md"}.parse([]byte(test.content), Places{})
		if got := limits(agent); got != test.want || len(problems) != test.problems {
			t.Errorf("%q:\ngot  %s with %v\nwant %s with %d problems", test.content, got, problems, test.want, test.problems)
		}
	}
}

func (m *machine) wantAgent(policy *Policy, name, want string) {
	m.Helper()
	agent, found := policy.Agent(name)
	if got := limits(agent); got != want || found != (agent != nil) {
		m.Errorf("agent %s: got %s, want %s", name, got, want)
	}
	all, _ := policy.Agents()
	var listed *Agent
	for _, agent := range all {
		if agent.Name == name {
			listed = agent
		}
	}
	if got := limits(listed); got != want {
		m.Errorf("agent %s in the list: got %s, want %s", name, got, want)
	}
}

func TestAgentRanks(t *testing.T) {
	bestFirst := []string{
		"managed/.claude/agents/x.md", "project/sub/.claude/agents/deep/x.md", "project/.claude/agents/z.md",
		"project/.claude/agents/a.md", "added/.claude/agents/x.md", "home/.claude/agents/x.md",
	}
	m := newMachine(t, tree{".claude/agents/above-the-repository.md": agentText("Plan", "")})
	m.places.Project = m.path("project/sub")
	for i, path := range bestFirst {
		m.write(tree{path: agentText("Plan", fmt.Sprint("tools: T", i))})
	}
	flags := Flags{Directories: []string{m.path("added")}}
	for i, path := range bestFirst {
		m.wantAgent(m.load(flags), "Plan", fmt.Sprint("only T", i))
		must(t, os.Remove(m.path(path)))
	}
	m.wantAgent(m.load(flags), "Plan", "all except Write Edit NotebookEdit Agent")
	m.wantAgent(m.load(flags), "nobody", "skipped")
}

func TestAgentsFromFlagsAndValues(t *testing.T) {
	const definitions = `{"m": {}, "a": {"tools": ["Read"], "memory": "user", "mcpServers": ["x", {"db": {}}],
		"disallowedTools": ["Edit"], "permissionMode": "dontAsk"}}`
	const want = "only Read Read Write Edit mcp__db__* except Edit in dontAsk by line 2"
	m := newMachine(t, tree{
		"managed/.claude/agents/m.md": agentText("m", "tools: M"), "project/.claude/agents/a.md": agentText("a", ""),
		"project/agents.json": definitions,
	})
	for _, value := range []string{definitions, "agents.json"} {
		m.wantAgent(m.load(Flags{Agents: value}), "a", want)
		m.wantAgent(m.load(Flags{Agents: value}), "m", "only M")
	}

	policy, err := Load(Options{Places: m.places, Agents: []Definition{{Name: "a", Tools: []string{}}}})
	must(t, err)
	m.wantAgent(policy, "a", "only ")
	for _, bad := range []Definition{{}, {Name: "a", Mode: "strict"}, {Name: "a", Tools: []string{"Bash("}}} {
		if agent, err := newAgent(bad, m.places); agent != nil || err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestBrokenAgentHidesNoOther(t *testing.T) {
	const broken = "loose words\ntools: Broken"
	m := newMachine(t, tree{
		"project/.claude/agents/a.md": agentText("a", broken), "home/.claude/agents/a.md": agentText("a", "tools: Sound"),
		"project/.claude/agents/b.md": agentText("b", broken),
	})
	m.wantAgent(m.load(Flags{}), "a", "only Sound")
	m.wantAgent(m.load(Flags{}), "b", "only Broken")
}

func TestAgentSourcesThatAreOff(t *testing.T) {
	m := newMachine(t, tree{"project/.claude/agents/a.md": agentText("a", "tools: P"), "home/.claude/agents/a.md": agentText("a", "tools: U")})
	m.wantAgent(m.load(Flags{SkippedLayers: []Layer{Project}}), "a", "only U")
	m.write(tree{managedFile: `{"strictPluginOnlyCustomization": true}`})
	m.wantAgent(m.load(Flags{}), "a", "skipped")
}

func TestAgentFolderLinks(t *testing.T) {
	m := newMachine(t, tree{"shared/a.md": agentText("a", "tools: Read"), "home/.claude/agents/notes.txt": ""})
	must(t, os.Symlink(m.path("shared"), m.path("home/.claude/agents/shared")))
	must(t, os.Symlink(m.path("home/.claude/agents"), m.path("shared/loop")))
	policy := m.load(Flags{})
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { m.wantAgent(policy, "a", "only Read") })
	}
	group.Wait()
	if _, problems := policy.Agents(); len(problems) > 0 {
		t.Errorf("got problems: %v", problems)
	}
}

func TestPluginAgents(t *testing.T) {
	m := newMachine(t, tree{
		userFile:    `{"enabledPlugins": {"kit@shop": true, "off@shop": true}}`,
		projectFile: `{"enabledPlugins": {"off@shop": false}}`,
		"home/.claude/plugins/installed_plugins.json": `{"version": 2, "plugins": {
			"kit@shop": [{"installPath": "ROOT/old", "projectPath": "/elsewhere"}, {"installPath": "ROOT/kit"}],
			"off@shop": [{"installPath": "ROOT/kit"}]}}`,
		"kit/agents/sub/x.md":                    agentText("a", "tools: Read\nmcpServers:\n  - db: {}"),
		"kit/agents/plain.md":                    "Work.\n",
		"plugins/one/.claude-plugin/plugin.json": `{"name": "first", "agents": ["./team/x.md"]}`,
		"plugins/one/team/x.md":                  agentText("a", "tools: Grep"),
	})
	policy := m.load(Flags{PluginDirs: []string{"../plugins"}})
	m.wantAgent(policy, "kit:sub:a", "only Read")
	m.wantAgent(policy, "kit:plain", "all")
	m.wantAgent(policy, "off:plain", "skipped")
	m.wantAgent(policy, "first:a", "only Grep")
	if agent, found := policy.Agent("first:a"); !found || !agent.FromPlugin {
		t.Error("the agent is not marked as a plugin's")
	}
}

// FuzzAgentFile checks that no one-line description costs an agent its limits.
func FuzzAgentFile(f *testing.F) {
	for _, seed := range []string{"Use when: x", `"a" b`, "[", "'", "&a *a", "|", `a\nb`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if agent, problems := (agentFile{path: "a.md"}).parse([]byte("---\n"+text+"\n---"), Places{}); agent == nil && len(problems) == 0 {
			t.Fatal("the file was skipped without a reason")
		}
		if strings.ContainsAny(text, "\r\n\u0085\u2028\u2029") {
			return
		}
		content := "---\nname: a\ndescription: " + text + "\ntools: Read\n---\n"
		if agent, _ := (agentFile{path: "a.md"}).parse([]byte(content), Places{}); agent != nil && limits(agent) != "only Read" {
			t.Fatalf("got %s", limits(agent))
		}
	})
}
