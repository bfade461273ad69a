package cli

import (
	"context"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/dashboard"
)

type dashboardCommand struct {
	Port uint16 `env:"LEANBROWSER_DASHBOARD_PORT" placeholder:"N" help:"The port. The default is a free one."`
	app.Transcripts
	app.Budgets
	output
}

func (c dashboardCommand) Run(ctx context.Context, a *app.App) error {
	return c.serve(ctx, a, "", "Open that address in a browser, and keep it to yourself: it can run your flows and change your settings. Ctrl+C stops the dashboard.")
}

// serve prints the address of a view, and then the advice.
func (c dashboardCommand) serve(ctx context.Context, a *app.App, view, advice string) error {
	// Settings that no run could start with are refused now, where they can be mended.
	budgets, err := c.EmptyTask()
	if err != nil {
		return app.Usage(err)
	}
	if err := a.CheckSettings(ctx); err != nil {
		return err
	}
	limitGarbage()
	served := dashboard.Config{App: a, Transcripts: c.Transcripts, Budgets: budgets, CheckArgs: checkServerArgs}
	return dashboard.Serve(ctx, int(c.Port), served, func(address string) error {
		defer tell("%s", advice)
		return c.print(map[string]string{"url": address + view}, fmt.Sprintln(address+view))
	})
}
