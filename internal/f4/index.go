package f4

import (
	"math/bits"
	"slices"

	"github.com/rootbox-dev/rootbox/poly"
)

// A bitset has bit i%64 of word i/64 set for each of its members i.
type bitset []uint64

func (s bitset) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }
func (s bitset) add(i int)      { s[i>>6] |= 1 << (i & 63) }

// members yields the members in increasing order. It skips those that are
// removed on the way.
func (s bitset) members(yield func(int) bool) {
	for w := range s {
		for rest := s[w]; rest != 0; rest &= rest - 1 {
			if s[w]&rest&-rest != 0 && !yield(64*w+bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// An index answers questions of divisibility about a numbered list of
// monomials, for 64 of them in one operation. For each variable and exponent it
// has the set of those whose exponent is greater.
type index struct {
	count  int
	words  int // that each set has room for
	ladder []ladder
}

// A ladder holds one variable's sets: sets[k] is the monomials whose exponent
// is at least steps[k]. Steps increase, and skip nothing up to denseSteps.
type ladder struct {
	steps []uint32
	sets  []bitset
}

const denseSteps = 32

// above returns the monomials whose exponent exceeds e, or nil for none.
func (l *ladder) above(e uint32) bitset {
	k := uint(e)
	if e > denseSteps {
		k = l.stepsUpTo(e)
	}
	if k < uint(len(l.sets)) {
		return l.sets[k]
	}
	return nil
}

func (l *ladder) stepsUpTo(e uint32) uint {
	k, found := slices.BinarySearch(l.steps, e)
	if found {
		k++
	}
	return uint(k)
}

// addStep makes e one of the steps.
func (l *ladder) addStep(e uint32, words int) {
	if k, found := slices.BinarySearch(l.steps, e); !found {
		set := make(bitset, words)
		copy(set, l.above(e))
		l.steps, l.sets = slices.Insert(l.steps, k, e), slices.Insert(l.sets, k, set)
	}
}

// add appends m to the list.
func (x *index) add(m poly.Monomial) {
	if x.count == 64*x.words {
		more := max(1, x.words)
		x.words += more
		for _, l := range x.ladder {
			for k := range l.sets {
				l.sets[k] = append(l.sets[k], make(bitset, more)...)
			}
		}
	}
	for v, e := range m {
		l := &x.ladder[v]
		for len(l.steps) < int(min(e, denseSteps+1)) {
			l.addStep(uint32(len(l.steps)+1), x.words)
		}
		if e > denseSteps {
			l.addStep(e, x.words)
		}
		for k := 0; k < len(l.steps) && l.steps[k] <= e; k++ {
			l.sets[k].add(x.count)
		}
	}
	x.count++
}

// nonDivisors appends to sets some whose union is the monomials that do not
// divide m.
func (x *index) nonDivisors(sets []bitset, m poly.Monomial) []bitset {
	for v, e := range m {
		if set := x.ladder[v].above(e); set != nil {
			sets = append(sets, set)
		}
	}
	return sets
}

// outside returns word w of the complement of the sets' union.
func outside(sets []bitset, w int) uint64 {
	var union uint64
	for _, set := range sets {
		union |= set[w]
	}
	return ^union
}

// removeCommon removes from s what is in all of the sets.
func (s bitset) removeCommon(sets []bitset) {
	for w, common := range s {
		if common != 0 {
			for _, set := range sets {
				common &= set[w]
			}
			s[w] &^= common
		}
	}
}
