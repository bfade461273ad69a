//go:build unix

package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// attachTo drives a Chrome of someone else's. Unless the options say otherwise, it may reach only the driver's site.
func attachTo(t *testing.T, owner *testchrome.Chrome, s *site, options Options) *driver {
	if options.Attach == nil {
		options.Attach = &Attachment{URL: owner.URL}
	}
	options.Home = testHome
	options.Allow = append(options.Allow, s.Listener.Addr().String(), strings.Replace(s.Listener.Addr().String(), "127.0.0.1", "localhost", 1))
	b, err := Launch(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	b.resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		if addr, ok := map[string]string{"inside.test": "127.0.0.1", "rebinding.test": "93.184.215.14"}[host]; ok {
			return []netip.Addr{netip.MustParseAddr(addr)}, nil
		}
		return nil, &net.DNSError{IsNotFound: true}
	}
	t.Cleanup(func() { b.Close() })
	return &driver{T: t, site: s, b: b}
}

// reports serves a path that tells the test each query that it is asked with.
func (s *site) reports(t *testing.T, path string) (next func() string) {
	queries := make(chan string, 100)
	s.mux.HandleFunc(path, func(_ http.ResponseWriter, r *http.Request) { queries <- r.URL.RawQuery })
	return func() string {
		t.Helper()
		select {
		case query := <-queries:
			return query
		case <-time.After(time.Minute):
			t.Fatalf("nothing was reported to %s", path)
			return ""
		}
	}
}

// awaySite counts requests, since a browser that is attached may connect without sending one.
func awaySite(t *testing.T) (address string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		io.WriteString(w, "inside")
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), requests
}

func (d *driver) tabList() []Tab {
	d.Helper()
	list, err := d.b.Tabs(d.Context())
	if err != nil {
		d.Fatal(err)
	}
	return list.Tabs
}

const (
	inWorker = `ended(new Worker(window.URL.createObjectURL(new Blob([%q]))))`
	// realSocket gets at the WebSocket behind the stand-in, which leaves the browser itself to refuse it.
	realSocket = `new Promise(ok => { const listen = EventTarget.prototype.addEventListener; new WebSocket('ws://AWAY/');
		EventTarget.prototype.addEventListener = function () { EventTarget.prototype.addEventListener = listen; ok(ended(new this.constructor('ws://AWAY/'))) } })`
)

// checkedWays are those that work in an attached browser where they are allowed.
func checkedWays() map[string]string {
	checked := maps.Clone(ways)
	delete(checked, "shared worker")
	delete(checked, "service worker")
	maps.Copy(checked, map[string]string{
		"prefetch":             `ended(document.body.appendChild(Object.assign(document.createElement('link'), {rel: 'prefetch', href: 'http://AWAY/'})))`,
		"WebSocket in worker":  fmt.Sprintf(inWorker, `new WebSocket('ws://AWAY/').onerror = () => postMessage(1)`),
		"fetch in other frame": `new Promise(ok => { onmessage = ok; document.body.appendChild(document.createElement('iframe')).src = 'OTHER/framed?AWAY' })`,
	})
	return checked
}

