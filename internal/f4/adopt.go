package f4

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// A cluster is rows that are to share a group, by increasing leading column.
type cluster struct {
	support bitset // over the columns that have no reducer
	size    int
	rows    []int
	places  []uint32 // the support's members, once it is closed
}

const (
	openClusters = 16      // how many a row may choose among
	maxCluster   = 1 << 28 // coefficients, so that offsets fit 32 bits
)

// adopt turns the rows of a reduced echelon form into elements, and returns
// them by descending leading monomial.
func (e *engine) adopt(rows []row) ([]*element, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	m := &e.matrix
	sorted := slices.Clone(rows)
	slices.SortFunc(sorted, func(a, b row) int { return cmp.Compare(a.lead, b.lead) })
	// The place of a column is now its rank among those with no reducer.
	var free []uint32
	for col := range m.pivots {
		if m.place[col] = uint32(len(free)); m.pivots[col].group == None {
			free = append(free, uint32(col))
		}
	}
	clusters, err := e.cluster(sorted, len(free))
	if err != nil {
		return nil, err
	}
	elements, position := make([]*element, len(rows)), make([]int32, len(free))
	supports := map[*group][]uint32{}
	for _, c := range clusters {
		cols := c.places
		for k, at := range c.places {
			position[at], cols[k] = int32(k), free[at]
		}
		g := e.groupOf(cols, c.rows, sorted, elements)
		for _, i := range c.rows {
			coefs, offset, place := g.coefs, elements[i].offset, m.place
			for k, coef := range sorted[i].coefs {
				if coef != 0 {
					coefs[offset+position[place[sorted[i].cols[k]]]] = coef
				}
			}
		}
		if e.recorder != nil {
			supports[g] = cols
		}
	}
	for _, g := range elements {
		g.vector = e.vectors
		e.vectors++
	}
	if e.recorder != nil {
		e.recordEchelon(rows, sorted, elements, supports)
	}
	return elements, nil
}

// groupOf makes a group over these columns, with zero coefficients, and an
// element for each of the rows that members lists.
func (e *engine) groupOf(cols []uint32, members []int, rows []row, elements []*element) *group {
	m, l, vars, total := &e.matrix, e.layout, len(e.ring.Vars), 0
	store, leads, keys := make([]element, len(members)), make([]uint32, len(members)*vars), make([]uint64, len(members)*l.words)
	for k, i := range members {
		g := &store[k]
		start, _ := slices.BinarySearch(cols, uint32(rows[i].lead))
		g.lead, g.key = poly.Monomial(leads[k*vars:][:vars:vars]), l.at(keys, k)
		copy(g.key, m.monomial(uint32(rows[i].lead)))
		g.degree = l.unpack(g.lead, g.key)
		g.start, g.offset = int32(start), int32(total-start)
		elements[i], total = g, total+len(cols)-start
	}
	made := e.newGroup(len(cols), total)
	made.shared = len(members) > 1
	e.held += int64(len(members)) * int64(100+4*vars+8*l.words)
	for k, col := range cols {
		copy(l.at(made.keys, k), m.monomial(col))
		if !graded(e.ring) {
			made.degree = max(made.degree, l.unpack(e.scratch[0].mono, l.at(made.keys, k)))
		}
	}
	for k := range store {
		store[k].group, store[k].excess = made, max(made.degree, store[k].degree)-store[k].degree
	}
	return made
}

// cluster gathers rows whose supports are alike. A row joins the recent cluster
// where that takes the fewest added zeros, if they are few beside its length.
func (e *engine) cluster(rows []row, free int) (all []*cluster, err error) {
	var open []*cluster
	place, support := e.matrix.place, make(bitset, (free+63)/64)
	for i, r := range rows {
		if err := e.ctx.Err(); err != nil {
			return nil, err
		}
		length := support.setRow(r, place)
		best, least := -1, length*tune[1]/100+1
		if e.recorder != nil {
			least = length/8 + 1 // A replay gains less from blocks.
		}
		for k, c := range open {
			if zeros := c.padding(support, int(place[r.lead])); zeros < least && (len(c.rows)+1)*(c.size+length) < maxCluster {
				best, least = k, zeros
			}
		}
		var c *cluster
		switch {
		case best >= 0:
			c = open[best]
			open = slices.Delete(open, best, best+1)
		case len(open) == openClusters:
			c = &cluster{support: open[0].close()}
			open = slices.Delete(open, 0, 1)
		default:
			c = &cluster{support: make(bitset, len(support))}
		}
		if c.rows == nil {
			all = append(all, c)
		}
		c.add(i, support)
		open = append(open, c)
	}
	for _, c := range open {
		c.close()
	}
	return all, nil
}

// setRow makes s the places of the row's nonzero entries, and counts them.
func (s bitset) setRow(r row, place []uint32) (count int) {
	clear(s)
	var word uint64
	var w uint32
	for k, c := range r.coefs {
		at := place[r.cols[k]]
		if at>>6 != w {
			s[w], w, word = word, at>>6, 0
		}
		word |= uint64(nonzeroBit(c)) << (at & 63)
		count += nonzeroBit(c)
	}
	s[w] = word
	return count
}

// padding returns how many zeros it takes to add a row with this support and
// the place of this leading column.
func (c *cluster) padding(support bitset, lead int) int {
	unused, added := 0, 0
	beyond := ^uint64(0) << (lead & 63)
	for w := lead >> 6; w < len(support); w++ {
		unused += bits.OnesCount64(c.support[w] &^ support[w] & beyond)
		added += bits.OnesCount64(support[w] &^ c.support[w])
		beyond = ^uint64(0)
	}
	return unused + added*len(c.rows)
}

func (c *cluster) add(i int, support bitset) {
	c.rows, c.size = append(c.rows, i), 0
	for w, word := range support {
		c.support[w] |= word
		c.size += bits.OnesCount64(c.support[w])
	}
}

// close lists the support's places, and returns its memory, cleared.
func (c *cluster) close() bitset {
	c.places = make([]uint32, 0, c.size)
	for at := range c.support.members {
		c.places = append(c.places, uint32(at))
	}
	clear(c.support)
	return c.support
}
