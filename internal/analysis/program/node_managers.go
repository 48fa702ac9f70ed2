package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// nodeManagers install packages and run the scripts of package.json.
var nodeManagers = []Spec{
	{
		Names: "npm", Outside: usesNpm, Traits: SharesOptions, Version: "-v", Operands: textOperands, Scan: scanNodeManager, Refine: refineNodeManager,
		Options: []Option{
			{Names: "-s|--silent -q|--quiet --no-progress --no-color --no-fund --no-audit", Traits: Harmless},
			{Names: "--loglevel", Value: Text, Traits: Harmless},
			{Names: "-g|--global -D|--save-dev -S|--save -E|--save-exact -O|--save-optional --no-save -f|--force -y|--yes --json " +
				"--dry-run --if-present --ignore-scripts --legacy-peer-deps --production --offline --prefer-offline --verbose " +
				"--workspaces|-ws --include-workspace-root --package-lock-only --provenance"},
			{Names: "--registry --tag --access --otp --cache --userconfig --globalconfig --omit --include --depth --scope --location " +
				"--script-shell --node-options -m|--message --preid", Value: Text},
			// A workspace may also be given by its name, and then no such folder is found.
			{Names: "-C|--prefix -w|--workspace", Value: Dir},
		},
		Outputs: []Outputs{packOutputs}, ProjectFiles: npmFiles, SetUp: completionWords,
		Sub: []Spec{
			// npm takes its own options after the script's name too, up to "--".
			{Names: "run|run-script|rum|urn", Operands: textOperands, Refine: runsFirstOperand},
			{Names: "test|t|tst start stop restart pack", Operands: textOperands},
			{Names: "exec|x", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage},
			{Names: "explore", Traits: Launches, Operands: []Role{Text, ShellWords}},
			{Names: "install|i|add|in|ins|inst|insta|instal|isnt|isnta|isntal|isntall install-test|it uninstall|unlink|remove|rm|r|un", Nature: effect.Mutates, Operands: textOperands},
			{Names: "ci|clean-install|ic|install-clean|isntall-clean install-ci-test|cit|clean-install-test|sit", Nature: effect.Mutates},
			{Names: "update|up|upgrade|udpate publish|pu|pub|publ|publi|publis unpublish|unp|unpu|unpub|unpubl|unpubli|unpublis deprecate", Nature: effect.Mutates, Operands: textOperands},
			{Names: "link|ln init|create|innit rebuild|rb", Nature: effect.Mutates, Operands: textOperands},
			{Names: "version|verison", Operands: []Role{Subject}}, //nolint:misspell // npm accepts this alias
			{Names: "ls|list|la|ll", Operands: textOperands},
			{Names: "view|info|show|v config|c adduser|add-user owner|author dist-tag|dist-tags help", Operands: textOperands},
			{Names: "pkg", Operands: textOperands, Refine: storesScripts},
		},
	},
	{
		Names: "pnpm", Outside: usesNpm, Traits: SharesOptions | Launches, Version: "-v", Operands: packageScriptOperands, Scan: scanNodeManager, Refine: refineNodeManager,
		Options: []Option{
			{Names: "-s|--silent --no-color --stream", Traits: Harmless},
			{Names: "--loglevel --reporter", Value: Text, Traits: Harmless},
			{Names: "-r|--recursive -w|--workspace-root -g|--global -D|--save-dev -P|--prod -E|--save-exact --force --parallel --if-present " +
				"--ignore-scripts --frozen-lockfile --no-frozen-lockfile --offline --prefer-offline --dry-run --no-git-checks"},
			{Names: "-F|--filter --filter-prod --registry --tag --access --otp --workspace-concurrency --store-dir", Value: Text},
			{Names: "-C|--dir|--prefix", Value: Dir},
		},
		Outputs:      []Outputs{packOutputs},
		ProjectFiles: pnpmFiles,
		SetUp:        completionWords,
		Sub: []Spec{
			{Names: "run|run-script", Operands: packageScriptOperands},
			{Names: "test|t|tst start pack list|ls env config|c", Operands: textOperands},
			{Names: "exec", Traits: Launches, Options: []Option{{Names: "-c|--shell-mode"}}, Operands: commandOperands, Refine: joinsInShellMode},
			{Names: "dlx", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage},
			{Names: "install|i add remove|rm|uninstall|un update|up|upgrade publish link|ln unlink patch", Nature: effect.Mutates, Operands: textOperands},
			{Names: "version", Operands: []Role{Subject}},
			{Names: "pkg", Operands: textOperands, Refine: storesScripts},
		},
	},
	{
		Names: "yarn yarnpkg", Outside: usesNpm, Traits: SharesOptions | Launches, Version: "-v", Operands: packageScriptOperands, Scan: scanNodeManager, Refine: refineNodeManager,
		Options: []Option{
			{Names: "-s|--silent --no-progress --non-interactive", Traits: Harmless},
			{Names: "-D|--dev -E|--exact -T|--top-level --force --verbose --json --frozen-lockfile --immutable --ignore-scripts --ignore-engines --offline"},
			{Names: "--registry --tag --access --otp --network-timeout --cache-folder --modules-folder --mutex", Value: Text},
			{Names: "--cwd", Value: Dir},
		},
		Outputs: []Outputs{packOutputs}, ProjectFiles: []ProjectFile{{Names: ".yarnrc .yarnrc.yml .corepack.env"}, namesPackageManager},
		Variants: []Spec{{Names: "yarnpkg", ProjectFiles: []ProjectFile{{Names: ".yarnrc .yarnrc.yml .corepack.env"}, namesPackageManager}}},
		Sub: []Spec{
			{Names: "run", Traits: Launches, Operands: packageScriptOperands, Refine: mayRunProgram},
			{Names: "exec", Traits: Launches, Operands: commandOperands, Refine: shellIfOneWord},
			{Names: "dlx", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage},
			{Names: "workspace", Traits: Launches, Operands: commandAfterText, Refine: runsInWorkspace},
			{Names: "install", Nature: effect.Mutates},
			{Names: "add remove upgrade|up publish link unlink patch version", Nature: effect.Mutates, Operands: textOperands},
			{Names: "npm", Operands: textOperands, Sub: []Spec{{Names: "publish", Nature: effect.Mutates}}},
			{Names: "pack config", Operands: textOperands},
			{Names: "workspaces", Operands: textOperands, Sub: []Spec{{Names: "run", Operands: commandOperands, Refine: runsInWorkspace}, {
				Names: "foreach", Operands: commandOperands, Refine: runsInWorkspace,
				Options: []Option{
					{Names: "-A|--all -R|--recursive -W|--worktree -v|--verbose -p|--parallel -i|--interlaced -t|--topological --topological-dev --no-private"},
					{Names: "--since", Value: Text, Traits: Attached},
					{Names: "-j|--jobs --from --include --exclude", Value: Text},
				},
			}}},
		},
	},
	{
		Names: "bun", Outside: usesNpm, Language: effect.JavaScript, Traits: SharesOptions | Launches, Version: "-v --revision",
		Operands: packageScriptOperands, Scan: scanNodeManager, Refine: refineNodeManager,
		Options: []Option{
			{Names: "--silent", Traits: Harmless},
			{Names: "-b|--bun --watch --hot --smol --if-present --ignore-scripts --frozen-lockfile --no-install -g|--global -d|-D|--dev"},
			{Names: "-F|--filter --define --port --conditions --tsconfig-override --registry --tag --access", Value: Text},
			{Names: "-c|--config", Value: Text, Traits: Attached},
			{Names: "-r|--preload --env-file", Value: Mentions},
			{Names: "-e|--eval -p|--print", Value: Code},
			{Names: "--cwd", Value: Dir},
		},
		Outputs: []Outputs{{Commands: "test build", Options: "--outdir --outfile --reporter-outfile --coverage-dir"}},
		Sub: []Spec{
			{Names: "run", Language: effect.JavaScript, Traits: Launches, Operands: packageScriptOperands, Refine: mayRunProgram},
			{Names: "x", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage},
			{Names: "exec", Traits: Launches, Operands: joinedOperands},
			// Unlike the others, bun's test and build never run the script of that name.
			{Names: "test", Options: []Option{{Names: "-t|--test-name-pattern --timeout", Value: Text}}, Operands: textOperands},
			{Names: "build pm", Operands: textOperands},
			{Names: "install|i add|a remove|rm update publish link unlink patch", Nature: effect.Mutates, Operands: textOperands},
		},
	},
	{
		Names: "lerna", Traits: SharesOptions, Version: "-v", Operands: textOperands,
		Options: []Option{
			{Names: "--stream --parallel --no-bail --no-prefix --no-private --no-sort"},
			{Names: "--scope --ignore --concurrency --loglevel", Value: Text},
		},
		Sub:          []Spec{{Names: "exec", Operands: joinedOperands}, {Names: "run", Operands: textOperands, Refine: runsInEveryPackage}},
		ProjectFiles: []ProjectFile{{Names: "node_modules/lerna"}},
	},
	{
		Names: "turbo", Traits: SharesOptions, Operands: textOperands, Refine: refineTurbo,
		Options:      []Option{{Names: "--only --force"}, {Names: "--dry|--dry-run --graph", Value: Text, Traits: Attached | StartsNothing}, {Names: "-F|--filter --concurrency", Value: Text}, {Names: "--cwd", Value: Dir}},
		Sub:          []Spec{{Names: "run", Operands: textOperands}},
		ProjectFiles: []ProjectFile{{Names: "node_modules/turbo turbo.json turbo.jsonc"}},
	},
	{
		Names: "npm-run-all npm-run-all2 run-s run-p", Operands: textOperands, Refine: runsEveryOperand,
		Options: []Option{
			{Names: "-s|--sequential|--serial -p|--parallel -c|--continue-on-error -l|--print-label -n|--print-name -r|--race --silent --aggregate-output"},
			{Names: "--max-parallel --npm-path", Value: Text},
		},
	},
}

