package recipe

import (
	"regexp"
	"strings"
)

// Exclusions returns the paths that a formatter's settings leave out, with a star for any text.
// In a file that tools share, only the sections whose name holds the tool's count. A file whose name ends in "ignore" is a plain list.
func Exclusions(file, text, tool string) (paths []string) {
	if strings.HasSuffix(file, "ignore") {
		if strings.Contains("\n"+text, "\n!") {
			text = regexp.MustCompile(`(?m)^(!.*|/?\*+(/\*)?\s*)$`).ReplaceAllString(text, "") // what leaves out all is partly undone
		}
		return ExcludedPaths(withoutComments(text))
	}
	if strings.HasSuffix(file, "pyproject.toml") || strings.HasSuffix(file, "setup.cfg") {
		text = sectionsOf(text, tool)
	}
	// The formats differ, from TOML to JavaScript, but all give a key such as "exclude" a list or a text.
	const key, value = `(?:^|[\s{,"'>])(?:extend[-_]|force[-_])?(?:[eE]xclude[sd]?|skip|skip_glob|ignores?|ignorePatterns|globalIgnores)["']?[ \t]*[:=(]`,
		`(\s*\[[^\]]*\]|\s*` + "'{3}(?s:.*?)'{3}" + `|\s*"{3}(?s:.*?)"{3}|(?:\s+- .*)+|.*(?:\n[ \t]+[^\n:=]+$)*)`
	for _, match := range regexp.MustCompile(`(?m)`+key+value+`|"!([^"]+)"`).FindAllStringSubmatch(withoutComments(text), -1) {
		paths = append(paths, ExcludedPaths(match[1]+match[2])...)
	}
	return paths
}

// ExcludedPaths picks the paths out of a list of globs or a regular expression.
func ExcludedPaths(text string) (paths []string) {
	text = strings.NewReplacer(`\`, "", ".*", "*", ".+", "*", "**/", "", "/**", "").Replace(text)
	for word := range strings.FieldsFuncSeq(text, func(char rune) bool { return strings.ContainsRune(" \t\n,'\"`[]()|^$!", char) }) {
		word = strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(word, "./"), "*/"), "/*")
		word = strings.Trim(word, "/")
		if strings.Trim(word, "*.-") != "" {
			paths = append(paths, word)
		}
	}
	return paths
}

func withoutComments(text string) string {
	return regexp.MustCompile(`(?m)(^|\s)(#|//).*$`).ReplaceAllString(text, "")
}

func sectionsOf(text, tool string) string {
	var own strings.Builder
	isOwn := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			isOwn = strings.Contains(line, tool)
		} else if isOwn {
			own.WriteString(line)
		}
	}
	return own.String()
}
