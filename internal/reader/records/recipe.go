package records

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/figures"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// Recipe reads rows from the pages of one layout. Its JSON is a stored format.
type Recipe struct {
	// One of Rows, Data and Manual says where the rows are.
	Rows   *Rows   `json:"rows,omitempty"`
	Data   *Data   `json:"data,omitempty"`
	Manual *Manual `json:"manual,omitempty"`
	Fields []Field `json:"fields"`
}

// Reading is what a recipe finds on one page.
type Reading struct {
	// Records have every field, in the recipe's order. A value is a string, a json.Number, a bool, a []any of those, or nil.
	Records []ordered.Object
	// Notes say what was left out or could not be read.
	Notes []string
	// Lists counts the elements that hold the rows.
	Lists int

	// example is the record from which the recipe was inferred, if it just was.
	example ordered.Object
	rows    []row
	// copies are the featured rows that were left out, since rows has them too.
	copies []*node
	// cells holds what each value was made from.
	cells [][]cell
	// rowAt is what rowOf has made of rows: the first that each of their parts belongs to.
	rowAt map[*node]int
}

// cell is a field of one row, on its way to a value.
type cell struct {
	// text is where the first value is, and written the values as the page has them.
	text    string
	written []string
	// other is the text with the words that call its number a saving or the like, if it has such.
	other string
	// literal means that they are JSON's own numbers or truth values.
	literal       bool
	exact, unsure bool
}

func (f *Field) cellFrom(texts []string) (c cell) {
	for _, text := range texts {
		if written := f.cut(text); written != "" && (f.List || len(c.written) == 0) {
			c.written = append(c.written, written)
		}
		c.text = cmp.Or(c.text, text)
	}
	if f.isOneNumber() {
		c.other = c.otherAmount(nil)
	}
	return c
}

func (f *Field) isOneNumber() bool { return (f.Number || f.Figure) && !f.List }

// Check tells whether a recipe that was stored can be applied.
func (r *Recipe) Check() (err error) {
	if flag(r.Rows != nil)+flag(r.Data != nil)+flag(r.Manual != nil) != 1 || len(r.Fields) == 0 {
		return errors.New("its recipe needs fields, and one of rows, data and manual")
	}
	if r.Rows != nil && min(r.Rows.Period, r.Rows.Offset) < 0 {
		return errors.New("its recipe has a negative period or offset")
	}
	for i := range r.Fields {
		f := &r.Fields[i]
		if f.Pattern != "" {
			if f.pattern, err = regexp.Compile(f.Pattern); err != nil {
				return fmt.Errorf("the pattern of the field %s is no regular expression", quote(f.Name))
			}
		}
		if slices.ContainsFunc(f.Path, func(s Step) bool { return s.At < 0 || (len(s.Among) > 0 && s.At >= len(s.Among)) }) {
			return fmt.Errorf("the path of the field %s points past its siblings", quote(f.Name))
		}
		if r.Manual != nil {
			if _, err = compileCSS(f); err != nil {
				return err
			}
		}
	}
	return nil
}

// Names lists the fields.
func (r *Recipe) Names() (names []string) {
	for _, f := range r.Fields {
		names = append(names, f.Name)
	}
	return names
}

// Apply reads a page. The recipe is one that Infer or FromCSS made, or that has passed Check.
func (r *Recipe) Apply(p *Page) *Reading {
	reading := &Reading{}
	var cells [][]cell
	switch {
	case r.Data != nil:
		cells = r.dataCells(p, reading)
	case r.Manual != nil:
		reading.rows, cells = r.manualCells(p, reading)
	default:
		reading.rows, cells = r.pageCells(p, reading)
	}
	reading.Records, reading.cells = make([]ordered.Object, len(cells)), cells
	for x := range r.Fields {
		r.Fields[x].finish(p, cells, x, reading)
	}
	return reading
}

func (reading *Reading) note(format string, args ...any) {
	reading.Notes = append(reading.Notes, fmt.Sprintf(format, args...))
}

