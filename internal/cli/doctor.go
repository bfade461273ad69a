package cli

import (
	"context"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/setup/doctor"
)

type doctorCommand struct {
	output
}

func (c doctorCommand) Run(ctx context.Context, f *flags) error {
	report, err := f.diagnose(ctx)
	if err != nil {
		return err
	}
	if !report.OK {
		err = code.Fail(code.CheckFailed, "a check failed")
	}
	return c.report(report, report.String(), err)
}

// diagnose runs the checks of the browser, and then each feature's.
func (f *flags) diagnose(ctx context.Context) (*doctor.Report, error) {
	k := &kit{}
	var err error
	if k.options, err = f.options(); err == nil {
		err = addAttachment(f, k)
	}
	if err != nil {
		return nil, err
	}
	report := doctor.Run(ctx, k.options)
	for _, check := range []func(context.Context, *flags, *doctor.Report){checkVault, checkHosts, checkJudge} {
		check(ctx, f, report)
	}
	return report, nil
}
