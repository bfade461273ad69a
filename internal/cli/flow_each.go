package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/app"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

func (c flowRun) runEach(ctx context.Context, workers flow.Workers, source *flow.Source, options flow.Options) error {
	job, err := flow.PrepareEach(ctx, workers[0], source, options, flow.Each{CSV: app.ExpandHome(c.Each), Key: c.Key, Restart: c.Restart, Redo: c.Redo, Preview: c.DryRun})
	if err != nil {
		return err
	}
	defer job.Close()
	for _, note := range job.Notes {
		tell("%s", note)
	}
	counts, skipped, progress := noCounts(), 0, newProgressMeter("row")
	report := func(row flow.RowReport, run *flow.Run) {
		if counts[row.Status]++; row.Skipped {
			skipped++
		}
		if !c.JSON {
			progress.print(c.rowReport(row, run))
		}
	}
	if c.DryRun {
		for _, row := range job.Reports {
			report(row, nil)
		}
	} else {
		// After a kill the files stay so, and any row that had yet to run may then have been sent.
		if err := c.reports().Write(job.Report(flow.Unknown)); err != nil {
			return err
		}
		err = job.Play(ctx, workers, report, progress.show)
		progress.clear()
		err = errors.Join(err, c.reports().Write(job.Report(flow.NotRun)))
	}
	status := flow.Failed
	if counts[flow.Passed] == len(job.Reports) {
		status = flow.Passed
	} else if c.DryRun {
		status = flow.NotRun
	}
	summary := map[string]any{"flow": source.Name, "status": status, "dry_run": c.DryRun, "counts": counts, "skipped": skipped, "rows": job.Reports}
	return c.conclude(summary, c.rowsSummary(counts, job.Reports, skipped), err)
}

func (c flowRun) rowReport(row flow.RowReport, run *flow.Run) string {
	head := fmt.Sprintf("row %d (line %d): ", row.Row, row.Line)
	switch {
	case run != nil:
		text := fmt.Sprintf("%s%s, %s in %s\n", head, run.Status, run.Progress(), seconds(run.MS)) + runDetails(run)
		if needsRedo(row) {
			text += "  it had sent the site a write, which may have taken effect\n"
		}
		return text + runContent(run)
	case needsRedo(row):
		return fmt.Sprintf("%sfailed earlier after a write, skipped; see whether the site has it, and if not add --redo %d\n", head, row.Row)
	case row.Skipped && row.Status == flow.Unknown:
		return fmt.Sprintf("%sunknown since an earlier run, skipped; see whether the site has it, and if not add --redo %d\n", head, row.Row)
	case row.Skipped:
		return head + row.Status + " earlier, skipped\n"
	case c.DryRun:
		head += "would be run with"
		for _, name := range slices.Sorted(maps.Keys(row.Values)) {
			head += " " + name + "=" + snapshot.Quote(snapshot.Shorten(row.Values[name], 60))
		}
		return head + "\n"
	}
	return head + "not run\n"
}

// needsRedo is true of a row that failed after a write, which only --redo runs again.
func needsRedo(row flow.RowReport) bool { return row.Status == flow.Failed && row.Wrote }

func (c flowRun) rowsSummary(counts map[string]int, rows []flow.RowReport, skipped int) string {
	var held []string
	for _, row := range rows {
		if needsRedo(row) {
			held = append(held, fmt.Sprint(row.Row))
		}
	}
	line := tally(counts, len(rows), "row")
	switch {
	case c.DryRun:
		line += "; dry run: nothing was done"
	case skipped == len(rows) && held == nil:
		line += "; none was run now, and --restart would run them all again"
	case counts[flow.Failed]+counts[flow.NotRun] > len(held):
		line += "; " + c.resumeCommand() + " runs those that were not run, or failed before any write"
	}
	if held != nil && c.Restart {
		line += "\nfailed after a write, and run again only with, in place of --restart: --redo " + strings.Join(held, ",")
	} else if held != nil {
		line += "\nfailed after a write, and run again only with: --redo " + strings.Join(held, ",")
	}
	return line + "\n"
}

// resumeCommand describes the command that goes on from this one and repeats no row.
func (c flowRun) resumeCommand() string {
	var flags []string
	if c.Restart {
		flags = append(flags, "--restart")
	}
	if c.Redo != nil {
		flags = append(flags, "--redo")
	}
	if flags == nil {
		return "the same command"
	}
	return "this command without " + strings.Join(flags, " and ")
}
