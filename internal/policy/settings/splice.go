package settings

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The edits in this file return new text in which every byte that they do not concern is where it was.
// Removing what was appended gives back the old text.

const blanks = " \t\r\n"

// item is an element of a list, or a member of an object with its name.
type item struct{ first, value *hujson.Value }

func itemsOf(container *hujson.Value) []item {
	var items []item
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			items = append(items, item{first: &c.Members[i].Name, value: &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{first: &c.Elements[i], value: &c.Elements[i]})
		}
	}
	return items
}

// comma returns the offset of the comma after the item at index, if it has one.
func comma(items []item, index int) (offset int, ok bool) {
	value := items[index].value
	// hujson marks a trailing comma by an AfterExtra that is not nil.
	return value.EndOffset + len(value.AfterExtra), index < len(items)-1 || value.AfterExtra != nil
}

// layout is how a document breaks and indents its lines. Both are empty for a document on one line.
type layout struct{ newline, step string }

func (d *document) layout() layout {
	newline := "\n"
	if strings.Contains(d.text, "\r\n") {
		newline = "\r\n"
	}
	items := itemsOf(d.root)
	if len(items) > 0 && !strings.Contains(d.text[d.root.StartOffset:d.root.EndOffset], "\n") {
		return layout{}
	}
	for _, member := range items {
		if bytes.Contains(member.first.BeforeExtra, []byte("\n")) {
			return layout{newline, strings.TrimPrefix(d.indentAt(member.first.StartOffset), d.indentAt(d.root.StartOffset))}
		}
	}
	return layout{newline, "  "}
}

// indentAt returns the indentation of the line that holds offset.
func (d *document) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// render lays out compact JSON for a line with this indentation. The name is empty for an element of a list.
func (l layout) render(name, compact, indent string) string {
	if name != "" {
		name = quoteJSON(name) + ": "
	}
	var indented bytes.Buffer
	if l.newline == "" || json.Indent(&indented, []byte(compact), indent, l.step) != nil {
		return name + compact
	}
	return name + strings.ReplaceAll(indented.String(), "\n", l.newline)
}

// appended returns the text with one more item at the end of the container.
func (d *document) appended(container *hujson.Value, name, compact string) string {
	layout, items := d.layout(), itemsOf(container)
	outer := ""
	if layout.newline != "" {
		outer = d.indentAt(container.StartOffset)
	}
	indent := outer + layout.step
	if len(items) == 0 {
		inside := container.StartOffset + 1
		return d.text[:inside] + layout.newline + indent + layout.render(name, compact, indent) + layout.newline + outer + d.text[inside:]
	}

	last := items[len(items)-1]
	if bytes.Contains(last.first.BeforeExtra, []byte("\n")) {
		indent = d.indentAt(last.first.StartOffset)
	}
	added := layout.newline + indent + layout.render(name, compact, indent)
	// The item goes after any final comment, which stays beside what it is about.
	end := d.endOfContent(last.value.EndOffset, container.EndOffset-1)
	if _, trailing := comma(items, len(items)-1); trailing {
		return d.text[:end] + added + "," + d.text[end:]
	}
	return d.text[:last.value.EndOffset] + "," + d.text[last.value.EndOffset:end] + added + d.text[end:]
}

// endOfContent returns where the blanks at the end of text[from:to] begin.
func (d *document) endOfContent(from, to int) int {
	return from + len(strings.TrimRight(d.text[from:to], blanks))
}

// removed returns the text without the container's item that has this value. Comments beside it stay.
func (d *document) removed(container, value *hujson.Value) string {
	items := itemsOf(container)
	index := slices.IndexFunc(items, func(it item) bool { return it.value == value })
	first := items[index].first
	gap := first.StartOffset - len(first.BeforeExtra)
	start := d.endOfContent(gap, first.StartOffset)
	before, after := d.text[:start], d.text[value.EndOffset:]

	offset, hasComma := comma(items, index)
	switch {
	case hasComma:
		after = d.text[value.EndOffset:offset] + d.text[offset+1:]
		if index == 0 && start == first.StartOffset {
			after = strings.TrimLeft(after, " ")
		}
	case index > 0:
		offset, _ = comma(items, index-1)
		before = d.text[:offset] + d.text[offset+1:start]
	case start == gap:
		if newline := d.layout().newline; newline != "" {
			after = strings.TrimPrefix(after, newline+d.indentAt(container.StartOffset))
		}
	}
	if restOfLine, _, _ := strings.Cut(after, "\n"); endsInLineComment(d.text[gap:start]) && strings.Trim(restOfLine, blanks) != "" {
		// Without its line break, the comment before the item would swallow what follows.
		before += d.text[start:first.StartOffset]
	}
	return before + after
}

// hasCommentsBeside reports whether there is a comment between the container's own items.
func (d *document) hasCommentsBeside(container *hujson.Value) bool {
	from := container.StartOffset
	for _, it := range itemsOf(container) {
		if strings.Contains(d.text[from:it.first.StartOffset], "/") ||
			it.first != it.value && strings.Contains(d.text[it.first.EndOffset:it.value.StartOffset], "/") {
			return true
		}
		from = it.value.EndOffset
	}
	return strings.Contains(d.text[from:container.EndOffset], "/")
}

// endsInLineComment takes a text of blanks and comments.
func endsInLineComment(text string) (isLine bool) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		end := "*/"
		isLine = strings.HasPrefix(text, "//")
		if isLine {
			end = "\n"
		}
		_, text, _ = strings.Cut(text[min(2, len(text)):], end)
	}
	return isLine
}
