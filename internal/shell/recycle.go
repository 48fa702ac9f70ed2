package shell

import "sync"

// frameStock holds as many frames as a short command needs. Frames are most of what an analysis
// allocates and none outlives it, so the next analysis uses them again.
type frameStock struct {
	frames [20]frame
	used   int
}

var frameStocks = sync.Pool{New: func() any { return new(frameStock) }}

func takeFrameStock() *frameStock { return frameStocks.Get().(*frameStock) }

func (s *frameStock) giveBack() {
	clear(s.frames[:s.used])
	s.used = 0
	frameStocks.Put(s)
}

// copy returns a frame like f, for an inner piece to change.
func (f *frame) copy() *frame {
	stock := f.stock
	if stock.used == len(stock.frames) {
		return new(*f)
	}
	inner := &stock.frames[stock.used]
	*inner = *f
	stock.used++
	return inner
}
