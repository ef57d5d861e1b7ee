package rootbox

import (
	"context"
	"errors"
	"math/big"

	"github.com/rootbox-dev/rootbox/bilinear"
	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// maxSplitDegree bounds the algebra that the signature route bisects in for
// complex roots. Its degree is the square of the system's.
const maxSplitDegree = 2500

// algebraic takes the exact or the signature route.
func (j *job) algebraic(ctx context.Context) (*Solution, error) {
	if j.sys.IsReal() && (!j.wantRoots || j.Route == RouteSignature && !j.Complex) {
		algebra, err := bilinear.NewAlgebra(ctx, j.sys, j.algebraOptions())
		if err != nil {
			return nil, err
		}
		return j.finish(ctx, algebra.RUR, algebra)
	}
	rur, err := bilinear.Represent(ctx, j.sys, j.algebraOptions())
	if err != nil {
		return nil, err
	}
	return j.finish(ctx, rur, nil)
}

// finish answers from the system's representation. The algebra whose real roots
// are the ones asked about is built here, if it is needed and nil.
func (j *job) finish(ctx context.Context, rur *bilinear.RUR, algebra *bilinear.Algebra) (*Solution, error) {
	answer := &Solution{Format: 1, Variables: j.sys.Ring.Vars, Certainty: rur.Certainty, Route: j.Route, Dimension: rur.Dimension}
	if rur.Dimension > 0 {
		return answer, nil
	}
	answer.Degree, answer.Distinct, answer.Real = new(rur.Degree), new(rur.Distinct), new(0)
	if len(j.where) > 0 {
		answer.Satisfying = new(0)
	}
	if rur.Dimension < 0 {
		return answer, nil
	}
	var err error
	if algebra == nil && (!j.wantRoots || j.Route == RouteSignature) {
		if algebra, err = j.realAlgebra(ctx, rur); err != nil {
			return nil, err
		}
		answer.Certainty = answer.Certainty.And(algebra.RUR.Certainty)
	}
	switch {
	case !j.wantRoots:
		if *answer.Real = algebra.Real; len(j.where) > 0 && algebra.Real > 0 {
			*answer.Satisfying, err = algebra.Count(ctx, j.where)
		}
	case j.Route == RouteSignature:
		err = j.bisect(ctx, answer, rur, algebra)
	default:
		err = j.isolate(ctx, answer, rur)
	}
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// realAlgebra returns the algebra of a rational system whose real roots are the
// system's real roots, or under Complex all its roots.
func (j *job) realAlgebra(ctx context.Context, rur *bilinear.RUR) (*bilinear.Algebra, error) {
	derive := poly.System.RealParts
	if j.Complex {
		if derive = poly.System.Split; rur.Degree*rur.Degree > maxSplitDegree {
			return nil, run.Limitf("the signature route needs an algebra of degree %d² = %d for complex roots, over its limit of %d: take the exact route",
				rur.Degree, rur.Degree*rur.Degree, maxSplitDegree)
		}
	}
	return bilinear.NewAlgebra(ctx, derive(j.sys), j.derivedOptions())
}

// derivedOptions are for another system than the one that Work belongs to.
func (j *job) derivedOptions() bilinear.Options {
	opt := j.algebraOptions()
	opt.Work = ""
	return opt
}

// isolate fills in the roots from the representation.
func (j *job) isolate(ctx context.Context, answer *Solution, rur *bilinear.RUR) error {
	located, err := isolate.FromRUR(ctx, rur, j.boxOptions())
	if err == nil && rur.Gaussian {
		located, err = located.SeparateReal(ctx, func() (isolate.Located, error) {
			parts, err := bilinear.Represent(ctx, j.sys.RealParts(), j.derivedOptions())
			if err != nil {
				return isolate.Located{}, err
			}
			if answer.Certainty = answer.Certainty.And(parts.Certainty); parts.Dimension != 0 {
				return isolate.Located{}, nil
			}
			return isolate.FromRUR(ctx, parts, isolate.Options{Options: j.Options})
		}, j.boxOptions())
	}
	if err == nil {
		err = j.settle(ctx, answer, located)
	}
	// Unless the representation was verified, interval Newton proved each root
	// simple. As many as the Bézout number leave room for no other solution.
	if err == nil && !rur.Verified && !rur.Gaussian && bezoutEstimate(j.sys).Cmp(big.NewInt(int64(len(answer.Roots)))) == 0 {
		answer.Certainty = run.Proved
	}
	return err
}

// bisect fills in the roots from cells that signatures isolate. Where interval
// Newton cannot shrink the cells, the representation does.
func (j *job) bisect(ctx context.Context, answer *Solution, rur *bilinear.RUR, algebra *bilinear.Algebra) error {
	cells, err := isolate.Bisect(ctx, algebra, j.boxOptions())
	if err != nil {
		return err
	}
	located, err := cells.Prove(ctx, j.sys)
	switch {
	case err == nil:
		err = j.settle(ctx, answer, located)
	case errors.Is(err, run.ErrUndecided):
		err = j.isolate(ctx, answer, rur)
	}
	if err != nil {
		return err
	}
	return cells.Check(answer.Roots)
}

func (j *job) settle(ctx context.Context, answer *Solution, located isolate.Located) (err error) {
	*answer.Real = located.Real
	answer.Roots, err = located.Boxes(ctx, j.boxOptions())
	return err
}
