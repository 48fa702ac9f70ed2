package git

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/wicket/wicket/internal/base/effect"
)

// harmlessKeys take any value. None starts a program, names a file or decides where git connects. A star is any subsection or name.
const harmlessKeys = "branch.*.merge branch.*.rebase branch.*.description branch.*.vscode-merge-base branch.*.gh-merge-base " +
	"remote.*.tagopt remote.*.prune remote.*.gh-resolved submodule.*.active submodule.*.branch submodule.active " +
	"user.name user.email pull.rebase pull.ff push.autosetupremote fetch.prune init.defaultbranch rerere.enabled merge.conflictstyle merge.ff " +
	"rebase.autostash rebase.autosquash diff.renames color.* advice.* gc.auto lfs.repositoryformatversion " +
	"core.autocrlf core.safecrlf core.eol core.filemode core.ignorecase core.quotepath core.longpaths core.sparsecheckout core.sparsecheckoutcone"

var configForms = sync.OnceValue(func() (forms struct{ line, remoteName, address *regexp.Regexp }) {
	// A line as git writes it. Every parser reads such a line alike.
	forms.line = regexp.MustCompile(`^(\[[a-zA-Z0-9-]+( "[^"\\[:cntrl:]]*")?\]|\t[a-zA-Z][a-zA-Z0-9-]* = ([^"\\#;[:cntrl:]]|\\["\\nt]|"([^"\\[:cntrl:]]|\\["\\nt])*")*|)\n$`)
	// A remote that is named like an address or a path would take the place of that.
	forms.remoteName = regexp.MustCompile(`^\w[\w.-]*$`)
	// Any other scheme, and "helper::", starts a program of that name.
	forms.address = regexp.MustCompile(`^((https?|ssh|git)://\w[^\s]*|file:///[^[:cntrl:]]*|(\w[\w.-]*@)?\w[\w.-]*:/?[\w~.][^\s:]*|[\w./~][^:[:cntrl:]]*)$`)
	return forms
})

// ConfigChange is a new text for a repository's configuration, from a command that is not trusted.
type ConfigChange struct {
	Before, After string
	// Original is the file as it was before that command began. Its remotes, and FixedRemotes, cannot be led elsewhere.
	Original     Config
	FixedRemotes []string
}

// Check returns an error unless the change can neither start a program nor redirect an existing remote.
func (c ConfigChange) Check() error {
	if len(c.After) > maxConfigBytes {
		return errors.New("it would be too large")
	}
	old := map[string]bool{}
	for _, line := range logicalLines(c.Before) {
		old[line] = true
	}
	for _, line := range logicalLines(c.After) {
		if !old[line] && !configForms().line.MatchString(line) {
			return fmt.Errorf("git does not write a line such as %.60q", line)
		}
	}
	before, after := ParseConfig(c.Before), ParseConfig(c.After)
	isHarmless := func(s setting) bool { return c.isHarmless(s, before, after) }
	had, has := slices.DeleteFunc(slices.Clone(before), isHarmless), slices.DeleteFunc(slices.Clone(after), isHarmless)
	if slices.Equal(had, has) {
		return nil
	}
	changed := slices.Concat(slices.DeleteFunc(slices.Clone(has), func(s setting) bool { return slices.Contains(had, s) }),
		slices.DeleteFunc(slices.Clone(had), func(s setting) bool { return slices.Contains(has, s) }), has, had)[0]
	return fmt.Errorf("%s was not changed, since such a key can start a program or redirect a remote", changed.key())
}

// logicalLines keeps a line that may be continued together with the next.
func logicalLines(text string) (lines []string) {
	pending := ""
	for line := range strings.Lines(strings.TrimSuffix(strings.TrimPrefix(text, "\ufeff"), "\n") + "\n") {
		pending += line
		if !strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			lines, pending = append(lines, pending), ""
		}
	}
	return append(lines, pending+"\n")
}

func (s setting) key() string {
	return strings.Join(slices.DeleteFunc([]string{s.section, s.subsection, s.name}, func(part string) bool { return part == "" }), ".")
}

// isHarmless reports whether a setting may be added, and removed.
func (c ConfigChange) isHarmless(s setting, before, after Config) bool {
	pattern := s.key()
	if s.subsection != "" {
		pattern = s.section + ".*." + s.name
	}
	fixed := slices.Concat(c.Original.Remotes(), c.FixedRemotes)
	// An old-style header, as in [remote.origin], ignores letter case.
	isNewRemote := configForms().remoteName.MatchString(s.subsection) && !slices.ContainsFunc(fixed, func(name string) bool { return strings.EqualFold(name, s.subsection) })
	switch {
	case effect.InList(harmlessKeys, pattern), effect.InList(harmlessKeys, s.section+".*"):
		return true
	case s.section == "branch" && slices.ContainsFunc(before, func(old setting) bool { return old.section == s.section && old.name == s.name && old.value == s.value }):
		return true // the branch was renamed, copied or deleted
	case pattern == "branch.*.remote":
		return s.value == "." || slices.Contains(slices.Concat(after.Remotes(), fixed), s.value)
	case pattern == "remote.*.url":
		return isNewRemote && configForms().address.MatchString(s.value)
	case pattern == "remote.*.fetch":
		_, target, _ := strings.Cut(s.value, ":")
		return strings.HasPrefix(target, "refs/remotes/")
	case pattern == "submodule.*.url":
		original := c.Original.Values("submodule."+s.subsection, "url")
		return configForms().address.MatchString(s.value) && (len(original) == 0 || slices.Contains(original, s.value))
	case pattern == "submodule.*.update":
		return effect.InList("checkout rebase merge none", s.value)
	}
	return false
}
