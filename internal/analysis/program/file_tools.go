package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// fileTools stay opaque. The table only knows which files they open, so that rules about paths reach them.
var fileTools = []Spec{
	{
		Names: "ptx", Traits: Abbreviates, Operands: mentionedOperands, Refine: refinePtx,
		Options: []Option{
			{Names: "-A|--auto-reference -G|--traditional -O -R|--right-side-refs -T -f|--ignore-case -r|--references"},
			{Names: "-F|--flag-truncation -M|--macro-name -S|--sentence-regexp -W|--word-regexp -g|--gap-size -w|--width --format", Value: Text},
			{Names: "-b|--break-file -i|--ignore-file -o|--only-file", Value: Mentions},
		},
	},
	{
		Names: "look", Operands: []Role{Text, Mentions},
		Options: []Option{{Names: "-a|--alternative -d|--alphanum -f|--ignore-case"}, {Names: "-t|--terminate", Value: Text}},
	},
	{
		Names: "m4 gm4", Traits: Abbreviates, Operands: mentionedOperands,
		Options: []Option{
			{Names: "-D|--define -U|--undefine -I|--include -L|--nesting-limit -t|--trace -H|--hashsize -l|--arglength -W|--word-regexp", Value: Text},
			{Names: "-d|--debug", Value: Text, Traits: Attached},
			{Names: "--debugfile", Value: Touches, Traits: Attached},
			{Names: "-R|--reload-state", Value: Mentions},
			{Names: "-F|--freeze-state -o|--error-output", Value: Touches},
		},
	},
	{Names: "glow most ccat pv pygmentize wdiff delta difft zdiff zcmp csvlook shellcheck", Operands: mentionedOperands},
	{Names: "uuencode", Operands: []Role{Mentions, Text}},
	{Names: "ugrep ug", Traits: SkipsHidden, Options: otherGrepOptions, Operands: []Role{Pattern, Mentions}, Default: "."},
	{Names: "pcregrep pcre2grep", Options: otherGrepOptions, Operands: []Role{Pattern, Mentions}},
	{Names: "ar", Operands: []Role{Text, Mentions}},
	{Names: "socat", Operands: textOperands, Refine: refineSocat, Socket: &Socket{}},
	{Names: "history", Options: []Option{{Names: "-r -n", Value: Mentions}, {Names: "-w -a", Value: Touches}}, Operands: textOperands},
	{
		Names: "gio", Operands: textOperands,
		Sub: []Spec{
			{Names: "cat", Operands: mentionedOperands},
			{Names: "copy", Nature: effect.Mutates, Operands: mentionedOperands, Last: Touches},
			{Names: "move save", Nature: effect.Mutates, Operands: touchedOperands},
			{Names: "remove", Nature: effect.Mutates, Operands: []Role{Deletes}},
			{Names: "trash", Nature: effect.Mutates, Traits: Recursive, Operands: []Role{Deletes}},
		},
	},
	{Names: "xmllint", Traits: SingleDash, Options: []Option{{Names: "-xpath", Value: Text}, {Names: "-o|-output", Value: Touches}}, Operands: mentionedOperands},
	{Names: "pandoc", Options: []Option{{Names: "-f|--from -t|--to", Value: Text}, {Names: "-o|--output", Value: Touches}}, Operands: mentionedOperands},
	{Names: "logger", Options: []Option{{Names: "-f|--file", Value: Mentions}}, Operands: textOperands},
	{Names: "srm", Nature: effect.Mutates, Options: []Option{{Names: "-r|-R|--recursive", Traits: Recursive}}, Operands: []Role{Deletes}},
	{Names: "tsc", Traits: SingleDash, Version: "-v", Options: []Option{{Names: "-outDir -outFile", Value: Touches}}, Operands: textOperands, Outputs: []Outputs{typeScriptOutputs}},
	{Names: "pg_dump", Outside: usesDaemon, Version: "-V", Options: []Option{{Names: "-d -h -p -U -F -n -t", Value: Text}, {Names: "-f|--file", Value: Touches}}, Operands: textOperands},
	{
		Names: "psql", Outside: usesPostgres, Version: "-V", Operands: textOperands, Refine: refinePsql,
		Options: []Option{
			{Names: "-c|--command -d|--dbname -h|--host -p|--port -U|--username -v|--set -F -P", Value: Text},
			{Names: "-f|--file", Value: Mentions},
			{Names: "-o|--output -L|--log-file", Value: Touches},
		},
	},
	{
		Names: "rename rename.ul prename file-rename perl-rename", Nature: effect.Mutates, Operands: []Role{Pattern, Touches}, Refine: refineRename,
		Options: []Option{
			{Names: "-v|--verbose -f|--force -a|--all -l|--last -o|--no-overwrite -i|--interactive -s|--symlink -d|--filename -0|--null -n|--no-act|--nono|--dry-run"},
			{Names: "-e -E", Value: Text, Traits: GivesPattern},
		},
	},
}

var otherGrepOptions = []Option{
	{Names: "-r|--recursive -R|--dereference-recursive", Traits: Recursive},
	{Names: "-.|--hidden", Traits: ShowsHidden},
	{Names: "-A -B -C -m", Value: Text},
	{Names: "-g --include --exclude --exclude-dir", Value: Text, Traits: Narrows},
	{Names: "-e|--regexp", Value: Text, Traits: GivesPattern},
	{Names: "-f|--file", Value: Mentions, Traits: GivesPattern},
}

// socatAddresses gives the role of what follows the keyword of an address.
var socatAddresses = [...]struct {
	keywords string
	role     Role
}{{"file open gopen", Mentions}, {"create creat", Touches}, {"exec system shell", ShellCode}}

func refineSocat(call *Call) {
	for _, operand := range call.Operands {
		keyword, rest, _ := strings.Cut(operand.Text, ":")
		target, _, _ := strings.Cut(rest, ",")
		for _, address := range socatAddresses {
			if effect.InList(address.keywords, strings.ToLower(keyword)) {
				call.addUse(Use{Role: address.role, Word: effect.Word{Text: target}})
			}
		}
	}
}

func refinePsql(call *Call) {
	for _, command := range call.values("--command") {
		if code, found := strings.CutPrefix(command.Text, `\!`); found {
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: code}})
		}
	}
}

func refinePtx(call *Call) {
	if call.Has("--traditional") && len(call.Operands) == 2 {
		call.Uses[len(call.Uses)-1].Role = Touches
	}
}

// refineRename covers both programs of the name. Perl's takes an expression, and util-linux's a text and its replacement.
func refineRename(call *Call) {
	if call.Has("--no-act") && call.Unproven == "" {
		call.Nature = effect.Opaque
		call.dropUses(Touches)
		return
	}
	if len(call.Operands) < 3 || call.Traits.Has(GivesPattern) {
		return
	}
	from, to, files := call.Operands[0].Text, call.Operands[1].Text, call.OperandsFrom(2)
	holdsText := func(file effect.Word) bool { return strings.Contains(file.Text, from) }
	if !slices.ContainsFunc(files, holdsText) {
		return
	}
	call.Uses = call.Uses[1:] // the replacement names no file
	for _, file := range files {
		if holdsText(file) {
			call.addUse(Use{Role: Touches, Word: fileWord(strings.Replace(file.Text, from, to, 1))})
		}
	}
}
