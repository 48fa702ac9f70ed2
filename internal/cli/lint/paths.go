package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/policy/rule"
)

// systemFolders lie at the root of a file system. Names that projects use as often, such as bin and lib, are left out.
var systemFolders = []string{
	"etc", "home", "tmp", "var", "usr", "opt", "root", "proc", "sys", "dev", "mnt", "boot", "sbin", "srv", "nix",
	"Users", "private", "System", "Library", "Applications", "Volumes",
}

func pathFlaw(r *rule.Rule) *flaw {
	text := r.Specifier
	rewrite := func(specifier string) string { return "write " + quote(r.Tool+"("+specifier+")") }
	for _, variable := range [...][2]string{{"$HOME/", "~/"}, {"${HOME}/", "~/"}, {"$CLAUDE_PROJECT_DIR/", "./"}, {"${CLAUDE_PROJECT_DIR}/", "./"}} {
		if rest, ok := strings.CutPrefix(text, variable[0]); ok {
			return neverMatches(r, "variables are not expanded in a path", rewrite(variable[1]+rest))
		}
	}
	_, inBraces, _ := strings.Cut(text, "{")
	inBraces, _, hasBraces := strings.Cut(inBraces, "}")
	switch {
	case slices.Contains(strings.Split(text, "/"), ".."):
		return neverMatches(r, "a path cannot climb with ..", "start the path with // or ~/")
	case hasBraces && strings.Contains(inBraces, ","):
		return neverMatches(r, "braces do not list alternatives", "write a rule for each")
	case strings.HasSuffix(text, ":*"):
		return neverMatches(r, "a path does not end in :*", rewrite(strings.TrimSuffix(text, ":*")))
	case len(text) > 2 && text[1] == ':' && (text[2] == '/' || text[2] == '\\'):
		return neverMatches(r, "a drive is written as a folder", rewrite("//"+strings.ToLower(text[:1])+strings.ReplaceAll(text[2:], `\`, "/")))
	case text[0] == '!' && r.List == rule.Allow:
		return neverMatches(r, "only a deny or ask list can have a negation", "put the path in the deny or ask list, without the !")
	case isMeantAbsolute(r):
		return &flaw{
			PathNotAbsolute, fmt.Sprintf("%s misses the path that it seems to name: one slash starts from %s, not from the root of the disk", describe(r), r.Source.Root),
			rewrite("/" + text),
		}
	}
	return nil
}

func isMeantAbsolute(r *rule.Rule) bool {
	rest, hasSlash := strings.CutPrefix(r.Specifier, "/")
	first, _, _ := strings.Cut(rest, "/")
	if !hasSlash || !slices.Contains(systemFolders, first) && !disk.Contains(r.Source.Home, r.Specifier) {
		return false
	}
	_, exists := disk.OS{}.Type(disk.Slash(path.Join(r.Source.Root, first)))
	return !exists
}

// borrowedPathFlaw is about a path given to a tool that obeys the path rules of another, its owner.
func borrowedPathFlaw(r *rule.Rule, owner string, beside map[pattern]bool) *flaw {
	if beside[pattern{owner, r.Specifier}] || beside[pattern{"Read", r.Specifier}] && r.List == rule.Deny && r.Tool != "NotebookEdit" {
		return nil
	}
	specifier := r.Specifier
	if isMeantAbsolute(r) {
		specifier = "/" + specifier
	}
	fix := "write " + quote(owner+"("+specifier+")") + ", which covers " + r.Tool + " too"
	if owner == "Edit" && r.List != rule.Allow {
		if found := pathFlaw(r); found != nil {
			found.fix += ", and replace " + r.Tool + " with Edit"
			return found
		}
		return needsWicket(r, fix)
	}
	return neverMatches(r, "only Read and Edit rules take a path", fix)
}
