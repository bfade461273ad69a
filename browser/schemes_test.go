//go:build linux

package browser

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

// standIns puts programs on PATH in the place of those that Chrome hands an address to, or
// asks about one before it prompts. The test fails if any is run for one.
func standIns(t *testing.T) {
	dir := t.TempDir()
	log := filepath.Join(dir, "started")
	for _, name := range []string{"xdg-open", "xdg-email", "xdg-settings"} {
		script := fmt.Sprintf("#!/bin/sh\ncase \"$*\" in *:*|*scheme-handler*) echo %s \"$*\" >> '%s';; esac\n", name, log)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Cleanup(func() {
		if started, err := os.ReadFile(log); err == nil {
			t.Errorf("programs were started:\n%s", started)
		}
	})
}

// virtualDisplay gives the test a screen for headed browsers.
func virtualDisplay(t *testing.T) {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
	out, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = xvfb.Process.Signal(syscall.SIGTERM); _ = xvfb.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
}

// inEachChrome runs a test in each way that a Chrome can be had, with stand-ins for the desktop's programs.
func inEachChrome(t *testing.T, test func(d *driver)) {
	t.Run("launched", func(t *testing.T) {
		standIns(t)
		test(driveOwn(t, Options{}))
	})
	t.Run("attached", func(t *testing.T) {
		long(t)
		standIns(t)
		test(attachTo(t, testchrome.Start(t), newSite(t), Options{}))
	})
	t.Run("headed", func(t *testing.T) {
		long(t)
		standIns(t)
		virtualDisplay(t)
		test(driveOwn(t, Options{Headed: true}))
	})
}

func (s *site) redirects() {
	s.mux.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.URL.RawQuery)
		w.WriteHeader(http.StatusFound)
	})
}

func TestNoSchemeReachesAnotherProgram(t *testing.T) {
	inEachChrome(t, func(d *driver) {
		d.redirects()
		for i, way := range []string{
			`<a href="URL">Go</a>`,
			`<a href="URL" target=_blank>Go</a>`,
			`<a href="URL" onclick="event.stopPropagation()" target=side>Go</a><iframe name=side></iframe>`,
			`<button onclick="location = 'URL'">Go</button>`,
			`<button onclick="window.open('URL')">Go</button>`,
			`<button onclick="window.open().location = 'URL'">Go</button>`,
			`<button onclick="Object.assign(document.createElement('a'), {href: 'URL', target: '_blank'}).click()">Go</button>`,
			`<button onclick="document.head.innerHTML = '<meta http-equiv=refresh content=0;URL>'">Go</button>`,
			`<button onclick="document.body.append(Object.assign(document.createElement('iframe'), {src: 'URL'}))">Go</button>`,
			`<button onclick="document.body.insertAdjacentHTML('beforeend', '<iframe src=/to?URL></iframe>')">Go</button>`,
			`<form action="URL" method=post><button>Go</button></form>`,
			`<form action="URL" target=_blank><button>Go</button></form>`,
			`<a href="/to?URL">Go</a>`,
			`<a href="/to?/to?URL" target=_blank>Go</a>`,
			`<iframe sandbox="allow-scripts allow-popups" srcdoc="<a href=URL>Go</a>"></iframe>`,
		} {
			if d.b.attached != nil && strings.Contains(way, "open().location") {
				continue // Only the blocklist stops that.
			}
			address := []string{"mailto:desk@library.example", "tel:+15550100", "notes-app://open/7"}
			for _, address := range []string{address[0], address[1+i%2]} {
				d.Log(way, address)
				d.show(strings.ReplaceAll(way, "URL", address) + stillListens)
				first := d.seen.TabID
				d.do(`{'kind':'click','name':'Go'}`)
				d.has(d.notices("prompt"), address, "another program")
				if d.seen.TabID != first {
					d.do(`{'kind':'close_tab'}`)
				}
				d.takesInput()
			}
		}
		for _, way := range []string{
			`<script>onload = () => { location = 'URL' }</script>`,
			`<meta http-equiv=refresh content="0;URL">`,
			`<iframe src="URL"></iframe>`,
			`<iframe src="/to?URL"></iframe>`,
			`<object data="URL"></object>`,
		} {
			d.Log(way)
			d.show(strings.ReplaceAll(way, "URL", "mailto:desk@library.example") + stillListens)
			if !strings.HasPrefix(way, "<object") {
				d.has(d.notices("prompt"), "mailto:desk@library.example")
			}
			d.takesInput()
		}
		d.fails(`{'kind':'navigate','url':'`+d.URL+`/to?mailto:desk@library.example'}`, code.NavigationFailed, completed)
		d.has(d.notices("prompt"), "mailto:desk@library.example")
	})
}

