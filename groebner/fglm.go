package groebner

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/f4"
	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// Change of order, after Faugère, Gianni, Lazard and Mora. The monomials are
// taken in the new order, as vectors of the quotient algebra. One that depends
// on those before it leads an element of the new basis; any other is standard.
//
// They are taken a block at a time, as if all were standard, so that nearly all
// the elimination is matrix products. Multiples of one that proves dependent are
// thrown away.

const (
	// maxFGLMDegree keeps the 12·D² bytes of the elimination to 13 GB.
	maxFGLMDegree = 1 << 15
	fglmBlock     = 64
)

// A candidate is a monomial of the new ring: parent times a variable, or 1.
type candidate struct {
	mono     poly.Monomial
	parent   *candidate
	variable int
	vector   []modp.Signed
}

type orderChange struct {
	*algebra
	ring  *poly.Ring
	drop  int
	queue []*candidate // descending

	standard []poly.Monomial
	// Row k is a vector, with 1 in column pivots[k] and 0 in the other pivots,
	// followed by its coordinates in standard.
	rows      [][]modp.Signed
	pivots    []int
	leads     []poly.Monomial
	relations [][]modp.Signed // the tails of the new basis, in standard
}

// changeOrder returns the answer to p, whose ideal is the algebra's.
func (a *algebra) changeOrder(ctx context.Context, p problem) (*f4.System, error) {
	ring, opt := *p.ring(), a.opt
	ring.Char = a.field.P
	c := &orderChange{algebra: a, ring: &ring, drop: p.drop, queue: []*candidate{{mono: make(poly.Monomial, len(ring.Vars))}}}
	if err := opt.Afford("the change of order", 12*float64(a.degree)*float64(a.degree)); err != nil {
		return nil, err
	}
	for len(c.queue) > 0 {
		opt.Report(run.Progress{Phase: "change of order", Done: len(c.standard), Total: a.degree})
		block, err := c.nextBlock(ctx)
		if err == nil {
			err = c.eliminate(ctx, block)
		}
		if err != nil {
			return nil, err
		}
	}
	return c.result(), nil
}

func (c *orderChange) superfluous(m poly.Monomial) bool {
	return slices.ContainsFunc(c.leads, func(lead poly.Monomial) bool { return lead.Divides(m) })
}

// nextBlock returns the next candidates, with their vectors.
func (c *orderChange) nextBlock(ctx context.Context) (block []*candidate, err error) {
	// A short block follows a relation, so that little is thrown away.
	size := min(fglmBlock, c.degree-len(c.standard)+1, 4+len(c.standard)/(1+len(c.leads)))
	for len(block) < size && len(c.queue) > 0 && err == nil {
		next := c.queue[len(c.queue)-1]
		if c.queue = c.queue[:len(c.queue)-1]; c.superfluous(next.mono) {
			continue
		}
		if next.parent == nil {
			next.vector = c.one()
		} else {
			next.vector, err = c.multiply(ctx, c.drop+next.variable, next.parent.vector)
		}
		block, next.parent = append(block, next), nil
		// Raising no variable before the last one present reaches each monomial once.
		for v, e := range slices.Backward(next.mono) {
			child := &candidate{mono: slices.Clone(next.mono), parent: next, variable: v}
			child.mono[v]++
			at, _ := slices.BinarySearchFunc(c.queue, child, func(a, b *candidate) int { return c.ring.Compare(b.mono, a.mono) })
			if c.queue = slices.Insert(c.queue, at, child); e > 0 {
				break
			}
		}
	}
	return block, err
}

// eliminate sorts a block into standard and leading monomials.
func (c *orderChange) eliminate(ctx context.Context, block []*candidate) error {
	rows := make([][]modp.Signed, len(block))
	for k, cand := range block {
		rows[k] = append(make([]modp.Signed, 0, 2*c.degree), cand.vector...)[:2*c.degree]
	}
	if err := c.clearPivots(ctx, rows, 0); err != nil {
		return err
	}
	old := len(c.rows)
	for k, row := range rows {
		if c.superfluous(block[k].mono) {
			continue
		}
		c.clearRows(rows[k:k+1], old)
		pivot := slices.IndexFunc(row[:c.degree], func(x modp.Signed) bool { return x != 0 })
		if pivot < 0 {
			c.leads, c.relations = append(c.leads, block[k].mono), append(c.relations, slices.Clone(row[c.degree:][:len(c.standard)]))
			continue
		}
		row[c.degree+len(c.standard)] = 1
		c.field.Scale(row, c.field.Inv(c.field.Unsigned(row[pivot])))
		c.standard, c.rows, c.pivots = append(c.standard, block[k].mono), append(c.rows, row), append(c.pivots, pivot)
		c.clearRows(c.rows[old:len(c.rows)-1], len(c.rows)-1)
	}
	return c.clearPivots(ctx, c.rows[:old], old)
}

// clearPivots is clearRows on all threads.
func (c *orderChange) clearPivots(ctx context.Context, rows [][]modp.Signed, from int) error {
	const step = 16
	return c.opt.For(ctx, (len(rows)+step-1)/step, func(_, i int) error {
		c.clearRows(rows[i*step:min(len(rows), (i+1)*step)], from)
		return nil
	})
}

// clearRows makes rows zero in the pivot columns of c.rows[from:].
func (c *orderChange) clearRows(rows [][]modp.Signed, from int) {
	pivots, width := c.pivots[from:], c.degree+len(c.standard)
	if len(pivots) == 0 {
		return
	}
	used, factors := make([][]modp.Signed, len(rows)), make([][]modp.Signed, len(rows))
	for k, row := range rows {
		used[k], factors[k] = row[:min((width+15)&^15, len(row))], make([]modp.Signed, len(pivots))
		for j, pivot := range pivots {
			factors[k][j] = c.field.Negate(row[pivot])
		}
	}
	c.field.MulAdd(used, factors, c.rows[from:])
}

func (c *orderChange) result() *f4.System {
	out := &f4.System{Ring: c.ring, Proved: c.basis.Proved, Monomials: slices.Concat(c.standard, c.leads)}
	number := sortTable(out)
	numbers := make([]uint32, len(c.standard))
	for k, m := range c.standard {
		numbers[k] = number(m)
	}
	for i, tail := range c.relations {
		row := f4.Poly{Support: []uint32{number(c.leads[i])}, Coefs: []uint32{1}}
		for k, x := range slices.Backward(tail) {
			if x != 0 {
				row.Support, row.Coefs = append(row.Support, numbers[k]), append(row.Coefs, c.field.Unsigned(x))
			}
		}
		out.Polys = append(out.Polys, row)
	}
	return out
}
