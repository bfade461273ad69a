package browser

import (
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

const pad = `<div style="height:1500px"></div><canvas aria-label=Pad width=2000 height=1200 style="margin:30px"></canvas><script>
	const pad = document.querySelector('canvas'), at = e => Math.round(e.offsetX) + ',' + Math.round(e.offsetY);
	let trail;
	pad.onpointerdown = e => trail = [at(e)];
	pad.onpointermove = e => e.buttons && trail.push(at(e));
	pad.onpointerup = () => fetch('/hit/' + [...new Set(trail)].filter(point => /^\d+0,\d+0$/.test(point)).join('/'));
	pad.onwheel = e => { e.preventDefault(); fetch('/hit/wheel/' + at(e) + '/' + e.deltaX + ',' + e.deltaY) }</script>`

func TestPointsInsideATarget(t *testing.T) {
	d := drive(t)
	d.show(pad)
	for step, hit := range map[string]string{
		`'click','x':1900,'y':1100`:             "1900,1100",
		`'click','x':10,'y':20`:                 "10,20",
		`'drag','path':'10,10 60,80 150,30'`:    "10,10/60,80/150,30",
		`'drag','x':20,'y':20,'path':'50,50'`:   "20,20/50,50",
		`'scroll','x':40,'y':50,'dy':-100`:      "wheel/40,50/0,-100",
		`'scroll','x':40,'y':50,'dx':70,'dy':0`: "wheel/40,50/70,0",
	} {
		if d.do(`{'name':'Pad','kind':` + step + `}`); d.count("/hit/"+hit) != 1 {
			t.Errorf("%s: %q", step, d.hits)
		}
	}
	d.fails(`{'kind':'click','name':'Pad','x':2100,'y':5,'timeout_ms':50}`, code.NotActionable, rejected, "2000 by 1200")
}

func TestAClickIsHeldAndAKeyRepeated(t *testing.T) {
	d := drive(t)
	d.show(`<button onpointerdown="t = setTimeout(say, 300, 'held')" onpointerup="clearTimeout(t)">Talk</button><input aria-label=Seats type=number value=2>`)
	d.do(`{'kind':'click','name':'Talk','ms':700},{'kind':'press','name':'Seats','key':'ArrowUp','count':40}`)
	d.shows("held", `"42"`)
}

func TestScrollingToTextInAPaneThatAScriptMoves(t *testing.T) {
	d := drive(t)
	d.show(`<div style="height:3000px"><div id=p aria-label=Log style="height:200px;overflow:hidden;line-height:20px"></div></div><script>
		let first = 150;
		const draw = () => p.innerHTML = Array.from({length: 10}, (_, i) => '<div>line ' + (first + i) + '</div>').join('');
		p.onwheel = e => { e.preventDefault(); first = Math.max(0, Math.min(170, first + 5 * Math.sign(e.deltaY))); draw() };
		draw()</script>`)
	d.effect(d.do(`{'kind':'scroll','name':'Log','text':'line 120'}`), receipts.Changed)
	d.shows("line 120")
	d.lacks(d.seen.Text, "above")
}

func TestInputThatDoesNotArriveIsAFailure(t *testing.T) {
	d := drive(t)
	// A page that keeps every event from later listeners has still got the input.
	d.show(`<button>Go</button><script>for (const type of ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'keydown', 'keyup'])
		addEventListener(type, e => e.stopImmediatePropagation(), true)</script>`)
	d.do(`{'kind':'click','name':'Go'},{'kind':'press','key':'x'}`)
	d.show(`<select aria-label=Size><option>S<option>M</select><iframe srcdoc="<input aria-label=Inner>"></iframe>`)
	d.do(`{'kind':'click','name':'Size'},{'kind':'press','key':'Shift'},{'kind':'press','key':'Escape'},{'kind':'click','name':'Inner'},{'kind':'press','key':'Shift'}`)
}
