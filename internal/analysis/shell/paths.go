package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/git"
)

// Devices that hold no data of the user's.
var (
	harmlessReads  = []string{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom", "/dev/stdin", "/dev/fd/0"}
	harmlessWrites = []string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"}
)

// touch lists an effect on a path, and returns the path. It returns nil for a pipe or a harmless device.
func (f *frame) touch(kind effect.Kind, dir string, word effect.Word, tree *effect.Tree) *effect.Path {
	_, isPipe := f.pipes[word.Text]
	if isPipe || word.Text == "" ||
		kind == effect.Read && slices.Contains(harmlessReads, word.Text) ||
		kind == effect.Write && slices.Contains(harmlessWrites, word.Text) {
		return nil
	}
	place := f.resolve(dir, word, kind != effect.Delete)
	place.Recursive = tree != nil || place.Tree != nil
	switch {
	case place.Tree != nil:
		place.Tree.OpensLinks, place.Tree.Deep = kind != effect.Delete, tree != nil
		// A recursive command that is given the root reaches what find left out. Only rm refuses ".".
		if entries := place.Tree; entries.Deep && entries.WithRoot && (kind != effect.Delete || path.Base(entries.Root) != ".") {
			entries.Include, entries.Exclude, entries.ExcludeDir, entries.DirsOnly = nil, nil, nil, false
			entries.IncludePath, entries.ExcludePath, entries.PrunePath, entries.Skip = nil, nil, nil, ""
		}
	case place.IsDir || place.Real == "":
		place.Tree = tree
	}
	f.emitPath(kind, place)
	if word.Hint != nil && place.Real == "" {
		f.touchHinted(kind, dir, word.Hint, tree)
	}
	return place
}

func (f *frame) emitPath(kind effect.Kind, place *effect.Path) {
	// Matching a path against the rules and guards is the dearest step that follows.
	const stepsPerPath = 2
	if f.elsewhere || !f.spend(stepsPerPath) {
		return
	}
	if kind == effect.Delete {
		f.changes.deleted[place.Real] = true
	}
	if kind == effect.Delete && place.Real != "" && (place.IsDir || len(place.Hops) > 0) {
		f.changes.removed = append(f.changes.removed, place.Real)
		f.spend(len(f.changes.removed) / bytesPerStep)
	}
	f.emit(&effect.Effect{Kind: kind, Path: place})
}

// resolve turns a word into a path.
func (f *frame) resolve(dir string, word effect.Word, followLast bool) *effect.Path {
	name, tree := beforeNUL(word.Text), word.Tree
	// Each part of the path may take a look at the disk.
	if !f.spend(1 + (strings.Count(dir, "/")+strings.Count(name, "/"))/8) {
		return &effect.Path{Name: effect.Hole}
	}
	if tree != nil && (tree.Dir == dir || tree.Dir == "" || path.IsAbs(tree.Root)) {
		entries := *tree
		name, tree, followLast = tree.Root, &entries, true
	} else {
		tree = nil
	}
	var place *effect.Path
	switch {
	case !effect.Known(name) || !path.IsAbs(name) && !effect.Known(dir):
		place = f.computedPath(dir, name)
		// A name that find is told to look for gives a file away wherever the search starts.
		for i := 0; tree != nil && i < len(tree.Include); i++ {
			if wanted := tree.Include[i]; !strings.ContainsAny(wanted, "*?[{") {
				place.Guesses = appendMissing(place.Guesses, f.computedPath(dir, name+"/"+wanted).Guesses)
			}
		}
	case followLast:
		place = disk.Resolve(&f.changes, dir, name)
	default:
		place = disk.ResolveEntry(&f.changes, dir, name)
	}
	place.Tree = tree
	if word.Pattern != "" {
		place.Pattern = f.computedName(dir, word.Pattern)
	}
	// A link that the command makes to a computed place.
	if !effect.Known(place.Real) {
		return f.computedPath(dir, place.Real)
	}
	return place
}

func (f *frame) computedName(dir, name string) string {
	if name != "" && effect.Wild(name[:1]) {
		return name // it may well be absolute
	}
	return disk.Join(dir, name)
}

// computedPath guesses what an unknown path may be, so that a known part can give a denied file away.
func (f *frame) computedPath(dir, name string) *effect.Path {
	place := &effect.Path{Name: f.computedName(dir, name)}
	if effect.Known(place.Name) {
		place.Name = dir + "/" + name // ".." must not remove the unknown part
	}
	if !path.IsAbs(place.Name) && !path.IsAbs(name) && path.IsAbs(dir) {
		place.Relative = disk.Child(dir, name)
	}
	if strings.Trim(effect.Fill(name, ""), "/.*") == "" {
		return place
	}
	if rest, ok := strings.CutPrefix(name, "/proc/"+effect.SafeToken+"/"); ok && effect.Known(dir+rest) {
		place.Guesses = disk.Resolve(&f.changes, dir, "/proc/self/"+rest).Names() // as with $$
	}
	starts, rest := []string{""}, place.Name
	if !path.IsAbs(rest) {
		starts = []string{f.Project, f.Home}
		if effect.Known(dir) && dir != f.Project {
			starts = append(starts, dir)
		}
		if first, after, ok := strings.Cut(rest, "/"); ok && effect.Fill(first, "") == "" {
			rest = after
		}
	}
	for _, start := range starts {
		for _, filling := range [...]string{"", "x"} {
			// An empty last part would name the folder, which the path is only beneath.
			if filling == "" && (strings.HasPrefix(rest, TemporaryPath) || effect.Fill(path.Base(rest), "") == "") {
				continue
			}
			place.Guesses = appendMissing(place.Guesses, []string{path.Join("/", start, effect.Fill(rest, filling))})
		}
	}
	return place
}

// repository returns the top folder of the git repository that holds dir, or "".
func (f *frame) repository(dir string) string {
	if !effect.Known(dir) {
		return ""
	}
	return git.Root(&f.changes, disk.Real(&f.changes, dir))
}

// plainText removes what an editor on another system adds to a script.
func plainText(content string) string {
	content = strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")
	return strings.ToValidUTF8(content, "\uFFFD")
}
