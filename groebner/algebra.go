package groebner

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/f4"
	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// An algebra is a finite quotient algebra modulo a prime, whose elements are
// dense vectors over the standard monomials. It finds the columns of its
// multiplication matrices as they are needed: a lex basis in shape position
// takes one matrix and one column of each other.
type algebra struct {
	opt       run.Options
	field     *modp.Field
	basis     *f4.System
	monomials []poly.Monomial // the standard ones, increasing
	degree    int
	columns   [][]column // by variable; nil until it is used
}

// A column is a variable times a standard monomial: another standard one, a
// dense vector, or neither as yet.
type column struct {
	unit  int // −1 unless it is standard
	dense []modp.Signed
}

func newAlgebra(ctx context.Context, basis *f4.System, opt run.Options) (*algebra, error) {
	standard, err := Standard(ctx, basis.Ring, basis.Leading(), opt)
	return &algebra{opt, modp.New(basis.Ring.Char), basis, standard, len(standard), make([][]column, len(basis.Ring.Vars))}, err
}

func (a *algebra) one() []modp.Signed {
	x := make([]modp.Signed, a.degree)
	if a.degree > 0 {
		x[0] = 1
	}
	return x
}

// index returns the number of a standard monomial, or −1.
func (a *algebra) index(m poly.Monomial) int {
	if at, found := slices.BinarySearchFunc(a.monomials, m, a.basis.Ring.Compare); found {
		return at
	}
	return -1
}

func (a *algebra) times(v, j int) poly.Monomial {
	m := slices.Clone(a.monomials[j])
	m[v]++
	return m
}

// multiply returns x times the variable numbered v.
func (a *algebra) multiply(ctx context.Context, v int, x []modp.Signed) ([]modp.Signed, error) {
	if err := a.findColumns(ctx, v, x); err != nil {
		return nil, err
	}
	product := make([]modp.Signed, a.degree)
	var factors []modp.Signed
	var dense [][]modp.Signed
	for j, c := range a.columns[v] {
		if c.unit >= 0 {
			product[c.unit] = x[j]
		} else if x[j] != 0 {
			factors, dense = append(factors, x[j]), append(dense, c.dense)
		}
	}
	a.field.MulAdd([][]modp.Signed{product}, [][]modp.Signed{factors}, dense)
	return product, ctx.Err()
}

// findColumns finds the columns that multiplying x by a variable takes.
func (a *algebra) findColumns(ctx context.Context, v int, x []modp.Signed) error {
	first := a.columns[v] == nil
	if first {
		a.columns[v] = make([]column, a.degree)
		for j := range a.degree {
			a.columns[v][j].unit = a.index(a.times(v, j))
		}
	}
	var missing, needed []int
	for j, c := range slices.Backward(a.columns[v]) {
		if c.unit < 0 && c.dense == nil {
			if missing = append(missing, j); x[j] != 0 {
				needed = append(needed, j)
			}
		}
	}
	if len(needed) == 0 {
		return nil
	}
	if first { // A variable that comes up again will soon need them all.
		missing = needed
	}
	products := &f4.System{Ring: a.basis.Ring}
	for k, j := range missing {
		products.Monomials = append(products.Monomials, a.times(v, j))
		products.Polys = append(products.Polys, f4.Poly{Support: []uint32{uint32(k)}, Coefs: []uint32{1}})
	}
	forms, err := f4.NormalForms(ctx, a.basis, products, a.opt)
	if err != nil {
		return err
	}
	indices := make([]int, len(forms.Monomials))
	for k, m := range forms.Monomials {
		indices[k] = a.index(m)
	}
	for k, form := range forms.Polys {
		dense := make([]modp.Signed, a.degree)
		for t, c := range form.Coefs {
			dense[indices[form.Support[t]]] = a.field.Signed(c)
		}
		a.columns[v][missing[k]].dense = dense
	}
	return nil
}