func TestAttachedRequestsAreChecked(t *testing.T) {
	t.Parallel()
	owner, s := testchrome.Start(t), newSite(t)
	s.serveWays()
	s.put("/framed", `<script>fetch('http://' + location.search.slice(1), {mode: 'no-cors'}).finally(() => parent.postMessage(1, '*'))</script>`)

	t.Run("allowed", func(t *testing.T) {
		d := attachTo(t, owner, s, Options{Authority: policy.Local, Only: []string{"127.0.0.1", "localhost"}})
		for name, script := range checkedWays() {
			away, requests := awaySite(t)
			if d.tryWay(script, away); requests.Load() == 0 {
				t.Errorf("%s made no request, so its test of interception proves nothing", name)
			}
		}
		d.fails(`{'kind':'navigate','url':'`+owner.URL+`/json/list'}`, code.NetworkBlocked, completed, "debugging port")

		s.mux.Handle("/echo", websocket.Handler(func(conn *websocket.Conn) { io.Copy(conn, conn); conn.Close() }))
		d.show(`<meta http-equiv=Content-Security-Policy content="connect-src ws:"><script>const socket = new WebSocket('/echo');
			socket.onopen = () => socket.send('ping ' + socket.readyState + (socket instanceof WebSocket));
			socket.addEventListener('message', e => { say('echo ' + e.data); socket.close(1000) });
			socket.onclose = e => say('closed ' + e.code + ' ' + socket.readyState)</script>`)
		d.do(`{'kind':'wait','text':'echo ping 1true'},{'kind':'wait','text':'closed 1000 3'}`)
	})

	t.Run("forbidden", func(t *testing.T) {
		away, requests := awaySite(t)
		_, port, _ := net.SplitHostPort(away)
		d := attachTo(t, owner, s, Options{Allow: []string{"theirs.test"}})
		d.show(`<script src="http://` + away + `/"></script><a href="http://` + away + `/?q=private">Link</a> <a href="http://` + away + `/" target=_blank>Popup</a>
			<button onclick="window.open('/hop?` + away + `')">Opened</button>`)
		d.has(d.notices("blocked"), away, "--allow")
		for _, click := range []string{`'Popup'`, `'Opened'`, `'Link','button':'middle'`, `'Link','modifiers':['Control']`} {
			d.fails(`{'kind':'click','name':`+click+`}`, code.NetworkBlocked, completed, "--allow")
			d.do(`{'kind':'close_tab'}`)
		}
		d.lacks(d.fails(`{'kind':'click','name':'Link'}`, code.NetworkBlocked, completed, "--allow"), "private")
		d.fails(`{'kind':'navigate','url':'`+d.URL+`/hop?`+away+`'}`, code.NetworkBlocked, completed)
		d.fails(`{'kind':'navigate','url':'http://inside.test:`+port+`'}`, code.NetworkBlocked, completed, "resolves to")
		d.fails(`{'kind':'navigate','url':'http://unknown.test:`+port+`'}`, code.NavigationFailed, completed, "no such host")

		if requests.Load() > 0 {
			t.Fatal("a page was asked for")
		}
		d.show(`<a href="/hit/unheld" onauxclick="event.stopImmediatePropagation()">Sly</a>`)
		d.do(`{'kind':'click','name':'Sly','button':'middle'}`)
		if d.has(d.notices("blocked"), "a new tab was closed"); len(d.tabList()) != 1 {
			t.Error("a tab that could not be checked is listed")
		}

		all := checkedWays()
		const fresh = `document.body.appendChild(document.createElement('iframe')).contentWindow`
		maps.Copy(all, map[string]string{
			"shared worker":            `(async () => ` + ways["shared worker"] + `)()`,
			"service worker":           ways["service worker"],
			"WebSocket of new frame":   `ended(new (` + fresh + `.WebSocket)('ws://AWAY/'))`,
			"real WebSocket":           realSocket,
			"real WebSocket in worker": fmt.Sprintf(inWorker, `const ended = it => new Promise(ok => it.onerror = ok); `+realSocket+`.then(() => postMessage(1))`),
			"speculation rules": `document.body.appendChild(Object.assign(document.createElement('script'), {type: 'speculationrules',
				text: '{"prefetch":[{"urls":["http://AWAY/a"]}],"prerender":[{"urls":["http://AWAY/b"]}]}'})), new Promise(ok => setTimeout(ok, 500))`,
		})
		s.mux.HandleFunc("/rules", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/speculationrules+json")
			io.WriteString(w, `{"prefetch":[{"urls":["http://`+away+`/c"]}]}`)
		})
		s.mux.HandleFunc("/speculating", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Speculation-Rules", `"/rules"`)
			io.WriteString(w, "<p>Ahead")
		})
		if d.has(d.open(s.URL+"/speculating").Text, "Ahead"); s.count("/rules") > 0 {
			t.Error("a header's speculation rules were loaded")
		}
		for name, script := range all {
			if d.tryWay(script, away); requests.Swap(0) > 0 {
				t.Errorf("%s got out", name)
			}
		}
		d.show(`<button onclick="const popup = window.open(''); say('left: ' + [window, ` + fresh + `, popup].flatMap(w =>
			['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker'].filter(name => name in w)).length); popup.close()">Count</button>`)
		d.do(`{'kind':'click','name':'Count'},{'kind':'wait','text':'left: 0'}`)

		installed := s.reports(t, "/installed")
		s.mux.HandleFunc("/theirs/worker.js", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			io.WriteString(w, `onfetch = e => e.respondWith(new Response('From the worker'))`)
		})
		owner.Open(s.put("/theirs/", `<script>navigator.serviceWorker.register('worker.js'); navigator.serviceWorker.ready.then(() => window.open('/installed'))</script>`))
		installed()
		d.has(d.open(s.put("/theirs/page", "From the server")).Text, "From the server")

		// A name that the operator has allowed is left to the browser.
		d.has(d.open("http://theirs.test:"+port).Text, "inside")
		// This is the weakness that Capabilities owns up to.
		d.has(d.open("http://rebinding.test:"+port).Text, "inside")
		can := d.b.Capabilities()
		if d.has(strings.Join(can.Attached.Weaker, " "), "DNS rebinding"); can.AddressPinned {
			t.Error("the address is said to be pinned")
		}
	})
}

