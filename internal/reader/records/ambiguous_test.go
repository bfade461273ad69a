package records

import (
	"strings"
	"testing"
)

// check holds a reading to its rows and to a notice. A case that names no notice must have none.
func (c inferCase) check(t *testing.T) {
	t.Run(c.name, func(t *testing.T) {
		p := pageOf(t, c.page)
		recipe, reading, err := Infer(p, object(t, c.example), false)
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(reading.Notes, "\n"); rowsOf(reading) != c.want || !strings.Contains(notes, c.note) || (c.note == "" && notes != "") {
			t.Errorf("got  %s (%s)\nwant %s (%s)", rowsOf(reading), notes, c.want, c.note)
		}
		if again := stored(t, recipe).Apply(p); rowsOf(again) != rowsOf(reading) {
			t.Errorf("once stored: %s", rowsOf(again))
		}
	})
}

func TestARowThatLacksOneOfItsTexts(t *testing.T) {
	spans := func(rows ...string) string {
		return `<ul>` + strings.ReplaceAll(repeat(`<li><b>%s</b><span>%s</span></li>`, rows...), "+", "</span><span>") + `</ul>`
	}
	const ada, unknown = `{"t":"A","by":"Ada","in":"Oslo"}`, `"A","Ada","Oslo" / "B",null,null / "C","Cy","Lima"`
	for _, c := range []inferCase{
		{"nothing tells", spans("A|Ada+Oslo", "B|Rome", "C|Cy+Lima"), ada, unknown, "cannot be told"},
		{"only the first is wanted", spans("A|Ada+Oslo", "B|Rome"), `{"t":"A","by":"Ada"}`, `"A","Ada" / "B",null`, "cannot be told"},
		{"two of three", spans("A|Ada+Oslo+Crime", "B|Rome+Drama"), `{"t":"A","by":"Ada","in":"Oslo","is":"Crime"}`, `"A","Ada","Oslo","Crime" / "B",null,null,null`, "cannot be told"},
		{"lines", `<div>` + repeat(`<p><b>%s</b><br>%s</p>`, "A|Ada<br>Oslo", "B|Rome", "C|Cy<br>Lima") + `</div>`, ada, unknown, "cannot be told"},
		{"the example's digit is chance", spans("A|3M+Oslo", "B|Acme", "C|Cy+Lima"), `{"t":"A","by":"3M","in":"Oslo"}`, `"A","3M","Oslo" / "B",null,null / "C","Cy","Lima"`, "cannot be told"},
		{"a name may have a digit", spans("A|Ada+1 High St", "B|3M"), `{"t":"A","by":"Ada","in":"1 High St"}`, `"A","Ada","1 High St" / "B",null,null`, "cannot be told"},
		{"the example's length is chance", spans("A|Ada+Isle of Man and more", "B|Rome", "C|Cy+Lima"), `{"t":"A","by":"Ada","in":"Isle of Man and more"}`,
			`"A","Ada","Isle of Man and more" / "B",null,null / "C","Cy","Lima"`, "cannot be told"},
		{"a divider between them", `<ul>` + repeat(`<li><b>%s</b><p><i>%s</i></p></li>`, "A|Ada</i> · <i>Oslo", "B|Rome", "C|Cy</i> · <i>Lima") + `</ul>`, ada, unknown, "cannot be told"},
		{"a sentence tells", `<ul>` + repeat(`<li><b>%s</b><p><i>%s</i></p></li>`, "A|Ada</i> of <i>Oslo", "B|Bob") + `</ul>`, `{"t":"A","by":"Ada"}`, `"A","Ada" / "B","Bob"`, ""},
		{"a count tells", spans("A|Ada+3 replies", "B|Bob", "C|7 replies"), `{"t":"A","by":"Ada","n":3}`, `"A","Ada",3 / "B","Bob",null / "C",null,7`, ""},
		{"other rows tell", spans("A|Ada+Oslo", "B|Oslo", "C|Cy+Oslo"), ada, `"A","Ada","Oslo" / "B",null,"Oslo" / "C","Cy","Oslo"`, ""},
		{"parts of a line", spans("A|Ada · Oslo", "B|Rome", "C|Cy · Lima"), ada, unknown, "null in 1 row"},
		{"parts before a count", spans("A|Ada · Oslo · 3 replies", "B|Rome · 2 replies", "C|Cy · Lima"), ada, unknown, "null in 1 row"},
		{"parts after a year", spans("A|2020 · Ada · Oslo", "B|1999 · Rome", "C|2001 · Cy · Lima"), ada, unknown, "null in 1 row"},
		{"parts around a dash", spans("A|Ada - Oslo", "B|Rome", "C|Cy - Lima"), ada, unknown, "null in 1 row"},
		{"parts around a comma", spans("A|Ada, Oslo", "B|Rome", "C|Cy, Lima"), ada, unknown, "null in 1 row"},
	} {
		c.check(t)
	}
}

