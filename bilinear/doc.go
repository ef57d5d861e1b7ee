// Package bilinear counts and represents the solutions of a polynomial system
// through its quotient algebra A = K[x]/I, where K is Q or Q(i).
//
// The trace form S_f(p, q) = Tr(fpq) is a symmetric bilinear form on A. Its
// rank is the number of distinct complex solutions where f ≠ 0. Over Q, its
// signature is the number of real solutions where f > 0 less the number where
// f < 0. Counts under any sign conditions follow from these.
//
// The rational univariate representation, or RUR, writes the solutions as
// rational functions of the roots of one integer polynomial. It is computed
// modulo many primes and lifted, and reaches far larger degrees.
package bilinear
