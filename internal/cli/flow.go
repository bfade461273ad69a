package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type flowCommand struct {
	Run     flowRun     `cmd:"" example:"flow run new-issue --each rows.csv" help:"Replay flows, or one for each row of a CSV. A run stops at the first step that fails."`
	Import  flowImport  `cmd:"" example:"flow import checkout.spec.ts" help:"Store a recording from Chrome's Recorder or Playwright's codegen as a flow."`
	List    flowList    `cmd:"" example:"flow list" help:"List the saved flows."`
	Show    flowShow    `cmd:"" example:"flow show new-issue --run last" help:"Print a flow's file, or one of its runs step by step."`
	Rm      flowRemove  `cmd:"" example:"flow rm new-issue" help:"Delete a saved flow and its runs."`
	Runs    flowRuns    `cmd:"" example:"flow runs new-issue" help:"List a flow's runs. The latest 50 that passed are kept, and the latest 50 that did not."`
	Pin     flowPin     `cmd:"" example:"flow pin new-issue" help:"Keep a run for good, as the one that others are compared with."`
	Compare flowCompare `cmd:"" example:"flow compare new-issue" help:"Show how a run differs from the pinned one, or else from the one before it."`
}

// flowArgument is the flow that a command is about.
type flowArgument struct {
	Flow string `arg:"" name:"name|file" predictor:"flow" help:"A saved flow's name, or a YAML file."`
}

func (c flowArgument) locate(a *app.App) (*flow.Source, error) {
	source, err := a.Flows().Locate(app.ExpandHome(c.Flow))
	return source, withoutCode(err)
}

type flowList struct {
	output
}

func (c flowList) Run(a *app.App) error {
	flows, err := a.Flows().List()
	if err != nil {
		return err
	}
	if len(flows) == 0 && !c.JSON {
		tell("There are no flows; an agent saves one with browser_flow (--tools flows).")
		return nil
	}
	rows := [][]string{{"NAME", "STEPS", "LAST RUN", "VARS"}}
	for _, summary := range flows {
		last := "never"
		if run := summary.LastRun; run != nil {
			last = fmt.Sprintf("%s, %s ago", run.Status, roughDuration(time.Since(run.Began)))
		}
		if summary.Problem != "" {
			last = "cannot be read"
			tell("%s", summary.Problem)
		}
		rows = append(rows, []string{summary.Name, strconv.Itoa(summary.Steps), last, summary.VarList()})
	}
	return c.print(map[string]any{"flows": flows}, figures.Table(rows))
}

type flowShow struct {
	flowArgument
	RunID string `name:"run" placeholder:"ID" help:"Show this run: an id, or last, previous or pinned."`
	output
}

func (c flowShow) Run(a *app.App) error {
	source, err := c.locate(a)
	if err != nil {
		return err
	}
	if c.RunID != "" {
		run, err := source.History.Run(c.RunID)
		if err != nil {
			return withoutCode(err)
		}
		var text strings.Builder
		for i, step := range run.Steps {
			text.WriteString(stepLine(i, run.Total, step) + "\n")
		}
		return c.print(run, text.String()+runReport(run))
	}
	if err := source.Read(); err != nil {
		return withoutCode(err)
	}
	return c.print(flow.Result{Flow: new(source.Summary()), YAML: source.Text}, snapshot.Clean(source.Text))
}

type flowRemove struct {
	Name string `arg:"" predictor:"flow" help:"The saved flow."`
}

func (c flowRemove) Run(a *app.App) error { return withoutCode(a.Flows().Remove(c.Name)) }
