package chrome

import (
	"context"
	"errors"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const errAborted = "net::ERR_ABORTED"

// navigation is a main-frame navigation that has not committed.
type navigation struct {
	// expectedUntil is how long to wait for a request that the page has announced.
	expectedUntil time.Time
	request, url  string
	failure       string
	response      *Response
	responseOf    string
	challenge     *Challenge
}

// Failure is a navigation that ended in Chrome's error page.
type Failure struct {
	URL string
	// Error is Chrome's name for it, such as net::ERR_CERT_AUTHORITY_INVALID.
	Error string
}

// Navigate starts loading url. Settle waits for the rest.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	before := t.State().Document
	result, err := cdp.Call(ctx, t.session, page.Navigate, page.NavigateParams{URL: url})
	if err != nil {
		return err
	}
	t.browser.update(func() {
		switch {
		case result.IsDownload && len(t.act.Downloads) == 0:
			t.act.downloadUntil = time.Now().Add(requestWait)
		case result.ErrorText == errAborted:
			t.act.Aborted = true
		case t.doc.number == before && result.LoaderID != "":
			t.nav.expectedUntil = time.Now().Add(SettleCap)
		}
	})
	return nil
}

type history struct {
	CurrentIndex int `json:"currentIndex"`
	Entries      []struct {
		ID    int64  `json:"id"`
		URL   string `json:"url"`
		Title string `json:"title"`
	} `json:"entries"`
}

func (t *Tab) history(ctx context.Context) (history, error) {
	return cdp.Call(ctx, t.session, cdp.Lean[history](page.GetNavigationHistory), cdp.Empty{})
}

// ErrNoHistory means that there is no page to go back or forward to.
var ErrNoHistory = errors.New("no such page in the tab's history")

// HistoryEntry returns the entry that lies delta pages from the current one.
func (t *Tab) HistoryEntry(ctx context.Context, delta int) (int64, error) {
	h, err := t.history(ctx)
	if err != nil {
		return 0, err
	}
	i := h.CurrentIndex + delta
	if i < 0 || i >= len(h.Entries) || (i == 0 && h.Entries[0].URL == "about:blank") {
		return 0, ErrNoHistory
	}
	return h.Entries[i].ID, nil
}

// GoTo starts going to an entry of the history.
func (t *Tab) GoTo(ctx context.Context, entry int64) error {
	ctx, done := t.expectNavigation(ctx)
	defer done()
	return cdp.Do(ctx, t.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry})
}

// Reload starts loading the page again.
func (t *Tab) Reload(ctx context.Context) error {
	ctx, done := t.expectNavigation(ctx)
	defer done()
	t.browser.update(func() { t.act.reloads = true })
	return cdp.Do(ctx, t.session, page.Reload, page.ReloadParams{})
}

func (t *Tab) expectNavigation(ctx context.Context) (context.Context, func()) {
	t.browser.update(func() { t.nav.expectedUntil = time.Now().Add(SettleCap) })
	return t.unblocked(ctx)
}

// StopLoading gives up a navigation that has not committed.
func (t *Tab) StopLoading(ctx context.Context) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	err := cdp.Do(ctx, t.session, page.StopLoading, cdp.Empty{})
	t.browser.update(func() { t.nav = navigation{} })
	return err
}

// AwaitWrites waits for the answers to what earlier actions have posted, which leaving the page would cut off.
func (t *Tab) AwaitWrites(ctx context.Context) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	return t.browser.await(ctx, func() bool { return !t.traffic.unanswered(true) })
}
