package flow

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
)

func TestASavedScreenshotIsAStepOfTheFlow(t *testing.T) {
	r := newRig(t)
	r.serve(`<button>Open</button>`)
	r.call("open", `{"url":"URL"}`, "[e1 ")
	r.call("batch", `{"steps":[{"kind":"screenshot"},{"kind":"screenshot","save":"March.png","full_page":true}]}`, "")
	r.call("screenshot", `{"save":"March.pdf"}`, "")
	r.call("screenshot", `{"save":"part.png","within":"e1"}`, "")
	r.call("flow", `{"op":"save","name":"keep","vars":{"month":"March"}}`, "3 steps|left out a screenshot step")
	r.call("flow", `{"op":"show","name":"keep"}`, "full_page: true|save: ${month}.png")
	r.call("flow", `{"op":"run","name":"keep","vars":{"month":"April"}}`, "passed|April.png|April.pdf")
	if _, err := os.Stat(filepath.Join(r.server.Library.Home, "downloads", "April.pdf")); err != nil {
		t.Error(err)
	}
	r.call("flow", `{"op":"run","name":"keep","vars":{"month":"../May"}}`, "error invalid_params|No step was run")
}

func TestARecordingKeepsWhereAndHowAStepActs(t *testing.T) {
	r := newRig(t)
	page := func(above string, rows ...string) string {
		return above + `<canvas width=200 height=80 style="display:block;cursor:pointer" onclick="did('at-' + event.offsetX + '-' + event.offsetY)"></canvas>
			<div role=img aria-label=Pad style="width:200px;height:80px" onpointermove="if (event.buttons && event.offsetX == 150 && event.offsetY == 60) far = 1" onpointerup="did('drew-' + window.far)"></div>
			<button onpointerdown="down = event.timeStamp" onpointerup="did('held-' + (event.timeStamp - down > 250))" onkeydown="if (event.key == 'x') did('x')">Hold</button>
			<ul><li>` + strings.Join(rows, ` <input type=checkbox onclick="did('tick-' + parentNode.firstChild.data.trim())"> <button onclick="did('drop-' + parentNode.firstChild.data.trim())">Drop</button><li>`) + `</ul>
			<div contenteditable role=textbox aria-label=Note id=note>one two three</div><button onclick="did(note.innerText.replace(/\s/g, '-'))">Keep</button>`
	}
	r.serve(page("", "Tea", "Milk", "Jam", ""))
	ref := regexp.MustCompile(`\[(e\d+) canvas`).FindStringSubmatch(r.call("open", `{"url":"URL"}`, "canvas"))
	r.call("batch", `{"snapshot_id":"s1","steps":[{"kind":"click","ref":"`+ref[1]+`","x":30,"y":20},
		{"kind":"drag","name":"Pad","path":"10,10 150,60 20,70"},
		{"kind":"click","name":"Hold","ms":300}, {"kind":"press","key":"x","count":2},
		{"kind":"check","role":"checkbox","near":"Milk"}, {"kind":"click","name":"Drop","nth":-1},
		{"kind":"type","name":"two","text":"six"}, {"kind":"select","name":"Note","text":"three"}, {"kind":"type","insert":true,"text":"ten"},
		{"kind":"click","name":"Keep"}]}`, "")
	r.wantDone("at-30-20 drew-1 held-true x x tick-Milk drop-Jam one-six-ten")
	r.call("flow", `{"op":"save","name":"all","vars":{"item":"Milk","last":"ten"}}`, "11 steps")

	r.serve(page("<p>Moved down", "Tea", "Jam", "Milk", "Rice", ""))
	r.call("flow", `{"op":"run","name":"all","vars":{"item":"Tea","last":"nine"}}`, "passed")
	r.wantDone("at-30-20 drew-1 held-true x x tick-Tea drop-Rice one-six-nine")
}

