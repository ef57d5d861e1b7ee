package f4

import (
	"context"
	"math/bits"
)

// A ranked is the number of a key, with one of its words.
type ranked struct {
	word uint64
	id   uint32
}

// A sorter orders distinct keys by descending monomial, and keeps its buffers.
type sorter struct {
	ctx          context.Context
	items, spare []ranked
}

// sort returns the numbers of the keys in order. The next call overwrites them.
// They are in no order if ctx has ended.
func (s *sorter) sort(ctx context.Context, l *layout, keys []uint64) []ranked {
	n := len(keys) / l.words
	s.ctx = ctx
	s.items, s.spare = resize(s.items, n), resize(s.spare, n)
	for i := range s.items {
		s.items[i].id = uint32(i)
	}
	s.sortFrom(l, keys, s.items, 0)
	return s.items
}

// sortFrom sorts items whose keys agree before the given word.
func (s *sorter) sortFrom(l *layout, keys []uint64, items []ranked, word int) {
	for i := range items {
		items[i].word = ^(keys[int(items[i].id)*l.words+word] ^ l.flip[word])
	}
	s.radixSort(items)
	for word+1 < l.words && len(items) > 0 {
		n := 1
		for n < len(items) && items[n].word == items[0].word {
			n++
		}
		if n > 1 {
			s.sortFrom(l, keys, items[:n], word+1)
		}
		items = items[n:]
	}
}

// radixSort sorts items by increasing word, from the highest bit that varies.
func (s *sorter) radixSort(items []ranked) {
	if len(items) <= 32 {
		for i, it := range items {
			for ; i > 0 && items[i-1].word > it.word; i-- {
				items[i] = items[i-1]
			}
			items[i] = it
		}
		return
	}
	var varying uint64
	for _, it := range items {
		varying |= it.word ^ items[0].word
	}
	if varying == 0 || s.ctx.Err() != nil {
		return
	}
	spare := s.spare
	shift := uint(max(0, bits.Len64(varying)-8)) & 63
	var ends [256]uint32
	for _, it := range items {
		ends[byte(it.word>>shift)]++
	}
	total := uint32(0)
	for digit, n := range ends {
		ends[digit], total = total, total+n
	}
	for _, it := range items {
		digit := byte(it.word >> shift)
		spare[ends[digit]] = it
		ends[digit]++
	}
	copy(items, spare[:len(items)])
	start := uint32(0)
	for _, end := range ends {
		if end > start+1 {
			s.radixSort(items[start:end])
		}
		start = end
	}
}
