package browser

import (
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/receipts"
)

func TestClick(t *testing.T) {
	d := drive(t)
	d.show(`<button onmouseup="say('b' + event.button + ' n' + event.detail + (event.shiftKey ? ' shift' : '') + (event.altKey ? ' alt' : '') + '.')"
		ondblclick="say('double')" oncontextmenu="return false">Pad</button>`)
	for fields, want := range map[string]string{``: "b0 n1.", `,'button':'right'`: "b2 n1.", `,'button':'middle'`: "b1 n1.", `,'count':2`: "double", `,'modifiers':['Shift','alt']`: "b0 n1 shift alt."} {
		d.do(`{'kind':'click','name':'Pad'` + fields + `}`)
		d.shows(want)
	}
}

func TestHover(t *testing.T) {
	d := drive(t)
	d.show(`<style>#m + p { display: none } #m:hover + p { display: block }</style><button id=m>Menu</button><p>Unfolded</p><div style="margin-top:80px">Plain</div>`)
	d.effect(d.do(`{'kind':'hover','name':'Menu'}`), receipts.Changed)
	d.shows("Unfolded")
	d.has(d.page(), "Unfolded")
	d.do(`{'kind':'hover','name':'Plain'}`)
	d.effect(d.do(`{'kind':'hover','name':'Plain'}`), receipts.None)
}

func TestType(t *testing.T) {
	d := drive(t)
	d.show(`<form onsubmit="say('sent ' + a.value); return false"><label>Name <input id=a value=old></label></form>
		<label>Notes <textarea>old</textarea></label><label>Short <input maxlength=3></label><label>Locked <input readonly></label>
		<label>Level <input type=range max=10></label><label>Day <input type=date></label><p>Only words</p>
		<label>Thief <input oninput="v.focus()"></label><label>Victim <input id=v></label>`)
	d.do(`{'kind':'type','name':'Name','text':'Ada L.'}`)
	d.shows(`Name = "Ada L."`)
	d.lacks(d.seen.Text, "sent")
	d.do(`{'kind':'type','name':'Name','text':'Bo','submit':true},{'kind':'type','name':'Notes','text':'one\ntwo'},{'kind':'type','name':'Level','text':'7'}`)
	d.shows("sent Bo", `Notes = "one\ntwo"`, `Level = "7"`)
	d.do(`{'kind':'type','name':'Name','text':''}`)
	d.shows("textbox Name]")

	d.fails(`{'kind':'type','name':'Short','text':'abcdef'}`, code.ValueRejected, completed, `"abc"`)
	d.fails(`{'kind':'type','name':'Level','text':'70'}`, code.ValueRejected, completed)
	d.fails(`{'kind':'type','name':'Day','text':'9 March'}`, code.ValueRejected, completed, "2031-03-09")
	d.fails(`{'kind':'type','name':'Locked','text':'x','timeout_ms':50}`, code.NotActionable, rejected, "read-only")
	d.fails(`{'kind':'type','name':'Only words','text':'x','timeout_ms':50}`, code.NotActionable, rejected)
	d.fails(`{'kind':'type','name':'Name','text':'a\nb'}`, code.InvalidParams, rejected, "submit")
	d.fails(`{'kind':'type','name':'Thief','text':'abc'}`, code.ValueRejected, completed, "focus")
	d.has(d.page(), "textbox Victim]")
}

func TestSelect(t *testing.T) {
	d := drive(t)
	d.show(`<label>Size <select><option>Small<option value=l>Large<option disabled>Huge</select></label>
		<label>Extras <select multiple><option selected>Ham<option>Egg<option>Leek</select></label>
		<label>Stuck <select onchange="this.selectedIndex = 0"><option>A<option>B</select></label>
		<fieldset><legend>Paid</legend><label><input type=radio name=p>Yes</label><label><input type=radio name=p>No</label></fieldset>
		<fieldset><legend>Sent</legend><label><input type=radio name=s>Yes</label><label><input type=radio name=s onchange="say('not sent')">No</label></fieldset>`)
	d.do(`{'kind':'select','name':'Size','values':['l']},{'kind':'select','name':'Extras','values':['egg','Leek']},{'kind':'select','name':'Sent','values':['No']}`)
	d.shows(`Size = "Large"`, `Extras = "Egg, Leek"`, "not sent")
	d.fails(`{'kind':'select','name':'Size','values':['Medium'],'timeout_ms':50}`, code.NotFound, rejected, `"Small", "Large"`)
	d.fails(`{'kind':'select','name':'Size','values':['Huge'],'timeout_ms':50}`, code.NotActionable, rejected, "disabled")
	d.fails(`{'kind':'select','name':'Size','values':['Small','Large']}`, code.InvalidParams, rejected)
	d.fails(`{'kind':'select','name':'Stuck','values':['B']}`, code.ValueRejected, completed)
}

