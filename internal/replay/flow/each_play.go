package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/rows"
)

// Play runs the rows that are not skipped, each in a fresh browser, and tells of every row in turn; run is nil for one
// that was not run. A row that fails stops no other. The error is what kept the rest from running.
func (j *Job) Play(ctx context.Context, workers Workers, tell func(report RowReport, run *Run), progress func(ended, total int)) error {
	defer j.source.History.prune()
	runs := make([]*Run, len(j.Reports))
	q := queue{progress: progress}
	q.tell = func(i int) {
		tell(j.Reports[i], runs[i])
		runs[i] = nil
	}
	again := make([]bool, len(j.Reports))
	var played atomic.Int64
	q.play = func(i int, b *browser.Browser) (err error) {
		// Pruning reads every kept run, which is too much for each row.
		if runs[i], err = j.playRow(ctx, b, i); played.Add(1)%keptRuns == 0 {
			j.source.History.prune()
		}
		if j.lostBeforeWriting(j.Reports[i]) && ctx.Err() == nil && !again[i] {
			again[i] = true
			return errAgain
		}
		return err
	}
	return q.run(ctx, workers, len(j.Reports), func(i int) bool { return j.Reports[i].Skipped })
}

// lostBeforeWriting tells a row that failed only as its node did, and that another can therefore run.
func (j *Job) lostBeforeWriting(row RowReport) bool {
	return j.options.OnGrid && row.Status == Failed && !row.Wrote && row.Error != nil && code.Is(row.Error, code.BrowserCrashed, code.LaunchFailed)
}

// playRow marks a row in the ledger before and after its run, so that a later command repeats no write.
func (j *Job) playRow(ctx context.Context, b *browser.Browser, i int) (*Run, error) {
	replay, err := j.prepare(ctx, b, j.table.Rows[i])
	if err != nil {
		return nil, err
	}
	// A kill from here on leaves the row unknown.
	if err := j.ledger.Begin(j.entries[i], Unknown); err != nil {
		return nil, err
	}
	run, err := replay.Play(ctx)
	if err != nil {
		return nil, errors.Join(err, j.ledger.End(j.entries[i], rows.Outcome{Status: Failed}))
	}
	if run.Status != Passed {
		// Whether it may be run again depends on all that its pages have sent, so they are stopped first.
		b.Close()
		replay.noteWrites()
	} else if len(replay.healed) > 0 {
		j.healed.Store(replay.source)
	}
	outcome := rows.Outcome{Status: run.Status, Run: run.ID, Wrote: replay.wroteRow(j.table.Vars), MS: run.MS, Error: run.Error, Results: run.Results, Concealed: replay.concealedVars()}
	report := &j.Reports[i]
	report.Status, report.Run, report.Error, report.Screenshot = run.Status, run.ID, run.Error, run.Screenshot
	report.Wrote, report.Read, report.Results = outcome.Wrote, readingsOf(run), outcome.Results
	return run, cmp.Or(j.ledger.End(j.entries[i], outcome), stopsOthers(run, "rows"), j.options.Login.err())
}

// copy returns a source whose steps a run may heal while others are under way.
func (s *Source) copy() *Source {
	copied, file := *s, *s.Flow
	file.Steps = slices.Clone(file.Steps)
	copied.Flow = &file
	return &copied
}

// wroteRow tells whether the run has sent a write that another run of its row would repeat.
// Until a step uses one of the row's columns, two kinds of write do not count: what the first page
// sends as it loads, and a sign-in, which is every write up to the first after a secret was typed.
func (r *Replay) wroteRow(columns []string) (wrote bool) {
	var used, signingIn bool
	for i, step := range r.run.Steps {
		written := r.source.Steps[i]
		used = used || slices.ContainsFunc(r.source.varsOf(i), func(name string) bool { return slices.Contains(columns, name) })
		signingIn = signingIn || (step.Status != Skipped && written.Kind().EntersText && written.Kind().Fills && (written.Arg("secret") != "" || !r.typedPlain[i]))
		if opening := i == 0 && written.Arg("url") != ""; step.Wrote && (used || !opening) {
			wrote, signingIn = used || !signingIn, false
		}
	}
	return wrote
}

// mayBeWritten tells a row that the site has, or may have, and that is therefore not run again.
func mayBeWritten(entry *rows.Entry) bool {
	return entry.Status != "" && (entry.Status != Failed || entry.Wrote)
}
