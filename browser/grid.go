package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// sessionsTried is how many of a Grid's sessions a start may find unusable: the one that was held, and one on a node that is just failing.
const sessionsTried = 3

var errGridFull = errors.New("the Grid had no browser free in time, and the request has left its queue; try again, or see on its page whether it has a slot for chrome")

// lease is a Browser's session of a Grid.
type lease struct {
	grid launch.Grid
	// mu is held during the wait in the Grid's queue, too.
	mu      sync.Mutex
	session *launch.GridSession
}

// take returns the session, and waits for one if none is held.
func (l *lease) take(ctx context.Context, options launch.Options) (_ *launch.GridSession, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session == nil {
		l.session, err = l.grid.NewSession(ctx, options)
	}
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) {
		err = errGridFull
	}
	return l.session, err
}

// giveBack ends the session that is held. If only is not nil, it ends no other than that.
func (l *lease) giveBack(only *launch.GridSession) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.session != nil && (only == nil || only == l.session) {
		l.session.Release()
		l.session = nil
	}
}

// attachOnGrid connects to the Browser's session, and takes another in the place of one that cannot be reached.
func (b *Browser) attachOnGrid(ctx context.Context) (s *session, err error) {
	config, lease := b.chromeConfig(), b.attached.lease
	for range sessionsTried {
		var lent *launch.GridSession
		if lent, err = lease.take(ctx, config.Options); err != nil {
			break
		}
		attaching, cancel := context.WithTimeout(ctx, navigationTimeout)
		s, err = b.attach(attaching, config, lent.Endpoint, nil)
		if cancel(); err == nil {
			break
		}
		err = fmt.Errorf("a session of the Grid was given back, since its WebSocket failed, which any proxy before the Grid must let through: %w", err)
		if ctx.Err() != nil {
			b.leaveGrid()
			break
		}
		lease.giveBack(lent)
	}
	return s, err
}

func (b *Browser) onGrid() bool { return b.attached != nil && b.attached.lease != nil }

func (b *Browser) leaveGrid() {
	if b.onGrid() && !b.attached.borrowed {
		b.attached.lease.giveBack(nil)
	}
}

// borrowLease has a new Browser work in another's session, so that it takes no further slot.
func (b *Browser) borrowLease(from *Browser) {
	if b.onGrid() {
		b.closing.Lock()
		defer b.closing.Unlock()
		b.attached.lease, b.attached.borrowed = from.attached.lease, true
	}
}

// AwaitGrid connects to a session of the Selenium Grid. It waits as long as ctx and the Grid's queue allow,
// whereas any other call gives up at its own time limit. Without Attachment.Grid it does nothing.
func (b *Browser) AwaitGrid(ctx context.Context) error {
	if !b.onGrid() {
		return nil
	}
	return b.Exclusively(ctx, func(ctx context.Context) error {
		if _, err := b.start(ctx); err != nil {
			return b.explain(err)
		}
		return nil
	})
}
