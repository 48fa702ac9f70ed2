package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/recipe"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// packageScript follows a script of the nearest package.json, with its pre and post steps.
func (f *frame) packageScript(s *state, script effect.Word, args []effect.Word) {
	f, s = f.guessingFolder(s)
	if !effect.Known(s.dir) || f.elsewhere {
		return
	}
	dir := disk.Real(&f.changes, s.dir)
	for !f.exists(disk.Child(dir, "package.json")) {
		if dir == path.Dir(dir) {
			return
		}
		dir = path.Dir(dir)
	}
	file := disk.Real(&f.changes, disk.Child(dir, "package.json"))
	if start := slices.IndexFunc(args, func(w effect.Word) bool { return w.Text == "--" }); start >= 0 {
		args = slices.Delete(slices.Clone(args), start, start+1)
	}
	for _, text := range f.packageTexts(file) {
		if !effect.Known(text.content) {
			f.unknown(effect.Commands, "the call changes package.json and then runs a script of it")
			text.content, text.stored = strings.TrimSpace(effect.Fill(text.content, "")), true
		}
		names := recipe.PackageScriptNames([]byte(text.content))
		for _, name := range names {
			if inner, ok := f.namedBy(script, name); ok && f.spendOnFile(text.content) {
				steps := recipe.PackageScript([]byte(text.content), name)
				main := 0
				if slices.Contains(names, "pre"+name) {
					main = 1
				}
				if main < len(steps) && len(args) > 0 {
					steps[main].Text += ` "$@"`
				}
				inner.runTask(s, task{dir: dir, file: file, name: name, stored: text.stored, args: args}, steps)
			}
		}
	}
}

// packageTexts is like texts for a package.json.
func (f *frame) packageTexts(file string) []text {
	texts := f.texts(file)
	if slices.ContainsFunc(texts, func(t text) bool { return recipe.NestsTooDeeply([]byte(t.content)) }) {
		f.giveUp(f.shown(file) + " nests too deeply to follow")
	}
	return texts
}

// guessingFolder takes the unknown start of the working directory for the project, as after cd "$ROOT".
func (f *frame) guessingFolder(s *state) (*frame, *state) {
	first, rest, _ := strings.Cut(s.dir, "/")
	if !effect.Wild(first) || effect.Fill(first, "") != "" || !effect.Known(rest) {
		return f, s
	}
	guessed := s.copy()
	guessed.dir = path.Join(f.Project, rest)
	return f.doubting("the folder is computed and may be the project"), guessed
}

// namedBy reports whether word may be the script's name. A * in it is npm-run-all's pattern, and /…/ is pnpm's.
func (f *frame) namedBy(word effect.Word, name string) (*frame, bool) {
	if word.Text == name {
		return f, true
	}
	if expression, ok := strings.CutPrefix(word.Text, "/"); ok && strings.HasSuffix(expression, "/") {
		return f.doubting("the script is selected by a pattern"), mayMatch(strings.TrimSuffix(expression, "/"), name)
	}
	matches, _ := path.Match(effect.Fill(word.Text, "*"), name)
	if !word.Known() {
		return f.doubting("the script's name is computed"), matches
	}
	return f, matches
}

// mayMatch is false only for a short regular expression that Go reads as JavaScript does.
func mayMatch(expression, name string) bool {
	const longest = 100
	if len(expression) > longest || !effect.Known(expression) || strings.Contains(expression, "{") {
		return true
	}
	matches, err := regexp.MatchString(expression, name)
	return matches || err != nil
}

