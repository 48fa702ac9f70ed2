// Package program knows what programs do with their arguments.
//
// The knowledge is a table of [Spec] values, one file for each family of programs.
// [Parse] reads an argument list by that table. It touches no file and runs nothing.
//
// Tables must be plain composite literals, with no function calls, so that the
// linker lays them out and a hook process spends no time building them.
package program

import (
	"slices"

	"github.com/wicket/wicket/internal/base/effect"
)

// Spec describes a program or one of its subcommands.
type Spec struct {
	// Names separates programs or subcommands that behave alike by spaces, and the aliases
	// of one subcommand by bars, the canonical name first: "install remove|rm".
	Names string
	// Nature holds only if every option and operand is understood; otherwise the command is opaque.
	Nature effect.Nature
	// Prints is what is known of the standard output.
	Prints Output
	// Language is that of the program's Code and Script values.
	Language effect.Language
	// Last, if set, is the role of the last of two or more operands.
	Last Role
	// Traits hold for every use of the program. A subcommand has its own.
	Traits Trait
	// Options lists every option that the program is known to take.
	Options []Option
	// Operands gives the role of each operand in order. The last role repeats.
	// With none listed, an operand makes the command opaque.
	// For a program with subcommands, it applies when the first operand is not one.
	Operands []Role
	// Default is the operand that applies when no operand has a path role.
	Default string
	// Sub lists the subcommands.
	Sub []Spec
	// Version lists the arguments, beside --version and --help, that alone only print.
	Version string
	// Skip is how to leave a name out of a recursive read, with %s for the name.
	// SkipDir is set if a folder takes another form.
	Skip, SkipDir string
	// Discards lists the work that the command throws away. Removing a file is said by the role Deletes.
	Discards []Discard

	// Scan replaces the usual reading of options and operands, for a grammar like find's.
	Scan func(call *Call, args []effect.Word)
	// Refine adjusts the call after its Uses were listed, for a language like sed's.
	Refine func(call *Call)
	// Named lists the files or commands that the content of a Manifest names.
	Named func(call *Call, content effect.Word) []Use

	// The remaining fields are facts about a whole program, which [FactsOf] finds. None makes a call read-only.

	// Outputs says where an opaque call writes.
	Outputs []Outputs
	// ProjectFiles can make the program run a project's code, or hand over to the project's copy, even for --version.
	ProjectFiles []ProjectFile
	// ActsWhenAsked is set if --version or --help may run its input, start plugins or connect, whatever the project holds.
	ActsWhenAsked bool
	// IsSpelledOut marks a program that nobody keeps in a variable. An ask rule for it leaves "$PYTHON" and the like alone; a deny does not.
	IsSpelledOut bool

	// Sends, Mailer, MailServer, Socket, HTTP and RunsCode tell the send gate how the program reaches people.
	Sends      []Send
	Mailer     *Mailer
	MailServer *MailServer
	Socket     *Socket
	HTTP       *HTTPClient
	RunsCode   []CodeRunner
	// SetUp lists the arguments with which it only prints settings for a shell, as in pyenv init.
	SetUp string
	// DrivesBrowser marks subcommands such as click and fill, RunsImages a run like docker's,
	// and RunsTasks operands that name tasks which the project defines.
	DrivesBrowser, RunsImages, RunsTasks bool

	// Outside says which uses cannot work in a sandbox.
	Outside *Outside
	// OnlyPassesOn marks a runner that starts the command that it is given, and nothing of the project's.
	OnlyPassesOn bool

	// Passwords and SecretOperands say which arguments are masked in the log and kept out of rules.
	Passwords      *Passwords
	SecretOperands []SecretOperand

	// Variants gives some of the Names other facts, in place of all those above. They keep the entry's syntax.
	Variants []Spec
}

// Option describes options that behave alike.
type Option struct {
	// Names separates options by spaces and the spellings of one option by bars:
	// "-r|-R|--recursive -f|--force". The name "-#" stands for a number, as in head -20.
	Names string
	// Value is the role of the option's value. Zero means that it takes none.
	Value Role
	// Before counts the plain values ahead of that one, as in jq --rawfile NAME FILE.
	Before uint8
	// Traits are what giving the option adds to the call.
	Traits Trait
	// Means lists the options that this one stands for when rules are matched.
	Means string
}

// Role is what a program does with a value.
type Role uint8

