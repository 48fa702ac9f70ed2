// Package disk is the read-only view of files that analysis and decisions use.
// Its paths are absolute and use slashes on every system.
package disk

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// Files is a file system that can only be looked at.
type Files interface {
	// Type returns the type of a file without following a link, and whether it exists.
	Type(name string) (fs.FileMode, bool)
	// Link returns a link's target.
	Link(name string) (string, bool)
	// List returns a folder's entries in any order, or none if it cannot be read.
	List(dir string) []fs.DirEntry
	// Head returns at most the first limit bytes of a regular file.
	Head(name string, limit int) (string, bool)
}

// OS is the machine's own file system.
type OS struct{}

// Type implements [Files].
func (OS) Type(name string) (fs.FileMode, bool) {
	info, err := os.Lstat(Native(name))
	if err != nil {
		return 0, false
	}
	return info.Mode().Type(), true
}

// Link implements [Files].
func (OS) Link(name string) (string, bool) {
	target, err := os.Readlink(Native(name))
	return Slash(target), err == nil
}

// List implements [Files].
func (OS) List(dir string) []fs.DirEntry {
	folder, err := Open(Native(dir) + "/.")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	entries, _ := folder.ReadDir(-1) // a command could not see more than this either
	return entries
}

// Head implements [Files].
func (OS) Head(name string, limit int) (string, bool) {
	if info, err := os.Stat(Native(name)); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	file, err := Open(Native(name))
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)))
	return string(content), err == nil
}

// Text returns a whole file if it has at most limit bytes.
func Text(files Files, name string, limit int) (string, bool) {
	text, ok := files.Head(name, limit+1)
	return text, ok && len(text) <= limit
}

// Exists reports whether there is anything of that name, also a link that leads nowhere.
func Exists(files Files, name string) bool {
	_, exists := files.Type(name)
	return exists
}

// Upwards lists a folder and those above it, the nearest first.
func Upwards(dir string) []string {
	dirs := []string{dir}
	for ; dir != path.Dir(dir); dir = path.Dir(dir) {
		dirs = append(dirs, path.Dir(dir))
	}
	return dirs
}

// Slash turns a path of this system into the form that rules use: C:\work becomes /c/work.
func Slash(name string) string {
	if volume := filepath.VolumeName(name); len(volume) == 2 {
		name = "/" + strings.ToLower(volume[:1]) + name[2:]
	}
	return filepath.ToSlash(name)
}

// Native is the reverse of Slash, as far as the system needs it to open a file.
func Native(name string) string {
	if runtime.GOOS == "windows" && len(name) >= 2 && (len(name) == 2 || name[2] == '/') {
		return strings.ToUpper(name[1:2]) + ":/" + name[2:]
	}
	return name
}

// Join makes name absolute from dir, by its text alone.
func Join(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// FromHome puts the home folder in the place of a leading "~".
func FromHome(home, name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		return home + name[1:]
	}
	return name
}

// Beneath returns the part of name below dir, which is empty for dir itself.
func Beneath(dir, name string) (string, bool) {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/"))
	if !ok || rest == "" {
		return "", ok
	}
	if rest[0] != '/' {
		return "", false
	}
	return rest[1:], true
}

// Contains reports whether name is dir or lies below it.
func Contains(dir, name string) bool {
	_, ok := Beneath(dir, name)
	return ok
}

// SameFile reports whether two paths lead to one file that exists.
func SameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
