package journal

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wicket/wicket/internal/analysis/secret"
	"github.com/wicket/wicket/internal/base/object"
)

const (
	maxInputDepth = 16
	// maxFieldBytes is the length from which a field is taken for content.
	maxFieldBytes = 1 << 10
)

var (
	// subjectFields are what a call is judged by, so they are kept longest.
	subjectFields = [...]string{"command", "file_path", "notebook_path", "path", "pattern", "glob", "url", "subagent_type", "skill"}
	// contentFields hold file contents. So does a name that ends in one of contentWords.
	contentFields = [...]string{"old_string", "new_string", "old_str", "new_str", "new_source", "old_source", "oldString", "newString"}
	contentWords  = [...]string{"content", "contents", "text", "body", "html", "markdown", "data", "patch", "diff", "base64", "blob", "bytes"}
)

// role is what a field's name says about every value below it.
type role uint8

const (
	plainRole role = iota
	subjectRole
	contentRole
	secretRole
)

func roleOf(name string, depth int) role {
	lastWord := secret.LastWord(name)
	switch {
	case depth == 0 && slices.Contains(subjectFields[:], name):
		return subjectRole
	case secret.IsName(name):
		return secretRole
	case slices.Contains(contentFields[:], name),
		slices.ContainsFunc(contentWords[:], func(word string) bool { return strings.EqualFold(word, lastWord) }):
		return contentRole
	}
	return plainRole
}

// piece is a part of the input as it will be stored: punctuation or a literal, or else a string that is still to be masked.
type piece struct {
	text     string
	isString bool
}

// inputReader turns a tool's input into pieces.
type inputReader struct {
	*redactor
	// decoder reads JSON that is known to be valid, so it meets no error.
	decoder *jsontext.Decoder
	pieces  []piece
	// room is how many more bytes are kept.
	room int
}

func (r *redactor) readInput(input []byte) []piece {
	if len(input) == 0 {
		return nil
	}
	reader := inputReader{redactor: r, decoder: object.NewDecoder(input), room: r.limit}
	if json.Valid(input) {
		reader.value(plainRole, 0)
	} else {
		reader.replace(leftOut(len(input)))
	}
	return reader.pieces
}

func (r *inputReader) add(text string, isString bool) {
	r.pieces, r.room = append(r.pieces, piece{text, isString}), r.room-len(text)-len(`""`)
}

func (r *inputReader) replace(text string) {
	r.inputChanged = true
	r.add(`"`+text+`"`, false)
}

// take returns the next value whole. It lasts until the next read.
func (r *inputReader) take() []byte {
	value, _ := r.decoder.ReadValue()
	return value
}

// takeDelimiter keeps the bracket or brace that comes next.
func (r *inputReader) takeDelimiter() {
	token, _ := r.decoder.ReadToken()
	r.add(token.String(), false)
}

// value reads one value, and returns its text if it is a string that is kept.
func (r *inputReader) value(role role, depth int) string {
	first := r.decoder.PeekKind()
	if (first == '{' || first == '[') && depth < maxInputDepth {
		r.container(role, depth)
		return ""
	}
	raw := r.take()
	isWord := first == 't' || first == 'f' || first == 'n' || string(raw) == `""`
	switch {
	case isWord:
		r.add(string(raw), false)
	case first == '{' || first == '[' || first != '"' && len(raw) > maxFieldBytes:
		r.replace(leftOut(len(raw)))
	case role == secretRole:
		if first == '"' {
			raw = []byte(object.Unquote(raw))
		}
		r.remember(shorten(string(raw), r.limit))
		r.replace(Mask)
	case first != '"' && len(secret.Find(string(raw))) > 0: // a card's number
		r.remember(string(raw))
		r.replace(Mask)
	case first != '"':
		r.add(string(raw), false)
	case role == contentRole || role != subjectRole && len(raw) > maxFieldBytes:
		r.replace(leftOut(len(object.Unquote(raw))))
	default:
		text := object.Unquote(raw)
		r.addString(text, r.limit)
		return text
	}
	return ""
}

func (r *inputReader) addString(whole string, limit int) {
	text := r.prepare(whole, limit)
	r.inputChanged = r.inputChanged || text != whole
	r.add(text, true)
}

func (r *inputReader) container(outer role, depth int) {
	isObject := r.decoder.PeekKind() == '{'
	form := formField{object: bytes.TrimLeft(r.decoder.UnreadBuffer(), " \t\r\n,:")}
	r.takeDelimiter()
	if outer == subjectRole {
		outer = plainRole
	}
	var previous string
	for kept := 0; r.decoder.PeekKind() != '}' && r.decoder.PeekKind() != ']'; {
		name, role := "", outer
		if isObject {
			name = shorten(object.Unquote(r.take()), maxFieldBytes)
			// A name cannot reveal what the field around it hides.
			if own := roleOf(name, depth); outer == plainRole || own == secretRole {
				role = own
			}
		}
		// The name may be the value before, as in ["--token", "…"] and {"name": "DB_PASSWORD", "value": "…"}.
		if (strings.EqualFold(name, "value") || !isObject && strings.HasPrefix(previous, "-")) && secret.IsName(previous) || form.hides(name) {
			role = secretRole
		}
		if r.room < 0 && (role != subjectRole || r.room < -2*r.limit) {
			r.take()
			r.inputChanged, previous = true, ""
			continue
		}
		kept++
		if kept > 1 {
			r.add(",", false)
		}
		if isObject {
			r.addString(name, maxFieldBytes/2)
			r.add(":", false)
		}
		previous = r.value(role, depth+1)
	}
	r.takeDelimiter()
}
