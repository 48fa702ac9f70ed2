package shell

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// maxTransformedBytes bounds a value that patterns are tried on, since that takes quadratic time.
const maxTransformedBytes = 1024

// transformed applies the operators that compute new text from a parameter's values.
func (x *expander) transformed(p *syntax.ParamExp, values []effect.Word) []effect.Word {
	switch {
	case p.Length:
		return effect.Literal(effect.SafeToken)
	case p.Slice != nil:
		return x.slice(p, values)
	case p.Repl != nil:
		return x.eachText(values, x.replacer(p.Repl))
	case len(p.Modifiers) > 0:
		for _, modifier := range p.Modifiers {
			values = x.eachText(values, func(text string) string { return x.modified(text, modifier.Value) })
		}
	case p.Exp != nil:
		return x.eachText(values, x.operator(p.Exp))
	}
	return values
}

func (x *expander) eachText(values []effect.Word, change func(string) string) []effect.Word {
	if change == nil {
		return values
	}
	changed := make([]effect.Word, len(values))
	for i, value := range values {
		changed[i] = effect.Word{Text: unknownLike(value.Text), Many: value.Many}
		switch {
		case !value.Known():
			changed[i].Hint = x.changedHint(value, change)
		case len(value.Text) > maxTransformedBytes:
			changed[i].Hint = cutHint
		default:
			changed[i].Text = change(value.Text)
		}
	}
	return changed
}

func anyText(string) string { return effect.Hole }

func (x *expander) modified(text, modifier string) string {
	switch modifier {
	case "a", "A":
		if text == "" || !effect.Known(x.state.dir) {
			return effect.Hole
		}
		// Both remove ".." from the text first, and start from the real folder.
		text = disk.Join(disk.Real(&x.changes, x.state.dir), text)
		if modifier == "A" {
			return cmp.Or(x.resolve("/", effect.Word{Text: text}, true).Real, effect.Hole)
		}
		return text
	case "h":
		return path.Dir(text)
	case "t":
		return path.Base(text)
	case "r":
		return strings.TrimSuffix(text, path.Ext(text))
	case "l":
		return strings.ToLower(text)
	}
	return effect.Hole
}

// pattern expands a word that is used as a pattern. It returns "" if the pattern is not known.
func (x *expander) pattern(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	var glob string
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok && !strings.ContainsAny(literal.Value, "(~") {
			glob += restore(literal.Value)
			continue
		}
		text := x.join([]syntax.WordPart{part}, inValue).Text
		if _, isLiteral := part.(*syntax.Lit); isLiteral || !isQuoted(part) && pattern.HasMeta(text, 0) {
			text = effect.Hole
		}
		if !effect.Known(text) {
			glob += effect.Hole
		} else {
			glob += pattern.QuoteMeta(text, 0)
		}
	}
	if !effect.Known(glob) || !x.spend(2+len(glob)/4) {
		return ""
	}
	return glob
}

func (x *expander) operator(expansion *syntax.Expansion) func(string) string {
	switch operator := expansion.Op.String(); operator {
	case "#", "##", "%", "%%":
		return x.trimmer(operator, x.pattern(expansion.Word))
	case "^^", ",,", "^", ",":
		if expansion.Word == nil {
			return func(text string) string { return recased(text, operator) }
		}
	case "@":
		x.mayAbort(x.state)
		if expansion.Word != nil && expansion.Word.Lit() == "P" {
			x.unknown(effect.Commands, "a value is expanded as a prompt, which runs the commands in it")
		}
	case "-", ":-", "=", ":=", "?", ":?", "+", ":+":
		return nil
	}
	x.text(expansion.Word)
	return anyText
}

func recased(text, operator string) string {
	end := len(text)
	if len(operator) == 1 {
		_, end = utf8.DecodeRuneInString(text)
	}
	if operator[0] == '^' {
		return strings.ToUpper(text[:end]) + text[end:]
	}
	return strings.ToLower(text[:end]) + text[end:]
}

func (x *expander) trimmer(operator, glob string) func(string) string {
	matcher := compilePattern(glob, pattern.EntireString)
	if matcher == nil || glob == "" {
		return anyText
	}
	return func(text string) string {
		if !x.spend(len(text) * len(text) / (4 * bytesPerStep)) {
			return effect.Hole
		}
		for i := range len(text) + 1 {
			// # and %% try the cuts from the left, ## and % from the right.
			cut := i
			if operator == "##" || operator == "%" {
				cut = len(text) - i
			}
			switch {
			case cut < len(text) && !utf8.RuneStart(text[cut]):
			case operator[0] == '#' && matcher.MatchString(text[:cut]):
				return text[cut:]
			case operator[0] == '%' && matcher.MatchString(text[cut:]):
				return text[:cut]
			}
		}
		return text
	}
}

func (x *expander) replacer(replace *syntax.Replace) func(string) string {
	glob, with := x.pattern(replace.Orig), x.text(replace.With).Text
	matcher := compilePattern(glob, 0)
	// Anchors and & mean different things in different shells.
	if matcher == nil || glob == "" || strings.ContainsAny(glob[:1], "#%") || strings.ContainsAny(with, `&\`) {
		return anyText
	}
	matcher.Longest()
	return func(text string) string {
		if !x.spend(len(text) * len(with) / bytesPerStep) {
			return effect.Hole
		}
		if replace.All {
			return matcher.ReplaceAllLiteralString(text, with)
		}
		if span := matcher.FindStringIndex(text); span != nil {
			return text[:span[0]] + with + text[span[1]:]
		}
		return text
	}
}

func (x *expander) slice(p *syntax.ParamExp, values []effect.Word) []effect.Word {
	offset, err := strconv.Atoi(x.arithmetic(p.Slice.Offset))
	length, lengthErr := maxTransformedBytes, error(nil)
	if p.Slice.Length != nil {
		length, lengthErr = strconv.Atoi(x.arithmetic(p.Slice.Length))
	}
	if word, ok := p.Slice.Offset.(*syntax.Word); ok && isName(word.Lit()) {
		x.noteZshDiffers() // ${file:h} is a modifier there
	}
	known := err == nil && lengthErr == nil && length >= 0
	if length < 0 {
		x.mayAbort(x.state) // the end may lie before the start
	}
	isPositional := p.Param != nil && (p.Param.Value == "@" || p.Param.Value == "*")
	subscript, _ := p.Index.(*syntax.Word)
	if isPositional || subscript != nil && (subscript.Lit() == "@" || subscript.Lit() == "*") {
		if isPositional {
			offset--
		}
		if p.Slice.Length == nil {
			length = len(values)
		}
		if !known || offset < 0 || slices.ContainsFunc(values, isMany) {
			return []effect.Word{{Text: unknownLike(effect.Join(values, "")), Many: true}}
		}
		values = values[min(offset, len(values)):]
		return values[:min(length, len(values))]
	}
	return x.eachText(values, func(text string) string {
		runes, start := []rune(text), offset
		if start < 0 {
			start += len(runes)
		}
		if !known || start < 0 {
			return effect.Hole
		}
		runes = runes[min(start, len(runes)):]
		return string(runes[:min(length, len(runes))])
	})
}
