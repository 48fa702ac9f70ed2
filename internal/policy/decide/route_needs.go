package decide

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/policy/rule"
	"github.com/wicket/wicket/internal/policy/settings"
)

// need is why a call cannot work in a sandbox.
type need struct {
	effect *effect.Effect
	what   program.Need
	// roots are all of the call's own commands that lead to such an effect.
	roots []*effect.Effect
}

func (j *judge) outsideNeed(findings []Finding) (found *need) {
	for _, f := range findings {
		e := f.Effect
		// What a deny rule will stop needs nothing.
		if what := j.needOf(e); what != "" && (e.Doubt == "" || !j.isHeldByKernel(f) || f.Rule.List != rule.Deny) {
			if found == nil {
				found = &need{effect: e, what: what}
			}
			found.roots = append(found.roots, rootOf(e))
		}
	}
	return found
}

func (j *judge) needOf(e *effect.Effect) program.Need {
	isStored := e.Origin.StoredScript() != ""
	switch {
	case e.Kind == effect.Connect && e.Doubt == "" && (effect.Known(e.Name) && !j.call.Sandbox.Admits(e.Name) || !effect.Known(e.Name) && !isStored):
		return program.Network
	case e.Kind != effect.Run || len(e.Command.Argv) == 0 || isElsewhere(e):
		return ""
	case j.isExcluded(e):
		return "the outside, by sandbox.excludedCommands"
	}
	call := program.Parse(e.Command.Argv)
	what, _ := call.Needs(e.Command.Argv)
	switch {
	case call.Traits.Has(program.UsesRepository) && e.Command.Program() == "git":
		return j.gitsNeed(e, call, what)
	case e.Command.Program() == "rsync" && slices.ContainsFunc(e.Command.Argv[1:], func(w effect.Word) bool { return isRemoteName(w.Text) }):
		return program.Credentials
	// What a script stops, and a job by its number, the sandbox has started itself.
	case what == program.Processes && (isStored || e.Command.Program() == "kill" && !slices.ContainsFunc(e.Command.Argv[1:], isProcessNumber)):
		return ""
	}
	return what
}

func isProcessNumber(w effect.Word) bool {
	return w.Text != "" && strings.Trim(w.Text, "0123456789") == ""
}

// isRemoteName reports whether a name has a host in front, as in host:path or ssh://host.
func isRemoteName(name string) bool {
	host, _, hasColon := strings.Cut(name, ":")
	return hasColon && !strings.Contains(host, "/") && host != "file" && !strings.HasPrefix(name, "-")
}

// isElsewhere reports whether a command is handed to another machine or a container.
func isElsewhere(e *effect.Effect) bool {
	for ; e.Parent != nil && e.Doubt != ""; e = e.Parent {
		if argv := e.Parent.Command.Argv; len(argv) > 0 && program.FactsOf(e.Parent.Command.Program()).Outside != nil && program.Parse(argv).StartsElsewhere() {
			return true
		}
	}
	return false
}

func (j *judge) isExcluded(e *effect.Effect) bool {
	for _, value := range j.policy.Sandbox().Excluded {
		for _, text := range [...]string{value.Text, value.Text + " *"} {
			if r, err := rule.Parse("Bash("+text+")", rule.Allow, &rule.Source{Root: j.project}, 0); err == nil && e.Index < len(j.runs) && len(r.Allows(j.runs[e.Index])) > 0 {
				return true
			}
		}
	}
	return false
}

// signedByConfig are git's commands that the setting commit.gpgsign applies to.
const signedByConfig = "commit merge rebase cherry-pick revert am"

