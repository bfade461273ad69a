package chrome

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
)

// What one tab keeps under Config.Diagnostics. Errors and warnings have a count of their own, so that chatter does not push them out.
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

// Diary is what a tab has logged and asked for, oldest first. None of it is redacted.
type Diary struct {
	Messages []Message
	Requests []Request
	// DroppedMessages and DroppedRequests count those that were pushed out unseen since the last MarkSeen.
	DroppedMessages, DroppedRequests int
}

// diary gathers a Diary. The Browser's lock guards it.
type diary struct {
	problems, chatter                []*Message
	requests                         []*Request
	open                             map[string]*Request
	droppedMessages, droppedRequests int
	serial, logged                   int
	// stirred is when a request last began or ended.
	stirred time.Time
}

// diaryHandlers see their events before handlers do, and only in a tab that has a diary.
var diaryHandlers = map[cdproto.MethodType]func(d *diary, s cdp.Session, params jsonv2.Value){
	"Runtime.consoleAPICalled":                   noting((*diary).consoleCalled),
	"Runtime.exceptionThrown":                    noting((*diary).exceptionThrown),
	"Log.entryAdded":                             noting((*diary).browserLogged),
	"Network.requestWillBeSent":                  noting((*diary).requestBegan),
	"Network.requestServedFromCache":             noting((*diary).servedFromCache),
	"Network.responseReceived":                   noting((*diary).responseCame),
	"Network.dataReceived":                       noting((*diary).dataCame),
	"Network.loadingFinished":                    noting((*diary).requestEnded),
	"Network.loadingFailed":                      noting((*diary).requestEnded),
	"Network.webSocketCreated":                   noting((*diary).socketBegan),
	"Network.webSocketHandshakeResponseReceived": noting((*diary).socketAnswered),
	"Network.webSocketFrameError":                noting((*diary).socketAnswered),
	"Network.webSocketClosed":                    noting((*diary).socketAnswered),
}

func noting[E any](note func(d *diary, s cdp.Session, event E)) func(*diary, cdp.Session, jsonv2.Value) {
	return func(d *diary, s cdp.Session, params jsonv2.Value) {
		var event E
		if cdp.Decode(params, &event) == nil {
			note(d, s, event)
		}
	}
}

// renew makes an entry news again.
func (d *diary) renew(e *Entry) {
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

// clip bounds a text that is kept. It drops the word at the cut, of which the part might be a secret's and no longer be known as one.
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

// Diary returns a copy of what the tab has kept. It asks no page.
func (t *Tab) Diary() (kept Diary) {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	d := t.diary
	for _, m := range slices.Concat(d.problems, d.chatter) {
		kept.Messages = append(kept.Messages, *m)
	}
	slices.SortFunc(kept.Messages, func(a, b Message) int { return cmp.Compare(a.order, b.order) })
	for _, r := range d.requests {
		kept.Requests = append(kept.Requests, *r)
	}
	kept.DroppedMessages, kept.DroppedRequests = d.droppedMessages, d.droppedRequests
	return kept
}

// MarkSeen takes the part of a Diary that has been told.
func (t *Tab) MarkSeen(told Diary) {
	serials := map[int]bool{}
	for _, m := range told.Messages {
		serials[m.serial] = true
	}
	for _, r := range told.Requests {
		serials[r.serial] = true
	}
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	d := t.diary
	for _, m := range slices.Concat(d.problems, d.chatter) {
		m.Seen = m.Seen || serials[m.serial]
	}
	for _, r := range d.requests {
		r.Seen = r.Seen || serials[r.serial]
	}
	d.droppedMessages -= told.DroppedMessages
	d.droppedRequests -= told.DroppedRequests
}

// AwaitIdle waits until the page has loaded and no request has been under way for a while, and tells whether that came within limit.
func (t *Tab) AwaitIdle(ctx context.Context, while, limit time.Duration) (idle bool, err error) {
	ends := time.Now().Add(limit)
	err = t.await(ctx, func() time.Time {
		if t.doc.loaded.IsZero() || t.nav.request != "" {
			return ends
		}
		for _, r := range t.diary.open {
			// Chrome reports no end for a stream, or for a body that the page never reads.
			if r.Status == 0 && r.Type != "WebSocket" || r.Status != 0 && !slices.Contains([]string{"Fetch", "XHR", "EventSource", "Media", "Ping"}, r.Type) {
				return ends
			}
		}
		return earlier(later(t.doc.loaded, t.diary.stirred).Add(while), ends)
	})
	return time.Now().Before(ends), err
}
