package main

import (
	"context"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/jsonl"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type jsonlCommand struct{}

func (jsonlCommand) Run(ctx context.Context, f *flags) error {
	return f.withBrowser(ctx, false, func(b *browser.Browser) error { return jsonl.Serve(ctx, b, tools.Core(), os.Stdin, os.Stdout) })
}
