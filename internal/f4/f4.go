package f4

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// Options controls a computation.
type Options struct {
	run.Options
	// Exact reduces every S-polynomial, not random combinations of them, so
	// that no chance of error is left.
	Exact bool
	// LeadingOnly asks only for the basis's leading monomials.
	LeadingOnly bool
}

// Compute returns the reduced Gröbner basis of sys: monic, by increasing
// leading monomial, and empty for the zero ideal. Unless opt.Exact is set, it is
// wrong with probability below 2⁻⁶⁰.
func Compute(ctx context.Context, sys *System, opt Options) (*System, error) {
	if opt.LeadingOnly {
		if leads, err := leadsFromTop(ctx, sys, opt); err != nil {
			return nil, err
		} else if leads != nil {
			basis := monomialSystem(sys.Ring, leads)
			basis.Proved = true
			return basis, nil
		}
	}
	e, err := complete(ctx, sys, opt, false)
	if err != nil {
		return nil, err
	}
	basis, err := e.reduced()
	if err != nil {
		return nil, err
	}
	basis.Proved = !e.chanced
	return basis, nil
}

// reduced returns the reduced form of a complete basis.
func (e *engine) reduced() (*System, error) {
	basis := e.minimal()
	if e.opt.LeadingOnly {
		return monomialSystem(e.ring, leadsOf(basis)), nil
	}
	job := task{columns: leadsOf(basis)}
	for _, g := range basis {
		tail := *g
		tail.lead = nil
		job.polys, job.degree = append(job.polys, &tail), max(job.degree, g.degree)
	}
	if err := e.build(job); err != nil {
		return nil, err
	}
	rows, err := e.remainders()
	if err != nil {
		return nil, err
	}
	for i := range rows {
		rows[i].lead = int32(e.matrix.place[i])
	}
	return e.export(rows)
}

func leadsOf(elements []*element) []poly.Monomial {
	leads := make([]poly.Monomial, len(elements))
	for i, g := range elements {
		leads[i] = g.lead
	}
	return leads
}

// monomialSystem returns increasing monomials as polynomials.
func monomialSystem(ring *poly.Ring, monomials []poly.Monomial) *System {
	n := len(monomials)
	sys := &System{Ring: ring, Monomials: monomials, Polys: make([]Poly, n)}
	slices.Reverse(sys.Monomials)
	for i := range sys.Polys {
		sys.Polys[i] = Poly{[]uint32{uint32(n - 1 - i)}, []uint32{1}}
	}
	return sys
}

// NormalForms returns the remainder of each of polys on division by basis,
// which is a Gröbner basis of the same ring.
func NormalForms(ctx context.Context, basis, polys *System, opt run.Options) (*System, error) {
	e := newEngine(ctx, basis, Options{Options: opt})
	divisors, err := e.load(basis)
	if err != nil {
		return nil, err
	}
	for _, g := range divisors {
		if s := &e.scratch[0]; e.makeMonic(g) && e.divisor(g.lead, s) == None {
			e.add(g, s)
		}
	}
	var job task
	if job.polys, err = e.load(polys); err != nil {
		return nil, err
	}
	for _, g := range job.polys {
		job.degree = max(job.degree, g.degree)
	}
	if err := e.build(job); err != nil {
		return nil, err
	}
	rows, err := e.remainders()
	if err != nil {
		return nil, err
	}
	return e.export(rows)
}

// makeMonic gives a loaded polynomial its leading monomial. It returns false for
// the zero polynomial.
func (e *engine) makeMonic(g *element) bool {
	coefs := g.group.coefs
	at := slices.IndexFunc(coefs, func(c int32) bool { return c != 0 })
	if at < 0 {
		return false
	}
	if coefs[at] != 1 {
		e.field.Scale(coefs, e.field.Inv(e.field.Unsigned(coefs[at])))
	}
	g.lead, g.key = make(poly.Monomial, len(e.ring.Vars)), e.layout.at(g.group.keys, at)
	g.degree, g.start = e.layout.unpack(g.lead, g.key), int32(at+1)
	g.excess = g.group.degree - g.degree
	return true
}

// export returns rows of the matrix as polynomials.
func (e *engine) export(rows []row) (*System, error) {
	used := make([]uint32, len(e.matrix.pivots))
	for _, r := range rows {
		if r.lead != None {
			used[r.lead] = 1
		}
		for k, c := range r.coefs {
			used[r.cols[k]] |= uint32(nonzeroBit(c))
		}
	}
	sys := &System{Ring: e.ring, Monomials: e.listColumns(used), Polys: make([]Poly, len(rows))}
	return sys, e.split(len(rows), 64, func(_ *scratch, from, to int) error {
		for i, r := range rows[from:to] {
			n := countNonzero(r.coefs) + 1
			p := Poly{make([]uint32, 0, n), make([]uint32, 0, n)}
			if r.lead != None {
				p = Poly{append(p.Support, used[r.lead]), append(p.Coefs, 1)}
			}
			for k, c := range r.coefs {
				if c != 0 {
					p.Support, p.Coefs = append(p.Support, used[r.cols[k]]), append(p.Coefs, e.field.Unsigned(c))
				}
			}
			sys.Polys[from+i] = p
		}
		return nil
	})
}

// listColumns returns the monomials of the columns that used marks with 1, and
// replaces the marks with places in that list.
func (e *engine) listColumns(used []uint32) (monomials []poly.Monomial) {
	var exponents arena[uint32]
	for col, mark := range used {
		if mark != 0 {
			m := exponents.get(len(e.ring.Vars))
			e.layout.unpack(m, e.matrix.monomial(uint32(col)))
			used[col], monomials = uint32(len(monomials)), append(monomials, m)
		}
	}
	return monomials
}
