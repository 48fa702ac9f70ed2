package send

import (
	"cmp"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

const (
	webCmdlets  wordList = "invoke-restmethod invoke-webrequest irm iwr"
	mailCmdlets wordList = "send-mailmessage send-mgusermail send-mgusermessage"
)

func powerShellCode(args []effect.Word, input string) []Embedded {
	for i, arg := range args {
		// A parameter may be shortened to any start of its name.
		if option := strings.ToLower(arg.Text); len(option) > 1 && strings.HasPrefix("-command", option) {
			if text := effect.Join(args[i+1:], " "); text != "-" {
				return []Embedded{{Language: effect.PowerShell, Text: text}}
			}
		} else if strings.HasSuffix(option, ".ps1") {
			return []Embedded{{Language: effect.PowerShell, Files: []string{arg.Text}}}
		}
	}
	return []Embedded{{Language: effect.PowerShell, Text: input}}
}

// powerShell judges each statement as a command, and then the calls of .NET's classes.
func (f Finder) powerShell(code string) (Send, bool) {
	for _, s := range readStatements(code) {
		if found, ok := f.statement(s); ok {
			return found, true
		}
	}
	return f.Code(0, code)
}

func (f Finder) statement(s statement) (Send, bool) {
	name := strings.ToLower(s.words[0])
	switch {
	case mailCmdlets.has(name):
		var found details
		for _, key := range [...]string{"to", "cc", "bcc", "subject"} {
			found.add(key, s.parameter("-"+key))
		}
		return Send{What: mails, Details: found.list()}, !isTestServer(s.parameter("-smtpserver"), s.parameter("-port"))
	case webCmdlets.has(name):
		r := request{urls: s.words[1:], writes: isWriting(cmp.Or(s.parameter("-method"), "GET")), source: strings.Join(s.variables, " ")}
		if uri := s.parameter("-uri"); uri != "" {
			r.urls = []string{uri}
		}
		r.bodies = []string{s.parameter("-body")}
		return f.request(r)
	}
	return f.Command("$"+strings.Join(s.variables, " $"), &effect.Command{Argv: effect.Literal(s.words...)}, "")
}

// statement is a command's words, with a Hole for what is computed, and the names of the variables in them.
type statement struct{ words, variables []string }

// parameter returns the word after a parameter's name, or a Hole if the statement ends there.
func (s statement) parameter(name string) string {
	for i, word := range s.words {
		if key, value, _ := strings.Cut(word, ":"); strings.EqualFold(key, name) {
			return cmp.Or(value, wordAt(s.words, i+1), effect.Hole)
		}
	}
	return ""
}

type statementReader struct {
	done, outer []statement
	current     statement
	// literals holds the variables that were last set to one word.
	literals map[string]string
}

// readStatements splits PowerShell into statements. Those between brackets are listed on their own.
func readStatements(code string) []statement {
	r := statementReader{literals: map[string]string{}}
	for code != "" {
		length := 1
		switch char := code[0]; {
		case char == '#':
			length = strings.IndexByte(code, '\n')
		case strings.HasPrefix(code, "<#"):
			length = strings.Index(code, "#>")
		case strings.HasPrefix(code, "`\n"), strings.HasPrefix(code, "`\r\n"):
			length = strings.IndexByte(code, '\n') + 1
		case char == '\'' || char == '"':
			text, _, _ := strings.Cut(code[1:], code[:1])
			length = min(len(code), len(text)+len(`""`))
			if char == '"' {
				text = r.expand(text)
			}
			r.current.words = append(r.current.words, text)
		case char == '(' || char == '{':
			r.current.words = append(r.current.words, effect.Hole)
			r.outer, r.current = append(r.outer, r.current), statement{}
		case char == ')' || char == '}':
			r.closeBracket()
		case strings.IndexByte(";|&\n", char) >= 0:
			r.end()
		case strings.IndexByte(" \t\r@", char) < 0:
			length = r.readWord(code)
		}
		if length < 0 {
			break
		}
		code = code[length:]
	}
	for r.end(); len(r.outer) > 0; r.end() {
		r.closeBracket()
	}
	return r.done
}

func (r *statementReader) readWord(code string) (length int) {
	if code[0] == '$' {
		name := code[1 : 1+variableLength(code[1:])]
		if rest := strings.TrimLeft(code[1+len(name):], " \t"); strings.HasPrefix(rest, "=") {
			r.current.words = append(r.current.words, "=", name)
			return len(code) - len(rest) + 1
		}
	}
	length = strings.IndexAny(code, " \t\r\n;|&(){}'\"")
	if length < 0 {
		length = len(code)
	}
	r.current.words = append(r.current.words, r.expand(code[:length]))
	return length
}

func variableLength(text string) int {
	for i := range len(text) {
		if char := text[i]; !isLower(char) && !isUpper(char) && strings.IndexByte("0123456789_:", char) < 0 {
			return i
		}
	}
	return len(text)
}

func (r *statementReader) expand(text string) string {
	parts := strings.Split(text, "$")
	for i := 1; i < len(parts); i++ {
		name := parts[i][:variableLength(parts[i])]
		r.current.variables = append(r.current.variables, name)
		parts[i] = cmp.Or(r.literals[strings.ToLower(name)], effect.Hole) + parts[i][len(name):]
	}
	return strings.Join(parts, "")
}

func (r *statementReader) closeBracket() {
	r.end()
	if len(r.outer) > 0 {
		r.current, r.outer = r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1]
	}
}

func (r *statementReader) end() {
	s := r.current
	r.current = statement{}
	if len(s.words) > 1 && s.words[0] == "=" {
		name := strings.ToLower(s.words[1])
		delete(r.literals, name)
		// The length is bounded, since a variable may double with each statement.
		s.words = s.words[2:]
		if len(s.words) == 1 && len(s.words[0]) <= maxLabelLength {
			r.literals[name] = s.words[0]
			return
		}
	}
	if len(s.words) > 0 {
		r.done = append(r.done, s)
	}
}
