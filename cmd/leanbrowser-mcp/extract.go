package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type extractCommand struct {
	URL      string `arg:"" help:"The page to open."`
	Format   string `env:"LEANBROWSER_FORMAT" default:"markdown" enum:"markdown,text,html,links,tables" help:"One of ${enum}. Markdown is the main content only."`
	CSS      string `name:"css" env:"LEANBROWSER_CSS" placeholder:"SELECTOR" help:"Take only what this matches."`
	MaxChars int    `env:"LEANBROWSER_MAX_CHARS" placeholder:"N" help:"Print no more than this. The default is all."`
	output
}

func (c extractCommand) Run(ctx context.Context, f *flags) error {
	return f.withBrowser(ctx, false, func(b *browser.Browser) error {
		opened, err := b.Open(ctx, browser.OpenRequest{URL: c.URL})
		if err != nil {
			return err
		}
		warn(opened.Observation.Notices)
		request := browser.ExtractRequest{Format: c.Format, CSS: c.CSS, MaxChars: cmp.Or(c.MaxChars, wholeReply)}
		for {
			part, err := b.Extract(ctx, request)
			if err != nil {
				return err
			}
			text, more := tools.Content(part), goesOn(part.Cursor, c.MaxChars)
			if !more && text != "" && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			if err := c.print(part, text); err != nil || !more {
				return err
			}
			request.Cursor = part.Cursor
		}
	})
}
