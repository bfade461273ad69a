package chrome

import (
	"net/http"
	"strings"
	"time"
)

const (
	// maxRedirects is how many documents may follow one another with no rest, as many as Chrome allows by HTTP.
	maxRedirects = 20
	// slowRounds is how many visits to one path show a loop, if they have taken all the time that a navigation has.
	slowRounds = 3
	// restingTime is how long a document must stay, between actions, to be more than a redirect.
	restingTime = 500 * time.Millisecond
)

// documentAsked is told of each request for a document, and of each of its redirects. The lock is held.
func (t *Tab) documentAsked(e requestEvent) {
	main := t.isMain(e.FrameID)
	if ForOtherProgram(e.Request.URL) {
		t.otherSchemeStopped(e.Request.URL, main)
	}
	if main && t.act.reloads && e.Request.Method == http.MethodPost {
		t.happened(FormResent, e.Request.URL)
	}
	t.act.reloads = t.act.reloads && !main
}

// countDocument stops a page that redirects without end, by script or by refresh. The lock is held.
func (t *Tab) countDocument() {
	if !t.traffic.armed && time.Since(t.act.lastDocument) > restingTime {
		t.act.documents = nil
	}
	t.act.lastDocument = time.Now()
	path, _, _ := strings.Cut(t.doc.url, "?")
	if t.act.documents = append(t.act.documents, path); len(t.act.documents) > maxRedirects {
		t.act.documents = t.act.documents[1:]
		t.stopLoop()
	}
}

// stopLoop has the tab's requests for a new page cancelled until the next action. The lock is held.
func (t *Tab) stopLoop() {
	if t.act.Loop != "" || t.withOwner() || t.handover != nil {
		return
	}
	if t.act.Loop = t.doc.url; !t.traffic.armed {
		t.happened(LoopStopped, t.doc.url)
	}
	t.renewInterception()
}

// loopedUntil stops a loop that was too slow to reach maxRedirects before a deadline, and tells whether there was one.
func (t *Tab) loopedUntil(deadline time.Time) (looped bool) {
	t.browser.update(func() {
		visits := map[string]int{}
		for _, path := range t.act.documents {
			if visits[path]++; visits[path] >= slowRounds && time.Now().After(deadline) {
				t.stopLoop()
			}
		}
		looped = t.act.Loop != ""
	})
	return looped
}
