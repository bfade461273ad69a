package browser

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// pageOfText breaks after a line, or else a word, in the second half of the budget. next is zero at the end.
func pageOfText(text string, from, budget int) (page string, next int) {
	rest, end := text[min(from, len(text)):], 0
	for ; budget > 0 && end < len(rest); budget-- {
		_, size := utf8.DecodeRuneInString(rest[end:])
		end += size
	}
	if end == len(rest) {
		return strings.ToValidUTF8(rest, ""), 0
	}
	for _, mark := range []byte("\n ") {
		if cut := strings.LastIndexByte(rest[:end], mark); cut > end/2 {
			end = cut + 1
			break
		}
	}
	return strings.ToValidUTF8(rest[:end], ""), from + end
}

// cost is the characters that cells take, with a separator each.
func cost(cells ...string) (chars int) {
	for _, cell := range cells {
		chars += utf8.RuneCountInString(cell) + 3
	}
	return chars
}

// squeezed shortens the longest of some cells until they fit, as one item that is larger than a whole reply must.
func squeezed(cells []string, budget int) []string {
	cells = slices.Clone(cells)
	for limit := budget; cost(cells...) > budget && limit > 0; limit -= limit/8 + 1 {
		for i, cell := range cells {
			cells[i] = snapshot.Shorten(cell, limit)
		}
	}
	return cells
}

func pageOfLinks(links []Link, from, budget int) (page []Link, next int) {
	page = []Link{}
	for i := from; i < len(links); i++ {
		cells := []string{links[i].Text, links[i].Href}
		if cost(cells...) > budget && i > from {
			return page, i
		}
		cells = squeezed(cells, budget)
		page, budget = append(page, Link{cells[0], cells[1]}), budget-cost(cells...)
	}
	return page, 0
}

// pageOfTables counts its items through all tables: each row, and each table that has none.
func pageOfTables(tables []Table, from, budget int) (page []Table, next int) {
	page = []Table{}
	item := 0
	for _, table := range tables {
		begun := false
		for y := range max(1, len(table.Rows)) {
			if item++; item <= from {
				continue
			}
			var row []string
			if y < len(table.Rows) {
				row = table.Rows[y]
			}
			if cost(row...)+flag(!begun)*cost(table.Headers...) > budget && len(page) > 0 {
				return page, item - 1
			}
			if !begun {
				headers := squeezed(table.Headers, max(budget/2, budget-cost(row...)))
				begun, page, budget = true, append(page, Table{Headers: headers, Rows: [][]string{}}), budget-cost(headers...)
			}
			if last := &page[len(page)-1]; row != nil {
				row = squeezed(row, budget)
				last.Rows, budget = append(last.Rows, row), budget-cost(row...)
			}
		}
	}
	return page, 0
}
