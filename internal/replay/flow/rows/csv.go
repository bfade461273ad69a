// Package rows reads the CSV that a flow is run for, and remembers which of its rows have been run.
package rows

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/spell"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/store"
)

// The limits of a CSV.
const (
	maxRows  = 10_000
	MaxBytes = 16 << 20
	// maxPreamble is how many records, such as a title, may come before the header.
	maxPreamble = 20
)

// noSeparator is in no text, so with it each line is one cell.
const noSeparator = '\x1f'

// Table is a CSV as values for a flow's vars.
type Table struct {
	// Vars are those that have a column, and Unused the other columns.
	Vars, Unused []string
	// Columns are all of the header's cells.
	Columns []string
	Rows    []Row
	// Notes tell of the lines that are not blank, and were not taken for rows.
	Notes []string
}

// Row is one record under the header.
type Row struct {
	// Number counts the rows from 1, and Line is where it starts in the file.
	Number, Line int
	Values       map[string]string
	// Cells has one for each of the table's Columns.
	Cells []string
}

type record struct {
	line  int
	cells []string
}

// Parse reads a CSV whose header names some of vars, whatever its separator and their case. An error gives the line and the cause.
func Parse(data []byte, vars []string) (*Table, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) {
		return nil, errors.New("this is a workbook; save the sheet as CSV UTF-8")
	}
	text, err := store.Text(data)
	if err != nil {
		return nil, err
	}
	separator, headerLine := findHeader(text, vars)
	if headerLine == 0 {
		return nil, fmt.Errorf("line 1: no header names a var of the flow; the first row must name the columns, from %s", strings.Join(vars, ", "))
	}
	// What is above the header need not be CSV at all.
	lines := strings.SplitAfter(text, "\n")
	records, err := read(lines, headerLine-1, separator, maxRows+2)
	if err != nil {
		return nil, err
	}
	table, err := tabulate(records[0], records[1:], vars)
	if err == nil && strings.TrimSpace(strings.Join(lines[:headerLine-1], "")) != "" {
		table.Notes = append(table.Notes, fmt.Sprintf("line %d is the header, and what stands above it is not run", headerLine))
	}
	return table, err
}

// findHeader returns the separator and the line under which the most vars are named.
func findHeader(text string, vars []string) (separator rune, line int) {
	lines := slices.Collect(strings.Lines(text[:min(len(text), 1<<18)]))
	most, tried := 0, 0
	for i := 0; i < len(lines) && tried < maxPreamble; i++ {
		if strings.TrimSpace(lines[i]) == "" {
			continue
		}
		tried++
		for _, candidate := range []rune{',', ';', '\t', '|'} {
			records, _ := read(lines[:min(len(lines), i+10)], i, candidate, 1)
			if len(records) == 0 || records[0].line != i+1 {
				continue
			}
			cells := records[0].cells
			named := len(slices.DeleteFunc(slices.Clone(vars), func(name string) bool { return indexOfName(cells, name) < 0 }))
			if len(cells) == 1 {
				candidate = noSeparator
			}
			// With a wrong separator, a header of one column and an empty one would pass too.
			if named > most || (named == most && line == i+1 && separator == noSeparator) {
				most, separator, line = named, candidate, i+1
			}
		}
	}
	return separator, line
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return fold.Letters(other) == fold.Letters(name) })
}

// read returns up to limit records that are not blank, after the first skip lines.
func read(lines []string, skip int, separator rune, limit int) (records []record, err error) {
	open := func(lines []string) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(strings.Join(lines, "")))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		return reader
	}
	for reader := open(lines[skip:]); len(records) < limit; {
		cells, err := reader.Read()
		from, offset := reader, skip
		fault, _ := errors.AsType[*csv.ParseError](err)
		if errors.Is(err, csv.ErrBareQuote) && fault.StartLine == fault.Line {
			// A quote inside a cell that does not start with one is just a character, as in 5" nail.
			offset = skip + fault.Line - 1
			from = open(lines[offset : offset+1])
			from.LazyQuotes = true
			if cells, err = from.Read(); err == nil && strings.Contains(cells[len(cells)-1], "\n") {
				err = csv.ErrQuote
			}
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return records, fmt.Errorf(`line %d: a quoted cell is not closed where it should be; end it with ", and write a " inside it as ""`, skip+fault.StartLine)
		}
		for i := range cells {
			// Only quotes make the space around a value a part of it.
			if line, column := from.FieldPos(i); !strings.HasPrefix(lines[offset+line-1][min(column-1, len(lines[offset+line-1])):], `"`) {
				cells[i] = strings.TrimSpace(cells[i])
			}
		}
		if line, _ := from.FieldPos(0); strings.TrimSpace(strings.Join(cells, "")) != "" {
			records = append(records, record{offset + line, cells})
		}
	}
	return records, nil
}

