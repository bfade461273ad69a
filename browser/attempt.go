package browser

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/countdown"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// attempt is one step on its way to a receipt.
type attempt struct {
	*call
	step Step
	// dispatched means that something was sent to the page, and pending that it is not known to be done.
	dispatched, pending bool
	effect              receipts.Effect
	// moved means that the focus or a scroll position did.
	moved bool
	// advanced means that it failed, but that the same step would go on from where it stopped.
	advanced bool
	// word is where in its element the target is, if it is only some words of an editor.
	word *chrome.Point
	// actedOn is the element that input was last sent to, if any.
	actedOn chrome.Node
	// told is what Options.OnAttempt is told.
	told   Attempt
	before baseline
	writes stepWrites
}

// errInterrupted ends a step whose input was taken, but whose page can no longer
// be asked: a dialog has opened, or the tab has closed or given way to another.
var errInterrupted = errors.New("interrupted")

func (c *call) attempt(ctx context.Context, step Step, snapshotID string, refusal error) (Attempt, error) {
	if step.kind().Loads {
		step.URL = c.absolute(step.URL)
	}
	a := &attempt{call: c, step: step, effect: receipts.None, told: c.newAttempt(step)}
	draft := receipts.Receipt{Kind: step.Kind, Ref: step.Ref, Authority: string(c.policy.Authority()), Outcome: receipts.Completed}
	// The receipt repeats only an id of ours, never a caller's text.
	if digits, ok := strings.CutPrefix(snapshotID, "s"); ok && len(digits) < 16 && strings.Trim(digits, "0123456789") == "" {
		draft.SnapshotID = snapshotID
	}
	started, began := c.tab, time.Now()
	c.pageError = ""
	err, showEnd := cmp.Or(refusal, a.errPersonActed()), a.showStep()
	if err == nil {
		if err = a.askGuards(); err == nil {
			err = a.runGuarded(ctx)
			a.tellGuards(err, time.Since(began))
		}
	}
	if started == nil || step.URL != "" {
		started = c.tab
	}
	if started != nil {
		draft.TabID = started.id
	}
	if draft.Effect = a.effect; err != nil {
		draft.ErrorCode = classify(err).Code
		if !a.dispatched {
			draft.Outcome = receipts.Rejected
		} else if a.pending || slices.Contains([]string{code.Timeout, code.BrowserCrashed, code.BrowserClosed, code.Internal}, draft.ErrorCode) {
			draft.Outcome = receipts.Unknown
		}
		if c.tab != nil && errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			c.tab.stuck = true
		}
	}
	showEnd(draft.ErrorCode)
	c.mu.Lock()
	c.attempts++
	draft.Sequence = c.attempts
	receipt := receipts.Issue(draft)
	c.lastReceipt = &receipt
	c.mu.Unlock()
	return a.tellEnd(ctx, &receipt), err
}

func (a *attempt) run(ctx context.Context) error {
	if a.tab != nil && errors.Is(a.tab.State().Err, chrome.ErrTabClosed) {
		a.leaveClosedTab(ctx)
	}
	if err := a.admitDebugStep(); err != nil {
		return err
	}
	if a.tab == nil && a.step.kind().Prepares {
		if err := a.openTab(ctx); err != nil {
			return err
		}
	}
	if a.tab == nil && !a.step.kind().Loads {
		return a.noTab
	}
	if !a.step.kind().Standalone {
		if err := a.ready(ctx); err != nil {
			return err
		}
	}
	if err := a.returnToField(ctx); err != nil {
		return err
	}
	if err := handlers[a.step.Kind].run(a, ctx); err != nil && !errors.Is(err, errInterrupted) {
		return err
	}
	return a.expect(ctx)
}

// ask bounds one question to the page.
func (a *attempt) ask(ctx context.Context) (context.Context, context.CancelFunc) {
	// A short timeout_ms is meant for the waiting, not for reading a large page.
	return context.WithTimeout(ctx, max(a.step.timeout(defaultTimeout), 3*defaultTimeout))
}

// asked is one question to the page, within ask's bound.
func asked[R any](ctx context.Context, a *attempt, question func(context.Context) (R, error)) (R, error) {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	return question(ctx)
}

