package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/judge"
	"github.com/leanbrowser/leanbrowser-mcp/internal/goal/model"
)

func (a *App) Goals() goal.Journal { return goal.NewJournal(a.Home) }

// Budgets are what a goal may use, from the command line or the dashboard.
type Budgets struct {
	MaxSteps  int     `env:"LEANBROWSER_MAX_STEPS" default:"25" help:"The most moves of a goal."`
	BudgetUSD float64 `name:"budget-usd" env:"LEANBROWSER_BUDGET_USD" default:"0.25" help:"The most that the judge may cost for a goal."`
	MaxTime   string  `env:"LEANBROWSER_MAX_TIME" default:"5m" help:"The most time for a goal."`
}

// EmptyTask has these budgets, and no goal yet.
func (b Budgets) EmptyTask() (task goal.Task, err error) {
	task = goal.Task{MaxSteps: b.MaxSteps, BudgetUSD: b.BudgetUSD}
	if task.MaxTime, err = goal.ParseTime(b.MaxTime); err != nil {
		return task, fmt.Errorf("--max-time: %w", err)
	}
	return task, task.CheckBudgets()
}

// RunGoal runs a task to its end in a browser of its own. An error means that it did not start.
// If saveAs names a flow, a run that succeeds is saved as one, and unsaved says why that failed.
func (a *App) RunGoal(ctx context.Context, task goal.Task, saveAs string, progress func(goal.Result)) (result goal.Result, unsaved, err error) {
	j, err := a.Judge()
	if err != nil {
		return result, nil, err
	}
	err = a.withRun(ctx, goal.Runner{Judge: j, Progress: progress}, task, saveAs != "", func(run *goal.Run) error {
		if result = run.Finish(ctx); saveAs != "" && result.Status == goal.Success {
			result.Flow, unsaved = a.saveFlow(run, saveAs)
		} else if saveAs != "" {
			a.Tell("no flow was saved, since the run did not succeed")
		}
		return nil
	})
	return result, unsaved, err
}

// FirstRequest returns what a task's run would first send to the judge, of which there need be none.
func (a *App) FirstRequest(ctx context.Context, task goal.Task) (body any, err error) {
	j, err := a.Judge()
	if err != nil && !errors.Is(err, judge.ErrNone) && !errors.Is(err, model.ErrStopped) {
		return nil, err
	}
	err = a.withRun(ctx, goal.Runner{Judge: j}, task, false, func(run *goal.Run) error {
		body, err = run.FirstRequest(ctx)
		return err
	})
	return body, err
}

// withRun completes the runner. Only a run that is recorded can become a flow.
func (a *App) withRun(ctx context.Context, runner goal.Runner, task goal.Task, recorded bool, work func(*goal.Run) error) error {
	return a.wired(nil, func(w *wiring) error {
		w.options.Describe = recorded
		return launch(ctx, w.options, func(b *browser.Browser) error {
			runner.Browser, runner.Journal = b, a.Goals()
			run, err := runner.NewRun(task)
			if err != nil {
				return err
			}
			return work(run)
		})
	})
}

// saveFlow returns the flow's file.
func (a *App) saveFlow(run *goal.Run, name string) (string, error) {
	recorded, notes, err := run.Flow()
	if err != nil {
		return "", fmt.Errorf("the goal was reached, but no flow could be made of the run: %w", err)
	}
	source, backup, err := a.Flows().Save(name, recorded)
	if err != nil {
		return "", fmt.Errorf("the goal was reached, but its flow was not saved: %s", code.Message(err))
	}
	if backup != "" {
		notes = append(notes, "the flow that had this name is kept as "+backup)
	}
	for _, note := range notes {
		a.Tell("%s", note)
	}
	a.Tell("saved %s; 'leanbrowser-mcp flow run %s' replays it", source.Path, name)
	return source.Path, nil
}