func TestCheck(t *testing.T) {
	d := drive(t)
	d.show(`<label><input type=checkbox onchange="fetch('/hit/news')">News</label><label><input type=checkbox onclick="return false">Stuck</label>
		<label><input type=radio checked>Only</label><div role=switch aria-checked=false onclick="this.ariaChecked = this.ariaChecked == 'false'">Dark</div>`)
	d.effect(d.do(`{'kind':'check','name':'News'}`), receipts.Changed)
	d.shows("News checked]")
	d.effect(d.do(`{'kind':'check','name':'News'}`), receipts.None)
	d.do(`{'kind':'check','name':'News','checked':false},{'kind':'check','name':'Dark'}`)
	d.shows("checkbox News]", "switch Dark checked]")
	if n := d.count("/hit/news"); n != 2 {
		t.Errorf("%d changes", n)
	}
	d.fails(`{'kind':'check','name':'Stuck'}`, code.ValueRejected, completed)
	d.fails(`{'kind':'check','name':'Only','checked':false}`, code.NotActionable, rejected)
}

func TestPress(t *testing.T) {
	d := drive(t)
	d.show(`<input aria-label=One id=one><input aria-label=Two id=two value=abc>
		<script>onkeydown = e => e.key.length > 6 || say([e.target.id, e.ctrlKey && 'ctrl', e.key, e.code].filter(Boolean).join(' '))</script>`)
	d.do(`{'kind':'press','key':'Escape'},{'kind':'press','name':'One','key':'x'},{'kind':'press','name':'Two','key':'Control+A'},{'kind':'press','key':'delete'}`)
	d.shows("Escape Escape", "one x KeyX", `One = "x"`, "two ctrl a KeyA", "textbox Two]")
}

func TestScroll(t *testing.T) {
	d := drive(t)
	d.show(`<div style="position:fixed;right:0" id=at></div><div id=p aria-label=Pane style="height:100px;overflow:auto"><div style="height:900px"></div>Pane end</div>
		<div style="width:4000px;height:3000px"></div><button>Deep</button><div style="height:3000px"></div><p>The end</p>
		<script>addEventListener('scroll', () => at.textContent = 'at ' + [scrollX, scrollY, p.scrollTop].join('/') + '.', true)</script>`)
	d.effect(d.do(`{'kind':'scroll','name':'Pane','dy':50}`), receipts.Changed)
	d.shows("at 0/0/50.")
	d.do(`{'kind':'scroll'}`)
	d.shows("at 0/648/50.")
	d.do(`{'kind':'scroll','dx':30,'dy':-48}`)
	d.shows("at 30/600/50.")
	d.do(`{'kind':'scroll','name':'Deep'}`)
	d.shows("button Deep]")
	d.do(`{'kind':'scroll','text':'The end'}`)
	d.shows("The end")
	d.effect(d.do(`{'kind':'scroll','dy':500},{'kind':'scroll','dy':500}`), receipts.None)
	d.fails(`{'kind':'scroll','text':'Nowhere'}`, code.NotFound, completed)
}

func TestDrag(t *testing.T) {
	d := drive(t)
	d.show(`<div id=k style="cursor:grab;width:40px;height:40px">Knob</div><button style="margin:200px">Bin</button><script>let from;
		k.onpointerdown = e => from = e;
		onpointerup = e => say('moved ' + Math.round(e.x - from.x) + ',' + Math.round(e.y - from.y) + ' onto ' + e.target.textContent.slice(0, 3))</script>`)
	d.do(`{'kind':'drag','name':'Knob','to':'` + d.ref("Bin", 0) + `'}`)
	d.shows("onto Bin")
	d.do(`{'kind':'drag','name':'Knob','dx':70,'dy':25}`)
	d.shows("moved 70,25")
	d.fails(`{'kind':'drag','name':'Knob','to':'Nowhere','timeout_ms':50}`, code.NotFound, rejected)
}

