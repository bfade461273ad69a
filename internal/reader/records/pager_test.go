package records

import (
	"strings"
	"testing"
)

func inferred(t *testing.T, markup string) (*Page, *Recipe, *Reading) {
	t.Helper()
	p := pageOf(t, markup)
	recipe, reading, err := Infer(p, object(t, pan), false)
	if err != nil {
		t.Fatal(err)
	}
	return p, recipe, reading
}

var threeCards = `<div class="list">` + repeat(card, three...) + `</div>`

func TestPager(t *testing.T) {
	far := `<p>` + strings.Repeat("Words. ", 60) + `</p>`
	// A name is followed by ? where it only may lead on.
	for after, want := range map[string]string{
		far + `<a href="https://shop.test/list/?page=2">Next ›</a>`:                     "Next ›",
		`<a href="https://shop.test/list/page/2/" rel="next">Daha</a>`:                  "Daha",
		`<a href="https://shop.test/list/?after=x" aria-label="Nächste Seite"></a>`:     "Nächste Seite",
		`<button>Show 20 more</button>`:                                                 "Show 20 more",
		`<p><b>1</b> | <a href="x">2</a></p>`:                                           "2",
		`<p><button aria-current="page">1</button><button>2</button><button>›</button>`: "›",
		`<a href="https://shop.test/chapter-3">Next</a>`:                                "Next?",
		far + `<a href="https://shop.test/chapter-3">Next</a>`:                          "",
		`<a href="https://shop.test/about">See more</a>`:                                "",
		`<p>` + strings.Repeat("About us. ", 10) + `<button>Show more</button>`:         "",
		`<button disabled>Load more</button>`:                                           "",
		`<div class="carousel"><button>Next</button></div>`:                             "",
		`<p><a href="x">1</a><a href="x">2</a></p>`:                                     "",
	} {
		p, _, reading := inferred(t, threeCards+after)
		pager, found := p.Pager(reading, "")
		if found && !pager.Sure {
			pager.Name += "?"
		}
		if pager.Name != want {
			t.Errorf("%s: got %q, want %q", strings.TrimPrefix(after, far), pager.Name, want)
		}
	}
	p, _, reading := inferred(t, `<dl>`+repeat(`<dt>%s<dd>%s<dd><button>Show more</button>`, three...)+`</dl>`)
	if pager, found := p.Pager(reading, ""); found {
		t.Errorf("a row's own button leads on: %+v", pager)
	}
}

func TestSameNameOfAPagerThatCounts(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"Show 3 more", "Show 20 more"}: true, {"Next 7", "Next 50"}: true, {"Next 10", "Next"}: false, {"Page 3", "Page 2"}: false} {
		if SameName(pair[0], pair[1]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestMoreRowsHint(t *testing.T) {
	for words, short := range map[string]bool{"Showing 1–3 of 1,340 results": true, "3 of 3": false, "3 of 5 stars": false, "13 of 20": false, "Loading…": false} {
		if p, _, reading := inferred(t, `<p>`+words+`</p>`+threeCards); (p.MoreRowsHint(reading, 3) == words) != short {
			t.Errorf("%q: want %v", words, short)
		}
	}
	for page, want := range map[string]string{threeCards + `<p>Loading…</p>`: "Loading…", `<div aria-rowcount="500">` + threeCards + `</div>`: "aria-rowcount=500"} {
		if p, _, reading := inferred(t, page); p.MoreRowsHint(reading, 3) != want {
			t.Errorf("want %s", want)
		}
	}
}

func TestAControlThatSkipsPages(t *testing.T) {
	p, _, reading := inferred(t, threeCards+repeat(`<a href="https://shop.test/list/?page=%s">%s</a>`, "2|›", "10|»"))
	for name, want := range map[string]bool{"›": false, "»": true} {
		control, _ := p.Control(name, reading)
		if pager, _ := p.Pager(reading, name); control.Skips(pager) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestLaterPages(t *testing.T) {
	_, recipe, _ := inferred(t, `<html lang="en"><div class="list">`+repeat(card, "Pan|30 €", "Mug|12,50 €")+`</div>`)
	if got := rowsOf(recipe.Apply(pageOf(t, `<html lang="en"><div class="list">`+repeat(card, "Jug|2.000 €")+`</div>`))); got != `"Jug",2000` {
		t.Errorf("the first page's decimal mark is lost: %s", got)
	}
	for page, want := range map[string]bool{
		`<div class="list"></div>`: true, `<div class="list"><p>No more mugs</p></div>`: true,
		`<div class="list"><p>Slow down</p></div>`: false, `<p>Something went wrong</p><div class="list"></div>`: false,
	} {
		if recipe.HasEmptyList(pageOf(t, page)) != want {
			t.Errorf("%s: want empty to be %v", page, want)
		}
	}
	first, recipe, reading := inferred(t, `<dl><dt>Pan<dd>$30</dl>`)
	profile, later := Describe(first, reading), pageOf(t, `<dl><dt>Mug<dd>$1<dt>Jug<dd>$2</dl>`)
	if reading = recipe.Apply(later); profile.Validate(later, recipe, reading, true) == nil {
		t.Errorf("two rows were taken for one: %s", rowsOf(reading))
	}
}

func TestExplainNoRows(t *testing.T) {
	_, recipe, _ := inferred(t, `<main>`+threeCards+`</main>`)
	for page, want := range map[string]string{
		`<main><h1>Mugs</h1><div class="list">All sold</div></main>`:                                 `the list now holds "All sold"`,
		`<main><nav>Home</nav><div class="list"></div><p>All sold</p></main>`:                        `the list is there but empty, and around it is "All sold"`,
		`<main><p>` + strings.Repeat("Filter ", 50) + `</p><p>No mugs match your search.</p></main>`: `the list is gone, and in its place is "No mugs match your search."`,
		`<main><ol><li>Cup $2<li>Wok $41</ol></main>`:                                                `the list is gone, and in its place is "Cup $2 Wok $41"`,
		``: "the page is blank",
	} {
		if got := recipe.ExplainNoRows(pageOf(t, page)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
