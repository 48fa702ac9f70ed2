package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/wicket/wicket/internal/base/system"
	"github.com/wicket/wicket/internal/policy/rule"
)

// Editor changes one settings file and keeps its other keys, order, layout and comments.
// Nothing reaches the disk before Save.
type Editor struct {
	d *document
	// original is the file's content when it was opened.
	original []byte
}

// Edit opens a settings file, which need not exist. A file that does not parse is an error.
func Edit(path string) (*Editor, error) {
	editor, err := ReadFile(path)
	if err != nil {
		return nil, leftAlone(err)
	}
	return editor, nil
}

// ReadFile is like Edit, for a caller that only looks at the file.
func ReadFile(path string) (*Editor, error) {
	content, err := readFile(path)
	if err != nil && !isMissing(err) {
		return nil, errors.New(unreadable(path, err).String())
	}
	return newEditor(path, content)
}

func newEditor(path string, content []byte) (*Editor, error) {
	d, problem := parseDocument(path, content)
	if problem != nil {
		return nil, errors.New(problem.String())
	}
	return &Editor{d: d, original: content}, nil
}

func leftAlone(cause error) error { return fmt.Errorf("%w; the file was left as it is", cause) }

// wrongKind refuses an edit that needs another kind of value under a name.
func (e *Editor) wrongKind(value *hujson.Value, name string, want kind) error {
	return leftAlone(fmt.Errorf("%s: %q must be %s", e.d.position(value), name, want))
}

// Before returns the content as it was opened.
func (e *Editor) Before() []byte { return e.original }

// After returns the content with the edits.
func (e *Editor) After() []byte {
	if bytes.HasPrefix(e.original, []byte(byteOrderMark)) {
		return []byte(byteOrderMark + e.d.text)
	}
	return []byte(e.d.text)
}

// IsEmpty reports whether the edited file holds neither a key nor a comment.
func (e *Editor) IsEmpty() bool { return len(itemsOf(e.d.root)) == 0 && e.d.untidy == nil }

// Ignored says why the client would ignore the edited file in this layer. It is nil if the client reads the file.
func (e *Editor) Ignored(layer Layer) *Problem {
	return newFile(e.d, layer, &rule.Source{Name: e.d.name}).dropped
}

// Save writes the edits in one step. A new file gets newMode, and an existing one keeps its own.
// Git is made to ignore a local settings file; GitWarning tells if that failed.
func (e *Editor) Save(newMode fs.FileMode) error {
	if bytes.Equal(e.original, e.After()) {
		return nil
	}
	current, err := readFile(e.d.name)
	if err != nil && !isMissing(err) {
		return err
	}
	if !bytes.Equal(current, e.original) {
		return errors.New(e.d.name + " was changed by another program just now; try again")
	}
	if err := system.WriteFile(e.d.name, e.After(), newMode); err != nil {
		return err
	}
	if isLocalFile(e.d.name) {
		_ = keepOutOfGit(e.d.name) // the edit is saved all the same
	}
	return nil
}

// replace parses the edited text, so that no edit can leave the file broken.
func (e *Editor) replace(text string) error {
	if len(byteOrderMark)+len(text) > maxFileSize {
		return fmt.Errorf("%s: with the change, %w", e.d.name, errTooLarge)
	}
	d, problem := parseDocument(e.d.name, []byte(text))
	if problem != nil {
		return fmt.Errorf("bug: an edit would have broken the file: %s", problem)
	}
	e.d = d
	return nil
}

// ensureObject gives a blank file an object to edit.
func (e *Editor) ensureObject() error {
	if e.d.root.EndOffset > 0 {
		return nil
	}
	text, newline := e.d.text, e.d.layout().newline
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return e.replace(text + "{}" + newline)
}
