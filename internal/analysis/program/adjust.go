package program

import (
	"slices"

	"github.com/wicket/wicket/internal/base/effect"
)

// Operand lists that many entries share.
var (
	textOperands      = []Role{Text}
	mentionedOperands = []Role{Mentions}
	touchedOperands   = []Role{Touches}
	revisionOperands  = []Role{Revision}
	commandOperands   = []Role{Command}
	commandAfterText  = []Role{Text, Command}
	joinedOperands    = []Role{ShellWords}
)

func (c *Call) dropUses(role Role) {
	c.Uses = slices.DeleteFunc(c.Uses, func(u Use) bool { return u.Role == role })
}

func (c *Call) recastUses(from, to Role) {
	for _, use := range c.UsesOf(from) {
		use.Role = to
	}
}

func (c *Call) doubtUses(role Role, why string) {
	for _, use := range c.UsesOf(role) {
		use.Doubt = why
	}
}

// imply records an option of the table that the call gives in another way.
func (c *Call) imply(name string) {
	if option, names := c.find(name); option != nil && !c.Has(name) {
		c.Flags = append(c.Flags, Flag{Names: names, Option: option})
	}
}

// keepOptionArguments shows rules the arguments that an option's Command took.
func keepOptionArguments(call *Call) {
	for _, flag := range call.Flags {
		call.addOperands(flag.rest, 0)
	}
}

// commandUse starts the named program.
func commandUse(name string, args ...effect.Word) Use {
	return Use{Role: Command, Word: effect.Word{Text: name}, Args: args}
}

// alsoRuns lists the command that the call is another name for, so that a rule about that one holds.
// A rule for the call itself covers it.
func (c *Call) alsoRuns(name string, args ...effect.Word) {
	c.Traits |= Launches
	c.Uses = append(c.Uses, commandUse(name, args...))
}

// reachBeneath makes the uses of the role reach what lies in a folder.
func (c *Call) reachBeneath(role Role, tree *effect.Tree) {
	for _, use := range c.UsesOf(role) {
		use.Tree = tree
	}
}

// Argv returns the use's word followed by its arguments.
func (u *Use) Argv() []effect.Word { return append([]effect.Word{u.Word}, u.Args...) }

// cutAtWord splits words around the first that is separator.
func cutAtWord(words []effect.Word, separator string) (before, after []effect.Word, found bool) {
	if i := slices.IndexFunc(words, func(w effect.Word) bool { return w.Text == separator }); i >= 0 {
		return words[:i], words[i+1:], true
	}
	return words, nil, false
}

// subNamed returns the subcommand that has this name or alias, or nil.
func (s *Spec) subNamed(name string) *Spec {
	for i := range s.Sub {
		if groupOf(s.Sub[i].Names, name) != "" {
			return &s.Sub[i]
		}
	}
	return nil
}

// shellIfOneWord hands a Command without arguments to the shell.
func shellIfOneWord(call *Call) {
	if len(call.Operands) == 1 && len(call.Uses) > 0 && call.Uses[len(call.Uses)-1].Role == Command {
		call.Uses[len(call.Uses)-1].Role = ShellCode
	}
}

// moveDirsFirst orders the uses as they happen: a program changes folder before it opens anything.
func (c *Call) moveDirsFirst() {
	dirs := c.takeUses(func(use Use) bool { return use.Role == Dir })
	c.Uses = append(dirs, c.Uses...)
}

// takeUses removes the uses that match, and returns them.
func (c *Call) takeUses(matches func(Use) bool) (taken []Use) {
	taken = slices.DeleteFunc(slices.Clone(c.Uses), func(use Use) bool { return !matches(use) })
	c.Uses = slices.DeleteFunc(c.Uses, matches)
	return taken
}

// hasAnyWord reports whether one of the words is in the list.
func hasAnyWord(words []effect.Word, list string) bool {
	return slices.ContainsFunc(words, func(w effect.Word) bool { return effect.InList(list, w.Text) })
}
