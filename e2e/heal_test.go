package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/heal"
)

func TestHealingUnderMutations(t *testing.T) {
	long(t)
	t.Parallel()
	tally := healTally{}
	cases := [][]string{{"reordered", "wrapped", "renamed"}, {"removed"}}
	newHealRig(t, http.FileServer(http.Dir("../testdata/sites")), tally).measure("/controls.html", 1, 8, cases)
	for key, count := range tally {
		if key[0] != "removed" && count.found+count.twin < count.tried {
			t.Errorf("%v: %+v", key, count)
		}
	}
	if len(tally) < 4 {
		t.Errorf("too little was tried: %v", tally)
	}
}

// healPages serves one page, at any path, that a test can replace.
type healPages struct {
	url, host string
	mu        sync.Mutex
	html      string
}

// healPrelude makes a page say which element was pressed: the one that is wanted has the attribute "it".
const healPrelude = `<!doctype html><meta charset=utf-8><body><script>
addEventListener('click', e => { if (!e.target.matches('input')) e.preventDefault(); document.body.append(e.composedPath().some(el => el.hasAttribute?.('it')) ? 'RIGHT' : 'WRONG') })</script>`

func newHealPages(t *testing.T) *healPages {
	p := &healPages{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		io.WriteString(w, healPrelude+p.html)
	}))
	t.Cleanup(server.Close)
	p.url, p.host = server.URL, strings.TrimPrefix(server.URL, "http://")
	return p
}

func (p *healPages) set(html string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.html = html
}

// healRows repeats a pattern for each name. The one that starts with * gets the attribute "it" in place of IT.
func healRows(pattern string, names ...string) (html string) {
	for i, name := range names {
		name, wanted := strings.CutPrefix(name, "*")
		html += strings.NewReplacer("NAME", name, "NTH", fmt.Sprint(i), " IT", map[bool]string{true: " it"}[wanted]).Replace(pattern)
	}
	return html
}

// healBench records targets and replays them through the Go API.
type healBench struct {
	*healPages
	b    *browser.Browser
	last browser.Attempt
}

func newHealBench(t *testing.T) *healBench {
	h := &healBench{healPages: newHealPages(t)}
	h.b = must(browser.Launch(t.Context(), browser.Options{
		Allow: []string{h.host}, Only: []string{h.host}, Home: t.TempDir(), Executable: os.Getenv("LEANBROWSER_EXECUTABLE"), Describe: true,
		OnAttempt: func(_ context.Context, attempt browser.Attempt) { h.last = attempt },
	})).in(t)
	t.Cleanup(func() { h.b.Close() })
	return h
}

func (h *healBench) on(t *testing.T, html string, step browser.Step) (*browser.BatchResult, error) {
	h.set(html)
	return h.b.Batch(t.Context(), browser.BatchRequest{Steps: []browser.Step{{Kind: "navigate", URL: h.url}, step}})
}

func (h *healBench) record(t *testing.T, html string) heal.Fingerprint {
	must(h.on(t, html, browser.Step{Kind: "wait", CSS: "[it]"})).in(t)
	return heal.Of(*h.last.Target)
}

// replay clicks a fingerprint's element, and returns "exact", "healed" or the error's code.
func (h *healBench) replay(t *testing.T, html string, f heal.Fingerprint) string {
	t.Helper()
	result, err := h.on(t, html, browser.Step{Kind: "click", Pick: heal.Finder{}.Picker(f), TimeoutMS: 1})
	if failure, ok := errors.AsType[*browser.Error](err); ok {
		t.Log(failure.Message)
		return failure.Code
	}
	if !strings.Contains(result.Observation.Text, "RIGHT") {
		return fmt.Sprintf("the wrong element, %+v", h.last.Target)
	}
	if h.last.Healed {
		wantText(t, fmt.Sprint(result.Observation.Notices), "healed wanted ", "; took ")
		return "healed"
	}
	return "exact"
}

