package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

var tarPrograms = []Spec{
	{
		Names: "tar gtar bsdtar", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Text},
		Skip: "--exclude=%s", Scan: scanTar, Refine: refineTar, Named: listedFiles,
		Options: []Option{
			{Names: "-c|--create -r|--append -u|--update -A|--catenate|--concatenate --delete -x|--extract|--get " +
				"-t|--list -d|--diff|--compare -O|--to-stdout -v|--verbose -z|--gzip|--gunzip -j|--bzip2 -J|--xz " +
				"--zstd --lzma -Z|--compress -a|--auto-compress -p|--preserve-permissions|--same-permissions " +
				"-k|--keep-old-files -m|--touch -o|--no-same-owner --no-same-permissions --numeric-owner " +
				"--overwrite --wildcards --full-time --totals --no-xattrs --no-mac-metadata --force-local " +
				"-P|--absolute-names -h|--dereference --no-recursion --remove-files --null --exclude-vcs " +
				"--ignore-failed-read -S|--sparse"},
			{Names: "-f|--file -C|--directory|--cd --exclude --strip-components -b|--blocking-factor --format " +
				"--owner --group --mode --mtime --sort --transform|--xform --warning -N|--newer -K -V|--label", Value: Text},
			{Names: "--checkpoint", Value: Text, Traits: Attached},
			{Names: "-X|--exclude-from", Value: ReadsOne},
			{Names: "-T|--files-from", Value: ReadsOne, Traits: Acts},
			{Names: "--add-file", Value: Reads, Traits: Acts},
			{Names: "-g|--listed-incremental --index-file --volno-file", Value: Writes, Traits: Changes},
			{Names: "-I|--use-compress-program --to-command -F|--info-script|--new-volume-script --rsh-command " +
				"--rmt-command", Value: ShellCode, Traits: Acts},
			{Names: "--checkpoint-action", Value: Text, Traits: Acts},
		},
	},
}

// scanTar rewrites the old style, tar cfC a b, where each letter takes the next free argument.
func scanTar(call *Call, args []effect.Word) {
	if len(args) == 0 || !consistsOf(args[0].Text, letters) {
		if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
			call.distrust("the first argument is not understood")
		}
		call.scan(args)
		return
	}
	var rewritten []effect.Word
	rest := args[1:]
	for _, letter := range args[0].Text {
		name := "-" + string(letter)
		rewritten = append(rewritten, effect.Word{Text: name})
		if option, _ := call.find(name); option != nil && option.Value != 0 && len(rest) > 0 {
			rewritten, rest = append(rewritten, rest[0]), rest[1:]
		}
	}
	call.scan(append(rewritten, rest...))
}

func refineTar(call *Call) {
	packs := call.Has("-c", "-r", "-u", "-A")
	archiveRole := ReadsOne
	switch {
	case packs:
		archiveRole = Writes
		call.addPacked()
		if lists := call.values("--files-from"); len(lists) > 0 {
			call.addManifests(lists)
		}
	case call.Has("--delete"):
		archiveRole = Edits
	case call.Has("-x") && !call.Has("-O"):
		call.addUnpacked()
	case call.Has("-t", "-x") && !call.Has("-d") && !call.Traits.Has(Changes):
		call.Nature = effect.ReadOnly
	}
	for _, archive := range call.values("-f") {
		if isRemote(archive.Text) && !call.Has("--force-local") || !archive.Known() && archive.Tree == nil {
			call.distrust("the archive may be on another host")
		}
		call.addUse(Use{Role: archiveRole, Word: archive})
	}
	for _, action := range call.values("--checkpoint-action") {
		if code, found := strings.CutPrefix(action.Text, "exec="); found {
			call.addUse(Use{Role: ShellCode, Word: effect.Word{Text: code}})
		}
	}
	if call.Unproven != "" {
		call.distrust(call.Unproven)
	}
}

// tarFolder returns where the -C options ahead of an operand lead.
func (c *Call) tarFolder(operand int) string {
	folder := "."
	for _, flag := range c.Flags {
		if flag.operandsBefore <= operand && flag.HasValue && flag.Is("-C") {
			folder = beneath(folder, flag.Value.Text)
		}
	}
	return folder
}

// beneath joins without cleaning, since ".." after a link does not cancel it.
func beneath(folder, name string) string {
	if folder == "." || strings.HasPrefix(name, "/") {
		return name
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

func (c *Call) addPacked() {
	tree := &effect.Tree{FollowLinks: c.Has("-h"), Loose: c.Has("-X", "--no-recursion"), Skip: c.Spec.Skip}
	var excludes []string
	for _, flag := range c.Flags {
		// An exclude only applies to the operands after it, and an unknown option may change how it matches.
		if flag.Is("--exclude") && flag.operandsBefore == 0 && c.Unproven == "" {
			exclude(tree, &tree.Exclude, flag.Value.Text)
			excludes = append(excludes, flag.Value.Text)
		}
	}
	tree.ExcludeDir = slices.Clone(tree.Exclude)
	if c.Has("--exclude-vcs") {
		tree.ExcludeDir = append(tree.ExcludeDir, ".git")
	}
	role := Reads
	if c.Has("--remove-files") {
		role = Moves
	}
	for i, operand := range c.Operands {
		word := operand.Word
		if folder := c.tarFolder(i); folder != "." {
			word = effect.Word{Text: beneath(folder, word.Text), Many: word.Many}
		}
		c.addUse(Use{Role: role, Word: word, Tree: withoutPaths(tree, tarPaths(operand.Text, excludes), true)})
	}
}

// tarPaths reads the excludes that hold a slash. They match a member's name from its start or after any slash.
func tarPaths(root string, excludes []string) []string {
	var patterns []string
	for _, pattern := range excludes {
		switch {
		case !strings.Contains(pattern, "/"):
		case pattern[0] == '*':
			patterns = append(patterns, pattern)
		default:
			patterns = append(append(patterns, "*/"+pattern), belowRoot(root, pattern)...)
		}
	}
	return patterns
}

func (c *Call) addUnpacked() {
	c.addUse(Use{Role: Unpacks, Word: effect.Word{Text: c.tarFolder(len(c.Operands))}})
	if c.Has("-P") {
		c.addUse(Use{Role: Unpacks, Word: effect.Word{Text: effect.Hole}})
	}
	for i, member := range c.Operands {
		name := beneath(c.tarFolder(i), strings.TrimLeft(member.Text, "/"))
		c.addUse(Use{Role: Touches, Word: fileWord(name), Tree: &effect.Tree{Loose: true}})
	}
}
