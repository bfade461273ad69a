package flow

import (
	"encoding/json"
	"strings"
	"testing"
)

const noteForm = `<input id=note aria-label=Note><button onclick="did(note.value).then(() => this.after('Saved'))">Keep</button>`

func TestASignInIsDoneOnlyWhenTheSiteAsksForIt(t *testing.T) {
	r := newRig(t)
	const signedIn = `<p>Signed in as ada</p>` + noteForm
	const signedOut = `<button onclick="this.remove(); login.hidden = false">Log in</button>
		<form id=login hidden onsubmit="did('in').then(() => { if (word.value == 'hunter22') document.body.innerHTML = app.innerHTML }); return false">
		<input aria-label=User><input id=word type=password aria-label=Password><button>Sign in</button></form><template id=app>` + signedIn + `</template>`
	r.serve(signedOut)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click 'Log in'\ntype User bob\ntype Password hunter22\nclick 'Sign in' timeout_ms=500"}`, "")
	r.call("flow", `{"op":"save","name":"only"}`, "")
	if shown := r.call("flow", `{"op":"show","name":"only"}`, ""); strings.Contains(shown, "optional") {
		t.Errorf("a flow that only signs in would pass without doing so:\n%s", shown)
	}
	r.call("batch", `{"do":"type Note first\nclick Keep"}`, "")
	r.call("flow", `{"op":"save","name":"note","vars":{"note":"first","user":"bob"}}`, "")
	run := func(user, password, want string) {
		t.Helper()
		r.call("flow", `{"op":"run","name":"note","vars":{"note":"next","user":"`+user+`","password":"`+password+`"}}`, want)
	}
	run("bob", "hunter22", "passed: 7 of 7")
	run("bob", "mistaken", "error expectation_failed at step 4")
	r.wantDone("in first in next in")

	r.serve(signedIn)
	run("bob", "hunter22", "passed|4 skipped")
	run("ada", "hunter22", "passed|4 skipped")
	run("eve", "hunter22", "error not_found at step 2|user is not the recorded one")
	r.wantDone("next next")
}

func TestADialogThatCameUnaskedNeedNotComeAgain(t *testing.T) {
	r := newRig(t)
	dialog := func(when string) string {
		return noteForm + `<dialog id=box><h2>Welcome to the notes</h2><button onclick="did('seen'); box.close()">Let us begin</button></dialog><script>` + when + `</script>`
	}
	atOnce, late := dialog("box.showModal()"), dialog("note.oninput = () => { note.oninput = null; queueMicrotask(() => box.showModal()) }")
	for name, dismissal := range map[string]string{"click": `wait text='Welcome to' timeout_ms=200\nclick 'Let us begin'`, "escape": `press Escape timeout_ms=200`} {
		r.serve(atOnce)
		r.call("open", `{"url":"URL"}`, "")
		r.call("batch", `{"do":"`+dismissal+`\ntype Note x timeout_ms=500\nclick Keep timeout_ms=500"}`, "")
		r.call("flow", `{"op":"save","name":"`+name+`"}`, "")
		for page, want := range map[string]string{atOnce: "passed", noteForm: "passed|skipped", late: "passed|came late"} {
			r.serve(page)
			r.call("flow", `{"op":"run","name":"`+name+`"}`, want)
		}
	}
	r.write("keys", `[{kind: navigate, url: URL}, {kind: click, name: Let us begin, optional: true}, {kind: click, name: Note}, {kind: press, key: a}, {kind: press, key: b}]`)
	r.serve(late)
	r.call("flow", `{"op":"run","name":"keys"}`, "error not_actionable at step 4|may have taken the keys")

	r.write("unknown", `[{kind: navigate, url: URL}, {kind: click, name: Keep, timeout_ms: 200}]`)
	r.serve(atOnce)
	r.call("flow", `{"op":"run","name":"unknown"}`, "passed|Escape was pressed")
	// One that answers a step is not swept away.
	r.write("answer", `[{kind: navigate, url: URL}, {kind: press, name: Note, key: a}, {kind: click, name: Keep, timeout_ms: 200}]`)
	r.serve(late)
	r.call("flow", `{"op":"run","name":"answer"}`, "error not_actionable at step 2|Welcome to the notes")
}

