package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/wicket/wicket/internal/base/effect"
)

// frame is the context of one piece of a command. Inner pieces get a changed copy.
type frame struct {
	*analysis
	source *source
	origin effect.Origin
	depth  int

	// parent is the command that started this code, and incidental whether approving it approves the code.
	parent     *effect.Effect
	incidental bool
	doubt      string
	// stored is set inside a script that was on disk before the call.
	stored bool
	// elsewhere is set inside a container, and on another machine.
	elsewhere bool
	// loaded lists the files such as .env whose variables a program above has put into the environment.
	loaded []string
	// previous holds the commands right before this piece.
	previous []effect.Link

	// expanded is set only for a simple command with redirects. See noteExpanded.
	expanded **state

	in  stream
	out *sink
	// mayNotPrint is set when this piece may run any number of times while out collects.
	mayNotPrint bool
	// mayNotRun is the same with regard to the whole call.
	mayNotRun bool

	// jumps collects the states that leave by break, continue or return, and exits those that end the shell.
	loop, function, exits *jumps
	// aborts collects the states in which an expansion fails, so that the shell drops the rest of the line.
	aborts *jumps
	// errorReturns is set inside an eval or source of zsh, which goes on after it when any expansion fails.
	errorReturns bool
	// tested is set where a failure is looked at, so that errexit does not end the shell.
	tested bool
	sh     *shReading
}

type jumps struct {
	outer  *jumps
	states []*state
	// passed holds the states from which an error or a signal that is not foreseen may jump.
	passed []*state
}

func (j *jumps) taken() bool { return j != nil && len(j.states) > 0 }

// shReading is which shell is taken for sh, which is dash on some systems and bash on others.
type shReading struct{ isDash, dashDiffers bool }

// testing returns the frame for a condition.
func (f *frame) testing() *frame {
	inner := f.copy()
	inner.tested = true
	return inner
}

func (f *frame) mayAbort(s *state) { f.aborts.states = union(f.aborts.states, []*state{s}) }

// branch returns the frame for a piece that may run any number of times, or not at all.
func (f *frame) branch() *frame {
	inner := f.copy()
	inner.mayNotPrint, inner.mayNotRun = true, true
	return inner
}

// nested returns the frame one level further in, or nil at the limit.
func (f *frame) nested() *frame {
	if f.depth >= MaxNesting {
		f.tooDeep()
		return nil
	}
	inner := f.copy()
	inner.depth++
	return inner
}

// at returns the frame for the bytes of the current source between two positions.
func (f *frame) at(from, to syntax.Pos) *frame {
	inner, source := f.copy(), f.source
	start := offset(source.text, from)
	end := max(start, offset(source.text, to))
	inner.origin.Text, inner.origin.Via = effect.Display(source.text[start:end]), source.via
	if source.isCall {
		inner.origin.Start, inner.origin.End = start, end
	}
	if source.file != "" {
		line := source.linesBefore + int(from.Line())
		inner.origin.Via = &effect.Step{Outer: source.via, Label: source.file + ":" + strconv.Itoa(line), Written: !source.stored}
		if source.stored {
			inner.origin.Via.Stored = source.text
		}
	}
	return inner
}

// within returns the frame for what a command does.
func (f *frame) within(command *effect.Effect) *frame {
	inner := f.copy()
	inner.parent, inner.incidental = command, command.Incidental && f.incidental
	return inner
}

// aside returns the frame for effects that only denies, asks and guards apply to.
func (f *frame) aside() *frame {
	inner := f.copy()
	inner.incidental = true
	return inner
}

// doubting returns the frame for effects that may not happen. They need no approval of their own.
func (f *frame) doubting(why string) *frame {
	if why == "" {
		return f
	}
	inner := f.branch()
	inner.doubt, inner.incidental = why, true
	return inner
}

// step is the link by which the current piece leads to something inside it.
func (f *frame) step() *effect.Step {
	return &effect.Step{Outer: f.origin.Via, Label: f.origin.Text}
}

func (f *frame) emit(e *effect.Effect) *effect.Effect {
	e.Origin, e.Parent, e.Incidental, e.Doubt = f.origin, f.parent, f.incidental, f.doubt
	e.Index = len(f.effects)
	f.effects = append(f.effects, e)
	if len(f.loaded) > 0 && e.Kind == effect.Run {
		f.checkShown(e)
	}
	return e
}

func (f *frame) unknown(hides effect.Hides, why string) {
	f.emit(&effect.Effect{Kind: effect.Unknown, Gap: effect.Gap{Why: why, Hides: hides}})
}

func (f *frame) isZsh() bool { return f.source.dialect == effect.Zsh }

func (f *frame) mayBeZsh() bool { return f.source.eitherShell || f.isZsh() }

// isDash is asked where dash differs from bash, and has code for sh followed once as each.
func (f *frame) isDash() bool {
	f.sh.dashDiffers = f.sh.dashDiffers || f.source.dialect == effect.Sh
	return f.sh.isDash
}

// noteZshDiffers asks for a second pass if the current source may be run by zsh.
func (f *frame) noteZshDiffers() {
	f.zshDiffers = f.zshDiffers || f.source.eitherShell
}

// takesZshWay is asked where zsh differs from bash, and has text for either shell followed once as each.
func (f *frame) takesZshWay() bool {
	f.noteZshDiffers()
	return f.isZsh()
}

// copy returns a frame like f, for an inner piece to change.
func (f *frame) copy() *frame {
	inner := *f
	return &inner
}
