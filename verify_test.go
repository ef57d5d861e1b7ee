package rootbox_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox"
	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

func doubled(b isolate.Box) isolate.Box { return isolate.BoxAround(b.Centre(), b.Width(), b.Im != nil) }

func TestVerifyRejectsFalseClaims(t *testing.T) {
	type answer = rootbox.Answer
	for _, c := range []struct {
		net, fault string
		change     func(*answer)
	}{
		// The first two also show that the boxes are within a factor of 2 of the widest.
		{"neuron", "not proved to converge", func(a *answer) { a.Boxes[0].Box = doubled(a.Boxes[0].Box) }},
		{"xor", "not proved to converge", func(a *answer) { a.Boxes[0].Box = doubled(a.Boxes[0].Box) }},
		{"neuron", "moved off its centre", func(a *answer) { a.Boxes[0].Box = shifted(a.Boxes[0].Box, 0, big.NewRat(1, 1e6)) }},
		{"neuron", "no root", func(a *answer) { a.Boxes[0].Box = shifted(a.Boxes[0].Box, 0, big.NewRat(3, 1)) }},
		{"neuron", "overlap", func(a *answer) { a.Boxes[1] = a.Boxes[0] }},
		{"neuron", "multiplicity 2", func(a *answer) { a.Boxes[0].Multiplicity = 2 }},
		{"neuron", "fewer roots", func(a *answer) { a.Count = new(1) }},
		{"neuron", "fewer roots", func(a *answer) { a.Verdict = rootbox.Untrainable }},
		{"neuron", "does not meet", func(a *answer) { a.Boxes[0].Exact = []string{"1", "2"} }},
		{"neuron-double-root", "not proved to converge", func(a *answer) { a.Boxes[0].Converges = true }},
		{"neuron-double-root", "no root", func(a *answer) { a.Boxes[0].Box = shifted(a.Boxes[0].Box, 1, big.NewRat(1, 1)) }},
		{"xor", "misses the slice", func(a *answer) { a.Boxes[0].Box = shifted(a.Boxes[0].Box, 0, big.NewRat(1, 1)) }},
		{"xor-linear", "is untrainable", func(a *answer) { a.Verdict = rootbox.Trainable }},
		{"xor-linear", "minimum that it claims", func(a *answer) { a.BestFit.Proved = true }},
		{"neuron-no-fit", "not proved to lie", func(a *answer) { a.BestFit.Error = isolate.Around(big.NewRat(7, 1000), big.NewRat(1, 1e4)) }},
		{"neuron-no-fit", "minimum that it claims", func(a *answer) { // 0 is only a local minimum.
			a.BestFit.Box = isolate.BoxAround(make([]poly.Number, 1), big.NewRat(1, 1e6), true)
		}},
	} {
		p := problemOf(t, c.net)
		a := saved(t, boxesOf(t, p, rootbox.BoxOptions{MaxBoxes: 2}))
		c.change(a)
		v, err := rootbox.Verify(t.Context(), p, a, run.Options{})
		require.NoError(t, err)
		assert.False(t, v.Accepted, c.fault)
		assert.Contains(t, strings.Join(v.Rejected, "\n"), c.fault)
	}
}

func TestVerifyNeedsTheSameProblem(t *testing.T) {
	a := boxesOf(t, problemOf(t, "neuron"), rootbox.BoxOptions{})
	for _, name := range []string{"xor", "neuron-real"} {
		_, err := rootbox.Verify(t.Context(), problemOf(t, name), a, run.Options{})
		assert.ErrorIs(t, err, run.ErrInput)
	}
	v, err := rootbox.Verify(t.Context(), problemOf(t, "neuron-complex-data"), a, run.Options{})
	require.NoError(t, err)
	assert.Len(t, v.Rejected, len(a.Boxes))
}

func TestVerifyTakesNoBoxOnceASampleContradictsAnother(t *testing.T) {
	const spec = `{"layers": [{"units": 1, "activation": "z^3"}], "samples": [{"in": [1], "out": [2]}, {"in": [1], "out": [2]}]}`
	a := boxesOf(t, problemOf(t, spec), rootbox.BoxOptions{})
	a.Verdict, a.Count = rootbox.Undecided, nil
	v, err := rootbox.Verify(t.Context(), problemOf(t, strings.Replace(spec, "[2]}]", "[3]}]", 1)), a, run.Options{})
	require.NoError(t, err)
	assert.False(t, v.Accepted)
	assert.Empty(t, v.Checked)
}

