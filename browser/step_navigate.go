package browser

import (
	"cmp"
	"context"
	"errors"
	neturl "net/url"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func init() {
	handlers["navigate"] = handler{check: needsURL, run: (*attempt).navigate, plan: planURL}
	handlers["new_tab"] = handler{check: checkNewTab, run: (*attempt).newTab, plan: planURL}
	handlers["back"] = handler{run: (*attempt).back}
	handlers["forward"] = handler{run: (*attempt).forward}
	handlers["reload"] = handler{run: (*attempt).reload}
	handlers["close_tab"] = handler{run: (*attempt).closeTab}
}

func needsURL(s Step) error {
	if strings.TrimSpace(s.URL) == "" {
		return fail(code.InvalidParams, "url is missing")
	}
	return nil
}

func isPath(address string) bool {
	return strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//")
}

// absolute puts the origin of the tab's page before a path, as replies leave it out.
func (c *call) absolute(address string) string {
	if c.tab == nil || !isPath(address) {
		return address
	}
	state := c.tab.State()
	page, err := neturl.Parse(state.URL)
	if err != nil || page.Host == "" || state.Failure != "" {
		return address
	}
	return page.Scheme + "://" + page.Host + address
}

func (a *attempt) navigate(ctx context.Context) error {
	url, err := a.callerURL(ctx)
	if err != nil {
		return err
	}
	if a.tab == nil {
		err = a.openTab(ctx)
	} else {
		_, err = a.prepareToLeave(ctx)
	}
	if err != nil {
		return err
	}
	return a.loadCallerURL(ctx, url)
}

func (a *attempt) newTab(ctx context.Context) error {
	url, err := a.callerURL(ctx)
	if a.jar = cmp.Or(a.step.As, a.jar); err == nil {
		err = a.openTab(ctx)
	}
	if err != nil {
		return err
	}
	return a.loadCallerURL(ctx, url)
}

func (a *attempt) back(ctx context.Context) error    { return a.travel(ctx, -1) }
func (a *attempt) forward(ctx context.Context) error { return a.travel(ctx, 1) }

func (a *attempt) travel(ctx context.Context, delta int) error {
	if _, err := a.prepareToLeave(ctx); err != nil {
		return err
	}
	askCtx, cancel := a.ask(ctx)
	defer cancel()
	entry, err := a.tab.HistoryEntry(askCtx, delta)
	if errors.Is(err, chrome.ErrNoHistory) {
		return fail(code.NavigationFailed, "there is no page to go %s to in this tab", a.step.Kind)
	} else if err != nil {
		return err
	}
	return a.load(ctx, func(ctx context.Context) error { return a.tab.GoTo(ctx, entry) })
}

func (a *attempt) reload(ctx context.Context) error {
	address := a.tab.State().URL
	replaced, err := a.prepareToLeave(ctx)
	if err != nil {
		return err
	}
	if !replaced {
		return a.load(ctx, a.tab.Reload)
	}
	url, err := a.policy.CheckURL(address)
	if err != nil {
		return err
	}
	return a.load(ctx, func(ctx context.Context) error { return a.tab.Navigate(ctx, url) })
}

func (a *attempt) load(ctx context.Context, start func(context.Context) error) error {
	a.tab.Listen()
	out, err := a.dispatch(ctx, sending{limit: a.step.timeout(navigationTimeout), quick: true}, start)
	if err == nil && a.step.URL != "" && !out.NoContent && len(out.Downloads) == 0 {
		// Going to the fragment that the tab is at already raises no event.
		a.effect = receipts.Navigated
	}
	if errors.Is(err, chrome.ErrSlowNavigation) {
		// While the request is out, the old page would answer nothing.
		stopCtx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = a.tab.StopLoading(stopCtx)
		return fail(code.Timeout, "the server did not answer in %s, and the load was stopped", a.step.timeout(navigationTimeout))
	}
	return err
}

// prepareToLeave makes the tab fit to navigate. One that has crashed or hangs
// is replaced, since navigating it would hang too.
func (a *attempt) prepareToLeave(ctx context.Context) (replaced bool, err error) {
	t := a.tab
	askCtx, cancel := a.ask(ctx)
	defer cancel()
	if dialog := t.State().Dialog; dialog != nil {
		a.note("dialog", "the open %s was dismissed", dialog.Type)
		_ = t.Answer(askCtx, false, "")
	}
	if t.State().Navigating {
		_ = t.StopLoading(askCtx)
	}
	err = a.ready(ctx)
	if err == nil {
		// Leaving would cut off what the last step is still posting.
		if err := t.AwaitWrites(askCtx); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			a.note("unverified", "the page was left while a request that it had posted had no answer")
		}
		return false, context.Cause(ctx)
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	why := "did not answer"
	if errors.Is(err, chrome.ErrTabCrashed) {
		why = "had crashed"
	} else if errors.Is(err, chrome.ErrDialog) {
		why = "kept opening dialogs"
	}
	a.tab, a.noTab = nil, err
	switch {
	case errors.Is(err, chrome.ErrBrowserGone):
		return true, a.openTab(ctx)
	case t.State().Borrowed:
		a.note("restart", "%s %s; it is its owner's, so it was left open and a new tab is used", t.id, why)
		return true, a.openTab(ctx)
	}
	a.note("restart", "%s %s and was replaced; its history, refs and unsaved state are lost", t.id, why)
	// The new one comes first, since a kept profile loses its session cookies with its last tab.
	err = a.openTab(ctx)
	closeCtx, cancelClose := a.ask(ctx)
	defer cancelClose()
	if _ = t.Close(closeCtx); errors.Is(err, chrome.ErrTooManyTabs) {
		err = a.openTab(ctx)
	}
	return true, err
}

func (a *attempt) closeTab(ctx context.Context) error {
	ctx, cancel := a.ask(ctx)
	defer cancel()
	if err := context.Cause(ctx); err != nil {
		return err
	}
	a.commit(ctx)
	if err := a.tab.Close(ctx); err != nil {
		return err
	}
	a.pending = false
	a.changed()
	a.leaveClosedTab(ctx)
	return nil
}

func planURL(b *Browser, s Step, planned *receipts.PlannedStep) {
	if isPath(s.URL) {
		return
	}
	url, err := b.policy.CheckURL(s.URL)
	planned.Policy = b.verdict(err)
	planned.Policy.URL = b.safeURL(url)
}

func checkNewTab(s Step) error { return cmp.Or(checkJarName(s.As), needsURL(s)) }
