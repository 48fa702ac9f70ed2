package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// valuePrograms work out a value from their arguments or the clock.
var valuePrograms = []Spec{
	{Names: "echo printf test [ true false expr yes sleep factor numfmt cal ncal", Nature: effect.ReadOnly, Traits: Inert},
	{Names: "basename", Nature: effect.ReadOnly, Scan: scanText, Prints: BaseName, Refine: refinePathPart},
	{Names: "dirname", Nature: effect.ReadOnly, Scan: scanText, Prints: DirName, Refine: refinePathPart},
	{Names: "seq", Nature: effect.ReadOnly, Scan: scanText, Refine: refineSeq},
	{
		Names: "bc", Nature: effect.ReadOnly, Operands: []Role{Reads},
		Options: []Option{{Names: "-l|--mathlib -q|--quiet -s|--standard -w|--warn"}},
	},
	{
		Names: "date gdate", Nature: effect.ReadOnly, Traits: Abbreviates, Operands: []Role{Text}, Refine: refineDate,
		Options: []Option{
			{Names: "-u|--utc|--universal -j -n --debug"},
			{Names: "-R|--rfc-email|--rfc-2822 --resolution", Traits: Rewrites},
			{Names: "-I|--iso-8601", Value: Text, Traits: Attached},
			{Names: "-d|--date -v -z --rfc-3339", Value: Text},
			{Names: "-r|--reference", Value: Lists},
			{Names: "-f|--file", Value: ReadsOne, Traits: Rewrites},
			{Names: "-s|--set", Value: Text, Traits: Changes},
		},
	},
	{
		Names: "uuidgen", Nature: effect.ReadOnly, Prints: Token,
		Options: []Option{{Names: "-r|--random"}},
	},
}

// scanText is for a program that no argument makes do harm, but whose output is of interest.
func scanText(call *Call, args []effect.Word) {
	if len(args) > 0 && args[0].Text == "--" {
		args = args[1:]
	}
	call.addOperands(args, Text)
}

func refinePathPart(call *Call) {
	if call.Prints == BaseName && len(call.Operands) == 2 && effect.Known(effect.Join(call.OperandsFrom(0), "")) && !strings.HasPrefix(call.Operands[0].Text, "-") {
		return // the second is a suffix
	}
	refineOneOperand(call)
	if call.Prints != 0 && strings.HasPrefix(call.Operands[0].Text, "-") {
		call.Prints = 0
	}
}

// refineSeq knows the output if it cannot hold a negative number or a format.
func refineSeq(call *Call) {
	mayBeOdd := func(o Operand) bool { return !isNumber(o.Text) && o.Text != effect.SafeToken }
	if !slices.ContainsFunc(call.Operands, mayBeOdd) {
		call.Prints = Tokens
	}
}

func refineDate(call *Call) {
	if call.Has("-j") {
		// Only BSD has -j, which never sets the clock, and there -f takes a format.
		call.dropUses(ReadsOne)
	}
	for _, operand := range call.Operands {
		if !strings.HasPrefix(operand.Text, "+") && !call.Has("-j") {
			call.Nature = effect.Mutates
		}
	}
	if call.Nature != effect.ReadOnly || call.Traits.Has(Rewrites) {
		return
	}
	count := len(call.Operands)
	if count == 0 && call.Has("-I") || count > 0 && isTokenFormat(call.Operands[count-1].Text) {
		call.Prints = Token
	}
}

// isTokenFormat reports whether a date format gives digits with plain separators, such as +%Y-%m-%d.
func isTokenFormat(format string) bool {
	directives, found := strings.CutPrefix(format, "+%")
	if !found {
		return false
	}
	for part := range strings.SplitSeq(directives, "%") {
		part = strings.TrimLeft(part, digits)
		if !consistsOf(part, letters+digits+"-_:.") || !consistsOf(part[:1], "CdFGgHIjmMNRsSTuUVwWyY") {
			return false
		}
	}
	return true
}
