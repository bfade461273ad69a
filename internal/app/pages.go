package app

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
	"github.com/leanbrowser/leanbrowser-mcp/internal/search"
)

func (a *App) Readers() reader.Shelf { return reader.ShelfIn(a.Home) }

// Open loads a page, and tells the person of its notices.
func (a *App) Open(ctx context.Context, b *browser.Browser, url string) error {
	opened, err := b.Open(ctx, browser.OpenRequest{URL: url})
	if err == nil {
		a.Warn(opened.Observation.Notices...)
	}
	return err
}

// ReadRows returns the records of a request. It first opens a URL, unless that is empty.
func (a *App) ReadRows(ctx context.Context, url string, request reader.Request) (result *reader.Result, err error) {
	err = a.wired(nil, func(w *wiring) error {
		return launch(ctx, w.options, func(b *browser.Browser) (err error) {
			ctx, done := w.span(ctx)
			if url != "" {
				err = a.Open(ctx, b, url)
			}
			if err == nil {
				result, err = reader.New(a.Readers()).Read(ctx, b, request)
			}
			done(err)
			return err
		})
	})
	return result, err
}

func (a *App) searcher() (*search.Client, error) {
	client, err := search.New(search.Settings{URL: a.SearxngURL, Deny: a.Deny, Proxy: a.Proxy, Strict: a.Redact == "strict"})
	return client, Usage(err)
}

// Search asks SearXNG. Chrome does not start: the browser only checks the settings and redacts.
func (a *App) Search(ctx context.Context, request search.Request) (found *search.Results, err error) {
	client, err := a.searcher()
	if err != nil {
		return nil, err
	}
	err = a.WithBrowser(ctx, func(b *browser.Browser) error {
		found, err = client.Search(ctx, request, b.Redact)
		return err
	})
	return found, err
}
