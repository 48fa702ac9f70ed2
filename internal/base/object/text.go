package object

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Quote writes text as a JSON string.
func Quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // what is no UTF-8 has been replaced
	return string(quoted)
}

// Unquote reads a valid JSON string.
func Unquote(quoted []byte) string {
	text, _ := jsontext.AppendUnquote(nil, quoted) // what is no UTF-8 has been replaced
	return string(text)
}

// Line writes a value as one line of JSON that is safe to print: what a terminal would obey or hide is escaped.
func Line[T any](value T) ([]byte, error) {
	encoded, err := Encode(value)
	if err != nil {
		return nil, err
	}
	line := make([]byte, 0, len(encoded))
	// Outside its strings JSON is ASCII.
	for _, char := range string(encoded) {
		if char < unicode.MaxASCII || unicode.IsPrint(char) {
			line = utf8.AppendRune(line, char)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, char) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return line, nil
}

// Sorted writes JSON with its keys in order and no blanks, as encoding/json would. Numbers keep their text.
// It refuses a key that comes twice, since their order would matter.
func Sorted(data []byte) ([]byte, error) {
	return jsontext.AppendFormat(nil, data, jsontext.ReorderRawObjects(true), jsontext.PreserveRawStrings(false),
		jsontext.AllowInvalidUTF8(true), jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true))
}

// Encode writes a value as one line of JSON. It leaves <, > and & as they are, since a script may look for them in the raw text.
func Encode[T any](value T) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return encoded.Bytes(), err
}

// Equal reports whether two texts are the same JSON value, whatever their layout and the order of their keys.
// A text that Sorted refuses equals none.
func Equal(a, b []byte) bool {
	sortedA, errA := Sorted(a)
	sortedB, errB := Sorted(b)
	return errA == nil && errB == nil && bytes.Equal(sortedA, sortedB)
}