// Roles of operands and option values.
const (
	// Text is never opened or run.
	Text Role = iota + 1
	// Subject is text whose presence makes the command change something, unless it Queries.
	Subject
	// Pattern is a first operand that is text, and is left out when an option GivesPattern.
	Pattern
	// Refused ends a list of roles: a further operand makes the command opaque.
	Refused

	// Reads opens a file, or with Recursive a tree. "-" is the standard input.
	Reads
	// ReadsOne is like Reads but never recursive, as for grep -f.
	ReadsOne
	// Lists sees the name, size or permissions of a path, or the names in a folder.
	Lists
	// Writes creates or changes a path, or with Recursive a tree. "-" is the standard output.
	Writes
	// Edits reads a file and writes it.
	Edits
	// Deletes removes a path, or with Recursive a tree.
	Deletes
	// Moves reads a path with all beneath it, and removes it.
	Moves
	// LinkTarget is what a new link points at.
	LinkTarget
	// Destination receives the Reads, Moves and LinkTarget operands: under their own names if it is a folder.
	Destination
	// Unpacks is a folder that gets files of unknown names.
	Unpacks
	// Mentions is a read that only denies and asks apply to, because the
	// program confines it or is opaque anyway: git add FILE, python FILE.
	Mentions
	// Touches is a write that only denies, asks and guards apply to: git restore FILE.
	Touches
	// Revision is a git revision, REV:path or a path, and is treated like Mentions.
	Revision
	// Dir is the folder that the program changes to before it reads other paths.
	Dir
	// URL is fetched. A file: URL is read.
	URL

	// Include, Exclude and ExcludeDir are name patterns that narrow a recursive read.
	Include
	Exclude
	ExcludeDir
	// Glob is Include, or after a "!" Exclude and ExcludeDir.
	Glob
	// Depth limits a recursive read.
	Depth

	// Command is a program that is started. It takes all the remaining arguments.
	Command
	// ShellWords takes all the remaining arguments, joins them with spaces and hands them to sh.
	ShellWords
	// ShellCode is text handed to a shell.
	ShellCode
	// Code is inline code in the Spec's Language. As an operand it takes the remaining arguments.
	Code
	// Script is a file of code in the Spec's Language, or "-" for the standard input.
	// As an operand it takes the remaining arguments.
	Script
	// Placeholder is the text that xargs replaces with each line of its input.
	Placeholder
	// Assignment is NAME=value for the environment of what the program starts.
	Assignment
	// PackageScript names a script of package.json. It takes the remaining arguments.
	PackageScript
	// WorkspaceScript names a script of the packages in a workspace. The Use's Args are the filters that select them, or none for all.
	WorkspaceScript
	// Makefile runs make: the Use's Word is the file, or empty, and its Args are targets and assignments.
	Makefile
	// Tasks runs a task runner: the Use's Word is the file that the call names, or empty. Its Args are the runner's name and then its tasks.
	Tasks
	// RemoteCode is text for the shell of another machine. If it is empty, that shell reads the standard input.
	RemoteCode
	// Loads is a file such as .env, whose variables the program and all that it starts then have.
	Loads
	// Shows names a variable that is printed. An empty word stands for all.
	Shows
	// Manifest is a file, or "-" for the standard input, whose content names more files or commands: a patch, a list or a crontab.
	Manifest
	// GitAlias is a word that may name a git alias. It takes the remaining arguments.
	GitAlias
	// GitSetting is key=value, set for this command as by git -c.
	GitSetting
	// StoresGitSetting is key=value, written to git's configuration.
	StoresGitSetting
)

// Trait is a set of facts about a program, or about a call that gives an option.
type Trait uint64

