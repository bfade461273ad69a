package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/report"
)

// flowRun has no variable for a flag that changes what a flow does to a site, since one left set would affect the next flow.
type flowRun struct {
	Flows    []string `arg:"" name:"name|file" predictor:"flow" help:"A saved flow's name, or a YAML file. Several are each run in a fresh browser, and one that fails stops no other."`
	Var      []string `sep:"none" placeholder:"NAME=VALUE" help:"Set a var. Repeatable. With NAME alone the value is that of the environment variable NAME, and stays out of the shell's history."`
	Each     string   `placeholder:"FILE" predictor:"file" help:"Run once for each row of this CSV, whose header names vars. Run again, it resumes: rows that passed, are unknown, or failed after a write to the site are not repeated."`
	Key      []string `placeholder:"COLUMN" help:"With --each, know a row by these columns, so that editing its other cells does not make it a new one."`
	Redo     []int    `placeholder:"ROW" help:"With --each, run these rows though they would be skipped."`
	Restart  bool     `help:"With --each, forget which rows have been run."`
	Parallel int      `default:"1" placeholder:"N" help:"Run this many rows or flows at a time."`
	Out      string   `placeholder:"FILE" predictor:"file" help:"Write a CSV of each row's columns, its status and its results."`
	JUnit    string   `name:"junit" placeholder:"FILE" predictor:"file" help:"Write a JUnit report, with a test case for each flow or row."`
	DryRun   bool     `env:"LEANBROWSER_DRY_RUN" help:"Check the flow, its vars, the rows and the policy, and say what would be done. No browser starts."`
	Update   bool     `help:"Write healed targets into a flow that is given as a file, as is always done for a saved one."`
	Pictures bool     `env:"LEANBROWSER_PICTURES" help:"Keep a screenshot of each step, not only of one that fails."`
	output
}

func (c flowRun) Run(ctx context.Context, a *app.App) error {
	err := c.run(ctx, a)
	_, reported := errors.AsType[exitCode](err)
	_, usage := errors.AsType[app.UsageError](err)
	if err != nil && !reported && !usage {
		c.printNotRun(err)
		c.reportNotRun(err)
	}
	return withoutCode(err)
}

// reportNotRun keeps a CI server from reading an earlier command's JUnit report as this one's. --out is left, as it holds results.
func (c flowRun) reportNotRun(err error) {
	if name := strings.Join(c.Flows, " "); !c.DryRun {
		_ = report.Files{JUnit: c.reports().JUnit}.Write(report.Report{Name: name, Cases: []report.Case{{Flow: name, Name: name, Status: flow.NotRun, Error: failureOf(err)}}})
	}
}

// printNotRun gives --json its document for a failure that came before the first step.
func (c flowRun) printNotRun(err error) {
	_ = c.print(map[string]any{"status": flow.NotRun, "error": failureOf(err)}, "")
}

// reportBrokenConfig is printNotRun for a command line that was not run.
func reportBrokenConfig(line *kong.Context, err error) {
	if commandName(line) == "flow run" && wantsJSON(line) {
		flowRun{output: output{JSON: true}}.printNotRun(err)
	}
}

func (c flowRun) reports() report.Files {
	return report.Files{CSV: app.ExpandHome(c.Out), JUnit: app.ExpandHome(c.JUnit)}
}

func (c flowRun) checkFlags() error {
	// A flow's name may hold no =, and the word is not repeated, as it may be a password.
	for _, word := range c.Flows[1:] {
		if _, err := os.Stat(word); err != nil && strings.Contains(word, "=") {
			return withoutStrayValue(errors.New("unexpected argument " + word))
		}
	}
	switch {
	case c.Each == "" && (c.Key != nil || c.Redo != nil || c.Restart):
		return errors.New("--key, --redo and --restart are about the rows of --each")
	case c.Each != "" && len(c.Flows) > 1:
		return errors.New("--each takes one flow; to run several for each row, write one whose steps are those flows")
	}
	return nil
}

func (c flowRun) run(ctx context.Context, a *app.App) error {
	vars, err := c.vars()
	if err = cmp.Or(c.checkFlags(), err); err != nil {
		return app.Usage(err)
	}
	sources, inputs, err := a.ReadFlows(c.Flows)
	if c.Each != "" {
		inputs = append([]string{app.ExpandHome(c.Each)}, inputs...)
	}
	if err := c.reports().Check(inputs...); err != nil {
		return app.Usage(err)
	}
	if err != nil {
		return err
	}
	a.NoAsk = a.NoAsk || c.DryRun
	options := flow.Options{Vars: vars, Pictures: c.Pictures, Update: c.Update, EachRow: c.Each != ""}
	return a.WithWorkers(ctx, c.Parallel, options, func(workers flow.Workers, options flow.Options) error {
		if c.Each != "" {
			return c.runEach(ctx, workers, sources[0], options)
		}
		return c.runOnce(ctx, workers, sources, options)
	})
}

// conclude prints the summary of some rows or flows. err is what kept some from running, or a report from being written.
func (c flowRun) conclude(summary map[string]any, text string, err error) error {
	summary["error"] = failureOf(err)
	if err = errors.Join(withoutCode(err), c.print(summary, text)); err != nil {
		tell("%s: %v", programName, err)
	}
	if err != nil || summary["status"] == flow.Failed {
		return exitCode(exitFailed)
	}
	return nil
}

func (c flowRun) vars() (map[string]string, error) {
	vars := map[string]string{}
	for i, pair := range c.Var {
		name, value, given := strings.Cut(pair, "=")
		if !given {
			// The word is not repeated, as it may be a secret that lost its name.
			if value, given = os.LookupEnv(name); !given {
				return nil, fmt.Errorf("--var number %d has no = and names no environment variable; write NAME=VALUE", i+1)
			}
		}
		vars[strings.TrimSpace(name)] = value
	}
	return vars, nil
}
