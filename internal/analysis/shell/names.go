package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// maxListed bounds the names of one folder that are followed one by one. More are taken as a tree, which needs no look at each.
const maxListed = 1000

// editingFilters are mostly used to tidy a list of names, so the names that go in are a hint of those that come out.
var editingFilters = []string{"tr", "sed", "gsed", "cut", "awk", "gawk", "grep", "egrep"}

// printedNames returns the hint for an output that is not known. It may return nil.
func (f *frame) printedNames(s *state, call *program.Call) *effect.Hint {
	if directory, ok := call.Directory(); ok {
		return f.listedNames(s.dir, call, directory)
	}
	lists := call.Traits.Has(program.PrintsNames) || call.Spec.Prints == program.Listing
	if call.Traits.Has(program.Enumerates) || lists && !call.Traits.Has(program.Rewrites) {
		return treeNames(s.dir, call)
	}
	if call.Prints == program.RealPath && len(call.Operands) == 1 {
		return hintOf(call.Operands[0].Word)
	}
	if call.Traits.Has(program.FeedsInput) && slices.ContainsFunc(call.Uses, repeatsNames) {
		return fieldsHint(linesHint(f.in), defaultSeparators)
	}
	if slices.ContainsFunc(call.Uses, namesPath) {
		return nil
	}
	return joinHints(f.keptNames(call), f.respelledNames(s, call))
}

// respelledNames returns what a filter such as tr or sed makes of the names in its input. It may return nil.
func (f *frame) respelledNames(s *state, call *program.Call) *effect.Hint {
	if f.in.Text == effect.Hole && hintOf(f.in.Word) == nil {
		return nil
	}
	respell := call.Respelling()
	if respell == nil {
		return nil
	}
	const bytesPerFilter = 1024 // it may have compiled a pattern
	f.reworked += bytesPerFilter
	if f.reworked > maxReworked {
		return cutHint
	}
	changed := f.expander(s).changedHint(effect.Word{Hint: linesHint(f.in)}, respell)
	if changed == nil {
		return nil
	}
	return fieldsHint(&effect.Hint{Names: changed.Names}, defaultSeparators+"\x00")
}

// keptNames returns the names in a filter's input that may come out as they are. It may return nil.
func (f *frame) keptNames(call *program.Call) *effect.Hint {
	name := f.parent.Command.Program()
	hint := hintOf(f.in.Word)
	if call.Prints == program.SomeLines {
		hint = linesHint(f.in)
	}
	if hint == nil || call.Prints != program.SomeLines && !slices.Contains(editingFilters, name) {
		return nil
	}
	kept, matches := &effect.Hint{}, lineFilter(call)
	if !f.mayLookAt(len(hint.Names)) {
		return hint
	}
	for _, name := range hint.Names {
		if matches(name.Text) || isLeftOut(name) {
			kept.Names = append(kept.Names, effect.Word{Text: name.Text})
		}
	}
	for _, tree := range hint.Trees {
		kept.Trees = append(kept.Trees, someOf(tree, call))
	}
	return kept
}

// repeatsNames reports whether use starts a program that prints the names that it is given.
func repeatsNames(use program.Use) bool {
	return use.Role == program.Command && slices.Contains([]string{"echo", "printf", "ls", "realpath"}, effect.ProgramName(use.Word.Text))
}

func treeNames(dir string, call *program.Call) *effect.Hint {
	hint := &effect.Hint{}
	for _, use := range call.Uses {
		if use.Tree != nil && use.Word.Known() && use.Role != program.Deletes {
			tree := *use.Tree
			tree.Root, tree.Dir, tree.Loose = use.Word.Text, dir, tree.Loose || call.Traits.Has(program.PrintsNames|program.Rewrites)
			hint.Trees = append(hint.Trees, &tree)
		}
	}
	return hint
}

// listedNames returns what ls prints.
func (f *frame) listedNames(dir string, call *program.Call, directory program.Directory) *effect.Hint {
	hint := &effect.Hint{}
	add := func(name effect.Word, isFolder bool) {
		if isFolder && directory.MarksFolders {
			name.Text += "/"
		}
		if directory.Partial {
			name.Pattern = ""
		}
		hint.Names = append(hint.Names, name)
	}
	for _, use := range call.Uses {
		place := f.resolve(dir, effect.Word{Text: use.Word.Text}, true)
		switch {
		case place.Real == "" || f.elsewhere:
		case f.globbed > maxGlobbed:
			add(leftOut, false)
		case !place.IsDir || directory.Itself:
			add(effect.Word{Text: use.Word.Text, Pattern: use.Word.Pattern}, place.IsDir)
		default:
			names := f.changes.names(place.Real)
			f.globbed, hint.Folder = f.globbed+len(names), place.Real
			if len(names) > maxListed {
				tree := &effect.Tree{Root: ".", Dir: place.Real, MaxDepth: 1, SkipHidden: !directory.Hidden, Loose: directory.Partial}
				if place.Real == disk.Real(&f.changes, dir) {
					tree.Dir = dir
				}
				hint.Trees = append(hint.Trees, tree)
				continue
			}
			slices.Sort(names)
			for _, name := range names {
				if effect.Known(name) && (directory.Hidden || name[0] != '.') {
					add(effect.Word{Text: name, Pattern: "*"}, directory.MarksFolders && f.isFolder(disk.Child(place.Real, name)))
				}
			}
		}
	}
	return hint
}

// lineFilter returns a test that holds for at least the lines that a call lets through.
func lineFilter(call *program.Call) func(line string) bool {
	if expression, inverted, ok := call.LineTest(); ok && len(expression) <= maxPatternBytes {
		if matcher, err := regexp.Compile(expression); err == nil {
			return func(line string) bool { return matcher.MatchString(line) != inverted }
		}
	}
	return func(string) bool { return true }
}

// someOf returns what is left of a list of a tree's entries after a filter.
func someOf(tree *effect.Tree, call *program.Call) *effect.Tree {
	narrowed := *tree
	narrowed.Loose = true
	expression, inverted, ok := call.LineTest()
	if !ok || len(expression) > maxPatternBytes {
		return &narrowed
	}
	var endings effect.PathPatterns
	branches := alternatives(expression)
	for _, branch := range branches {
		body, atEnd := strings.CutSuffix(branch, "$")
		text := strings.ReplaceAll(body, `\.`, ".")
		// Tools differ on the slashes before and after a path. A dot that is not escaped only matches more.
		switch {
		case text == "" || text[0] == '/' || strings.ContainsAny(text, `\^$*+?()[]{}|`):
		case inverted && !atEnd:
			narrowed.ExcludePath = append(slices.Clip(narrowed.ExcludePath), "*"+text+"*")
		case !inverted && atEnd && text[0] == '.' && !strings.Contains(text, "/") && regexp.QuoteMeta(text) == body:
			endings = append(endings, "*"+text)
		}
	}
	if len(endings) == len(branches) && len(tree.IncludePath) == 0 {
		narrowed.IncludePath, narrowed.WithRoot = endings, tree.WithRoot && endings.Match(tree.Root)
	}
	return &narrowed
}

// alternatives spells out the choices of a regular expression that has one group or none.
func alternatives(expression string) []string {
	before, rest, hasGroup := strings.Cut(expression, "(")
	if !hasGroup {
		return strings.Split(expression, "|")
	}
	group, after, closed := strings.Cut(rest, ")")
	if !closed || strings.ContainsAny(before+after, "()|") || strings.Contains(group, "(") {
		return []string{expression}
	}
	branches := strings.Split(group, "|")
	for i, branch := range branches {
		branches[i] = before + branch + after
	}
	return branches
}
