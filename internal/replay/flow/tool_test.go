package flow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools"
	"github.com/leanbrowser/leanbrowser-mcp/internal/tools/reply"
)

// rig is browser_flow, a real Chrome, and a site whose one page the test sets.
type rig struct {
	*testing.T
	server *Server
	env    tools.Env
	table  []tools.Tool
	url    string

	mu    sync.Mutex
	page  string
	asked []string
}

func newRig(t *testing.T, changes ...func(*browser.Options)) *rig {
	t.Parallel()
	r := &rig{T: t, server: &Server{Library: Library{t.TempDir()}}, table: tools.Core()}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if strings.HasPrefix(request.URL.Path, "/did/") {
			r.asked = append(r.asked, request.URL.Path[len("/did/"):])
		}
		w.Header().Set("Cache-Control", "no-store")
		if strings.HasSuffix(request.URL.Path, "/Locked") {
			w.WriteHeader(http.StatusConflict)
		}
		if strings.HasSuffix(request.URL.Path, "/Dropped") {
			panic(http.ErrAbortHandler)
		}
		io.WriteString(w, "<!doctype html><meta charset=utf-8><script>const did = what => fetch('/did/' + what)</script>"+r.page)
	}))
	t.Cleanup(site.Close)
	options := browser.Options{Home: r.server.Library.Home, Allow: []string{site.Listener.Addr().String()}, Describe: true,
		DownloadDir: filepath.Join(r.server.Library.Home, "downloads"), OnSave: r.server.RecordSave,
		OnAttempt: r.server.Record}
	for _, change := range changes {
		change(&options)
	}
	b, err := browser.Launch(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { b.Close() })
	r.url, r.env = site.URL, tools.Env{Browser: b}
	r.table = append(r.table, r.server.Tool())
	return r
}

func (r *rig) serve(page string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.page, r.asked = page, nil
}

func (r *rig) wantDone(want string) {
	r.Helper()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got := strings.Join(r.asked, " "); got != want {
		r.Errorf("the page did %q, want %q", got, want)
	}
}

// call uses a tool, whose reply must hold want, and be an error only if want starts so. URL stands for the site.
func (r *rig) call(name, arguments, want string) string {
	r.Helper()
	tool, _ := tools.Find(r.table, "browser_"+name)
	result, failure := tool.Call(r.Context(), r.env, json.RawMessage(strings.ReplaceAll(arguments, "URL", r.url)))
	text := reply.Text(result, failure)
	for part := range strings.SplitSeq(want, "|") {
		if !strings.Contains(text, part) || (failure != nil) != strings.HasPrefix(want, "error ") {
			r.Fatalf("%s %s: want %q, got:\n%s", name, arguments, want, text)
		}
	}
	return text
}

func (r *rig) write(name, text string) {
	r.Helper()
	dir := r.server.Library.dir()
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, name+suffix), []byte(strings.ReplaceAll(text, "URL", r.url)), 0o600)); err != nil {
		r.Fatal(err)
	}
}

