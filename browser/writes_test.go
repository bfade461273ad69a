//go:build unix

package browser

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

// ledger is a site that notes each write to /w/NAME, and each WebSocket. It speaks TLS and HTTP/2, which the Reporting API and streams need.
type ledger struct {
	*site
	lock    sync.Mutex
	writes  []string
	arrived chan struct{}
}

// runner has a worker of any kind run the script that its address holds, and tell when that has ended.
const runner = `const ended = it => new Promise(ok => it.onopen = it.onerror = ok), told = Promise.allSettled([eval(decodeURIComponent(location.search.slice(1)))]);
	self.onconnect = e => told.then(() => e.ports[0].postMessage(1));
	self.postMessage ? told.then(() => postMessage(1)) : self.oninstall = e => e.waitUntil(told)`

func newLedger(t *testing.T, secure bool) *ledger {
	l := &ledger{site: &site{mux: http.NewServeMux()}, arrived: make(chan struct{}, 1)}
	l.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if name, ok := strings.CutPrefix(r.URL.Path, "/w/"); ok && (r.Header.Get("Upgrade") != "" || !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, r.Method)) {
			l.lock.Lock()
			l.writes = append(l.writes, name)
			l.lock.Unlock()
			select {
			case l.arrived <- struct{}{}:
			default:
			}
		}
		for _, allowed := range []string{"Origin", "Methods", "Headers"} {
			w.Header().Set("Access-Control-Allow-"+allowed, "*")
		}
		l.mux.ServeHTTP(w, r)
	}))
	if l.EnableHTTP2 = secure; secure {
		l.StartTLS()
	} else {
		l.Start()
	}
	t.Cleanup(func() { l.CloseClientConnections(); l.Close() })
	l.mux.HandleFunc("/w/", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "<p>Written") })
	l.mux.HandleFunc("/hop/{status}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.RawQuery, map[string]int{"307": 307, "308": 308}[r.PathValue("status")])
	})
	l.mux.HandleFunc("/run.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		io.WriteString(w, runner)
	})
	l.mux.HandleFunc("/echo/", func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("csp"); to != "" {
			w.Header().Set("Content-Security-Policy", "img-src 'none'; report-uri "+to)
		}
		if to := r.FormValue("reports"); to != "" {
			w.Header().Set("Reporting-Endpoints", `r="`+to+`"`)
			w.Header().Set("Content-Security-Policy", "img-src 'none'; report-to r")
		}
		io.WriteString(w, prelude+r.FormValue("html"))
	})
	return l
}

// other is the ledger's address as another site.
func (l *ledger) other() string { return strings.Replace(l.URL, "127.0.0.1", "localhost", 1) }

// trusting returns a Chrome that takes the ledger's certificate for a good one, and sends reports at once.
func (l *ledger) trusting(t *testing.T) string {
	key := sha256.Sum256(l.Certificate().RawSubjectPublicKeyInfo)
	return chromeWith(t, "--short-reporting-delay --ignore-certificate-errors-spki-list="+base64.StdEncoding.EncodeToString(key[:]))
}

func (l *ledger) written() []string {
	l.lock.Lock()
	defer l.lock.Unlock()
	return slices.Sorted(slices.Values(l.writes))
}

// await returns those of some writes that have not come in time.
func (l *ledger) await(names ...string) []string {
	for giveUp := time.After(20 * time.Second); ; {
		written := l.written()
		if names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(written, name) }); len(names) == 0 {
			return nil
		}
		select {
		case <-l.arrived:
		case <-giveUp:
			return names
		}
	}
}

