package settings

import "io/fs"

// Update edits a file and saves it, unless the change fails. A new file gets mode.
func Update(file string, mode fs.FileMode, change func(*Editor) error) error {
	editor, err := Edit(file)
	if err != nil {
		return err
	}
	if err := change(editor); err != nil {
		return err
	}
	return editor.Save(mode)
}
