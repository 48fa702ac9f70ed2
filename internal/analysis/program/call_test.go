package program

import (
	"strings"
	"testing"

	"github.com/wicket/wicket/internal/base/effect"
)

func TestParse(t *testing.T) {
	checkExamples(t, []example{
		{"frob --version", "opaque"},
		{"rm --version", "read-only"},
		{"rm --version a", "opaque; deletes a"},
		{"/bin/cat a", "read-only; reads a; prints input"},
		{"sort -k", "opaque"},
		{"sort -k … a", "opaque; reads a"},
		{"sort '--key=…' a", "read-only; reads a"},
		{"sort '-k…' a", "opaque; reads a"},
		{"sort --unique=false a", "opaque; reads a"},
		{"sort '--unique -z' a", "opaque; reads a"},
		{"sort ./…", "opaque; reads ./…"},
		{"sort './…'", "read-only; reads ./…"},
	})
}

func TestLimitsLeaveACallUnknown(t *testing.T) {
	for _, line := range []string{
		"cp " + strings.Repeat("-v a ", 1000),
		"fd " + strings.Repeat("-x a ; ", 100),
		"find " + strings.Repeat("a ", 100) + strings.Repeat("-exec a ; ", 100),
	} {
		if call := parseLine(line); call.Nature.IsProven() || call.GaveUp == "" {
			t.Errorf("%.20s: got %.80s, want an opaque call that was given up on", line, describe(call))
		}
	}
}

// FuzzParse gives any arguments to every program, and checks the promises of a Call.
func FuzzParse(f *testing.F) {
	for _, args := range []string{"", "''", "-", "--", "-x", "-i '' ''", "… '…' §", "-o a b c", "-exec ; -d @ -f", "x -e"} {
		f.Add(args)
	}
	programs := allPrograms()
	f.Fuzz(func(t *testing.T, args string) {
		if len(args) > 200 {
			t.Skip("every program gets each input, so long ones would take all of the time")
		}
		words := splitLine(args)
		for _, spec := range programs {
			name, _, _ := strings.Cut(spec.Names, " ")
			call := Parse(append(effect.Literal(name), words...))
			proven := call.Nature == effect.ReadOnly || call.Nature == effect.EditsFiles
			if proven && (call.Unproven != "" || call.MayHideOption) {
				t.Errorf("%s %s: is %s, though %q", name, args, describe(call), call.Unproven)
			}
		}
	})
}
