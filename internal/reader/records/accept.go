package records

import (
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/fold"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
)

// Which of the elements that stand where rows do are records.

// candidate is a possible row, with what the recipe's fields found in it.
type candidate struct {
	row
	recipe *Recipe
	cells  []cell
	// filled counts the fields that have a value, other than headings, and exact those found just where the example's were.
	filled, exact int
	// complete means that all are filled, and first that no candidate comes before it in its parent.
	complete, first bool
	// usual means that it is of the kind of the example's row, and proven that a complete candidate has its classes.
	usual, proven bool
}

// recordSigns make a candidate a record, unless one of the tables below rejects it.
var recordSigns = rules[*candidate, bool]{
	{"of the example's kind, with a value", func(c *candidate) bool { return c.usual && c.filled > 0 }},
	{"named as a complete row is", func(c *candidate) bool { return c.proven && c.exact > 0 }},
	{"most fields in place", func(c *candidate) bool { return c.exact*2 > c.recipe.ownFields() }},
	{"half of a table's columns in place", func(c *candidate) bool { return c.head.table != nil && c.exact*2 >= c.recipe.ownFields() }},
}

// decorations are left out with no notice.
var decorations = rules[*candidate, bool]{
	{"a cell across the table", func(c *candidate) bool { return c.head.spansTable() && !c.recipe.Rows.Runs && !c.recipe.hasWideCell() }},
	{"a carousel's copy of a sibling", func(c *candidate) bool {
		return c.head.namedBy(cloneWords) != "" &&
			slices.ContainsFunc(c.head.parent.kids, func(other *node) bool { return other.text == c.head.text && other.namedBy(cloneWords) == "" })
	}},
	{"the names of most fields", func(c *candidate) bool { return c.first && c.fieldNames()*2 > len(c.cells) }},
	{"the names of half the fields, and only words", func(c *candidate) bool {
		return c.first && c.fieldNames()*2 == len(c.cells) && !c.hasText(func(text string) bool { return shapeOf(text) != shapeText })
	}},
}

// nonRecords are left out, and counted in a notice.
var nonRecords = rules[*candidate, bool]{
	{"named as a header or a spacer", func(c *candidate) bool { return c.isNamed(noRowWords) && (c.first || !c.usual || !c.complete) }},
	{"named as a total", func(c *candidate) bool { return c.isNamed(noRowWords) && c.head.namedBy("total totals subtotal") != "" }},
	{"named as an advertisement", func(c *candidate) bool { return c.isNamed(advertWords) && (!c.usual || !c.complete) }},
	{"named as a group's heading", func(c *candidate) bool { return c.isNamed(groupWords) && !c.usual && !c.complete }},
	// Where a field has the word, it is the row's data.
	{"labelled as sponsored", func(c *candidate) bool { return c.isLabelled("sponsored") && !c.hasText(sponsoredText().MatchString) }},
	{"labelled as a total", func(c *candidate) bool { return c.isLabelled("total") }},
	{"a pager as the last item", func(c *candidate) bool {
		n := c.head
		return !c.first && n.sibling(1) == nil && len(n.text) < 40 && isPagerName(n.text) && (n.isControl() || len(n.findAll((*node).isControl, never)) == 1)
	}},
	{"a remark over most of the columns", func(c *candidate) bool {
		n := c.head
		x := slices.IndexFunc(n.cells, func(cell *node) bool { return cell != nil && cell.text != "" })
		return x >= 0 && !c.complete && n.span(x) > 1 && n.span(x)*2 >= len(n.cells) && !c.recipe.Rows.Runs && !c.recipe.hasWideCell()
	}},
}

// accept reads some rows, and keeps those that are records. skipped are the others that a caller might miss.
func (r *Recipe) accept(possible []row) (rows []row, cells [][]cell, skipped []*node) {
	for _, c := range r.candidates(possible) {
		switch {
		case decorations.first(c):
			// A single cell may as well be a row that was cut short.
			if len(c.head.cells) == 1 && c.head.spansTable() && c.filled > 0 {
				skipped = append(skipped, c.head)
			}
		case recordSigns.first(c) && !nonRecords.first(c):
			rows, cells = append(rows, c.row), append(cells, c.cells)
		case c.exact > 0 || (c.usual && c.head.text != ""):
			skipped = append(skipped, c.head)
		}
	}
	return rows, cells, skipped
}

