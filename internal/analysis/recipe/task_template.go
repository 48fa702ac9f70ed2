package recipe

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// arguments names the variable that holds a task's arguments as shell words. The name is Task's, and other readers translate theirs to it.
const (
	arguments     = "CLI_ARGS"
	withArguments = " {{" + arguments + "}}"
)

// matched names Task's list of what the stars in a task's name stand for. Only a single star is followed.
const matched = "MATCH"

// binding is a variable, whose text is a template.
type binding struct {
	name, text string
	// expanding makes a use of the name inside the text mean an earlier variable.
	expanding bool
}

// expand replaces each {{ expression }} with its value, and drops {% statements %}, so that every branch counts.
func (b *planBuilder) expand(template string, variables []binding) string {
	var text strings.Builder
	for b.spend(len(template) + 1) {
		before, rest, _ := strings.Cut(template, "{{")
		expression, after, closed := strings.Cut(rest, "}}")
		if escaped, isEscaped := strings.CutPrefix(rest, "{{"); isEscaped {
			text.WriteString(before + "{{")
			template = escaped
			continue
		}
		if !closed {
			return withoutStatements(text.String() + template)
		}
		text.WriteString(before + b.evaluate(expression, variables))
		template = after
	}
	return effect.Hole
}

func withoutStatements(text string) string {
	var kept strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "{% ")
		_, after, closed := strings.Cut(rest, "%}")
		if !closed {
			return kept.String() + text
		}
		kept.WriteString(before)
		text = after
	}
}

// evaluate reads what the runners' languages share: texts and names, joined by + or /, and a default for what is not set.
// Anything else is only known at run time.
func (b *planBuilder) evaluate(expression string, variables []binding) string {
	terms := splitTerms(strings.Trim(expression, "- \t\n"))
	switch last := len(terms) - 1; {
	case last < 0:
		return ""
	case effect.InList("if else end range with", terms[0]) && !slices.Contains(terms, "{"):
		return " "
	case last == 0 && (strings.HasPrefix(terms[0], ".") && b.loads != nil || strings.HasPrefix(terms[0], "env.")): // it may come from the environment
		if value := b.term(terms[0], variables); value != effect.Hole {
			return value
		}
		return "${" + terms[0][strings.IndexByte(terms[0], '.')+1:] + "}"
	case last == 3 && terms[1] == "|" && terms[2] == "default":
		return b.orDefault(terms[0], terms[3], variables)
	case last == 2 && terms[0] == "index" && terms[1] == "."+matched:
		return b.term(matched, variables)
	case last == 2 && terms[0] == "default":
		return b.orDefault(terms[2], terms[1], variables)
	case last == 5 && effect.InList("env env_var_or_default", terms[0]):
		return b.term(terms[4], variables)
	case last == 2 && effect.InList("| (", terms[1]) && terms[2] != "quote":
		return b.term(terms[0], variables)
	case last == 3 && terms[0] == "quote":
		return quote(b.term(terms[2], variables))
	}
	var value strings.Builder
	for i, term := range terms {
		switch {
		case i%2 == 0:
			value.WriteString(b.term(term, variables))
		case term == "/":
			value.WriteString("/")
		case term != "+":
			return effect.Hole
		}
	}
	return value.String()
}

func (b *planBuilder) orDefault(term, fallback string, variables []binding) string {
	if value := b.term(term, variables); value != "" && value != effect.Hole {
		return value
	}
	return b.term(fallback, variables)
}

func (b *planBuilder) term(term string, variables []binding) string {
	if last := len(term) - 1; last > 0 && (term[0] == '"' || term[0] == '\'') {
		return strings.ReplaceAll(term[1:last], `\"`, `"`)
	}
	name := strings.TrimLeft(term, ".")
	for _, table := range [...]string{"vars.", "env.", "usage."} {
		name = strings.TrimPrefix(name, table)
	}
	b.depth++
	defer func() { b.depth-- }()
	for i := len(variables) - 1; i >= 0 && b.spend(1); i-- {
		if v := &variables[i]; v.name == name && !v.expanding {
			v.expanding = true
			defer func() { v.expanding = false }()
			return b.expand(v.text, variables)
		}
	}
	return effect.Hole
}

// splitTerms cuts text into quoted texts, names and single signs, up to a comment.
func splitTerms(text string) (terms []string) {
	for {
		text = strings.TrimLeft(text, " \t\n")
		if text == "" || text[0] == '#' {
			return terms
		}
		end := max(1, len(text)-len(strings.TrimLeft(text, nameBytes+".-")))
		if mark := text[0]; mark == '"' || mark == '\'' || mark == '`' {
			for end = 1; end < len(text) && text[end] != mark; end++ {
				if text[end] == '\\' && mark == '"' {
					end++
				}
			}
			end = min(end+1, len(text))
		}
		terms, text = append(terms, text[:end]), text[end:]
	}
}

const nameBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// settings returns shell text that sets the variables and positional parameters which a command uses.
func (b *planBuilder) settings(text string, variables []binding, args []string) (settings string) {
	if !strings.Contains(text, "$") {
		return ""
	}
	for _, v := range variables {
		isUsed := b.spend(len(text)/visitCost) && (strings.Contains(text, "$"+v.name) || strings.Contains(text, "${"+v.name))
		if !isUsed || v.name == "" || strings.Trim(v.name, nameBytes) != "" {
			continue
		}
		// A value that refers to the environment is not known.
		if value := b.term(v.name, variables); effect.Known(value) && !strings.Contains(value, "$") {
			settings += v.name + "=" + quote(value) + "; "
		}
	}
	if len(args) > 0 && (strings.Contains(text, "$@") || strings.Contains(text, "$1") || strings.Contains(text, "${1")) {
		settings += "set -- " + quoteAll(args) + "; "
	}
	return settings
}

func quote(word string) string {
	if word != "" && strings.Trim(word, nameBytes+"-./:=@,") == "" {
		return word
	}
	return effect.Quote(word)
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, " ")
}