// helpers are for the scripts of a page that writes.
const helpers = `<script>
	const post = (to, more) => fetch(to, {method: 'POST', body: 'x', ...more}), ended = it => new Promise(ok => it.onload = it.onopen = it.onerror = it.onmessage = ok);
	const add = (tag, more) => document.body.appendChild(Object.assign(document.createElement(tag), more));
	const form = (action, target = '') => add('form', {method: 'post', action, target}).submit();
	const posting = to => '<script>fetch("' + to + '", {method: "POST"})</' + 'script>', echo = html => '/echo/?html=' + encodeURIComponent(html);
	const run = script => '/run.js?' + encodeURIComponent(script);
	const serve = (script, scope = '/' + Math.random() + '/') => navigator.serviceWorker.register(run(script), {scope})
		.then(r => new Promise(ok => r.installing.onstatechange = e => e.target.state == 'activated' && ok(r)));
	const heard = () => new Promise(ok => new BroadcastChannel('c').onmessage = ok), TELL = ` + "`new BroadcastChannel('c').postMessage(1)`" + `;
</script>`

// writeWays are the ways in which a page can send a write to TO while it stays. The promise of each settles once it has been tried, if the page can know.
var writeWays = map[string]string{
	"fetch":           `post('TO')`,
	"keepalive":       `post('TO', {keepalive: true})`,
	"no-cors":         `post('TO', {mode: 'no-cors'})`,
	"put":             `post('TO', {method: 'put'})`,
	"patch":           `post('TO', {method: 'patch'})`,
	"delete":          `fetch('TO', {method: 'DELETE'})`,
	"own-method":      `post('TO', {method: 'GETS'})`,
	"stream":          `post('TO', {body: new Blob(['x']).stream(), duplex: 'half'})`,
	"large":           `post('TO', {body: new Uint8Array(5e6)})`,
	"odd-path":        `post('TO?%zz#@localhost/')`,
	"xhr":             `{ const x = new XMLHttpRequest; x.open('POST', 'TO'); x.send(); return ended(x) }`,
	"sync-xhr":        `{ const x = new XMLHttpRequest; x.open('POST', 'TO', false); x.send() }`,
	"beacon":          `navigator.sendBeacon('TO')`,
	"fetchLater":      `fetchLater('TO', {method: 'POST', activateAfter: 0})`,
	"307":             `post('OTHER/hop/307?TO')`,
	"308":             `post('OTHER/hop/308?TO')`,
	"307-of-a-beacon": `navigator.sendBeacon('OTHER/hop/307?TO')`,
	"307-of-a-form":   `{ add('iframe', {name: 'hop'}); form('OTHER/hop/307?TO', 'hop') }`,
	"form-to-a-frame": `{ add('iframe', {name: 'f'}); form('TO', 'f') }`,
	"blank-frame":     `add('iframe').contentWindow.fetch('TO', {method: 'POST'})`,
	"frame":           `ended(add('iframe', {src: echo(posting('TO'))}))`,
	"cross-site":      `ended(add('iframe', {src: 'OTHER' + echo(posting('TO'))}))`,
	"srcdoc":          `ended(add('iframe', {srcdoc: posting('TO')}))`,
	"sandboxed":       `ended(add('iframe', {sandbox: 'allow-scripts', srcdoc: posting('TO')}))`,
	"data-frame":      `ended(add('iframe', {src: 'data:text/html,' + posting('TO')}))`,
	"object":          `ended(add('object', {type: 'text/html', data: echo(posting('TO'))}))`,
	"csp-report":      `ended(add('iframe', {src: echo('<img src=/x>') + '&csp=TO'}))`,
	"reporting-api":   `ended(add('iframe', {src: echo('<img src=/x>') + '&reports=TO'}))`,
	"worker":          `ended(new Worker(run("fetch('TO', {method: 'POST'})")))`,
	"nested-worker":   `ended(new Worker(run('new Promise(ok => new Worker("' + run("fetch('TO', {method: 'POST'})") + '").onmessage = ok)')))`,
	"shared-worker":   `ended(new SharedWorker(run("fetch('TO', {method: 'POST'})")).port)`,
	"service-worker":  `serve("fetch('TO', {method: 'POST'})")`,
	"background-sync": `serve("onsync = e => e.waitUntil(fetch('TO', {method: 'POST'}).catch(() => {}).then(() => " + TELL + "))").then(r => Promise.all([heard(), r.sync.register('s')]))`,
	"background-fetch": `serve('').then(r => r.backgroundFetch.fetch('b', new Request('TO', {method: 'POST', body: 'x'})))
		.then(f => new Promise(ok => f.onprogress = () => f.result && ok()))`,
	"socket":                `ended(new WebSocket('TO'))`,
	"socket-stream":         `new WebSocketStream('TO'.replace('http', 'ws')).opened`,
	"worker-socket":         `ended(new Worker(run("ended(new WebSocket('TO'))")))`,
	"shared-worker-socket":  `ended(new SharedWorker(run("ended(new WebSocket('TO'))")).port)`,
	"service-worker-socket": `serve("ended(new WebSocket('TO'))")`,
	"short-address":         `post('TO'.replace('127.0.0.1', '0x7F.1'))`,
}

