package records

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// Validate says why a reading cannot be trusted to hold the same kind of rows as the first did, or returns nil.
// A later page of one list is held to less, as rows that lack a field often come together.
func (profile *Profile) Validate(p *Page, r *Recipe, reading *Reading, laterPage bool) error {
	rows := len(reading.Records)
	if rows == 0 {
		return errors.New("it finds no rows")
	}
	if words := reading.disclaimer(p); words != "" && !profile.Disclaimed {
		return fmt.Errorf("it says %s, so the rows below that are not the list's", quote(words))
	}
	now := make([]FieldProfile, len(r.Fields))
	for x, was := range profile.Fields {
		now[x] = reading.describe(x)
		name := quote(r.Fields[x].Name)
		// How likely it is that so many rows lack the field by chance, were it as common as it was.
		common := was.Filled * float64(profile.Rows) / float64(profile.Rows+1)
		if header := r.Fields[x].header(); header != "" && len(reading.rows) > 0 && reading.rows[0].table != nil && !slices.Contains(reading.rows[0].table.headers, header) {
			return fmt.Errorf("the column of %s is gone", name)
		}
		unlikely := math.Pow(1-common, float64(rows)) < 0.1
		if now[x].Filled == 0 && unlikely && (!laterPage || was.Filled == 1 && rows > 2) && (was.Filled == 1 || profile.mayHaveMoved(r, reading, x)) {
			return fmt.Errorf("%s is missing from every row", name)
		}
		if !laterPage && was.Filled > 0.95 && profile.Rows > 2 && now[x].Filled < 0.4 {
			return fmt.Errorf("%s is missing from most rows", name)
		}
		if (!laterPage || profile.Rows == 1) && was.Unsure == 0 && now[x].Unsure == 1 {
			return fmt.Errorf("%s has a new neighbour in every row, from which it cannot be told", name)
		}
	}
	if laterPage {
		return nil
	}
	known, err := profile.findExamples(r, reading)
	switch {
	case err != nil || known:
		return err
	case p.AsksForPassword() && !profile.Password:
		return errors.New("the page asks for a password")
	case r.isVague() && len(profile.Title) > 0 && overlap(wordsOf(profile.Title), wordsOf(p.title)) == 0:
		return fmt.Errorf("this is another page, %s", quote(p.title))
	}
	for x, was := range profile.Fields {
		if r.Fields[x].hasOtherShape(was.Shape, now[x].Shape, rows) {
			return fmt.Errorf("%s was %s and is now %s", quote(r.Fields[x].Name), was.Shape, now[x].Shape)
		}
	}
	if r.goesByPlace() && profile.columnsMoved(reading) {
		return errors.New("the columns have moved")
	}
	return profile.findSwap(r, now, rows)
}

// hasOtherShape tells whether a change in the shape of a field's texts is more than its values could bring about.
func (f Field) hasOtherShape(was, now string, rows int) bool {
	// A title may be a number, and a date may be "yesterday".
	byChance := (was == shapeText && rows <= 2) || (!f.goesByPlace() && (was+now == shapeDate+shapeText || now+was == shapeDate+shapeText))
	return was != "" && now != "" && was != now && !byChance && (!f.Number || f.Pattern == "")
}

// header is that of the column from which a field starts, if any.
func (f Field) header() string {
	if len(f.Path) == 0 || f.Path[0].Column == nil || f.Heading != nil {
		return ""
	}
	return f.Path[0].Column.Header
}

// kinds lists the tags, classes and labels of all that has text in the rows.
func (reading *Reading) kinds() (kinds []string) {
	for _, r := range reading.rows[:min(len(reading.rows), maxStudied)] {
		r.walk(func(n *node) bool {
			if n.text != "" {
				kinds = append(kinds, strings.TrimSpace(n.tag+" "+strings.Join(n.marks, ".")+" "+snapshot.Shorten(labelOf(n), 30)))
			}
			return true
		})
	}
	return slices.Compact(slices.Sorted(slices.Values(kinds)))
}

// mayHaveMoved tells whether rows that lack an optional field have text that it could not read, or elements that the first rows had not.
func (profile *Profile) mayHaveMoved(r *Recipe, reading *Reading, x int) bool {
	unread := slices.ContainsFunc(reading.cells, func(row []cell) bool { return row[x].unsure || strings.ContainsFunc(row[x].text, unicode.IsDigit) })
	path := r.Fields[x].Path
	return r.Rows == nil || unread || slices.ContainsFunc(reading.kinds(), func(kind string) bool {
		tag, _, _ := strings.Cut(kind, " ")
		return !slices.Contains(profile.Kinds, kind) && slices.ContainsFunc(path, func(s Step) bool { return s.Tag == tag })
	})
}

