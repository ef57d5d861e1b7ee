package rootbox

import (
	"context"
	"math"
	"math/cmplx"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/network2poly"
	"github.com/rootbox-dev/rootbox/run"
	"github.com/rootbox-dev/rootbox/train"
)

// A tactic is one way to start a training run.
type tactic struct {
	reach float64 // of the random weights; 0 suits them to the data
	real  bool    // real weights, if the problem is real
	// sumsFirst first fits the last layer's sums to preimages of the targets.
	// That lowers the degree, and passes the last activation's turning points,
	// at which real weights stall.
	sumsFirst bool
}

var tactics = [roundOfRuns]tactic{
	{0, false, true}, {0, false, false}, {1, true, true}, {0, true, false},
	{1, false, false}, {3, true, false}, {3, false, true}, {10, true, false},
}

// trainOnce makes the run of the given number.
func (j *netJob) trainOnce(ctx context.Context, number int, common run.Options) (*train.Result, error) {
	const tolerance = 1e-25
	p, t := *j.p, tactics[number%roundOfRuns]
	p.Real = p.Real || t.real && p.Net.IsReal() && p.Train.IsReal() && p.Constraints.IsReal()
	common.Seed += uint64(number) << 32
	opt := train.Options{
		Options: common, IgnoreValidation: true, Init: t.reach, Tolerance: tolerance * j.power(), MaxIterations: j.maxIterations(),
	}
	// With no exact fit in sight, the first run is the plain one.
	if !t.sumsFirst || p.Net.Layers[len(p.Net.Layers)-1].Activation.Degree() < 2 || number == 0 && j.Len() > p.Net.NumWeights() {
		return train.Fit(ctx, &p, nil, opt)
	}
	first, err := fitSums(ctx, &p, opt)
	if err != nil {
		return nil, err
	}
	result, err := train.Fit(ctx, &p, first.Weights, opt)
	if err == nil {
		result.Iterations += first.Iterations
	}
	return result, err
}

// fitSums trains the network without its last activation, on preimages of the
// targets that are near the sums at a random start.
func fitSums(ctx context.Context, p *network.Problem, opt train.Options) (*train.Result, error) {
	drawOnly := opt
	drawOnly.MaxIterations = -1
	start, err := train.Fit(ctx, p, nil, drawOnly)
	if err != nil {
		return nil, err
	}
	sums, last := network2poly.WithoutLastActivation(p)
	sums.Train = &network.Set{In: p.Train.In}
	sums.Train.Out.Reset(p.Train.Len(), p.Net.Outputs())
	for i, sum := range sums.Net.NewEngine().Forward(start.Weights, &p.Train.In) {
		sums.Train.Out.Data[i] = preimage(last, p.Train.Out.Data[i], sum)
	}
	opt.Tolerance = 0
	return train.Fit(ctx, sums, start.Weights, opt)
}

// preimage returns a z with a(z) = y that Newton's method reaches from start, or
// else from far out on either side. Failing that, it returns the best z met.
func preimage(a network.Activation, y, start complex128) (best complex128) {
	const steps, rounding = 100, 1e-12
	least, far := math.Inf(1), complex(30*(1+cmplx.Abs(start)), 0)
	for _, z := range []complex128{start, start + far, start - far} {
		for range steps {
			miss := a.At(z) - y
			if cmplx.Abs(miss) < least {
				best, least = z, cmplx.Abs(miss)
			}
			h := complex(1e-6*(1+cmplx.Abs(z)), 0)
			step := miss * 2 * h / (a.At(z+h) - a.At(z-h))
			if miss == 0 || cmplx.Abs(step) <= rounding*cmplx.Abs(z) {
				return z
			}
			z -= step
		}
	}
	return best
}
