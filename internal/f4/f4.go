package f4

import (
	"context"
	"slices"

	"github.com/rootbox-dev/rootbox/internal/modp"
	"github.com/rootbox-dev/rootbox/poly"
	"github.com/rootbox-dev/rootbox/run"
)

// Options controls a computation.
type Options struct {
	run.Options
	// Exact reduces every S-polynomial, not random combinations of them, so
	// that no chance of error is left.
	Exact bool
	// LeadingOnly asks only for the basis's leading monomials.
	LeadingOnly bool
}

// Compute returns the reduced Gröbner basis of sys: monic, by increasing
// leading monomial, and empty for the zero ideal.
func Compute(ctx context.Context, sys *System, opt Options) (*System, error) {
	e := newEngine(ctx, sys.Ring, opt.Options)
	if err := e.complete(sys); err != nil {
		return nil, err
	}
	rows := e.minimal()
	tails := make([]row, len(rows))
	for i := range rows {
		tails[i] = row{None, None, nil}
		if !opt.LeadingOnly {
			tails[i] = row{None, rows[i].vector, rows[i].tail}
		}
	}
	tails, err := e.reduce(tails, false)
	for i := range tails {
		tails[i].lead = rows[i].lead
	}
	return e.export(tails), err
}

// NormalForms returns the remainder of each of polys on division by basis,
// which is a Gröbner basis of the same ring.
func NormalForms(ctx context.Context, basis, polys *System, opt run.Options) (*System, error) {
	e := newEngine(ctx, basis.Ring, opt)
	for _, r := range e.load(basis) {
		v := e.vectors[r.vector]
		if k := slices.IndexFunc(v, func(c uint32) bool { return c != 0 }); k >= 0 {
			e.vectors[r.vector] = e.scaled(v[k+1:], e.f.Inv(v[k]))
			e.live = append(e.live, len(e.basis))
			e.basis = append(e.basis, row{int32(r.tail[k]), r.vector, r.tail[k+1:]})
		}
	}
	rows, err := e.reduce(e.load(polys), false)
	return e.export(rows), err
}

// Learn returns the leading monomials of the reduced basis of sys, in
// increasing order, and a trace that leads from sys to the normal forms of the
// monomials that wanted chooses when it is given them.
func Learn(ctx context.Context, sys *System, wanted func(leading []poly.Monomial) []poly.Monomial, opt Options) ([]poly.Monomial, *Trace, error) {
	e := newEngine(ctx, sys.Ring, opt.Options)
	e.trace = &Trace{Inputs: len(sys.Polys)}
	if err := e.complete(sys); err != nil {
		return nil, nil, err
	}
	var leading []poly.Monomial
	for _, r := range e.minimal() {
		leading = append(leading, e.monos[r.lead])
	}
	var rows []row
	for _, m := range wanted(leading) {
		rows = append(rows, row{int32(e.intern(m)), None, nil})
	}
	rows, err := e.reduce(rows, false)
	if err != nil {
		return nil, nil, err
	}
	forms := e.export(rows)
	e.trace.Vectors, e.trace.Monomials = len(e.vectors), forms.Monomials
	for i, r := range rows {
		e.trace.Forms = append(e.trace.Forms, Form{Vector: int(r.vector), Support: forms.Polys[i].Support})
	}
	return leading, e.trace, nil
}

// A row is a Row over monomials' numbers.
type row struct {
	lead, vector int32
	tail         []uint32
}

type pair struct {
	i, j int
	lcm  poly.Monomial
}

type engine struct {
	ctx     context.Context
	opt     run.Options
	ring    *poly.Ring
	f       *modp.Field
	monos   []poly.Monomial
	index   map[string]uint32
	vectors [][]uint32
	basis   []row
	live    []int
	pairs   []pair
	work    int64
	trace   *Trace
}

func newEngine(ctx context.Context, ring *poly.Ring, opt run.Options) *engine {
	return &engine{ctx: ctx, opt: opt, ring: ring, f: modp.New(ring.Char), index: map[string]uint32{}}
}

func (e *engine) intern(m poly.Monomial) uint32 {
	id, ok := e.index[m.Key()]
	if !ok {
		id = uint32(len(e.monos))
		e.index[m.Key()], e.monos = id, append(e.monos, m)
	}
	return id
}

func (e *engine) descending(a, b uint32) int { return e.ring.Compare(e.monos[b], e.monos[a]) }

