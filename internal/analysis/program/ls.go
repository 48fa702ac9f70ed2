package program

import (
	"github.com/wicket/wicket/internal/base/effect"
)

// Directory is how a call of ls chooses and prints names.
type Directory struct {
	// Hidden includes the names that begin with a dot.
	Hidden bool
	// Itself prints a folder's own name instead of those in it.
	Itself bool
	// MarksFolders puts a slash after each folder's name.
	MarksFolders bool
	// Partial is set when an option leaves some names out.
	Partial bool
}

// Directory reports whether the call is one of ls. What -R adds is printed without its folder, and so names no file.
func (c *Call) Directory() (Directory, bool) {
	if !effect.InList(c.Program.Names, "ls") {
		return Directory{}, false
	}
	return Directory{
		Hidden: c.Has("-a", "-A", "-f"), Itself: c.Has("-d"), MarksFolders: c.Has("-p", "-F"),
		Partial: c.Has("-I", "--ignore", "--hide"),
	}, true
}
