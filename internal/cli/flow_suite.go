package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// runOnce runs each flow once. All are checked before the first runs.
func (c flowRun) runOnce(ctx context.Context, workers flow.Workers, sources []*flow.Source, options flow.Options) error {
	alone := len(sources) == 1
	if alone {
		options.Progress = terminalProgress()
	}
	suite := flow.NewSuite(sources, options)
	if err := suite.CheckVars(); err != nil {
		return app.Usagef("%w (--var NAME=VALUE)", err)
	}
	plans, err := suite.Prepare(ctx, workers[0])
	if err != nil {
		return err
	} else if c.DryRun {
		return c.printPlans(sources, plans)
	}
	if err := c.reports().Write(suite.Report(flow.Unknown)); err != nil {
		return err
	}
	if alone {
		return c.playAlone(ctx, workers, suite)
	}
	counts, progress := noCounts(), newProgressMeter("flow")
	var runs []any
	err = suite.Play(ctx, workers, func(source *flow.Source, run *flow.Run) {
		status, text := flow.NotRun, snapshot.Clean(source.Name)+" not run\n"
		if run == nil {
			runs = append(runs, map[string]any{"flow": source.Name, "status": status})
		} else {
			status, text, runs = run.Status, runContent(run)+runReport(run), append(runs, run)
		}
		if counts[status]++; !c.JSON {
			progress.print(text)
		}
	}, progress.show)
	progress.clear()
	err = errors.Join(err, c.reports().Write(suite.Report(flow.NotRun)))
	status := flow.Failed
	if counts[flow.Passed] == len(sources) {
		status = flow.Passed
	}
	return c.conclude(map[string]any{"status": status, "counts": counts, "runs": runs}, tally(counts, len(sources), "flow")+"\n", err)
}

// playAlone prints the run itself.
func (c flowRun) playAlone(ctx context.Context, workers flow.Workers, suite *flow.Suite) error {
	err := suite.PlayOne(ctx, workers[0], 0)
	if err != nil {
		return err
	}
	run := suite.Runs[0]
	if err = errors.Join(c.reports().Write(suite.Report(flow.NotRun)), c.print(run, runContent(run)+runReport(run))); err != nil {
		tell("%s: %v", programName, err)
	}
	if err != nil || run.Status != flow.Passed {
		return exitCode(exitFailed)
	}
	return nil
}

func (c flowRun) printPlans(sources []*flow.Source, plans [][]flow.Planned) error {
	var documents []map[string]any
	text := ""
	for i, plan := range plans {
		var rows [][]string
		for i, step := range plan {
			remark := ""
			if step.Policy != nil && step.Policy.URL != "" {
				remark = "allowed: " + step.Policy.URL
			}
			rows = append(rows, []string{fmt.Sprint(i + 1), step.Step, remark})
		}
		if len(plans) > 1 {
			text += snapshot.Clean(sources[i].Name) + ":\n"
		}
		text += figures.Table(rows)
		documents = append(documents, map[string]any{"flow": sources[i].Name, "dry_run": true, "steps": plan})
	}
	document := documents[0]
	if len(plans) > 1 {
		document = map[string]any{"dry_run": true, "flows": documents}
	}
	return c.print(document, text+"dry run: nothing was done\n")
}
