package rootbox

import (
	"context"
	"maps"
	"math"
	"math/big"
	"math/cmplx"
	"slices"

	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/network2poly"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// proveSingular proves a root near w where there are more equations than the
// Jacobian's rank, so that interval Newton cannot. The given rows and columns
// are independent. It finds a rational root, proves one of simpler equations, or
// solves a slice through the trained weights exactly.
func (j *netJob) proveSingular(ctx context.Context, trained []complex128, rows, columns []int) (*finding, error) {
	w := withoutDust(trained)
	pins := j.Pins.With(pinsBesides(columns, w, 2))
	if !j.insists() {
		found, err := j.findRationalRoot(ctx, w, rows, pinsBesides(columns, w, 2))
		if found != nil {
			return j.addNeighbours(ctx, found, nil)
		}
		if unlessGaveUp(ctx, err) == nil {
			found, err = j.proveRestricted(ctx, trained)
		}
		if err = unlessGaveUp(ctx, err); found != nil || err != nil {
			return found, err
		}
	}
	if j.opt.Route == RouteNumeric || j.slicesTooLarge || j.whole != nil && len(pins) == len(j.Pins) {
		return nil, nil
	}
	s, err := j.solveSlice(ctx, pins)
	found := s.found()
	if err == nil && s.Dimension > 0 {
		found, err = j.cutDown(ctx, pins, s.Shape, func(i int) poly.Number { return roundNumber(w[i], 2) })
	}
	if j.insists() || !gaveUp(ctx, err) {
		return found, err
	}
	j.slicesTooLarge, j.obstacle = true, err
	return nil, nil
}

// restricted returns the job of simpler equations whose roots are j's, near w.
func (j *netJob) restricted(ctx context.Context, w []complex128) (*netJob, error) {
	reduction, err := network2poly.Restrict(ctx, j.p, w, j.opt.Options)
	if err != nil {
		return nil, err
	}
	simpler := &netJob{Reduction: reduction, p: reduction.Problem, opt: j.opt}
	return simpler, simpler.enclose(ctx)
}

// proveRestricted proves a root near w by interval Newton on simpler equations.
func (j *netJob) proveRestricted(ctx context.Context, w []complex128) (*finding, error) {
	simpler, err := j.restricted(ctx, w)
	if err != nil {
		return nil, err
	}
	_, columns, err := simpler.independent(ctx, w, rankTolerance)
	if err != nil {
		return nil, err
	}
	found, err := simpler.proveRegular(ctx, w, columns)
	if err != nil {
		return nil, err
	}
	return found.withoutMultiplicities(), nil
}

// withoutMultiplicities returns f for equations other than those that proved it.
func (f *finding) withoutMultiplicities() *finding {
	forget := func(roots []weightRoot, err error) ([]weightRoot, error) {
		for i := range roots {
			roots[i].multiplicity = 0
		}
		return roots, err
	}
	refine := f.refine
	f.roots, _ = forget(f.roots, nil)
	f.refine = func(ctx context.Context, bits int) ([]weightRoot, error) { return forget(refine(ctx, bits)) }
	return f
}

// withoutDust returns w with 0 for the real and imaginary parts that are far
// below the largest, as those are that creep towards a multiple root.
func withoutDust(w []complex128) []complex128 {
	const dust = 1e-5
	largest := 0.0
	for _, x := range w {
		largest = max(largest, cmplx.Abs(x))
	}
	clean := func(x float64) float64 {
		if math.Abs(x) < dust*largest {
			return 0
		}
		return x
	}
	cleaned := make([]complex128, len(w))
	for i, x := range w {
		cleaned[i] = complex(clean(real(x)), clean(imag(x)))
	}
	return cleaned
}

// findRationalRoot solves the given equations near w on a slice that makes them
// square, guesses rationals from the digits, and tests those in all equations.
func (j *netJob) findRationalRoot(ctx context.Context, w []complex128, rows []int, pins network.Pins) (*finding, error) {
	if len(rows) == 0 {
		return j.tryExactRoot(ctx, j.exactRoot(pins, nil), pins)
	}
	near, err := j.proveOnSlice(ctx, j.enclosure.Select(rows), w, pins, false)
	if err != nil {
		return nil, err
	}
	const mostBits, mostRefinementWork = 4096, 1e8
	for bits := 192; bits <= mostBits; bits *= 4 {
		roots, err := near.refine(ctx, bits)
		if err != nil {
			return nil, err
		}
		if guess, ok := simplestPoint(roots[0].Box, bits); ok {
			return j.tryExactRoot(ctx, j.exactRoot(nil, guess), pins)
		}
		if float64(bits*len(rows))*float64(len(w)) > mostRefinementWork/4 {
			break
		}
	}
	return nil, nil
}

func (j *netJob) tryExactRoot(ctx context.Context, root weightRoot, pins network.Pins) (*finding, error) {
	if holds, err := j.holdsExactly(ctx, root.exact); !holds {
		return nil, err
	}
	return &finding{route: RouteNumeric, pins: pins, roots: []weightRoot{root}}, nil
}

// holdsExactly reports whether w meets every equation, in exact arithmetic.
func (j *netJob) holdsExactly(ctx context.Context, w []poly.Number) (bool, error) {
	pins := network.Pins(maps.Collect(slices.All(w)))
	if size := network2poly.Estimate(j.Equations, pins); size.Bits > poly.MaxDigits {
		return false, run.Limitf("the network's exact outputs would have about %.2g bits", size.Bits)
	}
	return j.Hold(ctx, w)
}

// simplestPoint returns the point of a box of width 2^−bits that has the least
// denominators, if those are too short to be there by chance.
func simplestPoint(b isolate.Box, bits int) ([]poly.Number, bool) {
	const slack = 20
	parts := make([]*big.Rat, 2*len(b.Re))
	for k, side := range slices.Concat(b.Re, b.Im) {
		parts[k] = side.Simplest()
		if side.Lo.Cmp(side.Hi) < 0 && 2*parts[k].Denom().BitLen() > bits-slack {
			return nil, false
		}
	}
	point := make([]poly.Number, len(b.Re))
	for i := range point {
		point[i] = poly.FromRat(parts[i], parts[len(point)+i])
	}
	return point, true
}
