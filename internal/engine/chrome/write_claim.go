package chrome

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/fetch"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// writeGap is how long input is given to bring a write that no event announces, as a worker's, and a write to be joined by others.
	writeGap = 200 * time.Millisecond
	// claimedAfter is how long after the first write that waits for an answer, more are taken for the step's.
	claimedAfter = time.Second
	// maxHeld is how many writes may wait for an answer at once.
	maxHeld = 100
)

// Claim gathers the writes of one step, in its tab and the popups of that. The Browser's lock guards it.
type Claim struct {
	browser *Browser
	// held wait for an answer, the first of them since heldSince.
	held      []pausedWrite
	heldSince time.Time
	// answered is when a person last answered.
	answered time.Time
	// agreed are the chains of the writes that were let go.
	agreed  map[string]bool
	stopped []Write
	// sent counts the writes that a yes has let go.
	sent int
	// byPerson means that they are a person's own, which need no question, and refusing that nothing more is held.
	byPerson, refusing bool
}

// ClaimWrites takes the tab's writes for a step's until End. It needs Config.WriteRule.
func (t *Tab) ClaimWrites() *Claim {
	c := &Claim{browser: t.browser, agreed: map[string]bool{}}
	t.browser.update(func() { t.claim = c })
	return c
}

// chain is the same for a write and for its redirects to the same origin, which has had all of it already.
func (w pausedWrite) chain() string {
	return cmp.Or(w.event.NetworkID, string(w.event.RequestID)) + " " + w.Method + " " + originOf(w.URL)
}

// covers tells whether a write needs no question of its own. The lock is held.
func (c *Claim) covers(w pausedWrite) bool { return c.byPerson || c.agreed[w.chain()] }

// isOpen tells whether the claim takes more writes. Those that a page sends while a person decides are not the step's. The lock is held.
func (c *Claim) isOpen() bool { return len(c.held) == 0 || time.Since(c.heldSince) < claimedAfter }

// hold keeps a write for an answer, if it may get one. The lock is held.
func (c *Claim) hold(w pausedWrite) bool {
	if c.refusing || len(c.held) >= maxHeld {
		return false
	}
	if len(c.held) == 0 {
		c.heldSince = time.Now()
	}
	c.held = append(c.held, w)
	return true
}

// AwaitHeld returns the writes that wait for an answer, oldest first, once there are some.
func (c *Claim) AwaitHeld(ctx context.Context) (writes []Write, err error) {
	err = c.browser.awaitTime(ctx, func() time.Time {
		if len(c.held) == 0 {
			return time.Now().Add(time.Hour)
		}
		writes = writes[:0]
		for _, w := range c.held {
			writes = append(writes, w.Write)
		}
		return c.heldSince.Add(writeGap)
	})
	return writes, err
}

// Send lets the oldest n of the held writes go.
func (c *Claim) Send(ctx context.Context, n int) {
	b := c.browser
	var going []pausedWrite
	var sent []cdp.Pending
	b.update(func() {
		going = slices.Clone(c.held[:min(n, len(c.held))]) // closing the tab may have refused them
		for _, w := range going {
			c.agreed[w.chain()] = true
			sent = append(sent, cdp.Send(ctx, w.session, fetch.ContinueRequest, b.continueParams(w)))
		}
		// What their answers set off is the step's too.
		c.heldSince = time.Now()
	})
	for i, w := range going {
		// Chrome refuses to go on with a request that is no more.
		_, gone := errors.AsType[*cdproto.Error](sent[i].Wait())
		b.update(func() {
			if w.Why = Withdrawn; gone {
				delete(b.writes, string(w.event.RequestID))
				b.stopWrite(w, c)
			} else {
				c.sent++
			}
		})
	}
	b.update(func() { c.held = c.held[min(n, len(c.held)):]; c.resume() })
}

// Refuse stops the held writes, and all that follow.
func (c *Claim) Refuse() { c.browser.update(c.refuse) }

func (c *Claim) refuse() {
	for _, w := range c.held {
		w.Why = Refused
		c.browser.stopWrite(w, c)
	}
	c.held, c.refusing = nil, true
	c.resume()
}

// resume gives the step's requests, whose time has passed while they were held, the time to be answered. The lock is held.
func (c *Claim) resume() {
	c.answered = time.Now()
	for _, t := range c.browser.tabs {
		if t.claim != c {
			continue
		}
		t.traffic.hold(writeGap)
		for _, f := range t.traffic.open {
			if f.unanswered && !f.until.IsZero() {
				f.until = time.Now().Add(SettleCap)
			}
		}
	}
}

// AwaitAnswers returns when no write is held, and tells whether one has been at any time after since. A nil Claim has none.
func (c *Claim) AwaitAnswers(ctx context.Context, since time.Time) (asked bool, err error) {
	if c == nil {
		return false, nil
	}
	err = c.browser.await(ctx, func() bool {
		asked = c.answered.After(since)
		return len(c.held) == 0
	})
	return asked, err
}

// runClaimed is run, which starts afresh after each of a person's answers: no limit counts the time that one takes.
func (s *settler) runClaimed(ctx context.Context) error {
	t := s.tab
	c := locked(t.browser, func() *Claim {
		if t.claim != nil && !t.act.leaves {
			t.traffic.held = later(t.traffic.held, time.Now().Add(writeGap))
		}
		return t.claim
	})
	for {
		began := time.Now()
		err := s.run(ctx)
		if asked, waitErr := c.AwaitAnswers(ctx, began); !asked || waitErr != nil {
			return cmp.Or(waitErr, err)
		}
		s.navigationEnds, s.ends = time.Now().Add(s.Navigation), time.Now().Add(SettleCap)
	}
}

// Stopped returns the step's writes that were not sent, and tells whether others were.
func (c *Claim) Stopped() (stopped []Write, othersSent bool) {
	c.browser.update(func() { stopped, othersSent = slices.Clone(c.stopped), c.sent > 0 })
	return stopped, othersSent
}

// End stops what is still held.
func (c *Claim) End() {
	c.browser.update(func() {
		for _, t := range c.browser.tabs {
			if t.claim == c {
				t.claim = nil
			}
		}
		c.refuse()
	})
}
