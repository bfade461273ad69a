package reader

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// Result is rows of a list.
type Result struct {
	// URL is that of the first page.
	URL    string `json:"url"`
	Format string `json:"format"`
	// Source is "page", or "data" for rows from embedded JSON.
	Source  string           `json:"source"`
	Fields  []string         `json:"fields"`
	Records []ordered.Object `json:"records"`
	// Offset is the place of the first of Records among the Total that have been read.
	Offset int `json:"offset"`
	Total  int `json:"total"`
	Pages  int `json:"pages"`
	// MorePages means that the list goes on. Stopped says why no further page was read; it is empty if the page has no sign of one and no next was given.
	MorePages bool   `json:"more_pages"`
	Stopped   string `json:"stopped"`
	Truncated bool   `json:"truncated"`
	Cursor    string `json:"cursor"`
	// Reader is the name of the one that was saved or used.
	Reader   string              `json:"reader"`
	Rebuilt  bool                `json:"rebuilt"`
	Notices  []browser.Notice    `json:"notices"`
	Receipts []*receipts.Receipt `json:"receipts"`
	// SHA256 is the digest, in hex, of Records as compact JSON.
	SHA256     string    `json:"sha256"`
	CapturedAt time.Time `json:"captured_at"`
	Untrusted  bool      `json:"untrusted"`
}

func digest(rows []ordered.Object) string {
	text, _ := lines.Marshal(rows)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// textOf is a value in a cell: nothing for null, and a list's items with commas between.
func textOf(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case []any:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = textOf(item)
		}
		return strings.Join(items, ", ")
	}
	return fmt.Sprint(value)
}

func cellsOf(record ordered.Object) []string {
	cells := make([]string, len(record))
	for x, field := range record {
		cells[x] = textOf(field.Value)
	}
	return cells
}

// Table is the rows as text: the fields' names, then a row a line.
func (r *Result) Table() string {
	var b strings.Builder
	line := func(cells []string) {
		escaped := make([]string, len(cells))
		for x, cell := range cells {
			escaped[x] = strings.ReplaceAll(cell, "|", `\|`)
		}
		b.WriteString(strings.Join(escaped, " | ") + "\n")
	}
	line(r.Fields)
	for _, record := range r.Records {
		line(cellsOf(record))
	}
	return b.String()
}

// Summary says how much was read, and whether the list goes on.
func (r *Result) Summary() string {
	summary := figures.Counted(r.Total, "record")
	if len(r.Records) == 0 {
		summary = "nothing after the " + summary
	} else if len(r.Records) < r.Total {
		summary = fmt.Sprintf("records %d-%d of %d", r.Offset+1, r.Offset+len(r.Records), r.Total)
	}
	if r.Source == "data" {
		summary += " from embedded JSON"
	}
	if r.Stopped == "" {
		return summary
	}
	summary += " on " + figures.Counted(r.Pages, "page") + "; "
	if r.MorePages {
		return summary + "more pages remain (stopped by " + r.Stopped + ")"
	}
	return summary + "no more pages"
}

// Word implements reply.Worded.
func (r *Result) Word(reply *reply.Builder) {
	reply.Line("%s", r.Summary())
	for _, n := range r.Notices {
		reply.Line("%s: %s", n.Kind, n.Text)
	}
	reply.Untrusted(r.Table())
	if r.Cursor != "" {
		reply.Line("more: cursor=%s", r.Cursor)
	}
}

// reply returns the rows from one on that fit a budget, with the notices and receipts that no reply has had. A budget of zero is none.
func (r *run) reply(from, budget int) *Result {
	out := r.Result
	out.Records, out.Offset, out.Total, out.Truncated = r.Records[from:], from, len(r.Records), r.cut
	if budget > 0 {
		out.Records = []ordered.Object{}
		left := max(budget-extract.Cost(r.Fields...), budget/2)
		for _, record := range r.Records[from:] {
			cells := cellsOf(record)
			if extract.Cost(cells...) > left {
				if len(out.Records) > 0 {
					break
				}
				record, out.Truncated = shortened(record, extract.Squeezed(cells, left)), true
				r.notice("limit", "record %d is longer than max_chars, and was shortened", from+1)
			}
			out.Records, left = append(out.Records, record), left-extract.Cost(cells...)
		}
	}
	out.Notices, out.Receipts = r.Notices[r.reported.notices:], r.Receipts[r.reported.receipts:]
	r.reported.notices, r.reported.receipts = len(r.Notices), len(r.Receipts)
	out.SHA256 = digest(out.Records)
	return &out
}

// shortened gives a record the texts of cells. A number is never cut.
func shortened(record ordered.Object, cells []string) (short ordered.Object) {
	for x, field := range record {
		switch field.Value.(type) {
		case string:
			field.Value = cells[x]
		case []any:
			if cells[x] != textOf(field.Value) {
				field.Value = []any{cells[x]}
			}
		}
		short = append(short, field)
	}
	return short
}
