package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// packageManagers are never read-only: even their queries may fetch, build or load a project's code.
var packageManagers = []Spec{
	{
		Names: "pip pip3 pip3.8 pip3.9 pip3.10 pip3.11 pip3.12 pip3.13 pip3.14 pip3.15", Traits: SharesOptions | Abbreviates, Version: "-V",
		Options: pipOptions, Operands: textOperands, Sub: pipCommands,
		Variants: []Spec{
			{Names: "pip", Outputs: []Outputs{pipOutputs}, SetUp: completionWords},
			{Names: "pip3", Outputs: []Outputs{pipOutputs}},
		},
	},
	{
		Names: "uv", Outside: publishesCode, Traits: SharesOptions, Version: "-V", Options: uvOptions, Operands: textOperands,
		Outputs: []Outputs{pythonBuildOutputs}, SetUp: completionWords,
		Sub: []Spec{
			{Names: "run", Traits: Launches, Options: []Option{{Names: "-m|--module -s|--script"}}, Operands: commandOperands, Refine: refineUvRun},
			{
				Names: "tool", Operands: textOperands,
				Sub: []Spec{
					{Names: "run", Traits: Launches, Operands: commandOperands, Refine: runsPackage},
					{Names: "install", Nature: effect.Mutates, Operands: textOperands},
				},
			},
			{Names: "pip", Operands: textOperands, Sub: pipCommands},
			{Names: "add remove publish", Nature: effect.Mutates, Operands: textOperands},
			{Names: "sync", Nature: effect.Mutates},
			{Names: "venv", Nature: effect.Mutates, Options: []Option{{Names: "--seed --clear"}, {Names: "--prompt", Value: Text}}, Operands: touchedOperands},
			{Names: "init", Nature: effect.Mutates, Options: []Option{{Names: "--app --lib --bare"}, {Names: "--name", Value: Text}}, Operands: touchedOperands},
		},
	},
	{
		Names: "poetry", Outside: publishesCode, Traits: SharesOptions, Version: "-V", Operands: textOperands,
		Options: []Option{{Names: "-q|--quiet -v|--verbose -n|--no-interaction --no-ansi"}, {Names: "-P|--project", Value: Text}, {Names: "-C|--directory", Value: Dir}},
		Outputs: []Outputs{pythonBuildOutputs}, ProjectFiles: []ProjectFile{{Names: ".poetry"}}, SetUp: "activate " + completionWords,
		Sub: []Spec{
			{Names: "run", Traits: Launches, Operands: commandOperands},
			{Names: "poe", Traits: OptionsFirst, Operands: textOperands, Refine: runsPoeTask},
			{Names: "add remove update", Nature: effect.Mutates, Operands: textOperands},
			{Names: "install publish", Nature: effect.Mutates},
		},
	},
	{
		Names: "gem", Outside: &Outside{Needs: Credentials, Only: "push yank signin"}, Version: "-v", Operands: textOperands,
		Sub: []Spec{
			{Names: "install|i uninstall push yank", Nature: effect.Mutates, Operands: textOperands},
		},
	},
	{
		Names: "brew", Outside: &Outside{Needs: Privileges, RunsCode: "bundle", RunsFiles: true}, Version: "-v", Traits: SharesOptions, Operands: textOperands,
		Options: []Option{{Names: "-f|--force -q|--quiet -v|--verbose -d|--debug --cask|--casks --formula|--formulae"}},
		SetUp:   "shellenv",
		Sub: []Spec{
			{Names: "install|instal uninstall|uninstal|remove|rm reinstall upgrade link|ln", Nature: effect.Mutates, Operands: textOperands},
			{Names: "update|up", Nature: effect.Mutates},
			{Names: "list|ls", Operands: textOperands},
		},
	},
	{
		Names: "apt apt-get aptitude", Outside: installs, Version: "-v", Traits: SharesOptions, Operands: textOperands, Sub: systemPackageCommands,
		Options: []Option{
			{Names: "-y|--yes|--assume-yes -q|--quiet -f|--fix-broken -s|--simulate|--dry-run --no-install-recommends --purge"},
			{Names: "-o|--option -c|--config-file -t|--target-release -a|--host-architecture", Value: Text},
		},
	},
	{
		Names: "dnf yum microdnf zypper", Outside: installs, Traits: SharesOptions, Operands: textOperands, Sub: systemPackageCommands,
		Options: []Option{{Names: "-y|--assumeyes -q|--quiet"}, {Names: "-c|--config --enablerepo --disablerepo --repo --setopt --installroot", Value: Text}},
	},
	{
		Names: "apk", Outside: installs, Traits: SharesOptions, Operands: textOperands,
		Options: []Option{{Names: "-q|--quiet -U|--update-cache --no-cache"}, {Names: "-p|--root -X|--repository -t|--virtual", Value: Text}},
		Sub: []Spec{
			{Names: "add del upgrade", Nature: effect.Mutates, Operands: textOperands},
		},
	},
}

var pipOptions = []Option{
	{Names: "-q|--quiet --no-color --disable-pip-version-check", Traits: Harmless},
	{Names: "-v|--verbose --isolated --no-input --no-cache-dir --require-virtualenv"},
	{Names: "--python --proxy --retries --timeout --trusted-host --cert --client-cert --cache-dir --log", Value: Text},
}

var pipCommands = []Spec{
	{
		Names: "install", Nature: effect.Mutates, Operands: textOperands,
		Options: []Option{
			{Names: "-U|--upgrade -I|--ignore-installed --user --system --no-deps --force-reinstall --break-system-packages --pre --dry-run"},
			{Names: "-e|--editable -i|--index-url --extra-index-url -f|--find-links", Value: Text},
			{Names: "-t|--target --prefix", Value: Touches},
			{Names: "-r|--requirement -c|--constraint", Value: Mentions},
		},
	},
	{Names: "uninstall", Nature: effect.Mutates, Options: []Option{{Names: "-y|--yes"}, {Names: "-r|--requirement", Value: Mentions}}, Operands: textOperands},
}

var systemPackageCommands = []Spec{
	{Names: "install reinstall remove|erase purge autoremove|auto-remove update upgrade full-upgrade|dist-upgrade", Nature: effect.Mutates, Operands: textOperands},
}

var uvOptions = []Option{
	{Names: "-q|--quiet --no-progress", Traits: Harmless},
	{Names: "-v|--verbose -n|--no-cache -U|--upgrade --offline --frozen --locked --isolated --active --exact --refresh --native-tls " +
		"--no-sync --no-project --no-config --dev --no-dev --all-extras --all-groups --all-packages --no-editable"},
	{Names: "-p|--python -w|--with --with-editable --with-requirements --from --extra --no-extra --group --no-group --only-group " +
		"--package --project --index --default-index -i|--index-url --extra-index-url --cache-dir --config-file --color " +
		"--exclude-newer --resolution --prerelease --python-preference", Value: Text},
	{Names: "--env-file", Value: Mentions},
	{Names: "--directory", Value: Dir},
}

// refineUvRun hands a file of Python, or the standard input, to python.
func refineUvRun(call *Call) {
	command := call.firstUse(Command)
	switch {
	case command == nil:
	case call.Has("--module"):
		*command = commandUse("python", slices.Concat(effect.Literal("-m"), command.Argv())...)
	case call.Has("--script") || command.Word.Text == "-" || strings.HasSuffix(command.Word.Text, ".py"):
		*command = commandUse("python", command.Argv()...)
	}
}
