package browser

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func TestTypingEndsByLeavingTheField(t *testing.T) {
	d := drive(t)
	d.show(`<form onsubmit="say('sent ' + note.value); return false"><label>Note <input id=note onchange="say('took ' + value)"></label></form>
		<label>Seats <input value=3 onblur="value = Math.min(value, 99)"></label>
		<label>Price <input onblur="value = '$' + Number(value).toFixed(2)"></label>
		<label>Due <input onblur="value = new Date(value + 'T12:00').toDateString().slice(4)"></label>
		<label>Day <input value=2031-01-01 onblur="value = defaultValue"></label>
		<label>Site <input onblur="value = 'https://' + value"></label>
		<p contenteditable aria-label=Title onblur="say('title ' + textContent)">Old</p>`)
	d.do(`{'kind':'type','name':'Note','text':'milk'}`)
	d.shows("took milk")
	d.do(`{'kind':'press','key':'Backspace'}`)
	d.do(`{'kind':'type','text':'d','insert':true}`)
	d.do(`{'kind':'press','key':'Enter'}`)
	d.shows("sent mild")
	d.do(`{'kind':'type','name':'Title','text':'New'}`)
	d.shows("title New")
	d.do(`{'kind':'press','key':'s'}`)
	d.shows(`Title = "News"`)

	d.do(`{'kind':'type','name':'Price','text':'12.5'},{'kind':'type','name':'Due','text':'2031-03-09'}`)
	d.shows(`"$12.50"`, `"Mar 09 2031"`)
	d.lacks(d.notices("matched"), "left")
	d.do(`{'kind':'type','name':'Site','text':'shop.test'}`)
	d.has(d.notices("matched"), `"https://shop.test"`)
	d.fails(`{'kind':'type','name':'Seats','text':'250'}`, code.ValueRejected, completed, `holds "99"`, `it held "3"`)
	d.fails(`{'kind':'type','name':'Day','text':'2031-02-30'}`, code.ValueRejected, completed, `holds "2031-01-01"`)
}

func TestAFieldKeepsTheKeyboardWhereLeavingWouldUndoTheEntry(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ html, first, then string }{
		"a combobox": {html: `<input aria-label=Find role=combobox onblur="value = ''" onkeydown="event.key == 'Enter' && say('got ' + value)">`},
		"a floating list": {html: `<input aria-label=Find oninput="l.hidden = false" onblur="l.hidden = true">
			<div id=l hidden style="position:absolute;padding:12px" onmousedown="say('got oak')">Oak tree</div>`, then: `{'kind':'click','name':'Oak tree'}`},
		"a list in the flow": {html: `<input aria-label=Find oninput="l.innerHTML = '<li>Oak tree'" onblur="l.innerHTML = ''"><ul id=l onmousedown="say('got oak')"></ul>`,
			then: `{'kind':'click','name':'Oak tree'}`},
		"a box that the page opened": {html: `<button onclick="f.hidden = false; f.focus()">Rename</button>
			<input id=f hidden aria-label=Find onblur="hidden = true" onkeydown="event.key == 'Enter' && say('got ' + value)">`, first: `{'kind':'click','name':'Rename'}`},
		"a field that forgets": {html: `<input aria-label=Find onblur="value = ''" onkeydown="event.key == 'Enter' && say('got ' + value)">`},
		"a button that wakes": {html: `<input aria-label=Find type=search id=f onblur="b.disabled = false"><button id=b disabled onclick="say('got ' + f.value)">Go</button>`,
			then: `{'kind':'click','name':'Go'}`},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			if d.show(c.html); c.first != "" {
				d.do(c.first)
			}
			d.do(`{'kind':'type','name':'Find','text':'oak'}`)
			if c.then == "" {
				c.then = `{'kind':'press','key':'Enter'}`
			}
			d.do(c.then)
			d.shows("got oak")
		})
	}
}

