package extract

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/seeded"
)

func TestTables(t *testing.T) {
	for name, test := range map[string]struct{ markup, want string }{
		"plain":             {"<table><tr><th>A<th>B<tr><td>1<td><img alt=yes><tr><td><td></table>", `[{["A" "B"] [["1" "yes"]]}]`},
		"no header":         {"<table><tr><th>Name<td>Ada<tr><th>Age<td>36</table>", `[{[] [["Name" "Ada"] ["Age" "36"]]}]`},
		"empty corner":      {"<table><tr><td><th>B<tr><th>a<td>1</table>", `[{["" "B"] [["a" "1"]]}]`},
		"stacked headers":   {"<table><thead><tr><td rowspan=2>Item<td colspan=2>Net Cost<tr><td>Tax<td>Cost<tbody><tr><td>a<td>1<td>2</table>", `[{["Item" "Net Cost Tax" "Net Cost Cost"] [["a" "1" "2"]]}]`},
		"span of a group":   {"<table><tbody><tr><td rowspan=0>a<td>1<tr><td>2<tbody><tr><td rowspan=9>b<td>3<tfoot><tr><td>c<td>4</table>", `[{[] [["a" "1"] ["a" "2"] ["b" "3"] ["c" "4"]]}]`},
		"all the way":       {"<table><tr><th>A<th>B<tr><td colspan=100>None</table>", `[{["A" "B"] [["None" "None"]]}]`},
		"bad spans":         {"<table><tr><td colspan=-1>a<td rowspan=x colspan=0>b<tr><td>c<td>d</table>", `[{[] [["a" "b"] ["c" "d"]]}]`},
		"ARIA":              {"<div role=grid><div role=row><i role=columnheader>A</i></div><div><div role=row><i role=gridcell>1</i></div></div></div>", `[{["A"] [["1"]]}]`},
		"layout":            {"<table><tr><td>Menu<td><table><tr><td>1</table></table><table role=presentation><tr><td>x</table>", `[{[] [["1"]]}]`},
		"a table in a cell": {"<table><tr><th>A<tr><td><table><tr><td>1<td>2</table></table>", `[{["A"] [["1 2"]]} {[] [["1" "2"]]}]`},
	} {
		if got := fmt.Sprintf("%q", parsed(t, test.markup).Tables()); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestALongRowspanKeepsItsColumn(t *testing.T) {
	rows := parsed(t, "<table><tr><td rowspan=300>a<td>b"+strings.Repeat("<tr><td>b", 299)).Tables()[0].Rows
	if last := rows[len(rows)-1]; len(rows) != 300 || !reflect.DeepEqual(last, []string{"a", "b"}) {
		t.Errorf("the last of %d rows is %q", len(rows), last)
	}
}

func TestSpansCannotBlowATableUp(t *testing.T) {
	cells := 0
	for _, row := range parsed(t, "<table>"+strings.Repeat("<tr><td rowspan=0 colspan=100>a", 1000)).Tables()[0].Rows {
		cells += len(row)
	}
	if cells > 2*maxSpanned {
		t.Errorf("%d cells", cells)
	}
}

func TestAnyTilingIsReadBack(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want, width := make([][]string, rapid.IntRange(1, 6).Draw(t, "rows")), rapid.IntRange(1, 6).Draw(t, "columns")
		for y := range want {
			want[y] = make([]string, width)
		}
		markup := "<table><tr>" + strings.Repeat("<th>h", width)
		for y, row := range want {
			markup += "<tr>"
			for x := range row {
				free := 0
				for x+free < width && row[x+free] == "" {
					free++
				}
				if free == 0 {
					continue
				}
				across, down, text := rapid.IntRange(1, free).Draw(t, "colspan"), rapid.IntRange(1, len(want)-y).Draw(t, "rowspan"), fmt.Sprint(x, y)
				markup += fmt.Sprintf("<td colspan=%d rowspan=%d>%s", across, down, text)
				for i := range across * down {
					want[y+i/across][x+i%across] = text
				}
			}
		}
		if got := parsed(t, markup).Tables()[0].Rows; !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gave %q", markup, got)
		}
	})
}
