package flow

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/rows"
)

// NotRun is the status of a row that has had no run.
const NotRun = "not_run"

// Each says how a flow is run for the rows of a CSV.
type Each struct {
	CSV string
	// Key names the columns that say which row is which. By default all values do, but for the sensitive ones.
	Key []string
	// Restart forgets what has been run, and Redo does so for the rows of some numbers.
	Restart bool
	Redo    []int
	// Preview only tells what would be run.
	Preview bool
}

// RowReport is what became of a row.
type RowReport struct {
	Row    int    `json:"row"`
	Line   int    `json:"line"`
	Status string `json:"status"`
	// Skipped means that an earlier command gave it its status, and that it is not run again.
	Skipped bool `json:"skipped"`
	// Wrote means that its run sent the site a write, other than a sign-in. If it failed, only Redo runs it again.
	Wrote bool `json:"wrote"`
	// Run is the id of its run, if it is known.
	Run        string      `json:"run"`
	Error      *code.Error `json:"error"`
	Screenshot string      `json:"screenshot,omitempty"`
	// Read is what its observe and extract steps read, also in an earlier run for as long as that is kept.
	Read []Reading `json:"read,omitempty"`
	// Results are what it read into vars, also in an earlier run.
	Results map[string]string `json:"results,omitempty"`
	// Values are the row's cells as they were read, in a preview. A sensitive var's is hidden.
	Values map[string]string `json:"values,omitempty"`
}

// Reading is what one step of a row read.
type Reading struct {
	// Step is its index, from 0.
	Step    int    `json:"step"`
	Content string `json:"content"`
}

func readingsOf(run *Run) (readings []Reading) {
	for i, step := range run.Steps {
		if step.Content != "" {
			readings = append(readings, Reading{i, step.Content})
		}
	}
	return readings
}

// Job is a flow and a CSV, all of whose rows have been checked.
type Job struct {
	// Reports has one for each row.
	Reports []RowReport
	// Notes name the columns with no var, and the vars with no column.
	Notes []string

	source  *Source
	options Options
	table   *rows.Table
	ledger  *rows.Ledger
	entries []*rows.Entry
	// healed is the source with the targets that rows have healed so far.
	healed atomic.Pointer[Source]
}

// PrepareEach is Prepare for every row. The job must be closed.
func PrepareEach(ctx context.Context, b *browser.Browser, source *Source, options Options, each Each) (*Job, error) {
	j := &Job{source: source, options: options}
	j.healed.Store(source)
	path, err := filepath.Abs(each.CSV)
	if err == nil {
		err = j.read(each.CSV)
	}
	if err != nil {
		return nil, code.Invalid("%v", err)
	}
	var identities []map[string]string
	for _, row := range j.table.Rows {
		replay, err := j.prepare(ctx, b, row)
		if failure, ok := errors.AsType[*code.Error](err); ok {
			failure.Message = fmt.Sprintf("%s: line %d: %s", each.CSV, row.Line, failure.Message)
			return nil, failure
		}
		identities = append(identities, j.identity(replay, row))
	}
	key, err := j.key(each.Key, identities[0])
	if at := slices.IndexFunc(each.Redo, func(n int) bool { return n < 1 || n > len(identities) }); at >= 0 {
		err = fmt.Errorf("--redo %d: the rows are numbered from 1 to %d", each.Redo[at], len(identities))
	}
	if err != nil {
		return nil, code.Invalid("%v", err)
	}
	if j.ledger, err = rows.Open(source.rowsPath(withoutLinks(path)), !each.Preview); err != nil {
		return nil, err
	}
	if each.Restart {
		j.ledger.Forget()
	}
	j.entries = j.ledger.Match(identities, key)
	if err := j.refuseOtherVars(identities, each); err != nil {
		j.Close()
		return nil, err
	}
	for i, row := range j.table.Rows {
		report := RowReport{Row: row.Number, Line: row.Line, Status: NotRun}
		if entry := j.entries[i]; mayBeWritten(entry) && !slices.Contains(each.Redo, row.Number) {
			report.Status, report.Skipped, report.Wrote, report.Run = entry.Status, true, entry.Wrote, entry.Run
			report.Results = entry.Results
			if run, err := source.History.load(entry.Run, ""); err == nil {
				report.Read = readingsOf(run)
			}
		}
		if each.Preview {
			report.Values = j.shown(row)
		}
		j.Reports = append(j.Reports, report)
	}
	return j, nil
}

