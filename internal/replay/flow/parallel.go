package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// MaxWorkers bounds how many runs go side by side.
const MaxWorkers = 64

// Workers has a Browser for each run that may go beside the others. A worker makes each of its runs in a Fresh one of that Browser.
// So workers that have the same Browser share a Chrome, and one that has its own shares nothing.
type Workers []*browser.Browser

// errAgain is what a play returns to have its run handed out once more.
var errAgain = errors.New("again")

// queue hands out runs by their index, and tells of them in that order.
type queue struct {
	play func(i int, b *browser.Browser) error
	tell func(i int)
	// progress is told how many of the runs that were waiting have ended.
	progress func(ended, total int)

	mu      sync.Mutex
	waiting []int
	// wanted ends once no run is waiting, and with it the wait of a worker that has no browser yet.
	wanted    context.Context
	endWanted func()
	// browserErr is why a worker got no browser.
	browserErr error
	// over says which runs can be told of, and told is how many have been.
	over         []bool
	told         int
	ended, total int
	// err keeps further runs from starting.
	err error
}

// run plays those of count runs that are not skipped, and tells of all. The error is what kept some from being played.
func (q *queue) run(ctx context.Context, workers Workers, count int, skipped func(i int) bool) error {
	q.over = make([]bool, count)
	for i := range count {
		if q.over[i] = skipped(i); !q.over[i] {
			q.waiting = append(q.waiting, i)
		}
	}
	q.total = len(q.waiting)
	q.tellInOrder()
	q.wanted, q.endWanted = context.WithCancel(ctx)
	var working sync.WaitGroup
	workers = workers[:min(len(workers), q.total)]
	for i, b := range workers {
		working.Go(func() {
			q.work(ctx, b, len(workers))
			// On a Grid, another worker may be waiting for the slot.
			if !slices.Contains(workers[:i], b) && !slices.Contains(workers[i+1:], b) {
				b.Close()
			}
		})
	}
	working.Wait()
	if q.endWanted(); len(q.waiting) > 0 {
		q.err = cmp.Or(q.err, q.browserErr)
	}
	for ; q.told < count; q.told++ {
		q.tell(q.told)
	}
	return q.err
}

// runBrowser is a Fresh browser, or why there is none.
type runBrowser struct {
	b      *browser.Browser
	err    error
	cancel func()
}

func newRunBrowser(ctx context.Context, parent *browser.Browser) *runBrowser {
	ctx, cancel := context.WithCancel(ctx)
	b, err := parent.Fresh(ctx)
	return &runBrowser{b, err, cancel}
}

func (s *runBrowser) close() {
	if s.b != nil {
		s.b.Close()
	}
	s.cancel()
}

// work makes one run after another. Meanwhile the next one's browser opens, and the last one's closes.
func (q *queue) work(ctx context.Context, parent *browser.Browser, workers int) {
	var next *runBrowser
	var closing sync.WaitGroup
	defer closing.Wait()
	for wanted := q.stillWanted(); wanted.Err() == nil; wanted = q.stillWanted() {
		if next == nil {
			next = newRunBrowser(ctx, parent)
		}
		// No run is held by a worker that stands in a Grid's queue.
		if next.err == nil && !q.gotBrowser(wanted, next.b.AwaitGrid(wanted)) {
			break
		}
		i, left, ok := q.take(ctx)
		if !ok {
			break
		}
		now := next
		next = nil
		if left >= workers {
			next = newRunBrowser(ctx, parent)
		}
		err := now.err
		if err == nil {
			err = q.play(i, now.b)
		}
		q.end(ctx, i, err)
		closing.Wait()
		closing.Go(now.close)
	}
	if next != nil {
		next.close()
	}
}

func (q *queue) stillWanted() context.Context {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.wanted
}

// gotBrowser records how a worker's wait for a browser ended. One that gets none leaves the runs to the others.
func (q *queue) gotBrowser(wanted context.Context, err error) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if wanted.Err() == nil {
		q.browserErr = cmp.Or(q.browserErr, err)
	}
	return err == nil
}

func (q *queue) take(ctx context.Context) (i, left int, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) == 0 || q.err != nil || ctx.Err() != nil {
		return 0, 0, false
	}
	if i, q.waiting = q.waiting[0], q.waiting[1:]; len(q.waiting) == 0 {
		q.endWanted()
	}
	return i, len(q.waiting), true
}

func (q *queue) end(ctx context.Context, i int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if errors.Is(err, errAgain) {
		if q.waiting = slices.Insert(q.waiting, 0, i); len(q.waiting) == 1 && q.err == nil {
			q.wanted, q.endWanted = context.WithCancel(ctx)
		}
		return
	}
	if q.over[i], q.err = true, cmp.Or(q.err, err); q.err != nil {
		q.endWanted()
	}
	q.ended++
	q.tellInOrder()
}

func (q *queue) tellInOrder() {
	for ; q.told < len(q.over) && q.over[q.told]; q.told++ {
		q.tell(q.told)
	}
	q.progress(q.ended, q.total)
}

// stopsOthers is the error of a run whose failure every other would share. others is what they are called.
func stopsOthers(run *Run, others string) error {
	if run.Error != nil && run.Error.Code == code.LaunchFailed {
		return errors.New("the other " + others + " were not run, since the browser does not start")
	}
	return nil
}
