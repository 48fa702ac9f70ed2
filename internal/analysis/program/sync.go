package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// syncPrograms copy files to and from other hosts.
var syncPrograms = []Spec{
	{
		Names: "rsync", Nature: effect.Mutates, Operands: []Role{Reads}, Last: Destination, Skip: "--exclude=%s",
		Refine: refineRsync,
		Options: []Option{
			{Names: "-v|--verbose -q|--quiet -z|--compress -h|--human-readable -P --progress --partial --stats " +
				"-c|--checksum -u|--update -l|--links -p|--perms -t|--times -g|--group -o|--owner -D -H|--hard-links " +
				"-A|--acls -X|--xattrs -x|--one-file-system -i|--itemize-changes -m|--prune-empty-dirs " +
				"-W|--whole-file -E -S|--sparse -O -R|--relative -b|--backup -n|--dry-run --list-only --inplace " +
				"--ignore-existing --existing --size-only --force --mkpath --no-perms --no-owner --no-group " +
				"--remove-source-files --delete"},
			{Names: "--del --delete-before --delete-during --delete-delay --delete-after --delete-excluded", Means: "--delete"},
			{Names: "-r|--recursive -d|--dirs", Traits: Recursive},
			{Names: "-a|--archive", Means: "-a -r"},
			{Names: "-L|--copy-links", Traits: FollowsLinks},
			{Names: "--exclude --chmod --chown --port --timeout --bwlimit --info --out-format --suffix --rsync-path", Value: Text},
			{Names: "--include -f|--filter --max-size --min-size", Value: Text, Traits: Narrows},
			{Names: "--exclude-from --include-from --files-from", Value: ReadsOne, Traits: Narrows},
			{Names: "--password-file --link-dest --compare-dest --copy-dest", Value: Mentions},
			{Names: "--log-file --write-batch --only-write-batch", Value: Writes},
			{Names: "--backup-dir -T|--temp-dir --partial-dir", Value: Touches},
			{Names: "-e|--rsh", Value: ShellCode},
		},
	},
	{
		Names: "scp", Outside: copiesOverSSH, Nature: effect.Mutates, Traits: OptionsFirst | FollowsLinks, Operands: []Role{Reads},
		Last: Destination, Refine: refineScp,
		Options: []Option{
			{Names: "-3 -4 -6 -A -B -C -O -p -q -R -T -v"},
			{Names: "-r", Traits: Recursive},
			// The key and the configuration are used but not shown, so a rule against reading them does not apply.
			{Names: "-c -F -i -J -l -o -P -X", Value: Text},
			{Names: "-S -D", Value: ShellCode},
		},
	},
}

// isRemote reports whether name is like host:path.
func isRemote(name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && host != "" && !strings.Contains(host, "/")
}

// markRemote turns the operands on other hosts into URLs.
func (c *Call) markRemote() {
	for _, use := range c.UsesOf(Reads, Destination) {
		if !isRemote(use.Word.Text) {
			continue
		}
		address := use.Word.Text
		if host, file, _ := strings.Cut(address, ":"); !strings.HasPrefix(file, "//") {
			address = "ssh://" + host + "/" + strings.TrimLeft(file, ":/")
		}
		*use = Use{Role: URL, Word: effect.Word{Text: address}}
	}
}

// addDownloads writes what comes from other hosts, since a Destination only receives local operands.
func (c *Call) addDownloads() {
	at := slices.IndexFunc(c.Uses, func(u Use) bool { return u.Role == Destination })
	if at < 0 {
		return
	}
	destination := c.Uses[at]
	for _, source := range c.Operands[:len(c.Operands)-1] {
		if !isRemote(source.Text) {
			continue
		}
		name := source.Text[strings.LastIndexAny(source.Text, ":/")+1:]
		if name == "" || strings.ContainsAny(name, "*?") {
			c.addUse(Use{Role: Unpacks, Word: destination.Word})
			continue
		}
		c.addUse(Use{Role: Writes, Word: fileWord(beneath(destination.Word.Text, name)), Tree: destination.Tree})
		if !strings.HasSuffix(destination.Word.Text, "/") && destination.Word.Text != "." {
			c.addUse(Use{Role: Writes, Word: destination.Word})
		}
	}
	if !c.readsFile() {
		c.Uses = slices.Delete(c.Uses, at, at+1)
	}
}

func refineScp(call *Call) {
	call.markRemote()
	call.addDownloads()
	addLocalSSHCommands(call)
}

func refineRsync(call *Call) {
	call.markRemote()
	if call.Has("--dry-run", "--list-only") || len(call.Operands) < 2 {
		call.Nature = effect.Opaque
		call.dropUses(Destination)
		call.recastUses(Reads, Lists)
		return
	}
	call.addDownloads()
	tree, excludes := rsyncTree(call)
	for i := range call.Uses {
		use := &call.Uses[i]
		if use.Tree != nil {
			use.Tree = tree
		}
		if use.Tree != nil && use.Role == Reads && !call.Has("--relative") {
			use.Tree = withoutPaths(tree, rsyncPaths(use.Word.Text, excludes), true)
		}
		if use.Role == Reads && strings.HasSuffix(use.Word.Text, "/") {
			use.Word.Text += "." // the folder's content goes straight into the destination
		}
		if use.Role == Reads && call.Has("--remove-source-files") {
			use.Role = Moves
		}
	}
	if call.Has("--delete") {
		call.addPruned(tree)
	}
}

// rsyncTree also returns the excludes that are certain. The first rule that matches wins, so none is if anything includes.
func rsyncTree(call *Call) (*effect.Tree, []effect.Word) {
	tree, excludes := call.tree(), call.values("--exclude")
	includes := func(pattern effect.Word) bool { return pattern.Text == "!" || strings.HasPrefix(pattern.Text, "+ ") }
	if tree == nil || tree.Loose || slices.ContainsFunc(excludes, includes) {
		return tree, nil
	}
	for _, pattern := range excludes {
		excludeByGlob(tree, pattern.Text)
	}
	return tree, excludes
}

// rsyncPaths reads the excludes that spell out a path or a folder's content. A leading slash is the top of the transfer.
func rsyncPaths(source string, excludes []effect.Word) []string {
	top := ""
	if name := path.Base(source); !strings.HasSuffix(source, "/") && name != "." {
		top = "/" + name
	}
	var patterns []string
	for _, pattern := range excludes {
		name, ending := strings.TrimRight(pattern.Text, "*"), ""
		if folder, isContent := strings.CutSuffix(name, "/"); isContent {
			name, ending = folder, "/*"
		} else if name != pattern.Text {
			continue
		}
		if !isLiteral(name) {
			continue
		}
		if name[0] != '/' {
			name = "/" + name
			patterns = append(patterns, "*"+name+ending)
		}
		patterns = append(patterns, belowRoot(top, name+ending)...)
	}
	return patterns
}

// addPruned covers --delete, which removes what the sources lack from their copies.
func (c *Call) addPruned(tree *effect.Tree) {
	last := len(c.Operands) - 1
	if isRemote(c.Operands[last].Text) {
		return
	}
	for _, source := range c.Operands[:last] {
		copied := c.Operands[last].Word
		if name := path.Base(source.Text); !strings.HasSuffix(source.Text, "/") && name != "." {
			copied = effect.Word{Text: beneath(copied.Text, name)}
		}
		pruned := &effect.Tree{Loose: tree != nil && tree.Loose}
		c.addUse(Use{Role: Deletes, Word: copied, Tree: pruned, Doubt: "rsync removes only what the source lacks"})
	}
}
