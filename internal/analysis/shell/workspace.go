package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/recipe"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

// workspaceScript follows a script in each package of the workspace that one of the filters may select, or with none in all.
func (f *frame) workspaceScript(s *state, script effect.Word, filters []effect.Word) {
	if !effect.Known(s.dir) || f.elsewhere {
		return
	}
	root, patterns := f.workspace(disk.Real(&f.changes, s.dir))
	inner := f.doubting("the command may select this package")
	inner.out = nil
	folders := inner.memberFolders(root, patterns)
	isPackage := func(folder string) bool { return f.exists(disk.Join(root, folder+"/package.json")) }
	if len(filters) == 0 && !slices.ContainsFunc(folders, isPackage) { // the package is on its own
		inner.packageScript(s, script, nil)
	}
	for _, folder := range folders {
		member := s.copy()
		member.dir = disk.Join(root, folder)
		for _, text := range f.packageTexts(disk.Child(member.dir, "package.json")) {
			name := recipe.ReadPackage([]byte(text.content)).Name
			if len(filters) == 0 || slices.ContainsFunc(filters, func(filter effect.Word) bool { return maySelect(filter.Text, name, folder) }) {
				inner.packageScript(member, script, nil)
				break
			}
		}
	}
}

// workspace returns the nearest folder that lists packages, with its patterns for them.
func (f *frame) workspace(dir string) (root string, patterns []string) {
	for _, root = range disk.Upwards(dir) {
		for _, text := range f.texts(disk.Child(root, "pnpm-workspace.yaml")) {
			patterns = append(patterns, recipe.PnpmMembers([]byte(text.content))...)
		}
		for _, text := range f.packageTexts(disk.Child(root, "package.json")) {
			patterns = append(patterns, recipe.ReadPackage([]byte(text.content)).Members...)
		}
		for _, text := range f.texts(disk.Child(root, "lerna.json")) {
			patterns = append(patterns, recipe.PnpmMembers([]byte(text.content))...) // JSON is YAML, and the key is the same
		}
		if len(patterns) > 0 {
			break
		}
	}
	return root, patterns
}

// memberFolders returns the folders, from root, that the patterns name. Whatever follows a ** is taken to match.
func (f *frame) memberFolders(root string, patterns []string) []string {
	var folders []string
	x := f.expander(&state{dir: root})
	for _, pattern := range patterns {
		start, _, isDeep := strings.Cut(pattern, "**")
		if strings.HasPrefix(pattern, "!") {
			continue
		}
		glob := path.Join(strings.ReplaceAll(pattern, "**", "*"), "package.json")
		for _, file := range x.glob(effect.Word{Text: glob}, glob) {
			folders = append(folders, path.Dir(file.Text))
		}
		if isDeep {
			above := path.Dir(start + "*")
			for _, folder := range x.glob(effect.Word{Text: above}, above) {
				folders = append(folders, f.packagesBeneath(root, folder.Text)...)
			}
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// packagesBeneath returns the folders, from root, of the packages in a folder at any depth.
func (f *frame) packagesBeneath(root, folder string) (folders []string) {
	top := disk.Real(&f.changes, disk.Join(root, folder))
	tree := &effect.Tree{Include: []string{"package.json"}, ExcludeDir: []string{"node_modules"}, SkipHidden: true}
	for _, file := range f.workspaceFiles(top, tree) {
		below, _ := disk.Beneath(top, file)
		folders = append(folders, path.Join(folder, path.Dir(below)))
	}
	return folders
}

func (f *frame) workspaceFiles(dir string, tree *effect.Tree) (files []string) {
	complete := f.walk(dir, tree, func(entry filetree.Entry) bool {
		if entry.Selected && !entry.Type.IsDir() {
			files = append(files, entry.Path)
		}
		return true
	})
	if !complete {
		f.giveUp("the workspace holds more files than are checked")
	}
	return files
}

// maySelect is true of every package for a filter that goes by dependencies, by changes or by exclusion.
func maySelect(filter, name, folder string) bool {
	if !effect.Known(filter) || strings.ContainsAny(filter, "![{") || strings.Contains(filter, "..") || strings.Contains(filter, "**") {
		return true
	}
	filter = path.Clean(filter)
	return slices.ContainsFunc([]string{name, path.Base(name), folder, path.Dir(folder)}, func(known string) bool {
		matches, _ := path.Match(filter, known)
		return matches
	})
}
