package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// launchers start a command with more power, or in a way that an allow rule must not look through.
var launchers = []Spec{
	{
		Names: "sudo", Outside: gainsRights, Traits: Launches | ClearsEnvironment | TakesAssignments | Abbreviates, Version: "-V",
		Options: []Option{
			{Names: "-A|--askpass -B|--bell -b|--background -H|--set-home -i|--login -k|--reset-timestamp -N|--no-update " +
				"-n|--non-interactive -P|--preserve-groups -S|--stdin -s|--shell -E"},
			{Names: "--preserve-env", Value: Text, Traits: Attached},
			{Names: "-u|--user -g|--group -C|--close-from -h|--host -p|--prompt -R|--chroot -r|--role -t|--type " +
				"-T|--command-timeout -U|--other-user -c|--login-class -a|--auth-type", Value: Text},
			{Names: "-D|--chdir", Value: Dir},
			{Names: "-l|--list -v|--validate -K|--remove-timestamp", Traits: StartsNothing},
			{Names: "-e|--edit", Traits: StartsNothing | Changes},
		},
		Operands: commandOperands, Refine: refineSudo,
	},
	{Names: "sudoedit", Outside: gainsRights, Nature: effect.Mutates, Options: []Option{{Names: "-u|--user -g|--group", Value: Text}}, Operands: touchedOperands},
	{
		Names: "doas", Outside: gainsRights, Traits: Launches | ClearsEnvironment,
		Options:  []Option{{Names: "-n -s -L"}, {Names: "-u -a", Value: Text}, {Names: "-C", Value: Text, Traits: StartsNothing}},
		Operands: commandOperands, Refine: refineSudo,
	},
	{Names: "pkexec", Outside: gainsRights, Traits: Launches | ClearsEnvironment, Options: []Option{{Names: "-u|--user", Value: Text}, {Names: "--keep-cwd --disable-internal-agent"}}, Operands: commandOperands},
	{Names: "gosu su-exec", Outside: gainsRights, Traits: Launches | OptionsFirst, Operands: commandAfterText},
	{Names: "su runuser", Outside: gainsRights, Traits: Launches | ClearsEnvironment | Abbreviates, Options: switchUserOptions, Operands: textOperands, Refine: refineSwitchUser},
	{Names: "sg", Traits: Launches, Options: []Option{{Names: "-c", Value: ShellCode}}, Operands: []Role{Text, ShellCode}, Scan: scanSg},
	{
		Names: "watch", Traits: Launches | Abbreviates, Version: "-v",
		Options: []Option{
			{Names: "-b|--beep -c|--color -C|--no-color -e|--errexit -g|--chgexit -p|--precise -r|--no-rerun -t|--no-title -w|--no-wrap -x|--exec"},
			{Names: "-d|--differences", Value: Text, Traits: Attached},
			{Names: "-n|--interval -q|--equexit", Value: Text},
		},
		Operands: joinedOperands, Refine: refineWatch,
	},
	{Names: "setsid", Traits: Launches, Options: []Option{{Names: "-c|--ctty -f|--fork -w|--wait"}}, Operands: commandOperands},
	{
		Names: "ionice", Traits: Launches | Abbreviates,
		Options: []Option{
			{Names: "-t|--ignore"},
			{Names: "-c|--class -n|--classdata", Value: Text},
			{Names: "-p|--pid -P|--pgid -u|--uid", Value: Text, Traits: StartsNothing},
		},
		Operands: commandOperands,
	},
	{
		Names: "flock", Traits: Launches | OptionsFirst | Abbreviates,
		Options: []Option{
			{Names: "-s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock|--nonblocking -o|--close -F|--no-fork --verbose"},
			{Names: "-w|--wait|--timeout -E|--conflict-exit-code", Value: Text},
			{Names: "-c|--command", Value: ShellCode},
		},
		Operands: commandAfterText, Refine: refineFlock,
	},
	{
		Names: "chrt", Traits: Launches | OptionsFirst,
		Options: []Option{
			{Names: "-a|--all-tasks -b|--batch -d|--deadline -f|--fifo -i|--idle -o|--other -r|--rr -R|--reset-on-fork -v|--verbose"},
			{Names: "-T|--sched-runtime -P|--sched-period -D|--sched-deadline", Value: Text},
			{Names: "-p|--pid -m|--max", Traits: StartsNothing},
		},
		Operands: commandAfterText,
	},
	{
		Names: "taskset", Traits: Launches | OptionsFirst,
		Options:  []Option{{Names: "-a|--all-tasks -c|--cpu-list"}, {Names: "-p|--pid", Traits: StartsNothing}},
		Operands: commandAfterText,
	},
	{
		Names: "chroot", Traits: Launches | OptionsFirst,
		Options:  []Option{{Names: "--skip-chdir"}, {Names: "--userspec|-u --groups|-G -g", Value: Text}},
		Operands: commandAfterText, Refine: startShellByDefault,
	},
	{
		Names: "nsenter", Traits: Launches,
		Options: []Option{
			{Names: "-a|--all -F|--no-fork -Z|--follow-context --preserve-credentials"},
			{Names: "-m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -C|--cgroup -U|--user -T|--time -r|--root -w|--wd", Value: Text, Traits: Attached},
			{Names: "-t|--target -S|--setuid -G|--setgid -W|--wdns", Value: Text},
		},
		Operands: commandOperands, Refine: startShellByDefault,
	},
	{
		Names: "unshare", Traits: Launches,
		Options: []Option{
			{Names: "-m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -C|--cgroup -U|--user -T|--time -f|--fork " +
				"-r|--map-root-user -c|--map-current-user --map-auto --keep-caps --kill-child --mount-proc"},
			{Names: "-R|--root -S|--setuid -G|--setgid --map-user --map-group --map-users --map-groups --propagation " +
				"--setgroups --monotonic --boottime", Value: Text},
			{Names: "-w|--wd", Value: Dir},
		},
		Operands: commandOperands, Refine: startShellByDefault,
	},
	{
		Names: "strace", Traits: Launches, Version: "-V",
		Options: []Option{
			{Names: "-A -c -C -d -D -f|--follow-forks -F -i -k -n -q -r -t -T -v -w -x -y -Y -z -Z"},
			{Names: "-a -b -e -E|--env -I -O -p|--attach -P -s|--string-limit -S -u|--user -U -X --trace", Value: Text},
			{Names: "-o|--output", Value: Touches},
		},
		Operands: commandOperands,
	},
	{
		Names: "ltrace", Traits: Launches, Version: "-V",
		Options: []Option{
			{Names: "-b -c -C -f -i -L -r -S -t -T"},
			{Names: "-a -A -D -e -F -l -n -p -s -u -w -x", Value: Text},
			{Names: "-o|--output", Value: Touches},
		},
		Operands: commandOperands,
	},
	{Names: "caffeinate", Traits: Launches, Options: []Option{{Names: "-d -i -m -s -u"}, {Names: "-t -w", Value: Text}}, Operands: commandOperands},
	{Names: "busybox shx toybox eatmydata firejail", Traits: Launches, Operands: commandOperands},
	{Names: "retry", Traits: Launches, Options: []Option{{Names: "-d|--delay -m|--message -t|--times -u|--until -w|--while", Value: Text}}, Operands: commandOperands},
	{Names: "chronic", Traits: Launches, Options: []Option{{Names: "-e -v"}}, Operands: commandOperands},
	{Names: "unbuffer", Traits: Launches, Options: []Option{{Names: "-p"}}, Operands: commandOperands},
	{Names: "fakeroot", Traits: Launches, Options: []Option{{Names: "-i -s -l|--lib --faked -b", Value: Text}}, Operands: commandOperands},
	{Names: "proxychains proxychains4", Traits: Launches, Options: []Option{{Names: "-q"}, {Names: "-f", Value: Text}}, Operands: commandOperands},
	{Names: "torsocks", Traits: Launches, Options: []Option{{Names: "-u -p -a -P", Value: Text}}, Operands: commandOperands},
	{Names: "valgrind", Traits: Launches, Options: []Option{{Names: "-q -v -s"}}, Operands: commandOperands},
	{Names: "prlimit", Traits: Launches, Options: []Option{{Names: "-p|--pid -o|--output", Value: Text}}, Operands: commandOperands},
	{Names: "sandbox-exec", Traits: Launches, Options: []Option{{Names: "-f -n -p -D", Value: Text}}, Operands: commandOperands},
	{Names: "ssh-agent", Traits: Launches, Options: []Option{{Names: "-c -s -D -d -k"}, {Names: "-a -E -O -P -t", Value: Text}}, Operands: commandOperands, SetUp: Always},
	{Names: "setarch", Traits: Launches | Abbreviates, Options: setarchOptions, Operands: commandOperands, Scan: scanSetarch, Refine: startShellByDefault},
	{Names: "linux32 linux64 i386 x86_64 uname26", Traits: Launches | Abbreviates, Options: setarchOptions, Operands: commandOperands, Refine: startShellByDefault},
	{
		Names: "setpriv", Traits: Launches | Abbreviates, Operands: commandOperands,
		Options: []Option{
			{Names: "-d|--dump --nnp|--no-new-privs --clear-groups --keep-groups --init-groups --reset-env"},
			{Names: "--ambient-caps --inh-caps --bounding-set --ruid --euid --rgid --egid --reuid --regid --groups --securebits " +
				"--pdeathsig --selinux-label --apparmor-profile", Value: Text},
		},
	},
	{
		Names: "numactl", Traits: Launches, Operands: commandOperands,
		Options: []Option{{Names: "-l|--localalloc -a|--all"}, {Names: "-i|--interleave -m|--membind -N|--cpunodebind -C|--physcpubind -p|--preferred", Value: Text}},
	},
	{Names: "faketime", Traits: Launches | OptionsFirst, Options: []Option{{Names: "-f -m --exclude-monotonic"}, {Names: "-p", Value: Text}}, Operands: commandAfterText},
	{
		Names: "perf", Operands: textOperands,
		Sub: []Spec{
			{Names: "stat record", Traits: Launches, Options: perfOptions, Operands: commandOperands},
		},
	},
	{
		Names: "bwrap", Traits: Launches, Operands: commandOperands,
		Options: []Option{
			{Names: "--unshare-all --unshare-user --unshare-pid --unshare-net --unshare-ipc --unshare-uts --share-net --die-with-parent --new-session --clearenv"},
			{Names: "--proc --dev --tmpfs --dir --chdir --uid --gid --hostname --unsetenv --remount-ro --cap-add --cap-drop", Value: Text},
			{Names: "--bind --bind-try --ro-bind --ro-bind-try --dev-bind --dev-bind-try --symlink --setenv", Value: Text, Before: 1},
		},
	},
	{Names: "ifne", Traits: Launches, Options: []Option{{Names: "-n"}}, Operands: commandOperands},
	{Names: "rlwrap", Traits: Launches, Options: []Option{{Names: "-c -i -n -r"}, {Names: "-C -f -H -s -S", Value: Text}}, Operands: commandOperands},
	{Names: "dbus-run-session", Traits: Launches, Options: []Option{{Names: "--config-file --dbus-daemon", Value: Text}}, Operands: commandOperands},
	{Names: "systemd-inhibit", Traits: Launches, Options: []Option{{Names: "--what --who --why --mode", Value: Text}}, Operands: commandOperands},
	{Names: "systemd-cat", Traits: Launches, Options: []Option{{Names: "-t|--identifier -p|--priority", Value: Text}}, Operands: commandOperands},
	{Names: "tini dumb-init", Traits: Launches, Options: []Option{{Names: "-c -g -s -v -w"}, {Names: "-e -p -r", Value: Text}}, Operands: commandOperands},
	{Names: "ssh-add", Outside: signsIn, Traits: PlainOnly, Options: []Option{{Names: "-l -L", Traits: Queries}}},
	{
		Names: "sshpass", Outside: signsIn, Traits: Launches, Options: []Option{{Names: "-e -v"}, {Names: "-p -d -P", Value: Text}, {Names: "-f", Value: Mentions}},
		Operands: commandOperands, Passwords: &Passwords{Options: "-p"},
	},
	{
		Names: "xvfb-run", Traits: Launches,
		Options: []Option{
			{Names: "-a|--auto-servernum -d|--auto-display -l|--listen-tcp"},
			{Names: "-e|--error-file -f|--auth-file -n|--server-num -p|--xauth-protocol -s|--server-args -w|--wait", Value: Text},
		},
		Operands: commandOperands,
	},
	{
		Names: "systemd-run", Outside: usesDaemon, Traits: Launches,
		Options: []Option{
			{Names: "--user --system --scope --wait -t|--pty -P|--pipe -q|--quiet -G|--collect -d|--same-dir -r|--remain-after-exit --no-block"},
			{Names: "-u|--unit -p|--property -E|--setenv -H|--host -M|--machine --description --slice --uid --gid --nice --on-active --on-calendar", Value: Text},
			{Names: "--working-directory", Value: Dir},
		},
		Operands: commandOperands,
	},
	{
		Names: "hyperfine", Traits: Launches, Version: "-V",
		Options: []Option{
			{Names: "-N -i|--ignore-failure --show-output"},
			{Names: "-w|--warmup -m|--min-runs -M|--max-runs -r|--runs -S|--shell -n|--command-name -u|--time-unit -D --style --sort --output", Value: Text},
			{Names: "-L|--parameter-list", Value: Text, Before: 1},
			{Names: "-P|--parameter-scan", Value: Text, Before: 2},
			{Names: "-s|--setup -p|--prepare -C|--conclude -c|--cleanup --reference", Value: ShellCode},
			{Names: "--export-json --export-csv --export-markdown --export-asciidoc --export-orgmode", Value: Touches},
			{Names: "--input", Value: Mentions},
		},
		Operands: []Role{ShellCode},
	},
	{Names: "entr", Traits: Launches, Options: []Option{{Names: "-a -c -d -n -p -r -s -x -z"}}, Operands: commandOperands, Refine: refineEntr},
	{
		Names: "watchexec", Traits: Launches,
		Options: []Option{
			{Names: "-r|--restart -c|--clear -p|--postpone -n -q|--quiet"},
			{Names: "-w|--watch -e|--exts -f|--filter -i|--ignore -d|--debounce -s|--signal -E|--env --shell", Value: Text},
		},
		Operands: joinedOperands,
	},
	{
		Names: "ssh", Outside: logsIn, Version: "-V",
		Options: []Option{
			{Names: "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -v -X -x -Y -y"},
			// The key of -i is used but never shown, so a rule against reading it does not apply.
			{Names: "-B -b -c -D -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w", Value: Text},
			{Names: "-E", Value: Touches},
		},
		Operands: commandAfterText, Refine: refineSSH,
	},
}

