package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

const systemPrograms = "/usr/bin"

// systemFolders hold the programs that a bare name means.
var systemFolders = []string{"/bin/", "/sbin/", systemPrograms + "/", "/usr/sbin/", "/usr/local/bin/", "/usr/local/go/bin/", "/opt/homebrew/bin/"}

// execute follows a program by the table.
func (f *frame) execute(s *state, env, argv []effect.Word) {
	if !f.spend(2 + len(argv)/8) {
		return
	}
	if f.isZsh() {
		argv = slices.Clone(argv)
		for i := range argv {
			argv[i].Text = beforeNUL(argv[i].Text)
		}
	}
	call := program.Parse(argv)
	command := &effect.Command{
		Env: env, Argv: argv, Dir: s.dir, Previous: f.previous, Input: f.givenText(),
		Nature: call.Nature, Unproven: call.Unproven, Launches: call.Traits.Has(program.Launches),
		NeedsExactRule: call.Program.Nature == effect.ReadOnly && !call.Traits.Has(program.Launches) && slices.ContainsFunc(call.Uses, exceedsReading),
		Unread:         call.Unread, PathsFromOtherDir: f.pathsFromOtherDir(s.dir, codeFiles(argv[0], call)...),
	}
	folder, _ := path.Split(argv[0].Text)
	isLocal := folder != "" && !slices.Contains(systemFolders, folder)
	isStranger := isLocal || call.IsNamesake()
	if isStranger && call.Known() {
		distrust(command, "it is not the system's "+path.Base(argv[0].Text))
	}
	if why := cmp.Or(dumpsEnvironment(argv), dumpsEnvironment([]effect.Word{f.in.Word})); why != "" && !command.Launches {
		distrust(command, why)
	}
	spell(command, call, folder != "" && !isLocal)

	inner := f.within(f.emitRun(command))
	if call.GaveUp != "" {
		inner.giveUp(call.GaveUp)
	}
	s = s.withEnvironment(env)
	for _, word := range env {
		name, value, _ := strings.Cut(word.Text, "=")
		inner.followVariable(s, name, value)
		if matchesAny(integerVariables, name) {
			inner.expander(s).evaluateArithmetic(value)
		}
	}
	inner.hintedPrograms(s, argv)
	switch {
	case !effect.Known(path.Base(argv[0].Text)):
		inner.computedProgram(s, argv)
	case folder == "":
		inner.searchPath(s, argv)
	case isLocal && inner.programFile(s, argv):
		inner.namedOutputs(s, call)
		f.print(unknownStream)
		return
	}
	if !isLocal && !call.Known() && effect.Known(argv[0].Text) {
		inner.lowerCaseProgram(s, argv)
	}
	if isStranger {
		inner = inner.aside()
		inner.out = nil
		f.print(unknownStream)
	}
	inner.uses(s, call)
}

// namedOutputs lists what a tool is told to write and the tasks that it runs, for one that is called as a script such as .venv/bin/pytest.
func (f *frame) namedOutputs(s *state, call *program.Call) {
	tool := &invocation{frame: f.aside(), call: call, state: s}
	for _, use := range call.UsesOf(program.Touches, program.Tasks, program.Dir) {
		tool.use(*use)
	}
}

// lowerCaseProgram follows the program that a name with capitals finds on macOS and Windows.
func (f *frame) lowerCaseProgram(s *state, argv []effect.Word) {
	name := path.Base(argv[0].Text)
	if lower := strings.ToLower(name); lower != name {
		inner := f.doubting("a disk that ignores letter case finds " + lower + " by that name")
		inner.out = nil
		inner.launch(s, nil, append(effect.Literal(lower), argv[1:]...))
	}
}

func exceedsReading(use program.Use) bool {
	return use.Role == program.Deletes || use.Role == program.ShellCode && use.Doubt != ""
}

// codeFiles returns the words that name a command's program by a path, or its script.
func codeFiles(name effect.Word, call *program.Call) []string {
	var files []string
	if strings.Contains(name.Text, "/") {
		files = append(files, name.Text)
	}
	for _, use := range call.UsesOf(program.Script) {
		if use.Word.Text != "-" {
			files = append(files, use.Word.Text)
		}
	}
	return files
}

// pathsFromOtherDir returns the relative ones among files, unless dir is the project.
func (f *frame) pathsFromOtherDir(dir string, files ...string) []string {
	files = slices.DeleteFunc(files, path.IsAbs)
	if len(files) == 0 || dir == f.Project || effect.Known(dir) && f.standsForProject(disk.Real(&f.changes, dir)) {
		return nil
	}
	return files
}