func (j *judge) gitsNeed(e *effect.Effect, call *program.Call, what program.Need) program.Need {
	if what != "" {
		if local, remote := j.gitsPeers(e, call); local && !remote {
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

// gitsPeers reports whether a command may talk to a repository that the sandbox can write, whose hooks would run, and whether to any other.
func (j *judge) gitsPeers(e *effect.Effect, call *program.Call) (local, remote bool) {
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
		} else if _, exists := j.files.Type(disk.Join(e.Command.Dir, first)); exists || strings.ContainsAny(first, ":/") {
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

func (j *judge) isWritableInside(p *effect.Path) bool {
	return j.isOpenedToSandbox(p) || p.Real != "" && disk.Contains(j.files.Real("/tmp"), p.Real)
}

// isOpenedToSandbox leaves out /tmp, where a folder of PATH is read-only.
func (j *judge) isOpenedToSandbox(p *effect.Path) bool {
	isBeneath := func(folder string) bool { return disk.Contains(j.files.Real(folder), p.Real) }
	return p.Real != "" && (slices.ContainsFunc(j.workingDirectories(), func(d workdir) bool { return isBeneath(d.real) }) ||
		allowing(j.areas(rule.Allow), p, false) != nil || slices.ContainsFunc(j.policy.Sandbox().AllowWrite, func(v settings.PathValue) bool { return isBeneath(v.Base) }))
}

// codeRuns lists the effects that may run code which the agent could have written.
func (j *judge) codeRuns() (code []*effect.Effect) {
	for _, e := range j.effects {
		if e.Kind == effect.Unknown && e.Gap.Hides != effect.Details && !isElsewhere(e) || e.Kind == effect.Run && !isElsewhere(e) && j.runsCode(e) {
			code = append(code, e)
		}
	}
	return code
}

// usualHelpers are the programs that those with credentials start by name.
var usualHelpers = []string{"git", "ssh", "sh", "gpg", "less"}

func (j *judge) runsCode(e *effect.Effect) bool {
	command := e.Command
	if slices.ContainsFunc(command.Env, func(w effect.Word) bool { return steers(w.Text) }) {
		return true
	}
	if command.IsBuiltin || len(command.Argv) == 0 {
		// As for export PATH=…, or a lone assignment.
		return e.Origin.StoredScript() != "" || slices.ContainsFunc(command.Argv, func(w effect.Word) bool {
			return !command.Nature.IsProven() && strings.Contains(w.Text, "=") && steers(w.Text)
		})
	}
	if e.Origin.StoredScript() != "" || command.File != "" || !command.Argv[0].Known() || j.isOnWritablePath(command.Argv[0].Text) {
		return true
	}
	call := program.Parse(command.Argv)
	if command.Nature.IsProven() {
		return command.Program() == "git" && j.mayBeAgentsRepository(command, call)
	}
	what, runsCode := call.Needs(command.Argv)
	isAgentsFile := func(w effect.Word) bool {
		_, exists := j.files.Type(disk.Join(command.Dir, w.Text))
		return exists && j.isWritableInside(disk.Resolve(j.files, command.Dir, w.Text))
	}
	if what != "" && (slices.ContainsFunc(usualHelpers, j.isOnWritablePath) || call.RunsFiles() && slices.ContainsFunc(command.Argv[1:], isAgentsFile)) {
		return true
	}
	if what != "" && call.MayEscape(command.Argv, command.Input) {
		return true
	}
	if command.Program() == "git" {
		local := false
		if what != "" {
			local, _ = j.gitsPeers(e, call)
		}
		return local || len(call.Path) == 0 || call.Has("-c") || bringsHooks(call) || j.mayBeAgentsRepository(command, call)
	}
	return runsCode || call.RunsGit(command.Argv) && j.mayBeAgentsRepository(command, call) || what == "" && !call.RunsNoCode() && (call.Known() || !j.isExcluded(e))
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

func steers(assignment string) bool {
	return shell.SteersExecution(assignment) || program.NamesSettings(assignment)
}

// mayBeAgentsRepository reports whether git may work in a repository that the sandbox can write, other than the project's own,
// or in one whose config names a program. The sandbox protects the project's, but may have made it.
func (j *judge) mayBeAgentsRepository(command *effect.Command, call *program.Call) bool {
	dir := command.Dir
	for _, use := range call.Uses {
		if use.Role == program.Dir {
			dir = disk.Join(dir, use.Word.Text)
		}
	}
	// An earlier part of the call may put a repository where there is no folder yet.
	if _, exists := j.files.Type(dir); !exists || !effect.Known(dir) || call.Has("--git-dir") {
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

// isOnWritablePath reports whether a program's name may find a file that the sandbox can write, as in node_modules/.bin.
func (j *judge) isOnWritablePath(name string) bool {
	if strings.Contains(name, "/") {
		return false
	}
	for folder := range strings.SplitSeq(j.variable("PATH"), ":") {
		file := disk.Join(j.dir, path.Join(folder, name))
		if _, exists := j.files.Type(file); exists {
			// The file may be a link into the project, as after npm link.
			return j.isOpenedToSandbox(disk.Resolve(j.files, "/", path.Dir(file))) || j.isOpenedToSandbox(disk.Resolve(j.files, "/", file))
		}
	}
	return false
}

func isInterpreter(e *effect.Effect) bool {
	return len(e.Command.Argv) > 0 && program.Lookup(e.Command.Program()).Language != 0
}

// runsOnlyInlineCode reports whether the code of an effect stands in the call's own text.
func runsOnlyInlineCode(e *effect.Effect) bool {
	if e.Origin.StoredScript() != "" {
		return false
	}
	if e.Kind == effect.Unknown || len(e.Command.Argv) == 0 {
		return true
	}
	isFile := func(use program.Use) bool { return use.Role == program.Script && use.Word.Text != "-" }
	call := program.Parse(e.Command.Argv)
	return isInterpreter(e) && !slices.ContainsFunc(call.Uses, isFile) && slices.ContainsFunc(call.Uses, func(use program.Use) bool {
		return use.Role == program.Code || use.Role == program.Script
	})
}
