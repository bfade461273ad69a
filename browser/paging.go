package browser

import (
	"strings"
	"unicode/utf8"

	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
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

func pageOfLinks(links []Link, from, budget int) (page []Link, next int) {
	page = []Link{}
	for i := from; i < len(links); i++ {
		cells := []string{links[i].Text, links[i].Href}
		if extract.Cost(cells...) > budget && i > from {
			return page, i
		}
		cells = extract.Squeezed(cells, budget)
		page, budget = append(page, Link{cells[0], cells[1]}), budget-extract.Cost(cells...)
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
			if extract.Cost(row...)+oneIf(!begun)*extract.Cost(table.Headers...) > budget && len(page) > 0 {
				return page, item - 1
			}
			if !begun {
				headers := extract.Squeezed(table.Headers, max(budget/2, budget-extract.Cost(row...)))
				begun, page, budget = true, append(page, Table{Headers: headers, Rows: [][]string{}}), budget-extract.Cost(headers...)
			}
			if last := &page[len(page)-1]; row != nil {
				row = extract.Squeezed(row, budget)
				last.Rows, budget = append(last.Rows, row), budget-extract.Cost(row...)
			}
		}
	}
	return page, 0
}
