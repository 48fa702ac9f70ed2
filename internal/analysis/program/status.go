package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// statusPrograms report on this machine.
var statusPrograms = []Spec{
	{Names: "whoami logname hostid", Nature: effect.ReadOnly, Prints: Token},
	// On macOS it starts a command under another architecture.
	{
		Names: "arch", Nature: effect.ReadOnly, Traits: SingleDash, Prints: Token, Operands: commandOperands, Refine: refineArch,
		Options: []Option{{Names: "-arm64 -arm64e -x86_64 -i386 -32 -64 -c", Traits: Acts}, {Names: "-arch -d -e", Value: Text, Traits: Acts}},
	},
	{Names: "groups users", Nature: effect.ReadOnly, Prints: Tokens},
	{Names: "tty", Nature: effect.ReadOnly, Options: []Option{{Names: "-s|--silent|--quiet"}}},
	{Names: "clear vm_stat lsmod", Nature: effect.ReadOnly},
	{
		Names: "id", Nature: effect.ReadOnly, Operands: []Role{Text}, Refine: refineID,
		Options: []Option{{Names: "-a -g|--group -G|--groups -n|--name -r|--real -u|--user -Z|--context -p -F"}},
	},
	{
		Names: "uname", Nature: effect.ReadOnly, Prints: Token, Refine: refineUname,
		Options: []Option{
			{Names: "-s|--kernel-name -n|--nodename -r|--kernel-release -m|--machine -p|--processor"},
			{Names: "-a|--all -v|--kernel-version -i|--hardware-platform -o|--operating-system", Traits: Rewrites},
		},
	},
	{
		Names: "nproc", Nature: effect.ReadOnly, Prints: Token,
		Options: []Option{{Names: "--all"}, {Names: "--ignore", Value: Text}},
	},
	{
		Names: "hostname", Nature: effect.ReadOnly, Operands: []Role{Subject}, Prints: Token,
		Options: []Option{
			{Names: "-s|--short -f|--fqdn|--long"},
			{Names: "-d|--domain -i|--ip-address -I|--all-ip-addresses", Traits: Rewrites},
			{Names: "-F|--file", Value: ReadsOne, Traits: Changes},
		},
	},
	{Names: "uptime", Nature: effect.ReadOnly, Options: []Option{{Names: "-p|--pretty -s|--since"}}},
	{Names: "who w", Nature: effect.ReadOnly, Options: []Option{{Names: "-a -b -h -H -q -r -s -u"}}},
	{
		Names: "free", Nature: effect.ReadOnly,
		Options: []Option{
			{Names: "-b|--bytes -k|--kibi -m|--mebi -g|--gibi -h|--human --si --mega --giga -l|--lohi -t|--total -w|--wide"},
			{Names: "-s|--seconds -c|--count", Value: Text},
		},
	},
	{
		// An operand only picks a file system, so it is no read of that path.
		Names: "df gdf", Nature: effect.ReadOnly, Operands: []Role{Text},
		Options: []Option{
			{Names: "-a|--all -h|--human-readable -H|--si -i|--inodes -k -m -g -l|--local -P|--portability --total " +
				"-T|--print-type"},
			{Names: "--output", Value: Text, Traits: Attached},
			{Names: "-B|--block-size -t|--type -x|--exclude-type", Value: Text},
		},
	},
	{Names: "vmstat iostat", Nature: effect.ReadOnly, Operands: []Role{Text}, Options: []Option{{Names: "-a -d -s -t -w -x"}}},
	{Names: "lscpu", Nature: effect.ReadOnly, Options: []Option{{Names: "-e|--extended -p|--parse -J|--json"}}},
	{
		Names: "lsblk findmnt", Nature: effect.ReadOnly, Operands: []Role{Text},
		Options: []Option{{Names: "-a -b -d -f -l -n -p -r -J|--json"}, {Names: "-o|--output", Value: Text}},
	},
	{Names: "mount", Nature: effect.ReadOnly, Operands: []Role{Subject}},
	{
		Names: "sw_vers", Nature: effect.ReadOnly, Traits: SingleDash,
		Options: []Option{{Names: "-productName -productVersion -productVersionExtra -buildVersion"}},
	},
	{
		Names: "lsb_release", Nature: effect.ReadOnly,
		Options: []Option{{Names: "-a|--all -c|--codename -d|--description -i|--id -r|--release -s|--short"}},
	},
	{Names: "getconf locale", Nature: effect.ReadOnly, Operands: []Role{Text}, Options: []Option{{Names: "-a -k -m"}}},
	{Names: "tput", Nature: effect.ReadOnly, Operands: []Role{Text}, Refine: refineTput, Options: []Option{{Names: "-T", Value: Text}}},
	{Names: "printenv", IsSpelledOut: true, Operands: []Role{Text}, Options: []Option{{Names: "-0|--null"}}},
	{
		Names: "sysctl", Nature: effect.ReadOnly, Operands: []Role{Text}, Refine: refineSysctl,
		Options: []Option{
			{Names: "-a|-A|--all -n|--values -N|--names -e|--ignore -d -h"},
			{Names: "-w|--write -p|-f|--load --system", Traits: Changes},
		},
	},
	{
		Names: "ss", Outside: seesProcesses, Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Text}, Refine: refineSs,
		Options: []Option{
			{Names: "-a|--all -l|--listening -n|--numeric -p|--processes -t|--tcp -u|--udp -x|--unix -w|--raw " +
				"-4|--ipv4 -6|--ipv6 -e|--extended -i|--info -m|--memory -o|--options -s|--summary " +
				"-H|--no-header -O|--oneline"},
			{Names: "-K|--kill", Traits: Changes},
			{Names: "-D|--diag", Value: Writes, Traits: Changes},
			{Names: "-F|--filter", Value: ReadsOne, Traits: Acts},
		},
	},
	{
		Names: "netstat", Outside: seesProcesses, Nature: effect.ReadOnly, Operands: []Role{Text},
		Options: []Option{{Names: "-a|--all -l|--listening -n|--numeric -p|--programs -t|--tcp -u|--udp -x|--unix " +
			"-r|--route -i|--interfaces -s|--statistics -e|--extend -o|--timers -v|--verbose -W|--wide -4 -6 -b -f"}},
	},
	{
		Names: "systemctl", Outside: handsOverFiles, Traits: PlainOnly | SharesOptions, Operands: []Role{Text},
		Options: []Option{
			{Names: "--user --system --no-pager --no-legend --plain -a|--all -l|--full -q|--quiet --failed --now"},
			{Names: "-t|--type --state -n|--lines", Value: Text},
			{Names: "-H|--host -M|--machine", Value: Text, Traits: Acts},
		},
		Sub: []Spec{
			{Names: "status is-active is-enabled is-failed list-units list-unit-files list-timers", Nature: effect.ReadOnly, Operands: []Role{Text}},
		},
	},
	{
		Names: "ifconfig", Nature: effect.ReadOnly, Operands: []Role{Pattern, Subject},
		Options: []Option{{Names: "-a -l -s", Traits: GivesPattern}},
	},
}

