package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// debuggers start a program when they are told to.
var debuggers = []Spec{
	{
		Names: "gdb rust-gdb gdb-multiarch", Traits: Launches | SingleDash, Operands: mentionedOperands, Refine: refineDebugger,
		Options: []Option{
			{Names: "-q|-quiet|-silent -batch -batch-silent -nh -n|-nx -nw -tui -return-child-result"},
			{Names: "-ex|-eval-command -iex|-init-eval-command -p|-pid -d|-directory -D|-data-directory -interpreter -tty -b -l", Value: Text},
			{Names: "-x|-command -ix|-init-command -c|-core -e|-exec -s|-symbols -se", Value: Mentions},
			{Names: "-cd", Value: Dir},
			{Names: "-args", Value: Command},
		},
		Variants: []Spec{{Names: "rust-gdb", ProjectFiles: []ProjectFile{rustToolchain}}},
	},
	{
		Names: "lldb rust-lldb", Traits: Launches, Operands: commandOperands, Refine: refineDebugger,
		Options: []Option{
			{Names: "-b|--batch -x|--no-lldbinit -Q|--source-quietly"},
			{Names: "-o|--one-line -O|--one-line-before-file -k|--one-line-on-crash -p|--attach-pid -n|--attach-name -a|--arch", Value: Text},
			{Names: "-s|--source -c|--core -f|--file", Value: Mentions},
		},
		Variants: []Spec{{Names: "rust-lldb", ProjectFiles: []ProjectFile{rustToolchain}}},
	},
}

func refineDebugger(call *Call) {
	const why = "a debugger may start it"
	keepOptionArguments(call)
	call.doubtUses(Command, why)
	for _, command := range call.values("-ex", "-iex", "-o", "-O") {
		text := strings.TrimPrefix(strings.TrimSpace(command.Text), "platform ")
		name, rest, _ := strings.Cut(text, " ")
		switch code, isShell := strings.CutPrefix(text, "!"); {
		case isShell:
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: code}})
		case name == "shell":
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: rest}})
		case effect.InList("r run start", name) && rest != "" && len(call.Operands) > 0:
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: `"$0" ` + rest}, Args: []effect.Word{call.Operands[0].Word}, Doubt: why})
		}
	}
	call.moveDirsFirst()
}
