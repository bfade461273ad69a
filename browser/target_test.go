package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

// clicked makes a page say the id of whatever is clicked.
const clicked = `<script>addEventListener('click', e => { e.preventDefault(); say('hit ' + e.target.closest('[id]')?.id + '.') })</script>`

func TestNames(t *testing.T) {
	t.Parallel()
	const missing, several = code.NotFound, code.Ambiguous
	for _, c := range []struct{ html, target, want string }{
		{`<button id=a>  SAVE   draft: </button>`, `'name':'save draft'`, "a"},
		{`<button id=a>Don’t “ask”</button>`, `'name':'Don\u0027t \u0022ask\u0022'`, "a"},
		{"<button id=a>Cafe\u0301</button>", `'name':'Café'`, "a"},
		{`<a id=a href=#>Issues (3)</a>`, `'name':'Issues'`, "a"},
		{`<a id=a href=#>Issues <span style="background:#ccc">12</span></a>`, `'name':'Issues'`, "a"},
		{`<button id=a>Find <kbd>⌘K</kbd></button>`, `'name':'Find'`, "a"},
		{`<button id=a>Save (Ctrl+S)</button><button id=b>Save</button>`, `'name':'Save'`, "b"},
		{`<button id=a>Rename… <span class=keybinding>F2</span></button>`, `'name':'Rename'`, "a"},
		{`<button>Don't save</button><button>Save as</button>`, `'name':'Save'`, missing},
		{`<button>Phone 15</button><button>Phone <span>16</span></button>`, `'name':'Phone'`, missing},
		{`<p>Don't <b>save</b> it</p>`, `'name':'save'`, missing},
		{`<button>1 2</button>`, `'name':'12'`, missing},
		{`<h1>Orders</h1><a id=a href=#>Orders (2)</a>`, `'name':'Orders'`, "a"},
		{`<p id=a>Just <b>words</b></p>`, `'name':'Just words'`, "a"},
		{`<input aria-label=Search><button id=a>Search</button>`, `'name':'Search'`, "a"},
		{`<a href=/x id=a>Help</a><a href=/x>Help</a>`, `'name':'Help'`, "a"},
		{`<a href=/x>Help</a><a href=/y>Help</a>`, `'name':'Help'`, several},
		{`<a href=#>Help</a><a href=#>Help</a>`, `'name':'Help'`, several},
		{`<a href=/x>Go</a><button id=a>Go</button>`, `'name':'Go','role':'button'`, "a"},
		{`<a href=/x>Go</a>`, `'name':'Go','role':'button'`, missing},
		{`<button hidden>Go</button><button id=a>Go</button>`, `'name':'Go'`, "a"},
		{`<button hidden>Go</button>`, `'name':'Go'`, code.NotActionable},
		{`<button>OK</button><div style="position:fixed;inset:0;background:#0008"><button id=a style="margin:200px">OK</button></div>`, `'name':'OK'`, "a"},
		{`<button id=a aria-label="Close dialog">X</button>`, `'name':'X'`, "a"},
		{`<button id=a><i class="fa fa-trash" style="display:inline-block;width:9px;height:9px"></i></button>`, `'name':'trash'`, "a"},
		{`<button id=a class=x>One</button><button>Two</button>`, `'css':'.x'`, "a"},
		{`<button>One</button><button>Two</button>`, `'css':'button'`, several},
		{`<button>One</button>`, `'css':'button:has-text(1)'`, code.InvalidParams},
		{`<div id=a style="position:absolute;left:300px;top:200px;width:20px;height:20px"></div>`, `'x':310,'y':210`, "a"},
		{`<button>Go</button><button id=a>Go</button><button>Go</button>`, `'name':'Go','nth':2`, "a"},
		{strings.Repeat(`<button>Go</button>`, 300) + `<button id=a>Go</button>`, `'name':'Go','nth':-1`, "a"},
		{`<button>Go</button>`, `'name':'Go','nth':2`, missing},
		{`<form><button id=a>Save</button><p>Text</p><button>Save</button></form>`, `'name':'Save'`, "a"},
		{`<form><button name=n value=1>Save</button><button name=n value=2>Save</button></form>`, `'name':'Save'`, several},
		{`<form><button>Save</button><button formaction=/x>Save</button></form>`, `'name':'Save'`, several},
		{`<form><button>Save</button><button id=b>Save</button></form><script>b.addEventListener('click', () => {})</script>`, `'name':'Save'`, several},
		{`<form><ul><li>Tulip <button>Save</button><li>Crocus <button>Save</button></ul></form>`, `'name':'Save'`, several},
		{`<form><button>Save</button></form><form><button>Save</button></form>`, `'name':'Save'`, several},
		{`<span id=l>Country</span><button id=a aria-labelledby="a l">Chile</button>`, `'name':'Country'`, "a"},
		{`<div contenteditable><p>Meet at noon</p><p id=a>or at dusk today</p></div>`, `'name':'dusk'`, "a"},
		{`<div contenteditable><p>at noon or at dusk</p></div>`, `'name':'at'`, several},

		{`<table><tr><td>Tulip<td><input type=checkbox><tr><td>Crocus<td><input id=a type=checkbox></table>`, `'role':'checkbox','near':'Crocus'`, "a"},
		{`<table><tr><td>Tulip<td>4<tr><td>Crocus<td id=a>2</table>`, `'role':'cell','near':'Crocus','nth':-1`, "a"},
		{`<table><tr><td>Row 1<td><button id=a>Edit</button><tr><td>Row 12<td><button>Edit</button></table>`, `'name':'Edit','near':'Row 1'`, "a"},
		{`<ul><li>Ann Lee <button>Edit</button><li>Ann <button id=a>Edit</button></ul>`, `'name':'Edit','near':'Ann'`, "a"},
		{`<ul><li>Ann Lee <button>Edit</button><li>Ann Roe <button>Edit</button></ul>`, `'name':'Edit','near':'Ann'`, several},
		{`<table><tr><td>Tulip<td><button>Edit</button><tr><td>Crocus<td>locked</table>`, `'name':'Edit','near':'Crocus'`, missing},
		{`<div class=c><h3>Tulip</h3><button>Buy</button></div><div class=c><h3>Crocus</h3><i>sold out</i></div>`, `'name':'Buy','near':'Crocus'`, missing},
		{`<div class=c><h3>Tulip</h3><p><button>Buy</button></div><div class=c><h3>Crocus</h3><p><button id=a>Buy</button></div>`, `'name':'Buy','near':'Crocus'`, "a"},
		{`<h3>Tulip</h3><button>Buy</button><h3>Crocus</h3><button id=a>Buy</button>`, `'name':'Buy','near':'Crocus'`, "a"},
		{`<h3>Tulip</h3><button>Buy</button><h3>Crocus</h3><p>Sold out`, `'name':'Buy','near':'Crocus'`, missing},
		{`<ul><li><input value=Tulip><button>X</button><li><input value=Crocus><button id=a>X</button></ul>`, `'name':'X','near':'Crocus'`, "a"},
		{`<ul><li>Fruit <button id=a>Edit</button><ul><li>Pear <button id=b>Edit</button></ul></ul>`, `'name':'Edit','near':'Fruit'`, "a"},
		{`<button>Buy</button>`, `'name':'Buy','near':'Crocus'`, missing},
	} {
		t.Run(c.html+c.target, func(t *testing.T) {
			d := drive(t)
			d.show(c.html + clicked)
			if len(c.want) == 1 {
				d.do(`{'kind':'click','expect':'hit ` + c.want + `.',` + c.target + `}`)
				return
			}
			d.fails(`{'kind':'click','timeout_ms':50,`+c.target+`}`, c.want, rejected)
			d.lacks(d.page(), "hit ")
		})
	}
}

