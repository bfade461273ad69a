package main

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type extractCommand struct {
	URL    string `arg:"" help:"The page to open."`
	Format string `env:"LEANBROWSER_FORMAT" default:"markdown" enum:"markdown,text,html,links,tables" help:"One of ${enum}. Markdown is the main content only."`
	CSS    string `name:"css" env:"LEANBROWSER_CSS" placeholder:"SELECTOR" help:"Take only what this matches."`
	paging
}

func (c extractCommand) Run(ctx context.Context, f *flags) error {
	return c.printPage(ctx, f, c.URL, func(b *browser.Browser, maxChars int, cursor string) (part, error) {
		taken, err := b.Extract(ctx, browser.ExtractRequest{Format: c.Format, CSS: c.CSS, MaxChars: maxChars, Cursor: cursor})
		if err != nil {
			return part{}, err
		}
		if taken.Truncated && taken.Cursor == "" {
			warn(browser.Notice{Kind: "limit", Text: "some of the page could not be read"})
		}
		return part{taken, tools.Content(taken), taken.Cursor}, nil
	})
}
