package throwaway

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

var (
	errOutside = errors.New("changed outside meanwhile")
	errHuge    = errors.New("too large to show")
)

// tree reaches the paths in a folder through no link. It keeps the folders above the last path open.
type tree struct {
	paths []string
	dirs  []*os.Root
}

func openTree(folder string) (*tree, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	return &tree{paths: []string{"."}, dirs: []*os.Root{root}}, nil
}

func (t *tree) closeFrom(depth int) {
	for _, dir := range t.dirs[depth:] {
		dir.Close()
	}
	t.paths, t.dirs = t.paths[:depth], t.dirs[:depth]
}

// dir returns a folder, which stays open until the next call.
func (t *tree) dir(at string) (*os.Root, error) {
	depth := len(t.paths)
	for depth > 1 && !disk.Contains(t.paths[depth-1], at) {
		depth--
	}
	t.closeFrom(depth)
	for {
		last := len(t.paths) - 1
		if t.paths[last] == at {
			return t.dirs[last], nil
		}
		name, _, _ := strings.Cut(strings.TrimPrefix(at, t.paths[last]+"/"), "/")
		dir, err := enter(t.dirs[last], name)
		if err != nil {
			return nil, err
		}
		t.paths, t.dirs = append(t.paths, path.Join(t.paths[last], name)), append(t.dirs, dir)
	}
}

// lstat finds nothing beneath what is not a folder.
func (t *tree) lstat(at string) (state, error) {
	dir, err := t.dir(path.Dir(at))
	if isGone(err) {
		return state{}, nil
	} else if err != nil {
		return state{}, err
	}
	return lstat(dir, path.Base(at))
}

func (t *tree) names(at string) ([]string, error) {
	dir, err := t.dir(at)
	if err != nil {
		return nil, err
	}
	return namesIn(dir)
}

func (t *tree) open(at string) (*os.File, error) {
	dir, err := t.dir(path.Dir(at))
	if err != nil {
		return nil, err
	}
	return openEntry(dir, path.Base(at))
}

func (t *tree) read(at string, limit int64) ([]byte, error) {
	dir, err := t.dir(path.Dir(at))
	if err != nil {
		return nil, err
	}
	return readFile(dir, path.Base(at), limit)
}

func (t *tree) readlink(at string) (string, error) {
	dir, err := t.dir(path.Dir(at))
	if err != nil {
		return "", err
	}
	return dir.Readlink(path.Base(at))
}

func isGone(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, errOutside) }

func readFile(dir *os.Root, name string, limit int64) ([]byte, error) {
	file, err := openEntry(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() > limit {
		return nil, errHuge
	}
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}

func lstat(dir *os.Root, name string) (state, error) {
	info, err := dir.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return state{}, nil
	} else if err != nil {
		return state{}, err
	}
	return stateOf(info), nil
}

func namesIn(dir *os.Root) ([]string, error) {
	file, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

// enter opens a folder and refuses a link, which os.Root would follow as long as it stays inside.
func enter(parent *os.Root, name string) (*os.Root, error) {
	named, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !named.IsDir() {
		return nil, errOutside
	}
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := dir.Stat("."); err != nil || !os.SameFile(named, opened) {
		dir.Close()
		if err == nil {
			err = errOutside
		}
		return nil, err
	}
	return dir, nil
}
