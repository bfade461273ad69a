package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

const (
	srOnly = `position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)`
	pill   = `<i style="display:inline-block;width:30px;height:16px;background:#ccc;cursor:pointer"></i>`
)

// overlooksNothing checks the current tab's view against Chrome's accessibility tree.
func (d *driver) overlooksNothing() {
	d.Helper()
	tab, err := d.b.findTab("")
	if err != nil || tab == nil {
		d.Fatal("no tab", err)
	}
	if missing, err := chrome.Overlooked(d.Context(), tab.Tab); err != nil || len(missing) > 0 {
		d.Errorf("the view lacks %v (%v)", missing, err)
	}
}

func TestTheOracleNoticesAControlThatIsLeftOut(t *testing.T) {
	d := drive(t)
	// The walk gives up at this depth, and a person does not.
	d.show(`<button>Near</button><button style="position:absolute;left:-999px">Away</button>` + strings.Repeat("<div>", 420) + `<button>Deep</button>`)
	tab, _ := d.b.findTab("")
	if missing, err := chrome.Overlooked(t.Context(), tab.Tab); err != nil || strings.Join(missing, ", ") != `button "Deep"` {
		t.Error(missing, err)
	}
}

// readsAs checks that each page's screen and its whole read as given, but for their refs.
func readsAs(t *testing.T, pages map[string][2]string) {
	t.Parallel()
	for name, page := range pages {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			for _, text := range []string{d.show(page[0]).Text, d.page()} {
				if got := anyRef.ReplaceAllString(text, "[e"); got != page[1] {
					t.Errorf("got\n%s\nwant\n%s", got, page[1])
				}
			}
			d.overlooksNothing()
		})
	}
}

// worksAs runs steps on each page, which must then show some words.
func worksAs(t *testing.T, pages map[string][3]string) {
	t.Parallel()
	for name, page := range pages {
		t.Run(name, func(t *testing.T) {
			d := drive(t)
			d.show(page[0])
			d.overlooksNothing()
			d.do(page[1])
			d.overlooksNothing()
			d.has(anyRef.ReplaceAllString(d.page(), "[e"), page[2])
		})
	}
}

func TestAnUnseenFieldIsWorkedThroughWhatIsDrawn(t *testing.T) {
	const check, checked = `{'kind':'check','name':'Fan'}`, "[e checkbox Fan checked]"
	worksAs(t, map[string][3]string{
		"in a clipped wrapper":          {`<label><span style="` + srOnly + `"><input type=checkbox></span>` + pill + `Fan</label>`, check, checked},
		"in two wrappers":               {`<div style="position:relative" onclick="f.checked=true"><div style="` + srOnly + `"><div><input id=f type=checkbox aria-label=Fan></div></div>` + pill + `</div>`, check, checked},
		"in a transparent wrapper":      {`<label><span style="opacity:0;position:absolute"><input type=checkbox></span>` + pill + `Fan</label>`, check, checked},
		"in a wrapper of no size":       {`<label for=f>Fan</label><div style="width:0;height:0;overflow:hidden"><input id=f type=checkbox></div>`, check, checked},
		"of no size, no label":          {`<p><span onclick="f.checked=true"><input id=f type=checkbox aria-label=Fan style="position:absolute;width:0;height:0;opacity:0">` + pill + `</span>`, check, checked},
		"whose far label does not work": {`<label for=f onclick="return false">Fan</label><p><span onclick="f.checked=true"><input id=f type=checkbox style="position:absolute;width:0;height:0;opacity:0">` + pill + `</span>`, check, checked},
		"flattened":                     {`<label><input type=checkbox style="transform:scale(0)">` + pill + `Fan</label>`, check, checked},
		"with no box":                   {`<div style="cursor:pointer;width:60px" onclick="f.checked=true"><input id=f type=checkbox hidden>Fan</div>`, check, "[e clickable Fan checked]"},
		"a slider in its thumb": {`<div style="position:relative;height:4px;margin:40px"><div style="position:absolute;width:8px;height:8px;background:red"><div style="` + srOnly + `"><input type=range aria-label=Heat></div></div></div>`,
			`{'kind':'type','name':'Heat','text':'70'}`, `[e slider Heat = "70"]`},
		"a text field over its picture": {`<div style="position:relative;width:200px"><div style="height:30px;border:1px solid"></div><input aria-label=Seat style="position:absolute;inset:0;opacity:0"></div>`,
			`{'kind':'type','name':'Seat','text':'12A'}`, `[e textbox Seat = "12A"]`},
	})
}

