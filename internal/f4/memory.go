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

func (e *engine) dropDraft() {
	e.draft, e.reducers = draft{}, nil
	for i := range e.scratch {
		e.scratch[i].batches = nil
	}
}

func (e *engine) dropMatrix() {
	e.dropDraft()
	e.matrix = matrix{}
}

func (e *engine) dropLargeDraft() {
	bytes := e.draft.bytes() + e.matrix.bytes()
	if e.large = bytes > largeMatrix; !e.large {
		return
	}
	e.dropDraft()
	if bytes > 2*largeMatrix {
		debug.FreeOSMemory() // The holes that it leaves are too small for accumulators.
	} else {
		runtime.GC()
	}
}

func (e *engine) dropLargeMatrix() {
	if e.large {
		e.dropMatrix()
		runtime.GC()
	}
}