func TestAnAmountThatIsNotThePrice(t *testing.T) {
	prices := func(texts ...string) string {
		page := `<ul>`
		for i, text := range texts {
			page += `<li><h3>` + string(rune('a'+i)) + `</h3><p>` + text + `</p></li>`
		}
		return page + `</ul>`
	}
	const twelve, second = `{"t":"a","n":12}`, `"a",12 / "b",null / "c",8`
	for _, c := range []inferCase{
		{"a bare example", prices("$12", "Save $5", "$8"), twelve, second, `"Save $5"`},
		{"words after it", prices("$12", "$5.50 OFF", "$8"), twelve, second, "OFF"},
		{"another language", prices("12 €", "Spare 5 €", "8 €"), twelve, second, "Spare"},
		{"a bound", prices("$12", "From $5", "$8"), twelve, second, "From"},
		{"words that leave it a price", prices("$12", "<del>$9</del> Now $5", "Only $8"), twelve, `"a",12 / "b",5 / "c",8`, ""},
		{"the example's word", prices("From $12", "Win $5", "$8"), twelve, second, "Win"},
		{"the example's word in another language", prices("Preis 12 €", "Spare 5 €", "Preis 8 €"), twelve, second, "Spare"},
		{"the example's unit", prices("$12 / month", "$50 / year", "$8 / month"), twelve, second, "year"},
		{"a price as text", prices("Price $12", "Win $5", "Price $8"), `{"t":"a","n":"$12"}`, `"a","$12" / "b",null / "c","$8"`, "Win"},
		{"a saving beside the price", prices("$12 (save $2)", "Save $5", "Save $1 · $8"), twelve, second, "Save $5"},
		{"the saving is wanted", prices("$20, save $12", "$5", "$9, save $8"), twelve, second, `"$5"`},
		{"after the row's own words", prices("Blue mug $12", "Red mug Save $5", "Pan $8"), twelve, second, "Save $5"},
		{"a word outside the element", prices("Price <b>$12</b>", "Save <b>$5</b>", "Price <b>$8</b>"), twelve, second, "Save $5"},
		{"under another wrapper", prices(`<span class="n">$12</span>`, `<small><span>You save</span> <span class="n">$5</span></small>`, `<span class="n">$8</span>`), twelve, second, "save $5"},
	} {
		c.check(t)
	}
	recipe, err := FromCSS(object(t, `{"t":"h3","n":"p"}`), object(t, `{"n":1}`))
	if err != nil {
		t.Fatal(err)
	}
	if reading, err := recipe.Start(pageOf(t, prices("$12", "Save $5", "$8"))); err != nil || rowsOf(reading) != second || len(reading.Notes) != 1 {
		t.Errorf("with fields: %v, %+v", err, reading)
	}
}