var switchUserOptions = []Option{
	{Names: "-l|--login -m|-p|--preserve-environment -f|--fast -P|--pty"},
	{Names: "-u|--user -s|--shell -g|--group -G|--supp-group -w|--whitelist-environment", Value: Text},
	{Names: "-c|--command --session-command", Value: ShellCode},
}

var perfOptions = []Option{
	{Names: "-a|--all-cpus -d -g -q -v"},
	{Names: "-e|--event -r -p|--pid -C|--cpu -F|--freq --call-graph", Value: Text},
	{Names: "-o|--output", Value: Touches},
}

var setarchOptions = []Option{
	{Names: "-B|--32bit -F|--fdpic-funcptrs -I|--short-inode -L|--addr-compat-layout -R|--addr-no-randomize -S|--whole-seconds " +
		"-T|--sticky-timeouts -X|--read-implies-exec -Z|--mmap-page-zero -3|--3gb --4gb --uname-2.6 -v|--verbose"},
	{Names: "--list", Traits: StartsNothing},
}

// scanSetarch passes over the architecture, which stands first or not at all.
func scanSetarch(call *Call, args []effect.Word) {
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") && !args[0].Many {
		args = args[1:]
	}
	call.scan(args)
}

func startShellByDefault(call *Call) {
	if !call.HasUse(Command) && !call.Traits.Has(StartsNothing) {
		call.Uses = append(call.Uses, commandUse("sh"))
	}
}

