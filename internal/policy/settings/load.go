package settings

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/policy/rule"
)

// Options say what to load. The zero value loads the settings of the working directory.
type Options struct {
	// Places gets a default for each empty field.
	Places Places
	Flags  Flags
	// Agents are definitions from Go values. They rank just above those of Flags.Agents.
	Agents []Definition
	// AssumeTrust takes the project as trusted, whatever the trust file says.
	AssumeTrust bool
	// Drafts holds, by path, the content that is read in place of a settings file's own.
	Drafts map[string][]byte
}

// loader gathers the files of a policy.
type loader struct {
	*Policy
	// oversized is the error for a file over the size limit.
	oversized error
	drafts    map[string][]byte
}

// Load reads all layers of settings. It fails only for bad options or a file over the size limit.
// A file that cannot be read or parsed is listed in Policy.Broken.
func Load(options Options) (*Policy, error) {
	places, err := options.Places.Resolve()
	if err != nil {
		return nil, err
	}
	p := &Policy{Places: places, Flags: options.Flags, OutOfSight: slices.Clone(options.Flags.OutOfSight), trusted: options.AssumeTrust}
	flags, err := p.parseFlags()
	if err != nil {
		return nil, err
	}
	for _, definition := range options.Agents {
		agent, err := newAgent(definition, places)
		if err != nil {
			return nil, err
		}
		p.given = append(p.given, agent)
	}

	p.repo = findRepository(places.Project)
	l := loader{Policy: p, drafts: options.Drafts}
	l.read(places.UserFile(), User, places.Config)
	l.readProject()
	l.readLocal()
	l.readRepositoryRoot()
	l.readFlagFiles()
	l.readManaged()
	if l.oversized != nil {
		return nil, l.oversized
	}
	p.merge(l.files, flags)
	return p, nil
}

// flagLayer is the checked form of the rules and the mode in Flags.
type flagLayer struct {
	rules [3][]*rule.Rule
	mode  Mode
}

func (p *Policy) parseFlags() (layer flagLayer, err error) {
	if p.Flags.Mode != "" {
		if layer.mode, err = ParseMode(string(p.Flags.Mode)); err != nil {
			return flagLayer{}, err
		}
	}
	for index, texts := range [...][]string{rule.Deny: p.Flags.Deny, rule.Ask: p.Flags.Ask, rule.Allow: p.Flags.Allow} {
		list := rule.List(index)
		source := p.Places.source(p.Flags.nameOf(list), p.Places.Project)
		for _, text := range texts {
			rules, slip, err := rule.Append(layer.rules[list], text, list, source, 0)
			// Whoever gives Wicket a malformed rule can be told so. The client has started with it already.
			if err != nil && (slip == nil || !p.Flags.FromClient) {
				return flagLayer{}, fmt.Errorf("%s %q: %w", source.Name, text, err)
			}
			layer.rules[list] = rules
			if slip != nil {
				p.Warnings = append(p.Warnings, problemAt(source.Name, 0, slipWarning(text, list, slip)).as(BadRule))
			}
		}
	}
	return layer, nil
}

// read adds the file at path, whose /path rules start from root. It returns nil if there is nothing to use.
func (l *loader) read(path string, layer Layer, root string) *file {
	l.Files = append(l.Files, path)
	if l.Flags.skips(layer) {
		return nil
	}
	if draft, ok := l.drafts[path]; ok {
		return l.parse(path, draft, layer, root)
	}
	content, err := readFile(path)
	switch {
	case err == nil:
		return l.parse(path, content, layer, root)
	case errors.Is(err, errTooLarge):
		l.oversized = fmt.Errorf("%s: %w", path, err)
	case layer == CommandLine || !isMissing(err):
		l.addBroken(unreadable(path, err))
	}
	return nil
}

func (l *loader) parse(name string, content []byte, layer Layer, root string) *file {
	d, problem := parseDocument(name, content)
	if problem != nil {
		l.addBroken(*problem)
		return nil
	}
	f := newFile(d, layer, l.Places.source(name, root))
	l.files = append(l.files, f)
	return f
}

