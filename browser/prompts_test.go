package browser

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/chrome"
)

// stillListens is a part of a page for takesInput.
const stillListens = `<p><input aria-label=Question id=question> <button onclick="say('Sent ' + question.value)">Send</button></p>`

func (d *driver) takesInput() {
	d.Helper()
	if _, failure := d.try(`{'kind':'type','name':'Question','text':'ready'},{'kind':'click','name':'Send','expect':'Sent ready'}`); failure != nil {
		d.Errorf("the tab takes no input: %v\n%s", failure, d.seen.Text)
	}
}

func TestRefusedPermissionsAreTold(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="navigator.geolocation.getCurrentPosition(() => {}, () => say('Lost'))">Locate</button>
		<button onclick="Notification.requestPermission().then(verdict => say('It is ' + verdict))">Notify</button>`)
	d.do(`{'kind':'click','name':'Locate','expect':'Lost'},{'kind':'click','name':'Notify','expect':'It is denied'}`)
	d.has(d.notices("prompt"), "location", "notifications")
}

func TestAFormThatIsSentAgainIsTold(t *testing.T) {
	d := drive(t)
	d.put("/receipt", `Thanks <button onclick="location.reload()">Again</button>`)
	d.show(`<form method=post action=/receipt><button>Order</button></form>`)
	d.do(`{'kind':'click','name':'Order'}`)
	d.lacks(d.notices("prompt"), "sent again")
	for _, step := range []string{`{'kind':'reload'}`, `{'kind':'click','name':'Again'}`} {
		d.do(step)
		d.has(d.notices("prompt"), "sent again", "/receipt")
	}
}

func TestAPopupNeedsAGestureOfItsOwn(t *testing.T) {
	d := drive(t)
	d.put("/advert", `Buy`)
	d.show(`<script>window.open('/advert')</script><button onclick="window.open('/hit/1'); window.open('/hit/2')">Two</button>`)
	d.has(d.notices("blocked"), "popup", d.URL+"/advert")
	d.do(`{'kind':'click','name':'Two'}`)
	d.has(d.notices("blocked"), "/hit/2")
	d.has(d.seen.URL, "/hit/1")
	if list, _ := d.b.Tabs(t.Context()); len(list.Tabs) != 2 || d.count("/advert")+d.count("/hit/2") > 0 {
		t.Errorf("tabs %v after %v", list.Tabs, d.hits)
	}
}

func TestARedirectLoopIsNamedAndStopped(t *testing.T) {
	d := drive(t)
	d.put("/script", `<script>location.replace('/script?' + Math.random())</script>`)
	d.put("/ping", `<meta http-equiv=refresh content="0;/pong">Ping`)
	d.put("/pong", `<script>setTimeout(() => { location = '/ping' }, 20)</script>Pong`)
	d.mux.Handle("/http", http.RedirectHandler("/http", http.StatusFound))
	for _, path := range []string{"/script", "/ping", "/http"} {
		d.fails(`{'kind':'navigate','url':'`+d.URL+path+`'}`, code.NavigationFailed, completed, "redirect loop")
	}
	d.show(`<a href=/script>In</a>`)
	d.fails(`{'kind':'click','name':'In'}`, code.NavigationFailed, completed, "redirect loop")

	d.put("/one", `<script>location = '/two'</script>`)
	d.put("/two", `<script>location = '/three'</script>`)
	d.put("/three", `<script>location = '/never'</script>`)
	d.lacks(d.fails(`{'kind':'navigate','url':'`+d.URL+`/one','timeout_ms':2000}`, code.Timeout, ""), "loop")

	d.put("/chain", `<script>const n = +location.search.slice(1); n < 5 ? location.replace('/chain?' + (n + 1)) : say('Arrived')</script>`)
	d.do(`{'kind':'navigate','url':'` + d.URL + `/chain','expect':'Arrived'}`)
}

func TestASlowRedirectLoopIsNamedToo(t *testing.T) {
	long(t)
	d := drive(t)
	d.mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		if d.count("/slow") > 4 {
			<-d.done
		}
		io.WriteString(w, `<!doctype html><script>location.reload()</script>`)
	})
	d.fails(`{'kind':'navigate','url':'`+d.URL+`/slow','timeout_ms':8000}`, code.NavigationFailed, completed, "redirect loop")
}

func TestEachReplyOnALoadingPageSaysSo(t *testing.T) {
	d := drive(t)
	finish := make(chan struct{})
	d.mux.HandleFunc("/drip", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, "<!doctype html><h1>Report</h1>"+strings.Repeat(" ", 2000))
		w.(http.Flusher).Flush()
		select {
		case <-finish:
			io.WriteString(w, "<p>Conclusion")
		case <-d.done:
		}
	})
	d.open(d.URL + "/drip")
	for _, loading := range []bool{true, false} {
		for _, request := range []ObserveRequest{{}, {Query: "conclusion"}, {Scope: "page"}} {
			if d.observe(request); (d.notices("loading") != "") != loading {
				t.Errorf("%+v: notices %v while loading is %t", request, d.seen.Notices, loading)
			}
		}
		if read, err := d.b.Extract(t.Context(), ExtractRequest{}); err != nil || (len(read.Notices) > 0) != loading {
			t.Errorf("extract: %+v, %v while loading is %t", read, err, loading)
		}
		if loading {
			close(finish)
			d.do(`{'kind':'wait','text':'Conclusion'},{'kind':'hover','name':'Report'}`)
		}
	}
}

func TestWhatWasCopiedIsTold(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="navigator.clipboard.writeText('by script')">Text</button>
		<button onclick="navigator.clipboard.write([new ClipboardItem({'text/plain': new Blob(['an item'], {type: 'text/plain'})})])">Item</button>
		<button onclick="const box = document.body.appendChild(document.createElement('textarea')); box.value = 'by command'; box.select(); document.execCommand('copy'); box.remove()">Command</button>
		<button onclick="navigator.clipboard.writeText('https://example.com/join?code=hidden'); location = '/hit/left'">Leave</button>
		<button onclick="navigator.clipboard.writeText('word '.repeat(5000))">Long</button>
		<button onclick="navigator.clipboard.writeText(token.value)">Token</button>
		<input aria-label=Plain value="by keys"><input aria-label=Locked type=password value=lantern><input id=token aria-label="API token" value=tok-123456>
		<input aria-label=Own value=shown oncopy="event.clipboardData.setData('text/plain', 'by event'); event.preventDefault(); event.stopPropagation()">
		<iframe src="` + strings.Replace(d.put("/framed", `<button onclick="getSelection().selectAllChildren(this); document.execCommand('copy')">Framed</button>`), "127.0.0.1", "localhost", 1) + `"></iframe>`)
	keys := `{'kind':'press','name':'%s','key':'Control+a'},{'kind':'press','key':'Control+%s'}`
	for _, row := range [][2]string{
		{`{'kind':'click','name':'Text'}`, `copied "by script"`},
		{`{'kind':'click','name':'Item'}`, `copied "an item"`},
		{`{'kind':'click','name':'Command'}`, `copied "by command"`},
		{`{'kind':'click','name':'Framed'}`, `copied "Framed"`},
		{`{'kind':'click','name':'Token'}`, `copied "•••"`},
		{fmt.Sprintf(keys, "Plain", "c"), `copied "by keys"`},
		{fmt.Sprintf(keys, "Plain", "x"), `copied "by keys"`},
		{fmt.Sprintf(keys, "Own", "c"), `copied "by event"`},
		{fmt.Sprintf(keys, "API token", "c"), `copied "•••"`},
		{fmt.Sprintf(keys, "Locked", "c"), ``},
	} {
		if d.do(row[0]); strings.TrimSpace(d.notices("clipboard")) != row[1] {
			t.Errorf("%s: told %q, want %q", row[0], d.notices("clipboard"), row[1])
		}
	}
	if d.do(`{'kind':'click','name':'Long'}`); len(d.notices("clipboard")) > maxCopiedChars+50 {
		t.Errorf("%d bytes were told", len(d.notices("clipboard")))
	}
	d.do(`{'kind':'click','name':'Leave'}`)
	d.has(d.notices("clipboard"), "example.com/join?code=")
	d.lacks(d.notices("clipboard"), "hidden")
}

