package tablog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
)

// maxKeptHeaders bounds the bytes of one request's headers, and of its response's.
const maxKeptHeaders = 2048

// Request is one request of a tab's. Each hop of a redirect is one.
type Request struct {
	Entry
	Method, URL string
	// Type is Chrome's: Document, Script, Fetch and so on.
	Type string
	// Status is zero until there is a response.
	Status                          int
	StatusText, MediaType, Protocol string
	RedirectURL                     string
	// Failure is Chrome's name for the network error, if any.
	Failure       string
	Ended, Cached bool
	// Bytes crossed the network, headers included, and BodyBytes is the size of the decoded body.
	Bytes, BodyBytes int64
	// Waited is the time to the response, and Took that to its last event.
	Waited, Took                    time.Duration
	RequestHeaders, ResponseHeaders []Header
	HasPayload                      bool
	Payload, Reply                  Body
	// ID is what Session knows it by.
	ID      string
	Session cdp.Session

	loader string
	// began is on Chrome's own clock, in seconds.
	began float64
}

// Header has its name in lower case.
type Header struct{ Name, Value string }

func keptHeaders(all map[string]string) []Header {
	kept, room := make([]Header, 0, min(len(all), 40)), maxKeptHeaders
	for _, name := range slices.Sorted(maps.Keys(all)) {
		header := Header{strings.ToLower(name), clip(all[name], 512)}
		if size := len(name) + len(header.Value); size <= room && len(kept) < cap(kept) {
			kept, room = append(kept, header), room-size
		}
	}
	return kept
}

type response struct {
	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	MediaType  string            `json:"mimeType"`
	Protocol   string            `json:"protocol"`
	Headers    map[string]string `json:"headers"`
	Bytes      float64           `json:"encodedDataLength"`
	Cached     bool              `json:"fromDiskCache"`
	Timing     *struct {
		Began   float64 `json:"requestTime"`
		Headers float64 `json:"receiveHeadersEnd"`
	} `json:"timing"`
}

