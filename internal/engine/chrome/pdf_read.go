package chrome

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract/pdf"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// A PDF's frame first leaves a mark in its page's reading, as quickly as any frame must answer.
// Its text takes longer, and is put there afterwards.

// pdfRole is the role of the mark of an embedded PDF.
const pdfRole = "pdf"

func (w *world) pdfMark() *Reading {
	r := &Reading{URL: w.pdf.address, Title: w.pdf.name(), MediaType: "application/pdf"}
	if !w.owner.IsZero() {
		r.Lines = []snapshot.Line{{Spans: []snapshot.Span{{Control: &snapshot.Control{Key: w.owner.Key(), Role: pdfRole, Name: w.pdf.name()}}}}}
	}
	return r
}

// fillPDFs puts the text of each PDF after its mark.
func (t *Tab) fillPDFs(ctx context.Context, r *Reading, scope Scope) error {
	for _, w := range t.pdfsIn(Node{}) {
		mark := -1
		if !w.owner.IsZero() {
			if mark = slices.IndexFunc(r.Lines, w.isMarkedBy); mark < 0 {
				continue
			}
		}
		lines, content, err := w.pdfLines(ctx, scope)
		if errors.Is(err, ErrDocumentGone) && mark >= 0 {
			lines = []snapshot.Line{snapshot.Note("a frame here is loading")}
		} else if err != nil {
			return err
		}
		if gap := content.gap(); gap != "" && scope.Search {
			r.Gaps = append(r.Gaps, snapshot.Note(gap))
		}
		if mark < 0 && len(content.pages) > 0 {
			r.Title = cmp.Or(content.pages[0].Title, r.Title)
		}
		r.Lines = slices.Insert(r.Lines, mark+1, lines...)
	}
	return nil
}

func (w *world) isMarkedBy(line snapshot.Line) bool {
	return len(line.Spans) == 1 && line.Spans[0].Control != nil && line.Spans[0].Control.Role == pdfRole && line.Spans[0].Control.Key == w.owner.Key()
}

func (w *world) pdfLines(ctx context.Context, scope Scope) (lines []snapshot.Line, content pdfContent, err error) {
	from, to := pdfPlace{}, pdfPlace{}
	if scope.View {
		content, from, to, err = w.pdfScreen(ctx)
	} else {
		content, err = w.wholePDF(ctx)
		to.page = len(content.pages)
	}
	for at := from; at.before(to); at = content.after(at) {
		page, line := content.pages[at.page], snapshot.Line{Spans: []snapshot.Span{{Text: content.line(at)}}}
		switch {
		case scope.Search:
			line.Prefix = fmt.Sprintf("page %d: ", at.page+1)
		case at.line == 0:
			lines = append(lines, snapshot.Note(fmt.Sprintf("PDF page %d of %d%s", at.page+1, page.Count, remarkOn(page))))
		case at == from:
			lines = append(lines, snapshot.Note(fmt.Sprintf("PDF page %d of %d, continued", at.page+1, page.Count)))
		}
		if len(page.Lines) > 0 {
			lines = append(lines, line)
		}
	}
	if ending := w.pdfEnding(content, to); ending != "" && !scope.Search {
		lines = append(lines, snapshot.Note(ending))
	}
	return lines, content, err
}

// remarkOn says why a page has no text.
func remarkOn(page pdf.Page) string {
	switch {
	case page.Broken:
		return ": broken"
	case page.Scanned:
		return ": a scan or a drawing, with no text; browser_screenshot shows it"
	case len(page.Lines) == 0:
		return ": blank"
	}
	return ""
}

// pdfEnding says what follows the lines that end before a place.
func (w *world) pdfEnding(content pdfContent, to pdfPlace) string {
	switch embedded := !w.owner.IsZero(); {
	case to.page < len(content.pages) && embedded:
		return "the PDF goes on; scroll its ref, or read all of it with within"
	case to.page < len(content.pages):
		return "the PDF goes on; scroll, query, or browser_extract"
	case to.page == 0 || to.page < content.count():
		return content.gap()
	case embedded:
		return "end of the PDF"
	}
	return ""
}

// UnreadablePDF says why a PDF has no text to extract, or no file to save.
type UnreadablePDF string

func (why UnreadablePDF) Error() string { return string(why) }

// The page's own text cannot make this mark: its angle brackets are escaped.
func (w *world) pdfMarkupMark() string { return fmt.Sprintf("<!--pdf %d-->", w.serial) }

// fillPDFMarkup puts each PDF in the place of its mark.
func (t *Tab) fillPDFMarkup(ctx context.Context, m *Markup) error {
	for _, w := range t.pdfsIn(Node{}) {
		if !strings.Contains(m.HTML, w.pdfMarkupMark()) {
			continue
		}
		content, err := w.wholePDF(ctx)
		if err != nil && (w.owner.IsZero() || !errors.Is(err, ErrDocumentGone)) {
			return err
		}
		if m.PDF = w.owner.IsZero(); m.PDF && content.gap() != "" && !slices.ContainsFunc(content.pages, func(p pdf.Page) bool { return len(p.Lines) > 0 }) {
			return UnreadablePDF(content.gap())
		}
		var out strings.Builder
		for i, page := range content.pages {
			fmt.Fprintf(&out, "<h2>PDF page %d of %d%s</h2>%s", i+1, page.Count, remarkOn(page), pageMarkup(page))
		}
		if len(content.pages) < max(1, content.count()) {
			m.Cut = true
			fmt.Fprintf(&out, "<p>(%s)</p>", html.EscapeString(content.gap()))
		}
		m.HTML = strings.Replace(m.HTML, w.pdfMarkupMark(), out.String(), 1)
	}
	return nil
}

// pageMarkup gives each link the next words that read like it, or else a line of its own at the end.
func pageMarkup(page pdf.Page) string {
	var out, strays strings.Builder
	rest := page.Words()
	for _, link := range page.Links {
		if scheme, _, _ := strings.Cut(link.URL, ":"); !slices.Contains([]string{"http", "https", "mailto"}, strings.ToLower(scheme)) {
			continue
		}
		anchor := fmt.Sprintf(`<a href="%s">%s</a>`, html.EscapeString(strings.Join(strings.Fields(link.URL), "")), html.EscapeString(cmp.Or(link.Text, "link")))
		if before, after, found := strings.Cut(rest, link.Text); found && link.Text != "" {
			out.WriteString(html.EscapeString(before) + anchor)
			rest = after
		} else {
			strays.WriteString("\n" + anchor)
		}
	}
	return "<p>" + strings.ReplaceAll(out.String()+html.EscapeString(rest)+strays.String(), "\n", "<br>") + "</p>"
}

// PDFTexts returns the words of each page of the PDFs that have been met in the tab.
func (t *Tab) PDFTexts(ctx context.Context) (texts []string, err error) {
	for _, w := range t.pdfsIn(Node{}) {
		content, err := w.wholePDF(ctx)
		if err != nil && !errors.Is(err, ErrDocumentGone) {
			return nil, err
		}
		for _, page := range content.pages {
			texts = append(texts, page.Words())
		}
	}
	return texts, nil
}