func TestPointsOfTheScreenAreSavedAsPointsOfTheirDrawing(t *testing.T) {
	r := newRig(t)
	page := func(left, top int) string {
		return fmt.Sprintf(`<div style="position:absolute;left:%dpx;top:%dpx" onpointerdown="did(where(event))" onpointerup="if (event.target.localName == 'svg') did(where(event))">
			<canvas width=200 height=100 style=display:block></canvas><svg width=200 height=100 style=display:block><circle cx=190 cy=10 r=5 /></svg></div>
			<script>const where = e => e.target.localName + e.offsetX + '-' + e.offsetY</script>`, left, top)
	}
	const drawn = "canvas30-20 svg10-10 svg80-60 svg20-30 svg60-40"
	r.serve(page(100, 50))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"click","x":130,"y":70},{"kind":"drag","path":"110,160 150,170 180,210"},{"kind":"drag","x":120,"y":180,"dx":40,"dy":10}]}`, "")
	r.wantDone(drawn)
	r.call("flow", `{"op":"save","name":"draw"}`, "4 steps")
	r.serve(page(300, 120))
	r.call("flow", `{"op":"run","name":"draw"}`, "passed")
	r.wantDone(drawn)
}

func TestARecordingKeepsItsCookieJars(t *testing.T) {
	r := newRig(t)
	r.serve(`<script>if (location.hash) document.cookie = 'who=' + location.hash.slice(1)</script><button onclick="did(document.cookie)">Tell</button>`)
	r.call("open", `{"url":"URL#owner"}`, "t1")
	r.call("open", `{"url":"URL#buyer","as":"buyer"}`, "t2")
	// This one only moves the jar's tab.
	r.call("open", `{"url":"URL","as":"buyer"}`, "t2")
	r.call("batch", `{"tab_id":"t2","steps":[{"kind":"click","name":"Tell"},{"kind":"new_tab","url":"URL","as":"default"},{"kind":"click","name":"Tell"}]}`, "")
	r.call("act", `{"tab_id":"t2","kind":"new_tab","url":"URL"}`, "t4")
	r.call("act", `{"tab_id":"t4","kind":"click","name":"Tell"}`, "")
	r.call("flow", `{"op":"save","name":"both"}`, "6 steps")
	r.call("flow", `{"op":"run","name":"both"}`, "passed")
	r.wantDone(strings.TrimSpace(strings.Repeat("who=buyer who=owner who=buyer ", 2)))
}

func TestAFlowFailsOnAnUncaughtErrorOnlyIfItAsks(t *testing.T) {
	r := newRig(t, func(o *browser.Options) { o.Diagnostics = true })
	r.serve(`<button onclick="did('saved')">Save</button><button onclick="did('always'); null.a">Odd</button>`)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click Save\nclick Odd"}`, "")
	r.call("flow", `{"op":"save","name":"new"}`, "3 steps")
	r.call("flow", `{"op":"run","name":"new"}`, "passed")
	shown := r.call("flow", `{"op":"show","name":"new"}`, "")
	if strings.Count(shown, "no_page_error: true") != 2 {
		t.Errorf("want the check on the two steps that threw nothing:\n%s", shown)
	}

	r.serve(`<button onclick="did('saved'); null.b">Save</button><button onclick="did('always')">Odd</button>`)
	r.call("flow", `{"op":"run","name":"new"}`, "error expectation_failed|the page threw|reading 'b'")
	r.write("old", `[{kind: navigate, url: URL}, {kind: click, name: Save, check: {no_error: true}}]`)
	r.call("flow", `{"op":"run","name":"old"}`, "passed")
}

func TestAFlowHoldsDebugStepsOnAnyServer(t *testing.T) {
	r := newRig(t)
	r.serve(`<script>fetch('/orders/7').then(r => r.text()).then(text => document.write(text + ' at ' + innerWidth))</script>`)
	r.write("empty", `[{kind: emulate, values: [phone]}, {kind: mock, url: '*/orders/${id}', status: 404, text: None}, {kind: navigate, url: URL, expect: None at 390}, {kind: clear}]`)
	r.call("flow", `{"op":"run","name":"empty","vars":{"id":"7"}}`, "passed")
}
