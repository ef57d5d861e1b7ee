package network2poly

import (
	"cmp"
	"context"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/isolate"
	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// maxRestrictedRows bounds the outputs, over all samples, that Restrict takes.
const maxRestrictedRows = 5000

// Restrict returns simpler equations, all of whose solutions are p's, for the
// part of p's zero-error set that passes near the weights w. They often have a
// Jacobian of full rank where p's do not. It fails with run.ErrUndecided if it
// finds nothing to simplify.
//
// If the last layer's sums at w are near rational preimages of the targets, it
// takes those as the targets of the sums. And where one output's targets are
// then a combination of the others', as they are behind a narrow layer, it asks
// the same of that output's weights in place of its equations.
func Restrict(ctx context.Context, p *network.Problem, w []complex128, opt run.Options) (*Reduction, error) {
	if p.Train.Len()*p.Net.Outputs() > maxRestrictedRows {
		return nil, errNoRestriction
	}
	q, last := WithoutLastActivation(p)
	samples := make([]network.Sample, p.Train.Len())
	for s := range samples {
		in, targets := p.Train.Exact(s)
		samples[s].In = in
		for o, sum := range q.Net.Eval(w, p.Train.In.Row(s)) {
			z, err := rationalPreimage(ctx, last, targets[o], sum, opt)
			if err != nil {
				return nil, err
			}
			samples[s].Out = append(samples[s].Out, z)
		}
	}
	var err error
	if q.Train, err = network.NewSet(q.Net, samples); err != nil {
		return nil, errNoRestriction
	}
	tied, ties := tieOutputs(q, samples)
	if last.Degree() < 2 && len(ties) == 0 {
		return nil, errNoRestriction
	}
	q.Constraints.Polys, q.Layout = slices.Concat(p.Constraints.Polys, ties), network.Layout{}
	r, err := Reduce(ctx, q, opt)
	if err != nil || r.Contradiction != "" {
		return nil, cmp.Or(err, errNoRestriction)
	}
	r.Rows = slices.DeleteFunc(r.Rows, func(row network.Row) bool { return tied[row.Output] })
	return r, nil
}

var errNoRestriction = run.Undecidedf("the equations have no simpler form near the weights")

// rationalPreimage returns the Gaussian rational z near start with a(z) = y.
func rationalPreimage(ctx context.Context, a network.Activation, y poly.Number, start complex128, opt run.Options) (poly.Number, error) {
	sys := Preimages(a, y)
	ring, f := sys.Ring, sys.Polys[0]
	switch {
	case f.Degree() < 1:
		return poly.Number{}, errNoRestriction
	case f.Degree() == 1:
		c, _ := f[1:].Constant()
		return c.Neg().Quo(f[0].Coef), nil
	case len(f) == 1:
		return poly.Number{}, nil
	}
	// A rational root of a monic polynomial, times the common denominator, is an integer.
	_, denominator := ring.Monic(f).Integers()
	prover := isolate.NewProver(isolate.NewSystem(sys), opt)
	zero, err := prover.Prove(ctx, []complex128{start}, denominator.BitLen()+4)
	if err != nil {
		return poly.Number{}, err
	}
	scaled := zero.Box().Centre()[0].Mul(poly.FromInt(denominator))
	nearest := func(x *big.Rat) *big.Rat {
		integer, _ := new(big.Rat).SetString(x.FloatString(0))
		return integer
	}
	z := poly.FromRat(nearest(scaled.Re()), nearest(scaled.Im())).Quo(poly.FromInt(denominator))
	if !ring.Eval(f, []poly.Number{z}).IsZero() {
		return z, errNoRestriction
	}
	return z, nil
}

// tieOutputs returns the outputs of p, which are linear, whose targets are
// combinations of earlier outputs' and of a bias, and the constraints that make
// their weights the same combinations. It ties none unless the layer below is
// too narrow for all the outputs.
func tieOutputs(p *network.Problem, samples []network.Sample) (tied []bool, ties []poly.Poly) {
	net, ring, l := p.Net, p.Constraints.Ring, len(p.Net.Layers)-1
	outputs := net.Outputs()
	tied = make([]bool, outputs)
	if l == 0 || net.FanIn(l) >= outputs {
		return tied, nil
	}
	// Each column carries its own label, the last for the bias, so that what is
	// left of the labels is the relation.
	columns := span{features: features{degrees: []int{1}}}
	add := func(label int, entry func(network.Sample) poly.Number) (bool, []poly.Number) {
		column, labels := make([]poly.Number, len(samples)), make([]poly.Number, outputs+1)
		for s := range samples {
			column[s] = entry(samples[s])
		}
		labels[label] = poly.Int(1)
		return columns.add(column, labels)
	}
	if net.Layers[l].Bias {
		add(outputs, func(network.Sample) poly.Number { return poly.Int(1) })
	}
	for o := 0; o < outputs && columns.work < maxSpanWork; o++ {
		var relation []poly.Number
		tied[o], relation = add(o, func(s network.Sample) poly.Number { return s.Out[o] })
		for i := 0; tied[o] && i < net.Stride(l); i++ {
			var tie poly.Poly
			if i == net.FanIn(l) {
				tie = ring.Const(relation[outputs])
			}
			for unit, c := range relation[:outputs] {
				tie = ring.Add(tie, ring.Scale(ring.Var(net.Index(l, unit, i)), c))
			}
			ties = append(ties, tie)
		}
	}
	return tied, ties
}
