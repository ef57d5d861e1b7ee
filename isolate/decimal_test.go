package isolate

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestDecimalsAgreeWithFractions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		units := big.NewInt(rng.Int64N(2001) - 1000)
		units.Mul(units, fivesTo(rng.IntN(20))).Lsh(units, uint(rng.IntN(80)))
		d := decimal{units, rng.IntN(120)}
		scale := pow10(d.places)
		want := new(big.Rat).SetFrac(units, scale)
		require.Equal(t, want.String(), d.rat(scale).String())
		places, _ := want.FloatPrec()
		shortest, ends := decimalOf(want)
		require.True(t, ends, want)
		require.Equal(t, []any{places, want.FloatString(places), want.FloatString(places)}, []any{shortest.places, shortest.String(), d.String()})
		require.Equal(t, d.String(), Around(want, big.NewRat(1, 1000)).CentreDecimal())
		_, ends = decimalOf(new(big.Rat).SetFrac(big.NewInt(1), scale.Mul(scale, big.NewInt(3))))
		require.False(t, ends)
	}
}
