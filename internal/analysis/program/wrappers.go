package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// wrappers start a command without adding to its power, so only that command is judged.
var wrappers = []Spec{
	{
		Names: "env genv", Nature: effect.ReadOnly, Traits: Launches | TakesAssignments | Abbreviates,
		Options: []Option{
			{Names: "-0|--null -v|--debug --list-signal-handling"},
			{Names: "-i|--ignore-environment", Traits: ClearsEnvironment},
			{Names: "-u|--unset", Value: Text, Traits: ClearsEnvironment},
			{Names: "--block-signal --default-signal --ignore-signal", Value: Text, Traits: Attached},
			{Names: "-C|--chdir", Value: Dir},
			{Names: "-a|--argv0 -P", Value: Text, Traits: Acts},
			{Names: "-S|--split-string", Value: Command, Traits: Acts},
		},
		Operands: commandOperands, Refine: refineEnv, IsSpelledOut: true,
	},
	{
		Names: "timeout gtimeout", Nature: effect.ReadOnly, Traits: Launches | OptionsFirst | Abbreviates,
		Options: []Option{
			{Names: "-p|--preserve-status -f|--foreground -v|--verbose"},
			{Names: "-s|--signal -k|--kill-after", Value: Text},
		},
		Operands: commandAfterText,
	},
	{
		Names: "time gtime", Nature: effect.ReadOnly, Traits: Launches | Abbreviates,
		Options: []Option{
			{Names: "-p|--portability -v|--verbose -q|--quiet -l -h"},
			{Names: "-a|--append", Traits: Appends},
			{Names: "-f|--format", Value: Text},
			{Names: "-o|--output", Value: Writes},
		},
		Operands: commandOperands, Refine: dashIsFile,
	},
	{
		Names: "nice gnice", Nature: effect.ReadOnly, Traits: Launches | Abbreviates,
		Options:  []Option{{Names: "-n|--adjustment|-#", Value: Text}},
		Operands: commandOperands,
	},
	{
		Names: "stdbuf gstdbuf", Nature: effect.ReadOnly, Traits: Launches | Abbreviates,
		Options:  []Option{{Names: "-i|--input -o|--output -e|--error", Value: Text}},
		Operands: commandOperands,
	},
	{Names: "nohup", Nature: effect.ReadOnly, Traits: Launches, Operands: commandOperands},
	{Names: "builtin", Nature: effect.ReadOnly, Traits: Launches, Operands: commandOperands},
	{Names: "noglob", Nature: effect.ReadOnly, Traits: Launches, Scan: scanCommand},
	{Names: "nocorrect", Nature: effect.ReadOnly, Traits: Launches, Scan: scanCommand},
	{
		Names: "exec", Nature: effect.ReadOnly, Traits: Launches,
		// A program such as busybox goes by the name that -a and -l change.
		Options:  []Option{{Names: "-c", Traits: ClearsEnvironment}, {Names: "-l", Traits: Acts}, {Names: "-a", Value: Text, Traits: Acts}},
		Operands: commandOperands,
	},
	{
		Names: "command", Nature: effect.ReadOnly, Traits: Launches,
		Options:  []Option{{Names: "-p"}, {Names: "-v -V", Traits: StartsNothing}},
		Operands: commandOperands, Refine: refineCommand,
	},
	{
		Names: "type", Nature: effect.ReadOnly,
		Options:  []Option{{Names: "-a -f -t -w -p -P"}},
		Operands: textOperands, Refine: refineType,
	},
	{
		Names: "xargs gxargs", Nature: effect.ReadOnly, Traits: Launches | FeedsInput | Abbreviates,
		Options: []Option{
			{Names: "-0|--null -r|--no-run-if-empty -t|--verbose -x|--exit --show-limits"},
			{Names: "-n|--max-args -L -P|--max-procs -s|--max-chars -d|--delimiter -E", Value: Text},
			{Names: "-l|--max-lines -e|--eof", Value: Text, Traits: Attached},
			{Names: "-I", Value: Placeholder},
			{Names: "-i|--replace", Value: Placeholder, Traits: Attached},
			{Names: "-a|--arg-file", Value: ReadsOne},
			{Names: "-J", Value: Placeholder, Traits: Acts},
			{Names: "-R -S --process-slot-var", Value: Text, Traits: Acts},
			{Names: "-p|--interactive -o|--open-tty", Traits: Acts},
		},
		Operands: commandOperands, Refine: refineXargs,
	},
}

// scanCommand is for a wrapper that has no options, and not even "--".
func scanCommand(call *Call, args []effect.Word) { call.addProgram(args, Command) }

func refineEnv(call *Call) {
	keepOptionArguments(call)
	switch command := call.firstUse(Command); {
	case command == nil:
		call.distrust("it prints the environment")
	case call.Has("-S"):
		// The string is split much as a shell would, and may hold more options and assignments.
		text := "env " + strings.NewReplacer(`\_`, " ", "\n", " ").Replace(command.Word.Text) + ` "$@"`
		*command = Use{Role: ShellCode, Word: effect.Word{Text: text}, Args: append(effect.Literal("env"), command.Args...)}
	case command.Word.Text == "-" || strings.HasPrefix(command.Word.Text, "="):
		// The old spelling of -i, or an assignment without a name.
		if len(command.Args) > 0 && strings.HasPrefix(command.Args[0].Text, "-") {
			call.distrust("GNU env takes the next word for the program")
		}
		*command = commandUse("env", command.Args...)
	}
}

func refineCommand(call *Call) {
	if call.Has("-v") && !call.Has("-V") && call.Unproven == "" && len(call.Operands) == 1 {
		call.Prints = ProgramPath
	}
}

func refineType(call *Call) {
	if len(call.Flags) == 1 && call.Has("-p", "-P") && call.Unproven == "" && len(call.Operands) == 1 {
		call.Prints = ProgramPath
	}
}

func refineXargs(call *Call) {
	if slices.ContainsFunc(call.Flags, func(f Flag) bool { return f.Is("-i") && !f.HasValue }) {
		call.Uses = append(call.Uses, Use{Role: Placeholder, Word: effect.Word{Text: "{}"}})
	}
	if !call.HasUse(Command) {
		call.Uses = append(call.Uses, commandUse("echo"))
	}
	if why := unclearPlaceholder(call); why != "" {
		call.distrust(why)
	}
}

func unclearPlaceholder(call *Call) string {
	given := call.UsesOf(Placeholder)
	if len(given) > 1 || len(given) == 1 && (!given[0].Word.Known() || given[0].Word.Text == "") {
		return "the text that xargs replaces is not clear"
	}
	batches := slices.ContainsFunc(call.values("-n"), func(w effect.Word) bool { return w.Text != "1" })
	if len(given) > 0 && (batches || call.Has("-L", "-l")) {
		return "a limit on lines or arguments may cancel the replacement"
	}
	return ""
}