func TestTextThatBecomesTagsIsTaken(t *testing.T) {
	d := drive(t)
	d.show(`<div><span id=tags></span><input aria-label=Tags onblur="value && tags.append(value + ';'); value = ''"
		oninput="if (value.endsWith(',')) { tags.append(value.replace(',', ';')); value = '' }"></div>`)
	d.do(`{'kind':'type','name':'Tags','text':'oak,elm'}`)
	d.shows("oak;elm;")
}

func TestEditingInPlace(t *testing.T) {
	d := drive(t)
	d.show(`<label>Note <textarea>a red gate, a red door</textarea></label><label>Mail <input type=email value=ada@old.test></label>
		<div contenteditable aria-label=Story><p>Boats leave at <i>mid</i>night.</p><p>Bring a coat.</p></div><p onmouseup="say('marked ' + getSelection())">Plain words here</p>`)
	d.do(`{'kind':'type','name':'Note','text':'!','insert':true}`)
	d.shows(`"a red gate, a red door!"`)
	d.fails(`{'kind':'select','name':'Note','text':'red'}`, code.Ambiguous, rejected, "2 times")
	d.fails(`{'kind':'select','name':'Note','text':'blue'}`, code.NotFound, rejected)
	d.do(`{'kind':'select','name':'Note','text':'red','nth':-1}`)
	d.shows(`~ selected: "red"`)
	d.do(`{'kind':'type','text':'green','insert':true},{'kind':'select','name':'Mail','text':'old'},{'kind':'type','text':'new','insert':true}`)
	d.shows(`"a red gate, a green door!"`, `"ada@new.test"`)
	d.do(`{'kind':'select','name':'Story','text':'at midnight'},{'kind':'type','text':'soon','insert':true},{'kind':'type','name':'coat','text':'hat'}`)
	d.shows(`Boats leave soon.\nBring a hat.`)
	d.do(`{'kind':'select','name':'Plain words here','text':'words'}`)
	d.shows("marked words")
}

func TestASelectedPasswordIsNotShown(t *testing.T) {
	d := drive(t)
	d.show(`<input aria-label=Key type=password value=swordfish>`)
	d.do(`{'kind':'press','name':'Key','key':'ControlOrMeta+a'}`)
	d.shows("selected")
	d.lacks(d.seen.Text, "swordfish")
	d.fails(`{'kind':'select','name':'Key','text':'sword'}`, code.NotFound, rejected)
}

func TestReplacingALongTextIsTold(t *testing.T) {
	d := drive(t)
	d.show(`<textarea aria-label=File>` + strings.Repeat("line\n", 300) + `</textarea>`)
	d.do(`{'kind':'type','name':'File','text':'gone'}`)
	d.has(d.notices("hint"), "more than a screen", "insert:true")
	d.do(`{'kind':'type','name':'File','text':'again'}`)
	d.lacks(d.notices("hint"), "screen")
}

func TestTypingIntoGridCells(t *testing.T) {
	t.Parallel()
	const grid = `<table role=grid><tr><td>Nails<td id=c tabindex=-1>12</table><script>
		const edit = text => {
			const field = Object.assign(document.createElement('input'), {value: text});
			field.onkeydown = e => { e.stopPropagation(); if (e.key == 'Enter') c.textContent = field.value > 500 ? 12 : field.value };
			field.onclick = e => e.stopPropagation();
			c.replaceChildren(field); field.focus();
		};`
	for name, opens := range map[string]string{
		"a click":        `c.onclick = () => edit(12)`,
		"F2":             `c.onkeydown = e => e.key == 'F2' && edit(12)`,
		"a double click": `c.ondblclick = () => edit(12)`,
		"a key":          `c.onkeydown = e => e.key.length == 1 && edit('')`,
		"Enter":          `c.onkeydown = e => { if (e.key == 'Enter') { e.preventDefault(); edit(12) } }`,
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(grid + opens + `</script>`)
			d.fails(`{'kind':'type','name':'12','text':'900'}`, code.ValueRejected, completed, `back to "12"`)
			d.do(`{'kind':'type','name':'12','near':'Nails','text':'340'}`)
			d.has(d.page(), "340")
			d.lacks(d.seen.Text, "textbox")
		})
	}
	t.Run("nothing", func(t *testing.T) {
		d := drive(t)
		d.show(grid + `</script>`)
		d.fails(`{'kind':'type','name':'12','text':'340'}`, code.ValueRejected, completed, "opened no text field")
	})
}