func (r *Recipe) pageCells(p *Page, reading *Reading) ([]row, [][]cell) {
	parents, passed := r.Rows.parents(p)
	parents, candidates := r.unwrapped(p, parents)
	loose := r.looseAmong(candidates)
	// A term is one with or without a wrapper. Other loose siblings may be the list's own heading and introduction.
	if len(loose) > 0 && loose[0].head.is("dt") {
		candidates, loose = inOrder(append(candidates, loose...)), nil
	}
	rows, cells, skipped := r.acceptSets(candidates, reading)
	if len(rows) == 0 {
		return nil, nil
	}
	rows, cells = withoutFeaturedCopies(rows, cells, reading)
	if len(skipped) > 0 {
		reading.note("left out %s unlike the example, such as %s", figures.Counted(len(skipped), "item"), quote(skipped[0].text))
	}
	others := r.Rows.under(p, filter(passed, func(n *node) bool { return !slices.Contains(parents, n) }))
	known := slices.Concat(candidates, others)
	if elsewhere, _, _ := r.accept(slices.Concat(others, loose, r.Rows.strays(p, known), r.unnamedStrays(p, rows, known))); len(elsewhere) > 0 {
		reading.note("left out %s of the same form in another part of the page, such as %s", figures.Counted(len(elsewhere), "row"), quote(elsewhere[0].head.text))
	}
	holds, tables := map[*node]bool{}, map[*table]bool{}
	for _, row := range rows {
		holds[row.head.parent], tables[row.head.table] = true, true
	}
	holding := filter(parents, func(parent *node) bool { return holds[parent] })
	if reading.Lists = len(holding); len(tables) > 1 {
		reading.note("the rows come from %d tables with the same columns; css narrows them to one", len(tables))
	}
	if kin := r.Rows.kindredTables(parents, tables); kin > 0 {
		reading.note("left out %s with some of these columns", figures.Counted(kin, "table"))
	}
	if hidden := r.Rows.hiddenAmong(holding); hidden > 0 {
		reading.note("the page hides %s among these rows; show them to read them", figures.Counted(hidden, "item"))
	}
	return rows, cells
}

func isRowOf(rows []row) func(*node) bool {
	known := map[*node]bool{}
	for _, row := range rows {
		known[row.node] = true
	}
	return func(n *node) bool { return known[n] }
}

// accept reads the candidates, and keeps those that are records. skipped are the others that a caller might miss.
func (r *Recipe) accept(candidates []row) (rows []row, cells [][]cell, skipped []*node) {
	for _, f := range r.Fields {
		if f.Heading != nil {
			candidates = filter(candidates, func(r row) bool { return f.Heading.Up > 0 || !f.Heading.Kind.isUsual(r.head) })
			f.Heading.findHeadings(f.Name, candidates)
		}
	}
	type tally struct {
		cells         []cell
		filled, exact int
	}
	isRow, own := isRowOf(candidates), r.ownFields()
	tallies, proven := make([]tally, len(candidates)), map[string]bool{}
	for y, candidate := range candidates {
		t := &tallies[y]
		for x := range r.Fields {
			f := &r.Fields[x]
			found, texts := f.reach(candidate, isRow), []string{}
			for _, n := range found.nodes {
				texts = append(texts, f.textIn(n))
			}
			c := f.cellFrom(texts)
			if f.isOneNumber() && len(found.nodes) > 0 {
				c.other = c.otherAmount(found.nodes[0])
			}
			if c.exact, c.unsure = found.exact, found.unsure; f.Heading == nil && len(c.written) > 0 {
				t.filled, t.exact = t.filled+1, t.exact+flag(c.exact)
			}
			t.cells = append(t.cells, c)
		}
		if t.filled == own && t.exact > 0 {
			proven[strings.Join(candidate.head.marks, " ")] = true
		}
	}
	for y, candidate := range candidates {
		t, head := tallies[y], candidate.head
		if (head.isBanner() && !r.Rows.Runs && !r.hasWideCell()) || head.isClone() {
			// One cell that spans nothing may as well be a row cut short.
			if len(head.cells) == 1 && t.filled > 0 {
				skipped = append(skipped, head)
			}
			continue
		}
		usual, whole := r.Rows.Kind.isUsual(head) || r.Rows.Period > 0, t.filled == own
		keep := (usual && t.filled > 0) || (t.exact > 0 && (proven[strings.Join(head.marks, " ")] || t.exact*2 > own || (head.table != nil && t.exact*2 == own)))
		switch leads := y == 0 || candidates[y-1].head.parent != head.parent; {
		case leads && isHeaderFor(r.Fields, textsOf(t.cells)):
			continue
		case r.isForeign(head, noRowWords) && (leads || !usual || !whole || head.namedBy("total totals subtotal") != ""):
			keep = false
		case r.isForeign(head, advertWords) && (!usual || !whole), r.isForeign(head, groupWords) && !usual && !whole:
			keep = false
		case r.isStranger(head, textsOf(t.cells)), !leads && head.isPager():
			keep = false
		case head.table != nil && !whole && !r.Rows.Runs && r.spansOver(head):
			keep = false
		}
		if keep {
			rows, cells = append(rows, candidate), append(cells, t.cells)
		} else if t.exact > 0 || (usual && head.text != "") {
			skipped = append(skipped, head)
		}
	}
	return rows, cells, skipped
}