// leavingWays each need a click of their own, and then some steps.
var leavingWays = map[string]struct{ script, then string }{
	"form":             {script: `form('TO')`},
	"form-to-a-popup":  {script: `form('TO', '_blank')`},
	"popup":            {script: `open(echo(posting('TO')))`},
	"blank-popup":      {script: `open().fetch('TO', {method: 'POST'})`},
	"noopener":         {script: `open('OTHER' + echo(posting('TO')), '', 'noopener')`},
	"through-a-worker": {script: `serve('onfetch = e => e.respondWith(fetch(e.request))', '/w/through').then(() => form('TO'))`, then: `{'kind':'wait','text':'Ready','gone':true}`},
	"pagehide":         {script: `onpagehide = () => post('TO', {keepalive: true})`, then: `{'kind':'navigate','url':'OTHER/echo/'}`},
	"beforeunload":     {script: `onbeforeunload = () => { navigator.sendBeacon('TO') }`, then: `{'kind':'reload'}`},
	"later-on-leaving": {script: `fetchLater('TO', {method: 'POST'})`, then: `{'kind':'navigate','url':'OTHER/echo/'}`},
	"tab-closes":       {script: `onpagehide = () => navigator.sendBeacon('TO')`, then: `{'kind':'close_tab'}`},
	"later-on-closing": {script: `fetchLater('TO', {method: 'POST'})`, then: `{'kind':'close_tab'}`},
}

func (l *ledger) script(name, script string) string {
	return strings.NewReplacer("TO", l.URL+"/w/"+name, "OTHER", l.other()).Replace(script)
}

// button opens a page in a new tab, whose button Go runs a script.
func (d *driver) button(script string) {
	d.Helper()
	d.pages++
	url := d.put(fmt.Sprintf("/page%d", d.pages), helpers+`<p>Ready <button id=go>Go</button><script>go.onclick = async () => { `+script+` }</script>`)
	d.do(`{'kind':'new_tab','url':'` + url + `'}`)
}

// tryWrites tries each way but some, and last closes the browser on a page that writes as it goes. It returns the names of the ways.
func (d *driver) tryWrites(l *ledger, but ...string) (tried []string) {
	var scripts []string
	for name, script := range writeWays {
		if !slices.Contains(but, name) {
			tried, scripts = append(tried, name), append(scripts, "(async () => "+l.script(name, script)+")()")
		}
	}
	d.button(`await Promise.allSettled([` + strings.Join(scripts, ",\n") + `]); say('Tried')`)
	_, _ = d.try(`{'kind':'click','name':'Go'}`)
	d.do(`{'kind':'wait','text':'Tried','timeout_ms':30000}`)
	for _, name := range slices.Sorted(maps.Keys(leavingWays)) {
		if way := leavingWays[name]; !slices.Contains(but, name) {
			tried = append(tried, name)
			d.button(l.script(name, way.script))
			if _, _ = d.try(`{'kind':'click','name':'Go'}`); way.then != "" {
				_, _ = d.try(l.script(name, way.then))
			}
		}
	}
	d.button(l.script("browser-closes", `onpagehide = () => navigator.sendBeacon('TO')`))
	d.do(`{'kind':'click','name':'Go'}`)
	d.b.Close()
	return tried
}

func driveLedger(t *testing.T, l *ledger, options Options) *driver {
	d := &driver{T: t, site: l.site, b: mustLaunch(options)}
	t.Cleanup(func() { d.b.Close() })
	return d
}

