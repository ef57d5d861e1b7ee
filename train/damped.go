package train

import (
	"context"
	"errors"
	"math"

	"github.com/rootbox-dev/rootbox/internal/dense"
	"github.com/rootbox-dev/rootbox/network"
)

// The damping is λ over the mean of A's diagonal.
var (
	firstDamping = 1e-2
	minDamping   = 1e-16
	maxDamping   = 1e16
)

const (
	// A run has stalled when stallWindow iterations lower E by under stallGain of itself.
	stallWindow = 10
	stallGain   = 1e-5
	// A stall is tested by a jolt if it comes within the window, or if the samples
	// times the squared weights are at most maxJoltWork.
	maxJoltWork = 1 << 22
	joltSize    = 0.1
)

// damped is the default trainer. It lowers E in every step until it stalls.
// Then it jolts the weights, which frees them from a saddle point, and it ends
// when a jolt has led to nothing better.
type damped struct {
	*trainer
	search  lineSearch
	damping float64
	since   int     // the iterations since the start or the last jolt
	stalled float64 // E at the last stall

	v, gradient []complex128
	gram        dense.Matrix
	factors     dense.Cholesky[complex128]
}

func newDamped(t *trainer) *damped {
	return &damped{trainer: t, search: newLineSearch(t), v: make([]complex128, t.p.Net.NumWeights())}
}

// begin draws the weights in towards 0 if E overflows at them.
func (d *damped) begin(ctx context.Context) (err error) {
	const maxHalvings = 1100
	d.damping, d.since, d.stalled = firstDamping, 0, math.Inf(1)
	for range maxHalvings {
		if err := d.settle(ctx); err != nil {
			return err
		}
		if d.e, err = d.normal.Error(ctx, d.w); err != nil || d.e < 1e150*max(d.power, 1) {
			break
		}
		for i := range d.w {
			d.w[i] *= 0.5
		}
	}
	return err
}

func (d *damped) step(ctx context.Context) (Reason, error) {
	if d.since < stallWindow || d.e < (1-stallGain)*d.curve[len(d.curve)-stallWindow] {
		if fell, err := d.descend(ctx); fell || err != nil {
			d.since++
			return "", err
		}
	}
	n := len(d.w)
	worthwhile := len(d.curve) <= stallWindow || d.p.Train.Len()*n <= maxJoltWork/n
	if !worthwhile || d.e <= exactFit*d.power || d.e > 0.99*d.stalled {
		return NoProgress, nil
	}
	return d.jolt(ctx)
}

// descend raises the damping until a step lowers E, and reports whether one did.
func (d *damped) descend(ctx context.Context) (bool, error) {
	if err := d.linearize(ctx); err != nil {
		return false, err
	}
	scale := d.normal.Scale()
	for growth := 4.0; d.damping <= maxDamping && scale > 0; d.damping, growth = d.damping*growth, growth*2 {
		drop, err := d.solve(ctx, d.damping*scale)
		switch {
		case errors.Is(err, dense.ErrSingular), errors.Is(err, dense.ErrNotFinite):
			continue
		case err != nil:
			return false, err
		case drop >= 0 && drop <= 0x1p-52*d.e:
			return false, nil
		}
		before := d.e
		length, err := d.search.advance(ctx, d.v, drop)
		if length > 0 || err != nil {
			d.damping = max(d.damping*relaxation(length, (before-d.e)/drop), minDamping)
			return true, err
		}
	}
	return false, nil
}

var tuneA, tuneB = 0.1, 1.0

// relaxation returns the factor on the damping after a step of some length that
// made the given share of the predicted gain. At length 1 it is Nielsen's rule.
func relaxation(length, share float64) float64 {
	miss := 2*min(share, 1) - 1
	return max(1-miss*miss*miss, tuneA) / math.Pow(length, tuneB)
}

