package shell

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/wicket/wicket/internal/base/disk"
	"github.com/wicket/wicket/internal/base/effect"
)

// A step takes a few microseconds. Text earns steps, so that the budgets follow the size of the input.
const (
	// baseSteps bounds the work on a short command, and baseStoredSteps that on the short files that it runs.
	baseSteps       = 60_000
	baseStoredSteps = 300_000
	// exactSteps is the part of baseStoredSteps in which states are kept apart.
	exactSteps = 30_000
	// maxCommandEarnings and maxStoredEarnings bound what all text together can earn.
	maxCommandEarnings = 400_000
	maxStoredEarnings  = 6_000_000
	// bytesPerStep prices text that is built or parsed.
	bytesPerStep = 64
)

// budget counts the steps that are left, and those that text has added.
type budget struct{ left, earned int }

func (b *budget) earn(steps, limit int) {
	steps = min(steps, limit-b.earned)
	b.left, b.earned = b.left+steps, b.earned+steps
}

// worth is the steps that shell text earns: enough to follow each line from several states.
func worth(text string) int {
	const bytesEarningStep, stepsPerByte, stepsPerLine = 8, 4, 96
	steps := len(text) / bytesEarningStep
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") {
			steps += min(stepsPerByte*len(line), stepsPerLine)
		}
	}
	return steps
}

// credit lets shell text from the disk earn its steps, once in each pass.
func (a *analysis) credit(text string) {
	if !a.credited[text] {
		a.credited[text] = true
		a.storedSteps.earn(worth(text), maxStoredEarnings)
	}
}

// spend takes steps from the budget, and reports whether the analysis may go on.
// Files have a budget of their own, so that a deny in the command still holds after one that is given up on.
func (f *frame) spend(steps int) bool {
	if f.stored || f.source.stored {
		return f.spendFrom(&f.storedSteps, steps)
	}
	return f.spendFrom(&f.steps, steps)
}

func (f *frame) spendFrom(b *budget, steps int) bool {
	b.left -= steps
	if b.left < 0 {
		f.giveUp("it takes too many steps to follow")
	}
	return b.left >= 0 && f.err == nil
}

// spendOnFile pays for one look through a file's text.
func (f *frame) spendOnFile(text string) bool {
	return f.spendFrom(&f.storedSteps, len(text)/(4*bytesPerStep))
}

// mustMergeStates reports whether a script on disk has branched so much that its states should be merged, to reach its end.
func (f *frame) mustMergeStates() bool {
	return (f.stored || f.source.stored) && f.storedSteps.left < baseStoredSteps-exactSteps+f.storedSteps.earned/2
}

// canGoOn reports whether steps are left.
func (f *frame) canGoOn() bool { return f.spend(0) }

// giveUp reports, once, that a part of the call was not followed. Anything may lie in that part,
// also inside a script on disk that shows no sign of it.
func (f *frame) giveUp(why string) {
	if !f.gaveUp {
		f.gaveUp = true
		f.unknown(effect.Boundless, why)
	}
}

func (f *frame) tooDeep() {
	if f.stored {
		f.giveUp("the script nests too deeply to follow")
	} else {
		f.err = errTooDeep
	}
}

// storedText returns what a file holds on disk. It gives up on one that is there and cannot be read whole.
func (f *frame) storedText(name string) string {
	text, isRead := f.read[name]
	if !isRead {
		switch content, ok := disk.Text(f.Files, name, MaxFileBytes); {
		case ok:
			text = plainText(content)
		case len(content) > MaxFileBytes:
			f.giveUp(f.shown(name) + " is larger than the limit of 16 MiB")
		default:
			f.checkUnreadable(name)
		}
		f.read[name] = text
		f.storedSteps.earn(len(text)/(bytesPerStep/4), maxStoredEarnings)
	}
	if !f.spendOnFile(text) {
		return ""
	}
	return text
}

// checkUnreadable gives up if a file that gave no text may give the command some, as through sudo or a named pipe.
func (f *frame) checkUnreadable(name string) {
	if mode, exists := f.Files.Type(disk.Real(f.Files, name)); exists && (mode.IsRegular() || mode&fs.ModeNamedPipe != 0) {
		f.giveUp(f.shown(name) + " cannot be read")
	}
}

// recursion is how far a script, a function or an alias is into calling itself.
type recursion struct {
	depth int
	// args are those of the innermost call, and widened is set if they stand for any.
	args    []effect.Word
	widened bool
}

// maxRecursion is the levels that are followed whatever their arguments.
const maxRecursion = 2

// enter marks something that takes no arguments as running. It reports false if that would be endless.
func (f *frame) enter(key string) (leave func(), ok bool) {
	_, leave, ok = f.enterWith(key, nil)
	return leave, ok
}

// enterWith is like enter, and returns the arguments to follow. Past [maxRecursion] they stay known only
// while they get fewer. One last level with unknown arguments then stands for all deeper ones.
func (f *frame) enterWith(key string, args []effect.Word) (followed []effect.Word, leave func(), ok bool) {
	outer := f.running[key]
	inner := recursion{depth: outer.depth + 1, args: args}
	if outer.depth >= maxRecursion && (outer.widened || len(args) >= len(outer.args)) {
		if outer.widened || slices.Equal(args, outer.args) {
			return nil, nil, false
		}
		inner.args, inner.widened = []effect.Word{{Text: effect.Hole, Many: true, Hint: eitherHint(effect.Word{}, args...)}}, true
	}
	f.running[key] = inner
	return inner.args, func() { f.running[key] = outer }, true
}
