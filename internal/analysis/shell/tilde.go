package shell

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// prefix expands a leading ~ or, in zsh, =program, and returns the rest of the literal.
func (x *expander) prefix(b *fieldBuilder, text string, endsWord bool) string {
	if strings.HasPrefix(text, "=") && (endsWord && len(text) > 1 && isName(text[1:2]) || !endsWord) && x.takesZshWay() {
		if endsWord {
			b.addQuoted(path.Join(systemPrograms, text[1:]))
			return ""
		}
		b.addQuoted("/" + effect.Hole + "/")
		return text[1:]
	}
	user, _, hasSlash := strings.Cut(text, "/")
	if !strings.HasPrefix(text, "~") || strings.Contains(user, `\`) {
		return text
	}
	// Only zsh reads on into quotes and expansions.
	if !hasSlash && !endsWord {
		if !x.takesZshWay() {
			return text
		}
		b.addQuoted(effect.Hole)
		return ""
	}
	switch user {
	case "~":
		home := x.scalar("HOME")
		b.addExpansion(effect.Word{Text: home.Text, Hint: home.Hint}, inQuotes, false)
	case "~" + path.Base(x.Home):
		b.addQuoted(x.Home)
	case "~+", "~-":
		if x.isDash() {
			return text
		}
		b.addQuoted(x.scalar(folderVariable(user)).Text)
	default:
		// Another user's home, or the text itself if there is no such user.
		b.addExpansion(effect.Word{Text: effect.Hole, Hint: usualHomes(user[1:])}, inQuotes, false)
	}
	return text[len(user):]
}

func usualHomes(user string) *effect.Hint {
	switch {
	case user == "root":
		return &effect.Hint{Names: effect.Literal("/root")}
	case !effect.Known(user):
		return nil
	}
	return &effect.Hint{Names: effect.Literal("/home/"+user, "/Users/"+user)}
}

func folderVariable(tilde string) string {
	if tilde == "~+" {
		return "PWD"
	}
	return "OLDPWD"
}

// assignedText expands the value of an assignment, in which a ~ also counts after each colon.
func (x *expander) assignedText(word *syntax.Word) effect.Word {
	if word == nil {
		return effect.Word{}
	}
	builder := fieldBuilder{x: x, single: true}
	x.valueParts(&builder, word.Parts, inValue)
	return builder.word()
}

func (x *expander) valueParts(b *fieldBuilder, parts []syntax.WordPart, where quoting) {
	for i, part := range parts {
		literal, ok := part.(*syntax.Lit)
		if !ok || !strings.Contains(literal.Value, "~") || strings.Contains(literal.Value, `\:`) {
			x.part(b, parts, i, where)
			continue
		}
		pieces := strings.Split(restore(literal.Value), ":")
		for j, piece := range pieces {
			if j > 0 {
				b.addQuoted(":")
			}
			if i == 0 || j > 0 {
				piece = x.prefix(b, piece, j < len(pieces)-1 || i == len(parts)-1)
			}
			x.literal(b, piece, where)
		}
	}
}

// argument expands one word of a command. bash treats a ~ in name=value as it would in an assignment.
func (x *expander) argument(b *fieldBuilder, parts []syntax.WordPart) {
	first := (&syntax.Word{Parts: parts[:min(1, len(parts))]}).Lit()
	name, value, _ := strings.Cut(first, "=")
	if isName(name) && (strings.HasPrefix(value, "~") || strings.Contains(value, ":~")) && !x.takesZshWay() && !x.isDash() {
		b.addQuoted(name + "=")
		x.valueParts(b, append([]syntax.WordPart{&syntax.Lit{Value: value}}, parts[1:]...), unquoted)
		return
	}
	x.parts(b, parts, unquoted)
}
