package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// refineGitDiff covers git diff comparing any two files: with --no-index, outside a repository,
// or when one of them lies outside.
func refineGitDiff(call *Call) {
	compares := len(call.Operands) > 1 || slices.ContainsFunc(call.Operands, func(o Operand) bool { return o.Many })
	leaves := call.Has("--no-index") || slices.ContainsFunc(call.Operands, func(o Operand) bool { return mayLeaveFolder(o.Text) })
	for _, operand := range call.Operands {
		switch {
		case leaves && compares:
			call.Uses = append(call.Uses, Use{Role: Reads, Word: operand.Word, Tree: &effect.Tree{}})
		case leaves, compares && operand.Known() && strings.Contains(operand.Text, "/"): // a folder on the way may be a link
			call.Uses = append(call.Uses, Use{Role: Reads, Word: operand.Word})
		}
	}
}

func mayLeaveFolder(name string) bool {
	return path.IsAbs(name) || effect.Wild(name) || strings.Contains("/"+name+"/", "/../")
}

// scanWithPathspecs scans args and returns how many operands stand before "--", or -1 without one.
func scanWithPathspecs(call *Call, args []effect.Word) int {
	call.scan(args)
	_, after, found := cutAtWord(args, "--")
	if !found || len(after) > len(call.Operands) {
		return -1
	}
	return len(call.Operands) - len(after)
}

func scanGitCheckout(call *Call, args []effect.Word) {
	revisions := scanWithPathspecs(call, args)
	switches := call.Has("-b", "-B", "--orphan", "--detach", "--track")
	for i := range call.Operands {
		operand := &call.Operands[i]
		operand.Role = Touches
		switch {
		case i < revisions, switches:
			operand.Role = Text
		case i == 0 && revisions < 0 && !strings.HasPrefix(operand.Text, "."): // no branch begins with a dot
			operand.Role = Text
			call.Uses = append(call.Uses, Use{Role: Touches, Word: operand.Word, Doubt: "it may name a branch instead of a file"})
		}
	}
}

// sparesWorkingTree drops the paths of a command that only changes the index, or nothing.
func sparesWorkingTree(call *Call) {
	negated := slices.ContainsFunc(call.Flags, func(f Flag) bool { return f.Option == nil }) // as by --no-cached
	if !negated && !call.MayHideOption && (call.Has("--cached", "--dry-run") || call.Has("--staged") && !call.Has("--worktree")) {
		call.dropUses(Touches)
	}
}

// readPathspecs covers what git makes of an operand that names files: one that excludes names none,
// and git itself expands a pattern.
func (c *Call) readPathspecs() {
	if c.Has("--literal-pathspecs", "--noglob-pathspecs", "--glob-pathspecs") {
		for _, use := range c.Uses {
			if tree := use.Tree; tree != nil { // these options change what a pathspec leaves out
				tree.Exclude, tree.ExcludeDir, tree.ExcludePath, tree.PrunePath = nil, nil, nil, nil
			}
		}
	}
	if c.Has("--literal-pathspecs") {
		return
	}
	var matched []Use
	c.Uses = slices.DeleteFunc(c.Uses, func(use Use) bool {
		if use.Role == Touches && use.Word.Known() && strings.ContainsAny(use.Word.Text, "*?[") && !strings.HasPrefix(use.Word.Text, ":") {
			matched = append(matched, pathspecUses(Touches, []effect.Word{use.Word}, effect.Tree{SkipIgnored: true, Loose: true})...)
		}
		_, excludes := cutExcludingMagic(use.Word.Text)
		isOperand := len(c.Path) > 0 && effect.InList(gitPathspecCommands, c.Path[0]) && use.Role.IsOnlyRestricted()
		return excludes && isOperand && use.Word.Known()
	})
	for _, use := range matched {
		use.Doubt = "git may match it with the pattern"
		c.Uses = append(c.Uses, use)
	}
}

const gitPathspecCommands = "add checkout clean commit diff log restore rm show stash"

func refineGitMergeFile(call *Call) {
	if call.Has("--stdout") && call.Unproven == "" {
		call.recastUses(Touches, Mentions)
	}
}

func changesSubtree(call *Call) {
	for _, folder := range call.values("--prefix") {
		call.addUse(Use{Role: Touches, Word: folder})
	}
}

func refineGitClean(call *Call) {
	if call.Has("--dry-run") && call.Unproven == "" {
		call.dropUses(Touches)
		return
	}
	tree := effect.Tree{SkipIgnored: !call.Has("-x", "-X") && !call.MayHideOption}
	patterns := call.values("--exclude")
	switch {
	case slices.ContainsFunc(patterns, func(w effect.Word) bool { return !w.Known() || strings.HasPrefix(w.Text, "!") }):
		tree.SkipIgnored = false
	case !call.Has("-X"): // with it, the patterns select
		for _, pattern := range patterns {
			excludeByGlob(&tree, pattern.Text)
		}
	}
	call.addUntracked(call.OperandsFrom(0), tree)
}

func refineGitStash(call *Call) {
	if !call.Has("--all", "--include-untracked") {
		return
	}
	var pathspecs []effect.Word
	if call.hasOperandOfRole(Touches) {
		pathspecs = call.OperandsFrom(0)
	}
	call.addUntracked(pathspecs, effect.Tree{SkipIgnored: !call.Has("--all")})
	call.Traits |= KeepsRemoved
	if len(pathspecs) == 0 {
		call.Uses[len(call.Uses)-1].Word.Text = ":/" // the whole working tree, from any folder in it
	}
}

