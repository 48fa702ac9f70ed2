package throwaway

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/wicket/wicket/internal/base/disk"
)

var lossRuns = flag.Uint64("runs", 40, "how many random runs TestNoWorkIsLost makes")

// Every write is a token of its own, $t, so that content can be followed wherever it goes.
var (
	randomPaths = []string{"a", "b", "c", "d", "a/a", "d/a", "d/b", "d/e/a", "d/.mcp.json", "vault/a", "vault/b"}
	fileSteps   = []string{
		`echo $t >$p`, `echo $t >>$p`, `rm -rf $p`, `rm -rf $p; mkdir -p $p`, `rm -rf $p; echo $t >$p`, `chmod 750 $p`,
		`mv $p $q`, `mv $p $q`, `mv $p $q; echo $t >>$q`, `mv $p $q; echo $t >$p`, `mv $p t; mv $q $p; mv t $q`, `cat $p $q >t; rm $p; mv t $q`,
		`cp -p $p t; sed "1s/.*/$t/" t >$p; touch -r t $p; rm t`, `test -f $p; : >>$p`, `ln $p $q`, `ln -s $t $p`,
	}
	gitSteps = []string{
		`git add -A`, `git add -A; git commit -m m`, `git commit --allow-empty -m m`, `git stash`, `git stash -u`, `git stash pop`,
		`git checkout -b $t; git add -A; git commit -m m; git checkout -`, `git branch -m $t`, `git pack-refs --all`, `git gc --prune=now`,
		`git rebase --autostash --exec false --root`,
	}
)

const (
	// listFiles prints a line PLACE:TOKEN for each token in a file or link.
	listFiles = `grep -rao --exclude-dir=.git 'T[0-9]\{6\}' . || :; find . -type l -printf '%p:%l\n'; `
	// listGit does so for what git would keep through a garbage collection or a rebase, and lists the refs.
	listGit = `if test -d .git; then
		git rev-list --ignore-missing --objects --no-object-names --all --reflog --indexed-objects $(cat .git/rebase-merge/autostash 2>/dev/null) |
			git cat-file --batch | grep -ax 'T[0-9]\{6\}' | sort -u | sed s/^/git:/
		git for-each-ref --format='%(refname):%(objectname)'
	fi`
)

// contents holds what each file, link and ref says. The place "git" stands for all of git's objects.
type contents map[string][]string

func parseContents(listing string) contents {
	found := contents{}
	for line := range strings.FieldsSeq(listing) {
		place, token, _ := strings.Cut(strings.TrimPrefix(line, "./"), ":")
		found[place] = append(found[place], token)
	}
	return found
}

func (c contents) holds(token string) bool {
	return slices.Contains(slices.Concat(slices.Collect(maps.Values(c))...), token)
}

// differences lists the files, links and refs that say something else in other.
func (c contents) differences(other contents) []string {
	places := slices.Concat(slices.Collect(maps.Keys(c)), slices.Collect(maps.Keys(other)))
	slices.Sort(places)
	return slices.DeleteFunc(slices.Compact(places), func(place string) bool { return place == "git" || slices.Equal(c[place], other[place]) })
}

type workGenerator struct {
	*rand.Rand
	usesGit bool
	tokens  int
}

func (g *workGenerator) step(script string) string {
	g.tokens++
	p, q := randomPaths[g.IntN(len(randomPaths))], randomPaths[g.IntN(len(randomPaths))]
	// With a shell of its own, a step stops at its first failure.
	return fmt.Sprintf("p=%s q=%s t=T%06d sh -ec '%s' >/dev/null 2>&1 || :\n", p, q, g.tokens, script)
}

func (g *workGenerator) work(steps int) (script string) {
	for range steps {
		choices := fileSteps
		if g.usesGit && g.IntN(3) == 0 {
			choices = gitSteps
		}
		script += g.step(choices[g.IntN(len(choices))])
	}
	return script
}

func (g *workGenerator) project() string {
	script := "mkdir -p d/e vault\n"
	for range 12 {
		script += g.step(`echo $t >$p`)
	}
	if g.usesGit {
		script += "git init -qb main --template=; git add -A; git commit -qm first\n" + g.step(`echo $t >>$p`) + g.step(`echo $t >>$p`)
	}
	return script + g.work(5)
}

var errKilled = errors.New("killed")

