package replay

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/mont"
)

// echelon runs a step whose results are the reduced echelon form of its rows'
// remainders. That is the remainders times the inverse of their pivot columns.
func (m *Machine) echelon(ctx context.Context, s *step) error {
	n, width := len(s.Rows), len(s.kept)
	remainders, rest := carve(m.scratch, n, width)
	inverse, _ := carve(rest, n, n)
	err := m.inBlocks(ctx, n, func(w *worker, from, to int) error {
		var dst [mont.MaxRows][]mont.Pack
		for r, row := range s.order[from:to] {
			dst[r] = remainders[row]
		}
		return w.reduce(ctx, s, s.order[from:to], dst[:to-from])
	})
	if err != nil {
		return err
	}
	for j, result := range s.Results {
		k, _ := slices.BinarySearch(s.kept, uint32(result.Lead))
		for i, row := range remainders {
			inverse[i][j] = row[k]
		}
	}
	if err := m.invert(ctx, inverse); err != nil {
		return err
	}
	return m.inBlocks(ctx, n, func(w *worker, from, to int) error {
		results, _ := carve(w.rows, to-from, width)
		w.multiply(results, inverse[from:to], remainders)
		for r, result := range s.Results[from:to] {
			m.save(result, s.kept, results[r])
		}
		return nil
	})
}

// invert inverts a in place by Gauss–Jordan elimination without pivoting, and
// fails the lanes that meet a zero pivot.
func (m *Machine) invert(ctx context.Context, a [][]mont.Pack) error {
	for j, row := range a {
		if err := ctx.Err(); err != nil {
			return err
		}
		scale := m.lanes.Inv(row[j])
		for lane, c := range scale {
			if c == 0 {
				m.failed.Or(1 << lane)
			}
		}
		row[j] = m.lanes.One()
		m.lanes.Scale(row, scale)
		for i, other := range a {
			if factor := other[j]; i != j && factor != (mont.Pack{}) {
				other[j] = mont.Pack{}
				m.lanes.AddMul(other, row, factor.Neg())
			}
		}
	}
	return nil
}

// multiply sets dst to a·b, where a has at most MaxRows rows.
func (w *worker) multiply(dst, a, b [][]mont.Pack) {
	tile, cols := w.tiles[0], w.counted[:len(b[0])]
	w.block.Reset(w.lanes, len(a))
	terms := 0
	for k, row := range b {
		factors, nonzero := tile.Next(), false
		for r := range a {
			factors[r].Set(a[r][k].Neg())
			nonzero = nonzero || a[r][k] != mont.Pack{}
		}
		if nonzero {
			tile.Push(row)
		}
		if tile.Len() < mont.TileTerms && k < len(b)-1 {
			continue
		}
		if terms += tile.Len(); terms > mont.MaxTerms {
			for _, col := range cols {
				w.block.Fold(col)
			}
			terms = tile.Len()
		}
		w.block.Add(tile, cols, 0)
		tile.Clear()
	}
	w.drain(dst, cols)
}
