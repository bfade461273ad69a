package goal

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Capture says which text a check has read.
type Capture struct {
	URL string `json:"url"`
	// SHA256 is the digest of that very text. Truncated means that the page has more.
	SHA256     string           `json:"sha256"`
	CapturedAt time.Time        `json:"captured_at"`
	Truncated  bool             `json:"truncated"`
	Notices    []browser.Notice `json:"notices"`
}

// read returns a page's text, without what is hidden.
func (c *Capture) read(ctx context.Context, b *browser.Browser, url string, hidden *values) (text string, err error) {
	err = b.Exclusively(ctx, func(ctx context.Context) error {
		opened, err := b.Open(ctx, browser.OpenRequest{URL: url})
		if err != nil {
			return err
		}
		if c.Notices = []browser.Notice{}; opened.Observation != nil {
			c.Notices = append(c.Notices, opened.Observation.Notices...)
		}
		for n, cursor := 0, ""; n == 0 || (cursor != "" && n < maxParts); n++ {
			part, err := b.Extract(ctx, browser.ExtractRequest{Format: "text", MaxChars: snapshot.MaxBudget, Cursor: cursor})
			if err != nil {
				return err
			}
			text, cursor = text+part.Content, part.Cursor
			c.URL, c.CapturedAt, c.Truncated = hidden.scrub(policy.RedactURL(part.URL)), part.CapturedAt, part.Truncated
		}
		return nil
	})
	return hidden.scrub(text), err
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
