package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/jsonl"
)

type jsonlCommand struct{}

func (jsonlCommand) Run(ctx context.Context, a *app.App) error {
	return a.ServeScript(ctx, jsonl.Serve)
}
