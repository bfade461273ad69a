package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type flowCommand struct {
	Run     flowRun     `cmd:"" example:"flow run new-issue --each rows.csv" help:"Replay a flow, once or for each row of a CSV. It stops at the first step that fails."`
	List    flowList    `cmd:"" example:"flow list" help:"List the saved flows."`
	Show    flowShow    `cmd:"" example:"flow show new-issue --run last" help:"Print a flow's file, or one of its runs step by step."`
	Rm      flowRemove  `cmd:"" example:"flow rm new-issue" help:"Delete a saved flow and its runs."`
	Runs    flowRuns    `cmd:"" example:"flow runs new-issue" help:"List a flow's runs. The latest 50 that passed are kept, and the latest 50 that did not."`
	Pin     flowPin     `cmd:"" example:"flow pin new-issue" help:"Keep a run for good, as the one that others are compared with."`
	Compare flowCompare `cmd:"" example:"flow compare new-issue" help:"Show how a run differs from the pinned one, or else from the one before it."`
}

func (f *flags) flows() flow.Library { return flow.Library{Home: f.home()} }

func addFlows(f *flags, k *kit) error {
	if !k.serves(tools.Flows) {
		return nil
	}
	finder, err := f.finder()
	server := &flow.Server{Library: f.flows(), Finder: finder}
	k.options.Describe = true
	k.onAttempt(server.Record)
	k.options.OnSave = server.RecordSave
	k.table = append(k.table, server.Tool())
	return err
}

// withReplays is withBrowser for work that replays flows. It completes the options.
func (f *flags) withReplays(ctx context.Context, options flow.Options, work func(*browser.Browser, flow.Options) error) error {
	k, err := f.kit()
	if err == nil {
		options.Finder, err = f.finder()
	}
	if err != nil {
		return err
	}
	k.options.Describe, k.options.WatchWrites, options.Span = true, options.EachRow, k.span
	return k.run(ctx, func(b *browser.Browser) error { return work(b, options) })
}

// runFlow replays a flow that has been read in a browser of its own, and keeps the run. The error means that no step was run.
func (f *flags) runFlow(ctx context.Context, source *flow.Source, options flow.Options) (run *flow.Run, err error) {
	err = f.withReplays(ctx, options, func(b *browser.Browser, options flow.Options) error {
		replay, err := flow.Prepare(b, source, options)
		if err == nil {
			run, err = replay.Play(ctx)
		}
		return err
	})
	return run, err
}

// flowArgument is the flow that a command is about.
type flowArgument struct {
	Flow string `arg:"" name:"name|file" predictor:"flow" help:"A saved flow's name, or a YAML file."`
}

func (a flowArgument) locate(f *flags) (*flow.Source, error) {
	source, err := f.flows().Locate(expandHome(a.Flow))
	return source, withoutCode(err)
}

type flowList struct {
	output
}

func (c flowList) Run(f *flags) error {
	flows, err := f.flows().List()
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
			last = fmt.Sprintf("%s, %s ago", run.Status, span(time.Since(run.Began)))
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

func (c flowShow) Run(f *flags) error {
	source, err := c.locate(f)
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

func (c flowRemove) Run(f *flags) error { return withoutCode(f.flows().Remove(c.Name)) }
