package f4

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/poly"
)

func TestNoon6(t *testing.T) {
	file, err := os.Open("../../testdata/systems/noon6-q.ms")
	require.NoError(t, err)
	sys, err := poly.ReadSystem(file)
	require.NoError(t, err)
	s, _ := NewSource(sys).Reduce(65521, 0)
	basis, err := Compute(t.Context(), s, Options{})
	require.NoError(t, err)
	require.Len(t, basis.Polys, 187)
}
