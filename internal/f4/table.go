package f4

import (
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// A table numbers keys in the order in which it meets them. Many goroutines may
// use it at once: only a new key takes the lock.
type table struct {
	words int
	mu    sync.Mutex
	count int
	store atomic.Pointer[store]
}

// A store is a table's open-addressed hash table. A full one is replaced and
// left as it is, so that its readers miss new keys but never go wrong.
type store struct {
	slots []atomic.Uint32 // 0, or one more than a key's number
	keys  []uint64
	shift uint
}

// slotsPerKey keeps collisions, and so mispredicted branches, rare.
const slotsPerKey = 4

func newStore(words, capacity int) *store {
	slots := slotsPerKey * capacity
	return &store{make([]atomic.Uint32, slots), make([]uint64, words*capacity), uint(65 - bits.Len(uint(slots)))}
}

// reset empties the table for keys of this many words.
func (t *table) reset(words int) {
	capacity := 1 << bits.Len(uint(max(t.count, 31)))
	if s := t.store.Load(); words == t.words && len(s.slots) <= 8*slotsPerKey*capacity {
		clear(s.slots)
	} else {
		t.store.Store(newStore(words, capacity))
	}
	t.words, t.count = words, 0
}

// keys returns all keys by number. No goroutine may be adding any.
func (t *table) keys() []uint64 { return t.store.Load().keys[:t.count*t.words] }

func (t *table) key(id uint32) key { return t.store.Load().keys[int(id)*t.words:][:t.words] }

func (t *table) bytes() int {
	s := t.store.Load()
	return 4*len(s.slots) + 8*len(s.keys)
}

// mix adds a word to a hash, whose high bits are the good ones.
func mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word, 0x9e3779b97f4a7c15)
	return hi ^ lo
}

// find returns the slot that holds k or would, and its content.
func (s *store) find(k key) (slot uint64, content uint32) {
	var hash uint64
	for _, word := range k {
		hash = mix(hash, word)
	}
	for slot = hash >> (s.shift & 63); ; slot = (slot + 1) & uint64(len(s.slots)-1) {
		content = s.slots[slot].Load()
		if content == 0 || slices.Equal(s.keys[int(content-1)*len(k):][:len(k)], k) {
			return slot, content
		}
	}
}

// intern returns the number of k, which it adds if need be.
func (t *table) intern(k key) uint32 {
	if _, content := t.store.Load().find(k); content != 0 {
		return content - 1
	}
	return t.add(k)
}

// add is intern for a key that is probably new.
func (t *table) add(k key) uint32 {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.store.Load()
	if t.count*t.words == len(s.keys) {
		s = t.grow(s)
	}
	slot, content := s.find(k)
	if content == 0 {
		copy(s.keys[t.count*t.words:], k)
		t.count++
		content = uint32(t.count)
		s.slots[slot].Store(content)
	}
	return content - 1
}

func (t *table) grow(old *store) *store {
	s := newStore(t.words, 2*t.count)
	copy(s.keys, old.keys)
	for id := range t.count {
		slot, _ := s.find(s.keys[id*t.words:][:t.words])
		s.slots[slot].Store(uint32(id + 1))
	}
	t.store.Store(s)
	return s
}

// internProducts sets ids to the numbers of the keys times by. It overwrites
// scratch.
func (t *table) internProducts(ids []uint32, keys []uint64, by, scratch key) {
	for len(ids) > 0 {
		n, s := 0, t.store.Load()
		switch t.words {
		case 1:
			n = s.findProducts1(ids, keys, by[0])
		case 2:
			n = s.findProducts2(ids, keys, by[0], by[1])
		}
		if n == len(ids) {
			return
		}
		for w := range scratch {
			scratch[w] = keys[n*t.words+w] + by[w]
		}
		ids[n] = t.intern(scratch)
		ids, keys = ids[n+1:], keys[(n+1)*t.words:]
	}
}

// findProducts1 is internProducts for keys of one word. It stops at the first
// that is missing, and returns how many it found.
func (s *store) findProducts1(ids []uint32, keys []uint64, by uint64) int {
	slots, known, shift := s.slots, s.keys, s.shift&63
	for i, word := range keys[:len(ids)] {
		word += by
		for slot := mix(0, word) >> shift; ; slot = (slot + 1) & uint64(len(slots)-1) {
			id := uint(slots[slot].Load()) - 1
			if id >= uint(len(known)) {
				return i
			}
			if known[id] == word {
				ids[i] = uint32(id)
				break
			}
		}
	}
	return len(ids)
}

// findProducts2 is findProducts1 for keys of two words.
func (s *store) findProducts2(ids []uint32, keys []uint64, by0, by1 uint64) int {
	slots, known, shift := s.slots, s.keys, s.shift&63
	for i := range ids {
		word1, word0 := keys[2*i+1]+by1, keys[2*i]+by0
		for slot := mix(mix(0, word0), word1) >> shift; ; slot = (slot + 1) & uint64(len(slots)-1) {
			at := 2*uint(slots[slot].Load()) - 1
			if at >= uint(len(known)) {
				return i
			}
			if (known[at]^word1)|(known[at-1]^word0) == 0 {
				ids[i] = uint32(at / 2)
				break
			}
		}
	}
	return len(ids)
}
