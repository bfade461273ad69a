package browser

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
)

// driveDebug starts a browser that has the group debug.
func driveDebug(t *testing.T, options Options) *driver {
	t.Parallel()
	options.Diagnostics = true
	return driveOwn(t, options)
}

// serve answers a path with a status, a body, and headers as names and values.
func (s *site) serve(path string, status int, body string, headers ...string) {
	s.mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	})
}

// toLine14 is a map that puts all of a script's first line at line 14 of a source.
func toLine14(source string) string {
	return `{"version":3,"sources":["` + source + `"],"names":[],"mappings":"AAaA"}`
}

func inlineMap(source string) string {
	return "//# sourceMappingURL=data:application/json;base64," + base64.StdEncoding.EncodeToString([]byte(toLine14(source)))
}

func TestErrorsAreToldAtTheirSource(t *testing.T) {
	d := driveDebug(t, Options{Deny: []string{"denied.localhost"}})
	script := func(path, text string, headers ...string) {
		d.serve(path, 200, text, append(headers, "Content-Type", "text/javascript")...)
	}
	// In the one line, columns from 0 are line 14 of a library, and from 25 line 3 of the application.
	script("/assets/min.js", "function lib(){null.a};  function built(){lib()}\n//# sourceMappingURL=min.js.map")
	d.serve("/assets/min.js.map", 200, `{"version":3,"sources":["../../node_modules/lib/index.js","../../src/pay.ts"],"names":[],"mappings":"AAaA,yBCXA"}`)
	script("/src/Cart.jsx", "async function rejected(){null.b} function logged(){console.error('Odd total')}\n"+inlineMap("Cart.jsx"))
	script("/header.js", "function headed(){null.c}", "SourceMap", "/header.map")
	d.serve("/header.map", 200, toLine14("src/header.ts"))
	script("/bundle.js", fmt.Sprintf("window.eval(%q)", "function evaluated(){null.d}\n"+inlineMap("webpack://shop/./src/page.tsx")+"\n//# sourceURL=webpack-internal:///(app)/./src/page.tsx"))
	script("/damaged.js", "function damaged(){null.e}\n//# sourceMappingURL=damaged.map")
	d.serve("/damaged.map", 200, `{"version":3,"sources":[],"mappings":"AAaA"}`)
	script("/denied.js", "function denied(){null.f}\n//# sourceMappingURL=/moved.map")
	d.mux.Handle("/moved.map", http.RedirectHandler(strings.Replace(d.URL, "127.0.0.1", "denied.localhost", 1)+"/denied.map", http.StatusFound))
	d.serve("/denied.map", 200, toLine14("src/denied.ts"))
	places := map[string]string{"built": "src/pay.ts:3", "rejected": "src/Cart.jsx:14", "headed": "src/header.ts:14", "evaluated": "src/page.tsx:14",
		"inPage": "page.ts:14", "damaged": "damaged.js:1", "denied": "denied.js:1"}
	page := `<script src=/assets/min.js></script><script src="/src/Cart.jsx?t=1700000000"></script><script src=/header.js></script><script src=/bundle.js></script>
		<script src=/damaged.js></script><script src=/denied.js></script><script>function inPage(){null.g}` + "\n" + inlineMap("page.ts") + `</script><button onclick="logged()">Log</button>`
	for name := range places {
		page += fmt.Sprintf(`<button onclick="%s(); say('')">%[1]s</button>`, name)
	}
	d.show(page)
	for name, place := range places {
		d.do(`{'kind':'click','name':'` + name + `'}`)
		d.has(d.notices("page_error"), "TypeError", `at "`+place+`"`)
	}
	if d.count("/denied.map") > 0 {
		t.Error("a map was fetched past the policy")
	}
	d.do(`{'kind':'click','name':'Log'}`)
	found, text := d.inspect(InspectRequest{Kind: "errors"})
	d.has(text, "at lib (node_modules/lib/index.js:14:1)", "at built (src/pay.ts:3:1)", "/damaged.js:1:")
	if last := found.Messages[len(found.Messages)-1]; last.Original != "src/Cart.jsx:14:1" || last.Line != 1 {
		t.Errorf("the logged error is %+v", last)
	}
	if n := d.count("/assets/min.js.map"); n != 1 {
		t.Errorf("the map was fetched %d times", n)
	}
}

