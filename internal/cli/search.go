package cli

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/search"
)

type searchCommand struct {
	Query      []string `arg:"" help:"The words to search for."`
	MaxResults int      `env:"LEANBROWSER_MAX_RESULTS" default:"8" placeholder:"N" help:"How many to print, up to 50."`
	Page       int      `env:"LEANBROWSER_PAGE" default:"1" placeholder:"N" help:"Which of SearXNG's pages."`
	Language   string   `env:"LEANBROWSER_LANGUAGE" placeholder:"CODE" help:"A language, such as en or de-CH."`
	TimeRange  *string  `env:"LEANBROWSER_TIME_RANGE" enum:"day,week,month,year" placeholder:"SPAN" help:"Only from the last day, week, month or year."`
	Categories []string `env:"LEANBROWSER_CATEGORIES" placeholder:"NAME" help:"SearXNG's categories, such as news or it."`
	output
}

func (c searchCommand) Run(ctx context.Context, a *app.App) error {
	request := search.Request{Query: strings.Join(c.Query, " "), MaxResults: c.MaxResults, Page: c.Page, Language: c.Language, Categories: c.Categories}
	if c.TimeRange != nil {
		request.TimeRange = *c.TimeRange
	}
	found, err := a.Search(ctx, request)
	if code.Of(err) == code.SearchNotConfigured {
		return app.Usage(err)
	} else if err != nil {
		return err
	}
	for _, note := range found.Notes() {
		tell("%s", note)
	}
	return c.print(found, found.String())
}