func TestDialogs(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="say('confirm ' + confirm('Sure?'))">Ask</button><button onclick="say('prompt ' + prompt('Name?', 'Bo'))">Name</button>`)
	d.fails(`{'kind':'dialog','timeout_ms':50}`, code.NotFound, rejected)
	d.do(`{'kind':'click','name':'Ask','expect':'sure'}`)
	d.has(d.notices("dialog"), `confirm "Sure?"`)
	d.fails(`{'kind':'click','name':'Name'}`, code.DialogOpen, rejected)
	d.observe(ObserveRequest{})
	d.has(d.notices("dialog"), `"Sure?"`)
	d.do(`{'kind':'dialog','accept':false},{'kind':'click','name':'Ask'},{'kind':'dialog'},{'kind':'click','name':'Name'},{'kind':'dialog','text':'Ada'},{'kind':'click','name':'Name'},{'kind':'dialog'}`)
	d.shows("confirm false\nconfirm true\nprompt Ada\nprompt Bo")
}

func TestStayingOnAPageThatWarns(t *testing.T) {
	d := drive(t)
	away := d.put("/away", "Left")
	d.show(`<button onclick="onbeforeunload = e => e.preventDefault(); say('dirty')">Edit</button>`)
	d.do(`{'kind':'click','name':'Edit'},{'kind':'navigate','url':'` + away + `'}`)
	d.has(d.notices("dialog"), "leave-page")
	d.do(`{'kind':'dialog','accept':false,'expect':'dirty'},{'kind':'navigate','url':'` + away + `'}`)
	d.effect(d.do(`{'kind':'dialog'}`), receipts.Navigated)
	d.shows("Left")
}

func TestWait(t *testing.T) {
	d := drive(t)
	_, open := d.gateAt("/go", "")
	d.show(`<p id=s role=status aria-label=State>Order 70 working</p><button id=b>Cancel</button><p>Elsewhere done</p><script>new EventSource('/go').onerror = e => {
		e.target.close(); s.textContent = 'Order 7 done'; b.remove(); history.pushState(0, '', '?stage=final%20one') }</script>`)
	cancel := d.ref("Cancel", 0)
	conditions := []string{`'text':'order 7'`, `'text':'working','gone':true`, `'url':'stage=final one'`, `'name':'Cancel','gone':true`, `'ref':'` + cancel + `','gone':true`,
		`'name':'State','text':'done'`, `'css':'#b','gone':true`}
	for _, condition := range conditions {
		d.fails(`{'kind':'wait','timeout_ms':30,`+condition+`}`, code.Timeout, rejected)
	}
	d.do(`{'kind':'wait','name':'Cancel'},{'kind':'wait','ref':'` + cancel + `'}`)
	go open()
	for _, condition := range conditions {
		d.do(`{'kind':'wait',` + condition + `}`)
	}
}

func TestWaitPauses(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="window.t0 ??= Date.now(); say(Date.now() - t0 >= 1200 ? 'later' : 'at once')">Mark</button>`)
	d.do(`{'kind':'click','name':'Mark'},{'kind':'wait','ms':1200},{'kind':'click','name':'Mark'}`)
	d.shows("later")
}

func TestHistoryAndTabs(t *testing.T) {
	d := drive(t)
	two := d.put("/two", `Second <a href=/three target=_blank>Pop</a>`)
	d.put("/three", `Third <button onclick="window.close()">Done</button>`)
	first := d.show(`First <a href=/two>Two</a>`)
	d.fails(`{'kind':'back'}`, code.NavigationFailed, rejected)
	for _, c := range [][2]string{{`'navigate','url':'` + two + `'`, "Second"}, {`'back'`, "First"}, {`'forward'`, "Second"}, {`'reload'`, "Second"}} {
		before := d.count("/two")
		d.effect(d.do(`{'kind':`+c[0]+`}`), receipts.Navigated)
		if d.shows(c[1]); c[0] == `'reload'` && d.count("/two") != before+1 {
			t.Error("reload made no request")
		}
	}
	d.fails(`{'kind':'forward'}`, code.NavigationFailed, rejected)

	d.do(`{'kind':'click','name':'Pop'}`)
	d.shows("Third")
	d.has(d.notices("new_tab"), d.seen.TabID)
	d.do(`{'kind':'new_tab','url':'` + two + `'}`)
	list, _ := d.b.Tabs(t.Context())
	if len(list.Tabs) != 3 || !list.Tabs[2].Active || list.Tabs[0].URL != two {
		t.Fatalf("%+v", list)
	}
	d.do(`{'kind':'close_tab'},{'kind':'click','name':'Done'}`)
	if d.seen.TabID != first.TabID {
		t.Errorf("in %s, not back in the opener", d.seen.TabID)
	}
	if _, err := d.b.Observe(t.Context(), ObserveRequest{TabID: list.Tabs[2].TabID}); codeOf(err) != code.TabNotFound {
		t.Error(err)
	}

	d.do(`{'kind':'back'},{'kind':'click','name':'Two','modifiers':['ControlOrMeta']}`)
	if d.shows("Second"); d.seen.TabID == first.TabID {
		t.Error("the link did not open a tab")
	}
}

