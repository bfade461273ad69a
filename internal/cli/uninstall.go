package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

type uninstallCommand struct {
	hostChoice
}

func (c uninstallCommand) Run(ctx context.Context, a *app.App) error {
	machine, err := c.machine(a)
	if err != nil {
		return err
	}
	report, err := machine.Uninstall(ctx, c.Hosts, c.DryRun)
	if err != nil {
		return err
	}
	return c.report(report, report.String(), report.Err())
}
