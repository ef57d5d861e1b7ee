package rootbox_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/poly"
)

func layerOf(t testing.TB, units int, activation string, bias bool) network.Layer {
	parsed, err := network.ParseActivation(activation)
	require.NoError(t, err)
	return network.Layer{Units: units, Activation: parsed, Bias: bias}
}

// fractions draws n multiples of 1/denominator, each part at most reach.
func fractions(rng *rand.Rand, n int, reach, denominator int64, isReal bool) []poly.Number {
	draw := func() poly.Number { return poly.Frac(rng.Int64N(2*reach*denominator+1)-reach*denominator, denominator) }
	x := make([]poly.Number, n)
	for i := range x {
		if x[i] = draw(); !isReal {
			x[i] = x[i].Add(draw().Mul(poly.I))
		}
	}
	return x
}

// hiddenProblem draws a small network of at most depth layers, and samples from
// hidden weights of it. There may be fewer samples than weights, or more.
func hiddenProblem(t testing.TB, seed uint64, depth int) (*network.Problem, string) {
	rng := rand.New(rand.NewPCG(seed, 5))
	activations := []string{"taylor(sigmoid, 3)", "taylor(tanh, 3)", "z^2", "z + z^2/2", "z^3", "linear"}
	inputs, layers := 1+rng.IntN(3), make([]network.Layer, min(depth, []int{1, 2, 2, 2, 3}[rng.IntN(5)]))
	name := fmt.Sprintf("seed %d: %d inputs", seed, inputs)
	for l := range layers {
		units, activation := 1+rng.IntN(3), activations[rng.IntN(len(activations))]
		if l == len(layers)-1 {
			if units = 1 + rng.IntN(4)/3; l > 0 && rng.IntN(2) == 0 {
				activation = "linear"
			}
		}
		layers[l] = layerOf(t, units, activation, rng.IntN(2) == 0)
		name += fmt.Sprintf(", %d×%s bias %t", units, activation, layers[l].Bias)
	}
	net, err := network.New(inputs, layers...)
	require.NoError(t, err)
	realWeights := rng.IntN(2) == 0
	realData := realWeights || rng.IntN(2) == 0
	hidden, circuit := fractions(rng, net.NumWeights(), 1, 8, realData), network.NewCircuit(net, network.Numbers{})
	samples := make([]network.Sample, 1+rng.IntN(net.NumWeights()/net.Outputs()+3))
	for i := range samples {
		in := fractions(rng, inputs, 2, 2, realData)
		samples[i] = network.Sample{In: in, Out: append([]poly.Number(nil), circuit.Forward(hidden, in)...)}
	}
	p, err := network.NewProblem(net, realWeights, samples)
	require.NoError(t, err)
	return p, fmt.Sprintf("%s; %d weights, real %t; %d samples", name, net.NumWeights(), realWeights, len(samples))
}

// boxHiddenProblems returns how many of the first problems get a box.
func boxHiddenProblems(t testing.TB, count, depth int) (boxed int) {
	for seed := range uint64(count) {
		p, name := hiddenProblem(t, seed, depth)
		answer, err := rootbox.Boxes(t.Context(), p, rootbox.BoxOptions{MaxBoxes: 2})
		require.NoError(t, err, name)
		require.NotEqual(t, rootbox.Untrainable, answer.Verdict, name)
		if len(answer.Boxes) == 0 {
			t.Logf("%s: %s", name, answer.Reason)
			continue
		}
		boxed++
		requireSound(t, p, answer, name)
	}
	return boxed
}

func TestHiddenNetworksGetBoxes(t *testing.T) {
	const count = 16
	assert.Equal(t, count, boxHiddenProblems(t, count, 3))
}
