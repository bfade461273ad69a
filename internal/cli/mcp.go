package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/mcp"
)

type mcpCommand struct{}

func (mcpCommand) Run(ctx context.Context, a *app.App) error { return a.ServeAgent(ctx, mcp.Serve) }
