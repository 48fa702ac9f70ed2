package decide

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

// protectedNames are the files and folders, at any depth, through which a write becomes code that runs later.
var protectedNames = []string{
	".git", ".vscode", ".idea", ".husky", ".cargo", ".devcontainer", ".yarn", ".mvn", ".claude",
	".gitconfig", ".gitmodules", ".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout",
	".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".profile", ".envrc",
	".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs", "bunfig.toml", ".bunfig.toml",
	".bazelrc", ".bazelversion", ".bazeliskrc", "gradle-wrapper.properties", "maven-wrapper.properties",
	".pre-commit-config.yaml", "lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml",
	".devcontainer.json", ".ripgreprc", "pyrightconfig.json", ".mcp.json", ".claude.json",
}

func isProtected(name string) bool {
	parts := strings.Split(disk.Fold(name), "/")
	for i, part := range parts {
		next := ""
		if i+1 < len(parts) {
			next = parts[i+1]
		}
		switch {
		case part == ".claude" && (next == "worktrees" || strings.HasPrefix(next, "agent-memory") && path.Ext(name) == ".md"):
		case part == ".config" && next == "git", slices.Contains(protectedNames, part):
			return true
		}
	}
	return false
}

// protection says why a write or delete touches a protected path, or returns "".
func (j *judge) protection(e *effect.Effect) string {
	p := e.Path
	if slices.ContainsFunc(p.Names(), isProtected) || j.isInPluginFolder(p) {
		return "the path is protected"
	}
	// Removing a folder, or making a new copy of one, puts no code anywhere that a tool looks.
	if p.Tree == nil || !j.exists(p.Real) || e.Incidental || e.Kind == effect.Delete && p.Tree.Root == "" {
		return ""
	}
	why := ""
	complete := j.walk(p, nil, func(entry filetree.Entry, target *effect.Path) bool {
		if entry.Selected && (isProtected(entry.Path) || target != nil && isProtected(target.Real)) {
			why = "it reaches " + Shorten(entry.Path) + ", which is protected"
		}
		return why == ""
	})
	if !complete {
		return "it reaches too many files to rule out a protected one"
	}
	return why
}

func (j *judge) isInPluginFolder(p *effect.Path) bool {
	return slices.ContainsFunc(j.policy.Flags.PluginDirs, func(dir string) bool {
		return disk.Contains(j.files.Real(disk.Join(j.project, disk.Slash(dir))), p.Real)
	})
}

// isClientScratch reports whether a path is among the plans and notes that the client keeps for a session.
// Only the client knows which of them are this session's.
func (j *judge) isClientScratch(p *effect.Path) bool {
	if j.tool.class == runsShell || path.Ext(p.Real) != ".md" {
		return false
	}
	rest, _ := disk.Beneath(j.files.Real(disk.Slash(j.policy.Places.Config)), p.Real)
	parts := strings.Split(rest, "/")
	return parts[0] == "plans" || parts[0] == "projects" && len(parts) > 3 && parts[2] == "memory"
}

// isPlanFile reports whether a file tool writes to the folder that the settings name for plans.
func (j *judge) isPlanFile(p *effect.Path) bool {
	dir := j.policy.PlansDirectory
	return dir != "" && j.tool.class == editsFile && path.Ext(p.Real) == ".md" && path.Dir(p.Real) == j.files.Real(disk.Slash(dir))
}
