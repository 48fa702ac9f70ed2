package settings

import (
	"slices"
	"strings"
	"unicode"
)

// Skill is a skill or a command file: text for the model, in which the client first runs the inline shell.
type Skill struct {
	// File holds the text. For a command that a plugin spells out, it is the manifest.
	File string
	// Agent is the agent that the skill runs in, if it names one.
	Agent string

	name, body    string
	argumentNames []string
	// variables holds pairs of a placeholder, such as ${CLAUDE_SKILL_DIR}, and its value.
	variables    []string
	hookCommands []string
	// hasPowers is set when the front matter may grant tools or add hooks.
	hasPowers bool
}

// powerKeys make the client ask before it loads a skill. YAML's merge key could bring in either.
var powerKeys = []string{"allowed-tools", "hooks", "<<"}

// IsClientSpace reports whether JavaScript, in which the clients trim and split text, takes a character for a blank.
func IsClientSpace(c rune) bool { return c == '\uFEFF' || c != '\u0085' && unicode.IsSpace(c) }

// cutSkill ends the front matter where the client does: at the first "---", even within a line.
func cutSkill(content string) (frontMatter, body string) {
	content = strings.TrimPrefix(content, byteOrderMark)
	rest, opened := strings.CutPrefix(content, "---")
	opening, _, _ := strings.Cut(rest, "\n")
	frontMatter, body, closed := strings.Cut(rest, "---")
	if !opened || !closed || strings.TrimFunc(opening, IsClientSpace) != "" {
		return "", content
	}
	return strings.ReplaceAll(frontMatter, "\r\n", "\n"), body
}

func parseSkill(file, content string) Skill {
	frontMatter, body := cutSkill(content)
	skill := Skill{File: file, body: body}
	// Keys count up to the closing line too, as their author meant them.
	if whole, err := cutFrontMatter([]byte(content)); err == nil && whole != frontMatter {
		skill.readFrontMatter(whole)
	}
	skill.readFrontMatter(frontMatter)
	return skill
}

func (s *Skill) readFrontMatter(text string) {
	if len(text) > maxFrontMatterSize {
		s.hasPowers = true
		return
	}
	if _, isYAML := yamlFields(text); !isYAML {
		// The client's repair may find a key that ours does not.
		s.hasPowers = s.hasPowers || slices.ContainsFunc([]string{"allowed-tools", "hooks:", "hooks :", `hooks"`, "hooks'", `\x`, `\u`, `\U`},
			func(sign string) bool { return strings.Contains(text, sign) })
	}
	fields, _ := parseFrontMatter(text)
	for _, f := range fields {
		s.hasPowers = s.hasPowers || slices.Contains(powerKeys, f.key)
		switch f.key {
		case "name":
			s.name = yamlText(f.value)
		case "agent":
			s.Agent = yamlText(f.value)
		case "arguments":
			// A number would stand for a position.
			s.argumentNames = slices.DeleteFunc(namesIn(yamlList(f.value)), func(name string) bool { return strings.Trim(name, digits) == "" })
		case "hooks":
			for _, hook := range frontMatterHooks(s.File, f) {
				if hook.Command != "" {
					s.hookCommands = append(s.hookCommands, hook.ShellText())
				}
			}
		}
	}
}

// namesIn splits the entries of a list at commas and blanks.
func namesIn(entries []string) []string {
	return strings.FieldsFunc(strings.Join(entries, ","), func(c rune) bool { return c == ',' || IsClientSpace(c) })
}

// IsPlain reports whether the skill is only text, whatever its arguments.
func (s Skill) IsPlain() bool {
	return !s.hasPowers && !strings.Contains(s.body, "!`") && !strings.Contains(s.body, fenceOpening)
}
