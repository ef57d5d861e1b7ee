package bilinear

import (
	"context"
	"math/big"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/krylov"
	"github.com/rootbox-dev/rootbox/internal/mont"
	"github.com/rootbox-dev/rootbox/run"
)

// ownRepresentation returns nil unless the system is one rational polynomial F
// that a prime shows to be squarefree. Then F is its own representation, with
// x = (T·F′ − n·F)/F′.
func (s *solver) ownRepresentation(ctx context.Context) *RUR {
	if len(s.sys.Polys) != 1 || len(s.sys.Ring.Vars) != 1 || s.sys.Ring.Char != 0 || s.opt.Work != "" {
		return nil
	}
	p := s.sys.Polys[0]
	n := p.Degree()
	if n < 1 || n > MaxDegree {
		return nil
	}
	// A monic polynomial times its common denominator is primitive.
	coefs, _ := s.sys.Ring.Monic(p).Integers()
	f := slices.Repeat([]*big.Int{new(big.Int)}, n+1)
	for k, t := range p {
		f[t.Mono[0]] = &coefs[k].Re
	}
	if !isSquarefreeAt(krylov.Ring{Field: mont.New(s.primes.At(0))}, f) || ctx.Err() != nil {
		return nil
	}
	x := Coordinate{Scale: big.NewInt(1)}
	if len(p) > 1 {
		for k, c := range f[:p[1].Mono[0]+1] {
			x.Numerator = append(x.Numerator, new(big.Int).Mul(c, big.NewInt(int64(k-n))))
		}
	}
	return &RUR{
		System: s.given, Degree: n, Distinct: n, Certainty: run.Proved, Verified: true,
		Form: []int64{1}, Factors: []Factor{{1, f}}, Squarefree: f, Denominator: derivative(f), Coordinates: []Coordinate{x},
	}
}

func derivative(p []*big.Int) (slope []*big.Int) {
	for k, c := range p[1:] {
		slope = append(slope, new(big.Int).Mul(c, big.NewInt(int64(k+1))))
	}
	return slope
}

// isSquarefreeAt reports whether p keeps its degree and has no multiple root
// modulo the ring's prime.
func isSquarefreeAt(ring krylov.Ring, p []*big.Int) bool {
	f := reduce(ring, p)
	return len(f) == len(p) && len(ring.GCD(f, ring.Derivative(f))) == 1
}
