package effect

import "strings"

// InList reports whether word is one of the words of list, which spaces separate.
// Tables write their lists so, because unlike a map a string costs nothing at start-up.
func InList(list, word string) bool {
	return IndexWord(list, word, func(b byte) bool { return b == ' ' }) >= 0 && !strings.Contains(word, " ")
}

// IndexWord returns the first place where word stands in text with a separator or an end on each side, or -1.
func IndexWord(text, word string, separates func(byte) bool) int {
	for from := 0; word != ""; {
		offset := strings.Index(text[from:], word)
		if offset < 0 {
			break
		}
		start, end := from+offset, from+offset+len(word)
		if (start == 0 || separates(text[start-1])) && (end == len(text) || separates(text[end])) {
			return start
		}
		from = start + 1
	}
	return -1
}
