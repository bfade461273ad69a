package browser

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

func (d *driver) faultLines(found *Faults, err error) (lines []string) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
	for _, f := range found.Faults {
		lines = append(lines, fmt.Sprintf("%s %s x%d: %s", f.Rule, f.Element, f.Count, f.Problem))
	}
	return lines
}

// exactly wants one line for each beginning, and no other.
func (d *driver) exactly(lines []string, beginnings ...string) {
	d.Helper()
	if !slices.EqualFunc(lines, beginnings, strings.HasPrefix) {
		d.Errorf("got:\n%s\nwant:\n%s", strings.Join(lines, "\n"), strings.Join(beginnings, "\n"))
	}
}

func (d *driver) styleLines(request StylesRequest) (text string) {
	d.Helper()
	found, err := d.b.Styles(d.Context(), request)
	if err != nil {
		d.Fatalf("%+v: %v", request, err)
	}
	for ; found != nil; found = found.HiddenBy {
		text += fmt.Sprintf("%s hidden=%t\n", found.Element, found.Hidden)
		for _, p := range found.Properties {
			text += fmt.Sprintf("%s=%s %v\n", p.Name, p.Value, p.Rules)
		}
	}
	return strings.ReplaceAll(text, d.URL, "")
}

func TestInspectLooks(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Diagnostics: true})

	t.Run("layout", func(t *testing.T) {
		d.T = t
		d.show(`<style>.box{width:80px;white-space:nowrap}</style><div id=wide style="width:3000px"><p>Inside</p></div><div class=box id=spilt>Words that are too long</div>
			<div class=box id=cut style="overflow:hidden">Words that are too long</div><div id=low style="height:28px;width:80px;overflow:hidden"><p style="margin:0">Words on very many lines of text</p></div>
			<div style="position:relative"><button id=under>Pay</button><i id=badge style="position:absolute;inset:0;background:red"></i></div>
			<div style="overflow:auto"><div style="width:3000px">Scrolls</div></div><div class=box style="overflow:hidden;display:flex"><p style="flex:0 0 80px">One<p>Two</div>
			<nav style="position:fixed;left:100%;width:200px">Drawer</nav><span style="position:absolute;width:1px;height:1px;overflow:hidden">For screen readers</span>
			<h1 style="line-height:1">Tight</h1><label><input type=checkbox> Agree</label><p>Some <a href=#>link</a> here`)
		found, err := d.b.Layout(t.Context(), ListRequest{})
		d.exactly(d.faultLines(found, err), "overflow div#wide x1: is 3000px wide", "overflow div#spilt x1: its text runs", "cut-off div#cut x1: loses", "cut-off div#low p x1: loses", "covered button#under x1: lies under i#badge")
		if found.PageWidth != 3008 {
			t.Errorf("the page is %d wide", found.PageWidth)
		}
		d.show(`<p>Behind</p><button>Too</button><div id=veil style="position:fixed;inset:0"></div>`)
		d.exactly(d.faultLines(d.b.Layout(t.Context(), ListRequest{})), "covered div#veil x1: lies over the whole page")
		d.show(`<body dir=rtl><div id=wide style="width:3000px">Wide</div>`)
		d.exactly(d.faultLines(d.b.Layout(t.Context(), ListRequest{})), "overflow div#wide")
	})

	t.Run("accessibility", func(t *testing.T) {
		d.T = t
		d.put("/inner", `<input id=framed>`)
		d.open(d.put("/faulty", `<!doctype html><meta name=viewport content="user-scalable=no"><h1>Shop</h1><h3 id=deep>Tea</h3><h4 id=blank></h4>
			<input id=bare><input id=hinted placeholder=Email><button class=icon></button><button class=icon></button><img id=photo width=9 height=9><svg id=chart role=img></svg>
			<p id=faint style="color:#999">Faint</p><p id=faded style="opacity:.3">Faded</p><div id=fake style="cursor:pointer">Go</div><a id=early href=# tabindex=3>Early</a>
			<div aria-hidden=true><button id=mute></button></div><div id=outer role=button tabindex=0><a id=inner href=#>In</a></div><label id=lost for=none>Lost</label>
			<iframe id=frame src="OTHER/inner"></iframe><div id=host></div><script>host.attachShadow({mode:'closed'}).innerHTML='<input id=shadowed>'</script>`))
		d.exactly(d.faultLines(d.b.Accessibility(t.Context(), ListRequest{Limit: 50})), "label input#bare", "label input#hinted x1: has a placeholder", "label input#shadowed",
			"name button.icon x2", "name iframe#frame", "alt img#photo", "alt svg#chart", "reference label#lost", "heading h3#deep x1: level 3 follows level 1", "heading h4#blank",
			"contrast p#faint x1: #999999 on #ffffff is 2.84:1", "contrast p#faded", "keyboard div#fake", "tab-order a#early", "hidden-focus button#mute", "nested a#inner",
			"language html", "title html", "zoom html", "label input#framed")
		found, err := d.b.Accessibility(t.Context(), ListRequest{Limit: 2})
		if d.exactly(d.faultLines(found, err), "label input#bare", "name button.icon"); found.Omitted["label"] != 3 {
			t.Errorf("omitted: %v", found.Omitted)
		}
		d.exactly(d.faultLines(d.b.Accessibility(t.Context(), ListRequest{Query: "contrast faded"})), "contrast p#faded")

		d.open(d.put("/sound", `<!doctype html><html lang=en><title>Shop</title><h1 style="color:#888">Large</h1><label>Name <input></label><input aria-label=Age><input hidden>
			<button><img alt=Close></button><img alt=""><button disabled style="color:#ccc">Off</button><svg role=img><title>Chart</title></svg>
			<p style="color:#fff;background:linear-gradient(#000,#111)">On a gradient</p><div style="background:#000"><p style="color:#fff">On black</div>
			<div style="position:relative"><i style="position:absolute;inset:0;background:#000"></i><p style="position:relative;color:#fff">On a sibling</div>`))
		d.exactly(d.faultLines(d.b.Accessibility(t.Context(), ListRequest{})))
	})

	t.Run("styles", func(t *testing.T) {
		d.T = t
		d.mux.HandleFunc("/site.css", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/css")
			io.WriteString(w, "@layer first { #buy { opacity: .5 !important } }\n.buy { opacity: .9 !important; color: red; margin: 1px }\n@media (width > 1px) {\n h1, body .buy { color: var(--ink); color: nonsense; margin-inline-start: 7px } }")
		})
		d.mux.HandleFunc("/buy.css.map", func(w http.ResponseWriter, _ *http.Request) {
			io.WriteString(w, `{"version":3,"sources":["src/buy.scss"],"names":[],"mappings":"AAYA,KACE,SACF"}`)
		})
		d.put("/bold", `<style>b{order:3}</style><b>Framed</b>`)
		d.open(d.put("/styled", `<!doctype html><link rel=stylesheet href=/site.css>
			<style>main { --ink: blue; cursor: help; top: 4px } .shut { display: none } .buy { z-index: 2 !important }</style>
			<style>.buy{right:1px}/*# sourceMappingURL=buy.css.map */</style><main><a id=buy class=buy style="z-index: 5; order: 1">Buy</a><nav class=shut><p><button>Leave</button></nav><button>Leave now</button><p>Twin</p><p>Twin</p></main>
			<iframe src="OTHER/bold"></iframe><script>const s = document.createElement('style'); s.dataset.id = '/src/late.css'; s.textContent = '\n.buy{left:3px}'; document.head.append(s)</script>`))
		d.has(d.styleLines(StylesRequest{Name: "Buy", Query: "color, opacity margin z-index order cursor top left --ink"}), "a#buy hidden=false",
			"color=rgb(0, 0, 255) [{@media (width > 1px) { body .buy } color: var(--ink) /site.css 4 false false}]", "opacity=0.5 [{#buy opacity: .5 !important /site.css 1 ",
			"[{.buy margin: 1px /site.css 2 false false} {@media (width > 1px) { body .buy } margin-inline-start: 7px", "z-index=2 [{.buy z-index: 2 !important /styled 3 ",
			"order=1 [{the style attribute", "cursor=help [{main cursor: help /styled 3 false true}]", "top=auto []", "{.buy left:", "/src/late.css 2", "--ink=blue [{main")
		hidden := d.styleLines(StylesRequest{Name: "Leave"})
		d.has(hidden, "nav.shut button hidden=true", "nav.shut hidden=true\ndisplay=none [{.shut display: none /styled 3")
		d.lacks(hidden, "padding")
		d.has(d.styleLines(StylesRequest{Name: "Buy", Query: "right"}), "right: 1px src/buy.scss 14")
		d.has(d.styleLines(StylesRequest{CSS: ".shut"}), "display=none [{.shut")
		d.has(d.styleLines(StylesRequest{Name: "Framed", Query: "order"}), "order=3 [{b order: 3")
		d.has(d.styleLines(StylesRequest{Name: "Twin", Nth: 2}), "main p hidden=false")
		for request, want := range map[StylesRequest]string{{}: code.InvalidParams, {Name: "Buy", Query: "colour"}: code.InvalidParams, {CSS: "a["}: code.InvalidParams,
			{Name: "Sell"}: code.NotFound, {Name: "Twin"}: code.Ambiguous, {Ref: "e999"}: code.StaleRef} {
			if _, err := d.b.Styles(t.Context(), request); codeOf(err) != want {
				t.Errorf("%+v: %v", request, err)
			}
		}
	})
}

