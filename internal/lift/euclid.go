package lift

import (
	"context"
	"math/big"
	"math/bits"
)

// spareBits is how much smaller than the modulus a fraction's numerator times
// its denominator must be to count as found. A random residue passes with a
// chance of about 2⁻⁴⁰ for each bit of the modulus, and then only costs time.
const spareBits = 40

// fraction returns n and d > 0 with n ≡ d·x mod m and |n|·d small beside m, or
// nil for both if there are none or ctx has ended. It puts no separate bound on
// n and d, and takes time in proportion to the length of d.
//
// It runs Euclid's algorithm up to the first huge quotient. Lehmer's steps take
// only small quotients, so they never pass it.
func fraction(ctx context.Context, x, m *big.Int) (n, d *big.Int) {
	// Throughout, r ≡ ±t·x mod m. The signs alternate, so t holds sizes.
	r0, r1 := new(big.Int).Set(m), new(big.Int).Abs(x)
	t0, t1 := new(big.Int), big.NewInt(1)
	negative := x.Sign() < 0
	var q, u, v, w big.Int
	for r1.BitLen()+t1.BitLen()+spareBits > m.BitLen() {
		if r1.Sign() == 0 || ctx.Err() != nil {
			return nil, nil
		}
		step, odd := lehmer(r0, r1, &u)
		if step[0][1] == 0 {
			q.QuoRem(r0, r1, &u)
			r0.Set(&u)
			t0.Add(t0, u.Mul(&q, t1))
			r0, r1, t0, t1, negative = r1, r0, t1, t0, !negative
			continue
		}
		transform := func(x0, x1 *big.Int, join func(z, x, y *big.Int) *big.Int) {
			u.Mul(x0, q.SetUint64(step[0][0]))
			w.Mul(x0, q.SetUint64(step[1][0]))
			join(x0, &u, v.Mul(x1, q.SetUint64(step[0][1]))).Abs(x0)
			join(x1, &w, v.Mul(x1, q.SetUint64(step[1][1]))).Abs(x1)
		}
		transform(r0, r1, (*big.Int).Sub)
		transform(t0, t1, (*big.Int).Add)
		negative = negative != odd
	}
	if negative {
		r1.Neg(r1)
	}
	return r1, t1
}

// lehmer returns the sizes of the entries of the matrix of those steps of
// Euclid's algorithm on a ≥ b that their first 64 bits settle (Jebelean's
// condition), and whether the steps are odd in number.
func lehmer(a, b, scratch *big.Int) (step [2][2]uint64, odd bool) {
	shift := uint(max(a.BitLen()-64, 0))
	top := func(x *big.Int) uint64 {
		words := x.Bits()
		var head big.Int
		head.SetBits(words[min(len(words), int(shift/bits.UintSize)):])
		return scratch.Rsh(&head, shift%bits.UintSize).Uint64()
	}
	x, y := top(a), top(b)
	step = [2][2]uint64{{1, 0}, {0, 1}}
	for y>>32 != 0 {
		q, r := x/y, x%y
		next := [2]uint64{step[0][0] + q*step[1][0], step[0][1] + q*step[1][1]}
		if r < next[1] || y-r < next[1]+step[1][1] {
			break
		}
		x, y, step, odd = y, r, [2][2]uint64{step[1], next}, !odd
	}
	return step, odd
}
