package lift

import (
	"iter"
	"math/big"
)

// gcdBlock is how many fractions share one long GCD.
const gcdBlock = 48

// Common yields the number of each nonzero value in [from, to), with the GCD of
// its numerator and v.Den, which is good until the next.
//
// A block of numerators has the same GCDs with the part of the denominator that
// their product shares. That part is short unless the denominators differ much,
// and then finding it is no more tried.
func (v Vector) Common(from, to int) iter.Seq2[int, *big.Int] {
	return func(yield func(int, *big.Int) bool) {
		var e euclid
		var part, product, quotient big.Int
		blocks := len(v.Den.Bits()) > 1
		for ; from < to; from += gcdBlock {
			nums, shared := v.Num[from:min(from+gcdBlock, to)], v.Den
			if blocks && len(nums) > 2 {
				part.SetInt64(1)
				for k := range nums {
					if nums[k].Sign() != 0 {
						quotient.QuoRem(product.Mul(&part, &nums[k]), v.Den, &part)
					}
				}
				shared = part.Set(e.gcd(&part, v.Den))
				blocks = 2*shared.BitLen() < v.Den.BitLen()
			}
			for k := range nums {
				if nums[k].Sign() != 0 && !yield(from+k, e.gcd(&nums[k], shared)) {
					return
				}
			}
		}
	}
}