func TestWhatIsNotDrawnIsLeftOut(t *testing.T) {
	const card = `<style>.card{position:relative;height:60px;transform-style:preserve-3d}.card>*{position:absolute;inset:0;backface-visibility:hidden}</style>`
	readsAs(t, map[string][2]string{
		"traps for robots":          {`<p>Shown <input aria-label=A style="opacity:0"><span style="` + srOnly + `"><input aria-label=B></span>`, "Shown"},
		"a closed panel's box":      {`Shown<div style="height:0;overflow:hidden"><label><input type=checkbox>Agree</label></div><div style="opacity:0"><input type=checkbox>Also</div>`, "Shown"},
		"a store beside a dropdown": {`<button>Size</button><div aria-hidden=true style="` + srOnly + `"><label><select><option>S</select></label></div>`, "[e button Size]"},
		"an empty date": {`<div style="border:1px solid"><div style="opacity:0"><span role=spinbutton contenteditable aria-label=Day>DD</span><span role=spinbutton contenteditable aria-label=Year>YYYY</span></div></div>`,
			"[e spinbutton Day][e spinbutton Year]"},
		"a painted switch once":   {`<p><span><input type=checkbox aria-label=Fan style="position:absolute;opacity:0;width:0">` + pill + `</span>`, "[e checkbox Fan]"},
		"a turned card":           {card + `<div class=card style="transform:rotateY(180deg)"><p>Front<p style="transform:rotateY(180deg)">Back</div>`, "Back"},
		"a card that is a button": {card + `<div class=card role=button><p>Front<p style="rotate:x 180deg">Back</div>`, "[e button Front]"},
		"clip paths": {`Shown<p style="clip-path:circle(0)">a<p style="clip-path:inset(0 100% 0 0 round 4px)">b<p style="clip-path:polygon(0 0,100% 0,100% 0,0 0)">c` +
			`<p style="position:absolute;clip:rect(0,90px,0,0)">d<p style="clip-path:inset(2px)">Trimmed<p style="clip-path:polygon(0 0,100% 0,50% 100%)">Cut`, "Shown\nTrimmed\nCut"},
		"flattened":             {`Shown<p style="scale:1 0">a<p style="transform:rotateX(90deg)">b<p style="font-size:0">c <b style="font-size:12px">Sized</b>`, "Shown\nSized"},
		"folded in a clickable": {`<div style="cursor:pointer">Question<div style="transform:scaleY(0)">Answer</div></div>`, "[e clickable Question]"},
		"placeholders": {`<div role=combobox aria-label=A data-placeholder>Pick</div><div role=combobox aria-label=B><span class=placeholder style="color:#999">Pick</span></div>` +
			`<div role=combobox aria-label=C><span class=placeholder>Chosen</span></div><select aria-label=D><option value="" disabled selected>Pick<option>One</select>` +
			`<div contenteditable aria-label=E><span contenteditable=false class=placeholder style="opacity:.4">Write</span></div><hr><div role=combobox data-placeholder>Any size</div>`,
			"[e combobox A]\n[e combobox B]\n[e combobox C = \"Chosen\"]\n[e combobox D options: \"One\"]\n[e textbox E]\n[e combobox] (placeholder: Any size)"},
	})
}

func TestWhatLiesOverABackdrop(t *testing.T) {
	const page, behind = `<p>Page <button>Under</button></p>`, "\n~ the rest of the page is behind this layer"
	const backdrop = `<div style="position:fixed;inset:0;z-index:1"></div>`
	readsAs(t, map[string][2]string{
		"a positioned sibling": {page + backdrop + `<div style="position:relative;z-index:2"><button>Over</button></div>`, "[e button Over]" + behind},
		"raised from the page": {`<main style="position:absolute;inset:0">` + page + `<p style="position:relative;z-index:2">Over</main>` + backdrop, "Over" + behind},
		"in a wrapper that takes no pointer": {page + `<div style="position:absolute;top:90px;z-index:5"><div style="position:fixed;inset:0;z-index:-1"></div><div style="pointer-events:none"><p style="pointer-events:auto">Over</div></div>`,
			"Over" + behind},
		"nothing": {page + backdrop, "Page [e button Under]\n~ a layer with no text or controls covers the page; wait, or press Escape"},
	})
}