// readHeader returns a table with no rows, and each var's column.
func readHeader(header record, vars []string) (*Table, map[string]int, error) {
	t, columns := &Table{Columns: header.cells}, map[string]int{}
	for t.Columns[len(t.Columns)-1] == "" {
		t.Columns = t.Columns[:len(t.Columns)-1]
	}
	for i, cell := range header.cells {
		at := indexOfName(vars, cell)
		if at < 0 && cell != "" {
			t.Unused = append(t.Unused, cell)
		} else if at >= 0 && slices.Contains(t.Vars, vars[at]) {
			return nil, nil, fmt.Errorf("line %d: two columns are named %s; rename one", header.line, vars[at])
		} else if at >= 0 {
			t.Vars, columns[vars[at]] = append(t.Vars, vars[at]), i
		}
	}
	// A misspelt column would leave its var at the default in every row.
	for _, cell := range t.Unused {
		if name := spell.Nearest(cell, vars); !slices.Contains(t.Vars, name) && resembles(fold.Letters(cell), fold.Letters(name)) {
			return nil, nil, fmt.Errorf("line %d: the column %.40q is no var of the flow; did you mean %s? Rename it, either way", header.line, cell, name)
		}
	}
	return t, columns, nil
}

func tabulate(header record, records []record, vars []string) (*Table, error) {
	t, columns, err := readHeader(header, vars)
	if err != nil {
		return nil, err
	}
	for _, r := range records {
		// Files that were joined bring their headers along. With one column, a value may be that word.
		switch again := slices.EqualFunc(r.cells, header.cells, func(a, b string) bool { return strings.EqualFold(strings.TrimPrefix(a, "\ufeff"), b) }); {
		case again && len(t.Vars)+len(t.Unused) > 1:
			t.Notes = append(t.Notes, fmt.Sprintf("line %d repeats the header, and is not run", r.line))
			continue
		case again:
			return nil, fmt.Errorf("line %d: this repeats the header; delete it, or if it is data, write the header as %s_", r.line, t.Vars[0])
		}
		row, err := rowOf(r, len(t.Columns), t.Vars, columns)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", r.line, err)
		}
		row.Number = len(t.Rows) + 1
		t.Rows = append(t.Rows, row)
	}
	switch {
	case len(records) > maxRows:
		return nil, fmt.Errorf("line %d: a CSV may have %d rows at most; split it", records[maxRows].line, maxRows)
	case len(t.Rows) == 0:
		return nil, fmt.Errorf("line %d: there are no rows under the header", header.line)
	case len(records) > 1 && isUnits(records[0].cells):
		return nil, fmt.Errorf("line %d: this looks like a row of units; delete it, or if it is data, move it down", records[0].line)
	case len(records) > 1 && isTotals(records[len(records)-1].cells):
		return nil, fmt.Errorf("line %d: this looks like a row of totals; delete it, or if it is data, move it up", records[len(records)-1].line)
	}
	return t, nil
}

func rowOf(r record, width int, vars []string, columns map[string]int) (Row, error) {
	if len(r.cells) > width && strings.Join(r.cells[width:], "") != "" {
		return Row{}, fmt.Errorf("the row has more cells than the header's %d; put quotes around a value that holds the separator", width)
	}
	row, filled := Row{Line: r.line, Values: map[string]string{}, Cells: make([]string, width)}, false
	copy(row.Cells, r.cells)
	for _, name := range vars {
		if columns[name] >= len(r.cells) {
			return row, fmt.Errorf("the row has no cell for %s; give it one, if only an empty one, or delete the line", name)
		}
		row.Values[name] = r.cells[columns[name]]
		filled = filled || row.Values[name] != ""
	}
	if !filled {
		return row, fmt.Errorf("the row has no value for %s; fill it in, or delete the line", strings.Join(vars, " or "))
	}
	return row, nil
}

// isUnits tells a row that has only signs, or words in brackets.
func isUnits(cells []string) bool {
	return len(cells) > 1 && !slices.ContainsFunc(cells, func(cell string) bool { return fold.Letters(cell) != "" && !strings.ContainsAny(cell[:1], "([") })
}

func isTotals(cells []string) bool {
	first := cells[slices.IndexFunc(cells, func(cell string) bool { return cell != "" })]
	return len(cells) > 1 && slices.Contains([]string{"total", "totals", "grandtotal", "subtotal", "sum", "summe", "gesamt"}, fold.Letters(first))
}

// resembles tells whether a cell is one slip away from a var's name.
func resembles(cell, name string) bool {
	return len(cell) <= len(name)+utf8.UTFMax && spell.Distance(cell, name) <= 1
}
