package f4

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// leadsFromTop returns the leading monomials of the basis of sys, in increasing
// order, if its top forms give them with certainty. Otherwise it returns nil.
//
// If the forms of highest degree are a regular sequence, they generate the top
// form of every member of the ideal, so in a graded order both ideals have the
// same leading monomials. With m < n polynomials and grevlex, suppose that the
// forms are regular even with the last n-m variables set to zero. Then those
// variables are a regular sequence modulo the forms, and setting them to zero
// changes no leading monomial. And m forms in m variables are regular exactly
// when a power of each variable is a leading monomial.
func leadsFromTop(ctx context.Context, sys *System, opt Options) ([]poly.Monomial, error) {
	top := topForms(sys)
	if top == nil {
		return nil, nil
	}
	opt.Exact = false // The census proves whatever is accepted.
	e := newEngine(ctx, top, opt)
	err := e.start()
	for err == nil && e.census != nil && e.unfinished() {
		err = e.round()
	}
	if err != nil || e.census == nil {
		return nil, err
	}
	leads := leadsOf(e.minimal())
	if !hasPowers(leads, len(top.Ring.Vars)) {
		return nil, nil
	}
	for i, m := range leads {
		leads[i] = append(m, make(poly.Monomial, len(sys.Ring.Vars)-len(m))...)
	}
	return leads, nil
}

// topForms returns the square system that leadsFromTop needs, or nil if that is
// plainly not regular or is all of sys.
func topForms(sys *System) *System {
	polys := slices.DeleteFunc(slices.Clone(sys.Polys), func(p Poly) bool { return len(p.Support) == 0 })
	m, n := len(polys), len(sys.Ring.Vars)
	if !graded(sys.Ring) || m == 0 || m > n || m < n && sys.Ring.Order != poly.GrevLex {
		return nil
	}
	top := &System{Ring: &poly.Ring{Vars: sys.Ring.Vars[:m], Char: sys.Ring.Char, Order: sys.Ring.Order}}
	smaller, degrees := false, make([]uint64, len(sys.Monomials))
	for i, mono := range sys.Monomials {
		degrees[i] = degreeOf(mono)
	}
	places, kept := make([]uint32, len(sys.Monomials)), make([]bool, len(sys.Monomials))
	for _, p := range polys {
		var form Poly
		for k, at := range p.Support {
			if degrees[at] == degrees[p.Support[0]] && degreeOf(sys.Monomials[at][m:]) == 0 {
				form, kept[at] = Poly{append(form.Support, at), append(form.Coefs, p.Coefs[k])}, true
			}
		}
		top.Polys, smaller = append(top.Polys, form), smaller || len(form.Support) < len(p.Support)
	}
	for at, mono := range sys.Monomials {
		if kept[at] {
			places[at], top.Monomials = uint32(len(top.Monomials)), append(top.Monomials, mono[:m])
		}
	}
	for _, form := range top.Polys {
		renumber(form.Support, places)
	}
	// Without a power of some variable, all forms vanish on its axis.
	if !smaller || !hasPowers(top.Monomials, m) {
		return nil
	}
	return top
}

// hasPowers reports whether a power of each variable is among the monomials.
func hasPowers(monomials []poly.Monomial, vars int) bool {
	found := make([]bool, vars)
	for _, m := range monomials {
		if v := slices.IndexFunc(m, func(e uint32) bool { return e > 0 }); v >= 0 && degreeOf(m[v+1:]) == 0 {
			found[v] = true
		}
	}
	return !slices.Contains(found, false)
}
