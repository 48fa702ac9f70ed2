package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/wicket/wicket/internal/sandbox/throwaway"
	"github.com/wicket/wicket/internal/testkit/ptytest"
)

// keptWork is a project and a state folder. Its runs are written straight into the upper folder, as an overlay would.
type keptWork struct {
	t              *testing.T
	project, state string
}

func newKeptWork(t *testing.T) keptWork {
	t.Helper()
	t.Parallel()
	w := keptWork{t: t, project: t.TempDir(), state: t.TempDir()}
	w.shell(w.project, `printf 'one\n\ttwo\n' >a`)
	return w
}

func (w keptWork) shell(dir, script string) {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		w.t.Fatalf("%s: %v: %s", script, err, output)
	}
}

func (w keptWork) run(script string) string {
	w.t.Helper()
	run, err := throwaway.Begin(w.state, []string{"make", "\x1b[2J"}, []string{w.project}, []string{w.project + "/new/guarded"})
	if err != nil {
		w.t.Fatal(err)
	}
	w.shell(run.Layers()[0].Upper, script)
	run.End()
	return run.ID
}

func (w keptWork) command(args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", append([]string{"-test.run=^TestChangesProcess$", "--"}, append(args, "--state-dir", w.state)...)...)
	cmd.Dir, cmd.Env = w.project, []string{"HOME=" + w.state, "CHANGES_PROCESS=1", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + w.t.TempDir()}
	return cmd
}

// TestChangesProcess is wicket for the tests below, with one more command that ends as a throwaway run does.
func TestChangesProcess(*testing.T) {
	if os.Getenv("CHANGES_PROCESS") == "" {
		return
	}
	var stateFlag string
	review := &cobra.Command{Use: "review", RunE: func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 { // play a command that leaves the terminal raw, with input waiting
			_, err := term.MakeRaw(0)
			fmt.Print("Type ahead to cheat: ")
			if _, other := os.Stdin.Read(make([]byte, 1)); err != nil || other != nil {
				return errors.Join(err, other)
			}
		}
		runs, _ := throwaway.List(stateFlag)
		return reviewChanges(cmd, runs[0], false)
	}}
	addStateFlag(review, &stateFlag)
	root := NewRootCommand()
	root.AddCommand(review)
	root.SetArgs(os.Args[3:])
	os.Exit(report(root.Execute()))
}

func (w keptWork) expect(output string, status, wantStatus int, pattern string) {
	w.t.Helper()
	if status != wantStatus || !regexp.MustCompile("(?s)"+pattern).MatchString(output) {
		w.t.Errorf("got status %d, want %d and %s:\n%s", status, wantStatus, pattern, output)
	}
}

func (w keptWork) wicket(status int, pattern string, args ...string) {
	w.t.Helper()
	cmd := w.command(args...)
	output, _ := cmd.CombinedOutput()
	w.expect(string(output), cmd.ProcessState.ExitCode(), status, pattern)
}

func (w keptWork) atTerminal(cmd *exec.Cmd, pattern string, typed ...string) {
	w.t.Helper()
	screen, status := ptytest.Run(w.t, cmd, func(string) (next string) {
		if len(typed) == 0 {
			w.t.Error("one question too many")
			return "\n"
		}
		next, typed = typed[0], typed[1:]
		return next
	})
	w.expect(screen, status, 0, pattern)
}

func (w keptWork) expectAfterwards(applied bool, kept int) {
	w.t.Helper()
	content, _ := os.ReadFile(filepath.Join(w.project, "a"))
	if runs, _ := throwaway.List(w.state); strings.Contains(string(content), "three") != applied || len(runs) != kept {
		w.t.Errorf("%d runs are kept, and the file holds %q", len(runs), content)
	}
}

const editA = `printf 'one\n\tthree\033[2J\n' >a; `

func TestTheQuestionAfterARun(t *testing.T) {
	for name, row := range map[string]struct {
		typed   []string
		screen  string
		applied bool
		kept    int
	}{
		"apply":   {[]string{"apply\r"}, `changed +a\n.*Applied\.\n$`, true, 0},
		"discard": {[]string{"discard\r"}, `Discarded`, false, 0},
		"diff":    {[]string{"diff\r", "apply\r"}, `-\ttwo\n\+\tthree\\x1b\[2J\n.*Applied`, true, 0},
		"other":   {[]string{"y\r", "\r"}, `accept: y\n.*accept: \nNothing was applied`, false, 1},
		"Ctrl-C":  {[]string{"apply\x03"}, `\nNothing was applied`, false, 1},
		"Ctrl-D":  {[]string{"\x04"}, `\nNothing was applied`, false, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newKeptWork(t)
			w.run(editA)
			w.atTerminal(w.command("review"), row.screen, row.typed...)
			w.expectAfterwards(row.applied, row.kept)
		})
	}
}

func TestWhatWasTypedAheadIsNoAnswer(t *testing.T) {
	w := newKeptWork(t)
	w.run(editA)
	w.atTerminal(w.command("review", "raw"), `Nothing was applied`, " apply\n", "\r")
	w.expectAfterwards(false, 1)
}

