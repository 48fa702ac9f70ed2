package shell

import "sync"

// stock holds as much as a short command needs of what an analysis allocates most.
// None of it outlives the analysis, so the next one uses it again.
type stock struct {
	analysis  analysis
	frames    shelf[frame]
	jumps     shelf[jumps]
	expanders shelf[expander]
}

var stocks = sync.Pool{New: func() any { return new(stock) }}

// newAnalysis returns one that must be ended when nothing refers to its frames any more.
func newAnalysis(around Surroundings) *analysis {
	s := stocks.Get().(*stock)
	s.analysis = analysis{Surroundings: around, steps: baseSteps, storedSteps: baseSteps, stock: s}
	return &s.analysis
}

func (a *analysis) end() {
	s := a.stock
	s.analysis = analysis{}
	s.frames.empty()
	s.jumps.empty()
	s.expanders.empty()
	stocks.Put(s)
}

type shelf[T any] struct {
	items [20]T
	used  int
}

// take returns a zero value.
func (s *shelf[T]) take() *T {
	if s.used == len(s.items) {
		return new(T)
	}
	s.used++
	return &s.items[s.used-1]
}

func (s *shelf[T]) empty() {
	clear(s.items[:s.used])
	s.used = 0
}

// copy returns a frame like f, for an inner piece to change.
func (f *frame) copy() *frame {
	inner := f.stock.frames.take()
	*inner = *f
	return inner
}

func (a *analysis) newJumps() *jumps { return a.stock.jumps.take() }
