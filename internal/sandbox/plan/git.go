package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
)

const (
	maxGitFileBytes = 1 << 20
	// maxGitDepth bounds includes within includes, and submodules within submodules.
	maxGitDepth = 10
	gitWhy      = "git's hooks and config"
)

// addRepository lets git store commits, and protects all through which it would run a program later, outside.
func (p *planner) addRepository() (project git.Repository) {
	for i, dir := range p.workdirs {
		repo := git.Find(p.files, dir)
		root := repo.Root
		if root == "" {
			continue
		}
		if mode, _ := p.files.Type(path.Join(root, ".git")); !mode.IsDir() {
			p.add(mountRule{path: path.Join(root, ".git"), action: protect, why: gitWhy})
		}
		p.protectGitFolder(repo, 0)
		p.add(mountRule{path: path.Join(repo.Common, "commondir"), action: protect, why: gitWhy, isReserved: p.text(repo.Common, "HEAD") != "" && git.ConfiguredWorkTree(p.files, repo.Common) == "", content: []byte(".\n")})
		if i > 0 {
			continue
		}
		project = repo
		if p.request.Throwaway && root != dir {
			// An overlay is a file system of its own, at whose top git would stop looking.
			p.env.set("GIT_DISCOVERY_ACROSS_FILESYSTEM=1")
		}
		// A repository of the home folder is not the project's own, and an earlier run could have written the .git file.
		if !disk.Contains(root, p.files.Real(p.Places.Home)) && repo.OwnsGitDir(p.files) {
			p.add(mountRule{path: repo.Common, action: giveAccess, access: p.workAccess(), why: "git's data", builtIn: true})
		}
	}
	for _, config := range p.usersGitConfigs() {
		p.protectGitConfig(git.Repository{Root: project.Root}, config, 0)
	}
	p.FixedRemotes = append(p.FixedRemotes, git.ReadConfig(p.files, "/etc/gitconfig").Remotes()...)
	return project
}

// usersGitConfigs lists the user's configuration files, weakest first.
func (p *planner) usersGitConfigs() []string {
	configHome := cmp.Or(p.env.get("XDG_CONFIG_HOME"), path.Join(p.Places.Home, ".config"))
	return []string{path.Join(configHome, "git", "config"), path.Join(p.Places.Home, ".gitconfig")}
}

// configuredPath returns the path that a setting of git's names for the repository, from dir, or "".
func (p *planner) configuredPath(repo git.Repository, dir, section, key string) (name string) {
	for _, file := range append(p.usersGitConfigs(), path.Join(repo.Common, "config")) {
		for _, value := range git.ReadConfig(p.files, file).Values(section, key) {
			name = p.gitPath(dir, value)
		}
	}
	return name
}

func (p *planner) text(parts ...string) string {
	text, _ := disk.Text(p.files, path.Join(parts...), maxGitFileBytes)
	return text
}

func (p *planner) protectGitFolder(repo git.Repository, depth int) {
	if p.text(repo.Common, "HEAD") == "" {
		return
	}
	p.protectHooks(path.Join(repo.Common, "hooks"))
	p.protectGitConfig(repo, path.Join(repo.Common, "config"), 0)
	folders := []string{repo.Common}
	for _, worktree := range repo.Worktrees(p.files) {
		folders = append(folders, worktree.Dir)
		exception := NoException
		// Were a checkout to stay, a later run could write the files that it reads anew.
		if checkout := p.files.Real(path.Dir(worktree.GitFile)); !p.exists(worktree.GitFile) || p.isOpened(checkout) && !slices.Contains(p.workdirs, checkout) {
			exception = Removable
		}
		for _, name := range [...]string{path.Join(worktree.Dir, "commondir"), path.Join(worktree.Dir, "gitdir"), worktree.GitFile} {
			p.addIfExists(mountRule{path: name, action: protect, why: gitWhy, exception: exception})
		}
	}
	for _, folder := range folders {
		if len(git.ReadConfig(p.files, path.Join(repo.Common, "config")).Values("extensions", "worktreeconfig")) > 0 {
			p.protectGitConfig(repo, path.Join(folder, "config.worktree"), 0)
		}
		p.protectSubmodules(path.Join(folder, "modules"), depth)
	}
}

// isOpened reports whether a rule so far makes a real path writable.
func (p *planner) isOpened(name string) bool {
	return slices.ContainsFunc(p.mountRules, func(m mountRule) bool {
		return m.action == giveAccess && m.access == Writable && disk.Contains(m.path, name)
	})
}

func (p *planner) protectHooks(folder string) {
	p.add(mountRule{path: folder, action: protect, why: gitWhy, isReserved: true})
	p.protectLinked(folder, gitWhy)
}

func (p *planner) protectSubmodules(folder string, depth int) {
	for _, entry := range p.files.List(folder) {
		switch module := path.Join(folder, entry.Name()); {
		case !entry.IsDir() || depth == maxGitDepth:
		case p.text(module, "HEAD") == "":
			p.protectSubmodules(module, depth+1) // a submodule's name can have slashes
		default:
			root := git.ConfiguredWorkTree(p.files, module)
			p.addIfExists(mountRule{path: path.Join(root, ".git"), action: protect, why: gitWhy})
			p.protectGitFolder(git.Repository{Root: root, Common: module}, depth+1)
		}
	}
}

// gitPath reads a path in git's configuration.
func (p *planner) gitPath(dir, name string) string {
	return disk.Join(dir, disk.FromHome(p.Places.Home, name))
}

// protectGitConfig protects a configuration file, those that it includes, and the folder of hooks that it names.
func (p *planner) protectGitConfig(repo git.Repository, file string, depth int) {
	m, config := mountRule{path: file, action: protect, why: gitWhy, isReserved: repo.Common != "", content: []byte{}}, git.ReadConfig(p.files, file)
	if repo.Common != "" && file == path.Join(repo.Common, "config") {
		m.exception = GitConfig
	} else {
		p.FixedRemotes = append(p.FixedRemotes, config.Remotes()...)
	}
	p.add(m)
	for _, hooks := range config.Values("core", "hookspath") {
		folder := p.gitPath(repo.Root, hooks)
		// Husky's hooks in .husky/_ run the scripts in the folder above.
		if path.Base(folder) == "_" {
			folder = path.Dir(folder)
		}
		if repo.Root != "" && folder != repo.Root && !strings.HasPrefix(folder, "/dev/") {
			p.protectHooks(folder)
		}
	}
	for _, included := range config.Includes() {
		if depth < maxGitDepth {
			p.protectGitConfig(repo, p.gitPath(path.Dir(file), included), depth+1)
		}
	}
}
