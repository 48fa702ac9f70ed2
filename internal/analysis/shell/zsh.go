package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// isModified reports whether zsh reads the text after the $name at an index as a modifier, a subscript or more of the name.
func (x *expander) isModified(parts []syntax.WordPart, i int) bool {
	parameter, ok := parts[i].(*syntax.ParamExp)
	if !ok || !parameter.Short || parameter.Param == nil || i+1 == len(parts) {
		return false
	}
	if _, ok := parts[i+1].(*syntax.ParamExp); ok && parameter.Param.Value == "#" && x.mayBeZsh() {
		x.unknown(effect.Commands, "zsh reads $#$ as one expansion")
	}
	literal, ok := parts[i+1].(*syntax.Lit)
	if !ok || literal.Value == "" {
		return false
	}
	text, name := literal.Value, parameter.Param.Value
	switch {
	case text[0] == '[', isNumber(name) && isNumber(text[:1]), name == "#" && isName(text[:1]):
	case len(text) < 2 || text[0] != ':' || !strings.Contains("aAcefFghlPqQrstuwW&", text[1:2]):
		return false
	case x.scalar(name).Text == effect.SafeToken && !strings.Contains("sgfF&", text[1:2]):
		return false // only a substitution makes something else of a token
	}
	return x.takesZshWay()
}

// continuation returns what is left of a literal in the middle of a word, after what only zsh reads in it.
func (x *expander) continuation(b *fieldBuilder, text string, parts []syntax.WordPart, i int, where quoting) string {
	previous, afterLiteral := parts[i-1].(*syntax.Lit)
	switch {
	case x.isModified(parts, i-1):
		return ""
	case afterLiteral && previous.Value == "$" && strings.IndexAny(text, "=~^+[") == 0:
		// The parser knows $=name and its kin for zsh, but not $[…].
		if x.takesZshWay() {
			x.unknown(effect.Commands, "a zsh expansion is not followed")
		}
	case !where.isQuoted() && strings.IndexAny(text, "~=") == 0 && mayBeEmpty(string(b.text[:min(len(b.text), 4)])):
		// zsh looks for ~ and = after it has expanded what stands before them.
		if len(b.text) == 0 && x.takesZshWay() {
			return x.prefix(b, text, i == len(parts)-1)
		}
		if (text == "~" || strings.HasPrefix(text, "~/")) && x.takesZshWay() {
			b.addQuoted(effect.Hole)
			return text[1:]
		}
	}
	return text
}

// unusualPattern reports an extended glob. In zsh it is a list of qualifiers, which can run code.
func (x *expander) unusualPattern(pattern string, where quoting) {
	if strings.ContainsAny(pattern, "$`") || where == unquoted && strings.ContainsAny(pattern, `:'"{+[`) {
		x.unknown(effect.Commands, "a pattern may run code")
	} else if where == unquoted {
		x.unknown(effect.Details, "an extended pattern is not followed")
	}
}
