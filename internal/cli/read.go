package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/internal/reader"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

func addReaders(f *flags, k *kit) error {
	k.change("browser_extract", func(tool tools.Tool) tools.Tool {
		return reader.New(f.shelf()).Extend(tool, k.serves(tools.Flows))
	})
	return nil
}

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

func (c readCommand) Run(ctx context.Context, f *flags) error {
	return c.printRows(ctx, f, c.output, "", reader.Request{Reader: c.Name})
}

// printRows prints all the records of a request, or nothing. It first opens a URL, unless that is empty.
func (c rowFlags) printRows(ctx context.Context, f *flags, out output, url string, request reader.Request) error {
	if c.CSV && out.JSON {
		return usageError{errors.New("give --csv or --json, not both")}
	}
	for _, param := range c.Param {
		name, value, ok := strings.Cut(param, "=")
		if !ok {
			return usageError{errors.New("--param needs NAME=VALUE, as in --param state=closed")}
		}
		request.Params = append(request.Params, ordered.Field{Name: strings.TrimSpace(name), Value: value})
	}
	request.MaxPages = c.MaxPages
	if err := request.Check(); err != nil {
		return readerError(err)
	}
	k, err := f.kit()
	if err != nil {
		return err
	}
	return readerError(k.run(ctx, func(b *browser.Browser) (err error) {
		ctx, done := k.span(ctx)
		defer func() { done(err) }()
		if url != "" {
			opened, err := b.Open(ctx, browser.OpenRequest{URL: url})
			if err != nil {
				return err
			}
			warn(opened.Observation.Notices...)
		}
		result, err := reader.New(f.shelf()).Read(ctx, b, request)
		if err != nil {
			return err
		}
		if warn(result.Notices...); result.MorePages {
			warn(browser.Notice{Kind: "limit", Text: result.Summary()})
		}
		if c.CSV {
			return result.WriteCSV(stdout)
		}
		return out.print(result, result.Table())
	}))
}

// readerError makes a usage error of one that the arguments caused.
func readerError(err error) error {
	if code.Of(err) == code.InvalidParams {
		return usageError{errors.New(code.Message(err))}
	}
	return err
}
