package app

import (
	"cmp"
	"context"
	"math"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
	"github.com/leanbrowser/leanbrowser-mcp/internal/search"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

func (a *App) Readers() reader.Store { return reader.StoreIn(a.Home) }

// open loads a page, and tells the person of its notices.
func (a *App) open(ctx context.Context, b *browser.Browser, url string) error {
	opened, err := b.Open(ctx, browser.OpenRequest{URL: url})
	if err == nil {
		a.Warn(opened.Observation.Notices...)
	}
	return err
}

// Part is one reply about a page, as a value for JSON and as text.
type Part struct {
	Value        any
	Text, Cursor string
}

// PartReader reads the part at a cursor.
type PartReader func(b *browser.Browser, maxChars int, cursor string) (Part, error)

// ReadPage opens a URL and follows cursors until it has maxChars, or with 0 the whole page. It returns at least one part.
func (a *App) ReadPage(ctx context.Context, url string, maxChars int, read PartReader) (parts []Part, err error) {
	left := cmp.Or(maxChars, math.MaxInt)
	if left < snapshot.MinBudget {
		return nil, Usagef("--max-chars %d: give %d or more", left, snapshot.MinBudget)
	}
	err = a.WithBrowser(ctx, func(b *browser.Browser) error {
		if err := a.open(ctx, b, url); err != nil {
			return err
		}
		for cursor := ""; ; {
			part, err := read(b, min(left, snapshot.MaxBudget), cursor)
			lastAllowed := left <= snapshot.MaxBudget
			parts, cursor, left = append(parts, part), part.Cursor, left-utf8.RuneCountInString(part.Text)
			if err != nil || cursor == "" || lastAllowed || left < snapshot.MinBudget {
				return err
			}
		}
	})
	return parts, err
}

// ReadRows returns the records of a request. It first opens a URL, unless that is empty.
func (a *App) ReadRows(ctx context.Context, url string, request reader.Request) (result *reader.Result, err error) {
	err = a.wired(nil, func(w *wiring) error {
		return launch(ctx, w.options, func(b *browser.Browser) (err error) {
			ctx, done := w.span(ctx)
			if url != "" {
				err = a.open(ctx, b, url)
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
