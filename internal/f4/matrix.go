package f4

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/modp"
)

// A matrix is some rows to be reduced, and a reducer for each of their
// monomials, and of the reducers', that the basis can reduce. One matrix's
// memory serves the next.
//
// While it is built, columns are numbered as they are met. Then they are
// renumbered by descending monomial.
type matrix struct {
	monomials   table
	multipliers table // a block's multiplier, then its group's id
	blocks      []block
	maps        arena[uint32]
	targets     []target
	entries     int64
	mapped      int64 // the columns of all blocks

	// By number of meeting:
	origins []origin
	place   []uint32 // the final column

	// By final column:
	order  []ranked // the number of meeting
	pivots []pivot

	slots  int // how many factors a sweep holds at once
	sorter sorter
	grown  []int32 // the blocks that have columns yet to be found
}

// A block is one monomial's multiples of the elements of one group. They share
// a list of columns, so their coefficients form a dense staircase.
type block struct {
	cols   []uint32 // for each monomial of the group, from needed on
	coefs  []modp.Signed
	group  *group
	needed int32 // the least start of its rows
	mapped int32 // from where cols is filled in
	rows   int32 // how many are reducers
	slot   int32 // where a sweep keeps their factors
}

// An origin is a row: a multiple of an element, in a block.
type origin struct {
	*element
	block int32
}

// A target is a row to be reduced.
type target struct {
	origin
	lead int32 // the column of its leading 1, or None
}

// A pivot is a column's reducer, laid out for the sweep. Between this reducer's
// column and that of the next in its block lie the block's columns [from, to).
type pivot struct {
	block    int32 // or None, for a column with no reducer
	offset   int32
	from, to int32
	next     uint32 // the next one's column, or 0
}

// columnBytes is about what a matrix keeps for a column outside its tables.
const columnBytes = 96

func (m *matrix) bytes() int64 {
	if m.monomials.words == 0 {
		return 0
	}
	return int64(m.monomials.bytes()) + int64(m.multipliers.bytes()) + 4*int64(m.maps.size) +
		72*int64(cap(m.blocks)) + columnBytes*int64(len(m.origins))
}

func (m *matrix) reset(l *layout) {
	m.monomials.reset(l.words)
	m.multipliers.reset(l.words + 1)
	m.maps.release()
	m.blocks, m.targets, m.origins, m.grown = m.blocks[:0], m.targets[:0], m.origins[:0], m.grown[:0]
	m.entries, m.mapped = 0, 0
}

// monomial returns the monomial of a final column.
func (m *matrix) monomial(col uint32) key { return m.monomials.key(m.order[col].id) }

// reducer returns the reducer of a final column. Its element is nil for none.
func (m *matrix) reducer(col uint32) origin { return m.origins[m.order[col].id] }

// tail returns the columns of a row's tail.
func (m *matrix) tail(row origin) []uint32 { return m.blocks[row.block].cols[row.start:] }

// arrange renumbers the columns and lays out the pivots.
func (e *engine) arrange() error {
	m := &e.matrix
	m.order = m.sorter.sort(e.layout, m.monomials.keys())
	m.place = resize(m.place, len(m.order))
	for col, r := range m.order {
		m.place[r.id] = uint32(col)
	}
	for i, t := range m.targets {
		if t.lead != None {
			m.targets[i].lead = int32(m.place[t.lead])
		}
	}
	// The last piece of work is serial, so it goes first.
	blocks, grain := m.blocks, e.blockGrain(len(m.blocks), m.mapped/4)
	return e.split(grain+len(blocks), grain, func(_ *scratch, from, to int) error {
		if from == 0 {
			m.layPivots()
		}
		for i := max(from, grain); i < to; i++ {
			b, place := &blocks[i-grain], m.place
			cols := b.cols[b.needed:]
			for k, id := range cols {
				cols[k] = place[id]
			}
		}
		return nil
	})
}

// blockGrain returns how many of n blocks make a piece of work for a goroutine,
// given their entries in all.
func (e *engine) blockGrain(n int, entries int64) int {
	const piece = 1 << 14
	return int(max(1, min(int64(n), int64(n)*piece/max(1, entries))))
}

// layPivots fills in the pivots, and gives each block slots for its factors.
// Blocks whose reducers do not interleave share slots, which so stay in cache.
func (m *matrix) layPivots() {
	m.pivots, m.slots = resize(m.pivots, len(m.order)), 0
	var unused [32][]int32 // by the logarithm of their number
	latest := make([]uint32, len(m.blocks))
	for col := len(m.order) - 1; col >= 0; col-- {
		row := m.reducer(uint32(col))
		if row.element == nil {
			m.pivots[col].block = None
			continue
		}
		b := &m.blocks[row.block]
		p := pivot{row.block, row.offset, row.start, row.group.size, latest[row.block]}
		if p.next != 0 {
			p.to = m.pivots[p.next].from
		} else {
			class := bits.Len32(uint32(b.rows - 1))
			if n := len(unused[class]) - 1; n >= 0 {
				b.slot, unused[class] = unused[class][n], unused[class][:n]
			} else {
				b.slot, m.slots = int32(m.slots), m.slots+1<<class
			}
			b.mapped = b.rows // now counts those yet to be met
		}
		m.pivots[col], latest[row.block] = p, uint32(col)
		if b.mapped--; b.mapped == 0 {
			class := bits.Len32(uint32(b.rows - 1))
			unused[class] = append(unused[class], b.slot)
		}
	}
}

// sortTargets puts the targets with the smallest monomials first, since those
// need the fewest reducers.
func (m *matrix) sortTargets() {
	first := func(t target) int32 {
		if t.lead == None && t.length() > 0 {
			return int32(m.tail(t.origin)[0])
		}
		return t.lead
	}
	slices.SortFunc(m.targets, func(a, b target) int {
		if tune[8] == 1 {
			return cmp.Or(cmp.Compare(first(a), first(b)), cmp.Compare(a.vector, b.vector))
		}
		if tune[8] == 2 {
			return cmp.Or(cmp.Compare(a.vector, b.vector), cmp.Compare(first(b), first(a)))
		}
		return cmp.Or(cmp.Compare(first(b), first(a)), cmp.Compare(a.vector, b.vector))
	})
}