// addUntracked lists the removal of the files that git does not track.
func (c *Call) addUntracked(pathspecs []effect.Word, tree effect.Tree) {
	tree.SkipTracked, tree.Loose, tree.ExcludeDir = true, true, append(tree.ExcludeDir, ".git")
	for _, use := range pathspecUses(Deletes, pathspecs, tree) {
		use.Doubt = "git removes it if it is not tracked"
		c.Uses = append(c.Uses, use)
	}
}

// commonRevisions tells a revision from a path where no "--" does.
const commonRevisions = "HEAD FETCH_HEAD ORIG_HEAD main master develop trunk origin upstream refs stash"

func scanGitGrep(call *Call, args []effect.Word) {
	revisions := scanWithPathspecs(call, args)
	call.Traits |= call.Spec.Traits
	base := *call.tree()
	var pathspecs []effect.Word
	for i, operand := range call.Operands {
		if i == 0 && !call.Traits.Has(GivesPattern) {
			continue
		}
		start := operand.Text[:strings.IndexAny(operand.Text+"/", "/~^@")]
		switch {
		case strings.IndexByte(operand.Text, ':') > 0:
			call.Uses = append(call.Uses, Use{Role: Revision, Word: operand.Word})
			pathspecs = append(pathspecs, operand.Word)
		case i < revisions && !call.Has("--no-index"):
		case revisions < 0 && (effect.InList(commonRevisions, start) || start == effect.SafeToken) && !call.Has("--no-index"):
		default:
			pathspecs = append(pathspecs, operand.Word)
		}
	}
	call.Uses = append(call.Uses, pathspecUses(Reads, pathspecs, base)...)
}

func refineGitListing(call *Call) {
	ignored := call.Has("--ignored") || call.Has("--others") && !call.Has("--exclude-standard")
	uses := pathspecUses(Lists, call.OperandsFrom(0), effect.Tree{Loose: true, SkipIgnored: !ignored})
	if len(uses) != 1 || call.HasUse(Dir) || slices.ContainsFunc(call.Operands, func(o Operand) bool { return isMagicPathspec(o.Text) }) {
		call.Prints = 0
	}
	call.Uses = append(call.Uses, uses...)
}

func isMagicPathspec(text string) bool {
	_, excludes := cutExcludingMagic(text)
	return strings.HasPrefix(text, ":") && !excludes
}

func cutExcludingMagic(pathspec string) (pattern string, found bool) {
	for _, magic := range [...]string{":!", ":^", ":(exclude)"} {
		pattern, found = strings.CutPrefix(pathspec, magic)
		if found {
			break
		}
	}
	return pattern, found
}

// hasChoices reports whether a glob has braces, which are plain text to git.
func hasChoices(glob effect.Word) bool { return strings.Contains(glob.Text, "{") }

// pathspecUses returns the trees that pathspecs select. In a pathspec, a star also matches slashes.
func pathspecUses(role Role, pathspecs []effect.Word, base effect.Tree) []Use {
	var selected, excluded []effect.Word
	for _, pathspec := range pathspecs {
		switch pattern, excludes := cutExcludingMagic(pathspec.Text); {
		case !excludes:
			selected = append(selected, pathspec)
		case pathspec.Known() && strings.HasPrefix(pattern, "*") && !strings.Contains(pattern, "/"):
			// Without the star, only the entry in the top folder is left out.
			base.Exclude, base.ExcludeDir = append(base.Exclude, pattern), append(base.ExcludeDir, pattern)
		case strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, ":"): // more magic
			base.Loose = true
		default:
			base.Loose, excluded = true, append(excluded, effect.Word{Text: "!" + strings.TrimPrefix(pattern, "./")})
		}
	}
	if len(selected) == 0 {
		selected = effect.Literal(".")
	}
	uses := make([]Use, len(selected))
	for i, word := range selected {
		tree := base
		switch wildcard := strings.IndexAny(word.Text, "*?["); {
		case isMagicPathspec(word.Text):
			word.Text, tree.Loose = ".", true
		case wildcard >= 0 && word.Known():
			folder, pattern := path.Split(word.Text[:wildcard])
			pattern += word.Text[wildcard:]
			ending := pattern[strings.LastIndexAny(pattern, "*/")+1:]
			tree.Include, tree.Loose = []string{"*" + ending}, tree.Loose || pattern != "*"+ending
			word.Text = path.Clean(folder)
		}
		uses[i] = Use{Role: role, Word: word, Tree: anchored(&tree, word.Text, slices.DeleteFunc(slices.Clone(excluded), hasChoices))}
	}
	return uses
}

// gitTreeWriters change files of the working tree that they need not name.
const gitTreeWriters = "am apply checkout checkout-index cherry-pick clean merge pull read-tree rebase reset restore revert stash switch"

// WorkTreeUses lists what a call of git may open in a working tree other than the usual one.
// The tree is that of --work-tree, or else inherited, which may be empty.
func (c *Call) WorkTreeUses(inherited effect.Word) []Use {
	tree := c.lastValue("--work-tree", inherited.Text).Text
	if tree == "" || len(c.Path) == 0 {
		return nil
	}
	const doubt = "git takes that folder for its working tree"
	var uses []Use
	for _, use := range c.Uses {
		if use.Role.isOneOf(Touches, Deletes, Mentions, Reads) {
			use.Word, use.Doubt = fileWord(beneath(tree, strings.TrimPrefix(use.Word.Text, ":/"))), doubt
			uses = append(uses, use)
		}
	}
	if c.Nature == effect.Mutates && effect.InList(gitTreeWriters, c.Path[0]) {
		uses = append(uses, Use{Role: Touches, Word: fileWord(tree), Doubt: doubt})
	}
	return uses
}
