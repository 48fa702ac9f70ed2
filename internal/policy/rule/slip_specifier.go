package rule

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
)

const (
	// ShellParameters are the fields of Bash's input, after which a colon is no slip.
	ShellParameters = "description timeout run_in_background dangerouslyDisableSandbox"
	pathTools       = "Read Edit Write MultiEdit NotebookEdit"
	longDashes      = "\u2012\u2013\u2014\u2015"
)

// specifiers returns what an entry's specifier means, which can be several.
func (c *corrector) specifiers(e entry) []string {
	if e.specifier == "" || len(e.specifier) > maxParsedRuleBytes {
		return []string{e.specifier}
	}
	if effect.InList(pathTools, e.tool) {
		return c.paths(e.specifier)
	}
	switch e.tool {
	case "Bash":
		return c.commands(e.specifier)
	case "WebFetch":
		return c.hosts(e.specifier)
	case "Agent", "Task":
		return []string{c.unquote(e.specifier)}
	case "Skill":
		return c.split(e.specifier, ",", func(part string) bool { return !strings.Contains(part, " ") })
	}
	if IsMCP(e.tool) && e.specifier == "*" {
		c.blame("an MCP rule takes no (*)")
		return []string{""}
	}
	return []string{e.specifier}
}

// unquote takes off the quotes around a whole pattern.
func (c *corrector) unquote(pattern string) string {
	if len(pattern) < 3 || !strings.Contains("\"'`", pattern[:1]) || strings.IndexByte(pattern[1:], pattern[0]) != len(pattern)-2 {
		return pattern
	}
	inner := strings.TrimSpace(pattern[1 : len(pattern)-1])
	if inner == "" {
		return pattern
	}
	c.blame("the quotes are taken as part of the pattern")
	return inner
}

// split cuts a list of patterns at the marks, if every part looks like a pattern of its own. It also unquotes.
func (c *corrector) split(list, marks string, isPattern func(string) bool) []string {
	list = c.unquote(list)
	parts := strings.FieldsFunc(list, func(char rune) bool { return strings.ContainsRune(marks, char) })
	for i := range parts {
		parts[i] = new(corrector).unquote(strings.TrimSpace(parts[i]))
		if strings.Trim(parts[i], "*") == "" || !isPattern(parts[i]) {
			return []string{list}
		}
	}
	if len(parts) < 2 {
		return []string{list}
	}
	c.blame("a rule holds one pattern")
	return parts
}

func (c *corrector) commands(specifier string) []string {
	field, value, _ := strings.Cut(specifier, ":")
	field, value = strings.TrimSpace(field), strings.TrimSpace(value)
	switch {
	case effect.InList(ShellParameters, field):
		return []string{specifier}
	case field == "command" && strings.Trim(value, "*") != "":
		specifier = c.note(specifier, value, "a rule cannot name the field command")
	}
	// The path of a program needs its quotes if it has a blank.
	if len(specifier) > 1 && strings.Contains(`"'`, specifier[:1]) && strings.Contains("/$", specifier[1:2]) && !strings.Contains(specifier, "*") {
		return []string{specifier}
	}
	var commands []string
	for _, command := range c.split(specifier, ",", isCommandPattern) {
		if strings.ContainsAny(command, "\"'\n") {
			commands = append(commands, command) // colons and dashes may be those of a message
			continue
		}
		command = c.colons(command)
		// Where the table of programs does not tell how many hyphens a dash was, both readings hold.
		commands = append(commands, c.dashes(command, "--"), c.dashes(command, "-"))
	}
	return slices.Compact(commands)
}

// isCommandPattern tells a command in a list from what follows a comma in an argument.
func isCommandPattern(part string) bool {
	start, isOpen := cutOpenEnd(part)
	first, _, _ := strings.Cut(strings.TrimSuffix(start, "*"), " ")
	name, rest := cutName(strings.TrimPrefix(first, "./"))
	isName := rest == "" && name != "" && unicode.IsLower(rune(name[0]))
	return !strings.ContainsAny(part, `"'{}()`) && (isProgram(first) || isOpen && isName)
}

