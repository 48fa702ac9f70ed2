package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// searchPrograms search the content of files.
var searchPrograms = []Spec{
	{
		Names: "grep egrep fgrep ggrep", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Pattern, Reads},
		Default: ".", Skip: "--exclude=%s", SkipDir: "--exclude-dir=%s", Version: "-V", Options: grepOptions, Refine: refineGrep,
	},
	{
		// These are shell scripts, and each has its own idea of which options take the next word.
		Names: "zgrep zegrep zfgrep bzgrep xzgrep zstdgrep", Nature: effect.ReadOnly, Traits: PlainOnly, Operands: []Role{Pattern, Reads},
		Refine: refineCompressedGrep,
		Options: []Option{
			{Names: "-E -F -G -P -i -w -x -s -v -b -n -H -h -o -q -a -c -l -L"},
			{Names: "-A -B -C -m --color", Value: Text, Traits: Attached},
			{Names: "-e|--regexp", Value: Text, Traits: GivesPattern | Acts},
			{Names: "-f|--file", Value: ReadsOne, Traits: GivesPattern | Acts},
			{Names: "-r|-R|--recursive|--dereference-recursive", Traits: Recursive | Acts},
		},
	},
	{
		Names: "rg", Nature: effect.ReadOnly, Traits: Recursive | SkipsHidden | SkipsIgnored,
		Operands: []Role{Pattern, Reads}, Default: ".", Skip: "-g '!%s'", Version: "-V -h --type-list --pcre2-version",
		Refine: refineRipgrep,
		Options: []Option{
			{Names: "-a|--text --binary --no-binary -b|--byte-offset -s|--case-sensitive -i|--ignore-case " +
				"-S|--smart-case --column --no-column --crlf --no-crlf -F|--fixed-strings --no-fixed-strings " +
				"--heading --no-heading --include-zero -v|--invert-match --line-buffered --block-buffered " +
				"-n|--line-number -N|--no-line-number -x|--line-regexp -w|--word-regexp --max-columns-preview " +
				"--mmap --no-mmap -U|--multiline --no-multiline --multiline-dotall --no-config -I|--no-filename " +
				"-H|--with-filename --no-messages --messages --no-ignore-messages --no-require-git --no-unicode " +
				"--no-pcre2-unicode -0|--null --null-data --one-file-system -o|--only-matching " +
				"--passthru|--passthrough -P|--pcre2 --no-pcre2 --auto-hybrid-regex -q|--quiet --trim --vimgrep " +
				"--stop-on-nonmatch --no-context-separator --no-hidden --no-follow --no-pre --sort-files --debug " +
				"--glob-case-insensitive -z|--search-zip -u|--unrestricted"},
			{Names: "-c|--count --count-matches --json --stats -p|--pretty", Traits: Rewrites},
			{Names: "-l|--files-with-matches --files-without-match", Traits: PrintsNames},
			{Names: "--files", Traits: PrintsNames | NamesOnly | GivesPattern},
			{Names: "-.|--hidden", Traits: ShowsHidden},
			{Names: "--no-ignore --no-ignore-dot --no-ignore-exclude --no-ignore-files --no-ignore-global " +
				"--no-ignore-parent --no-ignore-vcs", Traits: ShowsIgnored},
			{Names: "-L|--follow", Traits: FollowsLinks},
			{Names: "-A|--after-context -B|--before-context -C|--context --color --colors --context-separator " +
				"--dfa-size-limit --regex-size-limit -E|--encoding --engine --field-context-separator " +
				"--field-match-separator -M|--max-columns -m|--max-count -r|--replace --sort --sortr -j|--threads " +
				"--pre-glob -t|--type --type-add --type-clear --iglob", Value: Text},
			{Names: "-T|--type-not --max-filesize", Value: Text, Traits: Narrows},
			{Names: "--path-separator", Value: Text, Traits: Rewrites},
			{Names: "-e|--regexp", Value: Text, Traits: GivesPattern},
			{Names: "-f|--file", Value: ReadsOne, Traits: GivesPattern},
			{Names: "-g|--glob", Value: Glob},
			{Names: "-d|--max-depth|--maxdepth", Value: Depth},
			// An ignore file can also bring names back.
			{Names: "--ignore-file", Value: ReadsOne, Traits: Narrows | ShowsHidden | ShowsIgnored},
			{Names: "--pre --hostname-bin", Value: ShellCode, Traits: Acts},
		},
	},
	{
		Names: "ag", Nature: effect.ReadOnly, Traits: Recursive | SkipsHidden | SkipsIgnored | Abbreviates,
		Operands: []Role{Pattern, Reads}, Default: ".", Skip: "--ignore %s", Refine: refineAg,
		Options: []Option{
			{Names: "-i|--ignore-case -s|--case-sensitive -S|--smart-case -w|--word-regexp -v|--invert-match " +
				"-Q|-F|--literal|--fixed-strings -o|--only-matching -r|-R|--recurse --numbers --nonumbers " +
				"--column --nocolor --color --nogroup --group --noheading -H|--heading --nofilename --filename " +
				"--nobreak --silent --vimgrep -0|--null|--print0"},
			{Names: "-c|--count --stats", Traits: Rewrites},
			{Names: "-l|--files-with-matches -L|--files-without-matches", Traits: PrintsNames},
			{Names: "--hidden", Traits: ShowsHidden},
			{Names: "-a|--all-types -t|--all-text -U|--skip-vcs-ignores", Traits: ShowsIgnored},
			{Names: "-u|--unrestricted", Traits: ShowsHidden | ShowsIgnored},
			{Names: "-f|--follow", Traits: FollowsLinks},
			{Names: "-n|--norecurse --python --js --ts --go --rust --java --ruby --php --cc --cpp", Traits: Narrows},
			{Names: "-A|--after -B|--before -C|--context -m|--max-count -W|--width", Value: Text},
			{Names: "-G|--file-search-regex --ignore --ignore-dir --depth", Value: Text, Traits: Narrows},
			{Names: "-g", Value: Text, Traits: Narrows | GivesPattern | PrintsNames},
			{Names: "--pager", Value: ShellCode, Traits: Acts},
		},
	},
	{
		// ack takes options from an .ackrc in the project, so it is never proven.
		Names: "ack ack-grep", Traits: Recursive, Operands: []Role{Pattern, Mentions}, Default: ".",
		Options: []Option{
			{Names: "-A|--after-context -B|--before-context -m|--max-count", Value: Text},
			{Names: "-t|--type --ignore-dir --ignore-file", Value: Text, Traits: Narrows},
			{Names: "--match", Value: Text, Traits: GivesPattern},
			{Names: "--pager", Value: ShellCode},
		},
	},
}

