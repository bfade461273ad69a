package chrome

import (
	"strings"
	"time"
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
	maxRounds       = 4
	maxOpenRequests = 2000
)

// openRequest is a request that has not ended.
type openRequest struct {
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
	open map[string]*openRequest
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
	*n = traffic{open: map[string]*openRequest{}, polled: map[string]time.Time{}, rounds: map[string]int{}}
}

func (n *traffic) arm() {
	n.armed, n.loading, n.held, n.socketEnds = true, false, time.Time{}, time.Time{}
	clear(n.rounds)
	n.failed = nil
	for _, f := range n.open {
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
	if n.open[id] != nil || len(n.open) >= maxOpenRequests || !strings.HasPrefix(url, "http") {
		return
	}
	f := &openRequest{fetch: kind == "XHR" || kind == "Fetch", unanswered: true}
	if !f.fetch && kind != "Document" && kind != "Script" && kind != "Stylesheet" {
		return
	}
	path, _, _ := strings.Cut(url, "?")
	f.address = method + " " + path
	parallel := false
	for _, other := range n.open {
		parallel = parallel || (other.address == f.address && !other.until.IsZero())
	}
	n.open[id] = f
	if !parallel {
		n.rounds[f.address]++
	}
	// The first call to a polled address still counts: the action may use that address too.
	allowed := maxRounds
	if time.Since(n.polled[f.address]) < pollMemory {
		allowed = 1
	}
	if !n.armed || n.rounds[f.address] > allowed || (parallel && allowed == 1) {
		if len(n.polled) < maxOpenRequests {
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
	f := n.open[id]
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
	f := n.open[id]
	if n.heard(f, true); f != nil && !f.limit.IsZero() && !f.until.IsZero() {
		f.until = earlier(time.Now().Add(dataGap), f.limit)
	}
}

func (n *traffic) ended(id string) {
	f := n.open[id]
	delete(n.open, id)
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
	for _, f := range n.open {
		until = later(until, f.until)
	}
	return until
}

// unanswered tells whether a request of the action, or with writes any write of an earlier one, still has no response.
func (n *traffic) unanswered(writes bool) bool {
	for _, f := range n.open {
		if f.unanswered && ((writes && f.writes) || (!writes && !f.until.IsZero())) {
			return true
		}
	}
	return false
}
