package shell

import (
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// zshRange is braces that bash leaves alone and zsh expands. zsh looks for a range after quotes and
// expansions, as in {1..$n}, and takes any two characters for its ends.
type zshRange struct {
	// text and pattern are where the braces lie in those of the field.
	text, pattern span
	items         []string
}

// addUnquoted adds text of the word itself, in which braces count.
func (b *fieldBuilder) addUnquoted(text string) {
	for b.x.mayBeZsh() && !b.single {
		i := strings.IndexAny(text, "{}")
		if i < 0 {
			break
		}
		b.addPattern(text[:i+1])
		if text[i] == '{' {
			b.opened, b.openedInPattern = len(b.text), len(b.pattern)
		} else if b.opened > 0 {
			b.closeBraces()
		}
		text = text[i+1:]
	}
	b.addPattern(text)
}

func (b *fieldBuilder) closeBraces() {
	inside := string(b.text[b.opened : len(b.text)-1])
	if items := b.x.rangeItems(inside); items != nil && b.x.takesZshWay() {
		b.ranges = append(b.ranges, zshRange{span{b.opened - 1, len(b.text)}, span{b.openedInPattern - 1, len(b.pattern)}, items})
	}
	b.opened = 0
}

// rangeItems returns the words that zsh makes of the text between braces, or nil if it is no range.
func (x *expander) rangeItems(inside string) []string {
	if !strings.Contains(inside, "..") {
		return nil
	}
	if bounds := strings.Split(inside, ".."); !slices.ContainsFunc(bounds, func(bound string) bool { return !isNumber(bound) }) {
		return x.numbersOf(inside)
	}
	first, size := utf8.DecodeRuneInString(inside)
	last, lastSize := utf8.DecodeLastRuneInString(inside)
	if !effect.Known(inside) || len(inside) != size+len("..")+lastSize || inside[size:size+2] != ".." {
		if effect.Known(inside) && !holdsOnly(inside, "0123456789-.") {
			return nil
		}
		return several(unknownLike(inside))
	}
	if !x.spend(int(max(first, last) - min(first, last))) {
		return []string{effect.Hole}
	}
	var items []string
	for char := min(first, last); char <= max(first, last); char++ {
		items = append(items, string(char))
	}
	if first > last {
		slices.Reverse(items)
	}
	return items
}

// several stands for a range of unknown length. One token alone would count as at most one word when it is printed.
func several(mark string) []string {
	if mark != effect.SafeToken {
		return []string{mark}
	}
	return []string{mark, mark}
}

// numbersOf expands a range of numbers that are not negative.
func (x *expander) numbersOf(sequence string) []string {
	word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: "{" + sequence + "}"}}}
	if !effect.Known(sequence) || !syntax.SplitBraces(word) {
		return several(effect.SafeToken)
	}
	var items []string
	for item, err := range expand.BracesSeq(nil, word) {
		if err != nil || !x.spend(1) {
			x.giveUp("its braces expand to too many words")
			return several(effect.SafeToken)
		}
		items = append(items, item.Lit())
	}
	return items
}

// expandRange finishes the field once for each item of its first range.
func (b *fieldBuilder) expandRange() {
	first := b.ranges[0]
	for _, item := range first.items {
		if !b.x.spend(len(b.ranges) + len(b.text)/bytesPerStep) {
			return
		}
		one := *b
		one.ranges, one.listEnd, one.many = nil, 0, b.many || !effect.Known(item)
		one.text, one.pattern = slices.Clone(b.text[:first.text.start]), slices.Clone(b.pattern[:first.pattern.start])
		one.addQuoted(item)
		one.text, one.pattern = append(one.text, b.text[first.text.end:]...), append(one.pattern, b.pattern[first.pattern.end:]...)
		for _, later := range b.ranges[1:] {
			later.text, later.pattern = later.text.moved(len(one.text)-len(b.text)), later.pattern.moved(len(one.pattern)-len(b.pattern))
			one.ranges = append(one.ranges, later)
		}
		one.end()
		b.fields = one.fields
	}
}

func (s span) moved(by int) span { return span{s.start + by, s.end + by} }
