package chrome

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// Interception slows every request of a page, even one that it does not pause. So a Chrome
// that we launched has it only where it is needed: from the first input to a document
// until the next one is answered, once an HTTP login has been given, and while a mock is in force.

// interceptOn has a session pause what the tab needs paused now. The lock is held.
func (t *Tab) interceptOn(ctx context.Context, s cdp.Session) cdp.Pending {
	attached := t.browser.attachment != nil
	var patterns []*fetch.RequestPattern
	if attached || t.act.Loop != "" || len(t.mocks) > 0 {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*"})
	}
	if attached || t.pausesDocuments {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*", ResourceType: network.ResourceTypeDocument, RequestStage: fetch.RequestStageResponse})
	}
	if t.pausesDocuments {
		// An address with a login in it.
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*://*:*@*", RequestStage: fetch.RequestStageResponse})
	}
	if t.readsErrors() {
		for _, kind := range []network.ResourceType{network.ResourceTypeXHR, network.ResourceTypeFetch} {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*", ResourceType: kind, RequestStage: fetch.RequestStageResponse})
		}
	}
	for key := range t.browser.logins {
		if key.context == t.context {
			_ = t.bypassServiceWorkers(t.life, s) // the answer to the next command stands for this one's
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: strings.Replace(key.origin, "://", "://*", 1) + "/*"})
		}
	}
	if len(patterns) == 0 {
		return cdp.Send(ctx, s, fetch.Disable, cdp.Empty{})
	}
	return cdp.Send(ctx, s, fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: &attached})
}

// bypassServiceWorkers keeps the tab's requests from them while they must be checked, mocked, failed or given a login:
// what a service worker fetches for a page passes none of that. The lock is held.
func (t *Tab) bypassServiceWorkers(ctx context.Context, s cdp.Session) cdp.Pending {
	bypass := t.browser.attachment != nil || len(t.mocks) > 0 || t.emulation.Offline
	for key := range t.browser.logins {
		bypass = bypass || key.context == t.context
	}
	return cdp.Send(ctx, s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: bypass})
}

// renewInterception is interceptOn for each of the tab's frames. Later commands find it in force. The lock is held.
func (t *Tab) renewInterception() {
	if t.scratch || t.untouched {
		return
	}
	for _, s := range t.frameSessions() {
		t.browser.inBackground(t.life, func(ctx context.Context) cdp.Pending { return t.interceptOn(ctx, s) })
	}
}

// pauseDocuments turns on or off the look at each document's response. The lock is held.
func (t *Tab) pauseDocuments(on bool) {
	if t.pausesDocuments != on && t.browser.attachment == nil {
		t.pausesDocuments = on
		t.renewInterception()
	}
}

type pausedEvent struct {
	RequestID fetch.RequestID `json:"requestId"`
	NetworkID string          `json:"networkId"`
	FrameID   cdp.FrameID     `json:"frameId"`
	Type      string          `json:"resourceType"`
	Request   struct {
		URL     string            `json:"url"`
		Method  string            `json:"method"`
		Headers map[string]string `json:"headers"`
		Body    jsontext.Value    `json:"postDataEntries"`
	} `json:"request"`
	// Redirected is the id of the request whose response has led to this one, if any.
	Redirected string               `json:"redirectedRequestId"`
	Status     int                  `json:"responseStatusCode"`
	Failure    string               `json:"responseErrorReason"`
	Headers    []*fetch.HeaderEntry `json:"responseHeaders"`
}

func (e pausedEvent) fail(s cdp.Session, why network.ErrorReason) {
	cdp.Post(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: why})
}

func (b *Browser) requestPaused(t *Tab, s cdp.Session, e pausedEvent) {
	switch {
	case t == nil:
	case t.scratch:
		answerEmpty(s, string(e.RequestID))
	case e.Status != 0 || e.Failure != "":
		t.responsePaused(s, e)
	case t.act.Loop != "" && e.Type == "Document" && t.isMain(e.FrameID):
		e.fail(s, network.ErrorReasonAborted)
	case t.mocked(s, e):
	case b.attachment != nil:
		t.checkRequest(s, e, t.withLogin(e))
	default:
		cdp.Post(s, fetch.ContinueRequest, t.withLogin(e))
	}
}

func (t *Tab) responsePaused(s cdp.Session, e pausedEvent) {
	attached, document := t.browser.attachment != nil, e.Type == "Document"
	switch address := e.redirectToOtherProgram(); {
	case document && address != "":
		e.fail(s, network.ErrorReasonAborted)
		t.otherSchemeStopped(address, t.isMain(e.FrameID))
	case t.adoptsLogin(s, e), t.retriesLogin(s, e), t.readsErrorReply(s, e):
	case attached && document && t.takeDownload(s, e):
	case attached && e.header(speculationHeader) != "":
		cdp.Post(s, fetch.ContinueResponse, fetch.ContinueResponseParams{RequestID: e.RequestID, ResponseCode: int64(e.Status),
			ResponseHeaders: slices.DeleteFunc(e.Headers, func(h *fetch.HeaderEntry) bool { return strings.EqualFold(h.Name, speculationHeader) })})
	default:
		cdp.Post(s, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID})
		if document && t.isMain(e.FrameID) && e.Status/100 != 3 {
			t.pauseDocuments(false)
			t.act.leaves = e.Status != http.StatusNoContent
		}
	}
}

func (e pausedEvent) isFetch() bool { return e.Type == "XHR" || e.Type == "Fetch" }

func (e pausedEvent) requestHeader(name string) string {
	return (&Response{Headers: e.Request.Headers}).Header(name)
}

func (e pausedEvent) header(name string) string {
	for _, header := range e.Headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}