var grepOptions = []Option{
	{Names: "-E|--extended-regexp -F|--fixed-strings -G|--basic-regexp -P|--perl-regexp -i|--ignore-case -y " +
		"--no-ignore-case -w|--word-regexp -x|--line-regexp -z|--null-data -s|--no-messages -v|--invert-match " +
		"-b|--byte-offset -n|--line-number --line-buffered -H|--with-filename -h|--no-filename " +
		"-o|--only-matching -q|--quiet|--silent -a|--text -I -T|--initial-tab -Z|--null --no-group-separator " +
		"-U|--binary"},
	{Names: "-c|--count", Traits: Rewrites},
	{Names: "-l|--files-with-matches -L|--files-without-match", Traits: PrintsNames},
	{Names: "-r|--recursive", Traits: Recursive},
	{Names: "-R|--dereference-recursive", Traits: FollowsLinks, Means: "-R -r"},
	{Names: "-S", Traits: FollowsLinks},
	{Names: "--color|--colour --group-separator", Value: Text, Traits: Attached},
	{Names: "-# -A|--after-context -B|--before-context -C -m|--max-count --binary-files -D|--devices " +
		"--context", Value: Text},
	{Names: "--label", Value: Text, Traits: Rewrites},
	{Names: "-d|--directories", Value: Text, Traits: Recursive | Narrows},
	{Names: "-e|--regexp", Value: Text, Traits: GivesPattern},
	{Names: "-f|--file", Value: ReadsOne, Traits: GivesPattern},
	{Names: "--include", Value: Include},
	{Names: "--exclude", Value: Exclude},
	{Names: "--exclude-dir", Value: ExcludeDir},
	{Names: "--exclude-from", Value: ReadsOne, Traits: Narrows},
}

// grepSelectors are the options that choose lines and leave them as they are.
const grepSelectors = "-E -F -G -P -i -w -x -z -s -v -a -e -f -m --line-buffered"

func refineGrep(call *Call) {
	refineListing(call)
	if slices.ContainsFunc(call.Flags, func(f Flag) bool { return f.detached && f.Is("--context") }) {
		call.distrust("BSD grep takes the word after --context for the pattern")
	}
	if slices.ContainsFunc(call.Flags, func(f Flag) bool { return !f.HasValue && f.Is("--group-separator") }) {
		call.distrust("GNU grep takes the word after --group-separator for its value, and ugrep does not")
	}
	rewrites := slices.ContainsFunc(call.Flags, func(f Flag) bool {
		name, _, _ := strings.Cut(f.Names, "|")
		return !effect.InList(grepSelectors, name)
	})
	if !rewrites && call.Unproven == "" && !call.readsFile() {
		call.Prints = SomeLines
	}
}

func refineCompressedGrep(call *Call) {
	// The scripts split a value at its blanks.
	if slices.ContainsFunc(call.Flags, func(f Flag) bool {
		return f.HasValue && !isNumber(f.Value.Text) && !effect.InList("always never auto", f.Value.Text)
	}) {
		call.distrust("the value of an option could become more options")
	}
	switch call.name[0] {
	case 'b':
		call.guessEndings(".bz2")
	case 'z':
		call.guessEndings(gzipEndings)
	}
}