func TestTypingIntoWhatOnlyTakesKeys(t *testing.T) {
	d := drive(t)
	d.show(`<canvas aria-label=Game tabindex=0></canvas><pre tabindex=0 aria-label=Shell onkeydown="this.append(event.key)">$ </pre>
		<span tabindex=0 onfocus="f.hidden = false; f.focus()">Untitled</span><input id=f hidden value=Untitled><button>Send</button>
		<script>let keys = ''; document.querySelector('canvas').onkeydown = e => fetch('/hit/' + (keys += e.ctrlKey ? '^' : e.key))</script>`)
	d.do(`{'kind':'type','css':'canvas','text':'up\n'}`)
	if d.has(d.notices("unverified"), "read back"); d.count("/hit/upEnter") != 1 {
		t.Error(d.hits)
	}
	d.do(`{'kind':'type','name':'Shell','text':'list'}`)
	d.lacks(d.notices("unverified"), "read back")
	d.do(`{'kind':'type','name':'Untitled','text':'Plans'}`)
	d.shows(`= "Plans"`)
	d.fails(`{'kind':'click','name':'Send'},{'kind':'type','insert':true,'text':'a b'}`, code.NotActionable, rejected, "a button")
	d.fails(`{'kind':'type','name':'Send','text':'a b','timeout_ms':50}`, code.NotActionable, rejected)
}

func TestADateInSeparateFields(t *testing.T) {
	d := drive(t)
	d.show(`<fieldset><legend>Born</legend><label>Day <input size=2 value=1></label><label>Month <input size=2 max=12></label><label>Year <input size=4></label></fieldset>`)
	d.do(`{'kind':'type','name':'Born','text':'1990-02-28'}`)
	d.shows(`Day = "28"`, `Month = "02"`, `Year = "1990"`)
	d.fails(`{'kind':'type','name':'Born','text':'2 1990'}`, code.ValueRejected, rejected, "day, month, year")
}

func TestPickingADateInACalendar(t *testing.T) {
	t.Parallel()
	const button, arrow = `<label for=o>Arrival</label><button id=o aria-haspopup=dialog>Choose</button>`, `<button style="padding:9px" onclick="draw(%d)"></button>`
	const named = `<button onclick="draw(-1)">‹</button><b id=h></b><button onclick="draw(1)">›</button>`
	for name, c := range map[string]struct{ opener, header string }{
		"a button":             {button, named},
		"a read-only field":    {`<label>Arrival <input id=o readonly></label>`, named},
		"four nameless arrows": {button, fmt.Sprintf(arrow+arrow+`<b id=h></b>`+arrow+arrow, -12, -1, 1, 12)},
	} {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(c.opener + `<div id=p hidden style="position:absolute;background:white">` + c.header + `
				<div id=g style="display:grid;grid-template-columns:repeat(7,40px)"></div></div><script>
				let month = new Date(2031, 0, 1);
				function draw(by) {
					month = new Date(month.getFullYear(), month.getMonth() + by, 1);
					h.textContent = month.toLocaleDateString('en', {month: 'long', year: 'numeric'});
					g.replaceChildren(...Array.from({length: 42}, (_, i) => {
						const day = new Date(month.getFullYear(), month.getMonth(), i - month.getDay() + 1), text = day.toDateString();
						return Object.assign(document.createElement('button'), {textContent: day.getDate(), disabled: !day.getDay(), onclick() { p.hidden = true; o.value = o.textContent = text }});
					}));
				}
				o.onclick = () => { p.hidden = false; draw(0) }</script>`)
			d.do(`{'kind':'type','name':'Arrival','text':'2031-04-30'}`)
			d.shows("Apr 30 2031")
			d.do(`{'kind':'type','name':'Arrival','text':'2 December 2030'}`)
			d.shows("Dec 02 2030")
			d.fails(`{'kind':'type','name':'Arrival','text':'2030-12-01'}`, code.ValueRejected, completed, "does not let")
			d.fails(`{'kind':'type','name':'Arrival','text':'03/04/2031','timeout_ms':50}`, code.NotActionable, rejected, "2031-03-09")
		})
	}
}

