package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/patch"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/object"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/decide"
)

// toolMapping says which of Claude Code's tools one of a client's is.
type toolMapping struct {
	names, as string
	// renames lists arguments as theirs=ours.
	renames string
	// synonyms lists arguments in the same way, where the client has been seen to use either name. They must not differ.
	synonyms string
	// dir is the argument that holds a shell's working directory.
	dir string
	// bare is the argument that an input of plain text stands for.
	bare string
	// refine does what a table cannot say. It sees the renamed arguments.
	refine func(*translation) error
}

// translation is a call on its way to Claude Code's terms.
type translation struct {
	*Payload
	// name is the client's name for the tool.
	name string
}

// translate fills in the payload's call. A tool that the table lacks keeps its name and its input.
func (a *Adapter) translate(payload *Payload, name string, fields object.Object) (err error) {
	call := &payload.Call
	call.Tool, call.Translated = name, &decide.Translation{Aliases: []string{name}, FoldsDashes: a.foldsDashes}
	var mapping toolMapping
	var mcpNames []string
	if a.mcpNames != nil {
		mcpNames, err = a.mcpNames(name, fields)
	}
	if err != nil {
		return err
	}
	if len(mcpNames) > 0 {
		call.Tool, call.Translated.Aliases = mcpNames[0], slices.Concat(mcpNames[1:], []string{name})
	} else if i := slices.IndexFunc(a.tools, func(m toolMapping) bool { return effect.InList(m.names, name) }); i >= 0 {
		mapping = a.tools[i]
	}
	call.Input, err = arguments(fields, payload.dialect.input, mapping.bare)
	if err != nil || mapping.as == "" {
		return err
	}
	call.Tool = mapping.as
	t := &translation{Payload: payload, name: name}
	if err := t.apply(mapping); err != nil {
		return fmt.Errorf("the input of %s: %w", name, err)
	}
	// Two of the clients run a call whose hook takes too long.
	const maxSubjects = 10_000
	if len(call.Translated.Subjects) > maxSubjects {
		return fmt.Errorf("the input of %s names more paths than the limit of %d", name, maxSubjects)
	}
	return nil
}

// arguments also takes an object that was sent as a string of JSON.
func arguments(fields object.Object, name, bare string) (object.Object, error) {
	sent, err := fields.Text(name)
	switch {
	case err != nil || !fields.Has(name):
		return fields.Object(name)
	case bare != "" && !strings.HasPrefix(strings.TrimSpace(sent), "{"):
		return object.Of(bare, sent), nil
	}
	input, err := object.Parse([]byte(sent))
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return input, err
}

func (t *translation) apply(mapping toolMapping) error {
	if err := t.mergeSynonyms(mapping.synonyms); err != nil {
		return err
	}
	input := t.Call.Input
	changes := map[string][]byte{}
	for remark := range strings.FieldsSeq(t.Client.remarks) {
		changes[remark] = nil
	}
	for pair := range strings.FieldsSeq(mapping.renames) {
		theirs, ours, _ := strings.Cut(pair, "=")
		switch {
		case input.Has(ours):
			// The tool would ignore it, and act on something other than what was judged.
			return fmt.Errorf("it has no argument %s; use %s", ours, theirs)
		case !input.Has(theirs):
		case changes[ours] != nil:
			return fmt.Errorf("%s stands beside another name for the same argument", theirs)
		default:
			changes[theirs], changes[ours] = nil, input.Raw(theirs)
		}
	}
	if mapping.dir != "" {
		dir, err := input.Text(mapping.dir)
		if err != nil {
			return err
		}
		t.Call.Dir, changes[mapping.dir] = absolute(t.Call.Dir, dir), nil
	}
	if err := t.edit(changes); err != nil {
		return err
	}
	if field := decide.SubjectField(t.Call.Tool); field == "file_path" || field == "path" {
		name, err := t.Call.Input.Text(field)
		if err != nil {
			return errors.New("the path must be a string")
		}
		if strings.ContainsRune(name, 0) {
			return fmt.Errorf("the path %.80q holds a NUL", name)
		}
		for _, reading := range t.readings(name) {
			t.add(decide.Subject{Name: reading})
		}
	}
	if mapping.refine == nil {
		return nil
	}
	return mapping.refine(t)
}