// begin starts an action on a page that answers.
func (a *attempt) begin(ctx context.Context) error {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	a.claimWrites()
	return a.tab.Begin(ctx)
}

// commit marks the moment after which the step may have happened.
func (a *attempt) commit(ctx context.Context) {
	if !a.dispatched && !a.inOpenAll {
		a.tell(ctx)
	}
	a.dispatched, a.pending = true, true
}

// sending shapes one dispatch.
type sending struct {
	target chrome.Node
	// limit bounds the browser's answer, if not the step's time-out.
	limit time.Duration
	// quick skips the extra watching when nothing has changed.
	quick bool
}

// send begins an action and dispatches its input.
func (a *attempt) send(ctx context.Context, how sending, input func(context.Context) error) (chrome.Outcome, error) {
	if err := a.begin(ctx); err != nil {
		return chrome.Outcome{}, err
	}
	return a.dispatch(ctx, how, input)
}

// dispatch sends input for an action that has begun, and waits for what it sets off.
func (a *attempt) dispatch(ctx context.Context, how sending, send func(context.Context) error) (chrome.Outcome, error) {
	if err := context.Cause(ctx); err != nil {
		return chrome.Outcome{}, err
	}
	a.claimWrites()
	// No more input is sent while a person is asked about the last.
	if _, err := a.writes.claim.AwaitAnswers(ctx, time.Now()); err != nil {
		return chrome.Outcome{}, err
	}
	a.readBefore(ctx, how.target)
	a.commit(ctx)
	a.spend()
	a.actedOn, a.tab.typedInto = how.target, chrome.Node{}
	// Under a second, even an idle machine may fail to answer.
	answer := max(a.step.timeout(defaultTimeout), time.Second)
	sendCtx, cancel := countdown.WithTimeout(ctx, max(how.limit, answer))
	a.writes.sending.Store(&sendCtx)
	err := send(sendCtx)
	cancel()
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && a.tab.State().Navigating {
		err = chrome.ErrSlowNavigation
	}
	// A step's own refusal comes after input that the page has taken.
	_, refused := errors.AsType[*Error](err)
	taken := (refused && ctx.Err() == nil) || errors.Is(err, chrome.ErrDialog) || errors.Is(err, chrome.ErrTabClosed) || errors.Is(err, chrome.ErrDocumentGone)
	if err != nil && !taken {
		return chrome.Outcome{}, err
	}
	out, settleErr := a.settle(ctx, chrome.Settling{Navigation: a.step.timeout(navigationTimeout), Answer: answer, Grace: !how.quick && !refused, Target: how.target})
	if refused && (settleErr == nil || errors.Is(settleErr, errInterrupted)) {
		return out, err
	}
	return out, settleErr
}

// settle waits for the call's tab, and follows the action into a tab that it opens or back out of one that it closes.
func (a *attempt) settle(ctx context.Context, limits chrome.Settling) (chrome.Outcome, error) {
	t := a.tab
	out, err := t.Settle(ctx, limits)
	if err == nil {
		a.writes.settled = time.Now()
	}
	closed, dialog := errors.Is(err, chrome.ErrTabClosed), errors.Is(err, chrome.ErrDialog)
	if err != nil && !closed && !dialog {
		return out, err
	}
	a.pending, a.moved = false, a.moved || out.Moved
	if out.Changed || closed || dialog || len(out.Opened)+len(out.Downloads) > 0 {
		a.changed()
	}
	a.told.Wrote, a.told.Dropped = a.told.Wrote || out.Wrote, a.told.Dropped || out.Dropped
	if out.Navigated {
		a.effect = receipts.Navigated
		a.forgetBlocked()
	}
	if err := a.report(out, err == nil); err != nil {
		return out, err
	}
	limits.Grace, limits.Target = false, chrome.Node{}
	switch {
	case a.inOpenAll && !dialog:
		return out, err
	case dialog:
		return out, errInterrupted
	case closed:
		if a.leaveClosedTab(ctx); a.tab != nil && a.tab.Tab == t.Opener {
			// The opener is usually told something by the popup that closes.
			a.tab.Listen()
			_, _ = a.tab.Settle(ctx, limits)
		}
		return out, errInterrupted
	}
	return out, a.follow(ctx, out.Opened, limits)
}

