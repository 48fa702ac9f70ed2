package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// editorPrograms change the files that they are given.
var editorPrograms = []Spec{
	{
		Names: "vi vim nvim ex view vimdiff", Operands: []Role{Edits}, Refine: refineEditor, Named: typedCommands,
		Options: []Option{
			{Names: "-e -E -s -n -N -R -b -d --clean --headless --noplugin"},
			{Names: "-c --cmd -i -t -T", Value: Text},
			{Names: "-u -S", Value: Mentions},
			{Names: "-w -W", Value: Touches},
		},
	},
	{Names: "ed red", Operands: []Role{Edits}, Refine: refineEditor, Named: typedCommands, Options: []Option{{Names: "-s"}, {Names: "-p", Value: Text}}},
	{
		Names: "nano emacs pico micro hx emacsclient", Operands: []Role{Edits}, Refine: refineEditor,
		Options: []Option{
			{Names: "-nw -Q -q --batch"},
			{Names: "-e|--eval -f|--funcall", Value: Text},
			{Names: "-l|--load", Value: Mentions},
		},
	},
	{
		Names: "dos2unix unix2dos", Nature: effect.Mutates, Operands: []Role{Edits}, Refine: editsUnlessPreviewing,
		Options: []Option{{Names: "-i|--info", Value: Text, Traits: Attached}},
	},
	{
		Names: "sd", Nature: effect.Mutates, Operands: []Role{Text, Text, Edits}, Refine: editsUnlessPreviewing,
		Options: []Option{{Names: "-F|-s|--fixed-strings -p|--preview"}, {Names: "-f|--flags -n|--max-replacements", Value: Text}},
	},
}

func editsUnlessPreviewing(call *Call) {
	if call.Has("--preview", "--info") && call.Unproven == "" {
		call.Nature = effect.Opaque
		call.recastUses(Edits, Reads)
	}
}

// exFileCommands are the editor's commands whose argument is a file.
var exFileCommands = [...]struct {
	names string
	role  Role
}{
	{"r read e edit e! edit! view source", Mentions},
	{"w write w! write! wq wq! sav saveas sav! saveas!", Touches},
}

// refineEditor takes +COMMAND for a command and not a file, and finds the commands that go to a shell.
func refineEditor(call *Call) {
	commands := call.values("-c", "--cmd")
	isCommand := func(use Use) bool {
		return use.Role == Edits && (use.Word.Text == "-" || strings.HasPrefix(use.Word.Text, "+"))
	}
	for _, use := range call.takeUses(isCommand) {
		commands = append(commands, use.Word)
	}
	for _, command := range commands {
		for _, use := range editorCommandUses(command.Text) {
			call.addUse(use)
		}
	}
	if call.Spec.Named != nil {
		call.addManifests(nil)
	}
}

// typedCommands reads an editor's standard input, in which a line may also be text to insert.
func typedCommands(_ *Call, input effect.Word) []Use {
	var uses []Use
	for line := range strings.Lines(input.Text) {
		for _, use := range editorCommandUses(strings.TrimRight(line, "\r\n")) {
			use.Doubt = "the editor may take that line for a command"
			uses = append(uses, use)
		}
	}
	return uses
}

func editorCommandUses(command string) []Use {
	command = strings.TrimLeft(command, "+: %$.,"+digits)
	if before, code, _ := strings.Cut(command, "!"); code != "" && slices.Contains([]string{"", "silent ", "r ", "w "}, before) {
		return []Use{{Role: ShellCode, Word: effect.Word{Text: code}}}
	}
	name, file, _ := strings.Cut(command, " ")
	for _, entry := range exFileCommands {
		if effect.InList(entry.names, name) {
			return []Use{{Role: entry.role, Word: fileWord(strings.TrimLeft(file, "> "))}}
		}
	}
	return nil
}
