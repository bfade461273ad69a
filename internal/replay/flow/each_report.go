package flow

import (
	"fmt"
	"slices"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/report"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/rows"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// Report has a case for each row, whichever command ran it. pending is the status of those that have had no run.
func (j *Job) Report(pending string) report.Report {
	r := report.Report{Name: j.source.Name, Columns: j.table.Columns, Results: j.source.resultNames()}
	secret := j.secretColumns()
	for i, row := range j.Reports {
		c := report.Case{Flow: j.source.Name, Name: fmt.Sprintf("row %d", row.Row), Cells: slices.Clone(j.table.Rows[i].Cells), Status: pending}
		if row.Status != NotRun {
			entry := j.entries[i]
			c.Status, c.MS, c.Error, c.Screenshot, c.Results = row.Status, entry.MS, entry.Error, row.Screenshot, row.Results
		}
		for column, cell := range c.Cells {
			if secret[column] && cell != "" {
				c.Cells[column] = hiddenMark
			}
		}
		r.Cases = append(r.Cases, c)
	}
	return r
}

// secretColumns marks those of concealed vars, those whose names look secret, and those that any row has typed into a secret field.
func (j *Job) secretColumns() (secret []bool) {
	for _, column := range j.table.Columns {
		v, _ := j.source.Var(column)
		typed := slices.ContainsFunc(j.entries, func(entry *rows.Entry) bool { return slices.Contains(entry.Concealed, v.Name) })
		secret = append(secret, typed || v.Sensitive() || policy.LooksSecret(column, "x"))
	}
	return secret
}

// concealedVars are those that the run has typed into secret fields.
func (r *Replay) concealedVars() (names []string) {
	for i, step := range r.run.Steps {
		if step.Receipt != nil && !r.typedPlain[i] {
			names = append(names, r.source.varsOf(i, "text")...)
		}
	}
	return names
}