var packageScriptOperands = []Role{PackageScript}

const (
	installScripts = "preinstall install postinstall prepublish prepare"
	packScripts    = "prepack prepare postpack"
)

// lifecycles lists the scripts that a subcommand runs by itself. A script that exists brings its own
// pre and post scripts, so those are named only where they also run without it.
var lifecycles = []struct {
	command, scripts string
	// bare is set when operands name other packages, so that the project's scripts do not run.
	bare bool
}{
	{"test", "test", false},
	{"start", "start", false},
	{"stop", "stop", false},
	{"restart", "restart stop start", false},
	{"install", installScripts, true},
	{"ci", installScripts, true},
	{"install-test", installScripts + " test", false},
	{"install-ci-test", installScripts + " test", false},
	{"pack", packScripts, true},
	{"publish", "prepublishOnly " + packScripts + " publish postpublish", false},
	{"version", "preversion version postversion", false},
}

// scanNodeManager also drops a harmless option that stands between run and the script's name.
func scanNodeManager(call *Call, args []effect.Word) {
	if asksNpmForHelp(call, args) {
		call.descend(call.Spec.subNamed("help"), "help")
		args = args[1:]
	}
	call.scan(args)
	if len(args) > 2 && args[0].Text == "run" {
		if option, _ := call.find(args[1].Text); option != nil && option.Value == 0 && option.Traits.Has(Harmless) {
			call.Plain = slices.Delete(slices.Clone(args), 1, 2)
		}
	}
}

