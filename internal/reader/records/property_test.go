package records

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

// Whatever the markup, an example gives an error or rows that hold it, and a recipe can be tried on any other page.
func TestAnyMarkup(t *testing.T) {
	texts := []string{"Mug", "Pan", "12", "$1,234.50", "by ada · 3", "Size:", "(7)", "é—x"}
	pieces := append(strings.Fields(`<div> </div> <li> <ul> </ul> <table> </table> <tr> <td> <th> <dl> <dt> <dd> <b> </b> <h2> </h2> <p> <br> <del> <span> </span>`),
		`<div class="a">`, `<td rowspan="2">`, `<td colspan="2">`, `<a href="x">`, `</a>`, `<li hidden="text">`, `<div role="row">`, `<div role="cell">`, `<div role="grid">`, `<i class="badge">`, `<p lb-part>`, " ")
	markup := rapid.Custom(func(t *rapid.T) string {
		part := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(append(pieces, texts...), texts...)), 0, 25).Draw(t, "part"), "")
		return rapid.SampledFrom(pieces).Draw(t, "lead") + strings.Repeat(part, rapid.IntRange(1, 3).Draw(t, "times"))
	})
	rapid.Check(t, func(rt *rapid.T) {
		p, other := pageOf(t, markup.Draw(rt, "page")), pageOf(t, markup.Draw(rt, "other"))
		var example ordered.Object
		for i, value := range rapid.SliceOfN(rapid.SampledFrom([]any{"Mug", "Pan", "ada", json.Number("12"), json.Number("1234.5"), []any{"Mug"}}), 1, 3).Draw(rt, "example") {
			example = append(example, ordered.Field{Name: string(rune('a' + i)), Value: value})
		}
		recipe, reading, err := Infer(p, example, false)
		if err == nil && !strings.Contains(Identity(reading.example), identityOf(example[0].Value)) {
			rt.Fatalf("the example came back as %v", reading.example)
		}
		if err != nil {
			recipe, _ = FromCSS(ordered.Object{{Name: "a", Value: "b,dt"}, {Name: "b", Value: "td,dd,span"}}, nil)
			if reading, err = recipe.Start(p); err != nil {
				return
			}
		}
		profile, later := Describe(p, reading), recipe.Apply(other)
		other.Control("Mug", later)
		if profile.Validate(other, recipe, later, false) == nil && len(later.Records) == 0 {
			rt.Fatal("no rows passed for a success")
		}
		profile.Rebuild(other, recipe, false)
	})
}
