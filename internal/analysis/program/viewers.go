package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// viewerPrograms show files, folders and manuals.
var viewerPrograms = []Spec{
	{
		Names: "xxd", Nature: effect.ReadOnly, Traits: SingleDash | OptionsFirst, Operands: []Role{Reads, Writes, Refused},
		Version: "-v -h", Scan: scanXxd, Refine: refineOutputOperand,
		Options: []Option{
			{Names: "-a|-autoskip -b|-bits -C|-capitalize -d -e -E -i|-include -p|-ps|-plain|-postscript " +
				"-r|-revert -u"},
			{Names: "-c|-cols -g|-groupsize -l|-len -o -s|-seek", Value: Text},
		},
	},
	{
		Names: "hexdump hd", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-b|--one-byte-octal -c|--one-byte-char -C|--canonical -d|--two-bytes-decimal " +
				"-o|--two-bytes-octal -x|--two-bytes-hex -v|--no-squeezing"},
			{Names: "-e|--format -n|--length -s|--skip", Value: Text},
			{Names: "-f|--format-file", Value: ReadsOne},
		},
	},
	{
		Names: "strings", Nature: effect.ReadOnly, Operands: []Role{Reads}, Refine: refineStrings,
		Options: []Option{
			{Names: "-a|--all -d|--data -f|--print-file-name -w|--include-all-whitespace -o"},
			{Names: "-# -n|--bytes -t|--radix -e|--encoding", Value: Text},
		},
	},
	{
		Names: "file", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads}, Version: "-v",
		Options: []Option{
			{Names: "-b|--brief -i|--mime -I --mime-type --mime-encoding --extension -k|--keep-going " +
				"-L|--dereference -h|--no-dereference -n|--no-buffer -N|--no-pad -0|--print0 -r|--raw " +
				"-s|--special-files -z|--uncompress -Z|--uncompress-noreport -E"},
			{Names: "-e|--exclude -F|--separator -P|--parameter", Value: Text},
			{Names: "-f|--files-from -m|--magic-file", Value: ReadsOne, Traits: Acts},
			{Names: "-C|--compile", Traits: Changes},
		},
	},
	{
		Names: "less more zless zmore", Nature: effect.ReadOnly, Traits: OptionsFirst, Operands: []Role{Reads},
		Version: "-V", Refine: refinePager,
		Options: []Option{
			{Names: "-e -E -f -F|--quit-if-one-screen -i|--ignore-case -I -m -M -n -N|--LINE-NUMBERS -q -r " +
				"-R|--RAW-CONTROL-CHARS -s -S|--chop-long-lines -X|--no-init"},
			{Names: "-o|--log-file -O|--LOG-FILE", Value: Writes, Traits: Changes},
		},
	},
	{
		Names: "bat batcat", Nature: effect.ReadOnly, Operands: []Role{Reads}, Version: "-V -h", Refine: refineBat,
		Options: []Option{
			{Names: "-A|--show-all -p|--plain -n|--number -P|--no-pager -f|--force-colorization -u|--unbuffered " +
				"-S|--chop-long-lines -s|--squeeze-blank -L|--list-languages --list-themes"},
			{Names: "-l|--language -H|--highlight-line -r|--line-range --file-name --tabs --wrap --terminal-width " +
				"--color --decorations --paging --theme --style", Value: Text},
			{Names: "--pager", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "tree", Nature: effect.ReadOnly, Traits: Recursive | SkipsHidden, Operands: []Role{Lists}, Default: ".",
		Refine: refineTree,
		Options: []Option{
			{Names: "-d -f -x -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -i -A -S -n -C -X -J --gitignore " +
				"--ignore-case --matchdirs --metafirst --prune --noreport --si --du --inodes --device --dirsfirst " +
				"--filesfirst"},
			{Names: "-a", Traits: ShowsHidden},
			{Names: "-l", Traits: FollowsLinks},
			{Names: "-L", Value: Depth},
			{Names: "-P -I --filelimit", Value: Text, Traits: Narrows},
			{Names: "--charset --timefmt --sort", Value: Text},
			{Names: "-o", Value: Writes, Traits: Changes},
		},
	},
	{
		Names: "eza exa lsd", Nature: effect.ReadOnly, Traits: PlainOnly, Operands: []Role{Lists}, Default: ".",
		Options: []Option{
			{Names: "-1|--oneline -l|--long -a|--all -A|--almost-all -d -D|--only-dirs -h -r|--reverse --git-ignore " +
				"--group-directories-first"},
			{Names: "-R|--recurse -T|--tree", Traits: Recursive},
			{Names: "-L|--level|--depth --icons --color --sort -I|--ignore-glob", Value: Text, Traits: Attached},
		},
	},
	{
		Names: "which", Nature: effect.ReadOnly, Operands: []Role{Text}, Prints: ProgramPath, Refine: refineOneOperand,
		Options: []Option{{Names: "-a|--all -s", Traits: Rewrites}},
	},
	{Names: "whereis", Nature: effect.ReadOnly, Operands: []Role{Text}, Options: []Option{{Names: "-b -m -s"}}},
	{
		Names: "man", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Text}, Refine: refineMan,
		Options: []Option{
			{Names: "-a|--all -w|--where|--path"},
			// On BSD these hand their words to a shell script.
			{Names: "-f|--whatis -k|--apropos -l|--local-file", Traits: Acts},
			{Names: "-P|--pager", Value: ShellCode, Traits: Acts},
			{Names: "-H|--html", Value: ShellCode, Traits: Acts | Attached},
		},
	},
	{Names: "open xdg-open code subl xclip", Outside: handsOverFiles, Operands: []Role{Mentions}},
}

