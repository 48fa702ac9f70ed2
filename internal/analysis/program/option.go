package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// scanOption reads the option or cluster at the start of args. It returns the remaining
// arguments, and whether an option that the table lacks may take the next of them.
func (c *Call) scanOption(args []effect.Word) (rest []effect.Word, mayTakeValue bool) {
	word, rest := args[0], args[1:]
	if strings.HasPrefix(word.Text, "--") || c.singleDash() {
		return c.scanLong(word, rest)
	}
	if option, names := c.find("-#"); option != nil && isCount(word.Text[1:], option) {
		c.addFlag(Flag{Names: names, Option: option, Value: effect.Word{Text: word.Text[1:]}, HasValue: true})
		return rest, false
	}
	if name, _, _ := strings.Cut(word.Text, "="); len(name) > 2 {
		if option, _ := c.find(name); option != nil {
			return c.scanLong(word, rest)
		}
	}
	for i := 1; i < len(word.Text); i++ {
		name := "-" + word.Text[i:i+1]
		option, names := c.find(name)
		mayTakeValue = option == nil
		switch {
		case option == nil:
			c.addUnlisted(Flag{Names: name})
		case option.Value == 0:
			c.addFlag(Flag{Names: names, Option: option})
		case i > 1 && i+1 == len(word.Text) && !option.Traits.Has(Attached) && c.Spec.Traits.Has(SeveralParsers):
			c.addFlag(Flag{Names: names, Option: option})
			c.distrust("option " + name + " may not take its value at the end of a cluster")
			return rest, true
		default:
			flag := Flag{Names: names, Option: option, Value: word, HasValue: i+1 < len(word.Text)}
			flag.Value.Text = word.Text[i+1:]
			c.checkJoined(&flag, rest)
			return c.addWithValue(flag, rest), false
		}
	}
	return rest, mayTakeValue
}

const digits = "0123456789"

func isNumber(text string) bool { return consistsOf(text, digits) }

func isCount(text string, option *Option) bool {
	return isNumber(text) || text == effect.SafeToken && option.Traits.Has(TakesToken)
}

// checkJoined covers the values joined to a short option that have a second reading.
func (c *Call) checkJoined(flag *Flag, rest []effect.Word) {
	text := flag.Value.Text
	mayVanish := text != "" && effect.Fill(text, "") == "" && !strings.Contains(text, effect.SafeToken)
	if mayVanish && len(rest) > 0 && !flag.Option.Traits.Has(Attached) {
		c.MayHideOption = true
		c.distrust("option " + flag.Names + " takes the next argument if its computed value is empty")
	}
	c.checkEqualsSign(flag)
}

// checkEqualsSign covers -f=name and --file==name. getopt keeps that "=", and some parsers of Rust and Go drop it.
func (c *Call) checkEqualsSign(flag *Flag) {
	if value := strings.TrimLeft(flag.Value.Text, "="); value != flag.Value.Text && !flag.Option.Value.IsText() {
		flag.Value.Text = value
		c.distrust("the value of option " + flag.Names + " may or may not begin with =")
	}
}

func (c *Call) scanLong(word effect.Word, rest []effect.Word) (_ []effect.Word, mayTakeValue bool) {
	name, value, joined := strings.Cut(word.Text, "=")
	if c.singleDash() {
		name = "-" + strings.TrimLeft(name, "-")
	}
	flag := Flag{Value: effect.Word{Text: value, Many: word.Many}, HasValue: joined}
	flag.Option, flag.Names = c.find(name)
	if flag.Option == nil && (c.Spec.Traits | c.Program.Traits).Has(Abbreviates) {
		flag.Option, flag.Names = c.findByStart(name)
		c.distrust("option " + effect.Display(name) + " is not known")
	}
	if flag.Option == nil {
		flag.Names = name
		c.addUnlisted(flag)
		return rest, !joined
	}
	if flag.Option.Value == 0 {
		if joined && value != "true" {
			// --dry-run=false undoes what the table says of --dry-run.
			c.distrust("option " + flag.Names + " is not known to take a value")
		}
		c.addFlag(flag)
		return rest, false
	}
	c.checkEqualsSign(&flag)
	return c.addWithValue(flag, rest), false
}

func (c *Call) singleDash() bool { return (c.Spec.Traits | c.Program.Traits).Has(SingleDash) }

// addWithValue adds a flag that takes a value, taking it from rest unless it was joined.
func (c *Call) addWithValue(flag Flag, rest []effect.Word) []effect.Word {
	flag.operandsBefore = len(c.Operands)
	if !flag.HasValue && !flag.Option.Traits.Has(Attached) {
		count := int(flag.Option.Before) + 1
		if len(rest) < count {
			c.distrust("option " + flag.Names + " lacks its value")
			c.addFlag(flag)
			return nil
		}
		if slices.ContainsFunc(rest[:count], func(w effect.Word) bool { return w.Many }) {
			c.MayHideOption = true
			c.distrust("a computed value could become several arguments")
		}
		flag.Value, flag.HasValue, rest = rest[count-1], true, rest[count:]
		flag.detached = true
	}
	if flag.Option.Value == Command {
		flag.rest, rest = rest, nil
	}
	c.addFlag(flag)
	return rest
}

func (c *Call) addFlag(flag Flag) {
	c.Traits |= flag.Option.Traits
	if flag.Option.Means == "" {
		c.Flags = append(c.Flags, flag)
		return
	}
	for name := range strings.FieldsSeq(flag.Option.Means) {
		meant := flag
		if option, names := c.find(name); option != nil && names != flag.Names {
			c.Traits |= option.Traits
			meant = Flag{Names: names, Option: option}
		}
		c.Flags = append(c.Flags, meant)
	}
}

func (c *Call) addUnlisted(flag Flag) {
	c.Flags = append(c.Flags, flag)
	c.distrust("option " + effect.Display(flag.Names) + " is not known")
}

// find returns the option of this spelling, with all its spellings.
func (c *Call) find(name string) (*Option, string) {
	if option, names := c.Spec.find(name); option != nil {
		return option, names
	}
	for _, outer := range slices.Backward(c.shared) {
		if option, names := outer.find(name); option != nil {
			return option, names
		}
	}
	return nil, ""
}

func (s *Spec) find(name string) (*Option, string) {
	for i := range s.Options {
		if names := groupOf(s.Options[i].Names, name); names != "" {
			return &s.Options[i], names
		}
	}
	return nil, ""
}

// groupOf returns the group of spellings that has name, from a list such as "-r|--recursive -f|--force", or "".
func groupOf(list, name string) string {
	start := effect.IndexWord(list, name, isBoundary)
	if start < 0 || strings.ContainsAny(name, " |") {
		return ""
	}
	group, _, _ := strings.Cut(list[strings.LastIndexByte(list[:start], ' ')+1:], " ")
	return group
}

// IsChoice reports whether word is one of the choices, which bars separate.
func IsChoice(choices, word string) bool { return groupOf(choices, word) != "" }

func isBoundary(b byte) bool { return b == ' ' || b == '|' }

// findByStart returns the one long option that begins with start.
func (c *Call) findByStart(start string) (found *Option, foundNames string) {
	for i := range c.Spec.Options {
		for names := range strings.FieldsSeq(c.Spec.Options[i].Names) {
			if !strings.Contains("|"+names, "|"+start) {
				continue
			}
			if found != nil {
				return nil, ""
			}
			found, foundNames = &c.Spec.Options[i], names
		}
	}
	return found, foundNames
}