func TestWhatOnlyStyleOrAnAttributeTells(t *testing.T) {
	const glyphs = `<style>i{display:inline-block;width:16px;height:16px;cursor:pointer}.bin::before{content:"\e001"}</style>`
	readsAs(t, map[string][2]string{
		"a struck block":     {`<p style="text-decoration:line-through">Was <b>84</b> euros</p><p>Now 61`, "~~Was 84 euros~~\nNow 61"},
		"struck in a link":   {`<a href=/k>Kettle <span style="text-decoration:line-through">84</span> 61</a>`, `[e Kettle 84 61 = "~~84~~"]`},
		"a del that is not":  {`<del style="text-decoration:none">Kept</del>`, "Kept"},
		"the sorted column":  {`<table><tr><th aria-sort=descending><button>Price</button><th class=sorting_asc>Name<th class=desc>Age<th class="leaf ascending">Town</table>`, "| [e button Price] (sorted descending) | Name (sorted ascending) | Age | Town (sorted ascending)"},
		"suggestions":        {`<input aria-label=Depot list=d><datalist id=d><option value=North><option>Quay</datalist>`, `[e combobox Depot options: "North|Quay"]`},
		"a player":           {`<audio controls aria-label=Talk></audio>`, `[e player Talk = "paused"]`},
		"an icon in its box": {`<button class=tree-icon><i class="fa fa-angle-right"></i></button>`, "[e button angle right]"},
		"icons drawn by CSS": {glyphs + `<i class=bin></i> <i style="background:url(/img/pencil.4f.png)"></i> <i class=share style="background:url(/sprite.png)"></i>`, "[e clickable bin] [e clickable pencil] [e clickable share]"},
	})
}

func TestEachControlIsToldOnce(t *testing.T) {
	readsAs(t, map[string][2]string{
		"a row and its cell":      {`<div onclick="" id=r><span id=c>Oslo</span> <button>Edit</button></div><script>c.onclick = () => {}</script>`, "[e clickable Oslo] [e button Edit]"},
		"an application's root":   {`<div id=r>None yet</div><script>for (const key in r) if (key.startsWith('on')) r.addEventListener(key.slice(2), () => {})</script>`, "None yet"},
		"a row keeps its columns": {`<table><tr onclick=""><td>Oslo<td><button>Edit</button></table>`, "[e clickable Oslo] | Oslo | [e button Edit]"},
		"a dropdown's caption":    {`<div><div id=c onclick="">Size</div><div role=combobox aria-labelledby=c>M</div></div>`, `[e combobox Size = "M"]`},
		"a row's painted box":     {`<ul><li><span><input type=checkbox aria-label=Done style="position:absolute;opacity:0">` + pill + `</span></ul>`, "[e checkbox Done]"},
	})
}

func TestAFieldWithoutALabelOfItsOwn(t *testing.T) {
	readsAs(t, map[string][2]string{
		"in a label with no words": {`<div><label><input type=checkbox></label><span>Chile</span></div>`, "[e checkbox Chile]"},
		"after a status":           {`<div role=status>Draft saved</div><input name=title>`, "Draft saved\n[e textbox title]"},
		"after instructions":       {`<h1>Quiz</h1><p>Enter the word and press Go.</p><input>`, "# Quiz\nEnter the word and press Go.\n[e textbox]"},
		"past a line of help":      {`<label>Town</label><p>As it stands on the bill.</p><input>`, "Town\nAs it stands on the bill.\n[e textbox Town]"},
		"under a dialog's title":   {`<div class=dialog-header>Save File As…</div><input>`, "[e textbox Save File As…]"},
		"alone in a section":       {`<section aria-labelledby=h><h2 id=h>Tags</h2><p>Part them by commas.</p><input></section>`, "## Tags\nPart them by commas.\n[e textbox Tags]"},
		"past an error":            {`<div>Town</div><div class=field-error>Required</div><input>`, "Town\nRequired\n[e textbox Town]"},
		"two in a row":             {`<table><tr><th>Day<th>Opens<th>Closes<tr><td>Monday<td><input><td><input></table>`, "| Day | Opens | Closes\n| Monday | [e textbox Opens] | [e textbox Closes]"},
	})
}

func TestOneOfTwoFieldsInATableRow(t *testing.T) {
	const hours = `<table><tr><th>Day<th>Opens<th>Closes<tr><td>Monday<td><input><td><input><tr><td>Friday<td><input><td><input></table>`
	const want = `| Friday | [e textbox Opens] | [e textbox Closes = "17"]`
	worksAs(t, map[string][3]string{
		"by column, near its row": {hours, `{'kind':'type','name':'Closes','near':'Friday','text':'17'}`, want},
		"by row and column":       {hours, `{'kind':'type','name':'Friday Closes','text':'17'}`, want},
		"each after its label":    {`<table><tr><td>From<td><input><td>To<td><input></table>`, `{'kind':'type','name':'To','text':'17'}`, `[e textbox To = "17"]`},
		"radios by their caption": {`<div><b>Paper</b><div><label><input type=radio name=p>A4</label><label><input type=radio name=p>A5</label></div></div><label><input type=radio name=q>A5</label>`,
			`{'kind':'select','name':'Paper','values':['A5']}`, "[e radio A4] [e radio A5 checked]\n[e radio A5]"},
	})
}