// standsForProject reports whether dir is the project, or its place in the linked worktree that the session has moved into.
func (f *frame) standsForProject(dir string) bool {
	project := disk.Real(f.Files, f.Project)
	if dir == project {
		return true
	}
	root, own := f.repository(dir), f.repository(project)
	if root == "" || own == "" || root != f.repository(f.Dir) {
		return false
	}
	place, _ := disk.Beneath(own, project)
	return dir == path.Join(root, place) && git.At(f.Files, root).Common == git.At(f.Files, own).Common
}

// emitRun lists a command. A word with blanks that only zsh leaves unsplit is a mistake that the
// program will refuse, so that reading needs no approval, though what it opens or starts does.
func (f *frame) emitRun(command *effect.Command) *effect.Effect {
	run := f.emit(&effect.Effect{Kind: effect.Run, Command: command})
	run.Incidental, f.keptBlanks = run.Incidental || f.keptBlanks, false
	return run
}

func distrust(command *effect.Command, why string) {
	if command.Nature.IsProven() {
		command.Nature, command.Unproven = effect.Opaque, why
	}
}

// spell lists the forms of the command that an allow rule may match.
func spell(command *effect.Command, call *program.Call, inSystemFolder bool) {
	if !command.Argv[0].Known() {
		return
	}
	forms := [][]effect.Word{command.Argv}
	if call.Plain != nil {
		forms = append(forms, call.Plain)
	}
	for i := 0; inSystemFolder && i < len(forms) && strings.Contains(forms[i][0].Text, "/"); i++ {
		forms = append(forms, append(effect.Literal(path.Base(forms[i][0].Text)), forms[i][1:]...))
	}
	if len(command.Env) == 0 {
		command.Spellings = forms
		return
	}
	powerful := slices.DeleteFunc(slices.Clone(command.Env), func(word effect.Word) bool {
		name, _, _ := strings.Cut(word.Text, "=")
		return isHarmless(name)
	})
	if len(powerful) > 0 {
		name, _, _ := strings.Cut(powerful[0].Text, "=")
		why := "the variable " + effect.Display(name) + " can change what it does"
		distrust(command, why)
		command.Unproven = why
	}
	for _, form := range forms {
		command.Spellings = append(command.Spellings, slices.Concat(command.Env, form), slices.Concat(powerful, form))
		if others, spelled := program.AsOptions(powerful, form); len(others) < len(powerful) {
			command.Spellings = append(command.Spellings, slices.Concat(others, spelled))
		}
	}
}

// computedProgram looks at what an unknown program name would start if it were a launcher or a shell.
func (f *frame) computedProgram(s *state, argv []effect.Word) {
	if len(argv) < 2 {
		return
	}
	inner := f.doubting("the program's name is computed")
	if index := slices.IndexFunc(argv, func(w effect.Word) bool { return w.Text == "-c" }); index > 0 && index+1 < len(argv) {
		inner.shellCode(s, effect.Sh, argv[index+1].Text, nil)
	} else if argv[1].Known() && program.Parse(argv[1:]).Known() {
		inner.launch(s, nil, argv[1:])
	}
	inner.mention(s, argv[1:])
}

// mention lists known words as paths that may be read.
func (f *frame) mention(s *state, words []effect.Word) {
	for _, word := range words {
		if word.Known() && !strings.HasPrefix(word.Text, "-") {
			f.touch(effect.Read, s.dir, word, nil)
		}
	}
}

// searchPath follows a bare name into the folders that the call itself put on PATH.
func (f *frame) searchPath(s *state, argv []effect.Word) {
	folders, isSet := s.variable("PATH")
	if !isSet || len(folders.values) == 0 {
		return
	}
	for folder := range strings.SplitSeq(folders.values[0].Text, ":") {
		if effect.Known(folder) && !slices.Contains(systemFolders, folder+"/") {
			file := effect.Word{Text: disk.Child(disk.Join(s.dir, folder), argv[0].Text)}
			f.programFile(s, append([]effect.Word{file}, argv[1:]...))
		}
	}
}

// launch follows a command that a program starts.
func (f *frame) launch(s *state, env, argv []effect.Word) {
	inner := f.nested()
	if inner == nil {
		return
	}
	inner.origin.Via, inner.origin.Text = f.step(), (&effect.Command{Argv: argv}).String()
	if f.stored {
		// The text as written, since a script's variables may hold secrets.
		inner.origin = f.origin
	}
	for i, word := range argv {
		if word.Tree != nil && word.Tree.Dir == "" {
			argv, word.Tree = slices.Clone(argv), withDir(word.Tree, f.parent.Command.Dir)
			argv[i] = word
		}
	}
	inner.execute(s, env, argv)
}

func withDir(tree *effect.Tree, dir string) *effect.Tree {
	placed := *tree
	placed.Dir = dir
	return &placed
}
