package isolate

import (
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"

	"github.com/rootbox-dev/rootbox/internal/text"
	"github.com/rootbox-dev/rootbox/run"
)

// MaxDigits bounds the length and the exponent of a decimal that is read.
const MaxDigits = 200_000

// An Interval is the closed interval from Lo to Hi, with Lo ≤ Hi. Its ends may
// be shared, and must not be changed. Its JSON form is a pair of decimal strings.
type Interval struct{ Lo, Hi *big.Rat }

// Around returns the interval of this centre and radius.
func Around(centre, radius *big.Rat) Interval {
	return Interval{new(big.Rat).Sub(centre, radius), new(big.Rat).Add(centre, radius)}
}

// Width returns Hi − Lo.
func (v Interval) Width() *big.Rat { return new(big.Rat).Sub(v.Hi, v.Lo) }

// Centre returns the midpoint.
func (v Interval) Centre() *big.Rat {
	sum := new(big.Rat).Add(v.Lo, v.Hi)
	return sum.Mul(sum, big.NewRat(1, 2))
}

// Contains reports whether x lies in v.
func (v Interval) Contains(x *big.Rat) bool { return v.Encloses(Interval{x, x}) }

// Encloses reports whether all of w lies in v.
func (v Interval) Encloses(w Interval) bool { return v.Lo.Cmp(w.Lo) <= 0 && w.Hi.Cmp(v.Hi) <= 0 }

// Overlaps reports whether v and w share a point.
func (v Interval) Overlaps(w Interval) bool { return v.Lo.Cmp(w.Hi) <= 0 && w.Lo.Cmp(v.Hi) <= 0 }

// random returns the double nearest to a uniformly drawn point of v.
func (v Interval) random(rng *rand.Rand) float64 {
	x := new(big.Rat).SetFloat64(rng.Float64())
	nearest, _ := x.Add(x.Mul(x, v.Width()), v.Lo).Float64()
	return nearest
}

// Round returns the least interval that encloses v and whose ends are
// multiples of 10^−digits, for digits ≥ 0.
func (v Interval) Round(digits int) Interval {
	scale := pow10(digits)
	lo, hi := new(big.Int).Mul(v.Lo.Num(), scale), new(big.Int).Mul(v.Hi.Num(), scale)
	lo.Div(lo, v.Lo.Denom())
	hi.Neg(hi.Div(hi.Neg(hi), v.Hi.Denom()))
	return Interval{new(big.Rat).SetFrac(lo, scale), new(big.Rat).SetFrac(hi, scale)}
}

// Decimals returns the ends as decimals. They are exact if both ends are
// finite decimals, and otherwise rounded outward by less than 10⁻²⁰ of the
// width (of the magnitude, for a single point).
func (v Interval) Decimals() (lo, hi string) {
	loDigits, loExact := v.Lo.FloatPrec()
	hiDigits, hiExact := v.Hi.FloatPrec()
	if loExact && hiExact {
		return v.Lo.FloatString(loDigits), v.Hi.FloatString(hiDigits)
	}
	size := v.Width()
	if size.Sign() == 0 {
		size = v.Lo
	}
	return v.Round(21 + max(0, size.Denom().BitLen()-size.Num().BitLen()+1)*302/1000).Decimals()
}

func (v Interval) String() string {
	lo, hi := v.Decimals()
	return "[" + lo + ", " + hi + "]"
}

// MarshalJSON writes the pair that Decimals returns.
func (v Interval) MarshalJSON() ([]byte, error) {
	lo, hi := v.Decimals()
	return []byte(`["` + lo + `","` + hi + `"]`), nil
}

// UnmarshalJSON reads a pair of decimal strings exactly.
func (v *Interval) UnmarshalJSON(data []byte) error {
	var ends []string
	if err := json.Unmarshal(data, &ends); err != nil || len(ends) != 2 {
		return run.Inputf(`an interval is a pair of decimal strings such as ["1.5", "1.6"], not %s`, text.Clip(string(data)))
	}
	lo, err := parseDecimal(ends[0])
	if err != nil {
		return err
	}
	hi, err := parseDecimal(ends[1])
	if err != nil {
		return err
	}
	if lo.Cmp(hi) > 0 {
		return run.Inputf("the interval %s has its ends in the wrong order", text.Clip(string(data)))
	}
	*v = Interval{lo, hi}
	return nil
}

var decimalPattern = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)

// parseDecimal reads a decimal such as "-1.52" or "1e-19" exactly.
func parseDecimal(s string) (*big.Rat, error) {
	if len(s) > MaxDigits {
		return nil, run.Limitf("a decimal has %d characters, over the limit of %d", len(s), MaxDigits)
	}
	if !decimalPattern.MatchString(s) {
		return nil, run.Inputf("%q is not a decimal", text.Clip(s))
	}
	if at := strings.IndexAny(s, "eE"); at >= 0 {
		if exponent, err := strconv.Atoi(s[at+1:]); err != nil || exponent > MaxDigits || exponent < -MaxDigits {
			return nil, run.Limitf("the exponent of %q is over the limit of %d", text.Clip(s), MaxDigits)
		}
	}
	x, _ := new(big.Rat).SetString(s) // The checks above leave it no way to fail.
	return x, nil
}

func pow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
