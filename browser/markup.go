package browser

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Markup is a whole page for a program to read, redacted as an Extraction is. All of it is untrusted.
type Markup struct {
	TabID, URL, Title string
	// Status is the document's HTTP status, or zero if that is not known.
	Status int
	// FailedRequest tells of a request for data that has failed since the last step began, if one has.
	FailedRequest string
	// HTML is what is shown, with shadow roots and frames in place, and with
	// data attributes and microdata. What is not shown is an empty element with
	// the attribute hidden. The attributes lb-block and lb-struck tell how an
	// element is drawn, and lb-part marks those that the request names.
	HTML string
	// Data is the page's embedded JSON and JSON-LD, a document each, without values that look secret.
	Data []string
	// Truncated means that a limit left some of the page unread.
	Truncated bool
}

// Markup returns a page at once. Of the request only TabID, Within and CSS count.
func (b *Browser) Markup(ctx context.Context, request ExtractRequest) (*Markup, error) {
	if err := (ExtractRequest{Within: request.Within, CSS: request.CSS}).check(); err != nil {
		return nil, err
	}
	return inTab(ctx, b, request.TabID, func(ctx context.Context, c *call) (*Markup, error) {
		raw, doc, state, err := c.markup(ctx, request.Within, request.CSS, (*chrome.Tab).WholeMarkup)
		if err != nil {
			return nil, err
		}
		m := &Markup{TabID: c.tab.id, URL: c.usableURL(state.URL), Title: c.safeTitle(raw.Title), HTML: doc.Whole(policy.LooksSecret), Truncated: raw.Cut}
		if failed := c.tab.FailedFetch(); failed != nil {
			m.FailedRequest = c.describeFailed(*failed)
		}
		if state.Response != nil {
			m.Status = state.Response.Status
		}
		for _, text := range raw.Data {
			if data, ok := extract.RedactJSON(text, c.usable, policy.LooksSecret); ok {
				m.Data = append(m.Data, data)
			}
		}
		return m, nil
	})
}

func (b *Browser) describeFailed(request chrome.FailedFetch) string {
	if request.Status != 0 {
		return fmt.Sprintf("%s got HTTP %d", b.quote(request.Address), request.Status)
	}
	return fmt.Sprintf("%s failed (%s)", b.quote(request.Address), b.safe(strings.TrimPrefix(request.Error, "net::")))
}

// markupReader is one of the forms in which a tab gives its markup.
type markupReader func(t *chrome.Tab, ctx context.Context, part chrome.Node, css string) (chrome.Markup, error)

// markup reads the tab, and parses it into a document that is safe to show.
func (c *call) markup(ctx context.Context, within, css string, read markupReader) (markup chrome.Markup, doc *extract.Document, state chrome.State, err error) {
	part, err := c.part(ctx, within)
	if err == nil {
		err = c.ready(ctx)
	}
	state = c.tab.State()
	switch {
	case err != nil:
	case state.Failure != "":
		err = c.loadFailure(state.URL, state.Failure, state.Response)
	default:
		markup, err = read(c.tab.Tab, ctx, part, css)
	}
	if why, ok := errors.AsType[chrome.UnreadablePDF](err); ok {
		err = fail(code.NotFound, "%s", why)
	}
	if err != nil {
		return markup, nil, state, err
	}
	if markup.Matches == 0 {
		return markup, nil, state, fail(code.NotFound, "nothing matches %s; format html shows the page's structure", c.quote(css))
	}
	if doc, err = extract.Parse(markup.HTML, &c.secrets.Secrets, c.usable, c.redactLink); err != nil {
		err = fail(code.NotPermitted, "%v; narrow it with css, or use browser_observe", err)
	}
	return markup, doc, state, err
}
