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
	count   int
	stride  int      // the words that each set has room for
	sets    []uint64 // one after another; set 0 is empty
	ladders []ladder // by variable
}

// A ladder numbers one variable's sets. Set sets[k] is the monomials whose
// exponent is at least steps[k]. Steps increase.
type ladder struct {
	small [smallExponents]int32 // what above returns for these
	steps []uint32
	sets  []int32
}

const smallExponents = 20

// span is how many words of the sets a search takes at once.
const span = 4

func newIndex(vars int) index {
	return index{stride: span, sets: make([]uint64, span, span*(1+4*vars)), ladders: make([]ladder, vars)}
}

// above returns the number of the set of monomials whose exponent exceeds e.
func (l *ladder) above(e uint32) int32 {
	if e < smallExponents {
		return l.small[e]
	}
	return l.search(e)
}

func (l *ladder) search(e uint32) int32 {
	k, found := slices.BinarySearch(l.steps, e)
	if found {
		k++
	}
	if k == len(l.sets) {
		return 0
	}
	return l.sets[k]
}

func (x *index) set(i int32) bitset { return x.sets[int(i)*x.stride:][:x.stride] }

// above returns the monomials whose exponent of variable v exceeds e, or nil if
// there are none.
func (x *index) above(v int, e uint32) bitset {
	if i := x.ladders[v].above(e); i != 0 {
		return x.set(i)
	}
	return nil
}

// add appends m to the list.
func (x *index) add(m poly.Monomial) {
	if x.count == 64*x.stride {
		old := *x
		x.stride += x.stride + span // never a power of two, which caches dislike
		x.sets = make([]uint64, len(old.sets)/old.stride*x.stride)
		for i := range int32(len(old.sets) / old.stride) {
			copy(x.set(i), old.set(i))
		}
	}
	for v, e := range m {
		if e > 0 {
			l := &x.ladders[v]
			for _, i := range l.sets[:x.step(l, e)+1] {
				x.set(i).add(x.count)
			}
		}
	}
	x.count++
}

// step returns the place of e among a ladder's steps, where it adds it if need be.
func (x *index) step(l *ladder, e uint32) int {
	k, found := slices.BinarySearch(l.steps, e)
	if !found {
		i := int32(len(x.sets) / x.stride)
		x.sets = append(x.sets, x.set(l.above(e))...)
		l.steps, l.sets = slices.Insert(l.steps, k, e), slices.Insert(l.sets, k, i)
		for below := range min(e, smallExponents) {
			if k == 0 || below >= l.steps[k-1] {
				l.small[below] = i
			}
		}
	}
	return k
}

// nonDivisors returns where some sets start whose union is the monomials that
// do not divide m. It uses the memory of starts, which is as long as m.
func (x *index) nonDivisors(starts []int, m poly.Monomial) []int {
	n, ladders := 0, x.ladders[:len(m)]
	for v, e := range m {
		i := ladders[v].above(e)
		starts[n] = int(i) * x.stride
		n += nonzeroBit(i)
	}
	return starts[:n]
}

// outside returns span words, from word w, of the complement of the union of
// the sets that start there.
func (x *index) outside(starts []int, w int) [span]uint64 {
	var a, b, c, d uint64
	sets := x.sets[w:]
	for _, start := range starts {
		words := sets[start : start+span : start+span]
		a, b, c, d = a|words[0], b|words[1], c|words[2], d|words[3]
	}
	return [span]uint64{^a, ^b, ^c, ^d}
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
