package groebner

import (
	"math/big"

	"github.com/rootbox-dev/rootbox/poly"
)

// An exactPoly is a polynomial with Gaussian integer coefficients, or with
// residues. In a divisor the first is a positive integer, and modulo a prime 1.
// Division then needs no fractions.
type exactPoly struct {
	monos []poly.Monomial
	coefs []poly.GaussianInt
}

// exactOf returns p times its common denominator, and that.
func exactOf(p poly.Poly) (exactPoly, *big.Int) {
	coefs, den := p.Integers()
	monos := make([]poly.Monomial, len(p))
	for k, t := range p {
		monos[k] = t.Mono
	}
	return exactPoly{monos, coefs}, den
}

// over returns p/den in the ordinary form.
func (p exactPoly) over(den *big.Int) poly.Poly {
	terms := make(poly.Poly, len(p.monos))
	for k, m := range p.monos {
		c := &p.coefs[k]
		terms[k] = poly.Term{Coef: poly.FromRat(new(big.Rat).SetFrac(&c.Re, den), new(big.Rat).SetFrac(&c.Im, den)), Mono: m}
	}
	return terms
}

func (p exactPoly) lead() *big.Int { return &p.coefs[0].Re }

// part returns the real and imaginary parts of the coefficients in turn.
func (p exactPoly) part(k int) *big.Int {
	if k%2 == 0 {
		return &p.coefs[k/2].Re
	}
	return &p.coefs[k/2].Im
}
