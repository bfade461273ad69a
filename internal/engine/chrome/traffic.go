package chrome

import (
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

const (
	// loadRequestHold is how long an unanswered request of a loading page holds settling.
	loadRequestHold = 3 * time.Second
	// After its headers, a response holds settling only while data keeps coming, and not for long.
	dataGap, streamHold = 300 * time.Millisecond, 1500 * time.Millisecond
	// A WebSocket message holds settling until it is answered and the answers pause.
	socketHold, socketGap = 400 * time.Millisecond, 120 * time.Millisecond
	// pollMemory is how long an address that was asked for by no action counts as polled.
	pollMemory = 10 * time.Second
	// maxRounds is how often one action may ask one address anew before that counts as polling.
	maxRounds  = 4
	maxFlights = 2000
)

// Response describes how the main document was served.
type Response struct {
	URL       string            `json:"url"`
	Status    int               `json:"status"`
	MediaType string            `json:"mimeType"`
	Headers   map[string]string `json:"headers"`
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

// flight is a request that has not ended.
type flight struct {
	address string
	// until is when it stops holding settling; zero if no action started it.
	until time.Time
	// limit bounds until once a response that may be a stream has begun.
	limit      time.Time
	fetch      bool
	unanswered bool
	writes     bool
	// followed means that the page may need its answer, and that it began since the action did.
	followed bool
	// asked is when input made the page fetch it.
	asked time.Time
}

// traffic tells the requests that an action started from polls and streams.
type traffic struct {
	flights map[string]*flight
	// polled is when each address was last asked for outside an action.
	polled map[string]time.Time
	rounds map[string]int
	armed  bool
	// loading means that the action brought a new document.
	loading bool
	// started counts what the action has set off, so that a waiter can tell that there is more.
	started int
	held    time.Time
	// progressed is when a script last arrived.
	progressed time.Time
	socketEnds time.Time
	// lateData is when data last came for a request that input asked for, and that has outlasted settling.
	lateData, lateAsked time.Time
	// failed is the first of the followed requests that went wrong.
	failed *FailedFetch
}

func (n *traffic) reset() {
	*n = traffic{flights: map[string]*flight{}, polled: map[string]time.Time{}, rounds: map[string]int{}}
}

func (n *traffic) arm() {
	n.armed, n.loading, n.held, n.socketEnds = true, false, time.Time{}, time.Time{}
	clear(n.rounds)
	n.failed = nil
	for _, f := range n.flights {
		f.until, f.followed = time.Time{}, false
	}
	for address, at := range n.polled {
		if time.Since(at) > pollMemory {
			delete(n.polled, address)
		}
	}
}

func (n *traffic) newDocument() {
	armed, started := n.armed, n.started
	n.reset()
	n.armed, n.loading, n.started = armed, true, started+1
}

func (n *traffic) began(id, kind, method, url string) {
	if n.flights[id] != nil || len(n.flights) >= maxFlights || !strings.HasPrefix(url, "http") {
		return
	}
	f := &flight{fetch: kind == "XHR" || kind == "Fetch", unanswered: true}
	if !f.fetch && kind != "Document" && kind != "Script" && kind != "Stylesheet" {
		return
	}
	path, _, _ := strings.Cut(url, "?")
	f.address = method + " " + path
	parallel := false
	for _, other := range n.flights {
		parallel = parallel || (other.address == f.address && !other.until.IsZero())
	}
	n.flights[id] = f
	if !parallel {
		n.rounds[f.address]++
	}
	// The first call to a polled address still counts: the action may use that address too.
	allowed := maxRounds
	if time.Since(n.polled[f.address]) < pollMemory {
		allowed = 1
	}
	if !n.armed || n.rounds[f.address] > allowed || (parallel && allowed == 1) {
		if len(n.polled) < maxFlights {
			n.polled[f.address] = time.Now()
		}
		return
	}
	f.until, f.writes = time.Now().Add(SettleCap), method != "GET" && !n.loading
	if n.loading && f.fetch {
		f.until = time.Now().Add(loadRequestHold)
	} else if f.fetch {
		f.asked = time.Now()
	}
	n.started++
}

func (n *traffic) answered(id, mediaType string) {
	f := n.flights[id]
	if f == nil {
		return
	}
	n.heard(f, mediaType != "text/event-stream")
	if f.unanswered = false; f.fetch && !f.until.IsZero() {
		// Chrome reports no end for a body that the page never reads.
		f.until, f.limit = time.Now().Add(dataGap), time.Now().Add(streamHold)
		if mediaType == "text/event-stream" {
			f.limit = f.until
		}
	}
}

func (n *traffic) dataCame(id string) {
	f := n.flights[id]
	if n.heard(f, true); f != nil && !f.limit.IsZero() && !f.until.IsZero() {
		f.until = earlier(time.Now().Add(dataGap), f.limit)
	}
}

func (n *traffic) ended(id string) {
	f := n.flights[id]
	delete(n.flights, id)
	if f != nil && !f.fetch {
		n.progressed = time.Now()
	}
	if f != nil && f.until.IsZero() && !f.unanswered && n.armed && time.Since(n.polled[f.address]) < time.Hour {
		// What follows the end of a poll is the next poll.
		n.polled[f.address] = time.Now()
		n.rounds[f.address] = max(n.rounds[f.address], 1)
	}
}

func (n *traffic) socketSent() {
	if n.armed && n.socketEnds.IsZero() {
		n.socketEnds = time.Now().Add(streamHold)
		n.hold(socketHold)
	}
}

func (n *traffic) socketReceived() {
	if n.armed && time.Now().Before(n.socketEnds) {
		n.held = earlier(time.Now().Add(socketGap), n.socketEnds)
		n.started++
	}
}

func (n *traffic) hold(d time.Duration) {
	n.held = time.Now().Add(d)
	n.started++
}

// busyUntil is when the action's last request stops holding settling.
func (n *traffic) busyUntil() time.Time {
	until := n.held
	for _, f := range n.flights {
		until = later(until, f.until)
	}
	return until
}

// unanswered tells whether a request of the action, or with writes any write of an earlier one, still has no response.
func (n *traffic) unanswered(writes bool) bool {
	for _, f := range n.flights {
		if f.unanswered && ((writes && f.writes) || (!writes && !f.until.IsZero())) {
			return true
		}
	}
	return false
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (t *Tab) requestBegan(e requestEvent) {
	defer t.countWrite(e)
	if t.browser.guest != nil {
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
	if f := t.traffic.flights[e.RequestID]; f != nil && f.writes && !f.until.IsZero() && sameSite(e.Response.URL, t.doc.url) {
		t.act.noteWrite(f.address, e.Response.Status)
	}
	// After a redirect the status is that of the next page. A server's error leaves open what was done.
	if e.Response.Status/100 == 4 && !t.act.writes[e.RequestID] {
		delete(t.act.writes, e.RequestID)
	}
	if t.browser.guest != nil && !t.act.writes[e.RequestID] {
		t.browser.writeAnswered(e.RequestID, e.Response.Status)
	}
	t.traffic.concluded(e.RequestID, FailedFetch{Status: e.Response.Status})
	t.traffic.answered(e.RequestID, e.Response.MediaType)
}

// sameSite leaves out what a page reports to others, whose failures say nothing of the action.
func sameSite(one, other string) bool {
	site := func(address string) string {
		u, err := url.Parse(address)
		if err != nil {
			return address
		}
		if _, err := netip.ParseAddr(u.Hostname()); err == nil {
			return u.Hostname()
		}
		labels := strings.Split(u.Hostname(), ".")
		return strings.Join(labels[max(0, len(labels)-2):], ".")
	}
	return site(one) == site(other)
}

// noteWrite keeps the first write that was refused, unless the page sends it again with success.
func (a *activity) noteWrite(address string, status int) {
	if status >= 400 && a.Refusal == nil {
		method, url, _ := strings.Cut(address, " ")
		a.Refusal = &Refusal{method, url, status}
	} else if status < 400 && a.Refusal != nil && a.Refusal.Method+" "+a.Refusal.URL == address {
		a.Refusal = nil
	}
}

func (t *Tab) requestEnded(e requestEvent) {
	if e.ErrorText != "" && e.ErrorText != errAborted {
		t.traffic.concluded(e.RequestID, FailedFetch{Error: e.ErrorText})
	}
	if e.ErrorText == errProxyLogin {
		t.happened(Prompt, "proxy")
	}
	t.traffic.ended(e.RequestID)
	if e.RequestID != t.nav.request || e.ErrorText == "" {
		return
	}
	if t.nav.failure = e.ErrorText; e.ErrorText != errAborted {
		return // Chrome's error page is about to commit.
	}
	t.nav.request = ""
	if r := t.nav.response; r != nil && (r.Status == 204 || r.Status == 205) {
		t.act.NoContent = true
	} else if r != nil && len(t.act.Downloads) == 0 {
		t.act.downloadUntil = time.Now().Add(requestWait)
	}
}
