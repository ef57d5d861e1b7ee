package run

import (
	"context"
	"sync"
	"sync/atomic"
)

// For calls body(worker, i) for each i in [0, n) on up to Workers goroutines,
// handing out indices in increasing order. worker is below Workers and is never
// in use twice at once, so it can index scratch space. For stops handing out
// indices once ctx ends or a call fails, and joins its goroutines. It returns
// the error of the lowest failed index, so that too is the same at any thread
// count.
func (o Options) For(ctx context.Context, n int, body func(worker, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failedAt = n
		failure  error
	)
	work := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			err := ctx.Err()
			if err == nil {
				err = body(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failedAt, failure = i, err
				}
				mu.Unlock()
				return
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(o.Workers(), n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	return failure
}
