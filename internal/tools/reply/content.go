package reply

import (
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

func (r *Builder) extraction(index string, e *browser.Extraction) {
	if e.URL == r.known.url {
		r.Line("%s%s:", index, e.Format)
	} else {
		r.Line("%s%s of %s", index, e.Format, r.known.moveTo(e.URL))
	}
	r.notices(e.Notices)
	if body := Content(e); strings.TrimSpace(body) == "" {
		r.Line("none found")
	} else {
		r.Untrusted(body)
	}
	if e.Truncated && e.Cursor == "" {
		r.Line("limit: some of the page could not be read")
	}
	r.more(e.Cursor)
}

func (r *Builder) pages(all *browser.Pages) {
	r.notices(all.Notices)
	for _, page := range all.Pages {
		r.Line("page %s", address(page.URL))
		r.notices(page.Notices)
		switch {
		case page.Error != nil:
			r.Line("error %s: %s", page.Error.Code, page.Error.Message)
		case page.Content == "" && !page.Truncated:
			r.Line("none found")
		default:
			r.fenced(page.Title, snapshot.EscapeLines(strings.TrimRight(page.Content, "\n")))
		}
		if page.Truncated {
			r.Line("more: give query or a larger max_chars, or open it alone")
		}
	}
}

// Content is an extraction as text: its links a line each, or its tables as rows.
func Content(e *browser.Extraction) string {
	var b strings.Builder
	b.WriteString(e.Content)
	for _, link := range e.Links {
		fmt.Fprintf(&b, "%s <%s>\n", link.Text, link.Href)
	}
	row := func(cells []string) {
		for _, cell := range cells {
			b.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		b.WriteString("|\n")
	}
	for i, table := range e.Tables {
		if i > 0 {
			b.WriteByte('\n')
		}
		if len(table.Headers) > 0 {
			row(table.Headers)
			b.WriteString(strings.Repeat("|-", len(table.Headers)) + "|\n")
		}
		for _, cells := range table.Rows {
			row(cells)
		}
	}
	return b.String()
}

func (r *Builder) screenshot(index string, shot *browser.Screenshot) {
	words := []string{index + "screenshot (untrusted)"}
	if shot.Saved {
		words[0] = fmt.Sprintf("%sscreenshot: saved %s (%d bytes)", index, snapshot.Escape(shot.Path), shot.Bytes)
	} else if shot.Path != "" {
		words[0] += " in " + snapshot.Escape(shot.Path)
	}
	if shot.SnapshotID != "" {
		words = append(words, "refs of "+shot.SnapshotID)
	}
	if shot.Scale != 1 {
		words = append(words, fmt.Sprintf("scale %g", shot.Scale))
	}
	if shot.Truncated {
		words = append(words, "the page goes on below")
	}
	r.Line("%s", strings.Join(words, "; "))
}

// Pictures returns those of a result that a model is to see, in order. One that was saved is only named.
func Pictures(result any) (shots []*browser.Screenshot) {
	switch v := result.(type) {
	case *browser.Screenshot:
		if !v.Saved {
			return append(shots, v)
		}
	case *browser.BatchResult:
		for _, step := range v.Steps {
			shots = append(shots, Pictures(step.Result)...)
		}
	}
	return shots
}
