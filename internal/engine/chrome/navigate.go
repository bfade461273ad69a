package chrome

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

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
		case result.ErrorText == cdp.NetAborted:
			t.act.Aborted = true
		case t.doc.number == before && result.LoaderID != "":
			t.nav.expectedUntil = time.Now().Add(SettleCap)
		}
	})
	return nil
}

// ErrNoHistory means that there is no page to go back or forward to.
var ErrNoHistory = errors.New("no such page in the tab's history")

// HistoryEntry returns the entry that lies delta pages from the current one.
func (t *Tab) HistoryEntry(ctx context.Context, delta int) (int64, error) {
	h, err := cdp.Call(ctx, t.session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return 0, err
	}
	i := int(h.CurrentIndex) + delta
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

type frameEvent struct {
	FrameID     cdp.FrameID `json:"frameId"`
	URL         string      `json:"url"`
	Type        string      `json:"type"`
	Reason      string      `json:"reason"`
	Disposition string      `json:"disposition"`
	Frame       struct {
		ID             cdp.FrameID `json:"id"`
		LoaderID       string      `json:"loaderId"`
		URL            string      `json:"url"`
		URLFragment    string      `json:"urlFragment"`
		UnreachableURL string      `json:"unreachableUrl"`
	} `json:"frame"`
}

func (t *Tab) isMain(frame cdp.FrameID) bool { return frame == cdp.FrameID(t.id) }

func (t *Tab) navigationRequested(e frameEvent) {
	switch {
	case ForOtherProgram(e.URL):
		t.happened(OtherScheme, e.URL)
	case !strings.HasPrefix(e.URL, "http"):
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		t.expectPopup(e.URL)
		t.orphanUntil = t.act.popupUntil
	case t.isMain(e.FrameID):
		t.nav.expectedUntil, t.act.reloads = time.Now().Add(requestWait), e.Reason == "reload"
	default:
		t.traffic.hold(requestWait / 10)
	}
}

func (t *Tab) navigated(e frameEvent) {
	frame := e.Frame
	t.browser.noteOrigin(frame.URL)
	if ForOtherProgram(frame.UnreachableURL) {
		t.otherSchemeStopped(frame.UnreachableURL, t.isMain(frame.ID))
	}
	if errors.Is(context.Cause(t.life), ErrTabClosed) {
		return
	}
	if !t.isMain(frame.ID) {
		t.act.Changed = t.act.Changed || t.worlds[frame.ID] != nil
		t.dropWorld(frame.ID)
		t.noteFrame(frame.ID, frame.URL)
		return
	}
	if t.log != nil {
		t.log.DocumentCame(frame.LoaderID)
	}
	if t.keepsSockets {
		t.keepsSockets = false
		t.renewSockets(t.life)
	}
	t.dropWorlds()
	t.doc = document{number: t.doc.number + 1, url: frame.URL + frame.URLFragment}
	if e.Type == "BackForwardCacheRestore" {
		// An attached Chrome may have that cache on, and such a page is not loaded again.
		t.doc.parsed, t.doc.loaded, t.nav.request = time.Now(), time.Now(), ""
	}
	if frame.UnreachableURL != "" {
		t.doc.url, t.doc.failure = frame.UnreachableURL, cmp.Or(t.nav.failure, "net::ERR_FAILED")
		t.act.Failure = &Failure{URL: t.doc.url, Error: t.doc.failure}
	}
	if t.nav.responseOf == frame.LoaderID {
		t.doc.response, t.doc.challenge = t.nav.response, t.nav.challenge
	}
	t.countDocument()
	// A newer navigation may be under way already.
	if t.nav.request == frame.LoaderID || t.nav.request == "" {
		t.nav = navigation{}
	}
	t.dialogs, t.act.Navigated, t.act.fresh = 0, true, true
	t.traffic.newDocument()
}

func (t *Tab) navigatedWithin(e frameEvent) {
	if !t.isMain(e.FrameID) {
		return
	}
	t.nav.expectedUntil = time.Time{}
	if e.URL == t.doc.url {
		return
	}
	before, _, _ := strings.Cut(t.doc.url, "#")
	if after, _, _ := strings.Cut(e.URL, "#"); after != before {
		t.doc.response = nil
	}
	t.doc.url, t.act.Navigated = e.URL, true
}

func (t *Tab) stoppedLoading(e frameEvent) {
	if t.isMain(e.FrameID) {
		t.reached(t.session, &t.doc.parsed)
		t.reached(t.session, &t.doc.loaded)
		t.nav.request = ""
	}
}

func (t *Tab) reached(s cdp.Session, stage *time.Time) {
	if s == t.session && stage.IsZero() {
		*stage = time.Now()
	}
}