func TestARowsButtonsThatAreParked(t *testing.T) {
	pages := map[string][3]string{}
	for name, rule := range map[string][2]string{
		"off the page":   {"position:relative;left:-9999em", "position:static"},
		"beside the row": {"position:absolute;right:0;top:0;transform:translateX(110%)", "transform:none"},
	} {
		pages[name] = [3]string{`<style>li{position:relative;overflow:hidden;height:50px}li div{` + rule[0] + `}li:hover div{` + rule[1] + `}</style>
			<ul><li>Milk<div><a href=# onclick="say('wrong')">Trash</a></div><li>Eggs<div><a href=# onclick="say('eggs gone')">Trash</a></div></ul>`,
			`{'kind':'click','name':'Trash','near':'Eggs'}`, "eggs gone"}
		t.Run(name+" in the view", func(t *testing.T) {
			d := drive(t)
			d.has(d.show(pages[name][0]).Text, "Trash onhover]")
		})
	}
	worksAs(t, pages)
}

func TestOnlySecretsAreMasked(t *testing.T) {
	d := drive(t)
	fields := map[string]bool{
		`aria-label=Country role=combobox autocomplete=new-password`: false,
		`aria-label="Home town" autocomplete=new-password`:           false,
		`aria-label="Add tags" id=token-input-tags`:                  false,
		`aria-label=People id=token-0 aria-autocomplete=list`:        false,
		`aria-label="Token limit"`:                                   false,
		`aria-label=Kennwort autocomplete=new-password`:              true,
		`aria-label="Paste it here" id=token-input`:                  true,
		`aria-label="Access token" role=combobox`:                    true,
		`aria-label="Key for this name" id=api_key`:                  true,
		`aria-label=Name type=password role=combobox`:                true,
	}
	for attributes, secret := range fields {
		if text := d.show(`<input value=spring ` + attributes + `>`).Text; strings.Contains(text, "spring") == secret {
			t.Errorf("%s: %s", attributes, text)
		}
	}
}

func TestADialogsNameIsNotRepeatedByItsParts(t *testing.T) {
	d := drive(t)
	seen := d.show(`<div role=dialog aria-labelledby="a b"><p id=a>Unsaved work<p id=b>Keep it?<p>Unsaved since noon</div>`)
	if want := "dialog Unsaved work Keep it?]\nUnsaved since noon"; !strings.HasSuffix(seen.Text, want) {
		t.Errorf("got %q, want %q", seen.Text, want)
	}
}

func TestAMenuThatHangsOutOfABoxThatClips(t *testing.T) {
	const menu = `<div style="position:%s;overflow:hidden;height:40px"><button onclick="m.hidden = false">More</button>
		<div id=m hidden style="position:absolute;top:30px"><p style="margin:0 0 60px">Actions</p><div><button>Delete</button></div></div></div>`
	d := drive(t)
	d.show(`<div style="position:relative">` + fmt.Sprintf(menu, "static") + `</div>`)
	d.do(`{'kind':'click','name':'More'}`)
	d.lacks(d.seen.Text, "off the screen")
	d.has(d.observe(ObserveRequest{}).Text, "button Delete")

	d.show(fmt.Sprintf(menu, "relative"))
	d.do(`{'kind':'click','name':'More'}`)
	d.lacks(d.observe(ObserveRequest{}).Text, "button Delete")
}

func TestARowBelowTheScreenIsNotShownForWhatFloatsInIt(t *testing.T) {
	d := drive(t)
	d.show(`Top<div style="cursor:pointer;margin-top:2000px">Notes<input type=checkbox aria-label=Pick><i style="position:fixed;top:0;width:1px;height:1px"></i></div>`)
	d.lacks(d.seen.Text, "Notes")
}

func TestAClassThatAllIconsHaveNamesNone(t *testing.T) {
	icon := func(class, path string) string {
		return `<button><svg class="` + class + `" width=16 height=16><path d="` + path + `"/></svg></button>`
	}
	readsAs(t, map[string][2]string{
		"two shapes": {icon("acme-icon", "M0 0h9v9z") + icon("acme-icon", "M0 0v9h9z"), "[e button] [e button]"},
		"one shape":  {icon("trash-icon", "M0 0h9v9z") + icon("trash-icon", "M0 0h9v9z"), "[e button trash] [e button trash]"},
	})
}

func TestAQueryFindsItsPassageInALongField(t *testing.T) {
	d := drive(t)
	d.show(`<textarea aria-label=Rules>` + strings.Repeat("Keep the door shut. ", 400) + `Feed the cat. Mind the step.</textarea>`)
	d.has(d.observe(ObserveRequest{Query: "cat"}).Text, `Rules = "…Feed the cat. …"`)
}

func TestAPopupThatCoversIsToldByItsWords(t *testing.T) {
	d := drive(t)
	d.show(`<button>Save</button><div style="position:absolute;top:0;left:0;width:300px"><div style="height:90px;background:red"></div>Colour</div>`)
	d.fails(`{'kind':'click','name':'Save','timeout_ms':50}`, code.NotActionable, rejected, `"Colour"`)
}
