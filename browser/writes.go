package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// stepWrites is a step's part in Options.ReadOnly and Options.Confirm. Without those it stays zero.
type stepWrites struct {
	// begin makes the claim, at the step's first input.
	begin func()
	claim *chrome.Claim
	// sending is the context of the latest input, whose time limit must stand still for a question too.
	sending atomic.Pointer[context.Context]
	// refusal is the answer that ended the asking, in words. It is set before the claim is told.
	refusal atomic.Pointer[string]
	// settled is when the page last came to rest.
	settled time.Time
}

// writeRule returns the value for chrome.Config.WriteRule, which is nil if no destination has a rule.
func (b *Browser) writeRule() func(url string) (policy.WriteRule, bool) {
	if !b.policy.GuardsWrites() {
		return nil
	}
	return func(url string) (policy.WriteRule, bool) { return b.policy.WriteRule(destinationOf(url)) }
}

// runGuarded is run for a step whose writes may be held or stopped. One that was stopped fails it, whatever else came of it.
func (a *attempt) runGuarded(ctx context.Context) error {
	if !a.policy.GuardsWrites() {
		return a.run(ctx)
	}
	w := &a.writes
	askCtx, stopAsking := context.WithCancel(ctx)
	defer stopAsking()
	var asking sync.WaitGroup
	w.begin = sync.OnceFunc(func() {
		w.claim = a.tab.ClaimWrites()
		step, tabID := a.stepForPerson(), a.tab.id
		asking.Go(func() { w.confirm(askCtx, a.Browser, step, tabID) })
	})
	err := a.run(ctx)
	if w.claim == nil {
		return err
	}
	// A write may have come after the page's rest, or a dialog may have cut the wait for its answer short.
	if asked, _ := w.claim.AwaitAnswers(ctx, w.settled); asked && err == nil && a.tab != nil {
		if _, err = a.settle(ctx, chrome.Settling{Navigation: navigationTimeout, Answer: defaultTimeout}); errors.Is(err, errInterrupted) {
			err = nil
		}
	}
	stopAsking()
	asking.Wait()
	w.claim.End()
	stopped, othersSent := w.claim.Stopped()
	if stopped == nil {
		return err
	}
	for _, n := range a.stoppedNotices(stopped, w.refusal.Load()) {
		a.notes = addNotice(a.notes, n)
	}
	if code.Is(err, code.BrowserClosed) || errors.Is(err, chrome.ErrBrowserGone) {
		return err
	}
	failure := a.writeFailure(stopped[0], w.refusal.Load())
	if othersSent {
		failure.Message += ". Other writes of this step were sent"
	}
	if a.tab != nil && a.tab.State().Failure != "" {
		failure.Message += ". A back step returns to the page"
	}
	return failure
}

// claimWrites counts the tab's writes from now on as the step's.
func (a *attempt) claimWrites() {
	if a.writes.begin != nil {
		a.writes.begin()
	}
}

// anyStopped tells whether the step has failed already, so that nothing more need be waited for.
func (w *stepWrites) anyStopped() bool {
	if w.claim == nil {
		return false
	}
	stopped, _ := w.claim.Stopped()
	return stopped != nil
}

// takeStoppedWrite is for a program that reads no notices. It fails if, since the last call, Options.ReadOnly or
// Options.Confirm has stopped a write that was no step's, such as a late autosave. Polls and reports do not count.
func (b *Browser) takeStoppedWrite() error {
	if s := b.running(); s != nil {
		if lost := s.chrome.TakeLostWrite(); lost != nil {
			return b.writeFailure(*lost, nil)
		}
	}
	return nil
}

func (b *Browser) writeFailure(w chrome.Write, refusal *string) *Error {
	advice := "Do not try another way to send it; tell the user"
	switch w.Why {
	case chrome.Unclaimed:
		advice = "A step's expect keeps it open for a write that comes late"
	case chrome.Withdrawn:
		advice = "Repeat the step to ask again"
	case chrome.Forbidden, chrome.Refused:
	}
	return fail(code.NotPermitted, "%s was stopped by %s; the site has not got it, whatever the page shows. %s", b.writeName(w), whyStopped(w, refusal), advice)
}

// stoppedNotices tells of stopped writes, in one notice for each reason.
func (b *Browser) stoppedNotices(writes []chrome.Write, refusal *string) (notices []Notice) {
	alike := map[string]int{}
	for _, w := range writes {
		alike[whyStopped(w, refusal)]++
	}
	for _, w := range writes {
		why := whyStopped(w, refusal)
		if n := alike[why]; n == 1 {
			notices = addNotice(notices, notice("blocked", "%s was stopped by %s", b.writeName(w), why))
		} else if n > 1 {
			notices = addNotice(notices, notice("blocked", "%s and %d more were stopped by %s", b.writeName(w), n-1, why))
		}
		delete(alike, why)
	}
	return notices
}

func (b *Browser) writeName(w chrome.Write) string {
	if w.Method == chrome.WebSocket {
		return "a WebSocket to " + b.quote(destinationName(w.URL))
	}
	return fmt.Sprintf("a %s to %s", snapshot.Shorten(w.Method, maxMethodChars), b.quote(w.URL))
}

func whyStopped(w chrome.Write, refusal *string) string {
	why := "the person gave no answer"
	switch {
	case !w.Rule.Confirm:
		return w.Rule.String()
	case w.Why == chrome.Forbidden:
		why = "a person could not see what it carries"
	case w.Why == chrome.Unclaimed:
		why = "no step set it off"
	case w.Why == chrome.Withdrawn:
		why = "the page had given it up when the person agreed"
	case refusal != nil:
		why = *refusal
	}
	return w.Rule.String() + ", as " + why
}
