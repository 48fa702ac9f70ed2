// Package wordlist searches the lists that Wicket's tables write as one string. Unlike a map, such a list costs nothing at start-up.
package wordlist

import "strings"

// Has reports whether word is one of the words of list, which spaces separate.
func Has(list, word string) bool {
	for from := 0; word != ""; {
		offset := strings.Index(list[from:], word)
		if offset < 0 {
			break
		}
		start, end := from+offset, from+offset+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}
