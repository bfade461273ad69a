package cli

import (
	"context"
	"os"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/jsonl"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

type jsonlCommand struct{}

func (jsonlCommand) Run(ctx context.Context, f *flags) error {
	k, err := f.kit(tools.Groups()...)
	if err != nil {
		return err
	}
	return k.run(ctx, func(b *browser.Browser) error { return jsonl.Serve(ctx, b, k.table, os.Stdin, os.Stdout) })
}
