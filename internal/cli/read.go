package cli

import (
	"context"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
)

type readCommand struct {
	Name string `arg:"" predictor:"reader" help:"The reader's name."`
	rowFlags
	output
}

// rowFlags are what the commands that print records share.
type rowFlags struct {
	Param    []string `sep:"none" placeholder:"NAME=VALUE" help:"A parameter of the reader's address. Repeatable."`
	MaxPages int      `env:"LEANBROWSER_MAX_PAGES" placeholder:"N" help:"Read up to this many pages. The default is the reader's own, or 10."`
	CSV      bool     `name:"csv" env:"LEANBROWSER_CSV" help:"Print records as CSV."`
}

func (c readCommand) Run(ctx context.Context, a *app.App) error {
	return c.printRows(ctx, a, c.output, "", reader.Request{Reader: c.Name})
}

// printRows prints all the records of a request, or nothing. It first opens a URL, unless that is empty.
func (c rowFlags) printRows(ctx context.Context, a *app.App, out output, url string, request reader.Request) error {
	if c.CSV && out.JSON {
		return app.Usagef("give --csv or --json, not both")
	}
	for _, param := range c.Param {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return app.Usagef("--param needs NAME=VALUE, as in --param state=closed")
		}
		request.Params = append(request.Params, ordered.Field{Name: strings.TrimSpace(name), Value: value})
	}
	request.MaxPages = c.MaxPages
	if err := request.Check(); err != nil {
		return readerError(err)
	}
	result, err := a.ReadRows(ctx, url, request)
	if err != nil {
		return readerError(err)
	}
	if a.Warn(result.Notices...); result.MorePages {
		a.Warn(browser.Notice{Kind: "limit", Text: result.Summary()})
	}
	if c.CSV {
		return result.WriteCSV(stdout)
	}
	return out.print(result, result.Table())
}

// readerError makes a usage error of one that the arguments caused.
func readerError(err error) error {
	if code.Of(err) == code.InvalidParams {
		return app.Usagef("%s", code.Message(err))
	}
	return err
}
