package f4

import (
	"math"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// noQuota is the quota of a matrix whose rank has no known bound.
const noQuota = math.MaxInt

// A census follows a square system, in a graded order, for as long as it behaves
// like a regular sequence.
//
// No n forms in n variables leave fewer standard monomials of a degree than a
// regular sequence does, whose counts are the coefficients of the product of
// (1-t^d)/(1-t) over the forms' degrees d. The same holds once they are
// homogenised. So if the counts have agreed in all lower degrees, and a matrix
// finds enough to make them agree in its own, its other rows reduce to zero.
type census struct {
	degrees  []uint64 // of the polynomials
	degree   uint64
	standard []uint32 // the monomials of that degree that were standard when it began
	surplus  int      // how many of them a regular sequence would not leave
	cost     int64    // the exponents that have been written
}

// newCensus returns nil for inputs that it does not apply to.
func newCensus(ring *poly.Ring, inputs []*element) *census {
	c := &census{standard: make([]uint32, len(ring.Vars))}
	for _, g := range inputs {
		if g.length() > 0 {
			c.degrees = append(c.degrees, g.degree)
		}
	}
	if !graded(ring) || len(c.degrees) != len(ring.Vars) || len(c.degrees) == 0 || slices.Contains(c.degrees, 0) {
		return nil
	}
	return c
}

func graded(ring *poly.Ring) bool { return ring.Order == poly.GrevLex || ring.Order == poly.GrLex }

// quota returns the greatest rank that the matrix of this degree can have. It
// ends the census once that has failed, or costs much beside the matrices.
func (e *engine) quota(degree uint64) int {
	c := e.census
	for c != nil && c.degree < degree && len(c.standard) > 0 {
		if c.surplus != 0 || !c.advance(&e.basis, &e.scratch[0], 1<<18+e.work/8) {
			c, e.census = nil, nil
		}
	}
	if c == nil {
		return noQuota
	}
	return c.surplus
}

// advance goes on to the next degree, or returns false at the cost limit.
func (c *census) advance(b *basis, s *scratch, limit int64) bool {
	n := len(c.degrees)
	var next []uint32
	for m := range slices.Chunk(c.standard, n) {
		for v := n - 1; v >= 0; v-- {
			if c.cost += int64(n); c.cost > limit {
				return false
			}
			if m[v]++; b.divisor(m, s) == None {
				next = append(next, m...)
			}
			if m[v]--; m[v] > 0 {
				break // so that each monomial comes up once
			}
		}
	}
	c.degree, c.standard = c.degree+1, next
	c.cost += int64(n) * int64(c.degree)
	c.surplus = len(next)/n - c.regularCount()
	return true
}

// regularCount returns how many standard monomials of the present degree a
// regular sequence leaves.
func (c *census) regularCount() int {
	series := make([]int, c.degree+1)
	series[0] = 1
	for _, d := range c.degrees {
		for k := c.degree; k >= d; k-- {
			series[k] -= series[k-d]
		}
		for k := range c.degree {
			series[k+1] += series[k]
		}
	}
	return series[c.degree]
}

// count takes note of what the matrix of the present degree found.
func (e *engine) count(found []*element) {
	if c := e.census; c != nil {
		if len(found) != c.surplus || slices.ContainsFunc(found, func(g *element) bool { return g.degree != c.degree }) {
			e.census = nil
		}
		c.surplus = 0
	}
}
