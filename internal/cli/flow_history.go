package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

type flowRuns struct {
	flowArgument
	output
}

func (c flowRuns) Run(a *app.App) error {
	source, err := c.locate(a)
	if err != nil {
		return err
	}
	runs, problems := source.History.Runs()
	if len(runs) == 0 && !c.JSON {
		tell("No run of this flow is kept.")
		return problems
	}
	rows := [][]string{{"RUN", "AGE", "STATUS", "PASSED", "TOOK", ""}}
	for _, run := range runs {
		var remarks []string
		if run.Pinned {
			remarks = append(remarks, "pinned")
		}
		if run.Row > 0 {
			remarks = append(remarks, fmt.Sprint("row ", run.Row))
		}
		if run.Error != nil {
			remarks = append(remarks, run.Error.Code)
		}
		rows = append(rows, []string{run.ID, roughDuration(time.Since(run.Began)), run.Status, run.Progress(), seconds(run.MS), strings.Join(remarks, ", ")})
	}
	return errors.Join(c.print(map[string]any{"runs": runs}, figures.Table(rows)), problems)
}

type flowPin struct {
	flowArgument
	RunID string `arg:"" name:"run" default:"last" help:"An id, or last or previous."`
	Clear bool   `help:"Pin no run."`
}

func (c flowPin) Run(a *app.App) error {
	source, err := c.locate(a)
	if err != nil {
		return err
	} else if c.Clear {
		return source.History.Pin("")
	}
	run, err := source.History.Run(c.RunID)
	if err == nil {
		err = source.History.Pin(run.ID)
	}
	if err == nil {
		tell("%s (%s) is pinned", run.ID, run.Status)
	}
	return withoutCode(err)
}

type flowCompare struct {
	flowArgument
	RunID string `arg:"" name:"run" default:"last" help:"An id, or last, previous or pinned."`
	With  string `placeholder:"ID" help:"Compare it with this run."`
	output
}

func (c flowCompare) Run(a *app.App) error {
	source, err := c.locate(a)
	if err != nil {
		return err
	}
	var before *flow.Run
	after, err := source.History.Run(c.RunID)
	if err == nil && c.With != "" {
		before, err = source.History.Run(c.With)
	} else if err == nil {
		before, err = source.History.Baseline(after)
	}
	if err != nil {
		return withoutCode(err)
	}
	comparison := flow.Compare(before, after)
	var text strings.Builder
	fmt.Fprintf(&text, "- %s: %s in %s\n+ %s: %s in %s\n", before.ID, before.Status, seconds(before.MS), after.ID, after.Status, seconds(after.MS))
	for _, d := range comparison.Differences {
		text.WriteString(strings.TrimPrefix(d.Step+", "+d.What+":\n", ", "))
		for _, side := range [][2]string{{"-", d.Before}, {"+", d.After}} {
			for line := range strings.Lines(side[1]) {
				fmt.Fprintf(&text, "  %s %s\n", side[0], strings.TrimSuffix(line, "\n"))
			}
		}
	}
	if comparison.Same {
		text.WriteString("no difference\n")
	}
	return c.print(comparison, snapshot.Clean(text.String()))
}
