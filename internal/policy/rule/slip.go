package rule

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

// Slip is a rule that is mistyped in a way that leaves its meaning plain.
type Slip struct {
	// Cause says what is wrong.
	Cause string
	// Meant holds the rules as they should be written.
	Meant []string
}

// Append parses a text that a person wrote, and adds it to rules. A mistyped deny or ask also adds the rules that it means,
// which keep its Text. An allow is only ever read as written. The error is that of Parse, and can come with a slip.
func Append(rules []*Rule, text string, list List, source *Source, line int) ([]*Rule, *Slip, error) {
	written, err := Parse(text, list, source, line)
	if err == nil {
		rules = append(rules, written)
	}
	if list == Allow || err == nil && written.isTidy() {
		return rules, nil, err
	}
	slip := FindSlip(text)
	if slip == nil {
		return rules, nil, err
	}
	if err == nil {
		written.Slip = slip
	}
	for _, correct := range slip.Meant {
		// A negation loosens, so like an allow it must be written correctly.
		if meant, err := Parse(correct, list, source, line); err == nil && !strings.HasPrefix(meant.Specifier, "!") {
			meant.Text, meant.Slip, meant.IsCorrected = text, slip, true
			rules = append(rules, meant)
		}
	}
	return rules, slip, err
}

// isTidy spares most rules the search for a slip, which every start would pay for.
func (r *Rule) isTidy() bool {
	specifier := r.Specifier
	if r.Tool == "Bash" {
		specifier = strings.TrimSuffix(specifier, ":*")
	} else if r.Tool == "WebFetch" || strings.Contains(specifier, " ") || !slices.Contains(commonTools, r.Tool) {
		return false
	}
	return !strings.ContainsFunc(specifier, func(char rune) bool {
		return char > unicode.MaxASCII || strings.ContainsRune("\"'`(),:;|\\", char)
	})
}

// commonTools are the tools whose mistyped names are recognised.
var commonTools = []string{
	"Bash", "Read", "Edit", "Write", "MultiEdit", "NotebookEdit", "Glob", "Grep",
	"WebFetch", "WebSearch", "Agent", "Task", "Skill", "PowerShell", "Monitor",
}

// FindSlip returns nil for a text that is correct, or whose meaning is not plain.
func FindSlip(text string) *Slip {
	if !utf8.ValidString(text) {
		return nil
	}
	var c corrector
	text = strings.TrimSpace(text)
	plain := c.note(text, PlainText(text), "it has a character that is invisible, or only looks like the plain one")
	entries := scanEntries(plain)
	switch {
	case len(entries) == 0:
		return nil
	case len(entries) > 1:
		c.blame("each rule needs a string of its own")
	default:
		c.note(plain, entries[0].String(), "a rule is Tool or Tool(specifier), with nothing around or between them")
	}
	var meant []string
	for _, e := range entries {
		e.tool = c.note(e.tool, cmp.Or(e.meantTool(), e.tool), "the tool's name is misspelt")
		for _, specifier := range c.specifiers(e) {
			meant = append(meant, entry{e.tool, specifier}.String())
		}
	}
	if c.cause == "" || len(meant) == 1 && meant[0] == plain && isFileName(text) {
		return nil
	}
	return &Slip{Cause: c.cause, Meant: meant}
}

// isFileName reports whether all that is not plain in a path rule is what names of files do hold, as in Read(Jo’s notes.txt).
func isFileName(text string) bool {
	tool, name, _ := strings.Cut(text, "(")
	name, isClosed := strings.CutSuffix(name, ")")
	return isClosed && effect.InList(pathTools, tool) && !strings.ContainsFunc(name, func(char rune) bool {
		plain := PlainText(string(char))
		return plain != string(char) && (plain == "" || char == '\u00a0' || strings.Contains("*./", plain))
	})
}

// corrector remembers the first thing that was wrong with a rule.
type corrector struct{ cause string }

func (c *corrector) blame(cause string) { c.cause = cmp.Or(c.cause, cause) }

// note returns the corrected text, and blames cause if that is not the written one.
func (c *corrector) note(written, corrected, cause string) string {
	if written != corrected {
		c.blame(cause)
	}
	return corrected
}

// PlainText undoes what word processors, web pages and input methods do to blanks, quotes and punctuation.
// Long dashes stay, since they stand for one hyphen or for two.
func PlainText(text string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case char <= unicode.MaxASCII:
			return char
		case unicode.Is(unicode.Cf, char):
			return -1
		case unicode.IsSpace(char):
			return ' '
		case '！' <= char && char <= '～':
			return char - '！' + '!'
		}
		switch char {
		case '“', '”', '„', '«', '»':
			return '"'
		case '‘', '’', '‚':
			return '\''
		case '\u2010', '\u2011', '\u2212':
			return '-'
		case '∗':
			return '*'
		case '、':
			return ','
		}
		return char
	}, text)
}

// entry is a tool with its specifier, if it has one.
type entry struct{ tool, specifier string }

func (e entry) String() string {
	if e.specifier == "" {
		return e.tool
	}
	return e.tool + "(" + e.specifier + ")"
}

// IsToolName reports whether a name is that of a common tool or an MCP server, in any letter case.
func IsToolName(name string) bool { return entry{tool: name}.meantTool() != "" }

