package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// shellCode follows text that is handed to a new shell. Args begin with $0.
func (f *frame) shellCode(s *state, dialect effect.Language, code string, args []effect.Word) {
	name := effect.Hole
	if len(args) > 0 && args[0].Many {
		args = []effect.Word{{Text: args[0].Text, Many: true, Tree: args[0].Tree, Hint: args[0].Hint}}
	} else if len(args) > 0 {
		name, args = args[0].Text, args[1:]
	}
	inner := *f
	inner.in.shared = true
	inner.process(&source{text: code, dialect: dialect, via: f.step()}, s.child(name, args))
}

// script follows a file that is handed to an interpreter.
func (f *frame) script(s *state, language effect.Language, file effect.Word, args []effect.Word) {
	f.eachScript(s, language, file, args, func(inner *frame, source *source, args []effect.Word) {
		inner.process(source, s.child(file.Text, args))
	})
}

// scriptRunner follows one text of a shell script.
type scriptRunner func(inner *frame, source *source, args []effect.Word)

// eachScript reads a script and hands each text that it may have to run, if it is shell.
func (f *frame) eachScript(s *state, language effect.Language, file effect.Word, args []effect.Word, run scriptRunner) {
	if _, isPipe := f.pipes[file.Text]; !isPipe && isOtherDescriptor(disk.Join(s.dir, file.Text)) {
		f.unknown(effect.Commands, "it runs what another descriptor holds")
		return
	}
	var place *effect.Path
	if file.Text != "-" {
		place = f.aside().touch(effect.Read, s.dir, file, nil)
	}
	if place != nil {
		// A rule about ./deploy.sh also holds for "bash deploy.sh".
		called := effect.Word{Text: file.Text}
		if !strings.Contains(file.Text, "/") {
			called.Text = "./" + file.Text
		}
		if file.Known() {
			command := &effect.Command{Argv: append([]effect.Word{called}, args...), Dir: s.dir, File: place.Real}
			f.aside().emit(&effect.Effect{Kind: effect.Run, Command: command})
		}
		f.runFile(s, language, place, args, run)
		f.hintedScripts(s, language, file, args)
		return
	}
	content := f.contentOf(s.dir, file, nil)
	inner := *f
	inner.in = unknownStream
	switch {
	case content.file != "":
		inner.runFile(s, language, &effect.Path{Real: content.file}, args, run)
		if !f.incidental {
			f.unknown(effect.Details, "it runs the commands of a file")
		}
	case language.IsShell():
		run(&inner, &source{text: content.Text, dialect: language, via: f.step()}, args)
	default:
		f.inlineCode(s, language, content.Text, args)
	}
}

// module follows the file that python -m finds in the working directory.
func (f *frame) module(s *state, name effect.Word, args []effect.Word) {
	start := disk.Join(s.dir, strings.ReplaceAll(name.Text, ".", "/"))
	for _, file := range [...]string{start + ".py", start + "/__main__.py"} {
		if effect.Known(file) && f.exists(file) {
			f.aside().runFile(s, effect.Python, disk.Resolve(&f.changes, "/", file), args, nil)
		}
	}
}

func isOtherDescriptor(name string) bool {
	return strings.HasPrefix(name, "/dev/fd/") && name != "/dev/fd/0" || strings.HasPrefix(name, "/proc/") && strings.Contains(name, "/fd/")
}

// installedCode marks the programs that a package manager has put there. They are opaque, like those on the PATH.
var installedCode = []string{"/node_modules/", "/site-packages/", "/.yarn/", "/vendor/", "venv/bin/"}

// runFile follows each text that a file may have by now.
// What was on disk is approved with the command that names it; what the call wrote is judged like the call.
func (f *frame) runFile(s *state, language effect.Language, place *effect.Path, args []effect.Word, run scriptRunner) {
	name := cmp.Or(place.Real, place.Name)
	if f.elsewhere {
		return
	}
	args, leave, ok := f.enterWith("script "+name, args)
	if !ok {
		return
	}
	defer leave()
	f.print(unknownStream)
	isInstalled := slices.ContainsFunc(installedCode, func(folder string) bool { return strings.Contains(name, folder) })
	if !language.IsShell() && !f.KeepsCode && f.changes.entries[name] == nil && (isInstalled || language == 0) {
		return
	}
	if language == effect.JavaScript {
		args = append(effect.Literal(effect.Hole), args...) // in process.argv the script comes first
	}
	for _, text := range f.texts(name) {
		inner := *f
		inner.incidental, inner.out, inner.in.shared = f.incidental || text.stored, nil, true
		switch {
		case language.IsShell():
			run(&inner, &source{text: text.content, dialect: language, via: f.step(), file: f.shown(name), stored: text.stored}, args)
		case text.stored:
			f.keepCode(effect.Code{Language: language, Text: text.content, Stored: true})
			if !isInstalled {
				inner.storedCodeUses(s, language, name, text.content, args)
			}
		default:
			f.keepCode(effect.Code{Language: language, Text: text.content, Written: true})
			inner.codeUses(s, language, text.content, args)
		}
	}
}

// shown names a file from the project, if it lies there.
func (f *frame) shown(name string) string {
	if relative, ok := disk.Beneath(f.Project, name); ok && relative != "" {
		return relative
	}
	return effect.Display(name)
}

// firstLineBytes is enough for a #! line, and to tell a script from a binary.
const firstLineBytes = 256

