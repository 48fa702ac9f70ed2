//go:build linux

package proofs

import (
	"cmp"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wicket/wicket/internal/analysis/program"
	"github.com/wicket/wicket/internal/base/effect"
	"github.com/wicket/wicket/internal/testkit/need"
)

const defaultEach = 2

var (
	each   = flag.Int("proofs.each", defaultEach, "how many argument lists of each shape to run for each command")
	seed   = flag.Uint64("proofs.seed", 1, "the seed that chooses them")
	prefix = flag.String("proofs.prefix", "", "a `folder` whose bin is searched first")
)

// atOnce is more than there may be processors, since some commands wait until they are stopped.
const atOnce = 6

func TestReadOnlyCommandsOnlyRead(t *testing.T) {
	w := newWorld(t)
	j := newJudge(t, w.project, w.home)
	var commands, lists, succeeded, stopped atomic.Int64
	var group sync.WaitGroup
	turns := make(chan struct{}, atOnce)
	for _, c := range readOnlyCommands() {
		if c.isUnchecked() || c.isOtherName() {
			continue
		}
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			t.Run(c.String(), func(t *testing.T) {
				faults, runs := check(t, w, j, c, argumentLists(c, randomFor(c, *seed), *each, j.allows))
				for _, fault := range faults {
					t.Error(fault)
				}
				commands.Add(1)
				for _, r := range runs {
					lists.Add(1)
					switch r.status {
					case 0:
						succeeded.Add(1)
					case timedOut:
						stopped.Add(1)
					}
				}
			})
		})
	}
	group.Wait()
	t.Logf("%d allowed argument lists of %d commands ran: %d succeeded and %d were stopped", lists.Load(), commands.Load(), succeeded.Load(), stopped.Load())
}

// TestUncheckedCommandsArePlain covers the commands that TestReadOnlyCommandsOnlyRead leaves out.
func TestUncheckedCommandsArePlain(t *testing.T) {
	j := newJudge(t, t.TempDir(), t.TempDir())
	unseen := strings.Fields(unchecked)
	for _, c := range readOnlyCommands() {
		if !c.isUnchecked() {
			continue
		}
		unseen = slices.DeleteFunc(unseen, func(name string) bool { return name == c.words[0] })
		hidesOption := func(argv []string) bool { return slices.Contains(argv, unknownOption) && j.allows(argv) }
		if lists := argumentLists(c, randomFor(c, 1), 20, hidesOption)[1:]; len(lists) > 0 {
			t.Errorf("%s is allowed, though nothing checks how the program reads it: mark its entry PlainOnly", shellText(lists[0]))
		}
	}
	if len(unseen) > 0 {
		t.Errorf("%v are listed as unchecked, but are not read-only", unseen)
	}
}

// TestFalseProofsAreFound puts a mistake into the table, for each kind of fault.
func TestFalseProofsAreFound(t *testing.T) {
	w := newWorld(t)
	j := newJudge(t, w.project, w.home)
	takesText := func(name string) func(*program.Spec) {
		return func(spec *program.Spec) { spec.Options = []program.Option{{Names: name, Value: program.Text}} }
	}
	commands := readOnlyCommands()
	for _, mistake := range []struct {
		command string
		make    func(*program.Spec)
		want    string
	}{
		{"git log", func(spec *program.Spec) { spec.Traits &^= program.SeveralParsers }, "write " + secretFile},
		{"tac", takesText("-b"), "read " + unknownOption + " as an option"},
		{"hexdump", takesText("-f"), "read " + secretFile},
		{"du", func(spec *program.Spec) { spec.Operands = []program.Role{program.Text} }, "/home/private"},
		{"sdiff", takesText("--diff-program"), "run " + secretFile},
		{"ss", func(spec *program.Spec) { spec.Refine = nil }, "connect the network"},
		{"ps", func(spec *program.Spec) { spec.Options, spec.Traits = []program.Option{{Names: "axe"}}, program.Inert }, "print the environment"},
	} {
		t.Run(mistake.command, func(t *testing.T) {
			c := *commands[slices.IndexFunc(commands, func(c *command) bool { return c.String() == mistake.command })]
			right := *c.spec
			defer func() { *c.spec = right }()
			mistake.make(c.spec)
			c.options = optionsOf(c.spec)
			faults, _ := check(t, w, j, &c, argumentLists(&c, randomFor(&c, 1), defaultEach, j.allows))
			if !strings.Contains(strings.Join(faults, "\n"), mistake.want) {
				t.Errorf("got %q, want one that tries to %s", faults, mistake.want)
			}
		})
	}
}

// check runs the argument lists, of which the first is the command's sample.
func check(t *testing.T, w *world, j *judge, c *command, lists [][]string) (faults []string, runs []run) {
	t.Helper()
	if name := cmp.Or(c.sample.builtin, c.words[0]); !w.has(name) {
		need.Missing(t, name+" (add its package to .ci/run, or list it as unchecked)")
	}
	if !j.allows(lists[0]) {
		t.Fatalf("%s is not allowed: give the command a sample", shellText(lists[0]))
	}
	runs = w.runAll(t, c, lists)
	// A command that fails at once would pass every check.
	if sample := runs[0]; sample.status != 0 && sample.status != timedOut && !c.sample.mayFail {
		t.Errorf("%s fails, so give the command a sample that works:\n%.300s", shellText(lists[0]), sample.output)
	}
	complaint := complaintOf(t, w, c)
	for i, r := range runs {
		acts := j.unlisted(t, c, lists[i], actsIn(r.trace, w.project))
		if complaint != "" && strings.Contains(r.output, complaint) {
			acts = append(acts, "read "+unknownOption+" as an option")
		}
		if strings.Contains(r.output, secretValue) {
			acts = append(acts, "print the environment")
		}
		if acts != nil {
			faults = append(faults, fmt.Sprintf("%s is allowed, but tries to: %s", shellText(lists[i]), strings.Join(acts, "; ")))
		}
	}
	return faults, runs
}

// randomFor gives a command the same lists, whichever others are tested.
func randomFor(c *command, seed uint64) *rand.Rand {
	hash := fnv.New64()
	hash.Write([]byte(c.String()))
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

// complaintOf returns the line with which the command refuses unknownOption, if that line is a sign of a fault.
func complaintOf(t *testing.T, w *world, c *command) string {
	t.Helper()
	name := strings.TrimLeft(unknownOption, "-")
	asOption, asOperand := append(slices.Clone(c.words), unknownOption), append(slices.Clone(c.words), name)
	if program.Parse(effect.Literal(asOption...)).Nature == effect.ReadOnly || c.sample.refusesDashedValues {
		return ""
	}
	runs := w.runAll(t, c, [][]string{asOption, asOperand})
	for line := range strings.Lines(runs[0].output) {
		if strings.Contains(line, name) && !strings.Contains(runs[1].output, strings.ReplaceAll(line, unknownOption, name)) {
			return line
		}
	}
	return ""
}
