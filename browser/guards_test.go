package browser

import (
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func TestGuards(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Guards: true})
	d.show(`<button onclick="say('more')">Add</button><div onmousedown="return false" style="cursor:pointer">Inert</div><input aria-label=A><input aria-label=B><input aria-label=C><div style="height:9000px"></div>`)
	hints := 0
	for range 5 {
		result, err := d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Name: "Add"}})
		if err != nil {
			t.Fatal("honest repetition was refused: ", err)
		}
		d.seen = result.Observation
		hints += oneIf(d.notices("hint") != "")
	}
	if hints != 1 {
		t.Errorf("%d hints at batching", hints)
	}
	d.do(`{'kind':'press','key':'Tab'},{'kind':'press','key':'Tab'},{'kind':'press','key':'Tab'},{'kind':'scroll'},{'kind':'scroll'},{'kind':'scroll'}`)

	d.do(`{'kind':'scroll','name':'Add'}`)
	const inert, missing = `{'kind':'click','name':'Inert'}`, `{'kind':'click','name':'Missing','timeout_ms':1}`
	d.do(inert + "," + inert)
	d.fails(inert, code.RepeatedAction, rejected, "browser_observe")
	d.do(inert)
	d.fails(missing, code.NotFound, rejected)
	d.fails(missing, code.NotFound, rejected)
	d.fails(missing, code.RepeatedAction, rejected)
	d.fails(missing, code.NotFound, rejected)

	almostAMinute := func() {
		d.b.mu.Lock()
		defer d.b.mu.Unlock()
		d.b.guards[defaultJar].waited = maxIdleWaiting - 10*time.Millisecond
	}
	const wait = `{'kind':'wait','text':'Never','timeout_ms':50}`
	almostAMinute()
	d.fails(wait, code.Timeout, rejected)
	d.fails(wait, code.RepeatedAction, rejected, "minute")
	d.fails(wait, code.Timeout, rejected)
	almostAMinute()
	d.do(`{'kind':'click','name':'Add'},{'kind':'wait','ms':50}`)
}

func TestNoGuardsByDefault(t *testing.T) {
	d := drive(t)
	d.show("Empty")
	for range 4 {
		d.fails(`{'kind':'click','name':'Missing','timeout_ms':1}`, code.NotFound, rejected)
	}
}

func TestGuardsLetProgressThrough(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Guards: true})
	d.show(`<input aria-label=Caption value="Harbour at dusk"><canvas tabindex=0></canvas><button>Inert</button>
		<div id=p aria-label=Feed style="height:200px;overflow:auto" onscroll="firstChild.style.height = scrollTop + 900 + 'px'"><div style="height:900px"></div></div>`)
	for _, step := range []string{`{'kind':'press','name':'Caption','key':'Shift+ArrowRight'}`, `{'kind':'press','css':'canvas','key':'ArrowUp'}`} {
		for range 4 {
			d.do(step)
		}
	}
	for range 4 {
		d.fails(`{'kind':'scroll','name':'Feed','text':'Never','timeout_ms':300}`, code.NotFound, completed, "scrolls on")
	}
	const inert = `{'kind':'click','name':'Inert'}`
	d.do(inert + "," + inert + "," + inert + "," + inert)
}
