package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// archivePrograms pack and compress files.
var archivePrograms = []Spec{
	{Names: "gzip pigz", Nature: effect.ReadOnly, Operands: []Role{Reads}, Options: compressorOptions, Refine: refineGzip},
	{Names: "bzip2", Nature: effect.ReadOnly, Operands: []Role{Reads}, Options: compressorOptions, Refine: refineBzip2},
	{Names: "xz", Nature: effect.ReadOnly, Operands: []Role{Reads}, Options: compressorOptions, Refine: refineXz},
	{Names: "zstd", Nature: effect.ReadOnly, Operands: []Role{Reads}, Options: compressorOptions, Refine: refineZstd},
	{
		Names: "gunzip unpigz bunzip2 unxz unzstd", Nature: effect.ReadOnly, Operands: []Role{Reads},
		Options: compressorOptions, Refine: refineDecompressor,
	},
	{
		Names: "zcat gzcat bzcat xzcat zstdcat", Nature: effect.ReadOnly, Operands: []Role{Reads}, Refine: refineZcat,
		Options: []Option{{Names: "-f|--force -q|--quiet"}},
	},
	{
		Names: "zip", Nature: effect.Mutates, Operands: []Role{Writes, Reads}, Skip: "-x '*%s'", Version: "-v -h",
		Scan: scanZip, Refine: refineZip, Named: listedFiles,
		Options: []Option{
			{Names: "-q|--quiet -v|--verbose -j|--junk-paths -u|--update -f|--freshen -g|--grow -d|--delete -D -X " +
				"-e|--encrypt -y|--symlinks -m|--move -T|--test -FS -@ -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"},
			{Names: "-r|--recurse-paths", Traits: Recursive},
			{Names: "-x|--exclude -i|--include -P|--password -n|--suffixes -Z", Value: Text},
			{Names: "-O|--output-file", Value: Writes},
			{Names: "-TT|--unzip-command", Value: ShellCode},
		},
		Passwords: &Passwords{Options: "-P"},
	},
	{
		Names: "unzip", Nature: effect.Mutates, Traits: PlainOnly | OptionsFirst, Operands: []Role{ReadsOne, Text},
		Scan: scanUnzip, Refine: refineUnzip,
		Options: []Option{
			{Names: "-l -t -p -c -v -z -Z", Traits: Queries},
			{Names: "-q -o -n -j -a -u -f -C -L -1"},
			{Names: "-d -P", Value: Text},
		},
		Passwords: &Passwords{Options: "-P"},
	},
	{
		Names: "zipinfo", Nature: effect.ReadOnly, Traits: PlainOnly | OptionsFirst, Operands: []Role{ReadsOne, Text},
		Scan: scanUnzip, Refine: findsZipArchive,
		Options: []Option{{Names: "-1 -2 -s -m -l -v -h -t -T -z"}},
	},
	{
		Names: "7z 7za 7zz 7zr", Traits: SharesOptions,
		Options: []Option{
			{Names: "-y -so -si -slt -ba -bd -sdel"},
			{Names: "-o -p -t -m -x -i -r -a -v", Value: Text, Traits: Attached},
		},
		Variants: []Spec{{Names: "7z 7za 7zz", Passwords: &Passwords{Options: "-p", IsAttached: true}}},
		Sub: []Spec{
			{Names: "a|u", Nature: effect.Mutates, Traits: Recursive, Operands: []Role{Writes, Reads}, Refine: refineZip},
			{Names: "x e", Nature: effect.Mutates, Operands: []Role{ReadsOne, Text}, Refine: refine7zExtract},
			{Names: "l|t", Operands: []Role{ReadsOne, Text}},
			{Names: "d|rn", Nature: effect.Mutates, Operands: []Role{Edits, Text}},
		},
	},
	{Names: "lz4 lzip lzma lzop brotli compress uncompress unlz4 unlzma lz4cat lzcat", Options: []Option{{Names: "-o|--output", Value: Touches}}, Operands: mentionedOperands},
	{
		Names: "cpio", Nature: effect.Mutates, Traits: Abbreviates, Operands: []Role{Text}, Refine: refineCpio, Named: listedFiles,
		Options: []Option{
			{Names: "-o|--create -i|--extract -p|--pass-through -t|--list -d|--make-directories " +
				"-m|--preserve-modification-time -u|--unconditional -v|--verbose -0|--null -f|--nonmatching --to-stdout --quiet " +
				"-a|--reset-access-time -A|--append -B -c -l|--link -L|--dereference --no-absolute-filenames"},
			{Names: "-H|--format -R|--owner -F|--file -C|--io-size --block-size -M|--message -W|--warning", Value: Text},
			{Names: "-I -E|--pattern-file", Value: ReadsOne},
			{Names: "-O", Value: Writes},
			{Names: "-D|--directory", Value: Dir},
			{Names: "--rsh-command", Value: ShellCode},
		},
	},
}