// refuseOtherVars stops rows that were run with other values of --var. They may be a new day's work or the same again, and only the user knows.
func (j *Job) refuseOtherVars(identities []map[string]string, each Each) error {
	columns := slices.DeleteFunc(slices.Clone(j.table.Vars), func(name string) bool { _, known := identities[0][name]; return !known })
	if each.Key != nil || len(columns) == len(identities[0]) {
		return nil
	}
	for i, earlier := range j.ledger.Alike(identities, columns) {
		row := j.table.Rows[i]
		for _, entry := range earlier {
			changed := j.entries[i].Differences(entry)
			if changed == nil || mayBeWritten(j.entries[i]) || !mayBeWritten(entry) || slices.Contains(each.Redo, row.Number) {
				continue
			}
			skip := ""
			if len(columns) > 0 {
				skip = "--key " + strings.Join(columns, ",") + " to skip such rows, or "
			}
			return code.Invalid("row %d (line %d) was run earlier with another --var %s, so no row was run now. Add %s--key %s to run them once for each value",
				row.Number, row.Line, strings.Join(changed, " and "), skip, strings.Join(slices.Sorted(maps.Keys(identities[0])), ","))
		}
	}
	return nil
}

func (j *Job) shown(row rows.Row) map[string]string {
	values := maps.Clone(row.Values)
	for name := range values {
		if v, _ := j.source.Var(name); v.Sensitive() {
			values[name] = hiddenMark
		}
	}
	return values
}

func (j *Job) read(path string) error {
	if len(j.source.Vars) == 0 {
		return fmt.Errorf("%s has no vars for the rows to fill; put ${name} in its steps", j.source.Path)
	}
	data, err := store.ReadBytes(path, rows.MaxBytes)
	if err != nil {
		return err
	}
	if j.table, err = rows.Parse(data, j.source.VarNames()); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	given := slices.Clone(j.table.Vars)
	for name := range j.options.Vars {
		v, err := j.source.Var(name)
		if err != nil {
			return err
		} else if slices.Contains(j.table.Vars, v.Name) {
			return fmt.Errorf("%s has a column for %s, which --var gives too; keep one", path, v.Name)
		}
		given = append(given, v.Name)
	}
	for _, v := range j.source.Vars {
		if !slices.Contains(given, v.Name) && v.Default == nil {
			return fmt.Errorf("%s has no column for %s; add one, or give it with --var", path, v.Name)
		} else if !slices.Contains(given, v.Name) {
			j.Notes = append(j.Notes, fmt.Sprintf("%s has no column, so every row has its default", v.Name))
		}
	}
	j.Notes = append(j.Notes, j.table.Notes...)
	for _, column := range j.table.Unused {
		j.Notes = append(j.Notes, fmt.Sprintf("the column %.40q is not used", column))
	}
	return nil
}

func (j *Job) prepare(ctx context.Context, b *browser.Browser, row rows.Row) (*Replay, error) {
	options := j.options
	options.Row, options.Vars = row.Number, maps.Clone(row.Values)
	maps.Copy(options.Vars, j.options.Vars)
	return Prepare(ctx, b, j.healed.Load().copy(), options)
}

// identity is the values that a row is known by. Defaults are left out, since they may be edited,
// and so are concealed vars and sensitive ones that --var gives.
func (j *Job) identity(replay *Replay, row rows.Row) map[string]string {
	values := maps.Clone(row.Values)
	for name := range j.options.Vars {
		v, _ := j.source.Var(name)
		values[v.Name] = replay.inputs[v.Name]
	}
	maps.DeleteFunc(values, func(name, _ string) bool {
		v, _ := j.source.Var(name)
		return v.Concealed || (v.Sensitive() && !slices.Contains(j.table.Vars, name))
	})
	return values
}

func (j *Job) key(columns []string, identity map[string]string) (key []string, err error) {
	known := slices.Sorted(maps.Keys(identity))
	if columns == nil {
		return known, nil
	}
	for _, column := range columns {
		v, _ := j.source.Var(column)
		if !slices.Contains(known, v.Name) {
			return nil, fmt.Errorf("--key %.40q: give one or more of %s", column, strings.Join(known, ", "))
		}
		key = append(key, v.Name)
	}
	return key, nil
}

// Close lets another process take the job up.
func (j *Job) Close() { j.ledger.Close() }
