package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// runners start a command inside a project's environment. Deny and ask rules look through them.
var runners = []Spec{
	{
		Names: "npx", Traits: Launches, Version: "-v", Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage,
		ProjectFiles: npmFiles,
	},
	{
		Names: "pnpx pnx", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage,
		ProjectFiles: pnpmFiles,
	},
	{Names: "bunx", Traits: Launches, Options: packageRunnerOptions, Operands: commandOperands, Refine: runsPackage},
	{Names: "corepack", Traits: Launches, Version: "-v", Operands: commandOperands, Refine: runsPackage},
	{Names: "uvx", Traits: Launches, Version: "-V", Options: uvOptions, Operands: commandOperands, Refine: runsPackage},
	{
		Names: "pipx", Operands: textOperands,
		Sub: []Spec{{
			Names: "run", Traits: Launches, Operands: commandOperands, Refine: runsPackage,
			Options: []Option{{Names: "-q|--quiet -v|--verbose --no-cache"}, {Names: "--spec --python --pip-args -i|--index-url", Value: Text}},
		}},
	},
	{Names: "pipenv", Options: []Option{{Names: "--python", Value: Text}}, Operands: textOperands, Sub: runSubcommand, Refine: runsOwnScript},
	{
		Names: "pdm", Outside: publishesCode, Version: "-V", Traits: SharesOptions, Options: []Option{{Names: "-p|--project -c|--config --venv", Value: Text}}, Operands: textOperands,
		Sub: runSubcommand, Refine: runsOwnScript, ProjectFiles: []ProjectFile{{Names: ".pdm-plugins"}}, SetUp: "activate",
	},
	{Names: "hatch", Outside: publishesCode, Options: []Option{{Names: "-e|--env -p|--project --config", Value: Text}}, Operands: textOperands, Sub: runSubcommand},
	{Names: "rye", Outside: publishesCode, Operands: textOperands, Sub: runSubcommand},
	{
		Names: "pixi", Version: "-V", Traits: SharesOptions, Options: []Option{{Names: "-e|--environment --manifest-path", Value: Text}}, Operands: textOperands, Refine: runsOwnScript,
		Sub: runSubcommand, SetUp: hookWords,
	},
	{
		Names: "devbox", Traits: SharesOptions, Options: []Option{{Names: "-q|--quiet --pure"}, {Names: "-c|--config -e|--env", Value: Text}}, Operands: textOperands,
		Sub: runSubcommand, SetUp: "shellenv",
	},
	{
		Names: "conda mamba micromamba", Version: "-V", Traits: SharesOptions, Operands: textOperands, Sub: runSubcommand,
		Options: []Option{
			{Names: "-y|--yes --no-capture-output|--live-stream"},
			{Names: "-n|--name -p|--prefix -r|--root-prefix -c|--channel", Value: Text},
			{Names: "--cwd", Value: Dir},
		},
		SetUp: hookWords,
	},
	{
		Names: "bundle bundler", Version: "-v", Operands: textOperands,
		ProjectFiles: []ProjectFile{{Names: ".bundle"}},
		Sub: []Spec{
			{Names: "exec|exe|ex|e", Traits: Launches, Options: []Option{{Names: "--keep-file-descriptors"}, {Names: "--gemfile", Value: Text}}, Operands: commandOperands, Refine: shellIfOneWord},
			{Names: "install|i", Nature: effect.Mutates},
			{Names: "update", Nature: effect.Mutates, Operands: textOperands},
		},
	},
	{Names: "asdf stack cabal", Operands: textOperands, Sub: execSubcommand},
	{Names: "pyenv rbenv nodenv", Operands: textOperands, Sub: execSubcommand, SetUp: initWords},
	{Names: "opam", Operands: textOperands, Sub: execSubcommand, SetUp: activateWords},
	{Names: "saml2aws", Outside: signsIn, Traits: SharesOptions, Options: []Option{{Names: "-a|--idp-account -p|--profile --exec-profile", Value: Text}}, Operands: textOperands, Sub: execSubcommand},
	{Names: "railway", Outside: &Outside{Needs: Credentials, RunsCode: "run"}, Traits: SharesOptions, Options: []Option{{Names: "-s|--service -e|--environment", Value: Text}}, Operands: textOperands, Sub: runSubcommand},
	{Names: "foreman honcho", Traits: SharesOptions, Options: []Option{{Names: "-e|--env", Value: Loads}, {Names: "-f|--procfile", Value: Text}}, Operands: textOperands, Sub: runSubcommand},
	{Names: "envchain envdir", Traits: Launches | OptionsFirst, Operands: commandAfterText},
	{Names: "chamber", Outside: signsIn, Operands: textOperands, Sub: []Spec{{Names: "exec", Traits: Launches, Operands: textOperands, Scan: scanCommandAfterDashes}}},
	{
		Names: "nvm", Operands: textOperands,
		Sub: []Spec{{Names: "exec", Traits: Launches, Options: []Option{{Names: "--silent --lts"}}, Operands: commandOperands, Refine: refineNvmExec}},
	},
	{Names: "fnm", Traits: SharesOptions, Options: []Option{{Names: "--using", Value: Text}}, Operands: textOperands, Sub: execSubcommand, SetUp: activateWords},
	{Names: "volta", Version: "-v", Traits: SharesOptions, Options: []Option{{Names: "--node --npm --pnpm --yarn --env", Value: Text}}, Operands: textOperands, Sub: runSubcommand},
	{
		Names: "rustup", Version: "-V", Operands: textOperands,
		Sub: []Spec{{Names: "run", Traits: Launches, Options: []Option{{Names: "--install"}}, Operands: commandAfterText}}, ProjectFiles: []ProjectFile{rustToolchain},
		SetUp: completionWords,
	},
	{Names: "xcrun", Traits: Launches | SingleDash, Options: []Option{{Names: "-sdk -toolchain", Value: Text}, {Names: "-f|-find", Traits: StartsNothing}}, Operands: commandOperands},
	{
		Names: "mise rtx", Traits: SharesOptions, Operands: textOperands, Refine: refineMise,
		Options:      []Option{{Names: "-q|--quiet -v|--verbose -y|--yes --raw"}, {Names: "-E|--env -j|--jobs", Value: Text}, {Names: "-C|--cd", Value: Dir}},
		ProjectFiles: []ProjectFile{{Names: miseFiles}}, SetUp: activateWords + " " + completionWords, RunsTasks: true,
		Variants: []Spec{{Names: "rtx", ProjectFiles: []ProjectFile{{Names: miseFiles}}, SetUp: activateWords}},
		Sub: []Spec{
			{Names: "exec|x", Traits: Launches, Options: []Option{{Names: "-c|--command", Value: ShellCode}}, Operands: textOperands, Scan: scanCommandAfterDashes},
			{Names: "run|r", Traits: OptionsFirst, Options: []Option{{Names: "-f|--force"}, {Names: "-n|--dry-run", Traits: StartsNothing}}, Operands: textOperands},
		},
	},
	{Names: "direnv", Operands: textOperands, Sub: []Spec{{Names: "exec", Traits: Launches | OptionsFirst, Operands: commandAfterText}}, SetUp: activateWords},
	{
		Names: "nix-shell", Outside: &Outside{Needs: Daemon, RunsCode: Always}, Traits: Launches, Operands: textOperands,
		Options: []Option{
			{Names: "-p|--packages -E|--expr --pure"},
			{Names: "-A|--attr -I --keep --exclude", Value: Text},
			{Names: "--arg --argstr --option", Value: Text, Before: 1},
			{Names: "--run --command", Value: ShellCode},
		},
	},
	{
		Names: "nix", Outside: &Outside{Needs: Daemon, RunsCode: Always}, Traits: SharesOptions, Operands: textOperands,
		Options: []Option{
			{Names: "-L|--print-build-logs --impure --offline"},
			{Names: "--extra-experimental-features --experimental-features -f|--file", Value: Text},
			{Names: "--option --override-input", Value: Text, Before: 1},
		},
		Sub: []Spec{
			{Names: "develop shell", Traits: Launches, Options: nixCommandOptions, Operands: textOperands, Refine: keepOptionArguments},
			{Names: "run", Traits: Launches, Operands: textOperands, Refine: runsFlake},
		},
	},
	{
		Names: "dotenv", Traits: Launches, Operands: commandOperands, Sub: runSubcommand,
		Options: []Option{{Names: "-o|--override --debug --no-expand"}, {Names: "-e -f|--file", Value: Mentions}, {Names: "-c -p", Value: Text}, {Names: "-v", Value: Assignment}},
	},
	{Names: "dotenvx", Traits: SharesOptions, Options: []Option{{Names: "-o|--overload -q|--quiet"}, {Names: "-f|--env-file", Value: Mentions}, {Names: "-e|--env", Value: Text}}, Operands: textOperands, Sub: runSubcommand},
	{Names: "env-cmd", Traits: Launches, Options: []Option{{Names: "-f|--file -r|--rc-file", Value: Mentions}, {Names: "-e|--environments", Value: Text}}, Operands: commandOperands},
	{Names: "godotenv", Traits: Launches, Options: []Option{{Names: "-o"}, {Names: "-f", Value: Mentions}}, Operands: commandOperands, ActsWhenAsked: true},
	{Names: "cross-env", Traits: Launches | TakesAssignments, Operands: commandOperands},
	{Names: "cross-env-shell", Traits: Launches, Operands: joinedOperands},
	{
		Names: "concurrently conc", Traits: Launches, Operands: []Role{ShellCode}, Refine: expandScriptShorthand,
		Options: []Option{
			{Names: "-k|--kill-others --kill-others-on-fail -r|--raw -g|--group --no-color"},
			{Names: "-n|--names -c|--prefix-colors -p|--prefix -s|--success -m|--max-processes -l|--prefix-length --hide --restart-tries --restart-after", Value: Text},
		},
	},
	{
		Names: "nodemon", Traits: Launches, Version: "-v", Operands: textOperands,
		Options: []Option{{Names: "-w|--watch -e|--ext -i|--ignore -d|--delay", Value: Text}, {Names: "-x|--exec", Value: ShellCode}},
	},
	{
		Names: "op", Outside: signsIn, Traits: SharesOptions, Options: []Option{{Names: "--no-masking"}, {Names: "--env-file --account --vault --format", Value: Text}},
		Operands: textOperands, Sub: runSubcommand, SetUp: "signin",
	},
	{
		Names: "doppler", Outside: &Outside{Needs: Credentials, RunsCode: "run"}, Version: "-v", Traits: SharesOptions, Options: secretRunnerOptions, Operands: textOperands, Sub: runSubcommand,
		SecretOperands: []SecretOperand{{Words: "secrets set", InPairs: true}, {Words: "secrets set", After: 1}},
	},
	{Names: "infisical", Outside: &Outside{Needs: Credentials, RunsCode: "run"}, Traits: SharesOptions, Options: secretRunnerOptions, Operands: textOperands, Sub: runSubcommand, SecretOperands: []SecretOperand{{Words: "secrets set", InPairs: true}}},
	{
		Names: "aws-vault", Outside: signsIn, Operands: textOperands,
		Sub: []Spec{{Names: "exec", Traits: Launches, Options: []Option{{Names: "-n|--no-session"}, {Names: "-d|--duration -t|--mfa-token --region", Value: Text}}, Operands: commandAfterText}},
	},
	{
		Names: "rtk", OnlyPassesOn: true, Traits: Launches, Version: "-V", Options: []Option{{Names: "-v|--verbose -u|--ultra-compact --skip-env"}}, Operands: commandOperands,
		Sub: []Spec{
			{Names: "proxy", Traits: Launches, Operands: commandOperands, Refine: shellIfOneWord},
			{Names: "run", Traits: Launches, Options: []Option{{Names: "-c|--command", Value: ShellCode}}, Operands: joinedOperands},
			{Names: "err test summary", Traits: Launches, Operands: joinedOperands},
			{Names: "read", Options: []Option{{Names: "-n|--line-numbers"}, {Names: "-l|--level -m|--max-lines", Value: Text}}, Operands: mentionedOperands},
			{Names: "smart json log", Operands: mentionedOperands},
		},
	},
}

