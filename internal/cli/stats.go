package cli

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
)

// period is how far back a report goes.
type period struct {
	Since string `env:"LEANBROWSER_SINCE" placeholder:"AGE|DATE" help:"Leave out what is older, such as 24h, 7d or 2026-10-25. The default is all."`
}

func (p period) start() (time.Time, error) {
	since, err := figures.Since(p.Since, time.Now())
	if err != nil {
		return since, app.Usagef("--since %w", err)
	}
	return since, nil
}

// limitGarbage collects garbage sooner than Go would, since a report on a large file makes much of it.
func limitGarbage() { debug.SetGCPercent(30) }

type statsCommand struct {
	period
	output
}

func (c statsCommand) Run(ctx context.Context, a *app.App) error {
	since, err := c.start()
	if err != nil {
		return err
	}
	limitGarbage()
	stats, err := a.Stats(ctx, since)
	if err != nil {
		return err
	}
	return c.print(stats, stats.String())
}
