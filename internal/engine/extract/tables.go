package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxColspan = 100
	// maxSpanned bounds the places in a table that spans may fill. Past it each cell takes one.
	maxSpanned = 1 << 20
)

// Table is a grid of text. A cell that spans several is repeated in each.
type Table struct {
	Headers []string
	Rows    [][]string
}

// Tables returns the tables of data, native or ARIA; those that only lay out the page are left out.
func (d *Document) Tables() []Table {
	var tables []Table
	for n := range d.root.Descendants() {
		if IsTable(n) {
			if t := readTable(n); len(t.Headers)+len(t.Rows) > 0 {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// IsTable tells whether n is a table, native or ARIA.
func IsTable(n *html.Node) bool {
	role := Attr(n, "role")
	return (n.DataAtom == atom.Table && role != "presentation" && role != "none") || role == "table" || role == "grid" || role == "treegrid"
}

// parts returns the nodes under n that pass test, without looking into them or into those that pass skip.
func parts(n *html.Node, test, skip func(*html.Node) bool) (found []*html.Node) {
	for child := range n.ChildNodes() {
		if slices.ContainsFunc(child.Attr, func(a html.Attribute) bool { return a.Key == "hidden" }) {
			continue
		}
		if test(child) {
			found = append(found, child)
		} else if skip == nil || !skip(child) {
			found = append(found, parts(child, test, skip)...)
		}
	}
	return found
}

func isRow(n *html.Node) bool { return n.DataAtom == atom.Tr || Attr(n, "role") == "row" }

func isCell(n *html.Node) bool {
	role := Attr(n, "role")
	return n.DataAtom == atom.Td || n.DataAtom == atom.Th || strings.HasSuffix(role, "cell") || strings.HasSuffix(role, "header")
}

func isColumnHeader(n *html.Node) bool {
	return n.DataAtom == atom.Th || Attr(n, "role") == "columnheader" || n.Parent.Parent.DataAtom == atom.Thead
}

// Grid is a table's cells by row and column. A cell that spans several places is in each, and a place with none is nil.
type Grid struct {
	Rows  []*html.Node
	Cells [][]*html.Node
	// HeaderRows counts the rows at the top that name the columns.
	HeaderRows int
}

// GridOf lays a table out.
func GridOf(n *html.Node) Grid {
	rows := parts(n, isRow, IsTable)
	grid := make([][]*html.Node, len(rows))
	headerRows, columns, spanned, groupEnd := 0, 0, 0, 0
	for y, row := range rows {
		cells := parts(row, isCell, IsTable)
		if y == headerRows && isHeaderRow(cells) {
			headerRows++
		}
		// A cell spans no further down than its thead or tbody.
		for groupEnd < len(rows) && rows[groupEnd].Parent == row.Parent {
			groupEnd++
		}
		x := 0
		for _, cell := range cells {
			for x < len(grid[y]) && grid[y][x] != nil {
				x++
			}
			width, height := span(cell, "colspan", maxColspan), span(cell, "rowspan", groupEnd-y)
			if spanned += (x+width)*(height-1) + width - 1; spanned > maxSpanned {
				width, height = 1, 1
			}
			columns = max(columns, x+1)
			fill(grid[y:y+height], x, width, cell)
			x += width
		}
	}
	for y, cells := range grid {
		// Pages write a large colspan for "all the way across".
		grid[y] = cells[:min(len(cells), columns)]
	}
	return Grid{rows, grid, headerRows}
}

// isHeaderRow tells whether some cells name columns, and the rest are empty.
func isHeaderRow(cells []*html.Node) bool {
	return slices.ContainsFunc(cells, isColumnHeader) && !slices.ContainsFunc(cells, func(c *html.Node) bool { return !isColumnHeader(c) && oneLine(c) != "" })
}

// fill puts a cell in width places, from x, of each row.
func fill(rows [][]*html.Node, x, width int, cell *html.Node) {
	for y := range rows {
		rows[y] = append(rows[y], make([]*html.Node, max(0, x+width-len(rows[y])))...)
		for across := range width {
			rows[y][x+across] = cell
		}
	}
}

func readTable(n *html.Node) Table {
	laid := GridOf(n)
	grid, headerRows := laid.Cells, laid.HeaderRows
	if headerRows == 0 && first(n, atom.Table) != nil {
		return Table{}
	}

	texts := map[*html.Node]string{nil: ""}
	t := Table{Headers: []string{}, Rows: [][]string{}}
	for y, cells := range grid {
		row := make([]string, len(cells))
		for x, cell := range cells {
			if _, known := texts[cell]; !known {
				texts[cell] = oneLine(cell)
			}
			row[x] = texts[cell]
		}
		if y >= headerRows {
			if strings.Join(row, "") != "" {
				t.Rows = append(t.Rows, row)
			}
			continue
		}
		// Stacked header rows are joined column by column.
		t.Headers = append(t.Headers, make([]string, max(0, len(row)-len(t.Headers)))...)
		for x, text := range row {
			if y == 0 || x >= len(grid[y-1]) || grid[y-1][x] != cells[x] {
				t.Headers[x] = strings.TrimSpace(t.Headers[x] + " " + text)
			}
		}
	}
	return t
}

func span(cell *html.Node, name string, limit int) int {
	n, err := strconv.Atoi(strings.TrimSpace(Attr(cell, name)))
	if err == nil && n == 0 && name == "rowspan" {
		return limit
	}
	return min(max(n, 1), limit)
}
