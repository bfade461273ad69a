package main

import (
	"context"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/mcp"
)

type mcpCommand struct{}

func (mcpCommand) Run(ctx context.Context, f *flags) error {
	return f.withBrowser(ctx, !f.NoGuards, func(b *browser.Browser) error { return mcp.Serve(ctx, b, os.Stdin, os.Stdout) })
}