func (d *driver) storedText(request ListRequest) string {
	d.Helper()
	found, err := d.b.StoredData(d.Context(), request)
	if err != nil {
		d.Fatal(err)
	}
	return fmt.Sprint(found.Entries)
}

func TestInspectState(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Diagnostics: true})

	t.Run("storage", func(t *testing.T) {
		d.T = t
		d.mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Set-Cookie", "who=hush1; HttpOnly") })
		d.show(`<script>document.cookie = 'lang=de'; localStorage.theme = 'sepia'; localStorage.authToken = 'hush2'; sessionStorage.user = '{"name":"<Ada>","password":"hush3"}';
			localStorage.bland = 'eyJhbGciOi.eyJhush4.c2ln'; fetch('/login').then(() => indexedDB.open('drafts').onsuccess = () => say('Done'))</script>`)
		d.do(`{'kind':'wait','text':'Done'}`)
		text := d.storedText(ListRequest{})
		d.has(text, "cookie lang de", "cookie who … 5 HttpOnly", "local theme sepia", "local authToken …", `session user {"name":"<Ada>","password":"…"}`, "indexeddb drafts")
		d.lacks(text+d.storedText(ListRequest{Query: "hush"}), "hush")
		d.lacks(d.storedText(ListRequest{Query: "local"}), "cookie")
	})

	value := func(expression string) string {
		found, err := d.b.Value(d.Context(), ValueRequest{Expression: expression})
		if err != nil {
			return err.Error()
		}
		return fmt.Sprintf("%s cut=%t", found.JSON, found.Truncated)
	}
	d.T = t
	d.open(d.put("/state", `<!doctype html><meta http-equiv=Content-Security-Policy content="script-src 'unsafe-inline'"><button id=buy class=big onclick="say('Bought ' + ++state.count)">Buy</button>
		<script>const state = {count: 0, tags: new Set(['a']), byID: new Map([[1, {n: NaN}]]), at: new Date(0), token: 'hush', save() {}}; state.self = state;
		const lazy = {a: 1, get b() { return ++state.count }}, same = async x => x; onunhandledrejection = onerror = () => { state.count++ }</script>`))

	t.Run("values", func(t *testing.T) {
		d.T = t
		for expression, want := range map[string]string{
			"state":       `{"count":0,"tags":["a"],"byID":[[1,{"n":"[NaN]"}]],"at":"[date 1970-01-01T00:00:00.000Z]","token":"…","save":"[function save]","self":"[circular]"} cut=false`,
			"state.none;": `"[undefined]"`, "{a: 1, b: null} // note": `{"a":1,"b":null}`, "document.querySelectorAll('button')": `["[element button#buy.big]"]`,
			"buy.outerHTML": `"<button id=`, "buy.getBoundingClientRect()": `{"x":8,`, "localStorage": `"theme":"sepia"`, "lazy": `"[fields: a, b]" cut=true`,
			"Array(900).fill(0)": `0,"[850 more]"] cut=true`, "'word '.repeat(9000)": `…" cut=true`, "window": "cut=true", "(() => { let n = 1; n++; return n })()": "2 cut",
			"missing.x": "ReferenceError: missing is not defined", "document.getElementById('buy')": "querySelector('#id')", "localStorage.getItem('theme')": "localStorage['key']",
			"(() => { for (;;); })()": "stopped after 2s", "let x = 1; x": "one expression", "1), (2": "one expression", "": "needs a JavaScript expression",
		} {
			d.has(value(expression), want)
		}
	})

	t.Run("a value changes nothing", func(t *testing.T) {
		d.T = t
		for _, expression := range []string{"state.count++", "buy.click()", "fetch('/hit/sent')", "location = '/hit/sent'", "setTimeout(() => state.count++)", "import('/hit/sent')", "(async () => { throw 1 })()"} {
			d.has(value(expression), code.NotPermitted)
		}
		// V8 lets each of these through, and would run the rest later.
		for _, expression := range []string{"(async () => ({then() { state.count++ }}))()", "same({then() { fetch('/hit/sent'); state.count++ }})", "[same({then() { state.count++ }}), buy.click()]",
			"(() => { throw {toString() { throw {get splice() { state.count++ }} }} })()"} {
			value(expression)
			if count := value("state.count"); count != "0 cut=false" {
				t.Fatalf("after %s the count is %s", expression, count)
			}
		}
		d.do(`{'kind':'click','name':'Buy'}`)
		d.shows("Bought 1")
		if d.count("/hit/sent") > 0 {
			t.Error("a request was sent")
		}
	})
}

func TestInspectKeepsAPersonsDataBack(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Diagnostics: true, Storage: &StorageState{}})
	d.show(`<script>localStorage.theme = 'sepia'</script>`)
	d.has(d.storedText(ListRequest{}), "local theme … 5")
	if _, err := d.b.Value(t.Context(), ValueRequest{Expression: "localStorage.theme"}); codeOf(err) != code.NotPermitted {
		t.Errorf("got %v", err)
	}
}
