package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/costs/journal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/serve/dashboard"
)

type dashboardCommand struct {
	Port uint16 `env:"LEANBROWSER_DASHBOARD_PORT" placeholder:"N" help:"The port. The default is a free one."`
	transcripts
	budgets
	output
}

func (c dashboardCommand) Run(ctx context.Context, f *flags) error {
	// Settings that no run could start with are refused now, where they can be mended.
	model, err := c.emptyTask()
	if err != nil {
		return usageError{err}
	}
	if err := f.vet(ctx); err != nil {
		return err
	}
	collectOften()
	commands := dashboard.Commands{
		Stats: func(ctx context.Context, since time.Time) (*journal.Stats, error) {
			return journal.Summarize(ctx, f.journalDir(), since)
		},
		Measure: c.measure, Doctor: f.diagnose, Judge: f.judge, Settings: f.settings(),
		Flows: f.flows(), RunFlow: f.runFlow, Goals: f.goalJournal(), RunGoal: f.runGoal, Budgets: model,
	}
	return dashboard.Serve(ctx, int(c.Port), commands, func(address string) error {
		defer tell("Open that address in a browser, and keep it to yourself: it can run your flows. Ctrl+C stops the dashboard.")
		return c.print(map[string]string{"url": address}, fmt.Sprintln(address))
	})
}
