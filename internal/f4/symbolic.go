package f4

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// A task is what a matrix is to reduce.
type task struct {
	degree  uint64 // at least that of each monomial below, and of their leading ones
	pairs   []pair
	polys   []*element
	columns []poly.Monomial // more monomials, which become the first to be met
}

// A tooNarrow says that a matrix needs a layout that holds this degree.
type tooNarrow uint64

func (tooNarrow) Error() string { return "f4: the layout is too narrow" }

// build makes e.matrix for a task. The polys are its first targets, in order.
func (e *engine) build(job task) error {
	for degree := job.degree; ; {
		if err := e.widen(degree); err != nil {
			return err
		}
		err := e.preprocess(job)
		if need, ok := errors.AsType[tooNarrow](err); ok {
			degree = uint64(need)
			continue
		}
		if err != nil {
			return err
		}
		m := &e.matrix
		e.rounds, e.work = e.rounds+1, e.work+m.entries
		if e.opt.Progress != nil {
			rows := len(m.targets)
			for i := range m.blocks {
				rows += int(m.blocks[i].rows)
			}
			e.opt.Report(run.Progress{Phase: "basis", Done: len(e.elements), Detail: fmt.Sprintf("degree %d, matrix %d×%d", job.degree, rows, len(m.origins))})
		}
		return e.arrange()
	}
}

// preprocess finds the rows and columns in waves: new rows give new columns,
// and those give new reducers. A column's reducer depends only on its monomial,
// so the order in which goroutines meet columns changes nothing.
func (e *engine) preprocess(job task) error {
	m, s := &e.matrix, &e.scratch[0]
	m.reset(e.layout)
	for _, mono := range job.columns {
		e.meet(mono, s)
	}
	for _, g := range job.polys {
		if need := g.degree + g.excess; need > e.layout.limit {
			return tooNarrow(need)
		}
		lead := int32(None)
		if g.lead != nil {
			lead = int32(e.meet(g.lead, s))
		}
		m.targets = append(m.targets, target{e.attach(g, None), lead})
	}
	if err := e.addPairs(job.pairs); err != nil {
		return err
	}
	for done := 0; ; {
		if err := cmp.Or(e.withinLimits(), e.mapGrownBlocks()); err != nil || done == m.monomials.count {
			return err
		}
		if err := e.addReducers(done); err != nil {
			return err
		}
		done = len(m.origins)
	}
}

func (e *engine) withinLimits() error {
	if e.opt.MaxWork > 0 && e.work+e.matrix.entries > e.opt.MaxWork {
		return run.Limitf("the Gröbner basis takes more than %d matrix entries", e.opt.MaxWork)
	}
	return e.afford(0)
}

// meet returns the number of a monomial's column.
func (e *engine) meet(mono poly.Monomial, s *scratch) uint32 {
	k := s.key[:e.layout.words]
	e.layout.pack(k, mono)
	return e.matrix.monomials.intern(k)
}

// addPairs adds both halves of each pair's S-polynomial. Of the rows with one
// leading monomial, the oldest element's is the reducer of the others.
func (e *engine) addPairs(pairs []pair) error {
	m, s := &e.matrix, &e.scratch[0]
	halves := make([]uint64, 0, 2*len(pairs))
	for _, p := range pairs {
		older, newer := e.elements[p.older], e.elements[p.newer]
		if need := p.degree + max(older.excess, newer.excess); need > e.layout.limit {
			return tooNarrow(need)
		}
		lcm(s.mono, older.lead, newer.lead)
		id := uint64(e.meet(s.mono, s)) << 32
		halves = append(halves, id|uint64(p.older), id|uint64(p.newer))
	}
	slices.Sort(halves)
	m.origins = append(m.origins, make([]origin, m.monomials.count)...)
	for _, half := range slices.Compact(halves) {
		id := int32(half >> 32)
		if row := e.attach(e.elements[uint32(half)], id); m.origins[id].element == nil {
			m.origins[id] = row
			m.blocks[row.block].rows++
		} else {
			m.targets = append(m.targets, target{row, id})
		}
	}
	return nil
}

// attach returns the multiple of g that leads with the monomial numbered lead,
// or g itself for None.
func (e *engine) attach(g *element, lead int32) origin {
	m, words := &e.matrix, e.layout.words
	k := e.scratch[0].key[:words+1]
	clear(k)
	if lead != None {
		for w, word := range m.monomials.key(uint32(lead)) {
			k[w] = word - g.key[w]
		}
	}
	k[words] = g.group.id
	id := int32(m.multipliers.intern(k))
	if int(id) == len(m.blocks) {
		m.blocks = append(m.blocks, block{coefs: g.group.coefs, group: g.group, needed: g.start, mapped: g.group.size})
		m.grown = append(m.grown, id)
	} else if b := &m.blocks[id]; g.start < b.needed {
		if b.needed == b.mapped {
			m.grown = append(m.grown, id)
		}
		b.needed = g.start
	}
	m.entries += int64(g.length()) + 1
	return origin{g, id}
}

// addReducers finds the reducers of the columns from number first on.
func (e *engine) addReducers(first int) error {
	m := &e.matrix
	m.origins = append(m.origins, make([]origin, m.monomials.count-len(m.origins))...)
	fresh := m.origins[first:]
	err := e.split(len(fresh), 512, func(s *scratch, from, to int) error {
		for i := from; i < to; i++ {
			if fresh[i].element != nil {
				continue
			}
			degree := e.layout.unpack(s.mono, m.monomials.key(uint32(first+i)))
			g := e.divisor(s.mono, s)
			if g != nil && degree+g.excess > e.layout.limit {
				return tooNarrow(degree + g.excess)
			}
			fresh[i] = origin{g, None}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, row := range fresh {
		if row.element != nil && row.block == None {
			fresh[i] = e.attach(row.element, int32(first+i))
			m.blocks[fresh[i].block].rows++
		}
	}
	return nil
}

// mapGrownBlocks finds the columns that blocks have come to need.
func (e *engine) mapGrownBlocks() error {
	m, words := &e.matrix, e.layout.words
	var entries int64
	for _, id := range m.grown {
		b := &m.blocks[id]
		entries += int64(b.mapped - b.needed)
		if b.cols == nil {
			size := m.maps.size
			if b.cols = m.maps.get(int(b.group.size)); m.maps.size > size {
				if err := e.afford(0); err != nil {
					return err
				}
			}
		}
	}
	stat.lookups += entries
	m.mapped += entries
	// A block whose first row had no tail may be listed twice.
	slices.Sort(m.grown)
	grown := slices.Compact(m.grown)
	m.grown = m.grown[:0]
	return e.split(len(grown), e.blockGrain(len(grown), entries*int64(words)), func(s *scratch, from, to int) error {
		for _, id := range grown[from:to] {
			b := &m.blocks[id]
			m.monomials.internProducts(b.cols[b.needed:b.mapped], b.group.keys[int(b.needed)*words:], m.multipliers.key(uint32(id)), s.key[:words])
			b.mapped = b.needed
		}
		return e.afford(0)
	})
}