const (
	healRow   = `<tr><td>NAME<td>Open<td><button id=del-NTH data-testid=delete IT>Delete</button>`
	healCard  = `<div class=card><h3>NAME</h3><div>In stock <button IT>Buy</button></div></div>`
	healFlat  = `<span>NAME</span> <button IT>Edit</button><br>`
	healPlain = `<div><span>NAME</span> <a href="/rows/NTH/edit" IT>Edit</a></div>`
	healDummy = `<li>NAME <a href="#poista" IT>Poista</a>`
	healForm  = `<form><h2>NAME address</h2><label>Street <input name=street IT></label></form>`
)

func healIcon(class, shape, it string) string {
	return fmt.Sprintf(`<button%s><svg class=%q width=9 height=9><path d=%q /></svg></button>`, it, class, shape)
}

func TestHealingTakesTheTargetOrNothing(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	table := func(names ...string) string { return "<table>" + healRows(healRow, names...) + "</table>" }
	bar := func(button string) string {
		return `<h1>Profile</h1><form><label>Town <input name=town></label>` + button + `<button>Cancel</button><button>Store</button></form>`
	}
	staff := func(cells ...string) string {
		html := `<table><tr><th>Name<th>Manager<th>`
		for pair := range slices.Chunk(cells, 2) {
			html += healRows(`<tr><td>NAME<td>`+pair[1]+`<td><button IT>Delete</button>`, pair[0])
		}
		return html + `</table>`
	}
	editor := func(tool, submit string) string {
		return `<h1>New issue</h1><form><p>Text <button type=button>` + tool + `</button></p><textarea></textarea><br>` + submit + `</form>`
	}
	options := func(value, label string) string {
		return `<form><label><input type=radio name=theme value=light>Light</label><label><input type=radio name=theme value=` + value + `>` + label + `</label></form>`
	}
	twins := func(first, second string) string {
		return `<form><input name=q aria-label=` + first + `></form><form style="margin-top:900px"><input name=q ` + second + `></form>`
	}
	shadow := func(inner string) string {
		return `<div><template shadowrootmode=open>` + inner + `</template></div>`
	}
	for _, c := range []struct {
		name, was string
		now       map[string]string
	}{
		{"a button", bar(`<button id=save class=main it>Save</button>`), map[string]string{
			bar(`<span><button id=x class=y it>Save</button></span>`):            "exact",
			bar(`<button id=x class=y it>Save changes</button>`):                 "healed",
			bar(`<button it>Save profile</button>`):                              "healed",
			bar(`<a href=# it>Save</a>`):                                         "healed",
			`<h1>About you</h1><button it>Save</button><button>Cancel</button>`:  "healed",
			bar(`<button id=save class=main>Don't save</button>`):                "not_found",
			bar(`<button id=save class=main>Purge</button>`):                     "not_found",
			bar(`<button id=save hidden>Save</button><button>Save now</button>`): "not_actionable",
			bar(``): "not_found",
		}},
		{"a row", table("Ant hill", "*Bee hive", "Cow shed"), map[string]string{
			table("Cow shed", "Ant hill", "*Bee hive"):                               "exact",
			strings.ReplaceAll(table("*Bee hive", "Ant hill"), "Open", "Old"):        "exact",
			strings.ReplaceAll(table("Ant hill", "*Bee hive"), ">Delete", ">Remove"): "healed",
			table("Ant hill", "Bee hive 2", "Cow shed"):                              "not_found",
			table("Ant hill"):             "not_found",
			table("Bee hive", "Bee hive"): "ambiguous",
		}},
		{"a row that another mentions", staff("Ann", "", "*Bob", "", "Cy", ""), map[string]string{
			staff("Cy", "Bob", "*Bob", "Ann"): "exact", staff("Ann", "", "Cy", "Bob"): "not_found",
		}},
		{"a button of one section", `<section><h2>Profile</h2><button class=b it>Save</button></section><section><h2>Billing</h2></section>`, map[string]string{
			`<section><h2>Profile</h2></section><section><h2>Billing</h2><button class=b>Save</button></section>`: "not_found",
		}},
		{"the only row", table("*Ant hill"), map[string]string{table("Bee hive", "*Ant hill"): "exact", table("Bee hive"): "not_found"}},
		{"a card", healRows(healCard, "Mug", "*Jug"), map[string]string{
			healRows(healCard, "*Jug", "Pot", "Mug"):                         "exact",
			healRows(healCard, "Mug") + `<div class=card><h3>Jug</h3></div>`: "not_found",
		}},
		{"the only card", healRows(healCard, "*Jug"), map[string]string{healRows(healCard, "Mug"): "not_found", healRows(healCard, "Mug", "*Jug"): "exact"}},
		{"the only line", `<div>Ann <button class=b data-testid=edit it>Edit</button></div>`, map[string]string{`<div>Bob <button class=b data-testid=edit>Edit</button></div>`: "not_found"}},
		{"a flat list", healRows(healFlat, "*Ann", "Bob"), map[string]string{
			healRows(healFlat, "Bob", "*Ann"):                  "exact",
			"<span>Ann</span><br>" + healRows(healFlat, "Bob"): "not_found",
		}},
		{"links that count rows", healRows(healPlain, "*Ann", "Bob"), map[string]string{
			healRows(healPlain, "Bob", "*Ann"): "exact", healRows(healPlain, "Bob"): "not_found",
		}},
		{"links that all go nowhere", healRows(healDummy, "*Ann", "Bob"), map[string]string{
			healRows(healDummy, "Bob", "*Ann"): "exact", healRows(healDummy, "Bob"): "not_found",
		}},
		{"an icon", healIcon("icon-pin", "M0 0h9v9z", " it") + healIcon("icon-cut", "M0 9h9V0z", ""), map[string]string{
			healIcon("a", "M0 9h9V0z", "") + healIcon("b", "M0 0h9v9z", " it"): "healed", healIcon("a", "M0 9h9V0z", ""): "not_found",
		}},
		{"one of two forms", healRows(healForm, "Home", "*Work"), map[string]string{healRows(healForm, "*Work", "Home"): "exact", healRows(healForm, "Home"): "not_found"}},
		{"the only form", healRows(healForm, "*Work"), map[string]string{healRows(healForm, "Home"): "not_found"}},
		{"a question", `<dialog open><p>Save the draft?</p><button id=ok it>OK</button></dialog>`, map[string]string{
			`<dialog open><p>Delete the draft?</p><button id=ok>OK</button></dialog>`: "not_found",
		}},
		{"a field", `<label>Nickname <input name=nickname it></label>`, map[string]string{
			`<label>Handle <input name=nickname it></label>`: "healed", `<label>Pet <input name=pet></label>`: "not_found",
			`<label>Pet <input name=pet placeholder=Nickname></label>`: "not_found",
		}},
		{"a field that its form still sends", `<form action=/a><label>Notes <input name=content it></label></form>`, map[string]string{
			`<form action=/a><label>Remarks <input name=content it></label></form>`: "healed", `<form action=/b><label>Remarks <input name=content></label></form>`: "not_found",
		}},
		{"a form with two ways to add", `<h1>Issue</h1><form action=/new><p>Tools <button it>Add</button><button>Bold</button><button>Link</button><button>Code</button></p><p style="margin-top:400px">All done? <button>Create</button></form>`, map[string]string{
			`<h1>Issue</h1><form action=/new><p>Tools <button>Bold</button><button>Link</button><button>Code</button></p><p style="margin-top:400px">All done? <button>Create</button></form>`: "not_found",
		}},
		{"a name that gains words", `<title>Your profile</title><form><button it>Update address</button></form>`, map[string]string{
			`<title>Your profile</title><form><button it>Update address profile</button></form>`: "healed", `<title>Your profile</title><form><button it>Change address</button></form>`: "healed",
			`<title>Your profile</title><form><button>Edit address</button></form>`:        "not_found",
			`<title>Your profile</title><form><button>Update address book</button></form>`: "not_found", `<title>Your profile</title><form><button>Submit address</button></form>`: "not_found",
		}},
		{"a key inside a word of the name", `<ul><li>u <a href=/a it>Open unit</a></ul>`, map[string]string{`<ul><li>v <a href=/b>Open unit</a></ul>`: "not_found"}},
		{"a key with other ornaments", healRows(healPlain, "Ann", "*Bob"), map[string]string{
			healRows(healPlain, "Ann", "*[Bob]"): "exact", healRows(healPlain, "[Bob]", "Ann"): "not_found",
		}},
		{"a way out", `<h1>Order</h1><form><button id=b it>Cancel</button></form>`, map[string]string{`<h1>Order</h1><form><button id=b>Cancel order</button></form>`: "not_found"}},
		{"a name that loses words", editor(`Add a table`, `<button it>Create issue</button>`), map[string]string{
			editor(`Add a table`, `<button it>Create</button>`): "healed", editor(`Add a table`, `<br><br><br><button it>Create</button>`): "healed",
			editor(`Add`, ``): "not_found", editor(`Add a link`, ``): "not_found",
		}},
		{"a slight word that is the object", `<button it>Add link</button>`, map[string]string{`<button>Add page</button>`: "not_found", `<button it>Insert a link</button>`: "healed"}},
		{"a button that another form has", `<p>Cookies</p><button it>×</button>`, map[string]string{`<p>Cookies</p><form action=/b><h2>Offers</h2><button>×</button></form>`: "not_found"}},
		{"a link with a query", `<a href="/?do=recent" it>Recent changes</a>`, map[string]string{
			`<a href="/?do=recent" it>Journal</a>`: "healed", `<a href="/?do=index">Journal</a>`: "not_found", `<a href="/?do=index">Latest changes</a>`: "not_found",
		}},
		{"a link whose query has a secret", `<a href="/?token=abc" it>Recent changes</a>`, map[string]string{`<a href="/?token=xyz">Journal</a>`: "not_found"}},
		{"one of a group", options(`dark it`, `Dark`), map[string]string{options(`dark it`, `Night`): "healed", options(`sepia`, `Night`): "not_found"}},
		{"a box that is sent by number", `<form><label><input type=checkbox name=tags value=7 it>Red</label></form>`, map[string]string{
			`<form><label><input type=checkbox name=tags value=8>Blue</label></form>`: "not_found",
		}},
		{"twin fields", twins(`Filter`, `it aria-label=Filter`), map[string]string{twins(`Sift`, `it aria-label=Narrow`): "healed"}},
		{"a count", `<button it>Inbox (3)</button>`, map[string]string{`<button it>Inbox (12)</button>`: "exact"}},
		{"a number", `<button title=Search it>Search</button>`, map[string]string{
			`<button title=Search>Search 2</button>`: "not_found", `<button title=Search>Hand over</button>`: "not_found", `<button title=Search it>[Search]</button>`: "healed",
			`<button title=Search>Nemoj Search</button>`: "not_found",
		}},
		{"plain text", `<ul><li>Apples<li it>Pears</ul>`, map[string]string{`<ul><li><b it>Pears</b><li>Apples</ul>`: "exact", `<ul><li>Apples<li>Plums</ul>`: "not_found"}},
		{"a shadow root", shadow(`<button it>Sign in</button>`), map[string]string{shadow(`<p><button it>Log in</button>`): "healed", shadow(`<button>Sign up</button>`): "not_found"}},
		{"twins", `<button>Go</button><button it>Go</button>`, map[string]string{
			`<button>Go</button><button it>Go</button>`: "exact", `<button>Go</button><button>Go</button><button>Go</button>`: "not_found",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := h.record(t, c.was)
			for html, want := range c.now {
				if got := h.replay(t, html, f); got != want {
					t.Errorf("%s\ngot %s, want %s, for %#v", html, got, want, f)
				}
			}
		})
	}
}

