package bilinear_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/bilinear"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// system reads "variables: equations".
func system(t testing.TB, text string) poly.System {
	t.Helper()
	sys, err := poly.ReadSystem(strings.NewReader(strings.Replace(text, ":", "\n0\n", 1)))
	require.NoError(t, err)
	return sys
}

func file(t testing.TB, name string) poly.System {
	t.Helper()
	text, err := os.ReadFile("../testdata/" + name + ".ms")
	require.NoError(t, err)
	return system(t, string(text))
}

// profile returns how many roots of each multiplicity there are.
func profile(r *bilinear.RUR) map[int]int {
	counts := map[int]int{}
	for _, f := range r.Factors {
		counts[f.Multiplicity] = len(f.Poly) - 1
	}
	return counts
}

func TestAwkwardSystems(t *testing.T) {
	for text, want := range map[string]map[int]int{
		"x: 3*x - 2":                             {1: 1},
		"x: x":                                   {1: 1},
		"x: x^5":                                 {5: 1},
		"x: x^64 - 1":                            {1: 64},
		"x: (x^2-2)^3*(x-1)^2*x":                 {1: 1, 2: 1, 3: 2},
		"x,y: x^2, y":                            {2: 1},
		"x,y: x^2, y^2":                          {4: 1},
		"x,y: (x-3)^2, (x-3)*(y+1), (y+1)^2":     {3: 1},
		"x,y: x^2*(x-1), y":                      {1: 1, 2: 1},
		"x,y,z: x^2-x, y^2-y, z^2-z":             {1: 8},
		"x,y,z: x^3, y^3, z^3":                   {27: 1},
		"x,y: x^2*(x-1), y^2*(y^2-3)":            {1: 2, 2: 3, 4: 1},
		"x,y: x^2*(x-1)^2, y^2, x*y*(x-1)^2":     {3: 1, 4: 1},
		"x,y: x^2*(x-1)^2, y*x^2, x*y*(x-1),y^2": {2: 1, 3: 1},
		"x,y: x^2-y, y^2-2, x^4-2, 0":            {1: 4},
		"x,y: x*y-1, x^2*y-x+y-2":                {1: 1},
		"x,y: x^2-I, y-I*x":                      {1: 4},
		"x,y: (x-I)^2*(x+2), y^2-x":              {1: 4, 2: 4},
		"x,y: x^10-y, y^5-3*x+1":                 {1: 50},
		"x,y: 1e-40*x^2+x-y, y^2-1e30/7":         {1: 4},
	} {
		t.Run(text, func(t *testing.T) {
			r, err := bilinear.Represent(t.Context(), system(t, text), bilinear.Options{})
			require.NoError(t, err)
			require.Equal(t, want, profile(r))
			require.Equal(t, run.Proved, r.Certainty)
			require.True(t, r.Verified)
		})
	}
}

func BenchmarkRepresent(b *testing.B) {
	for _, name := range []string{"neuron3split", "eco11", "katsura10", "quadrics8", "noon6", "chandra9", "cyclic7", "eco12", "katsura11", "reimer6"} {
		b.Run(name, func(b *testing.B) {
			sys := file(b, "systems/"+name+"-q")
			for b.Loop() {
				_, err := bilinear.Represent(b.Context(), sys, bilinear.Options{})
				require.NoError(b, err)
			}
		})
	}
}
