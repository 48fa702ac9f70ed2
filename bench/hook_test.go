//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BenchmarkHook runs the whole hook process and an empty Go program in turns, and compares their medians.
// A flag before the word "hook" keeps the program from its shortcut, which shows what that saves.
func BenchmarkHook(b *testing.B) {
	p, bin := newProject(b, 200), b.TempDir()
	writeFile(b, filepath.Join(bin, "empty.go"), []byte("package main\n\nfunc main() {}\n"))
	hook, empty := build(b, bin, "wicket", "../cmd/wicket"), build(b, bin, "empty", filepath.Join(bin, "empty.go"))
	payload := fmt.Sprintf(`{"hook_event_name":"PreToolUse","cwd":%q,"permission_mode":"default","tool_name":"Bash","tool_input":%s}`,
		p.dir, commandInput(b, typicalCommand))

	peakKilobytes := 0
	run := func(program string, args ...string) (took time.Duration, output string) {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"HOME=" + p.home, "CLAUDE_PROJECT_DIR=" + p.dir, fmt.Sprint("CLAUDE_PID=", os.Getpid())}
		var stdout bytes.Buffer
		cmd.Dir, cmd.Stdin, cmd.Stdout = p.dir, strings.NewReader(payload), &stdout
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		took = time.Since(start)
		if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
			peakKilobytes = max(peakKilobytes, int(usage.Maxrss))
		}
		return took, stdout.String()
	}
	var hookTimes, plainTimes, emptyTimes []time.Duration
	afterEmpty := func(args ...string) time.Duration {
		took, _ := run(empty)
		emptyTimes = append(emptyTimes, took)
		took, answer := run(hook, args...)
		if !strings.Contains(answer, `"permissionDecision":"allow"`) {
			b.Fatalf("the hook answered %q", answer)
		}
		return took
	}
	for b.Loop() {
		hookTimes = append(hookTimes, afterEmpty("hook", "--managed-dir", p.managed))
		plainTimes = append(plainTimes, afterEmpty("--managed-dir", p.managed, "hook"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(hookTimes), "hook-ms")
	b.ReportMetric(median(plainTimes), "no-shortcut-ms")
	b.ReportMetric(median(emptyTimes), "empty-ms")
	b.ReportMetric(median(hookTimes)/median(emptyTimes), "ratio")
	// An upper bound: Linux also counts this process's memory, which the child shares until its exec.
	b.ReportMetric(float64(peakKilobytes)/1024, "peak-MB")
}

func build(b *testing.B, dir, name, source string) string {
	b.Helper()
	program := filepath.Join(dir, name)
	cmd := exec.Command("go", "build", "-o", program, source)
	cmd.Env = append([]string{"CGO_ENABLED=0"}, os.Environ()...)
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return program
}

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Millisecond)
}
