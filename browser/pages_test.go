package browser

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func TestFramesOfEveryKind(t *testing.T) {
	t.Parallel()
	for name, style := range map[string]string{
		"bordered":    "border:25px solid;padding:17px;margin:900px 0 0 90px",
		"scaled":      "transform:scale(.6);margin-left:200px",
		"rotated":     "transform:rotate(25deg);margin:120px",
		"perspective": "transform:perspective(700px) rotateY(30deg);margin:60px",
	} {
		for _, origins := range [][2]string{{"", ""}, {"OTHER", ""}, {"", "OTHER"}} {
			t.Run(name+" "+origins[0]+"/"+origins[1], func(t *testing.T) {
				d := drive(t)
				d.put("/inner", `<div style="height:500px">Inner top</div><label>Code <input id=c></label>
					<button onclick="say('wrong')">No</button><button style="padding:0;font-size:9px" onclick="say('got '+c.value)">Go</button><button onclick="say('wrong')">Nay</button>`)
				d.put("/middle", `<div style="height:400px">Middle top</div><iframe src="`+origins[1]+`/inner" style="border:9px solid;margin-left:40px;width:380px;height:160px"></iframe>`)
				d.show(`<p>Before</p><iframe src="` + origins[0] + `/middle" style="width:520px;height:320px;` + style + `"></iframe><p>After</p>`)
				if text := d.page(); !strings.Contains(text, "Before\nMiddle top\nInner top\n[") || !strings.HasSuffix(text, "After") {
					t.Errorf("the frames are not in place:\n%s", text)
				}
				d.do(`{'kind':'type','name':'Code','text':'77'},{'kind':'click','name':'Go','expect':'got 77'}`)
				d.lacks(d.page(), "wrong")
			})
		}
	}
}

func TestACoveredFrameIsRefused(t *testing.T) {
	d := drive(t)
	d.put("/inner", `<button onclick="fetch('/hit/pay')">Pay</button>`)
	d.show(`<iframe src="OTHER/inner"></iframe><div style="position:absolute;left:0;top:0;width:400px;height:300px;background:#eee">Survey</div>`)
	d.fails(`{'kind':'click','name':'Pay','timeout_ms':200}`, code.NotActionable, rejected, "covered by", "Survey")
}

func TestANewDocumentInAFrameEndsOnlyItsRefs(t *testing.T) {
	d := drive(t)
	d.put("/one", `<a href=/two>Onward</a> <button>Inner</button>`)
	d.put("/two", `<button onclick="say('wrong')">Inner</button><p>Second`)
	d.show(`<button onclick="say('outer hit')">Outer</button><iframe src="OTHER/one"></iframe>`)
	inner, outer := d.ref("Inner", 0), d.ref("Outer", 0)
	d.do(`{'kind':'click','name':'Onward'}`)
	d.shows("Second")
	d.fails(`{'kind':'click','ref':'`+inner+`'}`, code.StaleRef, rejected)
	d.do(`{'kind':'click','ref':'` + outer + `','expect':'outer hit'}`)
}

func TestAFrameThatHasNotLoadedIsMarked(t *testing.T) {
	d := drive(t)
	d.show(`Top<iframe></iframe><div style="height:30000px"></div><iframe loading=lazy src=/never></iframe>`)
	if text := d.page(); text != "Top\n~ a frame here is loading" {
		t.Error(text)
	}
}

func TestAHungFrameDoesNotHoldItsPage(t *testing.T) {
	d := drive(t)
	d.put("/spin", `<script>onmessage = () => { navigator.sendBeacon('/hit/spin'); for (;;); }</script>Inside`)
	d.show(`<button onclick="frames[0].postMessage(1, '*'); say('sent')">Start</button><iframe src="OTHER/spin"></iframe>`)
	d.do(`{'kind':'click','name':'Start'}`)
	d.shows("sent", "~ a frame here does not answer")
}

