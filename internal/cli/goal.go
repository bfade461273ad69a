package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
)

func addGoal(f *flags, k *kit) error {
	service := goal.NewService(f.judge, f.goalJournal())
	k.table, k.cleanups = append(k.table, service.Tool()), append(k.cleanups, service.Close)
	if k.serves(tools.Goal) {
		k.onAttempt(goal.Notice)
	}
	return nil
}

func (f *flags) goalJournal() goal.Journal { return goal.NewJournal(f.home()) }

// budgets are what a goal may use, from the command line or the dashboard.
type budgets struct {
	MaxSteps  int     `env:"LEANBROWSER_MAX_STEPS" default:"25" help:"The most moves of a goal."`
	BudgetUSD float64 `name:"budget-usd" env:"LEANBROWSER_BUDGET_USD" default:"0.25" help:"The most that the judge may cost for a goal."`
	MaxTime   string  `env:"LEANBROWSER_MAX_TIME" default:"5m" help:"The most time for a goal."`
}

// emptyTask has these budgets, and no goal yet.
func (b budgets) emptyTask() (task goal.Task, err error) {
	task = goal.Task{MaxSteps: b.MaxSteps, BudgetUSD: b.BudgetUSD}
	if task.MaxTime, err = goal.ParseTime(b.MaxTime); err != nil {
		return task, fmt.Errorf("--max-time: %w", err)
	}
	return task, task.CheckBudgets()
}

// runGoal runs a task to its end in a browser of its own. An error means that it did not start.
func (f *flags) runGoal(ctx context.Context, task goal.Task, progress func(goal.Result)) (result goal.Result, err error) {
	err = f.withRun(ctx, task, runUse{progress: progress}, func(run *goal.Run) error {
		result = run.Finish(ctx)
		return nil
	})
	return result, err
}

// runUse is what a run is for. A dry one needs no judge, and a recorded one can become a flow.
type runUse struct {
	progress      func(goal.Result)
	dry, recorded bool
}

func (f *flags) withRun(ctx context.Context, task goal.Task, use runUse, work func(*goal.Run) error) error {
	j, err := f.judge()
	if err != nil && (!use.dry || !errors.Is(err, judge.ErrNone)) {
		return err
	}
	k, err := f.kit()
	if err != nil {
		return err
	}
	k.options.Describe = k.options.Describe || use.recorded
	k.onAttempt(goal.Notice)
	return k.run(ctx, func(b *browser.Browser) error {
		run, err := goal.Runner{Browser: b, Judge: j, Journal: f.goalJournal(), Progress: use.progress}.NewRun(task)
		if err != nil {
			return err
		}
		return work(run)
	})
}