func TestAnErrorListsCandidatesWhoseRefsWork(t *testing.T) {
	d := drive(t)
	d.show(`<a href=#>Issues (3)</a><div style="height:3000px"></div><ul><li>Tulip <span hidden>concealed</span><button id=a>Edit</button><li>Crocus <button id=b>Edit</button></ul>` + clicked)
	message := d.fails(`{'kind':'click','name':'Edit'}`, code.Ambiguous, rejected, `in "Tulip Edit"`, `in "Crocus Edit"`)
	ref, _, _ := strings.Cut(message[strings.LastIndex(message, "[")+1:], " ")
	d.do(`{'kind':'click','ref':'` + ref + `','expect':'hit b'}`)
	d.fails(`{'kind':'click','name':'Edit row','timeout_ms':50}`, code.NotFound, rejected, "button Edit]")
	d.do(`{'kind':'click','name':'Issues'}`)
	d.has(d.notices("matched"), `"Issues (3)"`)
}

func TestARefLastsAsLongAsItsMeaning(t *testing.T) {
	t.Parallel()
	const rows = `<table><tr><td id=r>Tulip<td id=n>4<td><button id=b>Remove</button><tr id=o><td>Crocus<td>2<td><button>Remove</button></table>`
	for _, c := range []struct {
		name, html, change string
		stale              bool
	}{
		{"Inbox (3)", `<button id=b>Inbox (3)</button>`, `b.textContent = 'Inbox (4)'`, false},
		{"Cart 3", `<button id=b>Cart <span id=n class=badge>3</span></button>`, `n.textContent = 4`, false},
		{"Resend in 30s", `<button id=b>Resend in 30s</button>`, `b.textContent = 'Resend in 29s'`, false},
		{"Close ticket 1", `<button id=b>Close ticket 1</button>`, `b.textContent = 'Close ticket 2'`, true},
		{"Book 14:30", `<button id=b>Book 14:30</button>`, `b.textContent = 'Book 15:30'`, true},
		{"Save", `<div><span id=n>Draft</span><button id=b>Save</button></div>`, `n.textContent = 'Edited'`, false},
		{"Save", `<button id=b>Save</button>`, `b.replaceWith(b.cloneNode(true))`, true},
		{"Remove", rows, `r.textContent = 'Aster'`, true},
		{"Remove", rows, `r.textContent = 'Crocus'; o.remove()`, true},
		{"Remove", rows, `n.textContent = 5`, false},
		{"Remove", rows, `o.parentNode.prepend(o)`, false},
		{"Open", `<div><span>Invoice</span> <span id=n>1001</span> <button id=b>Open</button></div><div><span>Invoice</span> <span>1002</span> <button>Open</button></div>`, `n.textContent = 1003`, true},
		{"Open", `<div><span>Invoice</span> <span id=n>1001</span> <button id=b>Open</button></div><div id=o><span>Invoice</span> <span>1002</span> <button>Open</button></div>`, `n.textContent = 1002; o.remove()`, true},
		{"Remove", `<ul><li><input id=n value=Tulip><button id=b>Remove</button><li><input value=Crocus><button>Remove</button></ul>`, `n.value = 'Aster'`, true},
		{"Remove", `<ul><li><input id=n value=Tulip><button id=b>Remove</button><li><input value=Crocus><button>Remove</button></ul>`, `n.focus(); document.execCommand('insertText', false, 'Red ')`, false},
	} {
		t.Run(c.name+" "+c.change, func(t *testing.T) {
			d := drive(t)
			d.show(c.html + `<p><button onclick="` + c.change + `">Change</button>` + clicked)
			ref := d.ref(c.name, 0)
			steps := `{'kind':'click','name':'Change'},{'kind':'click','ref':'` + ref + `'}`
			if c.stale {
				d.fails(steps, code.StaleRef, rejected)
				d.lacks(d.page(), "hit b", "["+ref+" ")
			} else {
				d.do(steps)
				d.has(d.page(), "hit b", "["+ref+" ")
			}
		})
	}
}

