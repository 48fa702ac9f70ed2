package decide

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/shell"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
	"github.com/wicket/wicket/internal/policy/client"
	"github.com/wicket/wicket/internal/policy/settings"
)

// ownFiles are the files and folders that decide whether the checkpoint is in force.
type ownFiles struct {
	// names holds each as written and as resolved.
	names []string
	// folded holds the same in lower case.
	folded []string
}

func (j *judge) ownFiles() *ownFiles {
	if j.own != nil {
		return j.own
	}
	places := j.policy.Places
	names := slices.Concat(j.policy.Files, j.policy.AgentFolders(), j.hookScripts(), j.reviewerFiles(),
		[]string{places.TrustFile(), places.UserFile(), places.Managed, places.State})
	if j.machine.Executable != nil {
		names = append(names, j.machine.Executable())
	}
	for _, c := range client.All {
		names = append(names, j.clientFiles(c)...)
	}
	j.own = &ownFiles{}
	for _, name := range names {
		if name != "" {
			j.own.names = append(j.own.names, disk.Resolve(j.files, "/", disk.Slash(name)).Names()...)
		}
	}
	for _, name := range j.own.names {
		j.own.folded = append(j.own.folded, disk.Fold(name))
	}
	return j.own
}

func (j *judge) variable(name string) string {
	if j.machine.Getenv == nil {
		return ""
	}
	return disk.Slash(j.machine.Getenv(name))
}

// clientFiles lists a client's own files, in their usual places and where variables have moved them.
func (j *judge) clientFiles(c *client.Client) []string {
	names := slices.Clone(c.Files.System)
	for _, file := range c.Files.Settings {
		names = append(names, path.Join(j.project, file), path.Join(j.home, file))
	}
	inFolder := c.Files.User
	// The policy lists the native client's settings, wherever they are.
	if !c.Native && j.variable(c.FolderVariable) != "" {
		inFolder = slices.Concat(inFolder, c.InFolder(c.Files.Settings))
	}
	folder := disk.Join(j.project, disk.Slash(j.policy.Places.ClientFolder(c, j.variable)))
	for _, file := range inFolder {
		names = append(names, path.Join(folder, file))
	}
	for _, variable := range c.Files.Variables {
		if file := j.variable(variable); file != "" {
			names = append(names, path.Clean(disk.Join(j.project, file)))
		}
	}
	return names
}

func (j *judge) isProfile(name string) bool {
	return slices.ContainsFunc(client.All, func(c *client.Client) bool {
		return c.Files.ProfileSuffix != "" && strings.HasSuffix(name, c.Files.ProfileSuffix) &&
			(path.Base(path.Dir(name)) == c.Folder || path.Dir(name) == path.Clean(j.variable(c.FolderVariable)))
	})
}

// hookScripts lists the programs and scripts that hooks call by a path.
func (j *judge) hookScripts() []string {
	var scripts []string
	around := j.surroundings()
	around.Dir = j.project
	for _, hook := range j.policy.Hooks {
		effects, _ := shell.Analyze(nil, j.hookCommand(hook), around) // a hook past a limit names no script
		for _, e := range effects {
			if e.Kind == effect.Run && e.Command.File != "" {
				scripts = append(scripts, e.Command.File, disk.Join(e.Command.Dir, e.Command.Argv[0].Text))
			}
		}
	}
	return scripts
}

// reviewerFiles lists the reviewer's program if it is named by a path, and the files among its arguments, such as a script.
func (j *judge) reviewerFiles() []string {
	var names []string
	for i, word := range j.policy.Reviewer.Command {
		name := disk.Join(disk.Slash(j.policy.Reviewer.Dir()), disk.Slash(word))
		if kind, exists := j.files.Type(j.files.Real(name)); i == 0 && name == disk.Slash(word) || i > 0 && exists && kind.IsRegular() {
			names = append(names, name)
		}
	}
	return names
}

// hookCommand writes a hook as shell text.
func (j *judge) hookCommand(hook settings.Hook) string {
	text := hook.ShellText()
	if hook.Args != nil {
		// The client fills it in, since no shell does. It stands inside single quotes here.
		text = strings.ReplaceAll(text, "${CLAUDE_PROJECT_DIR}", "'"+effect.Quote(j.project)+"'")
	}
	return "export CLAUDE_PROJECT_DIR=" + effect.Quote(j.project) + "\n" + text
}

func containsFold(dir, name string) bool {
	return disk.Contains(disk.Fold(dir), disk.Fold(name))
}

