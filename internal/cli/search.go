package cli

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/search"
)

type searchFlags struct {
	SearxngURL string `name:"searxng-url" env:"LEANBROWSER_SEARXNG_URL" group:"Features" placeholder:"URL" help:"Your SearXNG, which search and browser_search ask."`
}

func (f *flags) searchClient() (*search.Client, error) {
	client, err := search.New(search.Settings{URL: f.SearchFlags.SearxngURL, Deny: f.Deny, Proxy: f.Proxy, Strict: f.Redact == "strict"})
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

func addSearch(f *flags, k *kit) error {
	client, err := f.searchClient()
	if err == nil {
		k.table = append(k.table, client.Tool())
	}
	return err
}

type searchCommand struct {
	Query      []string `arg:"" help:"The words to search for."`
	MaxResults int      `env:"LEANBROWSER_MAX_RESULTS" default:"8" placeholder:"N" help:"How many to print, up to 50."`
	Page       int      `env:"LEANBROWSER_PAGE" default:"1" placeholder:"N" help:"Which of SearXNG's pages."`
	Language   string   `env:"LEANBROWSER_LANGUAGE" placeholder:"CODE" help:"A language, such as en or de-CH."`
	TimeRange  *string  `env:"LEANBROWSER_TIME_RANGE" enum:"day,week,month,year" placeholder:"SPAN" help:"Only from the last day, week, month or year."`
	Categories []string `env:"LEANBROWSER_CATEGORIES" placeholder:"NAME" help:"SearXNG's categories, such as news or it."`
	output
}

func (c searchCommand) Run(ctx context.Context, f *flags) error {
	client, err := f.searchClient()
	if err != nil {
		return err
	}
	request := search.Request{Query: strings.Join(c.Query, " "), MaxResults: c.MaxResults, Page: c.Page, Language: c.Language, Categories: c.Categories}
	if c.TimeRange != nil {
		request.TimeRange = *c.TimeRange
	}
	// Chrome does not start: the browser only checks the settings and redacts.
	return f.withBrowser(ctx, func(b *browser.Browser) error {
		found, err := client.Search(ctx, request, b.Redact)
		if code.Of(err) == code.SearchNotConfigured {
			return usageError{err}
		} else if err != nil {
			return err
		}
		for _, note := range found.Notes() {
			tell("%s", note)
		}
		return c.print(found, found.String())
	})
}
