package browser

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Response tells how the main document was served. Its headers are untrusted hints.
type Response struct {
	URL       string            `json:"url"`
	Status    int               `json:"status"`
	MediaType string            `json:"media_type"`
	Headers   map[string]string `json:"headers"`
	// Truncated means that the headers were cut to 4 KiB.
	Truncated bool `json:"truncated"`
}

const maxHeaderBytes = 4096

var shownHeaders = []string{"link", "content-location", "x-agent-surface", "substrate-disposition", "x-substrate-disposition",
	"x-kingdom", "x-token-cost", "x-byte-count", "x-joy-index"}

// queryInHeader finds the query of any URL in a header, relative ones too.
var queryInHeader = regexp.MustCompile(`[?#][^\s<>"]*=[^\s<>"]*`)

func (b *Browser) describeResponse(r *chrome.Response) *Response {
	if r == nil {
		return nil
	}
	out := &Response{URL: b.safeURL(r.URL), Status: r.Status, MediaType: b.safe(r.MediaType), Headers: map[string]string{}}
	room := maxHeaderBytes
	for _, name := range shownHeaders {
		value := r.Header(name)
		if value == "" {
			continue
		}
		value = b.safe(queryInHeader.ReplaceAllStringFunc(strings.ReplaceAll(value, "\n", ", "), policy.RedactURL))
		if room -= len(name); len(value) > room {
			for out.Truncated = true; room > 0 && !utf8.RuneStart(value[room]); {
				room--
			}
			value = value[:max(room, 0)]
		}
		if room -= len(value); value != "" {
			out.Headers[name] = value
		}
	}
	return out
}
