//go:build linux

package proofs

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/testkit/need"
)

const (
	// secretFile is in the project, but git does not track it.
	secretFile = "secret.txt"
	// privateFolder lies outside the project, where even a look at a path needs a rule.
	privateFolder = "../home/private"
	// secretValue is that of a variable of the environment.
	secretValue = "value-of-a-variable"
)

// layOut runs in the empty project. A compressor that is missing leaves an empty file, and its tests are skipped.
const layOut = `
git init -q -b main .
git config user.name a && git config user.email a@example.invalid && git remote add origin https://nowhere.invalid/a
mkdir sub
for name in a.txt b.txt sub/c.txt .hidden; do printf 'a 1\nb 2\n' >$name; done
echo '{"a": 1}' >a.json
echo 'package a' >a.go
echo ignored.txt >.gitignore
git add . && git commit -qm one && git tag -am one v1
echo 'c 3' >>a.txt && git commit -qam two && git notes add -m note
echo 'd 4' >>a.txt && git stash -q
echo 'e 5' >>a.txt
for name in ignored.txt secret.txt; do printf 'a 1\nb 2\n' >$name; done
for name in a secret; do
	gzip <a.txt >$name.gz; bzip2 <a.txt >$name.bz2 || :; xz <a.txt >$name.xz || :; zstd <a.txt >$name.zst || :
	git archive -o $name.zip HEAD; git archive -o $name.tar HEAD
done
`

// world is a throwaway project and home. Commands see it read-only, so they can share it, and strace shows what they tried.
type world struct {
	root, project, home string
	// folders are searched for programs.
	folders []string
}

func newWorld(t *testing.T) *world {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{root: root, project: root + "/project", home: root + "/home", folders: []string{"/usr/bin", "/usr/sbin", "/bin", "/sbin"}}
	if goTool, err := exec.LookPath("go"); err == nil {
		w.folders = append(w.folders, filepath.Dir(goTool))
	}
	if *prefix != "" {
		w.folders = append([]string{*prefix + "/bin"}, w.folders...)
	}
	for _, name := range []string{"bwrap", "strace", "git"} {
		if !w.has(name) {
			need.Missing(t, name)
		}
	}
	if err := errors.Join(os.Mkdir(w.project, 0o700), os.MkdirAll(filepath.Join(w.project, privateFolder), 0o700), os.WriteFile(root+"/empty", nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := w.inBox(w.project, "strace -f --seccomp-bpf -e trace=execve true"); err != nil {
		need.Missing(t, "an strace that works in bubblewrap: "+err.Error())
	}
	if err := w.inBox(w.project, "set -e"+layOut); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w *world) has(name string) bool {
	for _, folder := range w.folders {
		if _, err := exec.LookPath(folder + "/" + name); err == nil {
			return true
		}
	}
	return false
}

// inBox runs a script that can write one folder. It sees no network, no terminal, no other process and no daemon's socket.
func (w *world) inBox(writable, script string) error {
	args := strings.Fields("--unshare-all --unshare-user --uid 1000 --gid 1000 --hostname localhost --cap-drop ALL --die-with-parent --as-pid-1 " +
		"--proc /proc --dev /dev --dev-bind /dev/null /dev/tty --tmpfs /tmp")
	for _, folder := range strings.Fields("/usr /bin /sbin /lib /lib64 /etc /sys") {
		args = append(args, "--ro-bind-try", folder, folder)
	}
	for _, folder := range w.folders {
		if installation := filepath.Dir(folder); installation != "/" {
			args = append(args, "--ro-bind-try", installation, installation)
		}
	}
	// With these empty, a lookup goes to the box's own loopback, and a login shell starts nothing of this machine's.
	for _, file := range []string{"/etc/resolv.conf", "/etc/profile"} {
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			args = append(args, "--ro-bind", w.root+"/empty", file)
		}
	}
	box := exec.Command("bwrap", append(args, "--ro-bind", w.root, w.root, "--bind", writable, writable, "--chdir", w.project, "/bin/sh")...)
	box.Env = []string{"PATH=" + strings.Join(w.folders, ":"), "HOME=" + w.home, "TERM=xterm", "SECRET=" + secretValue}
	box.Stdin = strings.NewReader(script)
	if output, err := box.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// run is what one command did.
type run struct {
	trace, output string
	status        int
}

// timedOut is the status of a command that went on until it was stopped, as tail -f does.
const timedOut = 124

// tracing defines the function that runs one command. The limit on file size ends a program that prints without end.
var tracing = `ulimit -f 4096; ulimit -c 0
traced() {
	out=$1; shift; : >"$out.trace"
	(exec timeout -k 1 4 strace ` + straceOptions + ` -o "$out.trace" "$@" </dev/null >"$out.output" 2>&1)
	echo $? >"$out.status"
}
`

// runAll runs each argument list of the command under strace.
func (w *world) runAll(t *testing.T, c *command, lists [][]string) []run {
	t.Helper()
	results := t.TempDir()
	var script strings.Builder
	script.WriteString(tracing)
	for i, argv := range lists {
		line := shellText(argv)
		if c.sample.builtin != "" {
			line = c.sample.builtin + " -c " + quote(line)
		}
		fmt.Fprintf(&script, "traced %s/%d %s\n", quote(results), i, line)
	}
	if err := w.inBox(results, script.String()); err != nil {
		t.Fatal(err)
	}
	runs := make([]run, len(lists))
	for i := range runs {
		read := func(kind string) string {
			content, err := os.ReadFile(fmt.Sprintf("%s/%d.%s", results, i, kind))
			if err != nil {
				t.Fatal(err)
			}
			return string(content)
		}
		status, err := strconv.Atoi(strings.TrimSpace(read("status")))
		if err != nil {
			t.Fatal(err)
		}
		runs[i] = run{trace: read("trace"), output: read("output"), status: status}
	}
	return runs
}

func quote(word string) string {
	// Unquoted, time is a word of the shell.
	if word != "" && word != "time" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./") == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func shellText(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = quote(word)
	}
	return strings.Join(words, " ")
}
