package browser

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
)

const (
	extractChars = 12_000
	// muchLeftOut is how many characters main content leaves out before a notice says so, if they are a quarter of the page's.
	muchLeftOut = 500
)

// ExtractRequest says what to take from a page. The zero value is its main content as Markdown.
type ExtractRequest struct {
	TabID string `json:"tab_id,omitempty"`
	// Format is "markdown", "text", "html", "links" or "tables".
	Format string `json:"format,omitempty"`
	// Within (a ref) or CSS narrows it to a part of the page.
	Within string `json:"within,omitempty"`
	CSS    string `json:"css,omitempty"`
	// MaxChars bounds the reply: 12,000 by default, 60,000 at most.
	MaxChars int `json:"max_chars,omitempty"`
	// Cursor continues an extraction that was truncated.
	Cursor string `json:"cursor,omitempty"`
}

// Extraction is content taken from a page. Its format decides which of Content, Links and Tables is set.
type Extraction struct {
	URL       string  `json:"url"`
	Format    string  `json:"format"`
	Content   string  `json:"content"`
	Links     []Link  `json:"links,omitzero"`
	Tables    []Table `json:"tables,omitzero"`
	Truncated bool    `json:"truncated"`
	Cursor    string  `json:"cursor"`
	// SHA256 is the digest, in hex, of this reply's Content, or of its Links or Tables as compact JSON.
	SHA256     string    `json:"sha256"`
	CapturedAt time.Time `json:"captured_at"`
	// Notices say that the page was still loading, that much of it is not main content, or why a part is empty.
	Notices   []Notice `json:"notices,omitempty"`
	Untrusted bool     `json:"untrusted"`
}

// Link is a link's text and its absolute address.
type Link struct {
	Text string `json:"text"`
	Href string `json:"href"`
}

// Table is a grid of text. One that a cursor continues repeats its Headers.
type Table struct {
	Headers []string   `json:"headers"`
	Rows    [][]string `json:"rows"`
}

// extraction is a whole result, kept so that its pages fit together while the page goes on changing.
type extraction struct {
	Extraction
	id       string
	document int
	budget   int
	// cut means that a limit left some of the page unread.
	cut bool
}

// Extract returns a page's content for reading, without refs.
func (b *Browser) Extract(ctx context.Context, request ExtractRequest) (*Extraction, error) {
	if err := request.check(); err != nil {
		return nil, err
	}
	tabID := cmp.Or(request.TabID, b.tabOfCursor(request.Cursor))
	return inTab(ctx, b, tabID, func(ctx context.Context, c *call) (*Extraction, error) { return c.extract(ctx, request) })
}

func (r ExtractRequest) check() error {
	if r.Format == "records" {
		return fail(code.InvalidParams, "format records is only for browser_extract itself; call that after these steps")
	}
	if !slices.Contains([]string{"", "markdown", "text", "html", "links", "tables"}, r.Format) {
		return fail(code.InvalidParams, "format must be markdown, text, html, links or tables")
	}
	if r.Within != "" && r.CSS != "" {
		return fail(code.InvalidParams, "give within or css, not both")
	}
	return checkPart(r.Within, r.MaxChars)
}

func (c *call) extract(ctx context.Context, request ExtractRequest) (*Extraction, error) {
	if request.Cursor != "" {
		whole := c.tab.extract
		cut := strings.LastIndexByte(request.Cursor, ':')
		from, err := strconv.Atoi(request.Cursor[cut+1:])
		if whole == nil || cut < 0 || err != nil || from < 0 || request.Cursor[:cut] != whole.id || whole.document != c.tab.State().Document {
			return nil, errStaleCursor
		}
		return whole.page(from, cmp.Or(request.MaxChars, whole.budget)), nil
	}
	whole, err := c.capture(ctx, request)
	if err != nil {
		return nil, err
	}
	page := whole.page(0, whole.budget)
	if page.Cursor != "" {
		c.tab.extract = whole
	}
	return page, nil
}

func (c *call) capture(ctx context.Context, request ExtractRequest) (*extraction, error) {
	mainOnly, read := cmp.Or(request.Format, "markdown") == "markdown" && request.Within == "" && request.CSS == "", (*chrome.Tab).Markup
	if mainOnly {
		read = (*chrome.Tab).DrawnMarkup
	} else if request.Format == "html" {
		read = (*chrome.Tab).SourceMarkup
	}
	markup, doc, state, err := c.markup(ctx, request.Within, request.CSS, read)
	if err != nil {
		return nil, err
	}
	if markup.PDF && request.Format == "tables" {
		return nil, fail(code.NotFound, "a PDF does not mark its tables; format text gives their rows, a line each")
	}
	whole := &extraction{id: fmt.Sprintf("%s:x%d", c.tab.id, c.lastExtract.Add(1)), document: state.Document, budget: cmp.Or(request.MaxChars, extractChars), cut: markup.Cut,
		Extraction: Extraction{URL: c.usableURL(state.URL), Format: cmp.Or(request.Format, "markdown"), CapturedAt: time.Now().UTC().Truncate(time.Second), Untrusted: true}}
	if state.Loading {
		whole.Notices = []Notice{stillLoading}
	}
	if request.CSS != "" && strings.TrimSpace(markup.HTML) == "" {
		whole.Notices = append(whole.Notices, notice("hint", "css matches %s, but what is hidden is left out, and only format html has SVG, styles and the head", figures.Counted(markup.Matches, "element")))
	}
	if mainOnly {
		if share := keepMainContent(doc, markup); share > 0 {
			whole.Notices = append(whole.Notices, notice("limit", "main content only, without %d%% of the page's text; css body or format text gives all", share))
		}
	}
	switch whole.Format {
	case "markdown":
		whole.Content, err = doc.Markdown()
	case "text":
		whole.Content = doc.Text()
	case "html":
		whole.Content = doc.HTML()
	case "links":
		for _, l := range doc.Links() {
			whole.Links = append(whole.Links, Link(l))
		}
	case "tables":
		for _, t := range doc.Tables() {
			whole.Tables = append(whole.Tables, Table(t))
		}
	}
	// The format may have put together what shows a secret.
	whole.Content = c.secrets.Scrub(whole.Content)
	return whole, err
}

// keepMainContent returns the percentage of the text that it left out, if that is much, and otherwise zero.
func keepMainContent(doc *extract.Document, markup chrome.Markup) int {
	if kept, all := doc.KeepMainContent(markup.Types); all-kept >= max(muchLeftOut, all/4) {
		return 100 * (all - kept) / all
	}
	return 0
}

// page returns as much as fits a budget, from a byte of the content or from an item.
func (e *extraction) page(from, budget int) *Extraction {
	out := e.Extraction
	var next int
	var hashed []byte
	switch e.Format {
	case "links":
		out.Links, next = pageOfLinks(e.Links, from, budget)
		hashed, _ = lines.Marshal(out.Links)
	case "tables":
		out.Tables, next = pageOfTables(e.Tables, from, budget)
		hashed, _ = lines.Marshal(out.Tables)
	default:
		out.Content, next = pageOfText(e.Content, from, budget)
		hashed = []byte(out.Content)
	}
	if out.Truncated = next > 0 || e.cut; next > 0 {
		out.Cursor = fmt.Sprintf("%s:%d", e.id, next)
	}
	sum := sha256.Sum256(hashed)
	out.SHA256 = hex.EncodeToString(sum[:])
	return &out
}
