// Package client holds the facts about each agent client, as one descriptor of plain data in a file of its own.
// Deciding, the sandbox, install and doctor all read them here. The code that talks to a client is its adapter.
package client

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wicket/wicket/internal/base/disk"
)

// All lists the clients. The files of each are guarded.
var All = []*Client{&Claude, &Codex, &Gemini, &Copilot, &OpenCode, &Cursor}

// Client describes one agent client. Paths have forward slashes.
type Client struct {
	// Name is the client's name in flags and in the log, Title its name in a sentence, and Program the command that starts it.
	Name, Title, Program string
	// Native is set for the one client whose settings are Wicket's policy, and whose tools the rules name.
	Native bool

	// Folder is the client's user folder, from the home folder.
	Folder string
	// FolderVariable names another user folder or, with VariableNamesParent, the folder that holds it.
	FolderVariable      string
	VariableNamesParent bool
	// ProjectVariable tells a hook which folder the session started in. Without one, that is where the hook runs.
	ProjectVariable string
	// Untested is set if the adapter was written from documents, and no test has run the client.
	Untested bool

	Files     Files
	Switches  Switches
	Sandbox   Sandbox
	MCP       MCP
	Temporary Temporary
	Hook      Hook
}

// Files are the files and folders that decide whether a client runs its hooks. An agent may not change them unasked.
type Files struct {
	// Settings hold settings, hooks and agents, in the home folder and at any depth of a project.
	Settings []string
	// User are further ones, which count only in the user folder.
	User []string
	// ProfileSuffix ends the name of any file in the user folder that can be laid over the settings.
	ProfileSuffix string
	// Variables each name a file that is read in place of a usual one.
	Variables []string
	// System are the administrator's folders: that of Linux, and then that of macOS if it differs.
	System []string
}

// Switches are the ways to start a client without its hooks, beside moving its files.
type Switches struct {
	// Packages are further names under which a package runner starts the client.
	Packages []string
	// Arguments turn hooks off or change the settings. Where an entry has several words, all must be present.
	Arguments []string
	// SettingsOptions take settings as text or as a file. They count when those hold one of the Keywords.
	SettingsOptions, Keywords []string
	Variables                 []string
}

// Sandbox is what every sandbox hides of a client, and what the client needs to run in one.
type Sandbox struct {
	// Credentials are hidden. They are given from the home folder.
	Credentials []string
	// Hosts serve the client's API and its sign-in. Each of URLVariables can name another.
	Hosts, URLVariables []string
	// VariablePrefixes begin the variables that the client gets, secret or not.
	VariablePrefixes []string
	// Set lists variables as NAME=value, and Unset by name.
	Set, Unset []string
	// These lie in the user folder, where other writes end with the run. Writes to Lasting stay, Private starts empty,
	// and the client gets a copy of each of Copied, which it can replace.
	Lasting, Private, Copied []string
	// Scratch lists further folders that the client writes to, from the home folder. Of these writes only those to Credentials stay.
	Scratch []string
	// Optional lists parts of the paths that the client writes if it can. A refusal of those is reported only if the command fails.
	Optional []string
	// Keys and SignIn stay outside, and the client gets stand-ins.
	Keys   []Key
	SignIn SignIn
}

// Key is a secret that the client sends in a header, and that never changes by itself.
type Key struct {
	Variables []string
	// Hosts get it, unless URLVariable names another.
	Hosts       []string
	URLVariable string
	// File is one of Credentials. Pattern finds the key in it, as its first group.
	File, Pattern string
	// SignInMark stands in File when that also holds a sign-in which the client renews. The file must then stay as it is.
	SignInMark string
	// RememberedBytes is how much of the key's end File keeps, as the person's consent to use it.
	RememberedBytes int
}

// SignIn is a pair of OAuth tokens that Wicket renews in the client's place.
type SignIn struct {
	// File lies in the user folder, and so does Lock, a folder that the client makes while it renews them.
	File, Lock string
	// Member is the object in File that holds them.
	Member             string
	TokenURL, ClientID string
	// Hosts get the access token, as does the one that URLVariable names.
	Hosts       []string
	URLVariable string
}

