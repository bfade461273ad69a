package records

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/extract"
)

// table is what the rows of one table share.
type table struct {
	// headers name the columns, as keys. There are none if the table has no header row.
	headers []string
	width   int
	// heads are the rows that name the columns.
	heads []*node
}

func (p *Page) layOut(n *node) {
	grid, t := extract.GridOf(n.src), &table{}
	var rows []*node
	for y, src := range grid.Rows {
		row := p.nodes[src]
		row.table, t.width, rows = t, max(t.width, len(grid.Cells[y])), append(rows, row)
		for _, cell := range grid.Cells[y] {
			row.cells = append(row.cells, p.nodes[cell])
		}
	}
	t.heads = rows[:grid.HeaderRows]
	if len(t.heads) == 0 && len(rows) > 1 && rows[0].allBold() && !rows[1].allBold() {
		t.heads = rows[:1]
	}
	// A title across the table, or a group's heading, names no column.
	naming := filter(t.heads, func(row *node) bool { return !row.spansTable() })
	if len(naming) == 0 || len(t.heads) == len(rows) && len(rows) > 1 {
		return
	}
	t.headers = make([]string, t.width)
	for y, row := range naming {
		for x, cell := range row.cells {
			if cell != nil && (y == 0 || x >= len(naming[y-1].cells) || naming[y-1].cells[x] != cell) {
				t.headers[x] = strings.Trim(t.headers[x]+"/"+headerKey(cell.text), "/")
			}
		}
	}
}

// headerKey leaves out what sorting and counting add to a header.
func headerKey(text string) string {
	return strings.Trim(keyOf(headerExtras().ReplaceAllString(text, "")), ":")
}

var headerExtras = lazy.Regexp(`[\x{2190}-\x{21ff}\x{25a0}-\x{25ff}\x{2b00}-\x{2bff}\x{2303}\x{2304}\x{fe0f}]|\(\d+\)$`)

func (n *node) allBold() bool {
	bold := 0
	for _, cell := range n.cells {
		if cell != nil && len(cell.kids) == 1 && cell.kids[0].is("b", "strong") && cell.text != "" {
			bold++
		} else if cell != nil && cell.text != "" {
			return false
		}
	}
	return bold > 1
}

// spansTable tells whether a row is one cell across a wider table.
func (n *node) spansTable() bool {
	return n.table != nil && n.table.width > 1 && len(n.cells) > 0 && !slices.ContainsFunc(n.cells, func(cell *node) bool { return cell != n.cells[0] })
}

// namesColumns tells whether a row is its table's header, or says it again.
func (n *node) namesColumns() bool {
	if n.table == nil || n.table.headers == nil {
		return false
	}
	return slices.Contains(n.table.heads, n) || slices.EqualFunc(n.cells, n.table.headers, func(cell *node, header string) bool {
		return cell != nil && headerKey(cell.text) == header
	})
}

// columnOf returns the first column of a row whose cell holds inner, or -1.
func (n *node) columnOf(inner *node) int {
	return slices.IndexFunc(n.cells, func(cell *node) bool { return cell != nil && cell.first <= inner.first && inner.last <= cell.last })
}

func (n *node) span(x int) int {
	return count(n.cells, func(cell *node) bool { return cell == n.cells[x] })
}

// Column finds a cell: by its header where the table has them, and else by its place.
type Column struct {
	Header string `json:"header,omitempty"`
	// Index counts from 0: among the columns of that header if there is one, else among all.
	Index int `json:"index"`
	// Wide means that the cell spans columns. Where the example's does not, one that does is something else.
	Wide bool `json:"wide,omitempty"`
}

func columnAt(row *node, x int) *Column {
	c := &Column{Index: x, Wide: row.span(x) > 1}
	if headers := row.table.headers; headers != nil && headers[x] != "" {
		c.Header, c.Index = headers[x], count(headers[:x], func(header string) bool { return header == headers[x] })
	}
	return c
}

// in returns the cell. spanned means that there is none, since one of an earlier column takes its place.
func (c *Column) in(row *node) (_ *node, spanned bool) {
	if row.table == nil {
		return nil, false
	}
	x := c.Index
	if c.Header != "" {
		x = -1
		for at, left := 0, c.Index; at < len(row.table.headers) && left >= 0; at++ {
			if row.table.headers[at] == c.Header {
				if left--; left < 0 {
					x = at
				}
			}
		}
	}
	if x < 0 || x >= len(row.cells) || row.cells[x] == nil {
		return nil, false
	}
	if !c.Wide && x > 0 && row.cells[x-1] == row.cells[x] {
		return nil, row.cells[x].text != ""
	}
	return row.cells[x], false
}

// Layout is the table that the example stood in.
type Layout struct {
	Headers []string `json:"headers,omitempty"`
	Width   int      `json:"width"`
}

func (l *Layout) is(t *table) bool { return l.Width == t.width && slices.Equal(l.Headers, t.headers) }

// similarTables counts the tables under some parents that were not read, though they are as wide and have half of the headers.
func (r *Rows) similarTables(parents []*node, read map[*table]bool) int {
	similar := map[*table]bool{}
	for _, parent := range parents {
		if r.Table == nil || len(parent.kids) == 0 {
			continue
		}
		if t := parent.kids[0].table; t != nil && !read[t] && t.width == r.Table.Width && len(t.headers) > 0 &&
			count(r.Table.Headers, func(header string) bool { return slices.Contains(t.headers, header) })*2 >= t.width && !r.Table.is(t) {
			similar[t] = true
		}
	}
	return len(similar)
}

// resembles tells whether t is the same table with columns moved, added, or a few taken away.
func (l *Layout) resembles(t *table) bool {
	kept := count(l.Headers, func(header string) bool { return slices.Contains(t.headers, header) })
	return kept > 0 && kept*4 >= len(l.Headers)*3
}
