package f4

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/rootbox-dev/rootbox/internal/modp"
)

// An elimination finds the space that a matrix's remainders span. Goroutines
// sweep passes at the same time, and commit them in the order of their planning.
type elimination struct {
	*engine
	finished atomic.Bool // passes under way are not needed

	mu        sync.Mutex
	turn      sync.Cond
	schedule  *schedule
	planned   int
	committed int
	sheets    []sheet
	bytes     int64 // of the sheets and accumulators
}

// workers returns how many goroutines are to make at most this many passes over
// the matrix, and the bytes that they need.
func (e *engine) workers(passes int) (n int, bytes int64) {
	const smallMatrix = 1 << 13 // entries
	m := &e.matrix
	if n = min(e.opt.Threads, passes); m.entries < smallMatrix || n < 1 {
		n = 1
	}
	for len(e.reducers) < n {
		e.reducers = append(e.reducers, new(reducer))
	}
	return n, int64(n) * modp.AccumulatorBytes * int64(len(m.pivots)+m.slots)
}

// echelon returns the reduced echelon form of the targets' remainders.
func (e *engine) echelon() ([]row, error) {
	e.matrix.sortTargets()
	x := &elimination{engine: e, schedule: e.newSchedule()}
	x.turn.L = &x.mu
	var workers int
	workers, x.bytes = e.workers((len(e.matrix.targets) + lanes - 1) / lanes)
	if err := e.afford(x.bytes); err != nil {
		return nil, err
	}
	e.recorder.begin(&e.matrix)
	err := e.opt.For(e.ctx, workers, func(_, i int) error {
		return x.work(e.reducers[i])
	})
	if err = cmp.Or(err, e.ctx.Err()); err != nil {
		return nil, err
	}
	x.schedule.close()
	return x.substitute(workers)
}

func (x *elimination) stopped() bool { return x.finished.Load() || x.ctx.Err() != nil }

// work makes passes until no more are needed.
func (x *elimination) work(r *reducer) error {
	for {
		p, number, ok := x.plan()
		if !ok {
			return nil
		}
		if r.round != x.rounds {
			r.reset(x.engine)
		}
		stat.passes++
		if p.rng == nil {
			r.putTargets(p.targets)
		} else {
			r.combine(p.targets, p.rng)
		}
		if !r.sweep(x.stopped) || !x.catchUp(r, number) {
			x.finish()
			return nil
		}
		if err := x.commit(r, p); err != nil {
			x.finish()
			return err
		}
	}
}

// plan returns the next pass and its number, or false if there is none.
func (x *elimination) plan() (p pass, number int, ok bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for !x.finished.Load() {
		if p, ok = x.schedule.next(); ok {
			x.planned++
			return p, x.planned - 1, true
		}
		x.turn.Wait()
	}
	return p, 0, false
}

// finish makes all goroutines give up their passes.
func (x *elimination) finish() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.finished.Store(true)
	x.turn.Broadcast()
}

// catchUp reduces by the sheets of all passes before the one with this number,
// as they come. It returns false if the pass is to be given up.
func (x *elimination) catchUp(r *reducer, number int) bool {
	for done := 0; ; {
		x.mu.Lock()
		for x.committed < number && done == len(x.sheets) && !x.finished.Load() {
			x.turn.Wait()
		}
		sheets, all := x.sheets[done:], x.committed == number
		x.mu.Unlock()
		if x.stopped() {
			return false
		}
		r.reduceBy(sheets)
		if done += len(sheets); all {
			return true
		}
	}
}

// commit adds what a pass found to the sheets.
func (x *elimination) commit(r *reducer, p pass) error {
	sheets, independent := r.echelonize(p.first)
	x.recorder.note(r.uses, independent)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sheets = append(x.sheets, sheets...)
	for _, s := range sheets {
		x.bytes += 3 * 4 * int64(len(s.coefs)) // with the two copies to come
	}
	x.committed++
	if x.schedule.report(p, r.cost, independent); x.schedule.done() {
		x.finished.Store(true)
	}
	x.turn.Broadcast()
	return x.afford(x.bytes)
}

// substitute returns the sheets' rows, reduced by one another.
func (x *elimination) substitute(workers int) ([]row, error) {
	var rows []row
	var later []int // for each row, the first sheet after its own
	for i, s := range x.sheets {
		rows = append(rows, s.rows...)
		for range s.rows {
			later = append(later, i+1)
		}
	}
	if len(x.sheets) <= 1 {
		return rows, nil
	}
	n := len(rows) - len(x.sheets[len(x.sheets)-1].rows)
	opt := x.opt
	opt.Threads = workers
	return rows, opt.For(x.ctx, (n+lanes-1)/lanes, func(worker, i int) error {
		r, part := x.reducers[worker], rows[i*lanes:min(n, (i+1)*lanes)]
		if r.round != x.rounds {
			r.reset(x.engine)
		}
		r.Reset(x.field, len(x.matrix.pivots)) // It may have given up a pass.
		for lane, row := range part {
			r.Put(lane, row.cols, row.coefs)
		}
		r.reduceBy(x.sheets[later[i*lanes]:])
		r.keepRests(part)
		return nil
	})
}

// remainders returns the remainder of each target.
func (e *engine) remainders() ([]row, error) {
	targets := e.matrix.targets
	passes := (len(targets) + lanes - 1) / lanes
	opt := e.opt
	var bytes atomic.Int64
	workers, fixed := e.workers(passes)
	if err := e.afford(fixed); err != nil {
		return nil, err
	}
	opt.Threads = workers
	for _, r := range e.reducers[:workers] {
		r.reset(e)
	}
	e.recorder.begin(&e.matrix)
	rows := make([]row, len(targets))
	return rows, opt.For(e.ctx, passes, func(worker, i int) error {
		r, from, to := e.reducers[worker], i*lanes, min(len(rows), (i+1)*lanes)
		r.putTargets(targets[from:to])
		if !r.sweep(func() bool { return e.ctx.Err() != nil }) {
			return e.ctx.Err()
		}
		e.recorder.note(r.uses, 1<<lanes-1)
		r.keepRests(rows[from:to])
		for k := from; k < to; k++ {
			rows[k].lead, rows[k].target = None, int32(k)
			bytes.Add(3 * 4 * int64(len(rows[k].coefs))) // with the copy that is handed out
		}
		return e.afford(fixed + bytes.Load())
	})
}
