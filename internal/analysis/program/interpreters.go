package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

var interpreters = []Spec{
	{
		Names: "python pypy py", Language: effect.Python, Traits: Launches | OptionsFirst, Version: "-V -VV -h",
		Options: []Option{
			{Names: "-b -B -d -E -i -I -O -P -q -R -s -S -u -v -x -3"},
			{Names: "-W -X --check-hash-based-pycs", Value: Text},
			{Names: "-c", Value: Code, Traits: GivesPattern},
			// A module is taken for the program of its name, as with python -m pip.
			{Names: "-m", Value: Command, Traits: GivesPattern},
		},
		Operands: scriptOperands, Default: "-", Refine: refinePython,
	},
	{
		Names: "node nodejs", Language: effect.JavaScript, Traits: Launches | OptionsFirst, Version: "-v -h", Options: nodeOptions, Operands: scriptOperands,
		Default: "-", Refine: refineNode, Outputs: []Outputs{{When: "--test", Options: "--test-reporter-destination"}},
	},
	{
		Names: "tsx", Language: effect.JavaScript, Traits: Launches | OptionsFirst, Version: "-v", Options: nodeOptions, Operands: scriptOperands, Default: "-", Refine: refineNode,
		Sub: []Spec{{Names: "watch", Language: effect.JavaScript, Traits: Launches | OptionsFirst, Options: nodeOptions, Operands: scriptOperands}},
	},
	{Names: "ts-node zx", Language: effect.JavaScript, Traits: Launches | OptionsFirst, Version: "-v", Options: nodeOptions, Operands: scriptOperands, Default: "-", Refine: refineNode},
	{
		Names: "deno", Language: effect.JavaScript, Traits: Launches | SharesOptions, Version: "-V -v",
		Options: []Option{
			{Names: "-A|--allow-all -q|--quiet -p|--print --no-check --no-lock --no-prompt --watch --unstable"},
			{Names: "-R|--allow-read -W|--allow-write -N|--allow-net -E|--allow-env -S|--allow-sys --allow-run --allow-ffi -r|--reload", Value: Text, Traits: Attached},
			{Names: "-c|--config -L|--log-level --import-map --ext --seed --cert", Value: Text},
		},
		Operands: scriptOperands,
		Outputs:  []Outputs{{Commands: "test compile bundle doc coverage", Options: "-o --output --outdir --junit-path"}},
		Sub: []Spec{
			{Names: "run", Language: effect.JavaScript, Traits: Launches, Operands: scriptOperands},
			{Names: "eval", Language: effect.JavaScript, Traits: Launches, Operands: []Role{Code}},
			{Names: "task", Options: []Option{{Names: "--cwd", Value: Dir}}, Operands: packageScriptOperands, Refine: runsOwnScript},
			{Names: "fmt", Options: []Option{{Names: "--check"}}, Operands: mentionedOperands, Default: ".", Refine: rewritesUnlessChecking},
			{Names: "publish", Nature: effect.Mutates},
			{Names: "install|i|add", Nature: effect.Mutates, Operands: textOperands},
			{Names: "test check lint", Operands: textOperands},
		},
	},
	{
		Names: "perl", Language: effect.Perl, Traits: Launches | OptionsFirst, Version: "-v -V",
		Options: []Option{
			// Digits are the optional values of -0 and -l, after which the cluster goes on.
			{Names: "-a -c -f -g -l -n -p -s -S -t -T -u -U -w -W -X -0 -1 -2 -3 -4 -5 -6 -7"},
			{Names: "-C -d -D -F -m -M -x", Value: Text, Traits: Attached},
			{Names: "-I", Value: Text},
			{Names: "-i", Value: Text, Traits: Attached | InPlace | Changes},
			{Names: "-e|-E", Value: Code, Traits: GivesPattern},
		},
		Operands: scriptOperands, Default: "-", Refine: refineLineFilter,
	},
	{
		Names: "ruby jruby", Language: effect.Ruby, Traits: Launches | OptionsFirst, Version: "-v",
		Options: []Option{
			{Names: "-a -d -l -n -p -s -S -U -v -w -0 -1 -2 -3 -4 -5 -6 -7 --yjit --disable-gems"},
			{Names: "-F -K -W -x", Value: Text, Traits: Attached},
			{Names: "-I -r -E|--encoding", Value: Text},
			{Names: "-C", Value: Dir},
			{Names: "-c", Traits: StartsNothing},
			{Names: "-i", Value: Text, Traits: Attached | InPlace | Changes},
			{Names: "-e", Value: Code, Traits: GivesPattern},
		},
		Operands: scriptOperands, Default: "-", Refine: refineLineFilter,
		Variants: []Spec{{Names: "jruby", ProjectFiles: []ProjectFile{{Names: ".jruby.java_opts .jrubyrc"}}}},
	},
	{
		Names: "php", Language: effect.PHP, Traits: Launches | OptionsFirst, Version: "-v",
		Options: []Option{
			{Names: "-n|--no-php-ini -e -H -q"},
			{Names: "-c|--php-ini -d|--define -t|--docroot -z", Value: Text},
			{Names: "-i|--info -m|--modules --ini", Traits: GivesPattern},
			{Names: "-S|--server", Value: Text, Traits: GivesPattern},
			{Names: "-l|--syntax-check", Traits: StartsNothing},
			{Names: "-r|--run -B|--process-begin -R|--process-code -E|--process-end", Value: Code, Traits: GivesPattern},
			{Names: "-f|--file -F|--process-file", Value: Script, Traits: GivesPattern},
		},
		Operands: scriptOperands, Default: "-", Refine: passArguments,
	},
	// Modules of Python's library that open the files or run the code that they are given.
	{
		Names: "json.tool", Traits: Abbreviates, Operands: []Role{Mentions, Touches},
		Options: []Option{{Names: "--sort-keys --no-ensure-ascii --json-lines --tab --no-indent --compact"}, {Names: "--indent", Value: Text}},
	},
	{
		Names: "venv virtualenv", Nature: effect.Mutates, Operands: touchedOperands,
		Options: []Option{{Names: "--clear --copies --upgrade --without-pip --system-site-packages"}, {Names: "-p|--python --prompt", Value: Text}},
	},
	{
		Names: "timeit", Language: effect.Python, Traits: OptionsFirst, Operands: []Role{Code},
		Options: []Option{{Names: "-n|--number -r|--repeat -u|--unit", Value: Text}, {Names: "-s|--setup", Value: Code}},
	},
	{Names: "py_compile compileall tokenize ast dis fileinput pickletools quopri tabnanny", Operands: mentionedOperands},
	{
		Names: "zipfile tarfile", Operands: mentionedOperands, Refine: refinePythonArchiver,
		Options: []Option{{Names: "-c|--create", Value: Touches}, {Names: "-e|--extract -l|--list -t|--test", Value: Mentions}},
	},
	{
		Names: "lua luajit", Language: effect.Lua, Traits: Launches | OptionsFirst, Version: "-v", Operands: scriptOperands, Default: "-",
		Options: []Option{{Names: "-i -E -W"}, {Names: "-l", Value: Text}, {Names: "-e", Value: Code}},
	},
	{
		Names: "Rscript R", Language: effect.R, Traits: Launches | OptionsFirst, Operands: scriptOperands, Default: "-",
		Options: []Option{
			{Names: "-q|--quiet|--silent -s|--no-echo|--slave --save --no-save --restore --no-restore --vanilla --verbose"},
			{Names: "-e", Value: Code, Traits: GivesPattern},
			{Names: "-f|--file", Value: Script, Traits: GivesPattern},
		},
	},
	// Wicket does not read this language, but sees which file is opened.
	{Names: "julia", Traits: OptionsFirst, Version: "-v", Options: []Option{{Names: "-e|--eval -E|--print -t -p", Value: Text}}, Operands: []Role{Mentions, Text}},
}

