package chrome

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
)

const (
	// Under Config.Diagnostics a page holds on to this much of its responses, in all and of one.
	heldBytes, heldBytesEach = 16 << 20, 2 << 20
	// maxErrorReplies is how many are read during one action, and errorReplyWait how long each may hold up its page.
	maxErrorReplies = 20
	errorReplyWait  = 3 * time.Second
	// maxReplies is how many of a tab's latest WithReplies asks for.
	maxReplies = 200
)

func (b *Browser) networkParams() network.EnableParams {
	if !b.config.Diagnostics {
		return networkWithoutBodies()
	}
	return network.EnableParams{MaxTotalBufferSize: new(int64(heldBytes)), MaxResourceBufferSize: new(int64(heldBytesEach)), MaxPostDataSize: new(int64(tablog.MaxBody))}
}

// readsErrors tells whether an action's fetches are paused at their response. The lock is held.
func (t *Tab) readsErrors() bool {
	return t.pausesDocuments && t.browser.config.ReadsErrors != nil && t.browser.config.ReadsErrors(t.doc.url)
}

// readsErrorReply keeps the body of a fetch that got an error status, and then lets it go on. Many a page
// never reads such a body, and Chrome then may not either. The lock is held.
func (t *Tab) readsErrorReply(s cdp.Session, e pausedEvent) bool {
	if e.Status < 400 || !e.isFetch() || !t.readsErrors() || len(t.act.errorReplies) >= maxErrorReplies || strings.Contains(e.header("content-type"), "event-stream") {
		return false
	}
	t.browser.wg.Go(func() {
		ctx, cancel := context.WithTimeout(t.life, errorReplyWait)
		defer cancel()
		if got, err := cdp.Call(ctx, s, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.RequestID}); err == nil {
			t.browser.update(func() {
				if t.act.errorReplies == nil {
					t.act.errorReplies = map[string]tablog.Body{}
				}
				t.act.errorReplies[e.NetworkID] = tablog.NewBody(e.header("content-type"), string(got.Body))
			})
		}
		cdp.Post(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
	})
	return true
}

// WithReplies fills in the replies that the page still holds of the latest requests that carry data.
func (t *Tab) WithReplies(ctx context.Context, requests []tablog.Request) {
	ctx, done := t.unblocked(ctx)
	defer done()
	var asked cdp.Pending
	for i, r := range slices.Backward(requests) {
		if !r.CarriesData() || r.Reply.Kept || r.Status == 0 || r.RedirectURL != "" || len(asked) == maxReplies {
			continue
		}
		wait := cdp.Begin(ctx, r.Session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: network.RequestID(r.ID)})
		asked = append(asked, func() error {
			got, err := wait()
			if err == nil {
				requests[i].Reply = tablog.NewBody(r.MediaType, string(got.Body))
			}
			return err
		})
	}
	_ = asked.Wait() // a reply that has gone is left as not kept
}