// makefile follows the recipes that make would run.
func (f *frame) makefile(s *state, file effect.Word, args []effect.Word) {
	f, s = f.guessingFolder(s)
	if !effect.Known(s.dir) || !file.Known() || f.elsewhere {
		return
	}
	job := task{dir: s.dir, name: effect.Join(args, " "), stored: true}
	read := func(name string) (string, bool) {
		if name == "-" {
			job.stored = false
			return f.input().Text, true
		}
		if strings.ContainsAny(name, "*?[") && effect.Known(name) {
			return "include " + effect.Join(f.aside().expander(s).glob(effect.Word{Text: name}, name), " "), true
		}
		var all strings.Builder
		for _, text := range f.texts(disk.Real(&f.changes, disk.Join(s.dir, name))) {
			job.stored = job.stored && text.stored
			if effect.Wild(text.content) {
				f.unknown(effect.Commands, "the call changes a Makefile and then runs it")
			}
			if isSettingsFile(name) {
				text.content = asReferences(text.content)
				f.load(disk.Join(s.dir, name))
			}
			all.WriteString(text.content + "\n")
		}
		return all.String(), all.Len() > 0
	}
	steps := recipe.Make(read, file.Text, effect.Texts(args))
	job.file = disk.Join(s.dir, file.Text)
	f.runTask(s, job, steps)

}

// tasks follows what a task runner would run. Args begin with the runner's name.
func (p *invocation) tasks(f *frame, file effect.Word, args []effect.Word) {
	f, s := f.guessingFolder(p.state)
	if !effect.Known(s.dir) || !file.Known() || f.elsewhere {
		return
	}
	job := task{dir: s.dir, file: disk.Join(s.dir, file.Text), name: effect.Join(args, " "), stored: true, args: unknownWords}
	request := recipe.Request{Runner: args[0].Text, Dir: s.dir, File: file.Text, Args: effect.Texts(args[1:])}
	plan := recipe.Tasks(&taskFiles{frame: f, job: &job, texts: map[string]string{}}, request)
	p.load(plan.Loads...)
	f = f.copy()
	f.load(plan.Loads...)
	f.runTask(s, job, plan.Steps)
}

// taskFiles is the disk, with the call's changes, as a task runner's reader sees it.
type taskFiles struct {
	frame *frame
	job   *task
	texts map[string]string
}

// Text implements [recipe.Files]. Of several possible texts it gives the last, and leaves a gap for the others.
func (t *taskFiles) Text(name string) string {
	content, isRead := t.texts[name]
	if isRead || !effect.Known(name) {
		return content
	}
	texts := t.frame.texts(disk.Real(&t.frame.changes, name))
	for _, text := range texts {
		content, t.job.stored = text.content, t.job.stored && text.stored
	}
	if len(texts) > 1 || effect.Wild(content) {
		t.frame.unknown(effect.Commands, "the call changes "+t.frame.shown(name)+" and then runs a task of it")
	}
	t.texts[name] = content
	return content
}

// Find implements [recipe.Files].
func (t *taskFiles) Find(dir string, patterns ...string) (files []string) {
	if !t.frame.isFolder(dir) {
		return nil
	}
	tree := &effect.Tree{Include: patterns, ExcludeDir: []string{"node_modules"}, SkipHidden: true, SkipIgnored: true}
	files = t.frame.workspaceFiles(dir, tree)
	slices.Sort(files)
	return files
}

// task is one run of a package script, of make or of another task runner.
type task struct {
	dir, file, name string
	stored          bool
	args            []effect.Word
}

func (f *frame) runTask(s *state, job task, steps []recipe.Step) {
	args, leave, ok := f.enterWith("task "+job.file+" "+job.name, job.args)
	if !ok {
		return
	}
	defer leave()
	inner := f.branch()
	// A task that the call wrote needs no second approval either, but what is computed in it is a maybe.
	inner.incidental, inner.out, inner.in = true, nil, unknownStream
	for _, step := range steps {
		if step.Unfinished {
			f.giveUp("its tasks take too much work to follow")
			continue
		}
		runner := inner
		if step.Guessed && f.stored {
			continue // what a script on disk computes is no sign
		} else if step.Guessed {
			runner = inner.doubting("the target's name is computed")
		}
		file := job.file
		if step.File != "" {
			file = disk.Join(job.dir, step.File)
		}
		start := s.child("sh", args)
		if path.Base(job.file) == "package.json" {
			start = start.with(variable{name: "npm_execpath", values: effect.Literal("npm"), exported: true})
		}
		start.dir = disk.Join(job.dir, step.Dir)
		runner.process(&source{
			text: step.Text, dialect: effect.Sh, via: f.step(),
			file: f.shown(file), linesBefore: step.Line - 1, stored: job.stored,
		}, start)
	}
}
