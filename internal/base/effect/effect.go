// Package effect holds the types that analysis, rules and explanations share:
// what a tool call does, apart from how it was spelled.
package effect

import "slices"

// Kind is the sort of thing that an effect does.
type Kind uint8

// The zero Kind is Unknown, which no specific rule approves.
const (
	Unknown Kind = iota
	Run
	Read
	Write
	Delete
	Connect
	Tool
	// Send notifies people, publishes or moves money. It is looked for only while the send gate is on.
	Send
)

func (k Kind) String() string {
	return [...]string{"unknown", "run", "read", "write", "delete", "connect", "tool", "send"}[k]
}

// Effect is one thing that a call does.
type Effect struct {
	Kind   Kind
	Origin Origin
	// Index is the effect's place in its call's list.
	Index int

	// Parent is the Run effect whose program does this.
	// It is nil for what the call's own shell does, such as a redirect.
	Parent *Effect

	// Incidental marks what needs no approval of its own because approving the
	// parent approves it, such as a line of an allowed script.
	// Denies, asks and guards still apply.
	Incidental bool

	// Doubt says why the effect may not happen. A doubted effect matches a rule as a maybe at most.
	Doubt string

	Command *Command // for Run
	Path    *Path    // for Read, Write and Delete
	Name    string   // the host for Connect, the tool for Tool
	Gap     Gap      // for Unknown
	Sending *Sending // for Send, whose Parent is the effect that sends
}

// Sending describes a Send.
type Sending struct {
	// What completes "it …", as in "sends mail".
	What string
	// Unknown is set for an MCP tool that waits only because it is not known to be harmless.
	Unknown bool
	// Details are taken from the call, recipients and amounts first. They are not escaped for a terminal.
	Details []Detail
}

// Detail is one fact for the person who approves a send.
type Detail struct{ Label, Text string }

// Gap describes something that the analysis could not see.
type Gap struct {
	Why   string
	Hides Hides
}

// Hides is how much may lie in a Gap.
type Hides uint8

const (
	// Boundless means that the analysis gave up. It asks in every mode.
	Boundless Hides = iota
	// Commands means that any command may run, so every deny and ask rule is a maybe.
	Commands
	// Details means that the call cannot be proven, but shows no sign of a denied act.
	Details
)

// Origin is where an effect came from.
type Origin struct {
	// Text is the source text, before expansion.
	Text string
	// Start and End are the bytes of the call's command that led to the effect.
	Start, End int
	// Via is the innermost script or launcher that holds Text, if any.
	Via *Step
}

// Step is one link in the chain from a call's command to an effect.
type Step struct {
	Outer *Step
	// Label is a command, or a position such as "package.json:7".
	Label string
	// Stored is the text of the file, for a script that was on disk before the call.
	Stored string
	// Written is set for a script that the call itself wrote.
	Written bool
}

// Chain lists the steps from the call's command to the effect's own text.
// It is empty for an effect of a tool that has no command.
func (o Origin) Chain() []string {
	if o.Text == "" && o.Via == nil {
		return []string{}
	}
	chain := []string{o.Text}
	for step := o.Via; step != nil; step = step.Outer {
		chain = append(chain, step.Label)
	}
	slices.Reverse(chain)
	return chain
}

// StoredScript returns the text of the innermost script on disk that holds the effect, or "".
func (o Origin) StoredScript() string {
	for step := o.Via; step != nil; step = step.Outer {
		if step.Stored != "" {
			return step.Stored
		}
	}
	return ""
}

// Subject is what the effect acts on, with unknown parts shown as "…".
func (e *Effect) Subject() string {
	switch e.Kind {
	case Run:
		return e.Command.String()
	case Read, Write, Delete:
		return Display(e.Path.Name)
	case Connect, Tool:
		return Display(e.Name)
	case Send:
		return Display(e.Sending.What)
	case Unknown:
	}
	return e.Gap.Why
}