func TestWrappedRows(t *testing.T) {
	rows := []string{"Mug|$12", "Pan|$30", "Jug|$8", "Pot|$5", "Lid|$2"}
	const all = `"Mug",12 / "Pan",30 / "Jug",8 / "Pot",5 / "Lid",2`
	for kind, c := range map[string]struct{ list, row string }{
		"cards":      {`div`, card},
		"items":      {`ul`, `<li><b>%s</b><i>%s</i></li>`},
		"articles":   {`main`, `<article><h3>%s</h3><p>%s</p></article>`},
		"plain divs": {`div`, `<div><div>%s</div><div>%s</div></div>`},
		"terms":      {`dl`, `<dt>%s</dt><dd>%s</dd>`},
		"a grid":     {`div role="grid"`, `<div role="row"><div role="gridcell">%s</div><div role="gridcell">%s</div></div>`},
	} {
		plain := `<` + c.list + `>` + repeat(c.row, rows...)
		for how, wrapped := range map[string]string{
			"a div":    `<div>` + repeat(c.row, rows[1:3]...) + `</div>`,
			"a group":  `<div class="featured"><h2>Featured</h2>` + repeat(c.row, rows[1:3]...) + `</div>`,
			"two deep": `<span style="display:contents"><div class="in">` + repeat(c.row, rows[1:3]...) + `</div></span>`,
			"each":     repeat(`<div class="w">`+c.row+`</div>`, rows[1:3]...),
		} {
			page := `<` + c.list + `>` + repeat(c.row, rows[0]) + wrapped + repeat(c.row, rows[3:]...)
			inferCase{kind + " in " + how + ", from outside", page, `{"t":"Pot","n":5}`, all, ""}.check(t)
			inferCase{kind + " in " + how + ", from inside", page, `{"t":"Pan","n":30}`, all, ""}.check(t)
			recipe, _, err := Infer(pageOf(t, plain), object(t, pan), false)
			if err != nil {
				t.Fatal(err)
			}
			if got := rowsOf(recipe.Apply(pageOf(t, page))); got != all {
				t.Errorf("%s in %s after a redesign: %s", kind, how, got)
			}
		}
	}
	const item, cells = `<article><h3>%s</h3><p>%s</p></article>`, `<span>%s</span><span>%s</span>`
	for _, c := range []inferCase{
		{"one field", `<ul><li>a</li><div><li>b</li><li>c</li></div><li>d</li></ul>`, `{"t":"a"}`, `"a" / "b" / "c" / "d"`, ""},
		{"a wrapped row that lacks a field", `<main>` + repeat(item, rows[:2]...) + `<div>` + repeat(item, rows[2]) + `<article><h3>Pot</h3></article></div></main>`, pan, `"Mug",12 / "Pan",30 / "Jug",8 / "Pot",null`, ""},
		{"suggestions", `<main>` + repeat(item, rows[:2]...) + `<div class="related">` + repeat(item, rows[2:]...) + `</div></main>`, pan, `"Mug",12 / "Pan",30`, "left out 3 rows"},
		{"another part", `<main>` + repeat(item, rows[:2]...) + `</main><div><div>` + repeat(item, rows[2:]...) + `</div></div>`, pan, `"Mug",12 / "Pan",30`, "left out 3 rows"},
		{"cells with no wrapper", `<div>` + repeat(`<div class="w">`+cells+`</div>`, rows[:2]...) + repeat(cells, rows[2:]...) + `</div>`, pan, `"Mug",12 / "Pan",30`, "left out 3 rows"},
	} {
		c.check(t)
	}
	recipe, _, err := Infer(pageOf(t, `<div>`+repeat(cells, rows...)+`</div>`), object(t, pan), false)
	if err != nil {
		t.Fatal(err)
	}
	if got := rowsOf(recipe.Apply(pageOf(t, `<div>`+repeat(cells, rows[0])+`<div>`+repeat(cells, rows[1:3]...)+`</div>`+repeat(cells, rows[3:]...)+`</div>`))); got != all {
		t.Errorf("a flat grid after a redesign: %s", got)
	}
}