func TestWithoutATerminalNothingIsApplied(t *testing.T) {
	w := newKeptWork(t)
	id := w.run(editA + `mkdir new; cd new; touch guarded $(seq 12); ln -s /usr/bin/env python; cd ..; : >"$(printf 'z\033')"`)
	var stderr strings.Builder
	cmd := w.command("review")
	cmd.Stdin, cmd.Stderr = strings.NewReader("apply\n"), &stderr
	if stdout, err := cmd.Output(); err != nil || len(stdout) > 0 {
		t.Errorf("%v: %s", err, stdout)
	}
	w.expect(stderr.String(), 0, 0, `^The command changed:
  changed  a
  added    new/  13 files
  left out new/guarded  added inside; protected
  added    new/python -> /usr/bin/env  leads out of the project
  added    z\\x1b
Nothing was applied.*wicket changes apply `+id+` --state-dir /`)
	w.expectAfterwards(false, 1)
}

func TestARunWithoutChangesIsRemoved(t *testing.T) {
	w := newKeptWork(t)
	w.run(`printf 'one\n\ttwo\n' >a`)
	w.atTerminal(w.command("review"), `^The command changed nothing.\n$`)
	w.expectAfterwards(false, 0)
}

func TestABigDeletedFolderIsOneLine(t *testing.T) {
	w := newKeptWork(t)
	w.shell(w.project, `mkdir -p d/e; cd d/e; touch $(seq 12)`)
	w.run(`: >d`)
	w.wicket(0, `changed:\n  deleted  d/e/  12 files\n  changed  d\nNothing`, "review")
}

func TestClientsFilesAreLeftOutAtAnyDepth(t *testing.T) {
	w := newKeptWork(t)
	w.run(`mkdir -p d/.codex; cd d; : >.codex/config.toml; : >.codex/notes; ln -s x .claude; ln -s x .cursor`)
	w.wicket(0, `^  left out d/.claude -> x[^\n]*\n  left out d/.codex/config.toml[^\n]*\n  left out d/.cursor[^\n]*\nApplied`, "changes", "apply")
	w.shell(w.project, `test "$(find d | sort | xargs)" = "d d/.codex d/.codex/notes"`)
}

func TestSavedOriginalsAreNamedAndOutlastTheRun(t *testing.T) {
	w := newKeptWork(t)
	id := w.run(editA + `echo inside >b`)
	w.shell(w.project, `echo outside >b`)
	originals := filepath.Join(w.state, "originals-v1", id)
	w.wicket(1, `are saved[^\n]*\n  `+regexp.QuoteMeta(originals)+`\n$`, "changes", "apply")
	w.wicket(0, `^Discarded.*`+regexp.QuoteMeta(originals), "changes", "discard")
	w.shell(w.project, `grep -q three a; grep -q two "`+originals+`$(pwd -P)/a"`)
}

func TestGitsDataIsSummedUp(t *testing.T) {
	w := newKeptWork(t)
	w.shell(w.project, `mkdir -p .git/objects .git/refs/heads; echo ref: refs/heads/main >.git/HEAD; printf %040d 1 >.git/refs/heads/main`)
	w.run(`mkdir -p .git/objects/ab .git/refs/heads n/.git/reftable; : >.git/objects/ab/cd; printf f%039d 2 >.git/refs/heads/main; : >n/.git/reftable/tables.list`)
	w.wicket(0, `n/\n  git +.git\n +branch main: 0{10} -> f0{9}\n  git +n/.git\n +a new repository[^\n]*\n +the reftable changed[^\n]*\nNothing`, "review")
	w.shell(w.project, `printf %040d 3 >.git/refs/heads/main`)
	w.wicket(1, `^  conflict .git  refs/heads/main: changed outside meanwhile; only objects are applied`, "changes", "apply")
}

func TestTheChangesCommands(t *testing.T) {
	w := newKeptWork(t)
	w.wicket(0, `^No changes are kept`, "changes")
	w.wicket(2, `has 0 kept runs`, "changes", "apply")
	w.wicket(2, `unknown command "aply"; did you mean "apply"`, "changes", "aply")
	first := w.run(editA + `printf '\0' >binary; head -c 2000000 /dev/zero >huge; echo n >'n n'`)
	other := keptWork{t: t, project: t.TempDir(), state: w.state}.run(`: >x`)
	w.wicket(0, `^`+first+`[^\n]*make \\x1b\[2J\n`+other, "changes")
	w.wicket(0, "--- a/a\n\\+\\+\\+ b/a\n@@ -1,2 \\+1,2 @@\n one\n-\ttwo\n\\+\tthree\x1b\\[2J\n"+
		`#[^\n]*binary  \(binary\)\n#[^\n]*huge  \(too large to show\)\n.*--- /dev/null\n\+\+\+ "b/n n"`, "changes", "show")
	second := w.run(`echo four >a; : >b`)
	w.wicket(2, `has 2 kept runs`, "changes", "discard")
	w.wicket(2, `no run with the ID "\.\."`, "changes", "discard", "..")
	w.wicket(0, `^Applied\.\n$`, "changes", "apply", first)
	w.wicket(1, `^  conflict a  changed inside; changed outside meanwhile\nApplied all but the conflicts.*`+second, "changes", "apply")
	w.wicket(0, `Discarded`, "changes", "discard")
	w.expectAfterwards(true, 1)

	live, err := throwaway.Begin(w.state, nil, []string{w.project}, nil)
	if err != nil {
		t.Fatal(err)
	}
	w.wicket(0, live.ID+`[^\n]*\(in use\)`, "changes")
	w.wicket(2, `still in use`, "changes", "apply")
	live.End()
}
