package program

import (
	"path"
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/analysis/patch"
	"github.com/wicket/wicket/internal/base/effect"
)

// addManifests lists the files, or the standard input if there are none.
func (c *Call) addManifests(files []effect.Word) {
	if len(files) == 0 {
		files = effect.Literal("-")
	}
	for _, file := range files {
		c.addUse(Use{Role: Manifest, Word: file})
	}
}

// listedFiles reads one name from each line, or takes the tree that a program like find lists.
func listedFiles(call *Call, list effect.Word) []Use {
	var tree *effect.Tree
	if call.Traits.Has(Recursive) || call.Has("--files-from") && !call.Has("--no-recursion") {
		tree = &effect.Tree{}
	}
	if list.Tree != nil || list.Hint != nil {
		return []Use{{Role: Mentions, Word: list, Tree: tree}}
	}
	var uses []Use
	for name := range strings.FieldsFuncSeq(list.Text, func(r rune) bool { return r == '\n' || r == 0 }) {
		uses = append(uses, Use{Role: Mentions, Word: fileWord(beneath(call.tarFolder(len(call.Operands)), name)), Tree: tree})
	}
	return uses
}

// refineApplyPatch takes the patch from the argument, or else from the standard input.
func refineApplyPatch(call *Call) {
	if len(call.Operands) == 0 {
		call.addManifests(nil)
	}
	for _, operand := range call.Operands {
		call.Uses = append(call.Uses, appliedFiles(call, operand.Word)...)
	}
}

// appliedFiles lists the files that a patch for apply_patch names.
func appliedFiles(_ *Call, text effect.Word) []Use {
	var uses []Use
	for _, file := range patch.Files(text.Text) {
		role := Edits
		if file.Act == patch.Delete {
			role = Deletes
		}
		uses = append(uses, Use{Role: role, Word: fileWord(file.Name)})
	}
	return uses
}

// patchedFiles lists the files that the headers of a patch name.
func patchedFiles(call *Call, diff effect.Word) []Use {
	strip, folder, doubt := -1, ".", ""
	if len(call.Path) > 0 { // git
		strip, folder = 1, call.lastValue("--directory", ".").Text
	}
	for _, given := range call.values("-p") {
		strip, _ = strconv.Atoi(given.Text)
	}
	if call.Has("--include", "--exclude") {
		doubt = "an option may leave it out"
	}
	var uses []Use
	seen := map[string]bool{}
	for _, header := range patchHeaders(diff.Text) {
		if name := header.stripped(strip); name != "" && !seen[name] {
			seen[name] = true
			uses = append(uses, Use{Role: Touches, Word: fileWord(beneath(folder, name)), Doubt: doubt})
		}
	}
	return uses
}

type patchHeader struct {
	name string
	// bare is set for a name that git writes without its a/ or b/.
	bare bool
}

func patchHeaders(diff string) []patchHeader {
	var headers []patchHeader
	previous := ""
	for line := range strings.Lines(diff) {
		line = strings.TrimLeft(strings.TrimRight(line, "\r\n"), " \t")
		// Only a pair of lines is a header. One alone may be a change to a line that begins with dashes.
		if strings.HasPrefix(previous, "--- ") && strings.HasPrefix(line, "+++ ") ||
			strings.HasPrefix(previous, "*** ") && strings.HasPrefix(line, "--- ") && !strings.HasSuffix(line, " ----") {
			headers = append(headers, patchHeader{name: previous[len("--- "):]}, patchHeader{name: line[len("--- "):]})
		}
		// A change of mode, an empty file and a binary one have only this line, in which both names are the same.
		if names, found := strings.CutPrefix(line, "diff --git "); found && len(names)%2 == 1 && names[len(names)/2] == ' ' {
			if name := names[len(names)/2+1:]; path.Base(name) == path.Base(names[:len(names)/2]) {
				headers = append(headers, patchHeader{name: name})
			}
		}
		for _, start := range [...]string{"rename from ", "rename to ", "copy to "} {
			if name, found := strings.CutPrefix(line, start); found {
				headers = append(headers, patchHeader{name: name, bare: true})
			}
		}
		previous = line
	}
	return headers
}

// stripped removes count leading folders, or all of them if it is negative. It returns "" for no file.
func (h patchHeader) stripped(count int) string {
	name, _, _ := strings.Cut(h.name, "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	switch {
	case name == "/dev/null" || name == "":
		return ""
	case count < 0:
		return path.Base(name)
	case h.bare:
		count--
	}
	for ; count > 0 && strings.Contains(name, "/"); count-- {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}
