package cli

import (
	"context"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/mcp"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type mcpCommand struct{}

func (mcpCommand) Run(ctx context.Context, f *flags) error {
	k, err := f.serverKit()
	if err != nil {
		return err
	}
	k.options.Guards = !f.NoGuards
	return k.run(ctx, func(b *browser.Browser) error {
		return mcp.Serve(ctx, b, tools.Select(k.table, k.groups), os.Stdin, os.Stdout)
	})
}
