package settings

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/policy/rule"
)

const (
	maxNesting    = 64
	byteOrderMark = "\uFEFF"
	savedAsUTF16  = "the file is saved as UTF-16; save it as UTF-8"
)

// document is a parsed JSON object whose values know their lines.
type document struct {
	name string
	// text is the content without a byte order mark. The values' offsets point into it.
	text string
	root *hujson.Value
	// untidy is the first comment or trailing comma, which the client does not accept.
	untidy *Problem

	// The last answer of lineAt, from which the next one is counted.
	offset, line int
}

func problemAt(file string, line int, message string) Problem {
	return Problem{Position: rule.Position{File: file, Line: line}, Message: message}
}

func isUTF16(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\xff\xfe")) || bytes.HasPrefix(content, []byte("\xfe\xff")) ||
		len(content) >= 2 && (content[0] == 0) != (content[1] == 0)
}

// parseDocument reads JSON that may have comments and trailing commas. Blank content is an empty object.
func parseDocument(name string, content []byte) (*document, *Problem) {
	if isUTF16(content) {
		return nil, new(problemAt(name, 1, savedAsUTF16))
	}
	content = bytes.TrimPrefix(content, []byte(byteOrderMark))
	d := &document{name: name, text: string(content), line: 1}
	comments, blank, problem := d.survey()
	if problem != nil {
		return nil, problem
	}
	if blank {
		d.root = &hujson.Value{Value: &hujson.Object{}}
		return d, nil
	}
	root, err := hujson.Parse(blankOut(content, comments))
	if err != nil {
		return nil, d.syntaxProblem(err)
	}
	d.root = &root
	if kindOf(d.root) != objectKind {
		return nil, d.problem(root.StartOffset, "the JSON must be an object in { }")
	}
	return d, nil
}

// span is a range of offsets.
type span struct{ start, end int }

// blankOut hides comments from hujson, which refuses one that is not UTF-8 or ends the file without a line break.
func blankOut(content []byte, comments []span) []byte {
	if len(comments) > 0 {
		content = bytes.Clone(content)
	}
	for _, comment := range comments {
		for i := comment.start; i < comment.end; i++ {
			if content[i] != '\n' {
				content[i] = ' '
			}
		}
	}
	return content
}

// survey finds what hujson does not tell: comments, trailing commas, and nesting that would exhaust its stack.
func (d *document) survey() (comments []span, blank bool, problem *Problem) {
	blank = true
	depth, comma := 0, -1
	for i := 0; i < len(d.text); i++ {
		switch d.text[i] {
		case ' ', '\t', '\r', '\n':
			continue
		case '/':
			length, closed := commentLength(d.text[i:])
			if !closed {
				return nil, false, d.problem(i, "not valid JSON: the comment has no closing */")
			}
			if length > 0 {
				d.noteUntidy(i, "a comment")
				comments = append(comments, span{i, i + length})
				i += length - 1
				continue
			}
		case '"':
			for i++; i < len(d.text) && d.text[i] != '"'; i++ {
				if d.text[i] == '\\' {
					i++
				}
			}
		case ',':
			blank, comma = false, i
			continue
		case '{', '[':
			depth++
			if depth > maxNesting {
				return nil, false, d.problem(i, fmt.Sprintf("the JSON is nested deeper than the limit of %d", maxNesting))
			}
		case '}', ']':
			depth--
			if comma >= 0 {
				d.noteUntidy(comma, "a trailing comma")
			}
		}
		blank, comma = false, -1
	}
	return comments, blank, nil
}

// commentLength returns the length of the comment that text starts with, or 0.
func commentLength(text string) (length int, closed bool) {
	if strings.HasPrefix(text, "//") {
		comment, _, _ := strings.Cut(text, "\n")
		return len(comment), true
	}
	if rest, ok := strings.CutPrefix(text, "/*"); ok {
		inside, _, closed := strings.Cut(rest, "*/")
		return len(inside) + len("/**/"), closed
	}
	return 0, true
}