var scriptOperands = []Role{Script}

var nodeOptions = []Option{
	{Names: "-i|--interactive --no-warnings --no-deprecation --trace-warnings --enable-source-maps --experimental-strip-types " +
		"--experimental-vm-modules --expose-gc --watch -T|--transpile-only --esm"},
	{Names: "--inspect --inspect-brk --max-old-space-size", Value: Text, Traits: Attached},
	{Names: "-C|--conditions --input-type --title --watch-path --test-name-pattern --test-reporter -P|--project --tsconfig", Value: Text},
	{Names: "-r|--require --import --loader|--experimental-loader --env-file --env-file-if-exists", Value: Mentions},
	{Names: "-c|--check", Traits: StartsNothing},
	{Names: "--test", Traits: GivesPattern},
	{Names: "-e|--eval|-pe", Value: Code, Traits: GivesPattern},
	{Names: "-p|--print", Value: Code, Traits: Attached},
	{Names: "--run", Value: PackageScript, Traits: GivesPattern},
}

func refinePython(call *Call) {
	keepOptionArguments(call)
	passArguments(call)
}

// refineNode reads the operand after a bare -p as code, whose value is printed.
func refineNode(call *Call) {
	if call.Has("-p") && len(call.Operands) > 0 {
		call.recastUses(Script, Code)
	}
	passArguments(call)
	if code := call.firstUse(Code); code != nil && call.Has("-p") && strings.Contains(code.Word.Text, "process.env") && !strings.Contains(code.Word.Text, ";") {
		code.Word.Text = "console.log(" + code.Word.Text + ")"
	}
}

func refinePythonArchiver(call *Call) {
	for i := len(call.Uses) - len(call.Operands); i < len(call.Uses); i++ {
		if call.Has("--extract") {
			call.Uses[i].Role = Touches
		} else {
			call.Uses[i].Tree = &effect.Tree{}
		}
	}
}

// refineLineFilter handles what perl and ruby share: each -e is a line of one program,
// and with -n, -p or -i the arguments are its input files.
func refineLineFilter(call *Call) {
	files := call.OperandsFrom(0)
	if lines := call.values("-e"); len(lines) > 0 && call.HasUse(Code) {
		call.dropUses(Code)
		call.Uses = append(call.Uses, Use{Role: Code, Word: effect.Word{Text: effect.Join(lines, "\n")}})
	} else if len(files) > 0 {
		files = files[1:]
	}
	passArguments(call)
	role := Reads
	switch {
	case call.Traits.Has(InPlace):
		role = Edits
	case !call.Has("-n", "-p", "-a", "-F"):
		return
	}
	for _, file := range files {
		if file.Text != "--" && (!call.Has("-s") || !strings.HasPrefix(file.Text, "-")) {
			call.Uses = append(call.Uses, Use{Role: role, Word: file})
		}
	}
}

// passArguments gives the operands to the code of an option such as -c.
func passArguments(call *Call) {
	if code := call.firstUse(Code); code != nil && !call.hasOperandOfRole(Code) && !call.hasOperandOfRole(Script) {
		code.Args = call.OperandsFrom(0)
	}
}
