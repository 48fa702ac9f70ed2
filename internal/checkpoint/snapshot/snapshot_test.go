//go:build unix

package snapshot

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wicket/wicket/internal/policy/decide"
)

func TestWhatIsHeld(t *testing.T) {
	w := NewWorld(t)
	w.Write(".gitignore", ".env\n*.log\nbuild/\ndata/**\n!data/notes/\n!data/notes/*.md\n")
	for _, name := range []string{".env", "small.log", "build/forced", "build/output", "data/notes/a.md", "data/cache/x"} {
		w.Write(name, "old")
	}
	w.Write("large.log", strings.Repeat("x", maxProductBytes+1))
	w.Sh("git add -f build/forced && mkfifo pipe")
	w.take("clean")
	w.Sh("rm -rf .git .env *.log build/forced data pipe; echo new > build/output")
	w.Undo()
	if got, want := w.Sh("grep -r . .env *.log build data | sort"), ".env:old\nbuild/forced:old\nbuild/output:new\ndata/notes/a.md:old\nsmall.log:old\n"; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestAnIgnoredDatabaseIsHeld(t *testing.T) {
	w := NewWorld(t)
	w.Write(".git/info/exclude", "*.db\n")
	w.Write("dev.db", strings.Repeat("x", maxProductBytes+1))
	before := w.Files(".")
	w.take("clean")
	w.Sh("git clean -fdx")
	w.Undo()
	w.WantFiles(".", before)
}

func TestUndoLeavesWhatItCannotSave(t *testing.T) {
	w := NewWorld(t)
	w.take("make")
	w.Must(os.Truncate(w.Root+"/a.txt", maxFileBytes+1))
	w.Sh("mkdir -p new/build new/gone clone && touch new/build/x new/gone/y && git init -q clone")
	undo := w.Undo()
	if !slices.ContainsFunc(undo.Changes, func(c Change) bool { return c.Path == "a.txt" && c.NotHeld != "" }) {
		t.Errorf("the huge file is not named: %+v", undo.Changes)
	}
	w.Sh("test $(wc -c < a.txt) -gt 100 && test -e new/build/x && test -e clone/.git && test ! -e new/gone")
}

func TestPathsNarrowAnUndo(t *testing.T) {
	w := NewWorld(t)
	w.Write("src/deep/c.txt", "c")
	w.Write("src/b.txt.orig", "d")
	w.Write("docs/e", "e")
	w.take("rm")
	w.Sh("rm -r a.txt docs src && ln -s ../home src")
	w.Undo("src/b.txt", "docs/missing")
	if got := w.Sh("find . -name .git -prune -o -print | sort; ls ../home"); got != ".\n./.gitignore\n./src\n./src/b.txt\n" {
		t.Errorf("got:\n%s", got)
	}
}

func TestUndoStopsIfTheFilesChangeDuringItsQuestion(t *testing.T) {
	w := NewWorld(t)
	w.take("rm")
	w.Sh("rm a.txt")
	history := w.Open()
	undo, _ := history.Plan(history.Snapshots[0], nil)
	w.Write("new.txt", "typed meanwhile")
	if _, _, err := history.Apply(t.Context(), undo, "undo"); !errors.Is(err, errStale) {
		t.Errorf("got %v", err)
	}
}

func TestAStagedVersionComesBackAfterAPrune(t *testing.T) {
	w := NewWorld(t)
	w.Sh("echo staged > a.txt; echo only > src/new; git add -A; git gc -q; echo edited > a.txt; rm -r src")
	w.take("reset")
	w.Sh("git reset -q --hard; git gc -q --prune=now")
	history := w.Open()
	if undo, _ := history.Plan(history.Snapshots[0], nil); strings.Join(undo.Staged, " ") != "a.txt src/new" {
		t.Errorf("the staged files are %q", undo.Staged)
	}
	undo, err := history.PlanStaged(history.Snapshots[0], nil)
	w.Must(err)
	w.Apply(history, undo)
	if got := w.Sh("cat a.txt src/new src/b.txt"); got != "staged\nonly\nfirst" {
		t.Errorf("got %q", got)
	}
}

func TestTheCommandsRestoreTheRefs(t *testing.T) {
	const show = "git symbolic-ref -q HEAD; git rev-parse HEAD; git for-each-ref refs/heads; git stash list; git status -s"
	for _, command := range []string{
		"git reset -q --hard HEAD~1", "git stash clear; git branch -D team/x", "git switch -qf team/x; git branch -D main", "git checkout -qf HEAD~1; git branch -f main",
	} {
		w := NewWorld(t)
		w.Sh("git branch team/x; echo 2 > a.txt; git commit -qam second; git pack-refs --all; echo 3 > a.txt; git stash -qm \"it's\"; echo 4 > a.txt")
		before := w.Sh(show)
		w.take(command)
		w.Sh(command)
		for _, move := range w.Undo().Moves {
			for _, words := range move.Restore {
				w.Sh(`"` + strings.Join(words, `" "`) + `"`)
			}
		}
		if after := w.Sh(show); after != before {
			t.Errorf("%s:\n%swant:\n%s", command, after, before)
		}
	}
}

func TestALinkedWorktreeHasItsOwnSnapshots(t *testing.T) {
	w := NewWorld(t)
	w.Sh("git worktree add -q ../linked")
	w.Root = filepath.Join(w.Root, "../linked")
	w.Sh("echo staged > a.txt; git add a.txt; echo edited > a.txt")
	before := w.Files(".")
	w.take("reset")
	w.Sh("git reset -q --hard")
	if undo := w.Undo(); len(undo.Staged) != 1 {
		t.Errorf("the staged files are %q", undo.Staged)
	}
	w.WantFiles(".", before)
}

func TestNoProgramOfTheRepositoryRuns(t *testing.T) {
	w := NewWorld(t)
	w.Sh(`echo '* filter=x' > .gitattributes; for key in filter.x.clean filter.x.smudge core.fsmonitor; do git config $key 'touch ../home/ran; cat'; done`)
	w.take("rm")
	w.Sh("rm a.txt")
	w.Undo()
	w.Sh("test ! -e ../home/ran && git status >/dev/null </dev/null && test -e ../home/ran")
}

func TestInAHomeFolderOnlyTrackedFilesAreHeld(t *testing.T) {
	w := NewWorld(t)
	w.Home = w.Root
	w.Write("Downloads/film", "x")
	w.take("rm")
	w.Sh("rm -r Downloads a.txt; touch later")
	w.Undo()
	w.Sh("test -e a.txt && test -e later && test ! -e Downloads")
}

// A killed writer leaves some start of what it would have added to the data, and only after all of that a start of its line.
func TestAKillAtAnyByteLosesNoEarlierSnapshot(t *testing.T) {
	w := NewWorld(t)
	first := w.Files(".")
	w.take("first")
	names, _ := w.Store.generations(w.Root)
	read := func(suffix string) []byte {
		content, err := os.ReadFile(names[0] + suffix)
		w.Must(err)
		return content
	}
	dataSize, logSize := len(read(dataSuffix)), len(read(logSuffix))
	w.Write("a.txt", "second")
	w.take("second")
	data, log := read(dataSuffix), read(logSuffix)
	for written := dataSize; written < len(data)+len(log)-logSize && !t.Failed(); written += 29 {
		w.Must(os.WriteFile(names[0]+dataSuffix, data[:min(written, len(data))], 0o600))
		w.Must(os.WriteFile(names[0]+logSuffix, log[:logSize+max(written-len(data), 0)], 0o600))
		w.Write("a.txt", "third")
		third := w.Files(".")
		w.take("third")
		for i, want := range []map[string]string{third, first} {
			w.Write("a.txt", "lost")
			history := w.Open()
			undo, err := history.Plan(history.Snapshots[len(history.Snapshots)-2+i], nil)
			w.Must(err)
			w.Apply(history, undo)
			w.WantFiles(".", want)
		}
	}
}

func TestAFirstSnapshotThatWasKilledIsClearedAway(t *testing.T) {
	w := NewWorld(t)
	w.take("first")
	names, _ := w.Store.generations(w.Root)
	w.Must(os.Remove(names[0] + logSuffix))
	w.take("second")
	if _, err := os.Stat(names[0] + dataSuffix); err == nil || len(w.Open().Snapshots) != 1 {
		t.Error("its data is still there, or the next snapshot is not")
	}
}

func TestDamageIsReportedAndLeftBehind(t *testing.T) {
	w := NewWorld(t)
	w.take("first")
	names, _ := w.Store.generations(w.Root)
	w.Sh("rm a.txt; LC_ALL=C sed s/first/wrong/g " + names[0] + ".data > ../copy && cp ../copy " + names[0] + ".data")
	history := w.Open()
	undo, _ := history.Plan(history.Snapshots[0], nil)
	if _, failures, _ := history.Apply(t.Context(), undo, "undo"); len(failures) != 1 || !errors.Is(failures[0], errDamaged) {
		t.Errorf("got %v", failures)
	}
	w.Must(os.Truncate(names[0]+dataSuffix, 10))
	before := w.Files(".")
	w.take("second")
	w.Sh("rm -r src")
	w.Undo()
	w.WantFiles(".", before)
}

func TestAFailedWriteLeavesTheStoreAsItWas(t *testing.T) {
	w := NewWorld(t)
	w.take("first")
	names, _ := w.Store.generations(w.Root)
	g, err := openGeneration(names[0], os.O_RDWR)
	w.Must(err)
	defer g.close()
	g.appended = bufio.NewWriterSize(fillingDisk{g.data}, 16)
	w.Write("a.txt", strings.Repeat("x", 100))
	last, _ := g.snapshots(true)
	_, err = w.Store.write(t.Context(), w.request("second"), time.Now(), last[0], g, false)
	if info, _ := g.data.Stat(); err == nil || info.Size() != g.start || len(w.Open().Snapshots) != 1 {
		t.Errorf("the data grew from %d to %d bytes: %v", g.start, info.Size(), err)
	}
}

type fillingDisk struct{ *os.File }

func (d fillingDisk) Write(content []byte) (int, error) {
	written, _ := d.File.Write(content[:len(content)/2])
	return written, errors.New("no space left on device")
}

func TestParallelSnapshotsAreAllWhole(t *testing.T) {
	w := NewWorld(t)
	var hooks sync.WaitGroup
	for i := range 8 {
		hooks.Go(func() {
			_ = os.WriteFile(fmt.Sprint(w.Root, "/file", i), []byte(fmt.Sprint(i)), 0o600)
			if _, err := w.Store.Take(t.Context(), w.request(fmt.Sprint(i))); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	snapshots := w.Open().Snapshots
	for _, snapshot := range snapshots {
		w.Sh("rm -f file*")
		history := w.Open()
		undo, err := history.Plan(snapshot, nil)
		w.Must(err)
		w.Apply(history, undo)
		w.Sh("grep -x " + snapshot.Command + " file" + snapshot.Command)
	}
	if len(snapshots) != 8 {
		t.Errorf("there are %d snapshots", len(snapshots))
	}
}

func TestTheStoreIsBoundedInAgeAndSize(t *testing.T) {
	w, start := NewWorld(t), time.Now()
	commandsAfter := func(days int) string {
		now := start.Add(time.Duration(days) * 24 * time.Hour)
		_, err := w.Store.take(t.Context(), w.request(fmt.Sprint(days)), now, false)
		w.Must(err)
		names, _ := w.Store.generations(w.Root)
		w.Must(os.Chtimes(names[len(names)-1]+logSuffix, now, now))
		var commands []string
		for _, snapshot := range w.Open().Snapshots {
			commands = append(commands, snapshot.Command)
		}
		return strings.Join(commands, " ")
	}
	for _, step := range []struct {
		day  int
		want string
	}{{0, "0"}, {6, "6 0"}, {8, "8 6 0"}, {14, "14 8"}, {16, "16 14 8"}} {
		if got := commandsAfter(step.day); got != step.want {
			t.Errorf("on day %d: got %s, want %s", step.day, got, step.want)
		}
	}
	names, _ := w.Store.generations(w.Root)
	w.Store.prune(names[1], start, 1)
	if got := commandsAfter(17); got != "17 16" {
		t.Errorf("past the size: got %s", got)
	}
}

func TestWorkComesBeforeWhatGitHas(t *testing.T) {
	w := NewWorld(t)
	const files = maxTreeBytes/maxFileBytes + 2
	for i := range files {
		w.Write(fmt.Sprint("big", i), "")
		w.Must(os.Truncate(fmt.Sprint(w.Root, "/big", i), maxFileBytes))
	}
	w.Write("z.txt", "small")
	unsaved, err := w.Store.Survey(t.Context(), w.request(""))
	unsaved = slices.DeleteFunc(unsaved, func(u decide.Unsaved) bool { return u.Why != noRoom.String() })
	if err != nil || len(unsaved) != 3 || slices.ContainsFunc(unsaved, func(u decide.Unsaved) bool { return !strings.Contains(u.Path, "/big") }) {
		t.Errorf("left out: %v, %v", unsaved, err)
	}
}

func TestASpentDeadlineIsAnError(t *testing.T) {
	w := NewWorld(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Store.Take(ctx, w.request("")); err == nil {
		t.Error("there is no error")
	}
}

func TestASandboxNamesOnlyItsOwnProject(t *testing.T) {
	w := NewWorld(t)
	within, err := os.OpenRoot(w.Root)
	w.Must(err)
	defer within.Close()
	w.Sh("ln -s ../home out")
	for root, isTaken := range map[string]bool{w.Root: true, w.Home: false, w.Root + "/../home": false, w.Root + "/out": false, "": false} {
		if _, err := w.Store.Take(t.Context(), Request{Root: root, Within: within}); (err == nil) != isTaken {
			t.Errorf("%q: %v", root, err)
		}
	}
}
