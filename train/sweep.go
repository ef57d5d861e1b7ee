package train

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/dense"
	"github.com/rootbox-dev/rootbox/network"
)

const (
	// A run has stalled when stallWindow iterations in a row each change E by
	// less than stillness of itself.
	stillness   = 1e-12
	maxHalvings = 60
)

// A sweep takes the steps w += ω·μ·Δw of the papers' trainers, in the order of
// the schedule.
type sweep struct {
	direction
	layers []int // in the order of their steps
	ranks  []int // of their last matrices
	usual  []int // and at random weights, once that is needed
	quiet  int   // iterations in a row that have hardly changed E
	trial  []complex128
}

func newSweep(t *trainer) *sweep {
	s := &sweep{direction: newDirection(t), layers: []int{network.Whole}, trial: make([]complex128, t.p.Net.NumWeights())}
	if t.opt.Schedule == Layers || t.opt.Schedule == Paper {
		s.layers = s.layers[:0]
		for l := range slices.Backward(t.p.Net.Layers) {
			s.layers = append(s.layers, l)
		}
	}
	s.ranks = make([]int, len(s.layers))
	return s
}

func (s *sweep) begin(ctx context.Context) error {
	s.quiet = 0
	if err := s.settle(ctx); err != nil {
		return err
	}
	return s.measure(ctx)
}

func (s *sweep) measure(ctx context.Context) (err error) {
	if s.opt.Schedule == Samples {
		s.e, err = s.normal.Error(ctx, s.w)
	} else {
		s.e = s.objective.Forward(s.w)
	}
	return err
}

func (s *sweep) step(ctx context.Context) (reason Reason, err error) {
	if s.quiet >= stallWindow {
		return s.explainStall(ctx)
	}
	before := s.e
	if s.opt.Schedule == Samples {
		for t := 0; t < s.p.Train.Len() && reason == "" && err == nil; t++ {
			s.objective.ForwardOn(s.w, t, 1)
			reason, err = s.pass(ctx)
		}
	} else {
		reason, err = s.pass(ctx)
	}
	if reason == "" && err == nil && !s.opt.guarded() {
		err = s.measure(ctx)
	}
	if s.quiet++; math.Abs(s.e-before) > stillness*before {
		s.quiet = 0
	}
	return reason, err
}

// pass takes one step in each layer.
func (s *sweep) pass(ctx context.Context) (_ Reason, err error) {
	for i, layer := range s.layers {
		if s.ranks[i], err = s.find(ctx, s.w, layer); err != nil {
			return "", err
		}
		if dense.Norm2(s.v) == 0 {
			continue
		}
		mu := s.opt.Mu
		if mu == 0 {
			mu = s.objective.Steplength(s.w, s.v, layer)
		}
		length := cmp.Or(s.opt.Omega, 1) * mu
		if s.opt.guarded() {
			err = s.backtrack(ctx, length, layer)
		} else if ok, err := s.move(ctx, s.w, length, s.v, layer); !ok {
			return NoProgress, err
		}
		if err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

// backtrack points a step downhill and halves it until E falls. It leaves a
// fresh forward pass.
func (s *sweep) backtrack(ctx context.Context, length float64, layer int) error {
	if length = math.Abs(length); !(length > 0 && length <= math.MaxFloat64) {
		length = 1
	}
	slope := real(dense.Dot(s.objective.Gradient(s.w, layer), s.v))
	length = math.Copysign(length, -slope)
	for range maxHalvings {
		ok, err := s.move(ctx, s.trial, length, s.v, layer)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if ok {
			if e := s.objective.Forward(s.trial); e < s.e {
				s.e = e
				copy(s.w, s.trial)
				return nil
			}
		}
		if length /= 2; math.Abs(length*slope) < 0x1p-53*s.e {
			break
		}
	}
	s.objective.Forward(s.w)
	return nil
}

// explainStall tells a matrix that has lost rank from a stationary point.
func (s *sweep) explainStall(ctx context.Context) (Reason, error) {
	if s.opt.guarded() || s.opt.Method == GradientDescent || s.opt.Schedule == Samples || s.e > blowUpLevel {
		return NoProgress, nil
	}
	lost, err := s.lostRank(ctx)
	if lost {
		return LostRank, err
	}
	return NoProgress, err
}

// lostRank reports whether a matrix of the last pass had less than its rank at
// random weights.
func (s *sweep) lostRank(ctx context.Context) (bool, error) {
	if s.usual == nil {
		w := s.p.InitialWeights(s.opt.Rand("usual rank", nil))
		s.objective.Forward(w)
		for _, layer := range s.layers {
			rank, err := s.find(ctx, w, layer)
			if err != nil {
				s.usual = nil
				return false, err
			}
			s.usual = append(s.usual, rank)
		}
		s.objective.Forward(s.w)
	}
	for i, rank := range s.ranks {
		if rank < s.usual[i] {
			return true, nil
		}
	}
	return false, nil
}
