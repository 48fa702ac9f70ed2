package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// processPrograms list and signal processes.
var processPrograms = []Spec{
	{
		Names: "ps", Outside: seesProcesses, Nature: effect.ReadOnly, Scan: scanPs, Refine: refinePs,
		Options: []Option{
			{Names: "-a -A -c -d -e -f -F -h -H -j -l -L -m -r -T -u -v -w -x -y --forest " +
				"--no-headers|--no-header|--no-heading"},
			{Names: "-o|--format -O -p|--pid --ppid -C -g -G -U|--user -t --sort --cols|--width", Value: Text},
		},
	},
	{
		Names: "pgrep", Outside: seesProcesses, Nature: effect.ReadOnly, Operands: []Role{Text}, Prints: Tokens,
		Options: []Option{
			{Names: matchFlags + " -c|--count -q"},
			{Names: "-l|--list-name -a|--list-full", Traits: Rewrites},
			{Names: matchValues, Value: Text},
			{Names: "-d|--delimiter", Value: Text, Traits: Rewrites},
		},
	},
	{Names: "pidof", Outside: seesProcesses, Nature: effect.ReadOnly, Operands: []Role{Text}, Prints: Tokens, Options: []Option{{Names: "-s -x"}}},
	{Names: "pstree", Outside: seesProcesses, Nature: effect.ReadOnly, Operands: []Role{Text}, Options: []Option{{Names: "-a -A -c -l -n -p -s -u"}}},
	{
		Names: "top", Outside: seesProcesses, Nature: effect.ReadOnly, Traits: PlainOnly, Refine: refineTop,
		Options: []Option{{Names: "-b -c -H -i"}, {Names: "-n -l -d -s -o -p -u -U -pid -stats", Value: Text}},
	},
	{
		// The names that it is given only filter the list of open files.
		Names: "lsof", Outside: seesProcesses, Nature: effect.ReadOnly, Operands: []Role{Text}, Version: "-v -h", Refine: refineLsof,
		Options: []Option{
			{Names: "-a -b -l -n -N -P -R -U -V -w -t"},
			{Names: "-c -d -p -u", Value: Text},
			{Names: "-i -s -F", Value: Text, Traits: Attached},
		},
	},
	{
		Names: "kill", Outside: seesProcesses, Operands: []Role{Text}, Refine: refineSignal,
		Options: []Option{{Names: signals + " -l|--list"}, {Names: "-s|-n|--signal", Value: Text}},
	},
	{
		Names: "pkill", Outside: seesProcesses, Operands: []Role{Text}, Refine: refineSignal,
		Options: []Option{{Names: signals + " " + matchFlags + " -e|--echo"}, {Names: matchValues + " --signal", Value: Text}},
	},
	{
		Names: "killall", Outside: seesProcesses, Operands: []Role{Text}, Refine: refineSignal,
		Options: []Option{
			{Names: signals + " -e|--exact -I|--ignore-case -q|--quiet -r|--regexp -v|--verbose -w|--wait"},
			{Names: "-s|--signal -u|--user", Value: Text},
		},
	},
}

const (
	signals = "-0 -1|-HUP|-SIGHUP -2|-INT|-SIGINT -3|-QUIT|-SIGQUIT -9|-KILL|-SIGKILL -15|-TERM|-SIGTERM " +
		"-STOP|-SIGSTOP -CONT|-SIGCONT -USR1|-SIGUSR1 -USR2|-SIGUSR2"
	// matchFlags and matchValues choose processes in pgrep and pkill.
	matchFlags  = "-f|--full -i|--ignore-case -n|--newest -o|--oldest -v|--inverse -x|--exact"
	matchValues = "-g|--pgroup -G|--group -P|--parent -s|--session -t|--terminal -u|--euid -U|--uid"
)

// refineSignal lets kill -s KILL match a rule for kill -9.
func refineSignal(call *Call) {
	for _, signal := range call.values("--signal") {
		if option, names := call.find("-" + strings.ToUpper(signal.Text)); option != nil && strings.Contains(signals, names) {
			call.addFlag(Flag{Names: names, Option: option})
		}
	}
}

// scanPs gives BSD options, as in ps aux, their dash. Among them, e shows the environment.
func scanPs(call *Call, args []effect.Word) {
	args = slices.Clone(args)
	isValue := false
	for i, word := range args {
		if isValue || isNumber(word.Text) || word.Text == effect.SafeToken {
			isValue = false
			continue
		}
		cluster, dashed := strings.CutPrefix(word.Text, "-")
		if !dashed {
			args[i].Text = "-" + strings.Replace(word.Text, "e", "E", 1)
		}
		if dashed && strings.HasSuffix(cluster, "u") && consistsOf(cluster, "fu") && i+1 < len(args) {
			args[i].Text = strings.TrimSuffix(word.Text, "u") + "U"
		}
		probe := Call{Program: call.Program, Spec: call.Spec}
		rest, _ := probe.scanOption(args[i:])
		isValue = len(rest) < len(args)-i-1
	}
	call.scan(args)
	for i := range call.Operands {
		call.Operands[i].Role = Text
	}
}

// refinePs covers Linux, where ps falls back to the BSD meaning of -e when its options conflict.
func refinePs(call *Call) {
	var formats, unusual bool
	for _, flag := range call.Flags {
		name, _, _ := strings.Cut(flag.Names, "|")
		formats = formats || effect.InList("-f -F -l", name)
		unusual = unusual || !effect.InList("-e -f -F -l -o -w -H -L --sort --forest --no-headers --cols", name)
		if strings.Contains(flag.Value.Text, "env") || flag.Is("-o") && !flag.Value.Known() {
			call.distrust("ps may show the environment")
		}
		// On macOS -C takes no value, and -E shows the environment.
		if flag.Is("-C") && (flag.Value.MayBeOption() || isDashed(flag.Value) || !flag.detached && strings.Contains(flag.Value.Text, "E")) {
			call.distrust("ps may show the environment")
		}
	}
	if call.Has("-e") && (unusual || formats && call.Has("-o") || len(call.Operands) > 0) {
		call.distrust("ps may show the environment")
	}
}

func refineTop(call *Call) {
	if !call.Has("-b", "-l") {
		call.distrust("top takes commands from its input")
	}
}

func refineLsof(call *Call) {
	addresses := append(call.values("-i"), call.OperandsFrom(0)...)
	if text := effect.Join(addresses, " "); strings.Contains(text, "@") || effect.Wild(text) {
		call.distrust("an address may name a host to look up")
	}
	if call.Unproven == "" && call.Has("-t") {
		call.Prints = Tokens
	}
}
