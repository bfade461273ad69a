package chrome

import (
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// A write is a request that may change something at a site. A tab's events tell of those that its action
// set off. Those of a worker, of a page that is going, or of a timer are seen only by pausing every request
// of the browser, which slows each, and is therefore done only under Config.WatchWrites or WriteRule.

type sentRequest struct {
	URL     string `json:"url"`
	Method  string `json:"method"`
	Headers struct {
		ContentType string `json:"content-type,case:ignore"`
		Origin      string `json:"origin,case:ignore"`
	} `json:"headers"`
}

func (e pausedEvent) sent() sentRequest {
	r := sentRequest{URL: e.Request.URL, Method: e.Request.Method}
	r.Headers.ContentType, r.Headers.Origin = e.requestHeader("Content-Type"), e.requestHeader("Origin")
	return r
}

// isWrite tells whether the request may change something. kind is its resource type, and pages are those that may have sent it.
func (r sentRequest) isWrite(kind string, pages ...string) bool {
	return !onlyReads(r.Method) && !r.isReport(kind, pages...)
}

// isReport tells whether a request is analytics or the like: a CSP report, or a POST to another site, unless it is a form's or holds JSON.
func (r sentRequest) isReport(kind string, pages ...string) bool {
	own := slices.ContainsFunc(pages, func(page string) bool { return sameSite(r.URL, page) })
	return kind == "CSPViolationReport" || (r.Method == http.MethodPost && kind != "Document" && !own && !strings.Contains(r.Headers.ContentType, "json"))
}

// countWrite notes a write of the action.
func (t *Tab) countWrite(e requestEvent) {
	if _, redirected := t.act.writes[e.RequestID]; redirected {
		t.act.writes[e.RequestID] = e.Request.Method == http.MethodGet
		return
	}
	f := t.traffic.open[e.RequestID]
	caused := (f != nil && f.writes) || (e.Type == "Document" && t.traffic.armed)
	if caused && e.Request.isWrite(e.Type, t.doc.url) {
		if t.act.writes == nil {
			t.act.writes = map[string]bool{}
		}
		t.act.writes[e.RequestID] = false
	}
}

// anyRequestPaused gets every request before it leaves, and a write again with its response. The lock is held.
func (b *Browser) anyRequestPaused(_ *Tab, s cdp.Session, e pausedEvent) {
	onward := fetch.ContinueRequestParams{RequestID: e.RequestID}
	if e.Status == 0 && e.Failure == "" {
		b.forward(nil, s, e, onward)
		return
	}
	b.writeAnswered(string(e.RequestID), e.Status)
	cdp.Post(s, fetch.ContinueRequest, onward)
}

// writeBegan notes a request if it is a write. The lock is held.
func (b *Browser) writeBegan(id, kind string, r sentRequest) bool {
	pages := []string{r.Headers.Origin}
	for _, t := range b.tabs {
		pages = append(pages, t.doc.url)
	}
	if !b.config.WatchWrites || !r.isWrite(kind, pages...) {
		return false
	}
	if b.writes == nil {
		b.writes = map[string]bool{}
	}
	b.writes[id] = true
	return true
}

// writeAnswered forgets a write that was turned down. A server's error leaves open what was done.
func (b *Browser) writeAnswered(id string, status int) {
	if status/100 == 4 {
		delete(b.writes, id)
	}
}

// TakeWrites tells whether a write has been sent since the last call, and has not been turned down with a 4xx status.
// It needs Config.WatchWrites. Of an attached Chrome it knows only what our tabs and their frames have sent.
func (b *Browser) TakeWrites() (wrote bool) {
	b.update(func() { wrote, b.writes = b.anySent(b.writes), nil })
	return wrote
}

// noteWrite keeps the first write that was refused, unless the page sends it again with success.
func (a *activity) noteWrite(id, address string, status int) {
	if status >= 400 && a.Refusal == nil {
		method, url, _ := strings.Cut(address, " ")
		a.Refusal = &Refusal{method, url, status, a.errorReplies[id]}
	} else if status < 400 && a.Refusal != nil && a.Refusal.Method+" "+a.Refusal.URL == address {
		a.Refusal = nil
	}
}
