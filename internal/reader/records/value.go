package records

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// cell is a field of one row, on its way to a value.
type cell struct {
	// text is where the first value is, and written the values as the page has them.
	text    string
	written []string
	// other is the text with the words that call its number a saving or the like, if it has such.
	other string
	// literal means that they are JSON's own numbers or truth values.
	literal bool
	// unsure means that the value could not be told from its neighbours.
	unsure bool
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

func (c cell) isFilled() bool { return len(c.written) > 0 }

// finish turns one column of a reading's cells into values.
func (f *Field) finish(p *Page, reading *Reading, x int) {
	dropOtherAmounts(reading.cells, x)
	column := reading.column(x)
	mark := f.decimalMark(column, p.lang)
	var unread, unsure, several, ambiguous []string
	for y, c := range column {
		values, undecided := f.values(c, mark)
		ambiguous = append(ambiguous, undecided...)
		var value any
		switch {
		case f.List:
			value = values
		case len(values) > 0 && !c.unsure:
			value = values[0]
		case len(values) > 0 && (!f.isOneNumber() || f.CSS != ""):
			value, several = values[0], append(several, c.text)
		case c.unsure:
			unsure = append(unsure, c.text)
		case strings.ContainsFunc(c.text, isWordRune):
			unread = append(unread, c.text)
		}
		reading.Records[y] = append(reading.Records[y], ordered.Field{Name: f.Name, Value: value})
	}
	if signs := signsOf(column); len(signs) > 1 && (f.Number || f.Figure) && f.Pattern == "" {
		reading.note("%s mixes %s; an example that is text with its sign keeps them apart", quote(f.Name), strings.Join(signs, " and "))
	}
	reading.noteCount(unread, "row", "%[3]s is null in %[1]s whose text is unlike the example's, such as %[2]s", quote(f.Name))
	reading.noteCount(unsure, "row", "%[3]s is null in %[1]s where it cannot be told from its neighbours", quote(f.Name))
	reading.noteCount(several, "row", "%[3]s is the first of several values in %[1]s; a list in the example gives them all", quote(f.Name))
	reading.noteCount(ambiguous, "row", "%[3]s stays text in %[1]s, since nothing tells whether the mark in %[2]s is a decimal one; take the example from such a row", quote(f.Name))
}

// values converts a cell's texts, and leaves out those that are not the number that they should be.
// A number that could be read in two ways stays text, and is in undecided too.
func (f *Field) values(c cell, mark string) (values []any, undecided []string) {
	values = []any{}
	for _, written := range c.written {
		switch {
		case c.literal && (written == "true" || written == "false"):
			values = append(values, written == "true")
		case f.Figure:
			values = append(values, strings.TrimSpace(strings.Join(strings.FieldsFunc(written, isCurrency), "")))
		case !f.Number:
			values = append(values, written)
		case c.literal:
			values = append(values, json.Number(written))
		default:
			if number, sure := parseNumber(written, mark); !sure {
				values, undecided = append(values, written), append(undecided, written)
			} else if number != "" {
				values = append(values, json.Number(number))
			}
		}
	}
	return values, undecided
}

// decimalMark is what a column's own numbers show, or else the example, or else the page's language.
func (f *Field) decimalMark(column []cell, lang string) string {
	var point, comma bool
	for _, c := range filter(column, func(c cell) bool { return f.Number && !c.literal }) {
		for _, written := range c.written {
			withPoint, withComma := readings(written)
			point, comma = point || (withPoint != "" && withComma == ""), comma || (withComma != "" && withPoint == "")
		}
	}
	switch {
	case point && comma:
		return ""
	case point:
		return "."
	case comma:
		return ","
	}
	return cmp.Or(f.Decimal, markOfLanguage(lang))
}

// keepDecimalMarks stores the marks that the columns of a first reading show, for a page whose numbers show none.
func (r *Recipe) keepDecimalMarks(reading *Reading) {
	for x := range r.Fields {
		if f := &r.Fields[x]; f.Decimal == "" {
			f.Decimal = f.decimalMark(reading.column(x), "")
		}
	}
}

// signsOf lists the currencies and percent signs that go with the numbers of a column.
func signsOf(column []cell) (signs []string) {
	for _, c := range filter(column, cell.isFilled) {
		if sign := unitSign().FindString(c.text); sign != "" && !slices.Contains(signs, sign) {
			signs = append(signs, sign)
		}
	}
	return signs
}

var unitSign = lazy.Regexp(`[\p{Sc}%]`)
