package isolate

import "math/big"

// Simplest returns a rational in v with the least denominator.
func (v Interval) Simplest() *big.Rat {
	if v.Lo.Cmp(v.Hi) == 0 {
		return v.Lo
	}
	// The ends a/b and c/d share the partial quotients so far, whose last two
	// convergents are p/q and pBefore/qBefore.
	a, b := new(big.Int).Set(v.Lo.Num()), new(big.Int).Set(v.Lo.Denom())
	c, d := new(big.Int).Set(v.Hi.Num()), new(big.Int).Set(v.Hi.Denom())
	p, q, pBefore, qBefore := big.NewInt(1), new(big.Int), new(big.Int), big.NewInt(1)
	var quotient, product big.Int
	for {
		quotient.DivMod(a, b, a)
		c.Sub(c, product.Mul(&quotient, d))
		last := a.Sign() == 0 || c.Cmp(d) >= 0 // An integer lies between the ends.
		if last && a.Sign() != 0 {
			quotient.Add(&quotient, big.NewInt(1))
		}
		p, pBefore = pBefore.Add(pBefore, product.Mul(&quotient, p)), p
		q, qBefore = qBefore.Add(qBefore, product.Mul(&quotient, q)), q
		if last {
			return new(big.Rat).SetFrac(p, q)
		}
		a, b, c, d = d, c, b, a
	}
}
