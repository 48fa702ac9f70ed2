package effect

import "strings"

// Truncate cuts a text that is longer than maxBytes, and marks the cut.
func Truncate(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
