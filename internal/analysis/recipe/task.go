package recipe

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

const (
	// maxTaskFileBytes bounds one file, and taskBudget the bytes that one call's tasks may be searched for and expand to.
	maxTaskFileBytes = 1 << 20
	taskBudget       = 16 << 20
	maxTaskNesting   = 64
)

// Files is how a reader sees the disk. Its paths are absolute.
type Files interface {
	// Text returns the content of a file, or "" if there is none.
	Text(name string) string
	// Find returns the files beneath a folder whose name matches one of the patterns, less what is hidden or installed.
	Find(dir string, patterns ...string) []string
}

// Request is one call of a task runner.
type Request struct {
	// Runner is the program's name, and Dir its working directory.
	Runner, Dir string
	// File is the file that the call names, if any.
	File string
	// Args are the tasks and what is given to them, without the runner's own options.
	Args []string
}

// Plan is what a call of a task runner would do. Its paths are absolute.
type Plan struct {
	Steps []Step
	// Loads lists the files of variables, such as .env, that the steps get in their environment.
	Loads []string
}

// Tasks returns the plan of a call, with every task that its tasks need. What cannot be parsed defines no task.
func Tasks(files Files, request Request) Plan {
	b := &planBuilder{Files: files, Request: request, budget: taskBudget, visited: map[visit]bool{}, found: stepSet{seen: map[Step]bool{}}}
	if b.File != "" {
		b.File = disk.Join(b.Dir, b.File)
	}
	var goals []goal
	switch request.Runner {
	case "just":
		goals = b.readJust()
	case "task":
		goals = b.readTask()
	case "tox":
		goals = b.readTox()
	case "turbo":
		goals = b.readTurbo()
	case "nx":
		goals = b.readNx()
	case "compose":
		b.readCompose()
	case "lefthook":
		goals = b.readLefthook()
	case "pre-commit":
		goals = b.readPreCommit()
	default:
		goals = b.readManifest()
	}
	for _, g := range goals {
		b.found.guessing = effect.Wild(g.name)
		b.follow(g)
	}
	b.found.guessing = false
	if b.overrun {
		b.found.add(Step{Text: effect.Hole, Unfinished: true})
	}
	return Plan{Steps: b.found.steps, Loads: b.loads}
}

// task is what every reader makes of an entry in its files. Its texts are templates: see [planBuilder.expand].
type task struct {
	// names holds its name and aliases, in which a star is any text.
	names []string
	// file defines it, and dir is where it runs.
	file, dir string
	// shared holds the variables of its file, which a caller overrides, and own those that override the caller's.
	shared, own []binding
	// parameters take the arguments in order. Their texts are the defaults.
	parameters []binding
	// takesRest gives the last parameter all remaining arguments.
	takesRest bool
	needs     []goal
	commands  []command
	loads     []string
}

// command is shell text. Line is 0 if the reader does not know it.
type command struct {
	text string
	line int
}

// goal asks for the tasks of a name, in which a star is any text.
type goal struct {
	name string
	args []string
	with []binding
}

// planBuilder holds the tasks that a runner's files define, and what following them has found.
type planBuilder struct {
	Files
	Request
	tasks []*task
	// overrides are the variables that the call sets.
	overrides []binding

	found         stepSet
	loads         []string
	visited       map[visit]bool
	depth, budget int
	overrun       bool
}

type visit struct {
	task  *task
	given string
}

func (b *planBuilder) spend(cost int) bool {
	b.budget -= cost
	b.overrun = b.overrun || b.budget < 0 || b.depth > maxTaskNesting
	return !b.overrun
}

// text returns a file's content, unless it is past the limits.
func (b *planBuilder) text(file string) string {
	text := b.Text(file)
	b.overrun = b.overrun || len(text) > maxTaskFileBytes
	if !b.spend(visitCost + len(text)) {
		return ""
	}
	return text
}

// first returns the first of the names that is a file in dir, or "".
func (b *planBuilder) first(dir, names string) string {
	for name := range strings.FieldsSeq(names) {
		if file := disk.Join(dir, name); b.Text(file) != "" {
			return file
		}
	}
	return ""
}

// nearest returns the file that the call names, or else the first of the names in the working directory or above, or "".
func (b *planBuilder) nearest(names string) string {
	if b.File != "" && b.Text(b.File) != "" {
		return b.File
	} else if b.File != "" {
		return b.first(b.File, names)
	}
	for _, dir := range disk.Upwards(b.Dir) {
		if file := b.first(dir, names); file != "" {
			return file
		}
	}
	return ""
}

