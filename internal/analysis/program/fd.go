package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

var fdPrograms = []Spec{
	{
		Names: "fd fdfind", Nature: effect.ReadOnly, Traits: Recursive | SkipsHidden | SkipsIgnored,
		Operands: []Role{Pattern, Lists}, Default: ".", Prints: Listing, Skip: "-E %s", Version: "-V -h",
		Scan: scanFd, Refine: refineFd,
		Options: []Option{
			{Names: "-s|--case-sensitive -i|--ignore-case -g|--glob --regex -F|--fixed-strings -p|--full-path " +
				"-a|--absolute-path -0|--print0 --show-errors --one-file-system|--mount|--xdev --no-require-git"},
			{Names: "-H|--hidden", Traits: ShowsHidden},
			{Names: "-I|--no-ignore --no-ignore-vcs --no-ignore-parent", Traits: ShowsIgnored},
			{Names: "-u|--unrestricted", Traits: ShowsHidden | ShowsIgnored},
			{Names: "-L|--follow", Traits: FollowsLinks},
			{Names: "-1 --prune", Traits: Narrows},
			{Names: "-l|--list-details -q|--quiet|--has-results", Traits: Rewrites},
			{Names: "--strip-cwd-prefix", Value: Text, Traits: Attached},
			{Names: "-t|--type -e|--extension -E|--exclude -c|--color -j|--threads --batch-size", Value: Text},
			{Names: "--and --min-depth --exact-depth -S|--size --changed-within|--newer --changed-before|--older " +
				"-o|--owner --max-results", Value: Text, Traits: Narrows},
			{Names: "-d|--max-depth|--maxdepth", Value: Depth},
			{Names: "--format", Value: Text, Traits: Rewrites},
			{Names: "--ignore-file", Value: ReadsOne, Traits: Narrows | ShowsHidden | ShowsIgnored},
			// These change the names that a command is given.
			{Names: "--path-separator", Value: Text, Traits: Acts},
			{Names: "-C|--base-directory", Value: Dir, Traits: Acts},
			{Names: "--search-path", Value: Lists},
			{Names: "-x|--exec -X|--exec-batch", Value: Command, Traits: Rewrites},
		},
	},
}

const maxFdCommands = 16

// scanFd goes on reading options after a command that ends with a semicolon.
func scanFd(call *Call, args []effect.Word) {
	for range maxFdCommands {
		first := len(call.Flags)
		call.scan(args)
		if len(call.Flags) == first {
			return
		}
		last := &call.Flags[len(call.Flags)-1]
		if len(last.rest) > 0 && !last.detached || slices.ContainsFunc(last.rest, mayEndCommand) {
			call.distrust("the end of the command is not clear")
		}
		end := slices.IndexFunc(last.rest, func(w effect.Word) bool { return w.Text == ";" })
		if end < 0 {
			return
		}
		last.rest, args = last.rest[:end], last.rest[end+1:]
	}
	call.giveUp("there are too many commands")
}

func refineFd(call *Call) {
	commands := call.takeUses(func(use Use) bool { return use.Role == Command })
	tree, roots := fdTree(call), call.UsesOf(Lists)
	call.reachBeneath(Lists, tree)
	refineListing(call)
	if len(roots)*len(commands) > maxCommands {
		call.giveUp("there are too many start points and commands")
		return
	}
	for _, command := range commands {
		for _, root := range roots {
			argv := fdCommand(command, entryWord(root.Word, tree, call.Has("-X")))
			call.addUse(Use{Role: Command, Word: argv[0], Args: argv[1:]})
		}
	}
}

func fdTree(call *Call) *effect.Tree {
	tree := call.tree()
	for _, extension := range call.values("-e") {
		include(tree, "*."+anyCase(strings.TrimLeft(extension.Text, ".")))
	}
	if len(call.Operands) > 0 && !effect.InList(". .* *", call.Operands[0].Text) && call.Operands[0].Text != "" {
		tree.Loose = true
		isGlob := call.Has("--glob") && !call.Has("--regex", "--full-path")
		if isGlob && len(tree.Include) == 0 {
			include(tree, anyCase(call.Operands[0].Text))
		}
	}
	for _, glob := range call.values("-E") {
		excludeByGlob(tree, glob.Text)
		// What a path starts from differs between versions, unless it is the working directory.
		if len(call.Operands) < 2 && !call.Has("--search-path") && len(tree.PrunePath) < maxPatterns {
			excludePath(tree, "", glob.Text)
		}
	}
	if types := call.values("-t"); len(types) > 0 {
		tree.FilesOnly = len(types) == 1 && effect.InList("f file", types[0].Text)
		tree.DirsOnly = len(types) == 1 && effect.InList("d dir directory", types[0].Text)
		tree.Loose = tree.Loose || !tree.FilesOnly && !tree.DirsOnly
	}
	return tree
}

// fdCommand fills the placeholders of a command. Without any, fd appends the entry.
func fdCommand(command Use, entry effect.Word) []effect.Word {
	argv := command.Argv()
	parts := strings.NewReplacer("{/}", effect.Hole, "{//}", effect.Hole, "{/.}", effect.Hole, "{.}", entry.Text)
	hasPlaceholder := false
	for i, word := range argv {
		argv[i].Text = parts.Replace(word.Text)
		hasPlaceholder = hasPlaceholder || argv[i].Text != word.Text || strings.Contains(word.Text, "{}")
	}
	if !hasPlaceholder {
		return append(argv, entry)
	}
	return substitute(argv, entry)
}
