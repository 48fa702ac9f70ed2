package program

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/wicket/wicket/internal/base/effect"
)

// unlisted stands for every program that the table lacks.
var unlisted = Spec{Operands: []Role{Text}}

// systemFamilies lists the tables of the programs that come with an operating system.
var systemFamilies = []*[]Spec{
	&textPrograms, &filePrograms, &valuePrograms, &searchPrograms, &findPrograms, &fdPrograms, &sedPrograms,
	&awkPrograms, &jqPrograms, &comparePrograms, &viewerPrograms, &editorPrograms, &tarPrograms, &archivePrograms,
	&syncPrograms, &fetchPrograms, &messengers, &storePrograms, &statusPrograms, &processPrograms, &fileTools, &keyTools,
}

// developerFamilies lists the tables of launchers, interpreters and developer tools.
var developerFamilies = []*[]Spec{
	&wrappers, &launchers, &jobRunners, &debuggers, &terminals, &runners, &shells, &interpreters,
	&gitPrograms, &forges, &containerTools, &cloudTools,
	&nodeManagers, &packageManagers, &buildTools, &taskRunners, &formatters, &codemods, &agentClients, &plainTools,
}

// All yields the entries whose syntax is described.
func All() iter.Seq[*Spec] {
	return func(yield func(*Spec) bool) {
		for _, family := range slices.Concat(systemFamilies, developerFamilies) {
			for i := range *family {
				if !yield(&(*family)[i]) {
					return
				}
			}
		}
	}
}

// entry holds the specs that give one name its syntax and its facts. Most often they are the same.
type entry struct{ syntax, facts *Spec }

var index = sync.OnceValue(func() map[string]entry {
	const aboutAllNames = 1200
	byName := make(map[string]entry, aboutAllNames)
	add := func(syntax, facts *Spec) {
		for name := range strings.SplitSeq(facts.Names, " ") {
			byName[name] = entry{syntax, facts}
		}
	}
	for spec := range All() {
		add(spec, spec)
		for i := range spec.Variants {
			add(spec, &spec.Variants[i])
		}
	}
	for i := range factsOnly {
		add(&unlisted, &factsOnly[i])
	}
	return byName
})

// entryOf ignores the version suffix of an interpreter, as in python3.12.
func entryOf(name string) entry {
	if found, ok := index()[name]; ok {
		return found
	}
	if found, ok := index()[strings.TrimRight(name, digits+".")]; ok && found.syntax.Language != 0 {
		return found
	}
	return entry{&unlisted, &unlisted}
}

// Lookup returns the entry by which the arguments of an [effect.ProgramName] are read.
// A program whose syntax is not described gets one that promises nothing.
func Lookup(name string) *Spec { return entryOf(name).syntax }

// FactsOf returns the entry that holds the facts about an [effect.ProgramName], or an empty one.
func FactsOf(name string) *Spec { return entryOf(name).facts }

// IsOtherName reports whether calling a program by one [effect.ProgramName] is the act that a rule about another means:
// grm is GNU's rm on a BSD system, and pip3 is pip.
func IsOtherName(called, named string) bool {
	isGNU := len(called) == len(named)+1 && called[0] == 'g' && called[1:] == named
	if !isGNU && (!strings.HasPrefix(called, "pip") || !strings.HasPrefix(named, "pip")) {
		return false
	}
	return effect.InList(Lookup(called).Names, named)
}