// asksNpmForHelp covers npm --help install. A further option, or a true or false as the value, could undo it.
func asksNpmForHelp(call *Call, args []effect.Word) bool {
	return call.name == "npm" && len(args) == 2 && effect.InList("--help -h", args[0].Text) && call.subcommand(args[1]) != nil
}

func refineNodeManager(call *Call) {
	if len(call.Path) == 0 {
		mayRunProgram(call)
	}
	// "bun main.ts" is short for "bun run main.ts", and no command of bun's own has such a name.
	if script := call.firstUse(Script); script != nil && len(call.Path)+len(call.Flags) == 0 && path.Ext(script.Word.Text) != "" {
		call.Plain = append(effect.Literal("bun", "run"), call.OperandsFrom(0)...)
	}
	if command := lifecycleCommand(call); command != "" {
		addLifecycle(call, command)
	}
	if slices.Contains(call.values("--location"), effect.Word{Text: "global"}) {
		call.imply("--global")
	}
	if call.Has("--filter", "--recursive", "--workspaces") {
		call.doubtUses(PackageScript, "the script of that name may be another package's")
		call.addWorkspaceScripts(call.values("--filter"))
	} else if call.Has("--workspace") {
		call.addWorkspaceScripts(call.values("--workspace"))
	}
	call.moveDirsFirst()
}

