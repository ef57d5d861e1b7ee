package groebner

import (
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/run"
)

// BenchmarkBasis sets printing a basis beside computing it.
func BenchmarkBasis(b *testing.B) {
	for _, name := range []string{"katsura12-p", "cyclic8-p", "katsura10-q", "cyclic7-q", "chandra9-q", "quadrics8-q"} {
		sys := load(b, name)
		var basis *Basis
		compute := func(b *testing.B) {
			var err error
			basis, err = Compute(b.Context(), sys, Options{})
			require.NoError(b, err)
		}
		b.Run(name+"/compute", func(b *testing.B) {
			for b.Loop() {
				compute(b)
			}
		})
		b.Run(name+"/print", func(b *testing.B) {
			compute(b)
			for b.Loop() {
				require.NoError(b, basis.Write(b.Context(), io.Discard, run.Options{}))
			}
		})
	}
}