// follow moves the call to the last of some tabs that is still open, and waits for that.
func (a *attempt) follow(ctx context.Context, pages []*chrome.Tab, limits chrome.Settling) error {
	for _, page := range slices.Backward(pages) {
		if opened := a.known(page); opened != nil {
			err := a.use(ctx, opened)
			if err == nil {
				_, err = a.settle(ctx, limits)
			}
			return cmp.Or(err, errInterrupted)
		}
	}
	return nil
}

func (a *attempt) changed() {
	if a.effect == receipts.None {
		a.effect = receipts.Changed
	}
}

// forgetBlocked lets a new page report the destinations that an earlier one did.
func (a *attempt) forgetBlocked() {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.blocked.told)
	for _, destination := range a.blocked.fresh {
		a.blocked.told[destination] = true
	}
}

// expect waits for the text that the step promised.
func (a *attempt) expect(ctx context.Context) error {
	want := a.step.Expect
	if strings.TrimSpace(want) == "" {
		return nil
	}
	if a.tab == nil {
		return fail(code.ExpectationFailed, "no tab is left to show %s", a.quote(want))
	}
	met, err := a.until(ctx, func(ctx context.Context) (bool, error) { return a.tab.HasText(ctx, chrome.Node{}, want, false) })
	if dialog := a.tab.State().Dialog; dialog != nil {
		met, err = says(dialog, want), nil
	}
	if err == nil && !met {
		return fail(code.ExpectationFailed, "the step was done, but the page does not show %s; read what it shows before repeating anything", a.quote(want))
	}
	return err
}

// recheckEvery bounds the wait between two looks, for changes that raise no event.
const recheckEvery = 250 * time.Millisecond

// lateResult is how long a page that has settled may yet take to show a new value.
const lateResult = 2 * time.Second

// until looks again after each change of the page, until look is content or the step's time is up.
func (a *attempt) until(ctx context.Context, look func(context.Context) (bool, error)) (bool, error) {
	return a.lookFor(ctx, a.step.timeout(defaultTimeout), look)
}

// briefly is until for a value that should be there already.
func (a *attempt) briefly(ctx context.Context, look func(context.Context) (bool, error)) (bool, error) {
	return a.lookFor(ctx, a.step.timeout(lateResult), look)
}

// wasLastLook is true of one that began after the deadline or, where looks are slow, ended after it.
func wasLastLook(began, deadline time.Time) bool {
	return began.After(deadline) || (time.Now().After(deadline) && time.Since(began) > recheckEvery)
}

func (a *attempt) lookFor(ctx context.Context, limit time.Duration, look func(context.Context) (bool, error)) (bool, error) {
	deadline := time.Now().Add(limit)
	for looked := time.Now(); ; {
		// The time that a person takes over a write does not count.
		if asked, err := a.writes.claim.AwaitAnswers(ctx, looked); err != nil {
			return false, err
		} else if looked = time.Now(); asked {
			deadline = looked.Add(limit)
		}
		if err := a.tab.AwaitDocument(ctx, time.Until(deadline)); err != nil {
			return false, err
		}
		if asked, _ := a.writes.claim.AwaitAnswers(ctx, looked); asked {
			continue
		}
		if a.tab.State().Navigating && time.Now().After(deadline) {
			return false, chrome.ErrSlowNavigation
		}
		began := time.Now()
		lookCtx, cancel := a.ask(ctx)
		done, err := look(lookCtx)
		cancel()
		if done || (err != nil && !errors.Is(err, chrome.ErrDocumentGone)) {
			return done, err
		}
		if a.writes.anyStopped() || wasLastLook(began, deadline) {
			return false, nil
		}
		a.tab.AwaitChange(ctx, min(recheckEvery, time.Until(deadline)))
		if ctx.Err() == context.DeadlineExceeded {
			return false, fail(code.Timeout, "the call ran out of time while this step waited; its receipt tells whether to send it again")
		}
	}
}
