package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

// terminals run a command in a terminal of their own, or type into one.
var terminals = []Spec{
	{
		Names: "script", Traits: Launches | Abbreviates,
		Options: []Option{
			{Names: "-a|--append -e|--return -f|--flush -q|--quiet -F -k -r --force"},
			{Names: "-t|--timing", Value: Text, Traits: Attached},
			{Names: "-E|--echo -m|--logging-format -o|--output-limit", Value: Text},
			{Names: "-B|--log-io -I|--log-in -O|--log-out -T|--log-timing", Value: Touches},
			{Names: "-c|--command", Value: ShellCode},
		},
		Operands: []Role{Touches, Command}, Refine: refineScript,
	},
	{
		Names: "expect", Language: effect.Tcl, Traits: OptionsFirst, Version: "-v", Operands: scriptOperands, Default: "-",
		Options: []Option{{Names: "-d -i -n -N"}, {Names: "-D", Value: Text}, {Names: "-c", Value: Code}, {Names: "-f -b", Value: Script, Traits: GivesPattern}},
	},
	{Names: "tclsh", Language: effect.Tcl, Traits: OptionsFirst, Operands: scriptOperands, Default: "-", Options: []Option{{Names: "-encoding", Value: Text}}, ActsWhenAsked: true},
	{
		Names: "screen", Outside: usesDaemon, Traits: Launches, Version: "-v",
		Options: []Option{
			{Names: "-a -A -d -D -L -m -O -q -U -X"},
			{Names: "-c -e -h -p -S -s -t -T -Logfile", Value: Text},
			{Names: "-ls|-list -wipe -r -R -x", Traits: StartsNothing},
		},
		Operands: commandOperands, Refine: refineScreen,
	},
	{
		Names: "tmux", Outside: handsOverFiles, Traits: PlainOnly | Launches, Version: "-V",
		Options:  []Option{{Names: "-2 -C -D -l -N -u -v"}, {Names: "-f -L -S -T", Value: Text}, {Names: "-c", Value: ShellCode}},
		Operands: textOperands, Scan: scanTmux,
		Sub: []Spec{
			{
				Names: "new-session|new", Traits: Launches, Operands: commandOperands, Refine: shellIfOneWord,
				Options: []Option{{Names: "-A -d -D -E -P -X"}, {Names: "-e -f -F -n -s -t -x -y", Value: Text}, {Names: "-c", Value: Dir}},
			},
			// Without -F, whose format can run a command.
			{Names: "list-sessions|ls", Nature: effect.ReadOnly},
			{Names: "list-windows|lsw list-panes|lsp", Nature: effect.ReadOnly, Options: tmuxListOptions},
			{Names: "new-window|neww split-window|splitw respawn-pane|respawnp", Traits: Launches, Options: tmuxPaneOptions, Operands: commandOperands, Refine: shellIfOneWord},
			{Names: "respawn-window|respawnw", Traits: Launches, Options: tmuxPaneOptions, Operands: commandOperands, Refine: shellIfOneWord},
			{Names: "pipe-pane|pipep", Traits: Launches, Options: []Option{{Names: "-I -O -o"}, {Names: "-t", Value: Text}}, Operands: joinedOperands},
			{Names: "run-shell|run", Traits: Launches, Options: []Option{{Names: "-b -C"}, {Names: "-c -d -t", Value: Text}}, Operands: joinedOperands},
			{Names: "if-shell|if", Traits: Launches, Options: []Option{{Names: "-b -F"}, {Names: "-t", Value: Text}}, Operands: []Role{ShellCode, Text}},
			{
				Names: "display-popup|popup", Traits: Launches, Operands: commandOperands, Refine: shellIfOneWord,
				Options: []Option{{Names: "-B -C -E"}, {Names: "-b -c -d -e -h -s -S -t -T -w -x -y", Value: Text}},
			},
			{
				Names: "send-keys|send", Traits: Launches | OptionsFirst, Operands: textOperands, Refine: refineTmuxKeys,
				Options: []Option{{Names: "-F -H -K -l -M -R -X"}, {Names: "-c -N -t", Value: Text}},
			},
		},
	},
}

var tmuxListOptions = []Option{{Names: "-a -s"}, {Names: "-t", Value: Text}}

var tmuxPaneOptions = []Option{
	{Names: "-a -b -d -f -h -I -k -P -S -v -Z"},
	{Names: "-e -F -l -n -p -t", Value: Text},
	{Names: "-c", Value: Dir},
}

func refineScript(call *Call) {
	if !call.HasUse(ShellCode) {
		startShellByDefault(call)
	}
}

func refineScreen(call *Call) {
	command := call.firstUse(Command)
	if command == nil || !call.Has("-X") {
		return
	}
	switch name, args := command.Word.Text, command.Args; {
	case name == "stuff":
		text := strings.NewReplacer(`\n`, "\n", `\r`, "\n", `\015`, "\n", "^M", "\n", "\r", "\n").Replace(effect.Join(args, " "))
		*command = typedUse(text)
	case (name == "exec" || name == "screen") && len(args) > 0:
		*command = Use{Role: Command, Word: args[0], Args: args[1:]}
	default:
		call.dropUses(Command)
	}
}

func typedUse(text string) Use {
	return Use{Role: ShellCode, Word: effect.Word{Text: text}, Doubt: lang.TypedIntoTerminal}
}

// scanTmux reads the first of the commands that ";" separates, and treats the rest as another call.
func scanTmux(call *Call, args []effect.Word) {
	first, rest, _ := cutAtWord(args, ";")
	call.scan(first)
	if slices.ContainsFunc(call.Flags, func(f Flag) bool { return f.Global }) || len(rest) > 0 ||
		slices.ContainsFunc(first, func(w effect.Word) bool { return strings.HasSuffix(w.Text, ";") || !w.Known() }) {
		call.distrust("it names a server or a configuration, or joins commands")
	}
	if len(rest) > 0 {
		call.Traits |= Launches
		call.Uses = append(call.Uses, commandUse("tmux", rest...))
	}
}

func refineTmuxKeys(call *Call) {
	var typed strings.Builder
	for _, key := range call.Operands {
		switch {
		case slices.Contains([]string{"Enter", "ENTER", "enter", "KPEnter", "C-m", "C-j", "C-c", "C-u", "C-l"}, key.Text):
			typed.WriteString("\n")
		case key.Text == "Space":
			typed.WriteString(" ")
		default:
			typed.WriteString(key.Text)
		}
	}
	call.Uses = append(call.Uses, typedUse(typed.String()))
}
