package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// AddUgrepReads widens a call of grep to what ugrep reads with the same arguments,
// since grep is a function around ugrep in Claude Code's shell. It leaves any other call as it is.
func (c *Call) AddUgrepReads() {
	if c.name != "grep" || c.printsAbout {
		return
	}
	recurses := c.Traits.Has(Recursive) || slices.ContainsFunc(c.Flags, makesUgrepRecurse)
	// Even without -r, it searches the files in a folder that is named.
	traits, depth := c.Traits, 1
	c.Traits |= Recursive
	tree := c.tree()
	c.Traits = traits
	if recurses {
		depth = 0
	}
	tree.MaxDepth = depth
	if slices.ContainsFunc(c.Flags, undoesUgrepFilters) {
		tree.Include, tree.Exclude, tree.ExcludeDir, tree.Loose = nil, nil, nil, true
	}
	tree.FollowLinks = tree.FollowLinks || slices.ContainsFunc(c.values("--directories"), func(action effect.Word) bool {
		return !effect.InList("read skip recurse", action.Text)
	})
	namesPath := false
	for i, use := range c.Uses {
		if use.Role == Reads && use.Word.Text != "-" {
			c.Uses[i].Tree, namesPath = tree, true
		}
	}
	// When it recurses, it searches the working directory as well as its input.
	if recurses && !namesPath {
		c.Uses, c.Prints = append(c.Uses, Use{Role: Reads, Word: effect.Word{Text: "."}, Tree: tree}), 0
	}
}

// makesUgrepRecurse holds for -2, which is a depth there, and for --include=src/*.
// So it does for an option that GNU grep lacks, as many of those recurse.
func makesUgrepRecurse(flag Flag) bool {
	hasSlash := strings.Contains(flag.Value.Text, "/") || !flag.Value.Known()
	return flag.Option == nil || flag.Is("-#") || flag.Is("--include") && hasSlash
}

// undoesUgrepFilters holds for an option that may bring back what an earlier one left out, as --exclude='!.env' does.
func undoesUgrepFilters(flag Flag) bool {
	isNegated := strings.HasPrefix(flag.Value.Text, "!") || !flag.Value.Known()
	return flag.Option == nil || flag.Is("--exclude-from") || isNegated && flag.Is("--exclude", "--exclude-dir") ||
		flag.Is("--group-separator") && !flag.HasValue
}
