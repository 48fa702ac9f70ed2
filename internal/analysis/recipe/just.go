package recipe

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
)

const justfiles = "justfile Justfile JUSTFILE .justfile .Justfile"

// justModule is a justfile with all that it imports.
type justModule struct {
	*planBuilder
	// prefix begins the names of its recipes, as in "docs::".
	prefix, dir string
	// always is what just does before any recipe of the module.
	always    *task
	recipes   []*task
	byDefault *task
	variables []binding
	aliases   []binding
	imported  []string
}

// readJust takes Args for NAME=value words, and then recipes, each with as many arguments as it has parameters.
// "-d" and a folder before them say where the recipes run.
func (b *planBuilder) readJust() (goals []goal) {
	file, args := b.nearest(justfiles), b.Args
	if file == "" {
		return nil
	}
	dir := path.Dir(file)
	if len(args) > 1 && args[0] == "-d" {
		dir, args = disk.Join(b.Dir, args[1]), args[2:]
	}
	b.readJustModule(file, dir, "")
	for ; len(args) > 0 && strings.Contains(args[0], "="); args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		b.overrides = append(b.overrides, binding{name: name, text: value})
	}
	if len(args) == 0 {
		return []goal{{name: ""}}
	}
	for len(args) > 0 {
		name := args[0]
		for args = args[1:]; len(args) > 0 && len(b.named(name+"::"+args[0])) > 0; args = args[1:] {
			name += "::" + args[0]
		}
		taken := 0
		for _, recipe := range b.named(name) {
			taken = min(len(recipe.parameters), len(args))
			if recipe.takesRest {
				taken = len(args)
			}
		}
		goals, args = append(goals, goal{name: name, args: args[:taken]}), args[taken:]
	}
	return goals
}

func (b *planBuilder) readJustModule(file, dir, prefix string) {
	b.depth++
	defer func() { b.depth-- }()
	m := &justModule{planBuilder: b, prefix: prefix, dir: dir, always: &task{names: []string{prefix + " "}, file: file, dir: dir}}
	m.variables = []binding{{name: "just_executable", text: "just"}, {name: "justfile_directory", text: path.Dir(file)}, {name: "justfile", text: file}}
	m.readFile(file)
	for _, recipe := range m.recipes {
		for _, alias := range m.aliases {
			if b.spend(1) && prefix+alias.text == recipe.names[0] {
				recipe.names = append(recipe.names, prefix+alias.name)
			}
		}
		recipe.shared, recipe.dir = m.variables, disk.Join(m.dir, recipe.dir)
		recipe.needs = append(recipe.needs, goal{name: m.always.names[0]})
	}
	if m.byDefault != nil {
		m.byDefault.names = append(m.byDefault.names, strings.TrimSuffix(prefix, "::"))
	}
	b.tasks = append(append(b.tasks, m.always), m.recipes...)
}

func (m *justModule) readFile(file string) {
	if slices.Contains(m.imported, file) {
		return
	}
	m.imported = append(m.imported, file)
	lines := strings.Split(m.text(file), "\n")
	var attributes []string
	for at := 0; at < len(lines); {
		var item string
		item, at = justItem(lines, at)
		terms := splitTerms(item)
		switch isAssignment := len(terms) > 3 && slices.Contains(terms[1:3], ":") && terms[slices.Index(terms, ":")+1] == "="; {
		case len(terms) == 0:
		case terms[0] == "[":
			attributes = append(attributes, terms...)
		case isAssignment || !slices.Contains(terms, ":"):
			m.readStatement(file, terms)
			attributes = nil
		default:
			recipe := m.readHead(file, terms, attributes)
			at, attributes = recipe.readBody(lines, at, attributes), nil
		}
	}
}

