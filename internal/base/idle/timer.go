// Package idle tells when something has gone unused for a while.
package idle

import (
	"sync"
	"time"
)

// Timer runs a function once no use has been under way for a time. A nil Timer never does.
type Timer struct {
	after time.Duration
	fire  func()

	mu sync.Mutex
	// begun counts every use, and running those that have not ended.
	begun, running int
	pending        *time.Timer
}

// After returns a Timer that counts from the end of the first use, or nil if d is 0.
// A use that comes while fire runs waits for it, so fire must begin none.
func After(d time.Duration, fire func()) *Timer {
	if d <= 0 {
		return nil
	}
	return &Timer{after: d, fire: fire}
}

// Use holds the Timer off until end is called.
func (t *Timer) Use() (end func()) {
	if t == nil {
		return func() {}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.begun++
	if t.running++; t.pending != nil {
		t.pending.Stop()
	}
	return t.end
}

func (t *Timer) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running--; t.running > 0 {
		return
	}
	last := t.begun
	t.pending = time.AfterFunc(t.after, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		// Stop comes too late for a timer that is waiting for the lock.
		if t.begun == last {
			t.fire()
		}
	})
}
