package f4

var tune = [10]int{0, 50, 400, 16, 25, 20, 20, 32, 256, 0}

type stats struct {
	cost, lookups, pivots, passes int64
	ent, cols                     [4]int64
}

var stat stats

var counting bool

func (s *stats) pivot() {
	if counting {
		s.pivots++
	}
}

func (s *stats) count(k, rows, n int) {
	if !counting {
		return
	}
	s.ent[k] += int64(rows * n)
	s.cols[k] += int64((rows + 7) / 8 * n)
}
