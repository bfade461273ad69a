package chrome

import (
	"context"
	"errors"
	"math"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
)

// A screen of a PDF is so many bytes of its text. An embedded one leaves room for its page.
const pdfScreenBytes, embeddedScreenBytes = 2800, 900

func (w *world) screenBytes() int {
	if w.owner.IsZero() {
		return pdfScreenBytes
	}
	return embeddedScreenBytes
}

// pdfScreen returns the lines that a view shows. They follow the viewer if keys, the wheel or an address have moved it.
func (w *world) pdfScreen(ctx context.Context) (content pdf.Content, from, to pdf.Place, err error) {
	d := w.pdf
	if content, err = w.pdfContent(ctx, w.patience(), func(c pdf.Content) bool { return len(c.Pages) > 0 }); err != nil || len(content.Pages) == 0 {
		return content, from, to, err
	}
	if shown := w.viewerPage(ctx, -1); shown >= 0 && shown != d.viewerAt {
		d.at, d.viewerAt = pdf.Place{Page: shown}, shown
	}
	content, err = w.pdfContent(ctx, pdfWait, func(c pdf.Content) bool { return c.Forward(d.at, w.screenBytes()).Page < len(c.Pages) })
	return content, d.at, content.Forward(d.at, w.screenBytes()), err
}

// showPDFAt moves the view, and the viewer with it, so that a picture shows the same page.
func (w *world) showPDFAt(ctx context.Context, at pdf.Place) {
	w.pdf.at, w.pdf.viewerAt = at, w.viewerPage(ctx, at.Page)
}

// scrollPDF scrolls by screens of text.
func (w *world) scrollPDF(ctx context.Context, screens float64) error {
	_, from, _, err := w.pdfScreen(ctx)
	if err != nil {
		return err
	}
	content, err := w.pdfContent(ctx, pdfWait, func(c pdf.Content) bool {
		return screens < 0 || c.Forward(from, int(min(screens+1, 1e5))*w.screenBytes()).Page < len(c.Pages)
	})
	if err != nil {
		return err
	}
	from.Page = min(from.Page, len(content.Pages))
	to := from
	for left := math.Abs(screens); left > 0; left-- {
		room := int(min(left, 1) * float64(w.screenBytes()))
		if screens < 0 && to != (pdf.Place{}) {
			to = content.Backward(to, room)
		} else if screens > 0 && content.Forward(to, w.screenBytes()).Page < len(content.Pages) {
			to = content.Forward(to, room)
		} else {
			break
		}
	}
	if to != from {
		w.showPDFAt(ctx, to)
		w.tab.browser.update(func() { w.tab.act.Scrolled = true })
	}
	return nil
}

// findInPDFs is HasText for the PDFs that a part stands for.
func (t *Tab) findInPDFs(ctx context.Context, part Node, text string, show bool) (bool, error) {
	for _, w := range t.pdfsIn(part) {
		if !w.owner.IsZero() {
			if visible, _ := w.owner.Visible(ctx); !visible {
				continue
			}
		}
		var at pdf.Place
		var found bool
		_, err := w.pdfContent(ctx, w.patience(), func(c pdf.Content) bool {
			at, found = c.Find(text, at.Page)
			return found
		})
		if err != nil && !errors.Is(err, ErrDocumentGone) {
			return false, err
		} else if !found {
			continue
		}
		if show {
			if w.showPDFAt(ctx, at); !w.owner.IsZero() {
				_, err = w.owner.Show(ctx, "nearest")
			}
		}
		return true, err
	}
	return false, nil
}
