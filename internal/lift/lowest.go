package lift

import (
	"iter"
	"math/big"
)

const (
	// gcdBlock is how many fractions share one long GCD.
	gcdBlock = 48
	// shortWords is the length up to which a GCD costs little more than a product.
	shortWords = 12
)

// Common yields the number of each nonzero value in [from, to), with the GCD of
// its numerator and v.Den, which is good until the next.
//
// A block of numerators has the same GCDs with the part of the denominator that
// their product shares. That part is short, or else soon seen to divide them. A
// numerator for which neither holds ends its block.
func (v Vector) Common(from, to int) iter.Seq2[int, *big.Int] {
	return func(yield func(int, *big.Int) bool) {
		var e euclid
		var shared big.Int
		for k, end := from, from; k < to; k++ {
			if k == end {
				end = min(k+gcdBlock, to)
				shared.Set(e.sharedPart(v.Num[k:end], v.Den))
			}
			if v.Num[k].Sign() == 0 {
				continue
			}
			common := e.gcd(&v.Num[k], &shared)
			if len(shared.Bits())-len(common.Bits()) > 8*shortWords {
				end = k + 1
			}
			if !yield(k, common) {
				return
			}
		}
	}
}

// sharedPart returns a factor of den that has all it shares with the nonzero nums.
func (e *euclid) sharedPart(nums []big.Int, den *big.Int) *big.Int {
	if len(den.Bits()) <= shortWords || len(nums) <= 2 {
		return den
	}
	var product big.Int
	part := big.NewInt(1)
	for k := range nums {
		if nums[k].Sign() != 0 {
			e.quotient.QuoRem(product.Mul(part, &nums[k]), den, part)
		}
	}
	return e.gcd(part, den)
}
