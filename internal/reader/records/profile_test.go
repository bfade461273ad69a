package records

import (
	"encoding/json"
	"strings"
	"testing"
)

// stored is a recipe as it comes back from a file.
func stored(t *testing.T, recipe *Recipe) *Recipe {
	t.Helper()
	text, err := json.Marshal(recipe)
	var again Recipe
	if err == nil {
		err = json.Unmarshal(text, &again)
	}
	if err == nil {
		err = again.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return &again
}

func TestAChangedPageGivesTheRightRowsOrNone(t *testing.T) {
	others := []string{"Cup|$2.00", "Wok|$41.00", "Lid|$3.50"}
	const othersOut = `"Cup",2.00 / "Wok",41.00 / "Lid",3.50`
	const swapped, redesigned = `<tr><td>%[2]s</td><td>%[1]s</td></tr>`, `<li><b>%s</b> costs <i>%s</i></li>`
	cards := func(rows ...string) string {
		return `<main><div class="list">` + repeat(card, rows...) + `</div></main>`
	}
	table := func(head, row string, rows ...string) string {
		return `<table>` + head + repeat(row, rows...) + `</table>`
	}
	const priceless = `<div class="card"><h3><a href="x">%s</a></h3></div>`
	sparse, bare := `<main><div class="list">`+repeat(priceless, "Pot")+`</div></main>`, `<main><div class="list">`+repeat(priceless, "Cup", "Wok", "Lid")+`</div></main>`
	const head = `<tr><th>Name<th>Price`
	people := []string{"Ada|Keeps the engines running all night", "Bob|Sweeps up after everyone else", "Cy|Writes the letters to the bank"}
	staff := []string{"Di|Counts the stock every morning", "Ed|Drives the van to the market", "Flo|Answers the telephone at noon"}
	pairs := []string{"Ada|Oslo", "Bob|Rome", "Cyd|Lima"}
	const spans = `<div class="r"><span>%s</span><span>%s</span></div>`
	for _, c := range []struct {
		name, first, example, later string
		// how is "kept", "rebuilt" or "broken".
		how, want string
	}{
		{"new rows", cards(three...), pan, cards(others...), "kept", othersOut},
		{"one new row", cards(three...), pan, cards(others[0]), "kept", `"Cup",2.00`},
		{"a new price", cards(three...), pan, cards("Pan|$31.00"), "kept", `"Pan",31.00`},
		{"the examples moved to a sidebar", cards(three...), pan, cards(others...) + `<aside>` + cards(three...) + `</aside>`, "kept", othersOut},
		{"only the sidebar is left", cards(three...), pan, `<main>Nothing found</main><aside>` + cards(three...) + `</aside>`, "broken", ""},
		{"a new build's hashes", strings.ReplaceAll(cards(three...), `"price"`, `"Card_price__a1B2c"`), pan, strings.ReplaceAll(cards(others...), `"price"`, `"Card_price__Zx9Qk"`), "kept", othersOut},
		{"a redesign", cards(three...), pan, `<ol>` + repeat(redesigned, three...) + `</ol>`, "rebuilt", threeOut},
		{"a redesign without the first example", cards(three...), pan, `<ol>` + repeat(redesigned, three[0], others[0]) + `</ol>`, "rebuilt", `"Mug",12.50 / "Cup",2.00`},
		{"a redesign with other rows", cards(three...), pan, `<ol>` + repeat(redesigned, others...) + `</ol>`, "broken", ""},
		{"a renamed class", cards(three...), pan, strings.ReplaceAll(cards(three...), `"price"`, `"cost"`), "rebuilt", threeOut},
		{"a renamed class with other rows", cards(three...), pan, strings.ReplaceAll(cards(others...), `"price"`, `"cost"`), "broken", ""},
		{"a class that now means something else", cards(three...), pan, `<main><div class="list">` + repeat(`<div class="card"><h3><a href="x">%s</a></h3><span class="price">$4.99</span><b>%s</b></div>`, three...) + `</div></main>`, "rebuilt", threeOut},
		{"an optional field absent", cards(three...) + sparse, pan, bare, "kept", `"Cup",null / "Wok",null / "Lid",null`},
		{"an optional field renamed", cards(three...) + sparse, pan, strings.ReplaceAll(cards(others...), `"price"`, `"cost"`), "broken", ""},
		{"a usual field absent", cards(three...), pan, bare, "broken", ""},
		{"a usual field in few rows", cards(three...), pan, bare + cards(others[0]), "broken", ""},
		{"words in place of money", cards(three...), `{"t":"Pan","p":"$30.00"}`, cards("Cup|Oslo", "Wok|Rome", "Lid|Lima"), "broken", ""},
		{"one of many columns gone", table(head+`<th>A<th>B`, cells2, "Pan|$30", "Mug|", "Jug|"), pan, table(`<tr><th>Name<th>Cost<th>A<th>B`, cells2, others[0]), "broken", ""},
		{"an optional column renamed", table(head, cells2, "Pan|$30", "Mug|", "Jug|"), pan, table(`<tr><th>Name<th>Cost`, cells2, others...), "broken", ""},
		{"suggestions in place of results", cards(three...), pan, `<p>Sorry, no results for “wok”.</p>` + cards(three...), "broken", ""},
		{"words that were always there", `<p>No results? Ask us.</p>` + cards(three...), pan, `<p>No results? Ask us.</p>` + cards(others...), "kept", othersOut},
		{"an empty list", cards(three...), pan, cards(), "broken", ""},
		{"a login page", `<ul><li>Mug<li>Pan</ul>`, `{"t":"Pan"}`, `<ul><li>Help<li>Sign up</ul><input type="password">`, "broken", ""},
		{"swapped columns", table(head, cells2, three...), pan, table(`<tr><th>Price ▲<th>Name`, swapped, others...), "kept", othersOut},
		{"an inserted column", table(head, cells2, three...), pan, table(`<tr><th>Name<th>Tax<th>Price`, `<tr><td>%s<td>$1.00<td>%s`, others...), "kept", othersOut},
		{"a renamed column", table(head, cells2, three...), pan, table(`<tr><th>Name<th>Tax`, cells2, others...), "broken", ""},
		{"swapped, with no headers", table("", cells2, three...), pan, table("", swapped, others...), "broken", ""},
		{"inserted, with no headers", table("", cells2, three...), pan, table("", `<tr><td>%s<td>$1.00<td>%s`, others...), "broken", ""},
		{"inserted, with the examples", table("", cells2, three...), pan, table("", `<tr><td>%s<td>$1.00<td>%s`, three...), "rebuilt", threeOut},
		{"texts swapped, with the examples", table("", cells2, pairs...), `{"n":"Ada","in":"Oslo"}`, table("", swapped, pairs...), "rebuilt", `"Ada","Oslo" / "Bob","Rome" / "Cyd","Lima"`},
		{"texts swapped", table("", cells2, people...), `{"n":"Cy","does":"Writes the letters to the bank"}`, table("", swapped, staff...), "broken", ""},
		{"divs swapped under their header", `<div>` + repeat(spans, "N|In") + repeat(spans, pairs...) + `</div>`, `{"n":"Ada","in":"Oslo"}`, `<div>` + repeat(spans, "In|N", "Bern|Dee", "Kiev|Edd") + `</div>`, "broken", ""},
		{"a div inserted", `<div>` + repeat(spans, pairs...) + `</div>`, `{"n":"Ada","in":"Oslo"}`, `<div>` + repeat(`<div class="r"><span>Mr</span><span>%s</span><span>%s</span></div>`, "Dee|Bern", "Edd|Kiev") + `</div>`, "broken", ""},
		{"a div inserted before the only field", `<div>` + repeat(spans, pairs...) + `</div>`, `{"n":"Ada"}`, `<div>` + repeat(`<div class="r"><span>Mr</span><span>%s</span><span>%s</span></div>`, "Dee|Bern", "Edd|Kiev", "Fay|Riga") + `</div>`, "broken", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			first, later := pageOf(t, c.first), pageOf(t, c.later)
			recipe, reading, err := Infer(first, object(t, c.example), false)
			if err != nil {
				t.Fatal(err)
			}
			profile, how, got := Describe(first, reading), "kept", ""
			recipe = stored(t, recipe)
			reading = recipe.Apply(later)
			if err = profile.Validate(later, recipe, reading, false); err != nil {
				how = "rebuilt"
				_, reading = profile.Rebuild(later, recipe, false)
			}
			if reading == nil {
				how = "broken"
			} else {
				got = rowsOf(reading)
			}
			if how != c.how || got != c.want {
				t.Errorf("%s (%v): %s\nwant %s: %s", how, err, got, c.how, c.want)
			}
		})
	}
}

func TestAPlainListOnAnotherPage(t *testing.T) {
	first, recipe, reading := inferred(t, `<table>`+repeat(cells2, three...)+`</table>`)
	profile, later := Describe(first, reading), pageOf(t, `<table>`+repeat(cells2, "Post|$4.00", "Van|$9.00")+`</table>`)
	if err := profile.Validate(later, recipe, recipe.Apply(later), false); err != nil {
		t.Errorf("under the same title: %v", err)
	}
	later.title = "Delivery"
	if err := profile.Validate(later, recipe, recipe.Apply(later), false); err == nil || !strings.Contains(err.Error(), "another page") {
		t.Errorf("under another title: %v", err)
	}
}
