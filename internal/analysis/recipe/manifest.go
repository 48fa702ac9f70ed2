package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// manifest describes a runner whose tasks are one table in a file. An entry is a command, a list, or a table with the keys below.
// Fields that hold several names separate them by spaces.
type manifest struct {
	runner string
	// places holds "file:key.key" for each table that may hold the tasks, in the nearest folder that has one.
	places string
	// commands are the keys of shell text. Under words, a list is the words of one command.
	commands, words string
	// calls is the key of a Python function, as in "tools.release:main".
	calls string
	// needs are the keys of other tasks. Under mixed, a text that is no task is a command.
	needs, mixed string
	dir, loads   string
	// around holds what begins the names of the tasks that run before and after one.
	around string
	// listsTasks is set if an entry that is a list names tasks.
	listsTasks bool
	// includes is the key, beside the table, of further files of tasks or folders of scripts.
	includes string
	// folders hold a script for each further task.
	folders string
	// merges is set if the tasks of all places count, also of those in the folders above.
	merges bool
}

var manifests = []manifest{
	{
		runner: "mise", merges: true, includes: "task_config.includes", commands: "run file", needs: "depends depends_post", dir: "dir",
		places: "mise.local.toml:tasks .mise.local.toml:tasks mise.toml:tasks .mise.toml:tasks mise/config.toml:tasks .mise/config.toml:tasks " +
			".config/mise.toml:tasks .config/mise/config.toml:tasks",
		folders: "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks",
	},
	{
		runner: "poe", commands: "cmd shell", calls: "script", needs: "ref deps sequence parallel switch control", dir: "cwd", loads: "envfile", listsTasks: true, includes: "include",
		places: "pyproject.toml:tool.poe.tasks poe_tasks.toml:tool.poe.tasks poe_tasks.toml:tasks poe_tasks.yaml:tasks poe_tasks.json:tasks",
	},
	{runner: "pdm", places: "pyproject.toml:tool.pdm.scripts", commands: "shell", calls: "call", words: "cmd", mixed: "composite", dir: "working_dir", loads: "env_file", around: "pre_ post_"},
	{runner: "pixi", places: "pixi.toml:tasks pyproject.toml:tool.pixi.tasks", words: "cmd", needs: "depends-on depends_on", dir: "cwd"},
	{runner: "pipenv", places: "Pipfile:scripts", commands: "cmd", calls: "call"},
	{runner: "taskipy", places: "pyproject.toml:tool.taskipy.tasks", commands: "cmd", dir: "cwd", around: "pre_ post_"},
	{runner: "deno", places: "deno.json:tasks deno.jsonc:tasks", commands: "command", needs: "dependencies"},
	{runner: "composer", places: "composer.json:scripts"},
}

// readManifest takes Args for a task and its arguments. ":::" begins another.
func (b *planBuilder) readManifest() (goals []goal) {
	at := slices.IndexFunc(manifests, func(m manifest) bool { return m.runner == b.Runner })
	if at < 0 {
		return nil
	}
	m := &manifests[at]
	for _, dir := range disk.Upwards(b.Dir) {
		nearer := len(b.tasks)
		for place := range strings.FieldsSeq(m.places) {
			name, keys, _ := strings.Cut(place, ":")
			b.readTable(m, dir, disk.Join(dir, name), strings.Split(keys, "."))
		}
		for folder := range strings.FieldsSeq(m.folders) {
			b.readScripts(m, dir, disk.Join(dir, folder))
		}
		if !m.merges && len(b.tasks) > nearer {
			break
		}
	}
	for args := b.Args; len(args) > 0; {
		var words []string
		words, args = cutAt(args, ":::")
		if len(words) > 0 {
			goals = append(goals, goal{name: words[0], args: slices.DeleteFunc(slices.Clone(words[1:]), func(arg string) bool { return arg == "--" })})
		}
	}
	return goals
}

func (b *planBuilder) readTable(m *manifest, dir, file string, keys []string) {
	if b.Text(file) == "" {
		return
	}
	top := b.parse(file)
	beside := top.at(keys[:len(keys)-1]...)
	table := top.at(keys...)
	loads := slices.Concat(beside.at(m.loads).texts(), table.at("_", m.loads).texts(), beside.at("env", "_", "file").texts())
	for _, name := range loads {
		b.load(disk.Join(dir, name))
	}
	shared := slices.Concat([]binding{{name: "config_root", text: dir}}, beside.at("env").bindings(), beside.at("vars").bindings())
	defineAll := func(file string, table data) {
		for name, entry := range table.entries() {
			t := &task{names: []string{name}, file: file, dir: dir, shared: shared}
			m.read(t, entry)
			b.define(t)
		}
	}
	defineAll(file, table)
	for _, include := range beside.at(strings.Split(m.includes, ".")...).items() {
		place := disk.Join(dir, include.textOr("path"))
		if b.Text(place) == "" && m.folders != "" {
			b.readScripts(m, dir, place)
		}
		// The tasks stand under the same keys, under the last of them, or at the top.
		included := b.parse(place)
		for i := range len(keys) + 1 {
			if table := included.at(keys[i:]...); table.value != nil {
				defineAll(place, table)
				break
			}
		}
	}
}