// meantTool returns "" for a name that is neither a common tool's nor an MCP tool's.
func (e entry) meantTool() string {
	if len(e.tool) > len(mcpPrefix) && strings.EqualFold(e.tool[:len(mcpPrefix)], mcpPrefix) {
		// A hook's matcher ends in .*, and the client writes _ for a dot in a server's name.
		return mcpPrefix + strings.ReplaceAll(strings.ReplaceAll(e.tool[len(mcpPrefix):], ".*", "*"), ".", "_")
	}
	if i := slices.IndexFunc(commonTools, func(tool string) bool { return strings.EqualFold(tool, e.tool) }); i >= 0 {
		return commonTools[i]
	}
	// Without a specifier, a similar name may be a newer tool or a harness's own.
	if e.specifier == "" || strings.Contains(e.tool, "*") {
		return ""
	}
	return effect.Nearest(e.tool, commonTools)
}

// separators stand between and around the rules of a pasted list.
const separators = " \t\r\n,;|\"'`[]"

// scanEntries finds the rules in a text that may lack a parenthesis, hold several rules, or end in a remark.
func scanEntries(text string) []entry {
	if first, _, isCommand := strings.Cut(text, " "); isCommand && isProgram(first) && !strings.Contains(text, "(") && (first == "bash" || !IsToolName(first)) {
		return []entry{{"Bash", text}}
	}
	var entries []entry
	rest := strings.TrimPrefix(text, "- ")
	for rest = strings.TrimLeft(rest, separators); rest != ""; rest = strings.TrimLeft(rest, separators) {
		e, after := cutEntry(rest)
		isTool := e.meantTool() != "" || len(entries) > 0 && isCamelCase(e.tool)
		if !isTool && (len(entries) == 0 || e.tool != "and" && e.tool != "or") {
			break
		}
		rest = after
		if isTool {
			entries = append(entries, e)
		}
	}
	if rest == "" {
		return entries
	}
	// A text that ends in its parenthesis may just have another inside, as in Bash(echo ")").
	if tool, specifier, _ := strings.Cut(text, "("); strings.HasSuffix(specifier, ")") && len(entries) > 0 && tool == entries[0].tool {
		first := entries[0].specifier
		isQuoted := strings.Count(first, `"`)%2 == 1 || strings.Count(first, "'")%2 == 1
		if isQuoted || first == "*" || strings.Trim(rest, ")") != "" && !strings.Contains(rest, "(") {
			return []entry{{tool, strings.TrimSpace(strings.TrimSuffix(specifier, ")"))}}
		}
	}
	if len(entries) == 1 && entries[0].specifier == "" {
		return withoutParentheses(entries[0], strings.TrimPrefix(text, entries[0].tool))
	}
	// A bare name before a remark is a word of that remark.
	for len(entries) > 0 && entries[len(entries)-1].specifier == "" {
		entries = entries[:len(entries)-1]
	}
	return entries
}

// isCamelCase tells the name of a less common tool, such as TodoWrite, from a word.
func isCamelCase(name string) bool {
	return len(name) > 2 && unicode.IsUpper(rune(name[0])) && unicode.IsLower(rune(name[1])) && strings.ContainsFunc(name[2:], unicode.IsUpper)
}

// withoutParentheses reads Bash:git push *, Read .env and Edit:*. It does not guess at a regular expression.
func withoutParentheses(e entry, rest string) []entry {
	specifier := strings.TrimSpace(strings.TrimPrefix(rest, ":"))
	if inner, ok := strings.CutPrefix(specifier, "["); ok {
		specifier = strings.TrimSuffix(inner, "]")
	}
	first, _, _ := strings.Cut(strings.TrimSuffix(specifier, ":*"), " ")
	switch {
	case specifier == "*":
		return []entry{e}
	case specifier == "" || IsMCP(e.tool) || strings.Contains(specifier, ".*") || strings.ContainsAny(specifier, `()$\`):
	case e.meantTool() == "Bash" && isProgram(first), e.meantTool() != "Bash" && first == specifier && strings.ContainsAny(first, "./"):
		return []entry{{e.tool, specifier}}
	}
	return nil
}

// cutEntry takes one rule off the start of a text.
func cutEntry(text string) (e entry, rest string) {
	e.tool, rest = cutName(text)
	inside, isScoped := strings.CutPrefix(strings.TrimLeft(rest, " \t"), "(")
	if !isScoped {
		return e, rest
	}
	e.specifier, rest = cutSpecifier(inside)
	e.specifier = strings.TrimSpace(e.specifier)
	if e.specifier == "" {
		return entry{}, text // nothing says whether Bash() means all or none
	}
	if after, isOpen := strings.CutPrefix(strings.TrimPrefix(rest, ":"), "*"); isOpen && !strings.HasSuffix(after, ")") {
		rest = after
		if e.meantTool() == "Bash" && !strings.HasSuffix(e.specifier, "*") {
			e.specifier += " *"
		}
	}
	return e, rest
}

func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(char rune) bool {
		return unicode.IsLetter(char) || unicode.IsDigit(char) || strings.ContainsRune("_-*.", char)
	})
	return text[:len(text)-len(rest)], rest
}

// cutSpecifier ends a specifier at its parenthesis, or where that is missing, at the next rule or the end of the text.
func cutSpecifier(text string) (specifier, rest string) {
	depth := 1
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return text[:i], text[i+1:]
			}
		case ',':
			name, after := cutName(strings.TrimLeft(text[i+1:], " "))
			if depth == 1 && slices.Contains(commonTools, name) && strings.HasPrefix(after, "(") {
				return text[:i], text[i:]
			}
		}
	}
	return strings.TrimSuffix(text, ")"), ""
}

func isProgram(name string) bool { return program.Lookup(name).Names != "" }
