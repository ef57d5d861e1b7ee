package network

import (
	"context"

	"github.com/rootbox-dev/rootbox/internal/dense"
	"github.com/rootbox-dev/rootbox/run"
)

// Normal forms and solves the damped normal equations of a network on a set.
// It computes on all cores, but serves one caller at a time.
type Normal struct {
	splitter
	set      *Set
	real     bool
	gradient []complex128
	gram     dense.Matrix
	factors  dense.Cholesky[complex128]
}

// NewNormal returns the normal equations for real or complex weights.
func NewNormal(net *Net, set *Set, realWeights bool, opt run.Options) *Normal {
	return &Normal{splitter: newSplitter(net, opt), set: set, real: realWeights, gradient: make([]complex128, net.NumWeights())}
}

// Error returns E at w, which may be infinite or NaN. It leaves the equations as they are.
func (n *Normal) Error(ctx context.Context, w []complex128) (float64, error) {
	return n.meanError(ctx, w, n.set)
}

// Linearize sets up the equations at w, and returns E there.
func (n *Normal) Linearize(ctx context.Context, w []complex128) (float64, error) {
	var j dense.Matrix
	var r []complex128
	sum := 0.0
	clear(n.gradient)
	n.gram.Reset(len(w), len(w))
	err := n.each(ctx, n.set.Len(), 1, func(b block) error {
		r = append(r[:0], b.Forward(w, b.of(&n.set.In))...)
		dense.Axpy(r, -1, b.of(&n.set.Out).Data)
		sum += dense.Norm2(r)
		b.AddGradient(n.gradient, w, r, Whole)
		j.Reset(len(r), len(w))
		b.Jacobian(&j, w, Whole)
		return dense.AddGram(ctx, n.opt, &n.gram, &j, dense.Plain)
	})
	for _, x := range [][]complex128{n.gradient, n.gram.Data} {
		for i := range x {
			if x[i] *= complex(1/float64(n.set.Len()), 0); n.real {
				x[i] = complex(real(x[i]), 0)
			}
		}
	}
	return sum / float64(n.set.Len()), err
}

// Gradient returns G, which is valid until the next Linearize.
func (n *Normal) Gradient() []complex128 { return n.gradient }

// Gram returns A, which is valid until the next Linearize.
func (n *Normal) Gram(context.Context) (*dense.Matrix, error) { return &n.gram, nil }

// Scale returns the mean of A's diagonal.
func (n *Normal) Scale() (mean float64) {
	for i := range n.gram.Rows {
		mean += real(n.gram.At(i, i)) / float64(n.gram.Rows)
	}
	return mean
}

// Solve sets v to the step that minimises |r + Jv|²/N + λ|v|², and returns the
// fall in E that the linear model predicts. It returns dense.ErrSingular if λ
// is too small for the rounding errors, or dense.ErrNotFinite.
func (n *Normal) Solve(ctx context.Context, v []complex128, lambda float64) (drop float64, err error) {
	if err := n.factors.Factor(ctx, n.opt, &n.gram, lambda); err != nil {
		return 0, err
	}
	for i, g := range n.gradient {
		v[i] = -g
	}
	n.factors.Solve(v)
	return lambda*dense.Norm2(v) - real(dense.Dot(v, n.gradient)), nil
}