func TestAVarDecidesTheRow(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	for _, pattern := range []string{
		`<li>#NTH <a href="/posts/NTH" id=post-NTH IT>NAME</a>`, `<li>#NTH <span>NAME</span> <button id=del-NTH IT>Delete</button>`, healCard, healFlat,
		`<h2>NAME #NTH</h2><p>Some words</p><button IT>Close</button>`,
	} {
		f := h.record(t, healRows(pattern, "*First post", "Other")).Fill(func(text string) (string, []string) {
			if !strings.Contains(text, "First post") {
				return text, nil
			}
			return strings.ReplaceAll(text, "First post", "Second post"), []string{"Second post"}
		})
		for html, want := range map[string]string{
			healRows(pattern, "First post", "Second post again", "*Second post"): "exact", healRows(pattern, "First post", "Second post again"): "not_found",
		} {
			if got := h.replay(t, html, f); got != want {
				t.Errorf("%s\ngot %s, want %s, for %#v", html, got, want, f)
			}
		}
	}
}

func TestPickersServeEveryKindOfTarget(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	pick := heal.Finder{}.Picker
	const frames = `<iframe title=Left srcdoc="<label>Note <input></label>"></iframe><iframe title=Right srcdoc="<label>Note <input it></label>"></iframe>`
	inFrame := h.record(t, frames)
	must(h.on(t, frames, browser.Step{Kind: "type", Pick: pick(inFrame), Text: "hello"})).in(t)
	if h.last.Target.Frame != "Right" {
		t.Errorf("typed into %+v", h.last.Target)
	}
	if got := h.replay(t, frames[:strings.LastIndex(frames, "<iframe")], inFrame); got != "not_found" {
		t.Errorf("with its frame gone: %s", got)
	}

	const board = `<p draggable=true>Card</p><div id=bin ondragover="event.preventDefault()" ondrop="this.append(' got it')">Bin</div>`
	must(h.on(t, board, browser.Step{Kind: "drag", Name: "Card", To: "Bin"})).in(t)
	must(h.on(t, "<h1>New</h1>"+board, browser.Step{Kind: "drag", Pick: pick(heal.Of(*h.last.Target)), PickTo: pick(heal.Of(*h.last.To)), Expect: "got it", TimeoutMS: 1000})).in(t)

	// A near match must not be taken while the target may yet come.
	save := pick(h.record(t, `<button it>Save</button>`))
	const late = `<button>Save changes</button><script>addEventListener('later', () => document.body.innerHTML += '<button it>Save</button>')</script><iframe hidden></iframe>`
	looks := 0
	result := must(h.on(t, late+`<script>(async () => { while (!(await (await fetch('/')).text()).includes('N' + 'OW')); dispatchEvent(new Event('later')) })()</script>`,
		browser.Step{Kind: "click", TimeoutMS: 40_000, Pick: func(ctx context.Context, look browser.Look) (browser.Choice, error) {
			if looks++; looks == 3 {
				h.set("NOW")
			}
			return save(ctx, look)
		}})).in(t)
	wantText(t, result.Observation.Text, "RIGHT")

	must(h.on(t, `<p>Nothing</p>`, browser.Step{Kind: "wait", Pick: save, Gone: true})).in(t)
	if _, err := h.on(t, `<p>Nothing</p>`, browser.Step{Kind: "wait", Pick: save, TimeoutMS: 1}); err == nil {
		t.Error("a wait found what is not there")
	}
	_, err := h.on(t, ``, browser.Step{Kind: "click", Intent: "save"})
	wantText(t, fmt.Sprint(err), "not_found", `no target is remembered for the intent "save"`)
	must(h.b.Plan([]browser.Step{{Kind: "click", Intent: "save"}})).in(t)
}

