package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

type doctorCommand struct {
	output
}

func (c doctorCommand) Run(ctx context.Context, a *app.App) error {
	report, err := a.Diagnose(ctx, checkServerArgs)
	if err != nil {
		return err
	}
	if !report.OK {
		err = code.Fail(code.CheckFailed, "a check failed")
	}
	return c.report(report, report.String(), err)
}