func (l *loader) addBroken(problem Problem) {
	if !slices.Contains(l.Broken, problem) {
		l.Broken = append(l.Broken, problem)
	}
}

func (l *loader) readProject() {
	f := l.read(l.Places.ProjectFile(), Project, l.Places.Project)
	switch {
	case f == nil:
	case f.name == l.Places.UserFile() && !l.Flags.skips(User):
		// In the home folder one file is both layers. As the project's, it only adds another anchor for restrictions.
		*f = file{document: f.document, layer: Project, deny: f.deny, ask: f.ask, ignored: true}
	case f.grants():
		l.requireTrust(f)
	}
}

// readLocal reads the file at the repository's root, and below it the one that older clients left in the project.
func (l *loader) readLocal() {
	for _, folder := range slices.Compact([]string{l.Places.Project, l.Places.localFolder(l.repo)}) {
		f := l.read(localFileIn(folder), Local, l.Places.Project)
		if f != nil && f.grants() && !l.trusted && l.mayComeWithRepository(f) {
			l.requireTrust(f)
		}
	}
}

// readRepositoryRoot adds the denies and asks of the repository's root, for a session that starts in a folder beneath it.
// Their paths start from the root, as they do for a session there.
func (l *loader) readRepositoryRoot() {
	root := l.repo.root
	if root == "" || root == l.Places.Project || root == l.Places.Home {
		return
	}
	atRoot := loader{Policy: &Policy{Places: l.Places, Flags: l.Flags}, drafts: l.drafts}
	atRoot.Places.Project = root
	atRoot.read(atRoot.Places.ProjectFile(), Project, root)
	atRoot.read(localFileIn(root), Local, root)
	for _, f := range atRoot.files {
		deny, ask := f.deny, f.ask
		if slices.Contains(l.Files, f.name) { // it was read for the project already, so only its paths are new
			isNoPath := func(r *rule.Rule) bool {
				return r.Tool == "Bash" || r.Specifier == "" || strings.HasPrefix(r.Specifier, "//") || strings.HasPrefix(r.Specifier, "~")
			}
			deny, ask = slices.DeleteFunc(deny, isNoPath), slices.DeleteFunc(ask, isNoPath)
		}
		l.files = append(l.files, &file{document: &document{name: f.name}, layer: f.layer, deny: deny, ask: ask, ignored: true})
	}
	for _, name := range atRoot.Files {
		if !slices.Contains(l.Files, name) {
			l.Files = append(l.Files, name)
		}
	}
	for _, problem := range atRoot.Broken {
		l.addBroken(problem)
	}
	l.oversized = cmp.Or(l.oversized, atRoot.oversized)
}

// mayComeWithRepository reports whether somebody else may have written the file, so that it needs trust.
func (p *Policy) mayComeWithRepository(f *file) bool {
	return f.layer == Project || f.layer == Local && (isLink(filepath.Dir(f.name)) || isLink(f.name) || p.repo.mayTrack(f.name))
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || info.Mode()&os.ModeSymlink != 0
}

// requireTrust takes away what the file grants unless the person has trusted the folder.
func (l *loader) requireTrust(f *file) {
	if l.trustsProject() {
		return
	}
	f.withheld, f.allow, f.directories, l.Untrusted = f.allow, nil, nil, true
	f.warn(f.top("permissions"), NeedsTrust, "the allow rules and additional directories do not count until you start Claude Code in "+l.TrustFolder()+" and trust the folder")
}

func (l *loader) readFlagFiles() {
	for _, value := range l.Flags.Settings {
		switch {
		case !isInlineJSON(value):
			path := l.Places.expand(value)
			l.read(path, CommandLine, filepath.Dir(path))
		case len(value) > maxFileSize:
			l.oversized = fmt.Errorf("--settings: %w", errTooLarge)
		default:
			l.parse("--settings", []byte(value), CommandLine, l.Places.Project)
		}
	}
	for _, value := range slices.Concat([]string{l.Flags.Agents}, l.Flags.MCPConfigs, l.Flags.PluginDirs) {
		if value != "" && !isInlineJSON(value) {
			l.Files = append(l.Files, l.Places.expand(value))
		}
	}
}