func TestUncaughtErrorsOfAStepAreTold(t *testing.T) {
	d := drive(t)
	d.show(`<button onclick="cart.add()">Throw</button> <button onclick="Promise.reject(new RangeError('too many'))">Reject</button>
		<button onclick="try { cart.add() } catch { say('Caught') }">Catch</button><img src=/missing><script>start()</script>`)
	d.has(d.notices("page_error"), "start is not defined")
	d.do(`{'kind':'click','name':'Throw'}`)
	d.has(d.notices("page_error"), "ReferenceError: cart is not defined", "page1:")
	d.do(`{'kind':'click','name':'Reject'}`)
	d.has(d.notices("page_error"), "RangeError: too many")
	d.lacks(d.notices("page_error"), "cart")
	if d.do(`{'kind':'click','name':'Catch'}`); d.notices("page_error") != "" {
		t.Errorf("told %s", d.notices("page_error"))
	}
}

func TestErrorsOfOtherSitesNeedDiagnostics(t *testing.T) {
	for page, loopback := range map[string]bool{"http://127.0.0.2:3000/": true, "http://[::1]/": true, "http://app.localhost/": true, "http://localhost/": true,
		"https://example.com/localhost": false, "http://notlocalhost/": false, "http://10.0.0.1/": false, "about:blank": false} {
		for _, diagnostics := range []bool{false, true} {
			c := &call{Browser: mustLaunch(Options{Diagnostics: diagnostics})}
			if _, told := c.happeningNotice(chrome.Happening{Kind: chrome.PageError, Text: "Error", Page: page}); told != (loopback || diagnostics) {
				t.Errorf("%s with diagnostics %t: told is %t", page, diagnostics, told)
			}
			c.Close()
		}
	}
}

func TestAClientCertificateIsNamed(t *testing.T) {
	t.Parallel()
	var addresses []string
	serve := func(config *tls.Config) {
		server := httptest.NewUnstartedServer(http.NotFoundHandler())
		server.TLS, server.Config.ErrorLog = config, log.New(io.Discard, "", 0)
		server.StartTLS()
		t.Cleanup(server.Close)
		addresses = append(addresses, server.Listener.Addr().String())
	}
	serve(&tls.Config{ClientAuth: tls.RequireAnyClientCert, MaxVersion: tls.VersionTLS12})
	serve(&tls.Config{ClientAuth: tls.RequireAnyClientCert, MinVersion: tls.VersionTLS13})
	// This one hangs up with no alert. The two above seem to do so only now and then.
	serve(&tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) { return nil, hello.Conn.Close() }})
	d := driveOwn(t, Options{Insecure: addresses})
	for _, address := range addresses {
		d.fails(`{'kind':'navigate','url':'https://`+address+`'}`, code.NavigationFailed, completed, "client certificate")
	}
}
