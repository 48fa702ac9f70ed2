package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// textPrograms filter the content of files. An option that takes a value on only one of
// GNU and BSD is listed without it, so that the value is still judged as a path.
var textPrograms = []Spec{
	{
		Names: "cat gcat", Nature: effect.ReadOnly, Operands: []Role{Reads}, Prints: Input,
		Options: []Option{
			{Names: "-u -l"},
			{Names: "-A|--show-all -b|--number-nonblank -e -E|--show-ends -n|--number -s|--squeeze-blank -t " +
				"-T|--show-tabs -v|--show-nonprinting", Traits: Rewrites},
		},
	},
	{
		Names: "head ghead", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads}, Prints: SomeLines,
		Options: []Option{
			{Names: "-q|--quiet|--silent -z|--zero-terminated"},
			{Names: "-v|--verbose", Traits: Rewrites},
			{Names: "-n|--lines -#", Value: Text, Traits: TakesToken},
			{Names: "-c|--bytes", Value: Text, Traits: Rewrites},
		},
	},
	{
		Names: "tail gtail", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads}, Prints: SomeLines,
		Options: []Option{
			{Names: "--follow", Value: Text, Traits: Attached, Means: "-f"},
			{Names: "-f -F -r --retry -q|--quiet|--silent -z|--zero-terminated"},
			{Names: "-v|--verbose", Traits: Rewrites},
			{Names: "-n|--lines -# --pid -s|--sleep-interval --max-unchanged-stats", Value: Text, Traits: TakesToken},
			{Names: "-c|--bytes", Value: Text, Traits: Rewrites},
		},
	},
	{
		Names: "wc gwc", Nature: effect.ReadOnly, Operands: []Role{Reads}, Prints: Tokens, Refine: refineWc,
		Options: []Option{
			{Names: "-c|--bytes -m|--chars -l|--lines -L|--max-line-length -w|--words"},
			{Names: "--total", Value: Text},
			{Names: "--files0-from", Value: ReadsOne, Traits: Acts},
		},
	},
	{
		Names: "sort gsort", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads}, Prints: SomeLines,
		Options: []Option{
			{Names: "-b|--ignore-leading-blanks -d|--dictionary-order -f|--ignore-case -g|--general-numeric-sort " +
				"-i|--ignore-nonprinting -M|--month-sort -h|--human-numeric-sort -n|--numeric-sort -R|--random-sort " +
				"-r|--reverse -V|--version-sort -c -C -m|--merge -s|--stable -u|--unique -z|--zero-terminated"},
			{Names: "--debug", Traits: Rewrites},
			{Names: "--check", Value: Text, Traits: Attached},
			{Names: "-k|--key -t|--field-separator -S|--buffer-size --sort --batch-size --parallel", Value: Text},
			{Names: "--random-source", Value: ReadsOne},
			{Names: "--files0-from", Value: ReadsOne, Traits: Acts},
			{Names: "-o|--output", Value: Writes, Traits: Changes | Rewrites},
			{Names: "-T|--temporary-directory", Value: Text, Traits: Acts},
			{Names: "--compress-program", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "uniq guniq", Nature: effect.ReadOnly, Operands: []Role{Reads, Writes, Refused}, Prints: SomeLines,
		Scan: scanUniq, Refine: refineOutputOperand,
		Options: []Option{
			{Names: "-d|--repeated -D -i|--ignore-case -u|--unique -z|--zero-terminated"},
			{Names: "-c|--count", Traits: Rewrites},
			{Names: "--all-repeated --group", Value: Text, Traits: Attached},
			{Names: "-f|--skip-fields -s|--skip-chars -w|--check-chars", Value: Text},
		},
	},
	{
		Names: "shuf gshuf", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads}, Prints: SomeLines,
		Options: []Option{
			{Names: "-r|--repeat -z|--zero-terminated"},
			{Names: "-e|--echo", Traits: Rewrites},
			{Names: "-n|--head-count", Value: Text},
			{Names: "-i|--input-range", Value: Text, Traits: Rewrites},
			{Names: "--random-source", Value: ReadsOne},
			{Names: "-o|--output", Value: Writes, Traits: Changes | Rewrites},
		},
	},
	{
		Names: "tee gtee", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Writes}, Prints: Input, Refine: dashIsFile,
		Options: []Option{
			{Names: "-a|--append", Traits: Appends},
			{Names: "-i|--ignore-interrupts -p"},
			{Names: "--output-error", Value: Text, Traits: Attached},
		},
	},
	{Names: "sponge", Nature: effect.Mutates, Operands: []Role{Writes}, Options: []Option{{Names: "-a", Traits: Appends}}},
	{
		Names: "cut gcut", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-n -w --complement -s|--only-delimited -z|--zero-terminated"},
			{Names: "-b|--bytes -c|--characters -d|--delimiter -f|--fields --output-delimiter", Value: Text},
		},
	},
	{Names: "tr gtr", Nature: effect.ReadOnly, Traits: Inert},
	{
		Names: "nl gnl", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-p|--no-renumber"},
			{Names: "-b|--body-numbering -d|--section-delimiter -f|--footer-numbering -h|--header-numbering " +
				"-i|--line-increment -l|--join-blank-lines -n|--number-format -s|--number-separator " +
				"-v|--starting-line-number -w|--number-width", Value: Text},
		},
	},
	{
		Names: "tac gtac", Nature: effect.ReadOnly, Operands: []Role{Reads}, Prints: SomeLines,
		Options: []Option{
			{Names: "-b|--before -r|--regex", Traits: Rewrites},
			{Names: "-s|--separator", Value: Text, Traits: Rewrites},
		},
	},
	{Names: "rev tsort", Nature: effect.ReadOnly, Operands: []Role{Reads}},
	{
		Names: "od god", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-a -b -B -c -d -D -e -f -F -h -H -i -I -l -L -o -O -s -x -X -v|--output-duplicates --traditional"},
			{Names: "-A|--address-radix -j|--skip-bytes -N|--read-bytes -t|--format -S --endian", Value: Text},
			{Names: "-w|--width --strings", Value: Text, Traits: Attached},
		},
	},
	{
		Names: "paste gpaste", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{{Names: "-s|--serial -z|--zero-terminated"}, {Names: "-d|--delimiters", Value: Text}},
	},
	{
		Names: "comm gcomm", Nature: effect.ReadOnly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-1 -2 -3 -i --check-order --nocheck-order --total -z|--zero-terminated"},
			{Names: "--output-delimiter", Value: Text},
		},
	},
	{
		Names: "join gjoin", Nature: effect.ReadOnly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-i|--ignore-case --check-order --nocheck-order --header -z|--zero-terminated"},
			{Names: "-a -e -j -o -t -v -1 -2", Value: Text},
		},
	},
	{
		Names: "fold gfold", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{{Names: "-b|--bytes -s|--spaces"}, {Names: "-w|--width -#", Value: Text}},
	},
	{
		Names: "fmt gfmt", Nature: effect.ReadOnly, Traits: PlainOnly | MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-c|--crown-margin -s|--split-only -t|--tagged-paragraph -u|--uniform-spacing -m -n"},
			{Names: "-p", Traits: MayTakeValue},
			{Names: "-w|--width -g|--goal --prefix -#", Value: Text},
		},
	},
	{
		Names: "pr gpr", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-a|--across -c|--show-control-chars -d|--double-space -F|-f|--form-feed -J|--join-lines " +
				"-m|--merge -r|--no-file-warnings -t|--omit-header -T|--omit-pagination -v|--show-nonprinting"},
			{Names: "-# --columns --pages -D|--date-format -h|--header -l|--length -N|--first-line-number " +
				"-o|--indent -w|--width -W|--page-width", Value: Text},
			{
				Names: "-e|--expand-tabs -i|--output-tabs -n|--number-lines -s|--separator -S|--sep-string",
				Value: Text, Traits: Attached,
			},
		},
	},
	{
		Names: "expand unexpand", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads},
		Options: []Option{{Names: "-i|--initial -a|--all --first-only"}, {Names: "-t|--tabs -#", Value: Text}},
	},
	{
		Names: "column", Nature: effect.ReadOnly, Traits: PlainOnly | MayStopEarly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-t|--table -d|--table-noheadings -e|--table-header-repeat -L|--keep-empty-lines -J|--json " +
				"-x|--fillrows"},
			{Names: "-n", Traits: MayTakeValue},
			{Names: "-c|--output-width -o|--output-separator -s|--separator --table-name -O|--table-order " +
				"-N|--table-columns -l|--table-columns-limit -E|--table-noextreme -H|--table-hide -R|--table-right " +
				"-T|--table-truncate -W|--table-wrap", Value: Text},
		},
	},
	{Names: "col", Nature: effect.ReadOnly, Options: []Option{{Names: "-b -f -h -p -x"}, {Names: "-l", Value: Text}}},
	{
		Names: "base64 base32 basenc gbase64", Nature: effect.ReadOnly, Traits: PlainOnly, Operands: []Role{Reads, Refused},
		Refine: refineBase64,
		Options: []Option{
			{Names: "-d|-D|--decode --base64 --base64url --base32 --base32hex --base16 " +
				"--base2msbf --base2lsbf --z85"},
			{Names: "-i|--ignore-garbage", Traits: MayTakeValue},
			{Names: "-w|--wrap -b|--break", Value: Text},
			{Names: "--input", Value: ReadsOne},
			{Names: "-o|--output", Value: Writes, Traits: Changes},
		},
	},
	{
		Names:  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum shasum cksum sum",
		Nature: effect.ReadOnly, Traits: PlainOnly, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-b|--binary -t|--text --tag --untagged -z|--zero --ignore-missing -q|--quiet -s|--status " +
				"--strict -w|--warn -r -U|--UNIVERSAL --base64 --raw"},
			{Names: "-a|--algorithm -l|--length", Value: Text},
			// The files that are checked are named in the list, out of sight.
			{Names: "-c|--check", Traits: Acts},
		},
	},
	{
		Names: "md5 sha1 sha256 sha512", Nature: effect.ReadOnly, Traits: PlainOnly | MayStopEarly, Operands: []Role{Reads},
		Options: []Option{{Names: "-p -q -r"}, {Names: "-s", Value: Text}},
	},
	{
		Names: "iconv", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads}, Refine: refineIconv,
		Options: []Option{
			{Names: "-c -l|--list -s|--silent --verbose"},
			{Names: "-f|--from-code -t|--to-code", Value: Text},
			{Names: "-o|--output", Value: Writes, Traits: Changes},
		},
	},
	{
		Names: "split gsplit", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Reads, Writes, Refused},
		Refine: refinePieces,
		Options: []Option{
			{Names: "-d -x -e|--elide-empty-files -u|--unbuffered --verbose"},
			{Names: "--numeric-suffixes --hex-suffixes", Value: Text, Traits: Attached},
			{Names: "-# -a|--suffix-length --additional-suffix -b|--bytes -C|--line-bytes -l|--lines -n|--number " +
				"-t|--separator -p", Value: Text},
			{Names: "--filter", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "csplit gcsplit", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Reads, Text}, Refine: refinePieces,
		Options: []Option{
			{Names: "-k|--keep-files --suppress-matched -s|--quiet|--silent -z|--elide-empty-files"},
			{Names: "-b|--suffix-format -n|--digits", Value: Text},
			{Names: "-f|--prefix", Value: Writes},
		},
	},
}

