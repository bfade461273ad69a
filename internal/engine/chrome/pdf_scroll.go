package chrome

import (
	"context"
	"errors"
	"math"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

const (
	// A screen of a PDF is so many bytes of its text. An embedded one leaves room for its page.
	pdfScreenBytes, embeddedScreenBytes = 2800, 900
	// pageNoteBytes is about what the note at the head of a page takes.
	pageNoteBytes = 60
)

// pdfPlace is a line of a page, both from 0. A page without text has one empty line.
type pdfPlace struct{ page, line int }

func (p pdfPlace) before(other pdfPlace) bool {
	return p.page < other.page || (p.page == other.page && p.line < other.line)
}

func (c pdfContent) line(at pdfPlace) string {
	if lines := c.pages[at.page].Lines; len(lines) > 0 {
		return lines[at.line]
	}
	return ""
}

func (c pdfContent) after(at pdfPlace) pdfPlace {
	if at.line+1 < len(c.pages[at.page].Lines) {
		return pdfPlace{at.page, at.line + 1}
	}
	return pdfPlace{at.page + 1, 0}
}

func (c pdfContent) prior(at pdfPlace) pdfPlace {
	if at.line > 0 {
		return pdfPlace{at.page, at.line - 1}
	}
	return pdfPlace{at.page - 1, max(0, len(c.pages[at.page-1].Lines)-1)}
}

func (c pdfContent) cost(at pdfPlace) int {
	if at.line == 0 {
		return pageNoteBytes + len(c.line(at))
	}
	return 1 + len(c.line(at))
}

// forward returns the place after the lines that fit in room, which are one at least.
func (c pdfContent) forward(from pdfPlace, room int) pdfPlace {
	at := from
	for ; at.page < len(c.pages) && (at == from || c.cost(at) <= room); at = c.after(at) {
		room -= c.cost(at)
	}
	return at
}

// backward is forward's opposite.
func (c pdfContent) backward(from pdfPlace, room int) pdfPlace {
	at := from
	for ; at != (pdfPlace{}) && (at == from || c.cost(c.prior(at)) <= room); at = c.prior(at) {
		room -= c.cost(c.prior(at))
	}
	return at
}

func (w *world) screenBytes() int {
	if w.owner.IsZero() {
		return pdfScreenBytes
	}
	return embeddedScreenBytes
}

// pdfScreen returns the lines that a view shows. They follow the viewer if keys, the wheel or an address have moved it.
func (w *world) pdfScreen(ctx context.Context) (content pdfContent, from, to pdfPlace, err error) {
	d := w.pdf
	if content, err = w.pdfContent(ctx, w.patience(), func(c pdfContent) bool { return len(c.pages) > 0 }); err != nil || len(content.pages) == 0 {
		return content, from, to, err
	}
	if shown := w.viewerPage(ctx, -1); shown >= 0 && shown != d.viewerAt {
		d.at, d.viewerAt = pdfPlace{page: shown}, shown
	}
	content, err = w.pdfContent(ctx, pdfWait, func(c pdfContent) bool { return c.forward(d.at, w.screenBytes()).page < len(c.pages) })
	return content, d.at, content.forward(d.at, w.screenBytes()), err
}

// showPDFAt moves the view, and the viewer with it, so that a picture shows the same page.
func (w *world) showPDFAt(ctx context.Context, at pdfPlace) {
	w.pdf.at, w.pdf.viewerAt = at, w.viewerPage(ctx, at.page)
}

// scrollPDF scrolls by screens of text.
func (w *world) scrollPDF(ctx context.Context, screens float64) error {
	_, from, _, err := w.pdfScreen(ctx)
	if err != nil {
		return err
	}
	content, err := w.pdfContent(ctx, pdfWait, func(c pdfContent) bool {
		return screens < 0 || c.forward(from, int(min(screens+1, 1e5))*w.screenBytes()).page < len(c.pages)
	})
	if err != nil {
		return err
	}
	from.page = min(from.page, len(content.pages))
	to := from
	for left := math.Abs(screens); left > 0; left-- {
		room := int(min(left, 1) * float64(w.screenBytes()))
		if screens < 0 && to != (pdfPlace{}) {
			to = content.backward(to, room)
		} else if screens > 0 && content.forward(to, w.screenBytes()).page < len(content.pages) {
			to = content.forward(to, room)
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
		var at pdfPlace
		var found bool
		_, err := w.pdfContent(ctx, w.patience(), func(c pdfContent) bool {
			at, found = c.find(text, at.page)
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

// find returns the line where some words begin, from a page on, or else the end. They may run over a line's end, and differ in case.
func (c pdfContent) find(words string, page int) (pdfPlace, bool) {
	words = strings.ToLower(fold.Spaces(words))
	for ; page < len(c.pages); page++ {
		text := strings.ToLower(c.pages[page].Words())
		if at := strings.Index(strings.ReplaceAll(text, "\n", " "), words); at >= 0 {
			return pdfPlace{page, strings.Count(text[:at], "\n")}, true
		}
	}
	return pdfPlace{page: page}, false
}
