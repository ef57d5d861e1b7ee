package replay

import (
	"context"

	"github.com/rootbox-dev/rootbox/internal/f4"
	"github.com/rootbox-dev/rootbox/internal/mont"
)

// normalForms runs a step whose results are its rows' remainders.
func (m *Machine) normalForms(ctx context.Context, s *step) error {
	remainders, _ := carve(m.scratch, mont.MaxRows, len(s.kept))
	for from, to := range blocks(len(s.Rows)) {
		if err := m.reduce(ctx, s, s.order[from:to], remainders[:to-from]); err != nil {
			return err
		}
		for r, row := range s.order[from:to] {
			m.store(s.Results[row], s.kept, remainders[r])
		}
	}
	return nil
}

// reduce sets dst to the remainders of a few rows, in the kept columns.
func (m *Machine) reduce(ctx context.Context, s *step, rows []int, dst [][]mont.Pack) error {
	b := m.block
	b.Reset(m.lanes, len(rows))
	for r, row := range rows {
		m.subtract(r, s.Rows[row])
	}
	for i := range s.ops {
		if i%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		o := &s.ops[i]
		tile := m.tiles[o.tile]
		if b.Take(tile.Next(), o.lead) && o.vector != f4.None {
			tile.Push(m.vectors[o.vector])
		}
		for _, col := range o.folds {
			b.Fold(col)
		}
		if tile.Len() > 0 {
			if b.Add(tile, o.cols, int(o.back)); o.back == 0 {
				tile.Clear()
			}
		}
	}
	column := m.tiles[0].Next()
	for _, col := range s.vanishing {
		if b.Take(column, col) {
			for r := range rows {
				m.expectZero(&column[r].Pack)
			}
		}
	}
	m.drain(dst, s.kept)
	return nil
}

// subtract takes a row from row r of the block. Taking a column negates it again.
func (m *Machine) subtract(r int, row f4.Row) {
	tile, one := m.tiles[0], m.lanes.One()
	factors := tile.Next()
	*factors = mont.Factors{}
	factors[r].Set(one.Neg())
	add := func(vector []mont.Pack, cols []uint32) {
		tile.Push(vector)
		m.block.Add(tile, cols, 0)
		tile.Clear()
	}
	if row.Lead != f4.None {
		add([]mont.Pack{one}, m.counted[row.Lead:][:1])
	}
	if len(row.Tail) > 0 {
		add(m.vectors[row.Vector], row.Tail)
	}
}

// drain takes these columns of the block into dst, which has a row for each.
func (m *Machine) drain(dst [][]mont.Pack, cols []uint32) {
	column := m.tiles[0].Next()
	for k, col := range cols {
		if m.block.Take(column, col) {
			for r, row := range dst {
				row[k] = column[r].Pack
			}
		} else {
			for _, row := range dst {
				row[k] = mont.Pack{}
			}
		}
	}
}

// store saves a result whose values in cols are row.
func (m *Machine) store(result f4.Row, cols []uint32, row []mont.Pack) {
	var vector []mont.Pack
	if len(result.Tail) > 0 {
		vector = m.vectors[result.Vector]
	}
	at := 0
	for k, col := range cols {
		switch {
		case at < len(vector) && result.Tail[at] == col:
			vector[at] = row[k]
			at++
		case int32(col) != result.Lead:
			m.expectZero(&row[k])
		}
	}
}
