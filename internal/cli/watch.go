package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

// watchCommand is the dashboard, opened at its view of the running sessions.
type watchCommand struct {
	dashboardCommand
}

func (c watchCommand) Run(ctx context.Context, a *app.App) error {
	return c.serve(ctx, a, "#watch", "Open that address in your own browser, and keep it from the agent: it can work its tabs and answer in your name. Ctrl+C stops watching.")
}