func TestACheckPassesAnHonestReplayAndNoOther(t *testing.T) {
	r := newRig(t)
	page := func(onClick string) string {
		return `<style>.off{display:none}</style><input id=task aria-label=Task><button id=add onclick="` + onClick + `">Add</button><ul id=list></ul><p id=say></p><p id=oops class="error off">Nein</p>`
	}
	const adds = `list.append(Object.assign(document.createElement('li'), {textContent: task.value + ', ' + new Date().toString() + Math.random()}));`
	r.serve(page(adds))
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"type","name":"Task","text":"Mow the lawn"},{"kind":"click","css":"#add","timeout_ms":100}]}`, "")
	r.call("flow", `{"op":"save","name":"add","vars":{"task":"Mow the lawn"}}`, "3 steps")
	const run, failed = `{"op":"run","name":"add","vars":{"task":"Fix error 7"}}`, "error expectation_failed at step 2|"
	for _, c := range []struct{ page, want string }{
		{page(adds), "passed"},
		{page(""), failed + "does not show"},
		{page("say.textContent = 'Hm'"), failed + "does not show"},
		{page(adds + "oops.classList.remove('off')"), failed + `shows an error: "Nein"`},
		{page(adds + "say.textContent = 'Could not save'"), failed + "shows an error"},
		{page("alert('Failed')"), failed + "shows an error"},
		{page("") + "Fix error 7", failed + "no more than it did before"},
		{strings.Replace(page(adds), "id=add", "id=plus", 1), `passed|healed, took button "Add"|now has the healed`},
	} {
		r.serve(c.page)
		r.call("flow", run, c.want)
	}
}

func TestAVarNamesARowOnlyInItsOwnPlace(t *testing.T) {
	r := newRig(t)
	for _, row := range []string{`<tr><td>%s<td>%s<td>`, `<li><span>%s</span> <span>%s</span> `} {
		page := "<table><tr><th>Name<th>Manager<th>"
		if row[1] == 'l' {
			page = "<ul>"
		}
		for _, pair := range [][2]string{{"Ann", ""}, {"Bob", ""}, {"Carol", "Dave"}, {"Eve", "Ann"}} {
			page += fmt.Sprintf(row+`<button onclick="did('%[1]s'); this.remove()">Delete</button>`, pair[0], pair[1])
		}
		r.serve(page)
		r.call("open", `{"url":"URL"}`, "")
		r.call("act", `{"kind":"click","name":"Delete","near":"Bob","timeout_ms":100}`, "")
		r.call("flow", `{"op":"save","name":"remove","vars":{"who":"Bob"}}`, "")
		r.call("flow", `{"op":"run","name":"remove","vars":{"who":"Dave"}}`, "error not_found at step 1")
		r.call("flow", `{"op":"run","name":"remove","vars":{"who":"Ann"}}`, "passed")
		r.wantDone("Bob Ann")
	}
}

func TestAStandingErrorHidesNoOther(t *testing.T) {
	r := newRig(t)
	// Sending the form draws the page anew, with a warning that it always has.
	r.serve(`<p class=error>Update 3 is due</p><form><input name=page aria-label=Page><button>Save</button></form>
		<script>const page = new URLSearchParams(location.search).get('page'); if (page) document.write('<h1>' + page + '</h1>' + (page == 'Spam' ? '<p class=error>Blocked</p>' : ''))</script>`)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"type","name":"Page","text":"Hedges"},{"kind":"click","name":"Save"}]}`, "")
	r.call("flow", `{"op":"save","name":"edit","vars":{"page":"Hedges"}}`, "")
	r.call("flow", `{"op":"show","name":"edit"}`, "despite: [Update is due]")
	r.call("flow", `{"op":"run","name":"edit"}`, "passed|default was used: page")
	r.call("flow", `{"op":"run","name":"edit","vars":{"page":"Spam"}}`, "error expectation_failed at step 2|Blocked")
}

func TestAWriteThatTheSiteRefusesFailsItsStep(t *testing.T) {
	r := newRig(t)
	r.serve(`<input id=who aria-label=Who><button onclick="fetch('/remove/' + who.value, {method: 'POST'}).then(() => said.append('.'))">Remove</button><p id=said></p>`)
	r.call("open", `{"url":"URL"}`, "")
	r.call("batch", `{"steps":[{"kind":"type","name":"Who","text":"Bob"},{"kind":"click","name":"Remove"}]}`, "")
	r.call("flow", `{"op":"save","name":"remove","vars":{"who":"Bob"}}`, "")
	r.call("flow", `{"op":"run","name":"remove","vars":{"who":"Ann"}}`, "passed")
	accepted := r.server.last.wroteRow(nil)
	r.call("flow", `{"op":"run","name":"remove","vars":{"who":"Locked"}}`, "error expectation_failed at step 2|HTTP 409")
	if refused := r.server.last.wroteRow(nil); !accepted || refused {
		t.Errorf("counted as a write: the accepted one %t, the refused one %t", accepted, refused)
	}
	r.call("act", `{"kind":"click","name":"Remove"}`, "http_error: the page's POST to|/remove/Locked|got HTTP 409")
}

