package filetree

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/wicket/wicket/internal/base/disk"
)

// oneText gives the same content for every file.
type oneText struct {
	disk.Files
	text string
}

func (o oneText) Type(string) (fs.FileMode, bool) { return 0, true }

func (o oneText) Head(_ string, limit int) (string, bool) {
	return o.text[:min(limit, len(o.text))], true
}

func TestFilingPatternsLosesNoMatch(t *testing.T) {
	joined := func(separator string, pieces ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4), func(some []string) string { return strings.Join(some, separator) })
	}
	lines := rapid.SliceOfN(joined("", "a", "b", "ab", ".", "/", "*", "**/", "/**", "?", "[ab]", "[!a]", "{a,b}", `\a`, "!"), 1, 8)
	paths := joined("/", "a", "b", "ab", "a.b", "ba")
	for seed := range 3000 {
		text, relative := strings.Join(lines.Example(seed), "\n"), paths.Example(seed)
		file, want := readIgnores(oneText{text: text}, "/p", "/p/.gitignore"), -1
		for i, pattern := range file.patterns {
			subject := path.Base(relative)
			if pattern.anchored {
				subject = relative
			}
			if doublestar.MatchUnvalidated(pattern.glob, subject) {
				want = i
			}
		}
		if got := file.lastMatch(Entry{Path: "/p/" + relative, Name: path.Base(relative), Type: fs.ModeDir}); got != want {
			t.Fatalf("%q on %s: got pattern %d, want %d", text, relative, got, want)
		}
	}
}

func TestAnIgnoreFileThatIsTooLongHidesNothing(t *testing.T) {
	outer := readIgnores(oneText{text: ".env"}, "/p", "/p/.gitignore")
	inner := readIgnores(oneText{text: strings.Repeat("\n", maxIgnoreBytes) + "!.env"}, "/p/sub", "/p/sub/.gitignore")
	entry := Entry{Path: "/p/sub/.env", Name: ".env"}
	if !(Ignores{outer}).Match(entry) || (Ignores{outer, inner}).Match(entry) {
		t.Error("only the outer file alone should ignore it")
	}
}
