package program

import (
	"cmp"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/effect"
)

// Call is an argument list read by the table.
type Call struct {
	// Program is the table's entry, and Spec that of the innermost subcommand.
	// For a program that the table lacks, both are an empty Spec.
	Program, Spec *Spec
	// Facts is what [FactsOf] returns for the program.
	Facts *Spec
	// Path holds the canonical names of the subcommands.
	Path     []string
	Flags    []Flag
	Operands []Operand
	// Traits unites those of Spec and of the options given.
	Traits Trait
	// MayHideOption is set when a computed word stands where an option could.
	MayHideOption bool

	Nature effect.Nature
	// Unproven says why Nature is not what the table promises.
	Unproven string
	Prints   Output
	// Plain is the argument list as an allow rule would spell it, such as without its Harmless options.
	// It is nil if that is no different.
	Plain []effect.Word
	// Uses lists what the program opens and starts.
	Uses []Use
	// Unread holds the words that give a reading tool code whose acts are not among Uses.
	Unread []effect.Word

	// GaveUp names the limit that the call passed, after which it may run anything.
	GaveUp string

	argv      []effect.Word
	name      string  // its effect.ProgramName
	isRenamed bool    // whether it was called by more than that
	shared    []*Spec // the outer specs whose options still apply
	// printsAbout is set when the call only asks for the program's version or help.
	printsAbout bool
}

// Flag is one option as given.
type Flag struct {
	// Names holds all the option's spellings between bars, or the one given if the table lacks it.
	Names    string
	Value    effect.Word
	HasValue bool
	// Global is set for an option that stands before a subcommand.
	Global bool
	// Option is nil if the table lacks it.
	Option *Option
	// rest holds the arguments after a Value that is a Command.
	rest []effect.Word
	// operandsBefore counts the operands ahead of an option that takes a value.
	operandsBefore int
	// detached is set when Value is an argument of its own.
	detached bool
}

// Operand is an argument that is neither an option nor a subcommand.
type Operand struct {
	effect.Word
	Role Role
	// MayBeValue is set after an option that the table lacks, which may have taken this word.
	MayBeValue bool
}

// Use is one thing that a program opens or starts.
type Use struct {
	Role Role
	Word effect.Word
	// Args are the arguments of a Command, ShellCode, Script or the like. For shell code they begin with $0.
	Args []effect.Word
	// Tree is set when the use reaches beneath a folder.
	Tree *effect.Tree
	// Language is that of a Script, if the Spec has none.
	Language effect.Language
	// Doubt says why the use may not happen.
	Doubt string
}

// Is reports whether one of the names is a spelling of the flag.
func (f Flag) Is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return IsChoice(f.Names, name) })
}

// Has reports whether an option of one of these spellings was given.
func (c *Call) Has(names ...string) bool {
	return slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Is(names...) })
}

// UsesOf points to the uses that have one of the roles. A change through a pointer is lost once a use has been added.
func (c *Call) UsesOf(roles ...Role) (uses []*Use) {
	for i := range c.Uses {
		if c.Uses[i].Role.isOneOf(roles...) {
			uses = append(uses, &c.Uses[i])
		}
	}
	return uses
}

// HasUse reports whether a use has one of the roles.
func (c *Call) HasUse(roles ...Role) bool {
	return slices.ContainsFunc(c.Uses, func(u Use) bool { return u.Role.isOneOf(roles...) })
}

// values returns the values of the first option named, then those of the next.
func (c *Call) values(names ...string) (values []effect.Word) {
	for _, name := range names {
		for _, flag := range c.Flags {
			if flag.HasValue && flag.Is(name) {
				values = append(values, flag.Value)
			}
		}
	}
	return values
}

// valuesOr returns the values of an option, or else the fallback.
func (c *Call) valuesOr(name, fallback string) []effect.Word {
	if values := c.values(name); len(values) > 0 {
		return values
	}
	return effect.Literal(fallback)
}

// lastValue returns the value of an option of which the last one given counts, or else the fallback.
func (c *Call) lastValue(name, fallback string) effect.Word {
	values := c.valuesOr(name, fallback)
	return values[len(values)-1]
}