func (e *engine) load(sys *System) (rows []row) {
	for _, p := range sys.Polys {
		r := row{None, int32(len(e.vectors)), nil}
		for _, m := range p.Support {
			r.tail = append(r.tail, e.intern(sys.Monomials[m]))
		}
		rows, e.vectors = append(rows, r), append(e.vectors, p.Coefs)
	}
	return rows
}

func (e *engine) export(rows []row) *System {
	var ids []uint32
	for i, r := range rows {
		if r.lead != None {
			rows[i].tail = append([]uint32{uint32(r.lead)}, r.tail...)
		}
		ids = append(ids, rows[i].tail...)
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	slices.SortFunc(ids, e.descending)
	out, place := &System{Ring: e.ring}, make([]uint32, len(e.monos))
	for k, id := range ids {
		out.Monomials, place[id] = append(out.Monomials, e.monos[id]), uint32(k)
	}
	for _, r := range rows {
		p := Poly{Coefs: e.vectors[r.vector]}
		if r.lead != None {
			p.Coefs = append([]uint32{1}, p.Coefs...)
		}
		for _, id := range r.tail {
			p.Support = append(p.Support, place[id])
		}
		out.Polys = append(out.Polys, p)
	}
	return out
}

func (e *engine) minimal() (rows []row) {
	for _, i := range e.live {
		rows = append(rows, e.basis[i])
	}
	slices.SortFunc(rows, func(a, b row) int { return e.descending(uint32(b.lead), uint32(a.lead)) })
	return rows
}

func (e *engine) lead(i int) poly.Monomial { return e.monos[e.basis[i].lead] }

func (e *engine) multiple(i int, m poly.Monomial) row {
	r, by := row{int32(e.intern(m)), e.basis[i].vector, nil}, m.Quo(e.lead(i))
	for _, id := range e.basis[i].tail {
		r.tail = append(r.tail, e.intern(e.monos[id].Mul(by)))
	}
	return r
}

func (e *engine) complete(sys *System) error {
	for rows := e.load(sys); len(rows) > 0; {
		found, err := e.reduce(rows, true)
		if err != nil {
			return err
		}
		slices.SortFunc(found, func(a, b row) int { return e.descending(uint32(a.lead), uint32(b.lead)) })
		for _, r := range found {
			e.insert(r)
		}
		slices.SortStableFunc(e.pairs, func(a, b pair) int { return a.lcm.Degree() - b.lcm.Degree() })
		rows = nil
		seen := map[[2]uint32]bool{}
		for first := e.pairs; len(e.pairs) > 0 && e.pairs[0].lcm.Degree() == first[0].lcm.Degree(); e.pairs = e.pairs[1:] {
			p := e.pairs[0]
			for _, i := range []int{p.i, p.j} {
				if key := [2]uint32{uint32(i), e.intern(p.lcm)}; !seen[key] {
					rows, seen[key] = append(rows, e.multiple(i, p.lcm)), true
				}
			}
		}
	}
	return nil
}

// insert is Gebauer and Möller's update.
func (e *engine) insert(r row) {
	n, m := len(e.basis), e.monos[r.lead]
	e.basis = append(e.basis, r)
	e.pairs = slices.DeleteFunc(e.pairs, func(p pair) bool {
		return m.Divides(p.lcm) && !slices.Equal(m.LCM(e.lead(p.i)), p.lcm) && !slices.Equal(m.LCM(e.lead(p.j)), p.lcm)
	})
	var fresh, kept []pair
	for _, i := range e.live {
		fresh = append(fresh, pair{i, n, m.LCM(e.lead(i))})
	}
	slices.SortStableFunc(fresh, func(a, b pair) int { return a.lcm.Degree() - b.lcm.Degree() })
	for _, p := range fresh {
		if !slices.ContainsFunc(kept, func(q pair) bool { return q.lcm.Divides(p.lcm) }) {
			if kept = append(kept, p); p.lcm.Degree() < m.Degree()+e.lead(p.i).Degree() {
				e.pairs = append(e.pairs, p)
			}
		}
	}
	e.live = append(slices.DeleteFunc(e.live, func(i int) bool { return m.Divides(e.lead(i)) }), n)
}

func (e *engine) scaled(v []uint32, c uint32) []uint32 {
	out := make([]uint32, len(v))
	for k := range v {
		out[k] = e.f.Mul(v[k], c)
	}
	return out
}

// matrix finds the reducers of rows and numbers the columns.
func (e *engine) matrix(rows []row) (ids []uint32, reducers, todo []Row) {
	place := map[uint32]uint32{}
	visit := func(r row) {
		if r.lead != None {
			r.tail = append([]uint32{uint32(r.lead)}, r.tail...)
		}
		for _, id := range r.tail {
			if _, ok := place[id]; !ok {
				place[id], ids = 0, append(ids, id)
			}
		}
	}
	for _, r := range rows {
		visit(r)
	}
	var found []row
	for k := 0; k < len(ids) && e.ctx.Err() == nil; k++ {
		if at := slices.IndexFunc(e.live, func(i int) bool { return e.lead(i).Divides(e.monos[ids[k]]) }); at >= 0 {
			found = append(found, e.multiple(e.live[at], e.monos[ids[k]]))
			visit(found[len(found)-1])
		}
	}
	slices.SortFunc(ids, e.descending)
	for k, id := range ids {
		place[id] = uint32(k)
	}
	convert := func(rows []row) (out []Row) {
		for _, r := range rows {
			c := Row{None, r.vector, make([]uint32, len(r.tail))}
			if r.lead != None {
				c.Lead = int32(place[uint32(r.lead)])
			}
			for k, id := range r.tail {
				c.Tail[k] = place[id]
			}
			out, e.work = append(out, c), e.work+int64(len(r.tail))+1
		}
		return out
	}
	reducers = convert(found)
	slices.SortFunc(reducers, func(a, b Row) int { return int(a.Lead - b.Lead) })
	return ids, reducers, convert(rows)
}

// reduce returns the remainders of rows, or their reduced echelon form.
func (e *engine) reduce(rows []row, echelon bool) (out []row, err error) {
	ids, reducers, todo := e.matrix(rows)
	if e.opt.MaxWork > 0 && e.work > e.opt.MaxWork {
		return nil, run.Limitf("the Gröbner basis takes more than %d matrix entries", e.opt.MaxWork)
	}
	step, used := Step{Columns: len(ids), Echelon: echelon}, make([]bool, len(reducers))
	var free []uint32
	for col, k := 0, 0; col < len(ids); col++ {
		if k < len(reducers) && int(reducers[k].Lead) == col {
			k++
		} else {
			free = append(free, uint32(col))
		}
	}
	dense, rests := make([]uint32, len(ids)), make([][]modp.Signed, len(todo))
	add := func(r Row, c uint32) {
		if r.Lead != None {
			dense[r.Lead] = e.f.Add(dense[r.Lead], c)
		}
		for k, col := range r.Tail {
			dense[col] = e.f.Add(dense[col], e.f.Mul(c, e.vectors[r.Vector][k]))
		}
	}
	for i, r := range todo {
		if err := e.ctx.Err(); err != nil {
			return nil, err
		}
		add(r, 1)
		for k, by := range reducers {
			if c := dense[by.Lead]; c != 0 {
				add(by, e.f.Neg(c))
				used[k] = true
			}
		}
		for _, col := range free {
			rests[i], dense[col] = append(rests[i], e.f.Signed(dense[col])), 0
		}
	}
	pivots := slices.Repeat([]int{None}, len(todo))
	if echelon {
		pivots = e.f.Echelon(rests)
	}
	for i, rest := range rests {
		r, result := row{None, int32(len(e.vectors)), nil}, Row{None, int32(len(e.vectors)), nil}
		if pivots[i] != None {
			r.lead, result.Lead = int32(ids[free[pivots[i]]]), int32(free[pivots[i]])
		} else if echelon {
			continue
		}
		var coefs []uint32
		for k := pivots[i] + 1; k < len(rest); k++ {
			if rest[k] != 0 {
				coefs, r.tail, result.Tail = append(coefs, e.f.Unsigned(rest[k])), append(r.tail, ids[free[k]]), append(result.Tail, free[k])
			}
		}
		out, e.vectors = append(out, r), append(e.vectors, coefs)
		step.Rows, step.Results = append(step.Rows, todo[i]), append(step.Results, result)
	}
	if e.trace != nil && len(out) > 0 {
		for k, r := range reducers {
			if used[k] {
				step.Reducers = append(step.Reducers, r)
			}
		}
		e.trace.Steps = append(e.trace.Steps, step)
	}
	return out, e.ctx.Err()
}
