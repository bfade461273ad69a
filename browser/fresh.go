package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// Fresh returns a Browser with the same options, and none of this one's tabs,
// cookies or history. Close it and cancel ctx when it is no longer needed.
//
// It costs less than Launch. The fresh Browsers of one parent share a Chrome,
// each in browser contexts of its own and with its first tab opened ahead.
// That Chrome is replaced if it crashes, and ends with the parent's Close.
//
// With Options.Profile each starts its own Chrome, so one must be closed before
// the next is used. With Options.Attach each makes its own connection, which on
// a Grid is to the parent's session.
func (b *Browser) Fresh(ctx context.Context) (*Browser, error) {
	b.mu.Lock()
	options := b.options
	b.mu.Unlock()
	options.Idle = 0
	fresh, err := Launch(ctx, options)
	if err != nil {
		return nil, err
	}
	// What a person has allowed since the start holds for all.
	fresh.parent, fresh.policy = b, b.policy
	fresh.borrowLease(b)
	// A window that opened ahead would cover the one in use.
	if epoch := fresh.epoch; fresh.isGuest() && !options.Headed {
		go func() { _, _ = fresh.start(epoch) }() // after a failure, the first call tries again and reports it
	}
	return fresh, nil
}

// isGuest tells whether the Browser runs in a Chrome that its parent has started.
func (b *Browser) isGuest() bool {
	return b.parent != nil && b.attached == nil && b.options.Profile == ""
}

// guestsPerChrome is how many guests one Chrome serves, since it keeps a little memory of each.
const guestsPerChrome = 500

// host is a Chrome that guests share.
type host struct {
	*session
	// guests is how many it has now, and served how many it has ever had.
	guests, served int
}

// hosts are a Browser's. The last takes the new guests, and the others end with the last of theirs.
type hosts struct {
	mu      sync.Mutex
	running []*host
	// refused means that Chrome takes no guests, so that each must start its own.
	refused bool
}

// enterHost returns the Chrome for one more guest, and starts one if need be.
func (b *Browser) enterHost(ctx context.Context) (*host, error) {
	b.hosts.mu.Lock()
	defer b.hosts.mu.Unlock()
	if b.hosts.refused {
		return nil, chrome.ErrNoGuests
	}
	if n := len(b.hosts.running); n == 0 || !b.hosts.running[n-1].hasRoom() {
		config := b.chromeConfig()
		config.ManyContexts = true
		s, err := b.launch(ctx, config, nil)
		if err != nil {
			return nil, err
		}
		b.hosts.running = append(b.hosts.running, &host{session: s})
	}
	h := b.hosts.running[len(b.hosts.running)-1]
	h.guests++
	h.served++
	b.hosts.endIdle()
	return h, nil
}

func (h *host) hasRoom() bool { return h.served < guestsPerChrome && h.chrome.TakesGuests() }

// leave takes the error with which the guest failed to enter, if any.
func (all *hosts) leave(h *host, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	h.guests--
	all.refused = all.refused || errors.Is(err, chrome.ErrNoGuests)
	all.endIdle()
}

// endIdle ends each Chrome that has no guest, and will get none. The lock is held.
func (all *hosts) endIdle() {
	all.running = slices.DeleteFunc(all.running, func(h *host) bool {
		idle := h.guests == 0 && (all.refused || !h.hasRoom())
		if idle {
			h.close()
		}
		return idle
	})
}

func (all *hosts) close() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, h := range all.running {
		h.close()
	}
	all.running = nil
}

// joinHost starts a guest's session: a gate, and contexts in its parent's Chrome.
func (b *Browser) joinHost(ctx context.Context) (*session, error) {
	h, err := b.parent.enterHost(ctx)
	if err != nil {
		return nil, err
	}
	s, err := b.behindGate(ctx, b.chromeConfig(), nil, h.chrome.Guest)
	if err != nil {
		b.parent.hosts.leave(h, err)
		return nil, fmt.Errorf("no browser context could be made: %w", err)
	}
	s.leaveHost = sync.OnceFunc(func() { b.parent.hosts.leave(h, nil) })
	return s, nil
}