func (d *damped) linearize(ctx context.Context) error {
	if _, err := d.normal.Linearize(ctx, d.w); err != nil || d.surface == nil {
		return err
	}
	if err := d.surface.touch(ctx, d.w, 0, len(d.w)); err != nil {
		return err
	}
	d.gradient = append(d.gradient[:0], d.normal.Gradient()...)
	d.surface.project(d.gradient)
	gram, err := d.normal.Gram(ctx)
	if err == nil {
		d.surface.restrict(&d.gram, gram)
	}
	return err
}

// solve is Normal.Solve within the tangent space of the constraints.
func (d *damped) solve(ctx context.Context, lambda float64) (drop float64, err error) {
	if d.surface == nil {
		return d.normal.Solve(ctx, d.v, lambda)
	}
	if err := d.factors.Factor(ctx, d.opt.Options, &d.gram, lambda); err != nil {
		return 0, err
	}
	copy(d.v, d.gradient)
	negate(d.v)
	d.factors.Solve(d.v)
	d.surface.project(d.v)
	return lambda*dense.Norm2(d.v) - real(dense.Dot(d.v, d.gradient)), nil
}

// jolt moves the weights a little at random.
func (d *damped) jolt(ctx context.Context) (Reason, error) {
	d.damping, d.since, d.stalled = firstDamping, 0, d.e
	reach := joltSize * max(math.Sqrt(dense.Norm2(d.w)/float64(len(d.w))), 1)
	for i := range d.v {
		d.v[i] = d.uniform(reach)
	}
	e, err := d.search.try(ctx, d.v, 1)
	if err != nil || !(e <= math.MaxFloat64) {
		return NoProgress, err
	}
	d.search.take(e)
	return "", nil
}

// A lineSearch chooses how far to go along a direction in the whole network.
type lineSearch struct {
	*trainer
	exact      bool
	trial      []complex128
	polynomial minimizer
}

const (
	// The exact search is for outputs of at most maxLineDegree in the weights, and
	// for at most maxLineWork samples times weights.
	maxLineDegree = 64
	maxLineWork   = 1 << 18
	// A full step that leaves less than this share of E needs no search.
	goodEnough = 1e-3
)

var maxLength = 4.0

func newLineSearch(t *trainer) lineSearch {
	n, degree := t.p.Net.NumWeights(), t.p.Net.Degree(network.Whole)
	return lineSearch{
		trainer: t, trial: make([]complex128, n),
		exact: degree > 0 && degree <= maxLineDegree && t.p.Train.Len()*n <= maxLineWork,
	}
}

// advance moves the weights along v if that lowers E, and returns the length of
// the move, or 0. The full step is predicted to lower E by drop.
func (s *lineSearch) advance(ctx context.Context, v []complex128, drop float64) (float64, error) {
	full, err := s.try(ctx, v, 1)
	if err != nil {
		return 0, err
	}
	if length := s.propose(v, full, drop); length > 0 && length != 1 {
		e, err := s.try(ctx, v, length)
		if err != nil {
			return 0, err
		}
		if e < s.e && !(full <= e) {
			s.take(e)
			return length, nil
		}
		if full < s.e {
			if _, err := s.move(ctx, s.trial, 1, v, network.Whole); err != nil {
				return 0, err
			}
		}
	}
	if full < s.e {
		s.take(full)
		return 1, nil
	}
	return 0, nil
}

// propose returns a length that may beat the full step, whose error is given.
func (s *lineSearch) propose(v []complex128, full, drop float64) float64 {
	switch {
	case full <= goodEnough*s.e:
		return 1
	case s.exact:
		return s.polynomial.argmin(s.objective.Along(s.w, v), maxLength)
	case s.e-full > drop/4:
		return 1
	}
	return 0.5
}

// try returns E at a length along v, or +Inf if the constraints are out of reach.
func (s *lineSearch) try(ctx context.Context, v []complex128, length float64) (float64, error) {
	if ok, err := s.move(ctx, s.trial, length, v, network.Whole); !ok {
		return math.Inf(1), err
	}
	return s.normal.Error(ctx, s.trial)
}

// take accepts the weights last tried.
func (s *lineSearch) take(e float64) {
	copy(s.w, s.trial)
	s.e = e
}