func TestVerifyTakesAPinnedWeightFromTheBox(t *testing.T) {
	p := problemOf(t, `{"weights": "real", "layers": [{"units": 1, "activation": "linear"}], "constraints": ["w1_1_1 = 1/3"],
		"samples": [{"in": [1, 0, 0], "out": [2]}]}`)
	a := boxesOf(t, p, rootbox.BoxOptions{})
	miss := new(big.Rat).Sub(a.BestFit.Re[0].Centre(), big.NewRat(2, 1))
	assert.True(t, a.BestFit.Error.Contains(miss.Mul(miss, miss)))
	a.BestFit.Box = shifted(a.BestFit.Box, 0, big.NewRat(1e6, 1))
	v, err := rootbox.Verify(t.Context(), p, a, run.Options{})
	require.NoError(t, err)
	assert.False(t, v.Accepted)
}

// The slice of algebraic numbers, and a layer's sums, must fit the spec's own targets.
func TestVerifyChecksTheStatedRootAgainstEveryTarget(t *testing.T) {
	for _, seed := range []uint64{261, 693} {
		p, name := hiddenProblem(t, seed)
		a := saved(t, boxesOf(t, p, rootbox.BoxOptions{MaxBoxes: 1}))
		samples := make([]network.Sample, p.Train.Len())
		for s := range samples {
			samples[s].In, samples[s].Out = p.Train.Exact(s)
		}
		last := &samples[len(samples)-1]
		last.Out = append([]poly.Number{last.Out[0].Add(poly.Frac(1, 1e18))}, last.Out[1:]...)
		nudged, err := network.NewProblem(p.Net, p.Real, samples)
		require.NoError(t, err)
		v, err := rootbox.Verify(t.Context(), nudged, a, run.Options{})
		require.NoError(t, err)
		assert.False(t, v.Accepted, name)
	}
}

const smallAnswer = `{"format": 1, "verdict": "trainable", "weights": ["w1_1_1"], "dimension": 0, "slice": [],
"boxes": [{"re": [["1.5", "2.5"]], "multiplicity": 1, "converges": true, "exact": ["2"]}],
"best_fit": {"re": [["1", "3"]], "error": ["0", "1e-9"], "proved": false}, "training": {"iterations": 1, "error": 0}}`

func TestReadAnswerNamesThePlace(t *testing.T) {
	for change, message := range map[[2]string]string{
		{`"1.5", "2.5"`, `"2.5", "1.5"`}:     "line 2",
		{`"1.5", "2.5"`, `"1.5", "2i"`}:      "an interval is a pair",
		{`["1.5", "2.5"]`, `null`}:           "an interval is a pair",
		{`[["1.5", "2.5"]]`, `[]`}:           "each of the 1 weights",
		{`"converges"`, `"convergent"`}:      `"converges"`,
		{`"trainable"`, `"fine"`}:            "untrainable",
		{`"format": 1`, `"format": 2`}:       "later rootbox",
		{`{"format": 1,`, `Network: 2 comp`}: "--json",
	} {
		_, err := rootbox.ReadAnswer(strings.NewReader(strings.Replace(smallAnswer, change[0], change[1], 1)))
		require.ErrorIs(t, err, run.ErrInput, change[1])
		assert.ErrorContains(t, err, message)
	}
}

func FuzzReadAnswer(f *testing.F) {
	f.Add([]byte(smallAnswer))
	f.Add([]byte(`{"format":1,"verdict":"undecided","weights":["a"],"boxes":[{"re":[[0,1]],"im":[["-1/3",1e3]]}],"slice":["a = 1"]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := rootbox.ReadAnswer(bytes.NewReader(data))
		if err != nil {
			require.True(t, errors.Is(err, run.ErrInput) || errors.Is(err, run.ErrLimit), err)
			return
		}
		for _, b := range a.Starts() {
			require.Len(t, b.Centre(), len(a.Weights))
		}
		_, err = json.Marshal(a)
		require.NoError(t, err)
	})
}
