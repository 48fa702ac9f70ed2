// Package rule parses permission rules and matches them against effects.
// A match has three answers: yes, no and maybe.
package rule

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// List is the list that a rule stands in. The same text can match more as a deny than as an allow.
type List uint8

// The lists.
const (
	Deny List = iota
	Ask
	Allow
)

func (l List) String() string { return [...]string{"deny", "ask", "allow"}[l] }

// Position is a place in a file. Line is 0 for what has no lines, such as a flag.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return p.File + ":" + strconv.Itoa(p.Line)
}

// Source is what the rules of one settings file or flag have in common.
// Its folders are absolute and use slashes.
type Source struct {
	// Name is the file's path, or the flag's name.
	Name string
	// Root is the folder that a /path rule starts from.
	Root string
	// Project is the folder that a relative rule starts from.
	Project string
	Home    string
}

// Rule is one parsed rule. Its specifier is compiled when a call first reaches it.
type Rule struct {
	// Text is the rule as written.
	Text string
	// Tool is the canonical tool name, or a pattern of names.
	Tool string
	// Specifier is what stands between the parentheses. It is empty for a rule about the whole tool.
	Specifier string
	List      List
	Source    *Source
	Line      int
	// Slip is set for a mistyped deny or ask. IsCorrected tells the rules that it means from the one that it spells.
	Slip        *Slip
	IsCorrected bool

	program string // a Bash rule's program, if it can be told without compiling
	name    string // that program's ruleName
	compile sync.Once
	command *commandPattern
	path    *pathPattern
}

// Position returns where the rule was written.
func (r *Rule) Position() Position { return Position{File: r.Source.Name, Line: r.Line} }

// Parse reads one rule. An error means that the text is no rule, and the client skips it too.
func Parse(text string, list List, source *Source, line int) (*Rule, error) {
	tool, specifier, scoped := strings.Cut(strings.TrimSpace(text), "(")
	if tool == "" || strings.ContainsFunc(tool, func(char rune) bool { return char <= ' ' || char == ')' }) {
		return nil, errors.New("a rule is Tool or Tool(specifier), with no blank in the tool's name")
	}
	if scoped {
		var closed bool
		specifier, closed = strings.CutSuffix(specifier, ")")
		if !closed {
			return nil, errors.New("the rule must end with its closing parenthesis")
		}
		if specifier == "" || specifier != strings.TrimSpace(specifier) {
			return nil, errors.New("the specifier is empty or has a blank at one end")
		}
	}
	tool = CanonicalTool(tool)
	if list == Allow && strings.Contains(tool, "*") && !namesOneServer(tool) {
		return nil, fmt.Errorf("an allow rule cannot name tools by the pattern %s", tool)
	}
	if specifier == "*" && !IsMCP(tool) {
		specifier = ""
	}
	if strings.Contains(specifier, `\`) {
		specifier = strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(specifier)
	}
	parsed := &Rule{Text: text, Tool: tool, Specifier: specifier, List: list, Source: source, Line: line}
	if parsed.IsCommand() {
		parsed.program = plainProgram(specifier)
		parsed.name = ruleName(parsed.program)
	}
	return parsed, nil
}

// SplitList splits a flag's or an agent's list of rules at the commas and blanks outside parentheses.
func SplitList(list string) []string {
	var rules []string
	depth, start := 0, 0
	for i, char := range list + "," {
		switch {
		case char == '(':
			depth++
		case char == ')' && depth > 0:
			depth--
		case i == len(list) || depth == 0 && strings.ContainsRune(", \t\r\n", char):
			if i > start {
				rules = append(rules, list[start:i])
			}
			start = i + 1
		}
	}
	return rules
}

// Match is the answer to whether a rule applies.
type Match uint8

// The answers.
const (
	No Match = iota
	Maybe
	Yes
)

// And is the weaker of two answers.
func (m Match) And(other Match) Match {
	if m == No || other == Yes {
		return m
	}
	return other
}

// Or is the stronger of two answers.
func (m Match) Or(other Match) Match {
	if m == Yes || other == No {
		return m
	}
	return other
}

func maybeIf(condition bool) Match { return matchIf(condition).And(Maybe) }

func matchIf(condition bool) Match {
	if condition {
		return Yes
	}
	return No
}
