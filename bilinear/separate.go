package bilinear

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/rootbox-dev/rootbox/internal/krylov"
	"github.com/rootbox-dev/rootbox/internal/lift"
	"github.com/rootbox-dev/rootbox/internal/replay"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// A search seeks a separating form with few and small coefficients, since each
// bit of them adds a bit for every solution to the numbers that are lifted. It
// tests forms in a generic form's representation modulo one prime.
type search struct {
	opt    run.Options
	rng    *rand.Rand
	first  *chart
	target target

	residues    *krylov.Residues
	coordinates []krylov.Poly
	support     []int   // the variables that forms have
	bound       float64 // on the next form's coefficients
	tried       int
}

// survey finds the target from a random form, and starts a search. first is the
// last variable's chart.
func (s *solver) survey(ctx context.Context, first *chart) (*search, error) {
	h := &search{opt: s.opt.Options, rng: s.opt.Rand("forms", s.digest), first: first}
	ring := s.sys.Ring
	var terms []poly.Poly
	for v, row := range first.rows[len(first.standard)+1:] {
		if row[0].standard { // The other variables are linear in these.
			coef := new(big.Int).SetUint64(h.rng.Uint64())
			coef.Lsh(coef, 64).Add(coef, new(big.Int).SetUint64(h.rng.Uint64()))
			h.support, terms = append(h.support, v), append(terms, ring.Scale(ring.Var(v), poly.FromInt(coef)))
		}
	}
	form := ring.Sum(terms...)
	for attempt := 0; h.residues == nil; attempt++ {
		if attempt == maxAttempts {
			return nil, run.Undecidedf("the computation failed at most primes, %d times over", maxAttempts)
		}
		c, err := s.learn(ctx, form, h.adjoins(form))
		if err == nil {
			err = s.opt.Afford("a batch of primes", c.bytes())
		}
		if err == nil {
			err = h.observe(ctx, c, s.prime)
		}
		if err != nil {
			return nil, err
		}
	}
	if h.target.distinct == len(first.standard) {
		if err := h.prune(ctx); err != nil {
			return nil, err
		}
	}
	h.bound = float64(len(h.support)+1) / 2
	return h, nil
}

// observe takes the best of a generic form's representations at several primes.
// One of full degree settles the matter. If the trace fails, it takes none.
func (h *search) observe(ctx context.Context, c *chart, prime func() uint32) error {
	// At one prime, two of d solutions collide with probability below d²/2p.
	degree := len(c.standard)
	needed := int(64 / max(1, replay.Bits-2*math.Log2(float64(degree+3))))
	var best sample
	for seen := 0; seen <= max(needed, lift.Witnesses) && (seen == 0 || best.Degree < degree); {
		primes := make([]uint32, replay.Lanes)
		for lane := range primes {
			primes[lane] = prime()
		}
		samples, err := c.samples(ctx, primes, h.opt)
		if len(samples) == 0 {
			return err
		}
		for _, s := range samples {
			if best.Representation == nil || s.Degree+len(s.Squarefree) > best.Degree+len(best.Squarefree) {
				best = s
			}
		}
		seen += len(samples)
	}
	h.target = target{degree: best.Degree, distinct: len(best.Squarefree) - 1}
	if best.Degree < degree {
		if err := h.mapMultiplicities(ctx, c, best); err != nil {
			return err
		}
	}
	h.residues = best.ring.Modulo(best.Squarefree)
	scale, _ := h.residues.Inverse(best.ring.Derivative(best.Squarefree))
	for _, numerator := range best.Numerators {
		h.coordinates = append(h.coordinates, h.residues.Times(numerator, scale))
	}
	return nil
}

// A sample is a representation modulo one prime.
type sample struct {
	*krylov.Representation
	ring krylov.Ring
}

// samples returns the representations at a batch of primes, up to the first
// that has full degree.
func (c *chart) samples(ctx context.Context, primes []uint32, opt run.Options) ([]sample, error) {
	samples := make([]sample, len(primes))
	err := c.each(ctx, primes, opt, func(lane int, open func() view) error {
		v := open()
		rep, err := v.Represent(ctx, v.rng)
		if samples[lane] = (sample{rep, v.ring}); rep != nil && rep.Degree == len(c.standard) {
			return found(lane)
		}
		return err
	})
	var lane found
	if errors.As(err, &lane) {
		return samples[lane:][:1], nil
	} else if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(samples, func(s sample) bool { return s.Representation == nil }), nil
}

// found ends a parallel loop at the first index that succeeds.
type found int

func (found) Error() string { return "found" }

