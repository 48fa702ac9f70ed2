package shell

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parseLong is like [parseAs], also for very many comment lines in a row, for each of which the parser recurses.
// It blanks such lines, once the tree shows that they are comments and not a part of some word.
func parseLong(text string, language syntax.LangVariant) (*syntax.File, error) {
	file, err := parseAs(text, language)
	if !errors.Is(err, errTooDeep) {
		return file, err
	}
	runs := commentRuns(text)
	for attempt := 0; attempt < 2 && len(runs) > 0; attempt++ {
		blanked := []byte(text)
		for _, run := range runs {
			for i := run.start; i < run.end; i++ {
				if blanked[i] != '\n' {
					blanked[i] = ' '
				}
			}
		}
		file, err = parseAs(string(blanked), language)
		if err != nil {
			break
		}
		count, inText := len(runs), textBytes(file, text)
		runs = slices.DeleteFunc(runs, func(run span) bool { return inText[run.start-1] })
		if len(runs) == count {
			return file, nil
		}
	}
	return file, errTooDeep
}

// commentRuns returns the long runs of lines that are empty or look like comments.
// Each lacks its first lines, so that it cannot begin where a continued line or a here-document does.
func commentRuns(text string) []span {
	const keptLines, longRun = 2, 100
	var runs []span
	start, end, lines := 0, 0, 0
	for line := range strings.Lines(text + "\nend") {
		if content := strings.TrimLeft(line, " \t"); strings.HasPrefix(content, "#") {
			lines++
			if lines == keptLines+1 {
				start = end
			}
		} else if content != "\n" {
			if lines > longRun {
				runs = append(runs, span{start, min(end, len(text))})
			}
			lines = 0
		}
		end += len(line)
	}
	return runs
}

// textBytes marks the bytes at which a # may not begin a comment that takes the whole line.
func textBytes(file *syntax.File, text string) []bool {
	marked := make([]bool, len(text))
	walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Lit, *syntax.SglQuoted, *syntax.TestClause:
		case *syntax.CmdSubst:
			if !node.Backquotes {
				return true
			}
		default:
			return true
		}
		for i := offset(text, node.Pos()); i < offset(text, node.End()); i++ {
			marked[i] = true
		}
		return false
	})
	return marked
}