func TestAnUnknownDialogMayComeBeforeTheKnownOne(t *testing.T) {
	r := newRig(t)
	page := func(script string) string {
		return `<div role=tree><div role=treeitem onclick="did(textContent); ariaSelected = true">ash</div><div role=treeitem onclick="did(textContent); ariaSelected = true">elm</div></div>
			<dialog id=known><h2>Welcome to the wood</h2><button onclick="known.close()">Got it</button></dialog>
			<dialog id=other onclose="known.showModal()"><button onclick="did('restored')">Restore</button></dialog><script>` + script + `.showModal()</script>`
	}
	r.serve(page("known"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click 'Got it' timeout_ms=200\nclick ash timeout_ms=200"}`, "")
	r.call("flow", `{"op":"save","name":"tree","vars":{"tree":"ash"}}`, "")
	r.serve(page("other"))
	r.call("flow", `{"op":"run","name":"tree","vars":{"tree":"elm"}}`, "passed|Escape was pressed|came late")
	r.wantDone("elm")
}

func TestWhatAStepOpensMayBeOpenAlready(t *testing.T) {
	r := newRig(t)
	page := func(hidden, hint string) string {
		return `<button onclick="panel.hidden = !panel.hidden">Details</button><div id=panel ` + hidden + `>` + noteForm + `<p>` + hint + `</div>`
	}
	r.serve(page("hidden", "Tip of the day"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click Details\ntype Note x timeout_ms=200\nclick Keep timeout_ms=500"}`, "")
	r.call("flow", `{"op":"save","name":"note"}`, "")
	if shown := r.call("flow", `{"op":"show","name":"note"}`, "opens: Note"); strings.Contains(shown, "Tip") || strings.Contains(shown, "no_page_error") {
		t.Errorf("a check rests on what is there by chance:\n%s", shown)
	}
	for _, hidden := range []string{"hidden", ""} {
		r.serve(page(hidden, "Tip of the day"))
		r.call("flow", `{"op":"run","name":"note"}`, "passed")
		r.wantDone("x")
	}
}

func TestAPanelThatWasOpenDoesNotHealItsButton(t *testing.T) {
	r := newRig(t)
	page := func(hidden string) string {
		return `<h1>Post</h1><p>Visible to all</p><div class=part><h2><button id=other>Excerpt</button></h2></div>
			<div class=part><h2><button class=toggle onclick="panel.hidden = !panel.hidden">Tags</button></h2><div id=panel ` + hidden + `>` + noteForm + `<p>Separate with commas</div></div>`
	}
	r.serve(page("hidden"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click Tags timeout_ms=200\ntype Note x timeout_ms=200\nclick Keep timeout_ms=500"}`, "")
	r.call("flow", `{"op":"save","name":"note"}`, "")
	for _, hidden := range []string{"", "hidden"} {
		r.serve(page(hidden))
		if said := r.call("flow", `{"op":"run","name":"note"}`, "passed"); strings.Contains(said, "healed") {
			t.Error(said)
		}
	}
}

func TestAnEditorMayHaveSavedByItself(t *testing.T) {
	r := newRig(t)
	page := func(mark string) string {
		return `<span id=dirty>` + mark + `</span>` + noteForm + `<script>onkeydown = e => { if (e.key == 's') { e.preventDefault(); dirty.textContent = '' } }</script>`
	}
	r.serve(page("●"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"type Note x\npress Mod+s timeout_ms=200\nclick Keep timeout_ms=500"}`, "")
	r.call("flow", `{"op":"save","name":"note"}`, "")
	r.serve(page(""))
	r.call("flow", `{"op":"run","name":"note"}`, "passed")
}

func TestWhatTheTaskMadeMayHaveAnotherNumber(t *testing.T) {
	r := newRig(t)
	page := func(number string) string {
		return `<button onclick="sheet.hidden = false">New sheet</button><section id=sheet hidden><h2>Sheet ` + number + `</h2><button onclick="did('ruled')">Rule lines</button></section>`
	}
	r.serve(page("1"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click 'New sheet'\nclick 'Rule lines' timeout_ms=200"}`, "")
	r.call("flow", `{"op":"save","name":"sheet"}`, "")
	// The second is healed, which must not tie the flow to it.
	for _, next := range []string{page("2"), strings.Replace(page("3"), "Rule lines", "Rule the lines", 1), strings.Replace(page("4"), "Rule lines", "Rule the lines", 1)} {
		r.serve(next)
		r.call("flow", `{"op":"run","name":"sheet"}`, "passed")
		r.wantDone("ruled")
	}
}

func TestARunClearsWhatAFailedOneLeft(t *testing.T) {
	r := newRig(t)
	r.serve(noteForm + `<a href=/help target=_blank>Help</a><button onclick="confirm('Sure?')">Ask</button><script>note.oninput = () => onbeforeunload = e => e.preventDefault()</script>`)
	r.write("good", `[{kind: navigate, url: URL/start, check: {url: /start}}, {kind: click, name: Keep}]`)
	for _, left := range []struct{ steps, want string }{
		{`{kind: click, name: Note}, {kind: type, name: Note, text: draft}`, "passed|now at t1|unsaved changes"},
		{`{kind: click, name: Ask}`, "passed|now at t1"},
		{`{kind: click, name: Help}`, "passed|now at t1"},
	} {
		r.write("bad", `[{kind: navigate, url: URL}, `+left.steps+`, {kind: click, name: Absent, timeout_ms: 1}]`)
		r.call("flow", `{"op":"run","name":"bad"}`, "error ")
		r.call("flow", `{"op":"run","name":"good"}`, left.want)
	}
	if tabs := r.call("tabs", `{}`, ""); strings.Contains(tabs, "t2") {
		t.Errorf("the failed run's tab is open:\n%s", tabs)
	}

	// A warning that was answered on the way into a recording is not waited for.
	r.call("batch", `{"do":"click Note\ntype Note draft"}`, "")
	r.call("open", `{"url":"URL/start"}`, "leave-page warning")
	r.call("batch", `{"do":"dialog\nclick Keep"}`, "")
	r.call("flow", `{"op":"save","name":"again"}`, "")
	r.call("flow", `{"op":"run","name":"again"}`, "passed|1 skipped")
}

func TestAWriteIsCheckedWhateverThePageMakesOfIt(t *testing.T) {
	r := newRig(t)
	r.serve(`<input id=who aria-label=Who><label><input type=checkbox onchange="fetch('/star/' + who.value, {method: 'POST'}).catch(() => {})">Star</label>`)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"type Who Bob\ncheck Star"}`, "")
	r.call("flow", `{"op":"save","name":"star","vars":{"who":"Bob"}}`, "")
	for who, want := range map[string]string{"Ann": "passed", "Locked": "error expectation_failed|HTTP 409", "Dropped": "error expectation_failed|connection broke"} {
		r.call("flow", `{"op":"run","name":"star","vars":{"who":"`+who+`"}}`, want)
	}

	// A tag that the site has already is taken as it is, but only on the way to a result.
	r.serve(noteForm + `<button onclick="fetch('/tag/Locked', {method: 'POST'}).then(() => tags.innerHTML = '<li>Locked')">Tag</button><ul id=tags></ul>`)
	const tags = `[{kind: navigate, url: URL}, {kind: click, name: Tag, check: {added: Locked, no_error: true}}`
	r.write("tag", tags+`, {kind: click, name: Keep, expect: Saved}]`)
	r.call("flow", `{"op":"run","name":"tag"}`, "passed|HTTP 409")
	r.write("tag", tags+`]`)
	r.call("flow", `{"op":"run","name":"tag"}`, "error expectation_failed|HTTP 409")
}

func TestAnAgentMendsAFlowThatFailed(t *testing.T) {
	r := newRig(t)
	page := func(said string) string {
		return `<canvas width=200 height=100 onclick="did('drawn')"></canvas>` + strings.Replace(noteForm, "Saved", said, 1)
	}
	r.serve(page("Saved"))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"do":"click x=50 y=50\ntype Note x\nclick Keep timeout_ms=300"}`, "")
	r.call("flow", `{"op":"save","name":"note"}`, "")
	r.serve(page("Stored"))
	r.call("flow", `{"op":"run","name":"note"}`, "error expectation_failed at step 3|op edit|check: {text: Saved|Stored")

	_, shown, _ := strings.Cut(r.call("flow", `{"op":"show","name":"note"}`, ""), "<untrusted>\n")
	shown, _, _ = strings.Cut(shown, "</untrusted>")
	edit := func(old, now, want string) {
		t.Helper()
		arguments, _ := json.Marshal(map[string]string{"op": "edit", "name": "note", "yaml": strings.Replace(shown, old, now, 1)})
		r.call("flow", string(arguments), want)
	}
	edit(shown, "", "error invalid_params|needs yaml")
	edit("name: Keep", "nam: Keep", "error invalid_params|line |did you mean name|nothing was stored")
	edit("timeout_ms: 300", "timeout_ms: soon", "error invalid_params|step 3|nothing was stored")
	edit("steps:\n", "steps:\n  - {kind: flow, flow: note}\n", "error invalid_params|nothing was stored")
	edit("steps:\n", "steps:\n  - {kind: clear}\n", "error not_permitted|group debug")
	r.call("flow", `{"op":"show","name":"note"}`, "text: Saved")

	edit("text: Saved", "text: Stored", "saved note: 4 steps|note.yaml.bak")
	r.serve(`<p>The canvas has moved</p>` + page("Stored"))
	r.call("flow", `{"op":"run","name":"note"}`, "passed")
	r.wantDone("drawn x")
}
