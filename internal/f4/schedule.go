package f4

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// A pass is what one sweep reduces: some targets, one in each lane, or random
// combinations of them.
type pass struct {
	targets []target
	first   int        // the number of the first, if they are not combined
	rng     *rand.Rand // nil, if they are not combined
}

// A schedule plans the passes over a matrix.
type schedule struct {
	e       *engine
	at      int
	grouped []target
	zeros   int
	needed  int
	done    bool
}

func (e *engine) newSchedule() schedule {
	s := schedule{e: e, needed: zerosNeeded(e.field.P, e.rounds)}
	if !e.opt.Exact && e.recorder == nil && len(e.matrix.targets) > lanes+s.needed && int64(len(e.matrix.targets))*e.matrix.entries > 1<<20 {
		s.grouped = slices.Clone(e.matrix.targets)
		slices.SortFunc(s.grouped, func(a, b target) int { return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.start, b.start)) })
	}
	return s
}

func zerosNeeded(p uint32, round int) int {
	return int(math.Ceil((62 + 2*math.Log2(float64(round+1))) / math.Log2(float64(p))))
}

func (s *schedule) next() (pass, bool) {
	if s.grouped != nil {
		return pass{targets: s.grouped, rng: s.e.random()}, !s.done
	}
	targets := s.e.matrix.targets
	from := s.at
	s.at = min(len(targets), from+lanes)
	return pass{targets: targets[from:s.at], first: from}, from < s.at
}

func (s *schedule) report(p pass, independent uint32) bool {
	if p.rng != nil {
		if independent != 0 {
			s.zeros = 0
		}
		s.zeros += lanes - bits.Len32(independent)
		s.done = s.zeros >= s.needed
	}
	return s.done
}
