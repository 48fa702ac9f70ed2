package plan

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
	"github.com/wicket/wicket/internal/base/system"
)

// The seeds that list what git ignores, and what it cannot remove.
const (
	IgnoredPatterns   = system.SandboxFolder + "/git-ignore"
	ProtectedPatterns = system.SandboxFolder + "/git-protected"
)

// hideMasksFromGit keeps "git add -A" working beside hidden files. Git is told to ignore them. One that it tracks is left
// readable and blank, with a filter that gives git the staged content, so that it seems unchanged.
func (p *planner) hideMasksFromGit(repo git.Repository) {
	var ignored, filtered, protected strings.Builder
	var tracked []string
	for i := range p.Entries {
		e := &p.Entries[i]
		name, beneath := disk.Beneath(repo.Root, e.Path)
		if repo.Root == "" || !beneath || !p.Protects(*e) || strings.HasPrefix(name, ".git/") || e.Missing || !p.Around(*e).TakesChanges() || strings.Contains(name, "\n") {
			continue
		}
		pattern := "/" + strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `).Replace(name)
		protected.WriteString(pattern + "\n")
		if e.Access != Hidden {
			continue
		}
		ignored.WriteString(pattern + "\n")
		if tracked == nil {
			tracked = append(repo.TrackedFiles(p.files), "")
			slices.Sort(tracked)
		}
		if _, isTracked := slices.BinarySearch(tracked, name); isTracked && !e.IsDir {
			e.Content, e.IsExecutable = blankLike(e.Path)
			filtered.WriteString(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(pattern) + `" filter=wicket-hidden` + "\n")
		}
		if at, _ := slices.BinarySearch(tracked, name+"/"); e.Content != nil || at < len(tracked) && strings.HasPrefix(tracked[at], name+"/") {
			p.note(Gap{What: e.Why, Why: "git tracks " + name + ", and its history can be read"})
		}
	}
	if protected.Len() == 0 {
		return
	}
	p.gitConfig += "[filter \"wicket-hidden\"]\n\tclean = git cat-file blob :%f\n[core]\n"
	for _, list := range [...][3]string{{"excludesfile", "ignore", ignored.String()}, {"attributesfile", "attributes", filtered.String()}} {
		file := path.Join(system.SandboxFolder, "git-"+list[1])
		p.Seeds = append(p.Seeds, Seed{Path: file, Content: []byte(p.usersGitList(repo, list[0], list[1]) + "\n" + list[2])})
		p.gitConfig += "\t" + list[0] + " = " + file + "\n"
	}
	p.Seeds = append(p.Seeds, Seed{Path: ProtectedPatterns, Content: []byte(protected.String())})
}

// configureGit makes git read the sandbox's own settings, in the project's repository.
func (p *planner) configureGit(repo git.Repository) {
	if p.gitConfig == "" || repo.Root == "" {
		return
	}
	p.Seeds = append(p.Seeds, Seed{Path: path.Join(system.SandboxFolder, "git-config"), Content: []byte(p.gitConfig)})
	// The condition keeps it from other repositories, such as those that tests make.
	count, _ := strconv.Atoi(p.env.get("GIT_CONFIG_COUNT"))
	for _, folder := range [...]string{repo.Common, repo.Common + "/worktrees/"} {
		p.env.set(fmt.Sprintf("GIT_CONFIG_KEY_%d=includeIf.gitdir:%s.path", count, strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(folder)))
		p.env.set(fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s/git-config", count, system.SandboxFolder))
		count++
	}
	p.env.set("GIT_CONFIG_COUNT=" + strconv.Itoa(count))
}

// blankLike stands in for a tracked file. Git takes another size or mode for a change, without asking the filter.
func blankLike(name string) (content []byte, isExecutable bool) {
	info, err := os.Lstat(name)
	if err != nil {
		return []byte{}, false
	}
	return bytes.Repeat([]byte{'\n'}, int(min(info.Size(), maxGitFileBytes))), info.Mode()&0o100 != 0
}

// usersGitList returns the user's own ignore or attributes file, which the sandbox's takes the place of.
func (p *planner) usersGitList(repo git.Repository, key, usualName string) string {
	file := cmp.Or(p.configuredPath(repo, repo.Root, "core", key), path.Join(path.Dir(p.usersGitConfigs()[0]), usualName))
	// A configuration that names a hidden file must not bring it into the sandbox.
	if p.AccessTo(p.files.Real(file)).Masks() {
		return ""
	}
	return p.text(file)
}