var (
	runSubcommand  = []Spec{{Names: "run", Traits: Launches, Operands: commandOperands}}
	execSubcommand = []Spec{{Names: "exec", Traits: Launches, Operands: commandOperands}}

	nixCommandOptions = []Option{{Names: "-c|--command", Value: Command}}

	packageRunnerOptions = []Option{
		{Names: "-y|--yes --no --no-install -q|--quiet -s|--silent --bun --offline --prefer-offline --prefer-online --ignore-existing"},
		{Names: "-p|--package -w|--workspace --registry --cache --prefix --node-options", Value: Text},
		{Names: "-c|--call|--shell-mode", Value: ShellCode},
	}
	secretRunnerOptions = []Option{
		{Names: "--silent --preserve-env"},
		{Names: "-p|--project -c|--config -t|--token -e|--env --path --projectId --scope", Value: Text},
		{Names: "--command", Value: ShellCode},
	}
)

// packagePrograms lists the packages whose program has another name.
var packagePrograms = []struct{ pack, program string }{
	{"@anthropic-ai/claude-code", "claude"},
	{"@google/gemini-cli", "gemini"},
	{"@angular/cli", "ng"},
	{"@playwright/test", "playwright"},
	{"@changesets/cli", "changeset"},
	{"@ast-grep/cli", "ast-grep"},
	{"aws-cdk", "cdk"},
	{"awscli", "aws"},
	{"firebase-tools", "firebase"},
	{"netlify-cli", "netlify"},
	{"eas-cli", "eas"},
	{"dotenv-cli", "dotenv"},
}

