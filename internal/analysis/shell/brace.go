package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// maxBraces keeps the library's brace expansion, whose cost grows with nesting, quick.
const maxBraces = 2 * MaxNesting

// braces returns the words that brace expansion makes of one.
func (x *expander) braces(word *syntax.Word) []*syntax.Word {
	count := 0
	for _, part := range word.Parts {
		if literal, ok := part.(*syntax.Lit); ok {
			count += strings.Count(literal.Value, "{")
		}
	}
	if count == 0 {
		return []*syntax.Word{word}
	}
	if count > maxBraces {
		x.giveUp("its braces expand to too many words")
		return []*syntax.Word{word}
	}
	split := &syntax.Word{Parts: slices.Clone(word.Parts)}
	if !syntax.SplitBraces(split) || !slices.ContainsFunc(split.Parts, isBraces) || x.isDash() {
		return []*syntax.Word{word}
	}
	var variants []*syntax.Word
	for variant, err := range expand.BracesSeq(nil, split) {
		if err != nil || !x.spend(1+len(variant.Parts)/4) {
			x.giveUp("its braces expand to too many words")
			return []*syntax.Word{word}
		}
		variants = append(variants, x.rejoined(variant))
	}
	return variants
}

func isBraces(part syntax.WordPart) bool {
	_, ok := part.(*syntax.BraceExp)
	return ok
}

// rejoined reads a word again after its braces are gone, as bash does: $a{b,c} is $ab $ac.
func (x *expander) rejoined(word *syntax.Word) *syntax.Word {
	var parts []syntax.WordPart
	for _, part := range word.Parts {
		literal, isLiteral := part.(*syntax.Lit)
		if isLiteral && literal.Value == "" {
			continue
		}
		var last syntax.WordPart
		if len(parts) > 0 {
			last = parts[len(parts)-1]
		}
		previous, afterLiteral := last.(*syntax.Lit)
		parameter, afterParameter := last.(*syntax.ParamExp)
		if afterLiteral && strings.HasSuffix(previous.Value, "$") || isLiteral && (literal.Value == "`" || literal.Value == `\`) ||
			isLiteral && afterParameter && parameter.Short && isName("_"+literal.Value[:1]) {
			x.unknown(effect.Commands, "braces put a new expansion together")
		}
		if isLiteral && afterLiteral {
			x.spend(len(previous.Value) / bytesPerStep)
			parts[len(parts)-1] = &syntax.Lit{Value: previous.Value + literal.Value}
		} else {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 && x.takesZshWay() {
		parts = append(parts, &syntax.SglQuoted{}) // zsh keeps an empty word
	}
	return &syntax.Word{Parts: parts}
}

func holdsBraces(part syntax.WordPart) bool {
	literal, ok := part.(*syntax.Lit)
	return ok && strings.Contains(literal.Value, "{") && !strings.HasPrefix(literal.Value, "{}")
}
