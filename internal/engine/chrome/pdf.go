package chrome

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/cdp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
)

// pdfWait is how long a call waits for the pages that it needs.
const pdfWait = 20 * time.Second

// pdfDocument is the PDF that a frame shows. Its pages are read in the background, from the first call that needs them.
type pdfDocument struct {
	address string

	// The browser's lock guards these.
	began time.Time
	got   pdf.Content

	// at is where the view begins, and viewerAt the viewer's page when that was set. They are the acting goroutine's.
	at       pdf.Place
	viewerAt int
}

// askForPDF asks whether a new world's document is a PDF. It is sent beside the page script, so it costs no round trip.
func (w *world) askForPDF(ctx context.Context, in runtime.ExecutionContextID) (wait func() *pdfDocument) {
	asked := cdp.Begin(ctx, w.session, cdp.Lean[evaluated](runtime.Evaluate), runtime.EvaluateParams{
		Expression: `document.contentType === 'application/pdf' && location.href.slice(0, 2000)`, ContextID: in})
	return func() *pdfDocument {
		reply, _ := asked()
		if address, err := strconv.Unquote(string(reply.Result.Value)); err == nil {
			return &pdfDocument{address: address}
		}
		return nil
	}
}

// name is the file's name, if its address tells one.
func (d *pdfDocument) name() string {
	if u, err := url.Parse(d.address); err == nil && len(u.Path) > 1 {
		return path.Base(u.Path)
	}
	return ""
}

// pdfContent returns w's PDF once enough holds of it, all is read, or patience, counted from now, has run out.
func (w *world) pdfContent(ctx context.Context, patience time.Duration, enough func(pdf.Content) bool) (content pdf.Content, err error) {
	b, d := w.tab.browser, w.pdf
	b.update(func() {
		if d.began.IsZero() {
			d.began = time.Now()
			go w.readPDF()
		}
	})
	until := time.Now().Add(patience)
	if deadline, ok := ctx.Deadline(); ok {
		// What there is by then is worth more than a time-out.
		until = earlier(until, deadline.Add(-time.Second))
	}
	ctx, done := w.bound(ctx)
	defer done()
	err = b.awaitTime(ctx, func() time.Time {
		if content = d.got; enough(content) || content.Ended {
			return time.Time{}
		}
		return until
	})
	return content, err
}

// patience is pdfWait counted from the first call, so that a file that never ends does not hold up every look at its page.
func (w *world) patience() time.Duration {
	w.tab.browser.mu.Lock()
	defer w.tab.browser.mu.Unlock()
	if w.pdf.began.IsZero() {
		return pdfWait
	}
	return max(time.Second, pdfWait-time.Since(w.pdf.began))
}

// wholePDF waits for all of w's PDF.
func (w *world) wholePDF(ctx context.Context) (pdf.Content, error) {
	return w.pdfContent(ctx, pdfWait, func(pdf.Content) bool { return false })
}

// readPDF ends with the document, or with the browser.
func (w *world) readPDF() {
	b, d := w.tab.browser, w.pdf
	ctx, done := within(w.life, b.life)
	defer done()
	pdf.Prepare(b.config.PDFCache)
	data, err := w.pdfFile(ctx)
	if err == nil {
		ctx, cancel := context.WithTimeoutCause(ctx, pdf.Timeout, pdf.ErrSlow)
		defer cancel()
		err = pdf.Read(ctx, data, b.config.PDFCache, func(page pdf.Page) {
			b.update(func() { d.got.Pages = append(d.got.Pages, page) })
		})
	}
	b.update(func() { d.got.Ended, d.got.Failure = true, err })
}

// pdfsIn returns the PDFs that a part stands for: its own or its frame's, or for no part all that have been met in the tab.
func (t *Tab) pdfsIn(part Node) (found []*world) {
	for _, w := range t.liveWorlds() {
		if w.pdf != nil && (part.IsZero() || part.world == w || part == w.owner) {
			found = append(found, w)
		}
	}
	slices.SortFunc(found, func(a, b *world) int { return int(a.owner.id - b.owner.id) })
	return found
}
