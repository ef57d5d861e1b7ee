package network2poly

import (
	"math/big"
	"math/rand/v2"

	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/poly"
)

// Residues map Gaussian rationals to a prime field that has a square root of −1.
type residues struct {
	*modp.Field
	i uint32
	// undefined is set once the prime has divided a denominator.
	undefined bool
}

func newResidues(rng *rand.Rand) *residues {
	for {
		if p := rng.Uint32N(1<<30)&^3 | 1<<30 | 1; big.NewInt(int64(p)).ProbablyPrime(0) {
			field := modp.New(p)
			i, _ := field.SqrtMinusOne()
			return &residues{Field: field, i: i}
		}
	}
}

func (r *residues) of(x poly.Number) uint32 {
	re, reDefined := r.ReduceRat(x.Re())
	im, imDefined := r.ReduceRat(x.Im())
	r.undefined = r.undefined || !reDefined || !imDefined
	return r.Add(re, r.Mul(im, r.i))
}
