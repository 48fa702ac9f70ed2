package rule

import (
	"path"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// Run is a Run effect prepared for matching against many rules.
type Run struct {
	*effect.Effect
	program  string // the program's base name
	name     string // that name as the tables know it
	computed bool   // whether that name has unknown parts
	target   string // the base name of the program's file, which differs if it is called through a link
	call     *program.Call
}

// NewRun prepares a Run effect.
func NewRun(e *effect.Effect) *Run {
	run := &Run{Effect: e}
	if argv := e.Command.Argv; len(argv) > 0 {
		run.program = path.Base(argv[0].Text)
		run.name = effect.ProgramName(run.program)
		run.computed = !effect.Known(run.program)
		_, run.target = path.Split(e.Command.File)
	}
	return run
}

// Call returns the arguments as the table of programs reads them. The command must not be a lone assignment.
func (run *Run) Call() *program.Call {
	if run.call == nil {
		run.call = program.Parse(run.Command.Argv)
	}
	return run.call
}

// ruleName is the name of a rule's program as the tables know it. A rule that gives a version is only about that version.
func ruleName(spelled string) string {
	if spelled == "" || strings.Contains(spelled, "@") {
		return spelled
	}
	return effect.ProgramName(spelled)
}

// isCalled reports whether the program goes by a [ruleName], as git.exe does by git.
func (run *Run) isCalled(name string) bool {
	return run.name == name || program.IsOtherName(run.name, name)
}

// MayName is a quick test of whether the rule can be about the command. Only such a rule is ever compiled.
func (r *Rule) MayName(run *Run) bool {
	if r.program == "" {
		return r.IsCommand()
	}
	if run.computed {
		return r.List != Ask || !program.FactsOf(r.program).IsSpelledOut
	}
	return r.program == run.program || r.program == run.target || run.isCalled(r.name) ||
		r.List != Allow && run.program != "" && strings.Contains(r.Specifier[len(r.program):], run.program) // behind a launcher
}

// NamesAct reports whether a Bash rule says more than which program it is about.
func (r *Rule) NamesAct() bool {
	parts := r.commandPattern().parts
	return len(parts) > 0 && len(parts[len(parts)-1].words) > 1
}

// IsOnlyAboutCommands reports whether the rule names a program, and cannot also be read as one about a field of the tool's input.
func (r *Rule) IsOnlyAboutCommands() bool {
	return r.program != "" && !strings.Contains(r.Specifier, ":")
}

// Allows returns the commands that an allow rule approves, if run is the last of them.
// They are several for a rule that spells out a list or pipeline.
func (r *Rule) Allows(run *Run) []*effect.Effect {
	if !r.MayName(run) || len(run.Command.Spellings) == 0 {
		return nil
	}
	pattern := r.commandPattern()
	if len(pattern.parts) == 0 {
		if pattern.matchesText(run.Origin.Text) {
			return []*effect.Effect{run.Effect}
		}
		return nil
	}
	var allowed []*effect.Effect
	current := run.Effect
	for i := len(pattern.parts) - 1; i >= 0; i-- {
		part := &pattern.parts[i]
		moves := slices.ContainsFunc(pattern.parts[:i], func(p simplePattern) bool { return p.words[0] == "cd" || p.words[0] == "pushd" })
		if current == nil || !part.allows(current.Command, r.Source, moves) || !r.IsExact() && !part.names(current.Command.Unread) {
			return nil
		}
		allowed = append(allowed, current)
		current = onlyPrevious(current, part.operator)
	}
	return allowed
}

// onlyPrevious returns the command before e, if it is just one and the operator joins them.
func onlyPrevious(e *effect.Effect, operator string) (previous *effect.Effect) {
	for _, link := range e.Command.Previous {
		if link.From.Parent != e.Parent {
			continue
		}
		if previous != nil || link.Operator != operator {
			return nil
		}
		previous = link.From
	}
	return previous
}

// GrantsAnyCode reports whether an allow rule lets the agent choose the code that runs, as Bash(python *) does.
func (r *Rule) GrantsAnyCode() bool {
	return r.leavesOpen(program.Command, program.ShellWords, program.ShellCode, program.Code, program.Script)
}

// GrantsAnyScript is like GrantsAnyCode, but also counts a free choice among a package's scripts,
// and one among subcommands of which some run what they are given, as in Bash(npm *).
func (r *Rule) GrantsAnyScript() bool {
	return r.GrantsAnyCode() || r.leavesOpen(program.PackageScript) || r.leavesRunnerOpen()
}

func (r *Rule) leavesRunnerOpen() bool {
	return r.IsCommand() && slices.ContainsFunc(r.commandPattern().parts, func(part simplePattern) bool {
		words := slices.Clone(part.words)
		name, isWild := strings.CutSuffix(words[len(words)-1], star)
		words[len(words)-1] = name
		if !part.open && !isWild {
			return false
		}
		call := program.Parse(effect.Literal(words...))
		return len(call.Operands) == 0 && !call.Traits.Has(program.Elsewhere) && slices.ContainsFunc(call.Spec.Sub, func(sub program.Spec) bool {
			return !sub.Traits.Has(program.Elsewhere) && slices.ContainsFunc(sub.Operands, func(role program.Role) bool {
				return role == program.Command || role == program.PackageScript
			})
		})
	})
}

// leavesOpen reports whether a wildcard of the rule can stand for a value of one of the roles.
func (r *Rule) leavesOpen(roles ...program.Role) bool {
	if !r.IsCommand() {
		return r.Tool == "Bash"
	}
	return slices.ContainsFunc(r.commandPattern().parts, func(part simplePattern) bool {
		words := slices.Clone(part.words)
		if name, wild := strings.CutSuffix(words[0], star); wild && len(words) == 1 {
			words, part.open = []string{name}, true
		}
		if part.open {
			words = append(words, star)
		}
		if words[0] == "" || words[0] == star || slices.Contains([]string{"eval", "source", "."}, words[0]) && slices.Index(words, star) == 1 {
			return true
		}
		call := program.Parse(effect.Literal(words...))
		return !call.Traits.Has(program.Elsewhere) && call.Program.Names != "" && slices.ContainsFunc(call.Uses, func(use program.Use) bool {
			return slices.Contains(roles, use.Role) && strings.TrimSpace(use.Word.Text) == star
		})
	})
}

// IsExact reports whether a Bash rule has no wildcard.
func (r *Rule) IsExact() bool {
	pattern := r.commandPattern()
	return !pattern.open && !strings.Contains(pattern.text, star)
}

func (p *commandPattern) matchesText(text string) bool {
	text = singleBlanks(text)
	return effect.MatchStars(p.text, text, star) && p.endsByItself() || p.open && effect.MatchStars(p.text+" "+star, text, star)
}

// endsByItself reports whether the final " *" of an open pattern may match nothing.
// In the client it may only when it is the sole wildcard.
func (p *commandPattern) endsByItself() bool { return !p.open || !strings.Contains(p.text, star) }

// names reports whether each of the words is spelled out in the pattern, and not left to a bare star.
func (p *simplePattern) names(words []effect.Word) bool {
	return !slices.ContainsFunc(words, func(word effect.Word) bool {
		return !word.Known() || !slices.ContainsFunc(p.words[1:], func(own string) bool { return own != star && effect.MatchStars(own, word.Text, star) })
	})
}

// allows takes the pattern's relative paths from the project, unless the rule itself moves to a folder first.
func (p *simplePattern) allows(command *effect.Command, source *Source, moves bool) bool {
	words, pattern := p.allWords, p.joined
	return slices.ContainsFunc(command.Spellings, func(spelling []effect.Word) bool {
		var texts []string
		for i, word := range spelling {
			texts = append(texts, word.Text)
			switch {
			case i >= len(words):
			case samePath(words[i], source, word.Text, command.Dir, i == len(p.env)):
				texts[i] = words[i]
			case !moves && slices.Contains(command.PathsFromOtherDir, word.Text) && namesFile(words[i], i == len(p.env)):
				if !effect.MatchStars(disk.Join(disk.Slash(source.Project), words[i]), disk.Join(command.Dir, word.Text), star) {
					return false
				}
				texts[i] = words[i]
			}
		}
		// A wildcard for the program must not swallow an assignment that adds power.
		if len(p.env) == 0 && len(command.Env) > 0 && !strings.Contains(words[0], "=") && strings.Contains(texts[0], "=") {
			return false
		}
		text := strings.Join(texts, separator)
		if p.open && effect.MatchStars(p.joinedOpen, text, star) {
			return true
		}
		return effect.MatchStars(pattern, text, star) && (!p.open || !strings.Contains(pattern, star))
	})
}

// namesFile reports whether a rule's word for a program or a script says where that lies.
func namesFile(word string, isProgram bool) bool {
	return !strings.HasPrefix(word, star) && (strings.Contains(word, "/") || !isProgram)
}

// samePath reports whether a rule's word and a command's word are two spellings of one path.
func samePath(ruleWord string, source *Source, word, dir string, isProgram bool) bool {
	return looksLikePath(ruleWord, isProgram) && looksLikePath(word, isProgram) &&
		disk.Join(disk.Slash(source.Project), ruleWord) == disk.Join(dir, word)
}

// looksLikePath leaves out words like user/repo, which a package manager reads otherwise than ./user/repo.
func looksLikePath(word string, isProgram bool) bool {
	if !strings.Contains(word, "/") || strings.Contains(word, star) || strings.Contains(word, ":") {
		return false
	}
	return isProgram || word[0] == '/' || word[0] == '.' || path.Ext(word) != ""
}

// Restricts reports whether a deny or ask rule applies to a command, under any spelling.
func (r *Rule) Restricts(run *Run) Match {
	if !r.MayName(run) {
		return No
	}
	pattern := r.commandPattern()
	if pattern.matchesText(run.Origin.Text) && len(pattern.parts) < 2 {
		return Yes
	}
	if len(pattern.parts) == 0 {
		return No
	}
	return restrictsChain(pattern.parts, run, r.Source)
}

// RestrictsText reports whether a rule that holds other syntax than plain commands matches a whole call.
func (r *Rule) RestrictsText(command string) bool {
	return r.program == "" && r.IsCommand() && len(r.commandPattern().parts) == 0 && r.commandPattern().matchesText(command)
}

func restrictsChain(parts []simplePattern, run *Run, source *Source) Match {
	last := &parts[len(parts)-1]
	match := last.restricts(run, source)
	if match == No || len(parts) == 1 {
		return match
	}
	earlier := No
	seen := map[*effect.Effect]bool{}
	for links := slices.Clone(run.Command.Previous); len(links) > 0 && earlier != Yes; links = links[1:] {
		link := links[0]
		// Data flows through every stage of a pipeline, and && is as good as ; for a command that succeeds.
		if seen[link.From] || (link.Operator == "|") != (last.operator == "|") {
			continue
		}
		seen[link.From] = true
		earlier = earlier.Or(restrictsChain(parts[:len(parts)-1], NewRun(link.From), source))
		if link.Operator == "|" {
			links = append(links, link.From.Command.Previous...)
		}
	}
	return match.And(earlier)
}

func (p *simplePattern) restricts(run *Run, source *Source) Match {
	command := run.Command
	if len(command.Argv) == 0 {
		return No
	}
	for _, assignment := range p.env {
		if !slices.ContainsFunc(command.Env, func(w effect.Word) bool { return effect.MatchStars(assignment, w.Text, star) }) {
			return No
		}
	}
	// A blank in the pattern may also be one inside an argument, as in *DROP TABLE*.
	pattern, text := strings.Join(p.words, " "), effect.Join(command.Argv, " ")
	if !strings.Contains(p.words[0], "/") {
		text = run.program + text[len(command.Argv[0].Text):]
	}
	if effect.MatchStars(pattern, text, star) || p.open && effect.MatchStars(pattern+" "+star, text, star) {
		return Yes
	}
	match := p.meaning.matches(run, source)
	if inner := p.launched; match != Yes && inner != nil && !run.computed {
		// A rule about the program alone may be one about how to start it.
		match = match.Or(inner.restricts(run, source).And(Maybe.Or(matchIf(len(inner.words) > 1))))
	}
	return match
}

// StandsIn reports whether a Bash rule's literal words all occur in a script.
// For a rule of several words, one after the first that is among known also counts.
func (r *Rule) StandsIn(script string, known []effect.Word) bool {
	parts := r.commandPattern().parts
	script, all := strings.ToLower(script), len(parts) > 0
	for _, part := range parts {
		for part.launched != nil {
			part = *part.launched
		}
		for i, word := range part.words {
			if i > 0 && word[0:min(1, len(word))] != "-" && slices.ContainsFunc(known, func(w effect.Word) bool { return w.Text == word }) {
				return true
			}
			all = all && hasWord(script, strings.ToLower(strings.Trim(word, star)))
		}
	}
	return all
}

// hasWord reports whether word occurs in a line that is no comment, and not as part of a longer name.
func hasWord(script, word string) bool {
	endsName := func(b byte) bool { return b != '_' && (b < 'a' || b > 'z') && (b < '0' || b > '9') }
	for line := range strings.Lines(script) {
		if line := strings.TrimSpace(line); !strings.HasPrefix(line, "#") && effect.IndexWord(line, word, endsName) >= 0 {
			return true
		}
	}
	return word == ""
}