// mapMultiplicities sets the target's multiplicities, if the exponents in the
// minimal polynomial determine them. That saves a cubic step at every prime.
func (h *search) mapMultiplicities(ctx context.Context, c *chart, best sample) error {
	primes := slices.Repeat([]uint32{best.ring.Plain.P}, replay.Lanes)
	var factors []krylov.Factor
	var taken atomic.Bool
	err := c.each(ctx, primes, h.opt, func(_ int, open func() view) (err error) {
		if !taken.Swap(true) {
			factors, err = open().multiplicities(ctx, h.opt)
		}
		return err
	})
	exponents := map[int]int{}
	for _, f := range best.Factors {
		at := slices.IndexFunc(factors, func(g krylov.Factor) bool {
			_, remainder := best.ring.QuoRem(g.Poly, f.Poly)
			return len(remainder) == 0
		})
		if at < 0 {
			return err
		}
		exponents[f.Exponent] = factors[at].Exponent
	}
	h.target.multiplicities = exponents
	return nil
}

// separates reports whether a form tells the solutions apart. False may be bad luck.
func (h *search) separates(ctx context.Context, coefs []int64) (bool, error) {
	var form krylov.Poly
	for v, c := range coefs {
		form = h.residues.Combine(form, h.coordinates[v], h.residues.FromInt(c))
	}
	degree, err := h.residues.MinimalDegree(ctx, form, rand.New(rand.NewPCG(h.opt.Seed, uint64(slices.Max(coefs)))))
	return degree == h.target.distinct, err
}

// prune drops the variables that a separating form can do without.
func (h *search) prune(ctx context.Context) error {
	coefs := make([]int64, len(h.coordinates))
	for _, v := range h.support {
		coefs[v] = h.rng.Int64()
	}
	for i := 0; i < len(h.support) && len(h.support) > 1; {
		v := h.support[i]
		h.opt.Report(run.Progress{Phase: "separating form"})
		without := slices.Clone(coefs)
		without[v] = 0
		spare, err := h.separates(ctx, without)
		switch {
		case err != nil:
			return err
		case spare:
			coefs, h.support = without, slices.Delete(h.support, i, i+1)
		default:
			i++
		}
	}
	return nil
}

// next returns another separating form.
func (h *search) next(ctx context.Context) ([]int64, error) {
	const batch, largest = 8, 1 << 50
	for h.bound < largest {
		candidates, bounds := make([][]int64, batch), make([]float64, batch)
		for i := range candidates {
			candidates[i] = h.draw()
			h.tried++
			h.bound = min(largest, h.bound*(1+float64(h.tried)/32))
			bounds[i] = h.bound
		}
		h.opt.Report(run.Progress{Phase: "separating form", Done: h.tried})
		err := h.opt.For(ctx, batch, func(_, i int) error {
			ok, err := h.separates(ctx, candidates[i])
			if ok {
				return found(i)
			}
			return err
		})
		var i found
		if errors.As(err, &i) {
			h.bound = 2 * bounds[i] // If this one will not do, the next must differ more.
			return candidates[i], nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, run.Undecidedf("none of %d linear forms tells the solutions apart", h.tried)
}

// draw returns a form whose coefficients differ, as those of a symmetric
// system's must, and have no common factor.
func (h *search) draw() []int64 {
	coefs, bound := make([]int64, len(h.coordinates)), int64(h.bound)
	common := new(big.Int)
	for _, v := range h.support {
		c := int64(0)
		for c == 0 || slices.Contains(coefs, c) {
			c = h.rng.Int64N(2*bound+1) - bound
		}
		coefs[v] = c
		common.GCD(nil, nil, common, big.NewInt(c))
	}
	if coefs[h.support[len(h.support)-1]] < 0 {
		common.Neg(common)
	}
	for v := range coefs {
		coefs[v] /= common.Int64()
	}
	return coefs
}

// adjoins reports whether a form's chart should cost less with the form as a
// variable of its own. It goes by the last variable's chart.
func (h *search) adjoins(form poly.Poly) bool {
	c := h.first
	entries, widths := 1, map[int]int{}
	for _, f := range c.forms {
		entries += len(f.Support)
	}
	widest := 0
	for _, m := range c.standard {
		widths[m.Degree()]++
		widest = max(widest, widths[m.Degree()])
	}
	degree, length := float64(len(c.standard)), float64(entries)/float64(len(c.forms))
	// In general position the basis is dense, and as long as the staircase is wide.
	adjoined := 1.7 * float64(widest) * degree * degree
	rows, border := multiples(c.standard, form, 0)
	direct := float64(len(border)) * float64(len(border)) * length
	for _, row := range rows {
		width := 0.0
		for _, s := range row {
			if width += 8; !s.standard {
				width += length
			}
		}
		direct += 1.3 * degree * min(degree, width)
	}
	return adjoined < direct
}
