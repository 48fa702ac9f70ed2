package shell

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

func mergeAll(states []*state) *state {
	merged := states[0]
	for _, s := range states[1:] {
		merged = merge(merged, s)
	}
	return merged
}

// mergeByPlace merges the states that agree on the folder and the arguments, of which a merge would keep no hint.
func mergeByPlace(states []*state) []*state {
	var merged []*state
	for _, s := range states {
		i := slices.IndexFunc(merged, func(m *state) bool { return m.dir == s.dir && slices.Equal(m.args, s.args) })
		if i < 0 {
			merged = append(merged, s)
		} else {
			merged[i] = merge(merged[i], s)
		}
	}
	return merged
}

// merge returns a state that stands for both a and b.
func merge(a, b *state) *state {
	if a.equal(b) {
		return a
	}
	base := a.archive.common(b.archive)
	a, b = a.unarchived(base), b.unarchived(base)
	merged := &state{
		archive: base,
		dir:     mergeText(a.dir, b.dir), oldDir: mergeText(a.oldDir, b.oldDir), name: a.name,
		dirStack: a.dirStack, args: a.args, options: a.options | b.options,
		aliases: appendMissing(a.aliases, b.aliases), traps: appendMissing(a.traps, b.traps),
		functions: mergeFunctions(a.functions, b.functions),
	}
	if a.stopsOnError() != b.stopsOnError() {
		merged.options |= errExitUnsure
	}
	if !slices.Equal(a.dirStack, b.dirStack) {
		merged.dirStack = nil
	}
	if !slices.Equal(a.args, b.args) {
		merged.args = unknownWords
	}
	onlyInB := make(map[string]int, len(b.variables))
	for i, v := range b.variables {
		onlyInB[v.name] = i
	}
	merged.variables = make([]variable, 0, len(a.variables))
	for _, v := range a.variables {
		var other variable
		i, ok := onlyInB[v.name]
		delete(onlyInB, v.name)
		if ok {
			other = b.variables[i]
		} else {
			other, ok = base.variable(v.name)
		}
		merged.variables = append(merged.variables, mergeVariable(v, other, ok))
	}
	for _, v := range b.variables {
		if _, isNew := onlyInB[v.name]; isNew {
			other, ok := base.variable(v.name)
			merged.variables = append(merged.variables, mergeVariable(v, other, ok))
		}
	}
	return merged
}

// mergeVariable keeps the known values that it merges as a hint.
func mergeVariable(a, b variable, hasB bool) variable {
	if hasB && a.equal(b) {
		return a
	}
	merged := mergeValues(a, b, hasB)
	merged.mayBeInherited = merged.name == "HOME" && (!hasB || a.mayBeInherited || b.mayBeInherited)
	if values := slices.Concat(a.values, b.values); !merged.isArray && len(values) > 0 && len(merged.values) == 1 && !merged.values[0].Known() {
		value := merged.values[0]
		value.Hint = eitherHint(values[0], values[1:]...)
		merged.values = []effect.Word{value}
	}
	return merged
}

func mergeValues(a, b variable, hasB bool) variable {
	if !a.sameScope(b) {
		return mergeScopes(a, b)
	}
	exportedByOne := hasB && a.exported != b.exported
	a.exported, a.attributes = a.exported || b.exported, a.attributes|b.attributes
	switch {
	case exportedByOne: // a new shell may see the value or not
		a.isArray = a.isArray || b.isArray
		return a.unknown()
	case hasB && a.isArray == b.isArray && slices.Equal(a.values, b.values):
	case a.isArray || b.isArray:
		a.values, a.isArray = unknownWords, true
	case len(a.values) == 1 && len(b.values) == 1:
		a.values = effect.Literal(mergeText(a.values[0].Text, b.values[0].Text))
	case !hasB && len(a.values) == 1 && isNumber(a.values[0].Text):
		a.values = effect.Literal(effect.Inherited) // a counter that starts unset
	default:
		a.values = effect.Literal(effect.Hole)
	}
	return a
}

// mergeScopes takes a variable that may be local for local. What it hides is then unknown, since an assignment may reach it.
func mergeScopes(a, b variable) variable {
	if a.owner == nil || b.shadows != nil && b.shadows.owner == a.owner && b.owner != a.owner {
		a, b = b, a
	}
	hidden := b
	if a.owner == b.owner && a.shadows != nil {
		hidden = *a.shadows
	} else if a.owner == b.owner {
		hidden = *b.shadows
	}
	hidden.name = a.name
	hidden = hidden.unknown()
	a.isArray, a.exported, a.attributes, a.shadows = a.isArray || b.isArray, a.exported || b.exported, a.attributes|b.attributes, &hidden
	return a.unknown()
}

func mergeText(a, b string) string {
	switch {
	case a == b:
		return a
	case isNumber(a) && isNumber(b):
		return effect.SafeToken
	case a == effect.Inherited && isNumber(b) || b == effect.Inherited && isNumber(a):
		return effect.Inherited
	case strings.Contains(a+b, effect.Inherited):
		return effect.Hole + effect.Inherited
	case mayBeEmpty(a) || mayBeEmpty(b):
		return effect.Hole
	}
	return nonEmptyHole
}

func mergeFunctions(a, b []function) []function {
	if slices.Equal(a, b) {
		return a
	}
	sides := map[function]int{}
	for _, fn := range slices.Concat(a, b) {
		sides[fn]++
	}
	var merged []function
	added := map[function]bool{}
	for _, fn := range slices.Concat(a, b) {
		fn.uncertain = fn.uncertain || sides[fn] < 2
		if !added[fn] {
			added[fn], merged = true, append(merged, fn)
		}
	}
	return merged
}
