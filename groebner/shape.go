package groebner

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// A Shape is what an ideal's leading monomials say of its solutions over the
// algebraic closure.
type Shape struct {
	// Dimension is −1 if there are no solutions.
	Dimension int
	// Degree is the number of solutions, with multiplicity, that remain on
	// Dimension generic hyperplanes. It stops at math.MaxInt.
	Degree int
	// ExactDegree is Degree, however large.
	ExactDegree *big.Int
	// Free numbers Dimension variables among which the ideal has no relation.
	Free []int
	// Leading has the reduced basis's leading monomials, by increasing degree
	// and within a degree from the greatest down.
	Leading   []poly.Monomial
	Certainty run.Certainty
}

// ShapeOf returns the shape of the ideal that monomials in so many variables
// generate. It leaves Certainty unset and keeps leading as it is.
func ShapeOf(ctx context.Context, variables int, leading []poly.Monomial) (Shape, error) {
	s := newStaircase(ctx, variables)
	top := s.solve(s.generators(leading), variables)
	if err := ctx.Err(); err != nil {
		return Shape{}, err
	}
	if top.degree == nil {
		return Shape{Dimension: -1, ExactDegree: new(big.Int), Leading: leading}, nil
	}
	shape := Shape{Dimension: variables - len(top.cover), Degree: math.MaxInt, ExactDegree: top.degree, Leading: leading}
	if top.degree.Cmp(big.NewInt(math.MaxInt)) < 0 {
		shape.Degree = int(top.degree.Int64())
	}
	bound := make([]bool, variables)
	for _, v := range top.cover {
		bound[v] = true
	}
	for v := range variables {
		if !bound[v] {
			shape.Free = append(shape.Free, v)
		}
	}
	return shape, nil
}

// listing returns the comparison that sorts leading monomials as in a Shape.
func listing(order poly.Order) func(a, b poly.Monomial) int {
	return func(a, b poly.Monomial) int { return cmp.Or(a.Degree()-b.Degree(), order.Compare(b, a)) }
}

// Standard returns the monomials that none of leading divides, in increasing
// order. It returns an ErrInput if they are infinitely many.
func Standard(ctx context.Context, ring *poly.Ring, leading []poly.Monomial, opt run.Options) ([]poly.Monomial, error) {
	n := len(ring.Vars)
	shape, err := ShapeOf(ctx, n, leading)
	switch {
	case err != nil || shape.Dimension < 0:
		return nil, err
	case shape.Dimension > 0:
		return nil, run.Inputf("the quotient algebra is infinite: the solutions have dimension %d", shape.Dimension)
	case shape.Degree > math.MaxInt32:
		return nil, run.Limitf("the quotient algebra has dimension %v, over the limit of %d", shape.ExactDegree, math.MaxInt32)
	}
	if err := opt.Afford("the quotient algebra's basis", float64(shape.Degree)*float64(24+4*n)); err != nil {
		return nil, err
	}
	standard := enumerate(ctx, n, leading, make([]poly.Monomial, 0, shape.Degree))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(standard, ring.Compare)
	return standard, nil
}

// enumerate appends the standard monomials, which are finitely many.
func enumerate(ctx context.Context, n int, leading, standard []poly.Monomial) []poly.Monomial {
	all, last := make([]int32, len(leading)), make([]int, len(leading)) // each one's last variable
	for i, m := range leading {
		all[i] = int32(i)
		for v, e := range m {
			if e > 0 {
				last[i] = v
			}
		}
	}
	current := make(poly.Monomial, n)
	// walk tries each exponent of variable v. The walls divide current in the earlier ones.
	var walk func(v int, walls []int32)
	walk = func(v int, walls []int32) {
		if v == n {
			standard = append(standard, slices.Clone(current))
			return
		}
		var inner []int32
		for current[v] = 0; ctx.Err() == nil; current[v]++ {
			for _, i := range walls {
				if leading[i][v] != current[v] {
					continue
				}
				if last[i] == v {
					return
				}
				inner = append(inner, i)
			}
			walk(v+1, inner)
		}
	}
	walk(0, all)
	return standard
}
