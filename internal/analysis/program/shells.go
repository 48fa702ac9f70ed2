package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// shells add no power to the text of -c, unless an option changes what they load or how they read it.
var shells = []Spec{
	{Names: "sh dash ksh mksh", Nature: effect.ReadOnly, Traits: Launches, Language: effect.Sh, Options: shellOptions, Scan: scanShell, Refine: refineShell},
	{Names: "ash", Nature: effect.ReadOnly, Traits: PlainOnly | Launches, Language: effect.Sh, Options: shellOptions, Scan: scanShell, Refine: refineShell, ActsWhenAsked: true},
	{Names: "bash rbash", Nature: effect.ReadOnly, Traits: Launches, Language: effect.Bash, Options: shellOptions, Scan: scanShell, Refine: refineShell},
	{Names: "zsh", Nature: effect.ReadOnly, Traits: Launches, Language: effect.Zsh, Options: shellOptions, Scan: scanShell, Refine: refineShell},
	{
		Names: "fish", Traits: Launches | OptionsFirst, Version: "-v",
		Options: []Option{
			{Names: "-i|--interactive -l|--login -N|--no-config -P|--private"},
			{Names: "-n|--no-execute", Traits: StartsNothing},
			{Names: "-c|--command -C|--init-command", Value: ShellCode},
		},
		Operands: []Role{Mentions, Text}, Refine: doubtForeignShell,
	},
	{
		Names: "csh tcsh nu xonsh elvish", Traits: Launches | OptionsFirst,
		Options:  []Option{{Names: "-e -f -i -l -v -x"}, {Names: "-c|--commands", Value: ShellCode}},
		Operands: []Role{Mentions, Text}, Refine: doubtForeignShell,
		Variants: []Spec{{Names: "csh", ActsWhenAsked: true}},
	},
	{
		Names: "pwsh powershell", Traits: Launches | SingleDash,
		Options: []Option{
			{Names: "-NoProfile|-noprofile|-nop -NoLogo|-nologo -NonInteractive|-noninteractive -Login|-l"},
			{Names: "-ExecutionPolicy|-executionpolicy|-ep -WorkingDirectory|-wd", Value: Text},
			{Names: "-File|-file|-f", Value: Mentions},
			{Names: "-Command|-command|-c|-C", Value: Command},
		},
		Operands: textOperands, Refine: refinePowerShell,
	},
}

var shellOptions = []Option{
	{Names: "-c -s -l|--login -e -u -x -v|--verbose -n --noprofile --norc --no-rcs"},
	{Names: "-o", Value: Text},
	{Names: "-i|--interactive --posix --restricted --noediting --debugger", Traits: Acts},
	{Names: "-O --emulate", Value: Text, Traits: Acts},
	{Names: "--rcfile|--init-file", Value: Script, Traits: Acts},
}

// harmlessShellSettings are the values of -o that only decide when the shell stops and what it logs.
const harmlessShellSettings = "errexit nounset pipefail xtrace verbose errtrace"

// scanShell differs from getopt: options may begin with "+", and the text of -c is the first operand.
func scanShell(call *Call, args []effect.Word) {
	for len(args) > 0 {
		word := args[0]
		if word.Text == "--" || word.Text == "-" {
			args = args[1:]
			break
		}
		if word.MayBeOption() {
			call.MayHideOption = true
			call.distrust("a computed argument could be an option")
		}
		if strings.HasPrefix(word.Text, "-") || strings.HasPrefix(word.Text, "+") {
			args = scanShellOption(call, args)
			continue
		}
		if !word.MayBeOption() || call.Has("-c") || len(args) == 1 || args[1].Text != "-c" {
			break
		}
		// In bash $flags -c text, the computed word is either options or a script.
		call.Uses, args = append(call.Uses, Use{Role: Script, Word: word, Args: args[1:]}), args[1:]
	}
	switch {
	case call.Has("-c"):
		call.addProgram(args, ShellCode)
	case call.Has("-s"):
		call.addOperands(args, Text)
	default:
		call.addProgram(args, Script)
	}
}

func scanShellOption(call *Call, args []effect.Word) (rest []effect.Word) {
	word, rest := args[0], args[1:]
	if long, _ := call.find("-" + word.Text); long != nil {
		word.Text = "-" + word.Text // bash takes -norc for --norc
		call.distrust("shells differ on a long option with one dash")
	}
	if strings.HasPrefix(word.Text, "--") {
		rest, _ = call.scanLong(word, rest)
		return rest
	}
	if word.Text == "+" || word.Text[0] == '+' && strings.Trim(word.Text[1:], "euxvo") != "" {
		call.distrust("option " + effect.Display(word.Text) + " is not known")
	}
	for i := 1; i < len(word.Text); i++ {
		name := "-" + word.Text[i:i+1]
		switch option, names := call.find(name); {
		case option == nil:
			call.addUnlisted(Flag{Names: name})
		case option.Value == 0:
			call.addFlag(Flag{Names: names, Option: option})
		default:
			if i+1 < len(word.Text) {
				call.distrust("shells differ on the value of " + name + " inside a cluster")
			}
			rest = call.addWithValue(Flag{Names: names, Option: option}, rest)
		}
	}
	return rest
}

func refineShell(call *Call) {
	if slices.ContainsFunc(call.values("-o"), func(w effect.Word) bool { return !effect.InList(harmlessShellSettings, w.Text) }) {
		call.distrust("a shell option may change what the text means")
	}
	code := call.firstUse(ShellCode)
	if code != nil {
		code.Args = call.OperandsFrom(1)
		if code.Word.Many {
			call.distrust("a computed word could become several operands")
		}
	}
	if call.Has("-s") || len(call.Operands) == 0 && !call.Has("-c") {
		call.Uses = append(call.Uses, Use{Role: Script, Word: effect.Word{Text: "-"}, Args: call.OperandsFrom(0)})
	}
	switch {
	case call.Has("-n") && call.Unproven == "": // another option, such as +n or -i, can undo -n
		call.Traits |= StartsNothing
		call.dropUses(ShellCode)
		if script := call.firstUse(Script); script != nil {
			*script = Use{Role: ReadsOne, Word: script.Word}
		}
	case code == nil || call.Has("-s"):
		call.Nature = effect.Opaque
	}
}

func doubtForeignShell(call *Call) {
	call.doubtUses(ShellCode, "it is written for a shell that Wicket reads only as if it were sh")
}

func refinePowerShell(call *Call) {
	keepOptionArguments(call)
	if command := call.firstUse(Command); command != nil {
		*command = Use{Role: ShellCode, Word: effect.Word{Text: effect.Join(command.Argv(), " ")}}
	}
	doubtForeignShell(call)
}
