package main

import (
	"context"
	"errors"

	"github.com/leanbrowser/leanbrowser-mcp/internal/doctor"
)

type doctorCommand struct {
	output
}

func (c doctorCommand) Run(ctx context.Context, f *flags) error {
	options, err := f.options()
	if err != nil {
		return err
	}
	report := doctor.Run(ctx, options)
	if err := c.print(report, report.String()); err != nil || report.OK {
		return err
	}
	return errors.New("a check failed")
}