func refineSudo(call *Call) {
	if call.Has("-s", "-i") {
		startShellByDefault(call)
	}
	if call.Has("-e") {
		for _, operand := range call.Operands {
			call.Uses = append(call.Uses, Use{Role: Touches, Word: operand.Word})
		}
	}
}

func refineSwitchUser(call *Call) {
	words := call.OperandsFrom(0)
	if len(words) > 0 && words[0].Text == "-" {
		words = words[1:]
	}
	switch {
	case call.HasUse(ShellCode):
	case call.Has("-u") && len(words) > 0:
		call.Uses = append(call.Uses, Use{Role: Command, Word: words[0], Args: words[1:]})
	default: // what follows the user's name goes to the shell
		call.Uses = append(call.Uses, commandUse("sh", words[min(1, len(words)):]...))
	}
}

func refineWatch(call *Call) {
	if call.Has("-x") {
		call.recastUses(ShellWords, Command)
	}
}

func refineEntr(call *Call) {
	if call.Has("-s") {
		call.recastUses(Command, ShellWords)
	}
}

// refineFlock reads the -c that stands after the lock file.
func refineFlock(call *Call) {
	command := call.firstUse(Command)
	if command != nil && len(command.Args) > 0 && (command.Word.Text == "-c" || command.Word.Text == "--command") {
		*command = Use{Role: ShellCode, Word: command.Args[0]}
	}
}