// scanXxd parts a number from its option, as in -l16. xxd has no clusters.
func scanXxd(call *Call, args []effect.Word) {
	var parted []effect.Word
	for _, word := range args {
		if isDashed(word) && strings.Contains(word.Text, "=") {
			call.distrust("xxd takes no value after an equals sign")
		}
		if len(word.Text) > 2 && effect.InList("-c -g -l -o -s", word.Text[:2]) && isNumber(word.Text[2:]) {
			parted = append(parted, effect.Literal(word.Text[:2], word.Text[2:])...)
		} else {
			parted = append(parted, word)
		}
	}
	call.scan(parted)
}

func refineStrings(call *Call) {
	for _, flag := range call.Flags {
		if flag.Value.MayBeOption() {
			call.distrust("a computed value could name a file of arguments")
		}
	}
	for _, word := range call.givenWords() {
		if file, found := strings.CutPrefix(word.Text, "@"); found {
			call.distrust("an argument names a file of arguments")
			call.addUse(Use{Role: ReadsOne, Word: fileWord(file)})
		}
	}
}

// refinePager covers +COMMAND, which can be any key of the pager and is followed by more options.
func refinePager(call *Call) {
	if strings.HasPrefix(call.name, "z") {
		call.guessEndings(gzipEndings)
	}
	for _, operand := range call.Operands {
		if operand.Text != "-" && strings.IndexAny(operand.Text, "+-") == 0 {
			call.distrust("an argument is a command for the pager")
		}
	}
}

func refineBat(call *Call) {
	if len(call.Operands) > 0 && call.Operands[0].Text == "cache" {
		call.distrust("bat cache changes files")
	}
}

// refineTree covers a cluster such as -Lo 2 out, where each letter takes an argument of its own.
func refineTree(call *Call) {
	if slices.ContainsFunc(call.Flags, func(f Flag) bool {
		return f.HasValue && !f.detached && len(f.Names) == 2 && !isNumber(f.Value.Text)
	}) {
		call.distrust("tree reads a joined value as more options")
	}
}

func refineMan(call *Call) {
	for _, operand := range call.Operands {
		if consistsOf(operand.Text, letters+digits+"_-.:+") && operand.Text[0] != '.' && !call.Has("-l") {
			continue
		}
		call.distrust("an operand is not the name of a manual")
		call.addUse(Use{Role: Mentions, Word: operand.Word})
	}
}