var compressorOptions = []Option{
	{Names: "-c|--stdout|--to-stdout -t|--test -l|--list -d|--decompress|--uncompress -k|--keep -f|--force " +
		"-q|--quiet -v|--verbose -n|--no-name --fast --best -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"},
	{Names: "-r|--recursive", Traits: Recursive},
	{Names: "-T|--threads", Value: Text, Traits: Attached},
	{Names: "-S|--suffix", Value: Text, Traits: Acts},
	{Names: "-o", Value: Writes, Traits: Changes},
	// In xz and zstd the last mode wins, so these can undo a -t.
	{Names: "-z|--compress --rm", Traits: Changes},
}

func refineGzip(call *Call)         { call.addCompressed(".gz") }
func refineBzip2(call *Call)        { call.addCompressed(".bz2") }
func refineXz(call *Call)           { call.addCompressed(".xz") }
func refineZstd(call *Call)         { call.addCompressed(".zst") }
func refineDecompressor(call *Call) { call.addCompressed("") }

func refineZcat(call *Call) {
	if effect.InList("zcat gzcat", call.name) {
		call.guessEndings(gzipEndings)
	}
}

const gzipEndings = ".gz .z -z .Z"

// guessEndings lists the files that a program tries when a name has none of the endings and is not found.
func (c *Call) guessEndings(endings string) {
	for _, use := range c.UsesOf(Reads, ReadsOne) {
		name := use.Word.Text
		hasEnding := slices.ContainsFunc(strings.Fields(endings), func(ending string) bool { return strings.HasSuffix(name, ending) })
		if name == "-" || !use.Word.Known() || hasEnding {
			continue
		}
		for ending := range strings.FieldsSeq(endings) {
			c.addUse(Use{Role: ReadsOne, Word: fileWord(name + ending), Doubt: "it is tried if " + effect.Display(name) + " is missing"})
		}
	}
}

// addCompressed covers the usual mode, in which each file is replaced. With no suffix, it is decompressed.
func (c *Call) addCompressed(suffix string) {
	if slices.ContainsFunc(c.values("-T"), func(w effect.Word) bool { return !isNumber(w.Text) && w.Text != effect.SafeToken }) {
		c.distrust("pigz reads what follows -T as more options")
	}
	onlyChecks := c.Has("-t", "-l") && !c.Has("-d") && !c.Traits.Has(Changes)
	if c.Has("-c") || onlyChecks {
		if effect.InList("gunzip unpigz", c.name) || suffix == ".gz" && (onlyChecks || c.Has("-d")) {
			c.guessEndings(gzipEndings)
		}
		return
	}
	for _, use := range c.UsesOf(Reads) {
		if use.Word.Text == "-" {
			continue
		}
		c.Nature = effect.Mutates
		name := use.Word.Text
		isZstd := suffix == ".zst" || strings.HasSuffix(name, ".zst")
		if c.Has("--rm") || !c.Has("-k") && !isZstd {
			c.addUse(Use{Role: Deletes, Word: use.Word, Tree: use.Tree})
		}
		switch {
		case c.Has("-o") || use.Tree != nil:
		case c.Has("-d") || suffix == "":
			c.addUse(Use{Role: Writes, Word: fileWord(strings.TrimSuffix(name, path.Ext(name)))})
		default:
			c.addUse(Use{Role: Writes, Word: fileWord(name + suffix)})
		}
	}
}

// scanZip gives each pattern of a list after -x or -i an option of its own.
func scanZip(call *Call, args []effect.Word) {
	var rewritten []effect.Word
	var list effect.Word
	for _, word := range args {
		switch {
		case effect.InList("-x --exclude -i --include", word.Text):
			list = word
		case list.Text != "" && !strings.HasPrefix(word.Text, "-") && word.Text != "@":
			rewritten = append(rewritten, list, word)
		default:
			rewritten, list = append(rewritten, word), effect.Word{}
		}
	}
	call.scan(rewritten)
}