func TestASliderIsLetGoOf(t *testing.T) {
	d := drive(t)
	d.show(`<input type=range aria-label=Volume max=10 value=2 onkeyup="document.title = 'took ' + value">`)
	for _, value := range []string{"7", "0", "10"} {
		d.do(`{'kind':'type','name':'Volume','text':'` + value + `'}`)
		d.has(d.seen.Title, "took "+value)
	}
}

func TestADateIsTypedAsItsPlaceholderAsks(t *testing.T) {
	d := drive(t)
	d.show(`<input aria-label=Due placeholder=dd.mm.yyyy><input aria-label=Stay placeholder="mm/dd/yyyy - mm/dd/yyyy">`)
	d.do(`{'kind':'type','name':'Due','text':'2031-03-09'},{'kind':'type','name':'Stay','text':'2031-03-09 to 2031-04-01'}`)
	d.shows(`"09.03.2031"`, `"03/09/2031 - 04/01/2031"`)
}

func TestASelectionInAFieldThatWasLeftIsNotShown(t *testing.T) {
	d := drive(t)
	d.show(`<input aria-label="API key" id=k value=kestrel-77><button onmousedown="event.preventDefault()" onclick="k.focus(); k.select(); k.blur(); say('done')">Mark</button>`)
	d.do(`{'kind':'click','name':'Mark','expect':'done'}`)
	d.lacks(d.observe(ObserveRequest{}).Text, "kestrel")
}

func TestTheTwoEndsOfARangeInOneFrame(t *testing.T) {
	d := drive(t)
	d.show(`<div id=f style="border:1px solid;display:flex"><div><input aria-label=From style="border:0"></div><div><input aria-label=To style="border:0"></div></div><script>
		f.addEventListener('focusout', ({relatedTarget}) => {
			const [from, to] = f.querySelectorAll('input');
			if (f.contains(relatedTarget)) return;
			if (to.value) say(from.value + ' to ' + to.value); else from.value = '';
		})</script>`)
	d.do(`{'kind':'type','name':'From','text':'2031-03-09'},{'kind':'type','name':'To','text':'2031-03-20'}`)
	d.shows("2031-03-09 to 2031-03-20")
}

func TestAnEditorKeepsItsRefWhenItsPlaceholderGoes(t *testing.T) {
	d := drive(t)
	const editor = `<div><div>Write your text here.</div><div contenteditable oninput="previousSibling?.remove()" style="min-height:40px"></div></div>`
	d.show(`<div>` + editor + `<hr></div><div>` + editor + `</div>`)
	ref := regexp.MustCompile(`\[(e\d+) textbox`).FindStringSubmatch(d.seen.Text)[1]
	d.do(`{'kind':'type','ref':'` + ref + `','text':'We ship today.'},{'kind':'select','ref':'` + ref + `','text':'ship'}`)
	d.shows(`[` + ref + ` textbox = "We ship today."`)
}

func TestTypingByTheNameOfASectionThatALinkLeadsTo(t *testing.T) {
	d := drive(t)
	d.show(`<a href=#s>Tags</a><section id=s aria-labelledby=h><h2 id=h>Tags</h2><p>Part them by commas.</p><input aria-label="New tag"></section>`)
	d.do(`{'kind':'type','name':'Tags','text':'news'}`)
	d.shows(`New tag = "news"`)
}
