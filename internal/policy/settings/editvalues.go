package settings

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

// way returns the values that lead to a dotted key, the root first, as far as they exist.
func (d *document) way(key string) []*hujson.Value {
	values := []*hujson.Value{d.root}
	for name := range strings.SplitSeq(key, ".") {
		next := d.member(values[len(values)-1], name)
		if next == nil {
			break
		}
		values = append(values, next)
	}
	return values
}

// Set gives a dotted key a value, which is JSON, and makes the objects on the way.
func (e *Editor) Set(key, value string) error {
	if err := e.ensureObject(); err != nil {
		return err
	}
	d, names, way := e.d, strings.Split(key, "."), e.d.way(key)
	last, missing := way[len(way)-1], names[len(way)-1:]
	switch {
	case len(missing) == 0:
		return e.replace(d.text[:last.StartOffset] + value + d.text[last.EndOffset:])
	case kindOf(last) != objectKind:
		return e.wrongKind(last, names[len(way)-2], objectKind)
	}
	for _, name := range slices.Backward(missing[1:]) {
		value = "{" + quoteJSON(name) + ":" + value + "}"
	}
	return e.replace(d.appended(last, missing[0], value))
}

// at returns the value of a dotted key, or nil.
func (d *document) at(key string) *hujson.Value { return d.top(strings.Split(key, ".")...) }

// Add puts a string into the list at a dotted key, unless it is there.
func (e *Editor) Add(key, text string) error {
	if list := e.d.at(key); kindOf(list) == listKind && slices.Contains(e.d.strs(list), text) {
		return nil
	}
	return e.appendTo(key, quoteJSON(text))
}

// appendTo puts a value, which is JSON, at the end of the list at a dotted key.
func (e *Editor) appendTo(key, value string) error {
	list := e.d.at(key)
	switch {
	case list == nil:
		return e.Set(key, "["+value+"]")
	case kindOf(list) != listKind:
		return e.wrongKind(list, key[strings.LastIndex(key, ".")+1:], listKind)
	}
	return e.replace(e.d.appended(list, "", value))
}

// Unset removes a dotted key, and the objects that only it fills.
func (e *Editor) Unset(key string) error {
	if e.d.at(key) == nil {
		return nil
	}
	return e.removeLast(e.d.way(key))
}

// Remove takes the strings that match out of the list at a dotted key, with the containers that only they fill.
func (e *Editor) Remove(key string, matches func(text string) bool) error {
	for entry := range elements(e.d.at(key)) {
		if matches(e.d.str(entry)) {
			if err := e.removeLast(append(e.d.way(key), entry)); err != nil {
				return err
			}
			return e.Remove(key, matches) // the edit has replaced the document
		}
	}
	return nil
}

func (e *Editor) removeLast(way []*hujson.Value) error {
	depth := len(way) - 1
	for depth > 1 && len(itemsOf(way[depth-1])) == 1 && !e.d.hasCommentsBeside(way[depth-1]) && !e.d.overrides(way[depth-2], way[depth-1]) {
		depth--
	}
	return e.replace(e.d.removed(way[depth-1], way[depth]))
}

// AddRules appends those of the rules that a list under "permissions" lacks.
func (e *Editor) AddRules(list rule.List, texts []string) error {
	for _, text := range texts {
		if err := e.Add("permissions."+list.String(), text); err != nil {
			return err
		}
	}
	return nil
}

// EnableSendGate sets wicket.sendGate.enabled, and keeps the gate's other options.
func (e *Editor) EnableSendGate() error {
	return e.Set("wicket.sendGate.enabled", "true")
}

// ExemptTool lets an MCP tool through the send gate, except for the calls that are recognised as sends.
func (e *Editor) ExemptTool(name string) error {
	return e.Add("wicket.sendGate.exempt", name+"("+UnlessSending+")")
}