func TestAKeptProfileBlocksOtherSchemesToo(t *testing.T) {
	standIns(t)
	home := t.TempDir()
	d := driveOwn(t, Options{Home: home, Profile: "old"})
	d.show(`Here`)
	d.b.Close()
	paths, _ := filepath.Glob(filepath.Join(home, "*", "old", "Default", "Preferences"))
	if len(paths) != 1 {
		t.Fatalf("preferences: %v", paths)
	}
	write(t, paths[0], `{"intl":{"accept_languages":"cy","selected_languages":"cy"}}`)
	d = driveOwn(t, Options{Home: home, Profile: "old"})
	d.redirects()
	d.show(`<script>say('in ' + navigator.languages)</script>`)
	d.shows("in cy")
	d.fails(`{'kind':'navigate','url':'`+d.URL+`/to?mailto:desk@library.example'}`, code.NavigationFailed, completed, "another program")
}

func TestNoPromptTakesTheInput(t *testing.T) {
	inEachChrome(t, func(d *driver) {
		d.guarded("/staff", "ada", "lantern")
		d.mux.HandleFunc("/proxy", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Proxy-Authenticate", `Basic realm="Proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		})
		for i, row := range []struct{ script, told string }{
			{`navigator.credentials.get({publicKey: {challenge: new Uint8Array(32)}})`, "passkey"},
			{`navigator.credentials.create({publicKey: {challenge: new Uint8Array(32), rp: {name: 'a'}, user: {id: new Uint8Array(1), name: 'a', displayName: 'a'}, pubKeyCredParams: []}})`, "passkey"},
			{`document.body.appendChild(document.createElement('iframe')).contentWindow.navigator.credentials.get({publicKey: {challenge: new Uint8Array(32)}})`, "passkey"},
			{`navigator.credentials.get({identity: {providers: [{configURL: location.origin + '/idp', clientId: '1'}]}})`, "account"},
			{`print()`, "print"},
			{`document.execCommand('print')`, "print"},
			{`navigator.usb.requestDevice({filters: []})`, "device"},
			{`navigator.hid.requestDevice({filters: []})`, "device"},
			{`navigator.serial.requestPort()`, "device"},
			{`navigator.mediaDevices.getDisplayMedia()`, "screen"},
			{`new PaymentRequest([{supportedMethods: location.origin + '/pay'}], {total: {label: 'a', amount: {currency: 'EUR', value: '1'}}}).show()`, "payment"},
			{`fetch('/staff')`, "HTTP login"},
			{`fetch('/proxy')`, "login"},
			{`new Promise(done => Object.assign(new Image, {onerror: done, src: '/staff'}))`, "HTTP login"},
			{`document.body.append(Object.assign(document.createElement('iframe'), {src: '/staff'}))`, "HTTP login"},
			{`new Promise(done => { new WebSocket('/staff').onerror = done })`, ""},
			{`new Promise(done => { new Worker(URL.createObjectURL(new Blob(['fetch(\'' + location.origin + '/staff\').finally(() => postMessage(1))']))).onmessage = done })`, ""},
			{`document.documentElement.requestFullscreen()`, ""},
			{`document.body.requestPointerLock()`, "pointer"},
			{`document.querySelector('[type=color]').showPicker()`, "picker"},
			{`document.querySelector('[type=date]').showPicker()`, "picker"},
			{`document.querySelector('select').showPicker()`, "picker"},
			{`document.querySelector('[type=color]').click()`, "picker"},
			{`(field => { field.focus(); field.showPicker() })(document.querySelector('[type=date]'))`, "picker"},
		} {
			d.Log(row.script)
			url := d.put(fmt.Sprint("/asks", i), `<button onclick="(async () => `+row.script+`)().catch(() => {}).then(() => say('Answered'))">Ask</button>`+stillListens+
				`<p><input type=color><input type=date><select><option>One<option>Two</select>`)
			d.open(strings.Replace(url, "127.0.0.1", "localhost", 1))
			d.do(`{'kind':'click','name':'Ask','expect':'Answered'}`)
			d.has(d.notices("prompt"), row.told)
			d.takesInput()
		}
		for _, click := range []string{`'css':'[type=color]'`, `'css':'select'`, `'css':'[type=date]'`, `'x':190,'y':10`, `'css':'h1','button':'right'`} {
			d.Log(click)
			d.show(`<input type=date style="position: fixed; left: 0; top: 0; width: 200px"><h1>Fields</h1><input type=color><select><option>One<option>Two</select>` + stillListens)
			d.do(`{'kind':'click',` + click + `}`)
			d.takesInput()
		}
	})
}

func TestAttachedLoginsAndPopups(t *testing.T) {
	t.Parallel()
	d := attachTo(t, testchrome.Start(t), newSite(t), Options{})
	d.logsIn()
	d.show(`<script>window.open('/hit/advert')</script>`)
	d.has(d.notices("blocked"), "popup", "/hit/advert")
	if d.has(d.seen.URL, "/page"); d.count("/hit/advert") > 0 {
		t.Error("the popup was loaded")
	}
}