func TestADescriptionHoldsNoValues(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	const fields = `<input value=hush><textarea>hush</textarea><select><option>hush</select><div contenteditable>hush</div>`
	for _, target := range []string{
		`<a href="/x?key=hush#token=hush" it>Go to https://a.test/?q=hush</a>`, `<form action="/x;jsessionid=hush?a=hush"><input aria-label=Code value=hush it></form>`,
		`<div contenteditable aria-label=Body it>hush</div>`, `<div role=combobox aria-label=Pick it>hush</div>`, `<div it>Box <div contenteditable>hush</div></div>`,
	} {
		wantNoText(t, fmt.Sprintf("%#v", h.record(t, "<ul><li>Row "+fields+target+"</ul>")), "hush")
	}
}

func TestIntents(t *testing.T) {
	t.Parallel()
	web, box := newHealPages(t), newSandbox(t)
	page := func(button string) string {
		return `<h1 id=h></h1><script>h.append('Issue at ' + location.pathname)</script><button>Comment</button>` + button
	}
	client := box.mcp(olderRevision, "--allow", web.host, "--tools", "flows")
	on := func(path, html string, step object) object {
		web.set(html)
		step["kind"], step["timeout_ms"] = "click", 1
		return steps(object{"kind": "navigate", "url": web.url + path}, step)
	}
	alone := func(path, button string) object { return on(path, page(button), object{"intent": "Close  the issue"}) }
	teach := func(button, name string) object {
		return on("/issues/1?token=hush", page(button), object{"intent": "close the issue", "name": name})
	}
	const closing = `<button it>Close issue</button>`

	client.fails("not_found", "browser_batch", teach(``, "Close issue"))
	wantText(t, client.fails("not_found", "browser_batch", alone("/issues/1", closing)), "no target is remembered", "/issues/:id", "a ref or a name")
	client.ok("browser_batch", teach(closing, "Close issue"))
	wantText(t, client.fails("not_found", "browser_batch", alone("/pulls/1", closing)), "no target is remembered")

	// It outlasts the process. A heal is reported once, and then it is what is known.
	client = box.mcp(olderRevision, "--allow", web.host, "--tools", "flows")
	wantText(t, client.ok("browser_batch", alone("/issues/22", closing)), "RIGHT")
	wantText(t, client.ok("browser_batch", alone("/issues/3", `<button it>Close this issue</button>`)), "RIGHT", `wanted button "Close issue"; took button "Close this issue"`)
	wantNoText(t, client.ok("browser_batch", alone("/issues/3", `<button it>Close this issue</button>`)), "took")

	for range 3 {
		wantText(t, client.fails("not_found", "browser_batch", alone("/issues/3", `<button>Reopen issue</button>`)), "Reopen issue", "means something else")
	}
	wantText(t, client.fails("not_found", "browser_batch", alone("/issues/3", closing)), "turned off", "teach it anew")
	client.ok("browser_batch", teach(closing, "Close issue"))
	wantText(t, client.ok("browser_batch", alone("/issues/4", closing)), "RIGHT")

	files := must(filepath.Glob(filepath.Join(box.state, "intents", "*.json"))).in(t)
	wantNoText(t, string(must(os.ReadFile(files[0])).in(t)), "hush")

	// Only the rescue command can know that this is the button, and its choice is really clicked and checked.
	asked := filepath.Join(t.TempDir(), "the question")
	client = box.mcp(olderRevision, "--allow", web.host, "--tools", "flows", "--rescue-cmd", `sh -c 'cat > "$0"; echo "{\"choice\":0}"' '`+asked+`'`)
	const odd = `<button it>Wrap up issue</button><button>Reopen issue</button>`
	wantText(t, client.fails("expectation_failed", "browser_batch", on("/issues/5", page(odd), object{"intent": "close the issue", "expect": "Closed"})), "RIGHT", "--rescue-cmd chose it")
	wantNoText(t, string(must(os.ReadFile(files[0])).in(t)), "Wrap up")
	wantText(t, client.ok("browser_batch", alone("/issues/5", odd)), "RIGHT")
	wantText(t, string(must(os.ReadFile(files[0])).in(t)), "Wrap up")
	question := string(must(os.ReadFile(asked)).in(t))
	wantText(t, question, `"schema":"leanbrowser-rescue/1"`, `"index":0,"role":"button","name":"Wrap up issue"`)
	wantNoText(t, question, `"name":"Reopen issue"`)
}

func TestABadRescueCommandIsAUsageError(t *testing.T) {
	t.Parallel()
	for command, want := range map[string]string{`ask "me`: "not closed", `ask | tee log`: "no shell"} {
		if end := newSandbox(t).run("", "jsonl", "--rescue-cmd", command); end.code != 2 || !strings.Contains(end.stderr, want) {
			t.Error(end)
		}
	}
}
