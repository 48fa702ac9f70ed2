package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// assign sets a variable of the shell. Setting one that steers execution needs approval like a command.
func (f *frame) assign(s *state, name string, value effect.Word) *state {
	v, _ := s.variable(name)
	value.Many = false
	if v.isArray && len(v.values) > 0 {
		return f.assignArray(s, name, unknownWords)
	}
	v.values, v.isArray = []effect.Word{value}, false
	return f.store(s, v)
}

func (f *frame) assignArray(s *state, name string, values []effect.Word) *state {
	v, _ := s.variable(name)
	v.values, v.isArray = values, true
	return f.store(s, v)
}

func (f *frame) store(s *state, v variable) *state {
	if !f.spend(1 + s.weight() + len(v.values)/8) {
		return s
	}
	text := effect.Join(v.values, " ")
	v.mayBeInherited = false
	v.exported = v.exported || s.options&allExport != 0
	if steers(v.name) || v.exported && !isHarmless(v.name) {
		word := effect.Word{Text: v.name + "=" + text}
		f.emit(&effect.Effect{Kind: effect.Run, Command: &effect.Command{
			Env: []effect.Word{word}, Dir: s.dir, Spellings: [][]effect.Word{{word}},
			Unproven: "the variable " + v.name + " can change what later commands do",
		}})
		f.followVariable(s, v.name, text)
	}
	if matchesAny(definingVariables, v.name) {
		f.unknown(effect.Commands, "the variable "+v.name+" changes what later commands mean")
	}
	x := f.expander(s)
	if v.attributes&(evaluated|reference) != 0 || matchesAny(integerVariables, v.name) {
		x.evaluateArithmetic(text) // a reference may name an element
	}
	if v.attributes&reference != 0 {
		x.state = x.state.forgetting()
	}
	if old, _ := s.variable(v.name); old.attributes&readOnly != 0 {
		f.mayAbort(s)
		v = mergeVariable(old, v, true)
	}
	if v.attributes&^readOnly != 0 {
		v = v.unknown()
	}
	stored := x.state.with(v)
	switch v.name {
	case "GLOBIGNORE":
		stored.options |= dotGlob | nullGlob
	case "argv":
		stored.args = unknownWords // zsh's name for them
	}
	return stored
}

// followVariable looks at the code that a variable hands to later commands.
func (f *frame) followVariable(s *state, name, value string) {
	if value == "" || mayBeEmpty(value) {
		return
	}
	why := "the variable " + name + " holds a command"
	switch {
	case slices.Contains(commandVariables, name):
		f.doubting(why).shellCode(s, effect.Sh, value, nil)
	case name == "BASH_ENV":
		f.doubting(why).script(s.child(value, nil), effect.Bash, effect.Word{Text: value}, nil)
	case name == "PS4" && strings.ContainsAny(value, "$`"):
		f.doubting(why).shellCode(s, effect.Bash, `: "`+value+`"`, nil)
	}
}

// assignment follows one name=value of the shell itself.
func (x *expander) assignment(assign *syntax.Assign) {
	name := assign.Name.Value
	old, wasArray := x.lookup(name)
	if _, isSet := x.state.variable(name); !wasArray && assign.Array != nil && !isSet {
		old = inheritedArgs
	}
	switch {
	case assign.Index != nil:
		index, err := strconv.Atoi(x.arithmetic(assign.Index))
		value := x.assignedText(assign.Value)
		if x.takesZshWay() {
			index--
		}
		if index < 0 {
			x.mayAbort(x.state)
		}
		values := unknownWords
		if err == nil && wasArray && !assign.Append && 0 <= index && index <= len(old) && !slices.ContainsFunc(old, isMany) {
			values = slices.Concat(old[:index], []effect.Word{value}, old[min(index+1, len(old)):])
		}
		x.state = x.assignArray(x.state, name, values)
	case assign.Array != nil:
		values := x.arrayValues(assign.Array)
		if assign.Append {
			values = slices.Concat(old, values)
		}
		x.state = x.assignArray(x.state, name, values)
	default:
		value := x.assignedValue(assign)
		x.state = x.assign(x.state, name, value)
	}
}

func isMany(word effect.Word) bool { return word.Many }

func (x *expander) assignedValue(assign *syntax.Assign) effect.Word {
	value := x.assignedText(assign.Value)
	if assign.Append && x.isDash() {
		return x.scalar(assign.Name.Value) // it is no assignment there
	}
	if assign.Append {
		value = effect.Word{Text: x.scalar(assign.Name.Value).Text + value.Text}
		if !x.spend(len(value.Text) / bytesPerStep) {
			value.Text = effect.Hole
		}
	}
	return value
}

func (x *expander) arrayValues(array *syntax.ArrayExpr) []effect.Word {
	var values []effect.Word
	keyed := false
	for _, element := range array.Elems {
		if element.Index != nil {
			keyed = true
			x.arithmetic(element.Index)
		}
		if element.Value != nil {
			values = append(values, x.fields([]*syntax.Word{element.Value})...)
		}
	}
	if keyed {
		return unknownWords
	}
	return values
}

// exportedVariable reads a NAME=value word.
func exportedVariable(word effect.Word) variable {
	name, value, _ := strings.Cut(word.Text, "=")
	return variable{name: name, values: effect.Literal(value), exported: true}
}
