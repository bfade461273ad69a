package browser

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

// filler makes a diff the shorter reply.
var filler = "<p>" + strings.Repeat("Words that stay as they are. ", 30) + "</p>"

func TestAToolbarThatComesBackIsNotSentAgain(t *testing.T) {
	d := drive(t)
	d.show(filler + `<div id=bar></div><a href=# onclick="draw(false)">Draw</a> <a href=# onclick="draw(true)">Embolden</a><script>
		const draw = on => bar.innerHTML = ['Bold', 'Italic', 'Link', 'Quote'].map((name, i) => '<button aria-pressed=' + (on && !i) + '>' + name + '</button>').join(' ')</script>`)
	d.do(`{'kind':'click','name':'Draw'}`)
	d.shows("button Quote]")
	d.do(`{'kind':'click','name':'Draw'}`)
	d.shows(`~ as before, to be targeted by name: "Bold, Italic, …"`)
	d.lacks(d.seen.Text, "Quote")
	d.do(`{'kind':'click','name':'Embolden'}`)
	d.shows("button Bold pressed]")
	d.do(`{'kind':'click','name':'Draw'}`)
	d.shows("button Bold]")
}

func TestAChangedRowDoesNotRepeatItsOptions(t *testing.T) {
	d := drive(t)
	d.show(filler + `<table><tr><td id=n>1<td><select id=s aria-label=Size><option>S<option>M</select>
		<td><button onclick="n.textContent++">More</button> <button onclick="s.add(new Option('L'))">Stock</button></table>`)
	d.do(`{'kind':'click','name':'More'}`)
	d.shows(`| 2 |`, `combobox Size = "S"]`)
	d.do(`{'kind':'click','name':'Stock'}`)
	d.shows(`options: "S|M|L"`)
}

func TestATypedDateBringsNoCalendar(t *testing.T) {
	t.Parallel()
	for name, day := range map[string]string{"numbers": `day`, "dates": `'March ' + day + ', 2031'`, "ordinals": `'Choose Sunday, March ' + day + 'th, 2031'`, "iso": `'2031-03-' + String(day).padStart(2, 0)`} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(`<input aria-label=Due onfocus="c.hidden = false"><div id=c hidden></div><script>
				for (const day of [27, 28, ...Array.from({length: 31}, (_, i) => i + 1), 1, 2]) c.innerHTML += '<button aria-label="' + (` + day + `) + '">.</button>' + (day % 7 == 5 ? '<br>' : '')</script>`)
			d.do(`{'kind':'type','name':'Due','text':'2031-03-09'}`)
			if d.shows(`Due = "2031-03-09"`, "a calendar's days are left out"); len(d.seen.Refs) != 1 {
				t.Error(d.seen.Text)
			}
			if refs := d.observe(ObserveRequest{}).Refs; len(refs) != 36 {
				t.Errorf("a look gives %d refs", len(refs))
			}
		})
	}
}

func TestAGridsViewHasFewRefs(t *testing.T) {
	d := drive(t)
	d.show(`<style>[role=row] {display: flex} [role=row] > * {width: 150px} [role=columnheader] button {visibility: hidden} [role=columnheader]:hover button {visibility: visible}</style>
		<div role=grid><div role=row><div role=columnheader>City <button onclick="say('menu')">City menu</button><span onclick=0 style="cursor:col-resize;padding:4px"></span></div><div role=columnheader>Count</div></div>
		<div role=row><div role=gridcell onclick="say('picked')">Lima</div><div role=gridcell onclick=0>17</div></div></div>`)
	if d.shows("| Lima | 17"); len(d.seen.Refs) != 0 {
		t.Error(d.seen.Text)
	}
	d.has(d.page(), "button City menu onhover]")
	d.do(`{'kind':'click','name':'Lima','expect':'picked'},{'kind':'click','name':'City menu','expect':'menu'}`)
}

func TestADiffHasASlidersNewValue(t *testing.T) {
	d := drive(t)
	d.show(filler + `<label>Volume <input type=range max=10 value=2 oninput="nextElementSibling.textContent = value"><span>2</span></label>
		<p><label for=b>Bass</label> <input id=b type=range max=10 value=2 oninput="o.value = value"><output id=o>2</output>`)
	d.do(`{'kind':'type','name':'Volume','text':'7'}`)
	d.shows(`= "7"`)
	d.do(`{'kind':'press','name':'Bass','key':'End'}`)
	d.shows(`Bass = "10"`)
}

func TestALongRunOfRowsIsReadWhereItMatters(t *testing.T) {
	d := drive(t)
	var page strings.Builder
	page.WriteString(`<h2>Stock</h2><table><thead><tr><th>Item<th>Count<th>Do</thead><tbody>`)
	for n := range 2500 {
		extra := map[int]string{
			900: `<button class="icon-trash" style="width:20px;height:20px" onclick="say('binned')"></button>`, 1200: "Café Noir",
			1300: `<input value=kestrel>`, 1400: `<iframe srcdoc="<button>Framed</button>"></iframe>`, 1500: "<b>Tw</b>in", 2400: "Twin",
		}[n]
		fmt.Fprintf(&page, `<tr><td>Part %d<td>%s<td><button onclick="say('took %[1]d')">Take</button>`, n, extra)
	}
	d.show(page.String() + `</table>`)
	d.shows("Part 3 ")
	for query, want := range map[string]string{"part 2143": "Part 2143", "cafe": "Part 1200", "kestrel": "Part 1300", "trash": "Part 900", "framed": "button Framed"} {
		d.has(d.observe(ObserveRequest{Query: query}).Text, want)
	}
	d.has(d.observe(ObserveRequest{Query: "part", MaxChars: 60_000}).Text, "2200 matches that are no better left out")
	d.do(`{'kind':'click','name':'Take','near':'Part 1777','expect':'took 1777'}`)
	d.shows("Part 1778")
	d.do(`{'kind':'click','name':'trash','expect':'binned'},{'kind':'click','name':'Framed'},{'kind':'type','name':'Part 1300 Count','text':'4'}`)
	d.fails(`{'kind':'click','name':'Twin'}`, "ambiguous", rejected)
	d.fails(`{'kind':'click','name':'Take','near':'Stock'}`, "ambiguous", rejected)
}

func TestAnIdleTabHoldsItsAnimations(t *testing.T) {
	d := drive(t)
	held := make(chan struct{}, 1)
	d.mux.HandleFunc("/held", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case held <- struct{}{}:
		default:
		}
		io.WriteString(w, "ok")
	})
	d.show(`<style>@keyframes turn {to {rotate: 1turn}}</style><p id=s style="animation: turn 1s infinite">*</p>
		<button onclick="requestAnimationFrame(() => say('rate ' + s.getAnimations()[0].playbackRate))">Ask</button>
		<script>let last = Infinity; (function frame() {
			if (!s.getAnimations()[0].playbackRate && performance.now() - last > 900) fetch('/held');
			last = performance.now(); requestAnimationFrame(frame) })()</script>`)
	<-held
	d.do(`{'kind':'click','name':'Ask','expect':'rate 1'}`)
}