func TestClosedShadowRoots(t *testing.T) {
	t.Parallel()
	const content = `<label>Word <input></label><button onclick="say('said ' + this.previousSibling.lastChild.value)">Send</button>`
	for name, html := range map[string]string{
		"custom element": `<x-box id=h></x-box><script>h.attachShadow({mode:'closed'}).innerHTML = ` + "`" + content + "`</script>",
		"plain div":      `<div id=h></div><script>h.attachShadow({mode:'closed'}).innerHTML = ` + "`" + content + "`</script>",
		"declarative":    `<div><template shadowrootmode=closed>` + content + `</template></div>`,
		"nested":         `<div><template shadowrootmode=closed><p>Outer</p><div><template shadowrootmode=closed>` + content + `</template></div></template></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(html)
			d.shows("textbox Word]", "button Send]")
			d.do(`{'kind':'type','name':'Word','text':'hi'},{'kind':'click','name':'Send','expect':'said hi'}`)
		})
	}
	t.Run("behind slotted text", func(t *testing.T) {
		d := drive(t)
		d.show(`<div>Slotted words<template shadowrootmode=closed><slot></slot>` + content + `</template></div>`)
		d.do(`{'kind':'type','name':'Word','text':'hi'},{'kind':'click','name':'Send','expect':'said hi'}`)
	})
}

func TestAStrictCSPAndBrokenBuiltInsChangeNothing(t *testing.T) {
	d := drive(t)
	d.mux.HandleFunc("/strict", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; script-src 'nonce-n'; require-trusted-types-for 'script'")
		io.WriteString(w, `<!doctype html><form><label>Name <input name=children></label><input name=id type=hidden><input name=getAttribute type=hidden><input name=parentNode type=hidden>
			<input name=localName type=hidden><input name=firstChild type=hidden><input name=matches type=hidden><button type=button id=b>Go</button></form><p id=out></p><img name=body><img name=querySelector>
			<script nonce=n>const field = document.forms[0][0]; b.addEventListener('click', () => { out.textContent = 'Hello ' + field.value });
			const broken = () => { throw new Error('no') };
			JSON.stringify = JSON.parse = Array.prototype.map = Array.prototype.push = Object.keys = window.getComputedStyle = window.requestAnimationFrame = broken;
			Element.prototype.getBoundingClientRect = Document.prototype.elementFromPoint = Function.prototype.call = Reflect.apply = broken;
			window.Promise = window.Map = window.MutationObserver = window.CustomEvent = undefined</script>`)
	})
	d.open(d.URL + "/strict")
	d.do(`{'kind':'type','name':'Name','text':'Ada'},{'kind':'click','name':'Go'}`)
	d.shows("Hello Ada")
}

func TestOtherScripts(t *testing.T) {
	d := drive(t)
	d.show(`<script>document.documentElement.dir = 'rtl'</script><label>الاسم <input id=a></label><label>名前 <input id=b></label><label>Mood 🎉 <textarea id=c></textarea></label>
		<div style="width:3000px;text-align:left"><button onclick="say([a.value, b.value, c.value].join('/'))">&rlm;שלח&lrm;</button></div>`)
	d.do(`{'kind':'type','name':'الاسم','text':'ليلى'},{'kind':'type','name':'名前','text':'山田 太郎👍🏽'},{'kind':'type','name':'mood 🎉','text':'👩\u200d👩\u200d👧 ok'},
		{'kind':'click','name':'שלח','expect':'ليلى/山田 太郎👍🏽/👩\u200d👩\u200d👧 ok'}`)
}

func TestButtonsThatComeLateOrMove(t *testing.T) {
	d := drive(t)
	arrived, open := d.gateAt("/ready", "ok")
	d.show(`<style>@keyframes in { from { transform: translateY(-400px) } } dialog[open] { animation: in .4s }</style>
		<p>A paragraph that is long enough for the changes to be the shorter answer, once the modal has closed again.</p><button onclick="m.showModal()">Open</button>
		<dialog id=m><button onclick="say('wrong')">Cancel</button><br><button id=ok disabled onclick="m.close(); say('confirmed')">Confirm</button></dialog>
		<script>m.onanimationend = () => new EventSource('/ready').onerror = e => { e.target.close(); ok.disabled = false }</script>`)
	d.do(`{'kind':'click','name':'Open'}`)
	d.shows("dialog]", "button Confirm disabled]")
	<-arrived
	d.fails(`{'kind':'click','name':'Confirm','timeout_ms':100}`, code.NotActionable, rejected, "disabled")
	go open()
	d.do(`{'kind':'click','name':'Confirm','expect':'confirmed'}`)
	d.shows("~ the layer has gone")
	d.lacks(d.seen.Text, "wrong", "button Open")
}

func TestARowsButtonThatShowsOnHover(t *testing.T) {
	t.Parallel()
	for _, rule := range [][2]string{{"display:none", "display:inline"}, {"visibility:hidden", "visibility:visible"}, {"opacity:0", "opacity:1"}} {
		t.Run(rule[0], func(t *testing.T) {
			d := drive(t)
			d.show(`<style>li span {` + rule[0] + `} li:hover span {` + rule[1] + `}</style><ul>
				<li>Milk <span><button onclick="say('wrong')">Delete</button></span><li>Eggs <span><button onclick="say('eggs gone')">Delete</button></span></ul>`)
			d.shows("button Delete onhover]")
			d.do(`{'kind':'click','name':'Delete','near':'Eggs','expect':'eggs gone'}`)
		})
	}
}

func TestAPressThatWouldMissIsWithheld(t *testing.T) {
	d := drive(t)
	// The page's own listener runs first, and swaps the buttons as the press arrives.
	d.show(`<button id=a onclick="say('right')">Keep</button><script>
		addEventListener('pointerdown', () => { a.textContent = 'Destroy'; a.onclick = () => say('destroyed') }, true)</script>`)
	d.fails(`{'kind':'click','name':'Keep'}`, code.NotActionable, completed, "withheld")
	d.lacks(d.page(), "destroyed")
}