func (d *document) noteUntidy(offset int, what string) {
	if d.untidy == nil {
		d.untidy = d.problem(offset, "JSON does not allow "+what)
	}
}

// syntaxProblem moves the line number out of hujson's message.
func (d *document) syntaxProblem(err error) *Problem {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d:", &line, &column)
	message := strings.TrimPrefix(err.Error(), fmt.Sprintf("hujson: line %d, column %d: ", line, column))
	// The message can quote a literal of any length, with line breaks.
	message, _, _ = strings.Cut(message, "\n")
	return new(problemAt(d.name, min(line, d.lineAt(len(d.text))), fmt.Sprintf("not valid JSON: %.120s", strings.TrimSpace(message))))
}

func (d *document) lineAt(offset int) int {
	if offset >= d.offset {
		d.line += strings.Count(d.text[d.offset:offset], "\n")
	} else {
		d.line -= strings.Count(d.text[offset:d.offset], "\n")
	}
	d.offset = offset
	return d.line
}

func (d *document) problem(offset int, message string) *Problem {
	return new(problemAt(d.name, d.lineAt(offset), message))
}

func (d *document) position(v *hujson.Value) rule.Position {
	return rule.Position{File: d.name, Line: d.lineAt(v.StartOffset)}
}

// kind is the type of a JSON value, in the words of a message.
type kind string

const (
	noKind      kind = ""
	objectKind  kind = "an object"
	listKind    kind = "a list"
	stringKind  kind = "a string"
	numberKind  kind = "a number"
	booleanKind kind = "true or false"
)

// kindOf returns noKind for null and for a value that is not there.
func kindOf(v *hujson.Value) kind {
	if v == nil {
		return noKind
	}
	switch v.Value.Kind() {
	case '{':
		return objectKind
	case '[':
		return listKind
	case '"':
		return stringKind
	case '0':
		return numberKind
	case 't', 'f':
		return booleanKind
	default:
		return noKind
	}
}

func isTrue(v *hujson.Value) bool  { return v != nil && v.Value.Kind() == 't' }
func isFalse(v *hujson.Value) bool { return v != nil && v.Value.Kind() == 'f' }

// str returns a string value, and "" for any other.
func (d *document) str(v *hujson.Value) string {
	if kindOf(v) != stringKind {
		return ""
	}
	if plain := d.text[v.StartOffset+1 : v.EndOffset-1]; !strings.Contains(plain, `\`) {
		return plain
	}
	return v.Value.(hujson.Literal).String()
}

// strs returns the strings of a list, or a lone string.
func (d *document) strs(v *hujson.Value) []string {
	if kindOf(v) == stringKind {
		return []string{d.str(v)}
	}
	var all []string
	for element := range elements(v) {
		if kindOf(element) == stringKind {
			all = append(all, d.str(element))
		}
	}
	return all
}

// members yields the members of an object, repeated names too, and nothing for any other value.
func (d *document) members(v *hujson.Value) iter.Seq2[string, *hujson.Value] {
	return func(yield func(string, *hujson.Value) bool) {
		if kindOf(v) != objectKind {
			return
		}
		members := v.Value.(*hujson.Object).Members
		for i := range members {
			if !yield(d.str(&members[i].Name), &members[i].Value) {
				return
			}
		}
	}
}

// member follows names down through objects. Of a repeated name it takes the last, as the client does. It returns nil if one is missing.
func (d *document) member(v *hujson.Value, names ...string) *hujson.Value {
	for _, name := range names {
		object := v
		v = nil
		for key, value := range d.members(object) {
			if key == name {
				v = value
			}
		}
	}
	return v
}

// top is member from the root.
func (d *document) top(names ...string) *hujson.Value { return d.member(d.root, names...) }

// elements yields the elements of a list, and nothing for any other value.
func elements(v *hujson.Value) iter.Seq[*hujson.Value] {
	return func(yield func(*hujson.Value) bool) {
		if kindOf(v) != listKind {
			return
		}
		list := v.Value.(*hujson.Array).Elements
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}