// Temporary is what a client keeps in the temporary folder.
type Temporary struct {
	// Variable names another folder for it.
	Variable string
	// Prefixes begin its names there. The first, with the user's number, has a folder for each project and in that one for each session.
	Prefixes []string
	// Drafts is the folder, in a session's, that its model is told to write to.
	Drafts string
}

// MCP is how an MCP server can tell the client.
type MCP struct {
	// InfoName is the name in its clientInfo.
	InfoName string
	// CallIDKey is where it repeats, in _meta, the ID under which its hook saw a call. Not all do.
	CallIDKey string
}

// Hook says how Wicket's hook is installed in a client.
type Hook struct {
	// Events are the events that Wicket answers. The first comes before a tool call.
	Events  []string
	Matcher string
	// UserFile lies in the user folder, and ProjectFile in the project. The native client has a file for each layer instead.
	UserFile, ProjectFile string
	// AllowsComments is set if the client reads such a file when it has comments.
	AllowsComments bool
	// Flat is set if such a file lists handlers without groups, and ReadsFolder if the client reads every JSON file beside it too.
	Flat, ReadsFolder bool
	// Borrows lists the layers of the native client's settings whose hooks this client runs as well, perhaps without their "args".
	Borrows []string
	// TrustedByPosition is set if the client remembers its trust in a hook by the hook's place in the file.
	TrustedByPosition bool
	WorksOnWindows    bool

	// ProgramKey holds the program, beside "args". If it is empty, "command" holds shell text.
	ProgramKey string
	// ShowsArguments is set if the client's message about a hook that cannot start quotes its arguments.
	ShowsArguments bool
	// Members are the handler's other members, as JSON.
	Members []string
	// BlockingMember is one more, and BlockingSuffix is shell text after the command. Both make a failure block the call.
	BlockingMember, BlockingSuffix string

	// NextStep is what the person must know or do after an install.
	NextStep string
	// Unseen says what never reaches the hook.
	Unseen string
}

// UserFolder returns the user folder under these variables. It is relative if the variable's value is.
func (c *Client) UserFolder(home string, getenv func(string) string) string {
	switch moved := getenv(c.FolderVariable); {
	case moved == "":
		return filepath.Join(home, c.Folder)
	case c.VariableNamesParent:
		return filepath.Join(moved, filepath.Base(c.Folder))
	default:
		return moved
	}
}

// InFolder returns those paths that lie in Folder, and so move with it, as paths from there.
func (c *Client) InFolder(paths []string) (inside []string) {
	for _, name := range paths {
		if rest, ok := strings.CutPrefix(name, c.Folder+"/"); ok {
			inside = append(inside, rest)
		}
	}
	return inside
}

// IsSwitchVariable reports whether setting a variable can start the client without its hooks.
func (c *Client) IsSwitchVariable(name string) bool {
	return name == "HOME" || name == c.FolderVariable || slices.Contains(c.Files.Variables, name) || slices.Contains(c.Switches.Variables, name)
}

// FindSettings returns the first of any client's Files.Settings that matches, or "".
func FindSettings(matches func(file string) bool) string {
	for _, c := range All {
		if i := slices.IndexFunc(c.Files.Settings, matches); i >= 0 {
			return c.Files.Settings[i]
		}
	}
	return ""
}

// IsSettings reports whether a path, at any depth, is or lies in what a client reads as settings, hooks or agents.
func IsSettings(name string) bool {
	name = disk.Fold("/" + filepath.ToSlash(name) + "/")
	return slices.ContainsFunc(foldedSettings(), func(part string) bool { return strings.Contains(name, part) })
}

var foldedSettings = sync.OnceValue(func() (parts []string) {
	for _, c := range All {
		for _, file := range c.Files.Settings {
			parts = append(parts, "/"+strings.ToLower(file)+"/")
		}
	}
	return parts
})

// MayBringSettings is IsSettings, but also counts a link in the place of a folder such as .claude, which would bring its own files.
func MayBringSettings(name string, isLink bool) bool {
	holds := func(file string) bool { return IsSettings(name + "/" + file) }
	return IsSettings(name) || isLink && slices.ContainsFunc([]string{"agents", "settings.json", "hooks.json"}, holds)
}
