// Package git reads repositories from their files: where they lie, their index, configuration, refs and objects.
// It never runs git, which would run what the repository configures. Its paths are those of package disk.
package git

import (
	"cmp"
	"path"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

const (
	maxPointerBytes = 8192
	maxConfigBytes  = 1 << 20
)

// Repository is one checkout and its git folders. The zero value stands for a place outside any repository.
// A .git file can name any folder, so see [Repository.OwnsGitDir] before trusting Dir or Common.
type Repository struct {
	// Root is the top folder.
	Root string
	// Dir holds what belongs to this checkout alone, such as its index.
	Dir string
	// Common holds what linked worktrees share, such as the configuration. It has no link in it.
	Common string
}

// Root returns the top folder of the working tree or bare repository that holds dir, or "".
func Root(files disk.Files, dir string) string {
	exists := func(name string) bool { return disk.Exists(files, disk.Child(dir, name)) }
	for ; dir != ""; dir = parent(dir) {
		if exists(".git") || path.Base(dir) != ".git" && exists("HEAD") && (exists("objects") || exists("commondir")) {
			return dir
		}
	}
	return ""
}

// parent returns "" at the top. Unlike path.Dir, it keeps the two slashes that start a network path on Windows.
func parent(dir string) string {
	slash := strings.LastIndexByte(dir, '/')
	if slash < 0 || dir == "/" {
		return ""
	}
	return dir[:max(slash, 1)]
}

// Find returns the repository that holds dir.
func Find(files disk.Files, dir string) Repository { return At(files, Root(files, dir)) }

// FindWorkTree is like Find, but passes over bare repositories and broken links, both of which a checkout can contain.
func FindWorkTree(files disk.Files, dir string) Repository {
	for root := Root(files, dir); root != ""; root = Root(files, parent(root)) {
		dotGit := disk.Child(root, ".git")
		mode, exists := files.Type(dotGit)
		if exists && !mode.IsDir() && !mode.IsRegular() {
			exists = disk.Exists(files, disk.Real(files, dotGit))
		}
		if exists {
			return At(files, root)
		}
	}
	return Repository{}
}

// At returns the repository whose top folder is root.
func At(files disk.Files, root string) Repository {
	if root == "" {
		return Repository{}
	}
	dir := cmp.Or(readPointer(files, root, ".git", "gitdir: "), disk.Child(root, ".git"))
	return Repository{Root: root, Dir: dir, Common: disk.Real(files, cmp.Or(readPointer(files, dir, "commondir", ""), dir))}
}

// readPointer returns the path that one of git's one-line files holds after prefix, or "".
func readPointer(files disk.Files, dir, name, prefix string) string {
	text, _ := files.Head(disk.Child(dir, name), maxPointerBytes)
	target, ok := strings.CutPrefix(strings.TrimRight(text, "\r\n"), prefix)
	if !ok || target == "" {
		return ""
	}
	return disk.Join(dir, disk.Slash(target))
}

// Worktree is a linked worktree as its repository lists it.
type Worktree struct {
	// Dir is its own git folder. GitFile is the .git file of its checkout, or "" if Dir does not say.
	Dir, GitFile string
}

// Worktrees lists the linked worktrees.
func (r Repository) Worktrees(files disk.Files) (worktrees []Worktree) {
	for _, entry := range files.List(path.Join(r.Common, "worktrees")) {
		dir := path.Join(r.Common, "worktrees", entry.Name())
		worktrees = append(worktrees, Worktree{Dir: dir, GitFile: readPointer(files, dir, "gitdir", "")})
	}
	return worktrees
}

// IsLinkedWorktree reports whether the common folder lists this checkout among its worktrees.
// It compares folders, since anybody could make .git a link to a real worktree's file.
func (r Repository) IsLinkedWorktree(files disk.Files) bool {
	gitFile := readPointer(files, r.Dir, "gitdir", "")
	return path.Base(gitFile) == ".git" && path.Dir(disk.Real(files, r.Dir)) == path.Join(r.Common, "worktrees") &&
		disk.Real(files, path.Dir(gitFile)) == disk.Real(files, r.Root)
}

// OwnsGitDir reports whether the git folder lies in this checkout or names it as its own. Root must have no link in it.
func (r Repository) OwnsGitDir(files disk.Files) bool {
	return r.Common == disk.Child(r.Root, ".git") || ConfiguredWorkTree(files, r.Common) == r.Root || r.IsLinkedWorktree(files)
}

// ConfiguredWorkTree returns the checkout that a git folder names in core.worktree, as a submodule's does, or "".
func ConfiguredWorkTree(files disk.Files, gitDir string) string {
	values := ReadConfig(files, disk.Child(gitDir, "config")).Values("core", "worktree")
	if len(values) == 0 {
		return ""
	}
	return disk.Real(files, disk.Join(gitDir, values[len(values)-1]))
}
