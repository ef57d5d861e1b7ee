package main

import (
	"fmt"
	"math/rand/v2"
)

var (
	unseenModular, unseenRational []recipe

	basisSystems = []recipe{
		{"quadrics9-p", 9, 32003, dense(2, small)},
		{"cubics6-p", 6, 1073741827, dense(3, small)},
		{"quadrics6-q", 6, 0, dense(2, small)},
		{"cubics4-q", 4, 0, dense(3, small)},
	}
	countSystems = []recipe{
		{"quadrics6-q", 6, 0, dense(2, small)},
		{"cubics4-q", 4, 0, dense(3, small)},
	}
)

// A coefficient draws one number.
type coefficient func(rng *rand.Rand) string

// small draws a nonzero integer from −9 to 9.
func small(rng *rand.Rand) string { return fmt.Sprint((1 + rng.IntN(9)) * (2*rng.IntN(2) - 1)) }

// dense is the family of equations with every monomial up to a degree.
func dense(degree int, draw coefficient) family {
	return func(rng *rand.Rand, n int) []string {
		return each(n, func(int) string { return densePoly(rng, n, degree, draw) })
	}
}

func densePoly(rng *rand.Rand, n, degree int, draw coefficient) string {
	if n == 0 || degree == 0 {
		return draw(rng)
	}
	return fmt.Sprintf("(%s+x%d*%s)", densePoly(rng, n-1, degree, draw), n, densePoly(rng, n, degree-1, draw))
}