// Positionals lists the subcommands and then the operands.
func (c *Call) Positionals() []Operand {
	all := make([]Operand, 0, len(c.Path)+len(c.Operands))
	for _, name := range c.Path {
		all = append(all, Operand{Word: effect.Word{Text: name}, Role: Text})
	}
	return append(all, c.Operands...)
}

// Known reports whether the table describes the program's syntax.
func (c *Call) Known() bool { return c.Program != &unlisted }

// IsNamesake reports whether the table has the program only without its ending or version. It may be quite another one, as sort.exe is.
func (c *Call) IsNamesake() bool { return c.isRenamed && c.Known() }

// distrust records the first reason why the table's promise does not hold.
func (c *Call) distrust(why string) {
	if c.Unproven == "" {
		c.Unproven = why
	}
	if c.Nature != effect.Mutates {
		c.Nature = effect.Opaque
	}
	c.Prints = 0
}

// giveUp records that the call passed a limit, so that it may run anything.
func (c *Call) giveUp(why string) {
	c.distrust(why)
	c.GaveUp = why
}

// maxRefineWork bounds a Refine function, which may look through the flags for each argument.
const maxRefineWork = 1 << 19

// Parse reads argv, which must not be empty, by the table.
func Parse(argv []effect.Word) *Call {
	name := effect.ProgramName(argv[0].Text)
	spec := Lookup(name)
	call := &Call{Program: spec, Facts: FactsOf(name), argv: argv, name: name, isRenamed: name != path.Base(argv[0].Text)}
	call.enter(spec)
	args := argv[1:]
	switch {
	case spec.Traits.Has(Inert):
		call.addOperands(args, Text)
		return call
	case call.Known() && len(args) == 1 && spec.onlyPrints(args[0].Text) && !call.Facts.ActsWhenAsked:
		call.printsAbout = true
		call.Flags = []Flag{{Names: args[0].Text}}
		call.Nature, call.Prints = effect.ReadOnly, 0
		return call
	case spec.Traits.Has(SubcommandsHelp) && call.asksForHelp(args):
		return call
	case spec.Scan != nil:
		spec.Scan(call, args)
	default:
		call.scan(args)
	}
	call.settle()
	if call.Plain != nil {
		call.Plain = append([]effect.Word{argv[0]}, call.Plain...)
	}
	work := len(call.Flags) * (len(call.Flags) + len(call.Operands))
	if work > maxRefineWork && (spec.Refine != nil || call.Spec.Refine != nil) {
		call.giveUp("there are too many options and operands")
		return call
	}
	if call.Spec.Refine != nil {
		call.Spec.Refine(call)
	}
	if call.Spec != spec && spec.Refine != nil {
		spec.Refine(call)
	}
	call.checkDashedWords()
	call.addOutputs(args)
	call.reachRewritten()
	call.addLoads()
	call.addImageProgram()
	call.addRunCode(args)
	return call
}

func (s *Spec) onlyPrints(arg string) bool {
	return arg == "--version" || arg == "--help" || effect.InList(s.Version, arg)
}

// asksForHelp reads args if they are listed subcommands followed by --help.
func (c *Call) asksForHelp(args []effect.Word) bool {
	last := len(args) - 1
	if last < 1 || args[last].Text != "--help" {
		return false
	}
	help := *c
	for _, word := range args[:last] {
		sub := help.subcommand(word)
		if sub == nil {
			return false
		}
		help.descend(sub, word.Text)
	}
	*c = help
	c.printsAbout = true
	c.Flags, c.Nature, c.Prints = []Flag{{Names: "--help"}}, effect.ReadOnly, 0
	return true
}

// enter makes spec the innermost command.
func (c *Call) enter(spec *Spec) {
	c.Spec, c.Nature, c.Prints = spec, spec.Nature, spec.Prints
}

// firstUse points to the first use of a role, or is nil.
func (c *Call) firstUse(role Role) *Use { return cmp.Or(c.UsesOf(role)...) }