// colons corrects the ways of misremembering the ending :*.
func (c *corrector) colons(command string) string {
	const cause = "a colon is special only in a final :*"
	start, isOpen := strings.CutSuffix(command, ":*")
	for _, ending := range [...]string{": *", ":**", ":"} {
		before, ok := strings.CutSuffix(command, ending)
		last := before[strings.LastIndexByte(before, ' ')+1:]
		first, _, _ := strings.Cut(before, " ")
		// A colon also ends the name of a remote host, and a message.
		isOwn := strings.ContainsAny(last, "*@;") || effect.InList("scp rsync rclone echo grep", first) && first != before
		if ok && !isOwn && strings.TrimSpace(before) != "" {
			c.blame(cause)
			start, isOpen = strings.TrimSpace(before), true
			break
		}
	}
	if name, rest, ok := strings.Cut(start, ":"); ok && isProgram(name) {
		c.blame(cause)
		start = strings.TrimSpace(name + " " + strings.TrimSpace(rest))
	}
	if isOpen {
		return start + ":*"
	}
	return start
}

// dashes puts hyphens for long dashes. Guess is what begins an option that the table of programs lacks.
func (c *corrector) dashes(command, guess string) string {
	if !strings.ContainsAny(command, longDashes) {
		return command
	}
	c.blame("a long dash is no hyphen")
	isLong := func(char rune) bool { return strings.ContainsRune(longDashes, char) }
	words := strings.Fields(command)
	for i, word := range words {
		name := strings.TrimLeft(word, "-"+longDashes)
		lead := word[:len(word)-len(name)]
		name = strings.Join(strings.FieldsFunc(name, isLong), "-")
		if strings.ContainsFunc(lead, isLong) {
			lead = cmp.Or(optionLead(words[:i], name), guess)
		}
		words[i] = lead + name
	}
	return strings.Join(words, " ")
}

// optionLead returns the hyphens with which a name is an option after these words, or "" if that is unknown.
func optionLead(before []string, name string) string {
	name = strings.TrimRight(name, ":*")
	if len(name) == 1 {
		return "-"
	}
	for _, lead := range [...]string{"--", "-"} {
		flags := program.Parse(effect.Literal(append(slices.Clip(before), lead+name)...)).Flags
		if name == "" || len(flags) > 0 && !slices.ContainsFunc(flags, func(flag program.Flag) bool { return flag.Option == nil }) {
			return lead
		}
	}
	return ""
}

func (c *corrector) paths(specifier string) []string {
	if name, ok := strings.CutSuffix(specifier, ":*"); ok && strings.ContainsAny(name, "./") {
		specifier = c.note(specifier, name, "a path does not end in :*")
	}
	// A colon follows the name of a field or a drive, and nothing tells how far a negation reaches into a list.
	if strings.ContainsAny(specifier, ":{") || specifier[0] == '!' {
		return []string{specifier}
	}
	var paths []string
	for _, part := range c.split(specifier, ",;|", func(part string) bool { return strings.ContainsAny(part, "./*") || !strings.Contains(part, " ") }) {
		for _, name := range c.split(part, " ", func(part string) bool { return strings.Contains(".*~", part[:1]) }) {
			paths = append(paths, c.slashes(name))
		}
	}
	return paths
}

// slashes corrects a path in the manner of Windows. Elsewhere a backslash stands only before a special character.
func (c *corrector) slashes(name string) string {
	for _, part := range strings.Split(name, `\`)[1:] {
		startsName := part != "" && unicode.IsLetter(rune(part[0])) || strings.HasPrefix(part, "**")
		if startsName && !strings.Contains(name, "/") {
			return c.note(name, strings.ReplaceAll(name, `\`, "/"), "a path is written with forward slashes")
		}
	}
	return name
}

func (c *corrector) hosts(specifier string) []string {
	list, isDomain := strings.CutPrefix(c.unquote(specifier), "domain:")
	if !isDomain {
		return []string{c.unquote(specifier)}
	}
	hosts := c.split(list, ", |", func(part string) bool { return strings.Contains(part, ".") })
	for i, host := range hosts {
		hosts[i] = "domain:" + strings.TrimPrefix(host, "domain:")
	}
	return hosts
}