// programFile follows a program that is called by its path. It reports whether that is a script.
func (f *frame) programFile(s *state, argv []effect.Word) bool {
	place := f.resolve(s.dir, argv[0], true)
	name := cmp.Or(place.Real, place.Name)
	f.parent.Command.File = place.Real
	isScript := false
	for _, version := range f.changes.versions(name) {
		head := version.text()
		f.spend(len(head) / bytesPerStep)
		if version.file != "" {
			onDisk, ok := f.Files.Head(version.file, firstLineBytes)
			if !ok {
				f.checkUnreadable(version.file)
			}
			head = plainText(onDisk) + head
		}
		// A link to a program, or a copy of it, is still that program.
		if original := path.Base(version.file); version.file != "" && original != path.Base(argv[0].Text) {
			if renamed := append(effect.Literal(original), argv[1:]...); program.Parse(renamed).Known() {
				f.aside().launch(s, nil, renamed)
			}
		}
		if language, ok := interpreter(head); ok && !isScript {
			isScript = true
			f.runFile(s, language, place, argv[1:], func(inner *frame, source *source, args []effect.Word) {
				inner.process(source, s.child(argv[0].Text, args))
			})
		}
	}
	return isScript
}

// interpreter returns the language of a script by its first bytes. Text without a #! line is run by a shell.
func interpreter(head string) (language effect.Language, isScript bool) {
	line, hasInterpreter := strings.CutPrefix(head, "#!")
	if !hasInterpreter {
		return effect.Sh, head != "" && !strings.Contains(head, "\x00")
	}
	line, _, _ = strings.Cut(line, "\n")
	for field := range strings.FieldsSeq(line) {
		if language := program.Lookup(effect.ProgramName(field)).Language; language != 0 {
			return language, true
		}
	}
	return 0, true
}

func (f *frame) inlineCode(s *state, language effect.Language, code string, args []effect.Word) {
	f.keepCode(effect.Code{Language: language, Text: code})
	f.codeUses(s, language, code, args)
}

func (f *frame) keepCode(code effect.Code) {
	if f.KeepsCode && (code.Stored || f.spend(len(code.Text)/(4*bytesPerStep))) {
		f.parent.Command.Code = append(f.parent.Command.Code, code)
	}
}

// AnalyzeCode lists what a script in another language than shell shows signs of starting or opening.
func AnalyzeCode(language effect.Language, code string, around Surroundings) []*effect.Effect {
	a := newAnalysis(around)
	a.steps.earn(worth(code), maxStoredEarnings)
	top, start := &frame{analysis: a, source: &source{}, in: unknownStream}, &state{dir: around.Dir}
	interpreter := top.emit(&effect.Effect{Kind: effect.Run, Command: &effect.Command{Argv: effect.Literal("-"), Dir: around.Dir}})
	top.within(interpreter).codeUses(start, language, code, nil)
	return a.effects[1:]
}

// codeUses lists the signs that code in another language starts a command or opens a file.
func (f *frame) codeUses(s *state, language effect.Language, code string, args []effect.Word) {
	if !f.spend(len(code) / bytesPerStep) {
		return
	}
	uses, complete := program.InlineUses(language, code, args, false)
	if !complete {
		f.giveUp("its code takes too much work to follow")
	}
	p := f.interpreting(s)
	for _, use := range uses {
		p.useInCode(use)
	}
	f.importedCommands(s, language, s.dir, code, args, uses)
}

// storedCodeUses is like codeUses for a file on disk. What a call in it computes is a maybe only if the denied words stand in that call.
func (f *frame) storedCodeUses(s *state, language effect.Language, name, code string, args []effect.Word) {
	p := f.interpreting(s)
	p.stored = true
	if !p.spend(len(code) / bytesPerStep) {
		return
	}
	uses, complete := program.InlineUses(language, code, args, true)
	f.storedUses(s, f.shown(name), uses)
	f.importedCommands(s, language, path.Dir(name), code, args, uses)
	if !complete {
		p.origin.Via, p.origin.Text = &effect.Step{Outer: f.step(), Label: f.shown(name), Stored: code}, f.origin.Text
		p.unknown(effect.Commands, "its code takes too much work to follow")
	}
}

func (f *frame) storedUses(s *state, label string, uses []program.Use) {
	p, via := f.interpreting(s), f.step()
	p.stored = true
	for _, use := range uses {
		text := textOf(use)
		p.origin.Via, p.origin.Text = &effect.Step{Outer: via, Label: label, Stored: text + "\n"}, cmp.Or(text, f.origin.Text)
		p.useInCode(use)
	}
}

func (f *frame) interpreting(s *state) *invocation {
	inner := f.aside()
	inner.out, inner.in = nil, unknownStream
	return &invocation{frame: inner, state: s, call: program.Parse(effect.Literal("-"))}
}

func (p *invocation) useInCode(use program.Use) {
	if use.Role.IsPath() || use.Role == program.Loads {
		use.Word.Text = disk.FromHome(p.Home, use.Word.Text)
	}
	p.use(use)
}

// remoteCode follows text for the shell of another machine. As in a script on disk, what is computed there is no sign by itself.
func (f *frame) remoteCode(code string) {
	inner := f.doubting("it runs on another machine")
	if code == "" {
		code, inner.in = f.givenText(), unknownStream
	}
	inner.out, inner.elsewhere, inner.loaded = nil, true, nil
	if effect.Fill(code, "") == "" {
		return
	}
	via := f.step()
	via.Stored = effect.Display(code + "\n" + inner.givenText())
	inner.process(&source{text: code, dialect: effect.Bash, via: via, stored: true}, &state{dir: effect.Hole, oldDir: effect.Hole, name: effect.Hole})
}
