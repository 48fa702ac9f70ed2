package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wicket/wicket"
)

func decideInLoop(b *testing.B, policy *wicket.Policy, command string, want wicket.Verdict) {
	b.Helper()
	call := wicket.Call{Tool: "Bash", Input: commandInput(b, command)}
	b.ReportAllocs()
	for b.Loop() {
		if decision := policy.Decide(call); decision.Verdict != want {
			b.Fatalf("got %s, want %s: %s", decision.Verdict, want, decision.Reason)
		}
	}
}

func BenchmarkDecide(b *testing.B) {
	for _, size := range []struct{ rules, copies int }{{200, 1}, {2000, 1}, {200, 10}, {200, 100}} {
		b.Run(fmt.Sprintf("rules=%d/command=%dx", size.rules, size.copies), func(b *testing.B) {
			decideInLoop(b, newProject(b, size.rules).load(b), strings.Join(slices.Repeat([]string{typicalCommand}, size.copies), "\n"), wicket.Allow)
		})
	}
}

func BenchmarkDecideRead(b *testing.B) {
	for _, rules := range []int{200, 2000} {
		b.Run(fmt.Sprint("rules=", rules), func(b *testing.B) {
			decideInLoop(b, newProject(b, rules).load(b), "git status && sed -n 1,80p src/main.go", wicket.Allow)
		})
	}
}

// BenchmarkRecursiveRead is the worst case: no file is denied, so every one is looked at.
func BenchmarkRecursiveRead(b *testing.B) {
	const files, perFolder = 100_000, 50
	p := newProject(b, 200)
	for i := range files {
		folder := i / perFolder
		writeFile(b, filepath.Join(p.dir, fmt.Sprint("part", folder/perFolder), fmt.Sprint("folder", folder), fmt.Sprint("file", i, ".go")), nil)
	}
	decideInLoop(b, p.load(b), "grep -r TODO .", wicket.Allow)
}
