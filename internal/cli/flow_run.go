package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
)

// flowRun has no variable for a flag that changes what a flow does to a site, since one left set would affect the next flow.
type flowRun struct {
	flowArgument
	Var      []string `sep:"none" placeholder:"NAME=VALUE" help:"Set a var. Repeatable. With NAME alone the value is that of the environment variable NAME, and stays out of the shell's history."`
	Each     string   `placeholder:"FILE" predictor:"file" help:"Run once for each row of this CSV, whose header names vars. Run again, it resumes: rows that passed, are unknown, or failed after a write to the site are not repeated."`
	Key      []string `placeholder:"COLUMN" help:"With --each, know a row by these columns, so that editing its other cells does not make it a new one."`
	Redo     []int    `placeholder:"ROW" help:"With --each, run these rows though they would be skipped."`
	Restart  bool     `help:"With --each, forget which rows have been run."`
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
	}
	return withoutCode(err)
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

func (c flowRun) run(ctx context.Context, a *app.App) error {
	if c.Each == "" && (c.Key != nil || c.Redo != nil || c.Restart) {
		return app.Usagef("--key, --redo and --restart are about the rows of --each")
	}
	vars, err := c.vars()
	if err != nil {
		return app.Usage(err)
	}
	source, err := a.Flows().Locate(app.ExpandHome(c.Flow))
	if err == nil {
		err = source.Read()
	}
	if err != nil {
		return err
	}
	options := flow.Options{Vars: vars, Pictures: c.Pictures, Update: c.Update, EachRow: c.Each != ""}
	if c.Each != "" {
		return a.WithReplays(ctx, options, func(b *browser.Browser, options flow.Options) error { return c.runEach(ctx, b, source, options) })
	}
	if _, err := source.Values(vars); err != nil {
		return app.Usagef("%w (--var NAME=VALUE)", err)
	}
	if c.DryRun {
		return a.WithReplays(ctx, options, func(b *browser.Browser, options flow.Options) error { return c.plan(b, source, options) })
	}
	options.Progress = terminalProgress(true)
	run, err := a.RunFlow(ctx, source, options)
	if err != nil {
		return err
	}
	if err := c.print(run, runContent(run)+runReport(run)); err != nil || run.Status == flow.Passed {
		return err
	}
	return exitCode(exitFailed)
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

func (c flowRun) plan(b *browser.Browser, source *flow.Source, options flow.Options) error {
	replay, err := flow.Prepare(b, source, options)
	if err != nil {
		return err
	}
	var rows [][]string
	for i, step := range replay.Plan {
		remark := ""
		if step.Policy != nil && step.Policy.URL != "" {
			remark = "allowed: " + step.Policy.URL
		}
		rows = append(rows, []string{fmt.Sprint(i + 1), step.Step, remark})
	}
	return c.print(map[string]any{"flow": source.Name, "dry_run": true, "steps": replay.Plan}, figures.Table(rows)+"dry run: nothing was done\n")
}
