package plan

import (
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/wicket/wicket/internal/base/disk"
)

// action is what a mount rule does to a path. To mask a path is to mount something empty over it.
type action string

const (
	// maskByDefault hides a credential, unless another rule names that path or one beneath it.
	maskByDefault action = "mask by default"
	// giveAccess sets the rule's access.
	giveAccess action = "give access"
	// showInPrivate shows a real path inside a private folder. unmask also shows a hidden one.
	showInPrivate action = "show in private"
	unmask        action = "unmask"
	// protect makes a path read-only, except where a built-in rule gives access beneath it.
	protect action = "protect"
	// keepReadOnly makes a path read-only, whatever rules lie beneath it.
	keepReadOnly   action = "keep read-only"
	replaceContent action = "replace content"
	// mask hides a path, except for what other rules open beneath it.
	mask action = "mask"
	// keepMasked hides a path, whatever rules lie beneath it.
	keepMasked action = "keep masked"
)

// precedence is the order in which the rules for one path are applied, so the later one wins.
var precedence = []action{maskByDefault, giveAccess, showInPrivate, unmask, protect, keepReadOnly, replaceContent, mask, keepMasked}

func (a action) compare(b action) int {
	return slices.Index(precedence, a) - slices.Index(precedence, b)
}

// mountRule is what one default, flag or setting asks for a path and all beneath it.
type mountRule struct {
	path   string
	action action
	access Access
	why    string
	cause  Cause
	// builtIn is set where Wicket itself gives access, and not the person.
	builtIn bool
	// isReserved is set when the path must not be created either. Its placeholder, if it needs one, is a file if content is not nil.
	isReserved bool
	content    []byte
	fallback   Access
	exception  Exception
	isCache    bool

	exists, isDir bool
	// links are those that led to path.
	links []string
}

func (m mountRule) isFlag() bool { return m.cause == byFlag }
func (m mountRule) opens() bool  { return m.action == giveAccess || m.action == unmask }
func (m mountRule) masks() bool  { return m.action == mask || m.action == keepMasked }
func (m mountRule) restricts() bool {
	return m.action == protect || m.action == keepReadOnly || m.masks()
}

// linkRecorder notes the links that a path is resolved through.
type linkRecorder struct {
	disk.Files
	links []string
}

func (r *linkRecorder) Link(name string) (string, bool) {
	r.links = append(r.links, name)
	return r.Files.Link(name)
}

// add resolves a mount rule's path. A path that does not exist matters only if it is reserved.
func (p *planner) add(m mountRule) {
	recorder := &linkRecorder{Files: p.files}
	m.path, m.links = disk.Real(recorder, m.path), recorder.links
	mode, exists := p.files.Type(m.path)
	m.exists, m.isDir = exists && mode&fs.ModeSymlink == 0, mode.IsDir()
	if m.exists && m.restricts() && isEmptyPlaceholder(m.path) {
		m.exists = false
	}
	if !m.exists && m.isReserved {
		// A file in the place of a parent does as well as a placeholder, if it stays.
		for above := path.Dir(m.path); !exists; above = path.Dir(above) {
			mode, exists = p.files.Type(above)
			if exists && !mode.IsDir() {
				m.path, m.exists = above, true
			}
		}
		m.isDir = !m.exists && m.content == nil
	}
	if m.restricts() {
		p.Protected = append(append(p.Protected, m.path), m.links...)
	}
	if m.action == giveAccess && !m.exists {
		p.note(Gap{What: m.why, Why: m.path + " does not exist, so it cannot be opened"})
	}
	p.mountRules = append(p.mountRules, m)
}

// IsPlaceholder reports whether a mode is that of a placeholder. Sticky means nothing else unless all may write.
func IsPlaceholder(mode fs.FileMode) bool { return mode&fs.ModeSticky != 0 && mode&0o022 == 0 }

// isEmptyPlaceholder reports whether a path is another run's placeholder that nobody has put anything into, or was one just now.
func isEmptyPlaceholder(name string) bool {
	info, err := os.Lstat(name)
	return err != nil || IsPlaceholder(info.Mode()) && len(disk.OS{}.List(name)) == 0
}
