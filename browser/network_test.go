//go:build unix

package browser

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/engine/launch"
	"github.com/leanbrowser/leanbrowser-mcp/policy"
)

// counting is a loopback server that counts its connections.
func counting(t *testing.T) (address string, connections *atomic.Int32) {
	connections = new(atomic.Int32)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "inside") }))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), connections
}

// chromeWith returns an executable that runs Chrome with one more flag.
func chromeWith(t *testing.T, flag string) string {
	installed, err := launch.FindExecutable(os.Getenv("LEANBROWSER_EXECUTABLE"))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "chrome")
	if err := os.WriteFile(path, []byte(fmt.Sprintf("#!/bin/sh\nexec '%s' %s \"$@\"\n", installed, flag)), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// ways are the ways in which a page can connect to AWAY. Each promise settles once its attempt has ended.
var ways = map[string]string{
	"fetch":          `fetch('http://AWAY/', {mode: 'no-cors'})`,
	"redirect":       `fetch('/hop?AWAY', {mode: 'no-cors'})`,
	"image":          `ended(Object.assign(new Image, {src: 'http://AWAY/'}))`,
	"frame":          `ended(document.body.appendChild(Object.assign(document.createElement('iframe'), {src: 'http://AWAY/'})))`,
	"WebSocket":      `ended(new WebSocket('ws://AWAY/'))`,
	"worker":         `ended(new Worker('/worker.js?AWAY'))`,
	"shared worker":  `ended(new SharedWorker('/worker.js?AWAY').port)`,
	"service worker": `navigator.serviceWorker.register('/worker.js?AWAY', {scope: '/x/'}).then(r => new Promise(ok => r.installing.onstatechange = ok))`,
}

func (d *driver) tryWay(script, away string) {
	d.show(`<script>const ended = it => new Promise(ok => it.onload = it.onerror = it.onmessage = ok);
		Promise.allSettled([` + strings.ReplaceAll(script, "AWAY", away) + `]).then(() => say('Tried'))</script>`)
	if _, failure := d.try(`{'kind':'wait','text':'Tried','timeout_ms':20000}`); failure != nil {
		d.Errorf("%s never ended: %v", script, failure)
	}
}

func (s *site) serveWays() {
	s.mux.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+r.URL.RawQuery+"/", http.StatusFound)
	})
	s.mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		io.WriteString(w, `const tried = fetch('http://' + location.search.slice(1), {mode: 'no-cors'}).catch(() => {});
			self.onconnect = e => tried.then(() => e.ports[0].postMessage(1));
			self.postMessage ? tried.then(() => postMessage(1)) : self.oninstall = e => e.waitUntil(tried)`)
	})
}

func TestEachWayOutConnectsWhereItIsAllowed(t *testing.T) {
	d := drive(t)
	d.serveWays()
	for name, script := range ways {
		away, connections := counting(t)
		if d.tryWay(script, away); connections.Load() == 0 {
			t.Errorf("%s made no connection, so its test of the gate proves nothing", name)
		}
	}
}

func TestNoWayOutPassesTheGate(t *testing.T) {
	t.Parallel()
	away, connections := counting(t)
	s := newSite(t)
	s.serveWays()
	// Without this flag WebRTC would never use loopback, whatever we set.
	d := &driver{T: t, site: s, b: mustLaunch(Options{Authority: policy.Public, Allow: []string{s.Listener.Addr().String()}, Executable: chromeWith(t, "--allow-loopback-in-peer-connection")})}
	defer d.b.Close()

	d.show("A page that asks for nothing")
	if blocked := d.notices("blocked"); blocked != "" {
		t.Errorf("Chrome tried to connect by itself: %s", blocked)
	}
	d.show(`<link rel=prefetch href="http://` + away + `/"><link rel=preconnect href="http://` + away + `"><script src="http://` + away + `/"></script><a href="http://` + away + `/?q=private">Link</a> <a href="http://` + away + `/" target=_blank>Popup</a>`)
	d.has(d.notices("blocked"), away, "--allow")
	d.fails(`{'kind':'click','name':'Popup'}`, code.NetworkBlocked, completed, "--allow")
	d.lacks(d.fails(`{'kind':'close_tab'},{'kind':'click','name':'Link'}`, code.NetworkBlocked, completed, "--allow"), "private")
	d.fails(`{'kind':'navigate','url':'`+d.URL+`/hop?`+away+`'}`, code.NetworkBlocked, completed)
	d.fails(`{'kind':'navigate','url':'`+away+`'}`, code.NetworkBlocked, rejected)
	for name, script := range ways {
		if d.tryWay(script, away); connections.Load() > 0 {
			t.Fatalf("%s got out", name)
		}
	}

	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer udp.Close()
	first := make(chan string, 1)
	go func() {
		packet := make([]byte, 1500)
		n, _, _ := udp.ReadFrom(packet)
		first <- string(packet[:n])
	}()
	d.tryWay(`new Promise(async ok => {
		const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:`+udp.LocalAddr().String()+`'}, {urls: 'turn:AWAY?transport=tcp', username: 'u', credential: 'c'}]});
		peer.onicegatheringstatechange = () => peer.iceGatheringState == 'complete' && ok();
		peer.createDataChannel(''); await peer.setLocalDescription() })`, away)
	if _, err := udp.WriteTo([]byte("ours"), udp.LocalAddr()); err != nil || <-first != "ours" || connections.Load() > 0 {
		t.Errorf("WebRTC got out (%v)", err)
	}
}

func TestAnUpstreamProxyIsDeclared(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{Proxy: "http://user:private@127.0.0.1:9"})
	can := d.b.Capabilities()
	if d.lacks(can.Proxy, "private"); can.AddressPinned || !strings.Contains(can.Proxy, "127.0.0.1:9") {
		t.Errorf("%+v", can)
	}
}
