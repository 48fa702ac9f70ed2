package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// meaning is a deny or ask pattern read as the program would read it,
// so that the order and spelling of options no longer matter.
type meaning struct {
	program string
	// subcommand is the one that directly follows the program in the pattern, if any. No later star can stand for another.
	subcommand string
	flags      []program.Flag
	// operands begins with the subcommands.
	operands []program.Operand
	// script is the same for a pattern that names a package's script, without the word that runs it.
	script []program.Operand
	// open allows further options and operands; gaps allows them between the operands too.
	open, gaps bool
	// endsInGap is set when only options follow the last inner star, so that it also stands for further operands.
	endsInGap bool
	// minWords counts the pattern's words, since each inner star stands for at least one.
	minWords int
	// endsOptions is set when the pattern spells out "--", as in git checkout -- *.
	endsOptions bool
}

func compileMeaning(p *simplePattern) *meaning {
	m := &meaning{program: p.words[0], open: p.open, gaps: p.words[0] == star, minWords: len(p.words)}
	argv := effect.Literal(p.words[0])
	m.open = m.open || strings.HasSuffix(p.words[len(p.words)-1], star)
	beforeGap := argv
	for _, word := range p.words[1:] {
		if word == star {
			m.gaps, beforeGap = true, argv
			continue
		}
		if cluster := strings.TrimSuffix(word, star); len(cluster) > 1 && cluster[0] == '-' && cluster[1] != '-' {
			word = cluster
		}
		m.endsOptions = m.endsOptions || word == "--"
		argv = append(argv, effect.Word{Text: word})
	}
	call := program.Parse(argv)
	m.flags, m.operands, m.script = call.Flags, call.Positionals(), scriptSequence(call)
	m.endsInGap = m.gaps && len(program.Parse(beforeGap).Positionals()) == len(m.operands)
	if len(call.Path) > 0 && len(p.words) > 1 && p.words[1] == call.Path[0] {
		m.subcommand = call.Path[0]
	}
	return m
}

// scriptSequence begins at the name of the script that a call runs, so that "yarn x" equals
// "yarn run x" and "npm test" equals "npm run test". It is nil for any other call.
func scriptSequence(call *program.Call) []program.Operand {
	all := call.Positionals()
	if len(call.Path) == 1 && call.Path[0] == "run" {
		all = all[1:]
	}
	runsIt := func(use program.Use) bool { return use.Role == program.PackageScript && use.Word.Text == all[0].Text }
	// A command like publish has steps of its own beside the script of that name.
	if len(all) == 0 || !slices.ContainsFunc(call.Uses, runsIt) || call.Nature == effect.Mutates {
		return nil
	}
	return all
}

func (m *meaning) matches(run *Run, source *Source) Match {
	argv := run.Command.Argv
	match := m.matchesProgram(run, source)
	if match == No || run.computed && argv[0].Many {
		return match.And(Maybe)
	}
	mayGrow := slices.ContainsFunc(argv, func(w effect.Word) bool { return w.Many })
	if m.gaps && len(argv) < m.minWords && !mayGrow ||
		m.endsOptions && !slices.ContainsFunc(argv, func(w effect.Word) bool { return w.Text == "--" }) {
		return No
	}
	call := run.Call()
	if run.computed {
		call = program.Parse(append(effect.Literal(m.program), argv[1:]...))
	}
	operands := operandMatcher{meaning: m, dir: run.Command.Dir, source: source, flags: call.Flags}
	same := operands.match(m.operands, call.Positionals())
	if m.gaps && m.subcommand != "" && len(call.Path) > 0 && call.Path[0] != m.subcommand {
		same = No
	}
	if given := scriptSequence(call); m.script != nil && given != nil {
		same = same.Or(operands.match(m.script, given))
	}
	match = match.And(m.matchesFlags(call, argv)).And(same)
	if match == No && slices.ContainsFunc(call.Flags, func(f program.Flag) bool { return f.Global && f.Value.Many }) {
		return Maybe // the split value could hold the subcommand
	}
	return match
}

func (m *meaning) matchesProgram(run *Run, source *Source) Match {
	if !strings.Contains(m.program, "/") {
		return matchWord(m.program, run.program).Or(matchIf(run.isCalled(ruleName(m.program))))
	}
	command := run.Command
	called := command.Argv[0].Text
	if !strings.Contains(called, "/") {
		// PATH may well lead to the file that the rule names.
		return matchWord(path.Base(m.program), called).And(maybeIf(path.IsAbs(m.program)))
	}
	file := disk.Join(disk.Slash(source.Project), m.program)
	return matchWord(m.program, called).Or(matchWord(file, disk.Join(command.Dir, called))).Or(matchIf(file == command.File))
}

// mayHide reports whether a computed argument could be the wanted option.
// One like "$dir/name" can only if the slash may belong to an option's value.
func (m *meaning) mayHide(wanted program.Flag, call *program.Call, argv []effect.Word) bool {
	takesValue := func(o program.Option) bool { return o.Value != 0 && !o.Traits.Has(program.Attached) }
	slashFits := wanted.HasValue || m.program != star && (!call.Known() || slices.ContainsFunc(call.Spec.Options, takesValue))
	return call.MayHideOption && slices.ContainsFunc(argv[1:], func(w effect.Word) bool {
		return !w.Known() && (w.Many || slashFits || !strings.Contains(w.Text, "/"))
	})
}

