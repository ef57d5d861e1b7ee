package groebner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/rootbox-dev/rootbox/internal/f4"
	"github.com/rootbox-dev/rootbox/internal/lift"
	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/run"
)

// lanes is how many bases modulo a prime are computed together.
const lanes = 8

// lift returns the answer in characteristic 0, as probable and without its
// dimension and degree.
func (r *route) lift(ctx context.Context, opt Options) (*Basis, error) {
	job := lift.Job{Input: r.digest(), Name: fmt.Sprintf("basis %v %d", r.sys.Ring.Order, r.drop), Lanes: lanes, Primes: r.kind}
	if r.kind.OneModFour {
		job.Lanes /= 2 // Each prime takes a lane for i and one for −i.
	}
	if opt.Work != "" {
		job.Work = filepath.Join(opt.Work, fmt.Sprintf("basis-%x", job.Input[:8]))
	}
	job.Start = func(ctx context.Context, attempt int) (lift.Plan, error) {
		engine, err := r.start(ctx, attempt, opt.Options)
		return lift.Plan{Images: func(ctx context.Context, primes []uint32, opt run.Options) ([]lift.Image, error) {
			return r.images(ctx, engine, primes, opt)
		}}, err
	}
	result, err := lift.Run(ctx, job, opt.Options)
	if err != nil {
		return nil, err
	}
	return newBasis(r.ring(), decodeSupports(r.ring(), result.Shape), result.Groups, run.Probable), nil
}

// A place is a prime and a value of the imaginary unit.
type place struct{ p, i uint32 }

// An engine returns the answer's image at each place.
type engine func(ctx context.Context, places []place, opt run.Options) ([]lift.Image, error)

func (r *route) start(ctx context.Context, _ int, opt run.Options) (engine, error) {
	if r.method == unchosen {
		if _, err := r.leadingAt(ctx, r.primes("first vote", opt).At(0), opt); err != nil {
			return nil, err
		}
	}
	return r.computeEach, nil
}

// computeEach is the engine that starts afresh at each place.
func (r *route) computeEach(ctx context.Context, places []place, opt run.Options) ([]lift.Image, error) {
	images := make([]lift.Image, len(places))
	for k, at := range places {
		terms, _, err := r.basis(ctx, at.p, at.i, f4.Options{Options: opt})
		if err == nil {
			images[k] = imageOf(terms)
		} else if !errors.Is(err, errDenominator) {
			return nil, err
		}
	}
	return images, nil
}

func imageOf(terms *f4.System) lift.Image {
	im := lift.Image{Shape: encodeSupports(terms)}
	for _, row := range terms.Polys {
		im.Groups = append(im.Groups, row.Coefs)
	}
	return im
}

// images returns the images at primes. Over Q(i), the real and imaginary parts
// come from the two values of i.
func (r *route) images(ctx context.Context, compute engine, primes []uint32, opt run.Options) ([]lift.Image, error) {
	var places []place
	for _, p := range primes {
		i := r.imaginaryUnit(p)
		if places = append(places, place{p, i}); i != 0 {
			places = append(places, place{p, p - i})
		}
	}
	images, err := compute(ctx, places, opt)
	if err != nil || len(places) == len(primes) {
		return images, err
	}
	parts := make([]lift.Image, len(primes))
	for k, p := range primes {
		plus, minus := images[2*k], images[2*k+1]
		if plus.Shape == nil || !bytes.Equal(plus.Shape, minus.Shape) {
			continue
		}
		f := modp.New(p)
		half, halfOverI := f.Inv(2), f.Inv(f.Mul(2, places[2*k].i))
		parts[k].Shape = plus.Shape
		for g, values := range plus.Groups {
			group := make([]uint32, 0, 2*len(values))
			for t, a := range values {
				b := minus.Groups[g][t]
				group = append(group, f.Mul(f.Add(a, b), half), f.Mul(f.Sub(a, b), halfOverI))
			}
			parts[k].Groups = append(parts[k].Groups, group)
		}
	}
	return parts, nil
}
