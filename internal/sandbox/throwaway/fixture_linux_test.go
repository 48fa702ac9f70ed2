package throwaway

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/wicket/wicket/internal/testkit/need"
)

const (
	mountVariable = "THROWAWAY_TEST_MOUNTS"
	ordinaryUser  = 4242
	noOverlay     = 77
)

// TestMain stands in for the sandbox when the tests run themselves in a namespace.
func TestMain(m *testing.M) {
	mounts := os.Getenv(mountVariable)
	if mounts == "" {
		os.Exit(m.Run())
	}
	for line := range strings.Lines(mounts) {
		folder, options, _ := strings.Cut(strings.TrimSpace(line), " ")
		if err := unix.Mount("overlay", folder, "overlay", 0, options); err != nil {
			fmt.Println("mounting an overlay:", err)
			os.Exit(noOverlay)
		}
	}
	panic(syscall.Exec("/bin/sh", []string{"sh", "-ec", `cd "$PROJECT"; ` + os.Args[1]}, os.Environ()))
}

// TestAsAnOrdinaryUser repeats all tests without root's way past permissions.
func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		return // the other tests are that already
	}
	t.Parallel()
	folder := t.TempDir()
	self, err := os.ReadFile("/proc/self/exe")
	must(t, errors.Join(err, os.Chmod(filepath.Dir(folder), 0o755), os.Chmod(folder, 0o777)))
	syscall.ForkLock.RLock() // a child that held the copy open would keep it from running
	err = os.WriteFile(folder+"/test", self, 0o755)
	syscall.ForkLock.RUnlock()
	must(t, err)
	cmd := exec.Command(folder + "/test")
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "TMPDIR="+folder, "GOTMPDIR="+folder)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: ordinaryUser, Gid: ordinaryUser}}
	if output, err := cmd.CombinedOutput(); cmd.ProcessState == nil {
		need.Missing(t, "a way to become another user: "+err.Error())
	} else if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture is a project, with a state folder and a folder named elsewhere beside it.
type fixture struct {
	t             *testing.T
	root, project string
	run           *Run
}

func newFixture(t *testing.T, setUp string) *fixture {
	t.Helper()
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil && strings.Contains(setUp, "git ") {
		need.Missing(t, "git")
	}
	root := resolve(t.TempDir())
	f := &fixture{t: t, root: root, project: root + "/project"}
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+rwx", root).Run() })
	must(t, errors.Join(os.Mkdir(f.project, 0o750), os.Mkdir(root+"/elsewhere", 0o755)))
	f.outside(setUp)
	return f
}

func (f *fixture) environment() []string {
	return []string{
		"ORIGINALS=" + f.root + "/state/" + originalsFolder + "/*" + f.project,
		"PATH=" + os.Getenv("PATH"), "HOME=" + f.root, "PROJECT=" + f.project, "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
	}
}

func (f *fixture) outside(script string) string {
	f.t.Helper()
	cmd := exec.Command("sh", "-ec", "umask 022; "+script)
	cmd.Dir, cmd.Env = f.project, f.environment()
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

// inside runs a script on real overlays of the project and of more folders.
func (f *fixture) inside(script string, more ...string) string {
	f.t.Helper()
	var err error
	protected := []string{f.project + "/guarded/settings", f.project + "/missing/deep/file", f.project + "/vault"}
	f.run, err = Begin(f.root+"/state", []string{"sh"}, append([]string{f.project}, more...), protected)
	must(f.t, err)
	defer f.run.End()
	mounts := ""
	for _, layer := range f.run.Layers() {
		escape := strings.NewReplacer(",", `\,`).Replace // a test's name is part of its folder's
		mounts += fmt.Sprintf("%s lowerdir=%s,upperdir=%s,workdir=%s,userxattr\n", layer.Folder, escape(layer.Folder), escape(layer.Upper), escape(layer.Work))
	}
	cmd := exec.Command("/proc/self/exe", "umask 022; "+script)
	cmd.Env = append(f.environment(), mountVariable+"="+mounts)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == noOverlay {
		need.Missing(f.t, fmt.Sprintf("overlayfs in a user namespace: %v %s", err, output))
	} else if err != nil {
		f.t.Fatalf("%s: %v: %s", script, err, output)
	}
	return string(output)
}

func (f *fixture) compare() *Changes {
	f.t.Helper()
	changes, err := f.run.Compare(func(path string, _ bool) bool { return strings.HasSuffix(path, "/.mcp.json") })
	must(f.t, err)
	return changes
}

// describe gives a word and a path for each change, and for each repository.
func (f *fixture) describe(changes *Changes) string {
	var lines []string
	for _, c := range changes.Files {
		word := string(c.Kind)
		switch {
		case c.LeftOut != "":
			word = "out"
		case c.Conflict != "":
			word = "conflict"
		case c.Leaves:
			word = "leaves"
		}
		name, _ := filepath.Rel(f.project, c.Path)
		lines = append(lines, word+" "+name)
	}
	for _, r := range changes.Repositories {
		name, _ := filepath.Rel(f.project, r.Path)
		words := []string{"git", name}
		if r.Conflict != "" {
			words[0] = "conflict"
		}
		for _, ref := range r.Refs {
			words = append(words, ref.Name)
		}
		if r.Index {
			words = append(words, "index")
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, ", ")
}

// apply expects these changes, applies them, and expects the run to be kept just if there were conflicts.
func (f *fixture) apply(want string) {
	f.t.Helper()
	changes := f.compare()
	defer changes.Close()
	must(f.t, changes.Apply())
	if got := f.describe(changes); got != want {
		f.t.Errorf("the changes are\n%s\nwant\n%s", got, want)
	}
	if _, err := os.Stat(f.run.dir); errors.Is(err, fs.ErrNotExist) == strings.Contains(want, "conflict") {
		f.t.Errorf("looking for the run afterwards gave %v", err)
	}
}

// scenario is scripts, and the changes to expect. Both during and outside run outside: before and after the list that ends a run.
type scenario struct{ name, before, inside, during, outside, want, check string }

func runScenarios(t *testing.T, before string, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			f := newFixture(t, before+s.before)
			f.inside(s.inside)
			f.outside(s.during)
			f.compare().Close()
			f.outside(s.outside)
			f.apply(s.want)
			f.outside(s.check)
			// What is kept is the conflicts and nothing else, however often it is applied.
			if strings.Contains(s.want, "conflict") {
				f.apply(strings.Join(slices.DeleteFunc(strings.Split(s.want, ", "), func(line string) bool {
					return !strings.HasPrefix(line, "conflict") && !strings.HasPrefix(line, "out")
				}), ", "))
				f.outside(s.check)
				must(t, f.run.Discard())
			}
			if left := f.outside("ls -A ../elsewhere ../state/throwaway | grep -v : | xargs"); left != "\n" {
				t.Errorf("left behind: %s", left)
			}
		})
	}
}
