package send

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

// Embedded is code that a command runs and the shell analysis does not follow.
type Embedded struct {
	// Language is a shell's only for text that runs on another machine.
	Language effect.Language
	Text     string
	// Files may hold the code. They are named from the command's folder, and the last part of each may be a pattern.
	Files []string
}

// EmbeddedCode lists the code that a command runs, beside what the shell analysis put in its Code.
func EmbeddedCode(command *effect.Command) []Embedded {
	if len(command.Argv) == 0 {
		return nil
	}
	argv, call := command.Argv, program.Parse(command.Argv)
	switch name := effect.ProgramName(argv[0].Text); {
	case name == "ssh":
		return remoteText(call, command.Input)
	case name == "go" && slices.Equal(call.Path, []string{"run"}):
		return goFiles(call)
	case effect.InList(call.Program.Names, "pwsh"):
		return powerShellCode(argv[1:], command.Input)
	}
	var found []Embedded
	for _, use := range call.Uses {
		isModule := use.Role == program.Command && call.Spec.Language == effect.Python
		if isModule {
			found = append(found, pythonModule(use.Word.Text))
		}
		if use.Role == program.Script {
			argv = use.Argv() // python manage.py shell
		}
	}
	for _, runner := range program.FactsOf(effect.ProgramName(argv[0].Text)).RunsCode {
		found = append(found, runnerCode(runner, argv[1:], command.Input)...)
	}
	return found
}

func runnerCode(runner program.CodeRunner, args []effect.Word, input string) []Embedded {
	if runner.Words != "" {
		at := slices.IndexFunc(args, func(word effect.Word) bool { return effect.InList(runner.Words, word.Text) })
		if at < 0 {
			return nil
		}
		args = args[at+1:]
	}
	var found []Embedded
	for i, arg := range args {
		option, value, attached := strings.Cut(arg.Text, "=")
		if !attached && i+1 < len(args) {
			value = args[i+1].Text
		}
		switch {
		case effect.InList(runner.Inline, option):
			return append(found, Embedded{Language: runner.Language, Text: value})
		case runner.FromModule && (option == "-m" || option == "--module"):
			return append(found, pythonModule(value))
		case strings.HasPrefix(arg.Text, "-"):
		case runner.Suffix != "" && strings.HasSuffix(arg.Text, runner.Suffix):
			return append(found, Embedded{Language: runner.Language, Files: []string{arg.Text}})
		case runner.FromOperands:
			found = append(found, Embedded{Language: runner.Language, Text: arg.Text})
		}
	}
	if runner.FromInput {
		found = append(found, Embedded{Language: runner.Language, Text: input})
	}
	return found
}

// pythonModule also looks under src, from where a project's own package is often installed.
func pythonModule(name string) Embedded {
	module := Embedded{Language: effect.Python}
	for _, root := range [...]string{"", "src/"} {
		file := root + strings.ReplaceAll(name, ".", "/")
		module.Files = append(module.Files, file+".py", file+"/__main__.py", file+"/__init__.py")
	}
	return module
}

// goFiles reads go run, which takes files or one package.
func goFiles(call *program.Call) []Embedded {
	dir := "."
	for _, use := range call.UsesOf(program.Dir) {
		dir = use.Word.Text
	}
	var files []string
	for _, operand := range call.Operands {
		file := operand.Text
		if !path.IsAbs(file) {
			file = dir + "/" + file
		}
		if strings.HasSuffix(file, ".go") {
			files = append(files, file)
			continue
		}
		if files == nil {
			files = []string{file + "/*.go"}
		}
		if !operand.MayBeValue {
			break
		}
	}
	return []Embedded{{Files: files}}
}

// remoteText is what ssh hands to the shell of the other machine, with its input as a here-document.
func remoteText(call *program.Call, input string) []Embedded {
	text := effect.Join(call.OperandsFrom(1), " ")
	switch {
	case effect.Fill(input, "") == "":
	case text == "":
		text = input
	default:
		text = "{ " + text + "\n} <<<" + effect.Quote(input)
	}
	return []Embedded{{Language: effect.Sh, Text: text}}
}

// imageCommand reads docker run IMAGE ARGUMENTS as a call of the program that the image is named for.
func imageCommand(call *program.Call) (*effect.Command, bool) {
	if !slices.Equal(call.Path, []string{"container", "run"}) || len(call.Operands) < 2 || call.Has("--entrypoint") ||
		program.Lookup(effect.ProgramName(call.Operands[1].Text)).Language.IsShell() {
		return nil, false
	}
	name, _, _ := strings.Cut(call.Operands[0].Text, "@")
	name, _, _ = strings.Cut(path.Base(name), ":")
	name = strings.TrimSuffix(name, "-cli")
	if name == "httpie" {
		name = "http"
	}
	return &effect.Command{Argv: append(effect.Literal(name), call.OperandsFrom(1)...)}, !program.FactsOf(name).RunsImages
}
