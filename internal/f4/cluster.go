package f4

import (
	"math/bits"
	"slices"
)

// A cluster is rows that are to share a group, by increasing leading column.
type cluster struct {
	support bitset // over the places of columns
	size    int
	rows    []int
	places  []uint32 // the support's members, once it is closed
}

const (
	openClusters = 16      // how many a row may choose among
	maxCluster   = 1 << 28 // coefficients, so that offsets fit 32 bits
)

// cluster gathers rows whose supports are alike. A row joins the recent cluster
// where that takes the fewest added zeros, if they are few beside its length.
func (e *engine) cluster(rows []row, place []uint32, places int) (all []*cluster, err error) {
	var open []*cluster
	support := make(bitset, (places+63)/64)
	for i, r := range rows {
		if err := e.ctx.Err(); err != nil {
			return nil, err
		}
		length := support.setRow(r, place)
		best, least := -1, length/2+1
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
