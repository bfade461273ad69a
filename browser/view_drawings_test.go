package browser

import (
	"fmt"
	"strings"
	"testing"
)

func TestHowADrawingReads(t *testing.T) {
	const listen = `<script>for (const el of document.querySelectorAll('[data-on]')) el.addEventListener(el.dataset.on, () => {})</script>`
	readsAs(t, map[string][2]string{
		"a chart":     {`<svg role=img><title>Rain</title><rect width=9 height=9 /><text y=40>May</text><text x=50 y=40>June</text></svg>`, "[e drawing Rain] May June"},
		"an ornament": {`Text<svg aria-hidden=true><path d="M0 0H300V99"/></svg><svg width=20 height=20><circle r=9 /></svg>`, "Text"},
		"a canvas":    {`<canvas aria-label=Map>Your browser has no canvas.</canvas>`, "[e canvas Map]"},
		"what makes a shape a control": {`<svg><rect width=300 height=150 fill=white data-on=mousedown /><circle cx=20 cy=20 r=9 fill=gold data-on=pointerdown /><rect x=40 width=9 height=20 fill=navy tabindex=0 />` +
			`<path d="M60 9H99" stroke="oklch(.6 .2 145)" fill=none style="cursor:ew-resize"/><circle cx=120 cy=20 r=9 /></svg>` + listen,
			"[e drawing] [e clickable yellow circle][e clickable blue rectangle][e draggable green line]"},
		"a group that listens for its shapes": {`<svg><g data-on=click fill=red><rect width=9 height=9 /><rect x=20 width=9 height=9 /><rect x=40 width=9 height=9 /></g></svg>` + listen,
			"[e drawing] " + strings.Repeat("[e clickable red square]", 3)},
		"words drawn over a shape": {`<svg><rect width=90 height=30 style="cursor:pointer"/><text x=9 y=20>Start</text><text x=120 y=20>Aside</text></svg>`, "[e drawing] [e clickable Start] Aside"},
		"a box and its body":       {`<svg><g style="cursor:move"><rect width=90 height=30 data-on=mousedown /><text x=9 y=20>Start</text></g></svg>` + listen, "[e drawing]\n[e draggable Start]"},
		"what a line joins": {`<svg><line x1=20 y1=9 x2=220 y2=9 stroke=red data-on=click /><g><rect width=60 height=30 /><text y=20>Tap</text></g><g><rect x=200 width=60 height=30 /><text x=200 y=20>Sink</text></g></svg>` + listen,
			`[e drawing] [e clickable red line = "from Tap to Sink"] Tap Sink`},
		"a long run": {`<svg>` + strings.Repeat(`<rect width=9 height=9 style="cursor:pointer" />`, 40) + `</svg>`,
			"[e drawing] " + strings.Repeat("[e clickable black square]", 10) + " (more such, listed by within)"},
		"ports that are boxes": {`<div class=node style="cursor:grab;position:relative;width:90px">Filter<div class="node-handle source" style="position:absolute;right:0;width:8px;height:8px;cursor:crosshair"></div></div>`,
			"[e draggable Filter]\n[e clickable handle source]"},
	})
}

func TestADrawingsMarksAndPlaces(t *testing.T) {
	d := drive(t)
	d.show(`<p>Above</p><svg aria-label=Rain width=200 height=100 viewBox="0 0 400 200" style="margin:30px"><rect x=20 y=100 width=40 height=100 aria-label="May: 50 mm" onmouseover="say('over May')" fill=red />
		<g aria-label="June: 80 mm"><rect x=100 y=40 width=40 height=160 fill=blue /></g><circle cx=300 cy=100 r=20 fill=green><title>Mean: 65 mm</title></circle></svg>`)
	d.shows(`drawing Rain = "3 labelled marks"]`)
	d.lacks(d.seen.Text, "June")
	drawing := d.ref("Rain", 0)
	if text := anyRef.ReplaceAllString(d.observe(ObserveRequest{Query: "June"}).Text, "[e"); text != "[e mark June: 80 mm]" {
		t.Error(text)
	}
	d.observe(ObserveRequest{Within: drawing})
	d.shows("] 200x100\n", "May: 50 mm] at 20,75 20x50\n", "mark blue rectangle] at 60,60 20x80\n", "mark Mean: 65 mm] at 150,50 20x20")
	d.do(`{'kind':'hover','name':'May: 50 mm','expect':'over May'}`)
}

