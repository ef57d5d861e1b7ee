package poly

import "math/big"

// A GaussianInt is the integer Re + Im·i.
type GaussianInt struct{ Re, Im big.Int }

// Integers returns the least common denominator of p's coefficients, and each
// coefficient times it. The caller owns the results.
func (p Poly) Integers() (coefs []GaussianInt, denom *big.Int) {
	denom = big.NewInt(1)
	var factor big.Int
	for _, t := range p {
		for _, part := range [...]*big.Rat{t.Coef.re, t.Coef.im} {
			if part != nil && !part.IsInt() && factor.Rem(denom, part.Denom()).Sign() != 0 {
				factor.GCD(nil, nil, &factor, part.Denom())
				denom.Mul(denom, factor.Quo(part.Denom(), &factor))
			}
		}
	}
	scale := func(z *big.Int, part *big.Rat) {
		if part != nil {
			z.Mul(part.Num(), factor.Quo(denom, part.Denom()))
		}
	}
	coefs = make([]GaussianInt, len(p))
	for i, t := range p {
		scale(&coefs[i].Re, t.Coef.re)
		scale(&coefs[i].Im, t.Coef.im)
	}
	return coefs, denom
}

// AddProduct adds x·y to z, which must not be x or y. It overwrites scratch.
func (z *GaussianInt) AddProduct(x, y *GaussianInt, scratch *big.Int) {
	z.Re.Add(&z.Re, scratch.Mul(&x.Re, &y.Re))
	if x.Im.Sign() != 0 || y.Im.Sign() != 0 {
		z.Re.Sub(&z.Re, scratch.Mul(&x.Im, &y.Im))
		z.Im.Add(&z.Im, scratch.Mul(&x.Re, &y.Im))
		z.Im.Add(&z.Im, scratch.Mul(&x.Im, &y.Re))
	}
}

// fraction returns num/denom as a part of a Number.
func fraction(num, denom *big.Int) *big.Rat {
	switch {
	case num.Sign() == 0:
		return nil
	case denom.BitLen() == 1:
		return new(big.Rat).SetInt(num)
	}
	return new(big.Rat).SetFrac(num, denom)
}
