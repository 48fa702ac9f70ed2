package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wicket/wicket/internal/base/disk"
)

const globCharacters = `*?[\`

// pathPattern is a compiled Read or Edit specifier, which follows .gitignore syntax.
type pathPattern struct {
	// anchor is the folder that the pattern starts from.
	anchor string
	// stem is the pattern's leading folders that hold no wildcard. Relative patterns have none.
	stem string
	// asWritten holds anchor/stem in lower case, which is an area's only base where there is no link.
	asWritten []string
	// glob is the rest, in lower case. If it is empty, the pattern names anchor/stem.
	glob string
	// floats is set when glob matches a name at any depth.
	floats                     bool
	relative, negated, dirOnly bool
	// nameStart and nameEnd are literal ends that a matching last part must have.
	nameStart, nameEnd string
}

// pathPattern returns nil for a pattern that matches nothing.
func (r *Rule) pathPattern() *pathPattern {
	r.compile.Do(func() { r.path = compilePath(r.Specifier, r.List, r.Source) })
	return r.path
}

func compilePath(text string, list List, source *Source) *pathPattern {
	p := &pathPattern{}
	text, p.negated = strings.CutPrefix(text, "!")
	switch {
	case p.negated || !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "~/"):
		p.anchor, p.relative, text = source.Project, true, strings.TrimPrefix(text, "./")
	case strings.HasPrefix(text, "//"):
		p.anchor, text = "/", text[2:]
	case strings.HasPrefix(text, "~/"):
		p.anchor, text = source.Home, text[2:]
	default:
		p.anchor, text = source.Root, text[1:]
	}
	p.anchor = path.Clean(disk.Slash(p.anchor))
	text, p.dirOnly = strings.CutSuffix(text, "/")
	parts := slices.DeleteFunc(strings.Split(text, "/"), func(part string) bool { return part == "" })
	if len(parts) == 0 || slices.Contains(parts, "..") || text == "." || list == Allow && (p.negated || text[0] == '#') {
		return nil
	}
	wholeFolder := parts[len(parts)-1] == "**" && (len(parts) > 1 || !p.relative)
	if wholeFolder {
		parts = parts[:len(parts)-1]
	}
	p.floats = p.relative && len(parts) == 1 && text[0] != '/' && (!wholeFolder || list != Allow)
	if len(parts) == 2 && parts[0] == "**" {
		p.floats, parts = true, parts[1:]
	}
	for !p.relative && !p.floats && len(parts) > 0 && !strings.ContainsAny(parts[0], globCharacters) {
		p.stem, parts = path.Join(p.stem, parts[0]), parts[1:]
	}
	p.asWritten = []string{disk.Fold(p.beneath(p.anchor))}
	return p.withGlob(disk.Fold(strings.Join(parts, "/")), list)
}

func (p *pathPattern) withGlob(glob string, list List) *pathPattern {
	// Braces mean nothing in a rule, but do to doublestar.
	p.glob = escape(glob, "{}")
	if !doublestar.ValidatePattern(p.glob) {
		if list == Allow {
			return nil
		}
		p.glob = escape(glob, globCharacters+"]{}")
	}
	name := p.glob[strings.LastIndexByte(p.glob, '/')+1:]
	p.nameStart, p.nameEnd = name, name
	if first := strings.IndexAny(name, globCharacters); first >= 0 {
		p.nameStart, p.nameEnd = name[:first], name[strings.LastIndexAny(name, globCharacters+"]")+1:]
	}
	return p
}

func escape(text, characters string) string {
	if !strings.ContainsAny(text, characters) {
		return text
	}
	var escaped strings.Builder
	for _, char := range text {
		if strings.ContainsRune(characters, char) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(char)
	}
	return escaped.String()
}

// Scope is what a path rule needs to know of its surroundings.
type Scope struct {
	// Real resolves the links in a path.
	Real func(name string) string
	// Additional lists the other working directories, under which relative denies and asks also hold.
	Additional []string
}

// Area is the set of paths that a rule names. Letter case is ignored, as in the client.
type Area struct {
	Rule    *Rule
	pattern *pathPattern
	bases   []string
	except  []Area
}

// Area places a path rule. Later holds the rules after it in its list, whose negations may cut into it.
// It reports false for a rule that names no path.
func (r *Rule) Area(scope Scope, later []*Rule) (Area, bool) {
	pattern := r.pathPattern()
	if pattern == nil || pattern.negated {
		return Area{}, false
	}
	area := pattern.place(r, scope)
	for _, other := range later {
		if !pattern.relative || other.Source != r.Source {
			break
		}
		if other.Tool == r.Tool && strings.HasPrefix(other.Specifier, "!") && other.pathPattern() != nil {
			area.except = append(area.except, other.pathPattern().place(other, scope))
		}
	}
	return area, true
}

func (p *pathPattern) place(r *Rule, scope Scope) Area {
	area := Area{Rule: r, pattern: p, bases: p.asWritten}
	add := func(base string) {
		base = disk.Fold(base)
		if !slices.Contains(area.bases, base) {
			area.bases = append(slices.Clip(area.bases), base)
		}
	}
	if resolved := scope.Real(p.anchor); resolved != p.anchor {
		add(p.beneath(resolved))
	}
	if r.List == Allow {
		// An allow follows no link but those by which macOS keeps /tmp, /var and /etc in /private.
		if top, _, _ := strings.Cut(p.stem, "/"); p.anchor == "/" && top != "" && scope.Real("/"+top) == "/private/"+top {
			add("/private/" + p.stem)
		}
		return area
	}
	if p.stem != "" {
		add(scope.Real(p.beneath(p.anchor)))
	}
	if p.relative {
		for _, dir := range scope.Additional {
			add(dir)
		}
	}
	return area
}

// beneath returns the pattern's leading folders under an anchor.
func (p *pathPattern) beneath(anchor string) string {
	if p.stem == "" {
		return anchor
	}
	return path.Join(anchor, p.stem)
}

// Covers reports whether the area holds the path, or a folder above it.
func (a Area) Covers(name string, isDir bool) bool {
	name = disk.Fold(name)
	for ; !a.Names(name, isDir); name, isDir = name[:max(strings.LastIndexByte(name, '/'), 1)], true {
		if len(name) <= 1 {
			return false
		}
	}
	return true
}

// Names reports whether the pattern matches this very path, which must have passed [disk.Fold].
func (a Area) Names(name string, isDir bool) bool {
	p, last := a.pattern, name[strings.LastIndexByte(name, '/')+1:]
	if p.dirOnly && !isDir || !strings.HasPrefix(last, p.nameStart) || !strings.HasSuffix(last, p.nameEnd) {
		return false
	}
	matches := slices.ContainsFunc(a.bases, func(base string) bool {
		relative, ok := disk.Beneath(base, name)
		switch {
		case !ok || p.glob == "" || relative == "":
			return ok && p.glob == relative
		case p.floats:
			return doublestar.MatchUnvalidated(p.glob, last)
		}
		return doublestar.MatchUnvalidated(p.glob, relative)
	})
	return matches && !slices.ContainsFunc(a.except, func(other Area) bool { return other.Names(name, isDir) })
}

// MayLieBeneath reports whether the area can hold anything below dir.
func (a Area) MayLieBeneath(dir string) bool {
	dir = disk.Fold(dir)
	return slices.ContainsFunc(a.bases, func(base string) bool {
		return disk.Contains(dir, base) || disk.Contains(base, dir)
	})
}

// Landmark returns the longest literal text in the rule's last part, by which a script would name it.
func (a Area) Landmark() string {
	if a.pattern.glob == "" {
		return disk.Fold(path.Base(a.pattern.stem))
	}
	if len(a.pattern.nameStart) > len(a.pattern.nameEnd) {
		return a.pattern.nameStart
	}
	return a.pattern.nameEnd
}
