package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// scan sorts args into subcommands, options and operands, as getopt would.
func (c *Call) scan(args []effect.Word) {
	all := args
	var harmless [][2]int
	optionsEnded, mayBeValue := false, false
	for len(args) > 0 {
		word := args[0]
		if !optionsEnded && word.Text == "--" {
			optionsEnded, mayBeValue, args = true, false, args[1:]
			continue
		}
		if !optionsEnded && word.MayBeOption() && !c.isOptionWithComputedValue(word) {
			c.MayHideOption = true
			c.distrust("a computed argument could be an option")
		}
		if !optionsEnded && len(word.Text) > 1 && word.Text[0] == '-' {
			start, first := len(all)-len(args), len(c.Flags)
			args, mayBeValue = c.scanOption(args)
			if c.awaitsSubcommand() && allHarmless(c.Flags[first:]) {
				harmless = append(harmless, [2]int{start, len(all) - len(args)})
			}
			continue
		}
		args = args[1:]
		if sub := c.subcommand(word); sub != nil {
			c.descend(sub, word.Text)
			mayBeValue = false
			if sub.Scan != nil {
				sub.Scan(c, args)
				break
			}
			continue
		}
		if mayBeValue && c.awaitsSubcommand() && c.subcommandFollows(args) {
			// An option that the table lacks most likely took this word.
			last := &c.Flags[len(c.Flags)-1]
			last.Value, last.HasValue, mayBeValue = word, true, false
			continue
		}
		if c.Spec.Traits.Has(TakesAssignments) && c.nextRole() == Command && isAssignment(word.Text) {
			c.Uses = append(c.Uses, Use{Role: Assignment, Word: word})
			continue
		}
		role := c.nextRole()
		c.Operands = append(c.Operands, Operand{Word: word, Role: role, MayBeValue: mayBeValue})
		mayBeValue = false
		if role.takesRest() {
			c.addOperands(args, 0)
			break
		}
		optionsEnded = optionsEnded || c.Spec.Traits.Has(OptionsFirst)
	}
	c.dropFromPlain(all, harmless)
}

func (c *Call) addOperands(words []effect.Word, role Role) {
	for _, word := range words {
		c.Operands = append(c.Operands, Operand{Word: word, Role: role})
	}
}

func (c *Call) dropFromPlain(args []effect.Word, spans [][2]int) {
	if len(spans) == 0 {
		return
	}
	c.Plain = slices.Clone(args)
	for _, span := range slices.Backward(spans) {
		c.Plain = slices.Delete(c.Plain, span[0], span[1])
	}
}

func allHarmless(flags []Flag) bool {
	return !slices.ContainsFunc(flags, func(f Flag) bool {
		return f.Option == nil || !f.Option.Traits.Has(Harmless) || !f.Value.Known()
	})
}

func (c *Call) awaitsSubcommand() bool { return len(c.Spec.Sub) > 0 && len(c.Operands) == 0 }

func (c *Call) subcommand(word effect.Word) *Spec {
	if !c.awaitsSubcommand() {
		return nil
	}
	return c.Spec.subNamed(word.Text)
}

func (c *Call) subcommandFollows(args []effect.Word) bool {
	for _, word := range args {
		if !strings.HasPrefix(word.Text, "-") {
			return c.subcommand(word) != nil
		}
	}
	return false
}

// descend enters a subcommand that was called by this name or alias.
func (c *Call) descend(sub *Spec, alias string) {
	for i := range c.Flags {
		c.Flags[i].Global = true
	}
	if c.Spec.Traits.Has(SharesOptions) {
		c.shared = append(c.shared, c.Spec)
	}
	name, _, _ := strings.Cut(groupOf(sub.Names, alias), "|")
	c.Path = append(c.Path, cmp.Or(name, alias))
	c.enter(sub)
}

// nextRole returns the role of the operand that would come next.
func (c *Call) nextRole() Role { return c.roleAt(len(c.Operands)) }

func (c *Call) roleAt(index int) Role {
	roles := c.Spec.Operands
	if len(roles) > 0 && c.Traits.Has(GivesPattern) && (roles[0] == Pattern || roles[0] == Code || roles[0] == Script) {
		roles = roles[1:]
		if len(roles) == 0 {
			return Text
		}
	}
	if len(roles) == 0 {
		return Refused
	}
	return roles[min(index, len(roles)-1)]
}

func isAssignment(text string) bool { return strings.IndexByte(text, '=') > 0 }

// isOptionWithComputedValue reports whether word is like --name="$x", which stays one known option.
func (c *Call) isOptionWithComputedValue(word effect.Word) bool {
	if word.Many || !strings.HasPrefix(word.Text, "-") {
		return false
	}
	known := word.Text[:effect.FirstMark(word.Text)]
	if strings.Contains(known, "=") {
		return true
	}
	if len(known) < 2 {
		return false
	}
	option, _ := c.find(known[:2])
	return option != nil && option.Value != 0
}

// addProgram adds the first of the words in a role, and the others as its arguments.
func (c *Call) addProgram(words []effect.Word, role Role) {
	if len(words) > 0 {
		c.addOperands(words[:1], role)
		c.addOperands(words[1:], 0)
	}
}
