package cli

import (
	"context"
	"encoding/json"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
)

type extractCommand struct {
	URLs        []string `arg:"" name:"url" sep:"none" help:"The pages to open."`
	Format      string   `env:"LEANBROWSER_FORMAT" default:"markdown" enum:"markdown,text,html,links,tables,records" help:"One of ${enum}. Markdown is the main content only."`
	CSS         string   `name:"css" env:"LEANBROWSER_CSS" placeholder:"SELECTOR" help:"Take only what this matches."`
	Concurrency int      `default:"4" placeholder:"N" help:"Load this many pages at once. The default is ${default}."`
	paging

	Example string `placeholder:"JSON" help:"Print every row like this one, given as an object of names and values."`
	Fields  string `placeholder:"JSON" help:"Print the rows that an object of names and CSS selectors finds."`
	Next    string `placeholder:"NAME" help:"Follow the control of this name to further rows."`
	SaveAs  string `placeholder:"NAME" help:"Keep the reader for the read command."`
	rowFlags
}

func (c extractCommand) printRecords(ctx context.Context, a *app.App) error {
	if len(c.URLs) > 1 {
		return app.Usagef("records are read from one URL; --next follows it to further pages")
	}
	request := reader.Request{Next: c.Next, SaveAs: c.SaveAs, ExtractRequest: browser.ExtractRequest{Format: c.Format, CSS: c.CSS}}
	if c.Format == "markdown" {
		request.Format = "records"
	}
	for _, flag := range []struct {
		name, text string
		into       *ordered.Object
	}{{"example", c.Example, &request.Example}, {"fields", c.Fields, &request.Fields}} {
		if flag.text != "" && json.Unmarshal([]byte(flag.text), flag.into) != nil {
			return app.Usagef(`--%s must be a JSON object, in quotes that the shell keeps: '{"title":"…"}'`, flag.name)
		}
	}
	if c.MaxChars != 0 {
		return app.Usagef("records are printed whole; bound them with --max-pages, not --max-chars")
	}
	return c.printRows(ctx, a, c.output, c.URLs[0], request)
}

func (c extractCommand) Run(ctx context.Context, a *app.App) error {
	if c.Format == "records" || c.Example+c.Fields+c.Next+c.SaveAs != "" {
		return c.printRecords(ctx, a)
	}
	if c.CSV || c.MaxPages != 0 || len(c.Param) > 0 {
		tell("--csv, --max-pages and --param count only with --example or --fields")
	}
	return c.printPages(ctx, a, c.URLs, c.Concurrency, app.Extracting(ctx, c.Format, c.CSS))
}
