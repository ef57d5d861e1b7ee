package rootbox

import (
	"context"

	"github.com/rootbox-dev/rootbox/network"
	"github.com/rootbox-dev/rootbox/run"
	"github.com/rootbox-dev/rootbox/train"
)

// A tactic is one way to start a training run.
type tactic struct {
	reach float64 // of the random weights; 0 suits them to the data
	real  bool    // real weights, if the problem is real
	// sumsFirst starts on train.ForSums.
	sumsFirst bool
}

var tactics = [roundOfRuns]tactic{
	{sumsFirst: true}, {}, {reach: 1, real: true, sumsFirst: true}, {real: true},
	{reach: 1}, {reach: 3, real: true}, {reach: 3, sumsFirst: true}, {reach: 10, real: true},
}

// trainOptions are those of a run that looks for a zero.
func (j *netJob) trainOptions(common run.Options) train.Options {
	const tolerance = 1e-25
	return train.Options{Options: common, IgnoreValidation: true, Tolerance: tolerance * j.p.TargetPower(), MaxIterations: j.maxIterations()}
}

// tacticOf returns the tactic of the run of the given number.
func (j *netJob) tacticOf(number int, known preimages) tactic {
	t := tactics[number%roundOfRuns]
	switch {
	case j.lastActivation().Degree() < 2:
		t.sumsFirst = false
	case known != nil: // Rational preimages are worth most runs.
		t.sumsFirst = t.sumsFirst || number%4 != 1
	case number == 0 && j.Len() > j.p.Net.NumWeights(): // No exact fit is in sight.
		t.sumsFirst = false
	}
	return t
}

// trainOnce makes the run of the given number.
func (j *netJob) trainOnce(ctx context.Context, number int, common run.Options) (*train.Result, error) {
	known, err := j.preimages()
	if err != nil {
		return nil, err
	}
	p, t := *j.p, j.tacticOf(number, known)
	p.Real = p.Real || t.real && p.Net.IsReal() && p.Train.IsReal() && p.Constraints.IsReal()
	common.Seed += uint64(number) << 32
	opt := j.trainOptions(common)
	if s := &j.search; s.overtime > 0 && number/roundOfRuns%2 == 0 {
		if end := s.unfinished(number % roundOfRuns); end != nil {
			opt.MaxIterations *= 4
			return train.Fit(ctx, j.p, end.Weights, opt)
		}
	}
	if opt.Init = t.reach; !t.sumsFirst {
		return train.Fit(ctx, &p, nil, opt)
	}
	start, err := fitSums(ctx, &p, known, opt)
	if err != nil {
		return nil, err
	}
	result, err := train.Fit(ctx, &p, start.Weights, opt)
	if err == nil {
		result.Iterations += start.Iterations
	}
	return result, err
}

// fitSums trains random weights on the targets' preimages, rational ones if known.
func fitSums(ctx context.Context, p *network.Problem, known preimages, opt train.Options) (*train.Result, error) {
	drawOnly := opt
	drawOnly.MaxIterations = -1
	start, err := train.Fit(ctx, p, nil, drawOnly)
	if err != nil {
		return nil, err
	}
	var choose func(int, complex128) complex128
	if known != nil {
		choose = func(i int, sum complex128) complex128 { return known.nearest(i, sum).Complex128() }
	}
	opt.Tolerance = 0
	return train.Fit(ctx, train.ForSums(p, start.Weights, choose), start.Weights, opt)
}
