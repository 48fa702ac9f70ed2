package program

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// Send describes the uses of a program that reach people or move money.
type Send struct {
	// Words are the first arguments that are no options. Each lists its choices between bars, and may have a "*".
	Words string
	// What completes "it …". Unless lists the options with which nothing is sent.
	What, Unless string
}

// What a Send does.
const (
	SendsMail         = "sends mail"
	SendsMessage      = "sends a message"
	Notifies          = "notifies people"
	Invites           = "sends or changes an invitation"
	MakesCall         = "makes a phone call"
	Publishes         = "publishes"
	ChangesRepository = "changes a shared repository"
	MovesMoney        = "moves money"
)

// Mailer describes a program that sends to its operands, and reads a mailbox when it has none.
// The Sending options send without an operand. With a Checking option, operands are not sent to.
type Mailer struct{ Sending, Checking string }

// MailServer lists the options that name the server and its port.
type MailServer struct{ Host, Port string }

// Socket describes a program that copies its input to a connection. Words and Unless are as in [Send].
type Socket struct{ Words, Unless string }

// HTTPClient names the options by which a program makes a request.
type HTTPClient struct {
	Style HTTPStyle
	// Words is as in [Send], for a client of the style ByOptions.
	Words string
	// Address is set for a client that takes its address as an option's value.
	Method, Address string
	// Data options hold a body, or "@" and a file. The value of one of Uploads is a file.
	Data, Uploads string
}

// HTTPStyle is how the rest of a client's arguments shape its request.
type HTTPStyle uint8

// The styles. PathOnX takes a path on the API of X, and PathOnForge one on that of a code host, after the word "api".
const (
	ByOptions HTTPStyle = iota + 1
	LikeCurl
	LikeHTTPie
	LikeLWP
	PathOnX
	PathOnForge
)

// CodeRunner describes how a program takes code. Rules reach its scripts and its shell text, and the send gate all of it.
type CodeRunner struct {
	// Words lists the subcommands, one of which must be among the arguments.
	Words    string
	Language effect.Language
	// Inline lists the options whose value is code, and Suffix ends the name of a script among the arguments.
	Inline, Suffix string
	// FromInput holds if the arguments give no code. FromModule is Python's -m.
	FromInput, FromOperands, FromModule bool
}

// Always is the SetUp of a program that prints settings for a shell whatever its arguments are.
const Always = "*"

// Passwords lists the options that take a secret although their names do not say so.
type Passwords struct {
	Options string
	// After is what parts the user from the password, if Options take both.
	After string
	// PlainOptions take a secret that is not joined to a user's name. A cookie option may name a file instead.
	PlainOptions string
	// IsAttached is set when a separate word is not the option's value.
	IsAttached bool
}

// SecretOperand describes a command that takes a secret as a plain argument.
type SecretOperand struct {
	// Words are the subcommands. Each lists its choices between bars.
	Words string
	// After counts the operands before the secret.
	After int
	// InPairs is set when the values of NAME=value operands are the secrets, whatever the names.
	InPairs bool
	// Needs is the letter of an option without which the secret is asked for.
	Needs string
}

// SetsUpShell reports whether a command only prints settings for a shell, as pyenv init does.
func SetsUpShell(argv []effect.Word) bool {
	call := Parse(argv)
	// A launcher prints what its command does: mise exec -- env.
	if call.HasUse(Command) || hasAnyWord(argv, "exec x run --") {
		return false
	}
	words := call.Facts.SetUp
	return words == Always || hasAnyWord(argv[1:min(len(argv), 3)], words)
}

// addRunCode lists the script that a program such as coverage runs, and the text that one such as vagrant hands to another machine.
func (c *Call) addRunCode(args []effect.Word) {
	for _, runner := range c.Facts.RunsCode {
		if runner.Words != "" && !hasAnyWord(args, runner.Words) {
			continue
		}
		for i, arg := range args {
			if code, isCode := optionValue(runner.Inline, args[i:]); isCode && runner.Language.IsShell() {
				c.Uses = append(c.Uses, Use{Role: RemoteCode, Word: code})
			}
			isScript := runner.Language != 0 && runner.Suffix != "" && strings.HasSuffix(arg.Text, runner.Suffix)
			if isScript {
				c.Uses = append(c.Uses, Use{Role: Script, Word: arg, Args: args[i+1:], Language: runner.Language})
			}
			if isScript || arg.Text == "-m" { // what follows is the script's or the module's own
				break
			}
		}
	}
}