func TestAttachedLeavesTheOwnerAlone(t *testing.T) {
	t.Parallel()
	owner, s := testchrome.Start(t), newSite(t)
	away, _ := awaySite(t)
	report := s.reports(t, "/report")
	gone := make(chan struct{})
	s.mux.HandleFunc("/left", func(w http.ResponseWriter, _ *http.Request) {
		// A stream, so that no step waits for it.
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		select {
		case <-gone:
		case <-s.done:
		}
	})
	probe := s.put("/probe", `<title>Theirs</title><script>const Kept = WebSocket, later = () => fetch('/left').then(r => r.text()).then(() =>
		new Kept('ws://`+away+`/').onerror = () => fetch('/report?given-back-' + ('SharedWorker' in window)))</script><button onclick=later()>Later</button><button onclick="say('Pressed at ' + innerWidth)">Press</button><a href="http://`+away+`/">Away</a><script>document.cookie = 'whose=owner';
		fetch('http://`+away+`/', {mode: 'no-cors'}).then(() => fetch('/report?' + [innerWidth, 'SharedWorker' in window, document.cookie, navigator.userAgent.length]))</script>`)
	owner.Open(probe)
	undisturbed := report()
	frozen := strings.Replace(s.put("/frozen", `<script>navigator.sendBeacon('/report'); for (const end = Date.now() + 6e5; Date.now() < end;) {
		const wait = new XMLHttpRequest; wait.open('GET', '/never', false); wait.send() }</script>`), "127.0.0.1", "localhost", 1)
	owner.Open(frozen)
	report()
	who := s.put("/who", `<script>say('I am ' + document.cookie + ' in ' + localStorage.place + ' at ' + innerWidth + ' as ' + navigator.userAgent)</script><a href=/who target=_blank>Again</a> <a href=/probe>On</a>`)
	leavesTabs := func(t *testing.T, d *driver, before []string) {
		t.Helper()
		if d.b.Close(); !slices.Equal(owner.Tabs(), before) {
			t.Errorf("the owner has %q, and had %q", owner.Tabs(), before)
		}
	}

	t.Run("its own tabs", func(t *testing.T) {
		d := attachTo(t, owner, s, Options{Width: 901, Height: 500, UserAgent: "Ours/1", Attach: &Attachment{URL: owner.Socket}})
		d.has(d.open(who).Text, "whose=owner", "at 901 as Ours/1")
		owner.Open(probe)
		if got := report(); got != undisturbed {
			t.Errorf("the owner's new tab reports %s, want %s", got, undisturbed)
		}
		before := slices.DeleteFunc(owner.Tabs(), func(address string) bool { return address == who })
		d.do(`{'kind':'click','name':'Again','expect':'at 901 as Ours/1'},{'kind':'click','name':'On'},{'kind':'back'}`)
		if loading := d.notices("loading"); loading != "" {
			t.Errorf("back from the cache: %s", loading)
		}
		d.do(`{'kind':'click','name':'On'},{'kind':'click','name':'Press','expect':'Pressed at 901'}`)
		if tabs := d.tabList(); len(tabs) != 2 {
			t.Errorf("%+v", tabs)
		}
		leavesTabs(t, d, before)
	})

	t.Run("a saved login", func(t *testing.T) {
		before := owner.Tabs()
		d := attachTo(t, owner, s, Options{Storage: &StorageState{Cookies: []Cookie{{Name: "saved", Value: "login", Domain: "127.0.0.1", Path: "/", Expires: -1}},
			Origins: []OriginStorage{{s.URL, []StorageItem{{"place", "ours"}}}}}})
		d.has(d.open(who).Text, "I am saved=login in ours")
		owner.Open(probe)
		if got := report(); got != undisturbed {
			t.Errorf("the owner's new tab reports %s, want %s", got, undisturbed)
		}
		leavesTabs(t, d, slices.Sorted(slices.Values(append(before, probe))))
	})

	t.Run("shared tabs", func(t *testing.T) {
		owner.Open("http://" + away + "/forbidden")
		owner.Open("chrome://version/")
		d := attachTo(t, owner, s, Options{Width: 901, Height: 500, Attach: &Attachment{URL: owner.URL, ShareTabs: true}})
		ids := map[string]string{}
		for _, tab := range d.tabList() {
			if ids[tab.URL] = tab.TabID; !tab.Shared || tab.Active {
				t.Errorf("%+v", tab)
			}
		}
		if len(ids) != 2 || ids[probe] == "" || ids[frozen] == "" {
			t.Fatalf("listed are %v", ids)
		}
		before := owner.Tabs()
		if opened := d.open(who); opened.TabID == ids[probe] || opened.TabID == ids[frozen] {
			t.Error("a tab of the owner's was navigated unasked")
		}
		d.observe(ObserveRequest{TabID: ids[probe]})
		width, _, _ := strings.Cut(undisturbed, ",")
		d.do(`{'kind':'click','name':'Press','expect':'Pressed at ` + width + `'}`)
		d.fails(`{'kind':'click','name':'Away'}`, code.NetworkBlocked, completed)
		d.do(`{'kind':'back'},{'kind':'reload'},{'kind':'click','name':'Later'}`)
		leavesTabs(t, d, before)
		close(gone)
		if got := report(); got != "given-back-true" {
			t.Errorf("the tab that was given back reports %s", got)
		}
	})

	t.Run("downloads", func(t *testing.T) {
		s.attachment("/file", "report.csv", 5)
		s.mux.HandleFunc("/plain", func(w http.ResponseWriter, _ *http.Request) {
			// A slow server: the click must wait for it, though another download has only just begun.
			time.Sleep(400 * time.Millisecond)
			io.WriteString(w, "12345")
		})
		page := s.put("/downloads", `<a href=/file>Get</a> <a href=/file target=_blank>Popup</a> <a href=/plain download=named.txt>Named</a> <a href="data:,123%345" download=data.txt>Data</a>
			<button onclick="const href = window.URL.createObjectURL(new Blob(['12345'])); Object.assign(document.createElement('a'), {download: 'made.txt', href}).click(); window.URL.revokeObjectURL(href)">Make</button>`)
		d := attachTo(t, owner, s, Options{})
		d.open(page)
		d.fails(`{'kind':'click','name':'Get'}`, code.NotPermitted, completed, "--download-dir")
		d.fails(`{'kind':'click','name':'Make'}`, code.NotPermitted, completed, "--download-dir")
		d.b.Close()

		dir := t.TempDir()
		d = attachTo(t, owner, s, Options{DownloadDir: dir})
		first := d.open(page)
		for _, c := range [][2]string{{`'click','name':'Get'`, "report.csv"}, {`'click','name':'Popup'`, "report (2).csv"}, {`'navigate','url':'` + d.URL + `/file'`, "report (3).csv"},
			{`'click','name':'Named'`, "named.txt"}, {`'click','name':'Data'`, "data.txt"}, {`'click','name':'Make'`, "made.txt"}} {
			d.do(`{'kind':` + c[0] + `}`)
			if content, _ := os.ReadFile(filepath.Join(dir, c[1])); string(content) != "12345" || d.seen.TabID != first.TabID {
				t.Errorf("%s gave %q in %s: %v", c[0], content, d.seen.TabID, d.seen.Notices)
			}
		}
		s.mux.HandleFunc("/cut", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/zip")
			if r.URL.RawQuery != "" {
				w.Header().Set("Content-Length", r.URL.RawQuery)
			}
			io.WriteString(w, "123")
			w.(http.Flusher).Flush()
			panic(http.ErrAbortHandler)
		})
		for path, want := range map[string]string{"/cut?5": "broke off", "/cut": "not known to be whole"} {
			d.do(`{'kind':'navigate','url':'` + d.URL + path + `'}`)
			d.has(d.notices("download"), want)
		}
		owner.Open(s.URL + "/file")
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
			// No event tells of it, since nothing of ours may listen.
			if files, _ := filepath.Glob(filepath.Join(owner.Downloads, "[a-z]*")); slices.Equal(files, []string{filepath.Join(owner.Downloads, "report.csv")}) {
				break
			} else if time.Now().After(deadline) {
				t.Fatalf("the owner's downloads are %q", files)
			}
		}
	})

	t.Run("a lost connection", func(t *testing.T) {
		before := owner.Tabs()
		address, cut := breakable(t, strings.TrimPrefix(owner.URL, "http://"))
		d := attachTo(t, owner, s, Options{Attach: &Attachment{URL: "http://" + address + "?token=s3cr3t"}})
		d.open(who)
		cut()
		_, err := d.b.Observe(t.Context(), ObserveRequest{})
		d.has(fmt.Sprint(err), code.BrowserCrashed, "connection", address, "browser_open")
		d.has(d.open(who).Text, "I am")
		d.has(d.notices("restart"), "connection")
		can, _ := json.Marshal(d.b.Capabilities())
		d.lacks(fmt.Sprint(err, d.seen.Notices)+string(can), "s3cr3t")
		leavesTabs(t, d, before)
	})
}

