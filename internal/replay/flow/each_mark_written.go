package flow

import (
	"context"
	"errors"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/rows"
)

// playAndMarkRow marks a row on the disk before and after its run, so that a later command repeats no write.
func (j *Job) playAndMarkRow(ctx context.Context, i int) (*Run, error) {
	replay, err := j.prepare(j.table.Rows[i])
	if err != nil {
		return nil, err
	}
	// A kill from here on leaves the row unknown.
	if err := j.marks.Mark(j.entries[i], Unknown, "", false); err != nil {
		return nil, err
	}
	defer j.b.Close()
	run, err := replay.Play(ctx)
	if err != nil {
		return nil, errors.Join(err, j.marks.Mark(j.entries[i], Failed, "", false))
	}
	report := &j.Reports[i]
	report.Status, report.Run, report.Error, report.Screenshot = run.Status, run.ID, run.Error, run.Screenshot
	report.Wrote, report.Read = replay.wroteRow(j.table.Vars), readingsOf(run)
	if err = j.marks.Mark(j.entries[i], run.Status, run.ID, report.Wrote); err == nil && run.Error != nil && run.Error.Code == code.LaunchFailed {
		err = errors.New("the other rows were not run, since the browser does not start")
	}
	return run, err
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
