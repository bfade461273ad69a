package records

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/lines"
	"github.com/leanbrowser/leanbrowser-mcp/internal/base/ordered"
)

func object(t testing.TB, text string) ordered.Object {
	t.Helper()
	value, ok := ordered.Parse(text)
	if !ok {
		t.Fatalf("not JSON: %s", text)
	}
	return value.(ordered.Object)
}

func pageOf(t testing.TB, markup string, data ...string) *Page {
	t.Helper()
	p, err := Parse("https://shop.test/list/", "Shop", markup, data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// rowsOf writes each record's values as JSON does, with " / " between records.
func rowsOf(reading *Reading) string {
	var rows []string
	for _, record := range reading.Records {
		var values []string
		for _, f := range record {
			text, _ := lines.Marshal(f.Value)
			values = append(values, string(text))
		}
		rows = append(rows, strings.Join(values, ","))
	}
	return strings.Join(rows, " / ")
}

// repeat fills a format once for each row, whose values are parted by |.
func repeat(format string, rows ...string) string {
	var b strings.Builder
	for _, row := range rows {
		var values []any
		for value := range strings.SplitSeq(row, "|") {
			values = append(values, value)
		}
		fmt.Fprintf(&b, format, values...)
	}
	return b.String()
}

const (
	card     = `<div class="card"><h3><a href="https://shop.test/p/%[1]s">%[1]s</a></h3><span class="price">%[2]s</span></div>`
	cells2   = `<tr><td>%s</td><td>%s</td></tr>`
	cells3   = `<tr><td>%s</td><td>%s</td><td>%s</td></tr>`
	threeOut = `"Mug",12.50 / "Pan",30.00 / "Jug",8.00`
	pan      = `{"title":"Pan","price":30}`
)

var three = []string{"Mug|$12.50", "Pan|$30.00", "Jug|$8.00"}

type inferCase struct{ name, page, example, want, note string }

func inferCases() []inferCase {
	list := func(rows string) string { return `<div class="list">` + rows + `</div>` }
	cards := list(repeat(card, three...))
	return []inferCase{
		{"cards", cards, pan, threeOut, ""},
		{"a price as text", cards, `{"title":"mug","price":"12.50"}`, `"Mug","12.50" / "Pan","30.00" / "Jug","8.00"`, ""},
		{"a price with its sign", cards, `{"price":"$ 8.00","title":" JUG "}`, `"$12.50","Mug" / "$30.00","Pan" / "$8.00","Jug"`, ""},
		{"one field", cards, `{"title":"Jug"}`, `"Mug" / "Pan" / "Jug"`, ""},
		{"copied from an observation", cards, `{"title":"[e7 Pan]","price":30}`, threeOut, ""},
		{"a relative link", cards, `{"url":"/p/Pan"}`, `"https://shop.test/p/Mug" / "https://shop.test/p/Pan" / "https://shop.test/p/Jug"`, ""},
		{"cut off", `<ul>` + repeat(`<li><b>%s</b><p>%s</p></li>`, "A|It’s a very long story", "B|Short") + `</ul>`, `{"n":"A","text":"It's a very…"}`, `"A","It’s a very long story" / "B","Short"`, ""},
		{"also in a sidebar", `<div class="col sidebar"><div class="list">` + repeat(card, "Pan|$30.00", "X|$1.00", "Y|$1.00", "Z|$2.00") + `</div></div><div class="col">` + cards + `</div>`, pan, threeOut, "another part"},
		{"also in an aside", `<aside><ul><li>Pan</li><li>A</li><li>B</li><li>C</li></ul></aside><h1>Pan</h1>` + cards, `{"title":"Pan"}`, `"Mug" / "Pan" / "Jug"`, ""},
		{"a value in several rows", `<table>` + repeat(cells3, "a|5|5", "b|5|7", "c|6|5") + `</table>`, `{"n":"a","min":5,"max":5}`, `"a",5,5 / "b",5,7 / "c",6,5`, ""},
		{"equal values, told by their headers", `<table><tr><th>n<th>Max<th>Min</tr>` + repeat(cells3, "a|5|5", "b|9|7") + `</table>`, `{"n":"a","min":5,"max":5}`, `"a",5,5 / "b",7,9`, ""},
		{"a number also in the title", `<ul>` + repeat(`<li><div><b>%s</b></div><i>%s</i></li>`, "Set of 2|2", "Pan|7") + `</ul>`, `{"t":"Set of 2","stock":2}`, `"Set of 2",2 / "Pan",7`, ""},
		{"pieces", `<ul>` + repeat(`<li><b>%s</b><small>%s</small></li>`, "A|#12 opened by ada", "B|#7 closed by bob lee", "C|#130 opened by cy · 3 comments") + `</ul>`,
			`{"t":"A","n":12,"by":"ada"}`, `"A",12,"ada" / "B",7,"bob lee" / "C",130,"cy"`, ""},
		{"an optional piece", `<ul>` + repeat(`<li><b>%s</b><small>%s</small></li>`, "A|12 points · 3 comments", "B|1 comment", "C|1 point") + `</ul>`,
			`{"t":"A","points":12,"comments":3}`, `"A",12,3 / "B",null,1 / "C",1,null`, "unlike the example"},
		{"plain lines", `<ul>` + repeat(`<li>%s</li>`, "Blue mug - Ada Lee (2020)", "T-shirt - Bob (1999)", "Jug - Cy-Ann (2001)") + `</ul>`,
			`{"t":"Blue mug","by":"Ada Lee","year":2020}`, `"Blue mug","Ada Lee",2020 / "T-shirt","Bob",1999 / "Jug","Cy-Ann",2001`, ""},
		{"divided facts", `<ul>` + repeat(`<li><b>%s</b><p>%s</p></li>`, "A|Ada Lee · 2020 · Crime", "B|Bob · 1999 · Science fiction", "C|Cy · 2001") + `</ul>`,
			`{"t":"A","by":"Ada Lee","year":"2020","genre":"Crime"}`, `"A","Ada Lee","2020","Crime" / "B","Bob","1999","Science fiction" / "C","Cy","2001",null`, ""},
		{"a row's own text", `<ul><li>Mug <span>12</span></li><li>Big <em>red</em> pan <span>3</span></li></ul>`, `{"t":"Mug","n":12}`, `"Mug",12 / "Big red pan",3`, ""},
		{"attributes", `<ul>` + repeat(`<li data-sku="%s"><img alt="%s" src="https://shop.test/i.png"><time datetime="%s">then</time><p class="stars %s"></p></li>`, "A1|Mug|2024-05-01|Three", "B2|Pan|2023-01-09|One") + `</ul>`,
			`{"sku":"B2","t":"Pan","at":"2023-01-09","stars":"One"}`, `"A1","Mug","2024-05-01","Three" / "B2","Pan","2023-01-09","One"`, ""},
		{"an id in a link", `<ul>` + repeat(`<li><a href="https://shop.test/item?id=%s">%s</a></li>`, "41|Mug", "977|Pan") + `</ul>`, `{"id":41,"t":"Mug"}`, `41,"Mug" / 977,"Pan"`, ""},
		{"lists", `<div>` + repeat(`<div class="post"><h2>%s</h2><div>%s</div></div>`, `A|<a class="tag">x</a><a class="tag">y</a>`, `B|`, `C|<a class="tag">z</a>`) + `</div>`,
			`{"t":"C","tags":["z"]}`, `"A",["x","y"] / "B",[] / "C",["z"]`, ""},
		{"the first tag", `<div>` + repeat(`<div class="post"><h2>%s</h2><ul class="tags">%s</ul></div>`, `A|<li>x<li>y`, `B|`, `C|<li>z<li>x<li>w`) + `</div>`, `{"t":"A","tag":"x"}`, `"A","x" / "B",null / "C","z"`, ""},

		{"headers, spacers, stripes and totals", `<table><thead><tr><th>Name<th>Price</thead><tbody><tr class="odd"><td>Mug<td>$12.50<tr><td colspan="2">Kitchen<tr class="even"><td>Pan<td>$30.00<tr><td><td>` +
			`<tr><td>Name<td>Price<tr class="odd"><td>Jug<td>$8.00<tr class="total"><td>Total<td>$50.50</tbody><tfoot><tr><td>Sum<td>$50.50</tfoot></table>`, pan, threeOut, ""},
		{"a header of plain cells", `<table>` + repeat(cells2, "Title|Price") + repeat(cells2, three...) + `</table>`, pan, threeOut, ""},
		{"a bold header", `<table>` + repeat(cells2, "<b>What</b>|<b>Cost</b>") + repeat(cells2, three...) + `</table>`, pan, threeOut, ""},
		{"rowspan", `<table><tr><th>Kind<th>Name<th>N<tr><td rowspan="2">Fruit<td>Fig<td>1<tr><td>Kiwi<td>2<tr><td rowspan="2">Nut<td>Pecan<td>3<tr><td>Cob<td></table>`,
			`{"kind":"Fruit","name":"Kiwi","n":2}`, `"Fruit","Fig",1 / "Fruit","Kiwi",2 / "Nut","Pecan",3 / "Nut","Cob",null`, ""},
		{"row headers", `<table><tr><td><th>Price` + repeat(`<tr><th>%s<td>%s`, three...) + `</table>`, pan, threeOut, ""},
		{"one column", `<table><tr><th>A<th>B` + repeat(cells2, "a|x", "b|y") + `</table>`, `{"b":"y"}`, `"x" / "y"`, ""},
		{"formatting in cells", `<table>` + repeat(cells2, "<code>int</code>|whole", "<code>char</code>(<em>n</em>)|fixed", "none|<em>no</em> type") + `</table>`, `{"t":"int","d":"whole"}`, `"int","whole" / "char(n)","fixed" / "none","no type"`, ""},
		{"another table", `<table><tr><th>Name<th>Price<th>Age` + repeat(cells3, "Old|$1.00|9") + `</table><table><tr><th>Name<th>Price` + repeat(cells2, three...) + `</table>`, pan, threeOut, ""},
		{"letter rows and sub-rows", `<table><tr class="cap"><td><td><strong>a</strong><td><tr><td><td><a href="x"><code class="xref">abc</code></a><td><em>Bases</em>` +
			`<tr><td><td><code class="xref">air</code><td><em></em><tr class="g1"><td><td><a href="y"><code class="xref">air.x</code></a> <em>(Unix)</em><td><strong>Old:</strong> <em>Wind</em><tr class="cap"><td><td><strong>b</strong><td></table>`,
			`{"m":"abc","d":"Bases"}`, `"abc","Bases" / "air",null / "air.x","Wind"`, ""},
		{"an ARIA grid", `<div role="grid"><div role="row"><div role="columnheader">Name</div><div role="columnheader">Cost</div></div>` + repeat(`<div role="row"><div role="gridcell">%s</div><div role="gridcell">%s</div></div>`, three...) + `</div>`, pan, threeOut, ""},
		{"a table of divs", `<div><div class="row header"><div class="cell">What</div><div class="cell">Cost</div></div>` + repeat(`<div class="row"><div class="cell">%s</div><div class="cell">%s</div></div>`, three...) + `</div>`, `{"t":"Pan"}`, `"Mug" / "Pan" / "Jug"`, ""},
		{"a flat grid", `<div>` + repeat(`<div>%s</div><div>%s</div>`, "Title|Price") + repeat(`<div>%s</div><div>%s</div>`, three...) + `</div>`, pan, threeOut, ""},
		{"cards in a layout table", `<table><tr>` + repeat(`<td><b>%s</b><br><i>%s</i></td>`, three[:2]...) + `<tr>` + repeat(`<td><b>%s</b><br><i>%s</i></td>`, three[2]) + `</table>`, pan, threeOut, ""},

		{"terms", `<dl><dt>Mug<dd>Holds tea<dt>Pan<dt>Jug<dd>Holds milk<dt>Pot<dd>Holds tea</dl>`, `{"term":"Pot","is":"Holds tea"}`, `"Mug","Holds tea" / "Pan",null / "Jug","Holds milk" / "Pot","Holds tea"`, ""},
		{"labelled facts", `<div>` + repeat(`<article><h2>%s</h2><dl>%s</dl></article>`, "A|<dt>Colour<dd>Red<dt>Size<dd>Big", "B|<dt>Size<dd>Small", "C|<dt>Size<dd>Big<dt>Colour<dd>Blue") + `</div>`,
			`{"t":"A","colour":"Red","size":"Big"}`, `"A","Red","Big" / "B",null,"Small" / "C","Blue","Big"`, ""},
		{"labelled lines", `<div>` + repeat(`<div class="c"><h2>%s</h2><ul>%s</ul></div>`, "A|<li><b>Colour:</b> Red<li><b>Size:</b> Big", "B|<li><b>Size:</b> Small", "C|<li><b>Colour:</b> Blue") + `</div>`,
			`{"t":"A","colour":"Red"}`, `"A","Red" / "B",null / "C","Blue"`, ""},
		{"labelled text", `<div>` + repeat(`<div class="c"><h2>%s</h2>%s</div>`, "A|<p>Colour: Red<p>Size: Big", "B|<p>Size: Small", "C|<p>Colour: Dark blue") + `</div>`,
			`{"t":"A","colour":"Red","size":"Big"}`, `"A","Red","Big" / "B",null,"Small" / "C","Dark blue",null`, ""},
		{"records over two rows", `<table>` + repeat(`<tr class="thing"><td>%s.<td><a href="x">%s</a><tr><td><td class="sub">%s<tr class="gap">`, `1|A|<span class="score">10 points</span> by <a class="user">ada</a>`, `2|Job|<span class="age">1 hour</span>`, `3|C|<span class="score">1 point</span> by <a class="user">cy</a>`) + `<tr><td><td><a href="n">More</a></table>`,
			`{"t":"A","points":10,"by":"ada"}`, `"A",10,"ada" / "Job",null,null / "C",1,"cy"`, ""},
		{"detail rows", `<table><tr><th>Name<th>Price<tr><td>Mug<td>1<tr><td colspan="2">Holds tea<tr><td>Pan<td>2<tr><td>Jug<td>3<tr><td colspan="2">Holds milk</table>`,
			`{"t":"Mug","n":1,"note":"Holds tea"}`, `"Mug",1,"Holds tea" / "Pan",2,null / "Jug",3,"Holds milk"`, ""},
		{"headings and paragraphs", `<h1>All</h1><p>Intro</p><h2>Mug</h2><p>Tea</p><h2>Pan</h2><h2>Jug</h2><p>Milk</p>`, `{"t":"Jug","d":"Milk"}`, `"Mug","Tea" / "Pan",null / "Jug","Milk"`, ""},
		{"a listing", "<pre><a href=\"a\">a.txt</a> 01-May-2024 120\n<a href=\"b\">b.txt</a> 09-Jun-2023 7\n</pre>", `{"f":"a.txt","size":120}`, `"a.txt",120 / "b.txt",7`, ""},
		{"groups", `<section class="tea"><h2>Tea</h2>` + repeat(card, three[0]) + `</section><section class="cook"><h2>Cook</h2>` + repeat(card, three[1:]...) + `</section>`, `{"title":"Mug","price":12.5}`, threeOut, ""},
		{"a group's heading", `<section><h2>Tea</h2><div>` + repeat(card, three[0]) + `</div></section><section><h2>Cook</h2><div>` + repeat(card, three[1:]...) + `</div></section>`,
			`{"group":"Tea","title":"Mug","price":12.5}`, `"Tea","Mug",12.50 / "Cook","Pan",30.00 / "Cook","Jug",8.00`, ""},
		{"a heading over names", `<h2>Fruit</h2><ul><li>Fig<li>Kiwi</ul><h2>Nut</h2><ul><li>Cob</ul>`, `{"kind":"Fruit","name":"Fig"}`, `"Fruit","Fig" / "Fruit","Kiwi" / "Nut","Cob"`, ""},
		{"a heading row", `<table><thead><tr><th>Code<th>Name<tbody><tr><td colspan="2">Class 0<tr><td>00<td>ok<tr><td colspan="2">Class 1<tr><td>10<td>warn<tr><td>11<td>odd</table>`,
			`{"class":"Class 1","code":"10","name":"warn"}`, `"Class 0","00","ok" / "Class 1","10","warn" / "Class 1","11","odd"`, ""},
		{"replies", `<div><div class="comment"><b>ada</b><p>One</p><div class="replies"><div class="comment"><p>Two</p></div><div class="comment"><b>cy</b><p>Three</p></div></div></div><div class="comment"><b>di</b><p>Four</p></div></div>`,
			`{"by":"cy","text":"Three"}`, `"ada","One" / null,"Two" / "cy","Three" / "di","Four"`, ""},

		{"optional fields with classes", `<ul>` + repeat(`<li><b>%s</b>%s</li>`, `A|<span class="m by">ada</span><span class="m in">Oslo</span>`, `B|<span class="m in">Rome</span>`, `C|<span class="m by">cy</span>`) + `</ul>`,
			`{"t":"A","by":"ada","in":"Oslo"}`, `"A","ada","Oslo" / "B",null,"Rome" / "C","cy",null`, ""},
		{"an optional field that the example lacks", `<ul>` + repeat(`<li><b>%s</b>%s</li>`, `A|<span class="by">ada</span>`, `B|<span class="badge">New</span><span class="by">bob</span>`, `C|<span class="badge">New</span>`) + `</ul>`,
			`{"t":"A","by":"ada"}`, `"A","ada" / "B","bob" / "C",null`, ""},
		{"optional fields with none", `<ul>` + repeat(`<li><b>%s</b>%s</li>`, `A|<span>ada</span><span>2024-01-02</span><span>$4</span>`, `B|<span>2023-01-02</span><span>$5</span>`, `C|<span>cy</span><span>$6</span>`) + `</ul>`,
			`{"t":"A","by":"ada","on":"2024-01-02","price":4}`, `"A","ada","2024-01-02",4 / "B",null,"2023-01-02",5 / "C","cy",null,6`, ""},
		{"a state's class", `<ul>` + repeat(`<li><b>%s</b><span class="%s">%s</span></li>`, "A|in-stock|In stock", "B|gone|Sold out", "C|in-stock|In stock") + `</ul>`, `{"t":"A","s":"In stock"}`, `"A","In stock" / "B","Sold out" / "C","In stock"`, ""},
		{"a sale", `<ul>` + repeat(`<li><b>%s</b><p>%s</p></li>`, `Mug|<span class="price old" lb-struck>$20</span> <span class="price">$12.50</span>`, `Pan|<span class="price">$30.00</span>`, `Jug|<span class="price"><del>$9</del> $8.00</span>`) + `</ul>`, pan, threeOut, ""},
		{"featured rows and advertisements", `<div class="list"><article class="card featured"><em>Top</em><div class="in"><h3><a href="x">Mug</a></h3><span class="price">$12.50</span></div></article>` + repeat(card, three[1]) +
			`<div class="ad"><h3><a href="x">Win</a></h3></div><div class="card sponsored"><h3><a href="x">Buy</a></h3></div>` + repeat(card, three[2]) + `<div class="pager"><a href="x">2</a></div></div>`, pan, threeOut, "left out 2 items"},
		{"a featured example", `<ul><li class="featured"><div class="wrap"><h3>Mug</h3><span class="price">$12.50</span></div></li>` + repeat(`<li><h3>%s</h3><span class="price">%s</span></li>`, three[1:]...) + `</ul>`, `{"title":"Mug","price":12.5}`, threeOut, ""},
		{"hashed classes", `<div class="css-9xk2">` + repeat(`<div class="css-1a2b post-%[1]s"><div class="css-7h3q">%[1]s</div><div class="css-0p4z">%[2]s</div></div>`, three...) + `</div>`, pan, threeOut, ""},
		{"a title with no link", `<div>` + repeat(card, three[:2]...) + `<div class="card"><h3>Jug</h3><span class="price">$8.00</span></div></div>`, pan, threeOut, ""},
		{"a row with none of the fields", `<ul><li><b>a</b> x<li>Plain words<li><b>b</b> y</ul>`, `{"t":"a"}`, `"a" / "b"`, `left out 1 item unlike the example, such as "Plain words"`},
		{"classes that only style", `<div>` + repeat(`<div class="r p q s"><div class="r t u v"><h3>%s</h3><i>%s</i></div></div>`, three...) + `</div>`, pan, threeOut, ""},
		{"a layout named for its sidebar", `<div class="with-sidebar"><div class="sidebar"><ul><li>Pan<li>A<li>B<li>C</ul></div>` + cards + `</div>`, `{"t":"Pan"}`, `"Mug" / "Pan" / "Jug"`, ""},
		{"a number among words", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|$4", "b|Save 20 percent") + `</ul>`, `{"t":"a","n":4}`, `"a",4 / "b",null`, "Save 20"},
		{"a negative amount as text", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|$4.00", "b|-$5.10") + `</ul>`, `{"t":"a","n":"4.00"}`, `"a","4.00" / "b","-5.10"`, ""},
		{"a zero and a negative example", `<table>` + repeat(cells3, "a|-3|0", "b|+4.5|1") + `</table>`, `{"t":"a","n":-3,"z":0}`, `"a",-3,0 / "b",4.5,1`, ""},
		{"ranks and equal numbers", `<table><tr><th>#<th>Name<th>Goals` + repeat(cells3, "1|a|9", "2|b|2", "3|c|1") + `</table>`, `{"name":"b","goals":2}`, `"a",9 / "b",2 / "c",1`, ""},
		{"cards in rows of a grid", `<div><div class="row">` + repeat(`<div class="col">`+card+`</div>`, three[0]) + repeat(`<div class="col">`+card+`</div>`, three[1]) + `</div><div class="row">` + repeat(`<div class="col">`+card+`</div>`, three[2]) + `</div></div>`, `{"title":"Jug","price":8}`, threeOut, ""},
		{"an advertisement in a wrapper", `<ul>` + repeat(`<li>`+card+`</li>`, three[0]) + `<li><div class="advert"><h3><a href="x">Win</a></h3></div></li>` + repeat(`<li>`+card+`</li>`, three[1]) + repeat(`<li>`+card+`</li>`, three[2]) + `</ul>`, pan, threeOut, ""},
		{"a whole advertisement", `<div>` + repeat(card, three[0]) + `<div class="ad"><h3><a href="x">Win</a></h3><span class="price">$1</span></div>` + repeat(card, three[1]) + repeat(card, three[2]) + `</div>`, pan, threeOut, "left out 1"},
		{"a badge in the title", `<ul>` + repeat(`<li><h3>%s</h3><i>%s</i></li>`, `Mug <span class="badge">New</span>|$12.50`, "Pan|$30.00", "Jug|$8.00") + `</ul>`, pan, threeOut, ""},
		{"a badge in the example's title", `<ul>` + repeat(`<li><h3>%s</h3><i>%s</i></li>`, `Mug <span class="badge">New</span>|$12.50`, "Pan|$30.00", "Jug|$8.00") + `</ul>`, `{"title":"Mug","price":12.5}`, threeOut, ""},
		{"a name over an address in one cell", `<table><tr><th>Who<th>N` + repeat(`<tr><td>%s<br><small>%s</small><td>1`, "Ada|a@x.test", "Bob|") + `</table>`, `{"n":"Ada","mail":"a@x.test"}`, `"Ada","a@x.test" / "Bob",null`, ""},
		{"lines of one paragraph", `<div>` + repeat(`<p><b>%s</b><br>%s<br>%s</p>`, "Ada|1 High St|Oslo", "Bob|2 Low Rd|Rome") + `</div>`, `{"n":"Bob","street":"2 Low Rd","city":"Rome"}`, `"Ada","1 High St","Oslo" / "Bob","2 Low Rd","Rome"`, ""},
		{"terms with equal siblings", `<dl>` + repeat(`<dt>%s<dd>%s<dd>%s`, "Mug|Blue|$1", "Pan|Red|$2") + `</dl>`, `{"t":"Pan","c":"Red","p":2}`, `"Mug","Blue",1 / "Pan","Red",2`, ""},
		{"a body for each record", `<table>` + repeat(`<tbody><tr><td>%s<td>x<tr><td colspan="2">%s</tbody>`, three...) + `</table>`, pan, threeOut, ""},
		{"a tree", `<ul><li><a href="a">A</a><ul><li><a href="b">B</a><li><a href="c">C</a></ul><li><a href="d">D</a></ul>`, `{"t":"C"}`, `"A" / "B" / "C" / "D"`, ""},
		{"links in a row", `<div>` + repeat(`<a class="item" href="https://shop.test/%[1]s">%[1]s</a>`, "a", "b") + `</div>`, `{"t":"b","u":"https://shop.test/b"}`, `"a","https://shop.test/a" / "b","https://shop.test/b"`, ""},
		{"utility classes", `<ul>` + repeat(`<li class="flex p-2"><p class="text-sm font-bold">%s</p><p class="text-sm %s">%s</p><p class="text-sm text-gray">%s</p></li>`, "a|text-green|Paid|May", "b|text-red|Late|June", "c|text-green|Paid|July") + `</ul>`,
			`{"t":"a","s":"Paid","m":"May"}`, `"a","Paid","May" / "b","Late","June" / "c","Paid","July"`, ""},
		{"an optional field beside a stranger", `<ul>` + repeat(`<li><b>%s</b>%s</li>`, `A|<span class="author">ada</span>`, `B|<span class="note">Sold out</span>`, `C|<span class="author">cy</span>`, `D|`) + `</ul>`, `{"t":"A","author":"ada"}`, `"A","ada" / "B",null / "C","cy" / "D",null`, ""},
		{"the page of one thing", `<h1>Pan</h1><p>Sturdy</p><table><tr><th>Size<td>Big<tr><th>Price<td>$30</table>`, pan, `"Pan",30`, "no other row"},
		{"a cut-off paragraph with links", `<dl><dt>a<dd><p>One long story of <a href="x">x</a>.<dt>b<dd><p>Two</p><ul><li>parts</ul></dl>`, `{"t":"a","d":"One long…"}`, `"a","One long story of x." / "b","Two parts"`, ""},
		{"links within a row's own text", `<ul><li><a href="x">a</a>: plain words<li><a href="x">b</a>: see <a href="y">this</a> too</ul>`, `{"t":"a","d":"plain words"}`, `"a","plain words" / "b","see this too"`, ""},
		{"a value in several columns", `<table><tr><th>n<th>SQL-89<th>SQL-92` + repeat(cells3, "a|no|no", "b|no|yes") + `</table>`, `{"n":"a","v":"no"}`, `"a","no" / "b","no"`, "in several columns"},
		{"a field named as its header", `<table><tr><th>n<th>SQL-89<th>SQL-92` + repeat(cells3, "a|no|no", "b|no|yes") + `</table>`, `{"n":"a","sql92":"no"}`, `"a","no" / "b","yes"`, ""},
		{"one row", `<ul><li><b>Pan</b> <i>$30</i></li></ul>`, pan, `"Pan",30`, "no other row"},
		{"hidden rows", `<ul><li>a</li><li hidden="text"></li><li>b</li></ul>`, `{"t":"a"}`, `"a" / "b"`, "hides 1 item"},

		{"English numbers", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|$1,234.50", "b|$2,000", "c|-$5", "d|($7.25)", "e|Free", "f|1.2k", "g|$1 – $2", "h|$.99", "i|12,34,567") + `</ul>`, `{"t":"a","n":1234.5}`,
			`"a",1234.50 / "b",2000 / "c",-5 / "d",-7.25 / "e",null / "f",null / "g",null / "h",0.99 / "i",1234567`, "null in 3 rows"},
		{"German numbers", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|1.234,50 €", "b|2.000 €", "c|−0,125 €", "d|12\u00a0500 €", "e|7 €") + `</ul>`, `{"t":"e","n":7}`, `"a",1234.50 / "b",2000 / "c",-0.125 / "d",12500 / "e",7`, ""},
		{"the example tells the mark", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|1.234", "b|2.500") + `</ul>`, `{"t":"a","n":1234}`, `"a",1234 / "b",2500`, ""},
		{"the language tells the mark", `<html lang="de"><ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|12", "b|2.500") + `</ul>`, `{"t":"a","n":12}`, `"a",12 / "b",2500`, ""},
		{"nothing tells the mark", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|12", "b|2.500") + `</ul>`, `{"t":"a","n":12}`, `"a",12 / "b","2.500"`, "stays text"},
		{"a count in brackets", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|(12)", "b|(3)") + `</ul>`, `{"t":"a","n":12}`, `"a",12 / "b",3`, ""},
		{"units", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|500 g", "b|2 kg", "c|20g") + `</ul>`, `{"t":"a","n":500}`, `"a",500 / "b",null / "c",20`, "unlike"},
		{"a price in parts", `<ul>` + repeat(`<li><b>%s</b><p>$<span>%s</span>.<span>%s</span></p></li>`, "Mug|12|50", "Pan|30|00", "Jug|8|00") + `</ul>`, `{"title":"Mug","price":12.5}`, threeOut, ""},
		{"zeros that lead", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|00100", "b|0100C") + `</ul>`, `{"t":"a","code":"00100"}`, `"a","00100" / "b","0100C"`, ""},
		{"cents set small", `<ul>` + repeat(`<li><b>%s</b><i>$%s<sup>%s</sup></i></li>`, "Mug|12|50", "Pan|30|00", "Jug|8|00") + `</ul>`, pan, threeOut, ""},
		{"cents in other rows only", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "a|$30", "b|$12<sup>50</sup>", "c|$3 <small>45</small>") + `</ul>`, `{"t":"a","n":30}`, `"a",30 / "b",12.50 / "c",null`, ""},
		{"a round price in parts", `<ul>` + repeat(`<li><b>%s</b><p>$<span>%s</span>.<span>%s</span></p></li>`, "Mug|12|50", "Pan|30|00", "Jug|8|00") + `</ul>`, pan, threeOut, ""},
		{"digits that markup keeps apart", `<table>` + repeat(cells2, "a|120", "b|45<sup>1</sup>", "c|45<br>300", "d|12 500", "e|<del>1</del> 21") + `</table>`, `{"t":"a","n":120}`, `"a",120 / "b",null / "c",null / "d",12500 / "e",21`, "null in 2 rows"},
		{"a bound, and a sign that follows", `<table>` + repeat(cells2, "a|12,50 €", "b|7,50- €", "c|&lt; €1") + `</table>`, `{"t":"a","n":12.5}`, `"a",12.50 / "b",-7.50 / "c",null`, ""},
		{"several currencies", `<table>` + repeat(cells2, "a|$4", "b|€5") + `</table>`, `{"t":"a","n":4}`, `"a",4 / "b",5`, "mixes $ and €"},
		{"two prices in a row", list(repeat(card, three[:2]...) + repeat(card, `Jug|$10</span><span class="price now">$8`)), pan, `"Mug",12.50 / "Pan",30.00 / "Jug",null`, "cannot be told"},
		{"a price under another class", list(repeat(card, three[:2]...) + `<div class="card"><h3><a href="x">Jug</a></h3><span class="price-sale">$8</span></div>`), pan, `"Mug",12.50 / "Pan",30.00 / "Jug",null`, "cannot be told"},
		{"a struck price as text", list(repeat(card, "Pan|$30", "Jug|<del>$9</del> $8")), `{"t":"Pan","p":"$30"}`, `"Pan","$30" / "Jug","$8"`, ""},
		{"numbers told by their icons", list(repeat(`<div class="c"><h3>%s</h3>%s</div>`, `A|<span><i class="bed"></i>3</span><span title="2 baths">2</span>`, `B|<span title="1 bath">1</span>`, `C|<span><i class="bed"></i>4</span><span><i class="car"></i>9</span>`)),
			`{"t":"A","beds":3,"baths":2}`, `"A",3,2 / "B",null,1 / "C",4,null`, ""},
		{"icons that tell a state", list(repeat(`<div class="c"><h3>%s</h3><span><i class="%s"></i>%s</span><span><i class="eye"></i>7</span></div>`, "A|up|3", "B|down|1", "C|up|4")), `{"t":"A","n":3}`, `"A",3 / "B",1 / "C",4`, ""},

		{"rows that say they are sponsored", list(repeat(card, three[0], "Win|$1</span><small>Sponsored</small><span>", three[1]) + strings.Replace(repeat(card, "Buy|$2"), "card", "card sponsored", 1) + repeat(card, three[2])), pan, threeOut, "left out 2 items"},
		{"a sponsored example", list(repeat(card, "Pan|$30</span><small>Sponsored</small><span>", "Jug|$8")), pan, `"Pan",30 / "Jug",8`, ""},
		{"a total by its word", `<table>` + repeat(cells2, three[0], "Subtotal|$12.50", three[1], three[2], "Total:|$50.50") + `</table>`, pan, threeOut, "left out 2 items"},
		{"a firm called Total", `<table>` + repeat(cells2, "Pan|$30", "Total|$5", "Jug|$8") + `</table>`, pan, `"Pan",30 / "Total",5 / "Jug",8`, ""},
		{"a group's row with empty cells", `<table><tr class="group"><td>Tea<td>` + repeat(cells2, three...) + `</table>`, pan, threeOut, ""},
		{"a carousel's copy", list(strings.Replace(repeat(card, three[2]), "card", "card is-cloned", 1) + repeat(card, three...)), pan, threeOut, ""},
		{"a control as the last item", `<ul>` + repeat(`<li><a href="x">%s</a>`, "a", "b", "Load more") + `</ul>`, `{"t":"a"}`, `"a" / "b"`, ""},
		{"suggestions of the same form", cards + `<h2>You may also like</h2>` + list(repeat(card, "X|$1", "Y|$2")), pan, threeOut, "left out 2 rows"},
		{"rows in wrappers of their own", list(`<a href="x">` + repeat(card, three[0]) + `</a>` + repeat(card, three[1], three[2]) + `<div class="batch">` + repeat(card, "X|$1", "Y|$2") + `</div>`), pan, threeOut + ` / "X",1 / "Y",2`, ""},
		{"a row outside the list", `<header>` + repeat(card, "X|$1") + `</header>` + cards, pan, threeOut, "left out 1 row"},
		{"columns side by side", `<table><tr><th>N<th>P<th>N<th>P<tr><td>a<td>1<td>c<td>3<tr><td>b<td>2<td>d<td>4</table>`, `{"n":"a","p":1}`, `"a",1 / "b",2 / "c",3 / "d",4`, "side by side"},
		{"a cell over two columns", `<table>` + repeat(cells3, "a|x|y") + `<tr><td>b<td colspan="2">shut</table>`, `{"n":"a","mon":"x","tue":"y"}`, `"a","x","y" / "b","shut",null`, "cannot be told"},
		{"terms formatted in many ways", `<dl>` + repeat(`<dt><span class="t">%s</span><dd>x`, `<code class="k">A</code>`, `<em class="v">b</em>`, `<code class="k">C</code>/<code class="k">D</code>`) + `</dl>`, `{"t":"A","d":"x"}`, `"A","x" / "b","x" / "C/D","x"`, ""},
		{"pictures that are yet to load", `<ul>` + repeat(`<li><img src="https://shop.test/%s" data-src="/%s"><b>x</b>`, "a.png|a.png", "blank.gif|b.png", "blank.gif|c.png") + `</ul>`, `{"i":"/a.png"}`,
			`"https://shop.test/a.png" / "https://shop.test/b.png" / "https://shop.test/c.png"`, ""},

		{"a price beside a struck one", list(repeat(card, three[:2]...) + `<div class="card"><h3><a href="x">Jug</a></h3><span class="price" lb-struck>$10</span><span class="price">$8.00</span></div>`), pan, threeOut, ""},
		{"a sign or a size outside the number", list(repeat(`<div class="r"><b>%s</b><p>%s<span class="n">%s</span>%s</p></div>`, "a|$|5|", "b|-$|7|", "c|$|2|k")), `{"t":"a","n":5}`, `"a",5 / "b",-7 / "c",null`, ""},
		{"sizes and fractions", `<table>` + repeat(cells2, "a|$500", "b|$2 lakh", "c|$3T", "d|1 ½") + `</table>`, `{"t":"a","n":500}`, `"a",500 / "b",null / "c",null / "d",null`, ""},
		{"an example that is all highlighted", `<ul>` + repeat(`<li><h3>%s<span class="hl">%s</span></h3><i>1</i>`, "Blue |mug", "|Mug") + `</ul>`, `{"t":"Mug"}`, `"Blue mug" / "Mug"`, ""},
		{"a first name", `<table>` + repeat(cells2, "Ada Lee|1", "Bob Smith|2", "Cy Young|3") + `</table>`, `{"first":"Ada","last":"Lee"}`, `"Ada","Lee" / "Bob","Smith" / "Cy","Young"`, ""},
		{"also in a sample of code", `<pre>` + strings.Repeat(`<span class="p">x</span> <span class="k">y</span> `, 40) + `<span class="k">True</span> <span class="k">true</span></pre><table>` + repeat(cells2, "True|true", "None|null") + `</table>`,
			`{"a":"True","b":"true"}`, `"True","true" / "None","null"`, ""},
		{"a row cut short", `<table>` + repeat(cells2, three...) + `<tr><td>Pot</table>`, pan, threeOut, `such as "Pot"`},
		{"a table with another first header", `<table><tr><th>Tea<th>Price` + repeat(cells2, three...) + `</table><table><tr><th>Cook<th>Price<tr><td>Wok<td>$1</table>`, pan, threeOut, "left out 1 table"},
		{"code in pieces", `<table>` + repeat(`<tr><td><code>%s</code><td>1`, `<span class="pre">x</span>`, `<span class="pre">r</span> <span class="pre">w</span>`) + `</table>`, `{"t":"x"}`, `"x" / "r w"`, ""},
		{"cells formatted in many ways", `<table>` + repeat(`<tr><td>%s<td><p>%s</p>`, `n|<span class="expr"><span class="name">size</span></span>`, `c|<span class="expr"><span class="type">char</span></span>`, `p|<code class="ref">ptr</code>`) + `</table>`,
			`{"f":"n","t":"size"}`, `"n","size" / "c","char" / "p","ptr"`, ""},
		{"Japanese", `<ul>` + repeat(`<li><b>%s</b><i>%s</i></li>`, "茶碗|価格1,200円", "鍋|価格300円") + `</ul>`, `{"t":"茶碗","n":1200}`, `"茶碗",1200 / "鍋",300`, ""},
	}
}

func TestInfer(t *testing.T) {
	for _, c := range inferCases() {
		t.Run(c.name, func(t *testing.T) {
			p := pageOf(t, c.page)
			recipe, reading, err := Infer(p, object(t, c.example), false)
			if err != nil {
				t.Fatal(err)
			}
			if got := rowsOf(reading); got != c.want {
				text, _ := lines.Marshal(recipe)
				t.Errorf("got  %s\nwant %s\n%s", got, c.want, text)
			}
			if notes := strings.Join(reading.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("no note says %q: %s", c.note, notes)
			}
			// What is stored reads the same, and is found sound.
			again, profile := stored(t, recipe), Describe(p, reading)
			if got := again.Apply(p); rowsOf(got) != rowsOf(reading) || profile.Validate(p, again, got, false) != nil {
				t.Errorf("once stored: %s, %v", rowsOf(got), profile.Validate(p, again, got, false))
			}
		})
	}
}

func TestInferRefuses(t *testing.T) {
	cards := `<div>` + repeat(card, "Blue mug|$12.50", "Pan|$30.00", "Jug|$8.00") + `</div>`
	for _, c := range []struct{ page, example, want string }{
		{cards, `{"title":"Blue mugs","price":12.5}`, `not_found: the example's "title", "Blue mugs", is not on the page; the nearest is "Blue mug"`},
		{cards, `{"title":"Pan","price":31}`, `"price", "31", is not on the page; the nearest is "$30.00"`},
		{cards, `{"title":"Pan","price":2.5}`, `"2.5", is not on the page`},
		{cards, `{"title":"Blu"}`, `"Blu", is not on the page`},
		{cards, `{"title":"Pan","price":8}`, `"price", "8", is not in the same row as its "title"`},
		{`<table>` + repeat(cells2, three...) + `</table>`, `{"title":"Mug","price":30}`, `not in the same row`},
		{`<table>` + repeat(cells3, "Name|Mug|Pan", "Price|1|2", "Age|3|4") + `</table>`, `{"title":"Mug","price":1}`, `not in the same row`},
		{`<dl><dt>a<dd>x<dt>b<dd>y<dt>c<dd>z</dl>`, `{"term":"a","is":"z"}`, `not in the same row`},
		{`<dl>` + repeat(`<dt>%s<dd>%s`, "a|1", "b|2", "c|3", "d|4") + `</dl>`, `{"term":"a","is":2}`, `not in the same row`},
		{cards + `<p>Free delivery over $99</p>`, `{"title":"Pan","price":99}`, `not in the same row`},
		{``, `{"title":"Pan"}`, `is not on the page`},
		{cards, `{}`, `invalid_params: example must have from 1`},
		{cards, `{"title":"Pan","price":null}`, `"price" in example is empty`},
		{cards, `{"title":{"a":1}}`, `is an object`},
		{cards, `{"a\nb":"Pan"}`, `cannot name a field`},
		{cards, `{"price":1e999999999}`, `is not on the page`},
	} {
		if _, reading, err := Infer(pageOf(t, c.page), object(t, c.example), false); err == nil {
			t.Errorf("%s gave %s", c.example, rowsOf(reading))
		} else if !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.example, err, c.want)
		}
	}
}

func TestEmbeddedData(t *testing.T) {
	product := func(row string) string {
		return repeat(`{"@type":"Product","name":"%s","offers":{"@type":"Offer","price":"%s"}}`, row)
	}
	mug, jug := product("Mug|12.50"), product("Jug|8.00")
	state := `{"props":{"menu":[{"title":"Pan"}],"items":[{"title":"Mug","cents":{"n":12.50}},{"title":"Pan","cents":{"n":30.00}},{"title":"Jug","cents":{"n":8.00}}]}}`
	for name, c := range map[string]struct {
		page string
		data []string
		want string
	}{
		"an ItemList":        {"", []string{`{"@type":"ItemList","itemListElement":[{"item":` + mug + `},{"item":` + product("Pan|30.00") + `},{"item":` + jug + `}]}`}, threeOut},
		"a script for each":  {"", []string{`{"@type":"Organization","name":"Shop"}`, mug, product("Pan|30.00"), jug}, threeOut},
		"a graph":            {"", []string{`{"@graph":[{"@type":"WebSite","name":"Shop"},` + mug + `,` + product("Pan|30.00") + `,{"@type":"Product","name":"Jug","offers":[{"price":8.00}]}]}`}, threeOut},
		"rows under ids":     {"", []string{`{"p1":` + mug + `,"p2":` + product("Pan|30.00") + `,"p3":` + jug + `}`}, threeOut},
		"more than is shown": {`<div>` + repeat(card, three[:2]...) + `</div>`, []string{state}, threeOut},
		"less than is shown": {`<div>` + repeat(card, three...) + `</div>`, []string{`[` + mug + `,` + product("Pan|30.00") + `]`}, threeOut},
	} {
		if _, reading, err := Infer(pageOf(t, c.page, c.data...), object(t, pan), false); err != nil || rowsOf(reading) != c.want {
			t.Errorf("%s: %v, %+v", name, err, reading)
		}
	}
	if _, reading, err := Infer(pageOf(t, "", state), object(t, `{"title":"Mug","price":8}`), false); err == nil {
		t.Errorf("values of two rows gave %s", rowsOf(reading))
	}
	_, reading, err := Infer(pageOf(t, "", `[{"n":"A &amp; B","ok":true,"tags":["x","y"]},{"n":"C","ok":false,"tags":[]}]`), object(t, `{"n":"A & B","ok":true,"tags":["x"]}`), false)
	if err != nil || rowsOf(reading) != `"A & B",true,["x","y"] / "C",false,[]` {
		t.Errorf("%v, %+v", err, reading)
	}
}

func TestEmbeddedRowsOfKindredTypes(t *testing.T) {
	data := `[` + repeat(`{"@type":%s,"name":"%s","price":%s},`, `"TheaterEvent"|Mug|12.50`, `"MusicEvent"|Pan|30.00`, `["MusicEvent","Festival"]|Jug|8.00`, `"Product"|Hat|1`) + `{"@type":"Organization","name":"Us"}]`
	_, reading, err := Infer(pageOf(t, "", data), object(t, pan), false)
	if err != nil || rowsOf(reading) != threeOut || len(reading.Notes) != 1 || !strings.Contains(reading.Notes[0], `1 item of another type`) {
		t.Errorf("%v, %+v", err, reading)
	}
}

func TestFromCSS(t *testing.T) {
	bare := `<div class="card"><h3>Lid</h3></div>`
	list := repeat(card, three[0]) + bare + repeat(card, three[1])
	const fields, want = `{"t":"h3","p":".price"}`, `"Mug","$12.50" / "Lid",null / "Pan","$30.00"`
	for name, c := range map[string]struct{ page, fields, example, want string }{
		"rows are found":       {`<aside><h3>Help</h3></aside><div>` + list + `</div>`, fields, `{}`, want},
		"css names the list":   {`<div lb-part>` + list + `</div><div>` + list + `</div>`, fields, `{}`, want},
		"css names the rows":   {strings.ReplaceAll(list, `"card"`, `"card" lb-part`), fields, `{}`, want},
		"attributes and types": {list, `{"u":".card a@href","p":"span.price"}`, `{"p":1}`, `"https://shop.test/p/Mug",12.50 / "https://shop.test/p/Pan",30.00`},
		"the row's attribute":  {`<p lb-part id="a">x</p><p lb-part id="b">y</p>`, `{"id":"@id","t":":scope"}`, `{}`, `"a","x" / "b","y"`},
		"one field":            {list, `{"t":"h3"}`, `{}`, `"Mug" / "Lid" / "Pan"`},
		"columns":              {`<table><tr><th>A<th>B` + repeat(cells2, "a|1", "b|") + `</table>`, `{"a":"td:nth-child(1)","b":"td:nth-child(2)"}`, `{}`, `"a","1" / "b",null`},
		"terms":                {`<dl><dt>a<dd>x<dt>b<dt>c<dd>z</dl>`, `{"t":"dt","d":"dd"}`, `{}`, `"a","x" / "b",null / "c","z"`},
		"repeats within a row": {`<ul><li><b>a</b><i>1</i><i>2</i><li><b>b</b><i>3</i></ul>`, `{"t":"b","n":"i"}`, `{"n":[1]}`, `"a",[1,2] / "b",[3]`},
		"no match":             {list, `{"t":"h3","p":".cost"}`, `{}`, `not_found: nothing matches ".cost", the selector of "p"`},
		"no selector":          {list, `{"t":"h3[["}`, `{}`, `invalid_params: "t" in fields is not a CSS selector`},
		"no value":             {list, `{"t":"h3@href"}`, `{}`, `gives no value in any row`},
	} {
		recipe, err := FromCSS(object(t, c.fields), object(t, c.example))
		var reading *Reading
		if err == nil {
			reading, err = recipe.Start(pageOf(t, c.page))
		}
		if err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && rowsOf(reading) != c.want {
			t.Errorf("%s: got %s", name, rowsOf(reading))
		}
	}
}
