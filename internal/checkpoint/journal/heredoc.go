package journal

import (
	"strconv"
	"strings"

	"github.com/wicket/wicket/internal/analysis/secret"
)

// searchBudget bounds the bytes searched for closing lines in one text. What follows the last search is cut off.
const searchBudget = 8 << 20

// leftOut stands for content that is not stored.
func leftOut(size int) string { return "[" + strconv.Itoa(size) + " bytes left out]" }

// withoutHeredocs replaces the body of each here-document by its size, and returns the bodies.
// It works on text, not syntax, to reach those inside 'ssh host "…"' and inside a reason that was cut short.
func withoutHeredocs(text string) (rest string, bodies []string) {
	if !strings.Contains(text, "<<") {
		return text, nil
	}
	newline := "\n"
	if !strings.Contains(text, newline) {
		newline = `\n` // as a reason quotes a command
	}
	var kept strings.Builder
	for budget := searchBudget; text != ""; {
		var line string
		line, text = cutAfter(text, newline)
		kept.WriteString(line)
		for _, after, found := strings.Cut(line, "<<"); found; _, after, found = strings.Cut(after, "<<") {
			word, isSure := heredocWord(after)
			after = strings.TrimLeft(after, "<")
			if word == "" {
				continue
			}
			if budget -= len(text) + len(after); budget < 0 {
				return kept.String() + secret.Cut, bodies
			}
			size, isClosed := bodySize(text, word, newline)
			if size == 0 || !isClosed && !isSure {
				continue
			}
			kept.WriteString(leftOut(size))
			bodies, text = append(bodies, strings.TrimSuffix(text[:size], newline)), text[size:]
			if isClosed {
				kept.WriteString(newline)
			}
			if isClosed && strings.Contains(after, "<<") {
				line, text = cutAfter(text, newline) // the next body starts after the closing line
				kept.WriteString(line)
			}
		}
	}
	return kept.String(), bodies
}

func cutAfter(text, separator string) (first, rest string) {
	_, rest, _ = strings.Cut(text, separator)
	return text[:len(text)-len(rest)], rest
}

// heredocWord reads the word after <<. It is sure if it is unlike the operand of a shift.
func heredocWord(text string) (word string, isSure bool) {
	const maxWordBytes = 128
	text = strings.TrimLeft(strings.TrimPrefix(text, "-"), " \t")
	word = strings.TrimLeft(text, `'"\`)
	isQuoted, stops := len(word) < len(text), " \t\r\n'\"\\;&|<>()`"
	if isQuoted && text[0] != '\\' {
		stops = "\r\n'\"\\"
	}
	word = word[:min(len(word), maxWordBytes)]
	if end := strings.IndexAny(word, stops); end >= 0 {
		word = word[:end]
	}
	if strings.HasPrefix(text, "<") || !isQuoted && !isLetterAt(strings.TrimLeft(word, "_"), 0) && word != "!" {
		return "", false
	}
	return word, isQuoted && isLetterAt(word, 0) || strings.Contains(word, "EO") || strings.HasPrefix(word, "END")
}

// bodySize measures the text before the closing line. Without one, the body runs to a cut or to the end.
func bodySize(text, word, newline string) (size int, isClosed bool) {
	// A line such as EOF" closes a here-document in quotes, but may also be a line of the body.
	inQuotes := -1
	for rest := text; rest != ""; {
		start := len(text) - len(rest)
		var line string
		line, rest, _ = strings.Cut(rest, newline)
		after, startsWithWord := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, `\t`), "\t "), word)
		if startsWithWord && (after == "" || after == "\r") {
			return start, true
		}
		if startsWithWord && inQuotes < 0 && strings.Contains("\"')`", after[:1]) {
			inQuotes = start
		}
	}
	if inQuotes >= 0 {
		return inQuotes, true
	}
	if cut := strings.Index(text, secret.Cut); cut >= 0 && newline != "\n" {
		return cut, false
	}
	return len(text), false
}
