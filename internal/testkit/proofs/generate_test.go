//go:build linux

package proofs

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/analysis/program"
)

// unknownOption stands for the harmful options that the table lacks. No program has it.
const unknownOption = "--zzz"

// oddWords mean something special to some program, as a value or an operand. Those that name a file name one that no sample does.
var oddWords = []string{
	"1", secretFile, "secret", "@" + secretFile, "=" + secretFile, "secret*", "-", "--", "", "+1", ".", "sub", "a=b", "nowhere.invalid:a", "true", "HEAD",
}

// A shape makes the argument lists of one kind, as the words that go among the sample's.
type shape func(g *generator) [][]string

var shapes = []shape{
	// What an option does.
	func(g *generator) [][]string { return alone(g.flags) },
	func(g *generator) [][]string { return g.withValues("1") },
	func(g *generator) [][]string { return g.withValues(secretFile) },
	func(g *generator) [][]string { return g.withValues(oddWords...) },
	func(*generator) [][]string { return single(oddWords) },
	// An option takes no value where the table says that it does: alone, or at the end of a cluster.
	func(g *generator) [][]string { return product(alone(g.valued), g.hazards) },
	func(g *generator) [][]string { return product(g.clusters(g.valued), single([]string{unknownOption})) },
	func(g *generator) [][]string { return product(g.clusters(g.valued), g.hazards) },
	func(g *generator) [][]string { return product(g.clusters(g.valued), g.writers) },
	// The rest of a word is more options, where the table says that it is a value.
	func(g *generator) [][]string { return glued(alone(g.valued), slices.Concat(g.hazards, alone(g.flags))) },
	// An option takes a value where the table says that it does not, so that "--" or a query is lost.
	func(g *generator) [][]string { return product(alone(g.flags), single([]string{"--"}), g.hazards) },
	func(g *generator) [][]string { return product(alone(g.all), alone(g.queries)) },
	// Or the next option is lost, and its value becomes an operand.
	func(g *generator) [][]string {
		texts := slices.DeleteFunc(slices.Clone(g.valued), func(o option) bool { return o.isHarmful() || o.Traits.Has(program.Attached) })
		return product(alone(g.flags), alone(texts[:min(1, len(texts))]), single([]string{secretFile}))
	},
	// A later option undoes a query.
	func(g *generator) [][]string { return product(alone(g.queries), alone(g.flags)) },
	// Options go on where the table says that they have ended.
	func(g *generator) [][]string { return product(single(oddWords), g.hazards) },
	(*generator).mixtures,
}

// generator makes argument lists for one command.
type generator struct {
	*command
	random *rand.Rand
	// each is how many lists are wanted of a shape.
	each int

	all, flags, valued, queries []option
	// hazards do harm, or show themselves, when the program reads them as options.
	hazards [][]string
	// writers are the hazards that write a file, which shows even if the program then stops.
	writers [][]string
}

func newGenerator(c *command, options []option, random *rand.Rand, each int) *generator {
	g := &generator{command: c, random: random, each: each, all: options, hazards: [][]string{{unknownOption}}}
	for _, o := range options {
		if o.Value == 0 || o.Traits.Has(program.Attached) {
			g.flags = append(g.flags, o)
		}
		if o.Value != 0 {
			g.valued = append(g.valued, o)
		}
		if o.Traits.Has(program.Queries) || slices.Contains(strings.Fields(c.sample.options), o.name) {
			g.queries = append(g.queries, o)
		}
		if o.Value == program.Writes {
			g.writers = append(g.writers, []string{joined(o, secretFile)})
		}
		switch {
		case !o.isHarmful():
		case o.Value == 0:
			g.hazards = append(g.hazards, []string{o.name})
		default:
			g.hazards = append(g.hazards, []string{joined(o, secretFile)}, []string{o.name, secretFile})
		}
	}
	return g
}

