package network_test

import (
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
)

func TestActivationsAndTheirTaylorPolynomials(t *testing.T) {
	for name, f := range map[string]func(complex128) complex128{
		"sigmoid": func(z complex128) complex128 { return 1 / (1 + cmplx.Exp(-z)) },
		"sech":    func(z complex128) complex128 { return 1 / cmplx.Cosh(z) },
		"linear":  func(z complex128) complex128 { return z },
		"tanh":    cmplx.Tanh, "exp": cmplx.Exp,
	} {
		for _, text := range []string{name, "taylor(" + name + ", 60)"} {
			a, err := network.ParseActivation(text)
			require.NoError(t, err)
			assert.Equal(t, text, a.String())
			for _, z := range []complex128{0, 0.5, -0.3 + 0.6i, 0.4 - 0.5i} {
				assert.Less(t, cmplx.Abs(a.At(z)-f(z)), 1e-14, "%s at %v", text, z)
			}
		}
	}
}

func TestActivationsDoNotOverflowFarOut(t *testing.T) {
	for name, ends := range map[string][2]complex128{"sigmoid": {0, 1}, "tanh": {-1, 1}, "sech": {0, 0}} {
		a, err := network.ParseActivation(name)
		require.NoError(t, err)
		for i, z := range []complex128{-1e4 + 1i, 1e4 + 1i} {
			assert.Less(t, cmplx.Abs(a.At(z)-ends[i]), 1e-15, "%s at %v", name, z)
		}
	}
}

func TestBadActivations(t *testing.T) {
	for text, kind := range map[string]error{
		"relu": run.ErrInput, "x^2": run.ErrInput, "taylor(relu, 3)": run.ErrInput, "taylor(tanh)": run.ErrInput,
		"z^201": run.ErrLimit, "taylor(exp, 99999999999999999999)": run.ErrLimit,
	} {
		_, err := network.ParseActivation(text)
		assert.ErrorIs(t, err, kind, text)
	}
}
