package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// lookup returns a variable's or special parameter's values. It returns none if the call unset it.
func (x *expander) lookup(name string) (values []effect.Word, isArray bool) {
	v, isSet := x.state.variable(name)
	switch {
	case matchesAny(echoingParameters, name):
		return effect.Literal(effect.Hole), false
	case name == "HOME" && v.mayBeInherited && len(v.values) == 1:
		return []effect.Word{{Text: v.values[0].Text, Hint: eitherHint(v.values[0], effect.Word{Text: x.Home})}}, false
	case isSet:
		return v.values, v.isArray
	}
	text := effect.Inherited
	switch position, err := strconv.Atoi(name); {
	case name == "@" || name == "*":
		return x.state.args, true
	case err == nil && position == 0 || name == "BASH_SOURCE":
		text = x.state.name
	case err == nil:
		return element(x.state.args, position-1), false
	case name == "HOME":
		text = x.Home
	case name == "PWD":
		text = x.state.dir
	case name == "OLDPWD":
		text = x.state.oldDir
	case name == "IFS":
		text = defaultSeparators
	case slices.Contains(numericParameters, name):
		text = effect.SafeToken
	case slices.Contains(publicParameters, name):
		text = nonEmptyHole
	case name == "REPLY" || name == "OPTARG" || x.state.options&forgotten != 0:
		text = effect.Hole
	}
	return effect.Literal(text), false
}

// element returns the value at an index, or none.
func element(values []effect.Word, index int) []effect.Word {
	if first := slices.IndexFunc(values, isMany); first >= 0 && (index >= first || index < 0) {
		if first == len(values)-1 && values[first].Tree != nil && index == first {
			return []effect.Word{{Text: values[first].Text, Tree: values[first].Tree}}
		}
		return []effect.Word{{Text: unknownLike(values[first].Text), Hint: hintOf(values[first])}}
	}
	if index < 0 {
		index += len(values)
	}
	if index < 0 || index >= len(values) {
		return nil
	}
	return values[index : index+1]
}

func (x *expander) scalar(name string) effect.Word {
	if values, _ := x.lookup(name); len(values) > 0 {
		return values[0]
	}
	return effect.Word{}
}

func (x *expander) parameter(b *fieldBuilder, p *syntax.ParamExp, where quoting) {
	if x.depth >= MaxNesting {
		x.tooDeep()
		return
	}
	x.depth++
	defer func() { x.depth-- }()

	if x.source.dialect == effect.Sh && (p.Index != nil || p.Slice != nil || p.Repl != nil || p.Excl) {
		x.mayAbort(x.state) // dash lacks these
	}
	values, separate := x.selected(p)
	if p.Exp != nil {
		x.checkOperand(p.Exp.Word, where)
	} else if p.Repl != nil {
		x.checkOperand(p.Repl.Orig, where)
		x.checkOperand(p.Repl.With, where)
	}
	if p.Exp != nil && x.alternative(b, p, values, separate, where) {
		return
	}
	// The operator's word is not expanded for a parameter that is unset.
	x.perhaps(func() { values = x.transformed(p, values) })
	if p.Param != nil && len(values) == 1 && values[0].Text == effect.SafeToken && slices.Contains(numericParameters, p.Param.Value) {
		b.many = b.many || p.Param.Value == "!" && where == unquoted // it is empty before the first job
		b.addQuoted(effect.SafeToken)
		return
	}
	if len(values) == 0 && !separate && where != unquoted {
		b.addQuoted("")
	}
	// Text beside a list joins the next element if the outermost ones turn out to be none.
	mayJoin := len(b.text) > 0
	for i, value := range values {
		if i > 0 && mayJoin {
			value = effect.Word{Text: effect.Hole + value.Text, Many: value.Many}
		}
		mayJoin = mayJoin && value.Many
		if i > 0 && (separate || where == unquoted) {
			b.end()
		} else if i > 0 {
			b.addQuoted(x.separators()[:min(1, len(x.separators()))])
		}
		value.Many = value.Many && (separate || where == unquoted)
		b.addExpansion(value, where, p.Split != 0)
	}
	if len(values) > 1 && values[len(values)-1].Many {
		b.listEnd = len(b.text)
	}
}

// selected returns the values that an expansion starts from, and whether they stay separate words in quotes.
func (x *expander) selected(p *syntax.ParamExp) (values []effect.Word, separate bool) {
	if p.Param == nil || p.Flags != nil || p.GlobSubst != 0 || p.RcExpand != 0 || p.IsSet || p.Width {
		x.unknown(effect.Commands, "a zsh expansion is not followed")
		if p.NestedParam != nil {
			x.join([]syntax.WordPart{p.NestedParam}, inQuotes)
		}
		return unknownWords, true
	}
	name := p.Param.Value
	values, isArray := x.lookup(name)
	subscript := ""
	if word, ok := p.Index.(*syntax.Word); ok {
		subscript = word.Lit()
	}
	switch {
	case p.Excl && (p.Names != 0 || subscript == "@" || subscript == "*"):
		if v, _ := x.state.variable(name); p.Names != 0 || v.attributes != 0 {
			return []effect.Word{{Text: effect.Hole + effect.Inherited, Many: true}}, true
		}
		return inheritedArgs, true // numbers, which arithmetic may trust
	case p.Excl:
		x.mayAbort(x.state)
		if p.Index != nil {
			values = x.subscripted(p, values, isArray)
		}
		return x.indirect(values), false
	case subscript == "@" && !isArray && len(values) == 1 && effect.Wild(values[0].Text):
		return []effect.Word{{Text: unknownLike(values[0].Text), Many: true}}, true // it may be an array after all
	case subscript == "@" && !isArray && len(values) == 0 && x.mayBeZsh():
		return unknownWords, true // zsh makes one empty word of it
	case name == "@" || subscript == "@":
		return values, true
	case name == "*" || subscript == "*":
		return values, false
	case p.Index != nil:
		return x.subscripted(p, values, isArray), false
	case isArray && !x.takesZshWay():
		return element(values, 0), false
	}
	return values, false
}

func (x *expander) indirect(names []effect.Word) []effect.Word {
	if len(names) == 1 && isName(names[0].Text) {
		values, _ := x.lookup(names[0].Text)
		return element(values, 0)
	}
	for _, name := range names {
		x.evaluateArithmetic(name.Text) // a subscript in the name is evaluated
	}
	return effect.Literal(effect.Hole + effect.Inherited)
}

func (x *expander) subscripted(p *syntax.ParamExp, values []effect.Word, isArray bool) []effect.Word {
	index, err := strconv.Atoi(x.arithmetic(p.Index))
	if len(values) == 1 && values[0].Text == effect.SafeToken {
		return values
	}
	x.noteZshDiffers()
	switch {
	case err != nil || !isArray && (x.isZsh() || effect.Wild(effect.Join(values, ""))):
		some := effect.Word{Text: unknownLike(effect.Join(values, ""))}
		if isArray && len(values) > 0 && x.spend(len(values)/4) {
			some.Hint = eitherHint(values[0], values[1:]...)
		}
		return []effect.Word{some}
	case x.isZsh() && index == 0:
		return nil
	case x.isZsh() && index > 0:
		index--
	}
	return element(values, index)
}

func isQuoted(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.SglQuoted, *syntax.DblQuoted:
		return true
	case *syntax.Lit:
		return strings.Contains(part.Value, `\`)
	}
	return false
}
