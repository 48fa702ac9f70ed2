package program

import (
	"github.com/wicket/wicket/internal/base/effect"
)

// comparePrograms find and apply the differences between files.
var comparePrograms = []Spec{
	{
		Names: "diff gdiff colordiff", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads},
		Version: "-v", Skip: "-x %s", Refine: refineDiff,
		Options: []Option{
			{Names: "--normal -q|--brief -s|--report-identical-files -c -u -e|--ed -n|--rcs -y|--side-by-side " +
				"--left-column --suppress-common-lines -p|--show-c-function -t|--expand-tabs -T|--initial-tab " +
				"--suppress-blank-empty -r|--recursive --no-dereference -N|--new-file -P|--unidirectional-new-file " +
				"-i|--ignore-case -E|--ignore-tab-expansion -Z|--ignore-trailing-space -b|--ignore-space-change " +
				"-w|--ignore-all-space -B|--ignore-blank-lines -a|--text --strip-trailing-cr -d|--minimal " +
				"--speed-large-files -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"},
			{Names: "--context --unified --color", Value: Text, Traits: Attached},
			{Names: "-C -U -W|--width -F|--show-function-line -L|--label --tabsize -I|--ignore-matching-lines " +
				"-D|--ifdef --horizon-lines --palette --line-format --old-line-format --new-line-format " +
				"--unchanged-line-format --old-group-format --new-group-format --changed-group-format " +
				"--unchanged-group-format -x|--exclude -S|--starting-file", Value: Text},
			{Names: "-X|--exclude-from", Value: ReadsOne},
			{Names: "--from-file --to-file", Value: Reads},
		},
	},
	{
		Names: "cmp", Nature: effect.ReadOnly, Traits: MayStopEarly, Operands: []Role{Reads, Reads, Text}, Version: "-v",
		Options: []Option{
			{Names: "-b|--print-bytes -l|--verbose -s|--quiet|--silent -x -z"},
			{Names: "-i|--ignore-initial -n|--bytes", Value: Text},
		},
	},
	{
		Names: "diff3", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads},
		Options: []Option{
			{Names: "-A|--show-all -e|--ed -E|--show-overlap -3|--easy-only -x|--overlap-only -X -i -m|--merge " +
				"-a|--text --strip-trailing-cr -T|--initial-tab"},
			{Names: "-L|--label", Value: Text},
			{Names: "--diff-program", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "sdiff", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Reads}, Refine: refineDiff,
		Options: []Option{
			{Names: "-i|--ignore-case -E|--ignore-tab-expansion -Z|--ignore-trailing-space -b|--ignore-space-change " +
				"-W|--ignore-all-space -B|--ignore-blank-lines --strip-trailing-cr -a|--text -l|--left-column " +
				"-s|--suppress-common-lines -t|--expand-tabs -d|--minimal -H|--speed-large-files"},
			{Names: "-I|--ignore-matching-lines -w|--width --tabsize", Value: Text},
			{Names: "-o|--output", Value: Writes, Traits: Changes},
			{Names: "--diff-program", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "patch gpatch", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Edits, ReadsOne, Refused},
		Version: "-v", Refine: refinePatch, Named: patchedFiles,
		Options: []Option{
			{Names: "-b|--backup -c|--context -e|--ed -E|--remove-empty-files -f|--force -l|--ignore-whitespace " +
				"-n|--normal -N|--forward -R|--reverse -s|--quiet|--silent -t|--batch -u|--unified --binary " +
				"--verbose --merge --no-backup-if-mismatch --dry-run|-C|--check"},
			{Names: "-p|--strip -F|--fuzz -D|--ifdef -V|--version-control -B|--prefix -z|--suffix", Value: Text},
			{Names: "-i|--input", Value: ReadsOne},
			{Names: "-o|--output -r|--reject-file", Value: Writes},
			{Names: "-d|--directory", Value: Dir},
		},
	},
	{Names: "apply_patch applypatch", Nature: effect.Mutates, Operands: textOperands, Refine: refineApplyPatch, Named: appliedFiles},
}

// refineDiff covers a folder as an operand, whose files diff reads even without -r.
func refineDiff(call *Call) {
	tree := &effect.Tree{FollowLinks: !call.Has("--no-dereference"), Skip: call.Spec.Skip}
	if !call.Has("-r") {
		tree.MaxDepth = 1
	}
	for _, pattern := range call.values("-x") {
		exclude(tree, &tree.Exclude, pattern.Text)
	}
	tree.ExcludeDir = tree.Exclude
	for _, use := range call.UsesOf(Reads) {
		if use.Word.Text != "-" {
			use.Tree = tree
		}
	}
}

func refinePatch(call *Call) {
	switch {
	case call.Has("--dry-run"):
		call.Nature = effect.Opaque
		if file := call.firstUse(Edits); file != nil {
			file.Role = ReadsOne
		}
	case len(call.Operands) == 0:
		call.addUse(Use{Role: Unpacks, Word: effect.Word{Text: "."}})
		call.moveDirsFirst()
		if !call.Has("--output") {
			call.addManifests(call.values("--input"))
		}
	}
}
