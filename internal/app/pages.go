package app

import (
	"cmp"
	"context"
	"math"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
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
	Notices      []browser.Notice
}

// PartReader reads the part of a tab at a cursor.
type PartReader func(b *browser.Browser, tabID string, maxChars int, cursor string) (Part, error)

// Page is the parts of a page, of which there is at least one, or why there are none.
type Page struct {
	// URL is the one that was asked for, redacted.
	URL     string
	Parts   []Part
	Notices []browser.Notice
	Err     error
}

// maxConcurrency is how many pages may load at once.
const maxConcurrency = 16

// ReadPages reads each URL in a tab of its own, some at once, up to maxChars of it or with 0 all. One that fails stops no other.
func (a *App) ReadPages(ctx context.Context, urls []string, concurrency, maxChars int, read PartReader) ([]Page, error) {
	if maxChars = cmp.Or(maxChars, math.MaxInt); maxChars < snapshot.MinBudget {
		return nil, Usagef("--max-chars %d: give %d or more", maxChars, snapshot.MinBudget)
	}
	if concurrency < 1 || concurrency > maxConcurrency {
		return nil, Usagef("--concurrency %d: give from 1 to %d", concurrency, maxConcurrency)
	}
	pages := make([]Page, len(urls))
	return pages, a.WithBrowser(ctx, func(b *browser.Browser) error {
		var reading errgroup.Group
		reading.SetLimit(concurrency)
		for i, url := range urls {
			reading.Go(func() error {
				pages[i] = readPage(ctx, b, url, maxChars, read, len(urls) > concurrency)
				return context.Cause(ctx)
			})
		}
		return reading.Wait()
	})
}

// readPage closes its tab again if others are waiting for room.
func readPage(ctx context.Context, b *browser.Browser, url string, left int, read PartReader, makeRoom bool) Page {
	opened, err := b.Open(ctx, browser.OpenRequest{URL: url, NewTab: true})
	page := Page{URL: b.Redact(url), Err: err}
	if opened == nil || opened.Observation == nil {
		page.Err = cmp.Or[error](err, code.Fail(code.TabNotFound, "the page closed its tab"))
		return page
	}
	tabID := opened.Observation.TabID
	if makeRoom {
		defer b.Act(ctx, browser.ActRequest{TabID: tabID, Step: browser.Step{Kind: "close_tab"}}) //nolint:errcheck // the browser's end closes it too
	}
	if err == nil {
		page.Notices = opened.Observation.Notices
	}
	for cursor := ""; page.Err == nil; {
		var part Part
		part, page.Err = read(b, tabID, min(left, snapshot.MaxBudget), cursor)
		lastAllowed := left <= snapshot.MaxBudget
		page.Parts, cursor, left = append(page.Parts, part), part.Cursor, left-utf8.RuneCountInString(part.Text)
		if cursor == "" || lastAllowed || left < snapshot.MinBudget {
			break
		}
	}
	return page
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