func TestSnapshots(t *testing.T) {
	d := drive(t)
	first := d.show(`<button onclick="fetch('/hit/buy'); say('bought')">Buy</button>`)
	click := ActRequest{Step: Step{Kind: "click", Ref: "@" + d.ref("Buy", 0)}}
	act := func(snapshot string) string {
		click.SnapshotID = snapshot
		_, err := d.b.Act(t.Context(), click)
		return codeOf(err)
	}
	if got := act(""); got != code.SnapshotRequired {
		t.Errorf("without a snapshot: %s", got)
	}
	// That refusal brought one more, so these fill the eight.
	d.do(`{'kind':'wait','text':'Buy'}`)
	d.fails(`{'kind':'click','name':'Nothing','timeout_ms':1}`, code.NotFound, rejected)
	for range keptSnapshots - 4 {
		d.observe(ObserveRequest{Query: "Buy"})
	}
	codes := make(chan string)
	for range 2 {
		go func() {
			_, err := d.b.Act(t.Context(), ActRequest{Step: click.Step, SnapshotID: first.SnapshotID})
			codes <- codeOf(err)
		}()
	}
	if got := []string{<-codes, <-codes}; d.count("/hit/buy") != 1 || (got[0] != code.StaleSnapshot) == (got[1] != code.StaleSnapshot) {
		t.Errorf("two calls with one snapshot: %v, %d clicks", got, d.count("/hit/buy"))
	}

	old := d.observe(ObserveRequest{}).SnapshotID
	for range keptSnapshots {
		d.observe(ObserveRequest{})
	}
	if got := act(old); got != code.StaleSnapshot {
		t.Errorf("a ninth-last snapshot: %s", got)
	}
	result, err := d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Name: "Buy"}, SnapshotID: old})
	if codeOf(err) != code.StaleSnapshot || result.Receipt.Invocation != receipts.NotStarted || result.Observation.Diff {
		t.Errorf("a stale precondition: %v, %+v", err, result.Receipt)
	}
}