func (j *judge) isOwn(name string) bool {
	folded := disk.Fold(name)
	if j.isProfile(name) || slices.ContainsFunc(j.ownFiles().folded, func(own string) bool { return disk.Contains(own, folded) }) {
		return true
	}
	for _, dir := range j.workingDirectories() {
		if rest, inside := disk.Beneath(dir.real, name); inside && client.IsSettings(rest) {
			return true
		}
	}
	return false
}

// touchesOwnFile asks about a write or delete that could switch the checkpoint off or loosen it.
func (j *judge) touchesOwnFile(e *effect.Effect) *Finding {
	p := e.Path
	if p.MakesFolder && path.Ext(p.Name) != ".json" {
		return nil
	}
	if slices.ContainsFunc(p.Names(), j.isOwn) {
		return guard(Ask, "that is one of the checkpoint's own files")
	}
	if own := j.ownFileMeant(p); own != "" {
		return guard(Ask, "the path is computed and may be "+own+", one of the checkpoint's own files")
	}
	if own := j.ownFileBeneath(e); own != "" {
		return guard(Ask, "it reaches "+Shorten(own)+", one of the checkpoint's own files")
	}
	return nil
}

// ownFileMeant returns the own file that a computed name in a client's folder may be, or "".
func (j *judge) ownFileMeant(p *effect.Path) string {
	name := cmp.Or(p.Relative, p.Name)
	if p.Real != "" || !effect.Wild(name) {
		return ""
	}
	names := []string{name}
	if folder, _ := path.Split(name[:effect.FirstMark(name)]); folder != "" {
		resolved, rest := j.files.Real(folder), name[len(folder):]
		names = append(names, disk.Child(resolved, rest))
		if resolved == j.files.Real(disk.Slash(j.policy.Places.Config)) {
			names = append(names, client.Claude.Folder+"/"+rest)
		}
	}
	return client.FindSettings(func(file string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return mayName(name, file) })
	})
}

// mayName reports whether a computed name spells out the first folder of a client's file, and may go on as that does.
func mayName(name, file string) bool {
	// A token, such as a date or a hash, is not taken for the name of a settings file.
	name = effect.Fill(strings.ReplaceAll(name, effect.SafeToken, "0"), "*")
	parts, wanted := strings.Split(disk.Fold(path.Clean(name)), "/"), strings.Split(disk.Fold(file), "/")
	for start, part := range parts {
		rest := parts[start:]
		if part != wanted[0] || len(rest) > len(wanted) && path.Ext(file) != "" {
			continue
		}
		shared := min(len(rest), len(wanted))
		if slices.EqualFunc(rest[:shared], wanted[:shared], func(pattern, text string) bool { return effect.MatchStars(pattern, text, "*") }) {
			return true
		}
	}
	return false
}

func (j *judge) ownFileBeneath(e *effect.Effect) (found string) {
	p := e.Path
	holdsOwn := func(dir string) bool {
		dir = disk.Fold(dir)
		return slices.ContainsFunc(j.ownFiles().folded, func(own string) bool { return disk.Contains(dir, own) || disk.Contains(own, dir) })
	}
	if p.Real == "" || !holdsOwn(p.Real) && !holdsOwn(p.Name) {
		return ""
	}
	// A link or an archive in place of a client's folder brings files that cannot be listed, and removing a link removes them.
	isClientFolder := client.FindSettings(func(file string) bool { return path.Dir(file) == path.Base(p.Name) }) != ""
	// Archives are unpacked into the project or the home folder all the time, and no folder above those is changed by it.
	isUsual := disk.Contains(p.Real, j.files.Real(j.project)) || disk.Contains(p.Real, j.files.Real(j.home))
	holdsExisting := func(own string) bool { return j.exists(own) && containsFold(p.Real, own) }
	if p.Tree == nil && (isClientFolder || !p.IsDir || !isUsual && slices.ContainsFunc(j.ownFiles().names, holdsExisting)) {
		return p.Name
	}
	// A formatter or a checkout of a whole folder changes only what belongs there.
	if p.Tree == nil || e.Incidental && e.Kind == effect.Write && p.CopyOf == "" && !isClientFolder {
		return ""
	}
	complete := j.walk(p, holdsOwn, func(entry filetree.Entry, target *effect.Path) bool {
		if entry.Selected && (j.isOwn(entry.Path) || target != nil && j.isOwn(target.Real) || !entry.Type.IsDir() && holdsOwn(entry.Path)) {
			found = entry.Path
		}
		return found == ""
	})
	if !complete && found == "" {
		return "more files than are checked, and so perhaps " + j.policy.Places.ProjectFile()
	}
	return found
}
