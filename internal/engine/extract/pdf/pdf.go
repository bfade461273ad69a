// Package pdf reads the text, links and form fields of a PDF. It runs PDFium as
// WebAssembly, with no access to files or the network.
package pdf

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	failures "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// MaxBytes is the size of the largest file that is read.
	MaxBytes = 64 << 20
	// maxText is the bytes of text after which no further page is read.
	maxText = 16_000_000
	// maxLinks is how many links of one page are read.
	maxLinks = 1000
)

// Why a file, or the rest of it, is not read. Each completes "the PDF ...".
var (
	ErrLocked   = errors.New("is locked with a password")
	ErrBroken   = errors.New("is broken, or is not a PDF")
	ErrTooLarge = fmt.Errorf("is larger than the limit of %d MiB", MaxBytes>>20)
	errTooLong  = fmt.Errorf("has more than the limit of %d million characters", maxText/1_000_000)
)

// Page is what one page holds.
type Page struct {
	// Title and Count are the whole file's title and number of pages.
	Title string
	Count int
	// Lines are its paragraphs and other lines in the file's order, and then its form fields.
	Lines []string
	Links []Link
	// Scanned means that it has no text, but draws something. Broken means that it could not be read.
	Scanned, Broken bool
}

// Link is a link that leads out of the file.
type Link struct{ Text, URL string }

// Read gives each page of a file to each, in order. For cacheDir, see Prepare.
func Read(ctx context.Context, data []byte, cacheDir string, each func(Page)) error {
	if len(data) > MaxBytes {
		return ErrTooLarge
	}
	instance, err := newInstance(ctx, cacheDir)
	if err != nil {
		return err
	}
	killed := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { _ = instance.Kill(); close(killed) })
	err = (&file{Pdfium: instance}).read(data, each)
	if !spare() {
		<-killed
		return context.Cause(ctx)
	}
	_ = instance.Close()
	return err
}

// file is one document in a PDFium of its own, whose end frees all that was loaded.
type file struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	hasForm  bool
	spacing  spacing
}

func (f *file) read(data []byte, each func(Page)) error {
	opened, err := f.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, failures.ErrPassword) || errors.Is(err, failures.ErrSecurity) {
		return ErrLocked
	} else if err != nil {
		return ErrBroken
	}
	f.document = opened.Document
	count, err := f.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.document})
	if err != nil || count.PageCount < 1 {
		return ErrBroken
	}
	var title string
	if meta, err := f.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: f.document, Tag: "Title"}); err == nil {
		title = meta.Value
	}
	if form, err := f.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: f.document}); err == nil {
		f.hasForm = form.FormType != enums.FPDF_FORMTYPE_NONE
	}
	for i, size := 0, 0; i < count.PageCount; i++ {
		if size > maxText {
			return errTooLong
		}
		page, err := f.page(requests.Page{ByIndex: &requests.PageByIndex{Document: f.document, Index: i}})
		page.Title, page.Count, page.Broken = title, count.PageCount, err != nil
		size += len(page.Words())
		each(page)
	}
	return nil
}

// Words is the page's text in one piece.
func (p Page) Words() string { return strings.Join(p.Lines, "\n") }

func (f *file) page(at requests.Page) (page Page, err error) {
	loaded, err := f.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: at})
	if err != nil {
		return page, err
	}
	defer func() { _, _ = f.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	text, err := f.text(loaded.TextPage)
	if err != nil {
		return page, err
	}
	page.Lines = paragraphs(text)
	if len(page.Lines) == 0 {
		objects, err := f.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: at})
		page.Scanned = err == nil && objects.Count > 0
	}
	if f.hasForm {
		page.Lines = append(page.Lines, f.fields(at)...)
	}
	page.Links = f.links(at, loaded.TextPage)
	return page, nil
}

func (f *file) text(page references.FPDF_TEXTPAGE) (string, error) {
	chars, err := f.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil || chars.Count < 1 {
		return "", err
	}
	if f.spacing.inDoubt() {
		return f.placedText(page, chars.Count)
	}
	got, err := f.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: page, Count: chars.Count})
	if err != nil {
		return "", err
	}
	return got.Text, nil
}

// fields are the form's values, which are no part of the page's text.
func (f *file) fields(at requests.Page) (lines []string) {
	form, err := f.GetForm(&requests.GetForm{Page: at})
	if err != nil {
		return nil
	}
	for _, field := range form.Fields {
		value := strings.Join(field.Values, ", ")
		switch {
		case field.Value != nil && *field.Value != "":
			value = *field.Value
		case field.IsChecked != nil && *field.IsChecked:
			value = "checked"
		}
		if value != "" {
			lines = append(lines, tidy(field.Name+": "+value))
		}
	}
	return lines
}

func (f *file) links(at requests.Page, text references.FPDF_TEXTPAGE) (links []Link) {
	for position := 0; len(links) < maxLinks; {
		next, err := f.FPDFLink_Enumerate(&requests.FPDFLink_Enumerate{Page: at, StartPos: position})
		if err != nil || next.Link == nil || next.NextStartPos == nil {
			break
		}
		position = *next.NextStartPos
		if url := f.address(*next.Link); url != "" {
			links = append(links, Link{f.textUnder(*next.Link, text), url})
		}
	}
	return links
}

func (f *file) address(link references.FPDF_LINK) string {
	action, err := f.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link})
	if err != nil || action.Action == nil {
		return ""
	}
	uri, err := f.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: f.document, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}

func (f *file) textUnder(link references.FPDF_LINK, text references.FPDF_TEXTPAGE) string {
	place, err := f.FPDFLink_GetAnnotRect(&requests.FPDFLink_GetAnnotRect{Link: link})
	if err != nil || place.Rect == nil {
		return ""
	}
	r := place.Rect
	under, err := f.FPDFText_GetBoundedText(&requests.FPDFText_GetBoundedText{TextPage: text, Left: float64(r.Left), Top: float64(r.Top), Right: float64(r.Right), Bottom: float64(r.Bottom)})
	if err != nil {
		return ""
	}
	return tidy(under.Text)
}
