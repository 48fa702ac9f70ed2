package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/base/filetree"
)

const (
	// maxReworked bounds the bytes of hinted names that one command's expansions change.
	maxReworked = 1 << 20
	// maxReworkedName keeps a pattern's quadratic time on one name small.
	maxReworkedName = 256
)

// changedHint returns the hint for what an operator such as ${name%.*} makes of a computed value. It may return nil.
func (x *expander) changedHint(value effect.Word, change func(string) string) *effect.Hint {
	hint := hintOf(value)
	if hint == nil {
		return nil
	}
	// A long list must not use up the steps of the command, so this work has a budget of its own.
	rework := func(name string) string {
		steps, storedSteps := x.steps, x.storedSteps
		defer func() { x.steps, x.storedSteps = steps, storedSteps }()
		return change(name)
	}
	changed, names := &effect.Hint{}, hint.Names
	// inTree counts the first names, which a tree of the new hint holds unless they change.
	inTree := 0
	for _, tree := range hint.Trees {
		entries := x.printedEntries(x.state.dir, tree)
		// An operator that leaves a plain name as it is leaves most of the tree so.
		if sample := tree.Root + "/name"; path.Clean(rework(sample)) == path.Clean(sample) && len(tree.Include) == 0 {
			changed.Trees = append(changed.Trees, tree)
			names, inTree = slices.Concat(entries, names), inTree+len(entries)
		} else {
			names = slices.Concat(names, entries)
		}
	}
	for i, name := range names {
		x.reworked += len(name.Text)
		if x.reworked > maxReworked || len(name.Text) > maxReworkedName || isLeftOut(name) {
			changed.Names = append(changed.Names, leftOut)
			break
		}
		if text := rework(name.Text); text != "" && effect.Known(text) && (i >= inTree || path.Clean(text) != path.Clean(name.Text)) {
			changed.Names = append(changed.Names, effect.Word{Text: text})
		}
	}
	return changed
}

// printedEntries returns a tree's entries, as find prints them.
func (f *frame) printedEntries(dir string, tree *effect.Tree) []effect.Word {
	root := f.resolve(dir, effect.Word{Text: effect.Hole, Tree: tree}, true).Real
	if root == "" || f.elsewhere {
		return nil
	}
	names, isListed := f.treeEntries[tree]
	if isListed && tree.Dir == dir {
		return names
	}
	names = nil
	complete := f.walk(root, tree, func(entry filetree.Entry) bool {
		if below, _ := disk.Beneath(root, entry.Path); entry.Selected {
			names = append(names, effect.Word{Text: strings.TrimSuffix(tree.Root, "/") + "/" + below})
		}
		return len(names) <= maxHinted
	})
	if !complete || len(names) > maxHinted {
		names = append(names, leftOut)
	}
	f.treeEntries[tree] = names
	return names
}

// fieldsHint returns the hint for the pieces of each line. It may return nil.
func fieldsHint(lines *effect.Hint, separators string) *effect.Hint {
	if lines == nil || !effect.Known(separators) {
		return lines
	}
	fields := &effect.Hint{Folder: lines.Folder, Trees: lines.Trees}
	for _, line := range lines.Names {
		for field := range strings.FieldsFuncSeq(line.Text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
			fields.Names = append(fields.Names, effect.Word{Text: field, Pattern: line.Pattern})
			if len(fields.Names) > maxHinted {
				fields.Names = append(fields.Names, leftOut)
				return fields
			}
		}
	}
	return fields
}

// formatHint returns the hint for an output of printf that is not known, taking every conversion for %s. It may return nil.
func (f *frame) formatHint(layout string, args []effect.Word) *effect.Hint {
	pieces := strings.Split(layout, "%")
	for i := 1; i < len(pieces); i++ {
		rest := strings.TrimLeft(pieces[i], formatModifiers)
		pieces[i] = "s" + rest[min(1, len(rest)):]
	}
	layout = strings.Join(pieces, "%")
	hint := fieldsHint(linesHint(stream{Word: effect.Word{Text: format(layout, formatVerbs(layout), args)}}), defaultSeparators)
	if before, after, found := strings.Cut(layout, "%s"); found && len(pieces) == 2 {
		before, after = decodeEscapes(before), strings.TrimRight(decodeEscapes(after), defaultSeparators+"\x00")
		for _, arg := range args {
			hint = joinHints(hint, f.hintWithin(before+arg.Text+after, arg))
		}
	}
	return hint
}

// globHint returns what a partly computed pattern may match, if the start of its last part is known, as in .$name*.
func (x *expander) globHint(glob string) *effect.Hint {
	folder, name := path.Split(glob)
	start := effect.FirstMark(name)
	if start < 1 || !effect.Wild(name) || pattern.HasMeta(folder+name[:start], 0) || !effect.Known(x.state.dir+folder) || x.elsewhere {
		return nil
	}
	matches, complete := x.globPart([]string{unescapeGlob(folder)}, effect.Fill(name, "*"), true)
	slices.Sort(matches)
	if !complete {
		matches = append(matches, leftOut.Text)
	}
	return &effect.Hint{Names: effect.Literal(matches...)}
}
