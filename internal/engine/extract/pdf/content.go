package pdf

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
)

// Timeout bounds the reading of one file.
const Timeout = 2 * time.Minute

// Why a browser's PDF was not read.
var (
	ErrSlow   = fmt.Errorf("takes more than the limit of %g minutes to read", Timeout.Minutes())
	ErrNoFile = errors.New("is not handed over by this browser's viewer, nor in its cache")
)

// pageNoteBytes is about what the note at the head of a page takes.
const pageNoteBytes = 60

// Content is as much of a PDF as has been read.
type Content struct {
	Pages []Page
	// ended means that no more will come; Failure then says why, if some is missing.
	Ended   bool
	Failure error
}

// Count is the number of pages, read or not.
func (c Content) Count() int {
	if len(c.Pages) == 0 {
		return 0
	}
	return c.Pages[0].Count
}

// Gap says why the content is not all of the file's words, or is empty.
func (c Content) Gap() string {
	why := c.Failure
	if known := []error{ErrLocked, ErrBroken, ErrTooLarge, errTooLong, ErrSlow, ErrNoFile}; why != nil && !slices.ContainsFunc(known, func(e error) bool { return errors.Is(why, e) }) {
		why = fmt.Errorf("could not be taken from the browser (%w)", why)
	}
	scans := len(slices.DeleteFunc(slices.Clone(c.Pages), func(p Page) bool { return !p.Scanned }))
	switch {
	case errors.Is(why, ErrLocked), errors.Is(why, ErrBroken):
		return fmt.Sprintf("the PDF %v, so it cannot be read", why)
	case why != nil && len(c.Pages) == 0:
		return fmt.Sprintf("the PDF %v, so its text is not read; browser_screenshot shows it", why)
	case why != nil:
		return fmt.Sprintf("the PDF %v, so only %d of its %d pages are read", why, len(c.Pages), c.Count())
	case len(c.Pages) == 0:
		return "the PDF is still loading; look again"
	case len(c.Pages) < c.Count():
		return fmt.Sprintf("only %d of the PDF's %d pages have been read so far; look again", len(c.Pages), c.Count())
	case scans == c.Count():
		return "the PDF is a scan or a drawing, with no text; browser_screenshot shows it"
	case scans > 0:
		return fmt.Sprintf("%d of the PDF's %d pages are scans or drawings, with no text", scans, c.Count())
	}
	return ""
}

// Place is a line of a page, both from 0. A page without text has one empty line.
type Place struct{ Page, Line int }

// Before tells whether p comes first.
func (p Place) Before(other Place) bool {
	return p.Page < other.Page || (p.Page == other.Page && p.Line < other.Line)
}

// Line returns the text at a place.
func (c Content) Line(at Place) string {
	if lines := c.Pages[at.Page].Lines; len(lines) > 0 {
		return lines[at.Line]
	}
	return ""
}

// After returns the next place.
func (c Content) After(at Place) Place {
	if at.Line+1 < len(c.Pages[at.Page].Lines) {
		return Place{at.Page, at.Line + 1}
	}
	return Place{at.Page + 1, 0}
}

func (c Content) prior(at Place) Place {
	if at.Line > 0 {
		return Place{at.Page, at.Line - 1}
	}
	return Place{at.Page - 1, max(0, len(c.Pages[at.Page-1].Lines)-1)}
}

func (c Content) cost(at Place) int {
	if at.Line == 0 {
		return pageNoteBytes + len(c.Line(at))
	}
	return 1 + len(c.Line(at))
}

// Forward returns the place after the lines that fit in room, which are one at least.
func (c Content) Forward(from Place, room int) Place {
	at := from
	for ; at.Page < len(c.Pages) && (at == from || c.cost(at) <= room); at = c.After(at) {
		room -= c.cost(at)
	}
	return at
}

// Backward is Forward's opposite.
func (c Content) Backward(from Place, room int) Place {
	at := from
	for ; at != (Place{}) && (at == from || c.cost(c.prior(at)) <= room); at = c.prior(at) {
		room -= c.cost(c.prior(at))
	}
	return at
}

// Find returns the line where some words begin, from a page on, or else the end. They may run over a line's end, and differ in case.
func (c Content) Find(words string, page int) (Place, bool) {
	words = strings.ToLower(fold.Spaces(words))
	for ; page < len(c.Pages); page++ {
		text := strings.ToLower(c.Pages[page].Words())
		if at := strings.Index(strings.ReplaceAll(text, "\n", " "), words); at >= 0 {
			return Place{page, strings.Count(text[:at], "\n")}, true
		}
	}
	return Place{Page: page}, false
}

// Remark says why a page has no text.
func (page Page) Remark() string {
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

// HTML is the page as a paragraph. It gives each link the next words that read like it, or else a line of its own at the end.
func (page Page) HTML() string {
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