func refineZip(call *Call) {
	if call.Has("-@") && call.Spec.Named != nil {
		call.addManifests(nil)
	}
	call.reachBeneath(Writes, nil)
	if call.Has("--move", "-sdel") {
		call.recastUses(Reads, Moves)
	}
	if call.Has("--delete") {
		call.dropUses(Reads) // they name members
	}
	at := slices.IndexFunc(call.Uses, func(u Use) bool { return u.Tree != nil })
	if at < 0 {
		return
	}
	tree := call.Uses[at].Tree // the operands share it
	tree.FollowLinks, tree.Loose = !call.Has("--symlinks"), call.Has("-x", "-i")
	for _, pattern := range call.values("--exclude") {
		// A pattern is matched against the whole path, so only one that begins with a star holds at any depth.
		if strings.HasPrefix(pattern.Text, "*") {
			exclude(tree, &tree.Exclude, pattern.Text)
		}
	}
	for i, use := range call.Uses {
		if use.Tree != nil && call.Unproven == "" {
			call.Uses[i].Tree = withoutPaths(tree, zipPaths(use.Word.Text, call.values("--exclude")), false)
		}
	}
}

// zipPaths reads excludes, which match the whole of a name without its "./".
func zipPaths(root string, excludes []effect.Word) []string {
	var patterns []string
	for _, pattern := range excludes {
		switch text := strings.TrimPrefix(pattern.Text, "./"); {
		case root == "." || root == "./":
			patterns = append(patterns, "/"+text)
		case strings.HasPrefix(text, "*"):
			patterns = append(patterns, text)
		default:
			patterns = append(patterns, belowRoot(strings.TrimPrefix(root, "./"), text)...)
		}
	}
	return patterns
}

// scanUnzip covers "-" and "--", which end nothing here: a spare dash turns the next option off, and so -l into extraction.
func scanUnzip(call *Call, args []effect.Word) {
	if hasAnyWord(args, "- --") {
		call.distrust("a dash turns the next option off")
	}
	call.scan(args)
}

// findsZipArchive covers the name of the archive, which may be a pattern or lack its ending.
func findsZipArchive(call *Call) {
	if archive := call.firstUse(ReadsOne); archive != nil && archive.Word.Known() && strings.ContainsAny(archive.Word.Text, "*?[") {
		call.distrust("the name of the archive is a pattern")
	} else if call.Traits.Has(Queries) || call.Nature == effect.ReadOnly {
		call.guessEndings(".zip .ZIP")
	}
}

func refineUnzip(call *Call) {
	findsZipArchive(call)
	if len(call.values("-P")) > 1 {
		call.distrust("a second -P takes no value")
	}
	if call.Traits.Has(Queries) {
		if call.Unproven != "" {
			call.addUse(Use{Role: Unpacks, Word: effect.Word{Text: "."}, Doubt: call.Unproven})
		}
		return
	}
	folder := call.lastValue("-d", ".")
	// -d and -x are the options that may also follow the archive.
	var members []effect.Word
	excludes := false
	for i := 1; i < len(call.Operands); i++ {
		operand := call.Operands[i].Word
		switch joined, isFolder := strings.CutPrefix(operand.Text, "-d"); {
		case isFolder && joined != "":
			folder, excludes = effect.Word{Text: joined}, false
		case isFolder && i+1 < len(call.Operands):
			i++
			folder, excludes = call.Operands[i].Word, false
		case operand.Text == "-x":
			excludes = true
		case !excludes:
			members = append(members, operand)
		}
	}
	call.addUse(Use{Role: Unpacks, Word: folder})
	call.addMembers(folder.Text, members, call.Has("-j"))
}

// addMembers lists the files that are asked of an archive by name or pattern. flattens drops their folders.
func (c *Call) addMembers(folder string, members []effect.Word, flattens bool) {
	for _, member := range members {
		name := strings.TrimLeft(member.Text, "/")
		if flattens {
			name = path.Base(name)
		}
		if wildcard := strings.IndexAny(name, "*?["); wildcard >= 0 {
			name = name[:wildcard] + effect.Hole
		}
		c.addUse(Use{Role: Touches, Word: fileWord(beneath(folder, name))})
	}
}

func refine7zExtract(call *Call) {
	if !call.Has("-so") {
		folder := call.lastValue("-o", ".")
		call.addUse(Use{Role: Unpacks, Word: folder})
		call.addMembers(folder.Text, call.OperandsFrom(1), slices.Contains(call.Path, "e"))
	}
}

func refineCpio(call *Call) {
	if call.Has("-o", "-p") {
		call.addManifests(nil)
	}
	role := ReadsOne
	switch {
	case call.Has("-o"):
		role = Writes
	case call.Has("-p") && len(call.Operands) > 0:
		call.addUse(Use{Role: Unpacks, Word: call.Operands[0].Word})
	case !call.Has("-t", "--to-stdout"):
		call.addUse(Use{Role: Unpacks, Word: effect.Word{Text: "."}})
		if !call.Has("--nonmatching") {
			call.addMembers(".", call.OperandsFrom(0), false)
		}
	}
	for _, archive := range call.values("-F") {
		call.addUse(Use{Role: role, Word: archive})
	}
}
