package browser

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/order"
)

const (
	// callTimeout keeps a call within the 50 s that hosts allow, its wait in the queue included.
	callTimeout = 49 * time.Second
	// replyReserve is the part of it that is kept for the closing observation.
	replyReserve = 3 * time.Second
)

// call is one use of a tool, from its turn in the queue to its reply.
type call struct {
	*Browser
	ticket *order.Ticket
	// tab is the tab that the call is working on, or nil; noTab then says why.
	tab   *tab
	noTab error
	// jar is the name of the cookie jar that a new tab goes into: that of the last tab that the call was on.
	jar string
	// notes are notices for this call's reply alone.
	notes []Notice
	// keysFollow means that the next step of the batch goes on at the keyboard.
	keysFollow bool
	// picturesInMemory is the batch's InMemory.
	picturesInMemory bool
	// startsTask is the OpenRequest's StartsTask.
	startsTask bool
	// acted means that one of the call's steps has acted already.
	acted bool
	// deadline says when its time is up, which is later once a person has been asked.
	deadline func() (time.Time, bool)
	// pageError is the first uncaught error that the step in hand has set off.
	pageError string
	// inTurn means that the call is one of those that Exclusively runs.
	inTurn bool
	// endUse ends its use of the tab that it was last on.
	endUse func()
	// inJar is the semaphore that it holds for that use.
	inJar *semaphore.Weighted
	// inOpenAll means that it reads one page of OpenAll: its tab never becomes current, and its load is no step.
	inOpenAll bool
	// askingAddress is shared by the pages of one OpenAll, so that a person has one question for each destination.
	askingAddress *sync.Mutex
}

// enter waits for the call's turn on a tab: the one named, that of the
// snapshot, or the current one. leave must be called, also after an error.
func (b *Browser) enter(ctx context.Context, tabID, snapshotID string) (_ context.Context, c *call, leave func(), err error) {
	endUse := b.idleTimer.Use()
	ctx, cancel := context.WithCancelCause(ctx)
	b.mu.Lock()
	epoch := b.epoch
	if i := slices.IndexFunc(b.tabs, func(t *tab) bool { return t.issued(snapshotID) }); i >= 0 && tabID == "" {
		tabID = b.tabs[i].id
	}
	place := tabID
	if tabID == "" && len(b.jars) > 0 {
		// It will be refused, so it need neither wait for the other agents nor hold them up.
		place = order.None
	}
	b.mu.Unlock()
	stop := context.AfterFunc(epoch, func() { cancel(context.Cause(epoch)) })
	ctx, expire := countdown.WithTimeout(ctx, callTimeout)

	c = &call{Browser: b, jar: defaultJar}
	c.deadline = ctx.Deadline
	if c.ticket, c.inTurn = ctx.Value(turnKey{b}).(*order.Ticket); !c.inTurn {
		c.ticket, err = b.queue.Enter(ctx, place)
	}
	leave = func() {
		c.useNoTab()
		if !c.inTurn {
			c.ticket.Leave()
		}
		stop()
		expire()
		cancel(nil)
		endUse()
	}
	switch {
	case epoch.Err() != nil:
		// Close's word may not have reached ctx yet.
		err = context.Cause(epoch)
		cancel(err)
	case err == context.DeadlineExceeded: //nolint:errorlint // the cause itself, not one that wraps it
		err = errNoTurn
	case err == nil && tabID != order.NewTab:
		if c.tab, c.noTab = c.findOwnTab(tabID); c.tab != nil {
			err = c.use(ctx, c.tab)
		} else if tabID != "" {
			err = c.noTab
		}
	}
	return ctx, c, leave, err
}

// findOwnTab is findTab, but beside other jars it takes the current tab only if this very turn chose it.
func (c *call) findOwnTab(id string) (*tab, error) {
	c.mu.Lock()
	c.syncTabs()
	var refusal error
	if id == "" && (c.chosenBy != c.ticket.Number || c.current == nil) {
		refusal = c.errNoTabNamed()
	}
	c.mu.Unlock()
	if refusal != nil {
		return nil, refusal
	}
	return c.findTab(id)
}

type turnKey struct{ *Browser }

// Exclusively runs work once all earlier calls are done, and keeps later ones
// waiting, but for those that work makes, one at a time, with the context that
// it is given. Close cancels that context.
func (b *Browser) Exclusively(ctx context.Context, work func(context.Context) error) error {
	return b.ExclusivelyIn(ctx, "", work)
}

// ExclusivelyIn is like Exclusively, but holds back only the calls on one tab, which
// every call of work must name. With an empty tabID it holds back all.
func (b *Browser) ExclusivelyIn(ctx context.Context, tabID string, work func(context.Context) error) error {
	if ctx.Value(turnKey{b}) != nil {
		return work(ctx)
	}
	defer b.idleTimer.Use()()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	b.mu.Lock()
	epoch := b.epoch
	b.mu.Unlock()
	defer context.AfterFunc(epoch, func() { cancel(context.Cause(epoch)) })()
	waitCtx, expire := context.WithTimeoutCause(ctx, callTimeout, errNoTurn)
	defer expire()
	ticket, err := b.queue.Enter(waitCtx, cmp.Or(tabID, order.All))
	defer ticket.Leave()
	if err != nil {
		return b.explain(err)
	}
	return work(context.WithValue(ctx, turnKey{b}, ticket))
}

var errNoTurn = fail(code.Timeout, "earlier calls took all of this one's time, and it did not start; send it again")

// use moves the call to a tab, which becomes current unless a later call has chosen another.
// After an error the call has no tab.
func (c *call) use(ctx context.Context, t *tab) error {
	if c.inOpenAll {
		c.tab = t
		return nil
	}
	c.useNoTab()
	err := c.ticket.Bind(ctx, t.id)
	if err == nil {
		err = c.enterJar(ctx, t, 1)
	}
	if err != nil {
		c.tab, c.noTab = nil, err
		return err
	}
	c.tab, c.jar, c.endUse = t, t.jar, t.Use()
	c.mu.Lock()
	defer c.mu.Unlock()
	if t.usedBy = max(t.usedBy, c.ticket.Number); c.ticket.Number >= c.chosenBy {
		c.current, c.chosenBy = t, c.ticket.Number
	}
	return nil
}

func (c *call) useNoTab() {
	c.leaveJar()
	if c.endUse != nil {
		c.endUse()
		c.endUse = nil
	}
}

// extraTime bounds a look that only makes a reply more exact, and that the reply can do without.
func (c *call) extraTime() (context.Context, context.CancelFunc) {
	ends, _ := c.deadline()
	return context.WithTimeout(c.life, min(defaultTimeout, time.Until(ends)-replyReserve))
}

func (c *call) note(kind, format string, args ...any) {
	c.notes = addNotice(c.notes, notice(kind, format, args...))
}

// inTab runs a call that only looks at a tab.
func inTab[R any](ctx context.Context, b *Browser, tabID string, work func(context.Context, *call) (*R, error)) (*R, error) {
	ctx, c, leave, err := b.enter(ctx, tabID, "")
	defer leave()
	if err == nil {
		err = c.noTab
	}
	var result *R
	if err == nil {
		result, err = work(ctx, c)
	}
	if err != nil {
		return result, b.explain(err)
	}
	return result, nil
}