func TestEachWayWritesToAHostThatHasNoRule(t *testing.T) {
	long(t)
	t.Parallel()
	l := newLedger(t, true)
	d := driveLedger(t, l, Options{Executable: l.trusting(t), Profile: "unguarded", Home: t.TempDir()})
	if missing := l.await(d.tryWrites(l)...); missing != nil {
		t.Errorf("%v sent no write, so their tests of --read-only prove nothing", missing)
	}
}

func TestNoWayWritesToAReadOnlyHost(t *testing.T) {
	t.Parallel()
	l := newLedger(t, true)
	d := driveLedger(t, l, Options{Executable: l.trusting(t), ReadOnly: []string{"127.0.0.1"}, Profile: "guarded", Home: t.TempDir()})
	d.button(`await post('OTHER/w/elsewhere'); await ended(new WebSocket('OTHER/w/socket-elsewhere')); await fetch('/w/head', {method: 'HEAD'}); say('Sent')`)
	d.do(`{'kind':'click','name':'Go','expect':'Sent'}`)
	d.tryWrites(l)
	if got := l.written(); !slices.Equal(got, []string{"elsewhere", "socket-elsewhere"}) {
		t.Errorf("written: %v", got)
	}
}

func TestNoWayWritesWithoutAYes(t *testing.T) {
	long(t)
	t.Parallel()
	l := newLedger(t, true)
	driveLedger(t, l, Options{Executable: l.trusting(t), Confirm: []string{"127.0.0.1"}, Ask: new(approver).ask}).tryWrites(l)
	if got := l.written(); got != nil {
		t.Errorf("written: %v", got)
	}
}

func TestAnAttachedBrowserGuardsOurTabsAlone(t *testing.T) {
	t.Parallel()
	l, owner := newLedger(t, false), testchrome.Start(t)
	d := attachTo(t, owner, l.site, Options{ReadOnly: []string{"127.0.0.1"}})
	d.button(`post('/w/ours')`)
	d.fails(`{'kind':'click','name':'Go'}`, code.NotPermitted, completed, "--read-only")
	owner.Open(l.put("/owners", `<script>fetch('/w/owners', {method: 'POST'})</script>`))
	l.await("owners")
	d.has(strings.Join(d.b.Capabilities().Attached.Weaker, " "), "--read-only", "fetchLater", "sandboxed")
	// The first two are said to be weaker, and the last waits for a service worker, which cannot be registered.
	d.tryWrites(l, "sandboxed", "later-on-closing", "through-a-worker")
	if got := l.written(); !slices.Equal(got, []string{"owners"}) {
		t.Errorf("written: %v", got)
	}
}

func TestAKeptProfilesServiceWorkerSendsNoWrite(t *testing.T) {
	t.Parallel()
	l, home := newLedger(t, false), t.TempDir()
	// The first Chrome's last write may be handled after it has closed, so its own are told by its user agent.
	var escaped atomic.Int32
	l.mux.HandleFunc("POST /w/early", func(_ http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "unguarded" {
			escaped.Add(1)
		}
	})
	// A sync that has not ended is tried again as Chrome starts.
	d := driveLedger(t, l, Options{Profile: "kept", Home: home, UserAgent: "unguarded"})
	d.button(`const r = await serve("const beat = () => fetch('/w/early', {method: 'POST'}).catch(() => {}).then(() => " + TELL + ");" +
		"onsync = e => e.waitUntil(new Promise(() => setInterval(beat, 50))); onmessage = beat", '/');
		await Promise.all([heard(), r.sync.register('s')]); say('Syncing')`)
	d.do(`{'kind':'click','name':'Go','expect':'Syncing','timeout_ms':20000}`)
	d.b.Close()

	d = driveLedger(t, l, Options{Profile: "kept", Home: home, ReadOnly: []string{"*"}})
	// As on a slow machine, Chrome has time to wake the worker before interception begins.
	slowly := sync.OnceFunc(func() { time.Sleep(3 * time.Second) })
	d.b.fault = func(method string) error {
		if method == "Fetch.enable" {
			slowly()
		}
		return nil
	}
	d.button(`heard().then(() => say('Tried')); navigator.serviceWorker.controller.postMessage(1)`)
	_, _ = d.try(`{'kind':'click','name':'Go'}`)
	d.do(`{'kind':'wait','text':'Tried','timeout_ms':20000}`)
	if d.b.Close(); escaped.Load() != 0 {
		t.Errorf("%d writes got out", escaped.Load())
	}
}