// LineTest returns, in Go's syntax, the expression by which grep chooses among the lines of its input,
// and whether it keeps those that do not match. It reports false for all but the simplest calls.
func (c *Call) LineTest() (expression string, inverted, ok bool) {
	if c.Prints != SomeLines || !effect.InList(c.Program.Names, "grep") || c.name == "fgrep" {
		return "", false, false
	}
	if slices.ContainsFunc(c.Flags, func(f Flag) bool { return !f.Is("-v", "-E", "-i", "-e") }) {
		return "", false, false
	}
	patterns := append(c.values("-e"), c.OperandsFrom(0)...)
	all := effect.Join(patterns, " ")
	if len(patterns) == 0 || len(c.Operands) > 0 && len(patterns) > 1 || !effect.Known(all) {
		return "", false, false
	}
	// Go's syntax and grep's differ in these.
	differing := "\\{}[\n+?()|"
	if c.Has("-E") {
		differing = "\\{}[\n"
	}
	if strings.ContainsAny(strings.ReplaceAll(all, `\.`, ""), differing) || strings.Contains(all, "(?") {
		return "", false, false
	}
	expression = effect.Join(patterns, "|")
	if c.Has("-i") {
		expression = "(?i)" + expression
	}
	return expression, c.Has("-v"), true
}

func refineAg(call *Call) {
	refineListing(call)
	for _, count := range call.values("-A", "-B", "-C") {
		if !isNumber(count.Text) {
			call.distrust("ag takes a count of lines that is no number for the pattern")
		}
	}
}

// refineListing keeps the promise of a Listing: there is one path, and it has a tree.
func refineListing(call *Call) {
	if call.Prints == Listing && (len(call.Uses) != 1 || call.Uses[0].Tree == nil) {
		call.Prints = 0
	}
}

// ripgrepTypes has, for each common value of --type, patterns that cover what any version of rg means by it.
var ripgrepTypes = []struct{ names, patterns string }{
	{"c cpp", "*.[ChH]* *.c* *.inl *.ipp *.tpp"},
	{"cs csharp", "*.cs"},
	{"css", "*.css *.scss"},
	{"dart", "*.dart"},
	{"go", "*.go"},
	{"html", "*.ejs *.htm *.html"},
	{"java", "*.java *.jsp *.jspx *.properties"},
	{"js", "*.js *.jsx *.cjs *.mjs *.vue"},
	{"json", "*.json *.sarif composer.lock"},
	{"kotlin", "*.kt *.kts"},
	{"lua", "*.lua"},
	{"md markdown", "*.markdown *.md* *.mkd*"},
	{"php", "*.php* *.pht*"},
	{"py python", "*.py *.pyi"},
	{"ruby", "*.rb *.rbw *.rake *.gemspec .irbrc Gemfile Rakefile config.ru"},
	{"rust", "*.rs"},
	{"sql", "*.sql *.psql"},
	{"swift", "*.swift"},
	{"toml", "*.toml Cargo.lock"},
	{"ts typescript", "*.ts *.tsx *.cts *.mts"},
	{"yaml", "*.yaml *.yml"},
}

func refineRipgrep(call *Call) {
	refineListing(call)
	at := slices.IndexFunc(call.Uses, func(u Use) bool { return u.Tree != nil })
	if at < 0 {
		return
	}
	tree := call.Uses[at].Tree // the operands share it
	unrestricted := 0
	for _, flag := range call.Flags {
		if flag.Is("-u") {
			unrestricted++
		}
	}
	tree.SkipIgnored = tree.SkipIgnored && unrestricted < 1
	tree.SkipHidden = tree.SkipHidden && unrestricted < 2
	if call.Has("--type") {
		// A file of the type is searched even if it is hidden. A glob that includes overrules the types.
		tree.SkipHidden, tree.Loose = false, true
		if len(tree.Include) == 0 && !call.Has("--type-add") {
			tree.Include = typePatterns(call.values("--type"))
		}
	}
	if call.Has("--iglob", "--glob-case-insensitive") {
		*tree = effect.Tree{MaxDepth: tree.MaxDepth, FollowLinks: tree.FollowLinks, Loose: true, Skip: tree.Skip, SkipDir: tree.SkipDir}
		return
	}
	for i, use := range call.Uses {
		if use.Tree != nil {
			call.Uses[i].Tree = anchored(tree, use.Word.Text, call.values("-g"))
		}
	}
}

// typePatterns returns nil if any of the types is not known.
func typePatterns(types []effect.Word) []string {
	var patterns []string
	for _, name := range types {
		count := len(patterns)
		for _, known := range ripgrepTypes {
			if effect.InList(known.names, name.Text) {
				patterns = append(patterns, strings.Fields(known.patterns)...)
			}
		}
		if len(patterns) == count {
			return nil
		}
	}
	return patterns
}
