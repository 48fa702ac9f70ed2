package throwaway

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestARunIsLockedUntilItEnds(t *testing.T) {
	project := t.TempDir()
	run, err := Begin(t.TempDir(), []string{"true"}, []string{project, project + "/sub"}, nil)
	if err != nil || len(run.Layers()) != 1 {
		t.Fatal(run, err)
	}
	if err := run.Discard(); !errors.Is(err, errBusy) {
		t.Errorf("discarding a live run gave %v", err)
	}
	run.End()
	if err := run.Discard(); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(run.dir); err == nil {
		t.Error("the run is still there")
	}
}

func TestBeginOutwaitsTheTickOfTheNewestFile(t *testing.T) {
	project := t.TempDir()
	must(t, os.WriteFile(project+"/a", nil, 0o600))
	run, err := Begin(t.TempDir(), nil, []string{project}, nil)
	must(t, err)
	var clock unix.Timespec
	must(t, unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &clock))
	run.End()
	base, err := readBaseline(run.Layers()[0])
	must(t, err)
	if file := base.of("a"); !file.exists || clock.Nano() <= file.ctime {
		t.Errorf("the clock is at %d, and the file at %+v", clock.Nano(), file)
	}
}

func TestBeginRefusesBadFolders(t *testing.T) {
	root := t.TempDir()
	for _, folders := range [][]string{nil, {"relative"}, {root + "/missing"}, {root}} {
		if _, err := Begin(root+"/state", nil, folders, nil); err == nil {
			t.Errorf("%q was accepted", folders)
		}
	}
	if left, _ := os.ReadDir(root + "/state/" + runsFolder); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestDamagedRunsAreNeverApplied(t *testing.T) {
	stateDir := t.TempDir()
	var runs [3]*Run
	for i := range runs {
		run, err := Begin(stateDir, nil, []string{t.TempDir()}, nil)
		must(t, err)
		run.End()
		runs[i] = run
	}
	must(t, os.Truncate(runs[0].Layers()[0].beside(baselineFile), 20))
	must(t, os.WriteFile(runs[1].dir+"/"+recordFile, []byte(`{"version": 2}`), 0o600))
	must(t, errors.Join(os.Remove(runs[2].dir+"/"+recordFile), os.Chtimes(runs[2].dir, time.Time{}, time.Unix(1, 0))))
	listed, problems := List(stateDir)
	if _, err := os.Stat(runs[2].dir); len(listed) != 1 || len(problems) != 1 || err == nil {
		t.Fatal(listed, problems, err)
	}
	if _, err := listed[0].Compare(nil); err == nil {
		t.Error("half a baseline was read")
	}
}

func BenchmarkBeginOn100000Files(b *testing.B) {
	project, stateDir := b.TempDir(), b.TempDir()
	for folder := range 10_000 {
		dir := fmt.Sprintf("%s/%d/%d", project, folder/100, folder%100)
		must(b, os.MkdirAll(dir, 0o700))
		for file := range 10 {
			must(b, os.WriteFile(fmt.Sprintf("%s/file%d.go", dir, file), nil, 0o600))
		}
	}
	for b.Loop() {
		run, err := Begin(stateDir, nil, []string{project}, nil)
		must(b, err)
		run.End()
	}
}
