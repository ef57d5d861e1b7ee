package isolate

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"sync"
)

// A decimal is the number units·10^−places. Unlike a big.Rat it takes no GCD,
// which would cost more than all the rest of drawing and printing a box.
type decimal struct {
	units  *big.Int
	places int
}

// fivesTo returns 5ⁿ, which the caller must not change.
func fivesTo(n int) *big.Int {
	if small := smallFives(); n < len(small) {
		return small[n]
	}
	return new(big.Int).Exp(big.NewInt(5), big.NewInt(int64(n)), nil)
}

var smallFives = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for n := range 64 {
		powers = append(powers, new(big.Int).Mul(powers[n], big.NewInt(5)))
	}
	return powers
})

func pow10(n int) *big.Int { return new(big.Int).Lsh(fivesTo(n), uint(n)) }

// decimalOf returns x with the fewest places, or false if they would never end.
func decimalOf(x *big.Rat) (decimal, bool) {
	twos := int(x.Denom().TrailingZeroBits())
	odd := new(big.Int).Rsh(x.Denom(), uint(twos))
	fives := int(math.Round((float64(odd.BitLen()) - 0.5) / math.Log2(5)))
	if odd.Cmp(fivesTo(fives)) != 0 {
		return decimal{}, false
	}
	places := max(twos, fives)
	units := odd.Mul(x.Num(), fivesTo(places-fives))
	return decimal{units.Lsh(units, uint(places-twos)), places}, true
}

// rat returns d as a fraction, given scale = 10^d.places.
func (d decimal) rat(scale *big.Int) *big.Rat {
	const wordOfFives = 1220703125 // 5¹³
	var rest uint
	words := d.units.Bits()
	for i := range words {
		_, rest = bits.Div(rest, uint(words[len(words)-1-i]), wordOfFives)
	}
	if rest == 0 {
		return new(big.Rat).SetFrac(d.units, scale)
	}
	fives := int64(1)
	for n := 0; n < d.places && rest%5 == 0; n++ {
		fives, rest = 5*fives, rest/5
	}
	// Num and Denom are references, and these are in lowest terms.
	x, twos := new(big.Rat).SetInt64(1), min(d.units.TrailingZeroBits(), uint(d.places))
	num, den := x.Num().Rsh(d.units, twos), x.Denom().Rsh(scale, twos)
	if fives > 1 {
		num.Quo(num, big.NewInt(fives))
		den.Quo(den, big.NewInt(fives))
	}
	return x
}

// widen gives d no fewer places, in place, and returns its units.
func (d *decimal) widen(places int) *big.Int {
	if more := places - d.places; more > 0 {
		d.places, d.units = places, d.units.Lsh(d.units.Mul(d.units, fivesTo(more)), uint(more))
	}
	return d.units
}

// String returns d with no trailing zero after the point.
func (d decimal) String() string {
	var room [64]byte
	text := appendInt(room[:0], d.units)
	first := max(0, -d.units.Sign()) // digit
	if missing := d.places + 1 - len(text[first:]); missing > 0 {
		text = slices.Insert(text, first, bytes.Repeat([]byte{'0'}, missing)...)
	}
	text = slices.Insert(text, len(text)-d.places, '.')
	return string(bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte{'.'}))
}

// appendInt is x.Append, but far quicker on the two words of a usual box.
func appendInt(text []byte, x *big.Int) []byte {
	const tenTo18 = 1_000_000_000_000_000_000
	words := x.Bits()
	if bits.UintSize < 64 || len(words) != 2 || x.BitLen() > 120 {
		return x.Append(text, 10)
	}
	high, low := bits.Div64(uint64(words[1]), uint64(words[0]), tenTo18)
	text = strconv.AppendInt(text, int64(x.Sign())*int64(high), 10)
	// A leading 1 keeps the zeros of the low digits.
	return slices.Delete(strconv.AppendUint(text, tenTo18+low, 10), len(text), len(text)+1)
}
