package main

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// table is Markdown, padded so that it also reads well in a terminal.
func table(results []result) string {
	head := []string{"Measure"}
	for _, r := range results {
		head = append(head, r.name)
	}
	rows := [][]string{append(head, "Ratio to best peer")}
	for _, m := range measures {
		row, values := []string{m.name + " (" + m.unit + ")"}, m.values(results)
		for _, value := range values {
			row = append(row, m.format(value))
		}
		if m.unit == percent {
			rows = append(rows, append(row, ""))
		} else {
			rows = append(rows, append(row, fmt.Sprintf("%.2f", ratio(values))))
		}
	}

	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var b strings.Builder
	for n, row := range rows {
		fmt.Fprintf(&b, "| %-*s |", widths[0], row[0])
		for i, cell := range row[1:] {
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