func refineID(call *Call) {
	if call.Unproven == "" && call.Has("-u", "-g") {
		call.Prints = Token
	}
}

func refineUname(call *Call) {
	if call.Prints == Token && len(call.Flags) > 1 {
		call.Prints = Tokens
	}
}

func refineTput(call *Call) {
	for _, operand := range call.Operands {
		if !operand.Known() || effect.InList("init reset", operand.Text) {
			call.distrust("tput may run the terminal's set-up program")
		}
	}
}

func refineSysctl(call *Call) {
	for _, operand := range call.Operands {
		if strings.Contains(operand.Text, "=") {
			call.Nature = effect.Mutates
		}
		if !consistsOf(operand.Text, letters+digits+"_.-") {
			call.distrust("an operand is not the name of a setting")
		}
	}
}

const ssFilterWords = "state exclude all connected established listening time-wait close-wait syn-sent syn-recv " +
	"sport dport = == != eq ne gt lt ge le and or not ( )"

// refineSs keeps a filter from naming a host, which ss would look up on the network.
func refineSs(call *Call) {
	for _, operand := range call.Operands {
		for word := range strings.FieldsSeq(operand.Text) {
			port := strings.TrimPrefix(word, ":")
			if !isNumber(port) && port != effect.SafeToken && !effect.InList(ssFilterWords, word) {
				call.distrust("the filter may name a host")
			}
		}
	}
}

func refineArch(call *Call) {
	if len(call.Operands) > 0 {
		call.Traits |= Launches
		call.distrust("it starts a command")
	}
}
