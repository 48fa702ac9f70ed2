package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

const (
	// maxHinted bounds the paths that one command's hints add.
	maxHinted = 10_000
	// maxHintedScripts bounds the scripts that are read for one computed name.
	maxHintedScripts = 256

	// maxJoined bounds the names that a hint gathers from several outputs or values.
	maxJoined = 256

	hintDoubt = "a computed name may be this one"
)

// hintedUse is one act on a hinted path. A loop's rounds repeat it.
type hintedUse struct {
	kind      effect.Kind
	dir       string
	word      effect.Word
	recursive bool
}

// leftOut stands in a hint for the names that a limit cut off. Every other name is known.
// Such a hint costs nothing until a command opens or runs what it names.
var leftOut = effect.Word{Text: effect.Hole}

var cutHint = &effect.Hint{Names: []effect.Word{leftOut}}

func isLeftOut(name effect.Word) bool { return name.Text == leftOut.Text }

// isCut reports whether a hint, which may be nil, lacks names.
func isCut(hint *effect.Hint) bool { return hint != nil && slices.ContainsFunc(hint.Names, isLeftOut) }

// hintOf returns the signs of what a word is, for where its Tree no longer holds. It may return nil.
func hintOf(word effect.Word) *effect.Hint {
	if word.Tree == nil {
		return word.Hint
	}
	return &effect.Hint{Trees: []*effect.Tree{word.Tree}}
}

// joinHints returns the hint for two lists, one after the other. Either may be nil.
func joinHints(a, b *effect.Hint) *effect.Hint {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	if len(a.Names)+len(a.Trees) > maxJoined && len(b.Names)+len(b.Trees) > 0 {
		if len(a.Names) > 0 && isLeftOut(a.Names[len(a.Names)-1]) {
			return a
		}
		b = cutHint
	}
	return &effect.Hint{Names: slices.Concat(a.Names, b.Names), Folder: cmp.Or(a.Folder, b.Folder), Trees: slices.Concat(a.Trees, b.Trees)}
}

// growingHint gathers the names of many outputs in linear time.
type growingHint struct{ hint *effect.Hint }

func (g *growingHint) add(more *effect.Hint) {
	var old effect.Hint
	if g.hint != nil {
		old = *g.hint
	}
	if more == nil || len(old.Names) > 0 && isLeftOut(old.Names[len(old.Names)-1]) {
		return
	}
	if len(old.Names)+len(old.Trees) > maxHinted {
		more = cutHint
	}
	g.hint = &effect.Hint{Names: append(old.Names, more.Names...), Folder: cmp.Or(old.Folder, more.Folder), Trees: append(old.Trees, more.Trees...)}
}

// eitherHint returns the hint for a value that is first or one of the others.
// It stays the same once it holds their known texts, so that a loop settles.
func eitherHint(first effect.Word, others ...effect.Word) *effect.Hint {
	hint := first.Hint
	for _, value := range append([]effect.Word{first}, others...) {
		name := effect.Word{Text: value.Text}
		if value.Known() && value.Text != "" && !isNumber(value.Text) && (hint == nil || !slices.Contains(hint.Names, name)) {
			hint = joinHints(hint, &effect.Hint{Names: []effect.Word{name}})
		}
	}
	return hint
}

// columnHint returns the hint for one of the count variables that read sets from each line.
func columnHint(lines *effect.Hint, column, count int) *effect.Hint {
	if lines == nil || count == 1 {
		return lines
	}
	hint := &effect.Hint{}
	for _, line := range lines.Names {
		if fields := strings.Fields(line.Text); isLeftOut(line) {
			hint.Names = append(hint.Names, leftOut)
		} else if column < len(fields) {
			hint.Names = append(hint.Names, effect.Word{Text: fields[column]})
		}
	}
	return hint
}

// linesHint takes each known line of a text for a name.
func linesHint(text stream) *effect.Hint {
	if hint := hintOf(text.Word); hint != nil {
		return hint
	}
	var names []effect.Word
	for line := range strings.FieldsFuncSeq(text.Text, func(r rune) bool { return r == '\n' || r == 0 }) {
		if len(names) > maxHinted {
			names = append(names, leftOut)
			break
		}
		if effect.Known(line) {
			names = append(names, effect.Word{Text: line})
		}
	}
	if len(names) == 0 {
		return nil
	}
	return &effect.Hint{Names: names}
}

