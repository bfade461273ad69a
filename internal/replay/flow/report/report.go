// Package report writes what became of some flows or rows: as CSV for a spreadsheet, and as JUnit XML for a CI server.
package report

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/sheet"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Report is the cases of one command. Whoever makes it takes the secrets out.
type Report struct {
	Name string
	// Columns name each case's Cells, and Results the results that one may have.
	Columns, Results []string
	Cases            []Case
}

// Case is a flow, or a row.
type Case struct {
	Flow, Name string
	Cells      []string
	// Status is passed, failed, unknown or not_run.
	Status     string
	MS         int64
	Error      *code.Error
	Screenshot string
	Results    map[string]string
}

// resultNames has each once.
func (r Report) resultNames() (names []string) {
	for _, name := range r.Results {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// header keeps the names apart. The status keeps its name, then the results, and a column gives way to both.
func (r Report) header() []string {
	own := []string{"status"}
	distinct := func(prefix, name string, others []string) string {
		for slices.ContainsFunc(others, func(other string) bool { return fold.Name(other) == fold.Name(name) }) {
			name = prefix + name
		}
		return name
	}
	for _, name := range r.resultNames() {
		own = append(own, distinct("result_", name, own))
	}
	header := slices.Clone(r.Columns)
	for i, name := range header {
		if distinct("input_", name, own) != name {
			header[i] = distinct("input_", name, slices.Concat(own, header))
		}
	}
	return append(header, own...)
}

// CSV has a line for each case: its cells, its status and its results.
func (r Report) CSV() []byte {
	lines, results := [][]string{r.header()}, r.resultNames()
	for _, c := range r.Cases {
		line := append(slices.Clone(c.Cells), c.Status)
		for _, name := range results {
			line = append(line, c.Results[name])
		}
		lines = append(lines, line)
	}
	for _, line := range lines {
		for i, cell := range line {
			line[i] = snapshot.Clean(cell)
		}
	}
	var out bytes.Buffer
	_ = sheet.Write(&out, lines) // a buffer takes all
	if utf8.RuneCount(out.Bytes()) < out.Len() {
		// Without the mark, Excel would read it in the system's code page.
		return append([]byte("\uFEFF"), out.Bytes()...)
	}
	return out.Bytes()
}
