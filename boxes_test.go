package rootbox_test

import (
	"bytes"
	"encoding/json"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox"
	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
)

// problemOf reads a spec, or the one of that name in testdata/nets.
func problemOf(t testing.TB, spec string) *network.Problem {
	if !strings.HasPrefix(spec, "{") {
		content, err := os.ReadFile(filepath.Join("testdata", "nets", spec+".json"))
		require.NoError(t, err)
		spec = string(content)
	}
	p, err := network.ReadSpec(t.Context(), strings.NewReader(spec), ".", run.Options{})
	require.NoError(t, err)
	return p
}

// saved returns an answer as it is read back from its JSON form.
func saved(t testing.TB, answer *rootbox.Answer) *rootbox.Answer {
	encoded, err := json.Marshal(answer)
	require.NoError(t, err)
	decoded, err := rootbox.ReadAnswer(bytes.NewReader(encoded))
	require.NoError(t, err)
	return decoded
}

// shifted returns b with one real side moved by a multiple of its width.
func shifted(b isolate.Box, side int, widths *big.Rat) isolate.Box {
	b.Re = slices.Clone(b.Re)
	step := new(big.Rat).Mul(b.Re[side].Width(), widths)
	b.Re[side] = isolate.Interval{Lo: new(big.Rat).Add(b.Re[side].Lo, step), Hi: new(big.Rat).Add(b.Re[side].Hi, step)}
	return b
}

// requireSound checks that Verify accepts a saved answer, and refuses it once its
// first box has been moved.
func requireSound(t testing.TB, p *network.Problem, answer *rootbox.Answer, name string) {
	answer = saved(t, answer)
	v, err := rootbox.Verify(t.Context(), p, answer, run.Options{})
	require.NoError(t, err, name)
	require.Empty(t, v.Rejected, name)
	last := len(answer.Weights) - 1
	switch {
	case len(answer.Boxes) > 0:
		answer.Boxes = answer.Boxes[:1]
		answer.Boxes[0].Box = shifted(answer.Boxes[0].Box, last, big.NewRat(2, 3))
	case answer.BestFit != nil && answer.BestFit.Proved:
		answer.BestFit.Box = shifted(answer.BestFit.Box, last, big.NewRat(2, 3))
	default:
		return
	}
	v, err = rootbox.Verify(t.Context(), p, answer, run.Options{})
	require.NoError(t, err, name)
	assert.False(t, v.Accepted, name)
}
