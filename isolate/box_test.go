package isolate_test

import (
	"context"
	"encoding/json"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

func TestIntervalJSON(t *testing.T) {
	for want, v := range map[string]isolate.Interval{
		`["-1.52","0"]`: {Lo: big.NewRat(-38, 25), Hi: new(big.Rat)},
		`["-0.333333333333333333334","0.666666666666666666667"]`: {Lo: big.NewRat(-1, 3), Hi: big.NewRat(2, 3)},
	} {
		data, err := json.Marshal(v)
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
		var back isolate.Interval
		require.NoError(t, json.Unmarshal(data, &back))
		assert.True(t, back.Encloses(v))
	}
	for _, bad := range []string{`[1,2]`, `["1"]`, `["2","1"]`, `["1/3","1"]`, `["0x1","2"]`, `["NaN","1"]`, `null`} {
		assert.ErrorIs(t, json.Unmarshal([]byte(bad), new(isolate.Interval)), run.ErrInput, bad)
	}
	assert.ErrorIs(t, json.Unmarshal([]byte(`["0","1e999999999"]`), new(isolate.Interval)), run.ErrLimit)
}

// The ends are 1 + k·10⁻³⁰, which doubles cannot tell apart, or small integers.
func TestOverlappingMatchesAllPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	tiny, _ := new(big.Rat).SetString("1e-30")
	for trial := range 40 {
		step := []poly.Number{poly.Int(1), poly.FromRat(tiny, nil)}[trial%2]
		boxes := make([]isolate.Box, rng.IntN(30))
		for n := range boxes {
			centre := make([]poly.Number, 2)
			for i := range centre {
				centre[i] = poly.Int(1).Add(step.Mul(poly.Int(rng.Int64N(12)).Add(poly.I.Mul(poly.Int(rng.Int64N(3))))))
			}
			boxes[n] = isolate.BoxAround(centre, step.Mul(poly.Int(rng.Int64N(3))).Re(), rng.IntN(2) == 0)
		}
		var want, got [][2]int
		for j := range boxes {
			for i := range j {
				if boxes[i].Overlaps(boxes[j]) {
					want = append(want, [2]int{i, j})
				}
			}
		}
		for i, j := range isolate.Overlapping(boxes) {
			got = append(got, [2]int{i, j})
		}
		assert.ElementsMatch(t, want, got)
		assert.Equal(t, want == nil, isolate.Disjoint(boxes))
	}
}

// The locator is as wrong as it is allowed to be.
func TestSettleHoldsRootsWhateverTheEstimates(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for range 50 {
		roots := []*big.Rat{big.NewRat(rng.Int64N(200)-100, 200)}
		for range 3 {
			gap := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), rng.UintN(100)))
			roots = append(roots, gap.Add(gap, roots[len(roots)-1]))
		}
		locate := func(_ context.Context, which []int, bits int) (estimates []isolate.Estimate, _ error) {
			for _, i := range which {
				x := new(big.Float).SetPrec(uint(bits + 64)).SetRat(roots[i])
				x.Add(x, new(big.Float).SetMantExp(big.NewFloat(0.999*float64(2*rng.IntN(2)-1)), -bits))
				estimates = append(estimates, isolate.Estimate{Re: []*big.Float{x}})
			}
			return estimates, nil
		}
		width := big.NewRat(1+rng.Int64N(30), 1+rng.Int64N(1000))
		got, err := isolate.Settle(t.Context(), []int{1, 2, 3, 4}, locate, isolate.Options{Width: width})
		require.NoError(t, err)
		var boxes []isolate.Box
		for _, root := range got {
			assert.True(t, root.Re[0].Contains(roots[root.Multiplicity-1]))
			assert.LessOrEqual(t, root.Width().Cmp(width), 0)
			boxes = append(boxes, root.Box)
		}
		assert.True(t, isolate.Disjoint(boxes))
	}
}
