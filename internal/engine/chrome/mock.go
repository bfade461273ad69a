package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Mock answers requests in their server's place. None that it fits leaves the browser.
type Mock struct {
	// Pattern is a whole URL, with or without its query, in which * is any text.
	Pattern string
	// Status zero fails the request.
	Status int
	Delay  time.Duration
	// Body is given only to a fetch or XHR, and only if Trusts has taken the addresses of its page and its frame.
	Body   string
	Trusts func(address string) bool
	// Answered counts the requests that it has fitted, and Withheld those of them that did not get its Body.
	Answered, Withheld int

	fits *regexp.Regexp
}

const (
	// maxKnownFrames bounds the addresses of frames that a document remembers.
	maxKnownFrames = 1000
	// commitWait is how long a request waits for the news of its document, which it can overtake.
	commitWait = time.Second
)

// Mocks returns those in force, oldest first.
func (t *Tab) Mocks() []Mock {
	return locked(t.browser, func() []Mock { return slices.Clone(t.mocks) })
}

// AddMock puts one in force, before all others and in place of any with the same pattern.
func (t *Tab) AddMock(ctx context.Context, m Mock) error {
	m.fits = regexp.MustCompile(`^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(m.Pattern, "")), `\*`, `.*`) + `(\?.*)?$`)
	return t.replaceMock(ctx, m.Pattern, m)
}

// RemoveMock ends the one that has a pattern.
func (t *Tab) RemoveMock(ctx context.Context, pattern string) error {
	return t.replaceMock(ctx, pattern)
}

func (t *Tab) replaceMock(ctx context.Context, pattern string, with ...Mock) error {
	ctx, done := t.unblocked(ctx)
	defer done()
	var sent cdp.Pending
	t.browser.update(func() {
		t.mocks = append(slices.DeleteFunc(t.mocks, func(m Mock) bool { return m.Pattern == pattern }), with...)
		for _, s := range t.frameSessions() {
			sent.Add(t.interceptOn(ctx, s))
			sent.Add(t.bypassServiceWorkers(ctx, s))
		}
	})
	return sent.Wait()
}

// mockFor returns the newest that fits an address, or nil. It is valid while the lock is held.
func (t *Tab) mockFor(address string) *Mock {
	for i, m := range slices.Backward(t.mocks) {
		if m.fits.MatchString(address) {
			return &t.mocks[i]
		}
	}
	return nil
}

// noteFrame remembers the address of a frame's new document. The lock is held.
func (t *Tab) noteFrame(id cdp.FrameID, address string) {
	if t.doc.frames == nil || len(t.doc.frames) >= maxKnownFrames {
		t.doc.frames = map[cdp.FrameID]string{}
	}
	t.doc.frames[id] = address
}

// mocked answers a paused request if a mock fits it. The lock is held.
func (t *Tab) mocked(s cdp.Session, e pausedEvent) bool {
	found := t.mockFor(e.Request.URL)
	if found == nil {
		return false
	}
	if e.requestHeader("Access-Control-Request-Method") != "" {
		e.fulfil(s, http.StatusNoContent, "")
		return true
	}
	found.Answered++
	m, due := *found, time.Now().Add(found.Delay)
	t.browser.wg.Go(func() {
		_ = t.browser.awaitTime(t.life, func() time.Time {
			if e.isFetch() && t.nav.request != "" {
				return due.Add(commitWait)
			}
			return due
		})
		t.browser.update(func() { t.answerAs(m, s, e) })
	})
	return true
}

// answerAs is called with the lock held.
func (t *Tab) answerAs(m Mock, s cdp.Session, e pausedEvent) {
	if m.Status == 0 {
		e.fail(s, network.ErrorReasonConnectionFailed)
		return
	}
	if m.Body != "" && (!e.isFetch() || !m.Trusts(t.doc.url) || (!t.isMain(e.FrameID) && !m.Trusts(t.doc.frames[e.FrameID]))) {
		if m.Body = ""; t.mockFor(e.Request.URL) != nil {
			t.mockFor(e.Request.URL).Withheld++
		}
	}
	e.fulfil(s, m.Status, m.Body)
}

// fulfil answers as a server that lets any origin ask, and nothing be kept, run or followed.
func (e pausedEvent) fulfil(s cdp.Session, status int, body string) {
	mediaType := "text/plain; charset=utf-8"
	if json.Valid([]byte(body)) {
		mediaType = "application/json"
	}
	var headers []*fetch.HeaderEntry
	for name, value := range map[string]string{
		"Content-Type": mediaType, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store",
		"Access-Control-Allow-Origin": e.requestHeader("Origin"), "Access-Control-Allow-Credentials": "true", "Access-Control-Max-Age": "0",
		"Access-Control-Allow-Methods": e.requestHeader("Access-Control-Request-Method"), "Access-Control-Allow-Headers": e.requestHeader("Access-Control-Request-Headers"),
	} {
		if value != "" {
			headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	// Chrome refuses a status that it has no phrase for, unless it is given one.
	cdp.Post(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: int64(status), ResponsePhrase: cmp.Or(http.StatusText(status), "Mocked"), ResponseHeaders: headers, Body: []byte(body)})
}
