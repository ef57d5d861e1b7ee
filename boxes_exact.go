package rootbox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/network2poly"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// An exactBudget bounds the work on one expanded system.
type exactBudget struct {
	products float64 // of terms, to expand it
	bezout   float64 // beyond which no basis is tried
	work     int64   // of one Gröbner basis
	degree   int     // of an algebra whose roots are isolated
	height   float64 // that degree, or the paths, times the longest coefficient
	paths    float64 // of a homotopy that needs no basis
	choices  float64 // of a cascade's roots
}

const (
	// RouteAuto bisects by signatures up to this dimension of the real algebra,
	// and this many weights.
	instantSignature, instantVariables = 16, 4
	// smallAlgebra is the degree up to which exact algebra beats a homotopy.
	smallAlgebra = 48
)

// spareBudget is for algebra that only adds boxes, or a dimension, to a verdict.
var spareBudget = exactBudget{products: 5e4, bezout: 2000, work: 1e6, degree: 32, height: 2500, paths: 128, choices: 1e5}

// sparing returns j with the spare budget, unless more boxes were asked for.
func (j *netJob) sparing() *netJob {
	if j.opt.Route != RouteAuto || j.opt.MaxBoxes == math.MaxInt {
		return j
	}
	frugal := *j
	frugal.budget = spareBudget
	return &frugal
}

func budgetFor(opt BoxOptions) exactBudget {
	b := exactBudget{products: 5e6, bezout: 1e10, work: 2e9, degree: 5000, height: math.Inf(1), choices: 5e7}
	switch {
	case opt.Route == RouteSignature:
		b.degree, b.choices = 1000, 0
	case opt.Route == RouteHomotopy:
		b.paths, b.choices = 1e6, 0
	case opt.Route == RouteAuto && opt.MaxBoxes == math.MaxInt:
		b.work, b.paths = 2e8, 1e5
	case opt.Route == RouteAuto:
		b = exactBudget{products: 1e6, bezout: 1e7, work: 5e6, degree: 300, height: 2e4, paths: 750, choices: 5e6}
	}
	b.work = cmp.Or(opt.MaxWork, b.work)
	return b
}

// checkReach refuses a network of which even the simplest slice is too large.
func (j *netJob) checkReach() error {
	pins := j.Pins.With(nil)
	for _, i := range j.Pins.Free(j.p.Net.NumWeights())[:max(0, j.p.Net.NumWeights()-j.Len())] {
		pins[i] = poly.Int(1)
	}
	return j.afford(network2poly.Estimate(j.Equations, pins))
}

func (j *netJob) afford(size network2poly.Size) error {
	if size.Products*size.Weight() > j.budget.products || size.Solutions > j.budget.bezout || size.Variables > maxExactVariables {
		return run.Limitf("the system is too large for exact algebra: %v", size)
	}
	return nil
}

// maxExactVariables bounds the unknowns of an expanded system.
const maxExactVariables = 100

// expand returns the nonzero polynomials of eq, within the budget.
func (j *netJob) expand(ctx context.Context, eq network.Equations, pins network.Pins) (poly.System, error) {
	if err := j.afford(network2poly.Estimate(eq, pins)); err != nil {
		return poly.System{}, err
	}
	sys, err := network2poly.Expand(ctx, eq, pins, j.opt.Options)
	sys.Polys = slices.DeleteFunc(sys.Polys, func(p poly.Poly) bool { return len(p) == 0 })
	return sys, err
}

func (j *netJob) algebraOptions() groebner.Options {
	opt := groebner.Options{Options: j.opt.Options, Prove: j.opt.Prove}
	opt.MaxWork = j.budget.work
	return opt
}

// A section is what exact algebra says of the zero-error weights on a slice.
type section struct {
	groebner.Shape
	count int // of the roots over the weights' field, if known
	*finding
}

// found returns the finding, or nil if that has no root.
func (s section) found() *finding {
	if s.finding == nil || len(s.roots) == 0 {
		return nil
	}
	return s.finding
}

// solveSlice solves the reduced equations with some weights pinned. Given an
// error, the section has a Certainty only if its dimension is known.
func (j *netJob) solveSlice(ctx context.Context, pins network.Pins) (section, error) {
	if len(pins) == j.p.Net.NumWeights() {
		return j.solvePoint(ctx, pins)
	}
	if j.budget.choices > 0 {
		if cascade, err := network2poly.Separate(ctx, j.Equations, pins, j.opt.Options); cascade != nil || err != nil {
			if err != nil {
				return section{}, err
			}
			return j.solveCascade(ctx, cascade, pins)
		}
	}
	sys, err := j.expand(ctx, j.Equations, pins)
	if err != nil {
		return section{}, err
	}
	return j.solveSystem(ctx, sys, pins)
}