func TestARowsButtonFollowsItsVar(t *testing.T) {
	r := newRig(t)
	page := func(names ...string) (rows string) {
		for _, name := range names {
			rows += `<tr><td>` + name + `<td><button id=` + name + ` onclick="did(this.id).then(() => this.closest('tr').remove())">Delete</button>`
		}
		return "<table>" + rows + "</table>"
	}
	r.serve(page("Anna", "Boris", "Chen"))
	r.call("open", `{"url":"URL"}`, "[e2 button Delete]")
	r.call("act", `{"kind":"click","ref":"e2","snapshot_id":"s1","timeout_ms":100}`, "")
	r.call("flow", `{"op":"save","name":"drop","vars":{"who":"Boris"}}`, "")
	r.serve(page("Chen", "Boris", "Anna"))
	r.call("flow", `{"op":"run","name":"drop","vars":{"who":"Anna"}}`, "passed")
	r.wantDone("Anna")
	r.serve(page("Boris"))
	r.call("flow", `{"op":"run","name":"drop","vars":{"who":"Anna"}}`, "error not_found")
	r.wantDone("")
}

func TestARunThatOutlastsItsCallRepeatsNoStep(t *testing.T) {
	r := newRig(t)
	r.serve(`<button onclick="did(location.pathname.slice(1)).then(() => this.after('+'))">Go</button>`)
	r.call("open", `{"url":"URL/a"}`, "")
	r.call("batch", `{"steps":[{"kind":"new_tab","url":"URL/b"},{"kind":"click","name":"Go"}]}`, "")
	r.call("act", `{"kind":"click","name":"Go","tab_id":"t1"}`, "")
	r.call("flow", `{"op":"save","name":"tabs"}`, "4 steps")
	r.wantDone("b a")

	// With less than an action's room, each call does just one.
	r.server.limit = actionRoom - time.Millisecond
	const resume = `{"op":"resume","name":"tabs"}`
	r.call("flow", `{"op":"run","name":"tabs"}`, "error timeout at step 1|op resume")
	r.call("flow", resume, "error timeout at step 2")
	r.call("flow", `{"op":"run","name":"tabs"}`, "error repeated_action")
	r.call("observe", `{"tab_id":"t1"}`, "")
	r.call("flow", resume, "error timeout at step 3")
	r.call("flow", resume, "passed: 4 of 4")
	r.call("flow", resume, "error not_found")
	r.wantDone("b a b a")
}

func TestARunKeepsNoSecretValue(t *testing.T) {
	r := newRig(t)
	r.serve(`<input aria-label=Name><input aria-label=Word type=password><input aria-label=Note>`)
	r.write("in", `
vars: {note: {concealed: true}}
steps:
- {kind: navigate, url: "URL/${note}"}
- {kind: type, name: Name, text: "${name}"}
- {kind: type, name: Word, text: "${word}"}
- {kind: type, name: Note, text: "${note}"}
- {kind: type, name: Absent, text: "${later}", timeout_ms: 1}
`)
	r.call("flow", `{"op":"run","name":"in","vars":{"name":"Anna","word":"zq1","note":"zq two words","later":"zq3"}}`, "error not_found at step 4")
	source, _ := r.server.Library.Load("in")
	run, err := source.History.Run(Last)
	if kept, _ := json.Marshal(run); err != nil || run.Vars["name"] != "Anna" || strings.Contains(strings.ReplaceAll(string(kept), run.ID, ""), "zq") {
		t.Errorf("%v: %s", err, kept)
	}
}
