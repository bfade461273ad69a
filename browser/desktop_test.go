//go:build unix

package browser

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"github.com/leanbrowser/leanbrowser-mcp/internal/base/code"
	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/testchrome"
)

// chromeOverruled returns an executable whose flag comes last, and so counts.
func chromeOverruled(t *testing.T, flag string) string {
	path := filepath.Join(t.TempDir(), "wrapper")
	if err := os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nexec '%s' \"$@\" '%s'\n", chromeWith(t, ""), flag), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAChromeThatGoesPastTheGateLoadsNothing(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--no-proxy-server", "--proxy-bypass-list=a.test"} {
		d := driveOwn(t, Options{Executable: chromeOverruled(t, flag)})
		_, err := d.b.Open(t.Context(), OpenRequest{URL: d.put("/page", "Loaded")})
		if d.has(fmt.Sprint(err), code.LaunchFailed, "through the gate"); d.count("/page") > 0 {
			t.Errorf("with %s the page was asked for", flag)
		}
	}
}

func TestAHostThatIsSentPastTheGateIsNotReached(t *testing.T) {
	t.Parallel()
	away, connections := counting(t)
	d := driveOwn(t, Options{Executable: chromeOverruled(t, "--proxy-bypass-list=<-loopback>;"+away)})
	if d.tryWay(ways["fetch"], away); connections.Load() > 0 {
		t.Error("it was reached")
	}
}

// agentsSent returns what a page, a frame and each kind of worker send and know of themselves, sorted, and the wait for more.
func (d *driver) agentsSent(open func(url string)) (all []string, next func() string) {
	said := make(chan string, 100)
	d.mux.HandleFunc("/said", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		said <- fmt.Sprintln(r.Method, r.URL.Query(), r.UserAgent(), r.Header["Sec-Ch-Ua"], r.Header["Sec-Ch-Ua-Platform"])
	})
	d.mux.HandleFunc("/tell.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		io.WriteString(w, `navigator.userAgentData.getHighEntropyValues(['architecture', 'bitness', 'formFactors', 'fullVersionList', 'model', 'platformVersion', 'wow64']).then(hints =>
			fetch('http://localhost:' + location.port + '/said?' + new URLSearchParams({who: location.search, hints: JSON.stringify(hints), agent: /shared|service/.test(location.search) || navigator.userAgent})))`)
	})
	d.put("/frame", `<script src=/tell.js></script>`)
	open(d.put("/page", `<script src=/tell.js></script><iframe src="OTHER/frame?frame"></iframe>
		<script>new Worker('/tell.js?worker'); new SharedWorker('/tell.js?shared'); navigator.serviceWorker.register('/tell.js?service')</script>`))
	next = func() string {
		select {
		case line := <-said:
			return line
		case <-time.After(time.Minute):
			d.Fatalf("only these have spoken: %q", all)
			return ""
		}
	}
	for range 5 {
		all = append(all, next())
	}
	slices.Sort(all)
	return all, next
}

func TestPagesFramesAndWorkersSendTheUserAgentOfAWindow(t *testing.T) {
	t.Parallel()
	// The oracle is a Chrome that nobody drives. With a window it differs by that one word.
	plain := &driver{T: t, site: newSite(t)}
	owner := testchrome.Start(t)
	want, _ := plain.agentsSent(owner.Open)
	for i := range want {
		want[i] = strings.ReplaceAll(want[i], "HeadlessChrome", "Chrome")
	}
	d := driveOwn(t, Options{Diagnostics: true})
	got, next := d.agentsSent(func(url string) { d.open(url) })
	if !slices.Equal(got, want) {
		t.Fatalf("got\n%s\nwant\n%s", got, want)
	}
	// A shared worker starts anew with its page, and a locale is set by the same command as a user agent.
	d.do(`{'kind':'navigate','url':'` + d.put("/empty", "") + `'},{'kind':'emulate','values':['locale:de-DE']},{'kind':'navigate','url':'` + d.URL + `/page'}`)
	for range 4 {
		if again := next(); !slices.Contains(want, again) {
			t.Errorf("then came %s", again)
		}
	}
}

func TestEditingKeysOnAMac(t *testing.T) {
	t.Parallel()
	// On Linux, Chrome edits nothing for these keys unless it is given their commands.
	d := attachTo(t, testchrome.Start(t, "--user-agent=Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7)"), newSite(t), Options{})
	d.show(`<input aria-label=Text value=old onkeydown="if (event.key === 'a') say('meta ' + event.metaKey + ', control ' + event.ctrlKey)">
		<button onclick="say('clicked with meta ' + event.metaKey)">Go</button>`)
	d.do(`{'kind':'type','name':'Text','text':'one two three'}`)
	d.has(d.page(), `"one two three"`, "meta true, control false")
	d.do(`{'kind':'press','key':'Alt+Backspace'},{'kind':'press','key':'Meta+ArrowLeft'},{'kind':'press','key':'Alt+Shift+ArrowRight'},{'kind':'press','key':'ControlOrMeta+x'},
		{'kind':'press','key':'ControlOrMeta+End'},{'kind':'press','key':'ControlOrMeta+v'},{'kind':'click','name':'Go','modifiers':['ControlOrMeta']}`)
	d.has(d.page(), `two one"`, "clicked with meta true")
}