func TestARefusedWriteIsToldWithItsReason(t *testing.T) {
	d := drive(t)
	d.serve("/json", 422, `{"code":"TOO_FEW","message":"quantity must be > 0","token":"hush1"}`, "Cache-Control", "no-store")
	d.serve("/html", 500, `<!doctype html><title>Oops</title><style>p{}</style><input type=hidden value=hush2><p>No such column`+strings.Repeat(" and more", 500))
	// The page reads neither reply.
	d.show(`<button onclick="fetch('/json', {method: 'POST'}).then(r => say('Got ' + r.status))">Order</button><button onclick="fetch('/html', {method: 'PUT'})">Save</button>`)
	d.do(`{'kind':'click','name':'Order','expect':'Got 422'},{'kind':'click','name':'Save'}`)
	told := d.notices("http_error")
	d.has(told, "TOO_FEW", "quantity must be > 0", `500: "Oops No such column`)
	if d.lacks(told, "hush"); len(told) > 600 {
		t.Errorf("%d bytes were told", len(told))
	}
}

func TestBodiesAreRedactedAndCut(t *testing.T) {
	d := driveDebug(t, Options{})
	d.serve("/login", 200, `{"user":"ada","session":{"id":"hush1"}}`, "Set-Cookie", "sid=hush2-of-the-cookie")
	d.serve("/long", 200, `{"credentials":{"a":"hush3"},"rows":[`+strings.Repeat(`{"name":"tea"},`, 5000)+`1]}`)
	d.serve("/picture", 200, "\xff\xd8\x00")
	d.serve("/refused", 403, "hush2-of-the-cookie has run out", "Cache-Control", "no-store")
	d.show(`<button onclick="send()">Send</button><script>async function send() {
		const post = (path, body) => fetch(path, {method: 'POST', body}).then(r => r.ok && r.text()), form = new FormData();
		form.set('title', 'Tea'); form.set('password', 'hush4');
		await post('/login', JSON.stringify({name: 'ada', password: 'hush5'}));
		await post('/hit/plain', new URLSearchParams({qty: 0, api_key: 'hush6'}));
		await post('/hit/parts', form); await post('/long'); await post('/picture'); await post('/refused');
		say('Done') }</script>`)
	d.do(`{'kind':'click','name':'Send','expect':'Done'}`)
	if plain, _ := d.inspect(InspectRequest{}); strings.Contains(fmt.Sprint(plain), "ada") {
		t.Errorf("bodies came unasked: %v", plain)
	}
	found, _ := d.inspect(InspectRequest{Body: true})
	var text string
	for _, r := range found.Requests {
		text += r.Payload + " -> " + r.Reply + "\n"
	}
	d.has(text, `{"name":"ada","password":"…"} -> {"user":"ada"`, "qty=0&api_key=… -> ok", "title=Tea&password=…", `"rows":[{"name":"tea"}`, bodyNotText, "has run out")
	if d.lacks(text, "hush", "<button"); len(text) > 2*bodyChars {
		t.Errorf("%d bytes were shown", len(text))
	}
	for query, want := range map[string]int{"qty=0": 1, "hush5": 0} {
		if found, _ := d.inspect(InspectRequest{Body: true, Query: query}); len(found.Requests) != want {
			t.Errorf("%s matches %v", query, found.Requests)
		}
	}
}

