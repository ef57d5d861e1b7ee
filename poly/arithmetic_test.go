package poly

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func drawRing(t *rapid.T) *Ring {
	return &Ring{
		Vars:  []string{"x", "y", "z"},
		Char:  rapid.SampledFrom([]uint32{0, 0, 2, 3, 1<<31 - 1}).Draw(t, "char"),
		Order: rapid.SampledFrom([]Order{GrevLex, GrLex, Lex, Elimination(1), Elimination(2)}).Draw(t, "order"),
	}
}

func drawNumber(t *rapid.T, r *Ring) Number {
	if r.Char != 0 {
		return r.Reduce(Int(rapid.Int64().Draw(t, "residue")))
	}
	re := Frac(rapid.Int64().Draw(t, "num"), rapid.Int64Range(1, 12).Draw(t, "denom"))
	return re.Add(I.Mul(Frac(rapid.Int64Range(-2, 2).Draw(t, "im"), 3)))
}

func drawPoly(t *rapid.T, r *Ring) Poly {
	terms := make([]Term, rapid.IntRange(0, 5).Draw(t, "terms"))
	for i := range terms {
		terms[i] = Term{drawNumber(t, r), rapid.SliceOfN(rapid.Uint32Range(0, 3), 3, 3).Draw(t, "mono")}
	}
	return r.Collect(terms)
}

func TestArithmeticCommutesWithEvaluation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRing(t)
		p, q := drawPoly(t, r), drawPoly(t, r)
		at := []Number{drawNumber(t, r), drawNumber(t, r), drawNumber(t, r)}
		a, b := r.Eval(p, at), r.Eval(q, at)
		for _, c := range []struct {
			got  Poly
			want Number
		}{
			{r.Add(p, q), a.Add(b)},
			{r.Sub(p, q), a.Sub(b)},
			{r.Mul(p, q), a.Mul(b)},
			{r.Pow(p, 3), a.Mul(a).Mul(a)},
			{r.Substitute(p, []Poly{q, r.Var(2), r.Var(1)}), r.Eval(p, []Number{b, at[2], at[1]})},
		} {
			require.True(t, r.Eval(c.got, at).Equal(r.Reduce(c.want)))
			require.True(t, r.Collect(c.got).Equal(c.got), "not canonical")
		}
	})
}

func TestDerivativeFollowsTheProductRule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRing(t)
		p, q := drawPoly(t, r), drawPoly(t, r)
		want := r.Add(r.Mul(r.Derivative(p, 1), q), r.Mul(p, r.Derivative(q, 1)))
		require.Equal(t, r.Format(want), r.Format(r.Derivative(r.Mul(p, q), 1)))
	})
}

func TestTextRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := drawRing(t)
		system := System{r, []Poly{drawPoly(t, r), drawPoly(t, r)}}
		var file strings.Builder
		require.NoError(t, system.Write(&file))
		back, err := ReadSystem(strings.NewReader(file.String()))
		require.NoError(t, err)
		require.Equal(t, system.Digest(), back.WithOrder(r.Order).Digest())

		c := drawNumber(t, r)
		parsed, err := ParseNumber(c.String())
		require.NoError(t, err)
		require.True(t, c.Equal(parsed))
	})
}

func TestOrders(t *testing.T) {
	for order, want := range map[Order]string{
		GrevLex:        "y^3+y^2+x*z+x+z",
		GrLex:          "y^3+x*z+y^2+x+z",
		Lex:            "x*z+x+y^3+y^2+z",
		Elimination(2): "y^3+y^2+x*z+x+z",
		Elimination(1): "x*z+x+y^3+y^2+z",
	} {
		r := &Ring{Vars: []string{"x", "y", "z"}, Order: order}
		p, err := r.Parse("z + x + y^2 + x*z + y^3")
		require.NoError(t, err)
		require.Equal(t, want, r.Format(p), order)
	}
}

func TestExponentsNeverWrap(t *testing.T) {
	r := &Ring{Vars: []string{"x"}}
	huge := r.Pow(r.Var(0), 1<<30)
	require.Panics(t, func() { r.Pow(huge, 4) })
	require.Panics(t, func() { r.Mul(r.Pow(huge, 3), huge) })
}
