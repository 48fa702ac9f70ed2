package wordlist

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestHasAgreesWithSplitting(t *testing.T) {
	text := rapid.StringOfN(rapid.SampledFrom([]rune("ab ")), 0, 8, -1)
	for seed := range 3000 {
		list, word := text.Example(seed), text.Example(-seed-1)
		for _, word := range append(strings.Fields(list), word, list, word[:len(word)/4]) {
			if want := slices.Contains(strings.Fields(list), word); Has(list, word) != want {
				t.Fatalf("Has(%q, %q) is not %v", list, word, want)
			}
		}
	}
}
