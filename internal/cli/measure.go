package cli

import (
	"context"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/measure"
)

type measureCommand struct {
	app.Transcripts
	period
	ShowPrices bool `help:"Print the built-in prices, as a file to edit for --prices."`
	output
}

func (c measureCommand) Run(ctx context.Context) error {
	if c.ShowPrices {
		_, err := fmt.Print(measure.ListPrices)
		return err
	}
	since, err := c.start()
	if err != nil {
		return err
	}
	limitGarbage()
	report, err := c.Measure(ctx, since)
	if err != nil {
		return err
	}
	return c.print(report, report.String())
}
