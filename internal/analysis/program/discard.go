package program

import (
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/effect"
)

// Discard describes the uses of a command that throw work away.
type Discard struct {
	Work effect.Work
	// With lists the options that must all be given, each with its choices between bars. One that stands twice must be given twice.
	With string
}

// Discards returns the work that the call is known to throw away, beside the files that it deletes.
func (c *Call) Discards() (work effect.Work) {
	if c.printsAbout || c.Has("--dry-run") {
		return 0
	}
	for _, discard := range c.Spec.Discards {
		if c.givesAll(discard.With) {
			work |= discard.Work
		}
	}
	return work
}

func (c *Call) givesAll(options string) bool {
	left := slices.Clone(c.Flags)
	for choices := range strings.FieldsSeq(options) {
		at := slices.IndexFunc(left, func(f Flag) bool { return f.Is(strings.Split(choices, "|")...) })
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return true
}
