package bilinear_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/bilinear"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// inertia returns a symmetric matrix's rank and signature by exact congruences,
// which know nothing of roots. It changes the matrix.
func inertia(m [][]*big.Rat) (rank, signature int) {
	nonzero := func(x *big.Rat) bool { return x.Sign() != 0 }
	add := func(i, j int, c *big.Rat) { // c times row and column j to row and column i
		for k := range m {
			m[i][k].Add(m[i][k], new(big.Rat).Mul(c, m[j][k]))
		}
		for k := range m {
			m[k][i].Add(m[k][i], new(big.Rat).Mul(c, m[k][j]))
		}
	}
	for i, row := range m {
		j := slices.IndexFunc(row, nonzero)
		if j < 0 {
			continue
		}
		for row[i].Sign() == 0 {
			add(i, j, big.NewRat(1, 1))
		}
		for k := i + 1; k < len(m); k++ {
			if c := new(big.Rat).Quo(row[k], row[i]); nonzero(c) {
				add(k, i, c.Neg(c))
			}
		}
		rank, signature = rank+1, signature+row[i].Sign()
	}
	return rank, signature
}

func algebra(t testing.TB, sys poly.System) *bilinear.Algebra {
	t.Helper()
	a, err := bilinear.NewAlgebra(t.Context(), sys, bilinear.Options{})
	require.NoError(t, err)
	return a
}

func parse(t testing.TB, a *bilinear.Algebra, text string) poly.Poly {
	t.Helper()
	f, err := a.RUR.System.Ring.Parse(text)
	require.NoError(t, err)
	return f
}

func TestRankAndSignatureAgreeWithTheMatrix(t *testing.T) {
	for _, text := range []string{
		"x,y: x^3-2*x*y-1/3, y^3-x^2-y+1",
		"x,y: (x^2-2)^2*x, (y-x)*(y^2+1)",
		"x,y: x^2*(x-1), y^2*(y^2-3)",
		"x,y: x^2+y^2+1, x-y",
		"x,y: x-1, y-1",
		"x,y: x*y-1, x",
	} {
		a := algebra(t, system(t, text))
		for _, f := range []string{"1", "0", "-x", "x-y", "x^2-2", "(x-1)*(y^2-3)", "x*y^3-5*x+1/7", "x^3-2*x*y-1/3"} {
			form, err := a.TraceForm(t.Context(), parse(t, a, f))
			require.NoError(t, err)
			basis, matrix, err := form.Matrix(t.Context())
			require.NoError(t, err)
			require.Len(t, basis, a.RUR.Degree)
			rank, signature := inertia(matrix)
			assert.Equal(t, [2]int{rank, signature}, [2]int{form.Rank, form.Signature}, "%s on %s", f, text)
		}
	}
}

func TestMatrixHoldsPowerSums(t *testing.T) {
	a := algebra(t, system(t, "x: (x-1/2)^2*(x+3)"))
	form, err := a.TraceForm(t.Context(), parse(t, a, "x"))
	require.NoError(t, err)
	_, matrix, err := form.Matrix(t.Context())
	require.NoError(t, err)
	sums := []string{"-2", "19/2", "-107/4", "649/8", "-3887/16"} // 2·2⁻ᵏ + (−3)ᵏ
	for i, row := range matrix {
		for j, entry := range row {
			assert.Equal(t, sums[i+j], entry.RatString())
		}
	}
}

func TestCount(t *testing.T) {
	a := algebra(t, system(t, "x,y: (x^2-2)*x^2*(x^2+1), (y-x)*(y-1)"))
	require.Equal(t, 6, a.Real)
	for text, want := range map[string]int{
		"x < y": 2, "x <= y": 5, "x = y": 3, "x != y": 3, "x^2 = 2": 4, "0 < x <= y": 1, "-2 < x < 0 < y": 1,
		"x^2 > 2 - 1e-300": 4, "x^2 > 2 + 1e-300": 0, "0 = 0": 6, "1 < 0": 0, "(y-x)*(y-1) >= 0": 6, "x^101 > 2^50*y": 1,
	} {
		conditions, err := a.RUR.System.Ring.ParseCondition(text)
		require.NoError(t, err)
		got, err := a.Count(t.Context(), conditions)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
}

func TestAlgebraRefusals(t *testing.T) {
	_, err := bilinear.NewAlgebra(t.Context(), system(t, "x: x-I"), bilinear.Options{})
	assert.ErrorIs(t, err, run.ErrInput)
	_, err = algebra(t, system(t, "x,y: x*y")).Count(t.Context(), nil)
	assert.ErrorIs(t, err, run.ErrInput)
	a := algebra(t, system(t, "x: x^2-2"))
	_, err = a.Signature(t.Context(), parse(t, a, "x+I"))
	assert.ErrorIs(t, err, run.ErrInput)
}

// neuron is the real form of a complex neuron's two equations.
func neuron(t testing.TB) poly.System {
	return system(t, "u,v: 1/2+(u+v)/4-(u+v)^3/48-1, 1/2-v/4+v^3/48").Split()
}

func TestSplitNeuron(t *testing.T) {
	a := algebra(t, neuron(t))
	form, err := a.TraceForm(t.Context(), parse(t, a, "1"))
	require.NoError(t, err)
	assert.Equal(t, [3]int{81, 81, 9}, [3]int{a.RUR.Degree, form.Rank, form.Signature})
	assert.Equal(t, run.Proved, a.RUR.Certainty)
}

func BenchmarkSignature(b *testing.B) {
	a := algebra(b, neuron(b))
	ring, cut := a.RUR.System.Ring, int64(0)
	for b.Loop() {
		cut++
		_, err := a.Signature(b.Context(), ring.Sub(ring.Var(0), ring.Const(poly.Frac(cut, 1000))))
		require.NoError(b, err)
	}
}

func BenchmarkMatrix(b *testing.B) {
	for b.Loop() {
		a := algebra(b, neuron(b))
		form, err := a.TraceForm(b.Context(), parse(b, a, "1"))
		require.NoError(b, err)
		_, _, err = form.Matrix(b.Context())
		require.NoError(b, err)
	}
}