func TestPartitionedCookiesSurviveASavedLogin(t *testing.T) {
	t.Parallel()
	d := driveOwn(t, Options{})
	d.mux.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Set-Cookie", r.URL.RawQuery+"=1; Secure; SameSite=None; Partitioned")
		io.WriteString(w, `<!doctype html><iframe src="`+map[string]string{"top": strings.Replace(d.URL, "127.0.0.1", "localhost", 1) + "/set?framed"}[r.URL.RawQuery]+`"></iframe>`)
	})
	d.mux.HandleFunc("/get", func(w http.ResponseWriter, r *http.Request) { io.WriteString(w, "Has "+r.Header.Get("Cookie")+".") })
	d.open(d.URL + "/set?top")
	state, err := d.b.StorageState(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	d.b.Close()
	d.b = mustLaunch(Options{Storage: state})
	d.show(`<iframe src=/get></iframe><iframe src=OTHER/get></iframe>`)
	d.has(d.page(), "Has top=1.", "Has framed=1.")
}

func TestAnOldChromeIsRefused(t *testing.T) {
	t.Parallel()
	old := httptest.NewServer(websocket.Server{Handler: func(c *websocket.Conn) {
		for call := (struct{ ID int }{}); websocket.JSON.Receive(c, &call) == nil; {
			_ = websocket.Message.Send(c, fmt.Sprintf(`{"id":%d,"result":{"product":"Chrome/120.0.6099.71"}}`, call.ID))
		}
	}})
	defer old.Close()
	d := attachTo(t, nil, newSite(t), Options{Attach: &Attachment{URL: "ws" + strings.TrimPrefix(old.URL, "http") + "/devtools/browser"}})
	_, err := d.b.Open(t.Context(), OpenRequest{URL: d.URL})
	d.has(fmt.Sprint(err), code.LaunchFailed, "version 120, and 126 or later")
}

// This fails on the day that Chrome drops Page.downloadWillBegin.
func TestADownloadThatEscapesAnAttachedTabIsTold(t *testing.T) {
	t.Parallel()
	d := attachTo(t, testchrome.Start(t), newSite(t), Options{DownloadDir: t.TempDir()})
	d.mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "model/x-unheard-of")
		io.WriteString(w, "data")
	})
	d.show(`<a href=/file>Get</a>`)
	_, failure := d.try(`{'kind':'click','name':'Get'}`)
	d.has(fmt.Sprint(failure, d.notices("download")), "was told to stop")
}
