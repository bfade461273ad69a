package chrome

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Response describes how the main document was served.
type Response struct {
	URL       string            `json:"url"`
	Status    int               `json:"status"`
	MediaType string            `json:"mimeType"`
	Headers   map[string]string `json:"headers"`
}

// Header returns a header's values, one a line.
func (r *Response) Header(name string) string {
	for key, value := range r.Headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

type requestEvent struct {
	RequestID string      `json:"requestId"`
	FrameID   cdp.FrameID `json:"frameId"`
	LoaderID  string      `json:"loaderId"`
	Type      string      `json:"type"`
	ErrorText string      `json:"errorText"`
	Request   sentRequest `json:"request"`
	Response  *Response   `json:"response"`
}

func (t *Tab) requestBegan(e requestEvent) {
	defer t.countWrite(e)
	if t.browser.attachment != nil {
		t.browser.writeBegan(e.RequestID, e.Type, e.Request)
	}
	defer t.followFetch(e)
	if e.Type == "Document" {
		t.documentAsked(e)
	}
	if e.Type == "Document" && t.isMain(e.FrameID) {
		t.nav = navigation{request: e.RequestID, url: e.Request.URL}
		t.traffic.started++
		return
	}
	// A worker's script has no loader, and its end is told to the worker's session.
	if e.LoaderID != "" {
		t.traffic.began(e.RequestID, e.Type, e.Request.Method, e.Request.URL)
	}
}

func (t *Tab) responseCame(e requestEvent) {
	if e.Response == nil {
		return
	}
	if e.Type == "Document" && t.isMain(e.FrameID) {
		t.nav.response, t.nav.responseOf = e.Response, e.RequestID
	}
	t.challenged(e)
	if reply, read := t.act.errorReplies[e.RequestID]; read && t.log != nil {
		t.log.ReplyCame(e.RequestID, reply)
	}
	if f := t.traffic.open[e.RequestID]; f != nil && f.writes && !f.until.IsZero() && sameSite(e.Response.URL, t.doc.url) {
		t.act.noteWrite(e.RequestID, f.address, e.Response.Status)
	}
	// After a redirect the status is that of the next page. A server's error leaves open what was done.
	if e.Response.Status/100 == 4 && !t.act.writes[e.RequestID] {
		delete(t.act.writes, e.RequestID)
	}
	if t.browser.attachment != nil && !t.act.writes[e.RequestID] {
		t.browser.writeAnswered(e.RequestID, e.Response.Status)
	}
	t.traffic.noteFailure(e.RequestID, FailedFetch{Status: e.Response.Status})
	t.traffic.answered(e.RequestID, e.Response.MediaType)
}

func (t *Tab) requestEnded(e requestEvent) {
	if e.ErrorText != "" && e.ErrorText != cdp.NetAborted {
		t.traffic.noteFailure(e.RequestID, FailedFetch{Error: e.ErrorText})
		if f := t.traffic.open[e.RequestID]; f != nil && f.writes && f.unanswered && !f.until.IsZero() {
			_, url, _ := strings.Cut(f.address, " ")
			t.act.Dropped = t.act.Dropped || sameSite(url, t.doc.url)
		}
	}
	if e.ErrorText == errProxyLogin {
		t.happened(Prompt, "proxy")
	}
	t.traffic.ended(e.RequestID)
	if e.RequestID != t.nav.request || e.ErrorText == "" {
		return
	}
	if t.nav.failure = e.ErrorText; e.ErrorText != cdp.NetAborted {
		return // Chrome's error page is about to commit.
	}
	t.nav.request = ""
	if r := t.nav.response; r != nil && (r.Status == 204 || r.Status == 205) {
		t.act.NoContent = true
	} else if r != nil && len(t.act.Downloads) == 0 {
		t.act.downloadUntil = time.Now().Add(requestWait)
	}
}

// sameSite tells whether two addresses share a registrable domain, or a host that has none, such as an IP address.
func sameSite(one, other string) bool {
	site := func(address string) string {
		u, err := url.Parse(address)
		if err != nil {
			return address
		}
		domain, _ := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
		return cmp.Or(domain, u.Hostname())
	}
	return site(one) == site(other)
}