// refineWc knows the output only for the standard input, since wc also prints the names of files.
func refineWc(call *Call) {
	switch {
	case len(call.Operands) > 0:
		call.Prints = 0
	case len(call.Flags) == 1 && call.Prints == Tokens:
		call.Prints = Token
	}
}

// dashIsFile is for a program that writes a file named "-".
func dashIsFile(call *Call) {
	for _, use := range call.UsesOf(Writes) {
		if use.Word.Text == "-" {
			use.Word.Text = "./-"
		}
	}
}

func scanUniq(call *Call, args []effect.Word) {
	call.scan(args)
	if len(call.Operands) == 1 && args[len(args)-1].Text != call.Operands[0].Text {
		call.distrust("BSD uniq takes an option after the input for the file to write")
	}
}

// refineOutputOperand is for a filter whose second operand is its output.
func refineOutputOperand(call *Call) {
	if len(call.Operands) > 1 && call.Operands[1].Text != "-" {
		call.Nature, call.Prints = effect.Mutates, 0
	}
}

// refineBase64 covers macOS, where -i takes the input file and so may have it joined.
func refineBase64(call *Call) {
	for i, flag := range call.Flags[:max(len(call.Flags)-1, 0)] {
		if flag.Is("-i") && !call.Flags[i+1].Is("-d") && len(call.Operands) == 0 {
			call.distrust("option -i takes a file on macOS")
		}
	}
}

// refinePieces turns the prefix of split or csplit into the names of the pieces.
func refinePieces(call *Call) {
	for _, use := range call.UsesOf(Writes) {
		use.Word.Text += effect.SafeToken
	}
	if !call.HasUse(Writes) {
		call.addUse(Use{Role: Writes, Word: effect.Word{Text: "x" + effect.SafeToken}})
	}
}

// refineIconv covers an encoding with a slash in it, which is first tried as the path of a character map.
func refineIconv(call *Call) {
	for _, encoding := range slices.Concat(call.values("--from-code"), call.values("--to-code")) {
		if strings.Contains(encoding.Text, "/") || !encoding.Known() {
			call.addUse(Use{Role: ReadsOne, Word: encoding})
		}
	}
}
