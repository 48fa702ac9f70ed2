package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

// settle works out the call's nature and uses, once all its options are known.
func (c *Call) settle() {
	c.Traits |= c.Spec.Traits | c.Program.Traits&UsesRepository
	c.assignRoles()
	c.settleNature()
	c.listUses()
	switch {
	case c.Traits.Has(Rewrites) || c.Unproven != "" || c.Nature == effect.Mutates && c.Spec.Nature == effect.ReadOnly:
		c.Prints = 0
	case c.Traits.Has(PrintsNames):
		c.Prints = Listing
	case c.Prints == SomeLines && c.readsFile():
		c.Prints = 0
	}
}

func (c *Call) readsFile() bool {
	return slices.ContainsFunc(c.Uses, func(u Use) bool { return u.Role == Reads && u.Word.Text != "-" })
}

func (c *Call) assignRoles() {
	if c.Spec.Scan != nil && len(c.Spec.Operands) == 0 {
		return // the Scan function chose the roles
	}
	hasLast := c.Spec.Last != 0 && len(c.Operands) > 1 && !c.hasValueOfRole(c.Spec.Last)
	for i := range c.Operands {
		operand := &c.Operands[i]
		if operand.Role == 0 {
			break // the arguments of another program
		}
		if !operand.Role.takesRest() {
			operand.Role = c.roleAt(i)
		}
		isLast := i == len(c.Operands)-1
		mayHoldLast := isLast && c.Spec.Last != 0 && !c.hasValueOfRole(c.Spec.Last)
		if operand.Many && (mayHoldLast || c.roleAt(i+1) != operand.Role || operand.Tree != nil && !operand.Role.IsPath()) {
			c.distrust("a computed word could become several operands")
		}
		switch {
		case hasLast && isLast:
			operand.Role = c.Spec.Last
		case operand.Role == Reads && c.Traits.Has(InPlace):
			operand.Role = Edits
		case operand.Role == Reads && c.Traits.Has(NamesOnly):
			operand.Role = Lists
		}
	}
}

func (c *Call) hasValueOfRole(role Role) bool {
	return slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.HasValue && f.Option != nil && f.Option.Value == role })
}

func (c *Call) hasOperandOfRole(role Role) bool {
	return slices.ContainsFunc(c.Operands, func(o Operand) bool { return o.Role == role })
}

func (c *Call) settleNature() {
	switch {
	case c.Traits.Has(Changes), c.hasOperandOfRole(Subject) && !c.Traits.Has(Queries):
		c.Nature = effect.Mutates
	case c.Traits.Has(Queries):
		c.Nature = effect.ReadOnly
	case c.Traits.Has(InPlace) && c.Nature == effect.ReadOnly:
		c.Nature = effect.Mutates
	}
	for _, flag := range c.Flags {
		if flag.Option != nil && flag.Option.Traits.Has(Acts) {
			c.distrust("option " + flag.Names + " does more than read")
			if flag.Option.Traits.Has(GivesPattern) && flag.Option.Value == ReadsOne {
				c.Unread = append(c.Unread, flag.Value)
			}
		}
	}
	if c.Traits.Has(Acts) {
		c.distrust("the command does more than read")
	}
	if c.hasOperandOfRole(Refused) {
		c.distrust("an operand is not understood")
	}
	if c.Unproven != "" {
		c.distrust(c.Unproven) // a subcommand or a query may have reset the nature
	}
}

func (c *Call) listUses() {
	for _, flag := range c.Flags {
		if flag.HasValue && flag.Option != nil {
			c.addUse(Use{Role: flag.Option.Value, Word: flag.Value, Args: flag.rest})
		}
		if flag.detached && flag.operandsBefore > 0 && c.Spec.Traits.Has(MayStopEarly) {
			c.addLateValue(flag)
		}
	}
	tree, hasPath := c.tree(), false
	for i, operand := range c.Operands {
		use := Use{Role: operand.Role, Word: operand.Word}
		if operand.Role.IsPath() {
			use.Tree, hasPath = tree, true
		}
		if operand.Role.takesRest() {
			use.Args = c.OperandsFrom(i + 1)
		}
		c.addUse(use)
		if operand.MayBeValue && operand.Role == Command {
			c.addDoubtedCommand(use.Args)
		}
	}
	if c.Spec.Default != "" && !hasPath {
		c.addDefault(tree)
	}
}