func TestABatchStopsAtItsFirstFailure(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="say('one')">One</button><button onclick="fetch('/hit/two')">Two</button>`)
	result, err := d.b.Batch(t.Context(), BatchRequest{Steps: d.parse(`{'kind':'observe','query':'Two'},{'kind':'extract','format':'text'},
		{'kind':'click','name':'One','expect':'Never','timeout_ms':50},{'kind':'click','name':'Two'}`)})
	failure := classify(err)
	if failure.Code != code.ExpectationFailed || *failure.Step != 2 || len(result.Steps) != 3 || d.count("/hit/two") != 0 {
		t.Fatalf("%v, %+v", err, result)
	}
	d.has(result.Steps[0].Result.(*Observation).Text, "button Two]")
	d.has(result.Steps[1].Result.(*Extraction).Content, "OneTwo")
	if r := result.Steps[2].Receipt; r.Outcome != completed || r.Effect != receipts.Changed || r.Retry != "do_not_retry" || result.Observation.LastReceipt.ID != r.ID {
		t.Errorf("%+v", r)
	}
}

func TestBadStepsAreRefusedBeforeAnyRuns(t *testing.T) {
	d := &driver{T: t, b: mustLaunch(Options{Executable: "/no/such/chrome"})}
	for step, words := range map[string]string{
		`'kind':'fly'`:                                    "kind must be",
		`'kind':'click'`:                                  "needs a target",
		`'kind':'click','text':'Go'`:                      "takes no text",
		`'kind':'click','name':'a','css':'b'`:             "one target",
		`'kind':'click','ref':'Go'`:                       "use name",
		`'kind':'click','x':4`:                            "together",
		`'kind':'click','ref':'e1','near':'a'`:            "narrow a name",
		`'kind':'click','name':'a','button':'third'`:      "button must",
		`'kind':'click','name':'a','count':9`:             "count must",
		`'kind':'click','name':'a','modifiers':['Hyper']`: "not a modifier",
		`'kind':'click','name':'a','timeout_ms':60000`:    "45000",
		`'kind':'press','key':'hello'`:                    "type step",
		`'kind':'press','key':'a','count':201`:            "1 to 200",
		`'kind':'type','text':'a'`:                        "insert:true",
		`'kind':'check','name':'a','x':1,'y':1`:           "one target",
		`'kind':'click','ref':'e1','nth':2`:               "narrow a name",
		`'kind':'drag','name':'a','path':'1,2 3'`:         "path is",
		`'kind':'drag','path':'1,2 NaN,4'`:                "path is",
		`'kind':'scroll','dy':1e300`:                      "pixels",
		`'kind':'select','name':'a'`:                      "needs values",
		`'kind':'drag','name':'a'`:                        "needs to",
		`'kind':'upload','name':'a'`:                      "needs files",
		`'kind':'wait'`:                                   "needs text",
		`'kind':'wait','ms':5,'text':'a'`:                 "timeout_ms",
		`'kind':'navigate'`:                               "url is missing",
		`'kind':'observe','max_chars':60001`:              "60000",
		`'kind':'extract','format':'pdf'`:                 "format must",
		`'kind':'type','name':'a','text':'` + strings.Repeat("x", maxTextBytes+1) + `'`: "limit of 100000",
	} {
		result, err := d.b.Batch(t.Context(), BatchRequest{Steps: d.parse(`{'kind':'navigate','url':'127.0.0.1'},{` + step + `}`)})
		if failure := classify(err); result != nil || failure.Code != code.InvalidParams || *failure.Step != 1 || !strings.Contains(failure.Message, words) {
			t.Errorf("%.60s: %v", step, err)
		}
	}
	if _, err := d.b.Batch(t.Context(), BatchRequest{Steps: make([]Step, maxSteps+1)}); codeOf(err) != code.InvalidParams {
		t.Error(err)
	}
}

func TestAPathIsOfTheTabsOrigin(t *testing.T) {
	d := drive(t)
	there := d.put("/there", "Arrived")
	d.fails(`{'kind':'navigate','url':'/there'}`, code.InvalidURL, rejected, "no host")
	d.show("Start")
	result, err := d.b.Act(d.Context(), ActRequest{Step: Step{Kind: "navigate", URL: "/there"}})
	if err != nil {
		t.Fatal(err)
	}
	// A flow records the step as it is told of it.
	if result.Observation.Text != "Arrived" || result.Attempt.Step.URL != there || result.From.URL != d.seen.URL {
		t.Errorf("went from %s to %s, which shows %q", result.From.URL, result.Attempt.Step.URL, result.Observation.Text)
	}
}
