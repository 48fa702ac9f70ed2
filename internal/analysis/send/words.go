package send

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// splitWords returns the lower-case words of a name in any naming style. Digits and other scripts only separate.
func splitWords(name string) []string {
	var words []string
	start := 0
	for i := 0; i <= len(name); i++ {
		ends := i == len(name) || !isUpper(name[i]) && !isLower(name[i])
		if !ends && !beginsWord(name, i) {
			continue
		}
		if start < i {
			words = append(words, strings.ToLower(name[start:i]))
		}
		start = i
		if ends {
			start++
		}
	}
	return words
}

// beginsWord finds the humps of sendMail and SMSSend, but none in listPRs.
func beginsWord(name string, i int) bool {
	if i == 0 || !isUpper(name[i]) {
		return false
	}
	lowerAt := func(at int) bool { return at < len(name) && isLower(name[at]) }
	return lowerAt(i-1) || lowerAt(i+1) && (name[i+1] != 's' || lowerAt(i+2))
}

func isUpper(b byte) bool { return 'A' <= b && b <= 'Z' }
func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

// squash spells a name without case or separators, so that chat_id is chatId.
func squash(name string) string { return strings.Join(splitWords(name), "") }

// wordList is a list of words between single spaces.
type wordList string

func (l wordList) has(word string) bool { return effect.InList(string(l), word) }

// hasNoun also accepts a plural.
func (l wordList) hasNoun(word string) bool {
	if l.has(word) {
		return true
	}
	if stem, ok := strings.CutSuffix(word, "ies"); ok && l.has(stem+"y") {
		return true
	}
	stem, plural := strings.CutSuffix(word, "s")
	return plural && (l.has(stem) || strings.HasSuffix(stem, "se") && l.has(strings.TrimSuffix(stem, "e")))
}

func (l wordList) hasAny(words []string) bool { return slices.ContainsFunc(words, l.hasNoun) }

// wordAt is empty outside the list.
func wordAt(words []string, i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i]
}

func lastOf(words []string) string { return wordAt(words, len(words)-1) }

// before returns the words ahead of the first one that is in the list.
func (l wordList) before(words []string) []string {
	if end := slices.IndexFunc(words, l.has); end >= 0 {
		return words[:end]
	}
	return words
}