func (m *meaning) matchesFlags(call *program.Call, argv []effect.Word) Match {
	match := Yes
	for _, wanted := range m.flags {
		found := maybeIf(m.mayHide(wanted, call, argv))
		for _, given := range call.Flags {
			found = found.Or(matchFlag(wanted, given))
		}
		match = match.And(found)
	}
	if m.open || m.gaps {
		return match
	}
	for _, given := range call.Flags {
		if !given.Global && !slices.ContainsFunc(m.flags, func(wanted program.Flag) bool { return matchFlag(wanted, given) != No }) {
			return No
		}
	}
	return match
}

func matchFlag(wanted, given program.Flag) Match {
	same := wanted.Names == given.Names
	for name := range strings.SplitSeq(given.Names, "|") {
		same = same || wanted.Is(name) || effect.MatchStars(wanted.Names, name, star)
	}
	if !same || !wanted.HasValue {
		return matchIf(same)
	}
	if !given.HasValue && given.Option == nil {
		return Maybe // the next word may be the value
	}
	return matchWord(wanted.Value.Text, given.Value.Text)
}

// matchWord compares a pattern that may hold stars with a word that may hold marks.
func matchWord(pattern, word string) Match {
	if effect.MatchStars(pattern, word, star) {
		return Yes
	}
	if effect.Known(word) {
		return No
	}
	word = effect.Fill(word, star)
	if !strings.Contains(pattern, star) {
		return maybeIf(effect.MatchStars(word, pattern, star))
	}
	// Two patterns with stars share a text if their literal ends agree.
	startA, _, _ := strings.Cut(pattern, star)
	startB, _, _ := strings.Cut(word, star)
	endA, endB := pattern[strings.LastIndex(pattern, star)+1:], word[strings.LastIndex(word, star)+1:]
	agree := (strings.HasPrefix(startA, startB) || strings.HasPrefix(startB, startA)) &&
		(strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
	return maybeIf(agree)
}

type operandMatcher struct {
	*meaning
	dir    string
	source *Source
	flags  []program.Flag
}

// match aligns the pattern's operands with the call's.
// best[i] is how well the operands seen so far can account for the first i of the pattern.
func (o operandMatcher) match(wanted, given []program.Operand) Match {
	wanted = slices.DeleteFunc(slices.Clone(wanted), o.isGivenAsValue)
	best := make([]Match, len(wanted)+1)
	best[0] = Yes
	for _, operand := range given {
		for i := len(wanted); i >= 0; i-- {
			stay := best[i].And(o.maySkip(operand, wanted[i:]))
			if i > 0 {
				stay = stay.Or(best[i-1].And(o.matchOperand(wanted[i-1], operand)))
			}
			best[i] = stay
		}
		for i := 1; operand.Many && i <= len(wanted); i++ {
			best[i] = best[i].Or(best[i-1].And(o.matchOperand(wanted[i-1], operand)))
		}
	}
	return best[len(wanted)]
}

// isGivenAsValue reports whether the pattern's "--name value" was given as "--name=value".
func (o operandMatcher) isGivenAsValue(wanted program.Operand) bool {
	return wanted.MayBeValue && slices.ContainsFunc(o.flags, func(f program.Flag) bool {
		return f.Option == nil && f.HasValue && matchWord(wanted.Text, f.Value.Text) == Yes
	})
}

// maySkip says whether an operand may go unmatched while the pattern still wants those in rest.
func (o operandMatcher) maySkip(operand program.Operand, rest []program.Operand) Match {
	switch {
	case len(rest) == 0 && (o.open || o.endsInGap), len(rest) > 0 && o.gaps:
		return Yes
	case len(rest) > 0 && o.open && (rest[0].MayBeValue || rest[0].Role.IsPath() && operand.Role == rest[0].Role):
		return Yes // files and options' values come in any order
	case operand.MayBeValue, operand.Many, operand.MayBeOption():
		return Maybe
	}
	return No
}

func (o operandMatcher) matchOperand(wanted, given program.Operand) Match {
	match := matchWord(wanted.Text, given.Text)
	isPath := wanted.Role.IsPath() || wanted.Role == program.Script || looksLikePath(wanted.Text, false)
	switch {
	case match == Yes || !isPath:
		return match
	case strings.Contains(wanted.Text, star):
		return matchIf(given.Text != "" && effect.MatchStars(wanted.Text, path.Clean(given.Text), star))
	case !given.Known():
		// A computed path is a maybe only if its known end points at the denied one.
		return match.And(matchIf(len(strings.Trim(effect.Fill(given.Text, ""), "/")) > 0))
	}
	file := disk.Join(o.dir, given.Text)
	return matchIf(file == disk.Join(disk.Slash(o.source.Project), wanted.Text) || file == disk.Join(o.dir, wanted.Text))
}
