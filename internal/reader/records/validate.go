package records

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
	"github.com/leanbrowser/leanbrowser-mcp/snapshot"
)

// recheck is a new reading beside the profile of the first.
type recheck struct {
	*Profile
	page    *Page
	recipe  *Recipe
	reading *Reading
	now     []FieldProfile
	// laterPage means a later page of one list, which is held to less, as rows that lack a field often come together.
	laterPage bool
}

// Validate says why a reading cannot be trusted to hold the same kind of rows as the first did, or returns nil.
func (profile *Profile) Validate(p *Page, r *Recipe, reading *Reading, laterPage bool) error {
	if len(reading.Records) == 0 {
		return errors.New("it finds no rows")
	}
	c := recheck{profile, p, r, reading, reading.describe(), laterPage}
	if err := breakages.first(c); err != nil || laterPage {
		return err
	}
	// One of the examples, as it was, proves that this is the same list.
	if profile.kept(reading) > 0 {
		return nil
	}
	return suspicions.first(c)
}

// breakages hold on any page.
var breakages = rules[recheck, error]{
	{"no results, with suggestions below", func(c recheck) error {
		words := c.reading.disclaimer(c.page)
		return errorIf(words != "" && !c.Disclaimed, "it says %s, so the rows below that are not the list's", quote(words))
	}},
	{"a column is gone", anyField("the column of %s is gone", func(c recheck, x int) bool {
		header, rows := c.recipe.Fields[x].header(), c.reading.rows
		return header != "" && len(rows) > 0 && rows[0].table != nil && !slices.Contains(rows[0].table.headers, header)
	})},
	{"a field is in no row", anyField("%s is missing from every row", func(c recheck, x int) bool {
		was, rows := c.Fields[x].Filled, len(c.reading.Records)
		// How likely it is that so many rows lack the field, were it as common as it was.
		chance := math.Pow(1-was*float64(c.Rows)/float64(c.Rows+1), float64(rows))
		return c.now[x].Filled == 0 && chance < 0.1 && (!c.laterPage || (was == 1 && rows > 2)) && (was == 1 || c.mayHaveMoved(x))
	})},
	{"a usual field is in few rows", anyField("%s is missing from most rows", func(c recheck, x int) bool {
		return !c.laterPage && c.Fields[x].Filled > 0.95 && c.Rows > 2 && c.now[x].Filled < 0.4
	})},
	{"a field has a new neighbour", anyField("%s has a new neighbour in every row, from which it cannot be told", func(c recheck, x int) bool {
		return (!c.laterPage || c.Rows == 1) && c.Fields[x].Unsure == 0 && c.now[x].Unsure == 1
	})},
}

// suspicions hold on a first page that has none of the examples as they were.
var suspicions = rules[recheck, error]{
	// One row may show its old price beside its new. Several at once are a new layout.
	{"the examples' values are elsewhere in their rows", anyField("the values of %s are now in another place of their rows", func(c recheck, x int) bool {
		return count(c.Examples, func(example ordered.Object) bool { return c.reading.hasElsewhere(example, x) }) > 1
	})},
	{"an example's values are in other fields", anyField("the values of %s now come in another field", func(c recheck, x int) bool {
		return slices.ContainsFunc(c.Examples, func(example ordered.Object) bool { return c.reading.hasShuffled(example, x) })
	})},
	{"a login page", func(c recheck) error {
		return errorIf(c.page.AsksForPassword() && !c.Password, "the page asks for a password")
	}},
	{"another title, for a recipe that fits many pages", func(c recheck) error {
		return errorIf(c.recipe.isVague() && c.Title != "" && overlap(wordsOf(c.Title), wordsOf(c.page.title)) == 0, "this is another page, %s", quote(c.page.title))
	}},
	{"a field has another shape", func(c recheck) (err error) {
		for x, f := range c.recipe.Fields {
			was, now := c.Fields[x].Shape, c.now[x].Shape
			err = cmp.Or(err, errorIf(f.hasOtherShape(was, now, len(c.reading.Records)), "%s was %s and is now %s", quote(f.Name), was, now))
		}
		return err
	}},
	{"the words over the rows are in another order", func(c recheck) error {
		return errorIf(slices.ContainsFunc(c.recipe.Fields, Field.goesByPlace) && c.columnsMoved(c.reading), "the columns have moved")
	}},
	{"two fields each look as the other did", func(c recheck) error { return c.findSwap(c.recipe, c.now, len(c.reading.Records)) }},
}

func errorIf(broken bool, format string, args ...any) error {
	if !broken {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// anyField makes a rule that names the first field that is broken.
func anyField(format string, broken func(c recheck, x int) bool) func(recheck) error {
	return func(c recheck) error {
		for x, f := range c.recipe.Fields {
			if broken(c, x) {
				return fmt.Errorf(format, quote(f.Name))
			}
		}
		return nil
	}
}

// header is that of the column from which a field starts, if any.
func (f Field) header() string { return f.column().Header }

// hasOtherShape tells whether a change in the shape of a field's texts is more than its values could bring about.
func (f Field) hasOtherShape(was, now string, rows int) bool {
	// A title may be a number, and a date may be "yesterday".
	byChance := (was == shapeText && rows <= 2) || (!f.goesByPlace() && (was+now == shapeDate+shapeText || now+was == shapeDate+shapeText))
	return was != "" && now != "" && was != now && !byChance && (!f.Number || f.Pattern == "")
}

// kinds lists the tags, classes and labels of all that has text in the rows.
func (reading *Reading) kinds() (kinds []string) {
	for _, r := range reading.rows[:min(len(reading.rows), maxStudied)] {
		r.walk(func(n *node) bool {
			if n.text != "" {
				kinds = append(kinds, strings.TrimSpace(n.tag+" "+strings.Join(n.classes, ".")+" "+snapshot.Shorten(labelOf(n), 30)))
			}
			return true
		})
	}
	return distinct(kinds)
}

// mayHaveMoved tells whether rows that lack an optional field have text that it could not read, or elements that the first rows had not.
func (c recheck) mayHaveMoved(x int) bool {
	r, reading := c.recipe, c.reading
	unread := slices.ContainsFunc(reading.cells, func(row []cell) bool { return row[x].unsure || strings.ContainsFunc(row[x].text, unicode.IsDigit) })
	path := r.Fields[x].Path
	return r.Rows == nil || unread || slices.ContainsFunc(reading.kinds(), func(kind string) bool {
		tag, _, _ := strings.Cut(kind, " ")
		return !slices.Contains(c.Kinds, kind) && slices.ContainsFunc(path, func(s Step) bool { return s.Tag == tag })
	})
}

// hasShuffled tells whether a record has all of an example's values, with that of one field in another.
func (reading *Reading) hasShuffled(example ordered.Object, x int) bool {
	identity := func(f ordered.Field) string { return identityOf(f.Value) }
	was := mapped(example, identity)
	return slices.ContainsFunc(reading.Records, func(record ordered.Object) bool {
		is := mapped(record, identity)
		return is[x] != was[x] && count(was, setOf(is)) == len(was)
	})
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
	return count(profile.Examples, reading.hasRecord())
}
