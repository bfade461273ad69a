package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Units that are printed in their own way.
const (
	percent = "%"
	tokens  = "tokens"
	count   = ""
)

// table is the figures of one group. Its first column is ours.
type table struct {
	title   string
	columns []string
	rows    []row
	// notes say what the figures cannot, such as why one is missing.
	notes []string
}

type row struct {
	name, unit string
	values     []float64
}

func newTable(title string, servers ...*server) *table {
	t := &table{title: title}
	for _, s := range servers {
		t.columns = append(t.columns, s.name)
	}
	return t
}

// add appends a row with the value of each column.
func (t *table) add(name, unit string, of func(column int) float64) {
	values := make([]float64, len(t.columns))
	for i := range values {
		values[i] = of(i)
	}
	t.rows = append(t.rows, row{name, unit, values})
}

func (t *table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (r row) label() string {
	if r.unit == count {
		return r.name
	}
	return r.name + " (" + r.unit + ")"
}

func (r row) format(value float64) string {
	switch {
	case math.IsNaN(value):
		return "not measured"
	case value == failed:
		return "failed"
	case r.unit == percent:
		// Rounded down, so that 100.0 means that nothing was missed.
		return fmt.Sprintf("%.1f", math.Floor(value*10+1e-9)/10)
	case r.unit != tokens && r.unit != count && value < 10:
		return fmt.Sprintf("%.1f", value)
	}
	return thousands(value)
}

func thousands(value float64) string {
	digits := strconv.Itoa(int(math.Round(value)))
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// ratio is our value over the lowest that a peer has, or "" if there is none to give.
func (r row) ratio() string {
	peers := slices.DeleteFunc(slices.Clone(r.values[1:]), missing)
	if r.unit == percent || missing(r.values[0]) || len(peers) == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f", r.values[0]/slices.Min(peers))
}

// markdown is padded so that it also reads well in a terminal.
func (t *table) markdown() string {
	lines := [][]string{slices.Concat([]string{"Measure"}, t.columns, []string{"Ratio to best peer"})}
	for _, r := range t.rows {
		cells := []string{r.label()}
		for _, value := range r.values {
			cells = append(cells, r.format(value))
		}
		lines = append(lines, append(cells, r.ratio()))
	}
	text := "### " + t.title + "\n\n" + padded(lines)
	if len(t.notes) > 0 {
		text += "\n" + strings.Join(t.notes, "\n") + "\n"
	}
	return text
}

func padded(lines [][]string) string {
	widths := make([]int, len(lines[0]))
	for _, cells := range lines {
		for i, cell := range cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var b strings.Builder
	for n, cells := range lines {
		fmt.Fprintf(&b, "| %-*s |", widths[0], cells[0])
		for i, cell := range cells[1:] {
			fmt.Fprintf(&b, " %*s |", widths[i+1], cell)
		}
		if n == 0 {
			b.WriteString("\n| " + strings.Repeat("-", widths[0]) + " |")
			for _, width := range widths[1:] {
				b.WriteString(" " + strings.Repeat("-", width-1) + ": |")
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}
