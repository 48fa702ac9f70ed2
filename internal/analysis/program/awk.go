package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

var awkPrograms = []Spec{
	{
		Names: "awk gawk mawk nawk", Nature: effect.ReadOnly, Traits: OptionsFirst | Abbreviates,
		Operands: []Role{Pattern, Reads}, Version: "-V -version", Refine: refineAwk,
		Options: []Option{
			{Names: "--characters-as-bytes --traditional --posix --re-interval --bignum --csv --sandbox"},
			{Names: "-F -v", Value: Text},
			// BSD awk skips an option that it lacks, and then takes the value for the program.
			{Names: "--field-separator", Value: Text, Traits: Acts},
			{Names: "--assign", Value: Text, Traits: Acts, Means: "--assign -v"},
			{Names: "-e|--source", Value: Text, Traits: GivesPattern | Acts},
			{Names: "-f|--file -E|--exec", Value: ReadsOne, Traits: GivesPattern | Acts},
			{Names: "-i|--include -l|--load -W", Value: Text, Traits: Acts},
			{Names: "-o|--pretty-print -p|--profile -d|--dump-variables", Value: Writes, Traits: Attached | Changes},
		},
	},
}

func refineAwk(call *Call) {
	given := len(call.Uses)
	call.Uses = slices.DeleteFunc(call.Uses, func(u Use) bool { return u.Role == Reads && isAwkAssignment(u.Word) })
	hasVariables := len(call.Uses) < given || call.Has("-v")
	inPlace := slices.ContainsFunc(call.values("-i"), func(w effect.Word) bool { return strings.Contains(w.Text, "inplace") })
	for i := range call.Uses {
		use := &call.Uses[i]
		if strings.HasPrefix(use.Word.Text, "/inet") {
			call.distrust("gawk takes " + effect.Display(use.Word.Text) + " for a network address")
		}
		if inPlace && use.Role == Reads {
			use.Role, call.Nature = Edits, effect.Mutates
		}
	}
	sources := call.values("-e")
	if len(call.Operands) > 0 && call.Operands[0].Role == Pattern {
		sources = append(sources, call.Operands[0].Word)
	}
	program := lang.Awk(effect.Join(sources, "\n"), hasVariables)
	call.Uses = append(call.Uses, exactUses(program)...)
	if program.Unproven != "" {
		call.distrust(program.Unproven)
	}
	if program.Incomplete {
		call.Unread = append(call.Unread, sources...)
	}
	// These load code, and -W can stand for any option.
	for _, value := range call.values("-i", "-l", "-W") {
		if !effect.InList("inplace interactive version posix", value.Text) {
			call.Unread = append(call.Unread, value)
		}
	}
}

func isAwkAssignment(word effect.Word) bool {
	name, _, found := strings.Cut(word.Text, "=")
	return found && !word.Many && consistsOf(name, letters+digits+"_") && !isNumber(name[:1])
}