func TestEmulate(t *testing.T) {
	d := driveDebug(t, Options{})
	d.mux.HandleFunc("/language", func(w http.ResponseWriter, r *http.Request) { io.WriteString(w, r.Header.Get("Accept-Language")) })
	const report = `<p id=out></p><button onclick="tell()">Tell</button><script>async function tell() {
		const media = ['(prefers-color-scheme: dark)', 'print', '(prefers-reduced-motion: reduce)', '(pointer: coarse)'].filter(m => matchMedia(m).matches);
		const place = await new Promise(done => navigator.geolocation.getCurrentPosition(p => done('at ' + p.coords.latitude), e => done('nowhere ' + e.code)));
		const asked = await fetch('/language').then(r => r.text(), () => 'unreachable');
		out.textContent = [innerWidth + 'x' + innerHeight, media, (1.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, place, asked, 'online ' + navigator.onLine, 'Told ' + ++told].join(' ') }
		told = 0</script>`
	told := 0
	tell := func() string {
		told++
		d.do(fmt.Sprintf(`{'kind':'click','name':'Tell','expect':'Told %d'}`, told))
		return d.page()
	}
	// With no page open it prepares an empty tab.
	d.do(`{'kind':'emulate','values':['phone','dark','locale:de-DE','tz:Asia/Tokyo','geo:51.5,0']}`)
	d.show(report + `<iframe src=OTHER/frame></iframe>`)
	d.has(tell(), "390x844", "dark", "coarse", "1,5", "Asia/Tokyo", "at 51.5", "de-DE")
	d.fails(`{'kind':'emulate','values':['light','tz:Mars/Olympus']}`, code.InvalidParams, "", "nothing was changed")
	d.do(`{'kind':'emulate','values':['500x400','print','reduced-motion','offline']}`)
	d.has(tell(), "500x400", "dark", "print", "reduce", "Asia/Tokyo", "unreachable", "online false")
	d.has(d.notices("mock"), "offline")
	d.do(`{'kind':'emulate','values':['slow']}`)
	d.has(tell(), "de-DE", "online true")

	first := d.seen.TabID
	d.put("/frame", `<script>say(matchMedia('(prefers-color-scheme: dark)').matches + ' in ' + Intl.DateTimeFormat().resolvedOptions().timeZone)</script>`)
	d.do(`{'kind':'emulate','values':['online']},{'kind':'reload','expect':'true in Asia/Tokyo'}`)
	d.do(`{'kind':'new_tab','url':'` + d.put("/other", report) + `'}`)
	told = 0
	d.has(tell(), "1280x720", "nowhere")
	d.observe(ObserveRequest{TabID: first})
	d.do(`{'kind':'emulate','values':['reset']}`)
	told = 0
	text := tell()
	d.has(text, "1280x720", "1.5", "nowhere 1")
	d.lacks(text, "dark", "print", "coarse", "de-DE")
	for _, values := range []string{``, `'sepia'`, `'10x10'`, `'geo:91,0'`, `'locale:?'`, `'tz:'`} {
		d.fails(`{'kind':'emulate','values':[`+values+`]}`, code.InvalidParams, "")
	}
	d.fails(`{'kind':'viewport'}`, code.InvalidParams, "", "emulate", "--viewport")
}

// asks has a button that says how a POST to each of some addresses went.
const asks = `<button onclick="ask('/hit/api?page=2')">Own</button> <button onclick="ask('OTHER/hit/far')">Far</button>
	<script>const ask = url => fetch(url, {method: 'POST', credentials: 'include', headers: {'Content-Type': 'application/json'}})
		.then(async r => say('Got ' + r.status + ' <' + await r.text() + '> ' + r.headers.get('Content-Type')), () => say('Failed'))</script>`

func TestMock(t *testing.T) {
	d := driveDebug(t, Options{})
	d.do(`{'kind':'mock','url':'*/hit/api','text':'[]'}`)
	d.show(asks + `<script>ask('/hit/api')</script>`)
	d.do(`{'kind':'wait','text':'Got 200 <[]> application/json'}`)
	d.has(d.notices("mock"), `"*/hit/api" gets 200 (1 request`)
	d.do(`{'kind':'mock','url':'*/hit/api','status':599,'text':'Down','ms':50},{'kind':'click','name':'Own','expect':'Got 599 <Down>'}`)
	d.do(`{'kind':'mock','url':'*/far','status':201},{'kind':'click','name':'Far','expect':'Got 201 <>'}`)
	d.do(`{'kind':'mock','url':'*/hit/*','status':0},{'kind':'click','name':'Own','expect':'Failed'}`)
	if n := d.count("/hit/api") + d.count("/hit/api?page=2") + d.count("/hit/far"); n > 0 {
		t.Errorf("mocked requests left: %v", d.hits)
	}
	d.do(`{'kind':'mock','url':'*/hit/*','gone':true},{'kind':'mock','url':'*/hit/api','gone':true},{'kind':'mock','url':'*/far','gone':true},{'kind':'click','name':'Own','expect':'Got 200 <ok>'}`)
	if d.notices("mock") != "" {
		t.Errorf("told %s", d.notices("mock"))
	}
	d.fails(`{'kind':'mock','url':'*/far','gone':true}`, code.NotFound, rejected)
	for _, fields := range []string{`'url':'/api'`, `'url':'*','status':302`, `'url':'*','status':0,'text':'x'`, `'url':'*','gone':true,'status':500`} {
		d.fails(`{'kind':'mock',`+fields+`}`, code.InvalidParams, "")
	}

	// Neither a script nor a document gets the text.
	d.do(`{'kind':'mock','url':'*/given*','text':'say(1234)'}`)
	d.show(`<script src=/given.js></script><iframe src=/given.html></iframe>`)
	d.lacks(d.page(), "1234")
	d.has(d.notices("mock"), "2 got no text")
}