func TestAPageThatLeavesByItselfSpendsItsSnapshots(t *testing.T) {
	d := drive(t)
	_, open := d.gateAt("/go", "")
	d.put("/next", `<button onclick="say('wrong')">Buy</button> Next`)
	seen := d.show(`<button>Buy</button><script>new EventSource('/go').onerror = () => location = '/next'</script>`)
	open()
	d.do(`{'kind':'wait','text':'Next'}`)
	_, err := d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Ref: seen.Refs[0].Ref}, SnapshotID: seen.SnapshotID})
	if codeOf(err) != code.StaleSnapshot {
		t.Error(err)
	}
}

func TestManyRowsWithOneButton(t *testing.T) {
	long(t)
	d := drive(t)
	var rows strings.Builder
	for n := range 1000 {
		fmt.Fprintf(&rows, `<tr><td>Order %d<td><button id=r%[1]d>Cancel</button>`, n)
	}
	d.show(`<table>` + rows.String() + `</table>` + clicked)
	d.do(`{'kind':'click','name':'Cancel','near':'Order 87','expect':'hit r87.'},{'kind':'click','name':'Cancel','near':'Order 999','expect':'hit r999.'}`)
}

func TestAColumnsHeaderIsNotNearItsRows(t *testing.T) {
	d := drive(t)
	d.show(`<table><thead><tr><th><input type=checkbox aria-label=Pick><th>Oak</thead>
		<tbody><tr><td><input type=checkbox aria-label=Pick><td>Ash<td>Grey bark<tr><td><input type=checkbox aria-label=Pick onclick="say('elm picked')"><td>Elm</table>`)
	d.do(`{'kind':'check','name':'Pick','near':'Elm','expect':'elm picked'}`)
	d.fails(`{'kind':'click','name':'Ash','near':'Oak','timeout_ms':100}`, code.NotFound, rejected)
}

func TestLinksToOneAddressAreTwoThingsToDrag(t *testing.T) {
	d := drive(t)
	d.show(`<p><a href=/hit/note>Note</a><p>Other <a href=/hit/note>Note</a><p>Bin`)
	d.fails(`{'kind':'drag','name':'Note','to':'Bin'}`, code.Ambiguous, rejected)
}
