package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

const taskfiles = "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml"

// taskfile is where a file of Task is included.
type taskfile struct {
	file, dir string
	// prefixes begin the names of its tasks: its namespace, and the aliases of that.
	prefixes  []string
	variables []binding
}

// readTask takes Args for tasks and NAME=value words, and after "--" for the tasks' arguments.
func (b *planBuilder) readTask() (goals []goal) {
	file := b.nearest(taskfiles)
	if file == "" {
		return nil
	}
	b.readTaskfile(taskfile{file: file, dir: path.Dir(file), prefixes: []string{""}, variables: []binding{
		{name: "ROOT_DIR", text: path.Dir(file)}, {name: "USER_WORKING_DIR", text: b.Dir}, {name: "TASK_EXE", text: "task"},
	}})
	own, passed := cutAt(b.Args, "--")
	for _, arg := range own {
		if name, value, isVariable := strings.Cut(arg, "="); isVariable {
			b.overrides = append(b.overrides, binding{name: name, text: value})
		} else {
			goals = append(goals, goal{name: arg})
		}
	}
	// Every task sees the arguments, also one that another calls.
	for _, t := range b.tasks {
		t.parameters = []binding{{name: arguments, text: quoteAll(passed)}}
	}
	if len(goals) == 0 {
		return []goal{{name: "default"}}
	}
	return goals
}

func (b *planBuilder) readTaskfile(f taskfile) {
	b.depth++
	defer func() { b.depth-- }()
	top := b.parse(f.file)
	f.variables = slices.Concat(f.variables, []binding{{name: "TASKFILE_DIR", text: path.Dir(f.file)}}, top.at("env").bindings(), top.at("vars").bindings())
	always := &task{names: []string{f.prefixes[0] + " "}, file: f.file, dir: f.dir, shared: f.variables, loads: top.at("dotenv").texts()}
	always.addDynamic(top)
	b.tasks = append(b.tasks, always)
	for name, entry := range top.at("tasks").entries() {
		t := f.task(name, entry)
		t.needs = append(t.needs, goal{name: " "}, goal{name: always.names[0]})
		b.tasks = append(b.tasks, t)
	}
	for name, include := range top.at("includes").entries() {
		place := disk.Join(path.Dir(f.file), b.expand(include.textOr("taskfile"), f.variables))
		inner := taskfile{
			file: cmp.Or(b.first(place, taskfiles), place), dir: f.dir, prefixes: f.prefixes,
			variables: slices.Concat(f.variables, include.at("vars").bindings()),
		}
		if dir := include.at("dir").text(); dir != "" {
			inner.dir = disk.Join(path.Dir(f.file), b.expand(dir, f.variables))
		}
		if include.at("flatten").text() != "true" {
			inner.prefixes = nil
			for _, namespace := range append([]string{name}, include.at("aliases").texts()...) {
				inner.prefixes = append(inner.prefixes, f.prefixes[0]+namespace+":")
			}
		}
		if b.spend(visitCost * len(inner.variables)) {
			b.readTaskfile(inner)
		}
	}
}

func (f taskfile) task(name string, entry data) *task {
	t := &task{
		file: f.file, dir: entry.at("dir").text(), shared: f.variables, loads: entry.at("dotenv").texts(),
		own: append(entry.at("env").bindings(), entry.at("vars").bindings()...),
	}
	if !strings.HasPrefix(t.dir, "{{") {
		t.dir = disk.Join(f.dir, t.dir)
	}
	for _, prefix := range f.prefixes {
		for _, own := range append([]string{name}, entry.at("aliases").texts()...) {
			t.names = append(t.names, prefix+own)
		}
		if name == "default" && prefix != "" {
			t.names = append(t.names, strings.TrimSuffix(prefix, ":"))
		}
	}
	calls := func(name string, variables data) {
		name, fromTop := strings.CutPrefix(name, ":")
		if !fromTop {
			name = f.prefixes[0] + name
		}
		t.needs = append(t.needs, goal{name: name, with: variables.bindings()})
	}
	for _, dependency := range entry.at("deps").items() {
		calls(dependency.textOr("task"), dependency.at("vars"))
	}
	t.addDynamic(entry)
	for _, check := range slices.Concat(entry.at("status").items(), entry.at("preconditions").items()) {
		t.add(check.textOr("sh"))
	}
	// An entry may be a command or a list of them. As a table, it holds them under "cmd" or "cmds".
	for _, step := range append(entry.items(), entry.at("cmds").items()...) {
		for _, step := range [...]data{step, step.at("defer")} {
			t.add(step.textOr("cmd"))
			if step.at("task").text() != "" {
				calls(step.at("task").text(), step.at("vars"))
			}
		}
	}
	return t
}

// addDynamic adds the commands whose output variables hold.
func (t *task) addDynamic(holder data) {
	for _, key := range [...]string{"vars", "env"} {
		for _, variable := range holder.at(key).entries() {
			t.add(variable.at("sh").text())
		}
	}
}
