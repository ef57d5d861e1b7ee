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
	final   bool       // it combines all the targets that are not settled
}

// The costs of a sweep, in about nanoseconds. Only their ratios matter.
const (
	pivotCost  = 40 // for a reducer or a target
	columnCost = 3  // for each column of a rectangle
	entryCost  = 1  // and for each entry
)

// A forecast is what recent passes suggest about the next.
type forecast struct {
	yield   float64 // the share of targets that add to the span
	overall float64 // that share in the last matrix
	share   float64 // the cost of a pass of plain targets beside that of all reducers
}

// A schedule plans the passes over a matrix. Most targets reduce to zero, and
// those that do not come early. So it goes through them in order, in windows
// that should each fill the lanes: plain targets while they are fruitful or
// cheap, then combinations of ever more. Final passes over all the targets that
// are still in doubt catch what overflowed a window.
type schedule struct {
	*forecast
	e         *engine
	targets   []target
	exact     bool
	sweepCost float64 // with all reducers
	rowCost   float64 // of combining a target

	at      int      // the first target that no pass has had
	doubts  []target // earlier ones that are not known to lie in the span
	running int      // passes planned and not reported
	finals  int      // passes reported that were final
	streak  int      // plain targets in a row that added to the span
	rank    int
	zeros   int // final combinations in a row that lay in the span
	needed  int
}

// cheapMatrix is the number of targets times entries up to which all targets
// are reduced, since that proves the result.
const cheapMatrix = 1 << 20

func (e *engine) newSchedule() *schedule {
	m := &e.matrix
	s := &schedule{forecast: &e.forecast, e: e, targets: m.targets, needed: zerosNeeded(e.field.P, e.rounds)}
	s.exact = e.opt.Exact || len(m.targets) <= lanes+s.needed || float64(len(m.targets))*float64(m.entries) <= cheapMatrix || e.recorder != nil
	var entries, rows float64
	for _, t := range m.targets {
		entries += float64(t.length())
	}
	for i := range m.blocks {
		rows += float64(m.blocks[i].rows)
	}
	perEntry := entryCost + columnCost*float64(m.mapped)/float64(m.entries)
	s.sweepCost = 1 + pivotCost*rows + perEntry*(float64(m.entries)-entries)
	s.rowCost = 2*pivotCost + perEntry*entries/float64(len(m.targets))
	s.yield = 0
	if s.overall*float64(len(m.targets)) > lanes {
		s.yield = 1
	}
	return s
}

// zerosNeeded returns how many random combinations in a row must lie in the span
// for it to be taken as complete. While its codimension is c, that happens with
// probability p^(-c·zeros). Over all c that is below 2⁻⁶¹/round², and over all
// rounds below 2⁻⁶⁰.
func zerosNeeded(p uint32, round int) int {
	return int(math.Ceil((61.01 + 2*math.Log2(float64(round))) / math.Log2(float64(p))))
}

// done reports whether the span is complete.
func (s *schedule) done() bool {
	return s.zeros >= s.needed || s.at == len(s.targets) && s.running == 0 && len(s.doubts) == 0
}

// next plans a pass. It returns false if the next depends on those under way.
func (s *schedule) next() (p pass, ok bool) {
	switch left := len(s.targets) - s.at; {
	case left == 0:
		// One final pass is usually enough, and others would only take memory.
		if len(s.doubts) == 0 || s.running > s.finals+(s.needed-1)/lanes {
			return p, false
		}
		p = pass{targets: s.doubts, rng: s.e.random(), final: true}
	case s.exact || s.plainIsCheaper(left):
		p = pass{targets: s.targets[s.at:][:min(left, lanes)], first: s.at}
		s.at += len(p.targets)
	default:
		width := left
		if s.yield*float64(left) > lanes*float64(tune[2])/100 {
			width = min(left, int(float64(tune[3])/s.yield))
		}
		p = pass{targets: slices.Clone(s.targets[s.at:][:width]), rng: s.e.random()}
		s.doubts = append(s.doubts, p.targets...)
		if s.at += width; s.at == len(s.targets) {
			p.targets, p.final = s.doubts, true
		}
		slices.SortFunc(p.targets, func(a, b target) int { return cmp.Or(cmp.Compare(a.block, b.block), cmp.Compare(a.start, b.start)) })
	}
	s.running++
	return p, true
}

// plainIsCheaper reports whether the next targets are best reduced as they are.
func (s *schedule) plainIsCheaper(left int) bool {
	if s.yield > 0.75 {
		return left > lanes || len(s.doubts) == 0
	}
	plain := float64(left) / lanes * s.share * s.sweepCost
	combined := (s.yield*float64(left)/lanes+1)*s.sweepCost + float64(left)*s.rowCost
	return plain < combined*float64(tune[4])/100 && len(s.doubts) == 0
}

// report takes note of a pass's cost, and of its lanes that added to the span.
func (s *schedule) report(p pass, cost int, independent uint32) {
	found, trailing := bits.OnesCount32(independent), lanes-bits.Len32(independent)
	s.running, s.rank = s.running-1, s.rank+found
	if tune[9] == 1 {
		print(len(p.targets), ":", found, " ")
	}
	switch {
	case p.final:
		if s.finals++; found > 0 {
			s.zeros = 0
		}
		s.zeros += trailing
	case p.rng != nil && found == lanes:
		s.yield = 1.5 * lanes / float64(len(p.targets))
	case p.rng != nil:
		s.yield = float64(found) / float64(len(p.targets))
	default:
		s.yield = (s.yield + float64(found)/lanes) / 2
		s.share = (s.share + float64(cost)/s.sweepCost) / 2
		// A long run that stops dead has usually found everything.
		run := bits.TrailingZeros32(^independent)
		if run == found && s.streak+run >= 2*lanes && trailing >= 3 {
			s.yield = 0
		}
		if s.streak += run; run < lanes {
			s.streak = 0
		}
	}
}

// close leaves a forecast for the next matrix.
func (s *schedule) close() {
	if tune[9] == 1 {
		println("| of", len(s.targets))
	}
	s.overall = float64(s.rank) / float64(len(s.targets))
}
