// Package order makes calls on one tab run in the order of their arrival,
// while calls on different tabs run side by side.
package order

import (
	"context"
	"slices"
	"sync"
)

// Queue is the calls that have arrived and not finished. The zero value is ready.
type Queue struct {
	mu      sync.Mutex
	last    int64
	tickets []*Ticket
	changed sync.Cond // signalled when a ticket is bound or leaves
}

// Ticket is one call's place in a Queue.
type Ticket struct {
	// Number rises with arrival.
	Number int64

	queue  *Queue
	wants  string
	caller Caller
	// tabs is empty until it is known which tab the call works on.
	tabs []string
	// holding is the tab that the call is working on now.
	holding string
}

// What a call may want in place of a tab's id.
const (
	// Current is whichever tab is current once all earlier calls are done.
	Current = ""
	// NewTab is one that the call will open.
	NewTab = "new"
	// None is no tab, for a call that only needs a number.
	None = "none"
	// All is every tab: no other call runs beside it.
	All = "*"
)

type signalKey struct{}

// WithSignal returns a context whose call runs queued once it has its place.
// A door that starts calls on goroutines waits for that before it starts the next.
func WithSignal(ctx context.Context, queued func()) context.Context {
	return context.WithValue(ctx, signalKey{}, queued)
}

// Signal tells the door that the call needs no place, or has one.
func Signal(ctx context.Context) {
	if queued, ok := ctx.Value(signalKey{}).(func()); ok {
		queued()
	}
}

// Caller is whoever has made a call.
type Caller interface {
	// Arrived is told what the call wants, and whose calls it has to wait for.
	Arrived(tab string, behind []Caller)
}

type callerKey struct{}

// WithCaller returns a context whose calls are that caller's.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// Enter takes the next place and waits for its turn. The ticket must be left, also after an error.
func (q *Queue) Enter(ctx context.Context, tab string) (*Ticket, error) {
	q.mu.Lock()
	q.last++
	t := &Ticket{Number: q.last, queue: q, wants: tab}
	if tab != Current {
		t.tabs = []string{tab}
	}
	t.caller, _ = ctx.Value(callerKey{}).(Caller)
	var behind []Caller
	for _, earlier := range q.tickets {
		if t.waitsFor(earlier) {
			behind = append(behind, earlier.caller)
		}
	}
	q.tickets = append(q.tickets, t)
	q.mu.Unlock()
	if t.caller != nil {
		t.caller.Arrived(tab, behind)
	}
	Signal(ctx)
	return t, q.await(ctx, func() bool { return !slices.ContainsFunc(q.tickets[:slices.Index(q.tickets, t)], t.waitsFor) })
}

// await waits until done, which runs under the lock, holds.
func (q *Queue) await(ctx context.Context, done func() bool) error {
	stop := context.AfterFunc(ctx, func() { q.change(func() {}) })
	defer stop()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.changed.L == nil {
		q.changed.L = &q.mu
	}
	for !done() && ctx.Err() == nil {
		q.changed.Wait()
	}
	return context.Cause(ctx)
}

func (t *Ticket) waitsFor(earlier *Ticket) bool {
	// An earlier call that has no tab yet may turn out to use any, or to make the one that is wanted.
	unbound := len(earlier.tabs) == 0 || slices.Equal(earlier.tabs, []string{NewTab})
	return t.wants == Current || t.wants == All || earlier.wants == All || unbound || (t.wants != NewTab && slices.Contains(earlier.tabs, t.wants))
}

// Bind moves the call to a tab, so that calls on the others need not wait for it.
// If another call is at work there, as when a popup closes onto its opener, it waits for that one.
func (t *Ticket) Bind(ctx context.Context, tab string) error {
	q := t.queue
	q.change(func() {
		if t.holding = ""; !slices.Contains(t.tabs, tab) {
			t.tabs = append(t.tabs, tab)
		}
	})
	return q.await(ctx, func() bool {
		if !slices.ContainsFunc(q.tickets, func(other *Ticket) bool { return other.holding == tab }) {
			t.holding = tab
		}
		return t.holding == tab
	})
}

// Leave ends the call.
func (t *Ticket) Leave() {
	q := t.queue
	q.change(func() { q.tickets = slices.DeleteFunc(q.tickets, func(other *Ticket) bool { return other == t }) })
}

func (q *Queue) change(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.changed.Broadcast()
}
