// Package parallel spreads a loop over every core.
package parallel

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for 0 to count-1, until it returns an error. A goroutine takes step
// neighbours at a time, lowest first, and has one S to reuse for all that it takes.
func Each[S any](count, step int, work func(state *S, i int) error) error {
	var next atomic.Int64
	take := func() error {
		state := new(S)
		for {
			from := int(next.Add(int64(step))) - step
			if from >= count {
				return nil
			}
			for i := from; i < min(from+step, count); i++ {
				if err := work(state, i); err != nil {
					next.Store(int64(count))
					return err
				}
			}
		}
	}
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), (count+step-1)/step) {
		workers.Go(take)
	}
	return workers.Wait()
}

// Do is [Each] for work that has no state and cannot fail. It starts no goroutine for a single step.
func Do(count, step int, work func(i int)) {
	if count <= step {
		for i := range count {
			work(i)
		}
		return
	}
	_ = Each(count, step, func(_ *struct{}, i int) error { work(i); return nil })
}