// addLateValue covers head a -n b, which reads b on BSD. Numbers are left out, as ordinary use.
func (c *Call) addLateValue(flag Flag) {
	role := c.nextRole()
	if role == Reads && c.Traits.Has(InPlace) {
		role = Edits
	}
	if role.IsPath() && !isNumber(strings.TrimLeft(flag.Value.Text, "+-")) {
		c.addUse(Use{Role: role, Word: flag.Value, Doubt: "BSD takes what follows an operand as more operands"})
	}
}

// OperandsFrom returns the words of the operands from an index on, which may lie past the last.
func (c *Call) OperandsFrom(index int) []effect.Word {
	index = min(index, len(c.Operands))
	words := make([]effect.Word, 0, len(c.Operands)-index)
	for _, operand := range c.Operands[index:] {
		words = append(words, operand.Word)
	}
	return words
}

// addDoubtedCommand covers a launcher's unlisted option having taken the word that was read as the command.
func (c *Call) addDoubtedCommand(words []effect.Word) {
	start := slices.IndexFunc(words, func(w effect.Word) bool { return !strings.HasPrefix(w.Text, "-") })
	if start >= 0 {
		c.addUse(Use{Role: Command, Word: words[start], Args: words[start+1:], Doubt: c.Unproven})
	}
}

func (c *Call) addDefault(tree *effect.Tree) {
	role := c.roleAt(len(c.Operands))
	if role == Pattern {
		role = c.roleAt(len(c.Operands) + 1)
	}
	if role == Reads && c.Traits.Has(NamesOnly) {
		role = Lists
	}
	if role == Script && len(c.Operands) == 0 || role.IsPath() && (role != Reads || tree != nil) {
		c.addUse(Use{Role: role, Word: effect.Word{Text: c.Spec.Default}, Tree: tree})
	}
}

func (c *Call) addUse(use Use) {
	switch role := use.Role; {
	case role == 0, role.IsText(), role.isOneOf(Include, Exclude, ExcludeDir, Glob, Depth):
		return
	case role == Reads && use.Word.Text == "-":
		use.Tree = nil
	case c.Traits.Has(StartsNothing) && role == Script:
		use = Use{Role: ReadsOne, Word: use.Word}
	case c.Traits.Has(StartsNothing) && role.isOneOf(Command, ShellWords, ShellCode, Code):
		return
	}
	c.Uses = append(c.Uses, use)
}

// InlineUses lists the signs that code opens a file or starts a command. See [lang.Code].
// A stored program that parses its settings only loads them, where inline code does so to look at them.
func InlineUses(language effect.Language, code string, args []effect.Word, stored bool) (uses []Use, complete bool) {
	report := lang.Code(language, code, args)
	for _, act := range report.Acts {
		if act.Kind == lang.Parses && !stored {
			act.Kind = lang.Reads
		}
		uses = append(uses, useOf(act, Mentions, Touches))
	}
	return uses, !report.Incomplete
}

// exactUses is for awk and sed, whose reads and writes are proven and so must be allowed like an operand's.
func exactUses(report lang.Report) (uses []Use) {
	for _, act := range report.Acts {
		if act.Kind != lang.RunsShell {
			act.Word = fileWord(act.Word.Text)
		}
		uses = append(uses, useOf(act, ReadsOne, Writes))
	}
	return uses
}

func useOf(act lang.Act, reads, writes Role) Use {
	roles := [...]Role{
		lang.Reads: reads, lang.Writes: writes, lang.Deletes: Deletes, lang.Runs: Command, lang.RunsShell: ShellCode,
		lang.Fetches: URL, lang.Loads: Loads, lang.Parses: Loads, lang.Shows: Shows,
	}
	return Use{Role: roles[act.Kind], Word: act.Word, Args: act.Args, Tree: act.Tree, Doubt: act.Doubt}
}

// givenWords returns the operands and then the options' values.
func (c *Call) givenWords() []effect.Word {
	words := c.OperandsFrom(0)
	for _, flag := range c.Flags {
		words = append(words, flag.Value)
	}
	return words
}
