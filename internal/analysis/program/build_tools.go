package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

var buildTools = []Spec{
	{
		Names: "make gmake gnumake", Traits: Abbreviates, Version: "-v", Operands: textOperands, Refine: refineMake,
		Options: []Option{
			{Names: "-B|--always-make -d -e|--environment-overrides -i|--ignore-errors -k|--keep-going -p|--print-data-base " +
				"-r|--no-builtin-rules -R|--no-builtin-variables -s|--silent|--quiet -S|--stop -w|--print-directory --no-print-directory " +
				"--trace --warn-undefined-variables -n|--just-print|--dry-run|--recon -q|--question -t|--touch"},
			{Names: "-j|--jobs -l|--load-average -O|--output-sync --debug --shuffle", Value: Text, Traits: Attached},
			{Names: "-f|--file|--makefile -E|--eval -I|--include-dir -o|--old-file|--assume-old -W|--what-if|--new-file|--assume-new", Value: Text},
			{Names: "-C|--directory", Value: Dir},
		},
	},
	{
		Names: "go", Traits: SingleDash | SharesOptions, Options: []Option{{Names: "-C", Value: Dir}}, Operands: textOperands,
		Outputs: []Outputs{
			{Commands: "build test vet list install", Options: "-outputdir -pkgdir -blockprofile -mutexprofile -test.*profile -test.trace -test.outputdir -debug-trace -debug-actiongraph"},
			{Commands: "tool mod work", Options: "-o"},
		},
		ProjectFiles: []ProjectFile{{Names: "go.mod go.work", Signs: "toolchain"}}, SetUp: "env",
		Sub: []Spec{
			{Names: "version", Nature: effect.ReadOnly, Traits: Recursive | OptionsFirst, Options: []Option{{Names: "-m -v -json"}}, Operands: []Role{Reads}},
			{
				Names: "env", Nature: effect.ReadOnly, Operands: textOperands,
				Options: []Option{{Names: "-json -changed"}, {Names: "-w -u", Traits: Changes}},
			},
			{Names: "help", Nature: effect.ReadOnly, Operands: textOperands},
			{Names: "build test vet", Options: goBuildOptions, Operands: textOperands},
			{Names: "list", Options: goBuildOptions, Operands: textOperands, Refine: refineGoList},
			{Names: "run", Traits: OptionsFirst, Options: goBuildOptions, Operands: textOperands},
			{Names: "install generate get", Nature: effect.Mutates, Options: goBuildOptions, Operands: textOperands},
			{Names: "fmt fix", Nature: effect.Mutates, Operands: touchedOperands, Default: "."},
			{Names: "clean", Nature: effect.Mutates, Operands: textOperands},
			{
				Names: "mod", Operands: textOperands,
				Sub: []Spec{
					{Names: "tidy vendor", Nature: effect.Mutates},
					{Names: "init", Nature: effect.Mutates, Operands: textOperands},
				},
			},
		},
	},
	{
		Names: "cargo", Outside: usesCrates, Traits: SharesOptions, Version: "-V", Operands: textOperands, Scan: scanCargo,
		Options: []Option{
			{Names: "-q|--quiet", Traits: Harmless},
			{Names: "--color", Value: Text, Traits: Harmless},
			{Names: "-v|--verbose -r|--release --locked --offline --frozen --workspace|--all --all-targets --all-features " +
				"--no-default-features --lib --dry-run --allow-dirty --no-verify"},
			{Names: "-p|--package -F|--features -j|--jobs -Z --config --manifest-path --target --target-dir --profile --bin --example " +
				"--exclude --message-format --registry --token", Value: Text},
			{Names: "-C", Value: Dir},
		},
		Outputs: []Outputs{
			{Commands: "build check test bench doc clippy nextest rustc rustdoc fix clean install package", Options: "--target-dir --artifact-dir --out-dir --root --logfile --extract-to"},
			{Commands: "run", Options: "--target-dir"},
			{Commands: "llvm-cov tarpaulin", Options: "--output-path --output-dir --target-dir"},
			{Commands: "fmt fix", Unless: "--check --help", Manifest: "--manifest-path", Rewrites: true},
			{Commands: "clippy", When: "--fix", Manifest: "--manifest-path", Rewrites: true},
		},
		ProjectFiles: []ProjectFile{rustToolchain}, SecretOperands: []SecretOperand{{Words: "login"}},
		Sub: []Spec{
			{Names: "build|b check|c test|t doc|d", Operands: textOperands},
			{Names: "run|r", Traits: OptionsFirst, Operands: textOperands},
			{Names: "add remove|rm update install uninstall fix yank", Nature: effect.Mutates, Operands: textOperands},
			{Names: "clean publish", Nature: effect.Mutates},
			{Names: "new init", Nature: effect.Mutates, Options: cargoNewOptions, Operands: touchedOperands},
			{Names: "watch", Options: []Option{{Names: "-s|--shell", Value: ShellCode}, {Names: "-x|--exec -w|--watch -i|--ignore -d|--delay", Value: Text}}, Operands: textOperands},
		},
	},
	{
		Names: "gcc g++ cc c++ cpp clang clang++", Operands: mentionedOperands, Refine: readsArgumentFiles,
		Options: []Option{
			{Names: "-c -E -S -v -w -shared -static -pthread -pedantic -MD -MMD -MP"},
			{Names: "-x -D -U -I -L -l -MT -MQ -Xlinker -isystem -iquote -idirafter -isysroot -iprefix -aux-info -dumpbase -dumpdir -F -arch -target -framework", Value: Text},
			{Names: "-f -g -m -O -W -std", Value: Text, Traits: Attached},
			{Names: "-include -imacros", Value: Mentions},
			{Names: "-o -MF", Value: Touches},
		},
		Variants: []Spec{{Names: "gcc g++ cc c++ clang clang++", Outputs: []Outputs{{Options: "--output"}}}},
	},
}

