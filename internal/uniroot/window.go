package uniroot

import (
	"context"
	"math"

	"github.com/rootbox-dev/rootbox/run"
)

const (
	// A window holds the nodes whose offsets are within 2^windowSpan of the
	// largest, and must bring those within 2^windowCore to their roots.
	windowSpan = 180
	windowCore = 120
	// A node whose correction is below this fraction of its offset stays put.
	resolution = 0x1p-47
	// valueBits is the accuracy of the polynomial's values at the nodes.
	valueBits = 52
)

// A window is the part of a frame that fits the range of hardware floats, in
// units of 2^exp. Most polynomials need only one.
type window struct {
	*search
	centre  Point
	offsets []wide // of all nodes, kept up to date
	exp     int
	members []int
	at      []complex128 // the members, then all other nodes but the far ones
	factor  wide         // the leading coefficient times the far nodes' factors
}

// newWindow returns the window below 2^ceiling, or nil if the group has no node there.
func (s *search) newWindow(group []int, centre Point, offsets []wide, ceiling float64) *window {
	top := math.Inf(-1)
	for _, i := range group {
		if log := offsets[i].log(); log <= ceiling {
			top = max(top, log)
		}
	}
	if math.IsInf(top, -1) {
		return nil
	}
	w := &window{search: s, centre: centre, offsets: offsets, exp: int(top)}
	isMember := make([]bool, len(offsets))
	for _, i := range group {
		if math.Abs(offsets[i].log()-top+windowSpan/2-8) <= windowSpan/2+8 {
			isMember[i], w.members, w.at = true, append(w.members, i), append(w.at, offsets[i].over(w.exp))
		}
	}
	w.factor = integer(s.poly.coefs[len(offsets)]).wide()
	for i, u := range offsets {
		switch {
		case isMember[i]:
		case u.log() > top+100:
			w.factor = w.factor.mul(wide{-u.m, u.exp})
		default:
			w.at = append(w.at, u.over(w.exp))
		}
	}
	w.factor = newWide(w.factor.m, w.factor.exp+w.exp*(len(w.at)-1))
	return w
}

// converge alternates between building the secular form and solving it.
func (w *window) converge(ctx context.Context) error {
	// A round lowers |p| at the worst nodes by some 40 bits, and a cluster of k
	// nodes has 47k bits to go.
	for range 100 + 4*len(w.members) {
		if err := w.For(ctx, len(w.members), func(_, n int) error { return w.weigh(ctx, n) }); err != nil {
			return err
		}
		if w.coreSettled() {
			return nil
		}
		form, moving := w.secular()
		if len(moving) == 0 {
			return nil
		}
		w.Report(run.Progress{Phase: "roots", Done: len(w.nodes) - len(moving), Total: len(w.nodes)})
		if err := form.solve(ctx, w.Options); err != nil {
			return err
		}
		w.move(moving, form)
	}
	return errLost
}

// weigh computes the secular weight of member n.
func (w *window) weigh(ctx context.Context, n int) error {
	u, node := w.at[n], &w.nodes[w.members[n]]
	slope := w.factor.mul(distances(u, w.at[:n])).mul(distances(u, w.at[n+1:]))
	if slope.m == 0 {
		return errLost
	}
	// An error below this moves the weight by less than the node's last bit.
	floor := int(slope.log()+math.Log2(norm1(u))) + w.exp - valueBits - 4
	if !node.fresh || !node.value.accurate(valueBits, floor) {
		guess := math.Inf(1)
		if node.value.re != nil {
			guess = node.value.log() - 56
		}
		var err error
		if node.value, err = w.poly.evalRelative(ctx, node.at, valueBits, floor-64, guess); err != nil {
			return err
		}
		node.fresh = true
	}
	node.weight = node.value.wide().quo(slope)
	return nil
}

// distances returns the product of u − v over the others.
func distances(u complex128, others []complex128) wide {
	product := wide{1, 0}
	for _, v := range others {
		product.m *= u - v
		if size := norm1(product.m); size < 0x1p-250 || size > 0x1p250 {
			product = newWide(product.m, product.exp)
		}
	}
	return newWide(product.m, product.exp)
}

// coreSettled reports whether the nodes that this window answers for are at their roots.
func (w *window) coreSettled() bool {
	for n, i := range w.members {
		size := norm1(w.at[n])
		if size > 1.0/(4<<windowCore) && norm1(w.nodes[i].weight.over(w.exp)) > resolution*size {
			return false
		}
	}
	return true
}

// secular returns the secular form on the members that it can improve, and their
// places in the window. The others are at their roots, or their weights are lost
// in the rounding of larger ones. Leaving a node out divides p by its factor.
func (w *window) secular() (form *secular, moving []int) {
	top := float64(w.exp)
	for _, i := range w.members {
		top = max(top, w.nodes[i].weight.log())
	}
	all := &secular{constant: math.Ldexp(1, w.exp-int(top))}
	for n, i := range w.members {
		all.add(w.at[n], w.nodes[i].weight.over(int(top)))
	}
	form = &secular{constant: all.constant}
	for n, u := range w.at[:len(w.members)] {
		weight := all.weight(n)
		least := resolution * norm1(u)
		if norm1(weight) > least*all.constant && norm1(weight) > least*(all.constant+all.sumsAt(n).size) {
			moving = append(moving, n)
			form.add(u, weight)
		}
	}
	return form, moving
}

// move takes members to the solutions of the secular form, keeping them distinct.
func (w *window) move(moving []int, form *secular) {
	taken := make(map[complex128]bool, len(w.at))
	for _, u := range w.at {
		taken[u] = true
	}
	for k, n := range moving {
		delete(taken, w.at[n])
		whole, exp := snap(form.point(k))
		for taken[scale(whole, exp)] {
			whole, exp = snap(scale(whole+2+1i, exp))
		}
		i, u := w.members[n], scale(whole, exp)
		taken[u], w.at[n], w.offsets[i] = true, u, newWide(u, w.exp)
		w.place(i, w.centre, w.offsets[i])
	}
}