// Traits of a Spec that describe its syntax.
const (
	// OptionsFirst ends options at the first operand.
	OptionsFirst Trait = 1 << iota
	// SingleDash marks long options with one dash and no clusters, as in go and terraform.
	SingleDash
	// Abbreviates accepts a unique start of a long option. Such a call is never read-only.
	Abbreviates
	// SharesOptions lets the options also stand after a subcommand, as in kubectl.
	SharesOptions
	// TakesAssignments accepts NAME=value before a Command, as env does.
	TakesAssignments
	// SubcommandsHelp marks a program whose every listed subcommand only prints when given --help alone.
	SubcommandsHelp
	// Inert programs treat every argument as text, known or not.
	Inert
	// MayStopEarly marks a program that has OptionsFirst on BSD only, so that
	// the value of an option after an operand may itself be an operand.
	MayStopEarly
	// SeveralParsers marks a command whose arguments go through one parser after another, as git log's do.
	// Each knows only some of the options, so a cluster may fall apart and a value may be taken for an option.
	SeveralParsers
	// PlainOnly proves no call in which a value or an operand could be an option. It is for a program whose parser
	// has ways of its own, differs between systems, or cannot be tested. A program's subcommands have it too.
	PlainOnly

	// Attached marks an option whose value is optional and only counts when joined to it.
	Attached
	// MayTakeValue marks an option that takes a value on some systems only. It is listed without, so that the value is judged as an operand.
	MayTakeValue
	// Harmless marks an option before a subcommand that an allow rule need not name.
	Harmless
	// TakesToken lets "-#" match a SafeToken, as in head -$count.
	// It is for programs where no option that the token could spell does harm.
	TakesToken

	// Acts makes a read-only command opaque.
	Acts
	// Changes makes a command one that is known to change something.
	Changes
	// Queries makes a command read-only and its Subject operands plain text.
	Queries
	// GivesPattern means that no operand is the Pattern, Code or Script.
	GivesPattern
	// InPlace turns Reads operands into Edits.
	InPlace
	// NamesOnly turns Reads operands into Lists.
	NamesOnly
	// StartsNothing means that a Command, Code or Script is not run: command -v, bash -n.
	StartsNothing

	// Recursive makes path operands reach what is beneath them.
	Recursive
	// SkipsHidden and SkipsIgnored narrow a recursive read; ShowsHidden and ShowsIgnored undo that.
	SkipsHidden
	SkipsIgnored
	ShowsHidden
	ShowsIgnored
	// FollowsLinks makes a recursive read enter links.
	FollowsLinks
	// Narrows marks a limit on a recursive read that is not modelled, such as rg --type.
	Narrows
	// PrintsNames makes the output a list of the files reached, as grep -l does.
	PrintsNames
	// Enumerates marks a program that prints the names in its trees, also where Prints cannot promise it.
	Enumerates
	// Rewrites means that the output is no longer what the Spec's Prints says.
	Rewrites
	// Appends means that the input is added to a Writes operand. With KeepsContent its text does not change, and with DropsContent none of it stays.
	Appends
	KeepsContent
	DropsContent
	// Symbolic means that a LinkTarget is read from the link's folder.
	Symbolic
	// KeepsRemoved means that what the call Deletes is kept elsewhere, as in a stash.
	KeepsRemoved
	// OntoDestination means that the Destination is replaced even if it is a folder.
	OntoDestination

	// Launches means that a rule for this program allows what it starts, as for sudo but not find.
	Launches
	// ClearsEnvironment means that the Command gets only a part of the environment.
	ClearsEnvironment
	// FeedsInput adds the words of the standard input to the Command, as xargs does, or each line to the ShellCode.
	FeedsInput
	// Elsewhere runs the Command in a container, where this machine's paths mean nothing.
	Elsewhere
	// UsesRepository marks a program that obeys the git configuration of its working directory.
	UsesRepository
)

// Has reports whether any of the traits in other is set.
func (t Trait) Has(other Trait) bool { return t&other != 0 }

// Output is what is known of a program's standard output.
type Output uint8

// The zero Output is any text.
const (
	// Token is one [effect.SafeToken].
	Token Output = iota + 1
	// Tokens is any number of them.
	Tokens
	// Input is the standard input, or the operands' content.
	Input
	// SomeLines is some lines of the standard input, in any order.
	SomeLines
	// Listing is the names in the tree of the one path operand.
	Listing
	// TempPath is the name of a new file or folder in the temporary folder.
	TempPath
	// RepositoryRoot is the top folder of the git working tree.
	RepositoryRoot
	// ProgramPath is the path of the program that the operand names.
	ProgramPath
	// BaseName, DirName and RealPath are those parts and forms of the operand.
	BaseName
	DirName
	RealPath
)

// IsText reports whether values of the role are neither opened nor run, and steer nothing.
func (r Role) IsText() bool { return r.isOneOf(Text, Subject, Pattern, Refused) }

// IsPath reports whether values of the role name files.
func (r Role) IsPath() bool {
	return r.isOneOf(Reads, ReadsOne, Lists, Writes, Edits, Deletes, Moves, LinkTarget, Destination, Unpacks) || r.IsOnlyRestricted()
}

// IsOnlyRestricted reports whether values of the role are paths that need no allow rule, though denies and asks apply.
func (r Role) IsOnlyRestricted() bool { return r.isOneOf(Mentions, Touches, Revision) }

// AffectsWhatRuns reports whether values of the role are run, or can choose what is.
func (r Role) AffectsWhatRuns() bool {
	return r.takesRest() || r.isOneOf(ShellCode, Placeholder, Assignment, WorkspaceScript, Makefile, Tasks, RemoteCode, Manifest, GitSetting, StoresGitSetting)
}

func (r Role) isOneOf(roles ...Role) bool { return slices.Contains(roles, r) }

// takesRest reports whether an operand of the role ends the program's own arguments.
func (r Role) takesRest() bool {
	return r.isOneOf(Command, ShellWords, Code, Script, PackageScript, GitAlias)
}
