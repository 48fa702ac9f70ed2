package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// checkProjectFiles withdraws the trust in a query such as yarn --version where a file of the project can make it run code.
func (p *invocation) checkProjectFiles() {
	files, command := p.call.ProjectFiles(), p.parent.Command
	if len(files) == 0 || p.parent.Incidental {
		return
	}
	if !effect.Known(p.state.dir) {
		distrust(command, "a file in its folder, which is computed, can make it run code")
		return
	}
	home, project := disk.Real(p.Files, p.Home), disk.Real(p.Files, p.Project)
	for _, dir := range disk.Upwards(disk.Real(&p.changes, p.state.dir)) {
		// The files in the home folder are the person's own choice.
		if dir != home || disk.Contains(project, home) {
			if name, found := p.findProjectFile(dir, files); found {
				distrust(command, p.shown(name)+" can make it run code")
				return
			}
		}
	}
}

func (p *invocation) findProjectFile(dir string, files []program.ProjectFile) (string, bool) {
	for _, file := range files {
		for relative := range strings.FieldsSeq(file.Names) {
			name := path.Join(dir, relative)
			if p.mayExist(name) && (file.Signs == "" || p.mayHoldSign(name, file)) {
				return name, true
			}
		}
	}
	return "", false
}

// mayExist also holds for a file in a folder that the call copies.
func (p *invocation) mayExist(name string) bool {
	return slices.ContainsFunc(append([]version{{file: name}}, p.changes.versions(name)...), func(v version) bool { return p.exists(v.file) })
}

// mayHoldSign also holds for a file that the call changes, or that cannot be read whole.
func (p *invocation) mayHoldSign(name string, file program.ProjectFile) bool {
	target := disk.Real(&p.changes, name)
	content, isRead := disk.Text(p.Files, target, MaxCommandBytes)
	isChanged := slices.ContainsFunc(p.changes.versions(target), func(v version) bool { return v.start != "" || v.file != target })
	return !isRead || isChanged || file.HasSign(content)
}
