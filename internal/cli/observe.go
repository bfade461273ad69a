package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

type observeCommand struct {
	URL   string `arg:"" help:"The page to open."`
	Scope string `env:"LEANBROWSER_SCOPE" default:"view" enum:"view,page" help:"The first screen, or the whole page."`
	Query string `env:"LEANBROWSER_QUERY" placeholder:"WORDS" help:"Print the best matches in the whole page."`
	paging
}

func (c observeCommand) Run(ctx context.Context, a *app.App) error {
	return c.printPages(ctx, a, []string{c.URL}, 1, func(b *browser.Browser, tabID string, maxChars int, cursor string) (app.Part, error) {
		seen, err := b.Observe(ctx, browser.ObserveRequest{TabID: tabID, Scope: c.Scope, Query: c.Query, MaxChars: maxChars, Cursor: cursor})
		if err != nil {
			return app.Part{}, err
		}
		return app.Part{Value: seen, Text: seen.Text + "\n", Cursor: seen.Cursor, Notices: seen.Notices}, nil
	})
}
