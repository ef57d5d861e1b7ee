package replay

import (
	"context"

	"github.com/rootbox-dev/rootbox/internal/f4"
	"github.com/rootbox-dev/rootbox/internal/mont"
)

// A Machine runs a program. It serves one goroutine, and may run many times.
// After an error it is of no more use.
type Machine struct {
	*Program
	lanes   *mont.Lanes
	good    [Lanes]bool
	vectors [][]mont.Pack
	scratch []mont.Pack
	block   *mont.Block
	tiles   []*mont.Tile
	counted []uint32 // 0, 1, 2, …
}

// NewMachine returns a machine for p.
func (p *Program) NewMachine() *Machine {
	m := &Machine{
		Program: p,
		vectors: make([][]mont.Pack, p.trace.Vectors),
		scratch: mont.Aligned[mont.Pack](p.scratch),
		block:   mont.NewBlock(p.columns),
		counted: make([]uint32, p.columns),
	}
	store := mont.Aligned[mont.Pack](p.store)
	for i, s := range p.spans {
		m.vectors[i] = store[s.from:][:s.size:s.size]
	}
	for range p.tiles {
		m.tiles = append(m.tiles, mont.NewTile())
	}
	for col := range m.counted {
		m.counted[col] = uint32(col)
	}
	return m
}

// Run repeats the trace on the input modulo each prime, and reports the lanes
// in which it went as it was learned. Inputs have the supports of the trace's
// input. A nil one makes its lane fail.
func (m *Machine) Run(ctx context.Context, primes [Lanes]uint32, inputs [Lanes]*f4.System) ([Lanes]bool, error) {
	m.lanes = mont.NewLanes(primes)
	for lane, input := range inputs {
		if m.good[lane] = input != nil; !m.good[lane] {
			continue
		}
		f := m.lanes.Fields[lane]
		for i, p := range input.Polys {
			if len(m.vectors[i]) == 0 {
				m.vectors[i] = make([]mont.Pack, len(p.Coefs))
			}
			for k, c := range p.Coefs {
				m.vectors[i][k][lane] = f.From(c)
			}
		}
	}
	for i := 0; i < len(m.steps) && m.good != [Lanes]bool{}; i++ {
		do := m.normalForms
		if m.steps[i].Echelon {
			do = m.echelon
		}
		if err := do(ctx, &m.steps[i]); err != nil {
			return m.good, err
		}
	}
	return m.good, nil
}

// Field returns the field of one lane in the last run.
func (m *Machine) Field(lane int) *mont.Field { return m.lanes.Fields[lane] }

// Packs returns the coefficients of the trace's form numbered k, before its
// Negate is applied. The next run changes them.
func (m *Machine) Packs(k int) []mont.Pack {
	form := &m.trace.Forms[k]
	if len(form.Support) == 0 {
		return nil
	}
	return m.vectors[form.Vector]
}

// Form sets dst to one lane of the coefficients of the trace's form numbered k,
// in [0, p).
func (m *Machine) Form(dst []uint32, lane, k int) {
	f, sign := m.Field(lane), mont.Residue(1)
	if m.trace.Forms[k].Negate {
		sign = -1
	}
	packs := m.Packs(k)
	for i := range packs {
		dst[i] = f.Value(sign * packs[i][lane])
	}
}

// expectZero fails the lanes in which x is not zero.
func (m *Machine) expectZero(x *mont.Pack) {
	if *x != (mont.Pack{}) {
		for lane, c := range x {
			m.good[lane] = m.good[lane] && c == 0
		}
	}
}

// blocks yields the bounds of nearly equal runs of at most MaxRows out of n.
func blocks(n int) func(yield func(from, to int) bool) {
	count := (n + mont.MaxRows - 1) / mont.MaxRows
	return func(yield func(from, to int) bool) {
		for i := 0; i < count && yield(i*n/count, (i+1)*n/count); {
			i++
		}
	}
}

// carve cuts rows of the given width from the start of store.
func carve(store []mont.Pack, rows, width int) (matrix [][]mont.Pack, rest []mont.Pack) {
	for range rows {
		matrix, store = append(matrix, store[:width]), store[width:]
	}
	return matrix, store
}