// fault is nothing, writes that fail now and then, a disk that fills up, or the end of the process.
func (g *workGenerator) fault() func() error {
	kind, writesLeft := g.IntN(5), g.IntN(1+g.IntN(30))
	return func() error {
		writesLeft--
		switch {
		case kind == 0 && g.IntN(4) == 0:
			return syscall.EIO
		case kind == 1 && writesLeft < 0:
			return syscall.ENOSPC
		case kind == 2 && writesLeft < 0:
			panic(errKilled)
		}
		return nil
	}
}

func applyUntilKilled(changes *Changes) (err error) {
	defer changes.Close()
	defer func() {
		if cause := recover(); cause == any(errKilled) {
			err = errKilled
		} else if cause != nil {
			panic(cause)
		}
	}()
	return changes.Apply()
}

// TestNoWorkIsLost does random work inside and outside, applies it once or twice with random failures, and discards the rest.
func TestNoWorkIsLost(t *testing.T) {
	for seed := range *lossRuns {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &workGenerator{Rand: rand.New(rand.NewPCG(seed, 1)), usesGit: seed%2 == 0}
			before, inside, during, later := g.project(), g.work(1+g.IntN(10)), g.work(g.IntN(3)), g.work(g.IntN(3))
			t.Logf("before:\n%sinside:\n%soutside:\n%sand later:\n%s", before, inside, during, later)
			f := newFixture(t, before)
			atBegin := parseContents(f.outside(listFiles + listGit))
			commandLeft := parseContents(f.inside(inside + listFiles + listGit))
			f.outside(during)
			changes := f.compare()
			personHad := parseContents(f.outside(later + listFiles + listGit))
			if g.IntN(4) > 0 { // otherwise the later work falls between comparing and applying
				changes.Close()
				changes = f.compare()
			}

			f.run.testOnlyFault = g.fault()
			err := applyUntilKilled(changes)
			if (err != nil || changes.Conflicts()) && g.IntN(2) == 0 {
				changes, f.run.testOnlyFault = f.compare(), g.fault()
				err = applyUntilKilled(changes)
			}
			t.Logf("apply gave %v and %s", err, f.describe(changes))
			if err != nil || changes.Conflicts() {
				must(t, f.run.Discard())
			} else if _, err := os.Stat(f.run.dir); err == nil {
				t.Error("the run is kept for no reason")
			}

			atEnd := parseContents(f.outside(listFiles + listGit))
			saved := parseContents(f.outside(`cd $ORIGINALS 2>/dev/null || exit 0; ` + listFiles))
			for _, token := range mustSurvive(atBegin, commandLeft, personHad) {
				if !atEnd.holds(token) && !saved.holds(token) {
					t.Errorf("the person's %s is lost", token)
				}
			}
			for _, place := range atBegin.differences(personHad) {
				if personHad[place] != nil && !slices.Equal(atEnd[place], personHad[place]) {
					t.Errorf("%s was written outside, and now says %s", place, atEnd[place])
				}
			}
			for _, place := range atBegin.differences(commandLeft) {
				if err == nil && !slices.Equal(atEnd[place], commandLeft[place]) && !f.isNamed(changes, place) {
					t.Errorf("the command left %s in %s, which says %s and is not named", commandLeft[place], place, atEnd[place])
				}
			}
		})
	}
}

// mustSurvive lists the person's tokens, except those that the command destroyed, and those of which each side removed a copy.
func mustSurvive(atBegin, commandLeft, personHad contents) (tokens []string) {
	excused := map[string]bool{}
	for place, held := range atBegin {
		for _, token := range held {
			excused[token] = excused[token] || !commandLeft.holds(token) || !slices.Contains(personHad[place], token)
		}
	}
	for _, held := range personHad {
		tokens = append(tokens, held...)
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return excused[token] || !strings.HasPrefix(token, "T") })
}

// isNamed reports whether apply says that a place, or a folder above it, is not applied.
func (f *fixture) isNamed(changes *Changes, place string) bool {
	if strings.HasPrefix(place, "refs/") {
		return slices.ContainsFunc(changes.Repositories, func(r *Repository) bool { return r.Conflict != "" })
	}
	return slices.ContainsFunc(changes.Files, func(c *Change) bool { return !c.Applicable() && disk.Contains(c.Path, f.project+"/"+place) })
}