// define adds a task, unless a nearer file has one of its name.
func (b *planBuilder) define(t *task) {
	if b.spend(len(b.tasks)) && !slices.ContainsFunc(b.tasks, func(other *task) bool { return other.names[0] == t.names[0] }) {
		b.tasks = append(b.tasks, t)
	}
}

func (m *manifest) read(t *task, entry data) {
	t.names = append(t.names, entry.at("alias").texts()...)
	if dir := entry.at(m.dir).text(); strings.HasPrefix(dir, "{{") {
		t.dir = dir
	} else {
		t.dir = disk.Join(t.dir, dir)
	}
	t.loads = append(entry.at(m.loads).texts(), entry.at("env", "_", "file").texts()...)
	t.own = entry.at("env").bindings()
	for prefix := range strings.FieldsSeq(m.around) {
		t.needs = append(t.needs, goal{name: prefix + t.names[0]})
	}
	m.readSteps(t, entry, m.listsTasks && entry.isList())
	// A task that declares its arguments, or uses them, is not given them at its end as well.
	if last := len(t.commands) - 1; last >= 0 && entry.at("usage").value == nil && entry.at("args").value == nil {
		if text := strings.TrimSpace(t.commands[last].text); !strings.Contains(text, "{{") && !strings.HasPrefix(text, "#!") && !strings.Contains(text, "<<") {
			t.commands[last].text = text + withArguments
		}
	}
}

// readSteps reads an entry, or a part of one, whose texts name tasks or are commands.
func (m *manifest) readSteps(t *task, steps data, namesTasks bool) {
	for _, step := range steps.items() {
		text := step.text()
		if m.runner == "composer" { // "@name" is another script, and "@php" is php
			text = strings.TrimPrefix(text, "@")
			if text != step.text() {
				t.need(text)
			}
		}
		switch {
		case step.isList():
			m.readSteps(t, step, namesTasks)
		case namesTasks && text != "":
			t.need(text)
		case text != "":
			t.add(script(strings.TrimSpace(text)))
		default:
			m.readKeys(t, step)
		}
	}
}

func (m *manifest) readKeys(t *task, table data) {
	for key := range strings.FieldsSeq(m.needs + " task tasks") {
		m.readSteps(t, table.at(key), !strings.Contains("cmd shell", cmp.Or(table.at("default_item_type").text(), "ref")))
	}
	m.readSteps(t, table.at(m.mixed), true)
	for key := range strings.FieldsSeq(m.commands + " " + m.mixed) {
		m.readSteps(t, table.at(key), false)
	}
	if module, function, isCall := strings.Cut(table.at(m.calls).text(), ":"); isCall {
		function, _, _ = strings.Cut(function, "(")
		t.add("python -c " + quote("from "+module+" import "+function))
	}
	if words := table.at(m.words); words.isList() {
		t.add(quoteAll(words.texts()))
	} else {
		t.add(words.text())
	}
}

// need adds a task with its arguments, given as one text.
func (t *task) need(text string) {
	if words := strings.Fields(text); len(words) > 0 {
		t.needs = append(t.needs, goal{name: words[0], args: words[1:]})
	}
}

// readScripts makes a task of each script in a folder. Its "#MISE key=value" lines are its entry.
func (b *planBuilder) readScripts(m *manifest, dir, folder string) {
	for _, file := range b.Find(folder, "*") {
		var header strings.Builder
		for line := range strings.Lines(b.text(file)) {
			for _, start := range [...]string{"#MISE ", "# [MISE] ", "#[MISE] ", "//MISE ", "// [MISE] "} {
				if setting, isSetting := strings.CutPrefix(line, start); isSetting {
					header.WriteString(setting)
				}
			}
		}
		name, _ := disk.Beneath(folder, strings.TrimSuffix(file, "/_default"))
		name = strings.ReplaceAll(name, "/", ":")
		t := &task{names: []string{name, strings.TrimSuffix(name, path.Ext(name))}, file: file, dir: dir}
		t.add(quote(file))
		m.read(t, b.parseAs(".toml", header.String()))
		b.define(t)
	}
}
