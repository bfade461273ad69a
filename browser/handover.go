package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/semaphore"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

const (
	// wholeJar is the weight of a person in a jar's semaphore, where a call has 1: no call works in a jar while a person does.
	wholeJar = 1 << 20
	// minTyped is the length under which what a person typed is hidden only in its field: it would be a word of every page.
	minTyped = 3
)

// handover is a person's time with a tab, by an ask step or by their own choice.
type handover struct {
	*chrome.Handover
	first *tab
	asked bool
	// before are the tabs that were open at its start.
	before []*tab
}

// jarUse returns the semaphore of a cookie jar.
func (b *Browser) jarUse(jar string) *semaphore.Weighted {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.jarUses[jar] == nil {
		b.jarUses[jar] = semaphore.NewWeighted(wholeJar)
	}
	return b.jarUses[jar]
}

var errPersonHasTab = fail(code.Timeout, "a person has the tab, and has not handed it back yet; nothing was done, so send this again")

// enterJar waits while a person works in the jar of a tab, or wants to. A flow or a goal waits for as long as that takes.
// After an error the call has no tab.
func (c *call) enterJar(ctx context.Context, t *tab, weight int64) error {
	c.leaveJar()
	use := c.jarUse(t.jar)
	if !use.TryAcquire(weight) {
		if c.inTurn {
			defer countdown.Pause(ctx)()
		}
		if use.Acquire(ctx, weight) != nil {
			if c.tab, c.noTab = nil, context.Cause(ctx); errors.Is(c.noTab, context.DeadlineExceeded) {
				c.noTab = errPersonHasTab
			}
			return c.noTab
		}
	}
	c.inJar = use
	return nil
}

func (c *call) leaveJar() {
	if c.inJar != nil {
		c.inJar.Release(1)
		c.inJar = nil
	}
}

// makeWay lets a person who wants the tab have it between two steps.
func (c *call) makeWay(ctx context.Context) error {
	if c.tab == nil {
		return nil
	}
	return c.enterJar(ctx, c.tab, 1)
}

// handOver gives the first tab to a person for as long as attend runs. The caller has its whole jar.
func (b *Browser) handOver(ctx context.Context, h *handover, attend func(*handover) error) error {
	t := h.first
	if err := t.State().Err; err != nil {
		return err
	}
	if !b.giveTo(t.jar, personsInput) {
		return fail(code.NotPermitted, "no tab is handed to a person in a cookie jar where a mock has had a text; use another jar, as with browser_open as=user, or start afresh with browser_close")
	}
	b.mu.Lock()
	h.before = slices.Clone(b.tabs)
	b.mu.Unlock()
	var err error
	h.Handover, err = t.HandOver(ctx)
	defer b.takeBack(h)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.handovers = append(b.handovers, h)
	b.mu.Unlock()
	return attend(h)
}

func (b *Browser) takeBack(h *handover) {
	b.mu.Lock()
	b.syncTabs()
	for _, t := range b.tabs {
		if h.Has(t.Tab) {
			t.spendSnapshots()
			t.typedInto, t.personHad = chrome.Node{}, true
		}
	}
	b.mu.Unlock()
	h.End()
	b.hideTyped(h)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.handovers = slices.DeleteFunc(b.handovers, func(other *handover) bool { return other == h })
}

func (b *Browser) hideTyped(h *handover) {
	for _, text := range h.Typed() {
		if utf8.RuneCountInString(strings.TrimSpace(text)) >= minTyped {
			b.secrets.Keep(text)
		}
	}
}

// hideTypedSoFar is for a call that tells of tabs without waiting for the person who has them.
func (b *Browser) hideTypedSoFar() {
	b.mu.Lock()
	handovers := slices.Clone(b.handovers)
	b.mu.Unlock()
	for _, h := range handovers {
		b.hideTyped(h)
	}
}

// frontTab is the one that the person is in: their newest popup, else the tab that they were given, else any of theirs. The lock is held.
func (b *Browser) frontTab(h *handover) (front *tab) {
	for _, t := range b.tabs {
		if h.Has(t.Tab) && (front != h.first || !slices.Contains(h.before, t)) {
			front = t
		}
	}
	return front
}

// errPersonActed refuses a step that was chosen for a page which a person has since worked in.
// A flow or a goal goes on: they were helped, and check their own steps.
func (a *attempt) errPersonActed() error {
	if a.tab == nil || a.inTurn || a.step.kind().Loads || !a.tab.personHad {
		return nil
	}
	return fail(code.StaleSnapshot, "a person has had this tab since your last look, so nothing was done; check the page before sending it again")
}

func (c *call) notePerson() {
	if c.tab != nil && c.tab.personHad {
		c.tab.personHad = false
		c.note("person", "a person has had %s, and it is yours again; what they typed is hidden", c.tab.id)
	}
}
