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
		if gap := content.Gap(); gap != "" && scope.Query != "" {
			r.Gaps = append(r.Gaps, snapshot.Note(gap))
		}
		if mark < 0 && len(content.Pages) > 0 {
			r.Title = cmp.Or(content.Pages[0].Title, r.Title)
		}
		r.Lines = slices.Insert(r.Lines, mark+1, lines...)
	}
	return nil
}

func (w *world) isMarkedBy(line snapshot.Line) bool {
	return len(line.Spans) == 1 && line.Spans[0].Control != nil && line.Spans[0].Control.Role == pdfRole && line.Spans[0].Control.Key == w.owner.Key()
}

func (w *world) pdfLines(ctx context.Context, scope Scope) (lines []snapshot.Line, content pdf.Content, err error) {
	from, to := pdf.Place{}, pdf.Place{}
	if scope.View {
		content, from, to, err = w.pdfScreen(ctx)
	} else {
		content, err = w.wholePDF(ctx)
		to.Page = len(content.Pages)
	}
	for at := from; at.Before(to); at = content.After(at) {
		page, line := content.Pages[at.Page], snapshot.Line{Spans: []snapshot.Span{{Text: content.Line(at)}}}
		switch {
		case scope.Query != "":
			line.Prefix = fmt.Sprintf("page %d: ", at.Page+1)
		case at.Line == 0:
			lines = append(lines, snapshot.Note(fmt.Sprintf("PDF page %d of %d%s", at.Page+1, page.Count, page.Remark())))
		case at == from:
			lines = append(lines, snapshot.Note(fmt.Sprintf("PDF page %d of %d, continued", at.Page+1, page.Count)))
		}
		if len(page.Lines) > 0 {
			lines = append(lines, line)
		}
	}
	if ending := w.pdfEnding(content, to); ending != "" && scope.Query == "" {
		lines = append(lines, snapshot.Note(ending))
	}
	return lines, content, err
}

// pdfEnding says what follows the lines that end before a place.
func (w *world) pdfEnding(content pdf.Content, to pdf.Place) string {
	switch embedded := !w.owner.IsZero(); {
	case to.Page < len(content.Pages) && embedded:
		return "the PDF goes on; scroll its ref, or read all of it with within"
	case to.Page < len(content.Pages):
		return "the PDF goes on; scroll, query, or browser_extract"
	case to.Page == 0 || to.Page < content.Count():
		return content.Gap()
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
		if m.PDF = w.owner.IsZero(); m.PDF && content.Gap() != "" && !slices.ContainsFunc(content.Pages, func(p pdf.Page) bool { return len(p.Lines) > 0 }) {
			return UnreadablePDF(content.Gap())
		}
		var out strings.Builder
		for i, page := range content.Pages {
			fmt.Fprintf(&out, "<h2>PDF page %d of %d%s</h2>%s", i+1, page.Count, page.Remark(), page.HTML())
		}
		if len(content.Pages) < max(1, content.Count()) {
			m.Cut = true
			fmt.Fprintf(&out, "<p>(%s)</p>", html.EscapeString(content.Gap()))
		}
		m.HTML = strings.Replace(m.HTML, w.pdfMarkupMark(), out.String(), 1)
	}
	return nil
}

// PDFTexts returns the words of each page of the PDFs that have been met in the tab.
func (t *Tab) PDFTexts(ctx context.Context) (texts []string, err error) {
	for _, w := range t.pdfsIn(Node{}) {
		content, err := w.wholePDF(ctx)
		if err != nil && !errors.Is(err, ErrDocumentGone) {
			return nil, err
		}
		for _, page := range content.Pages {
			texts = append(texts, page.Words())
		}
	}
	return texts, nil
}
