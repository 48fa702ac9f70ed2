package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/testkit/need"
)

func TestDatabaseAgreesWithGit(t *testing.T) {
	need.Programs(t, "git")
	for _, format := range []string{"sha1", "sha256"} {
		root := t.TempDir()
		git := func(args ...string) string {
			t.Helper()
			cmd := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...)
			cmd.Dir, cmd.Env = root, []string{"HOME=" + root, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
			output, err := cmd.Output()
			if err != nil {
				t.Fatalf("git %q: %v", args, err)
			}
			return string(output)
		}
		git("init", "-q", "-b", "main", "--object-format", format)
		_ = os.Mkdir(filepath.Join(root, "src"), 0o700)
		versions, text := map[string]string{}, ""
		for i := range 20000 {
			text += fmt.Sprintln(i) // long enough for a delta to copy 64 KiB at once
			if i%4000 != 3999 {
				continue
			}
			_ = os.WriteFile(filepath.Join(root, "src", "a"), []byte(text), 0o600)
			git("add", "-A")
			git("commit", "-qm", "more")
			versions[strings.TrimSpace(git("rev-parse", "HEAD"))] = text
		}
		git("branch", "team/old", "HEAD~2")
		for _, step := range []string{"status", "gc -q", "-c repack.useDeltaBaseOffset=false repack -qadf"} {
			git(strings.Fields(step)...)
			database, err := At(disk.OS{}, disk.Slash(root)).Open(1 << 20)
			if err != nil {
				t.Fatal(err)
			}
			for commit, want := range versions {
				if got, err := database.Object(database.Committed(commit, "src/a")); string(got) != want {
					t.Errorf("%s after %s: got %d bytes, want %d: %v", format, step, len(got), len(want), err)
				}
				if _, err := database.Object(database.Committed(commit, "src/a/missing")); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("a missing path gave %v", err)
				}
			}
			refs, err := database.Refs()
			if got, want := refs.Head+"\n"+refs.Branches["team/old"]+"\n", git("rev-parse", "HEAD", "team/old"); got != want || refs.Branch != "main" {
				t.Errorf("%s after %s: the refs are %+v: %v", format, step, refs, err)
			}
			database.limit = 1000
			if _, err := database.Object(database.Committed(refs.Head, "src/a")); !errors.Is(err, errTooLarge) {
				t.Errorf("past the limit: %v", err)
			}
			database.Close()
		}
	}
}
