package recipe

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/wicket/wicket/internal/base/effect"
)

// maxBrackets keeps a file from the parsers, which recurse.
const maxBrackets = 10_000

// data is a value in a file of JSON, TOML or YAML. Task files let most values be a text, a list or a table,
// so asking for what is not there gives nothing.
type data struct{ value any }

// parse reads a file by its ending.
func (b *planBuilder) parse(file string) data {
	if file == "" {
		return data{}
	}
	return b.parseAs(path.Ext(file), b.text(file))
}

func (b *planBuilder) parseAs(ending, text string) data {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxBrackets {
			b.overrun = true
			return data{}
		}
	}
	var value any
	var err error
	switch content := []byte(effect.Fill(text, "")); ending {
	case ".toml":
		err = toml.Unmarshal(content, &value)
	case ".json", ".jsonc":
		if content, err = hujson.Standardize(content); err == nil {
			err = json.Unmarshal(content, &value)
		}
	default:
		err = yaml.Unmarshal(content, &value)
	}
	if err != nil {
		return data{}
	}
	return data{value}
}

func (d data) table() map[string]any {
	table, _ := d.value.(map[string]any)
	if mixed, isMixed := d.value.(map[any]any); isMixed { // YAML with a number for a key
		table = make(map[string]any, len(mixed))
		for key, value := range mixed {
			table[fmt.Sprint(key)] = value
		}
	}
	return table
}

func (d data) at(keys ...string) data {
	for _, key := range keys {
		d = data{d.table()[key]}
	}
	return d
}

// entries yields a table's values in the order of their keys.
func (d data) entries() iter.Seq2[string, data] {
	return func(yield func(string, data) bool) {
		table := d.table()
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, data{table[key]}) {
				return
			}
		}
	}
}

func (d data) isList() bool {
	_, isList := d.value.([]any)
	return isList
}

// items takes a single value for a list of one.
func (d data) items() (items []data) {
	list, isList := d.value.([]any)
	if !isList && d.value != nil {
		return []data{d}
	}
	for _, item := range list {
		items = append(items, data{item})
	}
	return items
}

func (d data) text() string {
	if d.value == nil || d.isList() || d.table() != nil {
		return ""
	}
	return fmt.Sprint(d.value)
}

// textOr returns the text of a value that may also be a table, with the text under key.
func (d data) textOr(key string) string { return d.text() + d.at(key).text() }

func (d data) texts() (texts []string) {
	for _, item := range d.items() {
		if text := item.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// bindings reads a table of variables. One that is no plain text is only known at run time.
func (d data) bindings() (variables []binding) {
	for name, value := range d.entries() {
		text := value.text()
		if value.isList() || value.table() != nil {
			text = effect.Hole
		}
		variables = append(variables, binding{name: name, text: text})
	}
	return variables
}
