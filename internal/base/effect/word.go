package effect

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Marks stand in a text for the parts that are only known at run time.
// None of these bytes occurs in UTF-8.
const (
	// Hole is any text, also none.
	Hole = "\xff"
	// Inherited is a Hole that comes from a variable which the call never sets.
	Inherited = "\xfe"
	// SafeToken is a token such as a number, a hash or a branch name. It has no blank and does not begin
	// with a dash. It is empty only if the program that prints it fails.
	SafeToken = "\xfd"
)

// Word is one argument after expansion.
type Word struct {
	// Text may hold marks.
	Text string
	// Many is set when the word may become any number of arguments.
	Many bool
	// Pattern is the glob that produced the word, if any.
	Pattern string
	// Tree is set when the word names entries of a folder, as {} does in find.
	Tree *Tree
	// Hint is set when there are signs of what a computed word is.
	Hint *Hint
}

// Hint holds the paths that a computed word probably is, such as the names that ls prints.
// It can give a restricted file away, but proves nothing.
type Hint struct {
	// Names are known words. Those with a Pattern are all that it matches.
	Names []Word
	// Folder is where the names were listed, if they are printed without it.
	Folder string
	Trees  []*Tree
}

// Literal makes words of known texts.
func Literal(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i].Text = text
	}
	return words
}

// Known reports whether the word has exactly one possible value.
func (w Word) Known() bool { return Known(w.Text) }

// MayBeOption reports whether an unknown part of the word could make it, or add, an option.
func (w Word) MayBeOption() bool {
	if w.Tree != nil || !Wild(w.Text) {
		return false
	}
	return w.Many || w.Text[0] == '-' || Wild(w.Text[:1])
}

// IsMark reports whether the byte is a mark.
func IsMark(b byte) bool { return b >= SafeToken[0] }

// FirstMark returns the index of the first mark in text, or -1.
func FirstMark(text string) int {
	for i := range len(text) {
		if IsMark(text[i]) {
			return i
		}
	}
	return -1
}

// Known reports whether text holds no mark.
func Known(text string) bool { return FirstMark(text) < 0 }

// Wild reports whether text holds a mark other than SafeToken.
func Wild(text string) bool {
	return strings.Contains(text, Hole) || strings.Contains(text, Inherited)
}

// Fill replaces every mark in text.
func Fill(text, with string) string {
	for _, mark := range [...]string{Hole, Inherited, SafeToken} {
		text = strings.ReplaceAll(text, mark, with)
	}
	return text
}

// Display shows each run of marks as "…".
func Display(text string) string {
	if Known(text) {
		return text
	}
	text = Fill(text, Hole)
	for strings.Contains(text, Hole+Hole) {
		text = strings.ReplaceAll(text, Hole+Hole, Hole)
	}
	return strings.ReplaceAll(text, Hole, "…")
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = word.Text
	}
	return texts
}

// Join puts the texts of words together.
func Join(words []Word, separator string) string { return strings.Join(Texts(words), separator) }

// Quote writes shell text for the words, each in single quotes.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// Printable escapes what a terminal would obey or hide, so that the text stays on one line as it is.
func Printable(text string) string {
	var shown strings.Builder
	for len(text) > 0 {
		char, size := utf8.DecodeRuneInString(text)
		if unicode.IsPrint(char) && (char != utf8.RuneError || size > 1) {
			shown.WriteString(text[:size])
		} else {
			quoted := strconv.QuoteToASCII(text[:size])
			shown.WriteString(quoted[1 : len(quoted)-1])
		}
		text = text[size:]
	}
	return shown.String()
}

// MatchStars reports whether text matches pattern, in which star is any text. It takes linear time.
func MatchStars(pattern, text, star string) bool {
	first, pattern, wild := strings.Cut(pattern, star)
	if !wild {
		return first == text
	}
	text, ok := strings.CutPrefix(text, first)
	for ok {
		var part string
		part, pattern, wild = strings.Cut(pattern, star)
		if !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