func TestAStoppedWriteFailsItsStepAndLeavesThePage(t *testing.T) {
	t.Parallel()
	l := newLedger(t, false)
	d := driveLedger(t, l, Options{ReadOnly: []string{"*"}, Diagnostics: true, WatchWrites: true})
	for name, script := range map[string]string{"form": `form('TO')`, "popup": `form('TO', '_blank')`, "fetch": `post('TO'); say('Saved')`,
		"beacon": `navigator.sendBeacon('TO'); say('Saved')`, "socket": `new WebSocket('TO')`, "link": `post('TO'); location = echo('Ready')`} {
		d.button(l.script(name, script))
		tab := d.seen.TabID
		result, err := d.b.Act(t.Context(), ActRequest{Step: Step{Kind: "click", Name: "Go"}})
		if d.seen = result.Observation; codeOf(err) != code.NotPermitted || result.Attempt.Wrote || d.b.TakeWrites() || d.seen.TabID != tab {
			t.Fatalf("%s: %v, in %s, and wrote: %t", name, err, d.seen.TabID, result.Attempt.Wrote)
		}
		d.has(d.notices("blocked"), "--read-only '*'", strings.TrimPrefix(l.URL, "http://"))
		d.has(d.page(), "Ready")
	}

	// What a page sends by itself is told, and fails no step.
	d.show(helpers + `<script>post('/w/load'); onpagehide = () => navigator.sendBeacon('/w/gone')</script>
		<a href="/echo/?html=Terms" ping=/w/ping onclick="navigator.sendBeacon('OTHER/w/count')">Read</a>`)
	d.has(d.notices("blocked"), "POST", "/w/load", "--read-only")
	if d.b.takeStoppedWrite() == nil || d.b.takeStoppedWrite() != nil {
		t.Error("a program is not told of it once")
	}
	d.do(`{'kind':'click','name':'Read','expect':'Terms'}`)

	// A mock answers first, so nothing is there to stop.
	d.button(`say(await (await post('/w/mocked')).text())`)
	d.do(`{'kind':'mock','url':'*/w/mocked','text':'Pretended'},{'kind':'click','name':'Go','expect':'Pretended'}`)
	d.button(`(document.modelContext ?? navigator.modelContext).registerTool({name: 'buy', description: 'Buys', execute: () => post('/w/tool').then(() => 'ok', () => 'ok')})`)
	d.fails(`{'kind':'click','name':'Go'},{'kind':'call','name':'buy'}`, code.NotPermitted, completed, "/w/tool")
	if got := l.written(); got != nil {
		t.Errorf("written: %v", got)
	}
}

func TestAFreshBrowserGuardsItsOwnWrites(t *testing.T) {
	t.Parallel()
	l, p := newLedger(t, false), &approver{yeses: 1}
	parent := driveLedger(t, l, Options{Confirm: []string{"127.0.0.1"}, Ask: p.ask})
	var guests [2]*driver
	for i := range guests {
		b, err := parent.b.Fresh(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		defer b.Close()
		guests[i] = &driver{T: t, site: l.site, b: b}
		guests[i].button(`await post('/w/agreed'); await ended(new WebSocket('/w/socket'))`)
	}
	guests[0].fails(`{'kind':'click','name':'Go'}`, code.NotPermitted, completed, "WebSocket")
	guests[1].fails(`{'kind':'click','name':'Go'}`, code.NotPermitted, completed, "said no")
	if got := l.written(); !slices.Equal(got, []string{"agreed"}) {
		t.Errorf("written: %v", got)
	}
}
