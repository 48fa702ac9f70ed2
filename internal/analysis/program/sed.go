package program

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/lang"
	"github.com/wicket/wicket/internal/base/effect"
)

var sedPrograms = []Spec{
	{
		Names: "sed gsed", Nature: effect.ReadOnly, Traits: Abbreviates | MayStopEarly, Operands: []Role{Pattern, Reads},
		Scan: scanSed, Refine: refineSed,
		// -l is left out: it takes a value on GNU only, which moves the script.
		Options: []Option{
			{Names: "-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered " +
				"-z|--null-data|--zero-terminated -a -b|--binary --debug --posix --sandbox --follow-symlinks"},
			{Names: "--line-length", Value: Text},
			{Names: "-e|--expression", Value: Text, Traits: GivesPattern},
			{Names: "-f|--file", Value: ReadsOne, Traits: GivesPattern | Acts},
			{Names: "-i|--in-place", Value: Text, Traits: Attached | InPlace},
			{Names: "-I", Value: Text, Traits: InPlace},
		},
	},
}

// scanSed settles the -i that GNU joins to its backup suffix and BSD does not.
// A suffix that is empty or begins with a dot is no use as a script, so it shows the BSD form.
func scanSed(call *Call, args []effect.Word) {
	at := slices.IndexFunc(args, func(w effect.Word) bool {
		cluster, isOption := strings.CutPrefix(w.Text, "-")
		return isOption && strings.TrimLeft(cluster, "nErsuzab") == "i"
	})
	call.scan(args)
	if at < 0 || at+1 == len(args) || !call.Has("-i") {
		return
	}
	suffix := args[at+1]
	if len(call.Operands) == 0 || call.Operands[0].Word != suffix || len(call.values("-i")) > 0 {
		return
	}
	isSuffix := suffix.Text == "" || suffix.Text[0] == '.' && !call.Traits.Has(GivesPattern)
	if !isSuffix {
		call.addBSDReading(suffix.Text, call.Operands[1:])
		return
	}
	call.Operands = call.Operands[1:]
	for i := range call.Flags {
		call.Flags[i].operandsBefore--
	}
	flag := &call.Flags[slices.IndexFunc(call.Flags, func(f Flag) bool { return f.Is("-i") })]
	flag.Value, flag.HasValue = suffix, true
	if suffix.Text == "" && call.Has("-n") && len(call.Operands) > 0 && !call.Traits.Has(GivesPattern) {
		call.addUse(Use{Role: Edits, Word: call.Operands[0].Word, Doubt: "GNU sed takes this for a file, and empties it"})
	}
}

// addBSDReading adds the writes of a call in the GNU form that is given to BSD sed.
func (c *Call) addBSDReading(suffix string, operands []Operand) {
	const doubt = "BSD sed takes the word after -i for a backup suffix"
	if len(operands) > 0 && !c.Traits.Has(GivesPattern) {
		for _, use := range exactUses(lang.Sed(operands[0].Text)) {
			if use.Role == Writes && operands[0].Known() {
				c.addUse(Use{Role: Writes, Word: use.Word, Doubt: doubt})
			}
		}
		operands = operands[1:]
	}
	if !consistsOf(suffix, letters+digits+"._") {
		return
	}
	for _, file := range operands {
		c.addUse(Use{Role: Writes, Word: effect.Word{Text: file.Text + suffix}, Doubt: doubt})
	}
}

func refineSed(call *Call) {
	if call.Traits.Has(InPlace) && call.Unproven == "" {
		call.Nature = effect.EditsFiles
	}
	for _, suffix := range call.values("-i", "-I") {
		call.addBackups(suffix.Text)
	}
	sources := call.values("-e")
	if len(call.Operands) > 0 && call.Operands[0].Role == Pattern {
		sources = []effect.Word{call.Operands[0].Word}
	}
	for _, source := range sources {
		// A computed part of a command is taken for an address or a text, but a whole script is as unread as one in a file.
		if effect.Wild(source.Text) && strings.TrimSpace(effect.Fill(source.Text, "")) == "" {
			call.Unread = append(call.Unread, source)
		}
	}
	text := effect.Join(sources, "\n")
	script := lang.Sed(text)
	for _, use := range exactUses(script) {
		call.addUse(use)
		if use.Role == Writes {
			call.Nature = effect.Mutates
		}
	}
	switch {
	case !effect.Known(text):
		call.distrust("the script is computed")
	case script.Unproven != "":
		call.distrust(script.Unproven)
	}
	if call.Nature == effect.Opaque && call.Traits.Has(InPlace) {
		call.Nature = effect.Mutates
	}
}

func (c *Call) addBackups(suffix string) {
	if suffix == "" {
		return
	}
	if strings.ContainsAny(suffix, "*/") {
		c.distrust("the backup suffix names another place")
	}
	for _, operand := range c.Operands {
		if operand.Role != Edits {
			continue
		}
		name := operand.Text + suffix
		if strings.Contains(suffix, "*") {
			name = strings.ReplaceAll(suffix, "*", path.Base(operand.Text))
		}
		c.addUse(Use{Role: Writes, Word: effect.Word{Text: name}})
	}
}
