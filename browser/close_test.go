package browser

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
)

// countedContext counts the contexts that were derived from it and have not been cancelled.
type countedContext struct {
	context.Context
	done chan struct{}
	live atomic.Int64
}

func (c *countedContext) Done() <-chan struct{} { return c.done }

func (c *countedContext) AfterFunc(func()) (stop func() bool) {
	c.live.Add(1)
	return func() bool { c.live.Add(-1); return true }
}

// A call that arrives in an epoch which is replaced and never ended could be interrupted by no Close.
func TestConcurrentClosesEndEveryEpochThatTheyReplace(t *testing.T) {
	t.Parallel()
	life := &countedContext{Context: context.Background(), done: make(chan struct{})}
	b, err := Launch(life, Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	before := life.live.Load()
	for range 100 {
		epoch := b.epoch
		var closes sync.WaitGroup
		b.starting.Lock() // as a start that is under way does
		for range 8 {
			closes.Go(func() { b.Close() })
		}
		<-epoch.Done()
		b.starting.Unlock()
		closes.Wait()
	}
	if left := life.live.Load() - before; left != 0 {
		t.Errorf("%d epochs were never ended", left)
	}
}
