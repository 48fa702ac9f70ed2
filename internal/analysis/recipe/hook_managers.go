package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

// someFiles stands for the files that a hook manager picks.
const someFiles = `"$files"`

// readLefthook takes Args for a hook.
func (b *planBuilder) readLefthook() []goal {
	var names []string
	for _, start := range [...]string{"lefthook", ".lefthook", ".config/lefthook"} {
		for _, ending := range [...]string{".yml", ".yaml", ".toml", ".json", ".jsonc"} {
			names = append(names, start+ending, start+"-local"+ending)
		}
	}
	main := b.nearest(strings.Join(names, " "))
	if main == "" || len(b.Args) == 0 {
		return nil
	}
	dir, hook := strings.TrimSuffix(path.Dir(main), "/.config"), b.Args[0]
	for i := 0; i < len(names) && b.spend(visitCost); i++ {
		file := disk.Join(dir, names[i])
		top := b.parse(file)
		for _, extended := range top.at("extends").texts() {
			if !slices.Contains(names, extended) {
				names = append(names, extended)
			}
		}
		b.readLefthookJob(&task{file: file, dir: dir}, disk.Join(dir, cmp.Or(top.at("source_dir").text(), ".lefthook")+"/"+hook), "", top.at(hook))
	}
	return []goal{{name: "job"}}
}

// readLefthookJob reads a hook, a group or a job in one. Its script lies in folder.
func (b *planBuilder) readLefthookJob(outer *task, folder, script string, job data) {
	if job.value == nil || job.at("skip").text() == "true" {
		return
	}
	t := &task{names: []string{"job"}, file: outer.file, dir: disk.Join(outer.dir, job.at("root").text())}
	files := strings.NewReplacer("{staged_files}", someFiles, "{push_files}", someFiles, "{all_files}", someFiles, "{files}", someFiles)
	t.add(job.at("files").text(), files.Replace(job.at("run").text()))
	script = cmp.Or(job.at("script").text(), script)
	if script != "" {
		t.add(job.at("runner").text() + " " + quote(disk.Join(folder, script)))
	}
	b.tasks = append(b.tasks, t)
	for _, inner := range job.at("commands").entries() {
		b.readLefthookJob(t, folder, "", inner)
	}
	for name, inner := range job.at("scripts").entries() {
		b.readLefthookJob(t, folder, name, inner)
	}
	for _, inner := range append(job.at("jobs").items(), job.at("group").items()...) {
		b.readLefthookJob(t, folder, "", inner)
	}
}

// readPreCommit takes Args for a stage and a hook's id. Only a hook that the file spells out with an entry is seen.
func (b *planBuilder) readPreCommit() []goal {
	file := b.nearest(".pre-commit-config.yaml")
	top := b.parse(file)
	for _, repository := range top.at("repos").items() {
		for _, hook := range repository.at("hooks").items() {
			entry, stages := hook.at("entry").text(), hook.at("stages").texts()
			if entry == "" || hook.at("language").text() == "fail" || hook.at("language").text() == "pygrep" {
				continue
			}
			if stages == nil {
				stages = top.at("default_stages").texts()
			}
			t := &task{file: file}
			if stages == nil {
				stages = []string{"any"}
			}
			for _, stage := range stages {
				t.names = append(t.names, strings.TrimPrefix(stage, "pre-")+" "+hook.at("id").text())
			}
			entry += " " + quoteAll(hook.at("args").texts())
			if hook.at("pass_filenames").text() != "false" {
				entry += " " + someFiles
			}
			t.add(entry)
			b.tasks = append(b.tasks, t)
		}
	}
	if len(b.Args) != 2 {
		return nil
	}
	return []goal{{name: strings.TrimPrefix(b.Args[0], "pre-") + " " + b.Args[1]}, {name: "any " + b.Args[1]}}
}
