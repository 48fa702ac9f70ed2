package shell

import (
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

const (
	// commonGitHooks count in any folder if the call writes them, since core.hooksPath can name any.
	commonGitHooks = "pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout pre-rebase post-rewrite pre-push"
	// huskyStubs is the folder in which husky keeps a stub for every hook. A stub runs the file of its name in the folder above.
	huskyStubs = "/.husky/_"
	hookDoubt  = "git may run it as a hook"
)

// gitHooks follows the hooks that a git command may start. Each is an opaque Run effect beneath the command, whatever it holds.
// Where the folder of the hooks is computed, one such effect stands for them all.
func (p *invocation) gitHooks() {
	names := p.call.GitHooks()
	if len(names) == 0 || p.elsewhere {
		return
	}
	root, start := p.repository(p.state.dir), p.state.copy()
	if root != "" {
		start.dir = root
	}
	for _, folder := range p.hookFolders(root) {
		if !effect.Known(folder) {
			p.startedHook(start, effect.Hole+"/"+names[0])
			continue
		}
		for _, entry := range p.changes.List(folder) {
			if file := disk.Child(folder, entry.Name()); slices.Contains(names, entry.Name()) && p.mayExecute(file, entry) {
				p.followHook(start, file)
			}
		}
		if strings.HasSuffix(folder, huskyStubs) && p.expander(start).scalar("HUSKY").Text != "0" {
			for _, name := range names {
				if file := disk.Child(path.Dir(folder), name); p.exists(file) {
					p.followHook(start, file)
				}
			}
		}
	}
	p.writtenHooks(root)
}

// hookFolders returns where git may look for hooks. A setting that may not apply leaves the earlier ones in the list.
func (p *invocation) hookFolders(root string) []string {
	_, isMoved := p.state.variable("GIT_DIR")
	var folders []string
	if isMoved || p.call.Has("--git-dir") || !effect.Known(p.state.dir) {
		folders = []string{effect.Hole}
	}
	if root == "" {
		return folders
	}
	common := git.At(p.Files, root).Common
	usual := disk.Child(common, "hooks")
	var places []string
	for file, config := range p.configs() {
		values := git.ParseConfig(config.content).Values("core", "hookspath")
		if effect.Wild(config.content) {
			values = append(values, effect.Hole)
		}
		if len(values) > 0 && file == disk.Child(common, "config") && p.changes.entries[file] == nil && !p.mayHaveUnsetConfig() {
			usual = values[0]
		}
		places = append(places, values...)
	}
	for _, setting := range p.settings() {
		if key, value, _ := strings.Cut(setting, "="); !effect.Known(key) {
			places = append(places, effect.Hole)
		} else if strings.EqualFold(key, "core.hooksPath") {
			places = append(places, value)
		}
	}
	for _, place := range append(places, usual) {
		folders = appendMissing(folders, []string{disk.Join(root, disk.FromHome(p.Home, place))})
	}
	return folders
}

// mayHaveUnsetConfig reports whether the call has run git config, which may have removed a setting.
func (p *invocation) mayHaveUnsetConfig() bool {
	return !p.spend(len(p.effects)/bytesPerStep) || slices.ContainsFunc(p.effects, func(e *effect.Effect) bool {
		return e.Kind == effect.Run && e.Command.Nature == effect.Mutates && slices.Contains(e.Command.Argv, effect.Word{Text: "config"})
	})
}

// mayExecute is false for a hook that git passes over. Husky's installer sets the mode of its own.
func (p *invocation) mayExecute(file string, entry fs.DirEntry) bool {
	info, err := entry.Info()
	return err != nil || info.Mode()&0o111 != 0 || runtime.GOOS == "windows" || p.changes.entries[file] != nil || strings.Contains(file, "/.husky/")
}

// startedHook lists the hook's own effect, and returns the frame for what it does.
func (p *invocation) startedHook(s *state, file string) *frame {
	inner := p.doubting(hookDoubt)
	inner.out, inner.in = nil, unknownStream
	inner.origin.Via, inner.origin.Text = p.step(), p.shown(file)
	return inner.within(inner.emit(&effect.Effect{Kind: effect.Run, Command: &effect.Command{Argv: effect.Literal(file), Dir: s.dir}}))
}

func (p *invocation) followHook(s *state, file string) {
	p.startedHook(s, file).programFile(s, append(effect.Literal(file), unknownWords...))
}

// writtenHooks follows the hooks that the call itself has written.
func (p *invocation) writtenHooks(root string) {
	if root == "" || len(p.changes.entries) == 0 || !p.spend(len(p.changes.entries)/bytesPerStep) {
		return
	}
	folder := disk.Child(git.At(p.Files, root).Common, "hooks")
	for _, file := range slices.Sorted(maps.Keys(p.changes.entries)) {
		if path.Dir(file) == folder || effect.InList(commonGitHooks, path.Base(file)) {
			p.followHook(p.state, file)
		}
	}
}
