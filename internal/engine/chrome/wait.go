package chrome

import (
	"context"
	"time"
)

// update makes a change under the lock, and wakes those who wait.
func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

// await waits until done, which runs under the lock, holds.
func (b *Browser) await(ctx context.Context, done func() bool) error {
	return b.awaitTime(ctx, func() time.Time {
		if done() {
			return time.Time{}
		}
		return time.Now().Add(time.Hour)
	})
}

// awaitTime waits until the time that due gives has passed. due runs under the lock, again after each event.
func (b *Browser) awaitTime(ctx context.Context, due func() time.Time) error {
	for {
		b.mu.Lock()
		left := time.Until(due())
		if left <= 0 {
			b.mu.Unlock()
			return nil
		}
		if b.changed == nil {
			b.changed = make(chan struct{})
		}
		changed := b.changed
		b.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(left):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-b.conn.Done():
			return b.Err()
		}
	}
}

// within returns a context that also ends, with the same cause, when other does.
func within(ctx, other context.Context) (context.Context, func()) {
	joined, cancel := context.WithCancelCause(ctx)
	if err := context.Cause(other); err != nil {
		cancel(err)
	}
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return joined, func() { stop(); cancel(nil) }
}

// locked returns what read gives under the lock.
func locked[T any](b *Browser, read func() T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return read()
}

// take returns a field that the lock guards, and empties it.
func take[T any](b *Browser, field *T) (taken T) {
	b.update(func() { taken, *field = *field, taken })
	return taken
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
