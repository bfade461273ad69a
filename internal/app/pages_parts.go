package app

import (
	"context"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

// Extracting returns the PartReader that extracts a format from what a selector matches, or with none from the page.
func Extracting(ctx context.Context, format, css string) PartReader {
	return func(b *browser.Browser, tabID string, maxChars int, cursor string) (Part, error) {
		taken, err := b.Extract(ctx, browser.ExtractRequest{TabID: tabID, Format: format, CSS: css, MaxChars: maxChars, Cursor: cursor})
		if err != nil {
			return Part{}, err
		}
		part := Part{Value: taken, Text: reply.Content(taken), Cursor: taken.Cursor, Notices: slices.Clone(taken.Notices)}
		if cursor == "" && strings.TrimSpace(part.Text) == "" {
			part.Notices = append(part.Notices, browser.Notice{Kind: "hint", Text: "nothing was found in the format " + format})
		}
		if taken.Truncated && taken.Cursor == "" {
			part.Notices = append(part.Notices, browser.Notice{Kind: "limit", Text: "some of the page could not be read"})
		}
		return part, nil
	}
}

// AllNotices returns the notices of the page and its parts, each once.
func (page Page) AllNotices() []browser.Notice {
	notices := page.Notices
	for i, part := range page.Parts {
		for _, notice := range part.Notices {
			if !slices.Contains(notices, notice) {
				notices = append(notices, notice)
			}
		}
		if i == len(page.Parts)-1 && part.Cursor != "" {
			notices = append(notices, browser.Notice{Kind: "limit", Text: "there is more than --max-chars allows"})
		}
	}
	return notices
}