func textsOf(cells []cell) (texts []string) {
	for _, c := range cells {
		texts = append(texts, c.text)
	}
	return texts
}

// isForeign tells whether a word says that n is no row, and is not simply what the rows are called.
func (r *Recipe) isForeign(n *node, words string) bool {
	word := n.wrappedName(words)
	return word != "" && !slices.Contains(r.Rows.Named, word)
}

func (r *Recipe) hasWideCell() bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool {
		return f.Heading == nil && len(f.Path) > 0 && f.Path[0].Column != nil && f.Path[0].Column.Wide
	})
}

// spansOver tells whether the first cell of a row spans most of it, as that of a total or a remark does.
func (r *Recipe) spansOver(n *node) bool {
	first := slices.IndexFunc(n.cells, func(cell *node) bool { return cell != nil && cell.text != "" })
	return first >= 0 && n.span(first) > 1 && n.span(first)*2 >= len(n.cells) && !r.hasWideCell()
}

// finish turns one column of cells into values.
func (f *Field) finish(p *Page, cells [][]cell, x int, reading *Reading) {
	dropOtherAmounts(cells, x)
	mark := f.decimalMark(p, cells, x)
	var unread, unsure, ambiguous []string
	several := 0
	for y, row := range cells {
		c, values := row[x], []any{}
		for _, written := range c.written {
			value, sure := f.value(written, mark, c.literal)
			if !sure {
				ambiguous = append(ambiguous, written)
			}
			if value != nil {
				values = append(values, value)
			}
		}
		var value any
		switch {
		case f.List:
			value = values
		case len(values) > 0 && (!c.unsure || (!f.Number && !f.Figure) || f.CSS != ""):
			value, several = values[0], several+flag(c.unsure)
		case c.unsure:
			unsure = append(unsure, c.text)
		case strings.ContainsFunc(c.text, isWordRune):
			unread = append(unread, c.text)
		}
		reading.Records[y] = append(reading.Records[y], ordered.Field{Name: f.Name, Value: value})
	}
	if signs := signsOf(cells, x); len(signs) > 1 && (f.Number || f.Figure) && f.Pattern == "" {
		reading.note("%s mixes %s; an example that is text with its sign keeps them apart", quote(f.Name), strings.Join(signs, " and "))
	}
	if len(unread) > 0 {
		reading.note("%s is null in %s whose text is unlike the example's, such as %s", quote(f.Name), figures.Counted(len(unread), "row"), quote(unread[0]))
	}
	if len(unsure) > 0 {
		reading.note("%s is null in %s where it cannot be told from its neighbours", quote(f.Name), figures.Counted(len(unsure), "row"))
	}
	if several > 0 {
		reading.note("%s is the first of several values in %s; a list in the example gives them all", quote(f.Name), figures.Counted(several, "row"))
	}
	if len(ambiguous) > 0 {
		reading.note("%s stays text in %s, since nothing tells whether the mark in %s is a decimal one; take the example from such a row", quote(f.Name), figures.Counted(len(ambiguous), "row"), quote(ambiguous[0]))
	}
}

// decimalMark is what a column's own numbers show, or else the example, or else the page's language.
func (f *Field) decimalMark(p *Page, cells [][]cell, x int) string {
	if !f.Number {
		return ""
	}
	var numbers []string
	for _, row := range cells {
		if !row[x].literal {
			numbers = append(numbers, row[x].written...)
		}
	}
	switch point, comma := markShownBy(numbers); {
	case point && comma:
		return ""
	case point:
		return "."
	case comma:
		return ","
	}
	return cmp.Or(f.Decimal, markOfLanguage(p.lang))
}

// value returns nil for what is no number, and the text itself for a number that could be read in two ways.
func (f *Field) value(written, mark string, literal bool) (_ any, sure bool) {
	switch {
	case literal && (written == "true" || written == "false"):
		return written == "true", true
	case f.Figure:
		return strings.TrimSpace(strings.Join(strings.FieldsFunc(written, isCurrency), "")), true
	case !f.Number:
		return written, true
	case literal:
		return json.Number(written), true
	}
	switch point, comma := readings(written); {
	case point == "" && comma == "":
		return nil, true
	case comma == "" || point == comma || (point != "" && mark == "."):
		return json.Number(point), true
	case point == "" || mark == ",":
		return json.Number(comma), true
	}
	return written, false
}