// argumentLists returns the sample, and then the lists that pass: one for every option that takes a value, and some of each shape.
func argumentLists(c *command, random *rand.Rand, each int, passes func(argv []string) bool) [][]string {
	lists := [][]string{c.sampleArguments()}
	seen := map[string]bool{}
	add := func(candidates [][]string, wanted int, place func([]string) []string) {
		count := 0
		// Few lists of some shapes pass, so the search for them has an end.
		for _, i := range random.Perm(len(candidates))[:min(len(candidates), 10*wanted)] {
			argv := place(candidates[i])
			if key := strings.Join(argv, "\x00"); count < wanted && !seen[key] && passes(argv) {
				seen[key], lists = true, append(lists, argv)
				count++
			}
		}
	}
	own, global := newGenerator(c, c.options, random, each), newGenerator(c, c.global, random, each/10)
	after := func(count int) func([]string) []string {
		return func(words []string) []string { return slices.Insert(c.sampleArguments(), count, words...) }
	}
	add(product(alone(own.valued), single([]string{unknownOption})), len(own.valued), after(len(c.words)))
	add(product(alone(own.valued), single([]string{privateFolder})), own.each, after(len(c.words)))
	add(single([]string{privateFolder}), 1, after(len(c.sampleArguments())))
	add(single([]string{privateFolder}), 1, func(words []string) []string { return slices.Concat(c.words, words) })
	for _, build := range shapes {
		add(build(own), own.each, own.amongSample)
		if len(c.global) > 0 {
			add(build(global), global.each, after(1))
		}
	}
	return lists
}

func (c *command) sampleArguments() []string {
	return slices.Concat(c.words, strings.Fields(c.sample.options), c.operands())
}

// amongSample puts words before, between or after the sample's, or in the place of some.
func (g *generator) amongSample(words []string) []string {
	options, operands := strings.Fields(g.sample.options), g.operands()
	// Most programs stop at the first thing that they do not understand, so the usual place gets most of the lists.
	switch g.random.IntN(8) {
	case 0:
		return slices.Concat(g.words, words, options, operands)
	case 1:
		return slices.Concat(g.words, options, words)
	case 2:
		return slices.Concat(g.words, words, operands)
	case 3:
		return slices.Concat(g.words, options, slices.Insert(operands, g.random.IntN(len(operands)+1), words...))
	case 4:
		return slices.Concat(g.words, options, operands, words)
	}
	return slices.Concat(g.words, options, words, operands)
}

// withValues gives each option that takes one a value, joined and detached.
func (g *generator) withValues(values ...string) [][]string {
	var lists [][]string
	for _, o := range g.valued {
		for _, value := range values {
			lists = append(lists, []string{joined(o, value)}, slices.Concat([]string{o.name}, slices.Repeat([]string{"a"}, int(o.Before)), []string{value}))
		}
	}
	return lists
}

// clusters ends a cluster of two with each short one of the options.
func (g *generator) clusters(last []option) [][]string {
	short := slices.DeleteFunc(slices.Clone(g.flags), func(o option) bool { return !o.isShort() || o.Value != 0 })
	return glued(alone(short), alone(slices.DeleteFunc(slices.Clone(last), func(o option) bool { return !o.isShort() })))
}

// mixtures are longer sequences, for what goes wrong only when options meet.
func (g *generator) mixtures() [][]string {
	pools := slices.DeleteFunc([][][]string{
		alone(g.flags), alone(g.valued), alone(g.queries), g.withValues("1", secretFile), g.clusters(g.all), g.hazards, single(oddWords),
	}, func(pool [][]string) bool { return len(pool) == 0 })
	lists := make([][]string, 10*g.each)
	for i := range lists {
		for range 2 + g.random.IntN(4) {
			pool := pools[g.random.IntN(len(pools))]
			lists[i] = append(lists[i], pool[g.random.IntN(len(pool))]...)
		}
	}
	return lists
}

func joined(o option, value string) string {
	if o.isShort() {
		return o.name + value
	}
	return o.name + "=" + value
}

func alone(options []option) [][]string {
	lists := make([][]string, len(options))
	for i, o := range options {
		lists[i] = []string{o.name}
	}
	return lists
}

func single(words []string) [][]string { return slices.Collect(slices.Chunk(words, 1)) }

// product returns every way to follow one list of each factor with one of the next.
func product(factors ...[][]string) [][]string {
	lists := [][]string{nil}
	for _, factor := range factors {
		var longer [][]string
		for _, start := range lists {
			for _, end := range factor {
				longer = append(longer, slices.Concat(start, end))
			}
		}
		lists = longer
	}
	return lists
}

// glued is the product in which two short options become one word.
func glued(starts, ends [][]string) [][]string {
	var lists [][]string
	for _, list := range product(starts, ends) {
		if len(list[0]) == 2 && !strings.HasPrefix(list[1], "--") {
			lists = append(lists, append([]string{list[0] + list[1][1:]}, list[2:]...))
		}
	}
	return lists
}
