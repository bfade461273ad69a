package records

import (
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
	// copies are the featured rows that were left out as repeats.
	copies []*node
	// cells holds what each value was made from.
	cells [][]cell
	// rowAt is the index that rowOf builds on first use.
	rowAt map[*node]int
}

// Check tells whether a recipe that was stored can be applied.
func (r *Recipe) Check() (err error) {
	if oneIf(r.Rows != nil)+oneIf(r.Data != nil)+oneIf(r.Manual != nil) != 1 || len(r.Fields) == 0 {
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
func (r *Recipe) Names() []string { return mapped(r.Fields, func(f Field) string { return f.Name }) }

// Apply reads a page. The recipe is one that Infer or FromCSS made, or that has passed Check.
func (r *Recipe) Apply(p *Page) *Reading {
	reading := &Reading{}
	switch {
	case r.Data != nil:
		reading.cells = r.dataCells(p, reading)
	case r.Manual != nil:
		reading.rows, reading.cells = r.cssCells(p, reading)
	default:
		reading.rows, reading.cells = r.pageCells(p, reading)
	}
	reading.Records = make([]ordered.Object, len(reading.cells))
	for x := range r.Fields {
		r.Fields[x].finish(p, reading, x)
	}
	return reading
}

func (reading *Reading) note(format string, args ...any) {
	reading.Notes = append(reading.Notes, fmt.Sprintf(format, args...))
}

// noteCount adds a note unless there are no texts. The format's first arguments are their count and the first of them.
func (reading *Reading) noteCount(texts []string, noun, format string, more ...any) {
	if len(texts) > 0 {
		reading.note(format, append([]any{figures.Counted(len(texts), noun), quote(texts[0])}, more...)...)
	}
}

func (reading *Reading) column(x int) []cell {
	return mapped(reading.cells, func(row []cell) cell { return row[x] })
}

// hasRecord returns a test for a record with the same values as one of the reading's.
func (reading *Reading) hasRecord() func(ordered.Object) bool {
	known := setOf(mapped(reading.Records, Identity))
	return func(record ordered.Object) bool { return known(Identity(record)) }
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
	reading.noteCount(mapped(skipped, func(n *node) string { return n.text }), "item", "left out %s unlike the example, such as %s")
	isParent := setOf(parents)
	others := r.Rows.under(p, filter(passed, func(n *node) bool { return !isParent(n) }))
	elsewhere, _, _ := r.accept(slices.Concat(others, loose, r.rowsElsewhere(p, rows, slices.Concat(candidates, others))))
	reading.noteCount(mapped(elsewhere, func(r row) string { return r.head.text }), "row", "left out %s of the same form in another part of the page, such as %s")
	holds, tables := map[*node]bool{}, map[*table]bool{}
	for _, row := range rows {
		holds[row.head.parent], tables[row.head.table] = true, true
	}
	holding := filter(parents, func(parent *node) bool { return holds[parent] })
	if reading.Lists = len(holding); len(tables) > 1 {
		reading.note("the rows come from %d tables with the same columns; css narrows them to one", len(tables))
	}
	if similar := r.Rows.similarTables(parents, tables); similar > 0 {
		reading.note("left out %s with some of these columns", figures.Counted(similar, "table"))
	}
	if hidden := r.Rows.hiddenAmong(holding); hidden > 0 {
		reading.note("the page hides %s among these rows; show them to read them", figures.Counted(hidden, "item"))
	}
	return rows, cells
}

func isRowOf(rows []row) func(*node) bool {
	return setOf(mapped(rows, func(r row) *node { return r.node }))
}

// Identity is equal for two records with the same values.
func Identity(record ordered.Object) string {
	var id strings.Builder
	for _, f := range record {
		id.WriteString(identityOf(f.Value) + "\n")
	}
	return id.String()
}

func identityOf(value any) string {
	if items, ok := value.([]any); ok {
		return keyOf(fmt.Sprint(items...))
	}
	text := plain(value)
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(whole+fraction, "-0123456789") == "" {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return keyOf(text)
}