// hintWithin returns the hint for text, which holds value once with known text around it. It may return nil.
func (f *frame) hintWithin(text string, value effect.Word) *effect.Hint {
	if value.Tree == nil && value.Hint == nil {
		return nil
	}
	hint := hintOf(value)
	before, after, found := strings.Cut(text, value.Text)
	switch {
	case !found || !effect.Known(before+after):
		return nil
	case before+after == "":
		return hint
	}
	if !f.mayLookAt(len(hint.Names)) {
		return cutHint
	}
	joined, names := &effect.Hint{Folder: hint.Folder}, slices.Clip(hint.Names)
	for _, tree := range hint.Trees {
		if after == "" && strings.HasSuffix(before, "/") {
			moved := *tree
			moved.Root, moved.Dir = before+tree.Root, ""
			joined.Trees = append(joined.Trees, &moved)
		} else if tree.MaxDepth == 1 && tree.Root == "." { // a long listing
			for _, entry := range f.printedEntries(tree.Dir, tree) {
				names = append(names, effect.Word{Text: path.Base(entry.Text)})
			}
		}
	}
	f.globbed += len(names) - len(hint.Names)
	for _, name := range names {
		if !isLeftOut(name) {
			name.Text = before + name.Text + after
		}
		if name.Pattern != "" {
			name.Pattern = before + name.Pattern + after
		}
		joined.Names = append(joined.Names, name)
	}
	return joined
}

// touchHinted lists, as doubted, the effects on what a computed word probably is.
func (f *frame) touchHinted(kind effect.Kind, dir string, hint *effect.Hint, tree *effect.Tree) {
	inner := f.doubting(hintDoubt)
	for _, entries := range hint.Trees {
		inner.touch(kind, dir, effect.Word{Text: effect.Hole, Tree: entries}, tree)
	}
	f.spend(weightOf(hint))
	for _, name := range hint.Names {
		use := hintedUse{kind: kind, dir: dir, word: name, recursive: tree != nil}
		if f.hinted[use] {
			continue
		}
		if len(f.hinted) > maxHinted || isLeftOut(name) {
			f.skipNames(kind)
			return
		}
		f.hinted[use] = true
		// The names of one folder are not all that is in another.
		if hint.Folder != "" && name.Pattern != "" && disk.Resolve(&f.changes, dir, path.Dir(name.Pattern)).Real != hint.Folder {
			name.Pattern = ""
		}
		inner.touch(kind, dir, name, tree)
	}
}

// skipNames reports that not all names of a list were looked at. Only a rule can be against a read,
// so that needs no question without one, unless a script on disk would have it taken for opaque.
func (f *frame) skipNames(kind effect.Kind) {
	const why = "a list of names is too long to check"
	if kind == effect.Read && f.origin.StoredScript() == "" {
		f.unknown(effect.Commands, why)
	} else {
		f.giveUp(why)
	}
}

// eachHintedFile calls follow for each file that a computed word shows signs of being.
func (f *frame) eachHintedFile(dir string, word effect.Word, follow func(inner *frame, file effect.Word)) {
	if word.Known() && effect.Known(dir) || f.elsewhere {
		return
	}
	names, complete := f.hintedNames(dir, word)
	names = slices.DeleteFunc(names, func(name string) bool {
		mode, exists := f.changes.Type(disk.Real(&f.changes, name))
		return !exists || mode.IsDir()
	})
	if !complete || len(names) > maxHintedScripts {
		f.giveUp("it may run more scripts than are read")
		return
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		inner := f.doubting(hintDoubt)
		inner.out = nil
		follow(inner, effect.Word{Text: name})
	}
}

// hintedNames returns absolute paths.
func (f *frame) hintedNames(dir string, word effect.Word) (names []string, complete bool) {
	names = f.resolve(dir, word, true).Guesses
	hint := hintOf(word)
	if hint == nil || !effect.Known(dir) {
		return names, true
	}
	if !f.mayLookAt(len(hint.Names)) || isCut(hint) {
		return nil, false
	}
	for _, name := range hint.Names {
		names = append(names, disk.Join(dir, name.Text))
	}
	for _, tree := range hint.Trees {
		root := f.resolve(dir, effect.Word{Text: effect.Hole, Tree: tree}, true).Real
		if root == "" {
			continue
		}
		names = append(names, root) // a start point may be a file
		complete := f.walk(root, tree, func(entry filetree.Entry) bool {
			if entry.Selected && !entry.Type.IsDir() {
				names = append(names, entry.Path)
			}
			return len(names) <= maxHinted
		})
		if !complete || len(names) > maxHinted {
			return nil, false
		}
	}
	return names, true
}

// hintedScripts follows the scripts that an interpreter may be given under a computed name.
func (f *frame) hintedScripts(s *state, language effect.Language, file effect.Word, args []effect.Word) {
	if !language.IsShell() && !f.KeepsCode || path.IsAbs(file.Text) && file.Known() {
		return
	}
	f.eachHintedFile(s.dir, file, func(inner *frame, file effect.Word) { inner.script(s, language, file, args) })
}

// hintedPrograms follows the files that a computed program may be.
func (f *frame) hintedPrograms(s *state, argv []effect.Word) {
	if name := argv[0]; name.Known() && (path.IsAbs(name.Text) || !strings.Contains(name.Text, "/")) {
		return
	}
	f.eachHintedFile(s.dir, argv[0], func(inner *frame, file effect.Word) {
		inner.launch(s, nil, append([]effect.Word{file}, argv[1:]...))
	})
}

// weightOf is the steps that one look at each name of a hint costs. The hint may be nil.
func weightOf(hint *effect.Hint) int {
	if hint == nil {
		return 0
	}
	return len(hint.Names) / bytesPerStep
}
