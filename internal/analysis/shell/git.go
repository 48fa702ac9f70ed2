package shell

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

// maxGitConfigs bounds the configuration files read for one command, includes counted.
const maxGitConfigs = 512

// checkRepository withdraws the trust in a git command that runs in another repository than the
// project's, since that repository's configuration can make even git status run a program.
func (p *invocation) checkRepository() {
	command, dir := p.parent.Command, p.state.dir
	if dir == p.Project || effect.Known(dir) && p.isOwnRepository(p.repository(dir)) {
		return
	}
	why := "it runs in another repository, whose configuration can run programs"
	distrust(command, why)
	command.Unproven = why
	// Only a rule that would cover "git -C dir" as written still holds.
	if len(command.Spellings) > 0 {
		spelling := slices.Concat(command.Env, command.Argv)
		if dir == command.Dir {
			spelling = slices.Insert(spelling, len(command.Env)+1, effect.Literal("-C", dir)...)
		}
		command.Spellings = [][]effect.Word{spelling}
	}
}

func (p *invocation) checkWorkTree() {
	var inherited effect.Word
	if v, isSet := p.state.variable("GIT_WORK_TREE"); isSet && len(v.values) > 0 {
		inherited = v.values[0]
	}
	for _, use := range p.call.WorkTreeUses(inherited) {
		p.usePath(p.doubting(use.Doubt), use)
	}
}

// gitIgnoreFiles returns the lists of ignored names that lie outside the working tree, weakest first.
// Claude Code puts settings.local.json on the user's own list.
func (p *invocation) gitIgnoreFiles() []string {
	root := p.repository(p.state.dir)
	if root == "" || p.call.Unproven != "" || len(p.parent.Command.Env)+len(p.settings()) > 0 {
		return nil
	}
	files := []string{path.Join(p.Home, ".config/git/ignore"), disk.Child(git.At(p.Files, root).Common, "info/exclude")}
	for _, name := range p.configFiles() {
		for _, config := range p.texts(disk.Real(&p.changes, name)) {
			if text := strings.ToLower(config.content); strings.Contains(text, "excludesfile") || effect.Wild(text) {
				return files[1:] // another file takes the place of the user's list
			}
		}
	}
	return files
}

func (p *invocation) isOwnRepository(root string) bool {
	own := p.repository(p.Project)
	if root == "" || root == own {
		return true
	}
	// The session may have moved into a linked worktree, which shares the configuration.
	return own != "" && root == p.repository(p.Dir) && git.At(p.Files, root).Common == git.At(p.Files, own).Common
}

// revision lists the path in a git operand such as HEAD:.env.
func (p *invocation) revision(f *frame, word effect.Word) {
	dir := p.state.dir
	if _, file, ok := strings.Cut(word.Text[strings.LastIndexByte(word.Text, '}')+1:], ":"); ok {
		if root := f.repository(dir); root != "" && !strings.HasPrefix(file, "./") && !strings.HasPrefix(file, "../") {
			dir = root
		}
		// What is left of ":0:path" and ":(top)path".
		word.Text = strings.TrimLeft(file[strings.IndexAny(file, ":)")+1:], "/")
	}
	if word.Known() || strings.Contains(word.Text, "/") {
		f.touch(effect.Read, dir, word, nil)
	}
}

// gitAlias follows a word that may be an alias.
func (p *invocation) gitAlias(f *frame, use program.Use) {
	if !use.Word.Known() {
		return
	}
	name := strings.ToLower(use.Word.Text)
	args, leave, ok := f.enterWith("git alias "+name, use.Args)
	if !ok {
		return
	}
	defer leave()
	for _, definition := range p.aliasDefinitions(name) {
		inner := f.branch()
		inner.out, inner.stored = nil, f.stored || definition.stored
		inner.incidental = f.incidental || definition.stored
		code, isShell := strings.CutPrefix(definition.content, "!")
		start := p.state.child("git", args)
		for _, setting := range p.settings() {
			start = start.with(variable{name: "GIT_CONFIG_PARAMETERS " + setting, exported: true})
		}
		if root := f.repository(start.dir); !isShell {
			code = "git " + code
		} else if root != "" {
			start.dir = root
		}
		inner.process(&source{text: code + ` "$@"`, dialect: effect.Sh, via: f.step()}, start)
	}
}

// settings returns the key=value pairs that the call gives this git command.
func (p *invocation) settings() []string {
	settings := slices.Clone(p.gitSettings)
	for _, use := range p.call.UsesOf(program.GitSetting) {
		settings = append(settings, use.Word.Text)
	}
	x := p.expander(p.state)
	for _, v := range p.state.variables {
		if number, ok := strings.CutPrefix(v.name, "GIT_CONFIG_KEY_"); ok {
			settings = append(settings, x.scalar(v.name).Text+"="+x.scalar("GIT_CONFIG_VALUE_"+number).Text)
		} else if setting, ok := strings.CutPrefix(v.name, "GIT_CONFIG_PARAMETERS "); ok {
			settings = append(settings, setting) // passed down to an alias, under a name that no shell can set
		} else if v.name == "GIT_CONFIG_PARAMETERS" {
			settings = append(settings, effect.Hole)
		}
	}
	return settings
}

// aliasDefinitions returns what an alias may stand for.
func (p *invocation) aliasDefinitions(name string) []text {
	var definitions []text
	for _, setting := range p.settings() {
		switch key, value, _ := strings.Cut(setting, "="); {
		case !effect.Known(key), strings.EqualFold(key, "help.autocorrect"): // git then runs the most similar command
			definitions = append(definitions, text{content: effect.Hole})
		case strings.EqualFold(key, "alias."+name):
			definitions = append(definitions, text{content: value})
		}
	}
	for _, config := range p.configs() {
		if effect.Wild(config.content) {
			definitions = append(definitions, text{content: effect.Hole})
		}
		if value, ok := git.ParseConfig(config.content).Aliases()[name]; ok {
			definitions = append(definitions, text{content: value, stored: config.stored})
		}
	}
	return appendMissing(nil, definitions)
}

// configs yields each file of git's configuration with each text that it may have. Included files come last.
func (p *invocation) configs() iter.Seq2[string, text] {
	files := p.configFiles()
	for _, setting := range p.settings() {
		if key, value, _ := strings.Cut(setting, "="); strings.HasPrefix(strings.ToLower(key), "include") {
			files = append(files, disk.Join(p.state.dir, value))
		}
	}
	return func(yield func(string, text) bool) {
		for i := 0; i < len(files); i++ {
			if i == maxGitConfigs {
				p.giveUp("git's configuration includes more files than are read")
				return
			}
			for _, config := range p.texts(disk.Real(&p.changes, files[i])) {
				if !yield(files[i], config) {
					return
				}
				for _, include := range git.ParseConfig(config.content).Includes() {
					if len(files) > maxGitConfigs {
						break
					}
					files = appendMissing(files, []string{disk.Join(path.Dir(files[i]), disk.FromHome(p.Home, include))})
				}
			}
		}
	}
}

func (p *invocation) configFiles() []string {
	x := p.expander(p.state)
	home := x.scalar("HOME").Text
	files := []string{"/etc/gitconfig", path.Join(home, ".gitconfig"), path.Join(home, ".config/git/config")}
	if root := p.repository(p.state.dir); root != "" {
		repository := git.At(p.Files, root)
		files = append(files, disk.Child(repository.Common, "config"), disk.Child(repository.Dir, "config.worktree"))
	}
	for _, name := range [...]string{"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM"} {
		if file := x.scalar(name); file.Known() {
			files = append(files, disk.Join(p.state.dir, file.Text))
		}
	}
	return files
}
