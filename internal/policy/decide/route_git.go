package decide

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

// signedByConfig are git's commands that the setting commit.gpgsign applies to.
const signedByConfig = "commit merge rebase cherry-pick revert am"

func (j *judge) gitNeed(e *effect.Effect, call *program.Call, what program.Need) program.Need {
	if what != "" {
		if local, remote := j.gitPeers(e, call); local && !remote {
			return ""
		}
		return what
	}
	if len(call.Path) == 0 || !effect.InList(signedByConfig+" tag", call.Path[0]) || call.Nature == effect.ReadOnly {
		return ""
	}
	key, signs := "commit", false
	if call.Path[0] == "tag" {
		key = "tag"
	}
	for _, value := range j.gitConfig().Values(key, "gpgsign") {
		signs = effect.InList("true yes on 1", strings.ToLower(value))
	}
	for _, word := range e.Command.Argv {
		isGiven := strings.HasPrefix(word.Text, "-S") || strings.HasPrefix(word.Text, "--gpg-sign") || key == "tag" && effect.InList("-s --sign -u", word.Text)
		signs = (signs || isGiven) && !effect.InList("--no-gpg-sign --no-sign commit.gpgsign=false", word.Text)
	}
	if signs {
		return program.Credentials
	}
	return ""
}

func (j *judge) gitConfig() (config git.Config) {
	files := []string{path.Join(j.home, ".config/git/config"), path.Join(j.home, ".gitconfig")}
	if repo := git.Find(j.files, j.dir); repo.Root != "" {
		files = append(files, path.Join(repo.Common, "config"))
	}
	for _, file := range files {
		config = append(config, git.ReadConfig(j.files, file)...)
	}
	return config
}

// gitPeers reports whether a command may talk to a repository that the sandbox can write, whose hooks would run, and whether to any other.
func (j *judge) gitPeers(e *effect.Effect, call *program.Call) (local, remote bool) {
	// The table lacks the subcommand, as for git lfs.
	if len(call.Path) == 0 {
		return false, true
	}
	var addresses []string
	if call.Path[0] == "submodule" {
		addresses = git.ReadConfig(j.files, path.Join(j.project, ".gitmodules")).Addresses()
	} else if call.Path[0] != "clone" {
		addresses = j.gitConfig().Addresses()
	}
	if len(call.Operands) > 0 {
		first := call.Operands[0].Text
		if named := j.gitConfig().AddressesOf(first); len(named) > 0 {
			addresses = named
		} else if j.exists(disk.Join(e.Command.Dir, first)) || strings.ContainsAny(first, ":/") {
			addresses = []string{first}
		}
	}
	for _, address := range addresses {
		isLocal := !isRemoteName(address) && effect.Known(address)
		name := disk.Resolve(j.files, e.Command.Dir, strings.TrimPrefix(address, "file://"))
		// Reading needs no more than sight of it.
		isOurs := isLocal && (call.Path[0] != "push" || j.isWritableInside(name))
		local, remote = local || isOurs, remote || !isOurs
	}
	return local, remote
}

// bringsHooks reports whether a git command can give a later one hooks or programs, which the files do not show yet.
func bringsHooks(call *program.Call) bool {
	operands := call.Operands
	switch call.Path[0] {
	case "clone", "init":
		return call.Has("--template")
	case "remote":
		isAddress := len(operands) > 1 && slices.ContainsFunc(call.Path, func(word string) bool { return word == "add" || word == "set-url" })
		return isAddress && !isRemoteName(operands[len(operands)-1].Text)
	case "config":
		for i := 1; i < len(operands); i++ {
			if key := strings.ToLower(operands[i-1].Text); key == "core.hookspath" || program.GitSettingRunsCode(key, operands[i].Text) {
				return true
			}
		}
	}
	return false
}

// mayBeAgentsRepository reports whether git may work in a repository that the sandbox can write, other than the project's own,
// or in one whose config names a program. The sandbox protects the project's, but may have made it.
func (j *judge) mayBeAgentsRepository(command *effect.Command, call *program.Call) bool {
	dir := command.Dir
	for _, use := range call.UsesOf(program.Dir) {
		dir = disk.Join(dir, use.Word.Text)
	}
	// An earlier part of the call may put a repository where there is no folder yet.
	if !j.exists(dir) || !effect.Known(dir) || call.Has("--git-dir") {
		return true
	}
	repo := git.Find(j.files, j.files.Real(dir))
	return j.configRunsCode(repo, 0) || repo.Common != git.Find(j.files, j.project).Common && j.isWritableInside(disk.Resolve(j.files, "/", cmp.Or(repo.Common, dir)))
}

// configRunsCode also looks into submodules, where git works unbidden. The hooks of the outermost repository are effects of their own.
func (j *judge) configRunsCode(repo git.Repository, depth int) bool {
	const maxDepth = 4
	if repo.Root == "" {
		return false
	}
	for key, value := range slices.Concat(git.ReadConfig(j.files, path.Join(repo.Common, "config")), git.ReadConfig(j.files, path.Join(repo.Dir, "config.worktree"))).All {
		if program.GitSettingRunsCode(key, value) || depth > 0 && key == "core.hookspath" {
			return true
		}
	}
	isHook := func(entry fs.DirEntry) bool { return !strings.HasSuffix(entry.Name(), ".sample") }
	submodules, isKnown := repo.Submodules(j.files)
	return !isKnown || depth > maxDepth || depth > 0 && slices.ContainsFunc(j.files.List(path.Join(repo.Common, "hooks")), isHook) ||
		slices.ContainsFunc(submodules, func(name string) bool { return j.configRunsCode(git.At(j.files, path.Join(repo.Root, name)), depth+1) })
}
