// Package plan turns a policy into what a sandbox must hold: which files are writable or hidden,
// which hosts can be reached, and which rules it cannot enforce. Making a plan changes nothing.
package plan

import (
	"slices"
	"time"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
	"github.com/wicket/wicket/internal/sandbox/egress"
)

// Access is what a command can do with a path. The zero value hides it.
type Access uint8

// The kinds of access.
const (
	Hidden Access = iota
	ReadOnly
	// Private is an empty folder that ends with the run.
	Private
	// Scratch shows the real files, and takes changes that end with the run.
	Scratch
	// Throwaway shows the real files, and keeps changes apart until a person applies them.
	Throwaway
	Writable
)

func (a Access) String() string {
	return [...]string{Hidden: "hidden", ReadOnly: "read-only", Private: "private", Scratch: "scratch", Throwaway: "throwaway", Writable: "writable"}[a]
}

// strongestFirst ranks the kinds of access by what they let a command do.
var strongestFirst = []Access{Writable, Throwaway, Scratch, Private, ReadOnly, Hidden}

func (a Access) isWeakerThan(b Access) bool {
	return slices.Index(strongestFirst, a) > slices.Index(strongestFirst, b)
}

// Masks reports whether the real files beneath such an entry are out of sight.
func (a Access) Masks() bool { return a == Hidden || a == Private }

// TakesChanges reports whether the real files beneath such an entry appear writable.
func (a Access) TakesChanges() bool { return a == Scratch || a.Persists() }

// Persists reports whether changes beneath such an entry outlast the run.
func (a Access) Persists() bool { return a == Throwaway || a == Writable }

// Exception is a change to a protected path that ordinary work with git needs, and that can start no program.
type Exception uint8

// The exceptions.
const (
	NoException Exception = iota
	// GitConfig takes changes to harmless keys.
	GitConfig
	// Removable belongs to a linked worktree that the command may remove. It cannot be made again.
	Removable
	// HoldsWorktrees lets git make WorktreesFolder in it, which is then writable.
	HoldsWorktrees
)

// WorktreesFolder is where, in its own folder, Claude Code keeps a project's worktrees.
const WorktreesFolder = "worktrees"

// Cause is the kind of reason for an entry. It is zero for most of Wicket's own.
type Cause uint8

const (
	// byDeny is a rule, or a key under "sandbox".
	byDeny Cause = iota + 1
	byAsk
	byFlag
	asCredentials
	// asCopy shows a file without its secrets, or with stand-ins for them.
	asCopy
	// asReliedOn keeps a shared folder read-only for the sake of programs outside.
	asReliedOn
)

// Entry gives a path, and all beneath it, another access than the entry above it does. The root is read-only.
type Entry struct {
	// Path has no link in it.
	Path   string
	Access Access
	// Why names the rule, setting, flag or default behind the entry, for a person. Cause is its kind, where that matters.
	Why   string
	Cause Cause
	IsDir bool
	// Missing is set for a path that must not be created.
	Missing bool
	// Exception is the one change that a read-only entry takes all the same.
	Exception Exception
	// IsCache is set for Scratch whose changes are kept for the project's later runs.
	IsCache bool
	// ReadsEmpty is set for Hidden that can be opened. Tools read all that they find in a project, and die of an error.
	ReadsEmpty bool
	// Content, if not nil, is what the command finds in this file instead.
	Content      []byte
	IsExecutable bool
	// Fallback stands in for Scratch where there are no overlays.
	Fallback Access
	// Pins are the folders and links beneath the entry that lead to another one, and so must stay in place.
	Pins []string
	// Parent is the index of the entry above, or -1.
	Parent int
}

// Plan is all that a sandbox holds.
type Plan struct {
	Places settings.Places
	// Command is the request's, with what an agent needs. It starts in Dir.
	Command []string
	Dir     string
	Entries
	// LateMasks lists missing paths, to hide when they appear. They may lead through links.
	LateMasks []string
	// Seeds are ordinary files that the command finds in a scratch folder, or in the sandbox's own.
	Seeds []Seed
	// Protected lists what a throwaway run never applies.
	Protected []string
	// Creates lists the missing folders that Prepare makes.
	Creates []string

	Network egress.Policy
	// FixedRemotes names git's remotes that are configured outside the repository's own file.
	FixedRemotes []string
	// ProgramFolders are those in caches where tools install programs.
	ProgramFolders []string

	// Sockets are the Unix sockets outside that can be reached. With AllSockets, any can.
	Sockets    []Socket
	AllSockets bool
	// Nested lets the command start sandboxes of its own.
	Nested bool
	// MayShareProc lets the command see the machine's /proc where it cannot have its own.
	MayShareProc bool
	// Denies are the Bash rules that hold for every program as it starts.
	Denies []*rule.Rule
	// IsSession is set for a plan without a Command. Its Denies include the ask rules, since nobody can be asked from inside.
	IsSession bool
	// ClosedPrefixes begin the paths, in a shared folder, that are hidden when they appear and cannot be created.
	ClosedPrefixes []string
	// GrantTTL bounds the grants that the sandbox spends.
	GrantTTL time.Duration

	// Env is the command's whole environment, and HiddenVariables names what was left out of it.
	Env, HiddenVariables []string
	// EnvFor returns the same for a command of a session that has these variables outside.
	EnvFor func(outside []string) []string
	// Unenforced lists each rule or setting that the sandbox holds only in part, or not at all.
	Unenforced []Gap

	// keptReadOnly are the paths that no flag can open. One is not among the Entries if all around it is read-only anyway.
	keptReadOnly []Entry
}

// Seed is a file that exists only inside. With no content, it is not made.
type Seed struct {
	Path    string
	Content []byte
}

// Socket is a Unix socket, or a folder of them.
type Socket struct{ Path, Why string }

// Gap is a rule or a setting, and what the sandbox does not hold of it.
type Gap struct {
	What, Why string
	// Warns is set when the person asked for something and will not get it.
	Warns bool
}

// Warnings lists, one line each, what the person asked for and will not get.
func (p *Plan) Warnings() []string {
	var lines []string
	for _, gap := range p.Unenforced {
		if gap.Warns {
			lines = append(lines, gap.What+": "+gap.Why)
		}
	}
	return lines
}

// ThrowawayFolders lists the folders whose changes are kept apart, the project first.
func (p *Plan) ThrowawayFolders() []string {
	folders := []string{disk.Real(disk.OS{}, p.Places.Project)}
	for _, e := range p.Entries {
		if e.Access == Throwaway && e.Path != folders[0] {
			folders = append(folders, e.Path)
		}
	}
	return folders
}

// Request is what a run adds to the settings. A relative path starts from Dir.
type Request struct {
	// Command may be empty. If it names a known agent, the plan lets that reach its API and its own state.
	Command []string
	Dir     string
	// Env is the environment to start from.
	Env []string
	// Executable is Wicket's own program.
	Executable string

	Write, Read, Hide, Sockets []string
	Hosts                      []string
	Publish, Reach             []string
	// Variables holds names to let through, and NAME=value to set.
	Variables []string
	Throwaway bool
	Nested    bool
	// Session is set for a sandbox that runs the shell commands of a client which stays outside.
	Session *Session
}