type networkEvent struct {
	RequestID string  `json:"requestId"`
	LoaderID  string  `json:"loaderId"`
	Timestamp float64 `json:"timestamp"`
	Type      string  `json:"type"`
	URL       string  `json:"url"`
	Request   struct {
		URL        string            `json:"url"`
		Method     string            `json:"method"`
		Headers    map[string]string `json:"headers"`
		HasPayload bool              `json:"hasPostData"`
		Parts      []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Response      *response `json:"response"`
	Redirect      *response `json:"redirectResponse"`
	Decoded       int64     `json:"dataLength"`
	Bytes         float64   `json:"encodedDataLength"`
	ErrorText     string    `json:"errorText"`
	ErrorMessage  string    `json:"errorMessage"`
	BlockedReason string    `json:"blockedReason"`
	CORS          struct {
		Error string `json:"corsError"`
	} `json:"corsErrorStatus"`
}

func (r *Request) since(timestamp float64) time.Duration {
	if timestamp == 0 || r.began == 0 {
		return time.Since(r.At)
	}
	return max(0, time.Duration((timestamp-r.began)*float64(time.Second)))
}

func (d *Recorder) requestBegan(e networkEvent) {
	if r := d.open[e.RequestID]; r != nil && e.Redirect != nil {
		r.RedirectURL = clip(e.Request.URL, maxKeptText)
		d.responseCame(networkEvent{RequestID: e.RequestID, Timestamp: e.Timestamp, Response: e.Redirect})
		d.end(r)
	}
	if d.open[e.RequestID] != nil || !strings.HasPrefix(e.Request.URL, "http") && e.Type != "WebSocket" {
		return
	}
	r := &Request{Method: clip(e.Request.Method, 32), URL: clip(e.Request.URL, maxKeptText), Type: cmp.Or(e.Type, "Other"),
		RequestHeaders: keptHeaders(e.Request.Headers), ID: e.RequestID, Session: d.session, loader: e.LoaderID, began: e.Timestamp}
	r.HasPayload, r.Payload = e.Request.HasPayload, payloadOf(e, r.RequestHeaders)
	r.At, d.lastRequest, d.open[r.ID] = time.Now(), time.Now(), r
	d.renew(&r.Entry)
	if dropped := push(&d.requests, r, MaxRequests); dropped != nil {
		if d.open[dropped.ID] == dropped {
			delete(d.open, dropped.ID)
		}
		if !dropped.Seen {
			d.droppedRequests++
		}
	}
}

func (d *Recorder) servedFromCache(e networkEvent) {
	if r := d.open[e.RequestID]; r != nil {
		r.Cached = true
	}
}

func (d *Recorder) responseCame(e networkEvent) {
	r, got := d.open[e.RequestID], e.Response
	if r == nil || got == nil {
		return
	}
	r.Status, r.StatusText, r.MediaType, r.Protocol = got.Status, clip(got.StatusText, 100), clip(got.MediaType, 100), got.Protocol
	r.ResponseHeaders, r.Bytes, r.Cached = keptHeaders(got.Headers), int64(got.Bytes), r.Cached || got.Cached
	if r.Waited = r.since(e.Timestamp); got.Timing != nil && !r.Cached {
		// The event itself waits for a busy page.
		r.Waited = r.since(got.Timing.Began + got.Timing.Headers/1000)
	}
	r.Took = r.Waited
	d.renew(&r.Entry)
}

func (d *Recorder) dataCame(e networkEvent) {
	if r := d.open[e.RequestID]; r != nil {
		r.BodyBytes, r.Bytes, r.Took = r.BodyBytes+e.Decoded, r.Bytes+int64(e.Bytes), r.since(e.Timestamp)
	}
}

func (d *Recorder) requestEnded(e networkEvent) {
	r := d.open[e.RequestID]
	if r == nil {
		return
	}
	if r.Took = max(r.Waited, r.since(e.Timestamp)); e.Bytes > 0 {
		r.Bytes = int64(e.Bytes)
	}
	switch {
	case e.CORS.Error != "":
		r.Failure = "CORS: " + e.CORS.Error
	case e.BlockedReason != "" && e.ErrorText == "":
		r.Failure = "blocked: " + e.BlockedReason
	case e.ErrorText == cdp.NetAborted && r.Status != 0:
		// That is how a response with no body ends, and one that the page has no use for.
	default:
		r.Failure = e.ErrorText
	}
	d.end(r)
}

// end closes a request, which becomes unseen again if it failed or got no response.
func (d *Recorder) end(r *Request) {
	r.Ended, d.lastRequest = true, time.Now()
	delete(d.open, r.ID)
	if r.Failure != "" || r.Status == 0 {
		d.renew(&r.Entry)
	}
}

func (d *Recorder) socketBegan(e networkEvent) {
	if strings.Contains(e.URL, "//"+launch.Nowhere) {
		return
	}
	e.Type, e.Request.Method, e.Request.URL = "WebSocket", "GET", e.URL
	d.requestBegan(e)
}

// SocketRefused adds a WebSocket that the policy has refused, of which Chrome reports nothing.
func (d *Recorder) SocketRefused(origin string) {
	e := networkEvent{RequestID: "refused", URL: origin, ErrorMessage: "net::ERR_BLOCKED_BY_CLIENT"}
	d.socketBegan(e)
	d.socketAnswered(e)
}

// socketAnswered ends a WebSocket's entry with its handshake. Its messages are not kept.
func (d *Recorder) socketAnswered(e networkEvent) {
	if r := d.open[e.RequestID]; r != nil {
		if d.responseCame(e); e.Response == nil {
			r.Failure, r.Took = clip(cmp.Or(e.ErrorMessage, cdp.NetAborted), 200), time.Since(r.At)
		}
		d.end(r)
	}
}

// DocumentCame marks the entries of the documents before it, and ends their requests, of which Chrome says no more.
func (d *Recorder) DocumentCame(loader string) {
	for _, m := range slices.Concat(d.problems, d.others) {
		m.Earlier = true
	}
	for _, r := range d.requests {
		r.Earlier = r.loader != loader
	}
	for _, r := range d.open {
		if r.loader != loader && r.Type != "Document" {
			if r.Status == 0 {
				r.Failure, r.Took = cdp.NetAborted, time.Since(r.At)
			}
			d.end(r)
		}
	}
}

// WorkerCame ends the request for a worker's script, whose response only the worker is told of.
func (d *Recorder) WorkerCame(id string) {
	if r := d.open[id]; r != nil && r.Type != "Document" {
		r.Took = time.Since(r.At)
		d.end(r)
	}
}

// IdleSince returns when a request last began or ended. idle is false while one is under way.
func (d *Recorder) IdleSince() (since time.Time, idle bool) {
	for _, r := range d.open {
		// Chrome reports no end for a stream, or for a body that the page never reads.
		if r.Status == 0 && r.Type != "WebSocket" || r.Status != 0 && !slices.Contains([]string{"Fetch", "XHR", "EventSource", "Media", "Ping"}, r.Type) {
			return since, false
		}
	}
	return d.lastRequest, true
}
