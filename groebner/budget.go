package groebner

import (
	"context"
	"sync/atomic"

	"github.com/rootbox-dev/rootbox/run"
)

// A budget bounds exact arithmetic by a count that is the same on every
// machine. Its unit is one product of short terms, some 50 ns.
type budget struct {
	limit int64 // 0 for none
	spent atomic.Int64
}

// newBudget returns the smaller of two limits, where 0 is none.
func newBudget(limit int64, opt run.Options) *budget {
	if limit == 0 || 0 < opt.MaxWork && opt.MaxWork < limit {
		limit = opt.MaxWork
	}
	return &budget{limit: limit}
}

func (b *budget) spend(ctx context.Context, work int) error {
	if b.limit > 0 && b.spent.Add(int64(work)) > b.limit {
		return run.Limitf("the exact computation is over its limit of %d steps", b.limit)
	}
	return ctx.Err()
}