func TestPortsAreWiredByRefs(t *testing.T) {
	d := drive(t)
	node := func(name string, x int) string {
		return fmt.Sprintf(`<g class=flow-node transform="translate(%d 40)"><rect width=100 height=30 fill=tan style="cursor:move"/><text x=20 y=20 pointer-events=none>%s</text>
			<g class=flow-port-input><rect class=flow-port x=-5 y=10 width=10 height=10 /></g><g class=flow-port-output><rect class=flow-port x=95 y=10 width=10 height=10 /></g></g>`, x, name)
	}
	d.show(`<style>.flow-port{fill:#ccc}.flow-port:hover{fill:orange}</style><svg width=600>` + node("Read", 20) + node("Sort", 200) + node("Write", 380) + `</svg><script>let from;
		const name = port => port.closest('.flow-node').textContent.trim() + ' ' + port.parentNode.classList[0];
		for (const port of document.querySelectorAll('.flow-port')) {
			port.addEventListener('mouseover', () => port.classList.add('hovered'));
			port.addEventListener('mousedown', () => { from = port });
			port.addEventListener('mouseup', () => say(name(from) + ' to ' + name(port)));
		}</script>`)
	d.has(anyRef.ReplaceAllString(d.seen.Text, "[e"), "\n[e draggable Sort] [e clickable grey square (port input)][e clickable grey square (port output)]\n")
	input := d.ref("grey square (port input)", 2)
	d.do(`{'kind':'drag','ref':'` + d.ref("grey square (port output)", 0) + `','to':'` + input + `','expect':'Read flow-port-output to Write flow-port-input'}`)
	d.do(`{'kind':'drag','name':'output','near':'Sort','to':'` + input + `','expect':'Sort flow-port-output to Write flow-port-input'}`)
}

func TestPressingWhatHasNoPlainBox(t *testing.T) {
	const click, hit = `{'kind':'click','name':'It'}`, ` aria-label=It onclick="say('hit')" `
	const picture = `<img width=200 height=200 usemap=#m src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`
	worksAs(t, map[string][3]string{
		"a thin curve":           {`<svg><path` + hit + `d="M10 140C10 0 40 0 290 17" fill=none stroke=black /></svg>`, click, "hit"},
		"an upright hairline":    {`<svg><line` + hit + `x1=20.5 x2=20.5 y2=99 stroke=black /></svg>`, click, "hit"},
		"a scaled ring":          {`<svg viewBox="0 0 30 15" width=300><circle` + hit + `cx=9 cy=7 r=5 fill=none stroke=black stroke-width=.1 /></svg>`, click, "hit"},
		"a transparent hit area": {`<svg><path` + hit + `d="M9 9H200V99" fill=none stroke=black stroke-width=9 opacity=0 /></svg>`, click, "hit"},
		"by colour and kind":     {`<svg><circle cx=20 cy=20 r=9 fill=red onclick="say('wrong')"/><circle cx=50 cy=20 r=9 fill=blue onclick="say('hit')"/></svg>`, `{'kind':'click','name':'blue circle'}`, "hit"},
		"a corner of a map": {`<div style="height:2000px"></div>` + picture + `<map name=m><area href=# alt=Other shape=circle coords="100,100,70"><area href=#` + hit + `shape=poly coords="0,0,200,0,0,200"></map>`,
			click, "hit"},
		"a canvas's fallback":  {`<canvas onclick="event.target === this && say('wrong')"><button` + hit + `></button></canvas>`, click, "[e button It]\nhit"},
		"a fallback check box": {`<canvas><label><input type=checkbox>Grid</label></canvas>`, `{'kind':'check','name':'Grid'}`, "[e checkbox Grid checked]"},
	})
}

func TestACanvasApplicationIsAskedForAccessibility(t *testing.T) {
	d := drive(t)
	page := func(name string) string {
		return `<button style="` + srOnly + `" onclick="this.remove(); requestAnimationFrame(() => document.body.insertAdjacentHTML('beforeend', '<button>Book</button>'))">` + name + `</button><canvas></canvas>`
	}
	d.has(d.show(page("Turn on accessibility")).Text, "button Book]")
	d.lacks(d.show(page("Reset the game")).Text, "Book")
}