// justItem joins the lines from one on, until its quotes and brackets are closed. It returns the line after them.
func justItem(lines []string, at int) (item string, next int) {
	var whole strings.Builder
	open, longQuote := 0, ""
	for next = at; next < len(lines); {
		line, continues := strings.CutSuffix(lines[next], `\`)
		next++
		for _, mark := range [...]string{`"""`, "'''", "```"} {
			if (longQuote == "" || longQuote == mark) && !strings.HasPrefix(line, "#") && strings.Contains(line, mark) {
				if strings.Count(line, mark)%2 == 1 {
					longQuote = strings.TrimPrefix(mark, longQuote)
				}
				line = strings.ReplaceAll(line, mark, mark[:1])
			}
		}
		if longQuote == "" {
			for _, term := range splitTerms(line) {
				switch term {
				case "(", "{", "[":
					open++
				case ")", "}", "]":
					open--
				}
			}
		}
		whole.WriteString(line + "\n")
		if open <= 0 && longQuote == "" && !continues {
			break
		}
	}
	return whole.String(), next
}

func (m *justModule) readStatement(file string, terms []string) {
	last := unquote(terms[len(terms)-1])
	switch isNamed := len(terms) > 1 && terms[1] != ":"; {
	case !isNamed && len(terms) < 4:
	case terms[0] == "import" && isNamed:
		m.readFile(disk.Join(path.Dir(file), last))
	case terms[0] == "mod" && isNamed:
		terms = slices.DeleteFunc(terms, func(term string) bool { return term == "?" })
		name := terms[min(1, len(terms)-1)]
		places := last + " " + last + ".just " + last + "/mod.just " + last + "/justfile " + last + "/Justfile " + last + "/.justfile"
		if module := m.first(path.Dir(file), places); module != "" && m.spend(visitCost) {
			m.readJustModule(module, path.Dir(module), m.prefix+name+"::")
		}
	case terms[0] == "alias" && isNamed && len(terms) > 4:
		m.aliases = append(m.aliases, binding{name: terms[1], text: strings.Join(terms[4:], "")})
	case terms[0] == "set" && isNamed:
		m.readSetting(terms[1], last)
	case slices.Contains(terms, "="):
		equals := slices.Index(terms, "=")
		m.variables = append(m.variables, binding{name: terms[max(equals-2, 0)], text: justValue(terms[equals+1:])})
		for _, term := range terms {
			if term[0] == '`' {
				m.always.add(strings.Trim(term, "`"))
			}
		}
	}
}

func (m *justModule) readSetting(name, value string) {
	switch name {
	case "working-directory":
		m.dir = disk.Join(m.dir, value)
	case "dotenv-load", "dotenv-required", "dotenv-override":
		if value != "false" && len(m.always.loads) == 0 {
			m.always.loads = []string{cmp.Or(m.first(m.dir, ".env ../.env ../../.env"), ".env")}
		}
	case "dotenv-filename", "dotenv-path":
		m.always.loads = []string{value}
	}
}

// readHead reads "name parameter=default +rest: dependency (dependency argument) && dependency".
func (m *justModule) readHead(file string, terms, attributes []string) *task {
	if terms[0] == "@" { // a colon follows, so a term is left
		terms = terms[1:]
	}
	recipe := &task{names: []string{m.prefix + terms[0]}, file: file}
	m.recipes = append(m.recipes, recipe)
	if slices.Contains(attributes, "default") || m.byDefault == nil && file == m.imported[0] {
		m.byDefault = recipe
	}
	if at := slices.Index(attributes, "working-directory"); at >= 0 && at+2 < len(attributes) {
		recipe.dir = unquote(attributes[at+2])
	} else if slices.Contains(attributes, "no-cd") {
		recipe.dir = m.Dir
	}
	for terms = terms[1:]; len(terms) > 0 && terms[0] != ":"; {
		switch term := terms[0]; {
		case term == "+" || term == "*" || term == "$":
			recipe.takesRest, terms = recipe.takesRest || term != "$", terms[1:]
		case term == "=" && len(recipe.parameters) > 0:
			var value []string
			value, terms = cutJustValue(terms[1:])
			recipe.parameters[len(recipe.parameters)-1].text = justValue(value)
		default:
			recipe.parameters, terms = append(recipe.parameters, binding{name: term}), terms[1:]
		}
	}
	for terms = terms[min(1, len(terms)):]; len(terms) > 0; {
		var name string
		var rest []string
		if terms[0] == "(" {
			rest, terms = cutJustValue(terms)
			name, rest = cutJustName(rest)
		} else {
			name, terms = cutJustName(terms)
		}
		need := goal{name: m.prefix + name}
		for len(rest) > 0 {
			var value []string
			value, rest = cutJustValue(rest)
			need.args = append(need.args, justValue(value))
		}
		recipe.needs = append(recipe.needs, need)
	}
	return recipe
}

// cutJustName cuts off a recipe's name with the modules before it.
func cutJustName(terms []string) (name string, rest []string) {
	end := min(1, len(terms))
	for end+2 < len(terms) && terms[end] == ":" {
		end += 3
	}
	return strings.Join(terms[:end], ""), terms[end:]
}

// cutJustValue cuts off one term, or what stands in a pair of parentheses.
func cutJustValue(terms []string) (value, rest []string) {
	if len(terms) == 0 || terms[0] != "(" {
		return terms[:min(1, len(terms))], terms[min(1, len(terms)):]
	}
	open := 0
	for i, term := range terms {
		switch term {
		case "(":
			open++
		case ")":
			open--
		}
		if open == 0 {
			return terms[1:i], terms[i+1:]
		}
	}
	return terms[1:], nil
}

func justValue(terms []string) string { return "{{ " + strings.Join(terms, " ") + " }}" }

func unquote(term string) string { return strings.Trim(term, `"'`) }

// readBody reads the indented lines from one on, and returns the line after them.
// Each is a command of its own, unless they are a script.
func (t *task) readBody(lines []string, start int, attributes []string) (next int) {
	var body []string
	indent := ""
	for next = start; next < len(lines); next++ {
		text := strings.TrimLeft(lines[next], " \t")
		if text != "" && text == lines[next] {
			break
		}
		if indent == "" && text != "" {
			indent = strings.TrimSuffix(lines[next], text)
		}
		body = append(body, strings.TrimPrefix(lines[next], indent))
	}
	whole := strings.TrimSpace(strings.Join(body, "\n"))
	if at := slices.Index(attributes, "script"); at >= 0 {
		interpreter, _ := cutJustValue(attributes[at+1:])
		words := slices.DeleteFunc(slices.Clone(interpreter), func(term string) bool { return term == unquote(term) })
		whole, start = "#!"+cmp.Or(strings.Join(words, " "), "sh")+"\n"+whole, start-1
	}
	if strings.HasPrefix(whole, "#!") {
		t.commands = []command{{text: script(whole), line: start + 1}}
		return next
	}
	for i := 0; i < len(body); i++ {
		first := i
		for strings.HasSuffix(body[i], `\`) && i+1 < len(body) {
			i++
		}
		t.commands = append(t.commands, command{text: strings.TrimLeft(strings.Join(body[first:i+1], "\n"), "@-?"), line: start + first + 1})
	}
	return next
}
