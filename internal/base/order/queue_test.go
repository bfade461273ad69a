package order

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

// caller is a call on its own goroutine. Its fields may be read after synctest.Wait.
type caller struct {
	tab    string
	ticket *Ticket
	err    error
	cancel context.CancelFunc
}

func (c *caller) running() bool { return c.ticket != nil && c.err == nil }

// arrive returns as a door goes on to its next line: once the call has its place.
func arrive(q *Queue, tab string) *caller {
	ctx, cancel := context.WithCancel(context.Background())
	c, queued := &caller{tab: tab, cancel: cancel}, make(chan struct{})
	go func() { c.ticket, c.err = q.Enter(WithSignal(ctx, func() { close(queued) }), tab) }()
	<-queued
	return c
}

func endAll(callers ...*caller) {
	for _, c := range callers {
		c.cancel()
	}
}

func TestWhoWaitsForWhom(t *testing.T) {
	for _, test := range []struct {
		first, bound, second string
		waits                bool
	}{
		{"t1", "", "t1", true},
		{"t1", "", "t2", false},
		{"t1", "", NewTab, false},
		{"t1", "", Current, true},
		{"t1", "t2", "t2", true},
		{Current, "", "t2", true},
		{Current, "t1", "t1", true},
		{Current, "t1", "t2", false},
		{NewTab, "", "t2", true},
		{NewTab, "", NewTab, true},
		{NewTab, "t2", "t2", true},
		{NewTab, "t2", "t1", false},
		{NewTab, "t2", NewTab, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			var q Queue
			first := arrive(&q, test.first)
			synctest.Wait()
			if test.bound != "" && test.waits {
				_ = first.ticket.Bind(t.Context(), test.bound)
			}
			second := arrive(&q, test.second)
			defer endAll(first, second)
			if synctest.Wait(); test.bound != "" && !test.waits {
				// Binding must wake a call that is waiting already.
				_ = first.ticket.Bind(t.Context(), test.bound)
			}
			if synctest.Wait(); second.running() == test.waits {
				t.Errorf("%+v: running is %t", test, second.running())
			}
			first.ticket.Leave()
			if synctest.Wait(); !second.running() || second.ticket.Number <= first.ticket.Number {
				t.Errorf("%+v: the second call never ran", test)
			}
		})
	}
}

func TestACallThatMovesToABusyTabWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		mover, busy := arrive(&q, "t1"), arrive(&q, "t2")
		defer endAll(mover, busy)
		synctest.Wait()
		if err := errors.Join(mover.ticket.Bind(t.Context(), "t1"), busy.ticket.Bind(t.Context(), "t2")); err != nil {
			t.Fatal(err)
		}
		moved := make(chan error, 1)
		go func() { moved <- mover.ticket.Bind(t.Context(), "t2") }()
		if synctest.Wait(); len(moved) > 0 {
			t.Error("two calls are on one tab")
		}
		// Two calls that swap tabs do not wait for each other.
		if err := errors.Join(busy.ticket.Bind(t.Context(), "t1"), <-moved); err != nil {
			t.Error(err)
		}
	})
}

func TestACancelledCallGivesUpOnlyItsOwnPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q Queue
		first, second, third := arrive(&q, "t1"), arrive(&q, "t1"), arrive(&q, "t1")
		defer endAll(first, third)
		second.cancel()
		if synctest.Wait(); !errors.Is(second.err, context.Canceled) {
			t.Fatalf("the cancelled call got %v", second.err)
		}
		second.ticket.Leave()
		if synctest.Wait(); third.running() {
			t.Error("the third call passed the first")
		}
	})
}

func TestExactlyTheOldestCallOfEachTabRuns(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			var q Queue
			var open []*caller
			defer func() { endAll(open...) }()
			for range 30 {
				if i := rapid.IntRange(0, len(open)).Draw(t, "call"); i < len(open) && open[i].running() {
					open[i].ticket.Leave()
					open[i].cancel()
					open = slices.Delete(open, i, i+1)
				} else {
					open = append(open, arrive(&q, rapid.SampledFrom([]string{"t1", "t2", "t3"}).Draw(t, "tab")))
				}
				synctest.Wait()
				for i, c := range open {
					if oldest := slices.IndexFunc(open, func(other *caller) bool { return other.tab == c.tab }) == i; c.running() != oldest {
						t.Fatalf("call %d, on %s: running is %t", i, c.tab, c.running())
					}
				}
			}
		})
	})
}
