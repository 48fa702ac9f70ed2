package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

func (x *expander) singleQuoted(part *syntax.SglQuoted, where quoting) string {
	text := restore(part.Value)
	switch {
	case where.isQuoted() && !part.Dollar:
		return "'" + text + "'" // as in "${x:-'a'}"
	case !part.Dollar:
		return text
	case !hasOnlyPortableEscapes(text):
		if slices.ContainsFunc(strings.Split(text, `\`)[1:], mayDecodeToNUL) {
			x.unknown(effect.Commands, "an escape may cut its word short")
		}
		return effect.Hole
	case where.isQuoted():
		return effect.Hole
	}
	// A NUL ends the quoted text in bash, and the whole argument in zsh.
	text = decodeEscapes(text)
	if before, _, hasNUL := strings.Cut(text, "\x00"); hasNUL && !x.takesZshWay() {
		return before
	}
	return text
}

// decodeEscapes reads backslash escapes as $'…' does.
func decodeEscapes(text string) string {
	decoded, _, err := expand.Format(nil, text, nil)
	if err != nil {
		return effect.Hole
	}
	// A decoded byte must not pass for a mark that promises something.
	if effect.Known(text) {
		decoded = effect.Fill(decoded, effect.Hole)
	}
	return decoded
}

func hasOnlyCommonEscapes(text string) bool {
	return !strings.Contains(strings.NewReplacer(`\\`, "", `\n`, "", `\t`, "").Replace(text), `\`)
}

// hasOnlyPortableEscapes reports whether bash and zsh decode all escapes of $'…' or a printf format alike.
func hasOnlyPortableEscapes(text string) bool {
	for {
		_, rest, found := strings.Cut(text, `\`)
		if !found {
			return true
		}
		hexadecimal := len(rest) > 1 && strings.Contains("xuU", rest[:1]) && strings.Contains("0123456789abcdefABCDEF", rest[1:2])
		if !hexadecimal && (rest == "" || !strings.Contains(`abeEfnrtv\'"0123`, rest[:1])) {
			return false
		}
		text = rest[1:]
	}
}

func mayDecodeToNUL(escape string) bool { return strings.IndexAny(escape, "xuUcCM4") == 0 }
