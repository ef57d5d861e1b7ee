package rootbox

import (
	"cmp"
	"context"
	"errors"
	"math/big"

	"github.com/rootbox-dev/rootbox/bilinear"
	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/run"
)

// Auto goes on with a system whose Bézout number is over maxEstimate only if a
// Gröbner basis of at most quickWork matrix entries shows its true size.
const (
	maxEstimate = 1 << 24
	quickWork   = 10_000_000
)

// track tries path tracking, and takes the exact route if that does not apply or
// its count does not close.
func (j *job) track(ctx context.Context) (*Solution, error) {
	var (
		shape      groebner.Shape
		measureErr error
	)
	measure := func(ctx context.Context) (groebner.Shape, error) {
		if shape.Certainty == "" {
			shape, measureErr = groebner.Measure(ctx, j.sys, groebner.Options{Options: j.Options, Prove: j.Prove})
		}
		return shape, measureErr
	}
	if j.Route == RouteAuto {
		if err := j.checkReach(ctx); err != nil {
			return nil, err
		}
	}
	answer, err := solveByHomotopy(ctx, j.sys, j.where, j.wantRoots, j.SolveOptions, measure)
	if measureErr != nil || !errors.Is(err, run.ErrUndecided) && !errors.Is(err, run.ErrLimit) {
		return answer, err
	}
	if j.Route = RouteExact; shape.Dimension != 0 {
		return j.outline(&bilinear.RUR{Dimension: shape.Dimension, Certainty: shape.Certainty}), nil
	}
	return j.algebraic(ctx)
}

// checkReach refuses a system that looks far too large, unless it quickly shows otherwise.
func (j *job) checkReach(ctx context.Context) error {
	estimate := j.sys.Bezout()
	if estimate.Cmp(big.NewInt(maxEstimate)) <= 0 {
		return nil
	}
	opt := groebner.Options{Options: j.Options}
	opt.MaxWork = cmp.Or(opt.MaxWork, quickWork)
	shape, err := groebner.Measure(ctx, j.sys, opt)
	switch {
	case errors.Is(err, run.ErrLimit):
		return run.Limitf("the system has up to %.3g solutions by Bézout's bound, over the limit of %d, and no quick Gröbner basis; "+
			"to try all the same, choose the exact or the homotopy route", new(big.Float).SetInt(estimate), maxEstimate)
	case err == nil && shape.Dimension == 0 && shape.Degree > maxEstimate:
		return run.Limitf("the system has %v solutions, over the limit of %d", shape.ExactDegree, maxEstimate)
	}
	return err
}
