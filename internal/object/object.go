// Package object reads the top-level fields of a JSON object, such as a tool's input.
// Unlike encoding/json it matches names exactly and refuses one that comes twice,
// so that Wicket cannot read another value than the tool will.
package object

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// MaxBytes limits a payload.
const MaxBytes = 64 << 20

// shallowBytes is too little text to nest dangerously.
const shallowBytes = 4096

// ErrTooLarge is returned for input past MaxBytes.
var ErrTooLarge = errors.New("the payload is larger than the limit of 64 MiB")

// Object is a JSON object. The zero value is an empty one.
type Object struct {
	fields map[string]hujson.ValueTrimmed
	whole  *hujson.Object
}

// Parse reads an object.
func Parse(data []byte) (Object, error) {
	if len(data) > MaxBytes {
		return Object{}, ErrTooLarge
	}
	// The standard library bounds the nesting, which hujson does not.
	if len(data) <= shallowBytes || json.Valid(data) {
		if value, err := hujson.Parse(data); err == nil && value.IsStandard() {
			return from(value.Value)
		}
	}
	return Object{}, fmt.Errorf("not valid JSON: %w", json.Unmarshal(data, new(json.RawMessage)))
}

// Of makes an object of one string.
func Of(name, text string) Object {
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{Value: hujson.String(text)}}
	return Object{fields: map[string]hujson.ValueTrimmed{name: member.Value.Value}, whole: &hujson.Object{Members: []hujson.ObjectMember{member}}}
}

func from(value hujson.ValueTrimmed) (Object, error) {
	members, ok := value.(*hujson.Object)
	if !ok {
		return Object{}, errors.New("not a JSON object")
	}
	parsed := Object{fields: make(map[string]hujson.ValueTrimmed, len(members.Members)), whole: members}
	for _, member := range members.Members {
		name := text(member.Name.Value)
		if _, twice := parsed.fields[name]; twice {
			return Object{}, fmt.Errorf("the key %.40q comes twice", name)
		}
		parsed.fields[name] = member.Value.Value
	}
	return parsed, nil
}

func text(value hujson.ValueTrimmed) string {
	literal, _ := value.(hujson.Literal)
	// Where Go reads a JSON string at all it reads the same, and much faster.
	if plain, err := strconv.Unquote(string(literal)); err == nil && utf8.Valid(literal) {
		return plain
	}
	return strings.ToValidUTF8(literal.String(), "\uFFFD")
}

// JSON returns the object as it was written, or nil for the zero value.
func (o Object) JSON() []byte {
	if o.whole == nil {
		return nil
	}
	return hujson.Value{Value: o.whole}.Pack()
}

// Has reports whether the field is there and not null.
func (o Object) Has(name string) bool { return o.fields[name] != nil && o.fields[name].Kind() != 'n' }

// Text returns a string field, or "" if it is absent.
func (o Object) Text(name string) (string, error) {
	if !o.Has(name) {
		return "", nil
	}
	if o.fields[name].Kind() != '"' {
		return "", fmt.Errorf("%s must be a string", name)
	}
	return text(o.fields[name]), nil
}

// Scalar returns a string, number or boolean field as it was sent.
func (o Object) Scalar(name string) (string, bool) {
	if _, ok := o.fields[name].(hujson.Literal); !ok || !o.Has(name) {
		return "", false
	}
	return text(o.fields[name]), true
}

// Object returns a field that must be an object.
func (o Object) Object(name string) (Object, error) {
	if !o.Has(name) {
		return Object{}, fmt.Errorf("%s is missing", name)
	}
	inner, err := from(o.fields[name])
	if err != nil {
		return Object{}, fmt.Errorf("%s: %w", name, err)
	}
	return inner, nil
}

// Quote writes text as a JSON string.
func Quote(text string) string { return string(hujson.String(text)) }
