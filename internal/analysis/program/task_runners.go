package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// taskRunners run the tasks that a file of the project defines. With an option that StartsNothing they only list or check them.
var taskRunners = []Spec{
	{
		Names: "just", Version: "-V", Traits: OptionsFirst, Operands: textOperands, Refine: refineJust, RunsTasks: true,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose --yes --unstable --no-dotenv"},
			{Names: "-l|--list -s|--show -n|--dry-run -e|--edit --summary --dump --evaluate --fmt --variables --groups --init", Traits: StartsNothing},
			{Names: "-f|--justfile --shell --shell-arg --color", Value: Text},
			{Names: "-E|--dotenv-path --dotenv-filename", Value: Loads},
			{Names: "--set", Value: Text, Before: 1},
			{Names: "-d|--working-directory", Value: Dir},
			{Names: "-c|--command", Value: Command},
		},
	},
	{
		Names: "task go-task", Operands: textOperands, Scan: scanTask, Refine: (*Call).moveDirsFirst, RunsTasks: true, ActsWhenAsked: true,
		Options: []Option{
			{Names: "-f|--force -p|--parallel -s|--silent -v|--verbose -w|--watch -x|--exit-code -y|--yes"},
			{Names: "-l|--list -a|--list-all -n|--dry -i|--init -h|--help --summary --status --version", Traits: StartsNothing},
			{Names: "-t|--taskfile -o|--output -C|--concurrency -I|--interval", Value: Text},
			{Names: "-d|--dir", Value: Dir},
		},
	},
	{
		Names: "poe poethepoet", Traits: OptionsFirst, Operands: textOperands, Refine: runsTask, ActsWhenAsked: true,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose --ansi --no-ansi"},
			{Names: "-d|--dry-run -h|--help", Traits: StartsNothing},
			{Names: "-e|--executor", Value: Text},
			{Names: "-C|--directory|--root", Value: Dir},
		},
	},
	{
		Names: "tox", Operands: textOperands, Scan: scanTox, RunsTasks: true, ActsWhenAsked: true,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose -r|--recreate"},
			{Names: "-l|--listenvs -a|--listenvs-all -n|--notest -h|--help --showconfig --version", Traits: StartsNothing},
			{Names: "-e -m -c|--conf -x|--override --workdir --root", Value: Text},
		},
	},
	{
		Names: "nx", Operands: textOperands, Refine: refineNx, ActsWhenAsked: true,
		Options: []Option{
			{Names: "--all --verbose --skip-nx-cache"},
			{Names: "--help --graph", Traits: StartsNothing},
			{Names: "-t|--target|--targets -p|--projects|--project -c|--configuration --exclude --base --head --output-style", Value: Text},
		},
	},
	{
		Names: "lefthook", Operands: textOperands,
		Sub: []Spec{{Names: "run", Options: []Option{{Names: "-f|--force --all-files --no-tty"}}, Operands: textOperands, Refine: runsTask}},
	},
	{
		Names: "pre-commit pre_commit prek", Operands: textOperands,
		Variants: []Spec{{Names: "pre_commit prek", ActsWhenAsked: true}},
		Sub: []Spec{{
			Names: "run hook-impl", Operands: textOperands, Refine: refinePreCommit,
			Options: []Option{{Names: "-a|--all-files -v|--verbose"}, {Names: "--hook-stage|--hook-type -c|--config --hook-dir --files --from-ref --to-ref", Value: Text}},
		}},
	},
	{
		Names: "composer", Operands: textOperands, Refine: refineComposer, ActsWhenAsked: true,
		Options: []Option{{Names: "-n|--no-interaction -q|--quiet"}, {Names: "--no-scripts", Traits: StartsNothing}, {Names: "-d|--working-dir", Value: Dir}},
	},
}

func tasksUse(runner string, file effect.Word, args []effect.Word) Use {
	return Use{Role: Tasks, Word: file, Args: append(effect.Literal(runner), args...)}
}

// addTasks lists the runner's work, with the file that the option names. It comes after any change of folder, and before what else the program starts.
func (c *Call) addTasks(runner, fileOption string, args []effect.Word) {
	if c.Traits.Has(StartsNothing) {
		return
	}
	at := slices.IndexFunc(c.Uses, func(u Use) bool { return u.Role == Command || u.Role == ShellCode })
	if at < 0 {
		at = len(c.Uses)
	}
	c.Uses = slices.Insert(c.Uses, at, tasksUse(runner, c.lastValue(fileOption, ""), args))
}

// runsTask is for a runner whose operands are a task and its arguments.
func runsTask(call *Call) {
	runner, _, _ := strings.Cut(call.Program.Names, " ")
	call.addTasks(runner, "", call.OperandsFrom(0))
}

func refineJust(call *Call) {
	if call.Has("--command") {
		keepOptionArguments(call)
		return
	}
	args := call.OperandsFrom(0)
	// In "just docs/build" the folder says where to look for the justfile.
	if len(args) > 0 && !strings.Contains(args[0].Text, "=") {
		if folder, recipe := path.Split(args[0].Text); folder != "" {
			call.Uses, args[0].Text = append(call.Uses, Use{Role: Dir, Word: effect.Word{Text: folder}}), recipe
		}
	}
	if call.Has("--working-directory") {
		// The justfile is named from where just starts, so the reader changes folder.
		args = slices.Concat(effect.Literal("-d"), call.values("-d")[:min(1, len(call.values("-d")))], args)
		call.dropUses(Dir)
	}
	call.addTasks("just", "--justfile", args)
}