// named returns the tasks that a goal's name may mean. A name that is spelled out wins over a pattern.
func (b *planBuilder) named(name string) (tasks []*task) {
	var patterned []*task
	wanted := effect.Fill(name, "*")
	for _, t := range b.tasks {
		switch {
		case !b.spend(len(t.names)):
		case slices.ContainsFunc(t.names, func(own string) bool { return effect.MatchStars(wanted, own, "*") }):
			tasks = append(tasks, t)
		case slices.ContainsFunc(t.names, func(own string) bool { return effect.MatchStars(own, name, "*") }):
			patterned = append(patterned, t)
		}
	}
	if len(tasks) == 0 {
		return patterned
	}
	return tasks
}

func (b *planBuilder) follow(g goal) {
	b.depth++
	defer func() { b.depth-- }()
	given := strings.Join(g.args, "\x00")
	for _, v := range g.with {
		given += "\x00" + v.name + "=" + v.text
	}
	for _, t := range b.named(g.name) {
		if key := (visit{t, given}); !b.visited[key] && b.spend(len(given)+visitCost*(1+len(t.shared)+len(t.own))) {
			b.visited[key] = true
			b.run(t, g)
		}
	}
}

func (b *planBuilder) run(t *task, g goal) {
	variables := slices.Concat(t.shared, b.overrides, g.with, t.own, t.bind(g.args))
	if before, after, isPattern := strings.Cut(t.names[0], "*"); isPattern && !strings.Contains(after, "*") {
		variables = append(variables, binding{name: matched, text: strings.TrimSuffix(strings.TrimPrefix(g.name, before), after)})
	}
	for _, need := range t.needs {
		next := goal{name: b.expand(need.name, variables)}
		for _, arg := range need.args {
			next.args = append(next.args, b.expand(arg, variables))
		}
		for _, v := range need.with {
			next.with = append(next.with, binding{name: v.name, text: b.expand(v.text, variables)})
		}
		if effect.Known(next.name) {
			b.follow(next)
		}
	}
	dir := disk.Join(path.Dir(t.file), b.expand(t.dir, variables))
	for _, file := range t.loads {
		b.load(disk.Join(dir, b.expand(file, variables)))
	}
	for _, c := range t.commands {
		text := b.expand(c.text, variables)
		b.found.add(Step{Text: b.settings(text, variables, g.args) + text, File: t.file, Line: b.lineOf(t.file, c), Dir: dir})
	}
}

func (b *planBuilder) load(file string) {
	if effect.Known(file) && !slices.Contains(b.loads, file) {
		b.loads = append(b.loads, file)
	}
}

// bind gives the parameters their arguments, and [arguments] all of them.
func (t *task) bind(args []string) []binding {
	bound := slices.Clone(t.parameters)
	for i := range min(len(args), len(t.parameters)) {
		bound[i].text = args[i]
		if t.takesRest && i == len(t.parameters)-1 {
			bound[i].text = strings.Join(args[i:], " ")
		}
	}
	return append([]binding{{name: arguments, text: quoteAll(args)}}, bound...)
}

// lineOf finds a command in its file, for the readers whose parser keeps no positions.
func (b *planBuilder) lineOf(file string, c command) int {
	if c.line > 0 {
		return c.line
	}
	text, start := b.Text(file), c.text[:strings.IndexAny(c.text+"\n", "\n\"'{")]
	at := strings.Index(text, strings.TrimSpace(start))
	if word, _, _ := strings.Cut(start, " "); at < 0 {
		at = max(strings.Index(text, word+" "), 0)
	}
	b.spend(at / visitCost)
	return 1 + strings.Count(text[:at], "\n")
}

func (t *task) add(texts ...string) {
	for _, text := range texts {
		if text != "" {
			t.commands = append(t.commands, command{text: text})
		}
	}
}

// script returns shell text that hands a script to the interpreter of its #! line.
func script(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	interpreter, hasInterpreter := strings.CutPrefix(line, "#!")
	if !hasInterpreter || slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool { return effect.InList("sh bash dash zsh", path.Base(word)) }) {
		return text
	}
	return interpreter + " - <<'END OF SCRIPT'" + text[len(line):] + "\nEND OF SCRIPT"
}

// cutAt returns the arguments before and after the first separator.
func cutAt(args []string, separator string) (before, after []string) {
	if at := slices.Index(args, separator); at >= 0 {
		return args[:at], args[at+1:]
	}
	return args, nil
}
