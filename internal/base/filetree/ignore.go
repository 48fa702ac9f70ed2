package filetree

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/git"
)

const maxIgnoreBytes = 1 << 20

// ignoreFile holds the patterns of a .gitignore. Each is filed under a piece of text that all its matches hold,
// so that an entry is tried only against the few whose piece is in its path.
type ignoreFile struct {
	dir      string
	patterns []ignorePattern
	// next is a trie of the pieces, whose root is node 0, and filed lists the patterns at each node.
	next  map[edge]int32
	filed [][]int
}

type edge struct{ node, char int32 }

type ignorePattern struct {
	glob                       string
	negated, dirOnly, anchored bool
}

// outerIgnores reads the .gitignore files above dir and the others, and reports whether dir is in a repository.
func outerIgnores(files disk.Files, dir string, others []string) (ignores Ignores, inRepository bool) {
	root := git.Root(files, dir)
	if root == "" {
		return nil, false
	}
	for dir != root {
		dir = path.Dir(dir)
		ignores = append(ignores, readIgnores(files, dir, disk.Child(dir, ".gitignore")))
	}
	for _, name := range slices.Backward(others) {
		ignores = append(ignores, readIgnores(files, root, name))
	}
	slices.Reverse(ignores)
	return ignores, true
}

func readIgnores(files disk.Files, dir, name string) ignoreFile {
	ignores := ignoreFile{dir: dir, next: map[edge]int32{}, filed: make([][]int, 1)}
	text, ok := disk.Text(files, name, maxIgnoreBytes)
	if !ok && disk.Exists(files, name) {
		text = "!*" // it may take back what an outer file ignores
	}
	uses := map[string]int{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var pattern ignorePattern
		line, pattern.negated = strings.CutPrefix(line, "!")
		line, pattern.dirOnly = strings.CutSuffix(line, "/")
		pattern.anchored = strings.Contains(line, "/")
		pattern.glob = strings.TrimPrefix(line, "/")
		if strings.HasSuffix(pattern.glob, "/**") {
			pattern.glob += "/*" // it means what is inside, so that a later pattern can still take a file back
		}
		piece := rarestPiece(pattern.glob, uses)
		uses[piece]++
		ignores.add(pattern, piece)
	}
	return ignores
}

// rarestPiece returns the least used text that every match of a glob holds, or "".
func rarestPiece(glob string, uses map[string]int) string {
	if first := strings.IndexAny(glob, `[{\`); first >= 0 {
		rest := ""
		if last := strings.LastIndexAny(glob, "]}"); last > first && !strings.ContainsAny(glob[last:], `[{\`) {
			rest = glob[last+1:]
		}
		glob = glob[:first] + "*" + rest
	}
	rarest := ""
	for piece := range strings.FieldsFuncSeq(glob, func(r rune) bool { return r == '*' || r == '?' }) {
		// A ** may swallow the slash beside it.
		piece = strings.Trim(piece, "/")
		if piece != "" && (rarest == "" || uses[piece] < uses[rarest] || uses[piece] == uses[rarest] && len(piece) > len(rarest)) {
			rarest = piece
		}
	}
	return rarest
}

func (f *ignoreFile) add(pattern ignorePattern, piece string) {
	var node int32
	for i := range len(piece) {
		step := edge{node, int32(piece[i])}
		node = f.next[step]
		if node == 0 {
			node = int32(len(f.filed))
			f.next[step], f.filed = node, append(f.filed, nil)
		}
	}
	f.filed[node], f.patterns = append(f.filed[node], len(f.patterns)), append(f.patterns, pattern)
}

// lastMatch returns the index of the last pattern that matches an entry, or -1.
func (f *ignoreFile) lastMatch(entry Entry) int {
	relative, _ := disk.Beneath(f.dir, entry.Path)
	last := -1
	try := func(node int32) {
		for _, i := range slices.Backward(f.filed[node]) {
			if i <= last {
				return
			}
			pattern, subject := f.patterns[i], entry.Name
			if pattern.anchored {
				subject = relative
			}
			if (entry.Type.IsDir() || !pattern.dirOnly) && doublestar.MatchUnvalidated(pattern.glob, subject) {
				last = i
			}
		}
	}
	try(0)
	// An entry behind a link may lie outside the folder, so that only its name counts.
	text := cmp.Or(relative, entry.Name)
	for start := range len(text) {
		var node int32
		for i := start; i < len(text); i++ {
			node = f.next[edge{node, int32(text[i])}]
			if node == 0 {
				break
			}
			try(node)
		}
	}
	return last
}

// Ignores are the ignore files that count in a folder, the weakest first. The zero value ignores nothing.
type Ignores []ignoreFile

// With adds a file whose patterns start from dir, and beat the earlier ones.
func (i Ignores) With(files disk.Files, dir, name string) Ignores {
	return append(slices.Clip(i), readIgnores(files, dir, name))
}

// Match reports whether an entry of the folder is ignored.
func (i Ignores) Match(entry Entry) bool {
	for _, file := range slices.Backward(i) {
		if last := file.lastMatch(entry); last >= 0 {
			return !file.patterns[last].negated
		}
	}
	return false
}

// IgnoredTops returns a function that finds the outermost path beneath root, at or above a name, that the .gitignore files name.
// That gives "" if there is none. The name need not exist.
func IgnoredTops(files disk.Files, root string) func(name string, isDir bool) string {
	outer, _ := outerIgnores(files, root, nil)
	inFolder := map[string]Ignores{path.Dir(root): outer}
	return func(name string, isDir bool) string {
		rest, beneath := disk.Beneath(root, name)
		dir := root
		for part := range strings.SplitSeq(rest, "/") {
			if !beneath || part == "" {
				break
			}
			if _, known := inFolder[dir]; !known {
				inFolder[dir] = inFolder[path.Dir(dir)].With(files, dir, disk.Child(dir, ".gitignore"))
			}
			entry := Entry{Path: disk.Child(dir, part), Name: part, Type: fs.ModeDir}
			if entry.Path == name && !isDir {
				entry.Type = 0
			}
			if inFolder[dir].Match(entry) {
				return entry.Path
			}
			dir = entry.Path
		}
		return ""
	}
}