// findExamples tells whether some example is among the rows, and complains if one is there with its values in other fields.
func (profile *Profile) findExamples(r *Recipe, reading *Reading) (known bool, err error) {
	for _, example := range profile.Examples {
		for _, record := range reading.Records {
			if Identity(record) == Identity(example) {
				return true, nil
			}
			same, moved := 0, -1
			for x, f := range example {
				if id := identityOf(f.Value); id == identityOf(record[x].Value) {
					same++
				} else if slices.ContainsFunc(record, func(other ordered.Field) bool { return identityOf(other.Value) == id }) {
					same, moved = same+1, x
				}
			}
			if moved >= 0 && same == len(example) {
				err = fmt.Errorf("the values of %s now come in another field", quote(r.Fields[moved].Name))
			}
		}
	}
	for x := range r.Fields {
		// One row may show its old price beside its new. All of them at once is a new layout.
		if count(profile.Examples, func(example ordered.Object) bool { return reading.hasElsewhere(example, x) }) > 1 {
			return false, fmt.Errorf("the values of %s are now in another place of their rows", quote(r.Fields[x].Name))
		}
	}
	return false, err
}

// hasElsewhere tells whether a row is an example's but for one field, whose value it shows in another place.
func (reading *Reading) hasElsewhere(example ordered.Object, x int) bool {
	wants, err := wantedIn(example[x : x+1])
	if err != nil || len(example) < 2 {
		return false
	}
	without := func(record ordered.Object) string { return Identity(slices.Concat(record[:x], record[x+1:])) }
	find, rest := wants[0].matcher(), without(example)
	for y, r := range reading.rows {
		if without(reading.Records[y]) == rest {
			return len(r.findAll(func(n *node) bool { m, ok := find(n.text, n.key); return ok && m.whole }, (*node).isStruck)) > 0
		}
	}
	return false
}

// findSwap looks for two fields that are found by their place, and that each look as the other did.
func (profile *Profile) findSwap(r *Recipe, now []FieldProfile, rows int) error {
	apart := func(a, b FieldProfile) float64 {
		return math.Abs(math.Log2((a.Length+1)/(b.Length+1))) + math.Abs(a.Marked-b.Marked)
	}
	was := profile.Fields
	for x := range was {
		for y := range x {
			if min(rows, profile.Rows) > 2 && r.Fields[x].goesByPlace() && r.Fields[y].goesByPlace() && now[x].Filled*now[y].Filled > 0 &&
				min(apart(was[x], now[x])-apart(was[y], now[x]), apart(was[y], now[y])-apart(was[x], now[y])) > 0.4 {
				return fmt.Errorf("%s and %s seem to have changed places", quote(r.Fields[y].Name), quote(r.Fields[x].Name))
			}
		}
	}
	return nil
}

// goesByPlace tells whether only its place tells a field from its neighbours.
func (f Field) goesByPlace() bool {
	return strings.Contains(f.CSS, "-child") || strings.Contains(f.CSS, "-of-type") ||
		slices.ContainsFunc(f.Path, func(s Step) bool {
			return (len(s.Among) > 1 && s.Sign == "") || (s.Column != nil && s.Column.Header == "")
		})
}

func (r *Recipe) goesByPlace() bool { return slices.ContainsFunc(r.Fields, Field.goesByPlace) }

// isVague tells whether a recipe names so little that it would find rows on other kinds of page.
func (r *Recipe) isVague() bool {
	if r.Rows == nil {
		return r.Manual != nil && !slices.ContainsFunc(r.Fields, func(f Field) bool { return strings.ContainsAny(f.CSS, ".#[") })
	}
	return r.Rows.Kind.Class == "" && !slices.ContainsFunc(r.Fields, func(f Field) bool {
		return slices.ContainsFunc(f.Path, func(s Step) bool { return s.Class+s.Label != "" || (s.Column != nil && s.Column.Header != "") })
	})
}

// Rebuild infers a recipe anew from the examples that are still on a page, or returns nil. Its rows are like those of old.
func (profile *Profile) Rebuild(p *Page, old *Recipe, shownOnly bool) (best *Recipe, bestReading *Reading) {
	inAside := func(r *Recipe) bool {
		return r.Rows != nil && r.Rows.asides() > 0
	}
	// The texts around the values may have changed with the layout; the values may not.
	values := *profile
	values.Fields = slices.Clone(profile.Fields)
	for x := range values.Fields {
		values.Fields[x].Shape = ""
	}
	for _, example := range profile.Examples {
		r, reading, err := Infer(p, example, shownOnly)
		if err != nil || (inAside(r) && !inAside(old)) || (len(reading.Records) == 1 && profile.Rows > 1) {
			continue
		}
		values.Title, values.Above = p.title, nil
		if values.Validate(p, r, reading, false) == nil && (best == nil || profile.kept(reading) > profile.kept(bestReading)) {
			best, bestReading = r, reading
		}
	}
	return best, bestReading
}

// kept counts the examples that a reading has.
func (profile *Profile) kept(reading *Reading) int {
	return count(profile.Examples, func(example ordered.Object) bool {
		return slices.ContainsFunc(reading.Records, func(record ordered.Object) bool { return Identity(record) == Identity(example) })
	})
}
