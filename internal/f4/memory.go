package f4

import (
	"runtime"
	"runtime/debug"
)

// claim notes that reducing the matrix takes this many more bytes, and returns
// an error if the computation may not have them.
func (e *engine) claim(bytes int64) error {
	if bytes = e.claimed.Add(bytes); e.opt.MaxMemory <= 0 {
		return nil
	}
	return e.opt.Afford("the Gröbner basis", float64(bytes+e.held+16*int64(cap(e.pairs))+e.draft.bytes()+e.matrix.bytes()))
}

// Small matrices pass their memory on to the next. Large ones give it back as
// soon as they can, since the garbage collector would let the heap double first.
const largeMatrix = 24 << 20 // bytes

func (e *engine) dropMatrix() { e.draft, e.matrix, e.reducers = draft{}, matrix{}, nil }

func (e *engine) dropLargeDraft() {
	if e.large = e.draft.bytes()+e.matrix.bytes() > largeMatrix; e.large {
		e.draft, e.reducers = draft{}, nil
		debug.FreeOSMemory() // The holes are too small for the accumulators.
	}
}

func (e *engine) dropLargeMatrix() {
	if e.large {
		e.dropMatrix()
		runtime.GC()
	}
}
