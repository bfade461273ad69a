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

// collectOften keeps a report's garbage small. It costs little, as the figures that stay hold no pointers.
func collectOften() { debug.SetGCPercent(30) }

type statsCommand struct {
	period
	output
}

func (c statsCommand) Run(ctx context.Context, a *app.App) error {
	since, err := c.start()
	if err != nil {
		return err
	}
	collectOften()
	stats, err := a.Stats(ctx, since)
	if err != nil {
		return err
	}
	return c.print(stats, stats.String())
}
