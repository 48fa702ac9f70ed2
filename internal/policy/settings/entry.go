package settings

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// Entry is a hook as it is written into a client's file.
type Entry struct {
	Event string
	// Matcher is left out if it is empty.
	Matcher string
	// Handler is compact JSON.
	Handler string
	// Flat is set where an event's list holds handlers in place of groups. Such a file also needs a version.
	Flat bool
}

// Handler is a hook with its place among those of its event.
type Handler struct {
	Hook
	Group, Index int
	// JSON is the whole handler, and HasMatcher tells an empty matcher from none.
	JSON       []byte
	HasMatcher bool
	// IsFlat is set for a handler that has no group.
	IsFlat bool
}

// JSON returns the content as plain JSON.
func (e *Editor) JSON() []byte { return plainJSON(e.d.root) }

func plainJSON(value *hujson.Value) []byte {
	plain := value.Clone()
	plain.Minimize()
	return plain.Pack()
}

// Handlers lists the hooks in the file.
func (e *Editor) Handlers() []Handler {
	var handlers []Handler
	for _, site := range e.d.hookSites() {
		last := len(site.path) - 1
		index := func(depth int) int {
			return slices.IndexFunc(itemsOf(site.path[depth-1]), func(it item) bool { return it.value == site.path[depth] })
		}
		handlers = append(handlers, Handler{
			Hook: site.hook, Group: index(groupDepth), Index: index(last), JSON: plainJSON(site.path[last]),
			HasMatcher: kindOf(e.d.member(site.path[groupDepth], "matcher")) == stringKind, IsFlat: last == groupDepth,
		})
	}
	return handlers
}

// NotPlainJSON finds what a strict parser refuses: a byte order mark, a trailing comma or a comment.
func (e *Editor) NotPlainJSON(allowsComments bool) *Problem {
	if bytes.HasPrefix(e.original, []byte(byteOrderMark)) {
		return e.d.problem(0, "JSON does not allow a byte order mark")
	}
	if e.d.untidy == nil || !allowsComments {
		return e.d.untidy
	}
	comments, _, _ := e.d.survey() // the document has passed that once
	bare := &document{name: e.d.name, text: string(blankOut([]byte(e.d.text), comments)), line: 1}
	_, _, _ = bare.survey()
	return bare.untidy
}

// HoldsOnlyVersion reports whether nothing is left of a file but what SetHooks adds beside a flat entry.
func (e *Editor) HoldsOnlyVersion() bool {
	return len(itemsOf(e.d.root)) == 1 && e.d.top("version") != nil && e.d.untidy == nil
}