// lifecycleCommand returns the subcommand whose scripts run, if any.
func lifecycleCommand(call *Call) string {
	command := strings.TrimPrefix(strings.Join(call.Path, " "), "npm ")
	switch {
	case command == "" && len(call.Operands) == 0 && effect.InList(call.Program.Names, "yarn"):
		command = "install"
	case command == "test" && call.Program.Names == "bun", command == "version" && call.Nature != effect.Mutates:
		return ""
	}
	if call.Has("--ignore-scripts") && !effect.InList("test start stop restart", command) {
		return ""
	}
	return command
}

func addLifecycle(call *Call, command string) {
	for _, lifecycle := range lifecycles {
		if lifecycle.command != command || lifecycle.bare && len(call.Operands) > 0 {
			continue
		}
		for script := range strings.FieldsSeq(lifecycle.scripts) {
			use := Use{Role: PackageScript, Word: effect.Word{Text: script}}
			if lifecycle.scripts == command {
				use.Args = call.OperandsFrom(0)
			}
			call.Uses = append(call.Uses, use)
		}
	}
}

func runsFirstOperand(call *Call) {
	if len(call.Operands) > 0 {
		call.Uses = append(call.Uses, Use{Role: PackageScript, Word: call.Operands[0].Word, Args: call.OperandsFrom(1)})
	}
}

// storesScripts covers npm pkg set scripts.NAME=TEXT.
func storesScripts(call *Call) {
	for _, operand := range call.Operands {
		if key, script, found := strings.Cut(operand.Text, "="); found && strings.HasPrefix(key, "scripts") {
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: script}, Doubt: "it becomes a script of package.json"})
		}
	}
}

func runsEveryOperand(call *Call) {
	for _, operand := range call.Operands {
		name, args, _ := strings.Cut(operand.Text, " ")
		call.Uses = append(call.Uses, Use{Role: PackageScript, Word: effect.Word{Text: name}, Args: effect.Literal(strings.Fields(args)...)})
	}
}

// mayRunProgram covers a name that is not a script: the manager then runs the file or program of that name.
func mayRunProgram(call *Call) {
	script := call.firstUse(PackageScript)
	switch {
	case script == nil:
	case call.Program.Language == effect.JavaScript && (script.Word.Text == "-" || effect.InList(".js .mjs .cjs .jsx .ts .mts .cts .tsx .sh", path.Ext(script.Word.Text))):
		script.Role = Script
		if path.Ext(script.Word.Text) == ".sh" {
			*script = commandUse("sh", script.Argv()...)
		}
	case script.Word.Known():
		call.Uses = append(call.Uses, Use{Role: Command, Word: script.Word, Args: script.Args, Doubt: "the name may be that of a script instead of a program"})
	}
}

func joinsInShellMode(call *Call) {
	if call.Has("--shell-mode") {
		call.recastUses(Command, ShellWords)
	}
}

func runsInWorkspace(call *Call) {
	command := call.firstUse(Command)
	if command == nil {
		return
	}
	script := Use{Role: WorkspaceScript, Word: command.Word}
	if command.Word.Text == "run" && len(command.Args) > 0 {
		script.Word = command.Args[0]
	}
	if slices.Contains(call.Path, "workspace") {
		script.Args = []effect.Word{call.Operands[0].Word}
	}
	*command = commandUse("yarn", command.Argv()...)
	command.Doubt = "it runs in another package"
	call.Uses = append(call.Uses, script)
}

func (c *Call) addWorkspaceScripts(filters []effect.Word) {
	for _, use := range c.UsesOf(PackageScript) {
		c.Uses = append(c.Uses, Use{Role: WorkspaceScript, Word: use.Word, Args: filters})
	}
}

// runsInEveryPackage is for the tools whose operands are scripts of a workspace. turbo's web#build names the package too.
func runsInEveryPackage(call *Call) {
	for _, operand := range call.Operands {
		use := Use{Role: WorkspaceScript, Word: operand.Word, Args: call.values("--filter", "--scope")}
		if name, script, found := strings.Cut(operand.Text, "#"); found {
			use.Word.Text, use.Args = script, effect.Literal(name)
		}
		call.Uses = append(call.Uses, use)
	}
}
