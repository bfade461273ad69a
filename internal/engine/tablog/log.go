// Package tablog keeps a tab's console messages and requests, from its events.
package tablog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// What one tab keeps. Errors and warnings have a count of their own, so that other messages do not push them out.
const (
	MaxMessages = 300
	MaxRequests = 1000
	// maxKeptText bounds a message's text and a URL.
	maxKeptText = 2048
)

// Entry is what a Message and a Request share.
type Entry struct {
	At time.Time
	// Seen means that MarkSeen was given it, as it is now.
	Seen bool
	// Earlier means that the tab has loaded another page since.
	Earlier bool
	// serial changes when the entry does.
	serial int
}

// Log is what a tab has logged and asked for, oldest first. None of it is redacted.
type Log struct {
	Messages []Message
	Requests []Request
	// DroppedMessages and DroppedRequests count those that were pushed out unseen since the last MarkSeen.
	DroppedMessages, DroppedRequests int
}

// Recorder gathers a Log from a tab's events. It is not safe for concurrent use.
type Recorder struct {
	problems, others                 []*Message
	requests                         []*Request
	open                             map[string]*Request
	droppedMessages, droppedRequests int
	serial, logged                   int
	// lastRequest is when a request last began or ended.
	lastRequest time.Time
	// session is that of the event in hand.
	session cdp.Session
}

var handlers = map[cdproto.MethodType]func(d *Recorder, params []byte){
	"Runtime.consoleAPICalled":                   on((*Recorder).consoleCalled),
	"Runtime.exceptionThrown":                    on((*Recorder).exceptionThrown),
	"Log.entryAdded":                             on((*Recorder).browserLogged),
	"Network.requestWillBeSent":                  on((*Recorder).requestBegan),
	"Network.requestServedFromCache":             on((*Recorder).servedFromCache),
	"Network.responseReceived":                   on((*Recorder).responseCame),
	"Network.dataReceived":                       on((*Recorder).dataCame),
	"Network.loadingFinished":                    on((*Recorder).requestEnded),
	"Network.loadingFailed":                      on((*Recorder).requestEnded),
	"Network.webSocketCreated":                   on((*Recorder).socketBegan),
	"Network.webSocketHandshakeResponseReceived": on((*Recorder).socketAnswered),
	"Network.webSocketFrameError":                on((*Recorder).socketAnswered),
	"Network.webSocketClosed":                    on((*Recorder).socketAnswered),
}

func on[E any](handle func(d *Recorder, event E)) func(*Recorder, []byte) {
	return func(d *Recorder, params []byte) {
		var event E
		if cdp.Decode(params, &event) == nil {
			handle(d, event)
		}
	}
}

// NewRecorder returns an empty one.
func NewRecorder() *Recorder { return &Recorder{open: map[string]*Request{}} }

// Record takes any event of a tab's session.
func (d *Recorder) Record(s cdp.Session, event *cdproto.Message) {
	before := d.logged
	d.session = s
	if handle := handlers[event.Method]; handle != nil {
		handle(d, event.Params)
	}
	if d.logged > before && d.logged%100 == 0 {
		// The page could not free what it has logged while we hold handles to it.
		cdp.Post(s, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: "console"})
	}
}

// renew marks an entry as changed, and so unseen.
func (d *Recorder) renew(e *Entry) {
	d.serial++
	e.serial, e.Seen = d.serial, false
}

// push adds an entry to a list of at most limit, and returns the one that made room for it.
func push[E any](list *[]*E, entry *E, limit int) (dropped *E) {
	if len(*list) >= limit {
		dropped, (*list)[0] = (*list)[0], nil
		*list = (*list)[1:]
	}
	*list = append(*list, entry)
	return dropped
}

// clip bounds a text that is kept. It drops the whole word at the cut, since half of a secret would not be recognised and hidden.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[:limit]
	if i := strings.LastIndexAny(text, " \n\"'&/,"); i >= 0 {
		text = text[:i+1]
	} else {
		text = text[:limit/4]
	}
	return strings.ToValidUTF8(text, "") + "…"
}

// Log returns a copy of what has been kept.
func (d *Recorder) Log() (kept Log) {
	for _, m := range slices.Concat(d.problems, d.others) {
		kept.Messages = append(kept.Messages, *m)
	}
	slices.SortFunc(kept.Messages, func(a, b Message) int { return cmp.Compare(a.order, b.order) })
	for _, r := range d.requests {
		kept.Requests = append(kept.Requests, *r)
	}
	kept.DroppedMessages, kept.DroppedRequests = d.droppedMessages, d.droppedRequests
	return kept
}

// MarkSeen takes the part of a Log that a reply has shown.
func (d *Recorder) MarkSeen(told Log) {
	serials := map[int]bool{}
	for _, m := range told.Messages {
		serials[m.serial] = true
	}
	for _, r := range told.Requests {
		serials[r.serial] = true
	}
	for _, m := range slices.Concat(d.problems, d.others) {
		m.Seen = m.Seen || serials[m.serial]
	}
	for _, r := range d.requests {
		r.Seen = r.Seen || serials[r.serial]
	}
	d.droppedMessages -= told.DroppedMessages
	d.droppedRequests -= told.DroppedRequests
}
