package chrome

import "time"

// downloadAsked is the page script's report that a link with a download attribute was followed. No reply tells of it.
const downloadAsked HappeningKind = "download_asked"

// linkReportLag is how much later than its download that report may come.
const linkReportLag = 500 * time.Millisecond

// downloadLinks pairs a document's download links with the downloads that they lead to.
type downloadLinks struct {
	// waiting has the time at which each link was followed whose server has not answered.
	waiting []time.Time
	// unasked is when a download last began, in this action, for which no link was waiting.
	unasked time.Time
}

// expectDownload has the action wait for a link's download to begin. The lock is held.
func (t *Tab) expectDownload() {
	switch links := &t.doc.links; {
	case time.Since(links.unasked) < linkReportLag:
		links.unasked = time.Time{}
	case len(links.waiting) < MaxDownloads:
		links.waiting = append(links.waiting, time.Now())
		t.act.downloadUntil = time.Now().Add(SettleCap)
	}
}

func (l *downloadLinks) began() {
	if len(l.waiting) == 0 {
		l.unasked = time.Now()
	} else {
		l.waiting = l.waiting[1:]
	}
}

// expected returns those that were asked for and have not begun, as downloads with no name yet.
func (l *downloadLinks) expected() (downloads []*Download) {
	for _, asked := range l.waiting {
		downloads = append(downloads, &Download{began: asked, progressed: asked})
	}
	return downloads
}
