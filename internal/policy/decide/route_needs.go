package decide

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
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
	case e.Kind != effect.Run || len(e.Command.Argv) == 0 || j.isElsewhere(e):
		return ""
	case j.isExcluded(e):
		return "the outside, by sandbox.excludedCommands"
	}
	call := j.runOf(e).Call()
	what, _ := call.Needs()
	switch {
	case call.Traits.Has(program.UsesRepository) && e.Command.Program() == "git":
		return j.gitNeed(e, call, what)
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
func (j *judge) isElsewhere(e *effect.Effect) bool {
	for ; e.Parent != nil && e.Doubt != ""; e = e.Parent {
		if len(e.Parent.Command.Argv) > 0 && j.runOf(e.Parent).Call().StartsElsewhere() {
			return true
		}
	}
	return false
}

func (j *judge) isExcluded(e *effect.Effect) bool {
	for _, value := range j.policy.Sandbox().Excluded {
		for _, text := range [...]string{value.Text, value.Text + " *"} {
			if r, err := rule.Parse("Bash("+text+")", rule.Allow, &rule.Source{Root: j.project}, 0); err == nil && len(r.Allows(j.runOf(e))) > 0 {
				return true
			}
		}
	}
	return false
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
		if e.Kind == effect.Unknown && e.Gap.Hides != effect.Details && !j.isElsewhere(e) || e.Kind == effect.Run && !j.isElsewhere(e) && j.runsCode(e) {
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
	call := j.runOf(e).Call()
	if command.Nature.IsProven() {
		return command.Program() == "git" && j.mayBeAgentsRepository(command, call)
	}
	what, runsCode := call.Needs()
	isAgentsFile := func(w effect.Word) bool {
		return j.exists(disk.Join(command.Dir, w.Text)) && j.isWritableInside(disk.Resolve(j.files, command.Dir, w.Text))
	}
	if what != "" && (slices.ContainsFunc(usualHelpers, j.isOnWritablePath) || call.RunsFiles() && slices.ContainsFunc(command.Argv[1:], isAgentsFile)) {
		return true
	}
	if what != "" && call.MayEscape(command.Input) {
		return true
	}
	if command.Program() == "git" {
		local := false
		if what != "" {
			local, _ = j.gitPeers(e, call)
		}
		return local || len(call.Path) == 0 || call.Has("-c") || bringsHooks(call) || j.mayBeAgentsRepository(command, call)
	}
	return runsCode || call.RunsGit() && j.mayBeAgentsRepository(command, call) || what == "" && !call.RunsNoCode() && (call.Known() || !j.isExcluded(e))
}

func steers(assignment string) bool {
	return shell.SteersExecution(assignment) || program.NamesSettings(assignment)
}

// isOnWritablePath reports whether a program's name may find a file that the sandbox can write, as in node_modules/.bin.
func (j *judge) isOnWritablePath(name string) bool {
	if strings.Contains(name, "/") {
		return false
	}
	for folder := range strings.SplitSeq(j.variable("PATH"), ":") {
		file := disk.Join(j.dir, path.Join(folder, name))
		if j.exists(file) {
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
func (j *judge) runsOnlyInlineCode(e *effect.Effect) bool {
	if e.Origin.StoredScript() != "" {
		return false
	}
	if e.Kind == effect.Unknown || len(e.Command.Argv) == 0 {
		return true
	}
	isFile := func(use *program.Use) bool { return use.Word.Text != "-" }
	call := j.runOf(e).Call()
	return isInterpreter(e) && call.HasUse(program.Code, program.Script) && !slices.ContainsFunc(call.UsesOf(program.Script), isFile)
}
