package shell

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// expander expands words. Its state moves on when an expansion assigns, as ${x:=1} does.
type expander struct {
	*frame
	state *state
}

func (f *frame) expander(s *state) *expander { return &expander{frame: f, state: s} }

// expanding follows a command that only expands things.
func (f *frame) expanding(s *state, body func(*expander)) flow {
	x := f.expander(s)
	body(x)
	return either(x.state)
}

// perhaps follows an expansion that the shell may skip.
func (x *expander) perhaps(expansion func()) {
	before := x.state
	expansion()
	x.state = merge(x.state, before)
}

// quoting is where a piece of a word stands.
type quoting uint8

const (
	unquoted quoting = iota
	// inValue is unquoted, where nothing is split: an assignment, a case word, a here-string.
	inValue
	inQuotes
	inDocument
)

func (q quoting) isQuoted() bool { return q == inQuotes || q == inDocument }

// unsplit is the same place, but with nothing split.
func (q quoting) unsplit() quoting {
	if q == unquoted {
		return inValue
	}
	return q
}

// fields expands words into arguments.
func (x *expander) fields(words []*syntax.Word) []effect.Word {
	builder := fieldBuilder{x: x, fields: make([]effect.Word, 0, len(words))}
	for _, word := range words {
		if !x.spend(1) {
			return append(builder.fields, unknownWords...)
		}
		if text := word.Lit(); text != "" && len(word.Parts) == 1 && isPlain(text) {
			builder.fields = append(builder.fields, effect.Word{Text: text})
			continue
		}
		first, variants := len(builder.fields), x.braces(word)
		for _, variant := range variants {
			x.argument(&builder, variant.Parts)
			builder.end()
		}
		// zsh expands braces last, which matters if an expansion beside them makes several words.
		made := builder.fields[first:]
		if len(variants) > 1 && word.Lit() == "" && len(made) != len(variants) && !slices.ContainsFunc(made, isGlobbed) && x.takesZshWay() {
			builder.fields = append(builder.fields[:first], unknownWords...)
		}
	}
	return builder.fields
}

func isPlain(literal string) bool {
	for i := range len(literal) {
		// Most bytes are letters, and a search of the list for each would cost more than all else about a word.
		if char := literal[i]; (char < 'a' || char > 'z') && strings.IndexByte(`\*?[{(<~$`+standInBytes, char) >= 0 {
			return false
		}
	}
	return literal[0] != '='
}

// text expands a word that is neither split nor globbed.
func (x *expander) text(word *syntax.Word) effect.Word {
	if word == nil {
		return effect.Word{}
	}
	return x.join(word.Parts, inValue)
}

func (x *expander) join(parts []syntax.WordPart, where quoting) effect.Word {
	builder := fieldBuilder{x: x, single: true}
	x.parts(&builder, parts, where)
	return builder.word()
}

func (x *expander) parts(b *fieldBuilder, parts []syntax.WordPart, where quoting) {
	x.spend(len(parts) / 4)
	for i := 0; i < len(parts) && x.canGoOn(); i++ {
		x.part(b, parts, i, where)
	}
}

// part expands the part at an index. Its neighbours can change what it means.
func (x *expander) part(b *fieldBuilder, parts []syntax.WordPart, i int, where quoting) {
	switch part := parts[i].(type) {
	case *syntax.Lit:
		text := restore(part.Value)
		if i == 0 && !where.isQuoted() {
			text = x.prefix(b, text, len(parts) == 1)
		} else if i > 0 {
			text = x.continuation(b, text, parts, i, where)
		}
		x.literal(b, text, where)
	case *syntax.SglQuoted:
		if part.Dollar && x.isDash() {
			b.addQuoted("$" + restore(part.Value))
		} else {
			b.addQuoted(x.singleQuoted(part, where))
		}
	case *syntax.DblQuoted:
		if part.Dollar && (x.takesZshWay() || x.isDash()) {
			b.addQuoted("$")
		}
		if len(part.Parts) == 0 {
			b.addQuoted("")
		}
		x.parts(b, part.Parts, inQuotes)
	case *syntax.ParamExp:
		if x.isModified(parts, i) {
			b.addExpansion(effect.Word{Text: effect.Hole}, where, false)
		} else {
			x.parameter(b, part, where)
		}
	case *syntax.CmdSubst:
		b.addExpansion(x.substitute(part, where), where, true)
	case *syntax.ArithmExp:
		b.addQuoted(x.arithmetic(part.X))
	case *syntax.ProcSubst:
		b.addQuoted(x.substituteProcess(part))
	case *syntax.ExtGlob:
		x.unusualPattern(part.Pattern.Value, where)
		b.addPattern("*")
	default:
		x.unknown(effect.Commands, fmt.Sprintf("the expansion %T is not understood", part))
		b.addExpansion(effect.Word{Text: effect.Hole}, where, true)
	}
}

func (x *expander) literal(b *fieldBuilder, text string, where quoting) {
	if x.isZsh() && where == unquoted && strings.ContainsAny(text, "(<") && !strings.Contains(text, `\`) {
		start := strings.IndexAny(text, "(<")
		x.unusualPattern(text[start:], where)
		text = text[:start] + "*"
	}
	escapable := ""
	switch where {
	case inQuotes:
		escapable = "$`\"\\\n"
	case inDocument:
		escapable = "$`\\\n"
	case unquoted, inValue:
	}
	for text != "" {
		before, after, escaped := strings.Cut(text, `\`)
		if where == unquoted {
			b.addUnquoted(before)
		} else {
			b.addQuoted(before)
		}
		switch {
		case !escaped:
			return
		case after == "" || escapable != "" && !strings.Contains(escapable, after[:1]):
			b.addQuoted(`\`)
			text = after
		case after[0] == '\n':
			text = after[1:]
		default:
			b.addQuoted(after[:1])
			text = after[1:]
		}
	}
}