func TestAnExampleInTwoLists(t *testing.T) {
	const item = `<li><b>%s</b><i>%s</i></li>`
	table := `<table id="all">` + repeat(`<tr><td>%s<td>Price: %s`, three...) + `</table>`
	strip := func(name string, rows ...string) string {
		return `<div class="` + name + `">` + repeat(card, rows...) + `</div>`
	}
	section := func(heading string, rows ...string) string {
		return `<section><h2>` + heading + `</h2><ul>` + repeat(item, rows...) + `</ul></section>`
	}
	for _, c := range []inferCase{
		{"a part and the whole", strip("top", three[:2]...) + table, pan, threeOut, `another list, of 2 rows; css "div.top" reads that one`},
		{"a longer featured strip", strip("featured", "Pan|$30", "X|$1", "Y|$2", "Z|$3") + table, pan, threeOut, `of 4 rows; css "div.featured"`},
		{"neither is a part", strip("a", three...) + `<ul id="b">` + repeat(item, "Pan|$30", "X|$1") + `</ul>`, pan, threeOut, `css "ul#b"`},
		{"no name to go by", strip("a", three...) + `<ul>` + repeat(item, "Pan|$30", "X|$1") + `</ul><ul><li>Help</ul>`, pan, threeOut, `from a row that only it has`},
		{"css chooses", strings.Replace(strip("top", three[:2]...), `"top"`, `"top" lb-part`, 1) + table, pan, `"Mug",12.50 / "Pan",30.00`, ""},
		{"featured copies", section("Featured", three[1:]...) + section("All", three...), pan, threeOut, "left out 2 featured rows"},
		{"two groups", section("Tea", three[:2]...) + section("Cook", three[1:]...), pan, `"Mug",12.50 / "Pan",30.00 / "Pan",30.00 / "Jug",8.00`, "2 lists that were read as one"},
	} {
		c.check(t)
	}
}

func TestColumnsSideBySide(t *testing.T) {
	const folded = `<table><tr><th>N<th>P<th><th>N<th>P<tr><td>a<td>1<td><td>d<td>4<tr><td>b<td>2<td><td>e<td>5<tr><td>c<td>3<td><td><td></table>`
	const all, body = `"a",1 / "b",2 / "c",3 / "d",4 / "e",5`, `<tr><td>a<td>1<td>c<td>3<tr><td>b<td>2<td>d<td>4</table>`
	for _, c := range []inferCase{
		{"from the first set", folded, `{"n":"a","p":1}`, all, "all were read"},
		{"from the second", folded, `{"n":"e","p":5}`, all, "all were read"},
		{"one column", `<table><tr><th>N<th>N` + repeat(cells2, "a|c", "b|d") + `</table>`, `{"n":"a"}`, `"a" / "b" / "c" / "d"`, "all were read"},
		{"an example across the sets", `<table><tr><th>N<th>P<th>N<th>P` + body, `{"home":"a","away":"c"}`, `"a","c" / "b","d"`, ""},
		{"one header over all", `<table><tr><th colspan="2">N<th colspan="2">P` + body, `{"n":"a"}`, `"a" / "b"`, ""},
		{"beside a column that is not repeated", `<table><tr><th>Day<th>N<th>N` + repeat(cells3, "Mon|a|c", "Tue|b|d") + `</table>`, `{"day":"Mon","n":"a"}`, `"Mon","a" / "Tue","b"`, "only the example's"},
		{"headers in plain cells", `<table><tr><td>N<td>P<td>N<td>P` + body, `{"n":"a","p":1}`, `"a",1 / "b",2`, "only the example's"},
	} {
		c.check(t)
	}
}

func TestWhichListIsMeant(t *testing.T) {
	const item = `<li><b>%s</b><i>%s</i></li>`
	items := func(rows ...string) string { return `<ul>` + repeat(item, rows...) + `</ul>` }
	for _, c := range []inferCase{
		{"the longer", items("Pan|$30", "X|$1") + threeCards, `{"t":"Pan","n":30}`, threeOut, "another list"},
		{"the one with every field", items("Pan|$30", "X|", "Y|", "Z|") + threeCards, `{"t":"Pan","n":30}`, threeOut, "another list"},
		{"the one with the very text", items("Pan lid|$30", "X lid|$1", "Y lid|$2", "Z lid|$3") + threeCards, `{"t":"Pan","n":30}`, threeOut, "another list"},
		{"a list, and not the title", `<h1>Pan</h1><ul><li>Mug (2)<li>Pan (3)</ul>`, `{"t":"Pan"}`, `"Mug" / "Pan"`, ""},
		{"the column after the name", `<table>` + repeat(cells3, "5|a|5", "1|b|2") + `</table>`, `{"t":"a","n":5}`, `"a",5 / "b",2`, "several columns"},
	} {
		c.check(t)
	}
}

