package shell

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

const defaultSeparators = " \t\n"

// fieldBuilder puts expanded pieces together into arguments.
type fieldBuilder struct {
	x *expander
	// single is set when all pieces make one word, which is not globbed.
	single bool
	fields []effect.Word

	text []byte
	// pattern is text with its quoted glob characters escaped.
	pattern []byte
	// started is set once the field exists, even if it is empty.
	started, hasGlob, many bool
	// listEnd is the length of text at the end of a list whose last element may be none.
	listEnd int
	// whole is the value that the field began with. Its Tree holds only while nothing is added.
	whole effect.Word
	// listed is the last value in the field that names files.
	listed effect.Word
	// opened and openedInPattern are the lengths of text and pattern after an unquoted "{" that is still open.
	opened, openedInPattern int
	ranges                  []zshRange
}

func (b *fieldBuilder) addQuoted(text string) {
	if !b.x.spend(len(text) / bytesPerStep) {
		text = effect.Hole
	}
	b.started, b.text = true, append(b.text, text...)
	for i := 0; i < len(text) && !b.single; i++ {
		if strings.IndexByte(`*?[]\`, text[i]) >= 0 {
			b.pattern = append(b.pattern, '\\')
		}
		b.pattern = append(b.pattern, text[i])
	}
}

func (b *fieldBuilder) addPattern(text string) {
	if text != "" {
		b.started, b.hasGlob = true, b.hasGlob || strings.ContainsAny(text, "*?[")
		b.text, b.pattern = append(b.text, text...), append(b.pattern, text...)
	}
}

// addExpansion adds the value of a variable or substitution. zsh splits only the latter.
func (b *fieldBuilder) addExpansion(value effect.Word, where quoting, isSubstitution bool) {
	if len(b.text) == 0 {
		b.whole = value
	}
	if value.Tree != nil || value.Hint != nil {
		b.listed = value
	}
	if where != unquoted || b.single {
		b.many = b.many || value.Many && !isSubstitution
		b.addQuoted(value.Text)
		return
	}
	// An unknown part may split, and a token is missing if its command failed.
	b.many = b.many || value.Many || effect.Wild(value.Text) || value.Text == effect.SafeToken && len(b.text) == 0
	separators := b.x.separators()
	if value.Tree != nil || value.Text == "" || effect.Known(separators) && !strings.ContainsAny(value.Text, separators+"*?[]") {
		if value.Tree != nil {
			b.whole.Tree = resplit(value.Tree)
		}
		if value.Text != "" {
			b.addQuoted(value.Text)
		}
		return
	}
	if b.x.takesZshWay() && !isSubstitution {
		b.x.keptBlanks = true
		b.addQuoted(value.Text)
		return
	}
	b.split(value.Text, separators)
}

func (b *fieldBuilder) split(text, separators string) {
	if !effect.Known(separators) || strings.Contains(text, "\x00") || !b.x.spend(len(text)/bytesPerStep) {
		b.many = true
		b.addQuoted(effect.Hole)
		return
	}
	blanks := strings.Map(func(r rune) rune {
		if strings.ContainsRune(defaultSeparators, r) {
			return r
		}
		return -1
	}, separators)
	for text != "" {
		end := strings.IndexAny(text, separators)
		if end < 0 {
			end = len(text)
		}
		b.many = b.many || effect.Wild(text[:end])
		if b.x.isZsh() && end > 0 {
			b.addQuoted(text[:end])
		} else {
			b.addPattern(text[:end])
		}
		if end == len(text) {
			return
		}
		// One separator is any blanks, with at most one other character among them.
		text = strings.TrimLeft(text[end:], blanks)
		if text != "" && strings.Contains(separators, text[:1]) {
			b.started, text = true, strings.TrimLeft(text[1:], blanks)
			b.end()
			b.started = b.x.isZsh() // which keeps an empty field after the last one
		} else {
			b.end()
		}
	}
}

func (x *expander) separators() string {
	if ifs, ok := x.state.variable("IFS"); ok && len(ifs.values) > 0 {
		return ifs.values[0].Text
	}
	return defaultSeparators
}

// resplit marks a tree whose names pass through word splitting.
func resplit(tree *effect.Tree) *effect.Tree {
	marked := *tree
	marked.Resplit = true
	return &marked
}

func (b *fieldBuilder) word() effect.Word {
	word := effect.Word{Text: string(b.text), Many: b.many && !b.single}
	if word.Text == b.whole.Text {
		word.Tree, word.Pattern = b.whole.Tree, b.whole.Pattern
	} else if b.whole.Text == effect.SafeToken && !effect.Wild(word.Text) && b.listEnd == 0 {
		word.Many = false // the rest of the word stays, whatever the token is
	}
	if word.Tree == nil {
		word.Hint = b.x.hintWithin(word.Text, b.listed)
	}
	return word
}

// end finishes the current field.
func (b *fieldBuilder) end() {
	if b.single {
		b.addQuoted(" ")
		return
	}
	for i := len(b.fields) - 1; i >= 0 && b.listEnd > 0 && len(b.text) > b.listEnd; i-- {
		b.fields[i].Text += effect.Hole
		if !b.fields[i].Many || !b.x.spend(1) {
			break
		}
	}
	switch {
	case !b.started || !b.x.spend(1):
	case len(b.ranges) > 0:
		b.expandRange()
	case b.hasGlob:
		b.fields = append(b.fields, b.x.glob(b.word(), string(b.pattern))...)
	default:
		b.fields = append(b.fields, b.word())
	}
	*b = fieldBuilder{x: b.x, fields: b.fields, text: b.text[:0], pattern: b.pattern[:0]}
}
