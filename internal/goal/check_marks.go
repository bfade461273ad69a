package goal

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/rhetoric"
)

// MarkCount is how one page is worded.
type MarkCount struct {
	Words int `json:"words"`
	// Counts are by family, and have every one.
	Counts map[string]int `json:"counts"`
	// Marks are a page's words.
	Marks     []rhetoric.Mark `json:"marks,omitempty"`
	Untrusted bool            `json:"untrusted"`
	Capture
	Note string `json:"note"`
}

// CountMarks reads a page, and needs no judge.
func CountMarks(ctx context.Context, b *browser.Browser, url string) (*MarkCount, error) {
	var hidden values
	hidden.hideQuery(url)
	found := &MarkCount{Counts: map[string]int{}, Untrusted: true, Note: "These are counts of English wording. They do not say whether anything on the page is true or false."}
	text, err := found.read(ctx, b, url, &hidden)
	if err != nil {
		return nil, err
	}
	found.SHA256, found.Words, found.Marks = digest(text), len(strings.Fields(text)), rhetoric.Marks(text)
	for _, family := range rhetoric.Families() {
		found.Counts[family] = 0
	}
	for _, mark := range found.Marks {
		found.Counts[mark.Family]++
	}
	return found, nil
}
