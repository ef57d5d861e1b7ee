package rootbox

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/groebner"
	"github.com/rootbox-dev/rootbox/internal/ball"
	"github.com/rootbox-dev/rootbox/internal/lift"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/network2poly"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// The bounds on a root whose weights are recognised as algebraic numbers.
const (
	maxAlgebraicDegree  = 12
	maxFirstDegree      = 6 // of the first weight
	maxAlgebraicTries   = 6
	maxAlgebraicWeights = 40
	maxAlgebraicWork    = 5e7
)

// proveAlgebraic proves a guess whose weights are algebraic numbers of low degree.
// Their digits suggest equations for them, which are proved to imply the network's.
func (j *netJob) proveAlgebraic(ctx context.Context, g guess) (*finding, error) {
	free := g.rational.Free(j.p.Net.NumWeights())
	if g.bits == 0 || len(free) == 0 || len(free) > maxAlgebraicWeights || j.opt.Route == RouteNumeric || j.search.algebraicTries == maxAlgebraicTries {
		return nil, nil
	}
	j.search.algebraicTries++
	j.opt.Report(run.Progress{Phase: "recognising a root"})
	r := recogniser{ring: j.p.Constraints.Ring, arith: ball.Arith{Prec: g.bits}}
	for _, x := range g.point.Centre() {
		r.point = append(r.point, r.arith.SetNumber(new(ball.Big), x))
		r.gaussian = r.gaussian || x.Complex128() != complex(real(x.Complex128()), 0)
	}
	cuts := r.equations(ctx, free)
	if cuts == nil {
		return nil, ctx.Err()
	}
	s, err := j.solveCuts(ctx, g.rational, cuts)
	for i := 0; i < len(cuts) && err == nil; i++ {
		s.cuts = append(s.cuts, r.ring.Format(cuts[i])+" = 0")
	}
	return s.found(), err
}

// solveCuts solves a slice that leaves few points by itself, and fails unless they
// all meet the network's equations.
func (j *netJob) solveCuts(ctx context.Context, pins network.Pins, cuts []poly.Poly) (section, error) {
	sys, err := network2poly.Expand(ctx, network.Equations{Problem: j.p, Constraints: cuts}, pins, j.opt.Options)
	if err != nil {
		return section{}, err
	}
	opt := j.opt.Options
	opt.MaxWork = maxAlgebraicWork
	basis, err := groebner.Buchberger(ctx, sys, opt)
	if err != nil || basis.Dimension != 0 || basis.Degree > maxAlgebraicDegree {
		return section{}, cmp.Or(err, run.Undecidedf("the slice alone does not leave a few points"))
	}
	if implied, err := network2poly.Implied(ctx, j.Equations, pins, basis, opt); !implied {
		return section{}, cmp.Or(err, run.Undecidedf("the slice's points do not all meet the equations"))
	}
	return j.isolateSection(ctx, sys, pins, RouteExact)
}

// A recogniser guesses polynomial relations among the coordinates of a point.
type recogniser struct {
	ring     *poly.Ring
	arith    ball.Arith
	point    []*ball.Big
	gaussian bool // the coefficients may be complex
}

// A term is a polynomial with its value at the point.
type term struct {
	poly.Poly
	value *ball.Big
}

func (r *recogniser) variable(i int) term { return term{r.ring.Var(i), r.point[i]} }

func (r *recogniser) constant(c poly.Number) term {
	return term{r.ring.Const(c), r.arith.SetNumber(new(ball.Big), c)}
}

func (r *recogniser) add(x, y term) term {
	return term{r.ring.Add(x.Poly, y.Poly), r.arith.Add(new(ball.Big), x.value, y.value)}
}

func (r *recogniser) mul(x, y term) term {
	return term{r.ring.Mul(x.Poly, y.Poly), r.arith.Mul(new(ball.Big), x.value, y.value)}
}

// equations returns m(θ), for a sum θ of some of the given coordinates, and for each
// coordinate x a polynomial x·m′(θ) − p(θ). It returns nil if it finds no such m.
func (r *recogniser) equations(ctx context.Context, coordinates []int) []poly.Poly {
	theta, degree := r.constant(poly.Number{}), 1
	for missing := coordinates[0]; ; {
		theta = r.add(r.add(theta, theta), r.variable(missing))
		m, slope, powers := r.minimalPolynomial(ctx, theta, degree)
		if m == nil {
			return nil
		}
		degree = len(powers)
		cuts := []poly.Poly{m}
		at := slices.IndexFunc(coordinates, func(i int) bool {
			terms := append(slices.Clip(powers), r.mul(slope, r.variable(i)))
			c := r.relation(ctx, terms)
			cuts = append(cuts, r.combine(c, terms).Poly)
			return c == nil
		})
		if at < 0 {
			return cuts
		}
		missing = coordinates[at]
	}
}

// minimalPolynomial returns m(θ), whose degree is a proper multiple of the given one,
// the derivative of its monic multiple, and the lower powers of θ.
func (r *recogniser) minimalPolynomial(ctx context.Context, theta term, divisor int) (m poly.Poly, slope term, powers []term) {
	powers = []term{r.constant(poly.Int(1))}
	for degree := 1; degree <= min(divisor*maxFirstDegree, maxAlgebraicDegree); degree++ {
		if powers = append(powers, r.mul(powers[degree-1], theta)); degree == divisor || degree%divisor != 0 {
			continue
		}
		if c := r.relation(ctx, powers); c != nil {
			m = r.combine(c, powers).Poly
			lead := c[degree]
			if lead.IsZero() {
				break
			}
			for k := range c {
				c[k] = c[k].Mul(poly.Int(int64(k))).Quo(lead)
			}
			return m, r.combine(c[1:], powers), powers[:degree]
		}
	}
	return nil, slope, nil
}

func (r *recogniser) combine(c []poly.Number, terms []term) term {
	sum := r.constant(poly.Number{})
	for k := range c {
		sum = r.add(sum, r.mul(r.constant(c[k]), terms[k]))
	}
	return sum
}

// relation returns short coefficients whose combination of the terms seems to be 0, or nil.
func (r *recogniser) relation(ctx context.Context, terms []term) []poly.Number {
	const guard = 64 // the bits that powers may lose
	units, size := []poly.Number{poly.Int(1)}, 0
	if r.gaussian {
		units = append(units, poly.I)
	}
	for _, t := range terms {
		size = max(size, t.value.Upper().Log2())
	}
	fixed := func(x *big.Rat) *big.Int {
		scaled := new(big.Int).Lsh(x.Num(), uint(r.arith.Prec))
		return scaled.Quo(scaled, x.Denom())
	}
	var rows [][]*big.Int
	for _, t := range terms {
		for _, unit := range units {
			x := t.value.Centre().Mul(unit)
			rows = append(rows, []*big.Int{fixed(x.Re()), fixed(x.Im())})
		}
	}
	u := lift.Relation(ctx, rows, size+guard)
	if u == nil {
		return nil
	}
	c := make([]poly.Number, len(terms))
	for k := range u {
		c[k/len(units)] = c[k/len(units)].Add(poly.FromInt(&u[k]).Mul(units[k%len(units)]))
	}
	return c
}
