package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/browser"
	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/heal"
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
func (h *healBench) replay(t *testing.T, html string, look healLook) string {
	t.Helper()
	look.Name = t.Name() + ": " + html
	result, err := h.on(t, html, browser.Step{Kind: "click", Pick: healPicker(t, look), TimeoutMS: 1})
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

func TestAClickIsNotReplayedOnASwitchThatStandsTheOtherWay(t *testing.T) {
	t.Parallel()
	h := newHealBench(t)
	const off, on = `<label><input type=checkbox it>Mute</label>`, `<label><input type=checkbox it checked>Mute</label>`
	must(h.on(t, off, browser.Step{Kind: "click", Name: "Mute"})).in(t)
	mute := heal.Finder{}.Picker(heal.Of(*h.last.Target))
	must(h.on(t, off, browser.Step{Kind: "click", Pick: mute})).in(t)
	_, err := h.on(t, on, browser.Step{Kind: "click", Pick: mute, TimeoutMS: 1})
	wantText(t, fmt.Sprint(err), "would do the opposite")
	must(h.on(t, on, browser.Step{Kind: "check", Pick: mute})).in(t)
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
			if got := h.replay(t, html, healLook{Target: f, Value: "Second post"}); got != want {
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
	if got := h.replay(t, frames[:strings.LastIndex(frames, "<iframe")], healLook{Target: inFrame}); got != "not_found" {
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
