package recipe

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

const toxCommandKeys = "commands_pre commands commands_post"

// readTox takes Args for lists of environments and "label=" words, and after "--" for the positional arguments.
func (b *planBuilder) readTox() []goal {
	file := b.nearest("tox.ini tox.toml pyproject.toml setup.cfg")
	if file == "" {
		return nil
	}
	config := b.toxSections(file)
	own, passed := cutAt(b.Args, "--")
	if len(own) == 0 {
		own = slices.Concat(config["tox"]["envlist"], config["tox"]["env_list"], []string{"py"})
	}
	var names []string
	for _, list := range own {
		label, isLabel := strings.CutPrefix(list, "label=")
		if isLabel || list == "ALL" {
			list = strings.Join(config.labelled(label, isLabel), ",")
		}
		names = append(names, b.toxNames(list)...)
	}
	for _, name := range names {
		b.tasks = append(b.tasks, b.toxTask(config, file, name, len(passed) > 0))
	}
	return []goal{{name: "*", args: passed}}
}

// toxConfig holds the lines of each key in each section, by the names that tox.ini gives them.
type toxConfig map[string]map[string][]string

func (c toxConfig) add(section, key string, lines ...string) {
	if c[section] == nil {
		c[section] = map[string][]string{}
	}
	c[section][key] = append(c[section][key], lines...)
}

// labelled returns the environments that have a label, or all.
func (c toxConfig) labelled(label string, only bool) (names []string) {
	for section, keys := range c {
		name, isOwn := strings.CutPrefix(section, "testenv:")
		if isOwn && (!only || slices.Contains(strings.Fields(strings.ReplaceAll(strings.Join(keys["labels"], " "), ",", " ")), label)) {
			names = append(names, name)
		}
	}
	for _, line := range c["tox"]["labels"] {
		if name, list, _ := strings.Cut(line, "="); strings.TrimSpace(name) == label {
			names = append(names, list)
		}
	}
	slices.Sort(names)
	return names
}

func (b *planBuilder) toxSections(file string) toxConfig {
	config, text := toxConfig{}, b.text(file)
	if path.Ext(file) == ".toml" {
		top := b.parse(file)
		if path.Base(file) == "pyproject.toml" {
			top = top.at("tool", "tox")
		}
		config.addTable("tox", top)
		config.addTable("testenv", top.at("env_run_base"))
		for name, table := range top.at("env").entries() {
			config.addTable("testenv:"+name, table)
		}
		text = top.at("legacy_tox_ini").text()
	}
	var sections []string
	key := ""
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		value := strings.TrimSpace(line)
		switch {
		case value == "" || value[0] == '#' || value[0] == ';':
			continue
		case line[0] == '[':
			sections = b.toxNames(strings.Replace(strings.Trim(value, "[]"), "tox:tox", "tox", 1))
			continue
		case line[0] != ' ' && line[0] != '\t':
			key, value, _ = strings.Cut(value, "=")
		}
		for _, section := range sections {
			config.add(section, strings.TrimSpace(key), strings.TrimSpace(value))
		}
		b.spend(len(sections) * visitCost)
		if b.overrun {
			break
		}
	}
	return config
}

// addTable spells a table of TOML as lines, in which a command is a list of words.
func (c toxConfig) addTable(section string, table data) {
	for key, value := range table.entries() {
		c.add(section, key)
		for _, item := range value.items() {
			if item.isList() {
				words := item.texts()
				c.add(section, key, strings.ReplaceAll(quoteAll(words), "'{posargs}'", "{posargs}"))
			} else {
				c.add(section, key, item.text())
			}
		}
	}
}

// toxNames expands a list such as "py{311,312}-django, lint".
func (b *planBuilder) toxNames(list string) (names []string) {
	for start, open, i := 0, 0, 0; i <= len(list); i++ {
		switch {
		case i == len(list) || list[i] == ',' && open == 0:
			names, start = append(names, b.braces(strings.TrimSpace(list[start:i]))...), i+1
		case list[i] == '{':
			open++
		case list[i] == '}':
			open--
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func (b *planBuilder) braces(name string) (names []string) {
	before, rest, _ := strings.Cut(name, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed {
		return []string{name}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		if b.spend(visitCost * visitCost * len(name)) {
			names = append(names, b.braces(before+strings.TrimSpace(choice)+after)...)
		}
	}
	return names
}

func (b *planBuilder) toxTask(config toxConfig, file, name string, hasArguments bool) *task {
	condition := regexp.MustCompile(`^([\w.,!{} -]+):\s+`)
	substitution := regexp.MustCompile(`\{(posargs|env:\w+|[a-z_]+)(?::((?:[^{}]|\{[^{}]*\})*))?\}`)
	var lines func(section, key string) []string
	lines = func(section, key string) (found []string) {
		b.depth++
		defer func() { b.depth-- }()
		own, isSet := config[section][key]
		if !isSet {
			own = config["testenv"][key]
		}
		for _, line := range own {
			if match := condition.FindStringSubmatch(line); match != nil && !strings.Contains(strings.ReplaceAll(match[1], ", ", ","), " ") {
				line = line[len(match[0]):]
				if !b.hasFactors(name, match[1]) {
					continue
				}
			}
			if reference, isReference := strings.CutPrefix(line, "{["); !b.spend(visitCost+len(line)) || line == "" {
				continue
			} else if section, key, _ := strings.Cut(strings.TrimSuffix(reference, "}"), "]"); isReference && !strings.Contains(key, "}") {
				found = append(found, lines(section, key)...)
			} else {
				found = append(found, line)
			}
		}
		return found
	}
	var translate func(string) string
	translate = func(line string) string {
		return substitution.ReplaceAllStringFunc(line, func(whole string) string {
			switch match := substitution.FindStringSubmatch(whole); {
			case match[1] == "posargs" && hasArguments:
				return withArguments[1:]
			case match[1] == "posargs" || match[2] != "":
				return translate(match[2])
			case effect.InList("envpython env_python", match[1]):
				return "python"
			case effect.InList("toxinidir tox_root", match[1]):
				return path.Dir(file)
			default:
				return "${" + strings.TrimPrefix(match[1], "env:") + "}"
			}
		})
	}
	section := "testenv:" + name
	t := &task{names: []string{name}, file: file}
	t.dir = translate(cmp.Or(strings.Join(lines(section, "changedir"), ""), strings.Join(lines(section, "change_dir"), "")))
	for _, line := range append(lines(section, "setenv"), lines(section, "set_env")...) {
		if loaded, isFile := strings.CutPrefix(line, "file|"); isFile {
			t.loads = append(t.loads, translate(loaded))
		}
	}
	for key := range strings.FieldsSeq(toxCommandKeys) {
		for _, line := range lines(section, key) {
			t.add(translate(strings.TrimLeft(line, "-! ")))
		}
	}
	return t
}

// hasFactors reports whether an environment's name meets a condition such as "py311-!django, lint".
func (b *planBuilder) hasFactors(name, condition string) bool {
	factors := strings.Split(name, "-")
	return !effect.Known(name) || slices.ContainsFunc(b.toxNames(condition), func(all string) bool {
		return !slices.ContainsFunc(strings.Split(all, "-"), func(factor string) bool {
			factor, negated := strings.CutPrefix(factor, "!")
			return slices.Contains(factors, factor) == negated
		})
	})
}
