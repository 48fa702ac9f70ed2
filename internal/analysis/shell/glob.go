package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

const (
	// maxGlobbed bounds the folder entries that one command's globs look at.
	maxGlobbed = 250_000
	// maxMatches bounds the words of one glob.
	maxMatches = 10_000
	// maxPatternBytes keeps a pattern's regular expression small.
	maxPatternBytes = 1024
)

// glob expands a pattern against the disk. A pattern that matches nothing stays as it is.
func (x *expander) glob(word effect.Word, glob string) []effect.Word {
	if !pattern.HasMeta(glob, 0) {
		return []effect.Word{word}
	}
	word.Pattern = word.Text
	if !word.Known() || x.elsewhere || !strings.HasPrefix(glob, "/") && !effect.Known(x.state.dir) {
		word.Many, word.Hint = true, joinHints(word.Hint, x.globHint(glob))
		return []effect.Word{word}
	}
	const stepsPerPattern = 8 // it is compiled, and a folder is opened
	if !x.spend(stepsPerPattern + len(glob)/4) {
		return unknownWords
	}
	matches := []string{""}
	parts := strings.Split(glob, "/")
	for i, part := range parts {
		var complete bool
		matches, complete = x.globPart(matches, part, i == len(parts)-1)
		if !complete {
			if x.globbed > maxGlobbed || len(matches) > maxMatches || len(part) > maxPatternBytes {
				x.giveUp("the pattern " + effect.Display(word.Text) + " is too wide to check")
			} else {
				x.unknown(effect.Commands, "the pattern "+word.Text+" is too unusual to check")
			}
			return []effect.Word{{Text: effect.Hole, Many: true}, word}
		}
	}
	if x.state.options&noGlob != 0 {
		// Whether it is still on is not followed.
		matches = append(matches, word.Text)
	}
	if len(matches) == 0 {
		word.Many = x.state.options&nullGlob != 0
		if x.out != nil && x.mayBeZsh() {
			x.out.isGuess = true // zsh runs no such command, so its output is missing
		}
		return []effect.Word{word}
	}
	slices.Sort(matches)
	words := make([]effect.Word, 0, len(matches)+1)
	for _, match := range matches {
		mayLack := x.state.options&(noGlob|nullGlob) != 0 || x.changes.isUnsure(x.globPath(match))
		words = append(words, effect.Word{Text: effect.Fill(match, effect.Hole), Pattern: word.Text, Many: mayLack})
	}
	// If no match is certain, the pattern may stay.
	if !slices.ContainsFunc(words, func(w effect.Word) bool { return !w.Many }) && x.state.options&(noGlob|nullGlob) == 0 {
		word.Many = true
		words = append(words, word)
	}
	x.spend(len(words) / 4)
	return words
}

// globPart extends each prefix, which is empty or ends in a slash, by one part of a pattern.
func (x *expander) globPart(prefixes []string, part string, isLast bool) (matches []string, complete bool) {
	end := "/"
	if isLast {
		end = ""
	}
	if !pattern.HasMeta(part, 0) {
		for _, prefix := range prefixes {
			name := prefix + unescapeGlob(part)
			if x.exists(x.globPath(name)) || !isLast {
				matches = append(matches, name+end)
			}
		}
		return matches, true
	}
	if part == "***" && x.mayBeZsh() && !isLast {
		return nil, false // zsh follows links there
	}
	if part == "**" {
		if x.takesZshWay() && !isLast || x.state.options&globStar != 0 {
			prefixes, complete = x.foldersBeneath(prefixes)
			if !isLast || !complete {
				return prefixes, complete
			}
		}
	}
	mode := pattern.EntireString
	if x.state.options&noCaseGlob != 0 {
		mode |= pattern.NoGlobCase
	}
	matcher := compilePattern(part, mode)
	if matcher == nil {
		// A bracket that is never closed is plain text. What else the library refuses may still match in a shell.
		return nil, len(part) <= maxPatternBytes && !strings.Contains(part, "]")
	}
	showsHidden := strings.HasPrefix(unescapeGlob(part), ".") || x.state.options&dotGlob != 0
	for _, prefix := range prefixes {
		x.spend(len(x.changes.entries) / 2)
		names := x.changes.names(disk.Real(&x.changes, x.globPath(prefix)))
		if !x.mayLookAt(len(names)+1) || len(matches) > maxMatches {
			return matches, false
		}
		for _, name := range names {
			if (showsHidden || name[0] != '.') && matcher.MatchString(name) {
				matches = append(matches, prefix+name+end)
			}
		}
	}
	return matches, len(matches) <= maxMatches
}

// globPath leaves ".." in place for the kernel to resolve.
func (x *expander) globPath(name string) string {
	if strings.HasPrefix(name, "/proc/") {
		return cmp.Or(disk.ResolveEntry(&x.changes, x.state.dir, name).Real, name) // it may lead through the shell's own folder
	}
	if strings.HasPrefix(name, "/") {
		return name
	}
	return disk.Child(x.state.dir, name)
}

func (x *expander) foldersBeneath(prefixes []string) (folders []string, complete bool) {
	for _, prefix := range prefixes {
		root := disk.Real(&x.changes, x.globPath(prefix))
		folders = append(folders, prefix)

		tree := &effect.Tree{DirsOnly: true, SkipHidden: x.state.options&dotGlob == 0}
		complete = x.walk(root, tree, func(entry filetree.Entry) bool {
			relative, _ := disk.Beneath(root, entry.Path)
			folders = append(folders, prefix+relative+"/")
			return true
		})
		if !complete {
			return nil, false
		}
	}
	return folders, true
}

// walk visits a tree under the budget of the globs, and reports whether that sufficed.
func (f *frame) walk(root string, tree *effect.Tree, visit func(filetree.Entry) bool) bool {
	walker := filetree.Walker{Files: f.Files, Budget: maxGlobbed - f.globbed}
	complete := walker.Walk(root, tree, visit)
	f.globbed = maxGlobbed - walker.Budget
	return complete
}

// compilePattern returns nil for a pattern that is malformed or too long.
func compilePattern(glob string, mode pattern.Mode) *regexp.Regexp {
	if len(glob) > maxPatternBytes {
		return nil
	}
	expression, err := pattern.Regexp(glob, mode)
	if err != nil {
		return nil
	}
	matcher, err := regexp.Compile(expression)
	if err != nil {
		return nil
	}
	return matcher
}

func unescapeGlob(glob string) string {
	var plain strings.Builder
	for i := 0; i < len(glob); i++ {
		if glob[i] == '\\' && i+1 < len(glob) {
			i++
		}
		plain.WriteByte(glob[i])
	}
	return plain.String()
}

func isGlobbed(word effect.Word) bool { return word.Pattern != "" }

// mayLookAt counts names against the budget of the globs, and reports whether it holds them.
func (f *frame) mayLookAt(names int) bool {
	f.globbed += names
	return f.globbed <= maxGlobbed
}
