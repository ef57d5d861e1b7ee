package f4

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A ledger follows an engine's memory, in bytes.
type ledger struct {
	held          int64 // by the groups and elements
	heldAfterDrop int64
	claimed       atomic.Int64 // for reducing the matrix
	large         bool         // the matrix is over largeMatrix
}

// claim notes that reducing the matrix takes this many more bytes, and returns
// an error if the computation may not have them.
func (e *engine) claim(bytes int64) error {
	if bytes = e.claimed.Add(bytes); e.opt.MaxMemory <= 0 {
		return nil
	}
	return e.opt.Afford("the Gröbner basis", float64(bytes+e.held+16*int64(cap(e.pairs))+e.draft.bytes()+e.matrix.bytes()))
}

func (g *group) bytes() int64 { return 8*int64(len(g.keys)) + 4*int64(len(g.coefs)) }

// dropUnusedGroups empties the groups that no live element, pair or input is in,
// whenever the basis has doubled.
func (e *engine) dropUnusedGroups() {
	if e.held < 2*e.heldAfterDrop+1<<20 {
		return
	}
	used := make([]bool, len(e.groups))
	for i := range e.live.members {
		used[e.elements[i].group.id] = true
	}
	for _, p := range e.pairs {
		used[e.elements[p.older].group.id], used[e.elements[p.newer].group.id] = true, true
	}
	for _, g := range e.waiting {
		used[g.group.id] = true
	}
	for i, g := range e.groups {
		if !used[i] {
			e.held -= g.bytes()
			g.keys, g.coefs = nil, nil
		}
	}
	e.heldAfterDrop = e.held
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
