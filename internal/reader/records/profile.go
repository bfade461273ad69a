package records

import (
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lazy"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

const (
	// maxExamples is how many rows are kept to rebuild a recipe from.
	maxExamples = 4
	maxKinds    = 200
)

// Profile is what a recipe's rows were like when it was made. Its JSON is a stored format.
type Profile struct {
	Rows   int            `json:"rows"`
	Fields []FieldProfile `json:"fields"`
	// Examples are whole rows, that of the caller's example first.
	Examples []ordered.Object `json:"examples"`
	// Above holds the words over the first row, which name the columns where a list has no real headers.
	Above []string `json:"above,omitempty"`
	// Kinds are those of the elements in the rows. They tell an optional field that is absent from one that was renamed.
	Kinds []string `json:"kinds,omitempty"`
	Title string   `json:"title,omitempty"`
	// Password means that the page had a password field beside its rows.
	Password bool `json:"password,omitempty"`
	// Disclaimed means that words over the rows said that nothing was found.
	Disclaimed bool `json:"disclaimed,omitempty"`
}

// FieldProfile is what one field's values were like.
type FieldProfile struct {
	// Filled is the share of the rows that had it.
	Filled float64 `json:"filled"`
	// Shape is that of nearly all of their texts, if they had one.
	Shape string `json:"shape,omitempty"`
	// Length is their mean number of bytes, and Marked the share with a decimal mark.
	Length float64 `json:"length"`
	Marked float64 `json:"marked,omitempty"`
	// Unsure is the share that were only the first of several alike.
	Unsure float64 `json:"unsure,omitempty"`
}

func isFilled(value any) bool {
	items, isList := value.([]any)
	return value != nil && (!isList || len(items) > 0)
}

// Describe returns the profile of a first reading, which has rows.
func Describe(p *Page, reading *Reading) Profile {
	profile := Profile{Rows: len(reading.Records), Examples: []ordered.Object{}, Above: reading.above(), Title: p.title, Password: p.AsksForPassword(), Disclaimed: reading.disclaimer(p) != ""}
	profile.Fields = reading.describe()
	if slices.ContainsFunc(profile.Fields, func(f FieldProfile) bool { return f.Filled < 1 }) {
		kinds := reading.kinds()
		profile.Kinds = kinds[:min(len(kinds), maxKinds)]
	}
	whole := filter(reading.Records, func(record ordered.Object) bool { return CheckExample(record) == nil })
	if slices.ContainsFunc(whole, func(record ordered.Object) bool { return Identity(record) == Identity(reading.example) }) {
		profile.Examples = append(profile.Examples, reading.example)
	}
	// Rows from all over the page are the likeliest to leave one standing.
	for i := range min(len(whole), maxExamples-1) {
		record := whole[i*(len(whole)-1)/max(1, min(len(whole), maxExamples-1)-1)]
		if !slices.ContainsFunc(profile.Examples, func(known ordered.Object) bool { return Identity(known) == Identity(record) }) {
			profile.Examples = append(profile.Examples, record)
		}
	}
	return profile
}

// coarseShape does not tell words with digits from words without.
func coarseShape(text string) string { return strings.Replace(shapeOf(text), shapeMixed, shapeText, 1) }

func (reading *Reading) describe() (fields []FieldProfile) {
	for x := range reading.Records[0] {
		fields = append(fields, reading.describeField(x))
	}
	return fields
}

func (reading *Reading) describeField(x int) (f FieldProfile) {
	shapes, filled := map[string]int{}, 0.0
	for y, record := range reading.Records {
		if text := reading.cells[y][x].text; isFilled(record[x].Value) {
			filled, f.Length = filled+1, f.Length+float64(len(text))
			f.Marked += float64(oneIf(decimalPlaces().MatchString(text)))
			f.Unsure += float64(oneIf(reading.cells[y][x].unsure))
			shapes[coarseShape(text)]++
		}
	}
	for shape, times := range shapes {
		if float64(times) >= 0.8*filled {
			f.Shape = shape
		}
	}
	round := func(x float64) float64 { return math.Round(x*100) / 100 }
	f.Filled, f.Length, f.Marked = round(filled/float64(len(reading.Records))), round(f.Length/max(filled, 1)), round(f.Marked/max(filled, 1))
	f.Unsure = round(f.Unsure / max(filled, 1))
	return f
}

var decimalPlaces = lazy.Regexp(`\d[.,]\d\d?\b`)

// above returns the words of what stands just before the first row.
func (reading *Reading) above() (words []string) {
	if len(reading.rows) == 0 || (reading.rows[0].head.table != nil && reading.rows[0].head.table.headers != nil) {
		return nil
	}
	before := reading.rows[0].head.sibling(-1)
	if before == nil && reading.rows[0].head.parent != nil {
		before = reading.rows[0].head.parent.sibling(-1)
	}
	if before == nil || len(before.text) > 300 || strings.ContainsFunc(before.text, unicode.IsDigit) {
		return nil
	}
	return before.headerWords()
}

func (n *node) headerWords() []string {
	return mapped(n.texts(), func(text *node) string { return headerKey(text.text) })
}

// columnsMoved tells whether the words over the rows are now in another order. They may have been taken for the first row.
func (profile *Profile) columnsMoved(reading *Reading) bool {
	moved := func(words []string) bool {
		return count(profile.Above, func(word string) bool { return slices.Contains(words, word) }) > 1 && !slices.Equal(words[:min(len(words), len(profile.Above))], profile.Above)
	}
	return len(reading.rows) > 0 && (moved(reading.above()) || moved(reading.rows[0].headerWords()))
}

// Check tells whether a profile that was stored is one of a recipe.
func (profile *Profile) Check(r *Recipe) error {
	names := r.Names()
	fits := func(example ordered.Object) bool {
		// An editor may have sorted the keys.
		slices.SortStableFunc(example, func(a, b ordered.Field) int { return slices.Index(names, a.Name) - slices.Index(names, b.Name) })
		return slices.EqualFunc(example, r.Fields, func(a ordered.Field, b Field) bool { return a.Name == b.Name })
	}
	if len(profile.Fields) != len(r.Fields) || count(profile.Examples, fits) < len(profile.Examples) {
		return errors.New("its profile and examples must have the recipe's fields")
	}
	return nil
}