func (t *translation) mergeSynonyms(synonyms string) error {
	for pair := range strings.FieldsSeq(synonyms) {
		other, usual, _ := strings.Cut(pair, "=")
		var first, second string
		if err := readTexts(t.Call.Input, []textField{{other, &first}, {usual, &second}}); err != nil {
			return err
		}
		changes := map[string][]byte{other: nil}
		switch {
		case first == "":
		case second != "" && first != second:
			return fmt.Errorf("%s and %s differ", other, usual)
		default:
			changes[usual] = []byte(object.Quote(first))
		}
		if err := t.edit(changes); err != nil {
			return err
		}
	}
	return nil
}

func (t *translation) readings(name string) []string {
	switch {
	case name == "":
		return nil
	case t.Client.pathReadings == nil:
		return []string{name}
	}
	return t.Client.pathReadings(name)
}

func (t *translation) add(subject decide.Subject) {
	t.Call.Translated.Subjects = append(t.Call.Translated.Subjects, subject)
}

// edit sets arguments to JSON values, and removes those that get nil.
func (t *translation) edit(changes map[string][]byte) (err error) {
	t.Call.Input, err = object.Parse(t.Call.Input.Edited(changes))
	return err
}

func (t *translation) set(name, value string) error {
	return t.edit(map[string][]byte{name: []byte(object.Quote(value))})
}

// texts returns an argument that is a string or a list of them.
func (t *translation) texts(name string) ([]string, error) {
	if one, err := t.Call.Input.Text(name); err == nil {
		return slices.DeleteFunc([]string{one}, func(text string) bool { return text == "" }), nil
	}
	var list []string
	if json.Unmarshal(t.Call.Input.Raw(name), &list) != nil {
		return nil, fmt.Errorf("%s must be a string or a list of strings", name)
	}
	return list, nil
}

// readPatch makes a patch one edit of all its files.
func readPatch(t *translation) error {
	text, err := t.Call.Input.Text("patch")
	if err = cmp.Or(err, patch.Check(text)); err != nil {
		return err
	}
	files := patch.Files(text)
	for _, file := range files {
		t.add(decide.Subject{Name: file.Name, Deleted: file.Act == patch.Delete})
	}
	if slices.ContainsFunc(files, func(file patch.File) bool { return file.Act == patch.Add }) {
		t.Call.Translated.Aliases = append(t.Call.Translated.Aliases, "Write")
	}
	t.Call.Input, err = patchInput(text)
	return err
}

// patchInput is the input of an edit by a patch that patch.Check accepts. Its file_path is the first file.
func patchInput(text string) (object.Object, error) {
	first := object.Of("file_path", patch.Files(text)[0].Name)
	return object.Parse(first.Edited(map[string][]byte{"patch": []byte(object.Quote(strings.TrimSpace(text)))}))
}

// readKeys judges what is typed into a running command as shell text, since that command may be a shell.
func readKeys(t *translation) error {
	keys, err := t.Call.Input.Text("command")
	if err != nil {
		return err
	}
	// Ctrl-C and Ctrl-D alone only end what runs.
	if strings.Trim(keys, "\x03\x04\r\n") == "" {
		t.Call.Tool = t.name
		return nil
	}
	return t.set("command", strings.NewReplacer("{enter}", "\n", "\r", "\n").Replace(keys))
}

// mcpReadings splits a name into a server and a tool at each separator, from the last to the first.
func mcpReadings(name string, separator byte) []string {
	var names []string
	for i := len(name) - 2; i > 0; i-- {
		if name[i] == separator {
			names = append(names, client.MCPName(name[:i], name[i+1:]))
		}
	}
	return names
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
