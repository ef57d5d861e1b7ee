package f4

import (
	"cmp"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/internal/pages"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// An engine is the state of one computation.
type engine struct {
	ctx    context.Context
	opt    Options
	input  *System
	ring   *poly.Ring
	field  *modp.Field
	layout *layout
	// affineVars leaves out a variable that was added to homogenise.
	affineVars int

	basis
	queue
	groups  []*group
	waiting []*element // the inputs that no matrix has had, by increasing degree

	job       task    // the next matrix, if the engine was paused
	allowance int64   // if positive, the work at which to pause
	census    *census // nil once it has ended
	draft     draft
	matrix    matrix
	scratch   []scratch
	reducers  []*reducer
	yield     float64 // the share of the last matrix's targets that added to its span
	chanced   bool    // the result may rest on random choices
	rng       *rand.Rand
	recorder  *recorder // nil unless a trace is wanted

	trials  int          // how many windows and screens there have been
	rounds  int          // how many matrices there have been
	large   bool         // the last matrix was
	columns int          // of the last
	work    int64        // the entries of all
	held    int64        // the bytes of the groups and elements
	claimed atomic.Int64 // the bytes that reducing the matrix has taken
	vectors int32        // how many have been numbered
}

func newEngine(ctx context.Context, input *System, opt Options) *engine {
	opt.Threads = opt.Workers()
	e := &engine{ctx: ctx, opt: opt, input: input, ring: input.Ring, field: modp.New(input.Ring.Char)}
	e.basis, e.layout, e.affineVars = newBasis(len(e.ring.Vars)), newLayout(e.ring, 0), len(e.ring.Vars)
	e.needScratch(1)
	return e
}

// widen makes the layout hold monomials of this degree.
func (e *engine) widen(degree uint64) error {
	if degree <= e.layout.limit {
		return nil
	}
	if degree > maxDegree {
		return run.Limitf("the Gröbner basis computation reaches degree %d, over the limit of %d", degree, uint64(maxDegree))
	}
	e.setLayout(newLayout(e.ring, degree))
	return nil
}

func (e *engine) setLayout(l *layout) {
	old := e.layout
	e.layout = l
	for _, g := range e.groups {
		e.held += 8 * int64(g.size) * int64(e.layout.words-old.words)
		g.keys = e.layout.convert(g.keys, old)
	}
	for _, g := range e.elements {
		g.key = e.layout.convert(g.key, old)
	}
}

func (e *engine) newGroup(size, coefs int) *group {
	g := &group{id: int32(len(e.groups)), size: int32(size), keys: make([]uint64, size*e.layout.words), coefs: pages.Make[modp.Signed](coefs, coefs)}
	e.groups = append(e.groups, g)
	e.held += 8*int64(len(g.keys)) + 4*int64(coefs)
	return g
}

// packAll returns the keys and degrees of monomials, which it makes the layout hold.
func (e *engine) packAll(monomials []poly.Monomial) (keys, degrees []uint64, err error) {
	degrees = make([]uint64, len(monomials))
	top := uint64(0)
	for i, m := range monomials {
		degrees[i] = degreeOf(m)
		top = max(top, degrees[i])
	}
	if err := e.widen(top); err != nil {
		return nil, nil, err
	}
	keys = make([]uint64, len(monomials)*e.layout.words)
	for i, m := range monomials {
		e.layout.pack(e.layout.at(keys, i), m)
	}
	return keys, degrees, nil
}

// load returns the polynomials of sys as elements with no leading monomial.
func (e *engine) load(sys *System) ([]*element, error) {
	keys, degrees, err := e.packAll(sys.Monomials)
	if err != nil {
		return nil, err
	}
	l := e.layout
	elements := make([]*element, len(sys.Polys))
	for i, p := range sys.Polys {
		g := e.newGroup(len(p.Support), len(p.Support))
		for k, at := range p.Support {
			copy(l.at(g.keys, k), l.at(keys, int(at)))
			g.coefs[k], g.degree = e.field.Signed(p.Coefs[k]), max(g.degree, degrees[at])
		}
		elements[i] = &element{degree: g.degree, group: g, vector: e.vectors}
		e.vectors++
	}
	return elements, nil
}

// start loads the input.
func (e *engine) start() (err error) {
	e.waiting, err = e.load(e.input)
	slices.SortStableFunc(e.waiting, func(a, b *element) int { return cmp.Compare(a.degree, b.degree) })
	e.census = newCensus(e.ring, e.waiting)
	return err
}

func (e *engine) unfinished() bool { return len(e.waiting)+len(e.pairs) > 0 || !e.job.empty() }

// finish makes the live elements a minimal Gröbner basis of the input. With a
// positive allowance, it returns errPaused rather than do more work in all.
func (e *engine) finish(allowance int64) (err error) {
	e.allowance = allowance
	for err == nil && e.unfinished() {
		err = e.round()
	}
	e.allowance = 0
	return cmp.Or(err, e.ctx.Err())
}

// round reduces the pairs and inputs of the lowest degree, and adds what is
// left of them to the basis.
func (e *engine) round() error {
	if e.job.empty() {
		if err := e.selectJob(); err != nil || e.job.empty() {
			return err
		}
	}
	quota := e.quota(e.job.degree)
	if quota == 0 {
		e.job = task{}
		return nil
	}
	if err := e.build(e.job); err != nil {
		return err
	}
	e.job = task{}
	rows, err := e.echelon(quota)
	if err != nil {
		return err
	}
	found, err := e.adopt(rows)
	if err != nil {
		return err
	}
	e.dropLargeMatrix()
	e.count(found)
	return e.insert(found)
}

// selectJob takes the pairs and inputs of the lowest degree.
func (e *engine) selectJob() error {
	degree := e.lowestDegree()
	if len(e.waiting) > 0 {
		degree = min(degree, e.waiting[0].degree)
	}
	n := 0
	for n < len(e.waiting) && e.waiting[n].degree == degree {
		n++
	}
	pairs, err := e.unchained(e.take(degree))
	e.job, e.waiting = task{degree: degree, pairs: pairs, polys: e.waiting[:n]}, e.waiting[n:]
	return err
}

// insert adds elements to the basis. They descend, so that a leading monomial
// that divides another comes after it.
func (e *engine) insert(found []*element) error {
	for _, g := range found {
		if err := e.ctx.Err(); err != nil {
			return err
		}
		if degreeOf(g.lead[:e.affineVars]) == 0 {
			e.pairs, e.waiting = nil, nil
		} else {
			e.pairUp(&e.basis, g, &e.scratch[0])
		}
		e.add(g, &e.scratch[0])
	}
	return nil
}

// unchained returns the pairs that the chain criterion leaves.
func (e *engine) unchained(pairs []pair) ([]pair, error) {
	err := e.split(len(pairs), 256, func(s *scratch, from, to int) error {
		for i := from; i < to; i++ {
			if e.chained(pairs[i], s) {
				pairs[i].older = None
			}
		}
		return nil
	})
	return slices.DeleteFunc(pairs, func(p pair) bool { return p.older == None }), err
}

// addMinimal adds those of some increasing elements that no earlier one divides.
func (e *engine) addMinimal(elements []*element) {
	for _, g := range elements {
		if s := &e.scratch[0]; e.divisor(g.lead, s) == None {
			e.add(g, s)
		}
	}
}

// minimal returns the live elements by increasing leading monomial.
func (e *engine) minimal() (elements []*element) {
	for i := range e.live.members {
		elements = append(elements, e.elements[i])
	}
	slices.SortFunc(elements, func(a, b *element) int { return e.ring.Compare(a.lead, b.lead) })
	return elements
}

// random returns a generator of its own for one set of random combinations.
func (e *engine) random() *rand.PCG {
	if e.rng == nil {
		digest := binary.LittleEndian.AppendUint32(nil, e.ring.Char)
		for _, m := range e.input.Monomials {
			digest = append(digest, m.Key()...)
		}
		for _, p := range e.input.Polys {
			for k, c := range p.Coefs {
				digest = binary.LittleEndian.AppendUint64(digest, uint64(c)<<32|uint64(p.Support[k]))
			}
		}
		e.rng = e.opt.Rand("f4", digest)
	}
	return rand.NewPCG(e.rng.Uint64(), e.rng.Uint64())
}