var cargoNewOptions = []Option{{Names: "--bin"}, {Names: "--name --edition --vcs", Value: Text}}

var goBuildOptions = []Option{
	{Names: "-a -c -i -m -n -t -u -v -x -race -cover -short -failfast -benchmem -json -trimpath -buildvcs -work"},
	{Names: "-f -p -run -skip -bench -benchtime -fuzz -fuzztime -count -cpu -parallel -shuffle -timeout -tags -mod -modfile -overlay " +
		"-ldflags -gcflags -asmflags -buildmode -covermode -coverpkg", Value: Text},
	{Names: "-o -coverprofile -cpuprofile -memprofile -trace", Value: Touches},
	{Names: "-exec -toolexec -vettool", Value: ShellCode},
}

// refineGoList knows that Go refuses an import path with a blank or a leading dash.
func refineGoList(call *Call) {
	if givesOnly(call, "-tags -mod -race") {
		call.Prints = Tokens
	}
}

// refineMake hands the targets and assignments to each makefile. A dry run is passed on as -n,
// since make still runs $(shell …) and the lines that are marked with "+".
func refineMake(call *Call) {
	args := call.OperandsFrom(0)
	if call.Has("-j", "-l") {
		// A wholly computed word is taken for the number, unless the option has one joined to it.
		mayBeComputed := len(call.values("-j", "-l")) == 0
		args = slices.DeleteFunc(args, func(w effect.Word) bool {
			if mayBeComputed && effect.Fill(w.Text, "") == "" {
				mayBeComputed = false
				return true
			}
			return w.Text == effect.SafeToken || strings.Trim(w.Text, digits+".") == ""
		})
	}
	for _, text := range call.values("--eval") {
		args = append(args, effect.Word{Text: "--eval=" + text.Text})
	}
	if call.Unproven == "" && call.Has("-n", "-q", "-t") {
		args = append(args, effect.Word{Text: "-n"})
	}
	for _, file := range call.valuesOr("-f", "") {
		if file.Text != "" && file.Text != "-" {
			call.Uses = append(call.Uses, Use{Role: Mentions, Word: file}) // make quotes the lines that it cannot parse
		}
		call.Uses = append(call.Uses, Use{Role: Makefile, Word: file, Args: args})
	}
}

// readsArgumentFiles covers @FILE, which stands for the words in that file.
func readsArgumentFiles(call *Call) {
	for i := range call.Uses {
		call.Uses[i].Word.Text = strings.TrimPrefix(call.Uses[i].Word.Text, "@")
	}
}

// scanCargo reads a leading +toolchain as an option, so that the subcommand is found.
func scanCargo(call *Call, args []effect.Word) {
	if len(args) == 0 || !strings.HasPrefix(args[0].Text, "+") {
		call.scan(args)
		return
	}
	call.Flags = append(call.Flags, Flag{Names: args[0].Text})
	call.scan(args[1:])
	call.Plain = nil // it would lack the toolchain
}