// scanTask also serves taskipy, whose program has the same name.
func scanTask(call *Call, args []effect.Word) {
	call.scan(args)
	own, passed := call.ownAndPassed(args)
	call.addTasks("task", "--taskfile", slices.Concat(own, passed))
	call.addTasks("taskipy", "", own)
}

// ownAndPassed splits the operands at the "--" in args, with which passed begins.
func (c *Call) ownAndPassed(args []effect.Word) (own, passed []effect.Word) {
	own = c.OperandsFrom(0)
	if _, after, found := cutAtWord(args, "--"); found && len(after) <= len(own) {
		return own[:len(own)-len(after)], append(effect.Literal("--"), after...)
	}
	return own, nil
}

func scanTox(call *Call, args []effect.Word) {
	call.scan(args)
	own, passed := call.ownAndPassed(args)
	if len(own) > 0 && effect.InList("list l config c devenv d exec e quickstart q", own[0].Text) {
		return
	}
	environments := call.values("-e")
	for _, label := range call.values("-m") {
		environments = append(environments, effect.Word{Text: "label=" + label.Text})
	}
	call.addTasks("tox", "--conf", append(environments, passed...))
}

// refineNx spells each form of a call as project:target.
func refineNx(call *Call) {
	words := effect.Texts(call.OperandsFrom(0))
	listed := func(option string) []string {
		return strings.FieldsFunc(effect.Join(call.values(option), ","), func(char rune) bool { return char == ',' || char == ' ' })
	}
	var goals []string
	switch {
	case len(words) == 0:
	case words[0] == "run" && len(words) > 1 && strings.Contains(words[1], ":"):
		goals = words[1:2]
	case words[0] == "run-many" || words[0] == "affected":
		// Both options take several words, so a further word may belong to either.
		projects := append(listed("--projects"), words[1:]...)
		if !call.Has("--projects") || strings.ContainsAny(strings.Join(projects, ""), ":!") {
			projects = []string{"*"}
		}
		for _, target := range append(listed("--targets"), words[1:]...) {
			for _, project := range projects[:min(len(projects), maxNxProjects)] {
				goals = append(goals, project+":"+target)
			}
		}
		if len(projects) > maxNxProjects {
			call.giveUp("it names too many projects")
		}
	default:
		if words[0] == "run" && len(words) > 1 {
			words = words[1:]
		}
		goals = []string{slices.Concat(listed("--project"), words[1:], []string{""})[0] + ":" + words[0]}
	}
	call.addTasks("nx", "", effect.Literal(goals...))
}

const maxNxProjects = 256

func refinePreCommit(call *Call) {
	stage, hook := call.lastValue("--hook-stage", "pre-commit"), effect.Word{Text: "*"}
	if call.Path[0] == "run" && len(call.Operands) > 0 && !call.Has("--files") {
		hook = call.Operands[0].Word
	}
	call.addTasks("pre-commit", "--config", []effect.Word{stage, hook})
}

func refineComposer(call *Call) {
	args := call.OperandsFrom(0)
	switch {
	case len(args) == 0:
		return
	case effect.InList("run run-script", args[0].Text):
		args = args[1:]
	case effect.InList("install update", args[0].Text):
		args = effect.Literal("*-"+args[0].Text+"-cmd", ":::", "*-autoload-dump")
	}
	call.addTasks("composer", "", args)
}

// refineMise covers "mise run TASK" and "mise TASK". Its other commands only load the project's variables.
func refineMise(call *Call) {
	args := call.OperandsFrom(0)
	switch command := strings.Join(call.Path, " "); {
	case command == "run" && len(args) == 0:
		args = effect.Literal("default")
	case command == "exec":
		args = nil
	case command == "" && len(args) > 1 && effect.InList("tasks t", args[0].Text) && effect.InList("run r", args[1].Text):
		args = args[2:]
	case command == "" && len(args) > 0 && effect.InList(miseCommands, args[0].Text):
		if effect.InList("env e set", args[0].Text) && len(args) == 1 {
			call.addTasks("mise", "", nil)
			call.Uses = append(call.Uses, Use{Role: Shows})
		}
		return
	}
	call.addTasks("mise", "", args)
}

// miseCommands are those of its own commands that a project might also name a task.
const miseCommands = "install i use u ls list env e set tasks t fmt lock sync upgrade up generate doctor config trust prune version watch"

// runsOwnScript is for a manager whose run takes a script of the project's file as well as a program.
func runsOwnScript(call *Call) {
	if len(call.Path) == 1 && effect.InList("run task", call.Path[0]) || call.name == "pdm" && len(call.Path) == 0 {
		runsTask(call)
	}
}

// refineTurbo adds the tasks that the named ones depend on.
func refineTurbo(call *Call) {
	if call.Traits.Has(StartsNothing) {
		return
	}
	runsInEveryPackage(call)
	if args := call.OperandsFrom(0); !call.Has("--only") {
		for _, filter := range call.values("--filter") {
			args = append(args, effect.Word{Text: "--filter=" + filter.Text})
		}
		call.addTasks("turbo", "", args)
	}
}

func runsPoeTask(call *Call) { call.addTasks("poe", "", call.OperandsFrom(0)) }
