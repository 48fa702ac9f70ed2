package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// readTurbo takes Args for tasks and "--filter=" words. The tasks are the packages' scripts, which the caller follows,
// so each task that they depend on becomes a call of turbo for that one alone.
func (b *planBuilder) readTurbo() (goals []goal) {
	file := b.nearest("turbo.json turbo.jsonc")
	top := b.parse(file)
	filters := slices.DeleteFunc(slices.Clone(b.Args), func(arg string) bool { return !strings.HasPrefix(arg, "--filter=") })
	for _, key := range [...]string{"tasks", "pipeline"} {
		for name, entry := range top.at(key).entries() {
			t := &task{names: []string{name}, file: file}
			if owner, script, isOwned := strings.Cut(name, "#"); isOwned && (owner != "//" || len(filters) == 0) {
				t.names = append(t.names, script)
			}
			if script, isRoots := strings.CutPrefix(name, "//#"); isRoots {
				t.add("npm run " + quote(script))
			}
			for _, dependency := range append(entry.at("dependsOn").texts(), entry.at("with").texts()...) {
				need := goal{name: strings.TrimPrefix(dependency, "^")}
				selection := ""
				if need.name == dependency { // the same packages
					need.args, selection = filters, withArguments
				}
				t.needs = append(t.needs, need)
				t.add("turbo run --only " + quote(need.name) + selection)
			}
			b.tasks = append(b.tasks, t)
		}
	}
	for _, name := range b.Args {
		goals = append(goals, goal{name: name, args: filters}, goal{name: name[strings.IndexByte(name, '#')+1:], args: filters})
	}
	return goals
}

// readNx takes Args for "project:target" words, in which a star is any text and no project is that of the working directory.
func (b *planBuilder) readNx() (goals []goal) {
	file := b.nearest("nx.json")
	if file == "" {
		return nil
	}
	root, defaults := path.Dir(file), b.parse(file).at("targetDefaults")
	var dirs []string
	for _, manifest := range b.Find(root, "project.json", "package.json") {
		dirs = append(dirs, path.Dir(manifest))
	}
	slices.Sort(dirs)
	current := "*"
	for _, dir := range slices.Compact(dirs) {
		if name := b.readNxProject(root, dir, defaults); disk.Contains(dir, b.Dir) {
			current = name
		}
	}
	for _, name := range b.Args {
		if strings.HasPrefix(name, ":") {
			name = current + name
		}
		if last := strings.LastIndexByte(name, ':'); last > 0 && len(b.named(name)) == 0 {
			name = name[:last] // it ends in a configuration
		}
		goals = append(goals, goal{name: name})
	}
	return goals
}

// readNxProject adds the targets of the project in a folder, and returns its name.
func (b *planBuilder) readNxProject(root, dir string, defaults data) (name string) {
	projectFile, packageFile := disk.Child(dir, "project.json"), disk.Child(dir, "package.json")
	project, pack := b.parse(projectFile), b.parse(packageFile)
	name = cmp.Or(project.at("name").text(), pack.at("nx", "name").text(), pack.at("name").text(), path.Base(dir))
	seen := map[string]bool{}
	for i, table := range [...]data{project.at("targets"), pack.at("nx", "targets"), pack.at("scripts")} {
		for target := range table.entries() {
			if seen[target] {
				continue
			}
			seen[target] = true
			t := &task{names: []string{name + ":" + target, path.Base(name) + ":" + target}, file: packageFile, dir: root}
			if i == 0 {
				t.file = projectFile
			}
			t.readNxTarget(name, dir, []data{project.at("targets", target), pack.at("nx", "targets", target), defaults.at(target)})
			if len(t.commands) == 0 && pack.at("scripts", target).value != nil {
				t.dir = dir
				t.add("npm run " + quote(target))
			}
			b.tasks = append(b.tasks, t)
		}
	}
	return name
}

// readNxTarget takes each key from the first of the definitions that has it. Every configuration counts.
func (t *task) readNxTarget(project, dir string, definitions []data) {
	at := func(keys ...string) data {
		for _, definition := range definitions {
			if value := definition.at(keys...); value.value != nil {
				return value
			}
		}
		return data{}
	}
	places := strings.NewReplacer("{projectRoot}", dir, "{workspaceRoot}", t.dir, "{projectName}", project)
	t.dir = disk.Join(t.dir, places.Replace(at("options", "cwd").text()))
	t.loads = []string{places.Replace("{workspaceRoot}/.env"), dir + "/.env"}
	commands := slices.Concat(at("command").items(), at("options", "command").items(), at("options", "commands").items())
	for _, configuration := range at("configurations").entries() {
		commands = slices.Concat(commands, configuration.at("command").items(), configuration.at("commands").items())
	}
	for _, c := range commands {
		t.add(places.Replace(c.textOr("command")))
	}
	if script := at("options", "script").text(); script != "" {
		t.add("cd " + quote(dir) + " && npm run " + quote(script))
	}
	if at("executor").text() == "@nx/js:release-publish" {
		t.add("npm publish")
	}
	for _, dependency := range at("dependsOn").items() {
		target, ofOthers := strings.CutPrefix(dependency.textOr("target"), "^")
		projects := dependency.at("projects").texts()
		if ofOthers || dependency.at("dependencies").text() == "true" || slices.Contains(projects, "dependencies") {
			projects = []string{"*"}
		} else if len(projects) == 0 || projects[0] == "self" {
			projects = []string{project}
		}
		t.needs = append(t.needs, goal{name: target}) // it may name its project itself
		for _, name := range projects {
			t.needs = append(t.needs, goal{name: name + ":" + target})
		}
	}
}
