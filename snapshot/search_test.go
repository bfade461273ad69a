package snapshot

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func TestSearchRanking(t *testing.T) {
	in := func(group int64, line Line) Line { line.Group = group; return line }
	for name, test := range map[string]struct {
		query string
		lines []Line
		want  string
	}{
		"a control of that name":  {"save", []Line{words("We save often"), row("", button(1, "Save"))}, "[e1 button Save]\nWe save often"},
		"a heading":               {"prices", []Line{words("Prices"), {Prefix: "# ", Spans: []Span{{Text: "Prices"}}}}, "# Prices\nPrices"},
		"the phrase":              {"red wine", []Line{words("wine, red"), words("a good red wine")}, "a good red wine\nwine, red"},
		"all words":               {"red wine", []Line{words("red"), words("wine"), words("wine is red")}, "wine is red"},
		"the rare word":           {"the zebra", []Line{words("the a"), words("the b"), words("the c"), words("the d"), words("one zebra")}, "one zebra\nthe a\nthe b\nthe c\nthe d"},
		"a whole word":            {"cat", []Line{words("catalog"), words("a fat cat"), words("educate")}, "a fat cat\ncatalog"},
		"a whole number":          {"order 12", []Line{words("Order 123"), words("Order 12"), words("Order 512")}, "Order 12"},
		"case and accents":        {"CAFE creme", []Line{words("tea"), words("Café Crème")}, "Café Crème"},
		"no spaces":               {"東京", []Line{words("大阪です"), words("私は東京に住む")}, "私は東京に住む"},
		"signs":                   {"€", []Line{words("5 $"), words("5 €")}, "5 €"},
		"a role":                  {"button", []Line{words("Go"), row("", button(1, "Go"))}, "[e1 button Go]"},
		"with its card":           {"teapot", []Line{in(1, words("Jug")), in(1, row("", button(1, "Buy"))), in(2, words("Teapot")), in(2, row("", button(2, "Buy")))}, "Teapot\n[e2 button Buy]"},
		"its sentence":            {"needle", []Line{words(strings.Repeat("Some hay. ", 50) + "The needle is here. " + strings.Repeat("More hay. ", 50))}, "…The needle is here. …"},
		"the matches in a bar":    {"quote", []Line{row("", button(1, "Bold"), button(2, "Italic"), button(3, "List"), button(4, "Quote"), button(5, "Link"), button(6, "Undo"))}, "[e4 button Quote] …"},
		"namesakes in a bar":      {"quote", []Line{row("", button(1, "Bold"), button(2, "Italic"), button(3, "List"), button(4, "Quote"), button(5, "Link"), button(6, "Quote"))}, "[e1 button Bold] … [e4 button Quote] … [e6 button Quote]"},
		"a role in a long line":   {"button", []Line{row(strings.Repeat("Some hay. ", 50), button(1, "Go"))}, "…[e1 button Go]"},
		"a control for each word": {"name private", []Line{words("A name may be private"), row("", button(1, "Make private")), words("private land")}, "A name may be private\n[e1 button Make private]"},
		"nothing":                 {"absent", []Line{words("a")}, ""},
		"a blank query":           {" ", []Line{words("a")}, ""},
	} {
		matches, places, _ := Search(test.lines, test.query)
		if got := whole(matches...); got != test.want || (places == 0) != (test.want == "") {
			t.Errorf("%s: got %q in %d places, want %q", name, got, places, test.want)
		}
	}
}

func TestSearchFindsAPlantedWordAndForgesNothing(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(prose, hostile)
		lines := append(pageOf(t, text), words(Clean(text.Draw(t, "before")+" needle "+text.Draw(t, "after"))))
		lines = append(lines, pageOf(t, text)...)
		before := whole(lines...)
		matches, places, _ := Search(lines, "Needle")
		if places != 1 || !strings.Contains(whole(matches...), "needle") || whole(lines...) != before {
			t.Fatalf("%d places: %q", places, whole(matches...))
		}
		matches, _, _ = Search(lines, hostile.Draw(t, "query"))
		checkNoForgery(t, whole(matches...), true)
	})
}

func TestEachThingThatAQueryAsksForIsFound(t *testing.T) {
	var lines []Line
	for _, text := range []string{"1 Open 1 Closed", "Buy seeds", "Open the shed", "Nothing"} {
		lines = append(lines, Line{Spans: []Span{{Text: text}}})
	}
	matches, places, weaker := Search(lines, "open closed seeds")
	if places != 2 || weaker != 1 || matches[1].words() != "Buy seeds" {
		t.Errorf("%v, %d places, %d weaker", matches, places, weaker)
	}
}
