package train

import (
	"math/big"
	"math/cmplx"

	"github.com/rootbox-dev/rootbox/poly"
)

// A constraint is a polynomial in floating point, scaled so that the greatest
// coefficient of a term with a weight in it is near 1.
type constraint []term

type term struct {
	coef    complex128
	factors []factor
}

type factor struct {
	weight   int
	exponent uint32
}

// newConstraint rounds q. It fails for a constant, or a coefficient that overflows.
func newConstraint(q poly.Poly) (c constraint, finite bool) {
	scale := new(big.Rat)
	for _, t := range q {
		for _, part := range []*big.Rat{t.Coef.Re(), t.Coef.Im()} {
			if size := new(big.Rat).Abs(part); t.Mono.Degree() > 0 && size.Cmp(scale) > 0 {
				scale = size
			}
		}
	}
	if scale.Sign() == 0 {
		return nil, false
	}
	for _, t := range q {
		rounded := term{coef: t.Coef.Quo(poly.FromRat(scale, nil)).Complex128()}
		if cmplx.IsInf(rounded.coef) {
			return nil, false
		}
		for i, e := range t.Mono {
			if e > 0 {
				rounded.factors = append(rounded.factors, factor{i, e})
			}
		}
		c = append(c, rounded)
	}
	return c, true
}

// evaluate returns c's value at w and the sum of its terms' sizes, and adds its
// derivatives to row.
func (c constraint) evaluate(row, w []complex128) (value complex128, size float64) {
	for _, t := range c {
		product := t.without(w, -1)
		value, size = value+product, size+cmplx.Abs(product)
		for k, f := range t.factors {
			row[f.weight] += complex(float64(f.exponent), 0) * power(w[f.weight], f.exponent-1) * t.without(w, k)
		}
	}
	return value, size
}

// without returns the term's value with factor k left out.
func (t term) without(w []complex128, k int) complex128 {
	product := t.coef
	for i, f := range t.factors {
		if i != k {
			product *= power(w[f.weight], f.exponent)
		}
	}
	return product
}

// power returns zⁿ by squaring, which keeps a real z real.
func power(z complex128, n uint32) complex128 {
	product := complex128(1)
	for ; n > 0; n, z = n/2, z*z {
		if n%2 == 1 {
			product *= z
		}
	}
	return product
}
