package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// alternative handles the operators that choose between the value and a word. It reports whether it added the result.
func (x *expander) alternative(b *fieldBuilder, p *syntax.ParamExp, values []effect.Word, separate bool, where quoting) bool {
	operator := p.Exp.Op.String()
	kind := operator[len(operator)-1]
	if !strings.Contains("-=?+", string(kind)) || p.Param == nil {
		return false
	}
	text := effect.Join(values, " ")
	missing := len(values) == 0 || operator[0] == ':' && text == ""
	// A token is missing if its command failed.
	unsure := !missing && (effect.Wild(text) && mayBeEmpty(text) || text == effect.SafeToken && kind != '?')
	if unsure && kind != '?' {
		x.sawDefault = true
		if x.assumesUnset {
			missing, unsure = kind != '+', false
		}
	}
	var parts []syntax.WordPart
	if p.Exp.Word != nil {
		parts = p.Exp.Word.Parts
	}
	isTaken := !unsure && missing != (kind == '+')
	if isTaken && (kind == '-' || kind == '+') {
		x.operand(b, parts, where)
		return true
	}
	var word effect.Word
	x.perhaps(func() { word = x.join(parts, where.unsplit()) })
	switch {
	case kind == '?' && unsure:
		word = effect.Word{Text: text + effect.SafeToken}
	case kind == '?' && missing:
		x.mayAbort(x.state)
		return false
	case unsure && kind == '+':
		word = effect.Word{Text: effect.Hole}
	case unsure:
		hasText := !mayBeEmpty(word.Text) && operator[0] == ':'
		word = effect.Word{Text: mergeText(text, word.Text)}
		if hasText && mayBeEmpty(word.Text) {
			word.Text += effect.SafeToken
		}
	case missing && kind == '+':
		// bash makes no word of "${list[@]+word}" for an empty list.
		if len(values) == 0 && separate && where == inQuotes && !x.takesZshWay() {
			return true
		}
		word = effect.Word{}
	case !missing:
		return false
	}
	// Several values, or none, may stay apart in quotes.
	word.Many = unsure && (slices.ContainsFunc(values, isMany) || slices.ContainsFunc(parts, spreads))
	if kind == '=' && (p.Excl || p.Index != nil) {
		x.state = x.state.forgetting()
	} else if kind == '=' {
		x.state = x.assign(x.state, p.Param.Value, word)
	}
	b.addExpansion(word, where, false)
	return true
}

// operand adds the word of ${name:-word}. In bash its unquoted text is split like a value.
func (x *expander) operand(b *fieldBuilder, parts []syntax.WordPart, where quoting) {
	if where != unquoted && len(parts) == 0 {
		b.addQuoted("")
	}
	first := len(b.fields)
	for i, part := range parts {
		if literal, ok := part.(*syntax.Lit); ok && where == unquoted && !b.single && strings.ContainsAny(literal.Value, x.separators()) {
			text := x.join(parts[i:i+1], inValue)
			if strings.ContainsAny(literal.Value, `\~`) || x.mayBeZsh() && strings.ContainsAny(literal.Value, "*?[") {
				text.Text = effect.Hole // which blanks split is not followed
			}
			b.addExpansion(text, where, false)
		} else {
			x.part(b, parts, i, where)
		}
	}
	if where == inQuotes && !b.started {
		b.started, b.many = true, true // shells differ on whether an empty list leaves an empty word here
	}
	// zsh joins the outermost words to the text around the expansion, even across blanks.
	if where == unquoted && len(b.fields) > first && slices.ContainsFunc(parts, isSubstitution) && x.takesZshWay() {
		b.fields, b.text, b.pattern, b.hasGlob = b.fields[:first], b.text[:0], b.pattern[:0], false
		b.opened, b.ranges = 0, nil
		b.addExpansion(effect.Word{Text: effect.Hole}, where, true)
	}
}

func isSubstitution(part syntax.WordPart) bool {
	_, ok := part.(*syntax.CmdSubst)
	return ok
}

// spreads reports whether a part may hold "$@" or "${name[@]}".
func spreads(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.DblQuoted:
		return slices.ContainsFunc(part.Parts, spreads)
	case *syntax.ParamExp:
		return part.Param == nil || part.Param.Value == "@" || part.Index != nil || part.Exp != nil
	}
	return false
}

// checkOperand reports the words after an operator that shells read otherwise than the parser.
func (x *expander) checkOperand(word *syntax.Word, where quoting) {
	if word == nil {
		return
	}
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			if where.isQuoted() && strings.ContainsAny(part.Value, "$`}") {
				x.unknown(effect.Commands, "single quotes inside a quoted expansion do not quote")
			}
		case *syntax.DblQuoted:
			if where == inQuotes && slices.ContainsFunc(part.Parts, holdsBraces) {
				x.unknown(effect.Commands, "bash expands braces between nested double quotes")
			}
		case *syntax.Lit:
			substitutes := strings.Contains(part.Value, "<(") || strings.Contains(part.Value, ">(") || strings.HasPrefix(part.Value, "=(")
			// zsh expands such braces even in a here-string.
			hasList := where == inValue && strings.Contains(part.Value, "{") && strings.ContainsAny(part.Value, ",.")
			if substitutes || x.mayBeZsh() && (hasList || where == unquoted && strings.ContainsAny(part.Value, "{(")) {
				x.unknown(effect.Commands, "a bracket inside an expansion may be syntax")
			}
		}
	}
}