func TestMocksAndOfflineHoldBesideAServiceWorker(t *testing.T) {
	d := driveDebug(t, Options{})
	d.serve("/worker.js", 200, `onactivate = e => e.waitUntil(clients.claim()); onfetch = e => e.respondWith(fetch(e.request))`, "Content-Type", "text/javascript")
	d.show(asks + `<script>navigator.serviceWorker.oncontrollerchange = () => say('Controlled'); navigator.serviceWorker.register('/worker.js')</script>`)
	d.do(`{'kind':'wait','text':'Controlled'},{'kind':'emulate','values':['offline']},{'kind':'click','name':'Own','expect':'Failed'}`)
	d.do(`{'kind':'emulate','values':['online']},{'kind':'mock','url':'*/api','status':500},{'kind':'click','name':'Own','expect':'Got 500'}`)
}

func TestAMocksTextStaysOutOfAPersonsSession(t *testing.T) {
	secrets := &secretMap{values: map[string]string{"pw": "open sesame"}}
	d := driveDebug(t, Options{Secrets: secrets, Jars: map[string]*StorageState{"saved": {}}})
	secrets.origin = d.URL
	page := d.put("/form", asks+`<input type=password aria-label=Password>`)
	const withText, typeSecret = `{'kind':'mock','url':'*/api','text':'Mine'}`, `{'kind':'type','name':'Password','secret':'pw'}`
	in := func(jar, steps string) error {
		opened, err := d.b.Open(t.Context(), OpenRequest{URL: page, As: jar, NewTab: true})
		if err == nil {
			_, err = d.b.Batch(t.Context(), BatchRequest{TabID: opened.Observation.TabID, Steps: d.parse(steps)})
		}
		return err
	}
	for _, c := range []struct{ jar, steps, refusal string }{
		{"saved", withText, "saved login"}, {"saved", `{'kind':'mock','url':'*/api','status':500}`, ""},
		{"typed", typeSecret, ""}, {"typed", withText, "stored secret"},
		{"mocked", withText, ""}, {"mocked", typeSecret, "a mock has had a text"},
	} {
		if err := in(c.jar, c.steps); (err == nil) != (c.refusal == "") || (err != nil && (codeOf(err) != code.NotPermitted || !strings.Contains(err.Error(), c.refusal))) {
			t.Errorf("%s as %s: %v", c.steps, c.jar, err)
		}
	}
}

func TestAMocksTextIsOnlyForLoopbackFrames(t *testing.T) {
	d := driveDebug(t, Options{})
	d.put("/inner", `<script>fetch('/hit/api').then(r => r.text()).then(text => say('Frame got <' + text + '>'))</script>`)
	d.do(`{'kind':'mock','url':'*/api','text':'Mine'}`)
	d.show(`<iframe src=OTHER/inner></iframe><iframe src="data:text/html,<body><script>fetch('` + d.URL + `/hit/api').then(r => r.text()).then(text => document.body.append('Stranger got <' + text + '>'))</script>"></iframe>`)
	d.do(`{'kind':'wait','text':'Frame got <Mine>'},{'kind':'wait','text':'Stranger got <>'}`)
}

func TestClear(t *testing.T) {
	d := driveDebug(t, Options{})
	const report = `<script>if (location.hash) { document.cookie = 'a=1'; document.cookie = 'b=1; path=/deep'; localStorage.a = sessionStorage.a = 1; caches.open('c') }
		caches.keys().then(kept => say('Holds ' + [document.cookie.split('=').length - 1, localStorage.length, sessionStorage.length, kept.length].join(' ')))</script>`
	page := d.put("/deep/page", report)
	other := strings.Replace(page, "127.0.0.1", "localhost", 1)
	d.do(`{'kind':'navigate','url':'` + other + `#set','expect':'Holds 2 1 1'},{'kind':'navigate','url':'` + page + `#set','expect':'Holds 2 1 1'}`)
	d.do(`{'kind':'clear'},{'kind':'navigate','url':'` + page + `?again','expect':'Holds 0 0 0 0'},{'kind':'navigate','url':'` + other + `','expect':'Holds 2 1 1 1'}`)
}

func TestDebugStepsNeedTheirGroup(t *testing.T) {
	d := drive(t)
	d.show(`Page`)
	d.fails(`{'kind':'clear'}`, code.NotPermitted, rejected, "--tools debug")
}
