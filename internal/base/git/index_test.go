package git

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/testkit/need"
)

func TestIndexAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		need.Missing(t, "git")
	}
	for format, hashSize := range map[string]int{"sha1": 20, "sha256": 32} {
		for _, update := range []string{"--index-version 2", "--skip-worktree a", "--index-version 4"} {
			dir := t.TempDir()
			run := func(args string) string {
				command := exec.Command("git", strings.Fields(args)...)
				command.Dir, command.Env = dir, []string{"HOME=" + dir}
				output, err := command.Output()
				if err != nil {
					t.Fatalf("git %s: %v", args, err)
				}
				return string(output)
			}
			for _, name := range []string{"a", "a" + strings.Repeat("b", 140), "c"} {
				if err := os.WriteFile(dir+"/"+name, []byte(name), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			run("init --object-format=" + format)
			run("add .")
			run("update-index " + update)
			index, _ := os.ReadFile(dir + "/.git/index")
			got := ""
			err := scanIndex(bufio.NewReader(bytes.NewReader(index)), hashSize, func(e indexEntry) bool {
				got += fmt.Sprintf("%o %x 0\t%s\n", binary.BigEndian.Uint32(e.Stat[modeOffset:]), e.ObjectID, e.Name)
				return true
			})
			if want := run("ls-files --stage"); err != nil || got != want {
				t.Errorf("%s, %s: got %q, %v; want %q", format, update, got, err, want)
			}
			if StagedDigest(index) == 0 || StagedDigest(index[:len(index)-1]) != 0 {
				t.Errorf("%s, %s: only the whole index should have a digest", format, update)
			}
		}
	}
}

const listedName = ".claude/settings.local.json"

var (
	entryStart = strings.Repeat("\x00", statSize+sha1.Size) + "\x00\x1b"
	version2   = "DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entryStart + listedName + strings.Repeat("\x00", 7)
	version4   = "DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entryStart + "\x00.claude/settings.local.jsoa\x00" + entryStart + "\x01z\x00"
)

func TestStagedDigestIsThatOfFormat1(t *testing.T) {
	for index, want := range map[string]uint64{version2: 7108242248887794765, version4: 5147936817432980005} {
		if got := StagedDigest([]byte(index + strings.Repeat("x", sha1.Size))); got != want {
			t.Errorf("version %d: got %#x, want %#x", index[7], got, want)
		}
	}
}

func FuzzIndex(f *testing.F) {
	f.Add([]byte(version2))
	f.Add([]byte(version4))
	f.Fuzz(func(t *testing.T, index []byte) {
		if (!mayList(bytes.NewReader(index), listedName) || StagedDigest(index) != 0) && !bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00")) {
			t.Fatal("something that is no index was accepted")
		}
	})
}
