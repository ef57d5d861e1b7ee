package bilinear

import (
	"context"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

var one = poly.Int(1)

// A functional is a linear form on the algebra, by its values num[k]/den at the
// standard monomials.
type functional struct {
	num []big.Int
	den *big.Int
}

// An operator is multiplication by an element. Row j is the product with
// standard monomial j, times den.
type operator struct {
	supports [][]uint32
	entries  [][]*big.Int
	den      *big.Int
}

// An exactAlgebra is the quotient algebra over Q.
type exactAlgebra struct {
	*groebner.Quotient
	opt run.Options
	// Each standard monomial but 1 is an earlier one, its parent, times a step.
	parents []int
	steps   []*operator
	trace   functional
}

// newExactAlgebra takes a rational system with finitely many solutions, and some.
func newExactAlgebra(ctx context.Context, sys poly.System, opt Options) (*exactAlgebra, error) {
	basis, err := groebner.Compute(ctx, sys, opt.groebner())
	if err != nil {
		return nil, err
	}
	a := &exactAlgebra{opt: opt.Options}
	if a.Quotient, err = basis.Quotient(ctx, opt.Options); err != nil {
		return nil, err
	}
	a.parents, a.steps = make([]int, len(a.Standard)), make([]*operator, len(a.Standard))
	variables := make([]*operator, len(sys.Ring.Vars))
	for j := 1; j < len(a.Standard); j++ {
		// The last variables have the sparsest matrices.
		parent, v := slices.Clone(a.Standard[j]), len(variables)-1
		for parent[v] == 0 {
			v--
		}
		if variables[v] == nil {
			if variables[v], err = a.multiplication(ctx, sys.Ring.Var(v)); err != nil {
				return nil, err
			}
		}
		parent[v]--
		a.parents[j], _ = slices.BinarySearchFunc(a.Standard, parent, sys.Ring.Compare)
		a.steps[j] = variables[v]
	}
	a.trace, err = a.traces(ctx, 0)
	return a, err
}

// multiplication returns the operator of f.
func (a *exactAlgebra) multiplication(ctx context.Context, f poly.Poly) (*operator, error) {
	matrix, err := a.Matrix(ctx, f, a.opt)
	if err != nil {
		return nil, err
	}
	m := &operator{supports: make([][]uint32, len(matrix))}
	var all poly.Poly
	for j := range matrix {
		for i, row := range matrix {
			if !row[j].IsZero() {
				m.supports[j], all = append(m.supports[j], uint32(i)), append(all, poly.Term{Coef: row[j]})
			}
		}
	}
	coefs, den := all.Integers()
	for _, support := range m.supports {
		row := make([]*big.Int, len(support))
		for k := range row {
			row[k], coefs = &coefs[0].Re, coefs[1:]
		}
		m.entries = append(m.entries, row)
	}
	m.den = den
	return m, ctx.Err()
}

// after returns the functional g ↦ ℓ(m·g), in lowest terms.
func (a *exactAlgebra) after(ctx context.Context, l functional, m *operator) (functional, error) {
	out := functional{make([]big.Int, len(l.num)), new(big.Int).Mul(l.den, m.den)}
	products := make([]big.Int, a.opt.Workers())
	err := a.opt.For(ctx, len(out.num), func(worker, j int) error {
		for k, i := range m.supports[j] {
			out.num[j].Add(&out.num[j], products[worker].Mul(m.entries[j][k], &l.num[i]))
		}
		return nil
	})
	common, rest := new(big.Int).Set(out.den), new(big.Int)
	for j := 0; j < len(out.num) && common.BitLen() > 1; j++ {
		common.GCD(nil, nil, common, rest.Rem(&out.num[j], common))
	}
	for j := 0; j < len(out.num) && common.BitLen() > 1; j++ {
		out.num[j].Quo(&out.num[j], common)
	}
	out.den.Quo(out.den, common)
	return out, err
}

// traces returns the functional that takes g to the sum, over the standard
// monomials b that descend from number j, of b's coefficient in g·b/Standard[j].
// For j = 0 that is the trace.
func (a *exactAlgebra) traces(ctx context.Context, j int) (functional, error) {
	sum := functional{make([]big.Int, len(a.Standard)), big.NewInt(1)}
	sum.num[j].SetInt64(1)
	for child := j + 1; child < len(a.Standard); child++ {
		if a.parents[child] != j {
			continue
		}
		part, err := a.traces(ctx, child)
		if err == nil {
			part, err = a.after(ctx, part, a.steps[child])
		}
		if err != nil {
			return sum, err
		}
		common := new(big.Int).GCD(nil, nil, sum.den, part.den)
		forSum, forPart := new(big.Int).Quo(part.den, common), new(big.Int).Quo(sum.den, common)
		for k := range sum.num {
			x, y := &sum.num[k], &part.num[k]
			x.Add(x.Mul(x, forSum), y.Mul(y, forPart))
		}
		sum.den.Mul(sum.den, forSum)
	}
	return sum, nil
}

// traceMatrix returns the rows of S_f.
func (a *exactAlgebra) traceMatrix(ctx context.Context, f poly.Poly) ([]functional, error) {
	n := len(a.Standard)
	longest := 0
	for k := range a.trace.num {
		longest = max(longest, a.trace.num[k].BitLen())
	}
	if err := a.opt.Afford("a trace form's matrix", float64(n)*float64(n)*float64(128+longest/2)); err != nil {
		return nil, err
	}
	byF, err := a.multiplication(ctx, f)
	if err != nil {
		return nil, err
	}
	rows := make([]functional, n)
	rows[0], err = a.after(ctx, a.trace, byF)
	for j := 1; j < n && err == nil; j++ {
		a.opt.Report(run.Progress{Phase: "trace form", Done: j, Total: n})
		rows[j], err = a.after(ctx, rows[a.parents[j]], a.steps[j])
	}
	return rows, err
}