// solvePoint tests the one point that is left when every weight is pinned.
func (j *netJob) solvePoint(ctx context.Context, pins network.Pins) (section, error) {
	s := section{Shape: groebner.Shape{Dimension: -1, Certainty: run.Proved}, finding: &finding{route: j.exactRoute(), pins: pins}}
	root := j.exactRoot(pins, nil)
	holds, err := j.holdsExactly(ctx, root.exact)
	if err != nil {
		return section{}, err
	}
	if holds {
		s.Dimension, s.count, s.roots = 0, 1, []weightRoot{root}
	}
	return s, err
}

// solveSystem solves a system in the weights that are not pinned.
func (j *netJob) solveSystem(ctx context.Context, sys poly.System, pins network.Pins) (section, error) {
	s := section{finding: &finding{route: j.exactRoute(), pins: pins}}
	route, bezout, bits := RouteAuto, 1.0, 0
	for _, p := range sys.Polys {
		bezout *= float64(p.Degree())
		for _, t := range p {
			bits = max(bits, t.Coef.BitLen())
		}
	}
	square := len(sys.Polys) == len(sys.Ring.Vars)
	switch {
	case square && j.opt.Route == RouteHomotopy && bezout <= j.budget.paths:
		route = RouteHomotopy
	case square && bezout > smallAlgebra && bezout <= j.budget.paths && bezout*float64(bits) <= j.budget.height:
	default:
		var err error
		if s.Shape, err = groebner.Measure(ctx, sys, j.algebraOptions()); err != nil {
			return section{}, fmt.Errorf("a Gröbner basis of %d equations in %d unknowns: %w", len(sys.Polys), len(sys.Ring.Vars), err)
		}
		if s.Dimension != 0 {
			return s, nil
		}
		if route, err = j.routeFor(s.Degree, len(sys.Ring.Vars)); err != nil {
			return s, err
		}
		if !square { // The roots must then be substituted exactly, which costs far more.
			bits *= 8
		}
		if float64(s.Degree)*float64(bits) > j.budget.height {
			return s, run.Limitf("the quotient algebra has dimension %d and long coefficients, which takes the holomorphic route a long time", s.Degree)
		}
	}
	solution, roots, err := j.isolateRoots(ctx, sys, pins, route, j.firstBits())
	if err != nil {
		return s, err
	}
	if solution.Dimension > 0 {
		s.Shape, err = groebner.Measure(ctx, sys, j.algebraOptions())
		return s, err
	}
	s.Dimension, s.Certainty, s.count, s.roots = solution.Dimension, solution.Certainty, len(roots), roots
	if s.route = solution.Route; s.route == RouteExact {
		s.route = RouteHolomorphic
	}
	s.refine = func(ctx context.Context, bits int) ([]weightRoot, error) {
		_, roots, err := j.isolateRoots(ctx, sys, pins, solution.Route, bits)
		return roots, err
	}
	return s, nil
}

// routeFor chooses Solve's route for an algebra of the given dimension.
func (j *netJob) routeFor(degree, variables int) (Route, error) {
	size, realSize := float64(degree), float64(degree)
	if !j.p.Real {
		realSize *= realSize
	}
	route := RouteExact
	switch {
	case j.opt.Route == RouteSignature, j.opt.Route == RouteAuto && realSize <= instantSignature && variables <= instantVariables:
		route, size = RouteSignature, realSize
	case j.opt.Route == RouteHomotopy:
		route = RouteHomotopy
	case j.opt.Route == RouteAuto && degree > smallAlgebra:
		route = RouteAuto
	}
	if size > float64(j.budget.degree) {
		return route, run.Limitf("the quotient algebra has dimension %.0f, over the limit of %d for the %s route", size, j.budget.degree, j.opt.Route)
	}
	return route, nil
}

// isolateRoots returns the roots of sys over the weights' field, within 2^−bits.
func (j *netJob) isolateRoots(ctx context.Context, sys poly.System, pins network.Pins, route Route, bits int) (*Solution, []weightRoot, error) {
	split := route == RouteSignature && !j.p.Real
	if split {
		sys = sys.Split()
	}
	solution, err := Solve(ctx, sys, j.solveOptions(route, !j.p.Real && !split, bits))
	if err != nil {
		return nil, nil, err
	}
	roots := make([]weightRoot, len(solution.Roots))
	for i, r := range solution.Roots {
		if split { // A root pairs with its conjugate, which has its multiplicity.
			r = isolate.Root{Box: unsplit(r.Box), Multiplicity: int(math.Round(math.Sqrt(float64(r.Multiplicity))))}
		}
		roots[i] = weightRoot{Box: j.withPins(r.Box, pins), multiplicity: r.Multiplicity}
	}
	return solution, roots, nil
}

func (j *netJob) solveOptions(route Route, isComplex bool, bits int) SolveOptions {
	width := new(big.Rat).SetFrac(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	return SolveOptions{Options: j.algebraOptions().Options, Complex: isComplex, Width: width, Route: route, Prove: j.opt.Prove}
}

// unsplit returns the complex box whose real and imaginary parts are b's halves.
func unsplit(b isolate.Box) isolate.Box {
	n := len(b.Re) / 2
	return isolate.Box{Re: b.Re[:n:n], Im: b.Re[n:]}
}
