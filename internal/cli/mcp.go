package cli

import (
	"context"
	"runtime/debug"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/mcp"
)

type mcpCommand struct{}

func (mcpCommand) Run(ctx context.Context, a *app.App) error {
	// A host keeps its servers for days, and little of this one's heap is live, so collecting early is cheap.
	debug.SetGCPercent(25)
	return a.ServeAgent(ctx, mcp.Serve)
}