// runsPackage sees a package such as @scope/tool@1.2 or tool[extra]==1.2 as the program that it installs.
func runsPackage(call *Call) {
	for _, use := range call.UsesOf(Command) {
		use.Word.Text = packageProgram(use.Word.Text)
	}
}

func packageProgram(name string) string {
	if name == "" || name[0] == '.' || name[0] == '/' {
		return name
	}
	if end := strings.IndexAny(name[1:], "@=<>~["); end >= 0 {
		name = name[:end+1]
	}
	for _, entry := range packagePrograms {
		if entry.pack == name {
			return entry.program
		}
	}
	if scope, program, found := strings.Cut(name, "/"); found && scope[0] == '@' && program != "" {
		return program
	}
	return name
}

// refineNvmExec passes over the version, which may be left out.
func refineNvmExec(call *Call) {
	command := call.firstUse(Command)
	if command == nil || len(command.Args) == 0 || call.Has("--lts") {
		return
	}
	version := strings.TrimPrefix(command.Word.Text, "v")
	if consistsOf(version, digits+".") || effect.InList("node stable default system current", version) || strings.HasPrefix(version, "lts/") {
		command.Word, command.Args = command.Args[0], command.Args[1:]
	}
}

// runsFlake sees nix run nixpkgs#tool as the program tool.
func runsFlake(call *Call) {
	if len(call.Operands) == 0 {
		return
	}
	if _, program, _ := strings.Cut(call.Operands[0].Text, "#"); program != "" {
		call.Uses = append(call.Uses, commandUse(program, call.OperandsFrom(1)...))
	}
}