// localSSHCommands are the settings whose value runs on this machine.
const localSSHCommands = "proxycommand localcommand knownhostscommand"

func refineSSH(call *Call) {
	runsRemotely(call)
	addLocalSSHCommands(call)
}

func addLocalSSHCommands(call *Call) {
	for _, setting := range call.values("-o") {
		text := strings.TrimSpace(setting.Text)
		if end := strings.IndexAny(text, "= \t"); end > 0 && effect.InList(localSSHCommands, strings.ToLower(text[:end])) {
			call.Uses = append(call.Uses, Use{Role: ShellCode, Word: effect.Word{Text: strings.TrimLeft(text[end:], "= \t")}})
		}
	}
}

// runsRemotely hands the words of the Command to another machine's shell.
func runsRemotely(call *Call) {
	remote := Use{Role: RemoteCode}
	if command := call.firstUse(Command); command != nil {
		remote.Word.Text = effect.Join(command.Argv(), " ")
	}
	call.dropUses(Command)
	call.Uses = append(call.Uses, remote)
}

// scanSg also covers ast-grep, which installs a program of the same name.
func scanSg(call *Call, args []effect.Word) {
	call.scan(args)
	if hasAnyWord(args, "-U --update-all") {
		rewrite := commandUse("ast-grep", args...)
		rewrite.Doubt = "sg may be ast-grep"
		call.Uses = append(call.Uses, rewrite)
	}
}
