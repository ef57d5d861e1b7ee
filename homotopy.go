package rootbox

import (
	"context"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/internal/homotopy"
	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// minTracked is the number of roots below which auto leaves a system to the
// exact route, which is then instant.
const minTracked = 48

// solveByHomotopy answers Solve, or Count unless wantRoots, by path tracking. It
// calls measure only if no bound on the roots is reached. An ErrUndecided or an
// ErrLimit says why this route cannot answer, and leaves the others open.
func solveByHomotopy(ctx context.Context, sys poly.System, where []poly.Condition, wantRoots bool, opt SolveOptions,
	measure func(context.Context) (groebner.Shape, error)) (*Solution, error) {
	sys.Polys = slices.DeleteFunc(slices.Clone(sys.Polys), func(p poly.Poly) bool { return len(p) == 0 })
	if err := checkTrackable(sys, opt.Route); err != nil {
		return nil, err
	}
	certainty := run.Proved
	found, err := homotopy.Find(ctx, sys, homotopy.Options{Options: opt.Options, Patient: opt.Route == RouteHomotopy, Count: func(ctx context.Context) (int, error) {
		shape, err := measure(ctx)
		switch certainty = shape.Certainty; {
		case err != nil:
			return 0, err
		case shape.Dimension < 0:
			return 0, run.Undecidedf("path tracking needs roots to find, and there is none")
		case shape.Dimension > 0:
			return 0, run.Undecidedf("path tracking needs finitely many roots, and the solutions have dimension %d", shape.Dimension)
		case shape.Degree < minTracked && opt.Route != RouteHomotopy:
			return 0, run.Undecidedf("%d roots are too few to track", shape.Degree)
		}
		return shape.Degree, nil
	}})
	if err != nil {
		return nil, err
	}
	if found.Proved {
		certainty = run.Proved
	}
	roots := trackedRoots{sys, found, opt, certainty}
	return roots.answer(ctx, where, wantRoots)
}

// checkTrackable returns the reason, if any, not to try path tracking.
func checkTrackable(sys poly.System, route Route) error {
	switch n := len(sys.Ring.Vars); {
	case len(sys.Polys) != n:
		return run.Undecidedf("path tracking needs as many equations as variables, not %d in %d", len(sys.Polys), n)
	case slices.ContainsFunc(sys.Polys, func(p poly.Poly) bool { return p.Degree() == 0 }):
		return run.Undecidedf("path tracking needs roots to find, and an equation is a nonzero constant")
	case route != RouteHomotopy && (n == 1 || sys.Bezout().Cmp(big.NewInt(minTracked)) < 0):
		return run.Undecidedf("the system is too small to track")
	}
	return nil
}

// trackedRoots are all the roots of a system, each proved simple.
type trackedRoots struct {
	sys poly.System
	*homotopy.Result
	opt       SolveOptions
	certainty run.Certainty
}

func (r *trackedRoots) answer(ctx context.Context, where []poly.Condition, wantRoots bool) (*Solution, error) {
	reals, err := r.realRoots(ctx)
	if err != nil {
		return nil, err
	}
	solution := &Solution{
		Format: 1, Variables: r.sys.Ring.Vars, Route: RouteHomotopy,
		Degree: new(len(r.Zeros)), Distinct: new(len(r.Zeros)), Real: new(len(reals)),
	}
	if len(where) > 0 {
		satisfying, err := r.satisfying(ctx, reals, where)
		if err != nil {
			return nil, err
		}
		solution.Satisfying = &satisfying
	}
	if solution.Certainty = r.certainty; !wantRoots {
		return solution, nil
	}
	listed := reals
	if r.opt.Complex {
		listed = r.Zeros
	}
	solution.Roots, err = isolate.Settle(ctx, slices.Repeat([]int{1}, len(listed)), isolate.Locate(r.Evaluator, listed, r.opt.Options),
		isolate.Options{Options: r.opt.Options, Complex: r.opt.Complex, Width: r.opt.Width})
	return solution, err
}

// realRoots returns the real roots. Conjugation proves nothing about a system
// with complex coefficients, so each of its roots must be shown not to be real.
func (r *trackedRoots) realRoots(ctx context.Context) (reals []*isolate.Zero, err error) {
	prover := isolate.NewProver(r.Evaluator, r.opt.Options)
	for _, z := range r.Zeros {
		if z.IsReal() {
			reals = append(reals, z)
		}
		for bits := 64; !r.Evaluator.IsReal() && !isOffAxis(z); bits *= 4 {
			if bits > maxSignBits {
				return nil, run.Undecidedf("path tracking cannot prove a root real when the coefficients are complex")
			}
			if err := prover.Refine(ctx, z, bits); err != nil {
				return nil, err
			}
		}
	}
	return reals, nil
}

func isOffAxis(z *isolate.Zero) bool {
	bigs := z.Bigs()
	for i := range bigs {
		if bigs[i].ImagSign() != 0 {
			return true
		}
	}
	return false
}
