package decide

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/policy/client"
)

// WrapperCommand is the subcommand into which the hook rewrites a command that it has judged.
const WrapperCommand = "inside"

// Each entry lists words that must all be among a command's arguments.
var (
	// ownersCommands are for the person who owns the machine, never for an agent.
	ownersCommands = []string{WrapperCommand, "serve-session", "uninstall", "approve", "exempt", "away off", "changes apply", "changes discard"}
	// settingCommands rewrite the settings.
	settingCommands = []string{"install", "init", "suggest --apply"}
	// lookOnly are the options with which those commands change nothing.
	lookOnly = []string{"--help", "-h", "--dry-run", "--print", "--list"}
)

// wicketArguments returns the arguments of a command that is, or may be, Wicket itself.
func (j *judge) wicketArguments(command *effect.Command) (args []effect.Word, certain bool) {
	isWicket := func(word effect.Word) bool { return effect.ProgramName(word.Text) == "wicket" }
	argv := command.Argv
	switch {
	case len(argv) < 2:
		return nil, false
	case isWicket(argv[0]), command.File != "" && j.machine.Executable != nil && command.File == j.files.Real(disk.Slash(j.machine.Executable())):
		return argv[1:], true
	case !effect.Known(command.Program()):
		return argv[1:], false
	case command.Program() == "go" && argv[1].Text == "run":
		if at := slices.IndexFunc(argv, isWicket); at > 0 {
			return argv[at+1:], true
		}
	}
	return nil, false
}

// isSubcommand reports whether args begin, options aside, with the first of the words and hold the others.
func isSubcommand(args []effect.Word, words string) bool {
	first, _, _ := strings.Cut(words, " ")
	at := slices.IndexFunc(args, func(w effect.Word) bool { return !strings.HasPrefix(w.Text, "-") })
	// An option before the subcommand may have taken a value.
	afterValue := at > 0 && slices.ContainsFunc(args, func(w effect.Word) bool { return w.Text == first })
	return at >= 0 && (args[at].Text == first || afterValue) && hasAll(args, words)
}

func hasAll(args []effect.Word, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if !slices.ContainsFunc(args, func(w effect.Word) bool { return w.Text == word || strings.HasPrefix(w.Text, word+"=") }) {
			return false
		}
	}
	return true
}

// onlyLooks reports whether the last argument stops the command from changing anything. It must not be an option's value,
// or belong to a command that Wicket is to run.
func onlyLooks(args []effect.Word) bool {
	last := len(args) - 1
	if last < 1 || !slices.Contains(lookOnly, args[last].Text) || strings.HasPrefix(args[last-1].Text, "-") {
		return false
	}
	isComputed := slices.ContainsFunc(args, func(w effect.Word) bool { return !w.Known() })
	return !isComputed && !hasAll(args, "--") && !isSubcommand(args, "run") && !isSubcommand(args, WrapperCommand)
}

// onlyLists reports whether the arguments are those of wicket undo --list.
func onlyLists(args []effect.Word) bool {
	return program.Parse(append(effect.Literal("wicket"), args...)).Nature == effect.ReadOnly
}

// ownersCommand refuses the commands by which an agent would approve for itself or remove the checkpoint.
func (j *judge) ownersCommand(e *effect.Effect) *Finding {
	args, certain := j.wicketArguments(e.Command)
	if !certain || e.Doubt != "" || onlyLooks(args) || !slices.ContainsFunc(ownersCommands, func(words string) bool { return isSubcommand(args, words) }) {
		return nil
	}
	finding := guard(Deny, "only a person may run that, in a terminal of their own")
	finding.Fix = "Ask the user to run it."
	if isSubcommand(args, WrapperCommand) {
		finding.Why, finding.Fix = "only Wicket's hook may call the sandbox's wrapper", "Run the command itself."
	}
	return finding
}

// switchesOff asks about a command that may switch the checkpoint off, here or for an agent that it starts.
func (j *judge) switchesOff(e *effect.Effect) *Finding {
	args, certain := j.wicketArguments(e.Command)
	is := func(words string) bool { return isSubcommand(args, words) }
	computed := slices.IndexFunc(args, func(w effect.Word) bool { return !w.Known() })
	switch {
	case len(args) == 0, onlyLooks(args):
	case certain && slices.ContainsFunc(settingCommands, is):
		return guard(Ask, "it rewrites the checkpoint's settings")
	case certain && is("run --resume"):
		return guard(Ask, "it changes a run that waits for a person's review")
	case certain && is("undo") && !onlyLists(args):
		return guard(Ask, "it puts files back, whatever the Edit rules say")
	case certain && is("changes show"):
		return guard(Ask, "it prints files without regard to the Read rules")
	case certain && (computed == 0 || computed == 1 && (is("away") || is("changes"))), e.Origin.StoredScript() == "" && slices.ContainsFunc(ownersCommands, is):
		return guard(Ask, "it may be a command that only a person may run")
	}
	name := e.Command.Program()
	for _, c := range client.All {
		if name != "" && name == c.Program || slices.Contains(c.Switches.Packages, name) {
			if how := j.hooksOff(c, e); how != "" {
				return guard(Ask, how+" can switch the hooks of "+name+" off")
			}
		}
	}
	return nil
}

// hooksOff names what in the command may start the client without its hooks, or returns "".
func (j *judge) hooksOff(c *client.Client, e *effect.Effect) string {
	args := e.Command.Argv[1:]
	if i := slices.IndexFunc(c.Switches.Arguments, func(words string) bool { return hasAll(args, words) }); i >= 0 {
		return c.Switches.Arguments[i]
	}
	for i, arg := range args {
		option, value, joined := strings.Cut(arg.Text, "=")
		if len(option) > 2 && slices.Contains(c.Switches.SettingsOptions, option[:2]) { // as in -cKEY=VALUE
			option, value, joined = option[:2], arg.Text[2:], true
		}
		if !joined && i+1 < len(args) {
			value = args[i+1].Text
		}
		if slices.Contains(c.Switches.SettingsOptions, option) && j.mayMention(e, value, c.Switches.Keywords) {
			return option
		}
		if arg.Many && arg.MayBeOption() && e.Origin.StoredScript() == "" {
			return "a computed argument"
		}
	}
	// The variable may be set by this command, by one that starts it, or by an earlier one.
	for _, other := range j.effects[:e.Index+1] {
		if other.Kind != effect.Run {
			continue
		}
		for _, word := range slices.Concat(other.Command.Env, other.Command.Argv) {
			if name, _, sets := strings.Cut(word.Text, "="); sets && c.IsSwitchVariable(name) {
				return name
			}
		}
	}
	return ""
}

// mayMention reports whether settings, given as text or as a file, hold a keyword or cannot be read.
func (j *judge) mayMention(e *effect.Effect, value string, keywords []string) bool {
	if strings.HasSuffix(value, ".json") || strings.HasPrefix(value, "/") {
		file := j.files.Real(disk.Join(e.Command.Dir, value))
		text, ok := disk.Text(j.files, file, shell.MaxCommandBytes)
		if !ok || slices.ContainsFunc(j.effects, func(other *effect.Effect) bool { return other.Kind == effect.Write && other.Path.Real == file }) {
			return true
		}
		value = text
	} else if text, ok := disk.Text(j.files, disk.Join(e.Command.Dir, value), shell.MaxCommandBytes); ok {
		value += text
	}
	return !effect.Known(value) || slices.ContainsFunc(keywords, func(keyword string) bool { return strings.Contains(value, keyword) })
}
