package browser

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/tablog"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	// An audited page is done once no request has been under way for idleWindow, or after idleLimit.
	idleWindow, idleLimit = time.Second, 15 * time.Second
	// rankedRequests is the length of an audit's lists.
	rankedRequests = 5
)

// AuditRequest says which page to measure.
type AuditRequest struct {
	URL string
	// Trace, if set, receives a redacted Chrome trace of the load, as JSON.
	Trace io.Writer
}

// Audit is how a page loaded, once, on this machine and with no throttling.
type Audit struct {
	Schema string `json:"schema"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Status int    `json:"status"`
	Vitals Vitals `json:"vitals"`
	// Requests counts them all, Failed those with an error or a status from 400, and Bytes what they carried.
	Requests int              `json:"requests"`
	Failed   int              `json:"failed"`
	Bytes    int64            `json:"bytes"`
	Slowest  []NetworkRequest `json:"slowest"`
	Heaviest []NetworkRequest `json:"heaviest"`
	// Errors counts the console's errors, uncaught ones included.
	Errors    int      `json:"errors"`
	Notices   []Notice `json:"notices"`
	Untrusted bool     `json:"untrusted"`
}

// Vitals are the main document's. Times are milliseconds from the start of the navigation, and nil for what has not happened.
type Vitals struct {
	// TTFB is the first byte, FCP the first contentful paint, and LCP the largest.
	TTFB             *float64 `json:"ttfb_ms"`
	FCP              *float64 `json:"fcp_ms"`
	LCP              *float64 `json:"lcp_ms"`
	DOMContentLoaded *float64 `json:"dom_content_loaded_ms"`
	Load             *float64 `json:"load_ms"`
	// CLS is the Cumulative Layout Shift, and TBT the Total Blocking Time.
	CLS float64 `json:"cls"`
	TBT float64 `json:"tbt_ms"`
	// LCPElement is the element that was painted largest, as in img#hero.
	LCPElement string `json:"lcp_element"`
}

// Audit loads a page in a new tab, which stays open, and measures that. It needs Options.Diagnostics.
func (b *Browser) Audit(ctx context.Context, request AuditRequest) (audit *Audit, _ error) {
	switch _, err := b.policy.CheckURL(request.URL); {
	case !b.options.Diagnostics:
		return nil, errNoDiagnostics
	case request.Trace != nil && b.attached != nil:
		return nil, fail(code.NotPermitted, "a trace would record the owner's tabs too, so it cannot go with %s", b.options.Attach.flag())
	case err != nil:
		return nil, b.explain(err)
	}
	if err := b.Exclusively(ctx, func(ctx context.Context) (err error) {
		audit, err = b.audit(ctx, request)
		return err
	}); err != nil {
		return nil, b.explain(err)
	}
	return audit, nil
}

func (b *Browser) audit(ctx context.Context, request AuditRequest) (_ *Audit, err error) {
	ctx, c, leave, err := b.enter(ctx, "", "")
	defer leave()
	if err == nil {
		err = c.openTab(ctx)
	}
	if err != nil {
		return nil, err
	}
	var events [][]byte
	endTrace := func() error { return nil }
	if request.Trace != nil {
		if endTrace, err = c.startTrace(ctx, &events); err != nil {
			return nil, err
		}
	}
	// Not through a step: reading the page while it loads would count as its own blocking time.
	idle, err := c.loadUnread(ctx, request.URL)
	if err = cmp.Or(err, endTrace()); err != nil {
		return nil, err
	}
	logged := c.tab.Log()
	vitals, err := c.tab.Vitals(ctx)
	if err != nil {
		return nil, err
	}
	hide, err := c.newCensor(ctx, logged)
	if err != nil {
		return nil, err
	}
	audit, state := hide.summary(logged, Vitals(vitals)), c.tab.State()
	title, _ := c.tab.Title(ctx)
	if audit.URL, audit.Title = hide.url(state.URL), b.safeTitle(title); state.Response != nil {
		audit.Status = state.Response.Status
	}
	if !idle {
		c.note("loading", "the page was still loading when it was measured")
	}
	if logged.DroppedRequests > 0 {
		c.note("limit", "only the last %d requests are ranked and summed", tablog.MaxRequests)
	}
	c.noteDocument(state, "")
	if audit.Notices = c.takeNotices(); request.Trace != nil {
		if err := hide.writeTrace(request.Trace, events); err != nil {
			return nil, fail(code.Internal, "the trace could not be written: %v", err)
		}
	}
	return audit, nil
}

func (c *call) loadUnread(ctx context.Context, address string) (idle bool, err error) {
	url, err := c.policy.CheckURL(address)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithTimeout(ctx, navigationTimeout+idleLimit/2)
	defer cancel()
	t := c.tab
	before := t.State().Document
	if err = t.Navigate(ctx, url); t.State().Navigating && ctx.Err() != nil {
		return false, chrome.ErrSlowNavigation
	}
	deadline, _ := ctx.Deadline()
	for ends := time.Now().Add(min(idleLimit, time.Until(deadline)-time.Second)); err == nil || t.State().Dialog != nil; {
		if t.State().Dialog != nil {
			c.note("dialog", "a dialog was dismissed")
			if err = t.Answer(ctx, false, ""); err != nil {
				break
			}
		}
		if idle, err = t.AwaitIdle(ctx, idleWindow, time.Until(ends)); err == nil {
			break
		}
	}
	switch state := t.State(); {
	case err != nil:
		return false, err
	case state.Failure != "":
		return false, c.loadFailure(state.URL, state.Failure, state.Response)
	case state.Document == before || state.URL == "about:blank":
		return false, fail(code.NavigationFailed, "that URL gives no page to measure, but a download or no content")
	}
	return idle, nil
}

func (z *censor) summary(logged tablog.Log, vitals Vitals) *Audit {
	for _, ms := range []*float64{vitals.TTFB, vitals.FCP, vitals.LCP, vitals.DOMContentLoaded, vitals.Load, &vitals.TBT} {
		if ms != nil {
			*ms = math.Round(*ms)
		}
	}
	vitals.CLS, vitals.LCPElement = math.Round(vitals.CLS*1e4)/1e4, snapshot.Shorten(z.safe(vitals.LCPElement), 100)
	audit := &Audit{Schema: "leanbrowser-audit/1", Vitals: vitals, Requests: len(logged.Requests) + logged.DroppedRequests, Untrusted: true}
	requests := []NetworkRequest{}
	for _, kept := range logged.Requests {
		r := z.request(kept)
		if r.URL = snapshot.Shorten(r.URL, urlChars); r.Pending {
			r.DurationMS = time.Since(kept.At).Milliseconds()
		}
		if requests, audit.Bytes = append(requests, r), audit.Bytes+r.Bytes; r.failed() {
			audit.Failed++
		}
	}
	top := func(measure func(NetworkRequest) int64) []NetworkRequest {
		ranked := slices.Clone(requests)
		slices.SortStableFunc(ranked, func(a, b NetworkRequest) int { return cmp.Compare(measure(b), measure(a)) })
		return ranked[:min(len(ranked), rankedRequests)]
	}
	audit.Slowest, audit.Heaviest = top(func(r NetworkRequest) int64 { return r.DurationMS }), top(func(r NetworkRequest) int64 { return r.Bytes })
	for _, m := range logged.Messages {
		if m.Level == "error" {
			audit.Errors += m.Count
		}
	}
	return audit
}