func TestWhichSiblingsAreRecords(t *testing.T) {
	const striped = `<div class="%s"><b>%s</b>%s</div>`
	for _, c := range []inferCase{
		{"a stripe that lacks a field", repeat(striped, "odd|Pan|<i>$30</i>", "even|Mug|<i>$1</i>", "odd|Jug|<i>$8</i>", "even|Lid|"), pan, `"Pan",30 / "Mug",1 / "Jug",8 / "Lid",null`, ""},
		{"another class, with most fields", repeat(striped, "a|Pan|<i>$30</i><u>red</u>", "a|Mug|<i>$1</i><u>blue</u>", "new|Jug|<i>$8</i>"),
			`{"t":"Pan","n":30,"c":"red"}`, `"Pan",30,"red" / "Mug",1,"blue" / "Jug",8,null`, ""},
		{"a table's stripe with an empty cell", `<table>` + repeat(`<tr class="%s"><td>%s<td>%s`, "odd|Pan|$30", "even|Lid|", "odd|Jug|$8") + `</table>`, pan, `"Pan",30 / "Lid",null / "Jug",8`, ""},
		{"a header that names one field", `<table>` + repeat(cells2, "Title|Cost") + repeat(cells2, three...) + `</table>`, pan, threeOut, ""},
		{"a total by its class", `<table>` + repeat(`<tr class="%s"><td>%s<td>%s`, "r|Pan|$30", "r|Jug|$8", "r total|To pay|$38") + `</table>`, pan, `"Pan",30 / "Jug",8`, "To pay"},
		{"a remark", `<table>` + repeat(`<tr><td>%s<td>x<td>%s`, three...) + `<tr><td colspan="2">Tax is included<td></table>`, pan, threeOut, "Tax is included"},
		{"a card in a link that lacks a field", `<div>` + repeat(card, three...) + `<a href="x"><div class="card"><h3>Lid</h3></div></a></div>`, pan, threeOut + ` / "Lid",null`, ""},
	} {
		c.check(t)
	}
}

func TestWhichPartOfARowIsMeant(t *testing.T) {
	list := func(rows ...string) string { return `<ul>` + repeat(`<li><h3>%s</h3>%s</li>`, rows...) + `</ul>` }
	for _, c := range []inferCase{
		{"by a class that a neighbour adds", list(`A|<i class="m">Ada</i><i class="m in">Oslo</i>`, `B|<i class="m in">Rome</i>`, `C|<i class="m">Cy</i>`),
			`{"t":"A","by":"Ada"}`, `"A","Ada" / "B",null / "C","Cy"`, ""},
		{"by its length", list("A|<p>Ada<p>Keeps the engines running all night", "B|<p>Bob"), `{"t":"A","by":"Ada"}`, `"A","Ada" / "B","Bob"`, ""},
		{"by its label, in any order", list("A|<p>Colour: Red<p>Size: Big", "B|<p>Size: Small<p>Colour: Blue"), `{"t":"A","c":"Red","s":"Big"}`, `"A","Red","Big" / "B","Blue","Small"`, ""},
		{"by its label within a line", list("A|<p>Size: Big · Colour: Red", "B|<p>Colour: Blue · Size: Small", "C|<p>Size: Big"), `{"t":"A","c":"Red"}`, `"A","Red" / "B","Blue" / "C",null`, "unlike"},
		{"a name with no link", list(`A|<span class="by"><a href="x">Ada</a></span>`, `B|<span class="by">Bob</span>`), `{"t":"A","by":"Ada"}`, `"A","Ada" / "B","Bob"`, ""},
		{"a cell with another element", `<table>` + repeat(cells2, `a|<span class="ok">Paid</span>`, `b|<b class="due">Late</b>`) + `</table>`, `{"t":"a","s":"Paid"}`, `"a","Paid" / "b","Late"`, ""},
		{"cents that alone are bold", list("a|<p>$<b>30</b>", "b|<p>$12.<b>50</b>"), `{"t":"a","n":30}`, `"a",30 / "b",12.50`, ""},
	} {
		c.check(t)
	}
}
