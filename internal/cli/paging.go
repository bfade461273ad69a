package cli

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

// paging is what the commands that print a page share.
type paging struct {
	MaxChars int `env:"LEANBROWSER_MAX_CHARS" placeholder:"N" help:"Print no more than this. The default is all."`
	output
}

// printPage prints all the parts of a page, or none.
func (p paging) printPage(ctx context.Context, a *app.App, url string, read app.PartReader) error {
	parts, err := a.ReadPage(ctx, url, p.MaxChars, read)
	if err != nil {
		return err
	}
	last := &parts[len(parts)-1]
	if last.Text != "" && !strings.HasSuffix(last.Text, "\n") {
		last.Text += "\n"
	}
	for _, part := range parts {
		if err := p.print(part.Value, part.Text); err != nil {
			return err
		}
	}
	if last.Cursor != "" {
		a.Warn(browser.Notice{Kind: "limit", Text: "there is more than --max-chars allows"})
	}
	return nil
}
