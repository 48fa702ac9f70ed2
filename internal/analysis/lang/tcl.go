package lang

import (
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// TypedIntoTerminal is the doubt about text that is typed and not run.
const TypedIntoTerminal = "it is typed into a terminal, where a shell may be waiting"

// tclActs lists the commands that an Expect script visibly starts or types, and the files that it opens.
func tclActs(code string) []Act {
	var acts []Act
	starts := true
	for code != "" {
		if isBreak := strings.Contains(";\n{}[]", code[:1]); isBreak || code[0] == ' ' || code[0] == '\t' {
			code, starts = code[1:], starts || isBreak
			continue
		}
		var name string
		name, code = cutTclWord(code)
		switch {
		case starts && strings.HasPrefix(name, "#"):
			_, code, _ = strings.Cut(code, "\n")
			continue
		case starts && effect.InList("spawn exp_spawn exec system send exp_send open", name):
			var args []effect.Word
			args, code = cutTclArguments(code)
			acts = append(acts, tclCommandActs(strings.TrimPrefix(name, "exp_"), args)...)
		}
		starts = false
	}
	return acts
}

func tclCommandActs(name string, args []effect.Word) []Act {
	for len(args) > 0 && strings.HasPrefix(args[0].Text, "-") {
		if effect.InList("-i -ignore -open -leaveopen", args[0].Text) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 || args[0].Text == "" || effect.FirstMark(args[0].Text) == 0 {
		return nil
	}
	switch name {
	case "send":
		// Most of what is typed answers a prompt, so it is read as plain words and not as shell.
		if words := effect.Literal(strings.Fields(args[0].Text)...); len(words) > 0 {
			return []Act{{Kind: Runs, Word: words[0], Args: words[1:], Doubt: TypedIntoTerminal}}
		}
		return nil
	case "open":
		kind := Reads
		if len(args) > 1 && args[1].Text != "r" {
			kind = Writes
		}
		return []Act{{Kind: kind, Word: args[0], Doubt: handedToFileCall}}
	case "system":
		return []Act{{Kind: RunsShell, Word: effect.Word{Text: effect.Join(args, " ")}, Doubt: handedToProcessCall}}
	}
	return []Act{{Kind: Runs, Word: args[0], Args: args[1:], Doubt: handedToProcessCall}}
}

func cutTclArguments(code string) (args []effect.Word, rest string) {
	for {
		code = strings.TrimLeft(code, " \t")
		if after, continues := strings.CutPrefix(code, "\\\n"); continues {
			code = after
			continue
		}
		if code == "" || strings.Contains(";\n}]", code[:1]) {
			return args, code
		}
		var text string
		text, code = cutTclWord(code)
		args = append(args, effect.Word{Text: text})
	}
}

// cutTclWord reads one word, which must not begin with a separator. What Tcl substitutes in it is unknown.
func cutTclWord(code string) (text, rest string) {
	if code[0] == '{' {
		return cutBracketed(code, '}')
	}
	ends := " \t\n;}]"
	if code[0] == '"' {
		ends, code = `"`, code[1:]
	}
	var word strings.Builder
	for code != "" && strings.IndexByte(ends, code[0]) < 0 {
		switch {
		case code[0] == '\\' && len(code) > 1:
			char := code[1]
			if char == 'r' || char == 'n' {
				char = '\n'
			}
			word.WriteByte(char)
			code = code[2:]
		case code[0] == '[':
			_, code = cutBracketed(code, ']')
			word.WriteString(effect.Hole)
		case code[0] == '$':
			code = code[1+codeNameLength(code[1:]):]
			word.WriteString(effect.Hole)
		default:
			word.WriteByte(code[0])
			code = code[1:]
		}
	}
	if ends == `"` {
		code = strings.TrimPrefix(code, `"`)
	}
	return word.String(), code
}

// cutBracketed returns what lies between the bracket that code begins with and the one that closes it.
func cutBracketed(code string, closing byte) (inside, rest string) {
	depth := 0
	for i := range len(code) {
		switch code[i] {
		case code[0]:
			depth++
		case closing:
			depth--
			if depth == 0 {
				return code[1:i], code[i+1:]
			}
		}
	}
	return code[1:], ""
}