// scanCommandAfterDashes reads any number of operands, then "--" and a command.
func scanCommandAfterDashes(call *Call, args []effect.Word) {
	own, command, _ := cutAtWord(args, "--")
	call.scan(own)
	call.addProgram(command, Command)
}

// expandScriptShorthand reads concurrently's npm:build as the package script build.
func expandScriptShorthand(call *Call) {
	for i := range call.Uses {
		use := &call.Uses[i]
		if manager, script, found := strings.Cut(use.Word.Text, ":"); found && effect.InList("npm pnpm yarn bun node deno", manager) {
			use.Role = PackageScript
			use.Word.Text, _, _ = strings.Cut(script, " ")
		}
	}
}

// programFinders only find a program and start it, so that a rule which names one of them means that program.
const programFinders = "npx pnpx pnx bunx uvx pipx corepack npm pnpm yarn bun uv poetry pipenv pdm hatch rye bundle"

// Launched returns the command that argv starts through a package runner or an interpreter, or nil.
// A script is called by its path.
func Launched(argv []effect.Word) []effect.Word {
	call := Parse(argv)
	for _, use := range call.Uses {
		switch {
		case use.Role == Command && (effect.InList(programFinders, call.name) || call.Program.Language != 0) && (use.Doubt == "" || len(use.Args) > 0):
			return use.Argv()
		case use.Role == Script && use.Word.Text != "-":
			// With a subcommand, as in "artisan migrate", a name without a folder is clear enough.
			if len(use.Args) == 0 && !strings.Contains(use.Word.Text, "/") {
				use.Word.Text = "./" + use.Word.Text
			}
			return use.Argv()
		}
	}
	return nil
}
