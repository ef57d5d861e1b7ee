package rootbox

import (
	"cmp"
	"math"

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

// smallAlgebra is the degree up to which exact algebra beats a homotopy.
const smallAlgebra = 48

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

// bisectsAtOnce reports whether RouteAuto takes the signature route for a system
// with so many solutions and unknowns, and coefficients of this length.
func (j *netJob) bisectsAtOnce(solutions float64, variables int, bits float64) bool {
	const mostSolutions, mostVariables, mostBits = 81, 4, 64
	if !j.p.Real {
		solutions, variables = solutions*solutions, 2*variables
	}
	return j.opt.Route == RouteAuto && solutions <= mostSolutions && variables <= mostVariables && bits <= mostBits && j.opt.Width == nil
}

// routeFor chooses Solve's route for an algebra of the given dimension, or
// refuses one that is over the budget.
func (j *netJob) routeFor(degree int, sys poly.System) (Route, error) {
	route, size, bits := RouteExact, float64(degree), longestCoefficient(sys)
	switch {
	case j.opt.Route == RouteSignature, j.bisectsAtOnce(size, len(sys.Ring.Vars), bits):
		if route = RouteSignature; !j.p.Real {
			size *= size
		}
	case j.opt.Route == RouteHomotopy:
		route = RouteHomotopy
	case j.opt.Route == RouteAuto && degree > smallAlgebra:
		route = RouteAuto
	}
	if len(sys.Polys) != len(sys.Ring.Vars) { // Its roots must be substituted exactly.
		bits *= 8
	}
	switch {
	case j.opt.Route == RouteAuto && (degree > j.budget.degree || float64(degree)*bits > j.budget.height):
		return route, run.Limitf("the quotient algebra has dimension %d, which is left to the holomorphic route", degree)
	case j.opt.Route != RouteAuto && size > float64(j.budget.degree):
		return route, run.Limitf("the quotient algebra has dimension %.0f, over the limit of %d for the %s route", size, j.budget.degree, j.opt.Route)
	}
	return route, nil
}

func longestCoefficient(sys poly.System) (bits float64) {
	for _, p := range sys.Polys {
		for _, t := range p {
			bits = max(bits, float64(t.Coef.BitLen()))
		}
	}
	return bits
}