// breakable relays connections to a server until cut breaks those that are open.
func breakable(t *testing.T, server string) (address string, cut func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var relays sync.WaitGroup
	open := make(chan net.Conn, 100)
	cut = func() {
		for len(open) > 0 {
			(<-open).Close()
		}
	}
	t.Cleanup(func() { listener.Close(); cut(); relays.Wait() })
	relays.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			open <- client
			if upstream, err := net.Dial("tcp", server); err == nil {
				relays.Go(func() { io.Copy(upstream, client); upstream.Close() })
				relays.Go(func() { io.Copy(client, upstream); client.Close() })
			}
		}
	})
	return listener.Addr().String(), cut
}

func TestInputThatThePageNeverGetsFails(t *testing.T) {
	t.Parallel()
	owner := testchrome.Start(t)
	d := attachTo(t, owner, newSite(t), Options{})
	d.show(`<button onclick="say('Pressed')">Pay</button><input aria-label=Note>`)
	owner.DropInput(d.seen.URL)
	for _, step := range []string{`{'kind':'click','name':'Pay'}`, `{'kind':'press','key':'a','name':'Note'}`} {
		d.fails(step, code.NotActionable, completed, "did not reach the page")
	}
	d.lacks(d.page(), "Pressed")
}

func TestDebugStepsLeaveAnAttachedBrowsersOwnerAlone(t *testing.T) {
	t.Parallel()
	d := attachTo(t, testchrome.Start(t), newSite(t), Options{Diagnostics: true})
	d.serve("/app.js", 200, "function crash(){null.a}\n//# sourceMappingURL=app.map")
	d.serve("/app.map", 200, toLine14("app.ts"))
	d.show(asks + `<script src=/app.js></script><button onclick="crash()">Crash</button>`)
	d.do(`{'kind':'click','name':'Crash'}`)
	d.has(d.notices("page_error"), "app.ts:14")
	d.fails(`{'kind':'mock','url':'*/api','text':'Mine'}`, code.NotPermitted, rejected, "own browser")
	d.fails(`{'kind':'clear'}`, code.NotPermitted, rejected, "owner")
	d.fails(`{'kind':'emulate','values':['geo:1,1']}`, code.NotPermitted, rejected, "owner")
	d.do(`{'kind':'emulate','values':['offline']},{'kind':'click','name':'Own','expect':'Failed'}`)
	d.do(`{'kind':'emulate','values':['reset']},{'kind':'mock','url':'*/api','status':500},{'kind':'click','name':'Own','expect':'Got 500'}`)
}