func (r *Recipe) candidates(rows []row) (all []*candidate) {
	for _, f := range r.Fields {
		if f.Heading != nil {
			rows = filter(rows, func(r row) bool { return f.Heading.Up > 0 || !f.Heading.Kind.isUsual(r.head) })
			f.Heading.findHeadings(f.Name, rows)
		}
	}
	isRow, proven := isRowOf(rows), map[string]bool{}
	for y, row := range rows {
		c := &candidate{row: row, recipe: r, first: y == 0 || rows[y-1].head.parent != row.head.parent, usual: r.Rows.Kind.isUsual(row.head) || r.Rows.Period > 0}
		for x := range r.Fields {
			c.read(&r.Fields[x], isRow)
		}
		if c.complete = c.filled == r.ownFields(); c.complete && c.exact > 0 {
			proven[c.head.className()] = true
		}
		all = append(all, c)
	}
	for _, c := range all {
		c.proven = proven[c.head.className()]
	}
	return all
}

// read adds a field's cell.
func (c *candidate) read(f *Field, isRow func(*node) bool) {
	found := f.reach(c.row, isRow)
	value := f.cellFrom(mapped(found.nodes, f.textIn))
	if f.isOneNumber() && len(found.nodes) > 0 {
		value.other = value.otherAmount(found.nodes[0])
	}
	if value.unsure = found.unsure; f.Heading == nil && value.isFilled() {
		c.filled, c.exact = c.filled+1, c.exact+oneIf(found.exact)
	}
	c.cells = append(c.cells, value)
}

func (c *candidate) hasText(test func(string) bool) bool {
	return slices.ContainsFunc(c.cells, func(value cell) bool { return value.text != "" && test(value.text) })
}

// fieldNames counts the fields whose name is one of the candidate's values.
func (c *candidate) fieldNames() int {
	return count(c.recipe.Fields, func(f Field) bool {
		return c.hasText(func(text string) bool { return nameKey(text) == fold.Letters(f.Name) })
	})
}

func (c *candidate) isNamed(words string) bool {
	return c.recipe.Rows.isForeign(c.head.wrappedName(words))
}

func (c *candidate) isLabelled(label string) bool {
	return c.head.rowLabel() == label && c.recipe.Rows.isForeign(label)
}

// isForeign tells whether there is a word, and the example's row did not have it.
func (r *Rows) isForeign(word string) bool { return word != "" && !slices.Contains(r.Named, word) }

func (r *Recipe) hasWideCell() bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool { return f.column().Wide })
}

var (
	sponsoredText = lazy.Regexp(`(?i)^(sponsored( \pL+)?|advertisement|ad|anzeige|gesponsert|sponsorisé|publicité|patrocinado)$`)
	totalText     = lazy.Regexp(`(?i)^((grand |sub-? ?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|sous-total|totale|totaal|合計|合计|итого)( ?\(.*\))? ?:?$`)
)

// rowLabel is "sponsored" or "total" for a row that says so of itself, or "".
func (n *node) rowLabel() string {
	texts := n.texts()
	switch {
	case len(texts) < 2:
		return ""
	case n.wrappedName("sponsored advertisement advert") != "",
		n.table == nil && slices.ContainsFunc(texts, func(text *node) bool { return len(text.text) < 30 && sponsoredText().MatchString(text.text) }):
		return "sponsored"
	case n.startsWithTotal():
		// A firm may be called Total. A sum comes last, or is set off.
		next, label := n.sibling(1), texts[0]
		if next == nil || next.startsWithTotal() || label.parent.tag != next.firstText().parent.tag || (len(n.cells) > 0 && n.span(0) > 1) || strings.HasPrefix(label.key, "sub") {
			return "total"
		}
	}
	return ""
}

func (n *node) startsWithTotal() bool {
	label := n.firstText().text
	return len(label) < 40 && totalText().MatchString(label) && strings.ContainsAny(n.text, "0123456789")
}

// firstText returns the first run of text in n, or n if it has none.
func (n *node) firstText() *node {
	if at := slices.IndexFunc(n.kids, func(kid *node) bool { return kid.text != "" }); at >= 0 {
		return n.kids[at].firstText()
	}
	return n
}
