package reader

import (
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader/records"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

const (
	formatRecords = "records"

	defaultChars = 12_000
	maxChars     = snapshot.MaxBudget
	defaultPages = 10
	maxPages     = 1000
	maxNextBytes = 200
)

// Request is the arguments of browser_extract.
type Request struct {
	browser.ExtractRequest
	// Example is one row as the page shows it. Fields is names and CSS selectors.
	Example ordered.Object `json:"example,omitempty"`
	Fields  ordered.Object `json:"fields,omitempty"`
	// Next is the name of the control that leads to more rows.
	Next     string `json:"next,omitempty"`
	MaxPages int    `json:"max_pages,omitempty"`
	SaveAs   string `json:"save_as,omitempty"`
	Reader   string `json:"reader,omitempty"`
	// Params are a reader's parameters: with SaveAs the values that become such, and with Reader those to use.
	Params ordered.Object `json:"params,omitempty"`
}

// wantsRecords tells a request for records from one for another format.
func (r Request) wantsRecords() bool {
	if r.Cursor != "" {
		return strings.HasPrefix(r.Cursor, "r")
	}
	return r.Format == formatRecords || len(r.Example)+len(r.Fields)+len(r.Params) > 0 || r.Next+r.SaveAs+r.Reader != "" || r.MaxPages > 1
}

// Check says what is wrong with a request for records, before any page is read.
func (r Request) Check() error {
	described := len(r.Example)+len(r.Fields) > 0
	switch {
	case r.MaxChars != 0 && (r.MaxChars < snapshot.MinBudget || r.MaxChars > maxChars):
		return code.Invalid("max_chars must be from %d to %d; a cursor startsWith past it", snapshot.MinBudget, maxChars)
	case r.Cursor != "":
		return nil
	case r.Format != "" && r.Format != formatRecords:
		return code.Invalid("example, fields, next, max_pages, save_as, reader and params go only with format records")
	case r.Reader == "" && !described:
		return code.Invalid(`records needs example (one row as the page shows it, such as {"title":"Blue mug","price":12.5}), or fields (name to CSS), or reader`)
	case r.Reader != "" && (described || r.SaveAs+r.CSS+r.Within != ""):
		return code.Invalid("reader takes no example, fields, css, within or save_as; to change it, make it again with save_as")
	case len(r.Params) > 0 && r.Reader+r.SaveAs == "":
		return code.Invalid("params goes with save_as or with reader")
	case r.MaxPages < 0 || r.MaxPages > maxPages:
		return code.Invalid("max_pages must be from 1 to %d", maxPages)
	case r.MaxPages > 1 && r.Next+r.Reader == "":
		return code.Invalid(`max_pages needs next, the name of the control that leads on, such as "Next"`)
	case len(r.Next) > maxNextBytes || (r.Next != "" && strings.TrimSpace(r.Next) == ""):
		return code.Invalid("next must be a control's name, of up to %d bytes", maxNextBytes)
	case r.Within != "" && r.Next+r.SaveAs != "":
		return code.Invalid("within is a ref, which does not outlive the page; with next or save_as, narrow with css")
	}
	if r.SaveAs != "" {
		if err := store.CheckName("reader", r.SaveAs); err != nil {
			return code.Invalid("%v", err)
		}
	}
	if len(r.Example) > 0 {
		return records.CheckExample(r.Example)
	}
	return nil
}
