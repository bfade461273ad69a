// Package countdown makes time limits that stand still while a person is asked.
package countdown

import (
	"context"
	"sync"
	"time"
)

type key struct{}

// limit is a context whose deadline moves back by the length of each pause.
type limit struct {
	context.Context
	// done is not the embedded context's channel, or contexts made from this one would take their Err from that.
	done  chan struct{}
	outer *limit

	mu              sync.Mutex
	timer           *time.Timer
	deadline, since time.Time
	pauses          int
	expired         bool
	err             error
}

// WithTimeout is context.WithTimeout for work in which a person may be asked.
func WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	return WithDeadline(ctx, time.Now().Add(d))
}

// WithDeadline is context.WithDeadline for such work. Read its Deadline anew after each step.
func WithDeadline(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	inner, cancel := context.WithCancelCause(ctx)
	l := &limit{Context: inner, done: make(chan struct{}), deadline: deadline}
	l.outer, _ = ctx.Value(key{}).(*limit)
	expire := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.pauses == 0 && inner.Err() == nil && !time.Now().Before(l.deadline) {
			l.expired = true
			cancel(context.DeadlineExceeded)
		}
	}
	l.timer = time.AfterFunc(time.Until(deadline), expire)
	expire()
	context.AfterFunc(inner, func() { l.timer.Stop(); _ = l.Err() })
	return l, func() { cancel(nil) }
}

// Pause stops every countdown that ctx is under, until resume is called. The limits of package context run on.
func Pause(ctx context.Context) (resume func()) {
	innermost, _ := ctx.Value(key{}).(*limit)
	for l := innermost; l != nil; l = l.outer {
		l.pause()
	}
	return func() {
		for l := innermost; l != nil; l = l.outer {
			l.resume()
		}
	}
}

func (l *limit) pause() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pauses++; l.pauses == 1 {
		l.since = time.Now()
	}
}

func (l *limit) resume() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pauses--; l.pauses == 0 && l.Context.Err() == nil {
		l.deadline = l.deadline.Add(time.Since(l.since))
		l.timer.Reset(time.Until(l.deadline))
	}
}

// Left is what remains of the innermost countdown that ctx is under, whatever limits lie around it.
func Left(ctx context.Context) time.Duration { return time.Until(ctx.Value(key{}).(*limit).ends()) }

func (l *limit) ends() time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pauses > 0 {
		return l.deadline.Add(time.Since(l.since))
	}
	return l.deadline
}

func (l *limit) Deadline() (time.Time, bool) {
	own := l.ends()
	if outer, bounded := l.Context.Deadline(); bounded && outer.Before(own) {
		return outer, true
	}
	return own, true
}

func (l *limit) Done() <-chan struct{} {
	_ = l.Err()
	return l.done
}

// Err closes done when it first finds that the embedded context has ended.
func (l *limit) Err() error {
	if l.Context.Err() == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		if l.err = l.Context.Err(); l.expired {
			l.err = context.DeadlineExceeded
		}
		close(l.done)
	}
	return l.err
}

func (l *limit) Value(k any) any {
	if k == (key{}) {
		return l
	}
	return l.Context.Value(k)
}

// AfterFunc spares each context that is made from this one a goroutine.
func (l *limit) AfterFunc(f func()) (stop func() bool) { return context.AfterFunc(l.Context, f) }
