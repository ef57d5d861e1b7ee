package f4

import (
	"math"
	"math/bits"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// A pair is two elements of a basis whose S-polynomial has yet to be reduced.
type pair struct {
	older, newer int32
	degree       uint64 // of the least common multiple of their leading monomials
}

// A queue holds a basis's pairs, less those that Gebauer and Möller's criteria
// discard.
type queue struct {
	pairs                        []pair
	partners, coprime, one, more bitset
}

// pairUp adds the pairs of g, which is about to join b. They are one for each
// minimal generator of the ideal (live leading monomials) : (that of g), unless
// a monomial coprime to g's gives it.
func (q *queue) pairUp(b *basis, g *element, s *scratch) {
	q.partners = append(q.partners[:0], b.live...)
	q.coprime = append(q.coprime[:0], b.live...)
	for v, e := range g.lead {
		if set := b.leads.above(v, 0); e > 0 && set != nil {
			for w := range q.coprime {
				q.coprime[w] &^= set[w]
			}
		}
	}
	q.pairByVariables(b, g)
	for w := range q.coprime {
		q.coprime[w] &= q.partners[w]
	}
	for _, candidates := range [...]bitset{q.coprime, q.partners} {
		for i := range candidates.members {
			if q.partners.has(i) {
				q.dropMultiples(b, g.lead, i, s)
			}
		}
		for w := range q.partners {
			q.partners[w] &^= q.coprime[w]
		}
	}
	for i := range q.partners.members {
		lcm(s.mono, g.lead, b.elements[i].lead)
		q.pairs = append(q.pairs, pair{int32(i), int32(len(b.elements)), degreeOf(s.mono)})
	}
}

// pairByVariables settles the generators that are single variables, which are
// most, and drops their multiples from the partners.
func (q *queue) pairByVariables(b *basis, g *element) {
	// more is the elements whose quotient by g's monomial has degree above 1.
	q.one, q.more = resize(q.one, len(b.live)), resize(q.more, len(b.live))
	one, more := q.one, q.more[:len(q.one)]
	clear(one)
	clear(more)
	for v, e := range g.lead {
		for _, set := range [...]bitset{b.leads.above(v, e), b.leads.above(v, e+1)} {
			if set != nil {
				for w, word := range set[:len(one)] {
					more[w] |= one[w] & word
					one[w] |= word
				}
			}
		}
	}
	for v, e := range g.lead {
		set := b.leads.above(v, e)
		if set == nil {
			continue
		}
		partner, needless := -1, false
		for w, live := range b.live {
			if found := live & set[w] &^ more[w]; found != 0 {
				if partner < 0 {
					partner = 64*w + bits.TrailingZeros64(found)
				}
				needless = needless || found&q.coprime[w] != 0
			}
		}
		if partner < 0 {
			continue
		}
		for w := range q.partners {
			q.partners[w] &^= set[w]
		}
		if !needless {
			q.pairs = append(q.pairs, pair{int32(partner), int32(len(b.elements)), g.degree + 1})
		}
	}
}

// dropMultiples drops the other partners whose least common multiple with m is
// a multiple of partner i's.
func (q *queue) dropMultiples(b *basis, m poly.Monomial, i int, s *scratch) {
	s.sets = s.sets[:0]
	lead := b.elements[i].lead
	for _, v := range b.vars[i] {
		if e := lead[v]; e > m[v] {
			s.sets = append(s.sets, b.leads.above(int(v), e-1))
		}
	}
	q.partners.removeCommon(s.sets)
	q.partners.add(i)
}

// lowestDegree returns the least degree of a pair, or the greatest number.
func (q *queue) lowestDegree() uint64 {
	degree := uint64(math.MaxUint64)
	for _, p := range q.pairs {
		degree = min(degree, p.degree)
	}
	return degree
}

// take removes the pairs of this degree and returns them.
func (q *queue) take(degree uint64) (taken []pair) {
	q.pairs = slices.DeleteFunc(q.pairs, func(p pair) bool {
		if p.degree == degree {
			taken = append(taken, p)
		}
		return p.degree == degree
	})
	return taken
}

// chained reports whether an element that came after p makes it needless: its
// monomial divides p's least common multiple, and has a smaller one with both
// of p's elements.
func (b *basis) chained(p pair, s *scratch) bool {
	older, newer := b.elements[p.older].lead, b.elements[p.newer].lead
	lcm(s.mono, older, newer)
	starts := b.leads.nonDivisors(s.starts, s.mono)
	for first := int(p.newer) / 64 &^ (span - 1); first < len(b.live); first += span {
		divisors := b.leads.outside(starts, first)
		for k := range bitset(divisors[:]).members {
			i := 64*first + k
			if i >= len(b.elements) {
				return false
			}
			if m := b.elements[i].lead; i > int(p.newer) && fallsShort(m, older, s.mono) && fallsShort(m, newer, s.mono) {
				return true
			}
		}
	}
	return false
}

// fallsShort reports whether the least common multiple of two divisors of m is
// not m.
func fallsShort(a, b, m poly.Monomial) bool {
	for v, e := range m {
		if max(a[v], b[v]) < e {
			return true
		}
	}
	return false
}

func lcm(m, a, b poly.Monomial) {
	for v := range m {
		m[v] = max(a[v], b[v])
	}
}
