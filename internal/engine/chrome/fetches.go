package chrome

import (
	"net/http"
	"time"
)

// FailedFetch is a page's request for data that got an error status, or a network error.
type FailedFetch struct {
	// Address is its method, and its URL without the query.
	Address string
	Status  int
	Error   string
}

// followFetch marks a request whose failure may leave the page without its content. Of other sites' scripts
// and frames, and of reports to them, many fail on any page.
func (t *Tab) followFetch(e requestEvent) {
	if f := t.traffic.open[e.RequestID]; f != nil && e.Type != "Stylesheet" {
		f.followed = sameSite(e.Request.URL, t.doc.url) || (f.fetch && !e.Request.isReport(e.Type, t.doc.url))
	}
}

// noteFailure notes how a request went. "Not found" is an answer like any other.
func (n *traffic) noteFailure(id string, how FailedFetch) {
	failed := how.Error != "" || (how.Status >= 400 && how.Status != http.StatusNotFound)
	if f := n.open[id]; f != nil && f.followed && failed && n.failed == nil {
		how.Address = f.address
		n.failed = &how
	}
}

// FailedFetch returns the first that the document has made since the last action began, or nil.
func (t *Tab) FailedFetch() *FailedFetch {
	return locked(t.browser, func() *FailedFetch { return t.traffic.failed })
}

// exportGap is how long a page is given to get more of a slow response, or to make a file of it.
const exportGap = 2 * time.Second

// heard notes that some of a response has come. One that is an endless stream will make no file.
func (n *traffic) heard(f *openRequest, finite bool) {
	switch {
	case f == nil || f.asked.IsZero():
	case !finite:
		f.asked = time.Time{}
	case !n.armed || (!f.limit.IsZero() && time.Until(f.limit) < dataGap):
		n.lateData, n.lateAsked = time.Now(), f.asked
	}
}

// exportUntil is how long the page may yet be fetching what it will offer as a download: a request that input
// has set off after since is unanswered, or its response is still coming. Each has patience at most.
func (n *traffic) exportUntil(since time.Time, patience time.Duration) (until time.Time) {
	if n.lateAsked.After(since) {
		until = earlier(n.lateData.Add(exportGap), n.lateAsked.Add(patience))
	}
	for _, f := range n.open {
		if f.unanswered && f.asked.After(since) {
			until = later(until, f.asked.Add(patience))
		}
	}
	return until
}
