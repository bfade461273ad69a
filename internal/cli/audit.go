package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
)

type auditCommand struct {
	app.Audit
	output
}

func (c auditCommand) Run(ctx context.Context, a *app.App) error {
	report, err := a.Audit(ctx, c.Audit)
	if report.Audit == nil {
		return err
	}
	if a.Warn(report.Notices...); report.Lighthouse != nil {
		a.Warn(report.Lighthouse.Notices...)
	}
	return c.report(report, report.String(), err)
}
