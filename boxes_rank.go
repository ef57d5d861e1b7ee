package rootbox

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/ball"
	"github.com/rootbox-dev/rootbox/internal/dense"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
)

// enclose prepares the reduced equations for ball arithmetic.
func (j *netJob) enclose(ctx context.Context) (err error) {
	if j.enclosure == nil {
		if err := j.affordProof(); err != nil {
			return err
		}
		j.enclosure, err = network.NewEnclosure(ctx, j.Equations, j.opt.Options)
	}
	return err
}

// independent returns as many equations and weights as the Jacobian's rank at
// w, that make a well-conditioned square part of it.
func (j *netJob) independent(ctx context.Context, w []complex128, tolerance float64) (rows, columns []int, err error) {
	if err := j.enclose(ctx); err != nil || j.Len() == 0 {
		return nil, nil, err
	}
	x := make([]ball.Ball, len(w))
	for i := range w {
		x[i] = ball.Exact(w[i])
	}
	var jacobian ball.Matrix
	if err := j.enclosure.Enclose(ctx, x, nil, &jacobian); err != nil {
		return nil, nil, err
	}
	lastLayer, _ := j.p.Net.Span(len(j.p.Net.Layers) - 1)
	for i := range j.Len() {
		row, largest := jacobian.Mid.Row(i), 1e-150
		for k := range row {
			if k >= lastLayer && j.Len() <= smallProof {
				row[k] *= lastLayerBias
			}
			largest = max(largest, math.Abs(real(row[k]))+math.Abs(imag(row[k])))
		}
		for k := range row {
			row[k] *= complex(1/largest, 0)
		}
	}
	if columns, err = pivots(ctx, j.opt.Options, &jacobian.Mid, dense.Plain, tolerance); err != nil || len(columns) == j.Len() {
		return network.Pins{}.Free(j.Len()), columns, err
	}
	rows, err = pivots(ctx, j.opt.Options, &jacobian.Mid, dense.Adjoint, tolerance)
	rank := min(len(rows), len(columns))
	return rows[:rank], columns[:rank], err
}

// pivots returns the columns of op(m) that pivoted QR chooses.
func pivots(ctx context.Context, opt run.Options, m *dense.Matrix, op dense.Op, tolerance float64) ([]int, error) {
	if slices.ContainsFunc(m.Data, func(x complex128) bool { return cmplx.IsNaN(x) || cmplx.IsInf(x) }) {
		return nil, run.Undecidedf("the Jacobian overflows")
	}
	var qr dense.QR[complex128]
	if err := qr.Factor(ctx, opt, m, op, tolerance); err != nil {
		return nil, err
	}
	return qr.Pivots()[:qr.Rank()], nil
}
