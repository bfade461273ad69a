package main

import (
	"cmp"
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

// wholeReply is the most characters that one reply can hold.
const wholeReply = 60_000

type observeCommand struct {
	URL      string `arg:"" help:"The page to open."`
	Scope    string `env:"LEANBROWSER_SCOPE" default:"view" enum:"view,page" help:"The first screen, or the whole page."`
	Query    string `env:"LEANBROWSER_QUERY" placeholder:"WORDS" help:"Print the best matches in the whole page."`
	MaxChars int    `env:"LEANBROWSER_MAX_CHARS" placeholder:"N" help:"Print no more than this. The default is all."`
	output
}

func (c observeCommand) Run(ctx context.Context, f *flags) error {
	return f.withBrowser(ctx, false, func(b *browser.Browser) error {
		opened, err := b.Open(ctx, browser.OpenRequest{URL: c.URL})
		if err != nil {
			return err
		}
		warn(opened.Observation.Notices)
		request := browser.ObserveRequest{Scope: c.Scope, Query: c.Query, MaxChars: cmp.Or(c.MaxChars, wholeReply)}
		for {
			seen, err := b.Observe(ctx, request)
			if err != nil {
				return err
			}
			if err := c.print(seen, seen.Text+"\n"); err != nil || !goesOn(seen.Cursor, c.MaxChars) {
				return err
			}
			request.Cursor = seen.Cursor
		}
	})
}

// goesOn tells whether to follow a cursor, and says so when --max-chars has cut the output.
func goesOn(cursor string, maxChars int) bool {
	if cursor != "" && maxChars != 0 {
		warn([]browser.Notice{{Kind: "limit", Text: "there is more than --max-chars allows"}})
	}
	return cursor != "" && maxChars == 0
}
